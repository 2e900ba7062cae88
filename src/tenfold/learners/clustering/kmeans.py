"""k-means on a matrix of finite numbers. Importing scikit-learn's would take longer than a fit."""

import numpy as np

from tenfold.arrays import FloatArray, IntArray

_BLOCK_CELLS = 250_000
# A round that takes less than this share off the sum of squares is the last.
_LEAST_PROGRESS = 1e-4


def kmeans(
    points: FloatArray, count: int, *, seed: int, starts: int = 3, rounds: int = 100
) -> FloatArray:
    """The centres of the best of several starts; fewer than `count` if fewer points differ."""
    random = np.random.default_rng(seed)
    middle = points.mean(axis=0)
    centred = points - middle
    found = [_settled(centred, _seeds(centred, count, random), rounds) for _ in range(starts)]
    centres: FloatArray = max(found, key=lambda each: each[1])[0] + middle
    return centres


def nearest_centres(points: FloatArray, centres: FloatArray) -> tuple[IntArray, FloatArray]:
    """The position of each point's nearest centre, and its squared distance from it."""
    # Far from the origin, the products would lose the digits that tell points apart.
    middle = centres.mean(axis=0)
    nearest = _nearest(points - middle, centres - middle)
    return nearest, _squares(points - centres[nearest])


def squared_distances(points: FloatArray, others: FloatArray) -> FloatArray:
    """Points by others. Both should lie around the origin."""
    distances: FloatArray = points @ (-2 * others.T)
    distances += _squares(points)[:, None]
    distances += _squares(others)
    return np.maximum(distances, 0, out=distances)


def _squares(points: FloatArray) -> FloatArray:
    squares: FloatArray = np.einsum("ij,ij->i", points, points)
    return squares


def _nearest(points: FloatArray, centres: FloatArray) -> IntArray:
    nearest, halves = np.empty(len(points), np.int64), _squares(centres) / 2
    step = max(1, _BLOCK_CELLS // len(centres))
    for start in range(0, len(points), step):
        closeness = points[start : start + step] @ centres.T
        closeness -= halves
        closeness.argmax(axis=1, out=nearest[start : start + step])
    return nearest


def _seeds(points: FloatArray, count: int, random: np.random.Generator) -> FloatArray:
    """Greedy k-means++: of a few far points, take the one that brings the rest nearest."""
    chosen = [int(random.integers(len(points)))]
    gaps = _squares(points - points[chosen[0]])
    while len(chosen) < count and gaps.any():
        ends = gaps.cumsum()
        marks = random.random(2 + int(np.log(count))) * ends[-1]
        tried = np.searchsorted(ends[:-1], marks, side="right")
        left = np.minimum(squared_distances(points[tried], points), gaps).sum(axis=1)
        chosen.append(int(tried[left.argmin()]))
        gaps = np.minimum(gaps, _squares(points - points[chosen[-1]]))
    return points[chosen]


def _settled(points: FloatArray, centres: FloatArray, rounds: int) -> tuple[FloatArray, float]:
    """Lloyd's rounds, and the sum of squares that their centres explain."""
    total, explained = float(_squares(points).sum()), -np.inf
    nearest = _nearest(points, centres)
    sums = np.zeros(centres.shape)
    _add(sums, nearest, points)
    for _ in range(rounds):
        sizes = np.bincount(nearest, minlength=len(centres))
        centres = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centres)
        before, explained = explained, float(sizes @ _squares(centres))
        earlier, nearest = nearest, _nearest(points, centres)
        moved = np.flatnonzero(earlier != nearest)
        if not len(moved) or explained - before < _LEAST_PROGRESS * (total - explained):
            break
        _add(sums, nearest[moved], points[moved])
        _add(sums, earlier[moved], -points[moved])
    return centres, explained


def _add(sums: FloatArray, owners: IntArray, points: FloatArray) -> None:
    cells = owners[:, None] * sums.shape[1] + np.arange(sums.shape[1])
    sums += np.bincount(cells.ravel(), points.ravel(), sums.size).reshape(sums.shape)
