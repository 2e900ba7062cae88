"""A column of text as numbers, with the decimal mark that all of its cells allow."""

import math

import polars as pl

from tenfold.errors import quoted
from tenfold.tables import numerals
from tenfold.tables.conventions import Conventions, measurements, mostly
from tenfold.tables.keys import FEW_ROWS, TRUTHS, category_key, first_cells, labels, map_values
from tenfold.tables.readings import Reading, Style, first_difference, keeps_all, lost


def read_numbers(
    text: pl.Series, conventions: Conventions, known: Style, codes_stay: bool
) -> Reading:
    """With `codes_stay`, a column of codes such as 007 is left as text."""
    if reading := program_numbers(text, codes_stay):
        return reading
    present = measurements(text)
    if reading := program_numbers(present, codes_stay):
        return reading
    if not codes_stay and mostly(present, lambda cell: cell.isalpha() and cell.lower() in TRUTHS):
        present = map_values(present, _truth_as_digit)
    plain, style, doubt = _settle_decimal(present, conventions, known)
    unreadable = lost(present, plain)
    if codes_stay and unreadable is None and numerals.are_codes(plain):
        return Reading(labels(text))
    if len(signs := numerals.currencies(present)) > 1:
        doubt = f"mixes the currencies {quoted(signs)}. Convert its amounts to one currency."
    return Reading(finite(numerals.to_numbers(plain)), style, unreadable, doubt)


def program_numbers(text: pl.Series, codes_stay: bool) -> Reading | None:
    """The quick reading of a column whose every cell is a plain numeral."""
    telling = [cell for cell in first_cells(text, FEW_ROWS) if cell]
    if not any("." in cell for cell in telling):
        whole = text.cast(pl.Int64, strict=False)
        if keeps_all(text, whole):
            return Reading(text if codes_stay and numerals.have_prefix(text) else whole)
        others = text.filter(whole.is_null()).drop_nulls()
        telling = [cell for cell in first_cells(others, FEW_ROWS) if cell]
    if not any(map(numerals.proves_decimal_point, telling)):
        return None
    numbers = text.cast(pl.Float64, strict=False)
    if not keeps_all(text, numbers):
        return None
    return Reading(finite(numbers), {"decimal": "."})


def _truth_as_digit(cell: str) -> str:
    truth = TRUTHS.get(category_key(cell) or "")
    return cell if truth is None else str(int(truth))


def _settle_decimal(
    present: pl.Series, conventions: Conventions, known: Style
) -> tuple[pl.Series, Style, str | None]:
    readings = numerals.readings_by_mark(present)
    if len(readings) == 1:
        [(mark, plain)] = readings.items()
        return plain, {"decimal": mark}, None
    example = first_difference(present, readings)
    if example is None:
        return readings["."], {}, None
    settled = conventions.decimal or conventions.usual_decimal or known.get("decimal")
    if not settled and "," not in example and not conventions.semicolons:
        settled = "."
    if settled:
        return readings[settled], {"decimal": settled}, None
    doubt = (
        f'holds numbers such as "{example}", where the mark could be a decimal mark or separate '
        'thousands. Name the decimal mark with --decimal "." or --decimal ",".'
    )
    return readings["."], {}, doubt


def finite(numbers: pl.Series) -> pl.Series:
    if math.isfinite(numbers.sum()):
        return numbers
    return numbers.set(~numbers.is_finite().fill_null(True), None)
