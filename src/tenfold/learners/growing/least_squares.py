"""Trees that each predict the target by themselves, split by the squared error that they remove."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.caching import cached_property
from tenfold.learners.growing.binning import Binned
from tenfold.learners.growing.grower import Bench, grow
from tenfold.learners.growing.parts import NODE, Rules
from tenfold.learners.training import Training
from tenfold.models.trees import Trees


@dataclass(frozen=True)
class Grown:
    nodes: Any
    rows: IntArray
    """In the order that the nodes' starts and stops refer to."""

    @cached_property
    def parents_by_depth(self) -> list[IntArray]:
        parents = np.flatnonzero(self.nodes["first_child"])
        depths = self.nodes["depth"][parents]
        return [parents[depths == depth] for depth in range(depths.max(initial=-1) + 1)]

    def sums(self, amounts: FloatArray, *, watched: bool) -> FloatArray:
        """Nodes by the columns of `amounts`, over the rows that were watched or learned from."""
        ends = ("watched_start", "watched_stop") if watched else ("start", "stop")
        starts, stops, firsts = (self.nodes[field] for field in (*ends, "first_child"))
        leaves = np.flatnonzero((firsts == 0) & (stops > starts))
        leaves = leaves[np.argsort(starts[leaves])]
        sums = np.zeros((len(self.nodes), amounts.shape[1]))
        own = amounts.take(self.rows[starts[0] : stops[0]], axis=0)
        sums[leaves] = np.add.reduceat(own, starts[leaves] - starts[0])
        for parents in reversed(self.parents_by_depth):
            sums[parents] = sums[firsts[parents]] + sums[firsts[parents] + 1]
        return sums


class Nursery:
    """Grows trees on parts of the same rows. A leaf serves all classes."""

    def __init__(self, training: Training, rules: Rules) -> None:
        self._binned, self._rules = Binned.of(training), rules
        self.amounts = np.column_stack([np.ones(len(training)), training.targets - training.mean])
        """For each row, its weight and then its weighted deviations from the mean."""
        self.amounts *= training.weights[:, None]
        # The second of two classes says all that the first would.
        pulls = self.amounts.T[2 if training.classes == 2 else 1 :]
        # Under unequal weights, an output of its own counts the rows.
        first = int(np.ptp(training.weights) > 0)
        self._bench = Bench.of(self._binned, first + len(pulls), rules, training.seed)
        self._bench.pulls[first:] = pulls / (1 if training.classes else training.spread)
        self._bench.weights[:first], self._bench.weights[first:] = 1, training.weights

    def grow(self, is_watched: BoolArray) -> Grown:
        """Watched rows go along, and choose nothing."""
        rules, learned = self._rules, int((~is_watched).sum())
        self._bench.rows[:] = np.argsort(is_watched, kind="stable")
        leaves = min(rules.leaves or 2**rules.max_depth, max(1, learned // rules.min_leaf))
        nodes = np.zeros(2 * leaves - 1, NODE)
        size = grow(self._binned.cells, learned, rules, self._bench, nodes)
        return Grown(nodes[:size], self._bench.rows.copy())

    def trees(self, nodes: list[Any], values: FloatArray) -> Trees:
        """The sum of the trees that have these nodes."""
        sizes = np.array([len(each) for each in nodes])
        return self._binned.trees(np.concatenate(nodes), sizes, 0 * sizes, values, "identity")
