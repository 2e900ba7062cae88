"""A metric's value together with each row's pull on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray


@dataclass(frozen=True)
class Figure:
    """The influences sum to 0, and their squares sum to the value's variance.

    A row's influence is its weight times the value's derivative by that weight. It is computed on
    demand, because tuning and per-fold reports need only values.
    """

    value: float
    influence: Callable[[], FloatArray]

    def __sub__(self, other: "Figure") -> "Figure":
        return Figure(self.value - other.value, lambda: self.influence() - other.influence())


def dot(first: FloatArray, second: FloatArray) -> FloatArray:
    """Along the last axis. BLAS would wake its threads, whose number changes the sum."""
    return np.asarray(np.einsum("...i,...i", first, second))


def weighted_mean(values: FloatArray, weights: FloatArray) -> Figure:
    total = float(weights.sum()) or math.nan
    value = float(dot(weights, values)) / total

    def influence() -> FloatArray:
        pulls = (values - value) / total
        pulls *= weights
        return pulls

    return Figure(value, influence)


def average(figures: Sequence[Figure]) -> Figure:
    """The plain mean of figures that were measured on the same rows."""
    return Figure(
        float(np.mean([figure.value for figure in figures])),
        lambda: np.mean([figure.influence() for figure in figures], axis=0),
    )
