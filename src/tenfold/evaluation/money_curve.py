"""What selecting the best rows brings and costs, at each depth of the list."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.decisions import Prices
from tenfold.errors import TenfoldError
from tenfold.evaluation.measuring import stacked
from tenfold.evaluation.measuring.scorecard import Scorecard, scorecards
from tenfold.evaluation.predictions import Output, Predictions
from tenfold.evaluation.stakes import Action, Stakes
from tenfold.metrics.curves import rows_around
from tenfold.metrics.running import Running
from tenfold.metrics.thresholds import ThresholdTable

# Finer at the head of the list, where a campaign for a rare outcome ends.
SHARES = np.unique(np.append(np.linspace(0, 1, 201), np.linspace(0, 0.1, 101)).round(6))


def money_curve(
    stakes: Stakes, predictions: Predictions, actions: Mapping[str, Action]
) -> pl.DataFrame:
    if stakes.real is None:
        raise TenfoldError("Only a target of two classes has a list to go down.")
    return stacked(
        scorecards(predictions).map(lambda card: _curve(stakes, card, actions[card.model]))
    )


def per_head(heads: FloatArray, actual: FloatArray, prices: Prices) -> list[FloatArray]:
    """Each row's part in the population, in the positives, in the revenue and in the cost."""
    return [heads, heads * actual, heads * actual * prices.revenue, heads * prices.cost]


def at_one_price(table: ThresholdTable, prices: Prices) -> Running:
    """The running sums of `per_head`, where all rows have the same prices."""
    heads = table.shares
    positives = table.positives / table.selected[-1]
    sums = [heads, positives, positives * prices.revenue, heads * prices.cost]
    return Running(table.cutoffs, np.array(sums))


def selected_per_head(stakes: Stakes, output: Output) -> dict[str, float]:
    assert stakes.real is not None
    assert output.choices is not None
    _, *amounts = per_head(output.choices[:, 1], stakes.entries.actual, stakes.real)
    if output.census:
        amounts[1:] = output.census.means["revenue"], output.census.means["outlay"]
    totals = (float(np.sum(stakes.people * each)) / stakes.population for each in amounts)
    return dict(zip(("positives", "revenue", "cost"), totals, strict=True))


def _running(stakes: Stakes, card: Scorecard, action: Action) -> Running:
    if action.descent:
        return action.descent.per_head
    assert stakes.real is not None
    assert action.ranking is not None
    if not stakes.real.per_row:
        table = card.pooled.table_by(action.ranking)
        return at_one_price(table.take(rows_around(table.shares, SHARES)), stakes.real)
    heads = stakes.people / stakes.population
    return Running.of(action.ranking, per_head(heads, stakes.entries.actual, stakes.real))


def _curve(stakes: Stakes, card: Scorecard, action: Action) -> pl.DataFrame:
    running = _running(stakes, card, action)
    depths = running.sums[0]
    # Straight between cutoffs, which shares tied rows pro rata.
    positives, revenue, cost = (np.interp(SHARES, depths, each) for each in running.sums[1:])
    reached = np.searchsorted(depths, SHARES - 1e-9).clip(max=len(depths) - 1)
    curve = pl.DataFrame(
        {
            "share": SHARES,
            "cutoff": running.cutoffs[reached],
            "positives": positives,
            "revenue": revenue,
            "cost": cost,
        }
    )
    if (campaign := stakes.terms.campaign) is None:
        return curve
    earned = stakes.population * (pl.col("revenue") - pl.col("cost")) - campaign.fixed_cost
    return curve.with_columns(profit=pl.when(pl.col("share") > 0).then(earned).otherwise(0.0))
