"""A table whose columns are typed when they are first used."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, SupportsInt, TypeAlias, cast

import polars as pl

from tenfold.errors import TenfoldError, quoted, suggestion
from tenfold.notices import Notice
from tenfold.tables import dates
from tenfold.tables.columns import kind_of
from tenfold.tables.conventions import Conventions
from tenfold.tables.keys import category_keys, keys_in_style, name_key, truth_pair
from tenfold.tables.options import Kind
from tenfold.tables.readings import Reading, Style
from tenfold.tables.remarks import typing_notices
from tenfold.tables.saved import Part
from tenfold.tables.store import Ask, Store
from tenfold.tables.wording import cell_in_row

if TYPE_CHECKING:
    from tenfold.arrays import BoolArray, FloatArray, IntArray

Selection: TypeAlias = "IntArray | BoolArray | Sequence[int] | pl.Series"
"""Some rows, by position or by mask."""

_ROWS_WORTH_THREADS = 25_000
_MOST_TRUTH_SPELLINGS = 12


class Table:
    """Some rows of a source, or all: their cells as they were saved, and their typed reading.

    A column is typed only when it is asked for, so one that is ambiguous harms only its users.
    """

    def __init__(
        self,
        conventions: Conventions,
        *,
        name: str,
        path: Path | None = None,
        notices: Sequence[Notice] = (),
        types: Mapping[str, str] | None = None,
        stored_types: bool = False,
        elsewhere: str = "",
        part: Part | None = None,
    ) -> None:
        self.name = name
        self.path = path
        self.stored_types = stored_types
        self.columns = conventions.cells.columns
        self.source_notices = tuple(notices)
        self.elsewhere = elsewhere
        self._exact_names = frozenset(self.columns)
        self._rows: pl.Series | None = None
        self.types: dict[str, Kind] = {
            self.find(column, "--type"): cast(Kind, kind) for column, kind in (types or {}).items()
        }
        self.store = Store(conventions, part or Part.held(conventions.cells), self.types)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {self.height:,} rows, {len(self.columns):,} columns>"

    @property
    def height(self) -> int:
        return self.store.part.cells.height if self._rows is None else len(self._rows)

    @property
    def cells(self) -> pl.DataFrame:
        """The cells as they were saved: for a CSV file, their text."""
        cells = self.store.whole()
        return cells if self._rows is None else cells[self._rows]

    @property
    def frame(self) -> pl.DataFrame:
        """Every column, typed. One that can be read in two ways keeps its text."""
        self.type_columns(self.columns)
        return pl.DataFrame([self.typed(name).alias(name) for name in self.columns])

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What was skipped in the file, and what was read as blank in the columns used so far."""
        remarks = {name: each for name in self.columns if (each := self.store.remarks(name))}
        return (*self.source_notices, *typing_notices(remarks))

    def has(self, name: str) -> bool:
        return name in self._exact_names or name_key(name) in self._names_by_key

    def find(self, name: str, option: str) -> str:
        """The table's spelling of a column's name. `option` says who asks, for the message."""
        if not isinstance(name, str):
            raise TenfoldError(
                f"{option or 'This option'} takes a column's name, not a value of type "
                f"{type(name).__name__}. Add the values to the table, and name their column."
            )
        if name in self._exact_names:
            return name
        matches = self._names_by_key.get(name_key(name), [])
        if len(matches) == 1:
            return matches[0]
        asker = f" ({option})" if option else ""
        if matches:
            raise TenfoldError(
                f'"{name}"{asker} could be any of {quoted(matches)} in {self.name}. '
                "Spell it exactly."
            )
        hint = f"{suggestion(name, self.columns)} {self.elsewhere}".rstrip()
        raise TenfoldError(f'{self.name} has no column "{name}"{asker}. {hint}')

    def saved(self, name: str) -> pl.Series:
        """One column of `cells`."""
        name = self.find(name, "")
        cells = self.store.cells(name)
        return (cells if self._rows is None else cells.gather(self._rows)).alias(name)

    def column(self, name: str) -> pl.Series:
        """A column's typed values: numbers, booleans, dates or text."""
        name = self.find(name, "")
        return self.trusted(Ask(name)).values.alias(name)

    def typed(self, name: str) -> pl.Series:
        """A column's values, or its text where that can be read in two ways. It has no name."""
        reading = self.answer(Ask(self.find(name, "")))
        return (self.saved(name) if reading.doubt else reading.values).alias("")

    def numbers(self, name: str, option: str) -> "FloatArray":
        """A column that must hold numbers, with NaN for blanks."""
        name = self.find(name, option)
        reading = self.trusted(Ask(name, "number"))
        if reading.unreadable_count and self.types.get(name) != "number":
            example = self._first_unreadable(name, reading)
            raise TenfoldError(
                f'{option} needs numbers, but "{name}" has {example}. '
                f'Correct it, or read such cells as blank with --type "{name}=number".'
            )
        return reading.values.cast(pl.Float64).to_numpy(writable=True)

    def strays(self, name: str, kind: Kind) -> tuple[pl.Series, str]:
        """The cells that are not of this kind, and the first of them as a message names it."""
        reading = self.answer(Ask(name, kind))
        cells = self.saved(name).alias("")
        if reading.unreadable is None or not reading.unreadable_count:
            return cells.clear(), ""
        return cells.filter(reading.unreadable), self._first_unreadable(name, reading)

    def style(self, name: str) -> dict[str, str]:
        """How the column was written, for `convert` to read another table the same way."""
        reading = self.store.reading(Ask(self.find(name, "")))
        if kind_of(reading.values) == "category":
            values = reading.values.unique()
            if len(values) <= _MOST_TRUTH_SPELLINGS and (pair := truth_pair(category_keys(values))):
                return {"false": pair[0], "true": pair[1]}
        if dates.could_be_serials(reading.values):
            return {**reading.style, "range": "serials"}
        return dict(reading.style)

    def convert(self, name: str, kind: Kind, style: Style) -> tuple[pl.Series, int]:
        """A column as the kind that a model knows it by, and how many cells were unreadable.

        Numbers come as Float64, dates as Datetime and the rest as category keys. The table's own
        way of writing wins where it is clear; `style` settles the rest.
        """
        name = self.find(name, "")
        if kind in ("category", "text"):
            return keys_in_style(self.saved(name), style).alias(name), 0
        reading = self.trusted(Ask.of(name, kind, style))
        values = reading.values.cast(pl.Float64() if kind == "number" else dates.MOMENT)
        return values.alias(name), reading.unreadable_count

    def answer(self, ask: Ask) -> Reading:
        """These rows of the whole column's reading, which may be in doubt."""
        reading = self.store.reading(ask)
        return reading if self._rows is None else reading.take(self._rows)

    def trusted(self, ask: Ask) -> Reading:
        reading = self.answer(ask)
        if reading.doubt:
            raise TenfoldError(f'"{ask.name}" in {self.name} {reading.doubt}')
        return reading

    def take(self, rows: Selection) -> "Table":
        """Some rows, typed as the whole columns are."""
        taken, chosen = copy.copy(self), pl.Series(values=rows)
        positions = chosen.arg_true() if chosen.dtype == pl.Boolean else chosen.cast(pl.UInt32)
        taken._rows = positions if self._rows is None else self._rows.gather(positions)
        return taken

    def over(self, store: Store) -> "Table":
        """A table of the same name and columns, with all the rows of another store."""
        other = copy.copy(self)
        other.store, other._rows = store, None
        return other

    def with_cells(self, part: Part, places: "int | IntArray") -> "Table":
        """Other rows of the same source, under the conventions that its first rows show."""
        return self.over(Store(self.store.conventions, part, self.types, places))

    def row_number(self, position: SupportsInt) -> int:
        """The row as a message names it: counted from 1 below the header, before any selection."""
        at = int(position)
        return self.store.row_number(at if self._rows is None else self._rows[at])

    def row_numbers(self) -> "IntArray":
        """Every row's `row_number`."""
        rows = pl.int_range(self.height, eager=True) if self._rows is None else self._rows
        at: IntArray = rows.cast(pl.Int64).to_numpy()
        places = self.store.places
        return 1 + (places + at if isinstance(places, int) else places[at])

    def type_columns(self, names: Iterable[str]) -> None:
        """Type several columns ahead of their use, side by side where that is quicker."""
        if self.height >= _ROWS_WORTH_THREADS:
            with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
                list(threads.map(self.store.reading, map(Ask, names)))

    @cached_property
    def _names_by_key(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.columns:
            names.setdefault(name_key(name), []).append(name)
        return names

    def _first_unreadable(self, name: str, reading: Reading) -> str:
        position = reading.first_unreadable or 0
        return cell_in_row(self.saved(name)[position], self.row_number(position))
