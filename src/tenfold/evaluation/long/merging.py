"""The entries that a long table's rows are merged into, and what is at stake in them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.evaluation.given import check_outcomes
from tenfold.evaluation.long.parts import Parts
from tenfold.evaluation.long.reading import Reading
from tenfold.evaluation.long.rows import PRICES, Rows, prices_in
from tenfold.evaluation.predictions import Predictions
from tenfold.evaluation.recalibration import rows_per_weight
from tenfold.evaluation.request import Request
from tenfold.evaluation.stakes import Stakes, check_prices
from tenfold.tables import Batches, Dataset

_FEWEST_BLOCKS, _MOST_BLOCKS = 50, 1000
_MOST_CHOICES = 400_000


def block_count(folds: int, classes: int) -> int:
    """As many as keep the entries' choices, with a column for each class, small."""
    return int(
        np.clip(_MOST_CHOICES // (folds * max(classes, 1) ** 2), _FEWEST_BLOCKS, _MOST_BLOCKS)
    )


@dataclass(frozen=True)
class Merged:
    parts: Parts
    dataset: Dataset
    """With a row for each entry. Its table has only the source's name and columns."""
    stakes: Stakes
    cells: IntArray
    """Each entry's place in the grid of folds, blocks and classes."""
    rows_per_weight: float
    """How many rows of evidence a weight of 1 is."""

    @classmethod
    def of(cls, parts: Parts, reading: Reading, batches: Batches, request: Request) -> Self:
        terms, target = request.terms, reading.target
        sums = parts.total(_survey)
        cells = np.flatnonzero(sums["rows"])
        folds, blocks, classes = np.unravel_index(cells, parts.setting.shape)
        check_outcomes(target, _outcomes(parts, classes))
        weights, counts = sums["weights"][cells], sums["rows"][cells].astype(np.int64)
        actual = classes.astype(float) if target.classes else sums["actual"][cells] / weights
        notices = (*batches.notices, *reading.notices)
        dataset = Dataset(
            batches.top,
            batches.height,
            target,
            actual,
            pl.DataFrame(),
            weights,
            None,
            None,
            None,
            (),
            notices,
        )
        entries = Predictions.given(target, actual, terms.weights(dataset), folds, reading.folds[1])
        entries = replace(entries, groups=blocks, counts=counts)
        people = terms.people(batches.height, reading.weight if reading.is_weighted else None)
        stakes = Stakes(terms, entries, people, None, None, request.seed)
        setting = replace(parts.setting, factors=terms.factors(dataset))
        if target.task == "binary":
            first = next(parts.loaded())
            amounts = {n: sums[n][cells] / weights if n in sums else first[n] for n in PRICES}
            real = offered = prices_in(amounts)
            check_prices(terms, real, actual)
            if terms.reserved:
                spend = np.asarray(np.average(real.revenue, weights=weights * actual))
                setting, offered = replace(setting, mean_spend=spend), replace(real, revenue=spend)
            stakes = replace(stakes, offered=offered, real=real)
        has_fractions = bool(sums["fractional"].any())
        evidence = rows_per_weight(int(counts.sum()), weights.sum(), has_fractions=has_fractions)
        return cls(replace(parts, setting=setting), dataset, stakes, cells, evidence)

    @property
    def entries(self) -> Predictions:
        return self.stakes.entries

    def means(self, sums: Mapping[str, FloatArray]) -> dict[str, FloatArray]:
        """By entry, from `Rows.sums`."""
        return {name: (each[self.cells].T / self.entries.weights).T for name, each in sums.items()}

    def members(self, fold: int | None) -> IntArray:
        folds = self.entries.folds
        return np.arange(len(folds)) if fold is None else np.flatnonzero(folds == fold)


def _survey(rows: Rows) -> dict[str, FloatArray]:
    priced = {name: rows.columns[name] for name in PRICES if np.ndim(rows.columns.get(name, 0))}
    sums = rows.sums({"weights": np.ones(()), "actual": rows.actual, **priced})
    return sums | {
        "rows": np.bincount(rows.cells(), minlength=len(sums["weights"])).astype(float),
        "fractional": np.array(float((rows.weights != np.floor(rows.weights)).any())),
    }


def _outcomes(parts: Parts, classes: IntArray) -> FloatArray:
    """Enough of the outcomes to tell whether they differ."""
    if parts.setting.target.classes:
        return classes.astype(float)
    return np.array([*parts.map(lambda rows: (rows.actual.min(), rows.actual.max()))])
