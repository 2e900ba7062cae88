"""The rows of data below a header: without empty rows, repeated headers, totals and footnotes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import polars as pl

from tenfold.notices import Notice
from tenfold.tables import numerals
from tenfold.tables.header import (
    Row,
    Start,
    column_names,
    filled,
    is_value,
    is_word,
    trimmed,
    value_columns,
)
from tenfold.tables.keys import PADDING
from tenfold.tables.pieces import Piece, Places, Rows, all_but, only, renamed
from tenfold.tables.subtotals import ends_in_label, ends_in_sum, find_subtotals
from tenfold.tables.wording import one_line

_SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?(?: général| general)?|sum|summe|gesamt\w*|totaal|totale"
    r"|average|mean|median|count)\W*",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"[#*©]|```|\(?\d+ rows?\b|\w[\w ]*: |(?:\S+ ){3}")
_MOST_FOOTNOTES = 20
_MOST_SUMMARIES = 4


@dataclass(frozen=True)
class Body:
    """Which rows and columns of a grid of text hold the table."""

    rows: Rows
    columns: dict[str, int]
    notices: tuple[Notice, ...]

    @property
    def pieces(self) -> list[Piece]:
        return list(map(self.cut, self.rows.pieces, self.rows.kept))

    def cut(self, piece: Piece, kept: pl.Series) -> Piece:
        names, positions = list(self.columns), list(self.columns.values())

        def load(places: Places) -> pl.DataFrame:
            wanted = range(len(names)) if places is None else places
            cells = piece.load([positions[at] for at in wanted])
            return only(renamed(cells, (names[at] for at in wanted)), kept)

        return Piece(int(kept.sum()), load)


def find_body(grid: Iterable[tuple[Piece, pl.DataFrame]], start: Start, name: str) -> Body:
    """Find the table in `grid`: the text of every row from `start.first_row` on.

    Each piece comes with its cells, which whoever made it had at hand.
    """
    pieces, kept, repeats = [], [], 0
    for piece, cells in grid:
        header = [*(start.header or []), *[""] * cells.width][: cells.width]
        skipped = _rows_equal_to(cells, [""] * cells.width)
        if start.header:
            repeated = _rows_equal_to(cells, header)
            skipped, repeats = skipped.append(repeated), repeats + len(repeated)
        pieces.append(piece)
        kept.append(all_but(cells.height, skipped))
    rows, notices = Rows(pieces, kept), list(start.notices)
    if repeats:
        message = f"The header comes again in {repeats:,} of the rows of {name}, and is skipped."
        notices.append(Notice("rows_skipped", message))
    if summing := find_subtotals(rows):
        count = sum(int(marks.sum()) for marks in summing)
        message = f"{count:,} rows of {name} hold subtotals and totals, and are skipped."
        notices.append(Notice("rows_skipped", message))
        rows = rows.without(summing)
    for count_last, what in ((_count_footnotes, "notes"), (_count_totals, "totals")):
        if count := count_last(rows):
            text = one_line(filled(_trimmed(rows.last(count))[0])[0])
            message = f'The {what} below the table in {name} ("{text}") are skipped.'
            notices.append(Notice("rows_skipped", message))
            rows = rows.without_last(count)
    used = _used_columns(rows, header, start.header is not None)
    names, clashes = column_names([header[position] for position in used])
    return Body(rows, dict(zip(names, used, strict=True)), (*notices, *clashes))


def ends_in_data(last: Sequence[Row]) -> bool:
    """Whether these last rows rule out notes, totals and subtotals, whatever lies above them."""
    rows = [trimmed(row) for row in last[-_MOST_FOOTNOTES:]]
    if len(rows) < _MOST_FOOTNOTES or ends_in_label(rows):
        return False
    is_emptier = any(above and not cell for above, cell in zip(*rows[-2:], strict=False))
    is_bare_total = is_emptier and all(map(numerals.looks_like_number, filled(rows[-1])))
    is_labelled = any(_SUMMARY.fullmatch(cell) for row in rows for cell in row)
    return not (is_bare_total or is_labelled or _is_sparse_text(rows[-1], len(rows[-1])))


def holds_only_data(cells: pl.DataFrame, header: Row) -> bool:
    """Whether no row is empty or repeats the header."""
    rows = ([""] * cells.width, header)
    return all(_rows_equal_to(cells, row).is_empty() for row in rows)


def is_footnote(text: str) -> bool:
    return bool(_FOOTNOTE.match(text) or _SUMMARY.fullmatch(text))


def _used_columns(rows: Rows, header: Row, named: bool) -> list[int]:
    def has_cells(position: int) -> bool:
        return any((cells.str.strip_chars(PADDING) != "").any() for cells in rows.column(position))

    if named:
        return [position for position, cell in enumerate(header) if cell or has_cells(position)]
    # Without a header a column is known by its position, so an empty one keeps its place.
    last = next(filter(has_cells, reversed(range(len(header)))), -1)
    return list(range(last + 1))


def _rows_equal_to(grid: pl.DataFrame, row: Row) -> pl.Series:
    """Their positions. Each column is searched only in the rows that are still in question."""
    first = grid.to_series(0)
    # What sorts before "!" is empty or starts with a space, so only that needs trimming.
    rows = ((first == row[0]) | (first < "!")).fill_null(True).arg_true()
    for column, cell in zip(grid, row, strict=True):
        if rows.is_empty():
            break
        rows = rows.filter(column.gather(rows).str.strip_chars(PADDING).fill_null("") == cell)
    return rows


def _trimmed(rows: Mapping[int, Sequence[str | None]]) -> list[Row]:
    return [trimmed(row) for row in rows.values()]


def _count_footnotes(rows: Rows) -> int:
    """How many last rows are notes: nearly empty, without values, and unlike a row of data."""
    ending = rows.last(_MOST_FOOTNOTES + 1)
    first, last, positions = _trimmed(rows.first(10)), _trimmed(ending)[1:], list(ending)
    if not last:
        return 0
    usual = max(len(filled(row)) for row in first)
    count = 0
    while count < len(last) and _is_sparse_text(last[-count - 1], usual):
        count += 1
    if not count:
        return 0
    measured = value_columns(first)
    out_of_place = any(is_word(row[i]) for row in last[-count:] for i in measured)
    for size in range(count, 0, -1):
        after_gap = positions[-size] - positions[-size - 1] > 1
        labelled = measured and is_footnote(filled(last[-size])[0])
        if (after_gap and measured) or labelled or (out_of_place and size > 1):
            return size if not _usual_shape(last[-size], first) else 0
    return 0


def _is_sparse_text(row: Row, usual: int) -> bool:
    cells = filled(row)
    return 2 * len(cells) <= usual and not any(map(is_value, cells))


def _usual_shape(row: Row, first: Sequence[Row]) -> bool:
    """Whether early rows leave the same cells empty, as they do in a column of comments."""
    shape = [bool(cell) for cell in row]
    return any([bool(cell) for cell in other] == shape for other in first[:3])


def _count_totals(rows: Rows) -> int:
    """How many last rows sum up the others: a total, an average..."""
    last = _trimmed(rows.last(_MOST_SUMMARIES))
    labelled = sum(1 for _ in takewhile(lambda row: any(map(_SUMMARY.fullmatch, row)), last[::-1]))
    for count in range(max(1, labelled), 0, -1):
        if _ends_in_summary(rows.without_last(count - 1)):
            return count
    return 0


def _ends_in_summary(rows: Rows) -> bool:
    """A label alone is not enough: Total is also a brand, and Average a rating."""
    if len(rows) < 3:
        return False
    before, last = _trimmed(rows.last(2))
    labels = [i for i, cell in enumerate(last) if _SUMMARY.fullmatch(cell)]
    figures = [i for i, cell in enumerate(last) if numerals.looks_like_number(cell)]
    emptier = any(above and not cell for above, cell in zip(before, last, strict=True))
    if not figures or not (labels or (emptier and len(figures) == len(filled(last)))):
        return False
    if labels and _occurrences(rows, labels[0], last[labels[0]]) > 1:
        return False
    sums = [ends_in_sum(rows.column(position)) for position in figures]
    if not labels:
        return all(sums)
    only_figures = emptier and labels[0] < figures[0] and len(filled(last)) == len(figures) + 1
    return any(sums) or only_figures or is_value(before[labels[0]])


def _occurrences(rows: Rows, position: int, cell: str) -> int:
    return sum(int((piece.load([position]).to_series() == cell).sum()) for piece in rows.pieces)
