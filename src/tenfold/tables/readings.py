"""What comes of typing a column."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import polars as pl

from tenfold.tables import polling

Style: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class Reading:
    """A column's typed values, and how they were arrived at."""

    values: pl.Series
    style: Style = field(default_factory=dict)
    unreadable: pl.Series | None = None
    """True where a cell held something that is not of this kind; None when no cell did."""
    doubt: str | None = None
    """Why `values` cannot be trusted, worded to follow the column's name."""
    by_name: bool = False
    """Only the column's name shows that its numbers are dates."""

    def take(self, rows: pl.Series) -> "Reading":
        """A blank among `rows` gives a blank value."""
        marks = self.unreadable
        unreadable = None if marks is None else marks.gather(rows).fill_null(False)
        return replace(self, values=self.values.gather(rows), unreadable=unreadable)

    @property
    def unreadable_count(self) -> int:
        return 0 if self.unreadable is None else int(self.unreadable.sum())

    @property
    def first_unreadable(self) -> int | None:
        marks = self.unreadable
        return marks.arg_max() if marks is not None and marks.any() else None


def first_difference(text: pl.Series, readings: Mapping[str, pl.Series]) -> str | None:
    """The first cell on which the readings disagree."""
    first, *others = readings.values()
    for other in others:
        here = None if first.equals(other) else str(text.filter(first.ne_missing(other))[0])
        if (example := polling.first(here)) is not None:
            return example
    return None


def lost(present: pl.Series, values: pl.Series) -> pl.Series | None:
    return None if keeps_all(present, values) else present.is_not_null() & values.is_null()


def keeps_all(cells: pl.Series, values: pl.Series) -> bool:
    return polling.every(values.null_count() == cells.null_count())
