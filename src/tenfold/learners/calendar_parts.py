"""A date's month, weekday and hour are learned from only where they show an effect.

They were made by Tenfold, not brought by the user. The weekday of a birth is pure noise, and
trees that are offered noise will use it.
"""

from dataclasses import replace

import numpy as np

from tenfold.learners.training import Training
from tenfold.metrics.distributions import chi_square_p

_SURPRISING = 0.01


def without_idle_calendar(training: Training) -> Training:
    slots = enumerate(training.schema.slots)
    idle = [at for at, slot in slots if slot.part != "value" and not _has_effect(training, at)]
    if not idle:
        return training
    rows = training.rows.copy()
    rows[:, idle] = 0
    return replace(training, rows=rows)


def _has_effect(training: Training, slot: int) -> bool:
    """A χ² test of whether the mean of the target differs between the slot's values."""
    known = ~np.isnan(training.rows[:, slot])
    values, targets = training.rows[known, slot].astype(np.int64), training.targets[known]
    sizes = np.bincount(values)
    outputs = max(1, training.classes - 1)
    freedom = (np.count_nonzero(sizes) - 1) * outputs
    if freedom < 1 or not targets.var(axis=0).any():
        return False
    deviations = targets - targets.mean(axis=0)
    sums = np.array([np.bincount(values, each) for each in deviations.T])
    statistic = outputs * (sums**2 / np.maximum(sizes, 1)).sum() / targets.var(axis=0).sum()
    return chi_square_p(float(statistic), int(freedom)) < _SURPRISING
