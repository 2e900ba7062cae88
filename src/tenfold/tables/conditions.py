"""Which rows meet a condition that is written in SQL."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables.keys import category_key, category_keys
from tenfold.tables.table import Table
from tenfold.tables.wording import first_line

_NAME_OR_TEXT = re.compile("\"[^\"]*\"|'((?:[^']|'')*)'")
_PAST_INT64 = (pl.UInt64, pl.Int128, pl.UInt128)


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
            columns = {name: table.column(table.find(name, self.option)) for name in names}
            used = [self._fit(each.alias("")).alias(name) for name, each in columns.items()]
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

    def _fit(self, values: pl.Series) -> pl.Series:
        if values.dtype == pl.String:
            texts = [text.replace("''", "'") for text in _NAME_OR_TEXT.findall(self.text)]
            return _spelled_as(texts, values)
        if not values.dtype.is_integer():
            return values
        # In a narrow or unsigned type, a product or a difference would wrap around.
        return values.cast(pl.Int128 if values.dtype in _PAST_INT64 else pl.Int64)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except pl.exceptions.PolarsError as error:
            raise TenfoldError(
                f"{self.option} {self.text!r} cannot be applied: {first_line(error)}. "
                """Write a SQL condition, such as age >= 18 AND "home region" = 'North'."""
            ) from error


def _spelled_as(texts: Sequence[str], cells: pl.Series) -> pl.Series:
    """'North' also means "north" and "NORTH", unless the condition spells those out too."""
    by_key = {key: text for text in reversed(texts) if (key := category_key(text))}
    if not by_key:
        return cells
    named = category_keys(cells).replace_strict(by_key, default=None, return_dtype=pl.String)
    return cells.zip_with(named.is_null() | cells.is_in(texts).fill_null(True), named)


def rows_meeting(table: Table, text: str, option: str) -> pl.Series:
    condition = Condition(text, option)
    keep = condition.holds(condition.inputs(table))
    if not keep.any():
        raise condition.keeps_nothing(table.name)
    return keep
