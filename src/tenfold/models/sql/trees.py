"""Trees as CASE expressions."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from tenfold.arrays import IntArray
from tenfold.models.sql.categories import UNKNOWN_CODE
from tenfold.models.sql.dialects.dialect import LARGEST
from tenfold.models.sql.writer import MOST_CHARACTERS, Writer
from tenfold.models.trees import Trees

# SQL Server nests CASE ten deep, and SQLite's parser little more.
_MOST_LEVELS = 8
# Of two classes, a query reads only the second.
_MOST_REPEATS = 2
_BEYOND = 1.5 * LARGEST

_Tests: TypeAlias = dict[int, tuple[str, str]]


@dataclass(frozen=True)
class _Branch:
    """The inside of a CASE, so that a test in front of it need not open another."""

    whens: str
    otherwise: str
    levels: int = 0

    def __str__(self) -> str:
        return f"CASE {self.whens}ELSE {self.otherwise} END" if self.whens else self.otherwise


def tree_sums(sql: Writer, trees: Trees, slots: list[str], levels: IntArray) -> list[str]:
    tests = {
        node: _tests(sql, trees, node, slots, levels)
        for node in np.flatnonzero(trees.slots >= 0).tolist()
    }
    width = trees.values.shape[1]
    terms: list[list[str]] = [[] for _ in range(int(trees.outputs.max()) + width)]
    columns = _tree_by_column if width <= _MOST_REPEATS else _tree_for_all_columns
    for column, values in enumerate(columns(sql, trees, tests)):
        for output, value in zip(trees.outputs.tolist(), values, strict=True):
            terms[output + column].append(value)
    return [sql.total(each) for each in terms]


def _tree_by_column(sql: Writer, trees: Trees, tests: _Tests) -> list[list[str]]:
    """For each column of the leaves, what each tree adds to it."""
    return [_cases(sql, trees, tests, list(map(sql.number, each))) for each in trees.values.T]


def _tree_for_all_columns(sql: Writer, trees: Trees, tests: _Tests) -> list[list[str]]:
    """The same with each tree written once: a leaf is a text with its numbers side by side.

    Databases do not agree on arrays, and a forest written once for each class is slow to plan.
    """
    numerals = [list(map(repr, node)) for node in trees.values.tolist()]
    size = 1 + max(len(each) for node in numerals for each in node)
    texts = [sql.text("".join(each.rjust(size) for each in node)) for node in numerals]
    leaves, dialect = list(map(sql.name, _cases(sql, trees, tests, texts))), sql.dialect
    return [
        [dialect.as_float(f"{dialect.substring}({leaf}, {start + 1}, {size})") for leaf in leaves]
        for start in range(0, size * trees.values.shape[1], size)
    ]


def _cases(sql: Writer, trees: Trees, tests: _Tests, values: list[str]) -> list[str]:
    """Each tree, with the nodes' `values` at its leaves.

    The shallower child is nested and the other follows it. A tree then needs 2ⁿ leaves to nest
    n deep, however long its paths are.
    """
    branches: dict[int, _Branch] = {}
    children = trees.children.tolist()
    for node in reversed(range(len(values))):
        if node not in tests:
            branches[node] = _Branch("", values[node])
            continue
        sides = [branches.pop(child) for child in children[node]]
        side = int(sides[1].levels < sides[0].levels)
        nested, rest = sides[side], sides[1 - side]
        whens = f"WHEN {tests[node][side]} THEN {nested} {rest.whens}"
        branch = _Branch(whens, rest.otherwise, max(nested.levels + 1, rest.levels))
        is_large = branch.levels == _MOST_LEVELS or len(whens) > MOST_CHARACTERS
        branches[node] = _Branch("", sql.name(str(branch))) if is_large else branch
    return [str(branches[root]) for root in trees.roots.tolist()]


def _tests(
    sql: Writer, trees: Trees, node: int, slots: list[str], levels: IntArray
) -> tuple[str, str]:
    """Whether a row goes to the first child, and whether to the second. Neither is ever NULL."""
    slot, blank_is_second = trees.slots[node], bool(trees.blank_sides[node])
    value, start, count = slots[slot], trees.set_starts[node], levels[slot]
    if not count:
        blank = sql.number(_BEYOND if blank_is_second else -_BEYOND)
        filled = sql.name(f"coalesce({value}, {blank})")
        threshold = sql.bound(trees.thresholds[node])
        return f"{filled} <= {threshold}", f"{filled} > {threshold}"
    codes = np.arange(count)
    firsts = trees.sets[start : start + count] if start >= 0 else codes <= trees.thresholds[node]
    codes, firsts = np.append(UNKNOWN_CODE, codes), np.append(not blank_is_second, firsts)
    if firsts.all() or not firsts.any():
        return ("1 = 1", "1 = 0") if firsts.all() else ("1 = 0", "1 = 1")
    lists_firsts = 2 * firsts.sum() <= len(firsts)
    listed = ", ".join(map(str, codes[firsts == lists_firsts].tolist()))
    inside, outside = f"{value} IN ({listed})", f"{value} NOT IN ({listed})"
    return (inside, outside) if lists_firsts else (outside, inside)
