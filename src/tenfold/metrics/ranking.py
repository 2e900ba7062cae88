"""How well scores put positives before negatives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.metrics.figure import Figure, average, dot
from tenfold.metrics.thresholds import ThresholdTable, rankable, tabulate
from tenfold.metrics.undefined import ratio


def auc(table: ThresholdTable) -> FloatArray:
    """The chance that a positive outscores a negative, with a tie counting half."""
    return ratio(pairs_won(table), table.positives[..., -1] * table.negatives[..., -1])


def pairs_won(table: ThresholdTable) -> FloatArray:
    """This adds up over the stretches of a table, as does `summed_precision`."""
    return dot(np.diff(table.negatives), _midpoints(table.positives))


def gain_score(table: ThresholdTable) -> FloatArray:
    return 2 * auc(table) - 1


def average_precision(table: ThresholdTable) -> FloatArray:
    """The mean, over positives, of the precision at the positive's own score."""
    return ratio(summed_precision(table), table.positives[..., -1])


def summed_precision(table: ThresholdTable) -> FloatArray:
    return dot(np.diff(table.positives), _precisions(table))


def ks(table: ThresholdTable) -> FloatArray:
    """The furthest that the share of positives selected gets ahead of the share of negatives."""
    return np.asarray(np.max(_leads(table), axis=-1))


@dataclass(frozen=True)
class Slopes:
    """A metric's derivative by the weight of a positive, and of a negative, at each score."""

    positives: FloatArray
    negatives: FloatArray

    def by_cell(self, of_negatives: float = 1.0, of_positives: float = 1.0) -> FloatArray:
        """At each score a negative's and then a positive's, each times the factor of its class."""
        both = np.empty(2 * len(self.positives))
        np.multiply(self.negatives, of_negatives, out=both[::2])
        np.multiply(self.positives, of_positives, out=both[1::2])
        return both


def _auc_slopes(table: ThresholdTable) -> Slopes:
    """DeLong's placement values, centred."""
    area, positives, negatives = auc(table), table.positives[-1], table.negatives[-1]
    return Slopes(
        ratio(negatives * (1 - area) - _midpoints(table.negatives), positives * negatives),
        ratio(_midpoints(table.positives) - positives * area, positives * negatives),
    )


def _gain_score_slopes(table: ThresholdTable) -> Slopes:
    slopes = _auc_slopes(table)
    return Slopes(2 * slopes.positives, 2 * slopes.negatives)


def _average_precision_slopes(table: ThresholdTable) -> Slopes:
    precisions = _precisions(table)
    found = np.diff(table.positives)
    pulls, value = found / table.selected[1:], ratio(dot(found, precisions), table.positives[-1])
    raised = np.cumsum((pulls * (1 - precisions))[::-1])[::-1]
    lowered = np.cumsum((pulls * precisions)[::-1])[::-1]
    return Slopes(
        ratio(precisions + raised - value, table.positives[-1]),
        ratio(-lowered, table.positives[-1]),
    )


def _ks_slopes(table: ThresholdTable) -> Slopes:
    peak = np.argmax(_leads(table))
    selected = np.arange(1, len(table.cutoffs)) <= peak
    at_peak = table.take(np.array([peak, -1]))
    return Slopes(
        ratio(selected - at_peak.true_positive_rates[0], table.positives[-1]),
        ratio(at_peak.false_positive_rates[0] - selected, table.negatives[-1]),
    )


FORMULAS: dict[str, Callable[[ThresholdTable], FloatArray]] = {
    "auc": auc,
    "average_precision": average_precision,
    "ks": ks,
    "gain_score": gain_score,
}
SLOPES = {
    "auc": _auc_slopes,
    "average_precision": _average_precision_slopes,
    "ks": _ks_slopes,
    "gain_score": _gain_score_slopes,
}


