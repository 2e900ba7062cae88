"""What settles a column that can be read in two ways."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import polars as pl

from tenfold.tables import dates, numerals, polling
from tenfold.tables.keys import FEW_ROWS, NO_MEASUREMENT, PADDING, first_cells

EVIDENCE_ROWS = 2000
_FEWEST_VALUES = 5
# Only a comma or a second point speaks against decimal points. Either has wide forms beyond ASCII.
_AGAINST_POINTS = r",|\..*\.|[^[:ascii:]]"


@dataclass(frozen=True)
class Conventions:
    """The user's options, and the habits that a table shows in its unambiguous columns."""

    cells: pl.DataFrame
    decimal: str | None = None
    date_format: str | None = None
    semicolons: bool = False
    """Semicolons separate the fields, as they do where the decimal mark is a comma."""

    @cached_property
    def usual_decimal(self) -> str | None:
        return self._agreed(numerals.looks_like_number, numerals.readings_by_mark)

    @cached_property
    def has_decimal_commas(self) -> bool:
        return self.decimal == "," or (self._may_prove_commas() and self.usual_decimal == ",")

    def _may_prove_commas(self) -> bool:
        """One search, which spares most tables a reading of every column under both marks."""
        texts = [each for each in self.cells.head(EVIDENCE_ROWS) if each.dtype == pl.String]
        return bool(texts) and pl.concat(texts).str.contains(_AGAINST_POINTS).any()

    @cached_property
    def usual_order(self) -> str | None:
        return self._agreed(dates.looks_like_date, dates.readings_by_order)

    def _agreed(
        self, fits: Callable[[str], bool], read: Callable[[pl.Series], Mapping[str, pl.Series]]
    ) -> str | None:
        proven = set()
        # These rows are the same for every batch, so the others have no say.
        with polling.answered_by(None):
            for text in self._samples(fits):
                complete = [way for way, values in read(text).items() if not values.has_nulls()]
                if len(complete) == 1:
                    proven.update(complete)
        return proven.pop() if len(proven) == 1 else None

    def _samples(self, fits: Callable[[str], bool]) -> Iterator[pl.Series]:
        for column in self.cells.head(EVIDENCE_ROWS):
            if column.dtype == pl.String and mostly(column, fits):
                yield measurements(column.alias("")).drop_nulls()


def measurements(text: pl.Series) -> pl.Series:
    """Cells without their padding, and blank where they say that a number or date is missing."""
    cell = pl.first().str.strip_chars(PADDING)
    present = pl.when(~cell.str.to_lowercase().is_in(list(NO_MEASUREMENT))).then(cell)
    return text.to_frame("cell").select(present).to_series().alias("")


def first_values(text: pl.Series) -> list[str]:
    """Some early cells that are not blank in any spelling."""
    cells = first_cells(text, FEW_ROWS + 1)
    values = _not_blank(cells[:FEW_ROWS])
    if len(values) >= _FEWEST_VALUES or len(cells) <= FEW_ROWS:
        return values
    spellings = text.alias("").unique(maintain_order=True).head(2 * FEW_ROWS)
    return _not_blank(polling.distinct(spellings, 2 * FEW_ROWS))


def _not_blank(text: Iterable[str | None]) -> list[str]:
    cells = [cell.strip(PADDING) for cell in text if cell]
    return [cell for cell in cells if cell.lower() not in NO_MEASUREMENT]


def mostly(text: pl.Series, fits: Callable[[str], bool]) -> bool:
    return most(first_values(text), fits)


def most(values: Sequence[str], fits: Callable[[str], bool]) -> bool:
    """Whether over half of the values fit. It stops as soon as that is certain."""
    fitting = islice(filter(fits, values), len(values) // 2, None)
    return next(fitting, None) is not None
