"""Every row of a source's columns: the cells as they were saved, and their readings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from tenfold.tables import dates, polling
from tenfold.tables.columns import infer, read_as
from tenfold.tables.conventions import Conventions
from tenfold.tables.options import Kind
from tenfold.tables.readings import Reading, Style
from tenfold.tables.remarks import Remarks
from tenfold.tables.saved import Part
from tenfold.tables.wording import cell_in_row

if TYPE_CHECKING:
    from tenfold.arrays import IntArray


class Ask(NamedTuple):
    """Which reading of a column is wanted. Without a kind, its `--type` or its cells decide."""

    name: str
    kind: Kind | None = None
    style: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, name: str, kind: Kind, style: Style) -> "Ask":
        return cls(name, kind, tuple(style.items()))


class Store:
    """Each reading is worked out once, and is shared by the tables that show some of the rows."""

    def __init__(
        self,
        conventions: Conventions,
        part: Part,
        types: Mapping[str, Kind],
        places: "int | IntArray" = 0,
    ) -> None:
        """`places` is the position in the source of the first row, or that of every row."""
        self.conventions, self.part, self.types, self.places = conventions, part, types, places
        self._names_at_hand = frozenset(part.cells.columns)
        self._readings: dict[Ask, Reading] = {}

    def unread(self) -> "Store":
        """The same cells, of which no column has been typed."""
        return Store(self.conventions, self.part, self.types, self.places)

    def whole(self) -> pl.DataFrame:
        return self.part.whole()

    def cells(self, name: str) -> pl.Series:
        cells = self.part.cells if name in self._names_at_hand else self.part.whole()
        # Polars takes a name such as "^a$" for a pattern, even inside a Series method.
        return cells.get_column(name).alias("")

    def reading(self, ask: Ask) -> Reading:
        if ask not in self._readings:
            self._readings[ask] = self.work_out(ask)
        return self._readings[ask]

    def work_out(self, ask: Ask) -> Reading:
        """A store whose readings come from elsewhere overrides this."""
        name = ask.name
        if ask.kind:
            return read_as(ask.kind, self.cells(name), self.conventions, dict(ask.style))
        if name in self.types:
            return self._declared(name, self.types[name])
        reading = infer(self.cells(name), self.conventions)
        if dates.is_date_name(name) and dates.could_be_serials(reading.values):
            return replace(self.reading(Ask(name, "date")), by_name=True)
        return reading

    def remarks(self, name: str) -> Remarks | None:
        """None for a column that has not been typed."""
        reading = self._readings.get(Ask(name))
        return Remarks.of(self.cells(name), reading) if reading else None

    def row_number(self, position: int) -> int:
        places = self.places
        return 1 + (places + position if isinstance(places, int) else int(places[position]))

    def _declared(self, name: str, kind: Kind) -> Reading:
        reading = self.reading(Ask(name, kind))
        at = reading.first_unreadable
        if not (polling.some(at is not None) and polling.every(not reading.values.count())):
            return reading
        here = None if at is None else cell_in_row(self.cells(name)[at], self.row_number(at))
        remedy = "Give --date-format, or leave" if kind == "date" else "Leave"
        doubt = f"holds no {kind}: it has {polling.first(here)}. {remedy} out its --type."
        return replace(reading, doubt=doubt)
