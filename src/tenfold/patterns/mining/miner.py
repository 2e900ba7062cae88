"""Runs the search on several threads, within a limit, and stops it at Ctrl-C."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tenfold.arrays import BoolArray, IntArray
from tenfold.cluster import awaited
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.mining import search
from tenfold.patterns.mining.arranging import Arranged, arranged, item_counts
from tenfold.patterns.mining.listing import Itemsets, Tree
from tenfold.patterns.remedies import TooManyError
from tenfold.patterns.thresholds import NO_LIMIT

_MOST_THREADS = 8
_ITEMS_PER_ITEMSET = 12
# Closed and maximal searches also write the nodes on the way to an itemset.
_NODES_PER_CLOSED = 3
_FIRST_WORDS, _MOST_WORDS = 2**18, 2**26
# A search of bits this short fills its limit within a second, so it needs no thread to stop it.
_SHORT_SEARCH_WORDS = 2**13


@dataclass(frozen=True)
class Miner:
    """`focus` holds sets of items: only itemsets with a member of each are of interest."""

    baskets: Baskets
    kind: int
    """FREQUENT, CLOSED or MAXIMAL."""
    threads: int
    focus: Sequence[BoolArray]

    @cached_property
    def counts(self) -> IntArray:
        return item_counts(self.baskets.starts, self.baskets.codes, len(self.baskets.items))

    @cached_property
    def reach(self) -> IntArray:
        """For each item, the highest count that an itemset of interest with it can have."""
        reach = self.counts
        for members in self.focus:
            near = self.baskets.holding(members)
            reach = np.minimum(reach, item_counts(near.starts, near.codes, len(near.items)))
        return reach

    @property
    def highest(self) -> int:
        return int(self.reach.max(initial=0))

    def tree(self, least: int, longest: int, limit: int) -> Tree:
        """The itemsets in at least `least` baskets, unless there are more than `limit`."""
        least = min(least, len(self.baskets) + 1)
        ranked = np.flatnonzero(self.reach >= least)
        ranked = ranked[np.argsort(-self.counts[ranked], kind="stable")]
        data = arranged(self.baskets.starts, self.baskets.codes, ranked, self.counts)
        is_frequent = self.kind == search.FREQUENT
        wanted = search.Wanted(
            least=least,
            longest=min(longest, len(ranked)),
            kind=self.kind,
            most_nodes=limit if is_frequent else limit * _NODES_PER_CLOSED,
            implied=self._implied(ranked),
        )
        nodes, spans = self._searched(data, wanted)
        # Itemsets are written all over their array, so the smaller it is, the sooner that is done.
        codes = ranked.astype(np.min_scalar_type(len(self.counts)))
        tree = Tree.measured(nodes, spans, codes, int(data.counts.max(initial=0)))
        if tree.itemsets > limit or tree.cells > limit * _ITEMS_PER_ITEMSET:
            raise TooManyError
        return tree

    def mine(self, least: int, longest: int, limit: int) -> list[Itemsets]:
        if self.kind == search.FREQUENT or self.baskets.implied is None:
            return self.tree(least, longest, limit).listed()
        found = _without_ancestors(self.tree(least, NO_LIMIT, limit).listed(), self.baskets.implied)
        return [sets for sets in found if sets.length <= longest]

    def _implied(self, ranked: IntArray) -> IntArray:
        if self.baskets.implied is None or self.kind != search.FREQUENT:
            return np.empty((len(ranked), 0), np.int64)
        ranks = np.full(len(self.counts) + 1, -1, np.int64)
        ranks[ranked] = np.arange(len(ranked))
        return np.ascontiguousarray(ranks[self.baskets.implied[ranked]])

    def _searched(self, data: Arranged, wanted: search.Wanted) -> tuple[IntArray, IntArray]:
        is_short = wanted.kind == search.FREQUENT and 0 < data.columns.size <= _SHORT_SEARCH_WORDS
        threads = 1 if is_short else min(self.threads, _MOST_THREADS)
        # Only the part that is written takes up memory.
        nodes = np.empty((threads, wanted.most_nodes, 3), np.uint32)
        spans, sizes = np.zeros((len(data.counts), 2), np.int64), np.zeros(threads + 1, np.int64)

        def run(thread: int) -> bool:
            words = max(_FIRST_WORDS, 4 * data.columns.size, 2 * len(data.counts))
            while True:
                scratch = _scratch(len(data.counts), words)
                outcome = search.search(data, wanted, scratch, thread, sizes, nodes[thread], spans)
                if outcome != search.NO_ROOM or words >= _MOST_WORDS:
                    break
                words *= 4
            if outcome != search.DONE:
                sizes[-1] = wanted.most_nodes + 1
            return outcome == search.DONE

        if is_short:
            finished = run(0)
        else:
            pool = ThreadPoolExecutor(threads)
            try:
                runs = [pool.submit(run, thread) for thread in range(threads)]
                finished = all(map(awaited, runs))
            finally:
                sizes[-1] = wanted.most_nodes + 1
                pool.shutdown(wait=False)
        if not finished or sizes[:-1].sum() > wanted.most_nodes:
            raise TooManyError
        owners = np.arange(len(spans))[::-1] % threads
        return nodes.reshape(-1, 3), spans + wanted.most_nodes * owners[:, None]


def _scratch(items: int, words: int) -> search.Scratch:
    # The allocator keeps one block for the next search, but would hand three back to the system.
    ranks, counts, bits = np.empty((3, words), np.int64)
    return search.Scratch(
        ranks=ranks,
        counts=counts,
        bits=bits.view(np.uint64),
        tallies=np.zeros(items, np.int64),
        places=np.empty(items, np.int64),
        perfect=np.empty(items, np.int64),
        levels=np.zeros((items + 1, search.LEVEL_FIELDS), np.int64),
    )


def _without_ancestors(found: list[Itemsets], implied: IntArray) -> list[Itemsets]:
    """A closed itemset holds every ancestor of its items, which goes without saying."""
    parts: dict[int, list[Itemsets]] = {}
    for sets in found:
        offsets = np.arange(len(sets.counts))[:, None] * (len(implied) + 1)
        kept = ~np.isin(sets.codes + offsets, implied[sets.codes] + offsets[:, :, None])
        lengths = kept.sum(axis=1)
        for length in np.unique(lengths).tolist():
            rows = lengths == length
            codes = sets.codes[rows][kept[rows]].reshape(-1, length)
            parts.setdefault(length, []).append(Itemsets(codes, sets.counts[rows]))
    joined = [
        Itemsets(np.concatenate([s.codes for s in part]), np.concatenate([s.counts for s in part]))
        for _, part in sorted(parts.items())
    ]
    return [sets.take(np.argsort(-sets.counts, kind="stable")) for sets in joined]
