"""The rows that a learner may see."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.models.schema import Schema
from tenfold.splits import Split, partition

# Quantiles of this many rows place a bin's edge well enough.
_QUANTILE_SAMPLE = 20_000


@dataclass(frozen=True)
class Training:
    schema: Schema
    rows: FloatArray
    """Encoded by the schema."""
    actual: FloatArray
    classes: int
    """How many classes there are; 0 when a number is predicted."""
    weights: FloatArray
    """Their mean is 1, so that the unit of the user's weights changes no penalty."""
    groups: IntArray | None
    """Rows with the same code, such as copies of one row, stay on one side of an inner split."""
    seed: int

    def __len__(self) -> int:
        return len(self.actual)

    @property
    def levels(self) -> IntArray:
        return self.schema.levels

    def take(self, positions: IntArray) -> Self:
        groups = None if self.groups is None else self.groups[positions]
        if groups is None and _has_copies(positions):
            groups = positions
        weights = self.weights[positions]
        return replace(
            self,
            rows=self.rows.take(positions, axis=0),
            actual=self.actual[positions],
            weights=weights / weights.mean(),
            groups=groups,
        )

    def without_columns(self) -> Self:
        """For taking many rows cheaply, where only their outcomes matter."""
        return replace(self, schema=Schema(()), rows=self.rows[:, :0])

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def parts(self, count: int) -> IntArray:
        """The part of an inner split that each row falls in."""
        strata = self.labels if self.classes else None
        return partition(len(self), count, classes=strata, groups=self.groups, seed=self.seed)

    def inner_folds(self, parts: int, wanted: int) -> list[Split]:
        """At least the first of so many folds, unless it has no rows on one side."""
        part_of = self.parts(parts)
        sides = (part_of == part for part in range(min(max(1, wanted), parts)))
        folds = (Split(np.flatnonzero(~held), np.flatnonzero(held)) for held in sides)
        return [fold for fold in folds if len(fold.train) and len(fold.test)]

    def held_out(self, one_in: int) -> BoolArray:
        held: BoolArray = self.parts(one_in) == 0
        return held

    @cached_property
    def labels(self) -> IntArray:
        return self.actual.astype(np.int64)

    @property
    def strata(self) -> IntArray:
        """The classes, or one stratum where a number is predicted."""
        return self.labels if self.classes else np.zeros(len(self), np.int64)

    @cached_property
    def targets(self) -> FloatArray:
        """What a perfect model would answer: rows by classes, or by the one number."""
        return np.eye(self.classes)[self.labels] if self.classes else self.actual[:, None]

    @cached_property
    def mean(self) -> FloatArray:
        """The share of each class, or the mean of the number."""
        return self.weights @ self.targets / len(self)

    @cached_property
    def spread(self) -> float:
        """The deviation of a number to predict, or 1 where it does not vary."""
        return float(np.sqrt(self.weights @ (self.actual - self.mean[0]) ** 2 / len(self))) or 1.0

    @cached_property
    def columns(self) -> FloatArray:
        """Slots by rows."""
        return np.ascontiguousarray(self.rows.T)

    def codes(self, slot: int) -> IntArray:
        """A category's codes, with one more for a value that is unknown."""
        codes: IntArray = np.fmin(self.columns[slot], self.levels[slot]).astype(np.int64)
        return codes

    def sorted_sample(self, slot: int) -> FloatArray:
        """Numbers in a slot, without blanks, for quantiles."""
        values = np.sort(self.columns[slot][self._sampled])
        return values[: values.searchsorted(np.nan)]

    @cached_property
    def _sampled(self) -> IntArray | slice:
        if len(self) <= 2 * _QUANTILE_SAMPLE:
            return slice(None)
        return np.sort(self.random().choice(len(self), _QUANTILE_SAMPLE, replace=False))

    def common_codes(self, slot: int, *, most: int, least_rows: int) -> IntArray:
        """The codes of a category that are frequent enough to learn from, in order."""
        counts = np.bincount(self.codes(slot), minlength=self.levels[slot] + 1)[:-1]
        frequent = np.argsort(-counts, kind="stable")[:most]
        return np.sort(frequent[counts[frequent] >= least_rows])


def _has_copies(positions: IntArray) -> bool:
    return not np.diff(np.sort(positions)).all()
