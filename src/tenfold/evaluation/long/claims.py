"""What a model says of any row of a long table, and the evidence for recalibrating it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.evaluation.given import Kind
from tenfold.evaluation.long.merging import Merged
from tenfold.evaluation.long.parts import Parts
from tenfold.evaluation.long.rows import Rows
from tenfold.evaluation.long.sorting import with_ranks
from tenfold.evaluation.predictions import Output
from tenfold.evaluation.recalibration import Recalibration, as_probabilities, mapped, summed_loss
from tenfold.learners.calibration import curve_cells, fit_curve, fit_power, power_slopes
from tenfold.models.combined import Calibration, Curve
from tenfold.models.forms import logarithm, logit

VALUES, _RANKS = "values", "ranks"


@dataclass(frozen=True)
class Claims:
    recalibration: Recalibration
    level: FloatArray | None = None
    """The baseline's one answer. Other models' are in the column `VALUES`."""

    def values(self, rows: Rows) -> FloatArray:
        if self.level is None:
            return rows.columns[VALUES]
        return np.broadcast_to(self.level, (len(rows), *self.level.shape))

    def output(self, rows: Rows) -> Output:
        return self.recalibration.output(self.values(rows), lambda: self.raw(rows))

    def raw(self, rows: Rows) -> FloatArray:
        is_stated = self.recalibration.is_stated
        return as_probabilities(self.values(rows) if is_stated else rows.columns[_RANKS])

    def acted_on(self, rows: Rows) -> FloatArray:
        return self.recalibration.acted_on(self.raw(rows))


def read_claims(merged: Merged, kind: Kind) -> tuple[Claims, Merged]:
    """The parts come back with the ranks of scores that are no probabilities."""
    target = merged.entries.target
    if not target.classes or (kind == "labels" and target.task == "multiclass"):
        return Claims(Recalibration(kind, is_stated=False)), merged
    given = Recalibration.of(kind, _ends(merged.parts, lambda rows: rows.columns[VALUES]))
    if not given.is_stated:
        merged = replace(merged, parts=with_ranks(merged.parts, VALUES, _RANKS))
    return Claims(given.learned(_Evidence(merged, Claims(given).raw), merged.stakes.terms)), merged


@dataclass(frozen=True)
class _Evidence:
    merged: Merged
    raw: Callable[[Rows], FloatArray]

    @property
    def shift(self) -> float:
        return self.merged.stakes.terms.shift(self.merged.dataset)

    @cached_property
    def fitted(self) -> Calibration:
        # What goes to the workers must not hold the parts.
        raw, parts, scale = self.raw, self.merged.parts, self.merged.rows_per_weight

        def slopes(power: float, rows: Rows) -> FloatArray:
            weights = rows.given_weights * scale
            return power_slopes(logarithm(raw(rows)), rows.actual, weights, power)

        if (classes := len(self.merged.entries.target.classes)) > 2:
            return fit_power(
                lambda power: np.asarray(sum(parts.map(partial(slopes, power)))), classes
            )
        low, high = logit(_ends(parts, lambda rows: raw(rows)[:, 1])).tolist()

        def cells(rows: Rows) -> FloatArray:
            weights = rows.given_weights * scale
            return curve_cells(logit(raw(rows)[:, 1]), rows.actual, weights, (low, high))

        return fit_curve(np.asarray(sum(parts.map(cells))), self.shift)

    def loss(self, calibration: Calibration | None) -> float:
        raw, merged = self.raw, self.merged
        losses = merged.parts.map(
            lambda rows: summed_loss(rows.classes, mapped(raw(rows), calibration), rows.weights)
        )
        mean = sum(losses) / merged.entries.weights.sum()
        return float(mean * merged.rows_per_weight * merged.dataset.weights.sum())

    def unseen_loss(self) -> float:
        """With so many rows, a nat for each fitted number takes the place of cross-fitting."""
        fitted = self.fitted
        return self.loss(fitted) + (len(fitted.knots) if isinstance(fitted, Curve) else 1)


def _ends(parts: Parts, values: Callable[[Rows], FloatArray]) -> FloatArray:
    ends = np.array([*parts.map(lambda rows: ((own := values(rows)).min(), own.max()))])
    return np.array([ends.min(), ends.max()])
