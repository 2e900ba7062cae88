"""A table put together from other tables' columns, each still read as its own file was."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.notices import Notice
from tenfold.tables.columns import kind_of
from tenfold.tables.conventions import Conventions, first_values
from tenfold.tables.header import is_value
from tenfold.tables.keys import as_text, keys_in_style
from tenfold.tables.numbering import numbered
from tenfold.tables.options import Kind
from tenfold.tables.readings import Reading, Style
from tenfold.tables.store import Ask, Store
from tenfold.tables.table import Selection, Table


@dataclass(frozen=True)
class Origin:
    """A column's cells, and where they came from."""

    cells: pl.Series
    table: Table
    name: str
    rows: pl.Series | None = None
    readings: dict[Ask, Reading] = field(default_factory=dict)
    codings: dict[object, tuple[IntArray, pl.Series]] = field(default_factory=dict)
    """What has been worked out is kept here, since a column outlives the tables that hold it."""

    def at(self, positions: IntArray) -> "Origin":
        """The cells at these positions; blank where a position is negative."""
        index = _index(positions)
        return Origin(self.cells.gather(index), self.table, self.name, _chained(self.rows, index))

    def reading(self, ask: Ask) -> Reading:
        """These rows of a reading of the whole column, whatever it is called by now."""
        ask = ask._replace(name=self.name)
        if ask not in self.readings:
            whole = self.table.answer(ask)
            self.readings[ask] = whole if self.rows is None else whole.take(self.rows)
        return self.readings[ask]


class _Origins(Store):
    def __init__(self, plain: Store, origins: Mapping[str, Origin], places: IntArray) -> None:
        super().__init__(plain.conventions, plain.part, plain.types, places)
        self._origins = origins

    def work_out(self, ask: Ask) -> Reading:
        return self._origins[ask.name].reading(ask)


def _chained(rows: pl.Series | None, index: pl.Series) -> pl.Series:
    return index if rows is None else rows.gather(index)


def _index(positions: IntArray) -> pl.Series:
    return pl.Series(positions).cast(pl.UInt32, strict=False)


