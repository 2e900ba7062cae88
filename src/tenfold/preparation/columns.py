"""Steps that name, choose and work out columns, and learn nothing from the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError
from tenfold.models.transforms.columns import Arrange, Shift
from tenfold.models.transforms.formulas import (
    Arithmetic,
    CalendarPart,
    DatePart,
    Formula,
    Linear,
    Operation,
)
from tenfold.preparation.fitting import Fitting, column_of, free_names, known_numbers
from tenfold.preparation.step import Step, with_choices
from tenfold.tables.composed import Composed

_OPERATIONS: tuple[Operation, ...] = ("add", "subtract", "multiply", "divide")
# For each quantity, the size of each unit in the first.
_UNITS = (
    {
        "m": 1,
        "mm": 1e-3,
        "cm": 1e-2,
        "km": 1e3,
        "in": 0.0254,
        "ft": 0.3048,
        "yd": 0.9144,
        "mi": 1609.344,
    },
    {"kg": 1, "mg": 1e-6, "g": 1e-3, "t": 1e3, "oz": 0.028349523125, "lb": 0.45359237},
    {"l": 1, "ml": 1e-3, "us_gal": 3.785411784, "uk_gal": 4.54609},
    {"s": 1, "min": 60, "h": 3600, "day": 86_400, "week": 604_800},
    {"celsius": 1, "fahrenheit": 5 / 9, "kelvin": 1},
)
_FREEZING = {"fahrenheit": 32, "kelvin": 273.15}
_DIGITS_WITHOUT_NOISE = 10
# Below this size, that rounding would take more than noise.
_TOO_SMALL_TO_ROUND = 1e-3


@dataclass(frozen=True, kw_only=True)
class Rename(Step):
    columns: Mapping[str, str]

    def check(self) -> None:
        self._needs("columns")
        if not all(name.strip() for name in self.columns.values()):
            raise TenfoldError('"columns" has an empty new name. To remove one, use drop_columns.')

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        names = tuple(table.find(name, "columns") for name in self.columns)
        fitting.refuse_set_aside(names)
        return fitting.use(Arrange(names, tuple(self.columns.values())), table)


@dataclass(frozen=True, kw_only=True)
class KeepColumns(Step):
    columns: Sequence[str]

    def check(self) -> None:
        self._needs("columns")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        named = [table.find(name, "columns") for name in self.columns]
        names = tuple(dict.fromkeys([*named, *fitting.set_aside]))
        return fitting.use(Arrange(names, names, keeps_others=False), table)


@dataclass(frozen=True, kw_only=True)
class DropColumns(Step):
    columns: Sequence[str]

    def check(self) -> None:
        self._needs("columns")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        return drop(table, fitting.chosen(table, self.columns, ()), fitting)


def drop(table: Composed, names: Sequence[str], fitting: Fitting) -> Composed:
    return fitting.use(Arrange(tuple(names), (None,) * len(names)), table)


def outputs(names: Sequence[str], into: str | None) -> list[str]:
    """Where each column's outcome goes: in its own place, or in the one column `into`."""
    if into is not None and len(names) > 1:
        raise TenfoldError('"into" names one new column. Give one name in "columns".')
    return [into or name for name in names]


@dataclass(frozen=True, kw_only=True)
class Calculate(Step):
    """A column from others by one operation. A date less a date gives days."""

    into: str
    add: Sequence[str] = ()
    subtract: Sequence[str] = ()
    multiply: Sequence[str] = ()
    divide: Sequence[str] = ()

    def check(self) -> None:
        self._one_of(*_OPERATIONS)
        [key] = self._given(*_OPERATIONS)
        if len(getattr(self, key)) < 2:
            raise TenfoldError(f'"{key}" has one column. List two or more, or use convert.')

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        operation = next(each for each in _OPERATIONS if getattr(self, each))
        names = [table.find(name, operation) for name in getattr(self, operation)]
        is_span = operation == "subtract" and [table.kind(n) for n in names] == ["date", "date"]
        inputs = [column_of(table, n, operation, "date" if is_span else "number") for n in names]
        return fitting.derive(table, {self.into: Arithmetic(tuple(inputs), operation)})


