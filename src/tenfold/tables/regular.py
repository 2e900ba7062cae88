"""Delimited text with even rows and orderly quotes, which Polars can read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import polars as pl

from tenfold.tables import quotes
from tenfold.tables.content import Content
from tenfold.tables.header import TOP_ROWS
from tenfold.tables.pieces import Piece, Places

# A cell of text takes 16 bytes in memory, and its own bytes too if it has over 12.
_MOST_BYTES_PER_CELL = 12
_MOST_NOTES = 30
# Polars would pass over an empty line or a byte-order mark at the start of a piece.
_ROW_START = re.compile(rb"\n(?=[^\r\n\xef])")


class IrregularError(Exception):
    """Polars might not agree with a reading row by row."""


def grid_schema(width: int) -> pl.Schema:
    return pl.Schema({f"column_{position}": pl.String() for position in range(width)})


def ends_a_line_with_cr(sample: str) -> bool:
    """Polars takes a carriage return without a line feed for part of a cell."""
    return re.search("\r(?!\n)", sample) is not None


def start_of_notes(text: Content, separator: str, width: int) -> int:
    """Where short last lines begin, such as "(500 rows affected)"; else the end of the text."""
    lines = text.tail(2**16).split(b"\n")[1:][-_MOST_NOTES:]
    is_short = [line.count(separator.encode()) < width - 1 for line in lines]
    notes = b"\n".join(lines[is_short.index(True) :]) if any(is_short) else b""
    return text.size() - (len(notes) if notes.strip() and b'"' not in notes else 0)


def read_regular(
    text: Content, name: str, separator: str, first_line: int, width: int, end: int
) -> Iterator[tuple[Piece, pl.DataFrame]]:
    """The rows from `first_line` to the byte `end`, as pieces with their cells."""
    top = list(islice(text.lines(), first_line + TOP_ROWS))
    above, sample = "".join(top[: first_line - 1]), "".join(top)
    if separator == " " or (text.survey.has_quotes and not quotes.are_orderly(text, separator)):
        raise IrregularError
    if ends_a_line_with_cr(sample):
        if text.holds("\n") or text.survey.has_quotes:
            raise IrregularError
        text = text.derived(block.replace(b"\r", b"\n") for block in text.blocks())
    layout = _Layout(separator, width)
    cell_bytes = min(_MOST_BYTES_PER_CELL, max(1, len(sample) // (len(top) * width)))
    if text.batch_cells is None or text.size() <= text.batch_cells * cell_bytes:
        rows = text if end == text.size() else Content(text.read(0, end))
        grid = layout.checked(rows, first_line - 1, above)
        yield Piece.held(grid), grid
        return
    stamp = text.stamp()

    def load(start: int, size: int, places: Places) -> pl.DataFrame:
        text.check_unchanged(stamp, name)
        return layout.read(Content(text.read(start, size)), 0, places)

    for start, block in _whole_rows(text, len(above.encode()), end, text.batch_cells * cell_bytes):
        # Empty lines are regular only at the very end, wherever the pieces happen to be cut.
        if width > 1 and start + len(block) < end and block.endswith((b"\n\n", b"\n\r\n")):
            raise IrregularError
        grid = layout.checked(Content(block), 0, "")
        yield Piece(grid.height, partial(load, start, len(block))), grid


def _whole_rows(text: Content, start: int, end: int, size: int) -> Iterator[tuple[int, bytes]]:
    """Blocks of a little over `size` bytes that end where a row does, each with its place."""
    reach = size + 2**12
    while start < end:
        block = text.read(start, min(reach, end - start))
        length = _first_row_after(block, size, text.survey.has_quotes)
        if length is None and len(block) == reach:
            reach *= 2
            continue
        yield start, block[:length]
        start, reach = start + (length or reach), size + 2**12


def _first_row_after(block: bytes, least: int, has_quotes: bool) -> int | None:
    counted = quote_count = 0
    for match in _ROW_START.finditer(block, least):
        quote_count += has_quotes and block.count(b'"', counted, match.end())
        counted = match.end()
        if quote_count % 2 == 0:
            return counted
    return None


@dataclass(frozen=True)
class _Layout:
    separator: str
    width: int

    def read(self, text: Content, skipped: int, places: Places = None) -> pl.DataFrame:
        if places is not None and not places:
            return pl.DataFrame()
        with text.open_for_polars() as file:
            return pl.read_csv(
                file,
                has_header=False,
                separator=self.separator,
                skip_lines=skipped,
                schema=grid_schema(self.width),
                columns=None if places is None or len(places) == self.width else list(places),
            )

    def checked(self, text: Content, skipped: int, above: str) -> pl.DataFrame:
        try:
            grid = self.read(text, skipped)
        except pl.exceptions.PolarsError:
            raise IrregularError from None
        if has_short_rows(grid, text, self.separator, above):
            raise IrregularError
        return grid


def has_short_rows(grid: pl.DataFrame, text: Content, separator: str, above: str) -> bool:
    """Polars fills a short row with blanks, which only a count of the separators reveals."""
    if not grid.to_series(grid.width - 1).has_nulls():
        return False
    end = text.tail(1000)
    blank_lines = max(0, end[len(end.rstrip(b"\r\n")) :].count(b"\n") - 1)
    between_cells = text.count(separator) - above.count(separator)
    if text.survey.has_quotes and pl.String in grid.dtypes:
        inside = grid.select(pl.col(pl.String).str.count_matches(separator, literal=True).sum())
        between_cells -= sum(inside.row(0))
    return between_cells != (grid.height - blank_lines) * (grid.width - 1)
