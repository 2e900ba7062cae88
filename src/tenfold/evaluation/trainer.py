"""One learner on one split: all that a worker of a cluster is sent, and all that it does."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.cluster.one_thread import one_thread
from tenfold.errors import TenfoldError
from tenfold.evaluation.predictions import BASELINE
from tenfold.learners.algorithm import Algorithm
from tenfold.learners.calendar_parts import without_idle_calendar
from tenfold.learners.enrichment import in_true_shares
from tenfold.learners.sampling import Sample
from tenfold.learners.spending import Spending
from tenfold.learners.training import Training
from tenfold.models.forms import Form

if TYPE_CHECKING:
    from tenfold.preparation.folds import InFolds

# No learner's name can be empty.
SPEND = ""
_ANSWERED_AT_ONCE = 2**17


@dataclass(frozen=True)
class Task:
    learner: str
    sample: Sample
    test: IntArray
    keeps_form: bool


@dataclass(frozen=True)
class Fit:
    seconds: float
    answers: FloatArray | None = None
    form: Form | None = None
    failure: str | None = None


@dataclass(frozen=True)
class Trainer:
    known: Training
    algorithms: Mapping[str, Algorithm]
    spent: FloatArray | None
    in_folds: "InFolds | None"

    def run(self, task: Task) -> Fit:
        with one_thread():
            started, answers = time.thread_time(), None
            try:
                form = self._fitted(task.learner, task.sample)
                if len(task.test):
                    answers = self._answers(form, task.test)
            except Exception as error:  # One learner's fault must not cost the others' results.
                cause = "" if isinstance(error, TenfoldError) else f"{type(error).__name__}: "
                failure = cause + " ".join(str(error).split())[:300]
                return Fit(time.thread_time() - started, failure=failure)
            return Fit(time.thread_time() - started, answers, form if task.keeps_form else None)

    def _fitted(self, learner: str, sample: Sample) -> Form:
        if learner == SPEND:
            assert self.spent is not None
            spending = replace(self.known, actual=self.spent, classes=0)
            return Spending().fit(spending.take(sample.rows))

        def learn(training: Training) -> Form:
            form = self.algorithms[learner].fit(without_idle_calendar(training))
            if sample.true_shares is None:
                return form
            return in_true_shares(form, training.mean, sample.true_shares)

        # The baseline is what any model must beat, so no recipe may thin its rows.
        if self.in_folds is None or learner == BASELINE:
            return learn(self.known.take(sample.rows))
        return self.in_folds.fit(sample.rows, learn)

    def _answers(self, form: Form, rows: IntArray) -> FloatArray:
        blocks = np.split(rows, range(_ANSWERED_AT_ONCE, len(rows), _ANSWERED_AT_ONCE))
        answers = np.concatenate([form.predict(self.known.rows.take(b, axis=0)) for b in blocks])
        if not np.isfinite(answers).all():
            raise TenfoldError("Its answers are not finite. Look for extreme values.")
        return answers
