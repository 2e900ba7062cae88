"""A long, plain CSV file, for a caller that wants values and not the text of the cells.

Only the columns that are named are read at first, and plain numbers are never held as text.
Polars overlooks uneven rows when it skips columns, and totals show only in whole rows. So
whatever is not plainly a header above even rows of data goes to the full reader.
"""

import csv
import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables import quotes
from tenfold.tables.body import ends_in_data, holds_only_data
from tenfold.tables.content import Content
from tenfold.tables.conventions import EVIDENCE_ROWS
from tenfold.tables.delimited import read_delimited
from tenfold.tables.header import Row, is_word, trimmed
from tenfold.tables.keys import name_key
from tenfold.tables.number_columns import program_numbers
from tenfold.tables.options import ReadOptions
from tenfold.tables.pieces import renamed
from tenfold.tables.regular import ends_a_line_with_cr, grid_schema, has_short_rows
from tenfold.tables.saved import Part, Saved

# The first rows are read twice, which a short or very wide file does not make up for.
_LEAST_BYTES, _MOST_SHARE_READ_TWICE = 2**24, 0.05
_TAIL_BYTES = 2**16
_NEWLINE = ord("\n")


def read_sparingly(
    words: Collection[str] | None, text: Content, name: str, options: ReadOptions
) -> Saved:
    """Columns that the `words` do not name are read if they are ever used. None names them all."""
    if text.size() >= _LEAST_BYTES and not text.survey.may_have_long_lines:
        # The full reader knows the place of a fault.
        with suppress(TenfoldError, csv.Error, pl.exceptions.PolarsError):
            if spared := _spared(words, text, name, options):
                return spared
    return read_delimited(text, name, options)


def _spared(
    words: Collection[str] | None, text: Content, name: str, options: ReadOptions
) -> Saved | None:
    stamp, has_quotes = text.stamp(), text.survey.has_quotes
    if (plain := _plain_at_both_ends(text, name, options)) is None:
        return None
    top, separator, first_line = plain
    places = _places(top.columns, None if has_quotes else words, options)
    skips_columns = len(places) < top.width
    if skips_columns and not _is_even(text, separator, top.width):
        return None
    if has_quotes and not quotes.are_orderly(text, separator):
        return None
    types = {at: _type(top.to_series(at), options) for at in places}
    grid = _grid(text, separator, top.width, types)
    if not skips_columns and has_short_rows(grid, text, separator, first_line):
        return None
    if has_quotes and text.count_lines() != 1 + grid.height:
        return None
    header = trimmed(next(csv.reader([first_line], delimiter=separator)))
    if not _holds_only_data(grid, [header[at] for at in places]):
        return None

    @cache
    def whole() -> pl.DataFrame:
        text.check_unchanged(stamp, name)
        return read_delimited(text, name, options).cells

    cells = renamed(grid, (top.to_series(at).name for at in places))
    return Saved(top, separator=separator, part=Part(cells, whole))


def _plain_at_both_ends(
    text: Content, name: str, options: ReadOptions
) -> tuple[pl.DataFrame, str, str] | None:
    """The first rows, the separator and the header's line, if nothing is skipped at either end."""
    with text.open() as file:
        lines = [file.readline() for _ in range(EVIDENCE_ROWS + 1)]
    sample = b"".join(lines)
    if len(sample) > _MOST_SHARE_READ_TWICE * text.size() or ends_a_line_with_cr(sample.decode()):
        return None
    top = read_delimited(Content(sample), name, options)
    separator, first_line = top.separator or " ", lines[0].decode()
    if top.notices or top.cells.height != EVIDENCE_ROWS or separator not in ",;|\t":
        return None
    last_lines = text.tail(_TAIL_BYTES).decode(errors="replace").split("\n")[1:]
    header, *last = csv.reader([first_line, *last_lines], delimiter=separator)
    is_plain = len(header) == top.cells.width and ends_in_data(list(filter(None, last)))
    return (top.cells, separator, first_line) if is_plain else None


