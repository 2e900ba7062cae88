"""Steps that turn lines, such as orders or page views, into one row for each customer."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError, counted
from tenfold.models.preparation import as_day
from tenfold.models.schema import Column
from tenfold.models.transforms.formulas import Lookup
from tenfold.models.transforms.rolling import Gather, Items, Measure, Outcome, Summary
from tenfold.preparation.fitting import Fitting, column_of, free_names
from tenfold.preparation.step import Step
from tenfold.preparation.values import Cell, levels, lookup_of
from tenfold.tables.composed import Composed
from tenfold.tables.matching import shared_codes

_MOST_ITEMS, _MOST_CELLS = 5000, 500_000_000
_OF_NUMBERS: tuple[Summary, ...] = ("sum", "mean", "min", "max")
_OF_ANYTHING: tuple[Summary, ...] = ("distinct", "first", "last")


@dataclass(frozen=True, kw_only=True)
class _PerCustomer(Step):
    fits_in_folds = False

    id: Sequence[str]
    date: str | None = None
    as_of: datetime.date | str | None = None
    history_days: int | None = None
    amount: Sequence[str] = ()
    sum: Sequence[str] = ()
    mean: Sequence[str] = ()
    min: Sequence[str] = ()
    max: Sequence[str] = ()
    distinct: Sequence[str] = ()
    first: Sequence[str] = ()
    last: Sequence[str] = ()
    item: str | None = None
    items: Sequence[Cell] = ()
    top_items: int = 50
    item_value: Literal["flag", "count", "sum"] = "flag"
    outcome: str | None = None
    outcome_days: int | None = None

    def check(self) -> None:
        self._needs("id")
        self._only_with(self.date is not None, '"date"', "as_of", "history_days")
        self._only_with(self.as_of is not None, '"as_of"', "outcome")
        self._only_with(self.outcome is not None, '"outcome"', "outcome_days")
        self._only_with(self.item is not None, '"item"', "items")
        self._at_least(1, "history_days", "outcome_days")
        self._at_least(1, "top_items", most=_MOST_ITEMS)
        if self.as_of is not None:
            as_day(self.as_of, '"as_of"')
        if self.item_value == "sum":
            self._needs("amount", ' for item_value = "sum"')

    @property
    def _columns(self) -> list[str]:
        listed = (name for summary in _OF_NUMBERS for name in getattr(self, summary))
        return [*self.id, *self.amount, *listed, *filter(None, [self.date])]

    def _measures(self, table: Composed, amount: tuple[Column, ...]) -> Iterator[Measure]:
        for summary in (*_OF_NUMBERS, *_OF_ANYTHING):
            for name in getattr(self, summary):
                column = column_of(
                    table, name, summary, "number" if summary in _OF_NUMBERS else "category"
                )
                # A customer's last country is simply the customer's country.
                prefix = "" if summary == "last" else f"{summary}_"
                yield Measure(prefix + column.name, summary, (column,))

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        ids = tuple(table.find(name, "id") for name in self.id)
        # This types the columns side by side, ahead of their use.
        table.measurements(filter(table.has, self._columns))
        amount = tuple(column_of(table, name, "amount", "number") for name in self.amount)
        measures = list(self._measures(table, amount))
        taken = [*ids, *filter(None, [self.outcome])]
        names = free_names((each.name for each in measures), taken)
        gather = Gather(
            ids,
            None if self.date is None else column_of(table, self.date, "date", "date"),
            None if self.as_of is None else as_day(self.as_of, "").isoformat(),
            self.history_days,
            tuple(replace(each, name=name) for each, name in zip(measures, names, strict=True)),
            None,
            None if self.outcome is None else Outcome(self.outcome, self.outcome_days, amount),
        )
        if self.item is not None:
            lookup = self._items(
                table, column_of(table, self.item, "item", "category"), gather, fitting
            )
            titles = free_names(
                (f"{lookup.input.name}_{o}" for o in lookup.outcomes), [*taken, *names]
            )
            summed = amount if self.item_value == "sum" else ()
            items = Items(replace(lookup, outcomes=tuple(titles)), self.item_value, summed)
            gather = replace(gather, items=items)
        return fitting.use(gather, table)

    def _items(self, table: Composed, item: Column, gather: Gather, fitting: Fitting) -> Lookup:
        """The items of the most customers. Lines after the date have no say in which they are."""
        if self.items:
            return lookup_of(item, [(each, str(each)) for each in self.items], "items")
        lines = gather.lines(table, fitting.run)
        rows = np.flatnonzero(lines.counts)
        pairs = (
            lines.codes[rows] * (table.height + 1) + shared_codes((table, [item.name]))[rows] + 1
        )
        once = rows[pl.Series(pairs).is_first_distinct().to_numpy()]
        found = levels(table.arranged({item.name: table.origins[item.name]}).take(once), item)
        top = found.head(self.top_items)
        if top.height * len(lines.firsts) > _MOST_CELLS:
            raise TenfoldError(f'"top_items" would make over {_MOST_CELLS:,} cells. Give fewer.')
        if top.height < found.height:
            fitting.tell(
                f"Of {counted(found.height, 'item')}, the {top.height:,} of the most customers "
                'get a column ("top_items")'
            )
        return Lookup(item, tuple(top["key"]), tuple(top["label"]))


@dataclass(frozen=True, kw_only=True)
class RollUp(_PerCustomer):
    """Recency, frequency, monetary value and other summaries of each customer's lines."""

    order: str | None = None

    @property
    def _columns(self) -> list[str]:
        return [*super()._columns, *filter(None, [self.order])]

    def _measures(self, table: Composed, amount: tuple[Column, ...]) -> Iterator[Measure]:
        if self.date is not None:
            yield Measure("recency", "recency")
        if self.order is None:
            yield Measure("frequency", "count")
        else:
            yield Measure(
                "frequency", "distinct", (column_of(table, self.order, "order", "category"),)
            )
        if amount:
            yield Measure("monetary", "sum", amount)
        if self.date is not None:
            yield Measure("tenure", "tenure")
        if self.order is not None:
            yield Measure("lines", "count")
        yield from super()._measures(table, amount)


@dataclass(frozen=True, kw_only=True)
class ItemsToColumns(_PerCustomer):
    """A column for each item bought or page seen."""

    def check(self) -> None:
        self._needs("item")
        super().check()
