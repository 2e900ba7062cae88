"""Metrics and curves of probabilities, on plain arrays.

`probabilities` is the positive class's probability, or one column per class. `classes` names the
columns; without it they are the labels in sorted order.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError, quoted
from tenfold.metrics import curves, losses, ranking
from tenfold.metrics.inputs import PROBABILITY_ROUNDING, read_shares, read_weights, require_column
from tenfold.metrics.labels import positive_code, read_labels, read_positives
from tenfold.metrics.reliability import BINS, Reliability, by_confidence
from tenfold.metrics.sampling import Sampling


def log_loss(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    classes: Sequence[object] | None = None,
    weights: ArrayLike | None = None,
    positive: object = None,
) -> float:
    """The mean of −ln p, where p is the probability given to the true class."""
    return losses.log_loss(*_read(actual, probabilities, classes, weights, positive)).value


def brier(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    classes: Sequence[object] | None = None,
    weights: ArrayLike | None = None,
    positive: object = None,
) -> float:
    """The mean squared error of the probabilities."""
    return losses.brier(*_read(actual, probabilities, classes, weights, positive)).value


def calibration_error(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    bins: int = BINS,
    classes: Sequence[object] | None = None,
    weights: ArrayLike | None = None,
    positive: object = None,
) -> float:
    """The mean gap between predicted and observed shares, over bins of equal weight."""
    rows = _read(actual, probabilities, classes, weights, positive)
    return Reliability.of(*rows, _checked(bins)).error.value


def calibration(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    bins: int = BINS,
    classes: Sequence[object] | None = None,
    weights: ArrayLike | None = None,
    positive: object = None,
) -> pl.DataFrame:
    """Observed against predicted share in bins of equal weight, with 95% intervals."""
    rows = _read(actual, probabilities, classes, weights, positive)
    return Reliability.of(*rows, _checked(bins)).curve(Sampling())


def overall_gain(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    classes: Sequence[object] | None = None,
    weights: ArrayLike | None = None,
    positive: object = None,
) -> pl.DataFrame:
    """The share of all rows classed rightly so far, going down from the most confident."""
    rows = _read(actual, probabilities, classes, weights, positive)
    return curves.overall_gain(by_confidence(*rows).table)


def hand_till_auc(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    classes: Sequence[object] | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """Hand and Till's AUC: the mean over all pairs of classes."""
    return ranking.hand_till(*_read(actual, probabilities, classes, weights, None)).value


def macro_auc(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    classes: Sequence[object] | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """The mean of each class's AUC against the rest."""
    return ranking.one_against_rest(*_read(actual, probabilities, classes, weights, None)).value


def _read(
    actual: ArrayLike,
    probabilities: ArrayLike,
    classes: Sequence[object] | None,
    weights: ArrayLike | None,
    positive: object,
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Each row's column, the columns, and the weights. Of two columns the second is positive."""
    given = read_shares(probabilities, "probabilities")
    if given.ndim != 2:
        positives = read_positives(actual, positive, weights)
        require_column(given, "probabilities", like=positives)
        both = np.column_stack([1 - given, given])
        return positives.astype(np.intp), both, read_weights(weights, like=positives)
    labels = read_labels(actual, "actual")
    if classes is not None:
        labels = labels.recoded([str(name) for name in classes])
    _check_columns(given, len(labels), labels.classes)
    row_weights = read_weights(weights, like=labels)
    if positive is None and len(labels.classes) != 2:
        return labels.codes, given, row_weights
    code = positive_code(labels, positive, row_weights)
    both = np.column_stack([np.delete(given, code, axis=1).sum(axis=1), given[:, code]])
    return np.equal(labels.codes, code).astype(np.intp), both, row_weights


def _check_columns(given: FloatArray, rows: int, classes: Sequence[str]) -> None:
    if given.shape != (rows, len(classes)) or len(classes) < 2:
        raise TenfoldError(
            f"probabilities has the shape {given.shape} for {rows:,} rows of {quoted(classes)}. "
            "Give one column for each of two or more classes, and name them with classes=."
        )
    sums = given.sum(axis=1)
    worst = int(np.argmax(np.abs(sums - 1)))
    if abs(sums[worst] - 1) > PROBABILITY_ROUNDING * len(classes):
        raise TenfoldError(
            f"The probabilities of row {worst + 1:,} sum to {sums[worst]:g}. Make them sum to 1."
        )


def _checked(bins: int) -> int:
    if bins < 1:
        raise TenfoldError(f"bins is {bins}, which leaves no place for the rows. Give 1 or more.")
    return bins
