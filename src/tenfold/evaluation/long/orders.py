"""The orders that a model's ranking metrics and curves need, each as a thinned table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.evaluation.long.claims import Claims
from tenfold.evaluation.long.merging import Merged
from tenfold.evaluation.long.rows import Rows
from tenfold.evaluation.long.sorting import Runs, sort_all
from tenfold.evaluation.measuring.bands import STEPS
from tenfold.evaluation.money_curve import SHARES
from tenfold.evaluation.predictions import Output
from tenfold.metrics import ThresholdTable, ranking
from tenfold.metrics.curves import hull_rows, rows_around, way_along
from tenfold.metrics.reliability import by_confidence
from tenfold.metrics.running import Running, Scored
from tenfold.metrics.undefined import ratio

# The steps of a curve's outline, each in ten.
_ALONG_THE_CURVE = np.linspace(0, 1, 10 * STEPS + 1)


@dataclass(frozen=True)
class Order:
    by: str
    """`scores`, `chances`, `confidence`, or one class against the `rest` or in `pairs`."""
    fold: int | None = None
    code: int = 0


class Ranked(NamedTuple):
    positives: BoolArray
    scores: FloatArray
    weights: FloatArray


@dataclass(frozen=True)
class Orders:
    claims: Claims
    balancing: Mapping[int | None, FloatArray]
    """By fold, where there are more than two classes."""

    @classmethod
    def of(cls, merged: Merged, claims: Claims) -> Self:
        entries, balancing = merged.entries, {}
        if entries.target.task == "multiclass":
            for fold in (None, *np.unique(entries.folds).tolist()):
                own = merged.members(fold)
                classes = entries.actual[own].astype(np.intp)
                balancing[fold] = ranking.balancing(classes, entries.weights[own])
        return cls(claims, balancing)

    def within(
        self, rows: Rows, output: Output, fold: int | None, at: np.ndarray | slice
    ) -> Iterator[tuple[Order, Ranked]]:
        """The rows `at`, which are those of the fold, in each order."""
        task, output = rows.setting.target.task, output.take(at)
        classes, weights = rows.classes[at], rows.weights[at]
        for order, ranked in self._unblinded(task, output, fold, classes, weights):
            # The baseline ranks nobody.
            is_level = self.claims.level is not None
            yield order, ranked._replace(scores=np.zeros(len(weights))) if is_level else ranked

    def tabulate(self, merged: Merged) -> "dict[Order, Thinned]":
        orders = sort_all(merged.parts, self._scored)
        return {order: Thinned.of(runs) for order, runs in orders.items()}

    def _unblinded(
        self, task: str, output: Output, fold: int | None, classes: np.ndarray, weights: FloatArray
    ) -> Iterator[tuple[Order, Ranked]]:
        probabilities = output.probabilities
        if task != "multiclass" and self.claims.recalibration.kind != "labels":
            scores = output.scores if probabilities is None else probabilities[:, 1]
            assert scores is not None
            if self.claims.recalibration.correction:
                yield Order("chances", fold), Ranked(classes == 1, scores, weights)
            if task == "binary" or fold is None:
                scores = scores if output.scores is None else output.scores
                yield Order("scores", fold), Ranked(classes == 1, scores, weights)
        if probabilities is not None and (task == "multiclass" or fold is None):
            sure = by_confidence(classes, probabilities, weights)
            yield Order("confidence", fold), Ranked(sure.positives, sure.scores, weights)
        if probabilities is not None and task == "multiclass":
            balanced = weights * self.balancing[fold][classes]
            for code, chances in enumerate(np.ascontiguousarray(probabilities.T)):
                yield Order("rest", fold, code), Ranked(classes == code, chances, weights)
                yield Order("pairs", fold, code), Ranked(classes == code, chances, balanced)

    def _scored(self, rows: Rows) -> dict[Order, Scored]:
        output = self.claims.output(rows)
        return {
            order: (scores, [of_positives := weights * positives, weights - of_positives])
            for fold, at in rows.by_fold()
            for order, (positives, scores, weights) in self.within(rows, output, fold, at)
        }


@dataclass(frozen=True)
class Thinned:
    """A threshold table at the cutoffs that any curve is read from, and its exact metrics."""

    table: ThresholdTable
    values: Mapping[str, float]

    @classmethod
    def of(cls, runs: Runs) -> Self:
        positives, negatives = runs.totals
        kept, won, precision = [], 0.0, 0.0
        for stretch in runs.stretches():
            table = stretch.table
            won += float(ranking.pairs_won(table))
            precision += float(ranking.summed_precision(table))
            kept.append(stretch.take(_telling_rows(table, positives, negatives)))
        table = Running.joined(kept).table
        positives, negatives = table.positives[-1], table.negatives[-1]
        auc = float(ratio(won, positives * negatives))
        values = {
            "auc": auc,
            "average_precision": float(ratio(precision, positives)),
            # The largest lead is at a corner of the hull.
            "ks": float(ranking.ks(table)),
            "gain_score": 2 * auc - 1,
        }
        return cls(table, values)


def _telling_rows(stretch: ThresholdTable, positives: float, negatives: float) -> np.ndarray:
    path = way_along(stretch, positives, negatives)
    length = bool(positives) + bool(negatives)
    rows = [
        rows_around(stretch.selected, SHARES * (positives + negatives)),
        rows_around(path, _ALONG_THE_CURVE * length),
        hull_rows(stretch),
    ]
    return np.unique(np.concatenate(rows))
