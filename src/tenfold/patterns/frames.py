"""Rows of item codes as the list columns of a result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.notices import Notice


@dataclass(frozen=True)
class Summary:
    """What a frame of patterns does not say about itself."""

    total: int
    """The baskets, or the histories, that its supports are shares of."""
    notices: tuple[Notice, ...]
    test_total: int | None = None


Listener: TypeAlias = Callable[[Summary], object]


def list_column(matrices: Sequence[IntArray], labels: pl.Series | None = None) -> pl.Series:
    """Each row of each matrix as a list, of the codes themselves or of their `labels`."""
    cells = _cells([np.empty(0, np.uint32), *map(np.ravel, matrices)], labels)
    dtype = pl.List(cells.dtype)
    column, first = pl.Series("", [], dtype), 0
    for codes in matrices:
        if codes.size:
            column.append(cells.slice(first, codes.size).reshape(codes.shape).cast(dtype))
        first += codes.size
    return column


def _cells(codes: Sequence[IntArray], labels: pl.Series | None) -> pl.Series:
    if labels is None:
        return pl.Series(np.concatenate(codes))
    # Labels are sorted and distinct, so these are 0, 1, 2...: each code is its own label.
    if labels.dtype == pl.Int64 and (labels[0], labels[-1]) == (0, len(labels) - 1):
        return pl.Series(np.concatenate(codes, dtype=np.int64))
    # Unlike `gather`, an index starts no query.
    return labels[pl.Series(np.concatenate(codes))]


def unlisted(lists: pl.Series) -> tuple[IntArray, pl.Series]:
    """The size of each list, and all their entries end to end."""
    sizes = lists.list.len().fill_null(0)
    return sizes.cast(pl.Int64).to_numpy(), lists.filter(sizes > 0).explode()


def labelled(lists: pl.Series, labels: pl.Series) -> pl.Series:
    """A column of lists of codes, with each code's label in its place."""
    item = pl.element().map_batches(labels.gather, labels.dtype, is_elementwise=True)
    return lists.list.eval(item)
