"""Bins of equal weight, and the means within them."""

from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.metrics.caching import cached_property
from tenfold.metrics.catalog import Metric
from tenfold.metrics.estimate import Estimate
from tenfold.metrics.figure import weighted_mean
from tenfold.metrics.intervals import interval
from tenfold.metrics.sampling import Sampling
from tenfold.metrics.thresholds import ThresholdTable, edges_passed, rankable, tabulate


@dataclass(frozen=True)
class Bins:
    """Each row's bin, counted from 0 upward with none empty."""

    codes: IntArray
    weights: FloatArray

    @cached_property
    def totals(self) -> FloatArray:
        return np.bincount(self.codes, self.weights).astype(float)

    @cached_property
    def members(self) -> list[IntArray]:
        return [np.flatnonzero(self.codes == code) for code in range(len(self.totals))]

    def means(self, values: FloatArray) -> FloatArray:
        return np.bincount(self.codes, self.weights * values) / self.totals

    def estimates(self, values: FloatArray, scale: Metric, sampling: Sampling) -> list[Estimate]:
        """The mean in each bin, with its interval."""
        return [self._estimate(rows, values, scale, sampling) for rows in self.members]

    def _estimate(
        self, rows: IntArray, values: FloatArray, scale: Metric, sampling: Sampling
    ) -> Estimate:
        weights = self.weights[rows]
        mean = weighted_mean(values[rows], weights)
        return interval(mean, scale, sampling.take(rows), lambda: weights)


def equal_bins(values: FloatArray, weights: FloatArray, count: int) -> Bins:
    """At most `count` bins from low values to high. Equal values go where their middle falls."""
    values = rankable(values)
    edges = bin_edges(tabulate(np.zeros(len(values), bool), values, weights), count)
    return Bins(edges_passed(edges, values), weights)


def bin_edges(table: ThresholdTable, count: int) -> FloatArray:
    """The least value of each bin but the lowest, from low to high."""
    shares = table.shares
    # A middle exactly on an edge must fall the same way however its weights were summed.
    places = (shares[:-1] + shares[1:]) / 2 * count + 1e-9
    firsts = np.unique(np.searchsorted(places, np.arange(1, count)))
    return table.cutoffs[firsts[(firsts > 0) & (firsts < len(places))]][::-1]
