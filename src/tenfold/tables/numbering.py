"""A column's distinct values, numbered in one pass over its rows."""

from typing import cast

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.tables.keys import FEW_ROWS, as_text, is_varied, key_maker, keys_in_style
from tenfold.tables.readings import Style

# Whole numbers are their own codes if a table with a place for each is at most this much longer.
_MOST_PLACES_PER_ROW = 4


def numbered(cells: pl.Series) -> tuple[IntArray, pl.Series]:
    """Each cell's place among the distinct ones, and those in order of appearance."""
    codes = _rough_codes(cells)
    firsts = np.full(int(codes.max(initial=0)) + 1, len(codes))
    np.minimum.at(firsts, codes, np.arange(len(codes)))
    places = np.zeros(len(firsts), np.int64)
    firsts = np.sort(firsts[firsts < len(codes)])
    places[codes[firsts]] = np.arange(len(firsts))
    return places[codes], cells.gather(firsts)


def first_seen_codes(values: pl.Series) -> IntArray:
    """Number the values 0, 1, 2... in order of appearance. A blank gets -1."""
    places, distinct = numbered(values.alias("").to_physical())
    if not distinct.has_nulls():
        return places
    known = distinct.is_not_null().to_numpy()
    return np.where(known, known.cumsum() - 1, -1)[places]


def numbered_keys(cells: pl.Series, style: Style) -> tuple[IntArray, list[str | None]]:
    """Each cell's place among the spellings of a category, and the key of each spelling."""
    text = as_text(cells.alias(""))
    if len(text) <= FEW_ROWS:
        key = key_maker(style)
        return np.arange(len(text)), [key(cell) if cell else None for cell in text.to_list()]
    places, spellings = numbered(text)
    return places, keys_in_style(spellings, style).to_list()


def _rough_codes(cells: pl.Series) -> IntArray:
    """Equal for equal cells, but with gaps and in any order."""
    if cells.dtype in (pl.Boolean, pl.Int32):
        cells = cells.cast(pl.Int64)
    if cells.dtype == pl.Int64 and cells.count():
        least, most = cast(int, cells.min()), cast(int, cells.max())
        if most - least <= _MOST_PLACES_PER_ROW * len(cells):
            return (cells - least + 1).fill_null(0).to_numpy()
    if cells.dtype.is_numeric():
        if is_varied(cells) or not cells.count():
            return cells.rank("dense").fill_null(0).to_numpy()
        values = cells.unique()
        return cells.replace_strict(values, pl.int_range(len(values), eager=True)).to_numpy()
    text = as_text(cells).fill_null("")
    return text.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy()
