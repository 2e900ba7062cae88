"""The scale on which a column of numbers is clustered."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.learners.clustering.kmeans import kmeans, nearest_centres
from tenfold.models.mixture import logged

_SKEWED = 0.5
# An amount has a few refunds or debts at most.
_MOST_NEGATIVE = 0.25
# In nats for each row, by which a normal curve must fit the logarithms better than the numbers.
_WORTH_A_LOGARITHM = 0.05
_LEAST_DEVIATION = 0.03
# Spread out as a normal curve's middle is, a value that every row shared would deviate this much.
_DEVIATION_OF_A_TIE = 0.7


@dataclass(frozen=True)
class Ruler:
    logarithm: tuple[float, float] | None
    """The origin and the width, where the column is skewed. All below are on that scale."""
    centre: float
    deviation: float
    low: float
    high: float
    """Values beyond these two are outliers."""
    least_variance: float
    """Without it, a component would shrink onto a value that many rows share."""

    @classmethod
    def of(cls, values: FloatArray) -> Self:
        """`values` are sorted, and not all the same."""
        logarithm = _logarithm(values)
        scaled = logged(values, *logarithm) if logarithm else values
        inliers = _within(_within(scaled, 0.05, 10), 0.02, 0.5)
        low, high = float(inliers[0]), float(inliers[-1])
        # Measured from 0 to 1, the largest numbers have squares too.
        unit = (inliers - low) / (high - low)
        centre, deviation = low + unit.mean() * (high - low), unit.std() * (high - low)
        step, tie = _step_and_tie(values)
        around = values[len(values) // 2] + np.array([0, step])
        stride = float(np.ptp(logged(around, *logarithm) if logarithm else around)) / deviation
        least = max(_LEAST_DEVIATION, _DEVIATION_OF_A_TIE * tie, min(stride, 2) / 2)
        return cls(logarithm, centre, deviation, low, high, least**2)

    @classmethod
    def around(cls, value: float) -> Self:
        """For a column that holds one value, or else a blank."""
        return cls(None, value, 1, value, value, 1)

    def scaled(self, values: FloatArray) -> FloatArray:
        return logged(values, *self.logarithm) if self.logarithm else values


def _step_and_tie(values: FloatArray) -> tuple[float, float]:
    """The usual gap between two values, and the share of the rows that repeat the commonest."""
    distinct, counts = np.unique(values, return_counts=True)
    # On a short list of levels, such as terms of 12, 24, 36 and 60, a wider step is no gap either.
    is_short_list = len(values) >= 10 * len(distinct)
    gaps = np.sort(np.diff(distinct))
    usual = 3 * len(gaps) // 4 if is_short_list else (len(gaps) - 1) // 2
    return float(gaps[usual]), float(counts.max() - 1) / len(values)


def _within(values: FloatArray, tail: float, reach: float) -> FloatArray:
    """Sorted values that lie at most `reach` times the span of the middle ones beyond those."""
    left_out = max(int(tail * len(values)), int(len(values) >= 20))
    low, high = values[left_out], values[-1 - left_out]
    if low == high:
        return values
    margin = reach * (high - low)
    near: FloatArray = values[(values >= low - margin) & (values <= high + margin)]
    return near


def _logarithm(values: FloatArray) -> tuple[float, float] | None:
    inliers = _within(_within(values, 0.05, 10), 0.02, 2)
    origin, span = min(0.0, float(inliers[len(inliers) // 100])), inliers[-1] - inliers[0]
    unit = (inliers - inliers[0]) / span
    above = inliers[inliers > origin] - origin
    is_skewed = np.mean((unit - unit.mean()) ** 3) >= _SKEWED * unit.std() ** 3
    if not is_skewed or np.mean(inliers < 0) > _MOST_NEGATIVE:
        return None
    # Where there are negative numbers, the origin is no floor, and only the far tail is bent.
    width = float(above[len(above) // 10] / 2 if origin == 0 else above[len(above) // 2] * 2)
    logarithms = logged(inliers, origin, width)
    if logarithms[0] == logarithms[-1]:
        return None
    # Groups of unlike sizes also make a column skewed, but a logarithm only bends those.
    gains = [_fit(logarithms, parts) - logarithms.mean() - _fit(inliers, parts) for parts in (1, 3)]
    return (origin, width) if gains[0] > _WORTH_A_LOGARITHM and gains[1] > 0 else None


def _fit(values: FloatArray, parts: int) -> float:
    """The mean log likelihood of sorted values under normal curves of one width, but a constant."""
    span = values[-1] - values[0]
    points = (values[:: 1 + len(values) // 500, None] - values[0]) / span
    nearest, squares = nearest_centres(points, kmeans(points, parts, seed=0, starts=parts))
    shares = np.bincount(nearest)[nearest] / len(points)
    return float(np.log(shares).mean() - np.log(squares.mean() + 1e-6) / 2 - np.log(span))
