"""The preparation that algorithms need, fitted on training rows."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.training import Training
from tenfold.models.additive import Bins
from tenfold.models.design import Design

# Bounds the width of a design, whatever the number of categories in the table.
_MOST_FLAGS = 400
_LEAST_FLAGS_PER_COLUMN = 12
# One divided by less than this can be infinite.
_NARROWEST = float(np.finfo(float).smallest_normal)


class Ramp(NamedTuple):
    centre: float
    scale: float
    low: float = -np.inf
    high: float = np.inf


RampMaker = Callable[[FloatArray, FloatArray], list[Ramp]]
"""From a slot's filled values and its sorted sample to the ramps that stand for it."""


def straight(values: FloatArray, sample: FloatArray) -> list[Ramp]:
    # Squares of very large or small numbers leave the floats. A power of two changes no digit.
    unit = math.ldexp(0.5, math.frexp(max(-values.min(), values.max()))[1])
    small = values / unit
    # Dividing by two deviations gives a number the spread of an even 0/1 flag.
    return [Ramp(float(small.mean()) * unit, 0.5 / max(float(small.std()) * unit, _NARROWEST))]


def bounded(values: FloatArray, sample: FloatArray) -> list[Ramp]:
    """Like `straight`, but an outlier neither sets the scale nor lies far from all other rows."""
    low, high = _quantiles(sample, np.array([0.01, 0.99]))
    if low == high:
        low, high = values.min(), values.max()
    centre, scale, *_ = straight(np.clip(values, low, high), sample)[0]
    return [Ramp(centre, scale, (low - centre) * scale, (high - centre) * scale)]


def stepped(steps: int) -> RampMaker:
    """One ramp between each pair of quantiles, so that a sum of them can follow any curve."""

    def ramps(values: FloatArray, sample: FloatArray) -> list[Ramp]:
        knots = np.unique(_quantiles(sample, np.linspace(0.002, 0.998, steps + 1)))
        whole = bounded(values, sample)
        if len(knots) < 3:
            return whole
        height = (len(knots) - 1) ** -0.5
        centres = knots[1:] / 2 + knots[:-1] / 2
        scales = height / np.maximum(np.diff(knots), _NARROWEST)
        pieces = zip(centres, scales, strict=True)
        return whole + [Ramp(centre, scale, -height / 2, height / 2) for centre, scale in pieces]

    return ramps


def fit_design(training: Training, make_ramps: RampMaker) -> Design:
    """Blanks take the median and raise a flag; each common category gets a flag."""
    ramp_slots, blank_slots, ramps = [], [], []
    for slot in map(int, np.flatnonzero(training.levels == 0)):
        values, sample = training.columns[slot].copy(), training.sorted_sample(slot)
        blank = np.isnan(values)
        if blank.any() and not blank.all():
            blank_slots.append(slot)
        if len(sample):
            values[blank] = median = sample[len(sample) // 2]
            made = make_ramps(values, sample) if values.min() < values.max() else []
            ramps += [(median, *ramp) for ramp in made]
            ramp_slots += [slot] * len(made)
    flags = np.array(_flags(training), dtype=np.int64).reshape(-1, 2)
    fills, centres, scales, lows, highs = np.array(ramps).reshape(-1, 5).T.copy()
    return Design(
        np.array(ramp_slots, dtype=np.int64),
        fills,
        centres,
        scales,
        lows,
        highs,
        np.array(blank_slots, dtype=np.int64),
        flags[:, 0].copy(),
        flags[:, 1].copy(),
    )


def _flags(training: Training) -> list[tuple[int, int]]:
    slots = [int(slot) for slot in np.flatnonzero(training.levels)]
    many = int((training.levels > _LEAST_FLAGS_PER_COLUMN).sum())
    most = max(_LEAST_FLAGS_PER_COLUMN, _MOST_FLAGS // max(2, many))
    least_rows = int(np.clip(len(training) // 500, 1, 10))
    return [
        (slot, int(code))
        for slot in slots
        for code in training.common_codes(slot, most=most, least_rows=least_rows)
    ]


def fit_bins(training: Training, slot: int, most: int, *, by_width: float = 0.0) -> Bins:
    """Bins of about equal depth, with each edge midway between two values.

    The share `by_width` of the edges is spread evenly over the range, which divides a long tail.
    """
    if levels := int(training.levels[slot]):
        return Bins(slot, np.empty(0), levels)
    sample = training.sorted_sample(slot)
    changes = np.flatnonzero(sample[1:] > sample[:-1]) + 1
    if len(changes) >= most:
        counts = np.diff(changes, prepend=0, append=len(sample))
        reach = sample[np.append(changes, -1)] / 2 - sample[0] / 2
        changes = changes[_even_cuts(counts, reach / (reach[-1] or 1), most, by_width)]
    return Bins(slot, sample[changes - 1] / 2 + sample[changes] / 2, 0)


def _even_cuts(counts: IntArray, reach: FloatArray, most: int, by_width: float) -> IntArray:
    """The values that end a bin. One that would fill two, such as a zero, has its own."""
    is_crowded = counts * most > 2 * counts.sum()
    room = most - 2 * is_crowded.sum()
    rows = np.where(is_crowded, 0, counts).cumsum()
    passed = (1 - by_width) * rows + by_width * rows[-1] * reach
    is_cut = is_crowded[:-1] | is_crowded[1:]
    is_cut[np.searchsorted(passed[:-2], passed[-1] * np.arange(1, room) / room)] = True
    return np.flatnonzero(is_cut)


def _quantiles(sample: FloatArray, shares: FloatArray) -> FloatArray:
    return sample[np.rint(shares * (len(sample) - 1)).astype(np.int64)]
