"""Which layout a table shows, and which of its columns name the basket and the item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError, quoted
from tenfold.patterns.reading.joined import joined_by
from tenfold.patterns.reading.names import DESCRIPTION, ITEM, ORDER, PARTY, named
from tenfold.patterns.reading.options import BasketOptions
from tenfold.patterns.reading.values import is_identifier, marks
from tenfold.tables import Table, kind_of
from tenfold.tables.basket_lines import are_lines
from tenfold.tables.basket_margins import SAMPLE_ROWS, are_headings
from tenfold.tables.header import trimmed
from tenfold.tables.keys import as_text

_ADVICE = (
    "Give --layout lines (one basket a line), long (with --basket COL and --item COL), "
    "wide (a 0/1 column for each item) or table (each value is an item)."
)


@dataclass(frozen=True)
class Layout:
    name: str
    basket: str | None = None
    item: str | None = None
    label: str | None = None
    has_quantities: bool = False
    """Whether, in a wide table, any number above 0 says yes."""


def find_layout(table: Table, options: BasketOptions) -> Layout:
    basket, item = (
        None if name is None else table.find(name, option)
        for name, option in ((options.get("basket"), "--basket"), (options.get("item"), "--item"))
    )
    if basket is not None and basket == item:
        raise TenfoldError(f'--basket and --item are both "{item}". Name two different columns.')
    name = options.get("layout") or _shown(table, basket, item, "item_separator" in options)
    if name == "long":
        return _long(table, basket, item)
    if name == "lines":
        only = _list_columns(table) or table.columns
        return Layout(name, basket, item or (only[0] if len(only) == 1 else None))
    if item is not None:
        raise TenfoldError(f"--item is for a long table, but --layout is {name}. Leave one out.")
    others = [column for column in table.columns if column != basket]
    has_quantities = name == "wide" and ("layout" in options or _are_quantities(table, others))
    return Layout(name, basket, has_quantities=has_quantities)


def description_column(names: Sequence[str]) -> str | None:
    return next(iter(named(names, DESCRIPTION)), None)


def _shown(table: Table, basket: str | None, item: str | None, is_joined: bool) -> str:
    lists = _list_columns(table)
    if item in lists or (item is None and len(lists) == 1) or (is_joined and basket is None):
        return "lines"
    if item is not None:
        return "long"
    others = [name for name in table.columns if name != basket]
    if _is_wide(table, others) or _are_quantities(table, others):
        return "wide"
    if basket is None and len(others) == 1 and joined_by(table.saved(others[0]), None):
        return "lines"
    if basket is not None or (_basket_column(table) and _item_columns(others)):
        return "long"
    is_named = not all(re.fullmatch(r"(?:column_)?\d+", name) for name in others)
    looks_like_lines = are_lines([trimmed(row) for row in _top(table)])
    if looks_like_lines and (are_headings(others) or not (is_named or table.notices)):
        return "lines"
    if is_named and len(others) > 1 and not looks_like_lines and not _may_be_long(table):
        return "table"
    raise TenfoldError(f"{table.name} does not show how its baskets are laid out. {_ADVICE}")


def _list_columns(table: Table) -> list[str]:
    return [name for name, dtype in table.cells.schema.items() if dtype == pl.List]


def _top(table: Table) -> list[tuple[str | None, ...]]:
    return pl.DataFrame([as_text(column) for column in table.cells.head(SAMPLE_ROWS)]).rows()


def _is_wide(table: Table, names: list[str]) -> bool:
    """Whether nearly all columns, leaving aside an identifier, say yes or no."""
    top = table.take(range(min(table.height, SAMPLE_ROWS)))
    others = [name for name in names[:50] if marks(top.saved(name)) is None]
    binary = len(names[:50]) - len(others)
    return binary >= 2 and 4 * sum(not is_identifier(top, name) for name in others[:20]) <= binary


def _are_quantities(table: Table, names: list[str]) -> bool:
    """Whether, after an identifier, all columns hold numbers, and most of them are 0 or blank."""
    shares = []
    # The first column comes last, since it takes longest to tell an identifier.
    for name in reversed(names[:50]):
        held = marks(table.saved(name))
        if held is None and name == names[0] and is_identifier(table, name):
            break
        if held is None and kind_of(table.column(name)) == "number":
            held = np.nan_to_num(table.numbers(name, "")) != 0
        if held is None or held.all():
            return False
        shares.append(held.mean())
    return len(shares) > 2 and bool(np.mean(shares) <= 0.5)


def _may_be_long(table: Table) -> bool:
    """Whether a column could name baskets: it has many values, which come in runs, or a name."""
    keys = named(table.columns, ORDER) + named(table.columns, PARTY)
    if len(table.columns) == 2 or any(_repeats(table, name) for name in keys):
        return True
    cells = table.saved(table.columns[0]).alias("")
    return 20 <= cells.n_unique() == len(cells.rle()) < 0.8 * table.height


def _repeats(table: Table, name: str) -> bool:
    """Whether a key's values come again. A column "visit" of 0 and 1 is an answer, not a key."""
    distinct = table.saved(name).alias("").n_unique()
    is_answer = distinct <= 3 and table.height > 20 and marks(table.saved(name)) is not None
    return distinct < 0.98 * table.height and not is_answer


def _item_columns(names: Sequence[str]) -> list[str]:
    return named(names, ITEM) or named(names, DESCRIPTION) or (list(names) * (len(names) == 2))


def _basket_column(table: Table) -> str | None:
    """A customer's purchases are one basket only where the table says nothing else about them."""
    names = named(table.columns, ORDER)
    if not names and len(table.columns) == 2:
        names = named(table.columns, PARTY)
    names = [name for name in names if _repeats(table, name) or len(table.columns) == 2]
    return names[0] if len(names) == 1 else None


def _long(table: Table, basket: str | None, item: str | None) -> Layout:
    if basket is None and (usual := _basket_column(table)) != item:
        basket = usual
    if basket is None and len(table.columns) == 2:
        basket = next(name for name in table.columns if name != item)
    others = [name for name in table.columns if name != basket]
    candidates = [item] if item else others if len(others) == 1 else _item_columns(others)
    if basket is None or len(candidates) != 1:
        raise TenfoldError(
            f"{table.name} is read as --layout long, but does not show which column names the "
            f"{'basket' if basket is None else 'item'}. Give --basket COL and --item COL, from "
            f"{quoted(table.columns)}."
        )
    label = None if item else description_column([n for n in others if n != candidates[0]])
    return Layout("long", basket, candidates[0], label)
