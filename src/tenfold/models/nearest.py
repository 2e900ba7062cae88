"""The search for nearest neighbours. Importing this module loads numba."""

from typing import Any

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.compiling import compiled

_GROUPS_PER_NEIGHBOUR = 3


def find_nearest(terms: FloatArray, points: FloatArray, count: int) -> IntArray:
    """For each row of terms, its closest columns of `points`. The earlier point wins a tie."""
    terms, points = terms.astype(np.float32), points.astype(np.float32, copy=False)
    lengths, nearest = np.square(points).sum(axis=0), np.zeros((len(terms), count), np.int64)
    distances, places = np.empty_like(lengths), np.empty(len(lengths), np.int64)
    least = np.empty(_GROUPS_PER_NEIGHBOUR * count, np.float32)
    _search(terms, points, lengths, (distances, places, least), nearest)
    return nearest


@compiled
def _search(terms: Any, points: Any, lengths: Any, scratch: Any, nearest: Any) -> None:
    """Most terms of a row are zero, and those cost nothing."""
    distances, places, least = scratch
    for row in range(len(terms)):
        for point in range(len(lengths)):
            distances[point] = lengths[point]
        for term in range(terms.shape[1]):
            factor = terms[row, term]
            if factor != 0:
                factor += factor
                for point in range(len(lengths)):
                    distances[point] -= factor * points[term, point]
        reach = _reach(distances, nearest.shape[1], least)
        found = _gather(distances, reach, nearest.shape[1], places)
        _rank(distances[:found], places, nearest[row])


@compiled
def _reach(distances: Any, count: int, least: Any) -> Any:
    """A distance within which lie `count` points and few more, found without sorting.

    The points are dealt into groups, and it takes in the nearest point of `count` groups.
    """
    for group in range(len(least)):
        least[group] = np.inf
    for first in range(0, len(distances), len(least)):
        dealt = distances[first : first + len(least)]
        for group in range(len(dealt)):
            least[group] = min(least[group], dealt[group])
    reach = np.float32(np.inf)
    for distance in least:
        if distance < reach:
            within = 0
            for group in range(len(least)):
                within += least[group] <= distance
            reach = distance if within >= count else reach
    return reach


@compiled
def _gather(distances: Any, reach: Any, count: int, places: Any) -> int:
    """Move the points within reach to the front, but of those that tie there only `count`."""
    found = ties = 0
    for point in range(len(distances)):
        distance = distances[point]
        if distance <= reach:
            distances[found], places[found] = distance, point
            ties += distance == reach
            found += (distance < reach) | (ties <= count)
    return found


@compiled
def _rank(distances: Any, places: Any, nearest: Any) -> None:
    """For so few, counting the points ahead of each beats a sort, since it never branches."""
    for at in range(len(distances)):
        rank, own = 0, distances[at]
        for other in range(len(distances)):
            rank += (distances[other] < own) | ((distances[other] == own) & (other < at))
        if rank < len(nearest):
            nearest[rank] = places[at]
