"""What the compiled loops share with the code that calls them."""

from typing import Any, NamedTuple

import numpy as np

MOST_BINS = 256
COLUMNS_IN_A_WORD = 4

COLUMN = np.dtype(
    [
        ("slot", "i4"),
        ("start", "u4"),  # Where its bins lie among those of all columns.
        ("bins", "u4"),  # The last is for blanks and for rare categories.
        ("usual", "u4"),  # The bin that most rows are in.
        ("is_category", "?"),
    ],
    align=True,
)

NODE = np.dtype(
    [
        ("column", "i4"),
        ("first_child", "i4"),  # 0 at a leaf. The second child follows the first.
        ("depth", "i4"),
        ("shelf", "i4"),  # Where its sums are kept while it waits to be split.
        ("start", "i4"),  # Its rows in the grower's order: those that it learns from,
        ("stop", "i4"),
        ("watched_start", "i4"),  # and those that only follow the tests.
        ("watched_stop", "i4"),
        ("cut", "i4"),  # Bins up to this place in their order go to the first child.
        ("blanks_first", "?"),
        ("gain", "f8"),
        ("value", "f8"),
        ("second_bins", "u1", MOST_BINS // 8),  # A bit for each bin that goes to the second child.
    ],
    align=True,
)


class Cells(NamedTuple):
    """The bin of every row in every column."""

    columns: Any
    words: Any
    """Groups of columns by rows, with a byte for each column."""
    busy_groups: int
    """In the groups after these, nearly all rows are in the usual bin."""
    unusual: Any
    """For those groups, the bins that are not the usual one, row after row."""
    spans: Any
    """Where each row's part of `unusual` starts and stops."""


class Rules(NamedTuple):
    """How a tree may grow. Amounts are in units of the rows' weights."""

    leaves: int
    """The leaf that gains most is split first. With 0, every leaf that gains is split."""
    max_depth: int
    min_leaf: int
    penalty: float = 0.0
    column_share: float = 1.0
    at_random: bool = False
    """Whether each column is offered one random cut, instead of all."""
    category_rows: int = 1
    """In a node, a category with fewer rows goes with the blanks."""
    category_penalty: float = 0.0
    optimism: float = 0.0
    """What each category costs a test, in gains of a cut by chance."""
