"""Whether the difference between two models is more than chance."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError
from tenfold.metrics.cross_table import read_predicted
from tenfold.metrics.distributions import fair_coin_p, two_sided_p
from tenfold.metrics.estimate import Estimate
from tenfold.metrics.figure import Figure, weighted_mean
from tenfold.metrics.inputs import read_column, read_numbers, read_shares, read_weights
from tenfold.metrics.intervals import symmetric
from tenfold.metrics.labels import read_labels, read_positives
from tenfold.metrics.ranking import Ranking
from tenfold.metrics.sampling import Sampling, Spread


@dataclass(frozen=True)
class Difference:
    """The first model's figure minus the second's, its 95% interval and a two-sided p."""

    value: float
    low: float
    high: float
    statistic: float
    p: float

    @classmethod
    def of(cls, value: float, spread: Spread) -> "Difference":
        if spread.error == 0 and not math.isnan(value):
            statistic = math.copysign(math.inf, value) if value else 0.0
        else:
            statistic = value / spread.error if spread.error else math.nan
        ends = symmetric(value, spread.margin)
        return cls(value, ends.low, ends.high, statistic, two_sided_p(statistic, spread.degrees))


def corrected_t(a: ArrayLike, b: ArrayLike, *, test_to_train: float) -> Difference:
    """Nadeau and Bengio's t-test on per-fold figures, which allows for shared training rows."""
    if not 0 <= test_to_train < math.inf:
        raise TenfoldError(
            f"test_to_train is {test_to_train:g}. Give test rows per training row, such as 1/9."
        )
    first = read_column(a, "a")
    gaps = first - read_column(b, "b", like=first)
    if len(gaps) < 2:
        return Difference.of(float(gaps.mean()), Spread(math.nan))
    variance = (1 / len(gaps) + test_to_train) * gaps.var(ddof=1)
    return Difference.of(float(gaps.mean()), Spread(math.sqrt(variance), len(gaps) - 1))


def paired_t(a: ArrayLike, b: ArrayLike) -> Difference:
    """The plain paired t-test. It is overconfident on folds, whose training rows overlap."""
    return corrected_t(a, b, test_to_train=0)


def delong_interval(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
) -> Estimate:
    """The AUC with DeLong's 95% interval."""
    figure = _auc(actual, scores, "scores", weights, positive)
    return symmetric(figure.value, Sampling().spread(figure.influence()).margin, 0.0, 1.0)


def delong_test(
    actual: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
) -> Difference:
    """DeLong's test of the AUCs of two scores for the same rows."""
    gap = _auc(actual, a, "a", weights, positive) - _auc(actual, b, "b", weights, positive)
    return Difference.of(gap.value, Sampling().spread(gap.influence()))


def mcnemar(actual: ArrayLike, a: ArrayLike, b: ArrayLike) -> Difference:
    """McNemar's exact test of the accuracies of two sets of predicted labels."""
    truth = read_labels(actual, "actual")
    first, second = (
        (read_predicted(labels, name, truth).codes == truth.codes).astype(float)
        for name, labels in (("a", a), ("b", b))
    )
    return sign_test(first - second)


def sign_test(gaps: FloatArray) -> Difference:
    """McNemar's test on rows that are 1 where only the first model won and -1 where it lost."""
    gap = weighted_mean(gaps, np.ones(len(gaps)))
    wins, losses = int(np.sum(gaps > 0)), int(np.sum(gaps < 0))
    difference = Difference.of((wins - losses) / len(gaps), Sampling().spread(gap.influence()))
    statistic = (wins - losses) / math.sqrt(max(wins + losses, 1))
    return replace(difference, statistic=statistic, p=fair_coin_p(wins, losses))


def holm(p_values: ArrayLike) -> FloatArray:
    """Holm's adjustment for testing several things at once. A NaN stays NaN and is no test."""
    adjusted = read_numbers(p_values, "p_values").flatten()
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    scaled = read_shares(adjusted[order], "p_values") * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def _auc(
    actual: ArrayLike, scores: ArrayLike, name: str, weights: ArrayLike | None, positive: object
) -> Figure:
    positives = read_positives(actual, positive, weights)
    column = read_column(scores, name, like=positives)
    return Ranking(positives, column, read_weights(weights, like=positives)).figure("auc")
