"""Learners whose model is one weighted sum: logistic, linear and discriminant analysis."""

from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.learners.algorithm import Algorithm, setting
from tenfold.learners.encoding import fit_design, straight
from tenfold.learners.listed_flags import matrix_of
from tenfold.learners.matrix import Matrix
from tenfold.learners.newton import Likelihood, ManyClasses, maximise
from tenfold.learners.training import Training
from tenfold.models.design import Design
from tenfold.models.forms import LEAST_PROBABILITY, link_for, logarithm, logit
from tenfold.models.layers import Layers

_PENALTIES = np.geomspace(1e-6, 1e5, 67)
_FIRST_PENALTY, _INTERCEPT_PENALTY = 1.0, 1e-6
# With less than this, a column that separates the classes would get an endless coefficient.
_LEAST_LOGISTIC_PENALTY = 0.02
# Newton's first steps are as good on every so many rows, while this many are left.
_ROWS_FOR_A_START = 20_000


@dataclass(frozen=True)
class Logistic(Algorithm):
    """Ridge logistic regression. The evidence chooses the penalty."""

    regresses = False

    penalty: float | None = setting(None, 1e-4, 1e9, searched=(0.02, 200))

    def fit(self, training: Training) -> Layers:
        design = fit_design(training, straight)
        matrix = matrix_of(design, training, np.float32, intercept=True)
        likelihood, width = _likelihood(matrix, training), len(design.slots)
        first = _ridge(width, self.penalty or _FIRST_PENALTY)
        base = logit(training.mean[1]) if training.classes == 2 else logarithm(training.mean)
        found: FloatArray = np.insert(np.zeros((width, *base.shape)), 0, base, axis=0)
        if (step := len(training) // _ROWS_FOR_A_START) > 3:
            rows = np.arange(0, len(training), step)
            few = _likelihood(matrix.take(rows), training.without_columns().take(rows))
            found = maximise(few, first, found)
        found = maximise(likelihood, first, found)
        if self.penalty is None and width:
            penalty = _best_supported(likelihood, found)
            if training.classes > 2:
                # One curvature for all classes asks for too much where they are nearly told apart.
                penalty *= likelihood.loss(likelihood.sums(found)) / (_entropy(training) or 1)
            found = maximise(
                likelihood, _ridge(width, max(penalty, _LEAST_LOGISTIC_PENALTY)), found
            )
        found = found.reshape(width + 1, -1)
        return Layers(design, (found[1:],), (found[0],), link_for(training.classes))


def _ridge(width: int, penalty: float) -> FloatArray:
    """The intercept is all but free, however hard the other coefficients are held."""
    return np.diag(np.append(_INTERCEPT_PENALTY, np.full(width, penalty)))


def _likelihood(matrix: Matrix, training: Training) -> Likelihood:
    if training.classes == 2:
        return Likelihood(matrix, training.actual, training.weights)
    return ManyClasses(matrix, np.ascontiguousarray(training.targets.T), training.weights)


def _entropy(training: Training) -> float:
    return float(-len(training) * training.mean @ logarithm(training.mean))


def _best_supported(likelihood: Likelihood, found: FloatArray) -> float:
    """The penalty under which the rows are likeliest, with the loss taken as a quadratic."""
    curvature = likelihood.curvature(likelihood.chances(likelihood.sums(found)))
    # The intercept is free, so only what it cannot absorb informs the other coefficients.
    free = curvature[1:, 1:] - np.outer(curvature[0, 1:], curvature[0, 1:]) / curvature[0, 0]
    strengths, directions = np.linalg.eigh(free)
    strengths, along = np.maximum(strengths, 0), directions.T @ found[1:].reshape(len(free), -1)
    pulls = (strengths + _FIRST_PENALTY) ** 2 * np.square(along).sum(axis=1)
    tried, sums = _PENALTIES[_PENALTIES >= _LEAST_LOGISTIC_PENALTY, None], along.shape[1]
    evidence = pulls / (strengths + tried) - max(1, sums - 1) * np.log1p(strengths / tried)
    return float(tried[evidence.sum(axis=1).argmax(), 0])


@dataclass(frozen=True)
class Linear(Algorithm):
    """Ridge regression. Generalised cross-validation chooses the penalty."""

    classifies = False

    penalty: float | None = setting(None, 1e-9, 1e9, searched=(0.01, 1000))

    def fit(self, training: Training) -> Layers:
        return fit_ridge(training, fit_design(training, straight), self.penalty)


def fit_ridge(training: Training, design: Design, penalty: float | None = None) -> Layers:
    rows, matrix = len(training), matrix_of(design, training, np.float64)
    deviations = (training.actual - training.mean[0]) * training.weights
    products = matrix.products(training.weights)
    totals, joint = matrix.gathered(np.column_stack([training.weights, deviations])).T
    centres = totals / rows
    strengths, directions = np.linalg.eigh(products - np.outer(totals, centres))
    strengths, pulls = np.maximum(strengths, 0), (joint - deviations.sum() * centres) @ directions
    if penalty is None:
        damped = strengths + _PENALTIES[:, None]
        explained = (pulls**2 * (damped + _PENALTIES[:, None]) / damped**2).sum(axis=1)
        left = np.maximum(rows * training.spread**2 - explained, 0)
        # Counting each degree of freedom as 1.4 keeps the criterion from fitting small tables.
        freedom = np.maximum(rows - 1 - 1.4 * (strengths / damped).sum(axis=1), 1e-9)
        penalty = _PENALTIES[np.argmin(left / freedom**2)]
    weights = directions @ (pulls / (strengths + penalty))
    return Layers(design, (weights[:, None],), (training.mean - centres @ weights,), "identity")


@dataclass(frozen=True)
class Discriminant(Algorithm):
    """Linear discriminant analysis, with the shared covariance shrunk towards its diagonal."""

    regresses = False

    shrinkage: float | None = setting(None, 0.0, 1.0, searched=(0.001, 0.9))

    def fit(self, training: Training) -> Layers:
        design = fit_design(training, straight)
        terms, rows = design.terms(training.rows), len(training)
        sizes = np.maximum(training.mean * rows, LEAST_PROBABILITY)
        means = (training.targets * training.weights[:, None]).T @ terms / sizes[:, None]
        terms -= means[training.labels]
        covariance = Matrix(terms).products(training.weights) / rows
        width = len(covariance)
        shrinkage = width / (width + rows) if self.shrinkage is None else self.shrinkage
        # The flags of one category add up to 1, which alone would make the matrix singular.
        diagonal = np.diag(shrinkage * covariance.diagonal() + 1e-8)
        weights = np.linalg.solve((1 - shrinkage) * covariance + diagonal, means.T)
        biases = logarithm(training.mean) - (means.T * weights).sum(axis=0) / 2
        return Layers(design, (weights,), (biases,), "softmax")
