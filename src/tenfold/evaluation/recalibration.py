"""Another tool's scores as probabilities that a decision can rest on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.evaluation.given import Kind
from tenfold.evaluation.predictions import Output
from tenfold.evaluation.selection import Scale
from tenfold.evaluation.terms import Terms
from tenfold.metrics.losses import given_to_truth
from tenfold.models.combined import Calibration, shifted_odds
from tenfold.models.forms import both_classes, logarithm

# Probabilities are taken as they are unless recalibrated ones are this many nats likelier.
_CLEARLY_BETTER = 3.0


class Evidence(Protocol):
    """What all rows say about one model's `as_probabilities`. Losses are in nats."""

    @property
    def shift(self) -> float:
        """What takes log odds from the table's share of positives to the true one."""

    @property
    def fitted(self) -> Calibration: ...

    def loss(self, calibration: Calibration | None) -> float: ...

    def unseen_loss(self) -> float:
        """What `fitted` would lose on rows that it was not fitted to."""


@dataclass(frozen=True)
class Recalibration:
    kind: Kind
    is_stated: bool
    """Whether the values are probabilities. If not, the share of rows below each stands in."""
    correction: Calibration | None = None
    """What undoes oversampling, unless the other tool has plainly done that already."""
    calibration: Calibration | None = None

    @classmethod
    def of(cls, kind: Kind, values: FloatArray) -> Self:
        """Of the values, the least and the greatest are enough."""
        are_chances = kind == "scores" and bool(values.min() >= 0 and values.max() <= 1)
        return cls(kind, are_chances or kind == "probabilities")

    def learned(self, evidence: Evidence, terms: Terms) -> Self:
        if not self.is_stated:
            return replace(self, calibration=evidence.fitted)
        correction = None
        if evidence.shift:
            correction = min((shifted_odds(evidence.shift), None), key=evidence.loss)
        if terms.payoff and evidence.unseen_loss() + _CLEARLY_BETTER < evidence.loss(correction):
            return replace(self, correction=correction, calibration=evidence.fitted)
        return replace(self, correction=correction)

    def output(self, values: FloatArray, probabilities: Callable[[], FloatArray]) -> Output:
        """What is measured, which no calibration may improve."""
        stated = mapped(probabilities(), self.correction) if self.is_stated else None
        return Output(values if self.kind == "scores" else None, stated)

    def acted_on(self, probabilities: FloatArray) -> FloatArray:
        return mapped(probabilities, self.calibration or self.correction)

    def scale(self, terms: Terms) -> Scale:
        cutoff = 1.0 if self.kind == "labels" else terms.cutoff
        return Scale(cutoff, is_shown=bool(self.correction or self.calibration))


def as_probabilities(values: FloatArray) -> FloatArray:
    return both_classes(values) if values.ndim == 1 else values


def mapped(probabilities: FloatArray, calibration: Calibration | None) -> FloatArray:
    return calibration.apply(probabilities) if calibration else probabilities


def summed_loss(actual: IntArray, probabilities: FloatArray, weights: FloatArray) -> float:
    return float(-np.sum(weights * logarithm(given_to_truth(actual, probabilities))))


def rows_per_weight(rows: int, weight: float, *, has_fractions: bool) -> float:
    """Whole numbers count rows. Other weights say only how much one row matters beside another."""
    return rows / weight if has_fractions else 1.0
