"""The columns that a model or a recipe's step can read: the table's own, and those made so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tenfold.errors import TenfoldError
from tenfold.models.reasons.spelling import DAY
from tenfold.models.schema import BLANK_CODE, Column, Schema
from tenfold.models.sql.categories import UNKNOWN_CODE, read_code, read_label
from tenfold.models.sql.cells import date_part, read_date, read_number
from tenfold.models.sql.stages import INPUT
from tenfold.models.sql.writer import Writer, case, choose
from tenfold.tables.keys import name_key


@dataclass(frozen=True)
class Made:
    sql: str
    kind: Literal["number", "date", "cell"] = "cell"
    """A date is its seconds since 1970. A cell may be of any type, and has yet to be read."""


@dataclass(frozen=True)
class Scope:
    sql: Writer
    made: Mapping[str, Made] = field(default_factory=dict)

    def find(self, name: str) -> Made:
        own = f"{INPUT}.{self.sql.dialect.identifier(name)}"
        return self.made.get(name_key(name)) or Made(self.sql.name(own))

    def with_columns(self, columns: Mapping[str, Made]) -> "Scope":
        keyed = {name_key(name): each for name, each in columns.items()}
        return replace(self, made={**self.made, **keyed})

    def cell(self, name: str) -> str:
        found = self.find(name)
        if found.kind == "date":
            raise TenfoldError(
                f'The recipe reads the dates in "{name}" as another type, which SQL cannot '
                "repeat. Use `score`."
            )
        return found.sql

    def value(self, column: Column) -> str:
        """A number, a date's seconds, or a category's text."""
        found = self.find(column.name)
        if found.kind == column.kind:
            return found.sql
        if column.kind in ("number", "date"):
            read = read_number if column.kind == "number" else read_date
            return read(self.sql, self.cell(column.name), column)
        return read_label(self.sql, self.cell(column.name))

    def measured(self, column: Column) -> str:
        """A number, or a date's days."""
        value = self.value(column)
        if column.kind == "date":
            return self.sql.name(f"{value} / {self.sql.number(DAY)}")
        return value

    def code(self, column: Column, keys: Sequence[str]) -> str:
        if column.kind not in ("number", "date"):
            return read_code(self.sql, self.cell(column.name), column, keys)
        value, scale = self.value(column), 1e6 if column.kind == "date" else 1
        branches = [
            (self.sql.number(number / scale), str(code))
            for code, key in enumerate(keys, start=1)
            if (number := _finite_number(key)) is not None
        ]
        listed = case(branches, str(UNKNOWN_CODE), of=value)
        return self.sql.name(choose(f"{value} IS NULL", str(BLANK_CODE), listed))

    def slots(self, schema: Schema) -> list[str]:
        """A row as `Schema.encode` makes it, but with `UNKNOWN_CODE` for an unknown category."""
        found = []
        for column in schema.columns:
            if column.kind == "category":
                found.append(self.code(column, column.keys))
                continue
            value = self.value(column)
            found += [
                value if p == "value" else date_part(self.sql, value, p) for p in column.parts
            ]
        return found


def _finite_number(key: str) -> float | None:
    try:
        return number if abs(number := float(key)) < float("inf") else None
    except ValueError:
        return None