class Ranking:
    """Scored rows of two classes."""

    def __init__(self, positives: BoolArray, scores: FloatArray, weights: FloatArray) -> None:
        self.positives = positives
        self.scores = rankable(scores)
        self.weights = weights

    @cached_property
    def table(self) -> ThresholdTable:
        return tabulate(self.positives, self.scores, self.weights)

    @cached_property
    def cells(self) -> IntArray:
        """Twice the number of distinct scores above each row's, and one more for a positive."""
        cells = np.zeros(len(self.scores), np.intp)
        if len(self.table.cutoffs) > 2:
            order = np.argsort(self.scores)[::-1]
            ranked = self.scores[order]
            if self.weights.all():
                cells[order[1:]] = np.cumsum(ranked[1:] != ranked[:-1])
            else:
                # A score without weight has no level of its own.
                cells[order] = np.maximum(self.table.row_at(ranked) - 1, 0)
        cells *= 2
        cells += self.positives
        return cells

    def table_by(self, scores: FloatArray) -> ThresholdTable:
        """The table of the same rows by these scores, which are often their own."""
        if np.array_equal(scores, self.scores):
            return self.table
        return tabulate(self.positives, scores, self.weights)

    def take(self, rows: IntArray) -> "Ranking":
        return Ranking(self.positives[rows], self.scores[rows], self.weights[rows])

    def figure(self, metric: str) -> Figure:
        return Figure(float(FORMULAS[metric](self.table)), lambda: self._influence(metric))

    def _influence(self, metric: str) -> FloatArray:
        slopes = SLOPES[metric](self.table)
        pulls = slopes.by_cell(*self._unbiasing).take(self.cells)
        pulls *= self.weights
        return pulls

    @cached_property
    def _unbiasing(self) -> FloatArray:
        """DeLong takes each class's sample variance, which divides by one row fewer."""
        weighed = self.weights > 0
        positives = np.count_nonzero(weighed & self.positives)
        rows = np.array([np.count_nonzero(weighed) - positives, positives])
        return np.asarray(np.sqrt(rows / np.maximum(rows - 1, 1)))


def hand_till(actual: IntArray, scores: FloatArray, weights: FloatArray) -> Figure:
    """The mean AUC over ordered pairs of the classes that occur.

    That equals each class's AUC against the rest once every class has the same total weight.
    """
    balanced = weights * balancing(actual, weights)[actual]
    return rebalanced(one_against_rest(actual, scores, balanced), actual, balanced)


def balancing(actual: IntArray, weights: FloatArray) -> FloatArray:
    """The factor that gives each class a total weight of 1."""
    totals = np.bincount(actual, weights)
    return np.asarray(1 / np.where(totals > 0, totals, 1))


def rebalanced(figure: Figure, actual: IntArray, balanced: FloatArray) -> Figure:
    def influence() -> FloatArray:
        # Balancing undoes any change to a class's total weight.
        pulls = figure.influence()
        centred: FloatArray = pulls - balanced * np.bincount(actual, pulls)[actual]
        return centred

    return Figure(figure.value, influence)


def one_against_rest(actual: IntArray, scores: FloatArray, weights: FloatArray) -> Figure:
    """The mean, over the classes that occur, of the AUC against all other rows."""
    occurring = np.flatnonzero(np.bincount(actual, weights)).tolist() or [0]
    return average(
        [Ranking(actual == code, scores[:, code], weights).figure("auc") for code in occurring]
    )


def _midpoints(running: FloatArray) -> FloatArray:
    return (running[..., :-1] + running[..., 1:]) / 2


def _precisions(table: ThresholdTable) -> FloatArray:
    """Precision at each score; 0 where a resample has left nobody, as no positive reads it."""
    selected = table.selected[..., 1:]
    return np.divide(table.positives[..., 1:], selected, out=selected, where=selected > 0)


def _leads(table: ThresholdTable) -> FloatArray:
    return table.true_positive_rates - table.false_positive_rates