class Composed(Table):
    """Columns that nothing has changed keep their cells, so they are written as they were."""

    def __init__(self, origins: Mapping[str, Origin], first: Table, source_rows: IntArray) -> None:
        cells = pl.DataFrame([origin.cells.alias(name) for name, origin in origins.items()])
        types = {n: o.table.types[o.name] for n, o in origins.items() if o.name in o.table.types}
        super().__init__(
            Conventions(cells),
            name=first.name,
            path=first.path,
            types=types,
            elsewhere=first.elsewhere,
        )
        self.origins = dict(origins)
        self.store = _Origins(self.store, self.origins, source_rows)
        self.source_rows = source_rows
        """The row of the source that each row is, or is a copy of."""
        self._first = first

    @classmethod
    def of(cls, table: Table) -> "Composed":
        if isinstance(table, Composed):
            return table
        origins = {name: Origin(table.saved(name).alias(""), table, name) for name in table.columns}
        return cls(origins, table, table.row_numbers() - 1)

    def made(self, values: pl.Series, like: str | None = None) -> Origin:
        """New values as a column. Text keeps the type that was declared for the column `like`."""
        declared = self.types.get(like or "")
        is_text = values.dtype == pl.String and declared in ("category", "text")
        # Whatever its name, a column of new numbers is not one of a spreadsheet's dates.
        kind = "number" if values.dtype.is_numeric() else declared if is_text else None
        conventions = replace(self._first.store.conventions, cells=values.to_frame("made"))
        types = {"made": kind} if kind else None
        return Origin(values.alias(""), Table(conventions, name=self.name, types=types), "made")

    def arranged(self, origins: Mapping[str, Origin], *, same_rows: bool = True) -> "Composed":
        rows = self.source_rows if same_rows else np.arange(len(next(iter(origins.values())).cells))
        return Composed(origins, self._first, rows)

    def with_columns(self, columns: Mapping[str, Origin]) -> "Composed":
        """A column of a name that the table has takes its place. Others go to the end."""
        placed = {self.find(n, "") if self.has(n) else n: each for n, each in columns.items()}
        return self.arranged(self.origins | placed)

    def without(self, names: Iterable[str]) -> "Composed":
        gone = {self.find(name, "") for name in names if self.has(name)}
        return self.arranged({n: each for n, each in self.origins.items() if n not in gone})

    def take(self, rows: Selection) -> "Composed":
        chosen = np.asarray(rows)
        at = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.int64)
        index = _index(at)
        frame = pl.DataFrame({str(n): each.cells for n, each in enumerate(self.origins.values())})
        cells = (
            frame.filter(pl.Series(chosen))
            if chosen.dtype == bool
            else frame.select(pl.all().gather(index))
        )
        earlier = {id(each.rows): each.rows for each in self.origins.values()}
        chained = {key: _chained(each, index) for key, each in earlier.items()}
        origins = {
            name: Origin(own.alias(""), origin.table, origin.name, chained[id(origin.rows)])
            for (name, origin), own in zip(self.origins.items(), cells, strict=True)
        }
        # A row that comes from another table alone is a copy of none.
        new = self.source_rows.max(initial=-1) + np.cumsum(at < 0)
        return Composed(origins, self._first, np.where(at < 0, new, self.source_rows[at]))

    @property
    def notices(self) -> tuple[Notice, ...]:
        tables = [self._first, *(o.table for o in self.origins.values() if o.table.path)]
        return tuple(each for table in dict.fromkeys(tables) for each in table.notices)

    def kind(self, name: str) -> Kind:
        name = self.find(name, "")
        cells, conventions = self.origins[name].cells, self.origins[name].table.store.conventions
        may_be_words = cells.dtype == pl.String and not conventions.date_format
        # A first look spares a column of words its reading.
        first = first_values(cells) if may_be_words and name not in self.types else []
        if first and not any(map(is_value, first)):
            return "category"
        return kind_of(self.answer(Ask(name)).values)

    def measurements(self, names: Iterable[str]) -> list[str]:
        """Those of the columns that hold numbers or dates, which are typed side by side."""
        names = list(names)
        with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
            kinds = threads.map(self.kind, names)
        return [name for name, kind in zip(names, kinds, strict=True) if kind in ("number", "date")]

    def reading(self, name: str, kind: Kind, style: Style) -> Reading:
        """A column as this kind. `style` settles what the table itself leaves open."""
        name = self.find(name, "")
        found = self.answer(Ask(name)) if kind in ("number", "date") else None
        is_plain = found and not found.doubt and found.style.items() <= style.items()
        if found and is_plain and kind_of(found.values) == kind:
            return replace(found, unreadable=None)
        return self.trusted(Ask.of(name, kind, style))

    def coded(self, name: str, kind: Kind, style: Style) -> tuple[IntArray, pl.Series]:
        """Each row's place among the column's spellings, and the key of each spelling."""
        asked, codings = (kind, *style.items()), self.origins[self.find(name, "")].codings
        if asked not in codings:
            is_measured = kind in ("number", "date")
            cells = self.reading(name, kind, style).values if is_measured else self.saved(name)
            if kind == "date":
                cells = cells.alias("").cast(pl.Datetime("us")).dt.epoch("us")
            at, spellings = numbered(cells.alias(""))
            codings[asked] = at, keys_in_style(as_text(spellings), style).alias("")
        return codings[asked]

    def written(self, *, as_text: bool) -> pl.DataFrame:
        """The cells for a text file. For a typed format, text that was read is typed."""
        if as_text:
            return self.cells
        self.type_columns(self.columns)
        return pl.DataFrame(
            (origin.cells if origin.table.stored_types else self.typed(name)).alias(name)
            for name, origin in self.origins.items()
        )
