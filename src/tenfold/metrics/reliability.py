"""Whether probabilities mean what they say."""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.metrics.bins import Bins, bin_edges
from tenfold.metrics.catalog import METRICS
from tenfold.metrics.confusion import most_probable
from tenfold.metrics.distributions import critical_value
from tenfold.metrics.estimate import LEVEL, Estimate
from tenfold.metrics.figure import Figure, weighted_mean
from tenfold.metrics.losses import given_to_truth
from tenfold.metrics.ranking import Ranking
from tenfold.metrics.sampling import Sampling
from tenfold.metrics.thresholds import edges_passed

BINS = 10
_DRAWS = 1000
_CANDIDATES = 25


@dataclass(frozen=True)
class Reliability:
    """The probability claimed for an event in each row, and whether it happened."""

    claimed: FloatArray
    happened: FloatArray
    weights: FloatArray
    most_bins: int = BINS
    ranked: Ranking | None = None
    """The same rows, in case their scores are the claims and need not be sorted again."""

    @classmethod
    def of(
        cls, actual: IntArray, probabilities: FloatArray, weights: FloatArray, bins: int = BINS
    ) -> "Reliability":
        """The event is the positive class, or among more classes the most probable one."""
        if probabilities.shape[1] == 2:
            return cls(probabilities[:, 1], actual.astype(float), weights, bins)
        right = by_confidence(actual, probabilities, weights).positives
        return cls(probabilities.max(axis=1), right.astype(float), weights, bins)

    @cached_property
    def bins(self) -> Bins:
        edges: FloatArray = np.empty(0)
        if self.most_bins > 1:
            nobody = np.zeros(len(self.claimed), bool)
            ranked = self.ranked or Ranking(nobody, self.claimed, self.weights)
            edges = bin_edges(ranked.table_by(self.claimed), self.most_bins)
        return Bins(edges_passed(edges, self.claimed), self.weights)

    def in_bins(self, most: int) -> "Reliability":
        return self if most == self.most_bins else replace(self, most_bins=most)

    def curve(self, sampling: Sampling) -> pl.DataFrame:
        observed = self.bins.estimates(self.happened, METRICS["accuracy"], sampling)
        return pl.DataFrame(
            {
                "predicted": self.bins.means(self.claimed),
                "observed": [estimate.value for estimate in observed],
                "low": [estimate.low for estimate in observed],
                "high": [estimate.high for estimate in observed],
                "rows": self.bins.totals,
            }
        )

    @property
    def error(self) -> Figure:
        """The mean gap between a bin's claim and its outcome."""
        surprises = self.happened - self.claimed
        if not self.weights.any():
            return weighted_mean(surprises, self.weights)
        return weighted_mean(self._directions() * surprises, self.weights)

    def error_estimate(self, sampling: Sampling, seed: int) -> Estimate:
        """Noise alone makes gaps, so the interval holds the true errors that could give ours."""
        error = self.error
        value = error.value
        if math.isnan(value):
            return Estimate(value)
        noise = self._noise(error, sampling, np.random.default_rng(seed))
        if np.isnan(noise).any():
            return Estimate(value)
        return _invert(value, self._gaps * self.bins.totals / self.bins.totals.sum(), noise)

    @cached_property
    def _gaps(self) -> FloatArray:
        return self.bins.means(self.happened - self.claimed)

    def _directions(self) -> FloatArray:
        """For each row, the sign of its bin's gap."""
        return np.where(self._gaps < 0, -1.0, 1.0).take(self.bins.codes)

    def _noise(self, error: Figure, sampling: Sampling, random: np.random.Generator) -> FloatArray:
        """Draws of the sampling noise in each bin's signed part of the error."""
        influence = error.influence() * self._directions()
        variances, axes = np.linalg.eigh(sampling.covariance(influence, self.bins.codes))
        root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
        noise = random.standard_normal((_DRAWS // 2, len(root))) @ root
        if sampling.groups is not None:
            noise *= critical_value(int(sampling.groups.max())) / critical_value()
        return np.vstack([noise, -noise])


def by_confidence(actual: IntArray, probabilities: FloatArray, weights: FloatArray) -> Ranking:
    """Rows scored by their highest probability, and positive where that class is right."""
    chosen = most_probable(probabilities)
    confidence = np.einsum("ij,ij->i", chosen, probabilities)
    return Ranking(given_to_truth(actual, chosen) > 0, confidence, weights)


def _invert(value: float, gaps: FloatArray, noise: FloatArray) -> Estimate:
    """Keep the candidate errors under which `value` would not be extreme.

    Noise inflates the error more when it sits in few bins, so the lower end assumes gaps that are
    shrunk towards 0 and the upper end gaps that are not.
    """
    errors = noise.std(axis=0)
    if not errors.any():
        return Estimate(value, value, value)
    reach = 3 * float(np.abs(noise).sum(axis=1).mean())
    candidates = np.linspace(max(value - reach, 0), value + reach, _CANDIDATES)
    shrunk = np.copysign(np.sqrt(np.maximum(gaps**2 - errors**2, errors**2 / 16)), gaps)
    inflated = _simulate(candidates, shrunk, noise)
    tail = (1 - LEVEL) / 2
    # The interval always reaches up to `value`; the misses that this saves go to the other end.
    misses_above = np.minimum((inflated < candidates[:, None]).mean(axis=1), tail)
    largest = inflated[np.arange(_CANDIDATES), ((LEVEL + misses_above) * _DRAWS).astype(int)]
    spread_out = gaps + np.copysign(errors / 2, gaps)
    smallest = _simulate(candidates, spread_out, noise)[:, int(tail * _DRAWS)]
    low, high = (
        float(np.interp(value, np.maximum.accumulate(ends), candidates))
        for ends in (largest, smallest)
    )
    return Estimate(value, min(low, value), max(min(high, 1.0), value))


def _simulate(candidates: FloatArray, gaps: FloatArray, noise: FloatArray) -> FloatArray:
    """For each candidate, the sorted errors that noise would show if the gaps summed to it."""
    true_gaps = np.outer(candidates, gaps / np.abs(gaps).sum())
    seen = sum(
        np.abs(gap[:, None] + draws) for gap, draws in zip(true_gaps.T, noise.T, strict=True)
    )
    return np.sort(seen, axis=1)
