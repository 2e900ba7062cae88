"""Text with one basket a line, which has no header and whose lines differ in length."""

import csv
import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import islice, pairwise

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables import limits, quotes
from tenfold.tables.basket_margins import (
    COMMENTS,
    SAMPLE_ROWS,
    Margins,
    is_apart,
    is_numbering,
    padding_word,
    rows_above,
)
from tenfold.tables.content import Content
from tenfold.tables.header import Row, filled, is_value, trimmed
from tenfold.tables.keys import NO_VALUE, PADDING, TRUTHS, name_key
from tenfold.tables.options import ReadOptions
from tenfold.tables.saved import Saved
from tenfold.tables.separators import SEPARATOR_LINE

_QUOTED = "'[^']*'|\"[^\"]*\""
_BRACKETS = rf'^\s*"?[\[{{]((?:{_QUOTED}|[^\[\]{{}}])*)[\]}}]"?\s*$'
_LISTED_ITEM = rf"\s*(?:{_QUOTED}|[^,]+)"


def read_lines(text: Content, name: str, options: ReadOptions) -> Saved:
    """One column, `items`, which holds a list of texts for each line."""
    rows = _split(text, _separator(text, options), name)
    margins = Margins.of(rows, name, options)
    is_filled = rows.slice(margins.above).list.join("").str.strip_chars(PADDING) != ""
    return Saved(margins.inside(rows).filter(is_filled).to_frame("items"), list(margins.notices))


def unbracketed(cells: pl.Series) -> pl.Series:
    """The items of texts such as `{tea,jam}` and `['tea', 'jam']`, as R and Python write lists."""
    inner = cells.str.replace(_BRACKETS, "$1")
    bare = pl.element().str.strip_chars().str.replace(r"""^'(.*)'$|^"(.*)"$""", "$1$2")
    return inner.str.extract_all(_LISTED_ITEM).list.eval(bare)


def are_bracketed(cells: pl.Series) -> bool:
    written = cells.head(SAMPLE_ROWS).drop_nulls()
    written = written.filter(written.str.strip_chars() != "")
    return len(written) > 0 and bool(written.str.contains(_BRACKETS).all())


def lines_separator(text: Content, options: ReadOptions, known: Set[str]) -> str | None:
    """The separator of a file that plainly holds baskets, as its shape or `known` items show."""
    lines, usual = list(islice(text.lines(), SAMPLE_ROWS)), _separator(text, options)
    if are_bracketed(pl.Series(lines[1:], dtype=pl.String)):
        return ","
    header_row = options.get("header_row") or 0
    try:
        if header_row:
            header, *rows = map(trimmed, _records(lines[header_row - 1 :] or [""], usual))
            is_overrun = 10 * sum(len(filled(row)) > len(header) for row in rows) > len(rows)
            return usual if is_overrun and are_lines(rows) else None
        # Lines of one item each have no separator, though the items may hold spaces.
        for separator in (",", usual) if known and usual == " " else (usual,):
            rows = [trimmed(row) for row in _records(lines, separator)]
            if _are_known(rows, known):
                return separator
    except csv.Error:
        return None
    return usual if are_lines(rows) else None


def _are_known(rows: Sequence[Row], known: Set[str]) -> bool:
    if rows and is_numbering(rows[0]) and known.isdisjoint(map(name_key, rows[0])):
        rows = rows[1:]
    hits = [[name_key(cell) in known for cell in filled(row)] for row in rows if known and any(row)]
    is_mostly = 2 * sum(map(sum, hits)) >= sum(map(len, hits))
    return bool(hits) and any(hits[0]) and is_mostly and not _are_marks(rows[1:])


