"""Transforms that make, rename and remove columns, and leave the rows alone."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError
from tenfold.models.schema import Column
from tenfold.models.transforms.formulas import Formula, Lookup, measured
from tenfold.models.transforms.run import Count, Run, Transform
from tenfold.tables import kind_of
from tenfold.tables.composed import Composed
from tenfold.tables.keys import as_text, name_key
from tenfold.tables.matching import shared_codes


@dataclass(frozen=True)
class Derive(Transform):
    """Columns by formula, all from the table as it comes in."""

    is_row_wise = True

    names: tuple[str, ...]
    formulas: tuple[Formula, ...]
    expected: tuple[Lookup, ...] = ()
    """Values that these do not list are reported."""

    def apply(self, table: Composed, run: Run) -> Composed:
        made, skipped = {}, []
        for name, formula in zip(self.names, self.formulas, strict=True):
            if run.can_make(name, [column.name for column in formula.inputs], table):
                made[name] = table.made(formula.values(table), like=name)
            else:
                skipped.append(name)
        for column in {c.name: c for each in self.formulas for c in each.inputs}.values():
            note_unreadable(table, column, run)
        for lookup in self.expected:
            _note_unlisted(table, lookup, run)
        prepared = table.with_columns(made)
        return prepared.without(skipped) if skipped else prepared


def note_unreadable(table: Composed, column: Column, run: Run) -> None:
    if column.kind in ("number", "date") and table.has(column.name):
        reading = table.reading(column.name, column.kind, column.style)
        cells = table.saved(column.name).alias("")
        # Where the table reads the column as this kind itself, its own notice counts marks like NA.
        if reading.unreadable is None and kind_of(table.typed(column.name)) == column.kind:
            cells = cells.clear()
        else:
            cells = cells.filter(reading.values.is_null() & (as_text(cells) != ""))
        fate = f" could not be read as a {column.kind}, so are blank"
        run.note_count(Count.of("unreadable_values", (f'"{column.name}": ', "cell", fate), cells))


def _note_unlisted(table: Composed, lookup: Lookup, run: Run) -> None:
    name = lookup.input.name
    if table.has(name):
        cells = table.saved(name).alias("").filter(lookup.places(table) == len(lookup.keys))
        words = (f'"{name}" has a value that is not listed in ', "row", "")
        run.note_count(Count.of("unseen_categories", words, cells))


@dataclass(frozen=True)
class Arrange(Transform):
    """Renames columns. One whose new name is None is removed."""

    is_row_wise = True

    names: tuple[str, ...]
    new_names: tuple[str | None, ...]
    keeps_others: bool = True

    def apply(self, table: Composed, run: Run) -> Composed:
        renamed = {
            table.find(name, ""): new
            for name, new in zip(self.names, self.new_names, strict=True)
            # A new table may have the new name already.
            if table.has(name) or (new and not table.has(new) and run.can_make(new, [name], table))
        }
        order = table.columns if self.keeps_others else renamed
        pairs = [(new, name) for name in order if (new := renamed.get(name, name)) is not None]
        taken = Counter(name_key(new) for new, _ in pairs)
        for new, name in pairs:
            if new != name and taken[name_key(new)] > 1:
                raise TenfoldError(f'Two columns would be called "{new}". Rename or drop one.')
        if not pairs:
            raise TenfoldError(f"No column of {table.name} would be left. Keep at least one.")
        return table.arranged({new: table.origins[name] for new, name in pairs})


@dataclass(frozen=True)
class Label(Transform):
    """A column with the same text in every row."""

    is_row_wise = True

    name: str
    value: str

    def apply(self, table: Composed, run: Run) -> Composed:
        values = pl.repeat(self.value, table.height, eager=True)
        return table.with_columns({self.name: table.made(values)})


@dataclass(frozen=True)
class Shift(Transform):
    """Values from so many rows earlier, among the rows that agree in `by`."""

    names: tuple[str, ...]
    columns: tuple[str, ...]
    periods: tuple[int, ...]
    by: tuple[str, ...]
    time: Column | None

    def apply(self, table: Composed, run: Run) -> Composed:
        groups = shared_codes((table, [table.find(name, "by") for name in self.by]))
        times = np.zeros(table.height) if self.time is None else measured(table, self.time)
        # A row without a group or a time has no place in any sequence.
        placed = np.flatnonzero((groups >= 0) & ~np.isnan(times))
        keys = pl.DataFrame({"group": groups[placed], "time": times[placed], "row": placed})
        rows = keys.sort("group", "time", "row")["row"].to_numpy()
        made = {}
        for name, column, period in zip(self.names, self.columns, self.periods, strict=True):
            if run.can_make(name, [column], table):
                earlier, later, sources = rows[:-period], rows[period:], np.full(table.height, -1)
                sources[later] = np.where(groups[earlier] == groups[later], earlier, -1)
                made[name] = table.origins[table.find(column, "columns")].at(sources)
        return table.with_columns(made)
