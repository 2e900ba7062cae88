"""Steps that leave fewer rows. They concern the table in hand, and pass over a new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.errors import TenfoldError
from tenfold.learners.clustering.kmeans import kmeans, nearest_centres
from tenfold.learners.encoding import bounded, fit_design
from tenfold.preparation.fitting import ANY_KIND, Fitting, free_names
from tenfold.preparation.step import Step
from tenfold.tables.composed import Composed
from tenfold.tables.matching import shared_codes

_MOST_ROWS = 100_000_000
_MOST_REPRESENTATIVES, _ROWS_PER_CENTRE, _FEWEST_ROWS_CLUSTERED = 2000, 20, 10_000


@dataclass(frozen=True, kw_only=True)
class Sample(Step):
    """`count` or `share` is of the rows, and for a cluster sample of the clusters."""

    method: Literal["random", "stratified", "cluster"] = "random"
    count: int | None = None
    share: float | None = None
    by: Sequence[str] = ()
    replacement: bool = False

    def check(self) -> None:
        self._one_of("count", "share")
        self._at_least(1, "count", most=_MOST_ROWS)
        self._only_with(self.method != "random", "a stratified or a cluster sample", "by")
        if self.share is not None and not 0 < self.share <= 1:
            raise TenfoldError(f'"share" is {self.share}. Give more than 0, and at most 1.')
        if self.method == "cluster":
            self._needs("by", ", with the column that names the clusters")
        if self.replacement and self.method != "random":
            raise TenfoldError('"replacement" applies only with method = "random". Leave it out.')

    @property
    def learns(self) -> bool:
        """It learns nothing, but a row drawn twice must not lie on both sides of a split."""
        return True

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        random = fitting.random()
        if self.method == "random":
            rows = random.choice(table.height, self._size(table.height), self.replacement)
            return fitting.run.keep(table, np.sort(rows))
        if self.by:
            groups = shared_codes(
                (table, [table.find(n, "by") for n in self.by]), blanks_agree=True
            )
        else:
            groups = fitting.classes(table) + 1
        if self.method == "stratified":
            return fitting.run.keep(table, _stratified(groups, self._size(table.height), random))
        clusters = int(groups.max()) + 1
        drawn = random.choice(clusters, self._size(clusters), replace=False)
        return fitting.run.keep(table, np.isin(groups, drawn))

    def _size(self, available: int) -> int:
        size = self.count or max(1, round((self.share or 1) * available))
        return size if self.replacement else min(size, available)


def _stratified(groups: IntArray, size: int, random: np.random.Generator) -> IntArray:
    """Each stratum gets its share of the rows, and one at least where there are enough."""
    sizes = np.bincount(groups)
    due = sizes * size / len(groups)
    taken = np.floor(due).astype(np.int64)
    if size >= np.count_nonzero(sizes):
        taken = np.maximum(taken, sizes > 0)
    while taken.sum() > size:
        spare = np.flatnonzero(taken > 1)
        taken[spare[np.argsort((due - taken)[spare], kind="stable")[: taken.sum() - size]]] -= 1
    taken[np.argsort(taken - due, kind="stable")[: size - taken.sum()]] += 1
    shuffled = random.permutation(len(groups))
    order = shuffled[np.argsort(groups[shuffled], kind="stable")]
    places = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return np.sort(order[places < np.repeat(taken, sizes)])


@dataclass(frozen=True, kw_only=True)
class Representatives(Step):
    """Keeps the row nearest to the centre of each k-means cluster, with the cluster's size."""

    count: int
    columns: Sequence[str] = ()

    def check(self) -> None:
        self._at_least(1, "count", most=_MOST_REPRESENTATIVES)

    @property
    def learns(self) -> bool:
        return True

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        training = fitting.training(table, fitting.chosen(table, self.columns, ANY_KIND))
        points = fit_design(training, bounded).terms(training.rows)
        if not points.size:
            raise TenfoldError('None of "columns" varies. Name some that do.')
        enough = max(_FEWEST_ROWS_CLUSTERED, _ROWS_PER_CENTRE * self.count)
        some = points[np.sort(fitting.random().permutation(len(points))[:enough])]
        clusters, distances = nearest_centres(
            points, kmeans(some, self.count, seed=fitting.seed, starts=1)
        )
        nearest_first = np.argsort(distances.round(9), kind="stable")
        rows = np.sort(nearest_first[np.unique(clusters[nearest_first], return_index=True)[1]])
        sizes = np.bincount(clusters)[clusters[rows]]
        kept = fitting.run.keep(table, rows)
        if fitting.in_fold:
            fitting.run.stands_for = sizes.astype(float)
            return kept
        return kept.with_columns(
            {free_names(["count"], kept.columns)[0]: kept.made(pl.Series(sizes))}
        )
