"""Which of the pattern tables a frame is."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from tenfold.errors import TenfoldError, quoted
from tenfold.patterns.spelling import spelled

SIDES = ("antecedent", "consequent")
_COUNTS = ("count", "support")
_LONGEST_TEXT = 600


@dataclass(frozen=True)
class Patterns:
    frame: pl.DataFrame
    lists: tuple[str, ...]
    """The columns that hold the items."""

    @classmethod
    def of(cls, frame: object) -> Self:
        if not isinstance(frame, pl.DataFrame):
            raise TenfoldError("Give the Polars frame that itemsets, rules or sequences returned.")
        for lists, figures in (
            (SIDES, (*_COUNTS, "confidence", "lift")),
            (("items",), _COUNTS),
            (("sequence",), _COUNTS),
        ):
            schema = frame.schema
            if all(schema.get(name) == pl.List for name in lists) and all(
                schema.get(name, pl.Null()).is_numeric() for name in figures
            ):
                return cls(frame, lists)
        raise TenfoldError(
            f"A frame with the columns {quoted(frame.columns)} is not a table of patterns. Give "
            "the result of itemsets, rules or sequences, with its lists and its measures."
        )

    @property
    def are_rules(self) -> bool:
        return self.lists == SIDES

    @property
    def are_ordered(self) -> bool:
        return self.frame.schema[self.lists[0]] == pl.List(pl.List)

    @property
    def noun(self) -> str:
        if self.are_rules:
            return "sequence rule" if self.are_ordered else "rule"
        return "sequence" if self.are_ordered else "itemset"

    @property
    def lengths(self) -> pl.Series:
        """The items in the first of `lists`."""
        each = self.frame[self.lists[0]].list
        return each.eval(pl.element().list.len()).list.sum() if self.are_ordered else each.len()

    def as_text(self, rows: pl.Series) -> pl.DataFrame:
        """Some rows, with their lists spelled out, and cut where no page could show them."""
        text = pl.col(self.lists)
        short = text.str.head(_LONGEST_TEXT) + "…"
        cut = pl.when(text.str.len_chars() > _LONGEST_TEXT).then(short).otherwise(text)
        return spelled(self.frame[rows]).with_columns(cut)

    def best(self, number: int, *by_measures: str) -> pl.Series:
        """The rows that stand highest on the measures. Among equals, the earlier one wins."""
        measures = self.frame.select(by_measures).fill_nan(None)
        by, reverse = [*by_measures, "index"], [False] * len(by_measures) + [True]
        best = measures.with_row_index().top_k(number, by=by, reverse=reverse)
        return best.sort(by, descending=[not up for up in reverse], nulls_last=True)["index"]

    def check(self, *, rules: bool) -> None:
        if self.frame.is_empty():
            raise TenfoldError(f"There is no {self.noun} to draw. Lower the support.")
        if rules and not self.are_rules:
            raise TenfoldError(f"This chart needs rules, and the frame holds {self.noun}s.")
        if self.are_rules and not rules:
            raise TenfoldError("This chart needs itemsets or sequences, and the frame holds rules.")
