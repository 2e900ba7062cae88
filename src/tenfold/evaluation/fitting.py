"""The one resampling loop: every learner on every split, side by side."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from tenfold.arrays import FloatArray
from tenfold.cluster import Pool
from tenfold.cluster.one_thread import one_thread
from tenfold.evaluation.trainer import SPEND, Fit, Task, Trainer
from tenfold.learners.sampling import Sample
from tenfold.models.forms import Form
from tenfold.splits import Split

Progress: TypeAlias = Callable[[int, int], None]
"""Told how many fits are done, and how many there are."""

# Results are taken in order, so other threads need this many quick fits to outlast a slow one.
_AHEAD_PER_THREAD = 16


@dataclass
class Fits:
    """One learner's results, by the number of the split."""

    answers: dict[int, FloatArray] = field(default_factory=dict)
    forms: dict[int, Form] = field(default_factory=dict)
    seconds: float = 0.0
    failure: str | None = None

    def add(self, number: int, fit: Fit) -> None:
        self.seconds += fit.seconds
        self.failure = self.failure or fit.failure
        if fit.answers is not None:
            self.answers[number] = fit.answers
        if fit.form is not None:
            self.forms[number] = fit.form


@dataclass(frozen=True)
class Fitter:
    trainer: Trainer
    pool: Pool
    progress: Progress | None

    def fit(self, splits: Sequence[Split], limit: int, kept: Collection[int]) -> dict[str, Fits]:
        """Each learner's answers on every split's test rows, and its models of the `kept` ones."""
        samples = self._samples(splits, limit)
        results = {name: Fits() for name in samples}
        order = list(_mixed(list(results), len(splits)))
        started: deque[int] = deque()

        def tasks() -> Iterator[Task]:
            for place, (name, number) in enumerate(order):
                if results[name].failure is None:
                    started.append(place)
                    yield Task(name, samples[name][number], splits[number].test, number in kept)

        ahead = _AHEAD_PER_THREAD * self.pool.threads
        with one_thread():
            for fit in self.pool.map(Trainer.run, tasks(), self.trainer, ahead=ahead):
                name, number = order[place := started.popleft()]
                results[name].add(number, fit)
                if self.progress:
                    self.progress(place + 1, len(order))
        return results

    def _samples(self, splits: Sequence[Split], limit: int) -> dict[str, list[Sample]]:
        """All learners of a split learn from the same rows, so that they are compared fairly."""
        known = self.trainer.known
        common = [Sample.of(known, split.train, limit) for split in splits]
        samples = dict.fromkeys(self.trainer.algorithms, common)
        if self.trainer.spent is not None:
            responders = (split.train[known.actual[split.train] == 1] for split in splits)
            samples[SPEND] = [Sample.of(known, rows, limit) for rows in responders]
        return samples


def _mixed(learners: Sequence[str], splits: int) -> Iterator[tuple[str, int]]:
    """Every learner on every split, so that neighbouring fits share neither.

    Fits of one learner would compete for the interpreter's lock, and fits on one split would wait
    for its recipe. The slowest learners, which come last in a lineup, start each turn.
    """
    for turn in range(splits):
        for offset, learner in enumerate(reversed(learners)):
            yield learner, (turn - offset - 1) % splits
