"""Which patterns are asked for."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tenfold.arrays import BoolArray, IntArray
from tenfold.defaults import MOST_SEQUENCES
from tenfold.errors import TenfoldError, counted
from tenfold.patterns.thresholds import NO_LIMIT, Thresholds, upper_limit

_USUAL_LENGTH = 6


class Nodes(NamedTuple):
    """Patterns, each as its parent and one more item. A single item's parent is -1."""

    parent: IntArray
    slot: IntArray
    support: IntArray
    """The number of histories."""
    length: IntArray
    steps: IntArray
    width: IntArray
    """The items in the last step."""
    before: IntArray
    """The support of the steps before the last."""

    def take(self, rows: IntArray | BoolArray | slice) -> "Nodes":
        return Nodes(*(column[rows] for column in self))


class Bar(NamedTuple):
    """The least support. A pattern with just that much must also be no longer than `length`."""

    support: int
    length: int = NO_LIMIT

    def least(self, length: IntArray) -> IntArray:
        return self.support + (length > self.length)


@dataclass(frozen=True)
class Goal:
    thresholds: Thresholds
    rules: bool
    max_steps: int
    max_step_items: int
    max_consequent: int

    @classmethod
    def checked(
        cls,
        thresholds: Thresholds,
        rules: bool,
        max_steps: int | None,
        max_step_items: int | None,
        max_consequent: int | None,
    ) -> Self:
        steps = upper_limit(max_steps, "--max-steps")
        width = upper_limit(max_step_items, "--max-step-items")
        if rules and steps < 2:
            raise TenfoldError("A rule needs two steps. Raise --max-steps to 2.")
        if thresholds.min_length > steps * width:
            raise TenfoldError(
                f"--min-length is {thresholds.min_length}, but the limits on steps allow only "
                f"{counted(steps * width, 'item')}. Change one of them."
            )
        widest = 1 if max_consequent is None else upper_limit(max_consequent, "--max-consequent")
        return cls(thresholds, rules, steps, width, widest)

    def fullness(self, patterns: float, items: float) -> float:
        """The share of the limit that is used. Long patterns take more memory, and count more."""
        limit = self.thresholds.max_results
        return max(patterns / limit, items / (_USUAL_LENGTH * max(limit, MOST_SEQUENCES)))

    def wants(self, nodes: Nodes) -> BoolArray:
        is_long_enough = nodes.length >= self.thresholds.min_length
        if not self.rules:
            return is_long_enough
        is_rule = (nodes.steps > 1) & (nodes.width <= self.max_consequent)
        is_confident = self.thresholds.is_confident(nodes.support, nodes.before)
        return np.asarray(is_long_enough & is_rule & is_confident)
