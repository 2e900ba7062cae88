"""Training rows as small whole numbers, and tests of those as tests of the rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.encoding import fit_bins
from tenfold.learners.growing.parts import COLUMN, COLUMNS_IN_A_WORD, MOST_BINS, Cells
from tenfold.learners.loops import loop
from tenfold.learners.training import Training
from tenfold.models.forms import Link
from tenfold.models.trees import Trees

_FEWEST_BINS = 31
# Each split searches every bin. That counts for little beside a pass over this many rows a bin.
_BINS_SEARCHED, _ROWS_PER_BIN = 4000, 100
# Where a number is predicted, the few largest amounts differ too much to share a bin.
_BY_WIDTH = 0.2
# Listing the unusual cells of a row costs about as much as summing this many columns.
_SELDOM, _WORTH_LISTING, _ROWS_FOR_THE_USUAL = 0.2, 16, 1000


@dataclass(frozen=True)
class Binned:
    cells: Cells
    edges: FloatArray
    """Slots by bins: where each bin of numbers ends."""
    bin_of_code: dict[int, IntArray]

    @classmethod
    def of(cls, training: Training) -> Self:
        levels, most = training.levels, _most_bins(training)
        by_width = 0.0 if training.classes else _BY_WIDTH
        # Columns of one bin fill the last word.
        columns = np.zeros(_whole_words(len(levels) or 1) * COLUMNS_IN_A_WORD, COLUMN)
        found = np.zeros((len(columns), len(training)), np.uint8)
        edges, bin_of_code = np.full((len(levels), MOST_BINS), np.inf), {}
        columns["slot"], columns["bins"] = np.arange(len(columns)), 1
        for slot, (values, column) in enumerate(zip(training.columns, columns, strict=False)):
            if levels[slot]:
                common = training.common_codes(slot, most=MOST_BINS - 1, least_rows=1)
                bins = np.full(levels[slot] + 1, len(common), np.uint8)
                bins[common] = np.arange(len(common))
                found[slot], bin_of_code[slot] = bins.take(training.codes(slot)), bins[:-1]
                column["bins"], column["is_category"] = len(common) + 1, True
            else:
                own = fit_bins(training, slot, most, by_width=by_width).edges
                edges[slot, : len(own)], column["bins"] = own, len(own) + 2
                _find_bins(values, edges[slot], len(own), found[slot])
        return cls(_packed(columns, found), edges, bin_of_code)

    def take(self, rows: IntArray) -> Self:
        words, spans = self.cells.words.take(rows, axis=1), self.cells.spans.take(rows, axis=0)
        return replace(self, cells=self.cells._replace(words=words, spans=spans))

    def trees(
        self, nodes: Any, sizes: IntArray, outputs: IntArray, values: FloatArray, link: Link
    ) -> Trees:
        """`nodes` holds one tree after another, and `sizes` says how many each has."""
        roots, is_test = sizes.cumsum() - sizes, nodes["first_child"] > 0
        slots = np.where(is_test, self.cells.columns["slot"][nodes["column"]], -1)
        tests = np.flatnonzero(is_test)
        first_children = nodes["first_child"] + roots.repeat(sizes)
        thresholds, set_starts = np.zeros(len(nodes)), np.full(len(nodes), -1)
        sets = [np.empty(0, bool)]
        # A number on an edge is in the upper bin, and one on a threshold goes to the first child.
        thresholds[tests] = np.nextafter(self.edges[slots[tests], nodes["cut"][tests]], -np.inf)
        for slot, bin_of_code in self.bin_of_code.items():
            own = np.flatnonzero(slots == slot)
            seconds = np.unpackbits(nodes["second_bins"][own], axis=1, bitorder="little")
            thresholds[own] = 0
            set_starts[own] = sum(map(len, sets)) + len(bin_of_code) * np.arange(len(own))
            sets.append((seconds == 0)[:, bin_of_code].ravel())
        learned = nodes["stop"] - nodes["start"]
        watched = nodes["watched_stop"] - nodes["watched_start"]
        return Trees(
            roots=roots.astype(np.int32),
            outputs=outputs.astype(np.int32),
            slots=slots.astype(np.int32),
            thresholds=thresholds,
            children=((first_children[:, None] + [0, 1]) * is_test[:, None]).astype(np.int32),
            blank_sides=is_test & ~nodes["blanks_first"],
            set_starts=set_starts,
            sets=np.concatenate(sets),
            values=values,
            counts=(learned + watched).astype(np.float64),
            link=link,
        )


def _most_bins(training: Training) -> int:
    searches = max(1, int((training.levels == 0).sum())) * max(1, training.classes - 1)
    affordable = max(_BINS_SEARCHED // searches, len(training) // _ROWS_PER_BIN)
    return int(np.clip(affordable, _FEWEST_BINS, MOST_BINS - 1))


def _whole_words(columns: int) -> int:
    return -(-columns // COLUMNS_IN_A_WORD)


def _packed(columns: Any, found: IntArray) -> Cells:
    """Columns that seldom leave their usual bin, such as flags, go last and are listed by row."""
    sample = found[:, :: -(-found.shape[1] // _ROWS_FOR_THE_USUAL)]
    # A bin that holds nearly all rows holds the middle one.
    usual = np.sort(sample, axis=1, kind="stable")[:, sample.shape[1] // 2]
    shares = (sample != usual[:, None]).mean(axis=1)
    columns["usual"], order = usual, np.argsort(shares <= _SELDOM, kind="stable")
    busy = _whole_words(max(1, int((shares > _SELDOM).sum()))) * COLUMNS_IN_A_WORD
    if len(columns) - busy < _WORTH_LISTING:
        busy, order = len(columns), np.arange(len(columns))
    columns, found = columns[order], found[order]
    columns["start"] = columns["bins"].cumsum() - columns["bins"]
    words = found[::COLUMNS_IN_A_WORD].astype(np.uint32)
    for place in range(1, COLUMNS_IN_A_WORD):
        words |= np.left_shift(found[place::COLUMNS_IN_A_WORD], 8 * place, dtype=np.uint32)
    listed = np.flatnonzero(found[busy:] != usual[order][busy:, None])
    owners, rows = np.divmod(listed[np.argsort(listed % found.shape[1])], found.shape[1])
    unusual = columns["start"][busy + owners] + found[busy + owners, rows]
    counts = np.bincount(rows, minlength=found.shape[1])
    spans = np.column_stack([counts.cumsum() - counts, counts.cumsum()])
    return Cells(columns, words, busy // COLUMNS_IN_A_WORD, unusual, spans)


@loop
def _find_bins(values: Any, edges: Any, count: int, found: Any) -> None:
    """`Bins.of` without branches, which on unsorted values is several times as fast."""
    for row in range(len(values)):
        value, place = values[row], 0
        for power in range(7, -1, -1):
            place += (value >= edges[np.uint64(place + (1 << power) - 1)]) << power
        found[row] = min(place, count) if value == value else count + 1
