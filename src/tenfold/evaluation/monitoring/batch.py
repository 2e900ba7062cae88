"""A new table as the model reads it, with whatever outcomes it holds."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.decisions import read_amounts
from tenfold.errors import TenfoldError
from tenfold.models.model import PREFIX, Model
from tenfold.models.preparation import Preparation, refuse_absent
from tenfold.models.reference import Reference
from tenfold.models.transforms.rolling import Gather
from tenfold.models.transforms.run import LEARNED, Run
from tenfold.notices import Notice
from tenfold.tables import Source, Table, Target, class_positions
from tenfold.tables.composed import Composed
from tenfold.tables.targets import actual_values

_BLOCK_ROWS = 50_000
_FLAG = Target("", "binary", ("false", "true"))


@dataclass(frozen=True)
class Batch:
    table: Table
    rows: FloatArray
    answers: FloatArray
    weights: FloatArray
    actual: FloatArray | None
    """NaN where the outcome is not known. None where the table has no such column."""
    notices: tuple[Notice, ...]

    @classmethod
    def of(
        cls, model: Model, table: Table, target: str | None, weight: str | None, pool: Executor
    ) -> Self:
        weights: FloatArray = np.ones(table.height)
        if weight is not None:
            weights = read_amounts(table, table.find(weight, "--weight"), "--weight")
            table, weights = table.take(weights > 0), weights[weights > 0]
        if not table.height:
            raise TenfoldError(f"{table.name} has no rows to monitor. Check how it was exported.")
        encoded = model.schema.encode(table, pool.map)
        # These notices go into a report, which quotes no cell.
        notices = (each for each in encoded.notices if each.code != "unseen_categories")
        # No copy is made: drift reads a column at a time.
        rows = encoded.slots.T
        blocks = (rows[start : start + _BLOCK_ROWS] for start in range(0, len(rows), _BLOCK_ROWS))
        answers = np.concatenate(list(pool.map(model.predict, blocks)))
        actual = _outcomes(model, table, target)
        return cls(table, rows, answers, weights, actual, (*table.notices, *notices))

    def at_base_rate(self, rate: float) -> Self:
        """With an oversampling of the positives undone."""
        actual = self.actual
        if actual is None or np.isnan(actual).any() or actual.min() == actual.max():
            raise TenfoldError(
                f"--base-rate undoes oversampling, which needs every outcome of {self.table.name}, "
                "of both classes. Leave it out: the model already holds its own."
            )
        found = np.average(actual, weights=self.weights)
        factors = np.where(actual == 1, rate / found, (1 - rate) / (1 - found))
        return replace(self, weights=self.weights * factors)

    def flag(self, name: str, model: Model) -> BoolArray | None:
        """A yes-or-no column that `score` has added."""
        renamed = PREFIX + name
        # Each scoring of a scored table adds a prefix, and the last is the list that was used.
        while self.table.has(PREFIX + renamed):
            renamed = PREFIX + renamed
        is_taken = name in (each.casefold() for each in (*model.features, model.target.name))
        column = renamed if is_taken or self.table.has(renamed) else name
        if not self.table.has(column):
            return None
        cells = self.table.column(column).alias("")
        flags = class_positions(_FLAG, cells)
        # A column of the user's own may have this name.
        return None if np.isnan(flags).sum() > cells.null_count() else flags == 1


def prepared(
    model: Model,
    reference: Reference,
    table: Table,
    sources: Mapping[str, Source] | None,
    as_of: date | str | None,
) -> tuple[Table, list[Notice]]:
    """After the leading steps of the model's recipe, if it has any."""
    preparation = reference.preparation or Preparation(())
    run = preparation.start(sources, as_of)
    run.shows_cells = False
    rolls_up = any(isinstance(each, Gather) for each in preparation.transforms)
    # What `score` wrote after a roll-up has been through the recipe.
    if not preparation.transforms or (rolls_up and all(map(table.has, model.features))):
        return table, []
    made = _applied(preparation, table, run)
    refuse_absent((name for name in model.features if not made.has(name)), table, run)
    if not rolls_up:
        made = _with_dropped_columns(made, Composed.of(table), set(run.absent))
        if (dropped := table.height - made.height) > 0:
            run.note("rows_set_aside", f"The recipe leaves out {dropped:,} of the rows")
    return made, [replace(n, code="prepared") if n.code == LEARNED else n for n in run.notices]


def _applied(preparation: Preparation, table: Table, run: Run) -> Composed:
    try:
        return preparation.apply(table, run)
    except TenfoldError:
        # If it was not the outcome that failed, this fails in the same way.
        steps = preparation.transforms
        steps = tuple(replace(t, outcome=None) if isinstance(t, Gather) else t for t in steps)
        made = replace(preparation, transforms=steps).apply(table, run)
        run.note("no_outcomes", "The table ends too soon after --as-of to tell the outcomes")
        return made


def _with_dropped_columns(made: Composed, raw: Composed, absent: set[str]) -> Composed:
    """A price, or the record of who was contacted, may be among those that the recipe drops."""
    places = np.full(max(made.source_rows.max(), raw.source_rows.max()) + 1, -1)
    places[raw.source_rows] = np.arange(raw.height)
    gone = (name for name in raw.columns if not made.has(name) and name not in absent)
    return made.with_columns({n: raw.origins[n].at(places[made.source_rows]) for n in gone})


def _outcomes(model: Model, table: Table, name: str | None) -> FloatArray | None:
    if model.target.task == "segments":
        if name is not None:
            raise TenfoldError("Segments predict no outcome. Leave out --target.")
        return None
    if name is None and not table.has(model.target.name):
        return None
    target = replace(model.target, name=table.find(name or model.target.name, "--target"))
    actual = actual_values(table, target)
    return np.where(np.isfinite(actual), actual, np.nan)
