"""A column of text as dates, with the order of day and month that all of its cells allow."""

from dataclasses import replace

import polars as pl

from tenfold.tables import dates
from tenfold.tables.conventions import Conventions, first_values, measurements
from tenfold.tables.number_columns import read_numbers
from tenfold.tables.readings import Reading, Style, first_difference, keeps_all, lost


def read_formatted(text: pl.Series, date_format: str) -> Reading | None:
    """The dates, if there are any and every one has this format."""
    first = pl.Series(first_values(text), dtype=pl.String)
    if first.is_empty() or dates.by_format(first, date_format).has_nulls():
        return None
    present = measurements(text)
    moments = dates.by_format(present, date_format)
    if not keeps_all(present, moments):
        return None
    return Reading(dates.without_midnight(moments), {"date_format": date_format})


def read_dates(text: pl.Series, conventions: Conventions, known: Style) -> Reading:
    if conventions.date_format and (reading := read_formatted(text, conventions.date_format)):
        return reading
    reading = _spelled_dates(text, conventions, known)
    if reading.unreadable is None:
        return reading
    if "date_format" in known and (formatted := read_formatted(text, known["date_format"])):
        return formatted
    numbers = read_numbers(text, conventions, {}, codes_stay=False).values
    moments = dates.in_utc(reading.values).fill_null(dates.from_numbers(numbers))
    unreadable = lost(measurements(text), moments)
    return replace(reading, values=dates.without_midnight(moments), unreadable=unreadable)


def _spelled_dates(text: pl.Series, conventions: Conventions, known: Style) -> Reading:
    if (moments := dates.as_iso(text)) is not None:
        return Reading(dates.without_midnight(moments))
    present = measurements(text)
    readings = dates.readings_by_order(present)
    order, doubt = next(iter(readings)), None
    style = {"date_order": order} if len(readings) == 1 else {}
    if example := first_difference(present, readings):
        hints = (
            dates.order_of(conventions.date_format or ""),
            conventions.usual_order,
            known.get("date_order") or dates.order_of(known.get("date_format", "")),
        )
        if settled := next((hint for hint in hints if hint in readings), None):
            order, style = settled, {"date_order": settled}
        else:
            choices = " or ".join(f'--date-format "{dates.ORDER_FORMATS[o]}"' for o in readings)
            doubt = (
                f'holds dates such as "{example}", and none shows which part is the day. '
                f"Give the order with {choices}."
            )
    moments = readings[order]
    return Reading(dates.without_midnight(moments), style, lost(present, moments), doubt)