def _places(names: Sequence[str], words: Collection[str] | None, options: ReadOptions) -> list[int]:
    if words is None:
        return list(range(len(names)))
    keys, where = set(map(name_key, words)), name_key(options.get("where") or "")
    # With no column at all, the rows could not be counted.
    return [at for at, key in enumerate(map(name_key, names)) if key in keys or key in where] or [0]


def _type(first_cells: pl.Series, options: ReadOptions) -> pl.DataType:
    """The type of the numbers that a column starts with, unless an option has a say in it."""
    declared = set(map(name_key, options.get("types") or ()))
    name = first_cells.name
    # Under a name such as 2024, a header that comes again would pass for a number.
    if "date_format" in options or name_key(name) in declared or not is_word(name):
        return pl.String()
    reading = program_numbers(first_cells.alias(""), codes_stay=True)
    return reading.values.dtype if reading and first_cells.count() else pl.String()


def _grid(
    text: Content, separator: str, width: int, types: Mapping[int, pl.DataType]
) -> pl.DataFrame:
    """The columns at these places. One that its type would harm in any cell is read as text."""
    numeric = {at: dtype for at, dtype in types.items() if dtype.is_numeric()}
    values = [pl.nth(at).cast(dtype, strict=False) for at, dtype in types.items()]
    clues = [_clues(pl.nth(at), dtype).alias(str(at)) for at, dtype in numeric.items()]
    with text.open_for_polars() as file:
        schema = grid_schema(width)
        rows = pl.scan_csv(file, has_header=False, separator=separator, skip_lines=1, schema=schema)
        # In a stream, the text of a few rows at a time is turned into numbers and dropped.
        found = rows.select(*values, *clues).collect(engine="streaming")
        names = schema.names()
        harmed = [names[at] for at in numeric if _is_harmed(found[names[at]], found[str(at)])]
        grid = found.drop(map(str, numeric))
        return grid.with_columns(rows.select(harmed).collect()) if harmed else grid


def _clues(cell: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Blank where the cell is. True where a whole number starts with a sign or a needless zero."""
    return (cell < "1") & (cell != "0") if dtype.is_integer() else cell == ""


def _is_harmed(numbers: pl.Series, clues: pl.Series) -> bool:
    if numbers.null_count() != clues.null_count():
        return True
    if numbers.dtype.is_float():
        return not math.isfinite(numbers.sum())
    return (numbers.filter(clues) >= 0).any()


def _holds_only_data(grid: pl.DataFrame, header: Row) -> bool:
    """A row with a number in it is neither empty nor the header."""
    numbers = [column for column in grid if column.dtype.is_numeric()]
    if not all(column.has_nulls() for column in numbers):
        return True
    doubtful = grid.filter(pl.col(each.name).is_null() for each in numbers) if numbers else grid
    return holds_only_data(doubtful.cast(pl.String), header)


def _is_even(text: Content, separator: str, width: int) -> bool:
    """Whether every line has `width` fields. The separators are counted 64 bytes at a time."""
    import numpy as np

    lines = separators = 0
    for block in text.blocks():
        codes = np.frombuffer(block + bytes(-len(block) % 64), np.uint8)
        marks = np.packbits(codes == ord(separator), bitorder="little").view("<u8")
        counts = separators + np.cumsum(np.bitwise_count(marks), dtype=np.int64)
        ends = np.flatnonzero(codes == _NEWLINE)
        later = np.bitwise_count(marks[ends >> 6] >> (ends & 63).astype(np.uint64))
        due = np.arange(lines + 1, lines + 1 + len(ends)) * (width - 1)
        if not np.array_equal(counts[ends >> 6] - later, due):
            return False
        lines, separators = lines + len(ends), int(counts[-1])
    return separators == (lines + (text.tail(1) != b"\n")) * (width - 1)
