"""Which rows meet a condition that is written in SQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables.table import Table
from tenfold.tables.wording import first_line


@dataclass(frozen=True)
class Condition:
    text: str
    option: str
    """Who asks, for the messages."""

    @property
    def is_row_wise(self) -> bool:
        """Not so for `age > AVG(age)`, which needs all rows at once."""
        with self._explained():
            return pl.sql_expr(self.text).meta.is_row_separable()

    def inputs(self, table: Table) -> pl.DataFrame:
        with self._explained():
            names = dict.fromkeys(pl.sql_expr(self.text).meta.root_names())
            used = [table.column(table.find(name, self.option)).alias(name) for name in names]
            return pl.DataFrame(used or [pl.int_range(table.height, eager=True)])

    def holds(self, inputs: pl.DataFrame) -> pl.Series:
        with self._explained():
            keep = inputs.sql(f"SELECT ({self.text}) AS keep FROM self").to_series()
        if keep.dtype != pl.Boolean or len(keep) != inputs.height:
            raise TenfoldError(
                f"{self.option} {self.text!r} is not true or false for each row. "
                "Write a condition, such as age >= 18."
            )
        return keep.fill_null(False)

    def keeps_nothing(self, name: str) -> TenfoldError:
        return TenfoldError(f"{self.option} {self.text!r} keeps no row of {name}. Loosen it.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except pl.exceptions.PolarsError as error:
            raise TenfoldError(
                f"{self.option} {self.text!r} cannot be applied: {first_line(error)}. "
                """Write a SQL condition, such as age >= 18 AND "home region" = 'North'."""
            ) from error


def rows_meeting(table: Table, text: str, option: str) -> pl.Series:
    condition = Condition(text, option)
    keep = condition.holds(condition.inputs(table))
    if not keep.any():
        raise condition.keeps_nothing(table.name)
    return keep
