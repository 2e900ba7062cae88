"""The best test of one node, from the sums of its rows in each bin.

`sums` is outputs by bins. A side whose pull is G and whose weight is H is worth G² / (H + penalty).
"""

from typing import Any, NamedTuple

import numpy as np

from tenfold.learners.growing.parts import MOST_BINS
from tenfold.learners.growing.summing import pull_of, weight_of
from tenfold.learners.loops import inner_loop

# Less than this share of what a node is worth is rounding.
_NEGLIGIBLE = 1e-9
# A test that may be chance still wins where no other gains anything.
_ALWAYS_CREDITED = 0.05


class Limits(NamedTuple):
    """A node's rules in the units of its sums."""

    min_leaf: float
    penalty: float
    category_rows: float
    category_penalty: float
    optimism: float


@inner_loop
def _next_random(state: Any) -> Any:
    """A number from 0 up to 1, by Knuth's linear congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (state[0] >> np.uint64(11)) * 2.0**-53


@inner_loop
def _order_bins(sums: Any, column: Any, limits: Any, order: Any, keys: Any) -> Any:
    """Put a category's bins in the order in which they are cut, and return how many there are.

    Ordering by the mean pull finds the best subset without trying them all.
    """
    leading, most = 0, -1.0
    for output in range(len(sums) if len(sums) > 1 else 0):
        spread = 0.0
        for packed in sums[output][column.start : column.start + column.bins]:
            spread += pull_of(packed) ** 2 / (weight_of(packed) + 1)
        if spread > most:
            leading, most = output, spread
    count = 0
    for place in range(column.bins - 1):
        if weight_of(sums[0, column.start + place]) >= limits.category_rows:
            packed = sums[leading, column.start + place]
            mean = pull_of(packed) / (weight_of(packed) + limits.category_penalty + 1)
            # The bits of a float sort as it does, once those of a negative one are turned over.
            bits = np.float32(mean).view(np.int32)
            keys[count] = (bits ^ (bits >> 31 & 0x7FFFFFFF)) & -MOST_BINS | place
            count += 1
    for place in range(count):
        rank = np.int32(0)
        for other in range(count):
            rank = np.int32(rank + (keys[other] < keys[place]))
        order[rank] = keys[place] & (MOST_BINS - 1)
    return count


@inner_loop
def _best_place(
    before: Any, totals: Any, first: int, stop: int, blanks: Any, limits: Any, gains: Any
) -> Any:
    """The worth of the best cut between two places, with the place in its lowest bits.

    `before` holds the running sums. What they lack at the place `blanks` joins the first side.
    """
    penalty, best = limits.penalty + 1e-9, 0
    for place in range(stop - first):
        gains[place] = 0
    for output in range(len(totals) - 1, -1, -1):
        total, running = totals[output], before[output][first:stop]
        joining = total - before[output, blanks] if blanks >= 0 else 0
        least = limits.min_leaf if output == 0 else -1.0
        for place in range(len(running)):
            one = running[place] + joining
            light, heavy = weight_of(one), weight_of(total - one)
            worth = pull_of(one) ** 2 * (heavy + penalty) + pull_of(total - one) ** 2 * (
                light + penalty
            )
            worth = gains[place] + worth / ((light + penalty) * (heavy + penalty))
            gains[place] = worth if (light >= least) & (heavy >= least) else 0.0
    # Positive floats sort as their bits do, and the greatest of whole numbers is found in bulk.
    for place in range(stop - first):
        key = int(np.float64(gains[place]).view(np.int64)) & -MOST_BINS | (first + place)
        best = max(best, key)
    return best


@inner_loop
def find_cut(node: Any, sums: Any, columns: Any, rules: Any, limits: Any, bench: Any) -> None:
    """Give the node its best test, or a gain of 0."""
    totals, before, order = bench.totals, bench.before, bench.order
    whole = 0.0
    for packed in totals:
        whole += pull_of(packed) ** 2 / (weight_of(packed) + limits.penalty + 1e-9)
    node.gain, left = 0, 0
    for at in range(len(columns)):
        left += columns[at].bins > 2
    wanted = max(1, int(left * rules.column_share + 0.5))
    for at in range(len(columns)):
        column = columns[at]
        if column.bins > 2:
            left -= 1
            if _next_random(bench.random) * (left + 1) >= wanted:
                continue
            wanted -= 1
        count = int(column.bins) - 1
        if column.is_category:
            count = _order_bins(sums, column, limits, order, bench.keys)
        if count < 1:
            continue
        for output in range(len(sums)):
            own, running, so_far = sums[output][column.start :], before[output], 0
            if column.is_category:
                for place in range(count):
                    so_far += own[order[place]]
                    running[place] = so_far
            else:
                for place in range(count):
                    so_far += own[place]
                    running[place] = so_far
        first, stop = 0, count
        if rules.at_random:
            first = int(_next_random(bench.random) * max(1, count - 1))
            stop = first + 1
        has_blanks = totals[0] != before[0, count - 1]
        cost = limits.optimism * max(0, count - 2) if column.is_category else 0.0
        for side in range(1 + has_blanks):
            blanks = count - 1 if side else -1
            key = _best_place(before, totals, first, stop, blanks, limits, bench.gains)
            gain = np.int64(key & -MOST_BINS).view(np.float64) - whole * (1 + _NEGLIGIBLE)
            gain = max(gain - cost, _ALWAYS_CREDITED * gain)
            if gain > node.gain:
                place = last = key & (MOST_BINS - 1)
                # Across bins that no row of this node is in, the cut goes in the middle.
                while place > 0 and before[0, place - 1] == before[0, last]:
                    place -= 1
                node.gain, node.column, node.cut = gain, at, (place + last + 1) // 2
                # Blanks that no row of this node had will follow the majority.
                is_heavier = 2 * weight_of(before[0, last]) > weight_of(totals[0])
                node.blanks_first = side == 1 if has_blanks else is_heavier


@inner_loop
def mark_sides(node: Any, sums: Any, column: Any, limits: Any, bench: Any) -> None:
    """Say for each bin of the node's test whether it goes to the second child."""
    sides, count = bench.sides, np.int64(column.bins) - 1
    for place in range(column.bins):
        sides[place] = not node.blanks_first
    if column.is_category:
        for place in range(_order_bins(sums, column, limits, bench.order, bench.keys)):
            sides[bench.order[place]] = place > node.cut
        for place in range(MOST_BINS // 8):
            node.second_bins[place] = 0
        for place in range(column.bins):
            node.second_bins[place >> 3] |= sides[place] << (place & 7)
    else:
        for place in range(count):
            sides[place] = place > node.cut
