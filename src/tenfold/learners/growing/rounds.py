"""A sum of trees, each fitted to what the earlier ones get wrong."""

import math
from typing import Any

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.growing.binning import Binned
from tenfold.learners.growing.grower import Bench, grow
from tenfold.learners.growing.parts import NODE, Rules
from tenfold.learners.loops import inner_loop, loop
from tenfold.learners.training import Training
from tenfold.models.forms import LEAST_PROBABILITY, link_for
from tenfold.models.trees import Trees
from tenfold.splits import Split

# A step of Newton's method can be endless where a class is all but absent.
_LONGEST_STEP = 10.0
_LEAST_ODDS, _MOST_ODDS = 1e-100, 1e100
_NODES_AT_ONCE = 2**16


class Booster:
    """Learns from all rows, or from some while its loss is watched on others.

    With classes it keeps each row's odds, not their logarithm, so that a tree costs one
    exponential for each leaf instead of one for each row.
    """

    def __init__(
        self,
        training: Training,
        binned: Binned,
        rules: Rules,
        rate: float,
        split: Split | None = None,
    ) -> None:
        rows = np.arange(len(training)) if split is None else np.append(split.train, split.test)
        self._learned = len(rows if split is None else split.train)
        self._binned = binned if split is None else binned.take(rows)
        self._training, self._rules, self._rate = training, rules, rate
        self._bench = Bench.of(self._binned, 1, rules, training.seed)
        targets, self._weights = training.targets[rows], training.weights[rows].astype(np.float32)
        if training.classes:
            starts = np.maximum(training.mean, LEAST_PROBABILITY)
            if training.classes == 2:
                targets, starts = targets[:, 1:], starts[1:] / starts[0]
        else:
            targets, starts = (targets - training.mean) / training.spread, np.zeros(1)
        self._targets = np.ascontiguousarray(targets.T, np.float32)
        self._starts, self._state = starts, np.repeat(starts[:, None], len(rows), axis=1)

    def watch(self, rounds: int) -> FloatArray:
        """Grow, and give the watched rows' mean loss after each round."""
        return self._grow(rounds)[2]

    def fit(self, rounds: int) -> Trees:
        step = max(1, _NODES_AT_ONCE // (2 * self._rules.leaves * len(self._state)))
        grown = [self._grow(min(step, rounds - done)) for done in range(0, rounds, step)]
        nodes: Any = np.concatenate([each[0] for each in grown])
        sizes = np.concatenate([each[1] for each in grown])
        training, outputs = self._training, len(self._state)
        values = nodes["value"] * (1.0 if training.classes else training.spread)
        starts = np.log(self._starts) if training.classes else training.mean
        values[: sizes[:outputs].sum()] += starts.repeat(sizes[:outputs])
        sums, link = np.resize(np.arange(outputs), len(sizes)), link_for(training.classes)
        return self._binned.trees(nodes, sizes, sums, values[:, None], link)

    def _grow(self, rounds: int) -> tuple[Any, IntArray, FloatArray]:
        sizes, losses = np.empty((rounds, len(self._state)), np.int64), np.empty(rounds)
        nodes = np.zeros(sizes.size * (2 * self._rules.leaves - 1), NODE)
        _boost(
            self._binned.cells,
            self._learned,
            self._rules,
            self._bench,
            self._targets,
            self._weights,
            self._training.classes,
            self._rate,
            self._state,
            np.empty(len(self._weights)),
            nodes,
            sizes,
            losses,
        )
        return nodes[: sizes.sum()], sizes.ravel(), losses


@inner_loop
def _share_of_one(odds: Any, shares: Any) -> None:
    """What turns each row's odds into chances. Of two classes, the first has odds of 1."""
    for row in range(len(shares)):
        shares[row] = len(odds) == 1
    for output in range(len(odds)):
        for row in range(len(shares)):
            shares[row] += odds[output, row]
    for row in range(len(shares)):
        shares[row] = 1 / shares[row]


@inner_loop
def _loss(targets: Any, weights: Any, classes: int, state: Any, shares: Any, first: int) -> Any:
    loss, weight = 0.0, 1e-30
    for row in range(first, len(weights)):
        if classes:
            # The first of two classes has no output of its own.
            odds = 1.0 - targets[0, row] if classes == 2 else 0.0
            for output in range(len(state)):
                odds += targets[output, row] * state[output, row]
            loss -= weights[row] * math.log(np.float32(odds * shares[row] + 1e-15))
        else:
            loss += weights[row] * (targets[0, row] - state[0, row]) ** 2
        weight += weights[row]
    return loss / weight


@loop
def _boost(
    cells: Any,
    learned: int,
    rules: Any,
    bench: Any,
    targets: Any,
    weights: Any,
    classes: int,
    rate: float,
    state: Any,
    shares: Any,
    nodes: Any,
    sizes: Any,
    losses: Any,
) -> None:
    pulls, bends, rows, used = bench.pulls[0], bench.weights[0], bench.rows, 0
    # With a sum for every class, each step is made by all of them together.
    damping = classes / (classes - 1) if classes > 2 else 1.0
    if classes:
        _share_of_one(state, shares)
    for turn in range(len(sizes)):
        for output in range(len(state)):
            own, target = state[output], targets[output]
            if classes:
                for row in range(learned):
                    chance = own[row] * shares[row]
                    pulls[row] = weights[row] * (target[row] - chance)
                    bends[row] = weights[row] * chance * (1 - chance) * damping
            else:
                for row in range(learned):
                    pulls[row], bends[row] = weights[row] * (target[row] - own[row]), weights[row]
            for row in range(len(rows)):
                rows[row] = row
            tree = nodes[used : used + 2 * rules.leaves - 1]
            sizes[turn, output] = size = grow(cells, learned, rules, bench, tree)
            used += size
            for number in range(size):
                node = tree[number]
                step = min(max(node.value, -_LONGEST_STEP), _LONGEST_STEP)
                node.value = rate * (step if classes else node.value)
                if node.first_child:
                    continue
                factor, term = (math.exp(node.value), 0.0) if classes else (1.0, node.value)
                for part in (
                    rows[node.start : node.stop],
                    rows[node.watched_start : node.watched_stop],
                ):
                    for place in range(len(part)):
                        own[part[place]] = own[part[place]] * factor + term
            for row in range(len(own) if classes else 0):
                own[row] = min(max(own[row], _LEAST_ODDS), _MOST_ODDS)
        if classes:
            _share_of_one(state, shares)
        losses[turn] = _loss(targets, weights, classes, state, shares, learned)
