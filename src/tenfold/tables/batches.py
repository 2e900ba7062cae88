"""Any source as a stream of tables in bounded memory, each typed as the whole columns are.

    batches = open_batches("large.csv", where="age >= 18")
    for numbers in batches.map(lambda table: table.numbers("score", "--score")):
        ...

CSV, Parquet and databases are never held whole. Other formats are, and are then cut into batches.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate
from threading import RLock
from typing import TypeVar, Unpack

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.cluster import open_pool
from tenfold.errors import TenfoldError
from tenfold.notices import Notice
from tenfold.tables.conditions import Condition
from tenfold.tables.delimited import read_delimited
from tenfold.tables.options import ReadOptions, given_options
from tenfold.tables.pieces import BATCH_CELLS, Piece, rows_in_batch
from tenfold.tables.readings import Reading
from tenfold.tables.remarks import typing_notices
from tenfold.tables.saved import Part
from tenfold.tables.settling import Settled, polled, settle
from tenfold.tables.sources import Source, open_saved, open_table
from tenfold.tables.store import Ask, Store
from tenfold.tables.table import Table

Result = TypeVar("Result")


def open_batches(
    source: Source, needed: Collection[str] = (), /, **options: Unpack[ReadOptions]
) -> "Batches":
    """Like `open_table`, with the same notices and refusals."""
    given = given_options(options)
    if isinstance(source, Table):
        return Batches(open_table(source, needed, **given))
    top, saved = open_saved(source, needed, read_delimited, given, BATCH_CELLS)
    where = given.get("where")
    if not saved.pieces:
        return Batches(open_table(top, where=where))
    return _Streamed(top, saved.pieces, Condition(where, "--where") if where else None)


class Batches:
    """The rows of a table in order, as often as they are asked for. There is at least one batch."""

    def __init__(self, top: Table) -> None:
        self.top = top
        """Stands for the source in all but its rows: `name`, `columns`, `has` and `find`."""
        size = rows_in_batch(BATCH_CELLS, len(top.columns))
        self.heights = [min(size, top.height - at) for at in range(0, top.height, size)] or [0]

    def __len__(self) -> int:
        return len(self.heights)

    def __iter__(self) -> Iterator[Table]:
        """Quicker by `map`: here, each column that is typed costs a pass over the source."""
        return (self._table(position, None) for position in range(len(self)))

    @property
    def height(self) -> int:
        return sum(self.heights)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """As `Table.notices`: of the file, and of the columns that have been used so far."""
        return self.top.notices

    def map(self, use: Callable[[Table], Result], threads: int = 1) -> Iterator[Result]:
        """`use` of each batch, in order.

        It is first tried on a few rows, to learn which columns to read and type, so it must
        change nothing.
        """
        if len(self) == 1:
            yield use(self._table(0, None))
            return
        columns = self._rehearse(use)
        with open_pool(None, threads) as pool:
            yield from pool.map(lambda _, at: use(self._table(at, columns)), range(len(self)), None)

    def beside(self, table: Table) -> "Batches":
        """Another table with the same rows, cut at the same places."""
        batches = Batches(table)
        batches.heights = self.heights
        return batches

    def gathered(self, names: Iterable[str], threads: int = 1) -> Table:
        """All rows as one table. Only the columns `names` are sure to be at hand."""
        return self.top

    def _rehearse(self, use: Callable[[Table], object]) -> Collection[str] | None:
        # The batches share the readings of whole columns, which threads would each work out anew.
        with suppress(TenfoldError):
            use(self.top.take([0]))
        return None

    def _table(self, position: int, columns: Collection[str] | None) -> Table:
        if len(self) == 1:
            return self.top
        start = position * self.heights[0]
        return self.top.take(np.arange(start, start + self.heights[position]))


class _Streamed(Batches):
    def __init__(self, top: Table, pieces: Sequence[Piece], where: Condition | None) -> None:
        self.top, self.heights = top, [piece.height for piece in pieces]
        self._pieces, self._starts = pieces, list(accumulate(self.heights, initial=0))
        self._settled: dict[Ask, Settled] = {}
        self._settling = RLock()
        self._kept: Sequence[pl.Series] | None = None
        if where is not None:
            self._kept = self._meeting(where)
            self.heights = [int(kept.sum()) for kept in self._kept]
            if not self.height:
                raise where.keeps_nothing(top.name)

    @property
    def notices(self) -> tuple[Notice, ...]:
        typed = {name: self._settled.get(Ask(name)) for name in self.top.columns}
        remarks = {name: each.remarks for name, each in typed.items() if each and each.remarks}
        return (*self.top.source_notices, *typing_notices(remarks))

    def gathered(self, names: Iterable[str], threads: int = 1) -> Table:
        found = dict.fromkeys(self.top.find(name, "") for name in names if self.top.has(name))

        def saved(table: Table) -> tuple[pl.DataFrame, IntArray]:
            return pl.DataFrame([table.saved(name) for name in found]), table.row_numbers()

        frames, numbers = zip(*self.map(saved, threads), strict=True)
        cells = pl.concat(frames, rechunk=True)
        return self.top.with_cells(Part.held(cells), np.concatenate(numbers) - 1)

    def reading(self, batch: Store, ask: Ask) -> Reading:
        self._settle([ask])
        return polled(batch, ask, self._settled[ask].script)[0]

    def _meeting(self, where: Condition) -> list[pl.Series]:
        if where.is_row_wise:
            return list(self.map(lambda table: where.holds(where.inputs(table))))
        holds = where.holds(pl.concat(self.map(where.inputs)))
        return list(map(holds.slice, self._starts, self.heights))

    def _rehearse(self, use: Callable[[Table], object]) -> Collection[str] | None:
        trial = _Trial(self.top.store)
        with suppress(TenfoldError):
            use(self.top.over(trial))
        self._settle(trial.asked)
        return trial.touched

    def _settle(self, asks: Iterable[Ask]) -> None:
        with self._settling:
            if new := [ask for ask in asks if ask not in self._settled]:
                self._settled |= settle(new, len(self), self._plain)

    def _table(self, position: int, columns: Collection[str] | None) -> Table:
        table = self.top.over(_Batch(self._plain(position, columns), self))
        if self._kept is None or self._kept[position].all():
            return table
        return table.take(self._kept[position])

    def _plain(self, position: int, columns: Iterable[str] | None) -> Store:
        """A batch that would type its columns by its own cells."""
        piece, wanted = self._pieces[position], set(columns or self.top.columns)
        places = [at for at, name in enumerate(self.top.columns) if name in wanted]
        whole = cache(partial(piece.load, None))
        cells = piece.load(places) if 0 < len(places) < len(self.top.columns) else whole()
        return self.top.with_cells(Part(cells, whole), self._starts[position]).store


class _Batch(Store):
    """A batch whose columns are typed as all batches have settled."""

    def __init__(self, plain: Store, source: _Streamed) -> None:
        super().__init__(plain.conventions, plain.part, plain.types, plain.places)
        self._source = source

    def work_out(self, ask: Ask) -> Reading:
        return self._source.reading(self, ask)


class _Trial(Store):
    """The first rows, which note what is asked of them."""

    def __init__(self, top: Store) -> None:
        super().__init__(top.conventions, top.part, top.types)
        self.asked: list[Ask] = []
        self.touched: set[str] = set()

    def whole(self) -> pl.DataFrame:
        self.touched.update(self.part.cells.columns)
        return super().whole()

    def cells(self, name: str) -> pl.Series:
        self.touched.add(name)
        return super().cells(name)

    def work_out(self, ask: Ask) -> Reading:
        self.asked.append(ask)
        self.touched.add(ask.name)
        # Later rows may clear up what these leave in doubt.
        return replace(self.unread().reading(ask), doubt=None)
