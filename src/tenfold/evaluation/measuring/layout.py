"""How entries fall into rows, groups and folds, which is the same for every model."""

from functools import cached_property

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.evaluation.predictions import Predictions
from tenfold.metrics.ranking import Ranking
from tenfold.metrics.sampling import Sampling, positions_by_part


def entry_weights(predictions: Predictions) -> FloatArray:
    """Weights under which a row counts once, however often it was tested."""
    return _once_a_row(predictions.weights, predictions.rows)


def _once_a_row(weights: FloatArray, rows: IntArray) -> FloatArray:
    tests = np.bincount(rows)
    return weights / tests[rows] if tests.max(initial=0) > 1 else weights


class Layout:
    """The weights, independent units and folds of one set of predictions."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        self.weights = entry_weights(predictions)
        self.row_count = predictions.count_rows()
        self.repeats = max(len(predictions.rows) / self.row_count, 1)
        """How often a row was tested, on average."""
        actual, has_classes = predictions.actual, bool(predictions.target.classes)
        self.classes = actual.astype(np.intp) if has_classes else np.zeros(len(actual), np.intp)
        self._hands: dict[tuple[int, int], IntArray] = {}

    @cached_property
    def sampling(self) -> Sampling:
        rows = self.predictions.rows if self.repeats > 1 else None
        if self.predictions.counts is not None:
            rows = self.predictions.groups
        return Sampling(rows, self.predictions.groups).take(slice(None))

    @cached_property
    def folds(self) -> dict[int, IntArray]:
        """The entries of each fold that has any."""
        parts = positions_by_part(self.predictions.folds)
        return {fold: entries for fold, entries in enumerate(parts) if len(entries)}

    @cached_property
    def ranked_folds(self) -> list[int]:
        """The folds over which ranking metrics are averaged; none if they must be pooled."""
        if len(self.folds) < 2 or not self.predictions.target.classes:
            return []
        occurring = self._classes_in(slice(None))
        complete = [fold for fold, at in self.folds.items() if self._classes_in(at) == occurring]
        covered = sum(self.weights[self.folds[fold]].sum() for fold in complete)
        return complete if occurring > 1 and covered > self.weights.sum() / 2 else []

    @cached_property
    def lone_entries(self) -> dict[int, IntArray]:
        """In each fold, the entries that are the only one of their class."""
        classes = {fold: self.classes[entries] for fold, entries in self.folds.items()}
        return {fold: self.folds[fold][np.bincount(own)[own] == 1] for fold, own in classes.items()}

    def weights_within(self, entries: IntArray | slice) -> FloatArray:
        """The weights that these entries would have if they were all there is."""
        weights = self.predictions.weights[entries]
        return _once_a_row(weights, self.predictions.rows[entries]) if self.repeats > 1 else weights

    def deal(self, ranked: Ranking, parts: int, seed: int) -> IntArray:
        """A random part for each entry, keeping rows and groups whole.

        Units are lined up by score, class and weight first, so row order does not matter.
        """
        units = self.sampling.units
        if units is None and len(ranked.table.cutoffs) > len(ranked.scores):
            # No two scores tie, so the rows are lined up already.
            hand = self._hand(len(ranked.scores), parts, seed)
            return hand.take(ranked.cells // 2).astype(np.intp)
        keys = ranked.cells + self.weights / (2 * self.weights.max())
        order = np.argsort(self.sampling.totals(keys))
        part_of_unit = np.empty(len(order), np.intp)
        part_of_unit[order] = self._hand(len(order), parts, seed)
        return part_of_unit if units is None else part_of_unit[units]

    def _hand(self, units: int, parts: int, seed: int) -> IntArray:
        if (parts, seed) not in self._hands:
            shuffled = np.random.default_rng(seed).permutation(units)
            self._hands[parts, seed] = (shuffled % parts).astype(np.min_scalar_type(parts))
        return self._hands[parts, seed]

    def _classes_in(self, entries: IntArray | slice) -> int:
        return int(np.count_nonzero(np.bincount(self.classes[entries], self.weights[entries])))


def as_view(positions: IntArray) -> IntArray | slice:
    """Rising positions without gaps as a slice, which copies nothing."""
    is_run = len(positions) and positions[-1] - positions[0] + 1 == len(positions)
    return slice(positions[0], positions[-1] + 1) if is_run else positions
