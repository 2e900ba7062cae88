"""Rows that add up others, such as the "East Total" that a spreadsheet puts below a group."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from tenfold.tables import numerals
from tenfold.tables.keys import PADDING
from tenfold.tables.pieces import Rows

_WORDS = r"(?:sub-?)?totals?|(?:zwischen)?summe|(?:gesamt)?ergebnis|sous-total"
_LABEL = rf"(?i)^\s*(?:(?:.* )?(?:{_WORDS})\W*|(?:{_WORDS}):? .*)$"
# The last group's subtotal lies above nothing but totals and notes.
_LAST_ROWS = 8


def find_subtotals(rows: Rows) -> list[pl.Series]:
    """For each piece, which of `rows` are subtotals or their grand total; nothing if none are.

    Labels alone are not enough, since "Colgate Total" is a product: the sums must be right too.
    """
    last = list(rows.last(_LAST_ROWS).values())
    places = {at for row in last for at, cell in enumerate(row) if re.match(_LABEL, cell or "")}
    for position in sorted(places):
        labelled = [
            labels.str.contains(_LABEL).fill_null(False) for labels in rows.column(position)
        ]
        columns = map(rows.column, range(len(last[0])))
        are_several = sum(int(marks.sum()) for marks in labelled) > 1
        if are_several and any(_adds_up(cells, labelled) for cells in columns):
            return labelled
    return []


def ends_in_label(last: Sequence[Sequence[str]]) -> bool:
    """Whether a table with these last rows could have subtotals."""
    return any(re.match(_LABEL, cell) for row in last[-_LAST_ROWS:] for cell in row)


def ends_in_sum(column: Iterable[pl.Series]) -> bool:
    """Whether the last cell of a column, which comes in pieces, is the sum of the others."""
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    for text in filter(len, column):
        for mark, numbers in _numbers(text, tallies):
            tallies[mark].add_parts(numbers)
    return any(tally.ends_in_sum for tally in _best(tallies))


def _adds_up(column: Iterable[pl.Series], labelled: Sequence[pl.Series]) -> bool:
    """Whether each labelled cell that follows a group of rows is their sum."""
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    has_begun = False
    for text, marks in zip(column, labelled, strict=True):
        if marks.any() and not has_begun:
            if not numerals.looks_like_number((text[marks.arg_max() or 0] or "").strip(PADDING)):
                return False
            has_begun = True
        for mark, numbers in _numbers(text, tallies):
            tallies[mark].add_groups(numbers, marks)
    return any(tally.all_right and tally.has_group for tally in _best(tallies))


@dataclass
class _Tally:
    """What a column adds up to so far, under one decimal mark."""

    unread: int = 0
    total: float = 0.0
    parts: int = 0
    last: float = 0.0
    all_right: bool = True
    has_group: bool = False

    @property
    def ends_in_sum(self) -> bool:
        is_close = math.isclose(self.total, self.last, rel_tol=1e-4)
        return bool(self.last) and self.parts > 2 and is_close

    def add_parts(self, numbers: pl.Series) -> None:
        parts = pl.Series([self.last]).append(numbers.head(-1))
        self.total += float(parts.sum())
        self.parts += int((parts != 0).sum())
        self.last = numbers[-1]

    def add_groups(self, numbers: pl.Series, labelled: pl.Series) -> None:
        """The last group is left open, for the next piece to go on with."""
        start = 0
        for end in labelled.arg_true():
            size = self.parts + end - start
            total = self.total + float(numbers[start:end].sum())
            if size and not math.isclose(total, numbers[end], rel_tol=1e-3, abs_tol=1e-8):
                self.all_right = False
                return
            self.has_group |= size > 1 and total != 0
            self.parts, self.total, start = 0, 0.0, end + 1
        self.parts += len(numbers) - start
        self.total += float(numbers[start:].sum())


def _numbers(text: pl.Series, tallies: Mapping[str, _Tally]) -> Iterator[tuple[str, pl.Series]]:
    for mark, plain in numerals.under_each_mark(text.str.strip_chars(PADDING)).items():
        tallies[mark].unread += plain.null_count()
        yield mark, plain.cast(pl.Float64, strict=False).fill_null(0)


def _best(tallies: Mapping[str, _Tally]) -> list[_Tally]:
    fewest = min(tally.unread for tally in tallies.values())
    return [tally for tally in tallies.values() if tally.unread == fewest]
