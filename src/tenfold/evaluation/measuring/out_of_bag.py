"""The .632 and .632+ rules, which temper an out-of-bag figure with the figure on training rows."""

import math
from dataclasses import replace

import numpy as np

from tenfold.caching import cached_property
from tenfold.errors import TenfoldError, suggestion
from tenfold.evaluation.measuring.entries import Entries
from tenfold.evaluation.measuring.scorecard import Scorecard, scorecards
from tenfold.evaluation.predictions import Predictions
from tenfold.metrics import METRICS
from tenfold.metrics.figure import Figure

_RULES = (".632+", ".632")
_IN_BAG = 0.632
_TARGET_QUANTILES = 32


class Apparent:
    """What one model scored on its own training rows, and the rule that blends it in."""

    def __init__(self, card: Scorecard, baseline: Scorecard | None, rule: str) -> None:
        self._card, self._baseline, self._rule = card, baseline, rule

    def temper(self, metric: str, out_of_bag: Figure) -> Figure:
        # Noise alone gives a calibration error, so its value on training rows is no lower bound.
        if metric == "calibration_error" or metric not in self._card.pooled.metrics:
            return out_of_bag
        apparent = self._card.figure(metric).value
        value = _IN_BAG * out_of_bag.value + (1 - _IN_BAG) * apparent
        if self._rule == ".632+":
            sign = -1 if METRICS[metric].higher_is_better else 1
            overfit = sign * (out_of_bag.value - apparent)
            most_overfit = sign * (self._uninformed(metric) - apparent)
            value += sign * _surcharge(overfit, most_overfit)
        return replace(out_of_bag, value=value)

    def _uninformed(self, metric: str) -> float:
        """The metric if the model's outputs had nothing to do with the truth."""
        if metric not in self._card.pooled.output.amounts:
            return self._unrelated.value(metric)
        # Amounts come already priced and cannot be paired anew, but the baseline knows nothing.
        if self._baseline is None or metric not in self._baseline.pooled.metrics:
            return math.nan
        return self._baseline.figure(metric).value

    @cached_property
    def _unrelated(self) -> Entries:
        """Every output paired with every class, or with evenly spaced quantiles of a number."""
        entries = self._card.pooled
        if entries.target.task == "regression":
            levels = (np.arange(_TARGET_QUANTILES) + 0.5) / _TARGET_QUANTILES
            truths = np.quantile(
                entries.actual, levels, weights=entries.weights, method="inverted_cdf"
            )
            shares = np.ones(len(truths))
        else:
            shares = np.bincount(entries.classes, entries.weights).astype(float)
            truths = np.arange(len(shares), dtype=float)
        size = len(entries.actual)
        weights = np.outer(shares, entries.weights).ravel()
        paired = entries.take(np.tile(np.arange(size), len(truths)), weights)
        actual = np.repeat(truths, size)
        classes = actual.astype(np.intp) if entries.target.classes else paired.classes
        return replace(paired, actual=actual, classes=classes)


def apparents(apparent: Predictions | None, rule: str) -> dict[str, Apparent]:
    if rule not in _RULES:
        raise TenfoldError(f'There is no bootstrap rule "{rule}". {suggestion(rule, _RULES)}')
    if apparent is None:
        return {}
    cards = scorecards(apparent)
    baseline = cards[apparent.baseline] if apparent.baseline in apparent.outputs else None
    return {model: Apparent(cards[model], baseline, rule) for model in apparent.outputs}


def _surcharge(overfit: float, most_overfit: float) -> float:
    """What Efron and Tibshirani's .632+ adds to the .632 error."""
    if not (overfit > 0 and most_overfit > 0):
        return 0.0
    overfit = min(overfit, most_overfit)
    rate = overfit / most_overfit
    return overfit * (1 - _IN_BAG) * _IN_BAG * rate / (1 - (1 - _IN_BAG) * rate)
