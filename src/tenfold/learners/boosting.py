"""Gradient boosting that sizes itself to the training rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tenfold.learners.algorithm import Algorithm, setting
from tenfold.learners.growing.binning import Binned
from tenfold.learners.growing.parts import Rules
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
_ENOUGH_HELD_OUT, _MOST_INNER_FOLDS = 1200, 3
# The final fit has a quarter more rows than a pilot, and takes smaller steps: both want more.
_FURTHER = 1.25
# Among this many measurements, cuts at random places often do better than the best cuts.
_MANY_NUMBERS, _MANY_VALUES = 16, 8
# Once classes are all but told apart, the loss falls for ever by amounts that change nothing.
_LEAST_LOSS_THAT_COUNTS = 0.4


class _Pilot(NamedTuple):
    loss: float
    rounds: int
    rules: Rules


@dataclass(frozen=True)
class Boosting(Algorithm):
    """Quick pilots on part of the rows find the size; all rows are then fitted in small steps."""

    trees: int | None = setting(None, 1, 100_000)
    leaves: int | None = setting(None, 2, 4096, searched=(3, 200))
    max_depth: int | None = setting(None, 1, 10_000)
    learning_rate: float | None = setting(None, 1e-4, 1.0, searched=(0.02, 0.12))
    min_leaf: int | None = setting(None, 1, 10**9, searched=(2, 100))
    penalty: float = setting(1.5, 0.0, 1e9, searched=(0.1, 50))
    column_share: float = setting(0.6, 0.01, 1.0, searched=(0.15, 1))

    def fit(self, training: Training) -> Trees:
        binned, rules, rounds = Binned.of(training), self._rules(training), self.trees
        rate = self.learning_rate or (0.1 if _evidence(training) > 5000 else 0.07)
        if not (self.leaves and rounds):
            pilot = self._best_pilot(training, binned, rules)
            rules = pilot.rules
            rounds = rounds or max(1, round(pilot.rounds * _FURTHER * _PILOT_RATE / rate))
        return Booster(training, binned, rules, float(rate)).fit(rounds)

    def _rules(self, training: Training) -> Rules:
        return Rules(
            leaves=self.leaves or _LEAVES_TRIED[0],
            max_depth=self.max_depth or self.leaves or _LEAVES_TRIED[-1],
            min_leaf=self.min_leaf or int(np.clip(len(training) // 25, 1, 10)),
            penalty=float(self.penalty),
            column_share=float(self.column_share),
            category_rows=5,
            category_penalty=5.0,
            # The best subset of m categories gains about 2m/π by chance.
            optimism=2 / np.pi,
        )

    def _best_pilot(self, training: Training, binned: Binned, first: Rules) -> _Pilot:
        """Try larger trees for as long as they do no worse."""
        wanted = _ENOUGH_HELD_OUT * _PILOT_PARTS // _evidence(training)
        splits = training.inner_folds(_PILOT_PARTS, min(wanted, _MOST_INNER_FOLDS))
        if not splits:
            return _Pilot(np.inf, 1, first)
        floor = _LEAST_LOSS_THAT_COUNTS * len(splits) if training.classes > 2 else 0.0

        def tried(rules: Rules) -> _Pilot:
            losses = _watch(
                [Booster(training, binned, rules, _PILOT_RATE, s) for s in splits], floor
            )
            return _Pilot(min(losses), int(np.argmin(losses)) + 1, rules)

        best = tried(first)
        if _has_many_numbers(training):
            best = min(best, tried(first._replace(at_random=True)))
        for leaves in () if self.leaves else _LEAVES_TRIED[1:]:
            earlier, found = best, tried(best.rules._replace(leaves=leaves))
            if found.loss > earlier.loss * (1 + 3 * _NOISE):
                break
            best, gained = found, 1 - found.loss / (earlier.loss or 1)
            if leaves >= _LARGE and (
                gained < _CLEAR_GAIN or len(training) < _ROWS_PER_LEAF * leaves
            ):
                break
        # Small trees may have missed a pattern that only exact cuts in large ones can follow.
        if best.rules.at_random and best.rules.leaves >= _LARGE:
            return min(best, tried(best.rules._replace(at_random=False)))
        return best


def _evidence(training: Training) -> int:
    return len(training) * max(1, training.classes - 1)


def _has_many_numbers(training: Training) -> bool:
    ordered = np.sort(training.rows[:500, training.levels == 0], axis=0)
    values = 1 + (np.diff(ordered, axis=0) > 0).sum(axis=0)
    return bool((values >= _MANY_VALUES).sum() >= _MANY_NUMBERS)


def _watch(boosters: list[Booster], floor: float) -> list[float]:
    """The held-out loss after each round, until it stops falling."""
    losses: list[float] = []
    while len(losses) < _MOST_PILOT_ROUNDS:
        losses += np.sum([booster.watch(_ROUNDS_AT_ONCE) for booster in boosters], axis=0).tolist()
        earlier = min(losses[:-_PATIENCE], default=np.inf)
        if earlier - min(losses[-_PATIENCE:]) <= _NOISE * max(losses[-1], floor):
            break
    return losses
