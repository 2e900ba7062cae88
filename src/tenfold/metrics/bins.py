"""Bins of equal weight, and the means within them."""

from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.metrics.catalog import Metric
from tenfold.metrics.estimate import Estimate
from tenfold.metrics.figure import weighted_mean
from tenfold.metrics.intervals import interval
from tenfold.metrics.sampling import Sampling, positions_by_part
from tenfold.metrics.thresholds import ThresholdTable


@dataclass(frozen=True)
class Bins:
    """Each row's bin, counted from 0 upward with none empty."""

    codes: IntArray
    weights: FloatArray

    @cached_property
    def totals(self) -> FloatArray:
        return np.bincount(self.codes, self.weights).astype(float)

    @property
    def members(self) -> list[IntArray]:
        return positions_by_part(self.codes)

    def means(self, values: FloatArray) -> FloatArray:
        return np.bincount(self.codes, self.weights * values) / self.totals

    def estimates(self, values: FloatArray, scale: Metric, sampling: Sampling) -> list[Estimate]:
        """The mean in each bin, with its interval."""
        return [self._estimate(rows, values, scale, sampling) for rows in self.members]

    def _estimate(
        self, rows: IntArray, values: FloatArray, scale: Metric, sampling: Sampling
    ) -> Estimate:
        weights = self.weights[rows]
        mean = weighted_mean(values[rows], weights)
        return interval(mean, scale, sampling.take(rows), lambda: weights)


def bin_edges(table: ThresholdTable, count: int) -> FloatArray:
    """The least value of each bin but the lowest, from low to high.

    There are at most `count` bins. Equal values go where their middle falls.
    """
    shares = table.shares
    # A middle exactly on an edge must fall the same way however its weights were summed.
    places = (shares[:-1] + shares[1:]) / 2 * count + 1e-9
    firsts = np.unique(np.searchsorted(places, np.arange(1, count)))
    return table.cutoffs[firsts[(firsts > 0) & (firsts < len(places))]][::-1]
