"""How many segments there are, if any."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from tenfold.exploration.segments.agreement import adjusted_rand
from tenfold.exploration.segments.gaps import narrowest_gap
from tenfold.learners.clustering.cloud import Cloud
from tenfold.learners.clustering.components import Components, fit
from tenfold.learners.clustering.kmeans import kmeans, nearest_centres

Structure: TypeAlias = Literal["distinct", "continuous", "none"]

STARTS = 3
_MOST_TRIED = 20
# In standard errors. Cutting an even spread in two gains less than 0.15 nats a row, and leaves
# chance dips up to the greater depth. A peak of the likelihood, on enough rows, stands in for some.
_CLEAR_GAP, _DOUBTLESS_GAP, _CLEAR_GAIN = 2.5, 4.0, 0.15
_WORTH_OF_A_PEAK, _ROWS_FOR_A_PEAK = 1.2, 300
_LEAST_SHARE = 0.01
# Many segments are harder to use, and must be found again more exactly.
_STABLE, _STABLE_IF_MANY, _MANY = 0.7, 0.85, 7
# The search ends after this many counts that fit no better, or that are not distinct.
_NO_BETTER, _NOT_DISTINCT = 2, 5
_FEWEST_CUTS, _MOST_CUTS, _WORTH_A_CUT = 3, 8, 0.05


@dataclass(frozen=True)
class Trial:
    """A mixture with some number of components."""

    count: int
    components: Components
    merit: float
    """The mean log likelihood of a row, less a price for the parameters."""
    gap: float


@dataclass(frozen=True)
class Choice:
    structure: Structure
    count: int
    trials: tuple[Trial, ...]

    def table(self) -> pl.DataFrame:
        found = [(t.count, t.merit - self.trials[0].merit, t.gap) for t in self.trials]
        return pl.DataFrame(found, ["segments", "fit", "gap"], orient="row")


def choose(cloud: Cloud, seed: int) -> Choice:
    trials = _search(cloud, seed)
    for trial in reversed(_improving(trials)):
        if trial.gap >= _gap_needed(trial, trials, len(cloud)) and _recurs(cloud, trial, seed):
            return Choice("distinct", trial.count, trials)
    if cloud.is_related:
        return Choice("continuous", _useful_cuts(cloud, seed), trials)
    return Choice("none", 1, trials)


def _search(cloud: Cloud, seed: int) -> tuple[Trial, ...]:
    trials = [_trial(cloud, 1, seed)]
    for count in range(2, min(_MOST_TRIED, len(cloud) // 4) + 1):
        trials.append(_trial(cloud, count, seed))
        improving = _improving(trials)
        best = max((each.count for each in improving), default=1)
        distinct = max((each.count for each in improving if each.gap >= _CLEAR_GAP), default=1)
        if count - best >= _NO_BETTER or count - distinct >= _NOT_DISTINCT:
            break
    return tuple(trials)


def _trial(cloud: Cloud, count: int, seed: int) -> Trial:
    components = fit(cloud, count, "mixture", seed=seed, starts=STARTS if count > 1 else 1)
    labels = components.labels(cloud)
    is_whole = count > 1 and np.bincount(labels, minlength=count).min() >= _LEAST_SHARE * len(cloud)
    gap = narrowest_gap(cloud.points, labels, count) if is_whole else 0.0
    return Trial(count, components, components.merit(cloud), gap)


def _improving(trials: Sequence[Trial]) -> list[Trial]:
    """Those that fit better than every smaller one."""
    return [
        trial
        for at, trial in enumerate(trials[1:], start=1)
        if trial.merit > max(smaller.merit for smaller in trials[:at])
    ]


def _gap_needed(trial: Trial, trials: Sequence[Trial], rows: int) -> float:
    gain = trial.merit - max(smaller.merit for smaller in trials[: trial.count - 1])
    larger = [each.merit for each in trials[trial.count :]]
    is_peak = rows >= _ROWS_FOR_A_PEAK and len(larger) >= _NO_BETTER and max(larger) <= trial.merit
    return (_CLEAR_GAP if gain >= _CLEAR_GAIN else _DOUBTLESS_GAP) - _WORTH_OF_A_PEAK * is_peak


def _recurs(cloud: Cloud, trial: Trial, seed: int) -> bool:
    """Whether each half of the rows, by itself, finds much the same groups."""
    halves = (cloud.take(slice(half, None, 2)) for half in (0, 1))
    refits = (fit(half, trial.count, "mixture", seed=seed, starts=STARTS) for half in halves)
    labels = trial.components.labels(cloud)
    agreement = np.mean([adjusted_rand(labels, each.labels(cloud)) for each in refits])
    return bool(agreement >= (_STABLE_IF_MANY if trial.count >= _MANY else _STABLE))


def _useful_cuts(cloud: Cloud, seed: int) -> int:
    """One cloud is cut for as long as a further segment explains enough of its spread."""

    def unexplained(count: int) -> float:
        centres = kmeans(cloud.points, count, seed=seed)
        return float(nearest_centres(cloud.points, centres)[1].sum())

    count = min(_FEWEST_CUTS, len(cloud) // 2)
    whole, left = unexplained(1), unexplained(count)
    while count < min(_MOST_CUTS, len(cloud) // 10):
        before, left = left, unexplained(count + 1)
        if before - left < _WORTH_A_CUT * whole:
            break
        count += 1
    return count
