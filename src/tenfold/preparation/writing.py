"""A prepared table as the cells of a file."""

import polars as pl

from tenfold.tables.columns import infer
from tenfold.tables.composed import Composed
from tenfold.tables.conventions import Conventions
from tenfold.tables.decimal_points import pointed


def cells_to_write(table: Composed, *, as_text: bool) -> pl.DataFrame:
    """A text file gets the cells as they were read, unless it would give them another meaning."""
    cells = table.written(as_text=as_text)
    if not as_text:
        return cells
    texts = [column.name for column in cells if column.dtype == pl.String]
    measured = set(table.measurements(texts))
    return pl.DataFrame(_clear(table, each) if each.name in measured else each for each in cells)


def _clear(table: Composed, cells: pl.Series) -> pl.Series:
    if _needs_its_file(table, cells.name):
        return table.typed(cells.name).alias(cells.name)
    return pointed(table, cells)


def _needs_its_file(table: Composed, name: str) -> bool:
    """03/04/2024 may have lost the rows, the columns or the option that showed its day."""
    if not table.style(name).keys() & {"date_order", "date_format"}:
        return False
    cells = table.saved(name).alias("")
    alone = infer(cells, Conventions(pl.DataFrame()))
    return alone.doubt is not None or not alone.values.equals(table.typed(name))
