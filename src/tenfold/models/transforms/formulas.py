"""The few ways to work out a column. Each answers a row from that row alone."""

from dataclasses import dataclass
from functools import reduce
from operator import add, mul, sub, truediv
from typing import Literal, Protocol, TypeAlias

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.models.additive import binned
from tenfold.models.design import Design
from tenfold.models.forms import Form, in_blocks, settled
from tenfold.models.schema import Column, Schema
from tenfold.tables.composed import Composed
from tenfold.tables.dates import without_midnight

Value: TypeAlias = str | float | bool | None
Operation: TypeAlias = Literal["add", "subtract", "multiply", "divide"]
CalendarPart: TypeAlias = Literal["year", "quarter", "month", "week", "day", "weekday", "hour"]

_OPERATIONS = {"add": add, "subtract": sub, "multiply": mul, "divide": truediv}
_MICROSECONDS_A_DAY = 86_400e6


class Formula(Protocol):
    @property
    def inputs(self) -> tuple[Column, ...]: ...

    def values(self, table: Composed) -> pl.Series: ...


def read(table: Composed, column: Column) -> pl.Series:
    """A column as the kind that it had when the recipe was fitted."""
    return table.reading(column.name, column.kind, column.style).values.alias("")


def measured(table: Composed, column: Column) -> FloatArray:
    """Numbers, or dates as days since 1970, with NaN for blanks."""
    values = read(table, column)
    if column.kind == "date":
        moments = values.cast(pl.Datetime("us")).dt.epoch("us").to_numpy()
        return np.asarray(moments / _MICROSECONDS_A_DAY)
    return values.cast(pl.Float64).to_numpy()


def as_numbers(array: FloatArray) -> pl.Series:
    return pl.Series(np.where(np.isfinite(array), array, np.nan), nan_to_null=True)


def whole_if(wanted: bool, numbers: pl.Series) -> pl.Series:
    """Whole numbers stay whole, so that 39 is not written back as 39.0."""
    whole = numbers.cast(pl.Int64, strict=False) if wanted else numbers
    return whole if wanted and whole.eq_missing(numbers).all() else numbers


def _series(values: tuple[Value, ...]) -> pl.Series:
    return pl.Series(values, strict=False, dtype=None if set(values) - {None} else pl.String)


@dataclass(frozen=True)
class _OfOne:
    input: Column

    @property
    def inputs(self) -> tuple[Column, ...]:
        return (self.input,)


@dataclass(frozen=True)
class Linear:
    """`Σ weight · (x − centre) / divisor + offset`; blank if any input is."""

    inputs: tuple[Column, ...]
    centres: tuple[float, ...]
    weights: tuple[float, ...]
    divisor: float = 1.0
    offset: float = 0.0
    digits: int | None = None
    blank_is_centre: bool = False

    @np.errstate(over="ignore", invalid="ignore")
    def values(self, table: Composed) -> pl.Series:
        total = np.zeros(table.height)
        for column, centre, weight in zip(self.inputs, self.centres, self.weights, strict=True):
            term = (measured(table, column) - centre) * weight
            total += np.where(np.isnan(term), 0, term) if self.blank_is_centre else term
        numbers = as_numbers(total / self.divisor + self.offset)
        if self.digits is None:
            return numbers
        return whole_if(self.digits == 0, numbers.round(self.digits, "half_away_from_zero"))


@dataclass(frozen=True)
class Arithmetic:
    """One operation from left to right. A date counts as its days; dividing by 0 gives a blank."""

    inputs: tuple[Column, ...]
    operation: Operation

    @np.errstate(all="ignore")
    def values(self, table: Composed) -> pl.Series:
        found = reduce(_OPERATIONS[self.operation], (measured(table, c) for c in self.inputs))
        own = [read(table, column) for column in self.inputs]
        stays_whole = self.operation != "divide" and {c.dtype for c in own} <= {pl.Int64, pl.Date}
        if stays_whole and own[0].dtype == pl.Int64 and not (np.abs(found) > 2**62).any():
            # Floats would round large whole numbers. They only show that nothing overflows.
            exact: pl.Series = reduce(_OPERATIONS[self.operation], own)
            return exact
        # The last digit is noise: 6 × 2.55 should be written as 15.3.
        return whole_if(stays_whole, as_numbers(found).round_sig_figs(15))


@dataclass(frozen=True)
class Binned(_OfOne):
    """The outcome of the bin that a value falls in. A value on an edge takes the upper bin."""

    edges: FloatArray
    outcomes: tuple[Value, ...]
    blank: Value = None

    def values(self, table: Composed) -> pl.Series:
        bins = binned(measured(table, self.input), self.edges)
        return _series((*self.outcomes, self.blank)).gather(bins)


