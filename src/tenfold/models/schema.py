"""The columns that a model reads, and their encoding as one matrix of numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self, TypeAlias

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError, quoted
from tenfold.notices import Notice
from tenfold.tables import Kind, Table, category_keys, kind_of
from tenfold.tables.numbering import numbered_keys

Part: TypeAlias = Literal["value", "month", "weekday", "hour"]

BLANK_CODE = 0
# Fewer rows than this may well all be blank in a column by chance.
ROWS_TO_JUDGE = 100
_MOSTLY, _FAR_MORE = 0.5, 0.3


@dataclass(frozen=True)
class Column:
    """A column as it was in the training table."""

    name: str
    kind: Kind
    style: dict[str, str] = field(default_factory=dict)
    """How its text was read, which settles what a new file leaves ambiguous."""
    keys: tuple[str, ...] = ()
    """The categories, free of spelling. Their codes start at 1, because 0 is a blank."""
    labels: tuple[str, ...] = ()
    """The same categories as the user spelled them."""
    parts: tuple[Part, ...] = ("value",)
    """A date fills several slots: its seconds since 1970, and its place in the calendar."""
    unusable_share: float = 0.0
    """The share of blank or unknown values to expect in a new table."""

    @classmethod
    def of(cls, values: pl.Series, style: dict[str, str]) -> Self:
        kind = kind_of(values)
        name, values = values.name, values.alias("")
        blank = values.null_count() / len(values)
        if kind == "number":
            return cls(name, kind, style, unusable_share=blank)
        if kind == "date":
            calendar: tuple[Part, ...] = ("month", "weekday", "hour")
            varying = [part for part in calendar if _date_part(values, part).n_unique() > 1]
            return cls(name, kind, style, parts=("value", *varying), unusable_share=blank)
        spellings = values.drop_nulls().unique(maintain_order=True)
        # New rows bring a new category about as often as these rows hold one seen only once.
        unusable = blank + int((values.drop_nulls().unique_counts() == 1).sum()) / len(values)
        levels = (
            pl.DataFrame({"key": category_keys(spellings), "label": spellings.cast(pl.String)})
            .drop_nulls()
            .unique("key", keep="first")
            .sort("key")
        )
        keys, labels = tuple(levels["key"]), tuple(levels["label"])
        return cls(name, "category", style, keys, labels, unusable_share=unusable)

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {key: code for code, key in enumerate(self.keys, start=1)}

    def fill(self, slots: FloatArray, table: Table) -> "Oddities":
        """Fill one row of `slots` for each part. NaN is a blank number or an unknown category."""
        name = table.find(self.name, "the model")
        if self.kind == "category":
            places, keys = numbered_keys(table.saved(name), self.style)
            codes = [self._codes.get(key, np.nan) if key else BLANK_CODE for key in keys]
            slots[0] = np.array(codes, float)[places]
            unknown = places[np.isnan(slots[0])]
            example = keys[unknown[0]] if len(unknown) else None
            return Oddities(name, self.kind, len(unknown), example)
        values, unreadable = table.convert(name, self.kind, self.style)
        for slot, part in zip(slots, self.parts, strict=True):
            numbers = _date_part(values.alias(""), part) if self.kind == "date" else values
            slot[:] = numbers.to_numpy()
        slots[np.isinf(slots)] = np.nan
        if (blank := np.isnan(slots[0])).any() and (cells := table.saved(name)).dtype == pl.String:
            # Marks such as NA and #DIV/0! are counted too.
            unreadable = int((cells.filter(blank) != "").sum())
        return Oddities(name, self.kind, unreadable)

    @property
    def most_unusable(self) -> float:
        """With a greater share of blank or unknown values, a table's scores would be wrong."""
        return max(_MOSTLY, self.unusable_share + _FAR_MORE)

    def decode(self, slot: FloatArray) -> pl.Series:
        """The values in the column's first slot, as the user would write them."""
        if self.kind == "category":
            codes = np.nan_to_num(slot, nan=BLANK_CODE).astype(np.int64)
            return pl.Series([None, *self.labels], dtype=pl.String).gather(codes).alias(self.name)
        values = pl.Series(slot, nan_to_null=True)
        if self.kind == "date":
            values = (values * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us"))
        return values.alias(self.name)


def _date_part(dates: pl.Series, part: Part) -> pl.Series:
    moments = dates.cast(pl.Datetime("us")) if dates.dtype == pl.Date else dates
    if part == "value":
        return moments.dt.epoch("us") / 1e6
    values: pl.Series = getattr(moments.dt, part)()
    return values


@dataclass(frozen=True)
class Slot:
    """One column of the encoded matrix."""

    column: Column
    part: Part


@dataclass(frozen=True)
class Oddities:
    """The cells of one column that cannot be read as its kind, or that are new categories."""

    name: str
    kind: Kind
    count: int
    example: str | None = None

    def joined(self, later: "Oddities") -> "Oddities":
        return replace(self, count=self.count + later.count, example=self.example or later.example)


def oddity_notices(columns: Iterable[Oddities]) -> tuple[Notice, ...]:
    return tuple((_unseen if each.example else _unreadable)(each) for each in columns if each.count)


@dataclass(frozen=True)
class Encoded:
    """A table's rows as a model reads them, and what was odd about them."""

    slots: FloatArray
    """Slots by rows."""
    oddities: tuple[Oddities, ...]

    @property
    def rows(self) -> FloatArray:
        return np.ascontiguousarray(self.slots.T)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return oddity_notices(self.oddities)


@dataclass(frozen=True)
class Schema:
    """Names and numbers the values of each column. It learns nothing about the target."""

    columns: tuple[Column, ...]

    @classmethod
    def of(cls, features: pl.DataFrame, table: Table) -> Self:
        # Sorted, so that the order of a table's columns changes no score.
        ordered = sorted(features, key=lambda values: (values.name.casefold(), values.name))
        return cls(tuple(Column.of(values, table.style(values.name)) for values in ordered))

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(Slot(column, part) for column in self.columns for part in column.parts)

    @cached_property
    def levels(self) -> IntArray:
        """For each slot, how many codes it has; 0 where it holds a number."""
        columns = [slot.column for slot in self.slots]
        counts = [len(each.keys) + 1 if each.kind == "category" else 0 for each in columns]
        return np.array(counts, dtype=np.int64)

    def require(self, table: Table, command: str = "compare") -> None:
        """`command` is the one that made the model."""
        if missing := [column.name for column in self.columns if not table.has(column.name)]:
            raise TenfoldError(
                f"The model needs {quoted(missing)}, which {table.name} lacks. "
                f"Add what is missing, or {command} again with --ignore."
            )

    def encode(self, table: Table, each: Callable[..., Iterable[Oddities]] = map) -> Encoded:
        """With a pool's map as `each`, the columns are read side by side."""
        self.require(table)
        slots = np.empty((len(self.slots), table.height))

        def fill(column: Column) -> Oddities:
            return column.fill(slots[self.first_slots[column.name] :][: len(column.parts)], table)

        return Encoded(slots, tuple(each(fill, self.columns)))

    @cached_property
    def first_slots(self) -> dict[str, int]:
        """The slot that holds each column's own value."""
        return {slot.column.name: at for at, slot in enumerate(self.slots) if slot.part == "value"}

    def decode(self, rows: FloatArray) -> pl.DataFrame:
        firsts = self.first_slots
        return pl.DataFrame([each.decode(rows[:, firsts[each.name]]) for each in self.columns])


def _unreadable(odd: Oddities) -> Notice:
    message = (
        f'"{odd.name}": {odd.count:,} of its values could not be read as a {odd.kind} and count '
        "as blank."
    )
    return Notice("unreadable_values", message, odd.name)


def _unseen(odd: Oddities) -> Notice:
    message = (
        f'"{odd.name}": {odd.count:,} of its values, such as "{odd.example}", were not in the '
        "training table and are scored as unknown."
    )
    return Notice("unseen_categories", message, odd.name)
