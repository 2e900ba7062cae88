"""The one way in: baskets in any layout, with their descriptions, categories and attributes."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.items import Items
from tenfold.patterns.reading.attributes import with_attributes
from tenfold.patterns.reading.catalogue import Catalogue, relabelled, with_ancestors
from tenfold.patterns.reading.layouts import Layout, find_layout
from tenfold.patterns.reading.memory import from_memory, is_table, refuse_table_options
from tenfold.patterns.reading.names import guessed
from tenfold.patterns.reading.options import BasketOptions, checked, reading_options, several
from tenfold.patterns.reading.rows import Rows, read_rows
from tenfold.tables import ReadOptions, Source, Table, open_table
from tenfold.tables.basket_lines import lines_separator, read_lines
from tenfold.tables.content import Content
from tenfold.tables.delimited import read_delimited
from tenfold.tables.keys import name_key
from tenfold.tables.saved import Saved


class SparseMatrix(Protocol):
    def tocsr(self) -> Any: ...


BasketSource: TypeAlias = Source | Iterable[Iterable[object]] | SparseMatrix

_FIRST_TABLE_ONLY = ("table", "query", "sheet", "where", "header_row", "separator", "encoding")
_FOR_LISTS = ("layout", "item_names", "items", "label", "hierarchy", "bins")


def read_baskets(
    source: BasketSource, options: BasketOptions, known: Items | None = None
) -> Baskets:
    """`known` are the items of rules that will be applied: ranges and names then follow theirs."""
    options = checked(options)
    rows, layout = None, Layout("lines")
    needed = [name for name in (options.get("basket"), options.get("item")) if name]
    if is_table(source, needed):
        table = _opened(cast(Source, source), needed, options, known)
        if known is not None and table.cells.dtypes == [pl.List]:
            options = _for_bare_items(options)
        layout = find_layout(table, options)
        rows = read_rows(table, layout, options, known)
        baskets = rows.baskets
    else:
        options = options if known is None else _for_bare_items(options)
        refuse_table_options([name for name in options if name not in _FOR_LISTS])
        baskets = from_memory(source, options.get("item_names"))
    baskets = _described(baskets, rows, layout, options, known)
    if rows is not None:
        baskets = with_attributes(baskets, rows, layout, options, known)
    if not len(baskets) or not (len(baskets.codes) or known):
        name = rows.table.name if rows else "The input"
        raise TenfoldError(f"{name} holds no basket with an item in it. Check it, and --layout.")
    if rows is None:
        return baskets
    return baskets.noting(*rows.table.notices, *guessed(rows.table.name, _unsaid(layout, options)))


def for_further_baskets(options: BasketOptions) -> BasketOptions:
    """The options for a second set of baskets, laid out as the first is, or one a line."""
    shared = {name: value for name, value in options.items() if name not in _FIRST_TABLE_ONLY}
    return cast(BasketOptions, shared)


def _opened(
    source: Source, needed: list[str], options: BasketOptions, known: Items | None
) -> Table:
    layout, reading = options.get("layout"), reading_options(options)
    is_tabular = needed or "item_separator" in options or layout not in (None, "lines")
    if is_tabular and (known is None or options.get("no_header")):
        return open_table(source, needed, **reading)
    if is_tabular or layout is None:
        return open_table(source, needed, partial(_lines_or_table, known), **reading)
    # A sheet of baskets has no header either.
    reading["no_header"] = "header_row" not in reading
    return open_table(source, (), partial(_lines, reading_options(options)), **reading)


def _lines(given: ReadOptions, text: Content, name: str, options: ReadOptions) -> Saved:
    return read_lines(text, name, {**options, "no_header": given.get("no_header")})


def _lines_or_table(known: Items | None, text: Content, name: str, options: ReadOptions) -> Saved:
    keys = {name_key(str(label)) for label in known.labels} if known else set()
    if separator := lines_separator(text, options, keys):
        return read_lines(text, name, {**options, "separator": separator})
    return read_delimited(text, name, options)


def _for_bare_items(options: BasketOptions) -> BasketOptions:
    """The options that apply to baskets which come without a table's other columns."""
    kept = ("items", "label", "hierarchy", "item_names") if "items" in options else ("item_names",)
    return cast(BasketOptions, {name: value for name, value in options.items() if name in kept})


def _described(
    baskets: Baskets, rows: Rows | None, layout: Layout, options: BasketOptions, known: Items | None
) -> Baskets:
    catalogues = []
    if (source := options.get("items")) is not None:
        catalogues.append(Catalogue.opened(source, baskets.items, layout.item))
    if rows is not None and rows.codes is not None:
        catalogues.append(Catalogue(rows.table, rows.codes, layout.label))

    def values(name: str, option: str, preferred: Items | None = None) -> tuple[str, pl.Series]:
        if not catalogues:
            raise TenfoldError(f"{option} names a column about items. Give its table as --items.")
        found = next((each for each in catalogues if each.table.has(name)), catalogues[0])
        column = found.table.find(name, option)
        return column, found.values(column, option, len(baskets.items), preferred)

    levels = dict(values(name, "--hierarchy") for name in several(options.get("hierarchy")))
    usual = next((each.label for each in catalogues if each.label not in (None, *levels)), None)
    if label := options.get("label") or usual:
        baskets, codes = relabelled(baskets, values(label, "--label", known)[1], known)
        old_codes = np.zeros(len(baskets.items), np.int64)
        old_codes[codes] = np.arange(len(codes))
        levels = {name: categories.gather(old_codes) for name, categories in levels.items()}
    elif source is not None and not levels:
        raise TenfoldError(
            "No column of --items is plainly a description. Name it with --label COL."
        )
    return with_ancestors(baskets, levels) if levels else baskets


def _unsaid(layout: Layout, options: BasketOptions) -> dict[str, str]:
    """What the table showed, where the options left it open."""
    if layout.name == "long" and not ("basket" in options and "item" in options):
        label = None if "label" in options else layout.label
        columns = {"basket": layout.basket, "item": layout.item, "label": label}
        return {option: name for option, name in columns.items() if name}
    is_unsaid = layout.name in ("wide", "table") and "layout" not in options
    return {"layout": layout.name} if is_unsaid else {}
