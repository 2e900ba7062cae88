"""From a model's held-out answers to probabilities that mean what they say."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.learners.matrix import Matrix
from tenfold.learners.newton import Likelihood, maximise
from tenfold.models.combined import Calibration, Curve, Scaling
from tenfold.models.forms import logarithm, logit, softmax

_CELLS = 256
_MOST_SEGMENTS = 6
# Prior precisions: neighbouring slopes are alike, and, far less surely, near 1.
_ALIKE, _NEAR_ONE = 10.0, 0.5
_PINNED = 1e9
_MOST_SCALED_ROWS = 20_000


def fit_calibration(
    probabilities: FloatArray, actual: FloatArray, weights: FloatArray, shift: float = 0.0
) -> Calibration:
    """A map that keeps the order of the rows. A weight of 1 counts as one row of evidence.

    `shift` is added to the log odds of two classes, for rows that were oversampled.
    """
    if probabilities.shape[1] == 2:
        given = logit(probabilities[:, 1])
        return fit_curve(curve_cells(given, actual, weights, (given.min(), given.max())), shift)
    step = -(-len(actual) // _MOST_SCALED_ROWS)
    rows = logarithm(probabilities[::step]), actual[::step], weights[::step] * step
    return fit_power(partial(power_slopes, *rows), probabilities.shape[1])


def curve_cells(
    given: FloatArray, actual: FloatArray, weights: FloatArray, ends: tuple[float, float]
) -> FloatArray:
    """All that `fit_curve` needs of log odds between these `ends`. It adds up over rows."""
    cells = ((given - ends[0]) * (_CELLS / (ends[1] - ends[0] or 1))).astype(np.int64)
    sums = [np.bincount(cells, weights * each, _CELLS + 1) for each in (1, given, actual)]
    return np.array(sums, float)


def fit_curve(sums: FloatArray, shift: float) -> Curve:
    """Platt's line, which bends at a few knots where there are rows enough to show a bend."""
    sizes, totals, positives = sums[:, sums[0] > 0]
    places = totals / sizes
    negatives = np.maximum(sizes - positives, 0)
    # Platt's softened outcomes keep a perfect separation from becoming a certainty.
    softened = positives - positives / (positives.sum() + 2) + negatives / (negatives.sum() + 2)
    knots = _knots(places, positives, negatives)
    middle = sizes @ places / sizes.sum()

    def terms(at: FloatArray) -> FloatArray:
        spans = np.clip(at[:, None], knots[:-1], knots[1:]) - np.clip(middle, knots[:-1], knots[1:])
        return np.column_stack([np.ones(len(at)), spans])

    likelihood = Likelihood(Matrix(terms(places)), softened / sizes, sizes)
    least_slope = 0.02 / max(1.0, float(np.sqrt(sizes @ (places - middle) ** 2 / sizes.sum())))
    return Curve(knots, terms(knots) @ _rising(likelihood, least_slope) + shift)


def _knots(places: FloatArray, positives: FloatArray, negatives: FloatArray) -> FloatArray:
    """Knots with as much of both classes between each two, and the ends of the scale."""
    rarer = min(positives.sum(), negatives.sum())
    segments = int(np.clip(rarer**0.5 / 5, 1, _MOST_SEGMENTS))
    passed = (positives / (positives.sum() or 1) + negatives / (negatives.sum() or 1)).cumsum()
    inner = places[np.searchsorted(passed, passed[-1] * np.arange(1, segments) / segments)]
    return np.unique(np.append(inner, logit(np.array([0.0, 1.0]))))


def _rising(likelihood: Likelihood, least_slope: float) -> FloatArray:
    """An intercept and the slope of each segment. A slope that would fall is pinned."""
    segments = likelihood.matrix.terms.shape[1] - 1
    bends = np.diff(np.eye(segments), axis=0)
    pinned = np.zeros(segments, bool)
    mean = np.average(likelihood.outcomes, weights=likelihood.weights)
    start = np.append(logit(np.array([mean])), np.full(segments, least_slope))
    while True:
        penalty = np.diag(np.append(1e-6, np.where(pinned, _PINNED, _NEAR_ONE / segments)))
        penalty[1:, 1:] += 0 if pinned.any() else _ALIKE * bends.T @ bends
        centre = np.append(0, np.where(pinned, least_slope, 1))
        found = maximise(likelihood, penalty, start, centre=centre)
        falling = (found[1:] < least_slope) & ~pinned
        if not falling.any():
            return found
        pinned |= falling


def power_slopes(
    logarithms: FloatArray, actual: FloatArray, weights: FloatArray, power: float
) -> FloatArray:
    """The loss's first and second derivative by the power. They add up over rows."""
    of_actual = logarithms[np.arange(len(actual)), actual.astype(np.int64)]
    chances = softmax(power * logarithms)
    means = np.einsum("rk,rk->r", chances, logarithms)
    variances = np.einsum("rk,rk,rk->r", chances, logarithms, logarithms) - means**2
    return np.array([weights @ (means - of_actual), weights @ variances])


def fit_power(slopes: Callable[[float], FloatArray], classes: int) -> Scaling:
    """Temperature scaling, by Newton's method on the one power."""
    power = 1.0
    for _ in range(30):
        slope, bend = slopes(power)
        step = float((slope + _NEAR_ONE * (power - 1)) / (bend + _NEAR_ONE))
        power = float(np.clip(power - step, max(power / 2, 0.01), power * 1.5))
        if abs(step) < 1e-3:
            break
    return Scaling(power, np.zeros(classes))
