"""Baskets in the shape that the search reads: frequent items only, ranked from the most common."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tenfold.arrays import IntArray
from tenfold.compiling import compiled

# Above this share of filled cells, a bit for every basket costs less than lists of baskets.
_DENSE = 0.12


class Arranged(NamedTuple):
    """Dense baskets are `columns` of bits. Sparse ones are `rows` of ranks and `holders`."""

    counts: IntArray
    columns: NDArray[np.uint64]
    row_starts: IntArray
    rows: IntArray
    holder_starts: IntArray
    holders: IntArray


def item_counts(starts: IntArray, codes: IntArray, items: int) -> IntArray:
    """How many baskets hold each item. An item that a basket lists twice counts once."""
    counts = np.zeros(items, np.int64)
    _tally(starts, codes, counts, np.full(items, -1, np.int64))
    return counts


def bit_columns(
    starts: IntArray, codes: IntArray, ranks: IntArray, count: int
) -> NDArray[np.uint64]:
    """For each of `count` ranks, a bit for every basket, set where it holds that rank."""
    columns = np.zeros((count, (len(starts) + 62) // 64), np.uint64)
    _set_bits(starts, codes, ranks, columns)
    return columns


def arranged(starts: IntArray, codes: IntArray, ranked: IntArray, counts: IntArray) -> Arranged:
    """`ranked` holds the codes of the items to keep, and `counts` has a place for every code."""
    baskets, kept = len(starts) - 1, counts[ranked]
    # Every other item goes to one spare rank, which spares the loops a branch.
    ranks = np.full(len(counts), len(ranked), np.uint32)
    ranks[ranked] = np.arange(len(ranked))
    filled = int(kept.sum())
    if filled >= _DENSE * baskets * len(ranked):
        columns = bit_columns(starts, codes, ranks, len(ranked) + 1)
        none = np.empty(0, np.uint32)
        return Arranged(kept, columns[:-1], kept, none, kept, none)
    holder_starts, row_starts = np.append(0, kept.cumsum()), np.zeros(baskets + 1, np.int64)
    rows, owners, holders = (np.empty(filled + 1, np.uint32) for _ in range(3))
    _list_rows(starts, codes, ranks, np.full(len(ranked) + 1, -1), row_starts, rows, owners)
    _list_holders(rows[:filled], owners, holder_starts.copy(), holders)
    _sort_rows(holder_starts, holders, row_starts.copy(), rows)
    return Arranged(kept, np.empty((0, 0), np.uint64), row_starts, rows, holder_starts, holders)


@compiled
def _tally(starts: Any, codes: Any, counts: Any, last_seen: Any) -> None:
    for basket in range(len(starts) - 1):
        for at in range(np.uint64(starts[basket]), np.uint64(starts[basket + 1])):
            code = codes[at]
            counts[code] += last_seen[code] != basket
            last_seen[code] = basket


@compiled
def _set_bits(starts: Any, codes: Any, ranks: Any, columns: Any) -> None:
    for basket in range(len(starts) - 1):
        word, bit = np.uint64(basket >> 6), np.uint64(1) << np.uint64(basket & 63)
        for at in range(np.uint64(starts[basket]), np.uint64(starts[basket + 1])):
            columns[ranks[codes[at]], word] |= bit


@compiled
def _list_rows(
    starts: Any, codes: Any, ranks: Any, last_seen: Any, row_starts: Any, rows: Any, owners: Any
) -> None:
    size, spare = 0, len(last_seen) - 1
    for basket in range(len(starts) - 1):
        last_seen[spare] = basket
        for at in range(np.uint64(starts[basket]), np.uint64(starts[basket + 1])):
            rank = ranks[codes[at]]
            rows[np.uint64(size)], owners[np.uint64(size)] = rank, basket
            size += last_seen[rank] != basket
            last_seen[rank] = basket
        row_starts[basket + 1] = size


@compiled
def _list_holders(rows: Any, owners: Any, ends: Any, holders: Any) -> None:
    for at in range(len(rows)):
        holders[np.uint64(ends[rows[at]])] = owners[at]
        ends[rows[at]] += 1


@compiled
def _sort_rows(holder_starts: Any, holders: Any, ends: Any, rows: Any) -> None:
    """Handing out the ranks in order leaves every row sorted."""
    for rank in range(len(holder_starts) - 1):
        for at in range(np.uint64(holder_starts[rank]), np.uint64(holder_starts[rank + 1])):
            rows[np.uint64(ends[holders[at]])] = rank
            ends[holders[at]] += 1
