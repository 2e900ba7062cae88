"""A sum of one table look-up per column."""

from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.models.forms import Link, apply_link

# Up to here, comparing with every edge is two or three times as quick as a search.
_MOST_EDGES_COUNTED = 32


@dataclass(frozen=True)
class Bins:
    """One slot cut into bins. The last bin is for blank numbers and unknown categories."""

    slot: int
    edges: FloatArray
    """A number on an edge takes the upper bin. Empty for a category, whose code is its bin."""
    levels: int
    """How many codes the category has; 0 for a number."""

    @property
    def count(self) -> int:
        return (self.levels or len(self.edges) + 1) + 1

    def of(self, rows: FloatArray) -> IntArray:
        values = np.ascontiguousarray(rows[:, self.slot])
        if self.levels:
            return np.fmin(values, self.levels).astype(np.int64)
        return binned(values, self.edges)


def binned(values: FloatArray, edges: FloatArray) -> IntArray:
    """A value on an edge takes the upper bin. NaN takes one more bin, after the last."""
    edges = np.append(edges, np.inf)
    if len(edges) > _MOST_EDGES_COUNTED:
        return np.searchsorted(edges, values, side="right")
    above: IntArray = (values < edges[:, None]).sum(axis=0, dtype=np.uint8)
    return len(edges) - above.astype(np.int64)


@dataclass(frozen=True)
class Additive:
    intercepts: FloatArray
    bins: tuple[Bins, ...]
    tables: tuple[FloatArray, ...]
    """For each of `bins`, what a bin adds to each sum."""
    link: Link

    def predict(self, rows: FloatArray) -> FloatArray:
        sums = np.tile(self.intercepts, (len(rows), 1))
        for bins, table in zip(self.bins, self.tables, strict=True):
            sums += table.take(bins.of(rows), axis=0)
        return apply_link(self.link, sums)
