"""Any amounts, added up from the highest score down."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.metrics.thresholds import ThresholdTable, ends_of_ties

Scored: TypeAlias = tuple[FloatArray, Sequence[FloatArray]]
"""Scores, and the amounts to add up in their order."""


def merged_ties(scores: FloatArray, amounts: Sequence[FloatArray]) -> FloatArray:
    """The distinct scores from high to low, and under them each amount's total at that score."""
    if len(scores) and scores.min() == scores.max():
        return np.array([[scores[0]], *([amount.sum()] for amount in amounts)])
    order = np.argsort(scores)[::-1].copy()
    ranked = np.empty((1 + len(amounts), len(order)))
    for row, values in zip(ranked, (scores, *amounts), strict=True):
        np.take(values, order, out=row, mode="clip")
    ends = ends_of_ties(ranked[0])
    if len(ends) == len(order):
        return ranked
    totals = np.add.reduceat(ranked[1:], np.append(0, ends[:-1] + 1), axis=1)
    return np.vstack([ranked[0, ends], totals])


def middles(scores: FloatArray, amounts: FloatArray) -> FloatArray:
    """For each row, the amount at lower scores and half of that at its own."""
    tie = np.unique(scores, return_inverse=True)[1]
    tied = np.bincount(tie, amounts)
    return np.asarray((tied.cumsum() - tied / 2)[tie])


@dataclass(frozen=True)
class Running:
    """Each amount's total over the rows with `score >= cutoff`, from high cutoffs to low."""

    cutoffs: FloatArray
    sums: FloatArray
    """Amounts by cutoffs."""

    @classmethod
    def of(cls, scores: FloatArray, amounts: Sequence[FloatArray]) -> "Running":
        return cls.nobody(len(amounts)).continued(merged_ties(scores, amounts))

    @classmethod
    def nobody(cls, amounts: int) -> Self:
        return cls(np.array([np.inf]), np.zeros((amounts, 1)))

    @classmethod
    def joined(cls, stretches: Sequence["Running"]) -> Self:
        """Of stretches that each begin where the last one ended."""
        cutoffs = [stretches[0].cutoffs[:1], *(each.cutoffs[1:] for each in stretches)]
        sums = [stretches[0].sums[:, :1], *(each.sums[:, 1:] for each in stretches)]
        return cls(np.concatenate(cutoffs), np.hstack(sums))

    @property
    def table(self) -> ThresholdTable:
        """Where the amounts are the weights of positives and of negatives."""
        return ThresholdTable(self.cutoffs, *self.sums)

    def continued(self, lower: FloatArray) -> "Running":
        """The stretch from this one's last cutoff on through the `merged_ties` of lower scores."""
        sums = np.zeros((len(self.sums), 1 + lower.shape[1]))
        np.cumsum(lower[1:], axis=1, out=sums[:, 1:])
        sums += self.sums[:, -1:]
        return Running(np.append(self.cutoffs[-1], lower[0]), sums)

    def take(self, rows: IntArray) -> "Running":
        return Running(self.cutoffs[rows], self.sums[:, rows])
