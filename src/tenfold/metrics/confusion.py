"""Metrics of chosen classes. All of them need only the confusion matrix's diagonal and sums."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.metrics.figure import Figure
from tenfold.metrics.losses import given_to_truth
from tenfold.metrics.thresholds import ThresholdTable
from tenfold.metrics.undefined import ratio

_NUDGE = 1e-5


@dataclass(frozen=True)
class Margins:
    """Weighted rows by class, along the last axis. Of two classes the second is the positive."""

    correct: FloatArray
    actual: FloatArray
    predicted: FloatArray

    @classmethod
    def of(cls, matrix: FloatArray) -> "Margins":
        """From a confusion matrix whose rows are actual and whose columns are predicted."""
        return cls(np.diagonal(matrix, 0, -2, -1), matrix.sum(axis=-1), matrix.sum(axis=-2))

    @property
    def total(self) -> FloatArray:
        return np.asarray(self.actual.sum(axis=-1))


def matrix_at(table: ThresholdTable, cutoff: float) -> FloatArray:
    """The confusion matrix of `score >= cutoff`, with the negative class first."""
    counts = np.stack([table.negatives, table.positives], axis=-2)
    selected = counts[..., table.row_at(cutoff)]
    return np.stack([counts[..., -1] - selected, selected], axis=-1)


def accuracy(margins: Margins) -> FloatArray:
    return ratio(margins.correct.sum(axis=-1), margins.total)


def error(margins: Margins) -> FloatArray:
    return 1 - accuracy(margins)


def kappa(margins: Margins) -> FloatArray:
    by_chance = _agreement(margins.actual, margins.predicted)
    return ratio(accuracy(margins) - by_chance, 1 - by_chance)


def mcc(margins: Margins) -> FloatArray:
    covariance = accuracy(margins) - _agreement(margins.actual, margins.predicted)
    variances = [1 - _agreement(side, side) for side in (margins.actual, margins.predicted)]
    return ratio(covariance, np.sqrt(variances[0] * variances[1]))


def precisions(margins: Margins) -> FloatArray:
    return ratio(margins.correct, margins.predicted)


def recalls(margins: Margins) -> FloatArray:
    return ratio(margins.correct, margins.actual)


def specificities(margins: Margins) -> FloatArray:
    others = margins.total[..., None] - margins.actual
    return 1 - ratio(margins.predicted - margins.correct, others)


def f1_scores(margins: Margins) -> FloatArray:
    return ratio(2 * margins.correct, margins.actual + margins.predicted)


def _summarized(by_class: Callable[[Margins], FloatArray]) -> Callable[[Margins], FloatArray]:
    """The positive class's figure, or among more classes the mean over those that occur."""

    def formula(margins: Margins) -> FloatArray:
        if margins.actual.shape[-1] == 2:
            return by_class(margins)[..., 1]
        occurs = margins.actual > 0
        return ratio(np.sum(by_class(margins), axis=-1, where=occurs), occurs.sum(axis=-1))

    return formula


BY_CLASS: dict[str, Callable[[Margins], FloatArray]] = {
    "precision": precisions,
    "recall": recalls,
    "specificity": specificities,
    "f1": f1_scores,
}
FORMULAS: dict[str, Callable[[Margins], FloatArray]] = {
    "accuracy": accuracy,
    "error": error,
    **{name: _summarized(by_class) for name, by_class in BY_CLASS.items()},
    "kappa": kappa,
    "mcc": mcc,
}


@dataclass(frozen=True)
class Choices:
    """Rows with the share of each that went to each class."""

    actual: IntArray
    chosen: FloatArray
    weights: FloatArray

    @property
    def right(self) -> FloatArray:
        """The share of each row that went to its own class."""
        return given_to_truth(self.actual, self.chosen)

    @cached_property
    def matrix(self) -> FloatArray:
        classes = self.chosen.shape[1]
        columns = [np.bincount(self.actual, self.weights * to, classes) for to in self.chosen.T]
        return np.column_stack(columns).astype(float)

    @cached_property
    def margins(self) -> Margins:
        return Margins.of(self.matrix)

    def figure(self, metric: str) -> Figure:
        return Figure(float(FORMULAS[metric](self.margins)), lambda: self._influence(metric))

    def _influence(self, metric: str) -> FloatArray:
        slopes = _slopes(FORMULAS[metric], self.margins)
        # By actual and chosen class.
        by_cell = np.diag(slopes.correct) + slopes.predicted
        if self._cells is not None:
            pulls: FloatArray = (by_cell + slopes.actual[:, None]).take(self._cells)
            pulls *= self.weights
            return pulls
        influence = np.einsum("ij,ij->i", self.chosen, by_cell.take(self.actual, axis=0))
        return np.asarray(self.weights * (influence + slopes.actual.take(self.actual)))

    @cached_property
    def _cells(self) -> IntArray | None:
        """Each row's cell of the matrix, unless some row is shared between classes."""
        classes, whole = self.chosen.shape[1], np.count_nonzero(self.chosen == 1)
        if not whole == len(self.actual) == np.count_nonzero(self.chosen != 0):
            return None
        chosen = sum(at * (self.chosen[:, at] == 1) for at in range(classes))
        return np.asarray(self.actual * classes + chosen)


def most_probable(probabilities: FloatArray) -> FloatArray:
    """Rows by classes, 1 for the likeliest. Of two classes the positive takes a tie."""
    classes = probabilities.shape[1]
    best = probabilities[:, 1] >= 0.5 if classes == 2 else probabilities.argmax(axis=1)
    return np.eye(classes).take(best.astype(np.intp), axis=0)


def _slopes(formula: Callable[[Margins], FloatArray], margins: Margins) -> Margins:
    """The formula's derivative by each count. Nudging by a factor leaves an empty class empty."""
    counts = np.concatenate([margins.correct, margins.actual, margins.predicted])
    steps = np.diag(counts * _NUDGE)
    above, below = (formula(Margins(*np.hsplit(counts + step, 3))) for step in (steps, -steps))
    slopes = (above - below) / np.where(counts > 0, 2 * _NUDGE * counts, 1)
    return Margins(*np.split(slopes, 3))


def _agreement(first: FloatArray, second: FloatArray) -> FloatArray:
    """The chance that independent draws from two sets of class counts are of the same class."""
    return ratio(np.sum(first * second, axis=-1), first.sum(axis=-1) * second.sum(axis=-1))
