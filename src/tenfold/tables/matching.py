"""Columns of several tables matched and put together, however each table spells them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.tables.columns import kind_of
from tenfold.tables.composed import Composed
from tenfold.tables.keys import as_text
from tenfold.tables.numbering import first_seen_codes, numbered


def end_to_end(columns: Sequence[tuple[Composed, str | None]]) -> pl.Series:
    """Several tables' columns as one. A table without the column gives blanks."""
    present = [(table, table.find(name, "")) for table, name in columns if name is not None]
    saved = [table.saved(name).alias("") for table, name in present]
    habits = {each for table, name in present for each in table.style(name).items()}
    typed = [table.typed(name) for table, name in present]
    kinds = {kind_of(values) for values in typed if values.count()}
    # Cells stay as they were unless the tables spell numbers or dates in different ways.
    agree = len(habits) == len(dict(habits)) and len({cells.dtype for cells in saved}) == 1
    if not agree or any(table.types.get(name) in ("number", "date") for table, name in present):
        is_measured = kinds in ({"number"}, {"date"})
        saved = typed if is_measured else [as_text(cells) for cells in saved]
    parts = iter(saved)
    pieces = [(table, None if name is None else next(parts)) for table, name in columns]
    frames = [
        (cells if cells is not None and cells.count() else _blanks(table.height)).to_frame("cell")
        for table, cells in pieces
    ]
    whole = pl.concat(frames, how="vertical_relaxed", rechunk=True).to_series().alias("")
    return whole.cast(pl.String) if whole.dtype == pl.Null else whole


def _blanks(count: int) -> pl.Series:
    return pl.Series(dtype=pl.Null).extend_constant(None, count)


def shared_codes(*sides: tuple[Composed, Sequence[str]], blanks_agree: bool = False) -> IntArray:
    """A code for each row of each side in turn, equal where the named columns agree.

    Codes count up from 0 in order of appearance. A row with a blank gets -1, unless `blanks_agree`.
    """
    codes = np.zeros(sum(table.height for table, _ in sides), np.int64)
    for place in range(len(sides[0][1])):
        own = _column_codes([(table, names[place]) for table, names in sides], blanks_agree)
        if place:
            pairs = np.where((codes < 0) | (own < 0), -1, codes * (own.max() + 1) + own)
            own = first_seen_codes(pl.Series(pairs).replace(-1, None))
        codes = own.astype(np.int64, copy=False)
    return codes


def _column_codes(columns: Sequence[tuple[Composed, str]], blanks_agree: bool) -> IntArray:
    kinds = {table.kind(name) for table, name in columns}
    if kinds in ({"number"}, {"date"}):
        typed = [table.typed(name).to_frame("cell") for table, name in columns]
        values = pl.concat(typed, how="vertical_relaxed").to_series()
        if values.dtype != pl.String:
            return _codes(values.to_physical(), blanks_agree=blanks_agree)
    coded = [table.coded(name, "category", {}) for table, name in columns]
    codes = _codes(pl.concat([keys for _, keys in coded]), blanks_agree=blanks_agree)
    parts = np.split(codes, np.cumsum([len(keys) for _, keys in coded[:-1]], dtype=int))
    return np.concatenate([part[at] for part, (at, _) in zip(parts, coded, strict=True)])


def _codes(values: pl.Series, *, blanks_agree: bool) -> IntArray:
    return numbered(values)[0] if blanks_agree else first_seen_codes(values)
