"""Every model's metrics."""

from dataclasses import astuple, replace

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.defaults import BOOTSTRAP_RULE
from tenfold.evaluation.measuring.estimates import estimate
from tenfold.evaluation.measuring.out_of_bag import Apparent, apparents
from tenfold.evaluation.measuring.scorecard import Scorecard, scorecards
from tenfold.evaluation.predictions import Output, Predictions
from tenfold.metrics import Estimate, ranking
from tenfold.metrics.figure import Figure
from tenfold.metrics.losses import OF_PROBABILITIES
from tenfold.metrics.sampling import positions_by_part

# Metrics that are an earlier one times a factor, plus an offset.
_RESCALED = {"gain_score": ("auc", 2, -1), "error": ("accuracy", -1, 1)}


def measure(
    predictions: Predictions,
    *,
    seed: int,
    apparent: Predictions | None = None,
    bootstrap_rule: str = BOOTSTRAP_RULE,
) -> dict[str, dict[str, Estimate]]:
    """Each metric that a model's output allows, with its 95% interval.

    `apparent` is the models' output on their own training rows, under the bootstrap split.
    """
    trained = apparents(apparent, bootstrap_rule)
    return scorecards(predictions).map(
        lambda card: _estimates(card, trained.pop(card.model, None), seed)
    )


def metric_values(
    predictions: Predictions,
    metric: str,
    *,
    apparent: Predictions | None = None,
    bootstrap_rule: str = BOOTSTRAP_RULE,
) -> dict[str, float]:
    """The value that `measure` reports, for each model whose output allows the metric."""
    trained = apparents(apparent, bootstrap_rule)
    return scorecards(predictions).map(
        lambda card: _figure(card, metric, trained.get(card.model)).value, metric
    )


def metric_by_part(predictions: Predictions, metric: str, parts: IntArray) -> dict[str, FloatArray]:
    """The metric within each part, counted from 0. A part's entries are pooled across folds."""
    members = positions_by_part(parts)

    def values(card: Scorecard) -> FloatArray:
        lean = replace(card.pooled, output=_enough(card, metric))
        return np.array([lean.part(entries, card.layout).value(metric) for entries in members])

    return scorecards(predictions).map(values, metric)


def _enough(card: Scorecard, metric: str) -> Output:
    """Without the arrays that the metric does not read, which would be copied for nothing."""
    output, weights = card.pooled.output, card.layout.weights
    if output.census:
        # A part of merged rows is taken to differ from the whole by its pull on the figure.
        figure = card.figure(metric)
        return Output(amounts={metric: figure.value + figure.influence() * weights.sum() / weights})
    if metric in output.amounts:
        return Output(amounts={metric: output.amounts[metric]})
    if metric in ranking.FORMULAS and output.scores is not None:
        return Output(output.scores)
    return Output(probabilities=output.probabilities) if metric in OF_PROBABILITIES else output


def _estimates(card: Scorecard, apparent: Apparent | None, seed: int) -> dict[str, Estimate]:
    found: dict[str, Estimate] = {}
    for metric in card.pooled.metrics:
        if metric in _RESCALED:
            found[metric] = _rescaled(found, *_RESCALED[metric])
        else:
            found[metric] = estimate(card, metric, _figure(card, metric, apparent), seed)
    return found


def _rescaled(found: dict[str, Estimate], metric: str, factor: int, offset: int) -> Estimate:
    value, *ends = (factor * each + offset for each in astuple(found[metric]))
    return Estimate(value, *sorted(ends))


def _figure(card: Scorecard, metric: str, apparent: Apparent | None) -> Figure:
    figure = card.figure(metric)
    return figure if apparent is None else apparent.temper(metric, figure)
