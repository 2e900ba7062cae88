"""How sure a list's profit or cost is, at each depth."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.evaluation.census import Ladder
from tenfold.evaluation.measuring import measure
from tenfold.evaluation.predictions import Output
from tenfold.evaluation.stakes import Action, Stakes

# Closer at the head of the list, where the margin grows fastest.
_DEPTHS = np.linspace(0.1, 1, 10) ** 2

_List = tuple[float, dict[str, FloatArray]]
"""A depth, and the amounts of the entries when the list ends there."""


def money_margins(stakes: Stakes, action: Action, shares: FloatArray) -> FloatArray:
    """Half the width of the 95% interval, as the forecast measures it. NaN where it is unknown.

    It is measured at the chosen cutoff and a few others. Between them the variance is interpolated.
    """
    money, lists = stakes.terms.money, dict(_lists(stakes, action))
    if money is None or not lists:
        return np.full(len(shares), np.nan)
    depths = sorted(lists)
    outputs = {str(depth): Output(amounts=lists[depth]) for depth in depths}
    found = measure(replace(stakes.entries, outputs=outputs), seed=stakes.seed)
    widths = np.array([found[name][money].high - found[name][money].low for name in outputs])
    margins: FloatArray = np.sqrt(np.interp(shares, depths, widths**2)) / 2
    return margins


def _lists(stakes: Stakes, action: Action) -> Iterator[_List]:
    ladder = action.descent.ladder if action.descent else None
    if stakes.terms.payoff is None or action.cutoff is None:
        return
    if action.ranking is not None:
        yield from _of_rows(stakes, action.ranking, action.cutoff)
    elif ladder:
        yield from _of_blocks(stakes, ladder, action.cutoff)


def _of_rows(stakes: Stakes, ranking: FloatArray, chosen: float) -> Iterator[_List]:
    for cutoff in (np.inf, chosen, *np.quantile(ranking, 1 - _DEPTHS, method="lower")):
        selected = (ranking >= cutoff).astype(float)
        yield float(np.average(selected, weights=stakes.people)), stakes.amounts(selected)


def _of_blocks(stakes: Stakes, ladder: Ladder, chosen: float) -> Iterator[_List]:
    """Merged rows are sampled in whole blocks, so a block's gain may be spread evenly over it."""
    blocks, depths = stakes.entries.groups, ladder.people.cumsum() / stakes.population
    assert blocks is not None
    rungs = [*np.searchsorted(depths, _DEPTHS), np.searchsorted(-ladder.cutoffs, -chosen)]
    sizes = np.bincount(blocks, stakes.people)[blocks]
    yield 0.0, stakes.amounts(np.zeros(len(blocks)))
    for rung in np.minimum(rungs, len(depths) - 1):
        gained = ladder.gains[:, : rung + 1].sum(axis=1)[blocks] / sizes
        yield float(depths[rung]), stakes.paid(gained, np.ones(len(gained)))
