"""Steps that drop rows by a rule that the recipe states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from math import ulp
from operator import ge, gt, le, lt
from typing import Any, Literal

import numpy as np

from tenfold.errors import TenfoldError
from tenfold.models.preparation import as_day
from tenfold.models.transforms.formulas import Binned, Formula, read
from tenfold.models.transforms.rolling import EPOCH
from tenfold.models.transforms.rows import Complete, Distinct, Filter
from tenfold.preparation.fitting import Fitting, column_of
from tenfold.preparation.step import Step
from tenfold.preparation.values import Cell, lookup_of, unquoted
from tenfold.tables.composed import Composed
from tenfold.tables.numerals import LARGEST_EXACT_WHOLE

_BOUNDS = {"min": ge, "above": gt, "max": le, "below": lt}


@dataclass(frozen=True, kw_only=True)
class DropDuplicates(Step):
    columns: Sequence[str] = ()
    keep: Literal["first", "last"] = "first"

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        names = tuple(table.find(name, "columns") for name in self.columns)
        return fitting.use(Distinct(names, self.keep), table)


@dataclass(frozen=True, kw_only=True)
class DropIncomplete(Step):
    columns: Sequence[str] = ()
    max_blanks: int = 0

    def check(self) -> None:
        self._at_least(0, "max_blanks")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        names = [table.find(name, "columns") for name in self.columns] or table.columns
        table.type_columns(names)
        return fitting.use(Complete(tuple(names), self.max_blanks), table)


@dataclass(frozen=True, kw_only=True)
class KeepRows(Step):
    """Keeps the rows whose value is within the bounds, one of `values` and none of `without`."""

    column: str
    min: float | date | str | None = None
    above: float | date | str | None = None
    max: float | date | str | None = None
    below: float | date | str | None = None
    values: Sequence[Cell | date] = ()
    without: Sequence[Cell | date] = ()

    def check(self) -> None:
        if not self._given(*_BOUNDS, "values", "without"):
            self._one_of(*_BOUNDS, "values", "without")
        for key in self._given(*_BOUNDS):
            self._bound(key)

    def _bound(self, key: str) -> float | date:
        bound: Any = unquoted(getattr(self, key))
        if isinstance(bound, datetime) and bound.time() != time():
            raise TenfoldError(f'"{key}" is {bound}, but a bound is a whole day. Give no time.')
        return as_day(bound, f'"{key}"') if isinstance(bound, date | str) else bound

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        return fitting.use(Filter(tuple(self._faults(table))), table)

    def _faults(self, table: Composed) -> Iterator[Formula]:
        for key in self._given(*_BOUNDS):
            bound = self._bound(key)
            is_date = isinstance(bound, date)
            column = column_of(table, self.column, "column", "date" if is_date else "number")
            # A day includes all of its hours, so what is after it starts on the next one.
            edge = (bound - EPOCH).days if isinstance(bound, date) else bound
            is_lower, is_past = key in ("min", "above"), key in ("above", "max")
            if read(table, column).dtype.is_integer() and (alike := _same_as_floats(edge)):
                # The edge lets all of these pass, and those that should not are listed.
                failing = [(each, True) for each in alike if not _BOUNDS[key](each, edge)]
                yield lookup_of(column, failing, key, other=False, blank=False)
                is_past = not is_lower
            if is_past:
                edge = edge + 1 if is_date else np.nextafter(float(edge), np.inf)
            yield Binned(column, np.array([edge], float), (is_lower, not is_lower), blank=True)
        for key in self._given("values", "without"):
            column, is_fault = column_of(table, self.column, "column"), key == "without"
            pairs = [(cell, is_fault) for cell in getattr(self, key)]
            yield lookup_of(column, pairs, key, other=not is_fault, blank=not is_fault)


def _same_as_floats(bound: float) -> list[int]:
    """The whole numbers of 64 bits that a float cannot tell from a long bound."""
    if not LARGEST_EXACT_WHOLE <= abs(bound) < 2**63:
        return []
    near = range(int(bound) - int(ulp(bound)), int(bound) + int(ulp(bound)) + 1)
    return [each for each in near if float(each) == float(bound) and -(2**63) <= each < 2**63]