@dataclass(frozen=True, kw_only=True)
class Convert(Step):
    """Changes a unit: by name, or as `x · factor + offset`."""

    columns: Sequence[str]
    unit: str | None = None
    to: str | None = None
    factor: float | None = None
    offset: float | None = None
    digits: int | None = None
    into: str | None = None

    def check(self) -> None:
        self._needs("columns")
        self._at_least(0, "digits", most=15)
        if self._given("factor", "offset"):
            self._only_with(False, 'neither "factor" nor "offset"', "unit", "to")
        else:
            self._needs("unit", ' and "to", or give "factor"')
            self._sizes()

    def _sizes(self) -> tuple[float, float]:
        units = next((each for each in _UNITS if self.unit in each), None)
        if units is None or self.unit is None:
            known = [name for each in _UNITS for name in each]
            raise TenfoldError(f'"unit" is "{self.unit}". {with_choices(self.unit, known)}')
        if self.to is None or self.to not in units:
            raise TenfoldError(f'"to" is "{self.to or ""}". {with_choices(self.to, units)}')
        return units[self.unit], units[self.to]

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        factor, divisor = (
            self._sizes() if self.unit else (1 if self.factor is None else self.factor, 1)
        )
        centre, offset = (
            _FREEZING.get(self.unit or "", 0),
            _FREEZING.get(self.to or "", self.offset or 0),
        )
        columns = fitting.numbers(table, self.columns)
        digits = [self._digits(known_numbers(table, c) * (factor / divisor)) for c in columns]
        formulas = [
            Linear((column,), (centre,), (factor,), divisor, offset, own)
            for column, own in zip(columns, digits, strict=True)
        ]
        names = outputs([column.name for column in columns], self.into)
        return fitting.derive(table, dict(zip(names, formulas, strict=True)))

    def _digits(self, converted: FloatArray) -> int | None:
        has_small = ((np.abs(converted) < _TOO_SMALL_TO_ROUND) & (converted != 0)).any()
        return self.digits if self.digits is not None or has_small else _DIGITS_WITHOUT_NOISE


@dataclass(frozen=True, kw_only=True)
class DateParts(Step):
    columns: Sequence[str] = ()
    parts: Sequence[CalendarPart] = ("year", "month", "weekday")

    def check(self) -> None:
        self._needs("parts")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        fitting.refuse_set_aside([table.find(name, "columns") for name in self.columns])
        formulas: dict[str, Formula] = {}
        for name in fitting.chosen(table, self.columns, ["date"]):
            column = column_of(table, name, "columns", "date")
            names = free_names(
                (f"{name}_{part}" for part in self.parts), [*table.columns, *formulas]
            )
            formulas |= {n: DatePart(column, p) for n, p in zip(names, self.parts, strict=True)}
        return fitting.derive(table, formulas)


@dataclass(frozen=True, kw_only=True)
class Lag(Step):
    """Adds each column's value from so many rows earlier."""

    fits_in_folds = False

    columns: Sequence[str]
    periods: Sequence[int] = (1,)
    by: Sequence[str] = ()
    time: str | None = None

    def check(self) -> None:
        self._needs("columns")
        self._needs("periods")
        self._at_least(1, "periods")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        pairs = [
            (table.find(n, "columns"), period) for n in self.columns for period in self.periods
        ]
        time = None
        if self.time is not None:
            is_date = table.kind(table.find(self.time, "time")) == "date"
            time = column_of(table, self.time, "time", "date" if is_date else "number")
        shift = Shift(
            tuple(free_names((f"{name}_lag_{period}" for name, period in pairs), table.columns)),
            tuple(name for name, _ in pairs),
            tuple(period for _, period in pairs),
            tuple(table.find(name, "by") for name in self.by),
            time,
        )
        return fitting.use(shift, table)
