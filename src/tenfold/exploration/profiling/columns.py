"""One column, read for a profile: its kind, and its values in the forms that the rest needs."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError
from tenfold.exploration.ordered import distinct_values
from tenfold.exploration.profiling.groups import FEW_VALUES, Groups
from tenfold.exploration.profiling.scales import Scale
from tenfold.exploration.spellings import tally_spellings
from tenfold.notices import Notice
from tenfold.tables import Table, category_keys, identifiers
from tenfold.tables.candidates import Candidate
from tenfold.tables.dates import without_midnight
from tenfold.tables.keys import as_text
from tenfold.tables.screening import spoiled_kind

Role: TypeAlias = Literal["number", "date", "category", "identifier", "text", "empty"]
_SAMPLE_ROWS = 500
_PROSE_WORDS = 8


@dataclass(frozen=True)
class Column:
    name: str
    kind: Role
    values: pl.Series
    """Equal where the cells mean the same, however they are spelled."""
    distinct: int
    groups: Groups | None = None
    """None where the values must not be shown."""
    scale: Scale | None = None
    spellings: pl.DataFrame | None = None
    reason: str | None = None
    """Why it is taken for an identifier or for text."""
    notices: tuple[Notice, ...] = ()

    @property
    def is_nominal(self) -> bool:
        """Whether its commonest value says more than its median, as it does of 0 and 1."""
        has_values = self.groups is not None and not self.groups.are_ranges
        return has_values and (self.scale is None or self.distinct <= 2)


def read_column(table: Table, name: str, *, kept: bool, is_id: bool) -> Column:
    """A `kept` column is described in full, though it may look like an identifier or like text."""
    candidate, notices = _typed(table, name)
    values = candidate.values
    if not candidate.present:
        return Column(name, "empty", values, 0, notices=notices)
    if is_id:
        return _withheld(candidate, "identifier", "is an identifier", notices)
    if candidate.kind == "text" or (table.types.get(name) == "text" and not kept):
        return _withheld(candidate, "text", "holds free text or nested values", notices)
    is_settled = kept or table.types.get(name) == "number"
    if not is_settled and (reason := identifiers.naming_reason(candidate)):
        kind: Role = "text" if identifiers.is_prose(reason) else "identifier"
        return _withheld(candidate, kind, reason, notices)
    if not is_settled and identifiers.is_repeating_key(candidate):
        return _withheld(candidate, "identifier", "is a key that several rows share", notices)
    if candidate.kind != "category":
        return _measured(name, values, notices)
    if not is_settled and _may_be_personal(candidate):
        return _withheld(candidate, "text", "holds names, addresses or other free text", notices)
    return _categorical(table, name, values, notices)


def _typed(table: Table, name: str) -> tuple[Candidate, tuple[Notice, ...]]:
    """What would stop a model is only a finding here: finding such things is the job."""
    try:
        column = Candidate(name, table.column(name).alias(""))
        is_open = column.values.dtype == pl.String and name not in table.types
        if not (is_open and (kind := spoiled_kind(table, column))):
            return column, ()
        strays, example = table.strays(name, kind)
        values = table.convert(name, kind, {})[0].alias("")
    except TenfoldError as doubt:
        saved = as_text(table.saved(name).alias(""))
        return Candidate(name, saved), (Notice("ambiguous", str(doubt), name),)
    message = (
        f'"{name}" holds {kind}s, but has {example} ({len(strays):,} such in all), '
        "which is counted as blank."
    )
    values = without_midnight(values) if kind == "date" else values
    return Candidate(name, values), (Notice("stray_cells", message, name),)


def _may_be_personal(column: Candidate) -> bool:
    """Too few rows or too many repeats hide these from the tests that a model's columns get."""
    if column.values.dtype != pl.String:
        return False
    present = column.values.drop_nulls()
    sample = present.gather_every(max(1, len(present) // _SAMPLE_ROWS))
    if sample.str.contains(r"\w@[\w-]+\.\w").sum() > len(sample) / 2:
        return True
    if identifiers.is_named_as_personal(column.name):
        return column.distinct > 2
    words = sample.str.count_matches(r"\S+").to_numpy()
    return bool(words.mean() >= _PROSE_WORDS) and column.distinct > FEW_VALUES


def _withheld(column: Candidate, kind: Role, reason: str, notices: tuple[Notice, ...]) -> Column:
    values = column.values if column.kind in ("number", "date") else category_keys(column.values)
    distinct = values.drop_nulls().n_unique()
    return Column(column.name, kind, values, distinct, reason=reason, notices=notices)


def _measured(name: str, values: pl.Series, notices: tuple[Notice, ...]) -> Column:
    scale = Scale.of(values)
    distinct = distinct_values(scale.ordered)
    if len(distinct) <= min(FEW_VALUES, len(scale.ordered) / 2):
        groups = Groups.of_values(scale, distinct)
    else:
        groups = Groups.of_ranges(scale)
    kind: Role = "date" if scale.is_date else "number"
    return Column(name, kind, values, len(distinct), groups, scale, notices=notices)


def _categorical(table: Table, name: str, values: pl.Series, notices: tuple[Notice, ...]) -> Column:
    saved = table.saved(name).alias("")
    # Typing has trimmed the cells, but their stray spaces are worth reporting.
    cells = saved if saved.dtype == values.dtype == pl.String else as_text(values)
    # One pass finds both the spellings and each cell's place among them.
    categories = pl.Categories.random()
    coded = cells.cast(pl.Categorical(categories))
    written, places = categories.to_series().alias(""), coded.to_physical()
    rows = np.bincount(places.drop_nulls().to_numpy(), minlength=len(written))
    spellings = tally_spellings(written, pl.Series(rows))
    totals = (
        spellings.group_by("value")
        .agg(pl.sum("rows"), "cell")
        .sort("rows", "value", descending=[True, False])
    )
    ranked = totals.with_row_index("rank", offset=1).explode("cell")
    rank_of_place = written.replace_strict(ranked["cell"], ranked["rank"], default=None)
    ranks = rank_of_place.cast(pl.Int8 if len(written) < 100 else pl.Int32).gather(places)
    groups = Groups.of_categories(ranks, totals)
    return Column(name, "category", ranks, totals.height, groups, None, spellings, notices=notices)
