"""A depth-first search in short waves, between which it can be stopped or its bar raised."""

import numpy as np

from tenfold.arrays import IntArray
from tenfold.patterns.remedies import TooManyError, halfway
from tenfold.patterns.sequences.explosion import is_hopeless
from tenfold.patterns.sequences.goal import Bar, Nodes
from tenfold.patterns.sequences.growth import Batch, Grower

_WAVE_LOAD, _WAVE_CHILDREN = 6_000_000, 500_000
_LOAD_BEFORE_DOUBT = 150_000_000
_OCCURRENCES_HELD = 80_000_000


class Search:
    """All patterns that reach a support, or as many of them as the top k can be among."""

    def __init__(self, grower: Grower, least: int) -> None:
        self.bar = Bar(least)
        self.is_full = False
        """Whether k patterns have been found."""
        self._grower, self._top = grower, grower.goal.thresholds.top
        self._found: list[Nodes] = []
        self._waiting: list[Batch] = []
        self._best: IntArray = np.empty(0, np.int64)
        self._patterns = self._items = self._load = 0
        self._next_doubt = _LOAD_BEFORE_DOUBT
        self._most_held = max(_OCCURRENCES_HELD, 8 * len(grower.timeline.item))
        self._add(grower.singles())
        while self._waiting:
            if len(wave := self._next_wave()):
                self._add(grower.children(wave, self.bar))
                self._check_size()

    def nodes(self) -> Nodes:
        return Nodes(*map(np.concatenate, zip(*self._found, strict=True)))

    def _add(self, batch: Batch) -> None:
        batch = batch.numbered_from(self._patterns)
        self._found.append(batch.nodes)
        self._patterns += len(batch)
        self._items += int(batch.nodes.length.sum())
        if self._top:
            self._raise_bar(batch.nodes, self._top)
        # The most frequent raise the bar soonest; the lightest keep the fewest occurrences waiting.
        order = np.argsort(-batch.nodes.support if self._top else batch.load, kind="stable")
        if len(order := order[self._grower.fertile(batch, self.bar)[order]]):
            self._waiting.append(batch.take(order))

    def _next_wave(self) -> Batch:
        batch = self._waiting.pop()
        load = min(_WAVE_LOAD, _WAVE_CHILDREN * self.bar.support)
        size = max(1, int(np.searchsorted(np.cumsum(batch.load), load)))
        if size < len(batch):
            self._waiting.append(batch.take(slice(size, None)))
        wave = batch.take(slice(size))
        if self._top:
            wave = wave.take(self._grower.fertile(wave, self.bar))
        self._load += int(wave.load.sum())
        return wave

    def _raise_bar(self, nodes: Nodes, top: int) -> None:
        is_rival = self._grower.goal.wants(nodes) & (nodes.support >= self.bar.least(nodes.length))
        ranks = nodes.length[is_rival] - (nodes.support[is_rival].astype(np.int64) << 32)
        self._best = np.concatenate([self._best, ranks])
        if len(self._best) >= top:
            self._best = np.partition(self._best, top - 1)[:top]
            support, length = divmod(int(self._best[-1]), 2**32)
            self.bar, self.is_full = Bar(-support, length), True

    def _check_size(self) -> None:
        held = sum(len(batch.occurrences) for batch in self._waiting)
        if self._grower.goal.fullness(self._patterns, self._items) > 1 or held > self._most_held:
            raise TooManyError
        if self._load > self._next_doubt:
            self._next_doubt *= 8
            if is_hopeless(self._grower, self.bar):
                raise TooManyError


def search_top(grower: Grower, least: int) -> tuple[Search, bool]:
    """Lowers the support until k patterns reach it. Also says whether their number stopped that."""
    support = too_high = max(least, int(grower.timeline.counts.max(initial=0)))
    too_low, short = 0, None
    while True:
        try:
            short, too_high = Search(grower, support), support
        except TooManyError:
            if short is None:
                raise
            too_low = support
        if short.is_full or too_high == least:
            return short, False
        if too_high <= max(too_low + 1, 1.2 * too_low):
            return short, True
        support = max(least, halfway(too_low, too_high) if too_low else too_high // 2)
