"""The evidence for a recalibration in a table that is held whole."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.evaluation.recalibration import as_probabilities, mapped, rows_per_weight, summed_loss
from tenfold.evaluation.stakes import Stakes
from tenfold.learners.calibration import fit_calibration
from tenfold.metrics.running import middles
from tenfold.models.combined import Calibration
from tenfold.tables import Dataset


@dataclass(frozen=True)
class HeldEvidence:
    probabilities: FloatArray
    stakes: Stakes
    given_weights: FloatArray
    """Before any oversampling is undone."""
    shift: float

    @classmethod
    def of(cls, values: FloatArray, stakes: Stakes, dataset: Dataset, *, is_stated: bool) -> Self:
        weights = dataset.weights
        values = values if is_stated else middles(values, weights) / weights.sum()
        return cls(as_probabilities(values), stakes, weights, stakes.terms.shift(dataset))

    @cached_property
    def fitted(self) -> Calibration:
        return self._fitted_to(np.arange(len(self.probabilities)))

    @cached_property
    def cross_fitted(self) -> FloatArray:
        """Each row calibrated by the others."""
        parts, calibrated = self.stakes.parts, self.probabilities.copy()
        for part in np.flatnonzero(np.bincount(parts)) if parts.any() else ():
            own, others = np.flatnonzero(parts == part), np.flatnonzero(parts != part)
            calibrated[own] = self._fitted_to(others).apply(self.probabilities.take(own, axis=0))
        return calibrated

    def loss(self, calibration: Calibration | None) -> float:
        return self._loss(mapped(self.probabilities, calibration))

    def unseen_loss(self) -> float:
        return self._loss(self.cross_fitted)

    @cached_property
    def _rows(self) -> FloatArray:
        """How many rows of evidence each row is."""
        weights = self.given_weights
        has_fractions = bool((weights != np.floor(weights)).any())
        return weights * rows_per_weight(len(weights), weights.sum(), has_fractions=has_fractions)

    def _fitted_to(self, rows: IntArray) -> Calibration:
        given, actual = self.probabilities.take(rows, axis=0), self.stakes.entries.actual[rows]
        return fit_calibration(given, actual, self._rows[rows], self.shift)

    def _loss(self, probabilities: FloatArray) -> float:
        entries = self.stakes.entries
        summed = summed_loss(entries.actual.astype(np.intp), probabilities, entries.weights)
        return float(summed / entries.weights.sum() * self._rows.sum())
