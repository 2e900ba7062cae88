"""Steps that give values other names: recodes, hierarchies, one-hot and ordinal codes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tenfold.errors import TenfoldError, counted, quoted
from tenfold.models.schema import Column
from tenfold.models.transforms.formulas import Lookup, Value
from tenfold.preparation.columns import drop, outputs
from tenfold.preparation.fitting import Fitting, column_of, free_names
from tenfold.preparation.step import Step
from tenfold.preparation.values import Cell, keys_of, levels, lookup_of, unquoted
from tenfold.tables.composed import Composed

_MOST_FLAGS = 5000


def _outcomes(cells: Sequence[Cell | None], column: Column) -> list[Value]:
    given = [None if cell == "" else cell for cell in cells]
    numbers = [unquoted(each) for each in given]
    are_numbers = column.kind == "number" and not any(isinstance(each, str) for each in numbers)
    return numbers if are_numbers else given


@dataclass(frozen=True, kw_only=True)
class Recode(Step):
    """Replaces values, however they are spelled. On either side, "" is a blank."""

    columns: Sequence[str]
    values: Mapping[str, Cell | None]
    other: Cell | None = None
    into: str | None = None

    def check(self) -> None:
        self._needs("columns")
        self._needs("values")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        named = [table.find(name, "columns") for name in self.columns]
        formulas = {}
        for name, into in zip(named, outputs(named, self.into), strict=True):
            column = column_of(table, name, "columns")
            if not all(keys_of(filter(None, self.values), column)):
                # Words such as "unknown" among numbers can be told apart only as text.
                column = Column(name, "category")
            other, *outcomes = _outcomes([self.other, *self.values.values()], column)
            pairs, keeps = zip(self.values, outcomes, strict=True), self.other is None
            formulas[into] = lookup_of(column, pairs, "values", other=other, keeps_others=keeps)
            held = set(table.coded(name, column.kind, column.style)[1].fill_null(""))
            keys = zip(self.values, keys_of(self.values, column), strict=True)
            if unused := [old for old, key in keys if key not in held]:
                fitting.tell(f'"{name}" has no {quoted(unused)}')
        return fitting.derive(table, formulas)


@dataclass(frozen=True, kw_only=True)
class Hierarchy(Step):
    """Adds a column for each level, whose concepts list their members from the level below."""

    column: str
    levels: Mapping[str, Mapping[str, Sequence[Cell]]]
    other: str | None = None
    replace: bool = False

    def check(self) -> None:
        self._needs("levels")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        names = [table.find(self.column, "column"), *free_names(self.levels, table.columns)]
        for (below, name), concepts in zip(pairwise(names), self.levels.values(), strict=True):
            pairs = [
                (member, concept) for concept, members in concepts.items() for member in members
            ]
            lookup = lookup_of(column_of(table, below, "column"), pairs, "levels", other=self.other)
            table = fitting.derive(table, {name: lookup}, [lookup])
        return drop(table, names[:-1], fitting) if self.replace else table


@dataclass(frozen=True, kw_only=True)
class OneHot(Step):
    """Replaces a column by one of 0 and 1 for each of its values."""

    columns: Sequence[str] = ()
    values: Sequence[Cell] = ()
    top_values: int = 50
    drop_first: bool = False

    def check(self) -> None:
        self._at_least(1, "top_values", most=_MOST_FLAGS)

    @property
    def learns(self) -> bool:
        return not self.values

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        names = fitting.chosen(table, self.columns, ["category"])
        known = [self._known(table, column_of(table, n, "columns"), fitting) for n in names]
        flags = [
            (f"{each.input.name}_{label}", Lookup(each.input, (key,), (1,), 0, 0))
            for each in known
            for key, label in list(zip(each.keys, each.outcomes, strict=True))[self.drop_first :]
        ]
        titles = free_names((title for title, _ in flags), table.columns)
        formulas = {title: flag for title, (_, flag) in zip(titles, flags, strict=True)}
        return drop(fitting.derive(table, formulas, known), names, fitting)

    def _known(self, table: Composed, column: Column, fitting: Fitting) -> Lookup:
        if self.values:
            return lookup_of(column, [(each, str(each)) for each in self.values], "values")
        found = levels(table, column)
        if found.height > self.top_values:
            fitting.tell(
                f'Of {counted(found.height, "value")} of "{column.name}", the '
                f'{self.top_values:,} commonest get a column ("top_values")'
            )
        common = found.head(self.top_values).sort("key")
        return Lookup(column, tuple(common["key"]), tuple(common["label"]))


@dataclass(frozen=True, kw_only=True)
class Ordinal(Step):
    """Replaces values by 0, 1, 2... in the order of `values`, or else of the alphabet."""

    columns: Sequence[str] = ()
    values: Sequence[Cell] = ()
    into: str | None = None

    def check(self) -> None:
        if self.values:
            self._needs("columns", ' with "values"')

    @property
    def learns(self) -> bool:
        return not self.values

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        names = fitting.chosen(table, self.columns, ["category"])
        lookups = [self._lookup(table, column_of(table, name, "columns")) for name in names]
        formulas = dict(zip(outputs(names, self.into), lookups, strict=True))
        return fitting.derive(table, formulas, lookups)

    def _lookup(self, table: Composed, column: Column) -> Lookup:
        found = levels(table, column)
        if not self.values:
            keys = sorted(found["key"], key=str if column.kind == "category" else float)
            return Lookup(column, tuple(keys), tuple(range(len(keys))))
        lookup = lookup_of(column, [(cell, at) for at, cell in enumerate(self.values)], "values")
        if lacking := found.filter(~found["key"].is_in(lookup.keys))["label"].to_list():
            raise TenfoldError(
                f'"values" lacks {quoted(lacking)} of "{column.name}". List every value.'
            )
        return lookup
