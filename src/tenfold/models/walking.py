"""Rows walked down trees. Importing this module loads numba."""

from typing import Any

import numpy as np

from tenfold.compiling import compiled


@compiled
def add_leaves(rows: Any, trees: Any, sums: Any) -> None:
    """Walk each row down each tree and add the leaf's values to `sums`."""
    roots, outputs, children, values, slots, thresholds, blank_sides, set_starts, sets = trees
    # A block of rows stays in the cache while all trees pass over it.
    for first in range(0, len(rows), 512):
        for tree in range(len(roots)):
            for row in range(first, min(first + 512, len(rows))):
                node = roots[tree]
                while slots[node] >= 0:
                    value = rows[row, slots[node]]
                    if value != value:
                        side = blank_sides[node]
                    elif set_starts[node] < 0:
                        side = value > thresholds[node]
                    else:
                        side = not sets[set_starts[node] + np.int64(value)]
                    node = children[node, np.int64(side)]
                for column in range(values.shape[1]):
                    sums[row, outputs[tree] + column] += values[node, column]


@compiled
def add_detours(
    rows: Any,
    trees: Any,
    side_shares: Any,
    turns: Any,
    turn_shares: Any,
    staying: Any,
    changes: Any,
) -> None:
    """Add to `changes` what each row's sums would gain if it went both ways at a slot's tests.

    `turns` is a stack of the nodes still to be walked from, each with the slot that it withholds.
    `staying` holds, for each slot, the share that has kept to the row's own path; it starts at 1.
    """
    roots, outputs, children, values, slots, thresholds, blank_sides, set_starts, sets = trees
    for tree in range(len(roots)):
        for row in range(len(rows)):
            node, withheld, share, waiting, own_leaf = roots[tree], -1, 1.0, 0, 0
            while True:
                while slots[node] >= 0:
                    slot = slots[node]
                    value = rows[row, slot]
                    if value != value:
                        side = np.int64(blank_sides[node])
                    elif set_starts[node] < 0:
                        side = np.int64(value > thresholds[node])
                    else:
                        side = np.int64(not sets[set_starts[node] + np.int64(value)])
                    if withheld < 0 or withheld == slot:
                        share = staying[slot] if withheld < 0 else share
                        turns[waiting, 0], turns[waiting, 1] = children[node, 1 - side], slot
                        turn_shares[waiting] = share * side_shares[node, 1 - side]
                        share *= side_shares[node, side]
                        staying[slot] = share
                        waiting += 1
                    node = children[node, side]
                if withheld < 0:
                    own_leaf = node
                else:
                    staying[withheld] = 1
                    for column in range(values.shape[1]):
                        gain = values[node, column] - values[own_leaf, column]
                        changes[row, withheld, outputs[tree] + column] += share * gain
                if not waiting:
                    break
                waiting -= 1
                node, withheld, share = turns[waiting, 0], turns[waiting, 1], turn_shares[waiting]
