"""A frame to one sheet of a workbook, with every cell keeping its type and its value."""

import io
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, cast

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables import dates
from tenfold.tables.keys import as_text

_MOST_ROWS = 1_048_575
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
# Excel keeps fifteen digits, and counts days rightly only from March 1900.
_LARGEST_WHOLE = 10**15
_FIRST_DAY = datetime(1900, 3, 1)


def write_sheet(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    kept, height = [], 0
    for each in frames:
        height += each.height
        if height <= _MOST_ROWS:
            kept.append(each)
    check_sheet_height(height)
    frame = pl.concat(kept)
    _check_fits(frame.width, _MOST_COLUMNS, "columns")
    storable = pl.DataFrame([_storable(column.alias("")).alias(column.name) for column in frame])
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    packed = io.BytesIO()
    with TemporaryDirectory() as scratch:
        settings = {"constant_memory": True, "tmpdir": scratch, "nan_inf_to_errors": True}
        book = Workbook(packed, settings | {"use_zip64": storable.estimated_size() > 2**28})
        _fill(book, storable)
        try:
            book.close()
        except FileCreateError as error:
            raise OSError(str(error)) from error
    file.write(packed.getbuffer())


def check_sheet_height(rows: int) -> None:
    _check_fits(rows, _MOST_ROWS, "rows")


def _fill(book: Any, frame: pl.DataFrame) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    for position, column in enumerate(frame):
        sheet.set_column(position, position, _width(column))
        write_text(sheet, 0, position, column.name, bold)
    writers = [_cell_writer(book, sheet, column) for column in frame]
    for row, values in enumerate(frame.iter_rows(), 1):
        for position, (value, (write, style)) in enumerate(zip(values, writers, strict=True)):
            if value is not None:
                write(row, position, value, style)


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    """The untyped `write` would make "=1+1" a formula, and an address a link."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for finished XML, unless it comes in pieces.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)


def _check_fits(count: int, most: int, what: str) -> None:
    if count > most:
        raise TenfoldError(
            f"The table has {count:,} {what}, and a workbook holds at most {most:,}. "
            "Write a .csv or .parquet file instead."
        )


def _storable(column: pl.Series) -> pl.Series:
    """The column in a type that Excel has, or else as text."""
    if column.dtype.is_float():
        return column.fill_nan(None)
    if column.dtype == pl.Boolean:
        return column
    if column.dtype.is_numeric() and (column.cast(pl.Float64).abs() < _LARGEST_WHOLE).all():
        return column
    if column.dtype == pl.Datetime:
        column = column.dt.replace_time_zone(None)
    if column.dtype in (pl.Date, pl.Datetime) and (dates.in_utc(column) >= _FIRST_DAY).all():
        return column
    text = as_text(column)
    longest = cast(int, text.str.len_chars().max() or 0)
    _check_fits(longest, _MOST_CHARACTERS, "characters in one cell")
    return text


def _cell_writer(book: Any, sheet: Any, column: pl.Series) -> tuple[Callable[..., object], Any]:
    if column.dtype == pl.String:
        return partial(write_text, sheet), None
    if column.dtype == pl.Boolean:
        return sheet.write_boolean, None
    if column.dtype.is_numeric():
        return sheet.write_number, None
    pattern = "yyyy-mm-dd" if column.dtype == pl.Date else "yyyy-mm-dd hh:mm:ss"
    return sheet.write_datetime, book.add_format({"num_format": pattern})


def _width(column: pl.Series) -> int:
    shown = as_text(column.alias("").head(100)).drop_nulls()
    return min(40, 2 + max(len(column.name), *map(len, shown), 6))
