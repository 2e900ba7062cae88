"""A list to choose from, which comes in lots because it may be larger than memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.decisions.ordering import Places, before, first_left_out, places_of
from tenfold.decisions.prices import Prices


@dataclass(frozen=True)
class Lot:
    above: int
    """How many rows of the list come before these."""
    probabilities: FloatArray
    prices: Prices
    allowed: BoolArray

    @property
    def positions(self) -> IntArray:
        return np.arange(self.above, self.above + len(self.probabilities))

    @property
    def costs(self) -> FloatArray:
        return np.broadcast_to(self.prices.cost, len(self.probabilities))

    @cached_property
    def values(self) -> FloatArray:
        return self.prices.expected(self.probabilities)

    @cached_property
    def merits(self) -> FloatArray:
        return self.prices.merits(self.probabilities)

    @property
    def places(self) -> Places:
        return places_of(self.merits, self.positions)


Choice: TypeAlias = Callable[[Lot], BoolArray]
"""Says which rows of any lot are chosen."""


def best(
    lots: Iterable[Lot],
    among: Choice,
    count: int,
    places: Callable[[Lot], Places] = lambda lot: lot.places,
) -> Choice:
    edge = first_left_out(lambda: ((places(lot)[among(lot)], 1) for lot in lots), count)
    return lambda lot: among(lot) & before(places(lot), edge)
