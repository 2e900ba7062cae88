"""Frequent itemsets, split into the two sides of confident rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tenfold.arrays import BoolArray, IntArray
from tenfold.patterns.mining.listing import Itemsets, hold_any
from tenfold.patterns.mining.lookup import Counts, Keys
from tenfold.patterns.thresholds import Thresholds


@dataclass(frozen=True)
class Splits:
    """Rules of one shape: a row of item codes for each side, and the three counts."""

    antecedents: IntArray
    consequents: IntArray
    counts: IntArray
    antecedent_counts: IntArray
    consequent_counts: IntArray

    @property
    def all_counts(self) -> tuple[IntArray, IntArray, IntArray]:
        return self.counts, self.antecedent_counts, self.consequent_counts

    def take(self, rows: BoolArray | IntArray) -> "Splits":
        return Splits(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Splitting:
    """The left side holds one of `antecedents`, and the right side only `consequents`."""

    thresholds: Thresholds
    max_consequent: int
    antecedents: BoolArray | None
    consequents: BoolArray | None
    non_redundant: bool

    def rules(self, found: Sequence[Itemsets], counts: Counts) -> Iterator[Splits]:
        for sets in found:
            for splits in self._moved_right(sets, counts.keys(sets.codes), (), counts):
                if self.antecedents is not None:
                    splits = splits.take(hold_any(splits.antecedents, self.antecedents))
                yield _without_redundant(splits, counts) if self.non_redundant else splits

    def _moved_right(
        self, sets: Itemsets, left_keys: Keys, right: tuple[int, ...], counts: Counts
    ) -> Iterator[Splits]:
        """The rules with one more item on the right, and then theirs.

        Moving an item to the right never raises the confidence, so only confident rules go on.
        """
        if len(right) >= min(self.max_consequent, sets.length - 1):
            return
        for place in range(right[-1] + 1 if right else 0, sets.length):
            keys = left_keys - counts.keys(sets.codes[:, place : place + 1])
            left_counts = counts.of(keys)
            kept = self.thresholds.is_confident(sets.counts, left_counts)
            if self.consequents is not None:
                kept &= self.consequents[sets.codes[:, place]]
            if kept.any():
                confident, places = sets.take(kept), (*right, place)
                left, moved = np.delete(confident.codes, places, axis=1), confident.codes[:, places]
                right_counts = counts.of(counts.keys(moved))
                yield Splits(left, moved, confident.counts, left_counts[kept], right_counts)
                yield from self._moved_right(confident, keys[kept], places, counts)


def _without_redundant(splits: Splits, counts: Counts) -> Splits:
    """A rule is redundant when a part of its left side gives the same right side as surely."""
    length = splits.antecedents.shape[1]
    for size in range(length - 1, 0, -1):
        for places in combinations(range(length), size):
            if not len(splits.counts):
                return splits
            keys = counts.keys(splits.antecedents[:, places])
            left, both = counts.of(keys), counts.of(keys + counts.keys(splits.consequents))
            splits = splits.take(splits.counts * left > both * splits.antecedent_counts)
    return splits
