"""The notices that come of typing a column."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import polars as pl

from tenfold.errors import quoted
from tenfold.notices import Notice
from tenfold.tables.keys import PADDING
from tenfold.tables.readings import Reading
from tenfold.tables.wording import one_line

_SPELLINGS_SHOWN = 3


@dataclass(frozen=True)
class Remarks:
    """What typing a column has done that its owner may not expect."""

    by_name: bool
    blanked: int = 0
    spellings: tuple[str, ...] = ()

    @classmethod
    def of(cls, cells: pl.Series, reading: Reading) -> Self:
        if reading.values.null_count() == cells.null_count() or reading.doubt:
            return cls(reading.by_name)
        blanked = cells.filter(reading.values.is_null()).cast(pl.String).drop_nulls()
        blanked = blanked.filter(blanked != "")
        spellings = blanked.unique(maintain_order=True).head(_SPELLINGS_SHOWN)
        return cls(reading.by_name, len(blanked), tuple(spellings))

    def joined(self, later: "Remarks") -> "Remarks":
        spellings = tuple(dict.fromkeys(self.spellings + later.spellings))[:_SPELLINGS_SHOWN]
        return Remarks(self.by_name, self.blanked + later.blanked, spellings)


def typing_notices(columns: Mapping[str, Remarks]) -> Iterator[Notice]:
    for name, remarks in columns.items():
        if count := remarks.blanked:
            shown = quoted(one_line(c) if c.strip(PADDING) else " " for c in remarks.spellings)
            cells_are = "1 cell is" if count == 1 else f"{count:,} cells are"
            yield Notice("read_as_blank", f'In "{name}", {cells_are} read as blank: {shown}.', name)
    for name, remarks in columns.items():
        if remarks.by_name:
            message = (
                f'The numbers in "{name}" are read as a spreadsheet\'s dates. '
                f'--type "{name}=number" overrules this.'
            )
            yield Notice("read_as_dates", message, name)
