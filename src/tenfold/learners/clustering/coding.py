"""Mixed columns as standard numbers and flags, for clustering."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.learners.clustering.rulers import Ruler
from tenfold.models.design import Design
from tenfold.models.mixture import Mixture
from tenfold.models.schema import Schema

_MOST_FLAGS, _MOST_FLAGS_PER_COLUMN, _LEAST_FLAGS_PER_COLUMN = 1000, 50, 8
_LEAST_FLAGGED_SHARE = 0.005
# Rarer blanks say too little about a segment, and are only left out.
_TELLING_BLANKS = 0.02
# The largest float is some programs' mark for a blank. Differences from it would overflow.
_LARGEST = 1e305


@dataclass(frozen=True)
class Coding:
    """A row's statistics are its numbers, their squares, which of them count, and its flags.

    A number does not count where it is blank or an outlier, and is then 0. A flag stands for a
    category, for one value of a number that has only two, or for a number's being blank or not.
    """

    rulers: dict[int, Ruler]
    """By slot."""
    categories: tuple[tuple[int, float], ...]
    """The slot and the value of each category's flag."""
    often_blank: IntArray
    """Positions among the rulers."""

    @classmethod
    def of(cls, schema: Schema, rows: FloatArray) -> Self:
        rulers: dict[int, Ruler] = {}
        categories, often_blank = [], []
        room = _MOST_FLAGS // max(1, int(np.count_nonzero(schema.levels)))
        most = int(np.clip(room, _LEAST_FLAGS_PER_COLUMN, _MOST_FLAGS_PER_COLUMN))
        for slot in schema.first_slots.values():
            values = np.sort(rows[np.abs(rows[:, slot]) < _LARGEST, slot])
            is_gappy = _TELLING_BLANKS <= 1 - len(values) / len(rows) < 1
            distinct = len(np.unique(values))
            if schema.levels[slot] or (distinct <= 2 and not (distinct == 1 and is_gappy)):
                categories += [(slot, value) for value in _common(values, most)]
                continue
            often_blank += [len(rulers)] * is_gappy
            rulers[slot] = Ruler.of(values) if distinct > 1 else Ruler.around(values[0])
        return cls(rulers, tuple(categories), np.array(often_blank, np.int64))

    @property
    def numbers(self) -> int:
        return len(self.rulers)

    @cached_property
    def flag_slots(self) -> IntArray:
        """Flags of one slot exclude each other."""
        design = self._unweighted.design
        return np.concatenate([design.category_slots, *[design.ramp_slots[self.often_blank]] * 2])

    @cached_property
    def siblings(self) -> FloatArray:
        """Flags by flags: 1 where they are of one slot."""
        return np.equal.outer(self.flag_slots, self.flag_slots).astype(float)

    @cached_property
    def least_variances(self) -> FloatArray:
        return np.array([ruler.least_variance for ruler in self.rulers.values()])

    def outliers(self, rows: FloatArray) -> BoolArray:
        """Rows by numbers."""
        found = np.zeros((len(rows), self.numbers), bool)
        for at, (slot, ruler) in enumerate(self.rulers.items()):
            scaled = ruler.scaled(rows[:, slot])
            found[:, at] = (scaled < ruler.low) | (scaled > ruler.high)
        return found

    def statistics(self, rows: FloatArray) -> FloatArray:
        numbers, blank, flags = np.hsplit(self._unweighted.terms(rows), self._borders[:2])
        counted = (1 - blank) * ~self.outliers(rows)
        numbers, blank = numbers * counted, blank[:, self.often_blank]
        return np.hstack([numbers, numbers**2, counted, flags, blank, 1 - blank])

    def parted(self, statistics: FloatArray) -> list[FloatArray]:
        """The four sorts of statistics, or of their sums or weights."""
        borders = [0, *self._borders, None]
        return [statistics[:, start:end] for start, end in pairwise(borders)]

    def form(self, weights: FloatArray, biases: FloatArray) -> Mixture:
        """From weights that are components by statistics. An outlier counts as the nearest end."""
        numbers, squares, counted, flags = self.parted(weights)
        categories = len(self.categories)
        flags, blank, filled = np.hsplit(flags, [categories, categories + len(self.often_blank)])
        counted = counted.copy()
        counted[:, self.often_blank] += filled - blank
        linear = np.hstack([numbers, -counted, flags]).T.copy()
        squared = np.zeros(linear.shape)
        squared[: self.numbers] = squares.T
        biases = biases + counted.sum(axis=1) + blank.sum(axis=1)
        return replace(self._unweighted, linear=linear, squared=squared, biases=biases)

    @property
    def _borders(self) -> list[int]:
        return [self.numbers, 2 * self.numbers, 3 * self.numbers]

    @cached_property
    def _unweighted(self) -> Mixture:
        slots = np.array(list(self.rulers), np.int64)
        ramps = [(r.centre, r.deviation, r.low, r.high) for r in self.rulers.values()]
        centres, deviations, lows, highs = np.array(ramps).reshape(-1, 4).T
        flagged, values = np.array(self.categories).reshape(-1, 2).T
        lows, highs = (lows - centres) / deviations, (highs - centres) / deviations
        flags = (slots, flagged.astype(np.int64), values)
        design = Design(slots, centres, centres, 1 / deviations, lows, highs, *flags)
        skewed = [(slot, *r.logarithm) for slot, r in self.rulers.items() if r.logarithm]
        logged, origins, widths = np.array(skewed).reshape(-1, 3).T
        none = np.empty(0)
        return Mixture(design, logged.astype(np.int64), origins, widths, none, none, none)


def _common(values: FloatArray, most: int) -> list[float]:
    distinct, counts = np.unique(values, return_counts=True)
    frequent = np.sort(np.argsort(-counts, kind="stable")[:most])
    common = frequent[counts[frequent] >= _LEAST_FLAGGED_SHARE * len(values)]
    return [float(value) for value in distinct[common]]
