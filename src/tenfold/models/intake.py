"""A table's rows on their way to a model: prepared, encoded and checked, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError
from tenfold.models.model import Model
from tenfold.models.schema import BLANK_CODE, ROWS_TO_JUDGE, Oddities, oddity_notices
from tenfold.models.transforms.run import Count, Run
from tenfold.notices import Notice
from tenfold.tables import Batches, ReadOptions, Source, Table, open_batches, open_table

Result = TypeVar("Result")


@dataclass(frozen=True)
class Findings:
    """What is odd about some rows. That of two batches adds up to that of both together."""

    oddities: tuple[Oddities, ...]
    lost: IntArray
    """For each of the model's columns, the cells that are blank or unknown."""
    counts: tuple[Count, ...]

    def joined(self, later: "Findings") -> "Findings":
        return Findings(
            tuple(map(Oddities.joined, self.oddities, later.oddities)),
            self.lost + later.lost,
            tuple(map(Count.joined, self.counts, later.counts)),
        )


class Intake:
    def __init__(self, model: Model, source: Source, reading: ReadOptions, run: Run) -> None:
        self._model, self._run, self._by_batch = model, run, model.preparation
        if model.preparation is None or model.preparation.is_row_wise:
            self._read = self.shown = open_batches(source, model.features, **reading)
        else:
            # A join or a roll-up needs all rows at once.
            table = open_table(source, model.features, **reading)
            prepared, shown = model.preparation.for_scoring(table, run, model.features)
            self._read, self._by_batch = Batches(prepared), None
            self.shown = self._read.beside(shown)
        self.top = self._read.top
        """Has the columns that the model, the prices and the ids are read from."""
        if self._by_batch is not None:
            self.top = next(self.map(lambda table: table))
        model.schema.require(self.top, "segment" if model.target.task == "segments" else "compare")

    def map(self, use: Callable[[Table], Result], threads: int = 1) -> Iterator[Result]:
        return self._read.map(lambda table: use(self._prepared(table)[0]), threads)

    def encoded(
        self, also: Callable[[Table], Result], threads: int
    ) -> Iterator[tuple[FloatArray, Findings, Result]]:
        def encode(batch: Table) -> tuple[FloatArray, Findings, Result]:
            table, counts = self._prepared(batch)
            encoded = self._model.schema.encode(table)
            findings = Findings(encoded.oddities, self._lost(encoded.slots), counts)
            return encoded.rows, findings, also(table)

        return self._read.map(encode, threads)

    def notices(self, findings: Findings) -> tuple[Notice, ...]:
        run = replace(self._run, notices=list(self._run.notices), counts=[])
        for count in findings.counts:
            run.note_count(count)
        return (*self._read.notices, *run.notices, *oddity_notices(findings.oddities))

    def excused(self, allowed: Iterable[str]) -> set[str]:
        names = [allowed] if isinstance(allowed, str) else allowed
        return {self.top.find(name, "--allow-unknown") for name in names}

    def refuse_lost_columns(self, findings: Findings, excused: set[str]) -> None:
        if self.shown.height < ROWS_TO_JUDGE:
            return
        shares = findings.lost / self.shown.height
        for column, lost in zip(self._model.schema.columns, shares, strict=True):
            name = self.top.find(column.name, "")
            if lost > column.most_unusable and name not in excused:
                outcome = "segments" if self._model.target.task == "segments" else "scores"
                raise TenfoldError(
                    f'"{name}" is blank or unknown to the model in {lost:.0%} of the rows, against '
                    f"{column.unusable_share:.0%} in training, so the {outcome} would be wrong. "
                    f'Check how it was exported, or give --allow-unknown "{name}".'
                )

    def _prepared(self, table: Table) -> tuple[Table, tuple[Count, ...]]:
        if self._by_batch is None:
            return table, ()
        run = Run(self._run.target)
        return self._by_batch.for_scoring(table, run, self._model.features)[0], tuple(run.counts)

    def _lost(self, slots: FloatArray) -> IntArray:
        schema = self._model.schema
        blanks = np.where(schema.levels > 0, BLANK_CODE, np.nan)[:, None]
        counts: IntArray = np.count_nonzero(np.isnan(slots) | (slots == blanks), axis=1)
        return counts[list(schema.first_slots.values())]
