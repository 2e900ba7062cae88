"""The AUC of many unweighted rows from one sort of integers, with no table in between."""

import math
import os

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.cluster import in_threads

# Several passes over a chunk this long stay in the processor's cache.
_CHUNK = 1 << 15
_WORTH_THREADS = 1 << 20


def packed_auc(positives: BoolArray, scores: FloatArray) -> float | None:
    """The exact AUC, or None for scores that cannot be packed without loss."""
    found = int(np.count_nonzero(positives))
    if found in (0, len(positives)):
        return math.nan
    keys = _pack(positives, scores)
    if keys is None:
        return None
    halves = _halves(keys)
    in_threads(np.ndarray.sort, halves, len(halves))
    rank_sum, tied_pairs = _count(keys)
    pairs_won = rank_sum - found * (found - 1) // 2
    return (2 * pairs_won - tied_pairs) / (2 * found * (len(keys) - found))


def _pack(positives: BoolArray, scores: FloatArray) -> IntArray | None:
    """Integers in the order of the scores, with the label in the lowest bit.

    A float below 2 in size leaves its top exponent bit free, which makes room for the label.
    Scaling by a power of two gets it there exactly, unless the smallest scores underflow.
    """
    largest = max(float(scores.max()), -float(scores.min()))
    if not math.isfinite(largest):
        return None
    scale = 2.0 ** -max(math.frexp(largest)[1] - 1, 0)
    keys = np.empty(len(scores), np.int64)
    for start in range(0, len(keys), _CHUNK):
        part = slice(start, start + _CHUNK)
        chunk = keys[part]
        try:
            with np.errstate(under="raise"):
                np.multiply(scores[part], scale, out=chunk.view(np.float64))
        except FloatingPointError:
            return None
        signs = chunk >> 63
        chunk <<= 1
        chunk ^= signs
        chunk -= signs
        chunk += positives[part]
    return keys


def _halves(keys: IntArray) -> list[IntArray]:
    """Views that leave `keys` sorted once each of them is."""
    if len(keys) < _WORTH_THREADS or (os.cpu_count() or 1) < 2:
        return [keys]
    middle = len(keys) // 2
    keys.partition(middle)
    return [keys[:middle], keys[middle:]]


def _count(keys: IntArray) -> tuple[int, int]:
    """The sum of the positives' positions, and the number of tied positive-negative pairs."""
    rank_sum = tied_pairs = 0
    offsets = np.arange(_CHUNK)
    for start in range(0, len(keys), _CHUNK):
        labels = keys[start : start + _CHUNK] & 1
        rank_sum += int(labels @ offsets[: len(labels)]) + start * int(labels.sum())
        # Within a tie the negatives come first, so exactly one step flips only the label.
        window = keys[start : start + _CHUNK + 1]
        turns = start + 1 + np.flatnonzero((window[:-1] ^ window[1:]) == 1)
        if len(turns):
            negatives = turns - np.searchsorted(keys, keys[turns] - 1)
            tied_pairs += int(negatives @ (np.searchsorted(keys, keys[turns], "right") - turns))
    return rank_sum, tied_pairs
