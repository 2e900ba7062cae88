"""One decision tree, or a sum of many."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.models.forms import Link, apply_link
from tenfold.models.leaf_masks import LeafMasks, leaf_masks


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees in shared arrays. A child always comes after its parent."""

    roots: IntArray
    outputs: IntArray
    """For each tree, the first of the sums that its leaves add to."""
    slots: IntArray
    """The slot that a node tests; −1 at a leaf."""
    thresholds: FloatArray
    """A number goes to the first child when it is at most this."""
    children: IntArray
    """Nodes by two."""
    blank_sides: BoolArray
    """Whether a blank number or an unknown category goes to the second child."""
    set_starts: IntArray
    """Where in `sets` a test of a category begins; −1 at other nodes."""
    sets: BoolArray
    """For each test of a category, one flag per code: whether it goes to the first child."""
    values: FloatArray
    """Nodes by sums: the estimate at every node, inner ones too."""
    counts: FloatArray
    """The training rows that reached each node."""
    link: Link

    def predict(self, rows: FloatArray) -> FloatArray:
        return apply_link(self.link, self.sums(rows))

    @property
    def arrays(self) -> tuple[np.ndarray, ...]:
        """As the compiled loops take them."""
        tests = (self.slots, self.thresholds, self.blank_sides, self.set_starts, self.sets)
        return (self.roots, self.outputs, self.children, self.values, *tests)

    def sums(self, rows: FloatArray) -> FloatArray:
        sums = np.zeros((len(rows), int(self.outputs.max()) + self.values.shape[1]))
        (self._walk if self._masks is None else self._masks.add_to)(sums, rows)
        return sums

    @cached_property
    def _masks(self) -> LeafMasks | None:
        return leaf_masks(self)

    def _walk(self, sums: FloatArray, rows: FloatArray) -> None:
        from tenfold.models.walking import add_leaves

        add_leaves(np.require(rows, np.float64, ["C", "W"]), self.arrays, sums)
