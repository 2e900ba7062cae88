"""The interval that suits each metric."""

import math
from dataclasses import dataclass

import numpy as np

from tenfold.evaluation.measuring.scorecard import Scorecard
from tenfold.metrics import METRICS, Estimate
from tenfold.metrics.figure import Figure
from tenfold.metrics.intervals import interval, symmetric
from tenfold.metrics.sampling import positions_by_part, sum_of_squares

# A symmetric interval needs about this many misranked rows, as a share needs that many failures.
_ENOUGH_MISRANKED = 10
_RANDOM_PARTS = 8


@dataclass(frozen=True)
class _Flattery:
    """How a metric overstates itself on a small test set."""

    power: float
    """The bias falls with this power of the number of rows."""
    doubt: float
    """The standard error of the estimated bias as a share of it, set by simulation."""


_FLATTERY = {"ks": _Flattery(2 / 3, 0.4), "average_precision": _Flattery(1, 0.8)}


def estimate(card: Scorecard, metric: str, figure: Figure, seed: int) -> Estimate:
    if not math.isfinite(figure.value):
        return Estimate(figure.value)
    census = card.pooled.output.census
    if metric == "calibration_error" and census and census.binned:
        return census.binned.cells.error_estimate(census.binned.sampling, seed)
    if metric == "calibration_error":
        return card.pooled.reliability.error_estimate(card.layout.sampling, seed)
    if metric in ("auc", "gain_score"):
        return _delong(card, metric, figure)
    if metric not in _FLATTERY or census:
        return _leaning(card, metric, figure)
    return _unflattered(card, metric, figure, seed)


def _unflattered(card: Scorecard, metric: str, figure: Figure, seed: int) -> Estimate:
    # Taking off more than half would leave a share near 0, whose interval is far too wide.
    bias = min(_small_sample_bias(card, metric, seed), figure.value / 2)
    influence = figure.influence()
    if size := math.sqrt(sum_of_squares(influence)):
        influence = influence * math.hypot(1, _FLATTERY[metric].doubt * bias / size)
    centred = _leaning(card, metric, Figure(figure.value - bias, lambda: influence))
    if math.isnan(centred.low):
        return Estimate(figure.value)
    return Estimate(figure.value, centred.low, max(centred.high, figure.value))


def _leaning(card: Scorecard, metric: str, figure: Figure) -> Estimate:
    sampling = card.layout.sampling
    return interval(figure, METRICS[metric], sampling, lambda: card.pooled.basis(metric))


def _delong(card: Scorecard, metric: str, figure: Figure) -> Estimate:
    scale = METRICS[metric]
    spread = card.layout.sampling.spread(figure.influence())
    above, below = figure.value - scale.lowest, scale.highest - figure.value
    misranked = above * below * min(above, below) / (scale.highest - scale.lowest)
    if misranked <= _ENOUGH_MISRANKED * spread.error**2 + 1e-12:
        return _leaning(card, metric, figure)
    return symmetric(figure.value, spread.margin, float(scale.lowest), scale.highest)


def _small_sample_bias(card: Scorecard, metric: str, seed: int) -> float:
    """Measured by how much better random parts of the entries look than all of them together."""
    if len(card.pooled.ranked.table.cutoffs) <= 2:
        return 0.0
    if seed not in card.in_random_parts:
        card.in_random_parts[seed] = _in_random_parts(card, seed)
    values = card.in_random_parts[seed][metric]
    if len(values) < 2 or np.isnan(values).all():
        return 0.0
    excess = max(float(np.nanmean(values)) - card.pooled.value(metric), 0)
    of_all = excess / (math.pow(len(values), _FLATTERY[metric].power) - 1)
    return of_all + excess if card.is_fold_mean(metric) else of_all


def _in_random_parts(card: Scorecard, seed: int) -> dict[str, list[float]]:
    """The flattering metrics in random parts, as large as the ranked folds if there are any."""
    layout, ranked, count = card.layout, card.pooled.ranked, _RANDOM_PARTS
    if layout.ranked_folds:
        count = max(round(len(layout.folds) / layout.repeats), 2)
    parts = [ranked.take(each) for each in positions_by_part(layout.deal(ranked, count, seed))]
    return {metric: [part.figure(metric).value for part in parts] for metric in _FLATTERY}
