"""From a model's sums to its `Census`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.evaluation.census import Binned, Census, Figures, Steps
from tenfold.evaluation.long.merging import Merged
from tenfold.evaluation.long.orders import Order, Thinned
from tenfold.metrics import losses, ranking
from tenfold.metrics.figure import Figure, average, weighted_mean
from tenfold.metrics.reliability import Reliability
from tenfold.metrics.sampling import Sampling, renumbered
from tenfold.metrics.undefined import ratio

_BY_ENTRY = ("passed", "doubt", "sure", "claimed", "revenue", "outlay")
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Counted:
    merged: Merged
    tables: Mapping[Order, Thinned]
    means: Mapping[str, FloatArray]
    along: Mapping[tuple[Order, str], FloatArray]
    binned_by: str | None

    def census(self) -> Census:
        entries = self.merged.entries
        figures = {fold: self._figures(fold) for fold in self._folds}
        # Only the probabilities of different folds share a scale.
        shared = len(self._folds) > 2 and Order("chances") in self.tables
        return Census(
            figures,
            {name: self.means[name] for name in _BY_ENTRY if name in self.means},
            [self._against_rest(code, figures) for code in range(len(entries.target.classes))],
            self._steps(Order("chances" if shared else "scores")),
            self._steps(Order("confidence")),
            self._binned(None)[0] if self.binned_by else None,
        )

    @property
    def _folds(self) -> list[int | None]:
        count = self.merged.parts.setting.shape[0]
        return [None, *range(count)] if count > 1 else [None]

    def _figures(self, fold: int | None) -> dict[str, Figure]:
        own, task = self.merged.members(fold), self.merged.entries.target.task
        weights = self.merged.entries.weights[own]
        names = [name for name in ("log_loss", "brier", "mse", "mae") if name in self.means]
        figures = {name: _settled(weighted_mean(self.means[name][own], weights)) for name in names}
        if task == "regression":
            offsets, squares = self.means["offset"][own], self.means["squared_offset"][own]
            mean = weighted_mean(offsets, weights).value
            variance = weighted_mean(squares - 2 * mean * offsets + mean**2, weights)
            if variance.value <= _ROUNDING * mean**2:
                variance = replace(variance, value=0.0)
            figures["rmse"] = _settled(losses.root_of(figures["mse"]))
            return figures | {"r2": _settled(losses.explained(figures["mse"], variance))}
        if (order := Order("scores", fold)) in self.tables:
            figures |= {metric: self._ranking(order, metric) for metric in ranking.FORMULAS}
        if Order("pairs", fold) in self.tables:
            classes = self.merged.entries.actual[own].astype(np.intp)
            pairs = [self._ranking(Order("pairs", fold, k), "auc") for k in np.unique(classes)]
            balanced = weights * ranking.balancing(classes, weights)[classes]
            figures["auc"] = _settled(ranking.rebalanced(average(pairs), classes, balanced))
        if self.binned_by:
            figures["calibration_error"] = self._calibration_error(fold)
        return figures

    def _ranking(self, order: Order, metric: str) -> Figure:
        pulls, cells = self.along[order, metric], self.merged.cells[self.merged.members(order.fold)]
        return _known(self.tables[order].values[metric], pulls[cells % len(pulls)])

    def _against_rest(self, code: int, figures: Figures) -> Figures:
        if Order("rest") in self.tables:
            orders = [Order("rest", fold, code) for fold in self._folds]
            figures = {order.fold: {"auc": self._ranking(order, "auc")} for order in orders}
        return {fold: {"auc": own["auc"]} if "auc" in own else {} for fold, own in figures.items()}

    def _steps(self, order: Order) -> Steps | None:
        blocks = self.along.get((order, "blocks"))
        return (
            None if blocks is None else Steps(self.tables[order].table, blocks[blocks.any(axis=1)])
        )

    def _binned(self, fold: int | None) -> tuple[Binned, np.ndarray]:
        """With the block of each cell. A bin's cells all claim its mean, and so stay together."""
        assert self.binned_by
        weights, claimed, happened = self.along[Order(self.binned_by, fold), "bins"]
        blocks, bins = np.nonzero(weights)
        claims = ratio(claimed.sum(axis=0), weights.sum(axis=0))[bins]
        filled = weights[blocks, bins]
        cells = Reliability(claims, happened[blocks, bins] / filled, filled)
        return Binned(cells, Sampling(renumbered(blocks), renumbered(blocks))), blocks

    def _calibration_error(self, fold: int | None) -> Figure:
        (binned, blocks), entries = self._binned(fold), self.merged.entries
        assert entries.groups is not None
        error, own = binned.cells.error, self.merged.members(fold)
        homes, weights = entries.groups[own], entries.weights[own]
        by_block = ratio(np.bincount(blocks, error.influence()), np.bincount(homes, weights))
        return _known(error.value, by_block[homes] * weights)


def _settled(figure: Figure) -> Figure:
    return _known(figure.value, figure.influence())


def _known(value: float, influence: FloatArray) -> Figure:
    """One that can be pickled."""
    return Figure(value, influence.copy)
