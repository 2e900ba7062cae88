"""Penalised logistic regression by Newton's method, for learners and for calibration."""

from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.caching import cached_property
from tenfold.learners.matrix import Matrix
from tenfold.models.forms import sigmoid

_MOST_STEPS = 50
# The loss, in nats over all rows, that a further step would still gain.
_CLOSE_ENOUGH = 1e-3
_SHORT_STEP = 1.0
_MOST_DIRECTIONS, _SLOPE_LEFT = 25, 0.03


@dataclass(frozen=True)
class Likelihood:
    """Of two classes."""

    matrix: Matrix
    outcomes: FloatArray
    """The share of each row's weight that is positive."""
    weights: FloatArray

    def sums(self, coefficients: FloatArray) -> FloatArray:
        return self.matrix.times(coefficients).astype(np.float64)

    def chances(self, sums: FloatArray) -> FloatArray:
        return sigmoid(sums)

    def loss(self, sums: FloatArray) -> float:
        softplus = np.maximum(sums, 0) + np.log1p(np.exp(-np.abs(sums)))
        return float(self.weights @ (softplus - self.outcomes * sums))

    def slope(self, chances: FloatArray) -> FloatArray:
        return self.matrix.gathered(self.weights * (chances - self.outcomes))

    def curvature(self, chances: FloatArray) -> FloatArray:
        return self.matrix.products(self.weights * (chances * (1 - chances) + 1e-9))

    def step(self, chances: FloatArray, slope: FloatArray, penalty: FloatArray) -> FloatArray:
        return np.linalg.solve(self.curvature(chances) + penalty, slope)


@dataclass(frozen=True)
class ManyClasses(Likelihood):
    """Coefficients are terms by classes. Outcomes, sums and chances are classes by rows."""

    def sums(self, coefficients: FloatArray) -> FloatArray:
        return np.ascontiguousarray(self.matrix.times(coefficients).T, np.float64)

    def chances(self, sums: FloatArray) -> FloatArray:
        odds = np.exp(sums - sums.max(axis=0))
        chances: FloatArray = odds / odds.sum(axis=0)
        return chances

    def loss(self, sums: FloatArray) -> float:
        behind = sums - sums.max(axis=0)
        losses = np.log(np.exp(behind).sum(axis=0)) - (self.outcomes * behind).sum(axis=0)
        return float(self.weights @ losses)

    def slope(self, chances: FloatArray) -> FloatArray:
        return self.matrix.gathered((self.weights * (chances - self.outcomes)).T)

    def curvature(self, chances: FloatArray) -> FloatArray:
        """The mean over all ways of setting classes against each other."""
        bends = (chances * (1 - chances)).sum(axis=0) / (len(chances) - 1)
        return self.matrix.products(self.weights * (bends + 1e-9))

    def step(self, chances: FloatArray, slope: FloatArray, penalty: FloatArray) -> FloatArray:
        """By conjugate gradients, because the whole curvature grows with the classes squared."""
        strengths, directions = self._spread
        bends = (chances * (1 - chances)) @ self.weights / self.weights.sum()
        stiffness = np.outer(strengths, bends) + penalty[-1, -1]

        def eased(left: FloatArray) -> FloatArray:
            """The step if all rows bent alike. Moving all classes together would gain nothing."""
            step: FloatArray = directions @ (directions.T @ _centred(left) / stiffness)
            return _centred(step)

        step, left, weighted = np.zeros(slope.shape), slope.copy(), self.weights * chances
        direction = eased(left)
        first = size = np.vdot(left, direction)
        for _ in range(_MOST_DIRECTIONS):
            if size <= _SLOPE_LEFT**2 * first:
                break
            moved = self.sums(direction)
            moved -= np.einsum("kr,kr->r", chances, moved)
            bent = self.matrix.gathered((weighted * moved).T) + penalty @ direction
            length = size / np.vdot(direction, bent)
            step, left = step + length * direction, left - length * bent
            earlier, size = size, np.vdot(left, proposed := eased(left))
            direction = proposed + size / earlier * direction
        return step

    @cached_property
    def _spread(self) -> tuple[FloatArray, FloatArray]:
        strengths, directions = np.linalg.eigh(self.matrix.products(self.weights))
        return np.maximum(strengths, 0), directions


def _centred(by_class: FloatArray) -> FloatArray:
    centred: FloatArray = by_class - by_class.mean(axis=1, keepdims=True)
    return centred


def maximise(
    likelihood: Likelihood,
    penalty: FloatArray,
    start: FloatArray,
    *,
    centre: FloatArray | float = 0.0,
) -> FloatArray:
    """The coefficients c with the least `loss + (c − centre)ᵀ · penalty · (c − centre) / 2`."""

    def penalised(coefficients: FloatArray, sums: FloatArray) -> float:
        away = coefficients - centre
        return likelihood.loss(sums) + float(np.vdot(away, penalty @ away)) / 2

    coefficients, sums = start, likelihood.sums(start)
    loss = penalised(coefficients, sums)
    for _ in range(_MOST_STEPS):
        chances = likelihood.chances(sums)
        slope = likelihood.slope(chances) + penalty @ (coefficients - centre)
        step = likelihood.step(chances, slope, penalty)
        if np.vdot(slope, step) < _CLOSE_ENOUGH:
            # Where the loss is flat, as for a class without rows, a step can be far too long.
            return coefficients - step if np.abs(step).max() < _SHORT_STEP else coefficients
        moved = likelihood.sums(step)
        for length in 0.5 ** np.arange(20):
            trial = penalised(coefficients - length * step, sums - length * moved)
            if trial < loss:
                break
        else:
            break
        coefficients, sums, loss = coefficients - length * step, sums - length * moved, trial
    return coefficients
