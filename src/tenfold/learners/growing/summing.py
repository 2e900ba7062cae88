"""The sums of rows in each bin. A pull is in a sum's upper half, and a weight in its lower."""

from typing import Any

import numpy as np

from tenfold.learners.growing.parts import COLUMNS_IN_A_WORD
from tenfold.learners.loops import inner_loop

# Sums must fit 32 bits with a sign, also after each row's share was rounded.
_FULL = 2.0**30


@inner_loop
def pull_of(packed: Any) -> Any:
    return np.float64(np.int32(packed >> 32))


@inner_loop
def weight_of(packed: Any) -> Any:
    return np.float64(np.int32(packed))


@inner_loop
def pack(pulls: Any, weights: Any, amounts: Any) -> Any:
    """Round to whole units. Return the units in a pull and a weight of 1, and a chance gain."""
    most_pull, most_weight, chance = 1e-30, 1e-30, 0.0
    for output in range(len(pulls)):
        pull, weight, squares = np.float32(0), np.float32(0), np.float32(0)
        for row in range(pulls.shape[1]):
            pull += abs(pulls[output, row])
            weight += weights[output, row]
            squares += pulls[output, row] * pulls[output, row]
        most_pull, most_weight = max(most_pull, float(pull)), max(most_weight, float(weight))
        chance += float(squares) / (float(weight) + 1e-30)
    # Powers of two leave whole weights exact.
    pull_unit = weight_unit = 2.0**100
    while pull_unit * most_pull > _FULL:
        pull_unit /= 2
    while weight_unit * most_weight > _FULL:
        weight_unit /= 2
    for output in range(len(pulls)):
        for row in range(pulls.shape[1]):
            upper = np.int32(np.rint(pulls[output, row] * np.float32(pull_unit)))
            lower = np.int32(np.rint(weights[output, row] * np.float32(weight_unit)))
            # A pull whose weight was rounded away would seem to gain without end.
            amounts[output, row] = (np.int64(upper) << 32) + max(lower, np.int32(upper != 0))
    return pull_unit, weight_unit, chance * pull_unit**2 / weight_unit


@inner_loop
def total_of(sums: Any, column: Any) -> Any:
    own, total = sums[column.start : column.start + column.bins], 0
    for place in range(len(own)):
        total += own[place]
    return total


@inner_loop
def sum_bins(cells: Any, rows: Any, amounts: Any, sums: Any, is_whole: bool) -> None:
    """Unless `is_whole`, only the first columns are summed, which gives the totals."""
    columns, listed = cells.columns, cells.columns[COLUMNS_IN_A_WORD * cells.busy_groups :]
    for output in range(len(sums)):
        own, amount = sums[output], amounts[output]
        for place in range(len(own)):
            own[place] = 0
        for group in range(cells.busy_groups if is_whole else 1):
            word, at = cells.words[group], COLUMNS_IN_A_WORD * group
            first, second = own[columns[at].start :], own[columns[at + 1].start :]
            third, fourth = own[columns[at + 2].start :], own[columns[at + 3].start :]
            for place in range(len(rows)):
                bins, added = word[rows[place]], amount[rows[place]]
                first[np.uint8(bins)] += added
                second[np.uint8(bins >> 8)] += added
                third[np.uint8(bins >> 16)] += added
                fourth[np.uint8(bins >> 24)] += added
        if is_whole and len(listed):
            for place in range(len(rows)):
                row = rows[place]
                unusual, added = (
                    cells.unusual[cells.spans[row, 0] : cells.spans[row, 1]],
                    amount[row],
                )
                for at in range(len(unusual)):
                    own[unusual[at]] += added
            total = total_of(own, columns[0])
            for at in range(len(listed)):
                own[listed[at].start + listed[at].usual] = total - total_of(own, listed[at])
