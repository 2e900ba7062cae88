"""Gradient boosting that sizes itself to the training rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tenfold.learners.algorithm import Algorithm, setting
from tenfold.learners.growing.binning import Binned
from tenfold.learners.growing.parts import DEEPEST, Rules
from tenfold.learners.growing.rounds import Booster
from tenfold.learners.training import Training
from tenfold.models.trees import Trees

_LEAVES_TRIED = (4, 16, 64, 256)
# Past large trees, still larger ones are tried only after a clear gain, and with rows to fill them.
_LARGE, _CLEAR_GAIN, _ROWS_PER_LEAF = 64, 0.005, 80
_PILOT_RATE = 0.3
_PILOT_PARTS = 5
_MOST_PILOT_ROUNDS = 200
_PATIENCE, _ROUNDS_AT_ONCE = 5, 3
# A relative change of the held-out loss below this is taken for noise.
_NOISE = 1e-3
# A small table is piloted on several inner folds, until about this many rows were held out.
_ENOUGH_HELD_OUT = 1200
# The final fit has a quarter more rows than a pilot, and takes smaller steps: both want more.
_FURTHER = 1.25
# Among this many measurements, cuts at random places often do better than the best cuts.
_MANY_NUMBERS, _MANY_VALUES = 16, 8
# Once classes are all but told apart, the loss falls for ever by amounts that change nothing.
_LEAST_LOSS_THAT_COUNTS = 0.4
# On a large table the final fit may take this many steps of one row through one tree, of which a
# tree with eight times the leaves needs about twice as many. Pilots then get part of the rows.
_AFFORDABLE_STEPS, _FEWEST_ROUNDS = 220e6, 30
_PILOT_EVIDENCE, _LEAST_PILOT_SHARE = 75_000, 1 / 6
# The rounds that help grow about as this power of the rows.
_GROWTH_OF_ROUNDS = 0.3
_HIGHEST_RATE = 0.25


class _Size(NamedTuple):
    loss: float
    leaves: int
    rounds: int
    at_random: bool = False


@dataclass(frozen=True)
class Boosting(Algorithm):
    """Quick pilots on part of the rows find the size; all rows are then fitted in small steps."""

    trees: int | None = setting(None, 1, 100_000)
    leaves: int | None = setting(None, 2, 4096, searched=(3, 200))
    max_depth: int | None = setting(None, 1, 64)
    learning_rate: float | None = setting(None, 1e-4, 1.0, searched=(0.02, 0.12))
    min_leaf: int | None = setting(None, 1, 10**9, searched=(2, 100))
    penalty: float = setting(1.5, 0.0, 1e9, searched=(0.1, 50))
    column_share: float = setting(0.6, 0.01, 1.0, searched=(0.15, 1))

    def fit(self, training: Training) -> Trees:
        binned, rules = Binned.of(training), self._rules(training)
        trees_a_round = max(1, training.classes - 1)
        rate = self.learning_rate or (0.1 if len(training) * trees_a_round > 5000 else 0.07)
        leaves, trees = self.leaves, self.trees
        if not (leaves and trees):
            size = self._pilot(training, binned, rules)
            leaves, rules = size.leaves, rules._replace(at_random=size.at_random)
            if not trees:
                leaves, trees, rate = self._schedule(training, size, rate)
        return Booster(training, binned, rules._replace(leaves=leaves), rate).fit(max(1, trees))

    def _schedule(self, training: Training, size: _Size, rate: float) -> tuple[int, int, float]:
        """The leaves, rounds and rate. Fewer rounds than are wanted must each do more."""
        further = _FURTHER * _pilot_share(training) ** -_GROWTH_OF_ROUNDS
        leaves, wanted = size.leaves, size.rounds * further * _PILOT_RATE / rate
        if self.learning_rate or wanted <= (most := _affordable_rounds(training, leaves)):
            return leaves, round(wanted), rate
        if wanted > 2 * most and leaves < _LARGE and not self.leaves:
            leaves *= 4
        most = _affordable_rounds(training, leaves)
        return leaves, round(most), min(rate * wanted / most, _HIGHEST_RATE)

    def _rules(self, training: Training) -> Rules:
        return Rules(
            leaves=0,
            max_depth=self.max_depth or DEEPEST,
            min_leaf=self.min_leaf or int(np.clip(len(training) // 25, 1, 10)),
            penalty=float(self.penalty),
            column_share=float(self.column_share),
            category_rows=5,
            category_penalty=5.0,
            # The best subset of m categories gains about 2m/π by chance.
            optimism=2 / np.pi,
        )

    def _pilot(self, training: Training, binned: Binned, rules: Rules) -> _Size:
        """Try larger trees for as long as they do no worse."""
        parts = training.parts(_PILOT_PARTS)
        evidence = len(training) * max(1, training.classes - 1)
        wanted = int(np.clip(_ENOUGH_HELD_OUT * _PILOT_PARTS // evidence, 1, 3))
        is_used = training.random().random(len(training)) < _pilot_share(training)
        splits = [
            (np.flatnonzero(~held & is_used), np.flatnonzero(held & is_used))
            for held in (parts == part for part in range(wanted))
            if (held & is_used).any() and (~held & is_used).any()
        ]
        first, *larger = (self.leaves,) if self.leaves else _LEAVES_TRIED
        if not splits:
            return _Size(np.inf, first, 1)
        floor = _LEAST_LOSS_THAT_COUNTS * len(splits) if training.classes > 2 else 0.0

        def tried(leaves: int, at_random: bool) -> _Size:
            sized = rules._replace(leaves=leaves, at_random=at_random)
            boosters = [Booster(training, binned, sized, _PILOT_RATE, split) for split in splits]
            losses = _watch(boosters, floor, _affordable_rounds(training, leaves))
            return _Size(min(losses), leaves, int(np.argmin(losses)) + 1, at_random)

        best = tried(first, False)
        if _has_many_numbers(training):
            best = min(best, tried(first, True))
        for leaves in larger:
            earlier, found = best, tried(leaves, best.at_random)
            if found.loss > earlier.loss * (1 + 3 * _NOISE):
                break
            best, gained = found, 1 - found.loss / (earlier.loss or 1)
            if leaves >= _LARGE and (
                gained < _CLEAR_GAIN or len(training) < _ROWS_PER_LEAF * leaves
            ):
                break
        return best


def _pilot_share(training: Training) -> float:
    if not training.thrifty:
        return 1.0
    evidence = len(training) * max(1, training.classes - 1)
    return float(np.clip(_PILOT_EVIDENCE / evidence, _LEAST_PILOT_SHARE, 1))


def _affordable_rounds(training: Training, leaves: int) -> float:
    if not training.thrifty:
        return np.inf
    trees = training.classes if training.classes > 2 else 1
    return max(_FEWEST_ROUNDS, _AFFORDABLE_STEPS / (len(training) * trees * float(np.cbrt(leaves))))


def _has_many_numbers(training: Training) -> bool:
    ordered = np.sort(training.rows[:500, training.levels == 0], axis=0)
    values = 1 + (np.diff(ordered, axis=0) > 0).sum(axis=0)
    return bool((values >= _MANY_VALUES).sum() >= _MANY_NUMBERS)


def _watch(boosters: list[Booster], floor: float, most: float) -> list[float]:
    """The held-out loss after each round, until it stops falling."""
    losses: list[float] = []
    while len(losses) < min(most, _MOST_PILOT_ROUNDS):
        losses += np.sum([booster.watch(_ROUNDS_AT_ONCE) for booster in boosters], axis=0).tolist()
        earlier = min(losses[:-_PATIENCE], default=np.inf)
        if earlier - min(losses[-_PATIENCE:]) <= _NOISE * max(losses[-1], floor):
            break
    return losses
