"""One tree, from the pull and the weight of each row."""

from typing import Any, NamedTuple, Self

import numpy as np

from tenfold.learners.growing.binning import Binned
from tenfold.learners.growing.cutting import Limits, find_cut, mark_sides
from tenfold.learners.growing.parts import COLUMNS_IN_A_WORD, MOST_BINS, Rules
from tenfold.learners.growing.summing import pack, pull_of, sum_bins, total_of, weight_of
from tenfold.learners.loops import inner_loop, loop

# A side with less weight than this, in all, is not worth a leaf.
_LEAST_WEIGHT = 1e-3
# With many classes and columns, the sums of all waiting nodes would take gigabytes.
_MOST_SUMS_KEPT = 2**24
_SPARE_SHELVES = 2


class Bench(NamedTuple):
    """The room that growing needs, made once for all trees of a fit."""

    pulls: Any
    weights: Any
    """Outputs by rows, like `pulls`. The first output's weights stand for the count of rows."""
    amounts: Any
    rows: Any
    """The rows that are learned from, then the watched ones. A node's rows lie together."""
    spare_rows: Any
    shelves: Any
    """The sums of the nodes that wait to be split, as far as there is room, and two to work on."""
    waiting: Any
    totals: Any
    before: Any
    gains: Any
    order: Any
    keys: Any
    sides: Any
    random: Any

    @classmethod
    def of(cls, binned: Binned, outputs: int, rules: Rules, seed: int) -> Self:
        rows, bins = len(binned.cells.spans), int(binned.cells.columns["bins"].sum())
        places = (rules.leaves or rules.max_depth) + 1
        shelves = min(places, _MOST_SUMS_KEPT // (outputs * bins)) + _SPARE_SHELVES
        return cls(
            pulls=np.zeros((outputs, rows), np.float32),
            weights=np.zeros((outputs, rows), np.float32),
            amounts=np.empty((outputs, rows), np.int64),
            rows=np.arange(rows, dtype=np.uint32),
            spare_rows=np.empty(rows, np.uint32),
            shelves=np.empty((shelves, outputs, bins), np.int64),
            waiting=np.empty(places, np.int32),
            totals=np.empty(outputs, np.int64),
            before=np.empty((outputs, MOST_BINS), np.int64),
            gains=np.empty(MOST_BINS),
            order=np.empty(MOST_BINS, np.uint8),
            keys=np.empty(MOST_BINS, np.int32),
            sides=np.empty(MOST_BINS, np.uint8),
            random=np.random.SeedSequence(seed).generate_state(1, np.uint64),
        )


@inner_loop
def _divide(rows: Any, word: Any, shift: int, sides: Any, spare: Any) -> Any:
    """Move the second child's rows to the end, in their order. Return how many the first has."""
    firsts = seconds = np.uint64(0)
    for place in range(len(rows)):
        row = rows[place]
        side = np.uint64(sides[np.uint8(word[row] >> shift)])
        # Writing to both places spares a branch that could not be foreseen.
        rows[firsts] = spare[seconds] = row
        firsts, seconds = firsts + np.uint64(1) - side, seconds + side
    last = rows[firsts:]
    for place in range(len(last)):
        last[place] = spare[place]
    return np.int64(firsts)


@inner_loop
def _limits(node: Any, weight: float, rules: Any, unit: float, chance: float) -> Any:
    """Rows are counted by their share of the node's weight."""
    row = weight / max(1, node.stop - node.start)
    return Limits(
        max((rules.min_leaf - 0.5) * row, _LEAST_WEIGHT * unit, 1.0),
        rules.penalty * unit,
        max((rules.category_rows - 0.5) * row, 1.0),
        rules.category_penalty * unit,
        rules.optimism * chance,
    )


@inner_loop
def _hand_down(
    node: Any, first: Any, second: Any, words: Any, rows: Any, spare: Any, sides: Any
) -> None:
    word, shift = words[node.column // COLUMNS_IN_A_WORD], 8 * (node.column % COLUMNS_IN_A_WORD)
    learned, watched = rows[node.start : node.stop], rows[node.watched_start : node.watched_stop]
    first.start, second.stop = node.start, node.stop
    first.stop = second.start = node.start + _divide(learned, word, shift, sides, spare)
    first.watched_start, second.watched_stop = node.watched_start, node.watched_stop
    middle = node.watched_start + _divide(watched, word, shift, sides, spare)
    first.watched_stop = second.watched_start = middle
    first.depth = second.depth = node.depth + 1


@inner_loop
def _next_in_turn(nodes: Any, waiting: Any, by_gain: bool) -> Any:
    """The node to split, or −1, and a free shelf. Going deep first keeps few nodes waiting."""
    chosen, free, most = -1, 0, 0.0
    for shelf in range(len(waiting) - 1, -1, -1):
        if waiting[shelf] < 0:
            free = shelf
            continue
        node = nodes[waiting[shelf]]
        urgency = node.gain if by_gain else node.depth + 1.0
        if urgency >= most:
            chosen, most = waiting[shelf], urgency
    return chosen, free


@inner_loop
def _shelf_of(node: Any, shelves: Any, is_smaller: bool) -> Any:
    """A node past the kept shelves borrows a spare one, and its sibling the other."""
    kept = len(shelves) - _SPARE_SHELVES
    return node.shelf if node.shelf < kept else kept + is_smaller


@loop
def grow(cells: Any, learned: int, rules: Any, bench: Any, nodes: Any) -> Any:
    """Grow a tree on the first `learned` of the bench's rows, and return its count of nodes."""
    pull_unit, unit, chance = pack(bench.pulls, bench.weights, bench.amounts)
    rows, shelves, waiting, totals = bench.rows, bench.shelves, bench.waiting, bench.totals
    columns, root = cells.columns, nodes[0]
    root.start, root.stop, root.watched_start, root.watched_stop = 0, learned, learned, len(rows)
    root.depth = root.shelf = 0
    for shelf in range(len(waiting)):
        waiting[shelf] = -1
    seen, size, smaller, may_split = 0, 1, -1, len(nodes) > 1
    sum_bins(cells, rows[:learned], bench.amounts, shelves[0], may_split)
    while True:
        for number in range(seen, size):
            node = nodes[number]
            sums = shelves[_shelf_of(node, shelves, number == smaller)]
            for output in range(len(totals)):
                totals[output] = total_of(sums[output], columns[0])
            pull, weight = pull_of(totals[0]), weight_of(totals[0])
            node.value = pull / pull_unit / (weight / unit + rules.penalty + 1e-30)
            node.first_child = node.gain = 0
            if may_split and node.stop - node.start >= 2 * rules.min_leaf:
                limits = _limits(node, weight, rules, unit, chance)
                find_cut(node, sums, columns, rules, limits, bench)
            waiting[node.shelf] = number if node.gain > 0 else -1
        chosen, free = _next_in_turn(nodes, waiting, rules.leaves > 0)
        if chosen < 0 or size + 2 > len(nodes):
            return size
        node, first, second = nodes[chosen], nodes[size], nodes[size + 1]
        node.first_child, seen, size = size, size, size + 2
        sums = shelves[_shelf_of(node, shelves, False)]
        if node.shelf >= len(shelves) - _SPARE_SHELVES:
            sum_bins(cells, rows[node.start : node.stop], bench.amounts, sums, True)
        limits = _limits(node, weight_of(total_of(sums[0], columns[0])), rules, unit, chance)
        mark_sides(node, sums, columns[node.column], limits, bench)
        _hand_down(node, first, second, cells.words, rows, bench.spare_rows, bench.sides)
        smaller = seen + (2 * first.stop >= node.start + node.stop)
        small, first.shelf, second.shelf = nodes[smaller], node.shelf, node.shelf
        small.shelf = free
        taken = shelves[_shelf_of(small, shelves, True)]
        may_split = size + 2 <= len(nodes) and first.depth < rules.max_depth
        sum_bins(cells, rows[small.start : small.stop], bench.amounts, taken, may_split)
        for output in range(len(sums)):
            parent, sibling = sums[output], taken[output]
            for place in range(len(parent)):
                parent[place] -= sibling[place]
