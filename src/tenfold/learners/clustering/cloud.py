"""Rows to cluster, both as statistics for likelihoods and as points for distances."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.learners.clustering.coding import Coding

_MOST_DIMENSIONS = 64
_DONORS = 500
_WEAK_CORRELATION = 0.15
# Any category splits the rows cleanly, which means nothing unless another column agrees.
_UNRELATED_WEIGHT = 0.25


@dataclass(frozen=True)
class Cloud:
    coding: Coding
    statistics: FloatArray
    points: FloatArray
    """Complete, centred and of bounded width."""
    flag_weights: FloatArray
    """What a flag counts for in a distance, beside a standard number's 1."""
    is_related: bool
    """Whether any two columns move together."""

    @classmethod
    def of(cls, coding: Coding, rows: FloatArray, seed: int) -> Self:
        """`rows` are in random order."""
        random = np.random.default_rng(seed)
        statistics = coding.statistics(rows)
        numbers, _, counted, flags = coding.parted(statistics)
        slots = np.append(list(coding.rulers), coding.flag_slots)
        related = _related(np.hstack([numbers, flags]), slots)
        weights = np.where(related[coding.numbers :], 1, _UNRELATED_WEIGHT)
        weights[len(coding.categories) :] *= 0.7
        filled = _filled(_unrounded(numbers, counted, random), counted, flags * weights)
        points = np.hstack([filled, flags * weights])
        points -= points.mean(axis=0)
        if points.shape[1] > _MOST_DIMENSIONS:
            points = principal_components(points, _MOST_DIMENSIONS)
        return cls(coding, statistics, points, weights, bool(related.any()))

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def products(self) -> FloatArray:
        """The mean product of every two numbers."""
        numbers = self.coding.parted(self.statistics)[0]
        return numbers.T @ numbers / len(self)

    @cached_property
    def gaps(self) -> float:
        """The share of the numbers that are blank or outliers."""
        return 1 - float(self.coding.parted(self.statistics)[2].mean())

    def take(self, rows: IntArray | BoolArray | slice) -> Self:
        return replace(
            self, statistics=self.statistics[rows].copy(), points=self.points[rows].copy()
        )


def principal_components(points: FloatArray, count: int) -> FloatArray:
    """Centred points along the directions in which they spread most."""
    directions = np.linalg.eigh(points.T @ points)[1][:, ::-1][:, :count]
    components: FloatArray = points @ directions
    return components


def _related(terms: FloatArray, slots: IntArray) -> BoolArray:
    """For each term, whether its slot correlates with another by more than chance would give."""
    centred = terms - terms.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    apart = slots[:, None] != slots
    # In standard errors, which the largest of so many correlations passes once in a hundred.
    chance = np.sqrt(2 * np.log(max(1, apart.sum() / 2)) + 7)
    least = max(_WEAK_CORRELATION, np.tanh(chance / np.sqrt(max(1, len(terms) - 3))))
    strong = (np.abs(centred.T @ centred) * apart > least).any(axis=1)
    return np.isin(slots, slots[strong])


def _unrounded(numbers: FloatArray, counted: FloatArray, random: np.random.Generator) -> FloatArray:
    """Tied values are spread halfway to their neighbours: between 1 and 2 orders is no gap."""
    spread = numbers.copy()
    for column in range(numbers.shape[1]):
        rows = np.flatnonzero(counted[:, column])
        levels, places, ties = np.unique(
            numbers[rows, column], return_inverse=True, return_counts=True
        )
        if len(levels) > 1:
            steps = np.diff(levels)
            below, above = np.append(steps[0], steps), np.append(steps, steps[-1])
            # Beside a step far wider than its other one, a value does border on a gap.
            below, above = (np.minimum(a, 3 * b) for a, b in ((below, above), (above, below)))
            moves = random.uniform(-below[places], above[places]) / 2
            spread[rows, column] += moves * (ties[places] > 1)
    return spread


def _filled(numbers: FloatArray, counted: FloatArray, flags: FloatArray) -> FloatArray:
    """A gap takes the value of a similar row. Means would make clumps that are not there."""
    gappy = np.flatnonzero(~counted.all(axis=1))
    if not len(gappy):
        return numbers
    donors = np.argsort(-counted.sum(axis=1), kind="stable")[:_DONORS]
    offered, has = numbers[donors], counted[donors]
    # A donor's own gap is as far from a row as a standard number is on average.
    theirs = np.hstack([-2 * offered, offered**2 + 1 - has, -2 * flags[donors]])
    distances = np.hstack([numbers[gappy], counted[gappy], flags[gappy]]) @ theirs.T
    distances += np.square(flags[donors]).sum(axis=1)
    filled = numbers.copy()
    for column in np.flatnonzero(~counted.all(axis=0)):
        lacking = counted[gappy, column] == 0
        nearest = np.where(has[:, column] > 0, distances[lacking], np.inf).argmin(axis=1)
        filled[gappy[lacking], column] = offered[nearest, column]
    return filled
