"""What a transform is, and what one pass of a table through transforms is told and finds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from typing import ClassVar

import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.errors import TenfoldError, counted, quoted
from tenfold.notices import Notice
from tenfold.tables import Source
from tenfold.tables.composed import Composed
from tenfold.tables.keys import name_key
from tenfold.tables.wording import one_line

LEARNED = "learned"
"""The code of a notice that only says what a step has found."""

_EXAMPLES = 3


@dataclass(frozen=True)
class Count:
    """A notice that counts something, so that those of several batches can be added up."""

    code: str
    words: tuple[str, str, str]
    """What comes before the number, the thing that is counted, and what comes after."""
    number: int
    cells: tuple[object, ...]

    @classmethod
    def of(cls, code: str, words: tuple[str, str, str], cells: pl.Series) -> "Count":
        return cls(code, words, len(cells), tuple(cells.unique(maintain_order=True)[:_EXAMPLES]))

    def joined(self, later: "Count") -> "Count":
        cells = tuple(dict.fromkeys(self.cells + later.cells))[:_EXAMPLES]
        return Count(self.code, self.words, self.number + later.number, cells)


@dataclass
class Run:
    target: str | None = None
    sources: Mapping[str, Source] = field(default_factory=dict)
    """Tables to use in place of those that the recipe names."""
    as_of: date | None = None
    """The date to use in place of a roll-up's own."""
    shows_cells: bool = True
    """False where the notices go into a report, which holds no row of the table."""
    notices: list[Notice] = field(default_factory=list)
    counts: list[Count] = field(default_factory=list)
    absent: dict[str, str] = field(default_factory=dict)
    """Columns that could not be made, each with the missing input that is the cause."""
    rows: IntArray | None = None
    """In a fold, the case that each row is."""
    stands_for: FloatArray | None = None
    """How many rows each row stands for, once representatives have been chosen."""

    def note(self, code: str, message: str, cells: Iterable[object] = ()) -> None:
        """`message` has no full stop, so that some of the `cells` can follow as examples."""
        shown = [one_line(cell) for cell in islice(cells, _EXAMPLES * self.shows_cells)]
        notice = Notice(code, f"{message}, such as {quoted(shown)}." if shown else f"{message}.")
        if notice not in self.notices:
            self.notices.append(notice)

    def note_count(self, count: Count) -> None:
        self.counts.append(count)
        if count.number:
            before, thing, after = count.words
            self.note(count.code, f"{before}{counted(count.number, thing)}{after}", count.cells)

    def is_target(self, name: str) -> bool:
        return self.target is not None and name_key(name) == name_key(self.target)

    def can_make(self, name: str, inputs: Iterable[str], table: Composed) -> bool:
        """Whether the inputs are there. If not, only a later need for `name` is an error."""
        missing = next((each for each in inputs if not table.has(each)), None)
        if missing is not None:
            self.absent[name] = self.absent.get(missing, missing)
        return missing is None

    def keep(self, table: Composed, rows: IntArray | BoolArray) -> Composed:
        kept = table.take(rows)
        if not kept.height:
            raise TenfoldError(f"No row of {table.name} is left. Loosen the step, or take it out.")
        if self.rows is not None:
            self.rows = self.rows[rows]
        if self.stands_for is not None:
            self.stands_for = self.stands_for[rows]
        return kept


@dataclass(frozen=True)
class Transform(ABC):
    is_row_wise: ClassVar[bool] = False
    """Whether each row's outcome follows from that row alone, so that batches give the same."""

    @abstractmethod
    def apply(self, table: Composed, run: Run) -> Composed: ...

    def for_list(self) -> "Transform | None":
        """As it is applied to a list that is to be scored, which must keep every row."""
        return self