@dataclass(frozen=True)
class Lookup(_OfOne):
    """The outcome listed for a value's key."""

    keys: tuple[str, ...]
    outcomes: tuple[Value, ...]
    other: Value = None
    blank: Value = None
    keeps_others: bool = False
    """A value that is not listed stays as it is."""

    def places(self, table: Composed) -> pl.Series:
        """Each row's place in `keys`. After the last come other values, and then blanks."""
        at, keys = table.coded(self.input.name, self.input.kind, self.input.style)
        count = len(self.keys)
        places = keys.fill_null("").replace_strict(
            [*self.keys, ""], [*range(count), count + 1], default=count, return_dtype=pl.Int64
        )
        return places.gather(at)

    def values(self, table: Composed) -> pl.Series:
        places = self.places(table)
        found = _series((*self.outcomes, self.other, self.blank)).gather(places)
        if not self.keeps_others:
            return found
        own = read(table, self.input)
        if not (own.dtype.is_numeric() and (found.dtype.is_numeric() or not found.count())):
            own, found = own.cast(pl.String), found.cast(pl.String)
        elif not found.count():
            found = found.cast(own.dtype)
        return own.zip_with(places == len(self.keys), found)


@dataclass(frozen=True)
class Filled(_OfOne):
    """The input, with each blank replaced by `guess`, or failing that by `value`."""

    value: Value
    guess: Formula | None = None
    guess_first: bool = False
    """The guess replaces the input wherever it is not blank itself."""

    @property
    def inputs(self) -> tuple[Column, ...]:
        return (self.input, *(self.guess.inputs if self.guess else ()))

    def values(self, table: Composed) -> pl.Series:
        own = filled = read(table, self.input)
        if self.guess is not None and (self.guess_first or own.has_nulls()):
            guess = self.guess.values(table)
            if own.dtype.is_integer() and not self.guess_first:
                # Beside floats, the cells that stay would be rounded above 2**53.
                guess = whole_if(True, guess.cast(pl.Float64).set(own.is_not_null(), None))
            first, second = (guess, own) if self.guess_first else (own, guess)
            both = pl.DataFrame({"first": first, "second": second if second.count() else None})
            filled = both.select(pl.coalesce("first", "second")).to_series().alias("")
        if self.value is None:
            return filled
        if self.input.kind == "date":
            moment = pl.Series([self.value]).str.to_datetime(time_unit="us")
            return without_midnight(filled.cast(moment.dtype).fill_null(moment[0]))
        if self.input.kind == "number":
            if filled.dtype.is_integer() and not filled.has_nulls():
                return filled
            if filled.dtype.is_integer() and float(self.value).is_integer():
                return filled.cast(pl.Int64).fill_null(int(self.value))
            # A fill that is not whole makes every number of the column a decimal one.
            return whole_if(own.dtype.is_integer(), filled.cast(pl.Float64).fill_null(self.value))
        return filled.fill_null(self.value)


@dataclass(frozen=True)
class Clipped(_OfOne):
    low: float
    high: float
    blanks: bool = False
    """A value outside becomes a blank, and not the nearer bound."""

    def values(self, table: Composed) -> pl.Series:
        own, value = read(table, self.input), pl.col("value")
        # Floats would round whole numbers above 2**53.
        is_whole = own.dtype.is_integer()
        numbers = (own if is_whole else own.cast(pl.Float64)).to_frame("value")
        for bound, beyond in ((self.low, value < self.low), (self.high, value > self.high)):
            if numbers.select(beyond.any()).item():
                nearer = None if self.blanks else whole_if(is_whole, pl.Series([bound]))[0]
                numbers = numbers.select(value=pl.when(beyond).then(nearer).otherwise(value))
        return numbers["value"].alias("")


@dataclass(frozen=True)
class DatePart(_OfOne):
    """Weeks and weekdays are ISO's: Monday is 1."""

    part: CalendarPart

    def values(self, table: Composed) -> pl.Series:
        dates = read(table, self.input).cast(pl.Datetime("us")).dt
        found: pl.Series = getattr(dates, self.part)()
        return found.cast(pl.Int64)


@dataclass(frozen=True)
class Predicted:
    """A model's number, or the likeliest of its `labels`."""

    schema: Schema
    form: Form
    labels: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[Column, ...]:
        return self.schema.columns

    def values(self, table: Composed) -> pl.Series:
        answers = settled(self.form.predict(self.schema.encode(table).rows))
        if self.labels:
            return pl.Series(self.labels).gather(answers.argmax(axis=1))
        # The last digits depend on the size of the batch.
        return as_numbers(answers[:, 0]).round_sig_figs(10)


@dataclass(frozen=True)
class Remote:
    """Whether a row lies further than `reach` from every centre."""

    schema: Schema
    design: Design
    centres: FloatArray
    reach: float

    @property
    def inputs(self) -> tuple[Column, ...]:
        return self.schema.columns

    def distances(self, rows: FloatArray) -> FloatArray:
        def nearest(block: FloatArray) -> FloatArray:
            terms = self.design.terms(block)
            squares = [((terms - centre) ** 2).sum(axis=1) for centre in self.centres]
            found: FloatArray = np.sqrt(np.min(squares, axis=0)).round(9)
            return found

        return in_blocks(nearest, rows)

    def values(self, table: Composed) -> pl.Series:
        return pl.Series(self.distances(self.schema.encode(table).rows) > self.reach)
