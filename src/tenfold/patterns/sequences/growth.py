"""Adds one item to many patterns at once, on several threads."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from tenfold.arrays import BoolArray, IntArray
from tenfold.cluster import awaited
from tenfold.patterns.sequences import kernels
from tenfold.patterns.sequences.goal import Bar, Goal, Nodes
from tenfold.patterns.sequences.timeline import Timeline

_LOAD_WORTH_A_THREAD = 200_000
_LONGEST_DISTANCE, _ROW_STEP, _MOST_DISTANCES = 255, 8, 2**27
# Adding this many bytes of a row takes about as long as dealing one position to its bucket.
_BYTES_A_POSITION = 16


@dataclass(frozen=True)
class Batch:
    """Patterns of one length, and where they occur."""

    nodes: Nodes
    ids: IntArray
    """What their children know them by."""
    starts: IntArray
    stops: IntArray
    load: IntArray
    """At least the number of positions that extending each will read, and write."""
    occurrences: IntArray

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: IntArray | BoolArray | slice) -> "Batch":
        columns = (column[rows] for column in (self.ids, self.starts, self.stops, self.load))
        ids, starts, stops, load = columns
        return Batch(self.nodes.take(rows), ids, starts, stops, load, self.occurrences)

    def numbered_from(self, first: int) -> "Batch":
        return replace(self, ids=np.arange(first, first + len(self), dtype=np.int32))


class Grower:
    def __init__(self, timeline: Timeline, goal: Goal, pool: Executor, jobs: int) -> None:
        self.timeline, self.goal = timeline, goal
        self._pool = pool
        distances = _distances(timeline)
        self._workers = [_Worker(timeline, distances) for _ in range(jobs)]

    def singles(self) -> Batch:
        line = self.timeline
        at, items = line.by_item, len(line.codes)
        item, deadline = line.item[at], line.window_end[at].astype(np.int64)
        load = np.bincount(item, np.minimum(line.gap_end[at], deadline) - at, items)
        ones = np.ones(items, np.int32)
        slots = 2 * np.arange(items, dtype=np.int32)
        nodes = Nodes(-ones, slots, line.counts.astype(np.int32), ones, ones, ones, ones)
        sizes = np.bincount(item, minlength=items)
        return self._batch(nodes, sizes, load.astype(np.int64), deadline << 32 | at)

    def fertile(self, batch: Batch, bar: Bar) -> BoolArray:
        nodes = batch.nodes
        is_short = nodes.length < self.goal.thresholds.max_length
        return np.asarray(is_short & (nodes.support >= bar.least(nodes.length + 1)))

    def children(self, batch: Batch, bar: Bar) -> Batch:
        """Their order is the same for any number of threads."""
        total = np.cumsum(batch.load)
        parts = min(len(self._workers), len(batch), 1 + int(total[-1]) // _LOAD_WORTH_A_THREAD)
        cuts = [0, *np.searchsorted(total, total[-1] * np.arange(1, parts) / parts), len(batch)]
        tasks = [
            (worker, batch, slice(*rows), bar, self.goal)
            for worker, rows in zip(self._workers, pairwise(cuts), strict=False)
        ]
        others = [self._pool.submit(_Worker.extend, *task) for task in tasks[1:]]
        done = [_Worker.extend(*tasks[0]), *map(awaited, others)]
        rows, slot, support, sizes, load = np.concatenate([each for each, _ in done], axis=1)
        joins, parents = (slot & 1).astype(bool), batch.nodes
        nodes = Nodes(
            parent=batch.ids[rows],
            slot=slot.astype(np.int32),
            support=support.astype(np.int32),
            length=parents.length[rows] + 1,
            steps=parents.steps[rows] + ~joins,
            width=parents.width[rows] * joins + 1,
            before=np.where(joins, parents.before[rows], parents.support[rows]),
        )
        return self._batch(nodes, sizes, load, np.concatenate([each for _, each in done]))

    def _batch(self, nodes: Nodes, sizes: IntArray, load: IntArray, occurrences: IntArray) -> Batch:
        stops, ids = np.cumsum(sizes), np.arange(len(sizes), dtype=np.int32)
        # A position is read at most twice: as part of the last step, and of a new one.
        load = np.minimum(load, 2 * len(self.timeline.item))
        return Batch(nodes, ids, stops - sizes, stops, load, occurrences)


class _Worker:
    """One thread's memory. It is used again and again, as fresh pages cost as much as the work."""

    def __init__(self, line: Timeline, distances: IntArray | None) -> None:
        self._line = line
        if distances is None:
            arrays = line.item, line.event_end, line.gap_start, line.gap_end, line.history_end
            self._kernel = partial(kernels.extend, arrays, line.keeps_all, _buckets(line))
        else:
            self._kernel = partial(kernels.extend_by_distances, distances)
        self._children = np.empty((len(kernels.FIELDS), 0), np.int64)
        self._found = np.empty(0, np.int64)

    def extend(self, batch: Batch, rows: slice, bar: Bar, goal: Goal) -> tuple[IntArray, IntArray]:
        line, part = self._line, batch.take(rows)
        if (load := int(part.load.sum())) >= len(self._found):
            self._found = np.empty(2 * load + 1, np.int64)
        most = int(np.minimum(part.load // bar.support, 2 * len(line.codes)).sum())
        if most > self._children.shape[1]:
            self._children = np.empty((len(kernels.FIELDS), 2 * most), np.int64)
        parents = (
            part.starts,
            part.stops,
            bar.least(part.nodes.length + 1),
            part.nodes.steps < goal.max_steps,
            (part.nodes.width < goal.max_step_items) & line.keeps_all,
        )
        born, used = self._kernel(batch.occurrences, parents, self._children, self._found)
        self._children[kernels.PARENT, :born] += rows.start
        return self._children[:, :born], self._found[:used]


def _buckets(line: Timeline) -> tuple[IntArray, IntArray, IntArray, IntArray]:
    room = np.repeat(np.bincount(line.item, minlength=len(line.codes)) + 1, 2)
    starts = np.cumsum(room) - room
    tallies = np.stack([starts, np.zeros_like(starts), np.zeros_like(starts)])
    return np.empty(room.sum(), np.int64), starts, tallies, np.empty(len(room) + 1, np.int64)


def _distances(line: Timeline) -> IntArray | None:
    """The table for the quicker kernel, where it applies and is worth its memory."""
    following = np.arange(1, len(line.item) + 1)
    rest, width = line.history_end - following, -(-len(line.codes) // _ROW_STEP) * _ROW_STEP
    if line.keeps_all or not len(rest) or (line.gap_start != following).any():
        return None
    is_narrow = width <= _BYTES_A_POSITION * (rest.mean() + 4)
    if not is_narrow or rest.max() > _LONGEST_DISTANCE or width * len(rest) > _MOST_DISTANCES:
        return None
    distances = np.zeros((len(rest), width), np.uint8)
    kernels.fill_distances(line.item, line.history_end, distances)
    return distances
