"""A random search for settings, inside the training rows."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

import numpy as np

from tenfold.learners.algorithm import Algorithm, Range
from tenfold.learners.training import Training
from tenfold.models.forms import Form, logarithm

_PARTS = 4
# A large table is judged on one inner fold, a small one on all.
_ENOUGH_HELD_OUT = 5000


@dataclass(frozen=True)
class Tuned(Algorithm):
    """Tries the defaults and `trials` − 1 other settings, and fits the best."""

    algorithm: Algorithm
    trials: int
    fixed: frozenset[str]
    """The settings that the user gave, which are not searched."""

    def fit(self, training: Training) -> Form:
        candidates = list(dict.fromkeys(self._candidates(training.random())))
        if len(candidates) == 1:
            return self.algorithm.fit(training)
        folds = training.inner_folds(_PARTS, _ENOUGH_HELD_OUT * _PARTS // len(training))
        splits = [(training.take(fold.train), training.take(fold.test)) for fold in folds]

        def loss(candidate: Algorithm) -> float:
            return sum(_loss(candidate.fit(learned), held) for learned, held in splits)

        return min(candidates, key=loss).fit(training)

    def _candidates(self, random: np.random.Generator) -> Iterator[Algorithm]:
        ranges = {
            each.name: each.metadata["range"]
            for each in fields(self.algorithm)
            if "range" in each.metadata and each.name not in self.fixed
        }
        yield self.algorithm
        for _ in range(self.trials - 1):
            drawn = {name: _draw(each, random) for name, each in ranges.items() if each.searched}
            yield replace(self.algorithm, **drawn)


def _draw(allowed: Range, random: np.random.Generator) -> float:
    value = float(np.exp(random.uniform(*np.log(np.array(allowed.searched)))))
    return round(value) if allowed.whole else value


def _loss(form: Form, held: Training) -> float:
    answers = form.predict(held.rows)
    if held.classes:
        return float(-held.weights @ logarithm(answers[np.arange(len(held)), held.labels]))
    return float(held.weights @ (answers[:, 0] - held.actual) ** 2)
