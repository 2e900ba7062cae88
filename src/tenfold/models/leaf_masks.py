"""Small trees as tables of bits, which find every leaf of a row without a walk.

Each leaf is one bit of its tree's words. For each range of a slot's values, a mask keeps the
leaves that the tests of that slot leave open. The masks of a row, put together, keep one leaf of
each tree.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tenfold.arrays import FloatArray, IntArray

if TYPE_CHECKING:
    from tenfold.models.trees import Trees

# Past these, a walk down each tree is quicker.
_MOST_STEPS_PER_TREE, _MOST_WORDS = 200, 2**23
_STEPS_TO_READ_A_WORD = 8
_BLOCK_BYTES = 2**19


@dataclass(frozen=True)
class _Tests:
    """All the tests of one slot that are of one sort."""

    slot: int
    nodes: IntArray
    edges: FloatArray | None
    """None where the tests are of categories, whose code is their range."""
    ranges: int
    """The last is for blank numbers and unknown categories."""

    @classmethod
    def of(cls, trees: "Trees", nodes: IntArray, set_sizes: IntArray) -> "_Tests":
        slot = int(trees.slots[nodes[0]])
        if trees.set_starts[nodes[0]] >= 0:
            return cls(slot, nodes, None, int(set_sizes[nodes].max()) + 1)
        edges = np.unique(np.append(trees.thresholds[nodes], np.inf))
        return cls(slot, nodes, edges, len(edges) + 1)

    def range_of(self, rows: FloatArray) -> IntArray:
        if self.edges is None:
            return np.fmin(rows[:, self.slot], self.ranges - 1).astype(np.intp)
        # NaN sorts after infinity.
        return self.edges.searchsorted(rows[:, self.slot])


@dataclass(frozen=True)
class LeafMasks:
    leaves: NDArray[Any]
    """For each word, the bits that are leaves."""
    masks: list[tuple[_Tests, NDArray[Any]]]
    """Ranges by words."""
    values: FloatArray
    """For each bit of each word, and then for a word without one, what it adds."""
    outputs: list[tuple[int, slice]]
    """The first sum that each run of words adds to."""

    def add_to(self, sums: FloatArray, rows: FloatArray) -> None:
        ranges = [tests.range_of(rows) for tests, _ in self.masks]
        starts = np.arange(len(self.leaves)) * (8 * self.leaves.itemsize + 1)
        step = max(1, _BLOCK_BYTES // (8 * len(self.leaves) * self.values.shape[1]))
        for first in range(0, len(rows), step):
            block = sums[first : first + step]
            left = np.tile(self.leaves, (len(block), 1))
            for (_, masks), own in zip(self.masks, ranges, strict=True):
                left &= masks.take(own[first : first + step], axis=0)
            left -= 1
            values = self.values.take(np.bitwise_count(left) + starts, axis=0)
            for output, words in self.outputs:
                block[:, output : output + values.shape[2]] += values[:, words].sum(axis=1)


def leaf_masks(trees: "Trees") -> LeafMasks | None:
    """None where the trees are too large to gain by it."""
    order = np.argsort(trees.outputs, kind="stable")
    levels, tree_of = _levels(trees, trees.roots[order])
    if not levels:
        return None
    nodes = np.concatenate(levels)
    nodes = nodes[np.argsort(tree_of[nodes], kind="stable")]
    leaves, inner = nodes[trees.slots[nodes] < 0], nodes[trees.slots[nodes] >= 0]
    counts, tests = np.bincount(tree_of[leaves]), _tests(trees, inner)
    word = np.min_scalar_type(2 ** min(64, int(counts.max())) - 1)
    bits = 8 * word.itemsize
    width = -(-int(counts.max()) // bits)
    size = width * len(order) * sum(each.ranges for each in tests)
    if width * (len(tests) + _STEPS_TO_READ_A_WORD) > _MOST_STEPS_PER_TREE or size > _MOST_WORDS:
        return None
    words, places = np.divmod(
        np.arange(len(leaves)) - np.repeat(counts.cumsum() - counts, counts), bits
    )
    under = np.zeros((len(trees.slots), width), word)
    under[leaves, words] = np.left_shift(1, places.astype(word), dtype=word)
    for level in reversed(levels):
        parents = level[trees.slots[level] >= 0]
        under[parents] = np.bitwise_or.reduce(under[trees.children[parents]], axis=1)
    values = np.zeros((len(order), width, bits + 1, trees.values.shape[1]))
    values[tree_of[leaves], words, places] = trees.values[leaves]
    outputs, firsts, runs = np.unique(trees.outputs[order], return_index=True, return_counts=True)
    return LeafMasks(
        under[trees.roots[order]].ravel(),
        [(each, _masks(trees, each, under, tree_of)) for each in tests],
        values.reshape(-1, values.shape[-1]),
        [
            (o, slice(f * width, (f + r) * width))
            for o, f, r in zip(outputs, firsts, runs, strict=True)
        ],
    )


def _levels(trees: "Trees", roots: IntArray) -> tuple[list[IntArray], IntArray]:
    """The nodes at each depth, and each node's tree. There are no levels if nodes are shared."""
    levels, tree_of = [roots], np.full(len(trees.slots), -1)
    tree_of[roots], visited = np.arange(len(roots)), len(roots)
    while len(parents := levels[-1][trees.slots[levels[-1]] >= 0]) and visited <= len(tree_of):
        levels.append(trees.children[parents].ravel())
        tree_of[levels[-1]] = np.repeat(tree_of[parents], 2)
        visited += len(levels[-1])
    return levels if visited == np.count_nonzero(tree_of >= 0) else [], tree_of


def _tests(trees: "Trees", inner: IntArray) -> list[_Tests]:
    starts = np.unique(np.append(trees.set_starts, len(trees.sets)))
    following = starts.take(np.searchsorted(starts, trees.set_starts) + 1, mode="clip")
    sorts = 2 * trees.slots[inner] + (trees.set_starts[inner] >= 0)
    sizes = following - trees.set_starts
    return [_Tests.of(trees, inner[sorts == each], sizes) for each in np.unique(sorts)]


def _masks(trees: "Trees", tests: _Tests, under: NDArray[Any], tree_of: IntArray) -> NDArray[Any]:
    """A test closes the leaves under the child that it passes by."""
    nodes, own = tests.nodes, tree_of[tests.nodes]
    first, second = (under[trees.children[nodes, side]] for side in (0, 1))
    closed = np.zeros((tests.ranges, len(trees.roots), under.shape[1]), under.dtype)
    if tests.edges is None:
        flags = trees.set_starts[nodes] + np.arange(tests.ranges - 1)[:, None]
        passed_by = np.where(trees.sets.take(flags, mode="clip")[:, :, None], second, first)
        testing, starts = np.unique(own, return_index=True)
        closed[:-1, testing] = np.bitwise_or.reduceat(passed_by, starts, axis=1)
    else:
        # What a test closes beside its threshold stays closed in all the ranges further out.
        places, above = tests.edges.searchsorted(trees.thresholds[nodes]), closed.copy()
        np.bitwise_or.at(closed, (places, own), second)
        np.bitwise_or.at(above, (places + 1, own), first)
        closed = np.bitwise_or.accumulate(closed[::-1])[::-1] | np.bitwise_or.accumulate(above)
        closed[-1] = 0
    np.bitwise_or.at(closed[-1], own, np.where(trees.blank_sides[nodes, None], first, second))
    return ~closed.reshape(tests.ranges, -1)
