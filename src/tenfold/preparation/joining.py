"""Steps that bring in other tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError
from tenfold.models.transforms.columns import Label
from tenfold.models.transforms.joining import Attach, Relation, SourceTable
from tenfold.preparation.fitting import Fitting, free_names
from tenfold.preparation.stacking import renamed, stacked
from tenfold.preparation.step import Step, with_choices
from tenfold.tables import ReadOptions
from tenfold.tables.composed import Composed
from tenfold.tables.databases.address import is_address
from tenfold.tables.paths import expanded

# Both are SQL, and a recipe holds no code.
_READING = [key for key in ReadOptions.__annotations__ if key not in ("query", "where")]
_NOT_TEXT: dict[str, type | tuple[type, ...]] = {
    "header_row": int,
    "no_header": bool,
    "types": dict,
    "visit_timeout": (int, float),
}


@dataclass(frozen=True, kw_only=True)
class _WithSources(Step):
    fits_in_folds = False

    reading: Mapping[str, object] = field(default_factory=dict)

    def check(self) -> None:
        for key, value in self.reading.items():
            if key not in _READING:
                raise TenfoldError(f'"reading" has no key "{key}". {with_choices(key, _READING)}')
            if not isinstance(value, _NOT_TEXT.get(key, str)):
                option = f"--{key.replace('_', '-')}"
                raise TenfoldError(f'"reading" has {key} = {value!r}. Write it as for {option}.')

    def _link(self, source: Any, name: str | None, fallback: str) -> SourceTable:
        is_path = isinstance(source, str | PathLike)
        if not (is_path or hasattr(source, "columns") or hasattr(source, "__arrow_c_stream__")):
            raise TenfoldError("A source is a path, a database URL or a frame. Put it in quotes.")
        path = None if not is_path or is_address(source) else expanded(source).absolute()
        part = self.reading.get("table") or self.reading.get("sheet")
        name = name or str(part or (path.name.split(".")[0] if path else fallback))
        return SourceTable(name, fspath(path) if path else None, dict(self.reading), source)


def _placed(source: object, folder: Path) -> object:
    return (
        folder / expanded(source) if isinstance(source, str) and not is_address(source) else source
    )


@dataclass(frozen=True, kw_only=True)
class Join(_WithSources):
    """Adds the columns of another table to the rows that have the same key."""

    source: object = field(repr=False)
    on: Sequence[str]
    source_on: Sequence[str] = ()
    columns: Sequence[str] = ()
    how: Literal["left", "inner", "full"] = "left"
    relation: Relation | None = None
    prefer: Literal["left", "right", "both"] = "left"
    flag: str | None = None
    name: str | None = None

    def check(self) -> None:
        super().check()
        self._needs("on")
        self._link(self.source, self.name, "source")
        if self.source_on and len(self.source_on) != len(self.on):
            raise TenfoldError('"source_on" and "on" differ in length. Give one name for each.')

    @property
    def links(self) -> tuple[SourceTable, ...]:
        return (self._link(self.source, self.name, "source"),)

    def beside(self, folder: Path) -> Self:
        return replace(self, source=_placed(self.source, folder))

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        [link] = self.links
        other = link.open(fitting.run)
        key = "source_on" if self.source_on else "on"
        their_keys = tuple(other.find(name, key) for name in self.source_on or self.on)
        columns = [other.find(name, "columns") for name in self.columns] or other.columns
        attach = Attach(
            link,
            tuple(table.find(name, "on") for name in self.on),
            their_keys,
            tuple(name for name in columns if name not in their_keys),
            self.how,
            self.relation,
            self.prefer,
            self.flag and free_names([self.flag], [*table.columns, *columns])[0],
        )
        joined, multiplied = attach.join(table, other, fitting.run)
        # A join that repeated no row here must not start to repeat the rows of a later list.
        relation = self.relation or (None if multiplied else "many_to_one")
        fitting.transforms.append(replace(attach, relation=relation))
        return joined


@dataclass(frozen=True, kw_only=True)
class Stack(_WithSources):
    """Puts other tables' rows below the table's own."""

    sources: Sequence[object] = field(repr=False)
    rename: Mapping[str, str] = field(default_factory=dict)
    source_column: str | None = None

    def check(self) -> None:
        super().check()
        if not self.links:
            raise TenfoldError('"sources" is empty. Name a table to add.')

    @property
    def links(self) -> tuple[SourceTable, ...]:
        numbered = enumerate(self.sources, start=1)
        return tuple(self._link(each, None, f"source_{number}") for number, each in numbered)

    def beside(self, folder: Path) -> Self:
        return replace(self, sources=[_placed(each, folder) for each in self.sources])

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        run, own = fitting.run, table.name.split(".")[0]
        tables = [table, *(renamed(link.open(run), self.rename, run) for link in self.links)]
        names = [own, *(link.name for link in self.links)]
        whole = stacked(tables, names, run)
        if not self.source_column:
            return whole
        [name] = free_names([self.source_column], table.columns)
        # A new table gets none of the rows that this one is stacked with.
        fitting.transforms.append(Label(name, own))
        places = np.repeat(np.arange(len(names)), [each.height for each in tables])
        return whole.with_columns({name: whole.made(pl.Series(names).gather(places))})
