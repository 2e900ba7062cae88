"""How well two groupings of the same rows agree, and how well one fits its points."""

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.clustering.kmeans import squared_distances
from tenfold.learners.clustering.restarts import as_memberships


def adjusted_rand(first: IntArray, second: IntArray) -> float:
    """1 where both put the same pairs of rows together, and 0 where they agree only by chance."""
    shared = _overlaps(first, second)
    both, in_first, in_second, pairs = (
        float((counts * (counts - 1.0)).sum())
        for counts in (shared, shared.sum(axis=1), shared.sum(axis=0), np.array(len(first)))
    )
    chance, most = in_first * in_second / max(pairs, 1), (in_first + in_second) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)


def counterparts(first: IntArray, second: IntArray) -> IntArray:
    """For each group of the first, the group of the second that is most like it, by Jaccard."""
    shared = _overlaps(first, second)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    best: IntArray = (shared / np.maximum(either, 1)).argmax(axis=1)
    return best


def silhouettes(
    points: FloatArray, labels: IntArray, known: FloatArray, known_labels: IntArray
) -> FloatArray:
    """Each point's, from its mean distances to the known points of each group."""
    members = as_memberships(known_labels)
    if len(members) < 2:
        return np.full(len(points), np.nan)
    means = np.sqrt(squared_distances(points, known)) @ members.T / members.sum(axis=1)
    is_own = labels[:, None] == np.unique(known_labels)
    own, other = (means * is_own).sum(axis=1), np.where(is_own, np.inf, means).min(axis=1)
    found: FloatArray = (other - own) / np.maximum(np.maximum(own, other), 1e-12)
    found[~is_own.any(axis=1)] = 0
    return found


def _overlaps(first: IntArray, second: IntArray) -> IntArray:
    shape = (int(first.max()) + 1, int(second.max()) + 1)
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)
