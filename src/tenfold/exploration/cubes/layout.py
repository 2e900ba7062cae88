"""An aggregate laid out as a table: sorted, with subtotals, or with a level across the top."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.exploration.cubes.aggregate import Aggregate
from tenfold.exploration.cubes.levels import Level
from tenfold.exploration.spellings import BLANK
from tenfold.tables.keys import as_text, name_key

ALL = "(all)"
SUBTOTAL = "subtotal"
_MOST_PIVOT_COLUMNS = 1000


@dataclass(frozen=True)
class Layout:
    aggregate: Aggregate
    down: tuple[Level, ...]
    across: Level | None
    subtotals: bool

    @cached_property
    def frame(self) -> pl.DataFrame:
        members, figures = self._body
        marks = [members[SUBTOTAL]] * self.subtotals
        return self._named([members[key] for key in self._keys], [*figures, *marks])

    @property
    def labelled(self) -> pl.DataFrame:
        """For reading: members as text, and words for a blank member and for a subtotal."""
        members, figures = self._body
        labels = [
            as_text(members[key]).fill_null(BLANK).set(members[SUBTOTAL] >= rolled, ALL)
            for key, rolled in zip(self._keys, range(len(self.down), 0, -1), strict=True)
        ]
        return self._named(labels, figures)

    @property
    def _keys(self) -> list[str]:
        return [self.aggregate.keys[level] for level in self.down]

    @cached_property
    def _body(self) -> tuple[pl.DataFrame, list[pl.Series]]:
        """Each row's members, and the columns of figures."""
        rows = self._stacked(()).sort(self._order(), nulls_last=True)
        totals = [
            rows[f"measure {at}"].alias(measure.name)
            for at, measure in enumerate(self.aggregate.measures)
        ]
        figures = totals if self.across is None else self._pivoted(self.across, rows, totals)
        return rows, list(map(_portable, figures))

    def _stacked(self, across: Sequence[Level]) -> pl.DataFrame:
        """As SQL's ROLLUP: the rows for all levels, then for all but the last, and so on."""
        depth = len(self.down)
        parts = [
            self.aggregate.by([*self.down[: depth - rolled], *across]).with_columns(
                pl.lit(rolled, pl.Int64).alias(SUBTOTAL)
            )
            for rolled in range(depth + 1 if self.subtotals else 1)
        ]
        return pl.concat(parts, how="diagonal")

    def _order(self) -> list[pl.Expr]:
        """A subtotal follows the rows that it sums, among which a blank member comes last."""
        order = [
            each
            for key, rolled in zip(self._keys, range(len(self.down), 0, -1), strict=True)
            for each in (pl.col(SUBTOTAL) >= rolled, *self._alphabetical(key))
        ]
        return [*order, pl.col(SUBTOTAL)]

    def _alphabetical(self, key: str) -> list[pl.Expr]:
        is_text = self.aggregate.cells[key].dtype == pl.String
        return [*[pl.col(key).str.to_lowercase()] * is_text, pl.col(key)]

    def _pivoted(
        self, across: Level, rows: pl.DataFrame, totals: list[pl.Series]
    ) -> list[pl.Series]:
        key, measures = self.aggregate.keys[across], self.aggregate.measures
        _check_width(across, self.aggregate.cells[key].n_unique() * len(measures))
        places = rows.select(*self._keys, SUBTOTAL).with_row_index("place")
        cells = self._stacked([across]).join(places, on=[*self._keys, SUBTOTAL], nulls_equal=True)
        ordered = cells.sort(self._alphabetical(key), nulls_last=True)
        parts = ordered.partition_by(key)
        columns = []
        for at, (measure, total) in enumerate(zip(measures, totals, strict=True)):
            prefix = f"{measure.name} " if len(measures) > 1 else ""
            empty = total.clear(len(total))
            empty = empty.fill_null(0) if measure.is_count else empty
            for part in parts:
                label = as_text(part[key].head(1)).fill_null(BLANK).item()
                column = empty.clone().scatter(part["place"], part[f"measure {at}"])
                columns.append(column.alias(prefix + label))
            columns += [total.alias(prefix + ALL)] * self.subtotals
        return columns

    def _named(self, members: list[pl.Series], figures: list[pl.Series]) -> pl.DataFrame:
        names = [*(level.name for level in self.down), *(column.name for column in figures)]
        return pl.DataFrame(dict(zip(_distinct(names), [*members, *figures], strict=True)))


def _check_width(across: Level, width: int) -> None:
    if width > _MOST_PIVOT_COLUMNS:
        raise TenfoldError(
            f'--pivot "{across.name}" would make {width:,} columns, and the limit is '
            f"{_MOST_PIVOT_COLUMNS:,}. Pivot on a coarser level, or keep some members with --dice."
        )


def _portable(figures: pl.Series) -> pl.Series:
    """Few programs read 128-bit integers, but all read decimals."""
    if figures.dtype != pl.Int128:
        return figures
    plain = figures.alias("").cast(pl.Int64, strict=False)
    fits = plain.null_count() == figures.null_count()
    return (plain if fits else figures.alias("").cast(pl.Decimal(38, 0))).alias(figures.name)


def _distinct(names: Iterable[str]) -> list[str]:
    """A name that is taken gets an underscore. Spreadsheets and SQL ignore letter case."""
    taken: dict[str, str] = {}
    for name in names:
        while name_key(name) in taken:
            name += "_"
        taken[name_key(name)] = name
    return list(taken.values())
