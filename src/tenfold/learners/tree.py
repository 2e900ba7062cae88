"""A decision tree with native categories and reduced-error pruning."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.learners.algorithm import Algorithm, setting
from tenfold.learners.growing.least_squares import Grown, Nursery
from tenfold.learners.growing.parts import Rules
from tenfold.learners.training import Training
from tenfold.models.trees import Trees

# The rows in the table's own mix of classes that are added to every node.
_MADE_UP_ROWS = 2.0
# With fewer rows in a node, a category would be placed by chance.
_CATEGORY_ROWS = 10


@dataclass(frozen=True)
class Tree(Algorithm):
    max_depth: int = setting(12, 1, 40, searched=(2, 16))
    min_leaf: int | None = setting(None, 1, 10**9, searched=(2, 200))
    prune: int = setting(1, 0, 1)

    def fit(self, training: Training) -> Trees:
        min_leaf = self.min_leaf or max(2, round(len(training) ** 0.5 / 8))
        rules = Rules(0, self.max_depth, min_leaf, category_rows=min(min_leaf, _CATEGORY_ROWS))
        nursery = Nursery(training, rules)
        grown = nursery.grow(training.held_out(3) if self.prune else np.zeros(len(training), bool))
        growing, judging = (grown.sums(nursery.amounts, watched=each) for each in (False, True))
        nodes, values = grown.nodes, training.mean + _deviations(growing + judging, training)
        if self.prune:
            nodes, is_kept = _pruned(grown, _deviations(growing, training), judging)
            values = values[is_kept]
        return nursery.trees([nodes], values)


def _deviations(sums: FloatArray, training: Training) -> FloatArray:
    """Each node's estimate, less the mean of all rows."""
    made_up = _MADE_UP_ROWS if training.classes else np.finfo(float).tiny
    deviations: FloatArray = sums[:, 1:] / (sums[:, :1] + made_up)
    return deviations


def _pruned(grown: Grown, estimates: FloatArray, judging: FloatArray) -> tuple[Any, BoolArray]:
    """The nodes left after cutting what does not lower the held-out squared error, and which.

    Under 0/1 error a tree for a rare class would be cut to its root. The squares of the targets
    are the same for every tree, and are left out.
    """
    errors = (estimates * (judging[:, :1] * estimates - 2 * judging[:, 1:])).sum(axis=1)
    firsts, is_kept = grown.nodes["first_child"].copy(), np.arange(len(errors)) == 0
    for parents in reversed(grown.parents_by_depth):
        as_branch = errors[firsts[parents]] + errors[firsts[parents] + 1]
        firsts[parents] *= as_branch < errors[parents]
        errors[parents] = np.minimum(as_branch, errors[parents])
    for parents in grown.parents_by_depth:
        children = firsts[parents[is_kept[parents] & (firsts[parents] > 0)]]
        is_kept[children] = is_kept[children + 1] = True
    nodes = grown.nodes[is_kept]
    nodes["first_child"] = (is_kept.cumsum() - 1)[firsts[is_kept]]
    return nodes, is_kept
