"""Curves, each a short formula on the threshold table."""

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.metrics.thresholds import ThresholdTable
from tenfold.metrics.undefined import ratio

PERCENTILES = np.arange(1, 101) / 100
DECILES = np.arange(1, 11) / 10
PROBABILITY_COSTS = np.arange(101) / 100

_ROUNDING = 1e-12
_NEAR = 1e-9


def gain(table: ThresholdTable, shares: FloatArray) -> FloatArray:
    """The share of all positives in the top `shares` of rows. Tied rows count pro rata."""
    return _along(table.shares, table.true_positive_rates, shares)


def lift(table: ThresholdTable, shares: FloatArray) -> FloatArray:
    """How many times more positives the top `shares` of rows hold than a random pick would."""
    return ratio(gain(table, shares), shares)


def found(table: ThresholdTable, shares: FloatArray) -> FloatArray:
    """The positives in the top `shares` of rows, as a share of all rows."""
    return _along(table.shares, ratio(table.positives, table.selected[..., -1:]), shares)


def decile_rates(table: ThresholdTable) -> FloatArray:
    """The share of positives within each tenth of the rows."""
    return np.diff(found(table, DECILES), prepend=0) * len(DECILES)


def true_positive_rate(table: ThresholdTable, false_positive_rates: FloatArray) -> FloatArray:
    return _along(table.false_positive_rates, table.true_positive_rates, false_positive_rates)


def cutoff_at(table: ThresholdTable, shares: FloatArray) -> FloatArray:
    """The highest cutoff that selects at least `shares` of the rows."""
    return table.cutoffs[np.searchsorted(table.shares, shares - _ROUNDING)]


def expected_cost(table: ThresholdTable, rows: IntArray, skews: FloatArray) -> FloatArray:
    """The normalized cost of the cutoffs in `rows` at the probability costs `skews`."""
    missed = 1 - table.true_positive_rates[..., rows]
    return missed * skews + table.false_positive_rates[..., rows] * (1 - skews)


def gains(table: ThresholdTable, shares: FloatArray = PERCENTILES) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "share": shares,
            "gain": gain(table, shares),
            "lift": lift(table, shares),
            "cutoff": cutoff_at(table, shares),
            "ideal": np.minimum(ratio(shares, table.base_rate), 1),
        }
    )


def deciles(table: ThresholdTable) -> pl.DataFrame:
    rows = np.full(len(DECILES), table.selected[-1] / len(DECILES))
    rates = decile_rates(table)
    within = {
        "decile": np.arange(1, len(DECILES) + 1),
        "rows": rows,
        "positives": rows * rates,
        "response_rate": rates,
        "decile_lift": ratio(rates, table.base_rate),
    }
    return pl.DataFrame(within).hstack(gains(table, DECILES).drop("ideal"))


def overall_gain(table: ThresholdTable, shares: FloatArray = PERCENTILES) -> pl.DataFrame:
    """From a table whose scores are confidences and whose positives are the right choices."""
    columns = {"share": shares, "correct": found(table, shares), "cutoff": cutoff_at(table, shares)}
    return pl.DataFrame(columns)


def roc(table: ThresholdTable) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "false_positive_rate": table.false_positive_rates,
            "true_positive_rate": table.true_positive_rates,
            "cutoff": table.cutoffs,
        }
    )


def precision_recall(table: ThresholdTable) -> pl.DataFrame:
    """Selecting nobody has no precision, so the curve starts at the highest score."""
    columns = {
        "recall": table.true_positive_rates,
        "precision": table.precisions,
        "cutoff": table.cutoffs,
    }
    return pl.DataFrame(columns)[1:]


def cost_curve(table: ThresholdTable) -> pl.DataFrame:
    """The lower envelope of every cutoff's cost line."""
    hull = table.take(hull_rows(table))
    costs = expected_cost(hull, np.arange(len(hull.cutoffs)), PROBABILITY_COSTS[:, None])
    least = costs.min(axis=1)
    cutoffs = np.where(np.isnan(least), np.nan, hull.cutoffs[costs.argmin(axis=1)])
    return pl.DataFrame({"probability_cost": PROBABILITY_COSTS, "cost": least, "cutoff": cutoffs})


def hull_rows(table: ThresholdTable) -> IntArray:
    """The rows at the corners of the ROC curve's upper convex hull."""
    x, y = table.false_positive_rates, table.true_positive_rates
    corners = [0, len(x) - 1]
    # The curve can only turn right where it has just risen and is about to run.
    chords = [(0, len(x) - 1, 1 + np.flatnonzero((y[1:-1] > y[:-2]) & (x[2:] > x[1:-1])))]
    while chords:
        first, last, between = chords.pop()
        run, rise = x[last] - x[first], y[last] - y[first]
        heights = run * (y[between] - y[first]) - rise * (x[between] - x[first])
        tolerance = _ROUNDING * (run + rise)
        above = between[heights > tolerance]
        if len(above):
            # Of points equally high, only the outer ones are corners.
            corner = int(between[np.argmax(heights >= heights.max() - tolerance)])
            corners.append(corner)
            chords.append((first, corner, above[above < corner]))
            chords.append((corner, last, above[above > corner]))
    return np.unique(corners)


def spaced_rows(table: ThresholdTable, steps: int) -> IntArray:
    """Rows that cut the ROC curve into about `steps` equal lengths; every row if there are few."""
    if len(table.cutoffs) <= steps + 1:
        return np.arange(len(table.cutoffs))
    path = way_along(table, table.positives[-1], table.negatives[-1])
    rows = np.searchsorted(path, np.linspace(0, path[-1], steps + 1)[1:])
    # A long tie is a straight piece of the curve, which needs both of its ends.
    ties = rows[path[rows] - path[rows - 1] > path[-1] / steps]
    return np.unique(np.concatenate([[0, len(path) - 1], rows, ties - 1]))


def way_along(table: ThresholdTable, positives: float, negatives: float) -> FloatArray:
    """The sum of the true and the false positive rate, out of these totals."""
    return table.positives / (positives or 1) + table.negatives / (negatives or 1)


def rows_around(running: FloatArray, marks: FloatArray) -> IntArray:
    """The first and last row, and those on both sides of each mark that `running` passes.

    Straight lines between them give the same values at the marks as all rows do.
    """
    reached = np.searchsorted(running, np.outer(marks, [1 - _NEAR, 1, 1 + _NEAR]).ravel())
    last = len(running) - 1
    return np.unique(np.concatenate([[0, last], reached, reached - 1]).clip(0, last))


def _along(x: FloatArray, y: FloatArray, at: FloatArray) -> FloatArray:
    """Straight lines between points, for one table or for each of its resamples."""
    if x.ndim == 1:
        return np.interp(at, x, y)
    # Shares end at 1, so the resamples can lie side by side as one long line.
    starts = 2.0 * np.arange(len(x))[:, None]
    return np.interp(at + starts, (x + starts).ravel(), y.ravel())
