"""One part of a long table, in memory."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tenfold.arrays import FloatArray, IntArray
from tenfold.decisions import Prices
from tenfold.metrics.sampling import positions_by_part
from tenfold.tables import Target

Columns: TypeAlias = Mapping[str, NDArray[Any]]
"""A column that is the same in every row has no dimensions."""

PRICES = ("revenue", "cost", "idle_negative", "idle_positive")


def price_columns(prices: Prices) -> Columns:
    amounts = (prices.revenue, prices.cost, *prices.idle_costs)
    return {name: np.asarray(each) for name, each in zip(PRICES, amounts, strict=True)}


def prices_in(columns: Columns) -> Prices:
    revenue, cost, idle_negative, idle_positive = (columns[name] for name in PRICES)
    return Prices(revenue, cost, (idle_negative, idle_positive))


@dataclass(frozen=True)
class Setting:
    """What a part must know of the whole table."""

    target: Target
    folds: IntArray
    """The fold that each code in the `fold` column stands for."""
    blocks: int
    factors: FloatArray | None = None
    """By class: what undoes oversampling."""
    mean_spend: FloatArray | None = None
    """The revenue that a row is chosen by, where the real one is not known beforehand."""

    @property
    def shape(self) -> tuple[int, int, int]:
        """Folds, blocks and classes: the grid of cells that rows are merged into."""
        return int(self.folds.max()) + 1, self.blocks, len(self.target.classes) or 1


class Rows:
    def __init__(self, setting: Setting, columns: Columns) -> None:
        self.setting, self.columns = setting, columns
        self.actual: FloatArray = columns["actual"].astype(float, copy=False)
        size, has_classes = len(self.actual), bool(setting.target.classes)
        self.classes = columns["actual"].astype(np.intp) if has_classes else np.zeros(size, np.intp)
        self.given_weights: FloatArray = np.full(size, columns["weights"])
        self.weights = self.given_weights
        if setting.factors is not None:
            self.weights = self.weights * setting.factors[self.classes]

    def __len__(self) -> int:
        return len(self.actual)

    def blocks(self) -> IntArray:
        return np.asarray(self.columns["block"] % np.uint16(self.setting.blocks), np.intp)

    def cells(self) -> IntArray:
        _, blocks, classes = self.setting.shape
        folds = self.setting.folds[self.columns["fold"]]
        return np.asarray((folds * blocks + self.blocks()) * classes + self.classes)

    def by_fold(self) -> Iterator[tuple[int | None, IntArray | slice]]:
        """All rows under None, and then those of each fold if there are several."""
        yield None, slice(None)
        if self.setting.shape[0] > 1:
            members = positions_by_part(self.setting.folds[self.columns["fold"]])
            yield from ((fold, at) for fold, at in enumerate(members) if len(at))

    def sums(self, amounts: Mapping[str, FloatArray]) -> dict[str, FloatArray]:
        """Each amount's weighted sum by cell. An amount may have a column for each class."""
        cells, size = self.cells(), int(np.prod(self.setting.shape))

        def summed(values: FloatArray) -> FloatArray:
            return np.bincount(cells, self.weights * values, size).astype(float, copy=False)

        # A function that called itself would hold these rows until the next search for cycles.
        return {
            name: np.column_stack([*map(summed, values.T)]) if values.ndim == 2 else summed(values)
            for name, values in amounts.items()
        }

    @property
    def real(self) -> Prices:
        return prices_in(self.columns)

    @property
    def offered(self) -> Prices:
        spend = self.setting.mean_spend
        return self.real if spend is None else prices_in({**self.columns, "revenue": spend})
