"""Every model's curves, as frames of bounded size."""

from collections.abc import Callable
from functools import cached_property

import polars as pl

from tenfold.errors import TenfoldError, quoted, suggestion
from tenfold.evaluation.measuring.model_curves import MergedCurves, ModelCurves
from tenfold.evaluation.measuring.reports import stacked
from tenfold.evaluation.predictions import Predictions
from tenfold.metrics import ThresholdTable

_NEEDS = {
    "gains": "ks",
    "deciles": "ks",
    "roc": "ks",
    "roc_hull": "ks",
    "precision_recall": "ks",
    "cost_curve": "ks",
    "calibration": "log_loss",
    "overall_gain": "log_loss",
    "actual_against_predicted": "mse",
    "residuals": "mse",
}
"""Each curve, with a metric that takes the same kind of output."""


class Curves:
    """Long frames with a `model` column, computed on first use. `low` and `high` are 95% bands."""

    def __init__(self, predictions: Predictions, seed: int) -> None:
        self._predictions = predictions
        kind = ModelCurves if predictions.counts is None else MergedCurves
        self._models = {name: kind(predictions, name, seed) for name in predictions.outputs}

    @cached_property
    def available(self) -> tuple[str, ...]:
        """The curves that at least one model's output allows."""
        return tuple(curve for curve in _NEEDS if self._able(curve))

    def table(self, model: str) -> ThresholdTable:
        """The pooled table behind the model's binary curves, in which each row counts once."""
        if model not in self._models:
            raise TenfoldError(f'There is no model "{model}". {suggestion(model, self._models)}')
        if model not in self._able("gains"):
            raise TenfoldError(
                f'"{model}" does not rank two classes, so it has no cutoffs. Give it a --score.'
            )
        return self._models[model].table

    @cached_property
    def gains(self) -> pl.DataFrame:
        """share, gain, lift, cutoff, ideal; low and high of gain; lift_low, lift_high."""
        return self._stack("gains", ModelCurves.gains)

    @cached_property
    def deciles(self) -> pl.DataFrame:
        """The decile table; low and high are those of response_rate."""
        return self._stack("deciles", ModelCurves.deciles)

    @cached_property
    def roc(self) -> pl.DataFrame:
        """false_positive_rate, true_positive_rate, cutoff, low, high."""
        return self._stack("roc", lambda model: model.roc(model.bands.outline))

    @cached_property
    def roc_hull(self) -> pl.DataFrame:
        """The rows of `roc` that are corners of its convex hull."""
        return self._stack("roc_hull", lambda model: model.roc(model.bands.hull))

    @cached_property
    def precision_recall(self) -> pl.DataFrame:
        """recall, precision, cutoff, low, high."""
        return self._stack("precision_recall", ModelCurves.precision_recall)

    @cached_property
    def cost_curve(self) -> pl.DataFrame:
        """probability_cost, cost, cutoff, low, high."""
        return self._stack("cost_curve", ModelCurves.cost_curve)

    @cached_property
    def calibration(self) -> pl.DataFrame:
        """predicted, observed, low, high, rows."""
        return self._stack("calibration", ModelCurves.calibration)

    @cached_property
    def overall_gain(self) -> pl.DataFrame:
        """share, correct, cutoff, low, high."""
        return self._stack("overall_gain", ModelCurves.overall_gain)

    @cached_property
    def actual_against_predicted(self) -> pl.DataFrame:
        """predicted, actual, low, high, p10, p90, rows: by bins of the prediction."""
        return self._stack("actual_against_predicted", ModelCurves.actual_against_predicted)

    @cached_property
    def residuals(self) -> pl.DataFrame:
        """predicted, residual, low, high, p10, p90, rows: by bins of the prediction."""
        return self._stack("residuals", ModelCurves.residuals)

    def _able(self, curve: str) -> dict[str, ModelCurves]:
        models = self._models.items()
        return {name: model for name, model in models if _NEEDS[curve] in model.entries.metrics}

    def _stack(self, curve: str, draw: Callable[[ModelCurves], pl.DataFrame]) -> pl.DataFrame:
        if curve not in self.available:
            raise TenfoldError(
                f'These predictions have no "{curve}" curve. '
                f"They have {quoted(self.available) or 'none'}."
            )
        able = self._able(curve)
        return stacked(self._predictions.by_model(lambda name: draw(able[name]), able))
