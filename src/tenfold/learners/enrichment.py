"""Over- and under-sampling of training rows, undone in the probabilities."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.algorithm import Algorithm
from tenfold.learners.training import Training
from tenfold.models.combined import Calibrated, Scaling
from tenfold.models.forms import Form, logarithm

Sampling: TypeAlias = Literal["over", "under"]


def in_true_shares(form: Form, learned: FloatArray, true: FloatArray) -> Calibrated:
    """A model that was fitted on classes in the `learned` shares, corrected by Bayes' rule."""
    return Calibrated(form, Scaling(1.0, logarithm(true) - logarithm(learned)))


@dataclass(frozen=True)
class Enriched(Algorithm):
    algorithm: Algorithm
    sampling: Sampling
    ratio: float
    """The rows of the rarest class, at least, for each row of the most common."""

    def fit(self, training: Training) -> Calibrated:
        enriched = training.take(self._rows(training))
        return in_true_shares(self.algorithm.fit(enriched), enriched.mean, training.mean)

    def _rows(self, training: Training) -> IntArray:
        classes, sizes = np.unique(training.labels, return_counts=True)
        if self.sampling == "over":
            wanted = np.maximum(sizes, round(sizes.max() * self.ratio))
        else:
            wanted = np.minimum(sizes, round(sizes.min() / self.ratio))
        random = training.random()
        # Cycling through a shuffled class copies every row as often as any other.
        samples = [
            np.resize(random.permutation(np.flatnonzero(training.labels == label)), count)
            for label, count in zip(classes, wanted, strict=True)
        ]
        return np.sort(np.concatenate(samples))
