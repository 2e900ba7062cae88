"""Entropy and information gain in bits, and where to cut a number into bins.

Classes and groups are codes from 0 up. A value on a cut belongs to the bin above it.
"""

from math import log2

import numpy as np

from tenfold.arrays import FloatArray, IntArray


def entropy_of_counts(counts: IntArray) -> float:
    return float(_bits(counts) / max(counts.sum(), 1))


def information_gain(groups: IntArray, classes: IntArray) -> float:
    """How far knowing a row's group lowers the entropy of its class."""
    if not len(classes):
        return 0.0
    width = int(classes.max()) + 1
    cells = groups.astype(np.int64) * width + classes
    counts = np.bincount(cells, minlength=(int(groups.max()) + 1) * width).reshape(-1, width)
    return gain_of_counts(counts)


def gain_of_counts(counts: IntArray) -> float:
    """The information gain of a table with a row for each group and a column for each class."""
    left = float(_bits(counts).sum() / counts.sum())
    return max(0.0, entropy_of_counts(counts.sum(axis=0)) - left)


def mdl_cuts(values: FloatArray, classes: IntArray) -> FloatArray:
    """Fayyad and Irani's cuts, ascending, each midway between two values. NaN is passed over."""
    known = ~np.isnan(values)
    values, classes = values[known], classes[known]
    distinct = np.unique(values)
    # Row i counts each class among the values below distinct[i].
    below = np.empty((len(distinct) + 1, int(classes.max(initial=0)) + 1), np.int64)
    for label in range(below.shape[1]):
        own = np.sort(values[classes == label])
        below[:-1, label], below[-1, label] = np.searchsorted(own, distinct), len(own)
    cuts, spans = [], [(0, len(distinct))]
    while spans:
        start, end = spans.pop()
        if step := _worthwhile_cut(below[start : end + 1] - below[start]):
            cuts.append(start + step)
            spans += [(start, start + step), (start + step, end)]
    after = np.sort(np.array(cuts, dtype=np.int64))
    middles: FloatArray = distinct[after - 1] / 2 + distinct[after] / 2
    return np.where(middles > distinct[after - 1], middles, distinct[after])


def depth_cuts(values: FloatArray, bins: int) -> FloatArray:
    """Cuts for bins of about equal depth: each is its bin's least value. Ties stay together."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return ordered
    starts = -(-np.arange(1, bins) * len(ordered) // bins)
    cuts = ordered[starts[starts < len(ordered)]]
    # Where the least value fills a bin by itself, the next bin starts at the next value.
    above = ordered[np.searchsorted(ordered, ordered[0], side="right") :]
    return np.unique(np.maximum(cuts, above[0])) if len(above) else above


def _bits(counts: IntArray) -> FloatArray:
    """The entropy of the counts along the last axis, times their sum."""
    total = counts.sum(axis=-1)
    parts = counts * np.log2(np.maximum(counts, 1))
    bits: FloatArray = total * np.log2(np.maximum(total, 1)) - parts.sum(axis=-1)
    return bits


def _worthwhile_cut(below: IntArray) -> int:
    """The place of the lowest-entropy cut, or 0 if it saves fewer bits than it takes to state."""
    whole, left = below[-1], below[1:-1]
    if not len(left):
        return 0
    remaining = _bits(left) + _bits(whole - left)
    best = int(remaining.round(9).argmin())
    parts = np.stack([whole, left[best], whole - left[best]])
    kinds = (parts > 0).sum(axis=1)
    spread, *sides = kinds * _bits(parts) / parts.sum(axis=1)
    cost = log2(whole.sum() - 1) + log2(3 ** int(kinds[0]) - 2) - (spread - sum(sides))
    return best + 1 if _bits(whole) - remaining[best] > max(cost, 1e-9) else 0
