"""The search's tree as rows of item codes: by length, then from the most frequent down."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tenfold.arrays import BoolArray, IntArray
from tenfold.compiling import compiled
from tenfold.patterns.mining.search import COUNT, LENGTH, RANK


@dataclass(frozen=True)
class Itemsets:
    """Itemsets of one length: a row of rising item codes, and a count, for each."""

    codes: IntArray
    counts: IntArray

    @property
    def length(self) -> int:
        return int(self.codes.shape[1])

    def take(self, rows: BoolArray | IntArray) -> "Itemsets":
        return Itemsets(self.codes[rows], self.counts[rows])


def hold_any(codes: IntArray, members: BoolArray) -> BoolArray:
    """Which rows of codes hold one of these items."""
    return np.asarray(members[codes].any(axis=1))


def narrowed(found: list[Itemsets], shortest: int, members: BoolArray | None) -> list[Itemsets]:
    """The itemsets that are long enough, and hold one of `members`."""
    found = [sets for sets in found if sets.length >= shortest]
    if members is None:
        return found
    return [sets.take(hold_any(sets.codes, members)) for sets in found]


@dataclass(frozen=True)
class Tree:
    """`spans` are the runs of `nodes` in use, and `ranked` turns a rank into an item's code."""

    nodes: IntArray
    spans: IntArray
    ranked: IntArray
    by_length: IntArray
    by_count: IntArray

    @classmethod
    def measured(cls, nodes: IntArray, spans: IntArray, ranked: IntArray, highest: int) -> "Tree":
        by_length, by_count = np.zeros(len(ranked) + 1, np.int64), np.zeros(highest + 1, np.int64)
        _measure(nodes, spans, by_length, by_count)
        return cls(nodes, spans, ranked, by_length, by_count)

    @property
    def itemsets(self) -> int:
        return int(self.by_length.sum())

    @property
    def cells(self) -> int:
        return int(self.by_length @ np.arange(len(self.by_length)))

    def listed(self) -> list[Itemsets]:
        lengths = self.by_length.nonzero()[0].tolist()
        if not lengths:
            return []
        rows = self.by_length[: lengths[-1] + 1]
        cells = rows * np.arange(len(rows))
        row_starts, cell_starts = rows.cumsum() - rows, cells.cumsum() - cells
        total = self.itemsets
        codes, counts = (
            np.empty(self.cells + len(rows), self.ranked.dtype),
            np.empty(total, np.int64),
        )
        places = np.empty((2, total), np.uint32)
        count_starts = total - self.by_count.cumsum()
        _place(self.nodes, self.spans, count_starts, np.zeros(len(rows), np.int64), places)
        paths = np.empty((len(rows), len(rows)), self.ranked.dtype)
        starts = row_starts, cell_starts
        _write(self.nodes, self.spans, self.ranked, places[1], paths, starts, counts, codes)
        return [
            Itemsets(
                codes[cell_starts[length] :][: cells[length]].reshape(-1, length),
                counts[row_starts[length] :][: rows[length]],
            )
            for length in lengths
        ]


@compiled
def _measure(nodes: Any, spans: Any, by_length: Any, by_count: Any) -> None:
    for span in range(len(spans)):
        for node in range(spans[span, 0], spans[span, 1]):
            if nodes[node, COUNT]:
                by_length[nodes[node, LENGTH]] += 1
                by_count[nodes[node, COUNT]] += 1


@compiled
def _place(nodes: Any, spans: Any, count_starts: Any, filled: Any, places: Any) -> None:
    """A counting sort, which leaves in `places[1]` each itemset's row among those of its length."""
    itemset = 0
    for span in range(len(spans)):
        for node in range(spans[span, 0], spans[span, 1]):
            count = np.int64(nodes[node, COUNT])
            if count:
                places[0, np.uint64(count_starts[count])] = itemset
                places[1, itemset] = nodes[node, LENGTH]
                count_starts[count] += 1
                itemset += 1
    for at in range(itemset):
        own = np.int64(places[0, at])
        length = np.int64(places[1, own])
        places[1, own] = filled[length]
        filled[length] += 1


@compiled
def _write(
    nodes: Any,
    spans: Any,
    ranked: Any,
    places: Any,
    paths: Any,
    starts: Any,
    counts: Any,
    codes: Any,
) -> None:
    row_starts, cell_starts = starts
    itemset = 0
    for span in range(len(spans)):
        for node in range(spans[span, 0], spans[span, 1]):
            length = np.int64(nodes[node, LENGTH])
            if length >= len(paths):
                continue
            # A node on the way to a closed itemset has no row, and goes to the spare end.
            first = len(codes) - length
            if nodes[node, COUNT]:
                row = places[itemset]
                counts[row_starts[length] + row] = nodes[node, COUNT]
                first = cell_starts[length] + row * length
                itemset += 1
            # Its items are its parent's, with its own put in its sorted place.
            code, own, parent = ranked[nodes[node, RANK]], np.uint64(length), np.uint64(length - 1)
            for at in range(parent):
                other = paths[parent, at]
                codes[np.uint64(first) + at] = paths[own, at] = min(other, code)
                code = max(other, code)
            codes[np.uint64(first) + parent] = paths[own, parent] = code
