"""Excel workbooks: choose the sheet, find the table in it, and keep what its cells really hold."""

import logging
import zipfile
from collections.abc import Collection

import polars as pl
from fastexcel import ExcelReader, ExcelSheet, FastExcelError, read_excel

from tenfold.errors import TenfoldError, quoted, suggestion
from tenfold.notices import Notice
from tenfold.tables import dates
from tenfold.tables.body import Body, find_body
from tenfold.tables.header import TOP_ROWS, Start, column_names, find_start
from tenfold.tables.keys import name_key
from tenfold.tables.numerals import LARGEST_EXACT_WHOLE
from tenfold.tables.options import ReadOptions
from tenfold.tables.pieces import Piece
from tenfold.tables.saved import Saved
from tenfold.tables.wording import first_line
from tenfold.tables.xlsx import checked_archive

# Without a handler, fastexcel's remark on each empty column would reach the terminal.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())


def read_workbook(data: bytes, name: str, options: ReadOptions, needed: Collection[str]) -> Saved:
    try:
        book = read_excel(checked_archive(data, name) if data.startswith(b"PK") else data)
        return _read_book(book, name, options, needed)
    except (FastExcelError, zipfile.BadZipFile, RuntimeError) as error:
        raise TenfoldError(
            f"{name} cannot be opened as a workbook: {first_line(error)}. If it has a password or "
            "is a zip archive, save the table as a plain xlsx or CSV file."
        ) from error


def _as_text(book: ExcelReader, sheet: str) -> ExcelSheet:
    return book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")


def _best_sheet(
    book: ExcelReader, needed: Collection[str], options: ReadOptions
) -> tuple[str, pl.DataFrame]:
    """The first visible sheet with a table that has the needed columns, or else the nearest."""
    best, best_fit = ("", pl.DataFrame()), (-1, False, 0)
    for name in book.sheet_names:
        sheet = _as_text(book, name)
        if sheet.visible != "visible":
            continue
        grid = sheet.to_polars()
        found, is_table = _count_named(grid, needed, options), _holds_table(grid)
        if is_table and found == len(needed):
            return name, grid
        fit = found, is_table, 0 if is_table else sum(column.count() for column in grid)
        if fit > best_fit:
            best, best_fit = (name, grid), fit
    return best


def _count_named(grid: pl.DataFrame, needed: Collection[str], options: ReadOptions) -> int:
    try:
        header = _start(grid, "", options).header if needed else None
    except TenfoldError:
        return 0
    found = {name_key(name) for name in column_names(header or [""] * grid.width)[0]}
    return sum(name_key(name) in found for name in needed)


def _start(grid: pl.DataFrame, name: str, options: ReadOptions) -> Start:
    return find_start(grid.head(TOP_ROWS + (options.get("header_row") or 0)).rows(), name, options)


def _named_sheet(sheets: list[str], given: str, name: str) -> str:
    for sheet in sheets:
        if name_key(sheet) == name_key(given):
            return sheet
    if given.isdecimal() and 1 <= int(given) <= len(sheets):
        return sheets[int(given) - 1]
    raise TenfoldError(f'{name} has no sheet "{given}" (--sheet). {suggestion(given, sheets)}')


def _holds_table(grid: pl.DataFrame) -> bool:
    """Notes are a few lines of one or two cells; a table is wider or much longer."""
    widths = [sum(cell is not None for cell in row) for row in grid.head(TOP_ROWS).rows()]
    return sum(width > 2 for width in widths) > 2 or sum(width > 1 for width in widths) > 20


def _read_book(
    book: ExcelReader, name: str, options: ReadOptions, needed: Collection[str]
) -> Saved:
    if (given := options.get("table", options.get("sheet"))) is not None:
        sheet = _named_sheet(book.sheet_names, str(given), name)
        return _read_sheet(book, sheet, _as_text(book, sheet).to_polars(), name, options)
    sheet, grid = _best_sheet(book, needed, options)
    saved = _read_sheet(book, sheet, grid, name, options)
    others = [other for other in book.sheet_names if other != sheet]
    if not others:
        return saved
    choice = f'The sheet "{sheet}" is read; --sheet chooses among the others: {quoted(others)}.'
    notice = Notice("sheet_chosen", f"{name} has several sheets. {choice}")
    return Saved(saved.cells, [notice, *saved.notices], elsewhere=choice)


def _read_sheet(
    book: ExcelReader, sheet: str, grid: pl.DataFrame, name: str, options: ReadOptions
) -> Saved:
    start = _start(grid, name, options)
    below = grid.slice(start.first_row)
    body = find_body([(Piece.held(below), below)], start, name)
    cells = body.pieces[0].load(None)
    if not cells.is_empty():
        cells = _with_values(cells, book, sheet, start.first_row, body)
    return Saved(cells, body.notices)


def _with_values(
    text: pl.DataFrame, book: ExcelReader, sheet: str, first_row: int, body: Body
) -> pl.DataFrame:
    """Put back the numbers, dates and booleans. As text, a number has only nine decimals."""
    [kept] = body.rows.kept

    def load(as_numbers: bool) -> pl.DataFrame:
        loaded = book.load_sheet(
            sheet,
            header_row=None,
            skip_rows=first_row,
            n_rows=kept.arg_true()[-1] + 1,
            schema_sample_rows=None,
            dtypes="float" if as_numbers else None,
        )
        return body.cut(Piece.held(loaded.to_polars()), kept).load(None)

    columns = [
        _native(cells.alias(""), values.alias(""))
        for cells, values in zip(text, load(as_numbers=False), strict=True)
    ]
    if any(map(_is_mixed, columns)):
        columns = [
            _with_all_digits(cells, numbers.alias("")) if _is_mixed(cells) else cells
            for cells, numbers in zip(columns, load(as_numbers=True), strict=True)
        ]
    return pl.DataFrame(dict(zip(text.columns, columns, strict=True)))


def _native(text: pl.Series, values: pl.Series) -> pl.Series:
    """The typed cells, if every cell of the column has that type."""
    if values.null_count() != text.null_count():
        return text
    if values.dtype in (pl.Date, pl.Datetime):
        return dates.without_midnight(dates.in_utc(values))
    if values.dtype == pl.Boolean:
        return values
    if not values.dtype.is_numeric() or _numbers(text).null_count() != text.null_count():
        return text
    exact = (values == values.round()) & (values.abs() < LARGEST_EXACT_WHOLE)
    return values.cast(pl.Int64) if exact.all() else values


def _numbers(text: pl.Series) -> pl.Series:
    return text.cast(pl.Float64, strict=False)


def _is_mixed(cells: pl.Series) -> bool:
    return cells.dtype == pl.String and 10 * _numbers(cells).count() > cells.count()


def _with_all_digits(text: pl.Series, numbers: pl.Series) -> pl.Series:
    rounded = (_numbers(text) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, text)
