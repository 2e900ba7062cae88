"""The scored table, as batches of rows in their own order or from the best down."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Any

import numpy as np
import polars as pl

from tenfold.decisions.ordering import Places, dividers, places_of
from tenfold.models.answering import Answered
from tenfold.models.contacting import Contacts
from tenfold.models.model import free_name
from tenfold.notices import Notice
from tenfold.tables import Batches, Table
from tenfold.tables.decimal_points import with_decimal_points
from tenfold.tables.pieces import Piece
from tenfold.tables.readings import Style
from tenfold.tables.spill import Spill

_BATCHES_SORTED_AT_ONCE = 8


@dataclass(frozen=True)
class Listing:
    shown: Batches
    styles: Mapping[str, Style]
    """How the model's columns were written in training."""
    answered: Answered
    ranked: bool
    threads: int
    contacts: Contacts | None = None

    @property
    def mark(self) -> str:
        """The first of the model's columns."""
        return self._free(self._names[0])

    @property
    def notices(self) -> list[Notice]:
        return [
            Notice("column_renamed", f'"{n}" is taken, so the new column is "{self._free(n)}".', n)
            for n in self._names
            if self.shown.top.has(n)
        ]

    def frames(self, *, as_saved: bool) -> Iterator[pl.DataFrame]:
        def cells(table: Table) -> pl.DataFrame:
            return with_decimal_points(table, self.styles) if as_saved else table.frame

        given = self.shown.map(cells, self.threads)
        frames = (
            frame.hstack([pl.Series(self._free(name), values) for name, values in added.items()])
            for frame, added in zip(given, self._added(), strict=True)
        )
        return self._numbered(self._best_first(frames)) if self.ranked else frames

    @cached_property
    def _names(self) -> list[str]:
        return [*next(self._added()), *["rank"] * self.ranked]

    def _added(self) -> Iterator[dict[str, Any]]:
        if self.contacts is None:
            return iter(self.answered.columns)
        return map(operator.or_, self.contacts.columns(), self.answered.columns)

    def _free(self, name: str) -> str:
        return free_name(name, self.shown.top.has)

    def _numbered(self, frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        above = 0
        for frame in frames:
            yield frame.hstack([pl.Series(self._free("rank"), np.arange(len(frame)) + above + 1)])
            above += len(frame)

    def _best_first(self, frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """A long table is dealt into piles on disk by merit, and each pile is sorted by itself."""
        runs = _runs(frames, self._places())
        if len(self.shown) <= _BATCHES_SORTED_AT_ONCE:
            yield from (frame for frame, _ in runs)
            return
        edges = dividers(self._places(), _BATCHES_SORTED_AT_ONCE * max(1, *self.shown.heights))
        spill, piles = Spill(), defaultdict(list)
        for frame, places in runs:
            ends = np.searchsorted(places, edges).tolist()
            for pile, (start, end) in enumerate(pairwise([0, *ends, len(places)])):
                if start < end:
                    merits = spill.append(places.real[start:end].tobytes())
                    piles[pile].append((Piece.spilled(frame[start:end], spill), merits))
        for _, pile_parts in sorted(piles.items()):
            keys = np.concatenate([np.frombuffer(spill.read(*place)) for _, place in pile_parts])
            order = np.argsort(keys, kind="stable")
            yield pl.concat([piece.load(None) for piece, _ in pile_parts])[order]

    def _places(self) -> Iterator[Places]:
        for above, merits in zip(
            accumulate(self.shown.heights, initial=0), self.answered.merits, strict=False
        ):
            yield places_of(merits, above + np.arange(len(merits)))


def _runs(
    frames: Iterator[pl.DataFrame], places: Iterator[Places]
) -> Iterator[tuple[pl.DataFrame, Places]]:
    """Several batches at a time, sorted."""
    while some := list(islice(frames, _BATCHES_SORTED_AT_ONCE)):
        own = np.concatenate(list(islice(places, len(some))))
        order = np.argsort(own.real, kind="stable")
        frame, some = pl.concat(some)[order], []
        yield frame, own[order]
