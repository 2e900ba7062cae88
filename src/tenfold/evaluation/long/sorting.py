"""Sorting more rows than memory holds: a sorted run for each part, merged range by range."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.evaluation.long.parts import Parts, Stored
from tenfold.evaluation.long.rows import Columns, Rows
from tenfold.metrics.running import Running, Scored, merged_ties, middles
from tenfold.tables.spill import Spill

Key = TypeVar("Key")

# Of each run, every so many scores stay in memory to say where a range begins.
STRIDE = 256
MARKS_IN_A_RANGE = 1024


@dataclass(frozen=True)
class _Range:
    """From each run, the scores from `low` to below `high`, with a few more on both sides."""

    lines: FloatArray
    lengths: IntArray
    high: float | None
    low: float

    def inside(self) -> IntArray:
        scores = self.lines[:, 0]
        below = True if self.high is None else scores < self.high
        return np.flatnonzero((scores >= self.low) & below)

    def merged(self) -> FloatArray:
        scores, *amounts = self.lines.take(self.inside(), axis=0).T
        return merged_ties(np.ascontiguousarray(scores), amounts)

    def middles(self) -> tuple[FloatArray, IntArray, float]:
        """The amount down to the middle of each line's tie, where each run ends, and the total."""
        inside = self.inside()
        scores, amounts = self.lines.take(inside, axis=0).T
        ends = np.searchsorted(inside, np.append(0, self.lengths.cumsum()))
        return middles(-scores, amounts), ends, float(amounts.sum())


class Runs:
    """Each run is one part's distinct scores from high to low, a line each, with their amounts."""

    def __init__(self, parts: Parts, spill: Spill) -> None:
        self._parts, self._spill = parts, spill
        self._runs: list[Stored] = []
        self._marks: list[FloatArray] = []
        self.totals: FloatArray = np.zeros(1)

    def add(self, lines: FloatArray, totals: FloatArray) -> None:
        self._runs.append(Stored.of(self._spill, lines))
        self._marks.append(lines[::STRIDE, 0].copy())
        self.totals = self.totals + totals

    def descending(self) -> Iterator[FloatArray]:
        """The `merged_ties` of all rows, a range at a time."""
        return self._parts.run(_Range.merged, self._ranges())

    def stretches(self) -> Iterator[Running]:
        stretch = Running.nobody(len(self.totals))
        for lower in self.descending():
            stretch = stretch.continued(lower)
            yield stretch

    def shares_below(self) -> Iterator[FloatArray]:
        """For each run's scores, the share of the one amount below them, with half of the tie."""
        spill, above, ranges = Spill(), 0.0, []
        for within, ends, total in self._parts.run(_Range.middles, self._ranges()):
            shares = (self.totals[0] - above - within) / self.totals[0]
            ranges.append((Stored.of(spill, shares[:, None]), ends.tolist()))
            above += total
        for run in range(len(self._runs)):
            yield np.frombuffer(b"".join(each.rows(at[run], at[run + 1]) for each, at in ranges))

    def _ranges(self) -> Iterator[_Range]:
        marks = np.sort(np.concatenate(self._marks))[::-1]
        lows = np.unique(np.append(marks[MARKS_IN_A_RANGE::MARKS_IN_A_RANGE], -np.inf))[::-1]
        reached = np.array([np.searchsorted(-own, -lows, side="right") for own in self._marks])
        sizes, width = np.array([run.shape[0] for run in self._runs]), self._runs[0].shape[1]
        firsts, high = np.zeros_like(sizes), None
        for low, passed in zip(lows.tolist(), reached.T, strict=True):
            ends = np.minimum(passed * STRIDE, sizes)
            spans = zip(self._runs, firsts.tolist(), ends.tolist(), strict=True)
            lines = np.frombuffer(b"".join(run.rows(first, end) for run, first, end in spans))
            yield _Range(lines.reshape(-1, width), ends - firsts, high, low)
            firsts, high = np.maximum(passed - 1, 0) * STRIDE, low


def sort_all(parts: Parts, scored: Callable[[Rows], Mapping[Key, Scored]]) -> dict[Key, Runs]:
    """Several orders of the rows from one pass. Their file goes when the last of them does."""
    spill = Spill()
    orders: dict[Key, Runs] = {}
    for runs in parts.map(partial(_runs, scored)):
        for key, run in runs.items():
            orders.setdefault(key, Runs(parts, spill)).add(*run)
    return orders


def sort(parts: Parts, scored: Callable[[Rows], Scored]) -> Runs:
    return sort_all(parts, lambda rows: {"": scored(rows)})[""]


def with_ranks(parts: Parts, column: str, name: str) -> Parts:
    """With each score's share of the weight below it, as the column `name`."""
    runs = sort(parts, lambda rows: (rows.columns[column], [rows.given_weights]))
    tasks = zip(parts.loaded(), runs.shares_below(), strict=True)
    spill = Spill()
    ranks = parts.run(partial(_by_row, column), tasks)
    return parts.with_column(name, (Stored.of(spill, each) for each in ranks))


def _runs(
    scored: Callable[[Rows], Mapping[Key, Scored]], rows: Rows
) -> dict[Key, tuple[FloatArray, FloatArray]]:
    merged = ((key, merged_ties(*each)) for key, each in scored(rows).items())
    return {key: (np.ascontiguousarray(ties.T), ties[1:].sum(axis=1)) for key, ties in merged}


def _by_row(column: str, task: tuple[Columns, FloatArray]) -> FloatArray:
    columns, descending = task
    return descending[::-1][np.unique(columns[column], return_inverse=True)[1]]
