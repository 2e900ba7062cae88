"""Fitted transforms in order: by themselves, or in front of a model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError, quoted
from tenfold.models.forms import Form
from tenfold.models.schema import Schema
from tenfold.models.transforms.joining import Attach, SourceTable
from tenfold.models.transforms.rolling import Gather
from tenfold.models.transforms.run import Run, Transform
from tenfold.tables import Source, Table, open_table, without_password
from tenfold.tables.composed import Composed
from tenfold.tables.keys import name_key

# It stands for a category that is new to the model, which must not pass for a blank.
UNKNOWN_LABEL = "(new to the model)"


@dataclass(frozen=True)
class Preparation:
    transforms: tuple[Transform, ...]
    target: str | None = None
    """A column that new tables need not have."""
    steps: tuple[tuple[int, str], ...] = ()
    """For a fitted recipe's report, the number and name of the step behind each transform."""

    @property
    def is_row_wise(self) -> bool:
        return all(each.is_row_wise for each in self.transforms)

    @property
    def links(self) -> tuple[SourceTable, ...]:
        return tuple(each.source for each in self.transforms if isinstance(each, Attach))

    def start(self, sources: Mapping[str, Source] | None, as_of: date | str | None) -> Run:
        """A run, after a check that there is a use for these options."""
        has_dates = any(isinstance(each, Gather) and each.date for each in self.transforms)
        return new_run(self.target, [link.name for link in self.links], has_dates, sources, as_of)

    def apply(self, table: Table, run: Run) -> Composed:
        prepared = Composed.of(table)
        for transform in self.transforms:
            prepared = transform.apply(prepared, run)
        return prepared

    def for_lists(self) -> "Preparation":
        """Keeps every row of a list. The lines that go into a roll-up are not the list's rows."""
        rolled = max(
            (at for at, t in enumerate(self.transforms) if isinstance(t, Gather)), default=0
        )
        kept = (
            each if at < rolled and not isinstance(each, Gather) else each.for_list()
            for at, each in enumerate(self.transforms)
            if not self._only_brings_target(each)
        )
        return Preparation(tuple(filter(None, kept)), self.target)

    def for_monitoring(self) -> "Preparation | None":
        """Drops rows as in training, so that like is compared with like, and finds outcomes."""
        kept = tuple(
            replace(each, as_of=None) if isinstance(each, Gather) else each
            for each in self.transforms
            if not self._only_brings_target(each)
        )
        return Preparation(kept, self.target) if kept else None

    def for_scoring(self, table: Table, run: Run, needed: Iterable[str]) -> tuple[Table, Table]:
        """The table that the model reads, and the one that its scores are added to."""
        prepared = self.apply(table, run)
        refuse_absent((name for name in needed if not prepared.has(name)), table, run)
        if prepared.height != table.height or any(isinstance(t, Gather) for t in self.transforms):
            return prepared, prepared
        # An id or a price may be among the columns that the recipe has dropped.
        raw = Composed.of(table).origins
        gone = {n: o for n, o in raw.items() if not prepared.has(n) and n not in run.absent}
        return prepared.with_columns(gone), table

    def _only_brings_target(self, transform: Transform) -> bool:
        if not isinstance(transform, Attach) or transform.flag:
            return False
        return all(map(Run(self.target).is_target, transform.columns))


def new_run(
    target: str | None,
    names: Iterable[str],
    has_dates: bool,
    sources: Mapping[str, Source] | None,
    as_of: date | str | None,
) -> Run:
    known = {name_key(name): name for name in names}
    for name in sources or ():
        if name_key(name) not in known:
            hint = f"The choices are {quoted(known.values())}." if known else "Leave it out."
            shown = without_password(name)
            raise TenfoldError(f'--source names "{shown}", but no such table is joined. {hint}')
    if as_of is not None and not has_dates:
        raise TenfoldError("--as-of is the date of a roll-up, and there is none. Leave it out.")
    return Run(target, sources or {}, None if as_of is None else as_day(as_of, "--as-of"))


def as_day(given: date | str, option: str) -> date:
    if isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    try:
        return date.fromisoformat(given)
    except ValueError as error:
        raise TenfoldError(f'{option} is "{given}". Write a date such as 2025-03-31.') from error


def refuse_absent(names: Iterable[str], table: Table, run: Run, other_way: str = "") -> None:
    """Names the columns of the user's own table that these could not be made without."""
    causes = dict.fromkeys(run.absent[name] for name in names if name in run.absent)
    if causes:
        raise TenfoldError(
            f"The recipe needs {quoted(causes)}, which {table.name} lacks. "
            f"Add what is missing{other_way}."
        )


@dataclass(frozen=True)
class Prepared:
    """A form behind row-wise transforms. It reads the user's columns, and `form` reads theirs."""

    outer: Schema
    transforms: tuple[Transform, ...]
    inner: Schema
    form: Form

    def encode(self, rows: FloatArray) -> FloatArray:
        return self.inner.encode(transformed(self.outer, self.transforms, rows, Run())).rows

    def predict(self, rows: FloatArray) -> FloatArray:
        return self.form.predict(self.encode(rows))


def decoded(schema: Schema, rows: FloatArray) -> Composed:
    columns = []
    for column in schema.columns:
        slot = rows[:, schema.first_slots[column.name]]
        values = column.decode(slot).alias("")
        if column.kind == "category" and np.isnan(slot).any():
            values = values.scatter(np.flatnonzero(np.isnan(slot)), UNKNOWN_LABEL)
        columns.append(values.alias(column.name))
    types = {column.name: column.kind for column in schema.columns}
    return Composed.of(open_table(pl.DataFrame(columns), types=types))


def transformed(
    schema: Schema, transforms: tuple[Transform, ...], rows: FloatArray, run: Run
) -> Composed:
    return Preparation(transforms).apply(decoded(schema, rows), run)
