"""CSV and its relatives, to the text of their cells."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables import limits, quotes
from tenfold.tables.body import find_body, is_footnote
from tenfold.tables.content import Content
from tenfold.tables.header import TOP_ROWS, Row, Start, filled, find_start, is_value, trimmed
from tenfold.tables.options import ReadOptions
from tenfold.tables.pieces import Piece, as_pieces, rows_in_batch
from tenfold.tables.regular import IrregularError, grid_schema, read_regular, start_of_notes
from tenfold.tables.saved import Saved
from tenfold.tables.separators import SEPARATOR_LINE, find_separator

Records: TypeAlias = Iterator[tuple[int, list[str]]]

_CELLS_AS_OBJECTS = 500_000
_LONG_BYTES = 2**20


def read_delimited(text: Content, name: str, options: ReadOptions) -> Saved:
    """Read UTF-8 text whose separator, header and last row are found from its content."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_BYTES))
    separator = options.get("separator") or find_separator(text, options)
    top = list(islice(_records(text, separator, name), TOP_ROWS + (options.get("header_row") or 0)))
    limits.check_columns(max(len(row) for _, row in top) if top else 0, name)
    rows = [row for _, row in top]
    if SEPARATOR_LINE.match(text.head()):
        rows[0] = []
    start = find_start(rows, name, options)
    width = len(start.header or rows[start.first_row])
    first_line = top[start.first_row][0] if start.first_row < len(top) else None
    body = None
    if first_line and _is_regular(rows[start.first_row :], width):
        with suppress(IrregularError):
            body = find_body(
                _read_quickly(text, separator, name, start, first_line, width), start, name
            )
    if body is None:
        start = _with_row_names(start, rows)
        grid = _read_irregular(text, separator, name, start, len(start.header or "") or width)
        body = find_body(grid, start, name)
    spans_lines = text.survey.has_quotes and _may_span_lines(text, first_line, body.rows.pieces)
    if spans_lines:
        quotes.refuse_joined_rows(body.rows.pieces, separator, name)
    if spans_lines or text.survey.may_have_long_lines:
        _check_cell_sizes(body.pieces, name)
    return Saved.of(body.pieces, body.notices, separator=separator)


def _records(text: Content, separator: str, name: str) -> Records:
    """Each row with the number of its first line."""
    lines = map(str.strip, text.lines()) if separator == " " else text.lines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise limits.cell_too_large(name, f"from line {line}") from error
        raise TenfoldError(
            f"Line {line} of {name} has a quote that is not closed at the end of its cell. "
            f"{quotes.ADVICE}"
        ) from error


def _may_span_lines(text: Content, first_line: int | None, grid: Sequence[Piece]) -> bool:
    """Whether some row is not one line, which is far quicker to count than to search for."""
    return text.count_lines() != (first_line or 1) - 1 + sum(piece.height for piece in grid)


def _is_regular(rows: list[list[str]], width: int) -> bool:
    return all(len(row) == width for row in rows if row)


def _read_quickly(
    text: Content, separator: str, name: str, start: Start, first_line: int, width: int
) -> Iterator[tuple[Piece, pl.DataFrame]]:
    """Notes below a long table do not send all of it to the slower reader."""
    end = start_of_notes(text, separator, width) if text.size() > _LONG_BYTES else text.size()
    notes = _records(Content(text.read(end, text.size() - end)), separator, name)
    try:
        rows = list(_even_rows(notes, _length_in_use(start.header or ()) or width, width, name))
    except TenfoldError:
        # The slower reader knows the number of the line.
        raise IrregularError from None
    grid = read_regular(text, name, separator, first_line, width, end)
    if not rows:
        yield from grid
        return
    last = pl.concat(_frames(iter(rows), width))
    piece, cells = next(grid)
    for following in grid:
        yield piece, cells
        piece, cells = following
    cells = pl.concat([cells, last])
    yield Piece.held(cells), cells


def _with_row_names(start: Start, rows: list[list[str]]) -> Start:
    """R's write.table gives the column of row names no place in the header."""
    below = [row for row in rows[start.first_row :] if row]
    if not start.header or len(below) < 3 or not _is_regular(below, len(start.header) + 1):
        return start
    if [row[0] for row in below] != [str(number + 1) for number in range(len(below))]:
        return start
    if not any(row[-1] for row in below) or start.header[0].lower().endswith("id"):
        return start
    return Start(["", *start.header], start.first_row, start.notices)


def _read_irregular(
    text: Content, separator: str, name: str, start: Start, width: int
) -> Iterator[tuple[Piece, pl.DataFrame]]:
    def records() -> Records:
        return islice(_records(text, separator, name), start.first_row, None)

    needed = _length_in_use(start.header or ()) or width
    if 1 < _usual_length(islice(records(), TOP_ROWS)) < needed:
        # Some exports leave out the separators of last columns that are empty in every row.
        in_use = max(_length_in_use(row) for _, row in records())
        needed = min(needed, max(in_use, _usual_length(records())))
    rows = _even_rows(records(), needed, width, name)
    return as_pieces(_frames(rows, width), text.batch_cells)


def _frames(rows: Iterator[Row], width: int) -> Iterator[pl.DataFrame]:
    schema = grid_schema(width)
    yield pl.DataFrame(schema=schema)
    while batch := list(islice(rows, rows_in_batch(_CELLS_AS_OBJECTS, width))):
        yield pl.DataFrame(batch, schema=schema, orient="row").select(pl.all().replace("", None))


def _length_in_use(row: Row) -> int:
    return max((position + 1 for position, cell in enumerate(row) if cell), default=0)


def _usual_length(records: Records) -> int:
    """The length of most rows. With too few rows to show a habit, the greatest length allowed."""
    lengths = Counter(len(row) for _, row in records if row)
    return (
        max(lengths, key=lambda length: lengths[length]) if lengths.total() > 2 else limits.COLUMNS
    )


def _even_rows(records: Records, needed: int, width: int, name: str) -> Iterator[Row]:
    """Rows of one width. Only empty cells may be added or dropped, and only notes may be short."""
    note: tuple[int, list[str]] | None = None
    after_gap = False
    for line, row in records:
        is_blank = not any(row) or not filled(trimmed(row))
        if len(row) < needed and not is_blank:
            if not (note or is_footnote(row[0]) or (after_gap and not any(map(is_value, row)))):
                raise _uneven(line, row, width, name)
            note = note or (line, row)
        elif note and not is_blank:
            raise _uneven(*note, width, name)
        elif len(row) > width and filled(trimmed(row[width:])):
            raise _uneven(line, row, width, name)
        after_gap = is_blank
        yield row if len(row) == width else (row + [""] * width)[:width]


def _uneven(line: int, row: Row, width: int, name: str) -> TenfoldError:
    fields = "1 field" if len(row) == 1 else f"{len(row)} fields"
    cause = "Put quotes around cells that hold the separator" if len(row) > width else "Complete it"
    return TenfoldError(
        f"Line {line} of {name} has {fields}, but the table has {width}. "
        f"{cause}, or check --separator and --header-row."
    )


def _check_cell_sizes(pieces: Sequence[Piece], name: str) -> None:
    above = 0
    for piece in pieces:
        for column in piece.load(None):
            too_large = column.alias("").str.len_bytes() > limits.CELL_BYTES
            for row in too_large.arg_true().head(1):
                raise limits.cell_too_large(name, f'in row {above + row + 1} of "{column.name}"')
        above += piece.height
