"""The sample that stands for the training rows of a large table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError
from tenfold.learners.training import Training

# The time of a fit goes with its rows, its columns and its classes together.
_AFFORDABLE = 12_000_000
_FEWEST_ROWS, _MOST_ROWS = 100_000, 300_000
_LEAST_GIVEN_PER_CLASS = 10


def row_limit(known: Training, given: int | None) -> int:
    """The most rows that one fit learns from."""
    classes = max(2, known.classes)
    if given is None:
        affordable = round(_AFFORDABLE // (max(1, len(known.levels)) * classes), -4)
        return int(np.clip(affordable, _FEWEST_ROWS, _MOST_ROWS))
    if given < (least := _LEAST_GIVEN_PER_CLASS * classes):
        raise TenfoldError(f"--train-rows is {given}. Give {least} or more.")
    return given


@dataclass(frozen=True)
class Sample:
    rows: IntArray
    true_shares: FloatArray | None = None
    """Each class's share of the rows that were drawn from. None unless the mix has changed."""

    @classmethod
    def of(cls, known: Training, rows: IntArray, limit: int) -> Self:
        """Half of the room goes to the classes by their size, and the other half evenly.

        A row of a rare class says far more than one of a common class, yet a common class must
        not dwindle to the size of many rare ones.
        """
        if len(rows) <= limit:
            return cls(rows)
        strata = known.strata[rows]
        sizes = np.bincount(strata)
        counts = sizes * (limit // 2) // len(rows)
        counts += even_shares(sizes - counts, limit - int(counts.sum()))
        drawn = rows[np.sort(draw(strata, counts, known.random()))]
        if not known.classes:
            return cls(drawn)
        weights = np.bincount(strata, known.weights[rows], known.classes)
        return cls(drawn, weights / weights.sum())


def even_shares(sizes: IntArray, room: int) -> IntArray:
    """As many of each stratum as of any other. What a small one cannot fill goes to the rest."""
    ascending = np.sort(sizes)
    each = (room - (ascending.cumsum() - ascending)) // np.arange(len(sizes), 0, -1)
    counts: IntArray = np.minimum(sizes, max(1, each.max()))
    return counts


def draw(strata: IntArray, counts: IntArray, random: np.random.Generator) -> IntArray:
    """The positions of `counts` rows of each stratum."""
    return np.concatenate(
        [
            random.choice(np.flatnonzero(strata == stratum), count, replace=False)
            for stratum, count in enumerate(counts)
        ]
    )
