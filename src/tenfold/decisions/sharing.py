"""A budget and a top N on rows that stand for many people, where tied rows share pro rata."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.decisions.budget import returns
from tenfold.decisions.prices import Prices
from tenfold.metrics.running import Scored, merged_ties

# The share of a limit by which sums over many rows may be off.
_ROUNDING = 1e-11

Order: TypeAlias = Callable[["Candidates"], FloatArray]
Limits: TypeAlias = tuple["Limit", ...]


@dataclass(frozen=True)
class Limit:
    """Rows above `level` in the order fit whole, and those at it in part."""

    order: Order
    level: float
    share: float


class Crowd(Protocol):
    """All candidates, which may be too many to hold at once."""

    def total(self, count: Callable[["Candidates"], float]) -> float: ...

    def descending(self, scored: Callable[["Candidates"], Scored]) -> Iterable[FloatArray]:
        """The `merged_ties` of all rows, in one piece or several."""


@dataclass(frozen=True)
class Candidates:
    """Some rows. Where they are all there is, they are their own `Crowd`."""

    merits: FloatArray
    prices: Prices
    people: FloatArray
    passed: BoolArray
    """Which rows are past the cutoff."""

    def shares(self, limits: Limits) -> FloatArray:
        """How much of each row is selected."""
        shares = self.passed.astype(float)
        for limit in limits:
            order = limit.order(self)
            shares *= np.where(order == limit.level, limit.share, order > limit.level)
        return shares

    def total(self, count: Callable[["Candidates"], float]) -> float:
        return count(self)

    def descending(self, scored: Callable[["Candidates"], Scored]) -> Iterable[FloatArray]:
        return [merged_ties(*scored(self))]


def find_limits(crowd: Crowd, most_people: int | None, budget: float | None) -> Limits:
    """Where both bind, the budget's list is cut to its best rows."""

    def capped(limits: Limits) -> Limits:
        if most_people is None:
            return limits
        return _filled(crowd, limits, _by_merit, lambda rows: rows.people, most_people)

    limits = capped(())
    if budget is None:
        return limits
    if crowd.total(lambda rows: float(np.sum(rows.shares(limits) * _costs(rows)))) <= budget:
        return limits
    return capped(_filled(crowd, (), _by_return, _costs, budget))


def _filled(crowd: Crowd, limits: Limits, order: Order, size: Order, room: float) -> Limits:
    """With one more limit, where the selected rows have filled the room from the top down."""

    def scored(rows: Candidates) -> Scored:
        sizes = rows.shares(limits) * size(rows)
        return order(rows)[sizes > 0], [sizes[sizes > 0]]

    left, slack = room, room * _ROUNDING
    for levels, tied in crowd.descending(scored):
        # Pairwise sums keep the error small, so only the search uses running ones.
        if (total := float(tied.sum())) <= left + slack:
            left -= total
            continue
        at = min(int(np.searchsorted(tied.cumsum(), left + slack, side="right")), len(tied) - 1)
        left -= float(tied[:at].sum())
        share = 0.0 if left <= slack else min(round(left / tied[at], 9), 1.0)
        return (*limits, Limit(order, float(levels[at]), float(share)))
    return limits


def _costs(rows: Candidates) -> FloatArray:
    return rows.people * rows.prices.cost


def _by_merit(rows: Candidates) -> FloatArray:
    return rows.merits


def _by_return(rows: Candidates) -> FloatArray:
    if not rows.prices.per_row:
        return rows.merits
    return returns(rows.merits, np.broadcast_to(rows.prices.cost, len(rows.merits)))
