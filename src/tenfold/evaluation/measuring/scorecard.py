"""One model's figures across its folds."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.caching import cached_property
from tenfold.errors import TenfoldError, quoted
from tenfold.evaluation.measuring.entries import Entries
from tenfold.evaluation.measuring.layout import Layout, as_view
from tenfold.evaluation.predictions import Predictions
from tenfold.metrics import find_metric, ranking
from tenfold.metrics.figure import Figure

Result = TypeVar("Result")

# Summed over the models whose scorecards are kept. Each takes some 70 bytes.
_MOST_ENTRIES_KEPT = 4_000_000


class Scorecard:
    """Ranking metrics are means over folds where folds allow; all others pool the entries."""

    def __init__(self, layout: Layout, model: str) -> None:
        self.layout, self.model = layout, model
        self.pooled = Entries.of(layout, model)
        self.in_random_parts: dict[int, dict[str, list[float]]] = {}
        """By seed and metric, as `estimates` finds them."""

    @cached_property
    def folds(self) -> dict[int, Entries]:
        folds = self.layout.folds.items()
        if len(folds) == 1:
            return dict.fromkeys(self.layout.folds, self.pooled)
        return {fold: replace(self.pooled.part(at, self.layout), fold=fold) for fold, at in folds}

    def is_fold_mean(self, metric: str) -> bool:
        return metric in ranking.FORMULAS and bool(self.layout.ranked_folds)

    def value(self, metric: str) -> float:
        if not self.is_fold_mean(metric):
            return self.pooled.value(metric)
        return float(np.mean([self.folds[fold].value(metric) for fold in self.layout.ranked_folds]))

    def figure(self, metric: str) -> Figure:
        if not self.is_fold_mean(metric):
            return self.pooled.figure(metric)
        figures = {fold: self.folds[fold].figure(metric) for fold in self.layout.ranked_folds}
        mean = self.value(metric)
        return Figure(mean, lambda: self._influence_on_mean(figures, mean))

    def _influence_on_mean(self, figures: dict[int, Figure], mean: float) -> FloatArray:
        influence = np.zeros(len(self.layout.weights))
        for fold, figure in figures.items():
            influence[as_view(self.layout.folds[fold])] = figure.influence()
            # A class with one row in a fold shows no spread there; the folds' spread stands in.
            if len(alone := self.layout.lone_entries[fold]):
                influence[alone] += (figure.value - mean) / np.sqrt(len(alone))
        return influence / len(figures)


class Scorecards:
    """Every model's scorecard. As many are kept as memory allows, and the others made anew."""

    def __init__(self, predictions: Predictions) -> None:
        self.layout = Layout(predictions)
        kept = list(predictions.outputs)[: _MOST_ENTRIES_KEPT // len(predictions.actual)]
        self._kept = {model: Scorecard(self.layout, model) for model in kept}

    def __getitem__(self, model: str) -> Scorecard:
        return self._kept.get(model) or Scorecard(self.layout, model)

    def map(
        self, work: Callable[[Scorecard], Result], metric: str | None = None
    ) -> dict[str, Result]:
        """For every model, or for those whose output allows `metric`."""
        return self.layout.predictions.by_model(lambda model: work(self[model]), self.able(metric))

    def able(self, metric: str | None) -> list[str]:
        allowed = {model: self[model].pooled.metrics for model in self.layout.predictions.outputs}
        if metric is None:
            return list(allowed)
        find_metric(metric)
        able = [model for model, metrics in allowed.items() if metric in metrics]
        if allowed and not able:
            offered = dict.fromkeys(name for metrics in allowed.values() for name in metrics)
            remedy = _PRICED_BY.get(metric) or f"The choices are {quoted(offered)}."
            raise TenfoldError(
                f'--metric "{metric}" cannot be measured from these predictions. {remedy}'
            )
        return able


_PRICED_BY = {
    "profit": "It needs a campaign: give --revenue and --contact-cost.",
    "cost": "It needs the costs of errors: give --cost-fp and --cost-fn, or --cost-matrix.",
}
_MADE: WeakKeyDictionary[Predictions, Scorecards] = WeakKeyDictionary()


def scorecards(predictions: Predictions) -> Scorecards:
    """The same ones for as long as the predictions live, so that no table sorts the scores anew."""
    if predictions not in _MADE:
        # They hold a copy, or they would keep their own key alive.
        _MADE[predictions] = Scorecards(replace(predictions))
    return _MADE[predictions]
