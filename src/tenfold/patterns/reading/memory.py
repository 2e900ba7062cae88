"""Baskets that Python holds: lists of items, and matrices with a column for each item."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError, quoted
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.items import Items
from tenfold.patterns.mining.arranging import item_counts
from tenfold.patterns.mining.python_lists import flattened
from tenfold.tables import Table
from tenfold.tables.frames import from_objects
from tenfold.tables.keys import name_key


def is_table(source: object, needed: Sequence[str]) -> bool:
    """A dictionary with a `needed` column is a table. Any other holds a list for each key."""
    if isinstance(source, Mapping):
        return bool(needed) and not set(map(name_key, needed)).isdisjoint(
            name_key(str(key)) for key in source
        )
    frames = (str, os.PathLike, Table, pl.LazyFrame, pl.DataFrame)
    return isinstance(source, frames) or hasattr(source, "columns")


def refuse_table_options(given: Collection[str]) -> None:
    """They would be passed over in silence."""
    if given:
        raise TenfoldError(
            f"Lists and matrices have no columns. Leave out {quoted(given)}, or give a table."
        )


def from_memory(source: Any, names: Sequence[object] | None) -> Baskets:
    if hasattr(source, "tocsr"):
        return _from_sparse(source.tocsr(), names)
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "biuf":
        return _from_dense(source, names)
    if names is not None:
        raise TenfoldError("item_names= names the columns of a matrix. Leave it out for lists.")
    if isinstance(source, Mapping):
        return replace(from_lists(source.values()), ids=from_objects(list(source)))
    if not isinstance(source, Iterable):
        raise TypeError(
            f"baskets are a path, a frame, lists or a matrix, not {type(source).__name__}"
        )
    return from_lists(source)


def from_lists(source: Iterable[Any]) -> Baskets:
    rows = source if isinstance(source, list) else list(source)
    flat = flattened(rows) or flattened([_as_list(row, at) for at, row in enumerate(rows)])
    if flat is None:
        raise TenfoldError("A basket holds a list or the like. Give each item as text or a number.")
    starts, codes, values = flat
    if values is None:
        return Baskets(_numbered(int(codes.max(initial=0)) + 1), starts, codes)
    items, new_codes = Items.of_spellings(
        as_series(values), item_counts(starts, codes, len(values))
    )
    return Baskets(items, starts, codes).recoded(items, new_codes)


def _as_list(row: object, position: int) -> list[object]:
    if row is None:
        return []
    if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
        raise TenfoldError(
            f"Basket {position + 1} is {row!r:.60}. Give each basket as a list of its items."
        )
    return list(row)


def as_series(values: Sequence[object]) -> pl.Series:
    if set(map(type, values)) == {str}:
        return from_objects(list(values))
    plain = [value.item() if isinstance(value, np.generic) else value for value in values]
    return from_objects([None if isinstance(v, float) and v != v else v for v in plain])


def _numbered(count: int) -> Items:
    return Items(pl.Series(np.arange(count)))


def _from_sparse(matrix: Any, names: Sequence[object] | None) -> Baskets:
    # The compiled loops trust every index.
    if (
        len(matrix.indices)
        and matrix.indices.view(f"u{matrix.indices.itemsize}").max() >= matrix.shape[1]
    ):
        raise TenfoldError("The matrix has an index beyond its columns. Build it again.")
    if not matrix.data.min(initial=1) > 0:
        matrix = matrix > 0
    baskets = Baskets(_numbered(matrix.shape[1]), matrix.indptr, matrix.indices)
    return _named(baskets, names)


def _from_dense(matrix: Any, names: Sequence[object] | None) -> Baskets:
    owners, codes = np.nonzero(matrix > 0)
    return _named(Baskets.of_pairs(_numbered(matrix.shape[1]), owners, codes, len(matrix)), names)


def _named(baskets: Baskets, names: Sequence[object] | None) -> Baskets:
    if names is None:
        return baskets
    if len(names) != len(baskets.items):
        raise TenfoldError(
            f"item_names= has {len(names):,} names for {len(baskets.items):,} columns. "
            "Give one for each."
        )
    return baskets.recoded(*Items.coded(as_series(list(names))))
