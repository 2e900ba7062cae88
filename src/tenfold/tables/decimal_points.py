"""Cells fit for a file with decimal points, in which 1.200 is no longer twelve hundred."""

from collections.abc import Mapping

import polars as pl

from tenfold.tables.readings import Style
from tenfold.tables.store import Ask
from tenfold.tables.table import Table


def with_decimal_points(table: Table, styles: Mapping[str, Style]) -> pl.DataFrame:
    """The table's cells. `styles` settles, by a column's name, what the table leaves open."""
    known = {name: style for name, style in styles.items() if style.get("decimal") == ","}
    if not known and not table.store.conventions.has_decimal_commas:
        return table.cells
    known = {table.find(name, ""): style for name, style in known.items() if table.has(name)}
    return pl.DataFrame(pointed(table, each, known.get(each.name)) for each in table.cells)


def pointed(table: Table, cells: pl.Series, style: Style | None = None) -> pl.Series:
    """One of the table's columns. Only the marks in its numbers change."""
    if cells.dtype != pl.String:
        return cells
    name, text = cells.name, cells.alias("")
    reading = table.answer(Ask.of(name, "number", style) if style else Ask(name))
    if reading.style.get("decimal") != ",":
        return cells
    changed = text.str.replace_many([".", ","], ["", "."])
    return text.zip_with(reading.values.is_null(), changed).alias(name)
