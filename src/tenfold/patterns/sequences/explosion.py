"""How many patterns there would be, from a sample, and what to ask for when that is too many."""

from collections.abc import Iterator
from math import inf

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.defaults import SEED
from tenfold.errors import TenfoldError, counted
from tenfold.patterns.remedies import higher_support, too_many
from tenfold.patterns.sequences.goal import Bar
from tenfold.patterns.sequences.growth import Grower

# Shares of the limits. A sample can be wrong, so both keep their distance from 1.
_HOPELESS, _COMFORTABLE = 2.0, 0.1
_SAMPLE_LOAD, _FEWEST_SAMPLED = 1_000_000, 24
# What is suggested reads about this many positions, which takes seconds, or the data so often.
_QUICK_LOAD, _QUICK_PASSES = 1_000_000_000, 100


def is_hopeless(grower: Grower, bar: Bar) -> bool:
    return _longest_within(grower, bar, _HOPELESS) is not None


def refusal(grower: Grower, least: int, histories: int) -> TenfoldError:
    load = max(_QUICK_LOAD, _QUICK_PASSES * len(grower.timeline.item))

    def fits(count: int) -> bool:
        return _longest_within(grower, Bar(count), _COMFORTABLE, load) is None

    remedies = higher_support(fits, least, int(grower.timeline.counts.max()), histories)
    length = _longest_within(grower, Bar(least), 2 * _COMFORTABLE, load) or 0
    thresholds = grower.goal.thresholds
    if length >= max(2, thresholds.min_length):
        remedies.append(f"--max-length {length}")
    among = counted(histories, "history")
    return too_many("sequences", least, among, thresholds.max_results, remedies)


def _longest_within(grower: Grower, bar: Bar, share: float, most_load: float = inf) -> int | None:
    """The greatest length that keeps the result within `share` of the limits; None for any."""
    patterns = items = load = 0.0
    for length, (number, cost) in enumerate(_numbers(grower, bar), 1):
        patterns, items = patterns + number, items + number * length
        if grower.goal.fullness(patterns, items) > share or load > most_load:
            return length - 1
        load += cost
    return None


def _numbers(grower: Grower, bar: Bar) -> Iterator[tuple[float, float]]:
    """The estimated number of patterns of each length, and the load of extending them.

    Only a sample of each length is extended, and a pattern drawn with chance p stands for 1 / p.
    """
    random = np.random.default_rng(SEED)
    batch = grower.singles()
    batch = batch.take(batch.nodes.support >= bar.support).numbered_from(0)
    weights: FloatArray = np.ones(len(batch))
    while len(batch):
        load = batch.load * grower.fertile(batch, bar)
        yield float(weights.sum()), float((weights * load).sum())
        chances = _chances(weights, load)
        drawn = np.diff(np.floor(np.cumsum(chances) + random.random()), prepend=0) > 0
        if not drawn.any():
            return
        batch = grower.children(batch.take(drawn), bar)
        weights = weights[batch.nodes.parent] / chances[batch.nodes.parent]


def _chances(weights: FloatArray, load: IntArray) -> FloatArray:
    """Patterns with more room to grow are more likely to be drawn."""
    if load.sum() <= _SAMPLE_LOAD:
        return (load > 0).astype(np.float64)
    promise = weights * load
    scale = max(_SAMPLE_LOAD / (promise * load).sum(), _FEWEST_SAMPLED / promise.sum())
    return np.asarray(np.minimum(1, promise * scale))
