"""A matrix that lists the one flag that a row raises among a category's many."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.loops import loop
from tenfold.learners.matrix import Matrix
from tenfold.learners.training import Training
from tenfold.models.design import Design

# A listed flag costs about as much as this many that are spelled out.
_WORTH_LISTING = 10


def matrix_of(
    design: Design, training: Training, dtype: DTypeLike, *, intercept: bool = False
) -> Matrix:
    """The design's terms, after a column of ones for an `intercept`."""
    slots = np.unique(design.category_slots)
    if len(design.category_slots) <= _WORTH_LISTING * len(slots):
        return Matrix(_terms(design, training, dtype, intercept))
    flags = np.empty((len(training), len(slots)), np.int32)
    for place, slot in enumerate(slots):
        own = np.flatnonzero(design.category_slots == slot)
        flag_of_code = np.full(training.levels[slot] + 1, len(design.category_slots), np.int32)
        flag_of_code[design.category_codes[own].astype(np.int64)] = own
        flags[:, place] = flag_of_code.take(training.codes(slot))
    others = replace(design, category_slots=slots[:0], category_codes=slots[:0])
    return _Listed(_terms(others, training, dtype, intercept), flags, len(design.category_slots))


def _terms(design: Design, training: Training, dtype: DTypeLike, intercept: bool) -> FloatArray:
    terms = design.terms(training.rows, dtype)
    return np.insert(terms, 0, 1, axis=1) if intercept else terms


@dataclass(frozen=True)
class _Listed(Matrix):
    flags: IntArray
    """Rows by categories. They follow the other terms, and `count` stands for none."""
    count: int

    def take(self, rows: IntArray) -> Self:
        return type(self)(self.terms.take(rows, axis=0), self.flags.take(rows, axis=0), self.count)

    def times(self, coefficients: FloatArray) -> FloatArray:
        sums = super().times(coefficients[: -self.count])
        table = np.zeros((self.count + 1, *coefficients.shape[1:]), sums.dtype)
        table[:-1] = coefficients[-self.count :]
        _add_to_rows(self.flags, table.reshape(len(table), -1), sums.reshape(len(sums), -1))
        return sums

    def gathered(self, amounts: FloatArray) -> FloatArray:
        return np.concatenate([super().gathered(amounts), self._by_flag(amounts)])

    def products(self, weights: FloatArray) -> FloatArray:
        across = self._by_flag(self.terms * weights[:, None])
        pairs = np.zeros((self.count + 1,) * 2)
        _add_to_pairs(self.flags, np.ascontiguousarray(weights, np.float64), pairs)
        return np.block([[super().products(weights), across.T], [across, pairs[:-1, :-1]]])

    def _by_flag(self, amounts: FloatArray) -> FloatArray:
        table = np.zeros((self.count + 1, *amounts.shape[1:]), amounts.dtype)
        by_row = np.ascontiguousarray(amounts).reshape(len(amounts), -1)
        _add_to_flags(self.flags, by_row, table.reshape(len(table), -1))
        return table[:-1]


@loop
def _add_to_rows(flags: Any, table: Any, sums: Any) -> None:
    for row in range(len(flags)):
        for category in range(flags.shape[1]):
            added, own = table[flags[row, category]], sums[row]
            for column in range(len(own)):
                own[column] += added[column]


@loop
def _add_to_flags(flags: Any, amounts: Any, table: Any) -> None:
    for row in range(len(flags)):
        for category in range(flags.shape[1]):
            added, own = amounts[row], table[flags[row, category]]
            for column in range(len(own)):
                own[column] += added[column]


@loop
def _add_to_pairs(flags: Any, weights: Any, pairs: Any) -> None:
    for row in range(len(flags)):
        for one in range(flags.shape[1]):
            for other in range(flags.shape[1]):
                pairs[flags[row, one], flags[row, other]] += weights[row]
