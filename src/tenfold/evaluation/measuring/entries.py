"""One model's entries, taken as a single test set."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.evaluation.measuring.layout import Layout, as_view
from tenfold.evaluation.predictions import Output
from tenfold.metrics import METRICS, confusion, losses, ranking
from tenfold.metrics.figure import Figure, weighted_mean
from tenfold.metrics.reliability import Reliability
from tenfold.metrics.thresholds import ThresholdTable, tabulate
from tenfold.tables import Target


@dataclass(frozen=True)
class Entries:
    """What one model said and what was true, with the metrics that follow from it."""

    target: Target
    actual: FloatArray
    classes: IntArray
    """The same as codes, or zeros for a number."""
    weights: FloatArray
    output: Output
    is_baseline: bool
    fold: int | None = None
    _values: dict[str, float] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, layout: Layout, model: str) -> "Entries":
        given = layout.predictions
        output, is_baseline = given.outputs[model], model == given.baseline
        return cls(given.target, given.actual, layout.classes, layout.weights, output, is_baseline)

    def take(self, positions: IntArray | slice, weights: FloatArray) -> "Entries":
        actual, classes = self.actual[positions], self.classes[positions]
        output = self.output.take(positions)
        return replace(self, actual=actual, classes=classes, weights=weights, output=output)

    def part(self, positions: IntArray, layout: Layout) -> "Entries":
        """Some entries, weighted as if they were all there is."""
        view = as_view(positions)
        return self.take(view, layout.weights_within(view))

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that this output allows, in the catalog's order."""
        output, names = self.output, set(self.output.amounts)
        if self.target.task == "regression":
            names.update(losses.OF_NUMBERS if output.scores is not None else ())
            return tuple(name for name in METRICS if name in names)
        if output.probabilities is not None:
            names.update(["auc", "calibration_error", *losses.OF_PROBABILITIES])
        if output.probabilities is not None or output.choices is not None:
            names.update(confusion.FORMULAS)
        if self.target.task == "binary" and (output.scores is not None or "auc" in names):
            names.update(ranking.FORMULAS)
        return tuple(name for name in METRICS if name in names)

    @property
    def probabilities(self) -> FloatArray:
        assert self.output.probabilities is not None
        return self.output.probabilities

    @property
    def scores(self) -> FloatArray:
        return self.probabilities[:, 1] if self.output.scores is None else self.output.scores

    @cached_property
    def ranked(self) -> ranking.Ranking:
        return ranking.Ranking(self.actual == 1, self.for_ranking(self.scores), self.weights)

    @cached_property
    def choices(self) -> confusion.Choices:
        chosen = self.output.choices
        if chosen is None:
            chosen = confusion.most_probable(self.probabilities)
        return confusion.Choices(self.classes, chosen, self.weights)

    @cached_property
    def reliability(self) -> Reliability:
        if self.target.task == "binary":
            chances = self.probabilities[:, 1]
            return Reliability(chances, self.actual, self.weights, ranked=self.ranked)
        return Reliability.of(self.classes, self.probabilities, self.weights)

    def table_by(self, scores: FloatArray) -> ThresholdTable:
        if self.output.scores is None and self.output.probabilities is None:
            return tabulate(self.actual == 1, scores, self.weights)
        return self.ranked.table_by(scores)

    def for_ranking(self, values: FloatArray) -> FloatArray:
        """The baseline's output varies only with its training rows, which must not rank anyone."""
        return np.zeros_like(values) if self.is_baseline else values

    def value(self, metric: str) -> float:
        if metric in self._values:
            return self._values[metric]
        return self.figure(metric).value if self.weights.any() else math.nan

    def figure(self, metric: str) -> Figure:
        # Only the value is kept, because a figure holds arrays as long as the entries.
        figure = self._figure(metric)
        self._values[metric] = figure.value
        return figure

    def _figure(self, metric: str) -> Figure:
        if (census := self.output.census) and metric in census.figures[self.fold]:
            return census.figures[self.fold][metric]
        if metric in self.output.amounts:
            return weighted_mean(self.output.amounts[metric], self.weights)
        if metric in losses.OF_NUMBERS:
            return losses.OF_NUMBERS[metric](self.actual, self.scores, self.weights)
        if metric in losses.OF_PROBABILITIES:
            return losses.OF_PROBABILITIES[metric](self.classes, self.probabilities, self.weights)
        if metric in confusion.FORMULAS:
            return self.choices.figure(metric)
        if metric == "calibration_error":
            return self.reliability.error
        if self.target.task == "binary":
            return self.ranked.figure(metric)
        return ranking.hand_till(self.classes, self.for_ranking(self.probabilities), self.weights)

    def basis(self, metric: str) -> FloatArray:
        """The weights of the entries that the metric is a share of, or else of the rarest class."""
        if metric in ("accuracy", "error", "brier"):
            return self.weights
        if self.target.task == "binary" and metric == "precision":
            return self.weights * self.choices.chosen[:, 1]
        if self.target.task == "binary" and metric in ("recall", "specificity"):
            return self.weights * np.equal(self.classes, metric == "recall")
        sizes = np.bincount(self.classes)
        rarest = np.argmin(np.where(sizes > 0, sizes, np.inf))
        return self.weights * np.equal(self.classes, rarest)
