"""The options that `itemsets` and `rules` share."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from cyclopts import Parameter

from tenfold.cli.options import option
from tenfold.cli.pattern_options import BASKETS, PATTERNS
from tenfold.defaults import ITEM_BINS


def repeated(metavar: str, help: str, name: str) -> Any:
    return option(metavar, f"{help} May be repeated.", name=name)


@Parameter(name="*", group=BASKETS)
@dataclass(frozen=True)
class Layout:
    layout: Annotated[str | None, option("NAME", "lines, long, wide or table.")] = None
    basket: Annotated[str | None, option("COL", "Names each row's basket.")] = None
    item: Annotated[str | None, option("COL", "Names each row's item.")] = None
    item_separator: Annotated[str | None, option("TEXT", "Between the items in one cell.")] = None
    items: Annotated[str | None, option("TABLE", "Describes the items.")] = None
    label: Annotated[str | None, option("COL", "What to call each item.")] = None
    hierarchy: Annotated[list[str], repeated("COL", "A category of items.", "--hierarchy")] = field(
        default_factory=list
    )
    attributes: Annotated[str | None, option("TABLE", "Describes baskets or customers.")] = None
    join: Annotated[str | None, option("COL", "The key of the attributes.")] = None
    columns: Annotated[list[str], repeated("COL", "Its values become items.", "--column")] = field(
        default_factory=list
    )
    ignore: Annotated[list[str], repeated("COL", "Gives no items.", "--ignore")] = field(
        default_factory=list
    )
    bins: Annotated[int, option("N", "The ranges that numbers are cut into.")] = ITEM_BINS

    @property
    def inputs(self) -> list[str | None]:
        return [self.items, self.attributes]


@Parameter(name="*", group=PATTERNS)
@dataclass(frozen=True)
class Focus:
    containing: Annotated[
        list[str], repeated("ITEM", "Patterns hold one of these.", "--containing")
    ] = field(default_factory=list)
    without: Annotated[list[str], repeated("ITEM", "Leave this item out.", "--without")] = field(
        default_factory=list
    )
