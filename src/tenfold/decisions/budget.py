"""The most valuable rows that a budget can pay for: a knapsack problem."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.decisions.lots import Choice, Lot, best
from tenfold.decisions.ordering import LAST, Places, Queue, before, first_left_out, places_of

# Money is counted in whole millionths, so that ten contacts at 0.68 fit a budget of 6.80.
UNITS = 1e6
# A product that is this near to a whole number of them is taken for it.
SLACK = 1e-3
# Bounds on the exact search. Where one is met, less than one contact's profit is at stake.
_MOST_EXCHANGES = 300
_MOST_LISTS = 20_000
# Sorted by its first three fields.
_NEAR = np.dtype(
    {
        "names": ["regret", "behind", "position", "value", "price", "taken"],
        "formats": [float, float, np.int64, float, np.int64, bool],
    }
)


def is_affordable(lots: Iterable[Lot], choice: Choice, budget: float) -> bool:
    return _bill(lots, choice) <= _money(budget)


def affordable(lots: Iterable[Lot], among: Choice, budget: float) -> Choice:
    """Rows with the greatest total value, whose costs add up to no more than the budget.

    Rows are taken by value per cost; of equals the better first, and then the earlier. Those near
    the end of the money are then exchanged wherever that earns strictly more.
    """
    money = int(_money(budget))
    if not (cost := next(iter(lots)).prices.cost).ndim:
        return best(lots, among, int(min(rows_within(budget, float(cost)), 2**62)))
    last = first_left_out(_queue(lots, among, _places_by_return), money)
    if last == LAST:
        return among

    def above(lot: Lot) -> BoolArray:
        return among(lot) & (_returns(lot) > -last.real)

    def tied(lot: Lot) -> BoolArray:
        return among(lot) & ~above(lot) & (_returns(lot) >= -last.real)

    edge = first_left_out(_queue(lots, tied, lambda lot: lot.places), money - _bill(lots, above))

    def taken(lot: Lot) -> BoolArray:
        return above(lot) | (tied(lot) & before(lot.places, edge))

    rate, left = max(0.0, -last.real / UNITS), money - _bill(lots, taken)
    near = _nearest(lots, among, taken, rate)
    rows = _exchanges(near["value"], near["price"], near["taken"], rate, left)
    exchanged = near["position"][rows]
    return lambda lot: taken(lot) ^ np.isin(lot.positions, exchanged)


def _bill(lots: Iterable[Lot], choice: Choice) -> int:
    return sum(int(_prices(lot.costs[choice(lot)]).sum()) for lot in lots)


def _returns(lot: Lot) -> FloatArray:
    return returns(lot.values, lot.costs)


def _places_by_return(lot: Lot) -> Places:
    return places_of(_returns(lot), lot.positions)


def _queue(lots: Iterable[Lot], among: Choice, places: Callable[[Lot], Places]) -> Queue:
    def queue() -> Iterator[tuple[Places, IntArray]]:
        for lot in lots:
            rows = among(lot)
            yield places(lot)[rows], _prices(lot.costs[rows])

    return queue


def _nearest(lots: Iterable[Lot], among: Choice, taken: Choice, rate: float) -> NDArray[Any]:
    """The rows that it would cost least to treat the other way, from the least up."""
    near = np.empty(0, _NEAR)
    for lot in lots:
        rows, prices = np.flatnonzero(among(lot)), _prices(lot.costs)
        regrets = np.abs(lot.values - rate * prices)
        rows = rows[np.lexsort((-lot.merits[rows], regrets[rows]))[:_MOST_EXCHANGES]]
        facts = (regrets, -lot.merits, lot.positions, lot.values, prices, taken(lot))
        own = np.rec.fromarrays([each[rows] for each in facts], _NEAR)
        near = np.sort(np.concatenate([near, own]))[:_MOST_EXCHANGES]
    return near


def rows_within(budget: float, cost: float) -> float:
    """How many rows the budget pays for where all cost the same; infinite where they are free."""
    price = int(_prices(np.array([cost]))[0])
    return _money(budget) // price if price else np.inf


def _prices(costs: FloatArray) -> IntArray:
    return np.ceil(costs * UNITS - SLACK).astype(np.int64)


def _money(budget: float) -> float:
    return budget * UNITS + SLACK


def returns(values: FloatArray, costs: FloatArray) -> FloatArray:
    """Value per cost. A free row comes before all others."""
    ratios: FloatArray = np.divide(values, costs, out=np.full(len(values), np.inf), where=costs > 0)
    return ratios


def _exchanges(
    values: FloatArray, prices: IntArray, chosen: BoolArray, rate: float, left: int
) -> list[int]:
    """The rows to add or drop, by dynamic programming over lists that differ from `chosen`.

    Money earns at most `rate` from here on, which bounds what each list can still become.
    """
    regrets = np.abs(values - rate * prices)
    signs = np.where(chosen, -1, 1)
    spent, gained = np.zeros(1, np.int64), np.zeros(1)
    most, best_step, best_list = 0.0, 0, 0
    margin = 1e-12 * float(np.abs(values).max())
    history: list[tuple[int, int, IntArray]] = []
    for row in range(len(values)):
        if regrets[row] >= rate * left - most:
            break
        earlier = len(spent)
        spent = np.append(spent, spent + signs[row] * prices[row])
        gained = np.append(gained, gained + signs[row] * values[row])
        kept = _promising(spent, gained, gained + rate * (left - spent) - most)
        spent, gained = spent[kept], gained[kept]
        history.append((row, earlier, kept))
        dearest = int(np.searchsorted(spent, left, side="right")) - 1
        if dearest >= 0 and gained[dearest] > most + margin:
            most, best_step, best_list = float(gained[dearest]), len(history), dearest
    exchanged = []
    for changed, earlier, kept in reversed(history[:best_step]):
        was_exchanged, best_list = divmod(int(kept[best_list]), earlier)
        exchanged += [changed] * was_exchanged
    return exchanged


def _promising(spent: IntArray, gained: FloatArray, headroom: FloatArray) -> IntArray:
    """From cheap to dear, the lists that may yet be best and that no cheaper one beats."""
    order = np.lexsort((-gained, spent))
    ranked = gained[order]
    unbeaten = ranked > np.maximum.accumulate(np.append(-np.inf, ranked[:-1]))
    kept = order[unbeaten & (headroom[order] >= 0)]
    return kept[np.sort(np.argsort(-headroom[kept], kind="stable")[:_MOST_LISTS])]
