"""Figures of numbers that are sorted already, and so have their blanks (NaN) last."""

from collections.abc import Callable, Iterable

import numpy as np

from tenfold.arrays import FloatArray, IntArray


def without_blanks(ordered: FloatArray) -> FloatArray:
    return ordered[: np.searchsorted(ordered, np.nan)]


def distinct_values(known: FloatArray) -> FloatArray:
    return known.compress(np.append(True, known[1:] != known[:-1])[: len(known)])


def quantile(at_rank: Callable[[int], float], count: int, share: float) -> float:
    """Interpolated, as in a spreadsheet."""
    if not count:
        return np.nan
    rank, part = divmod(share * (count - 1), 1)
    below, above = at_rank(int(rank)), at_rank(int(rank) + (part > 0))
    return below if below == above else below * (1 - part) + above * part


def counts_in_bins(parts: Iterable[FloatArray], starts: FloatArray) -> IntArray:
    """Parts by bins. One more bin holds the blanks."""
    edges = np.append(starts, np.nan)
    return np.array([np.diff(np.searchsorted(part, edges), append=len(part)) for part in parts])
