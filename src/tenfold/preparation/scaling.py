"""Steps that put numbers on another scale, or into bins."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count, pairwise
from typing import Literal

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError
from tenfold.models.schema import Column
from tenfold.models.transforms.formulas import Binned, Linear, Value, measured
from tenfold.models.transforms.rows import Tally
from tenfold.preparation.columns import KeepColumns, outputs
from tenfold.preparation.fitting import Fitting, column_of, free_names, known_numbers, short
from tenfold.preparation.step import Step
from tenfold.preparation.values import Cell, lookup_of
from tenfold.tables.composed import Composed

_BINS, _MOST_BINS = 5, 10_000
# In a label, unless more are needed to tell an edge from the next or from zero.
_DECIMALS = 4
_LONGEST_EDGE = 24


@dataclass(frozen=True, kw_only=True)
class Scale(Step):
    method: Literal["min_max", "z_score", "decimal"]
    columns: Sequence[str] = ()
    range: Sequence[float] = ()
    digits: int | None = None
    into: str | None = None

    def check(self) -> None:
        self._only_with(self.method == "min_max", 'method = "min_max"', "range")
        self._at_least(0, "digits", most=15)
        if self.range and (len(self.range) != 2 or self.range[0] >= self.range[1]):
            raise TenfoldError(f'"range" is {list(self.range)}. Give two rising numbers: [0, 1].')

    @property
    def learns(self) -> bool:
        return True

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        columns = fitting.numbers(table, self.columns)
        formulas = [self._formula(each, known_numbers(table, each), fitting) for each in columns]
        names = outputs([column.name for column in columns], self.into)
        return fitting.derive(table, dict(zip(names, formulas, strict=True)))

    def _formula(self, column: Column, numbers: FloatArray, fitting: Fitting) -> Linear:
        numbers = numbers if len(numbers) else np.zeros(1)
        least, most = float(numbers.min()), float(numbers.max())
        low, high = self.range or (0, 1)
        if self.method == "min_max":
            centre, divisor = least, most - least
            fitting.tell(f'"{column.name}" runs from {short(least)} to {short(most)}')
        elif self.method == "z_score":
            centre, divisor = (
                (least, 0.0) if least == most else (numbers.mean(), numbers.std(ddof=1))
            )
            fitting.tell(f'"{column.name}" has mean {short(centre)} and deviation {short(divisor)}')
        else:
            centre, divisor = (
                0,
                next(p for n in count() if (p := float(f"1e{n}")) > max(-least, most)),
            )
            fitting.tell(f'"{column.name}" is divided by {short(divisor)}')
        return Linear((column,), (centre,), (high - low,), divisor or 1, low, self.digits)


@dataclass(frozen=True, kw_only=True)
class _Cutting(Step):
    columns: Sequence[str] = ()
    method: Literal["width", "depth", "edges", "mdl"] | None = None
    bins: int | None = None
    edges: Sequence[float] = ()
    labels: Sequence[Cell] = ()

    def check(self) -> None:
        self._only_with(self._method == "edges", 'method = "edges"', "edges")
        self._only_with(self._method in ("width", "depth"), "bins by width or by depth", "bins")
        self._only_with(self._method != "mdl", "a known number of bins", "labels")
        self._at_least(1, "bins", most=_MOST_BINS)
        if self._method == "edges":
            self._needs("edges", ' for method = "edges"')
        if any(low >= high for low, high in pairwise(self.edges)):
            raise TenfoldError(f'"edges" is {list(self.edges)}. List them from low to high.')
        if self.labels and len(self.labels) != self._count:
            raise TenfoldError(
                f'"labels" has {len(self.labels)} entries for {self._count} bins. Give one for '
                "each: there is a bin below the first edge and one above the last."
            )

    @property
    def _method(self) -> str:
        return self.method or ("edges" if self.edges else "width")

    @property
    def _count(self) -> int:
        return len(self.edges) + 1 if self.edges else self.bins or len(self.labels) or _BINS

    def _binned(self, table: Composed, column: Column, fitting: Fitting) -> Binned:
        numbers = known_numbers(table, column)
        edges = self._edges(table, column, numbers, fitting)
        if self._method != "edges":
            cuts = f"is cut at {'; '.join(map(short, edges[:20]))}" if len(edges) else "gets no cut"
            fitting.tell(f'"{column.name}" {cuts}{" and more" * (len(edges) > 20)}')
        return Binned(column, edges, self._labels(edges, numbers))

    def _edges(
        self, table: Composed, column: Column, numbers: FloatArray, fitting: Fitting
    ) -> FloatArray:
        if self._method == "edges" or not len(numbers):
            return np.array(self.edges, float)
        from tenfold.metrics.information import depth_cuts, mdl_cuts

        if self._method == "depth":
            return depth_cuts(numbers, self._count)
        if self._method == "mdl":
            classes = fitting.classes(table)
            edges = mdl_cuts(measured(table, column)[classes >= 0], classes[classes >= 0])
        else:
            edges = np.linspace(numbers.min(), numbers.max(), self._count + 1)[1:-1]
        # An edge that is meant to be 0.3 must not be 0.30000000000000004.
        edges = np.unique([float(f"{edge:.14g}") for edge in edges])
        return edges.compress(edges > numbers.min())

    def _labels(self, edges: FloatArray, numbers: FloatArray) -> tuple[Value, ...]:
        if not self.labels:
            return _spans(edges)
        if len(edges) + 1 == len(self.labels):
            return tuple(self.labels)
        # Ties have merged some bins. Each that is left takes the label of the first that it holds.
        ranks = np.searchsorted(np.sort(numbers), edges) * self._count // max(len(numbers), 1)
        places = accumulate(ranks.tolist(), lambda before, at: max(at, before + 1), initial=0)
        return tuple(self.labels[min(place, self._count - 1)] for place in places)


def _spans(edges: FloatArray) -> tuple[str, ...]:
    if not len(edges):
        return ("all",)
    words = [np.format_float_positional(edge, _DECIMALS, trim="-") for edge in edges]
    if len({*words, "0", "-0"}) < len(edges) + 1 + all(edges):
        words = [np.format_float_positional(edge, trim="-") for edge in edges]
    if max(map(len, words)) > _LONGEST_EDGE:
        words = [f"{edge:.14g}" for edge in edges]
    between = (f"{low} to under {high}" for low, high in pairwise(words))
    return (f"under {words[0]}", *between, f"{words[-1]} or more")


@dataclass(frozen=True, kw_only=True)
class Discretize(_Cutting):
    """Numbers into labelled bins. A value on an edge takes the upper bin."""

    into: str | None = None

    @property
    def learns(self) -> bool:
        return self._method != "edges"

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        columns = fitting.numbers(table, self.columns)
        names = outputs([column.name for column in columns], self.into)
        formulas = [self._binned(table, column, fitting) for column in columns]
        return fitting.derive(table, dict(zip(names, formulas, strict=True)))


@dataclass(frozen=True, kw_only=True)
class Histogram(_Cutting):
    """One row for each bucket, with its count. Categories are buckets as they are."""

    def check(self) -> None:
        self._needs("columns")
        super().check()

    @property
    def learns(self) -> bool:
        return True

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        names = [table.find(name, "columns") for name in self.columns]
        numbers = [n for n in names if table.kind(n) == "number" and n not in fitting.set_aside]
        formulas = {
            n: self._binned(table, column_of(table, n, "columns"), fitting) for n in numbers
        }
        binned = KeepColumns(columns=names).fit(fitting.derive(table, formulas), fitting)
        if fitting.in_fold:
            # Rows that know only their bucket teach a learner just what the counts would.
            return binned
        ranks = []
        for name, formula in formulas.items():
            places = {str(label): at for at, label in reversed(list(enumerate(formula.outcomes)))}
            ranks.append(
                lookup_of(Column(name, "category"), places.items(), "labels", blank=_MOST_BINS)
            )
        return fitting.use(
            Tally(tuple(names), tuple(ranks), free_names(["count"], names)[0]), binned
        )
