"""The population stability index, and whether chance could explain it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.metrics.distributions import chi_square_p

_LEAST_SHARE = 1e-4


@dataclass(frozen=True)
class Shares:
    """The same bins in the training table and in the new one."""

    labels: tuple[str, ...]
    before: FloatArray
    now: FloatArray
    rows_before: float
    rows_now: float

    @property
    def terms(self) -> FloatArray:
        """Each bin's part of the index. An empty bin counts as holding half a row."""
        before = self._filled(self.before, self.now, self.rows_before)
        now = self._filled(self.now, self.before, self.rows_now)
        used = before > 0
        ratios = np.divide(now, before, out=np.ones(len(now)), where=used)
        return (now - before) * np.log(ratios)

    @staticmethod
    def _filled(shares: FloatArray, others: FloatArray, rows: float) -> FloatArray:
        return np.where(shares > 0, shares, np.minimum(others, max(0.5 / rows, _LEAST_SHARE)))

    @property
    def psi(self) -> float:
        return float(self.terms.sum())

    @property
    def p(self) -> float:
        """The chance of such a difference between two samples of the same people: a G-test."""
        counts = np.array([self.before * self.rows_before, self.now * self.rows_now])
        counts = counts[:, counts.any(axis=0)]
        degrees = counts.shape[1] - 1
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        seen = counts > 0
        statistic = 2 * float(counts[seen] @ np.log(counts[seen] / expected[seen]))
        return chi_square_p(statistic, degrees)

    def pooled(self, chosen: BoolArray, label: str) -> Self:
        """With the chosen bins as one, in the place of the last of them."""
        if chosen.sum() < 2:
            return self
        last = int(np.flatnonzero(chosen)[-1])
        places = np.where(chosen, last, np.arange(len(chosen)))
        kept, places = np.unique(places, return_inverse=True)
        before, now = (np.bincount(places, each).astype(float) for each in (self.before, self.now))
        return replace(
            self,
            labels=tuple(label if at == last else self.labels[at] for at in kept),
            before=before,
            now=now,
        )
