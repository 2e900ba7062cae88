"""Transforms that drop or merge rows. A list that is being scored meets none of them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from tenfold.models.transforms.formulas import Formula
from tenfold.models.transforms.run import Run, Transform
from tenfold.tables.composed import Composed
from tenfold.tables.matching import shared_codes


@dataclass(frozen=True)
class _Thinning(Transform):
    def for_list(self) -> None:
        return None


def _present(table: Composed, names: tuple[str, ...], run: Run) -> list[str]:
    """A new table need not have the target."""
    return [table.find(name, "") for name in names if table.has(name) or not run.is_target(name)]


@dataclass(frozen=True)
class Filter(_Thinning):
    """Drops the rows for which any of the formulas is true."""

    is_row_wise = True

    faults: tuple[Formula, ...]

    def apply(self, table: Composed, run: Run) -> Composed:
        kept = np.ones(table.height, bool)
        for fault in self.faults:
            names = tuple(column.name for column in fault.inputs)
            if len(_present(table, names, run)) == len(names):
                kept &= ~fault.values(table).to_numpy()
        return table if kept.all() else run.keep(table, kept)


@dataclass(frozen=True)
class Complete(_Thinning):
    """Drops the rows with more than `max_blanks` blanks in these columns."""

    is_row_wise = True

    columns: tuple[str, ...]
    max_blanks: int

    def apply(self, table: Composed, run: Run) -> Composed:
        blanks = np.zeros(table.height, np.int64)
        for name in _present(table, self.columns, run):
            blanks += table.typed(name).is_null().to_numpy()
        kept = blanks <= self.max_blanks
        return table if kept.all() else run.keep(table, kept)


@dataclass(frozen=True)
class Distinct(_Thinning):
    """Keeps one of the rows that agree in these columns, or without any in all."""

    columns: tuple[str, ...]
    keep: Literal["first", "last"]

    def apply(self, table: Composed, run: Run) -> Composed:
        names = _present(table, self.columns, run) or table.columns
        rows, suspects = np.arange(table.height), table.without(set(table.columns) - set(names))
        # Numbers are quick to compare, and mostly leave few rows whose spellings need a look.
        measured = [table.typed(name) for name in table.measurements(names)]
        if measured:
            frame = pl.DataFrame({str(place): each for place, each in enumerate(measured)})
            rows = np.flatnonzero(frame.hash_rows().is_duplicated().to_numpy())
            suspects = suspects.take(rows)
        if not len(rows):
            return table
        # Two rows that both lack the key are not thereby the same customer.
        codes = pl.Series(shared_codes((suspects, names), blanks_agree=not self.columns))
        is_one = codes.is_first_distinct() if self.keep == "first" else codes.is_last_distinct()
        kept = np.ones(table.height, bool)
        kept[rows] = (is_one | (codes < 0)).to_numpy()
        return table if kept.all() else run.keep(table, kept)


@dataclass(frozen=True)
class Tally(_Thinning):
    """One row for each combination of outcomes, in the order of `ranks`, with its count."""

    columns: tuple[str, ...]
    ranks: tuple[Formula, ...]
    name: str

    def apply(self, table: Composed, run: Run) -> Composed:
        names = _present(table, self.columns, run)
        codes = shared_codes((table, names), blanks_agree=True)
        _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
        merged = table.arranged({name: table.origins[name] for name in names}).take(firsts)
        merged = merged.with_columns({self.name: table.made(pl.Series(counts))})
        ranks = [rank.values(merged).to_numpy() for rank in reversed(self.ranks)]
        return merged.take(np.lexsort(ranks)) if ranks else merged