def are_lines(rows: Sequence[Row]) -> bool:
    """Whether rows of cells are plainly baskets, and not a table."""
    rows = [row for row in rows[rows_above(rows, False) :] if any(row)]
    while len(rows) > 2 and len(filled(rows[-1])) == 1 and is_apart(rows[-1], rows[:-1]):
        rows = rows[:-1]
    if not rows or _are_marks(rows[1:]):
        return False
    if filler := padding_word(rows[1:]):
        rows = [["" if cell == filler else cell for cell in row] for row in rows]
    width, alike = Counter(map(len, rows)).most_common(1)[0]
    if alike < 0.9 * len(rows):
        return True
    baskets = [[name_key(cell) for cell in row if cell not in NO_VALUE] for row in rows]
    repeats = sum(len(set(basket)) < len(basket) for basket in baskets)
    if any(map(_has_gap, rows)) or repeats > 0.2 * len(baskets):
        return False
    is_padded = len(set(map(len, baskets))) > 2
    if is_padded and is_numbering(rows[0]):
        baskets = baskets[1:]
    if all(cell.isdecimal() and len(cell) < 19 for basket in baskets for cell in basket):
        is_sorted = all(int(a) < int(b) for basket in baskets for a, b in pairwise(basket))
        return is_padded or (width > 3 and is_sorted)
    return _wander(baskets) and (is_padded or not is_apart(rows[0], rows[1:]))


def _are_marks(rows: Sequence[Row]) -> bool:
    """Whether the rows, after a key, only say yes or no."""
    cells = [cell.lower() for row in rows for cell in filled(row[1:])]
    return bool(cells) and all(cell in TRUTHS for cell in cells)


def _has_gap(row: Row) -> bool:
    return any(not cell and following for cell, following in pairwise(row))


def _wander(baskets: list[list[str]]) -> bool:
    """Whether words turn up in several positions, as the values of a table's columns do not."""
    places = Counter(cell for cell, _ in {(c, at) for row in baskets for at, c in enumerate(row)})
    words = {cell for cell, count in places.items() if count > 1 and not is_value(cell)}
    return 3 * sum(cell in words for row in baskets for cell in row) >= sum(map(len, baskets))


def _separator(text: Content, options: ReadOptions) -> str:
    """The mark that most lines hold. Items may hold spaces, so a space is the last choice."""
    if given := options.get("separator"):
        return given
    if stated := SEPARATOR_LINE.match(text.head()):
        return stated[1].decode()
    lines = [line for line in islice(text.lines(), SAMPLE_ROWS) if not line.startswith(COMMENTS)]
    bare = [re.sub('"[^"]*"', "", line) for line in lines]
    for sample in (bare, lines):
        uses = {mark: sum(mark in line for line in sample) for mark in "\t;,|"}
        best = max(uses, key=lambda mark: uses[mark])
        if uses[best] > 0.02 * len(lines):
            return best
    return " "


def _records(lines: Sequence[str], separator: str) -> list[list[str]]:
    lines = [line.strip() for line in lines] if separator == " " else lines
    rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    # A whole basket may be one cell of a table with no other column.
    if all(len(row) <= 1 for row in rows):
        return [row and row[0].split(separator) for row in rows]
    return rows


def _split(text: Content, separator: str, name: str) -> pl.Series:
    whole = text.whole().decode().replace("\r\n", "\n").replace("\r", "\n")
    lines = pl.Series(whole.split("\n"))
    if (lines.str.len_bytes() > 10 * limits.CELL_BYTES).any():
        raise TenfoldError(
            f"{name} has a line of over 10 MB. Put each basket on a line of its own."
        )
    if are_bracketed(lines.slice(1)):
        return unbracketed(lines)
    # A quote within an item, as in 7" frame, is part of it.
    if not lines.str.contains(rf'(?:^|\x{ord(separator):02x}) *"').any():
        return lines.str.split(separator)
    try:
        return pl.Series(_records(lines.to_list(), separator), dtype=pl.List(pl.String))
    except csv.Error as error:
        raise TenfoldError(
            f"{name} has a quote that is not closed at the end of its item. {quotes.ADVICE}"
        ) from error
