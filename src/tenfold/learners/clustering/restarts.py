"""Ways to start a mixture again from its last result, which chance starts seldom find."""

import numpy as np

from tenfold.arrays import FloatArray, IntArray

_FEWEST_TO_PART = 4


def as_memberships(labels: IntArray) -> FloatArray:
    """Components by rows, without components that have no row."""
    members: FloatArray = (np.flatnonzero(np.bincount(labels))[:, None] == labels).astype(float)
    return members


def sharpened(points: FloatArray, labels: IntArray) -> FloatArray:
    """Points stretched so that the groups are round, and shrunk where the groups do not differ."""
    members = as_memberships(labels)
    means = members @ points / members.sum(axis=1, keepdims=True)
    between = (means.T * members.mean(axis=1)) @ means
    spreads, axes = np.linalg.eigh(points.T @ points / len(points) - between)
    rounding = axes / np.sqrt(np.maximum(spreads, 0) + 0.02)
    contrasts, directions = np.linalg.eigh(rounding.T @ between @ rounding)
    stretched: FloatArray = points @ (rounding @ directions * np.where(contrasts > 0.2, 1, 0.4))
    return stretched


def with_one_more(numbers: FloatArray, labels: IntArray) -> IntArray | None:
    """The labels after the best cut of one group along one column, if any cut is a gain."""
    cuts = [(*_best_cut(numbers[labels == each]), each) for each in np.unique(labels)]
    gain, column, edge, group = max(cuts)
    if gain <= 0:
        return None
    return np.where((labels == group) & (numbers[:, column] > edge), labels.max() + 1, labels)


def _best_cut(numbers: FloatArray) -> tuple[float, int, float]:
    """What two normal curves of one width gain over one, in log likelihood, and where they part."""
    rows = len(numbers)
    if rows < 2 * _FEWEST_TO_PART or not numbers.size:
        return 0, 0, 0
    ordered = np.sort(numbers, axis=0)
    centred = ordered - ordered.mean(axis=0)
    below = np.arange(_FEWEST_TO_PART, rows - _FEWEST_TO_PART + 1, 1 + rows // 100)
    shares = below[:, None] / rows
    between = (centred.cumsum(axis=0)[below - 1] / rows) ** 2 / (shares * (1 - shares))
    explained = between / (centred.var(axis=0) + 1e-3)
    gains = shares * np.log(shares) + (1 - shares) * np.log1p(-shares) - np.log1p(-explained) / 2
    place, column = np.unravel_index(gains.argmax(), gains.shape)
    return rows * float(gains.max()), int(column), float(ordered[below[place] - 1, column])
