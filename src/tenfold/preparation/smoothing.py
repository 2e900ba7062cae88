"""The step that smooths noisy numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError
from tenfold.models.schema import Column
from tenfold.models.transforms.formulas import Binned, Filled, Linear, measured, whole_if
from tenfold.preparation.fitting import Fitting, short
from tenfold.preparation.step import Step
from tenfold.tables.composed import Composed


@dataclass(frozen=True, kw_only=True)
class Smooth(Step):
    """By bins of `depth` rows each, or so many `bins`; or by a regression on other columns."""

    method: Literal["mean", "median", "boundary", "regression"]
    columns: Sequence[str] = ()
    depth: int | None = None
    bins: int | None = None
    using: Sequence[str] = ()
    digits: int | None = None

    def check(self) -> None:
        is_regression = self.method == "regression"
        self._only_with(is_regression, 'method = "regression"', "using")
        self._only_with(not is_regression, "a method by bins", "depth", "bins")
        self._at_least(1, "depth", "bins")
        self._at_least(0, "digits", most=15)
        if is_regression:
            self._needs("using", ", with the columns to regress on")
        else:
            self._one_of("depth", "bins")

    @property
    def learns(self) -> bool:
        return True

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        columns = fitting.numbers(table, self.columns)
        if self.method == "regression":
            using = fitting.numbers(table, self.using, "using")
            lines = {
                c.name: self._line(table, c, using, fitting) for c in columns if c not in using
            }
            return fitting.derive(table, lines)
        found = {
            c.name: self._binned(c, measured(table, c))
            for c in columns
            if table.typed(c.name).count()
        }
        fitting.derive(table, {name: formula for name, (formula, _) in found.items()})
        return table.with_columns({name: table.made(values) for name, (_, values) in found.items()})

    def _binned(self, column: Column, numbers: FloatArray) -> tuple[Binned, pl.Series]:
        """The bins for new rows, and this table's values, whose ties are split by row order."""
        order = np.argsort(numbers, kind="stable")[: np.count_nonzero(~np.isnan(numbers))]
        ordered, count = numbers[order], len(order)
        bins = min(self.bins or 1, count)
        starts = (
            np.arange(0, count, self.depth) if self.depth else -(-np.arange(bins) * count // bins)
        )
        sizes = np.diff(starts, append=count)
        places: IntArray = np.repeat(np.arange(len(starts)), sizes)
        edges = lows = ordered[starts]
        if self.method == "boundary":
            highs = ordered[starts + sizes - 1]
            middles = lows / 2 + highs / 2
            outcomes, edges = (np.column_stack([lows, each]).ravel() for each in (highs, middles))
            places = 2 * places + (ordered >= middles[places])
        elif self.method == "mean":
            outcomes = np.add.reduceat(ordered, starts) / sizes
        else:
            outcomes = ordered[starts + (sizes - 1) // 2] / 2 + ordered[starts + sizes // 2] / 2
        smooth = pl.Series(outcomes)
        smooth = (
            smooth.round_sig_figs(14)
            if self.digits is None
            else smooth.round(self.digits, "half_away_from_zero")
        )
        smooth = whole_if(True, smooth)
        own = np.full(len(numbers), -1)
        own[order] = places
        return Binned(column, edges[1:], tuple(smooth)), smooth.extend_constant(None, 1).gather(own)

    def _line(
        self, table: Composed, column: Column, using: list[Column], fitting: Fitting
    ) -> Filled:
        rows = np.column_stack([measured(table, each) for each in (column, *using)])
        rows = rows[~np.isnan(rows).any(axis=1)]
        if len(rows) <= len(using):
            raise TenfoldError(
                f'Too few rows have both "{column.name}" and "using". Fill them first.'
            )
        mean, *centres = rows.mean(axis=0).tolist()
        slopes = np.linalg.lstsq(rows[:, 1:] - centres, rows[:, 0] - mean)[0].tolist()
        terms = "".join(f" + {short(s)} × {c.name}" for s, c in zip(slopes, using, strict=True))
        fitting.tell(f"{column.name} = {short(mean - np.dot(slopes, centres))}{terms}")
        # With a weight of 0 on the column itself, a blank stays blank.
        line = Linear((column, *using), (0, *centres), (0, *slopes), 1, mean, self.digits)
        return Filled(column, None, line, guess_first=True)
