"""The options that `itemsets`, `rules` and `sequences` share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from cyclopts import Group, Parameter

from tenfold.cli.options import option
from tenfold.defaults import TOP_PATTERNS
from tenfold.errors import counted

if TYPE_CHECKING:
    import polars as pl

BASKETS, EVENTS, PATTERNS, TIME, RULES, APPLYING = (
    Group(title, sort_key=(place, 0))
    for place, title in enumerate(
        ("Baskets", "Columns", "Which patterns", "Time", "Rules", "Other baskets"), -6
    )
)
MaxResults: TypeAlias = Annotated[int, option("N", "Stop a search that finds more.")]


@Parameter(name="*", group=PATTERNS)
@dataclass(frozen=True)
class Wanted:
    min_support: Annotated[str | None, option("S", "The least support: 0.01 or 1%.")] = None
    min_count: Annotated[int | None, option("N", "Or the least count.")] = None
    top: Annotated[
        int | None, option("K", f"Keep the best K; {TOP_PATTERNS} when no support is given.")
    ] = None
    min_length: Annotated[int | None, option("N", "The fewest items in a pattern.")] = None
    max_length: Annotated[int | None, option("N", "The most items in a pattern.")] = None

    def headline(self, frame: "pl.DataFrame", noun: str, among: str) -> str:
        if frame.is_empty():
            return f"No {noun} in {among} meets the conditions. Loosen them, or try --top 20 alone."
        found = f"{counted(frame.height, noun)} in {among}"
        found += f", each in at least {frame['count'].to_numpy().min():,} of them."
        has_support = self.min_support is not None or self.min_count is not None
        if not has_support and frame.height == (self.top or TOP_PATTERNS):
            return f"The top {found} --top or --min-support gives more."
        return found
