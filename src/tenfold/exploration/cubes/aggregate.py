"""The stored aggregate: one row for each combination of members, with partial results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from tenfold.errors import TenfoldError, suggestion
from tenfold.exploration.cubes.levels import Level
from tenfold.exploration.cubes.measures import ROWS, Measure
from tenfold.exploration.spellings import BLANK, tally_spellings
from tenfold.tables import Table, category_keys, kind_of
from tenfold.tables.keys import as_text, category_key


@dataclass(frozen=True)
class Aggregate:
    """Its columns have made-up names, since Polars would take one such as "^a$" for a pattern."""

    cells: pl.DataFrame
    keys: Mapping[Level, str]
    """The column that holds each level's members."""
    measures: tuple[Measure, ...]

    @classmethod
    def of(cls, table: Table, levels: Iterable[Level], measures: Sequence[Measure]) -> Self:
        levels = list(levels)
        grains = dict.fromkeys(map(_grain, levels))
        names = {grain: f"key {at}" for at, grain in enumerate(grains)}
        columns = {name: _members(table, grain) for grain, name in names.items()}
        parts, in_any_order = [pl.len().cast(pl.Int64).alias(ROWS)], True
        for at, measure in enumerate(measures):
            if (values := measure.values(table)) is not None:
                columns[f"values {at}"] = values
                own, is_exact = measure.parts(f"values {at}", values)
                parts, in_any_order = parts + own, in_any_order and is_exact
        rows = pl.DataFrame(columns or {"any": pl.zeros(table.height, pl.Int8, eager=True)})
        by: list[str | pl.Expr] = [*names.values()] or [pl.lit(0).alias("any")]
        cells = _grouped(rows, by, parts, in_any_order=in_any_order)
        # Few cells are left by now, so spellings and parts of dates cost little.
        held = [each for grain in grains for each in _held_by(grain)]
        keys = {level: f"level {at}" for at, level in enumerate(dict.fromkeys(held))}
        members = {
            key: _respelled(cells[names[level]], cells[ROWS])
            if level.part is None
            else level.members(pl.col(names[level if level in names else _grain(level)]))
            for level, key in keys.items()
        }
        return cls(cells.with_columns(**members), keys, tuple(measures))

    def holding(self, level: Level, members: Sequence[object]) -> pl.Series:
        """Which cells belong to one of the members, in whatever way these are spelled."""
        stored = self.cells[self.keys[level]]
        keys = category_keys(stored)
        known = set(keys.unique())
        wanted = [None if each is None else category_key(str(each)) for each in members]
        wanted = [None if key == BLANK and key not in known else key for key in wanted]
        for member, key in zip(members, wanted, strict=True):
            if key not in known:
                choices = as_text(stored.unique().sort()).fill_null(BLANK)
                hint = suggestion(str(member), choices)
                raise TenfoldError(f'"{level.name}" has no member "{member}". {hint}')
        return keys.is_in(pl.Series(wanted, dtype=pl.String).implode(), nulls_equal=True)

    def within(self, conditions: Iterable[tuple[Level, Sequence[object]]]) -> Self:
        kept = [self.holding(level, members) for level, members in conditions]
        return replace(self, cells=self.cells.filter(*kept)) if kept else self

    def by(self, levels: Sequence[Level]) -> pl.DataFrame:
        """The levels' columns, and then the measures as "measure 0", "measure 1"..."""
        merged = [
            measure.merged(f"values {at}").alias(f"measure {at}")
            for at, measure in enumerate(self.measures)
        ]
        keys = [self.keys[level] for level in levels]
        return _grouped(self.cells, keys, merged) if keys else self.cells.select(merged)


def _grouped(
    rows: pl.DataFrame,
    keys: Sequence[str | pl.Expr],
    figures: list[pl.Expr],
    *,
    in_any_order: bool = False,
) -> pl.DataFrame:
    # The streaming engine is quicker, but adds up in an order that differs from run to run.
    grouped = rows.lazy().group_by(keys, maintain_order=True).agg(figures)
    return grouped.collect(engine="streaming" if in_any_order else "in-memory")


def _grain(level: Level) -> Level:
    """Dates are stored by month at least, so that a year can be drilled into."""
    return replace(level, part="month") if level.part in ("year", "quarter") else level


def _held_by(grain: Level) -> list[Level]:
    coarser = ("year", "quarter") if grain.part == "month" else ()
    return [*(replace(grain, part=part) for part in coarser), grain]


def _members(table: Table, grain: Level) -> pl.Series:
    values = table.column(grain.column).alias("")
    if grain.part is None:
        return values
    if kind_of(values) != "date":
        strays, example = table.strays(grain.column, "date")
        if len(strays):
            raise TenfoldError(
                f'"{grain.column}" must hold dates, but has {example}. Correct it, give '
                f'--date-format, or read such cells as blank with --type "{grain.column}=date".'
            )
        values = table.convert(grain.column, "date", {})[0].alias("")
    days = values.cast(pl.Date)
    return days if grain.part == "day" else days.dt.truncate("1mo")


def _respelled(members: pl.Series, rows: pl.Series) -> pl.Series:
    if members.dtype != pl.String:
        return members
    tally = tally_spellings(members, rows)
    return members.replace_strict(tally["cell"], tally["value"], default=None)
