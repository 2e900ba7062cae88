"""Item labels as small whole numbers, free of letter case and stray spaces."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.errors import TenfoldError, suggestion
from tenfold.tables.keys import PADDING, as_text, category_keys

BLANK = -1


@dataclass(frozen=True)
class Items:
    """An item's code is its position in `labels`."""

    labels: pl.Series

    @classmethod
    def coded(cls, cells: pl.Series) -> tuple[Self, IntArray]:
        """The items among the cells, and each cell's code, which is BLANK where it names none.

        Codes follow the order of the labels, so the order of the cells changes no result. Whole
        numbers stay numbers; anything else is text, in its most common spelling.
        """
        cells = _plain(cells)
        found = cells.drop_nulls().alias("cell").value_counts(name="uses")
        items, codes = cls.of_spellings(found["cell"], found["uses"].to_numpy())
        return items, _codes(cells, found["cell"], pl.Series(codes))

    @classmethod
    def of_spellings(cls, spellings: pl.Series, uses: IntArray) -> tuple[Self, IntArray]:
        """As `coded`, for distinct cells and how often each occurs."""
        spellings = _plain(spellings)
        cell, is_text = pl.col("cell"), spellings.dtype == pl.String
        keys = category_keys(spellings) if is_text else spellings
        number = keys.cast(pl.Int64, strict=False) if is_text else keys
        frame = pl.DataFrame({"cell": spellings, "number": number, "key": keys, "uses": uses})
        query = frame.lazy().with_row_index("place")
        if is_text:
            query = query.with_columns(cell.str.strip_chars(PADDING))
        if keys.has_nulls():
            query = query.drop_nulls("key")
        if keys.n_unique() < len(keys):
            query = query.with_columns(pl.col("uses").sum().over("cell"))
        query = query.sort(
            "number", "key", "uses", "cell", descending=[False, False, True, False], nulls_last=True
        )
        places, labels, is_usual = query.select(
            "place", cell, pl.col("key").is_first_distinct()
        ).collect(engine="in-memory")
        codes = np.full(len(spellings), BLANK, np.int32)
        codes[places.to_numpy()] = is_usual.to_numpy().cumsum() - 1
        return cls(labels.filter(is_usual).alias("")), codes

    def __len__(self) -> int:
        return len(self.labels)

    def codes_of(self, cells: pl.Series) -> IntArray:
        """The codes of cells from elsewhere, with BLANK for those that are none of these items."""
        codes = pl.int_range(len(self), eager=True)
        return _codes(category_keys(cells), category_keys(self.labels), codes)

    def find(self, name: object, option: str) -> int:
        """The code of the item that an option names."""
        code = int(self.codes_of(pl.Series([str(name)]))[0])
        if code == BLANK:
            hint = suggestion(str(name), as_text(self.labels))
            raise TenfoldError(f'There is no item "{name}" ({option}). {hint}')
        return code


def _plain(cells: pl.Series) -> pl.Series:
    """Whole numbers, or else text."""
    cells = cells.alias("")
    if cells.dtype == pl.String:
        return cells
    if cells.dtype.is_float() and (cells.fill_nan(None).drop_nulls() % 1 == 0).all():
        return cells.cast(pl.Int64, strict=False)
    return cells if cells.dtype.is_integer() else as_text(cells)


def _codes(cells: pl.Series, values: pl.Series, codes: pl.Series) -> IntArray:
    if values.is_empty():
        return np.full(len(cells), BLANK, np.int32)
    found = cells.alias("").replace_strict(values, codes, default=BLANK, return_dtype=pl.Int32)
    return found.to_numpy()
