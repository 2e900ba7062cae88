"""A column under screening, with the facts that several tests share."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.tables.columns import kind_of
from tenfold.tables.keys import category_keys
from tenfold.tables.numbering import first_seen_codes
from tenfold.tables.options import Kind


@dataclass(frozen=True)
class Candidate:
    """Each fact is worked out once, and only if a test asks for it."""

    name: str
    values: pl.Series

    @property
    def kind(self) -> Kind:
        return kind_of(self.values)

    @property
    def present(self) -> int:
        return self.values.count()

    @cached_property
    def distinct(self) -> int:
        """How many values there are. Spellings are merged unless nearly all values differ."""
        spellings = self.values.unique().drop_nulls()
        if self.kind != "category" or len(spellings) > max(1000, 0.9 * self.present):
            return len(spellings)
        return category_keys(spellings).drop_nulls().n_unique()

    @cached_property
    def codes(self) -> IntArray:
        """0 for a blank, and 1, 2, 3... for the values in order of appearance."""
        keys = category_keys(self.values) if self.kind == "category" else self.values
        return first_seen_codes(keys) + 1

    @cached_property
    def numbers(self) -> FloatArray:
        """A number or date column as floats, with NaN for blanks."""
        return self.values.to_physical().cast(pl.Float64).to_numpy()
