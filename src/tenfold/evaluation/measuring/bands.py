"""Pointwise 95% bands around the curves of one threshold table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.evaluation.census import Steps
from tenfold.evaluation.measuring.layout import Layout
from tenfold.metrics import ThresholdTable
from tenfold.metrics.cells import Cells
from tenfold.metrics.curves import PERCENTILES, hull_rows, rows_around, spaced_rows
from tenfold.metrics.distributions import critical_value
from tenfold.metrics.estimate import LEVEL
from tenfold.metrics.ranking import Ranking

STEPS = 120
BLOCKS = 200
_RESAMPLES = 399


@dataclass(frozen=True)
class Bands:
    """Bands from random reweightings of a thinned table, which keep rows and groups whole."""

    table: ThresholdTable
    """At the cutoffs around each percentile, which give the same gains as all of them."""
    hull: ThresholdTable
    outline: ThresholdTable
    """The table at a bounded number of cutoffs, the hull's corners among them."""
    _resamples: ThresholdTable
    _widening: float

    @classmethod
    def of(cls, ranked: Ranking, layout: Layout, seed: int) -> Self:
        table, random = ranked.table, np.random.default_rng(seed)
        hull, outline = outlined(table)
        if layout.sampling.units is None:
            resamples = Cells(ranked, outline).reweight(_RESAMPLES, random)
        else:
            resamples = _reweighted(outline, _blocks(ranked, outline, layout, seed), random)
        thinned = table.take(rows_around(table.shares, PERCENTILES))
        return cls(thinned, hull, outline, resamples, _widening(layout))

    @classmethod
    def of_steps(cls, steps: Steps, layout: Layout, seed: int) -> Self:
        hull, outline = outlined(steps.table)
        resamples = _reweighted(outline, steps.blocks, np.random.default_rng(seed))
        return cls(steps.table, hull, outline, resamples, _widening(layout))

    def around(
        self, frame: pl.DataFrame, column: str, formula: Callable[[ThresholdTable], FloatArray]
    ) -> pl.DataFrame:
        """`frame` with `low` and `high` for the share in `column`, which `formula` computes."""
        moves = np.sort(formula(self._resamples) - formula(self.outline), axis=0)
        tail = round((1 - LEVEL) / 2 * (_RESAMPLES + 1))
        values = frame[column].to_numpy()
        return frame.with_columns(
            low=np.clip(values + self._widening * moves[tail - 1], 0, values),
            high=np.clip(values + self._widening * moves[-tail], values, np.maximum(values, 1)),
        )


def outlined(table: ThresholdTable) -> tuple[ThresholdTable, ThresholdTable]:
    """The hull and the outline."""
    corners = table.take(hull_rows(table))
    hull = corners.take(spaced_rows(corners, STEPS))
    return hull, table.take(np.union1d(spaced_rows(table, STEPS), table.row_at(hull.cutoffs)))


def _reweighted(
    outline: ThresholdTable, blocks: FloatArray, random: np.random.Generator
) -> ThresholdTable:
    # One product per resample is too small to wake BLAS threads, which would cost more.
    draws = random.exponential(size=(_RESAMPLES, 1, len(blocks)))
    return ThresholdTable.from_cells(outline.cutoffs, (draws @ blocks).reshape(_RESAMPLES, 2, -1))


def _blocks(ranked: Ranking, outline: ThresholdTable, layout: Layout, seed: int) -> FloatArray:
    """For each random block of whole units, its positives and then its negatives by step."""
    steps = len(outline.cutoffs) - 1
    ends = ranked.table.row_at(outline.cutoffs)
    step = np.repeat(np.arange(steps), np.diff(ends))[ranked.cells // 2]
    block = layout.deal(ranked, BLOCKS, seed)
    cell = (2 * block + ~ranked.positives) * steps + step
    cells = np.bincount(cell, ranked.weights, (int(block.max()) + 1) * 2 * steps)
    return cells.reshape(-1, 2 * steps).astype(float)


def _widening(layout: Layout) -> float:
    """Few groups understate the spread and leave it uncertain."""
    if layout.sampling.groups is None:
        return 1.0
    groups = int(layout.sampling.groups.max()) + 1
    if groups < 2:
        return math.nan
    understated = math.sqrt((groups + 1) / (groups - 1))
    return understated * critical_value(groups - 1) / critical_value()
