"""The values of an ordinary column as items: `sex = f`, `age < 30`, `30 <= age < 45`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.patterns.items import BLANK, Items
from tenfold.tables import Table, kind_of
from tenfold.tables.candidates import Candidate
from tenfold.tables.identifiers import is_named_as_code, naming_reason
from tenfold.tables.keys import TRUTHS, as_text, category_key, name_key

_MARKS = {**TRUTHS, "x": True, "✓": True, "-": False, "nan": False, "": False}
_MOST_SPELLINGS = 16
_FEW_NUMBERS = 2
_EPOCH = date(1970, 1, 1).toordinal()


def marks(cells: pl.Series) -> BoolArray | None:
    """Which cells say yes, in a column that only says yes or no. A blank says no."""
    cells = cells.alias("")
    if cells.dtype == pl.Boolean:
        return cells.fill_null(False).to_numpy()
    if cells.dtype.is_numeric():
        numbers = np.nan_to_num(cells.cast(pl.Float64).to_numpy())
        return numbers == 1 if ((numbers == 0) | (numbers == 1)).all() else None
    text = as_text(cells)
    spellings = text.unique().drop_nulls()
    if len(spellings) > _MOST_SPELLINGS:
        return None
    keys = {cell: category_key(cell.replace(",", ".")) or "" for cell in spellings}
    if not set(keys.values()) <= _MARKS.keys():
        return None
    return (
        text.is_in([cell for cell, key in keys.items() if _MARKS[key]]).fill_null(False).to_numpy()
    )


def is_identifier(table: Table, name: str) -> bool:
    column = Candidate(name, table.saved(name).alias(""))
    typed = table.column(name).alias("")
    is_key = column.distinct == table.height > 1 and name == table.columns[0]
    if is_key and (is_named_as_code(name) or kind_of(typed) != "number" or typed.is_sorted()):
        return True
    return typed.count() > 0 and naming_reason(Candidate(name, typed)) is not None


def value_items(
    table: Table, name: str, bins: int, known: Items | None
) -> tuple[pl.Series, IntArray]:
    """The labels of a column's items, and each row's position among them.

    Numbers and dates are cut into `bins` of equal depth, or where the `known` items cut them.
    """
    values = table.column(name).alias("")
    if kind_of(values) in ("number", "date"):
        is_date = kind_of(values) == "date"
        numbers = (values.cast(pl.Date).to_physical() if is_date else values).cast(pl.Float64)
        if known is not None:
            cuts = np.unique([cut for _, bounds in _ranges(known, name) for cut in bounds])
        elif numbers.drop_nulls().n_unique() > bins + _FEW_NUMBERS and not is_named_as_code(name):
            from tenfold.metrics.information import depth_cuts

            cuts = depth_cuts(numbers.to_numpy(), bins)
        else:
            cuts = np.empty(0)
        if len(cuts):
            return _binned(name, numbers.to_numpy(), cuts, is_date)
    items, codes = Items.coded(values)
    return f"{name} = " + items.labels.cast(pl.String), codes


def are_values(items: Items) -> BoolArray:
    """Which items are a column's values or categories, and not things that can be bought."""
    return items.labels.cast(pl.String).str.contains(" (?:=|<|>=) ").to_numpy()


def items_of_column(items: Items, name: str) -> list[int]:
    """The codes of the items that `value_items` made from a column of this name."""
    if items.labels.dtype != pl.String:
        return []
    is_value = items.labels.str.to_lowercase().str.starts_with(f"{name.strip().lower()} = ")
    return [*is_value.arg_true(), *(code for code, _ in _ranges(items, name))]


def _binned(
    name: str, numbers: FloatArray, cuts: FloatArray, is_date: bool
) -> tuple[pl.Series, IntArray]:
    bounds = [
        date.fromordinal(int(cut) + _EPOCH).isoformat() if is_date else repr(cut).removesuffix(".0")
        for cut in cuts.tolist()
    ]
    between = [f"{low} <= {name} < {high}" for low, high in pairwise(bounds)]
    labels = pl.Series([f"{name} < {bounds[0]}", *between, f"{name} >= {bounds[-1]}"])
    return labels, np.where(np.isnan(numbers), BLANK, np.searchsorted(cuts, numbers, side="right"))


def _ranges(items: Items, name: str) -> Iterator[tuple[int, Sequence[float]]]:
    """The items that are ranges of a column, each with its bounds."""
    form = re.compile(rf"(?:(\S+) <= )?{re.escape(name_key(name))} (?:<|>=) (\S+)")
    labels = items.labels.cast(pl.String)
    for code in labels.str.contains(" (?:<|>=) ").arg_true():
        if found := form.fullmatch(name_key(labels[code])):
            with suppress(ValueError):
                yield code, [_bound(text) for text in found.groups() if text]


def _bound(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return date.fromisoformat(text).toordinal() - _EPOCH
