"""Transactions rolled up to one row for each customer, as of a date."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property, reduce
from math import prod
from operator import mul
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.errors import TenfoldError, counted
from tenfold.models.schema import Column
from tenfold.models.transforms.columns import note_unreadable
from tenfold.models.transforms.formulas import Lookup, as_numbers, measured, read, whole_if
from tenfold.models.transforms.run import LEARNED, Run, Transform
from tenfold.tables.composed import Composed, Origin
from tenfold.tables.matching import shared_codes
from tenfold.tables.numerals import LARGEST_EXACT_WHOLE, largest_size

Summary: TypeAlias = Literal[
    "recency", "tenure", "count", "distinct", "sum", "mean", "min", "max", "first", "last"
]

EPOCH = date(1970, 1, 1)
_DIGITS = 13


@dataclass(frozen=True)
class Measure:
    name: str
    summary: Summary
    inputs: tuple[Column, ...] = ()
    """Several numbers are multiplied, as a quantity and a price are."""


@dataclass(frozen=True)
class Items:
    """A column for each item that the look-up lists, named by its outcome."""

    lookup: Lookup
    value: Literal["flag", "count", "sum"]
    amount: tuple[Column, ...]


@dataclass(frozen=True)
class Outcome:
    """Whether the customer has a line after the date, with an amount above zero if there is one."""

    name: str
    days: int | None
    amount: tuple[Column, ...]


@dataclass(frozen=True)
class Gather(Transform):
    id: tuple[str, ...]
    date: Column | None
    as_of: str | None
    """The last day that counts, as an ISO date. None is the last day in the table."""
    history_days: int | None
    measures: tuple[Measure, ...]
    items: Items | None
    outcome: Outcome | None

    def for_list(self) -> "Gather":
        """A list is scored for what comes after its own last day, which nobody knows yet."""
        return replace(self, as_of=None, outcome=None)

    def apply(self, table: Composed, run: Run) -> Composed:
        lines = self.lines(table, run)
        made = {name: table.origins[table.find(name, "")].at(lines.firsts) for name in self.id}
        for measure in self.measures:
            if run.can_make(measure.name, [column.name for column in measure.inputs], table):
                made[measure.name] = lines.summarised(measure)
        for column in {c.name: c for each in self.measures for c in each.inputs}.values():
            note_unreadable(table, column, run)
        if self.items is not None:
            made |= lines.item_columns(self.items)
        if self.outcome is not None:
            made |= lines.outcome_column(self.outcome, run)
        customers = table.arranged(made, same_rows=False)
        # In order of their first lines, the rows would seem to drift from loyal to new.
        ids = pl.DataFrame({str(at): customers.typed(name) for at, name in enumerate(self.id)})
        return customers.take(ids.with_row_index("row").sort(*ids.columns)["row"].to_numpy())

    def lines(self, table: Composed, run: Run) -> "Lines":
        codes = shared_codes((table, [table.find(name, "id") for name in self.id]))
        times = np.zeros(table.height) if self.date is None else measured(table, self.date)
        placed = (codes >= 0) & ~np.isnan(times)
        if not placed.all():
            lost = counted(int((~placed).sum()), "row")
            run.note(
                "rows_set_aside", f"{lost} without an id{' or a date' * bool(self.date)} left out"
            )
        given = run.as_of or (self.as_of and date.fromisoformat(self.as_of))
        if not placed.any():
            raise TenfoldError(f'No row of {table.name} has what "id" and "date" name. Check them.')
        last_day = int(np.floor(times[placed].max()))
        day = (given - EPOCH).days if given and self.date else last_day
        counts = placed & (times < day + 1) & (times >= day + 1 - (self.history_days or np.inf))
        if not counts.any():
            raise TenfoldError(
                f"No row of {table.name} lies in the period up to "
                f'{EPOCH + timedelta(day)}. Give a later date, or more "history_days".'
            )
        if self.date is not None:
            run.note(LEARNED, f"Rolled up as of {EPOCH + timedelta(day)}")
        lines = Lines(table, np.where(placed, codes, -1), times, counts, day)
        if outside := int(np.count_nonzero(np.bincount(codes[placed]))) - len(lines.firsts):
            run.note(
                "rows_set_aside", f"{counted(outside, 'id')} with no row in that period left out"
            )
        return lines


@dataclass(frozen=True)
class Lines:
    """A table's rows, with the customer of each and whether it is part of the history."""

    table: Composed
    codes: IntArray
    times: FloatArray
    counts: BoolArray
    day: int

    @cached_property
    def _rows(self) -> IntArray:
        return np.flatnonzero(self.counts)

    @cached_property
    def firsts(self) -> IntArray:
        """One row of each customer who has a history."""
        return self._rows.compress(pl.Series(self.codes[self._rows]).is_first_distinct().to_numpy())

    @cached_property
    def _places(self) -> IntArray:
        """Each row's customer as a row of the result; -1 for one who has no history."""
        places = np.full(self.codes.max() + 2, -1)
        places[self.codes[self.firsts]] = np.arange(len(self.firsts))
        return places[self.codes]

    def _total(self, rows: IntArray, amounts: FloatArray | None = None) -> FloatArray:
        return np.asarray(np.bincount(self._places[rows], amounts, len(self.firsts)))

    def _net(self, rows: IntArray, amounts: FloatArray) -> FloatArray:
        """Sums without the noise that is all there is left when everything has been returned."""
        sums = self._total(rows, amounts)
        if not (amounts < 0).any():
            return sums
        gross = self._total(rows, np.abs(amounts))
        at = np.flatnonzero((gross > 1e-9) & (gross < 1e12) & (gross > np.abs(sums)))
        scale = 10 ** (_DIGITS - np.ceil(np.log10(gross[at])))
        sums[at] = np.round(sums[at] * scale) / scale + 0.0
        return sums

    def _extreme(self, values: FloatArray, *, largest: bool) -> FloatArray:
        found = np.full(len(self.firsts), np.nan)
        (np.fmax if largest else np.fmin).at(found, self._places[self._rows], values[self._rows])
        return found

    def _product(self, columns: tuple[Column, ...]) -> FloatArray:
        product: FloatArray = np.ones(self.table.height)
        for column in columns:
            product = product * measured(self.table, column)
        return product

    def _tidy(
        self, found: FloatArray, summary: Summary, rows: IntArray, columns: tuple[Column, ...]
    ) -> pl.Series:
        """`found` is this summary of the rows, as floats give it."""
        factors, numbers = [read(self.table, column) for column in columns], as_numbers(found)
        if not all(each.dtype.is_integer() for each in factors):
            # Adding up or multiplying prices leaves noise in the last digits.
            is_a_cell = summary != "sum" and len(factors) == 1
            return numbers if is_a_cell else numbers.round_sig_figs(_DIGITS)
        reach = len(rows) * prod(largest_size(each.gather(rows)) for each in factors)
        if not LARGEST_EXACT_WHOLE < reach < 2**127:
            return whole_if(True, numbers)
        product = reduce(mul, (each.gather(rows).cast(pl.Int128) for each in factors))
        lines = pl.DataFrame({"place": self._places[rows], "x": product}).drop_nulls()
        places, exact = lines.group_by("place").agg(getattr(pl.col("x"), summary)())
        whole = exact.cast(pl.Int64, strict=False)
        if whole.has_nulls():
            return numbers
        return numbers.cast(pl.Int64, strict=False).scatter(places, whole)

    def summarised(self, measure: Measure) -> Origin:
        if measure.summary in ("first", "last"):
            return self._end(measure.inputs[0].name, last=measure.summary == "last")
        return self.table.made(self._figure(measure.summary, measure.inputs))

    def _figure(self, summary: Summary, inputs: tuple[Column, ...]) -> pl.Series:
        if summary in ("recency", "tenure"):
            days = np.floor(self._extreme(self.times, largest=summary == "recency"))
            return pl.Series(self.day - days).cast(pl.Int64)
        if summary == "count":
            return pl.Series(self._total(self._rows))
        if summary == "distinct":
            values = shared_codes((self.table, [inputs[0].name]))
            rows = self._rows[values[self._rows] >= 0]
            pairs = np.sort(self._places[rows] * self.table.height + values[rows])
            owners = pairs[np.diff(pairs, prepend=-1) > 0] // self.table.height
            return pl.Series(np.bincount(owners, minlength=len(self.firsts)))
        numbers = self._product(inputs)
        if summary in ("min", "max"):
            found = self._extreme(numbers, largest=summary == "max")
            return self._tidy(found, summary, self._rows, inputs)
        rows = self._rows[~np.isnan(numbers[self._rows])]
        sums = self._net(rows, numbers[rows])
        if summary == "sum":
            return self._tidy(sums, summary, rows, inputs)
        counts = self._total(rows)
        return as_numbers(sums / np.where(counts > 0, counts, np.nan)).round_sig_figs(_DIGITS)

    def _end(self, name: str, *, last: bool) -> Origin:
        """Each customer's earliest or latest value that is not blank."""
        rows = self._rows[self.table.typed(name).is_not_null().to_numpy()[self._rows]]
        rows = rows[np.argsort(self.times[rows], kind="stable")]
        customers = pl.Series(self._places[rows])
        rows = rows[
            (customers.is_last_distinct() if last else customers.is_first_distinct()).to_numpy()
        ]
        chosen = np.full(len(self.firsts), -1)
        chosen[self._places[rows]] = rows
        return self.table.origins[self.table.find(name, "")].at(chosen)

    def item_columns(self, items: Items) -> dict[str, Origin]:
        places = items.lookup.places(self.table).to_numpy()
        rows = self._rows[np.argsort(places[self._rows], kind="stable")]
        ends = np.searchsorted(places[rows], np.arange(len(items.lookup.keys)), side="right")
        amounts, made = np.nan_to_num(self._product(items.amount)), {}
        for name, own in zip(items.lookup.outcomes, np.split(rows, ends), strict=False):
            totals = self._net(own, amounts[own])
            values = (
                pl.Series(totals > 0).cast(pl.Int64)
                if items.value == "flag"
                else self._tidy(totals, "sum", own, items.amount)
            )
            made[str(name)] = self.table.made(values)
        return made

    def outcome_column(self, outcome: Outcome, run: Run) -> dict[str, Origin]:
        known = int(np.floor(self.times[self.codes >= 0].max())) - self.day
        if known <= 0:
            run.note("no_outcome", f'No row is later than that, so there is no "{outcome.name}"')
            return {}
        if known < (outcome.days or 0):
            raise TenfoldError(
                f'"outcome_days" is {outcome.days:,}, but the table ends {counted(known, "day")} '
                f'after "as_of", so "{outcome.name}" would be "no" too often. '
                "Give fewer days or an earlier date."
            )
        later = (self.times >= self.day + 1) & (self.times < self.day + 1 + (outcome.days or known))
        bought = later & (self._places >= 0) & ~(self._product(outcome.amount) <= 0)
        again = self._total(np.flatnonzero(bought)) > 0
        return {outcome.name: self.table.made(pl.Series(["no", "yes"]).gather(again.astype(int)))}
