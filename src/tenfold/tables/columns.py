"""One column's cells to typed values. The whole column decides, never a sample."""

from dataclasses import replace

import polars as pl

from tenfold.tables import dates, numerals, polling
from tenfold.tables.conventions import Conventions, first_values, measurements, most, mostly
from tenfold.tables.date_columns import read_dates, read_formatted
from tenfold.tables.keys import as_text, labels
from tenfold.tables.number_columns import finite, read_numbers
from tenfold.tables.options import Kind
from tenfold.tables.readings import Reading, Style


def kind_of(series: pl.Series) -> Kind:
    """The kind of a typed column. It follows from the type alone, so any subset of rows agrees."""
    dtype = series.dtype
    if dtype.is_numeric():
        return "number"
    if dtype in (pl.Date, pl.Datetime):
        return "date"
    return "text" if dtype.is_nested() or dtype in (pl.Binary, pl.Object) else "category"


def infer(cells: pl.Series, conventions: Conventions) -> Reading:
    """Read the cells as the narrowest kind that loses none of them."""
    if cells.dtype != pl.String:
        return Reading(_standard(cells))
    if conventions.date_format and (reading := read_formatted(cells, conventions.date_format)):
        return reading
    first = first_values(cells)
    if most(first, numerals.looks_like_number):
        reading = read_numbers(cells, conventions, {}, codes_stay=True)
        if reading.unreadable is None:
            return reading
    if most(first, dates.looks_like_date):
        reading = read_dates(cells, conventions, {})
        if reading.unreadable is None:
            return reading
    return _booleans(cells, first) or Reading(labels(cells))


def read_as(kind: Kind, cells: pl.Series, conventions: Conventions, known: Style) -> Reading:
    """Read the cells as `kind`. `known` settles what the table itself leaves open."""
    if kind == "number":
        if known.get("range") == "serials" and _look_like_dates(cells):
            plain = infer(cells, conventions)
            if kind_of(plain.values) == "date":
                return replace(plain, values=dates.to_serials(plain.values))
        if cells.dtype == pl.Decimal:
            return Reading(numerals.to_numbers(cells.cast(pl.String)))
        if cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Duration):
            numbers = _standard(cells)
            return Reading(numbers.cast(pl.Int64) if cells.dtype == pl.Boolean else numbers)
        return read_numbers(as_text(cells), conventions, known, codes_stay=False)
    if kind == "date":
        if kind_of(cells) == "date":
            return Reading(_standard(cells))
        return read_dates(as_text(cells), conventions, known)
    return Reading(labels(as_text(cells)))


def _look_like_dates(cells: pl.Series) -> bool:
    is_text = cells.dtype == pl.String
    return mostly(cells, dates.looks_like_date) if is_text else kind_of(cells) == "date"


def _standard(cells: pl.Series) -> pl.Series:
    """A column that came with a type, in one of the few types that the rest of Tenfold meets."""
    dtype = cells.dtype
    if dtype.is_float():
        return finite(cells)
    if dtype.is_integer() or dtype in (pl.Boolean, pl.Date) or kind_of(cells) == "text":
        return cells
    if dtype == pl.Datetime:
        return dates.in_utc(cells)
    if dtype == pl.Decimal:
        plain = cells.cast(pl.String)
        return plain if numerals.are_codes(plain) else numerals.to_numbers(plain)
    if dtype == pl.Duration:
        return cells.dt.total_microseconds() / 1e6
    return labels(cells.cast(pl.String))


def _booleans(text: pl.Series, first: list[str]) -> Reading | None:
    if not most(first, lambda cell: cell.lower() in ("true", "false")):
        return None
    words = measurements(text).str.to_lowercase()
    are_truths = polling.every(words.is_in(["true", "false"]).all())
    return Reading(words == "true") if are_truths else None
