"""The pass that adds up, by cell and by block, all that a model's figures and intervals need."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.evaluation.long.acting import AmongClasses, DownAList
from tenfold.evaluation.long.orders import Order, Orders, Ranked, Thinned
from tenfold.evaluation.long.parts import add_to
from tenfold.evaluation.long.rows import Rows
from tenfold.evaluation.measuring.bands import BLOCKS, outlined
from tenfold.evaluation.measuring.entries import Entries
from tenfold.evaluation.measuring.model_curves import MOST_BINS
from tenfold.evaluation.measuring.reports import row_shares
from tenfold.evaluation.predictions import Output
from tenfold.evaluation.selection import Chosen
from tenfold.metrics import ThresholdTable, losses
from tenfold.metrics.bins import bin_edges
from tenfold.metrics.ranking import SLOPES
from tenfold.metrics.thresholds import edges_passed


@dataclass(frozen=True)
class Plan:
    """What is counted along one order."""

    table: ThresholdTable
    slopes: Mapping[str, FloatArray]
    """By metric, as `Slopes.by_cell` gives them."""
    outline_steps: IntArray | None
    """Each step's place in the outline, where curves need bands."""
    edges: FloatArray | None
    """Of the bins, where predictions are set against outcomes."""

    @classmethod
    def of(cls, order: Order, thinned: Thinned, task: str, binned_by: str | None) -> Self:
        table, metrics, outline_steps = thinned.table, [], None
        if order.by in ("rest", "pairs"):
            metrics = ["auc"]
        elif order.by == "scores" and task == "binary":
            metrics = list(SLOPES)
        slopes = {metric: SLOPES[metric](table).by_cell() for metric in metrics}
        if order.fold is None and task != "regression" and order.by not in ("rest", "pairs"):
            outline_steps = outlined(table)[1].step_of(table.cutoffs[1:])
        edges = bin_edges(table, MOST_BINS) if order.by == binned_by else None
        return cls(table, slopes, outline_steps, edges)


@dataclass
class Tally:
    means: dict[str, FloatArray]
    """Weighted sums by cell, until they are divided."""
    along: dict[tuple[Order, str], FloatArray]
    least: float
    limited: bool

    def add(self, other: "Tally") -> Self:
        add_to(self.means, other.means)
        add_to(self.along, other.along)
        self.least, self.limited = min(self.least, other.least), self.limited or other.limited
        return self


@dataclass(frozen=True)
class Counting:
    orders: Orders
    plans: Mapping[Order, Plan]
    actor: AmongClasses | DownAList | None
    confidence: float
    centre: float
    """The mean outcome."""

    def __call__(self, rows: Rows) -> Tally:
        output = self.orders.claims.output(rows)
        chosen = self.actor.choose(rows) if self.actor else Chosen(np.zeros(()))
        amounts = (
            self._of_classes(rows, output, chosen) if self.actor else self._of_numbers(rows, output)
        )
        return Tally(
            rows.sums(amounts), dict(self._along(rows, output)), chosen.least, chosen.limited
        )

    def _of_numbers(self, rows: Rows, output: Output) -> dict[str, FloatArray]:
        assert output.scores is not None
        misses, offsets = rows.actual - output.scores, rows.actual - self.centre
        return {
            "scores": output.scores,
            "mse": misses**2,
            "mae": np.abs(misses),
            "offset": offsets,
            "squared_offset": offsets**2,
        }

    def _of_classes(self, rows: Rows, output: Output, chosen: Chosen) -> dict[str, FloatArray]:
        output = replace(output, choices=chosen.shares)
        entries = Entries(
            rows.setting.target, rows.actual, rows.classes, rows.weights, output, False
        )
        amounts = {
            "choices": chosen.shares,
            **chosen.amounts,
            **row_shares(entries, self.confidence),
        }
        if (probabilities := output.probabilities) is None:
            return amounts
        return amounts | {
            "probabilities": probabilities,
            "log_loss": losses.surprisals(rows.classes, probabilities),
            "brier": losses.squared_misses(rows.classes, probabilities),
        }

    def _along(self, rows: Rows, output: Output) -> Iterator[tuple[tuple[Order, str], FloatArray]]:
        cells, blocks = rows.cells(), rows.blocks()
        folds, block_count, classes = rows.setting.shape
        for fold, at in rows.by_fold():
            size = block_count * classes * (folds if fold is None else 1)
            own_cells, own_blocks = cells[at] - (fold or 0) * size, blocks[at]
            for order, ranked in self.orders.within(rows, output, fold, at):
                plan = self.plans[order]
                found = _by_step(plan, ranked, own_cells, size, own_blocks)
                if plan.edges is not None:
                    claimed, happened = self._claims(rows, ranked, at)
                    bins = len(plan.edges) + 1
                    places = own_blocks * bins + edges_passed(plan.edges, ranked.scores)
                    amounts = (ranked.weights * each for each in (1, claimed, happened))
                    sums = [np.bincount(places, each, block_count * bins) for each in amounts]
                    found["bins"] = np.array(sums, float).reshape(3, block_count, bins)
                yield from (((order, name), sums) for name, sums in found.items())

    def _claims(
        self, rows: Rows, ranked: Ranked, at: IntArray | slice
    ) -> tuple[FloatArray, FloatArray]:
        """What each row's bin is to be judged by, and what came of it."""
        task, claimed = rows.setting.target.task, ranked.scores
        if (level := self.orders.claims.level) is not None:
            claimed = level[1] if task == "binary" else level.max()
        return claimed, rows.actual[at] if task != "multiclass" else ranked.positives * 1.0


def _by_step(
    plan: Plan, ranked: Ranked, cells: IntArray, size: int, blocks: IntArray
) -> dict[str, FloatArray]:
    """Each cell's pull on the ranking metrics, and each block's rows along the outline."""
    if not plan.slopes and plan.outline_steps is None:
        return {}
    positives, scores, weights = ranked
    steps = plan.table.step_of(scores)
    places = 2 * steps + positives
    found = {
        metric: np.bincount(cells, weights * slopes.take(places), size)
        for metric, slopes in plan.slopes.items()
    }
    if plan.outline_steps is not None:
        count = int(plan.outline_steps[-1]) + 1
        places = (2 * (blocks % BLOCKS) + ~positives) * count + plan.outline_steps.take(steps)
        found["blocks"] = np.bincount(places, weights, BLOCKS * 2 * count).reshape(BLOCKS, -1)
    return {name: sums.astype(float, copy=False) for name, sums in found.items()}
