"""A table's rows to baskets, in each layout."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, IntArray
from tenfold.errors import TenfoldError, counted, quoted
from tenfold.notices import Notice
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.frames import unlisted
from tenfold.patterns.items import BLANK, Items
from tenfold.patterns.reading.joined import joined_by, split
from tenfold.patterns.reading.layouts import Layout
from tenfold.patterns.reading.names import QUANTITY, named
from tenfold.patterns.reading.options import BasketOptions, several
from tenfold.patterns.reading.values import is_identifier, marks
from tenfold.tables import ReadOptions, Table, kind_of
from tenfold.tables.basket_margins import Margins, are_headings
from tenfold.tables.keys import as_text


@dataclass(frozen=True)
class Rows:
    """Baskets with the table that they came from."""

    baskets: Baskets
    table: Table
    owners: IntArray
    """Each row's basket."""
    codes: IntArray | None = None
    """Each row's item, in a long table."""
    described: Sequence[str] = ()
    """The columns whose values are still to become items."""


def read_rows(table: Table, layout: Layout, options: BasketOptions, known: Items | None) -> Rows:
    owners: IntArray = np.arange(table.height)
    ids, notices = None, list[Notice]()
    if layout.basket is not None:
        table, ids, owners, notices = _keyed(table, layout.basket, layout.name == "long")
    count = table.height if ids is None else len(ids)
    unwanted = [table.find(name, "--ignore") for name in several(options.get("ignore"))]
    ignored = {layout.basket, *unwanted, *_key_columns(table, options)}
    columns = [name for name in table.columns if name not in ignored]
    if layout.name in ("wide", "table"):
        rows = _by_columns(table, layout, columns, owners, count, options)
    elif layout.item is None and len(columns) != 1:
        if "item_separator" in options:
            raise TenfoldError("--item-separator splits one column. Name it with --item COL.")
        rows = _by_lines(table, columns, None if ids is None else owners, options)
    else:
        item = layout.item or columns[0]
        cells, mark = table.saved(item).alias(""), options.get("item_separator")
        if mark is None and count == table.height and cells.dtype != pl.List:
            mark = joined_by(cells, known)
            notices += _one_cell_each(item, mark) if mark or known is None else []
        cells = split(cells, mark) if mark and cells.dtype != pl.List else cells
        rows = _by_cells(table, cells, owners, count)
        notices += returns(table) if layout.name == "long" else []
    return replace(rows, baskets=replace(rows.baskets, ids=ids).noting(*notices))


def describing_columns(table: Table, names: Sequence[str]) -> tuple[list[str], list[Notice]]:
    """The columns that do more than tell rows apart."""
    table.type_columns(names)
    naming = [name for name in names if is_identifier(table, name)]
    message = f"Left out of {table.name}, as identifiers or free text: {quoted(naming)}."
    notices = [Notice("set_aside", message)] if naming else []
    return [name for name in names if name not in naming], notices


def _one_cell_each(item: str, mark: str | None) -> list[Notice]:
    if mark:
        return [Notice("cells_split", f'The cells of "{item}" are split at "{mark}".', item)]
    message = (
        f'Each basket has just one item. If a cell of "{item}" holds several, give '
        "--item-separator. Otherwise check --basket."
    )
    return [Notice("single_items", message, item)]


def _key_columns(table: Table, options: BasketOptions) -> list[str]:
    key = options.get("join")
    return [table.find(key, "--join")] if key and table.has(key) else []


def _comparable(cells: pl.Series) -> pl.Series:
    """A column of items. Blanks turn whole numbers into floats in some columns of a frame."""
    return as_text(cells).str.strip_suffix(".0") if cells.dtype.is_float() else as_text(cells)


def _keyed(
    table: Table, basket: str, is_long: bool
) -> tuple[Table, pl.Series, IntArray, list[Notice]]:
    ids, owners = _coded_runs(table.saved(basket).alias(""))
    labels, blank = ids.labels.alias(basket), owners == BLANK
    if not blank.any():
        return table, labels, owners, []
    if is_long and not blank[0] and len(ids) == (~blank).sum() < 0.9 * table.height:
        message = f'{table.name} gives "{basket}" once for each basket, so it is carried down.'
        owners = owners[~blank][np.cumsum(~blank) - 1]
        return table, labels, owners, [Notice("carried_down", message, basket)]
    return table.take(~blank), labels, owners[~blank], [left_out(table, basket, blank)]


def _coded_runs(keys: pl.Series) -> tuple[Items, IntArray]:
    """A basket's rows mostly stand together, so its key is looked up once."""
    lengths, values = keys.rle().struct.unnest()
    ids, codes = Items.coded(values)
    return ids, np.repeat(codes, lengths.to_numpy())


def _by_lines(
    table: Table, columns: list[str], owners: IntArray | None, options: BasketOptions
) -> Rows:
    """An item in each cell of a sheet or a frame. Without `owners`, each row is a basket."""
    texts = [
        _comparable(table.saved(name).alias("")).alias(str(n)) for n, name in enumerate(columns)
    ]
    if not texts:
        raise TenfoldError(f"No column of {table.name} is left to give items. Check --ignore.")
    cells = pl.select(pl.concat_list(texts)).to_series().alias("")
    if owners is not None:
        return _by_cells(table, cells, owners, int(owners.max(initial=-1)) + 1)
    is_headed = "header_row" in options or are_headings(columns)
    is_data = options.get("no_header") or table.path is None
    header = pl.Series("", [columns]) if is_headed else cells.clear()
    lines = pl.concat([header, cells])
    given = {"header_row": 1} if is_headed else {"no_header": is_data}
    margins = Margins.of(lines, table.name, cast(ReadOptions, given))
    table = table.take(range(margins.above - is_headed, table.height))
    rows = _by_cells(table, margins.inside(lines), np.arange(table.height), table.height)
    return replace(rows, baskets=rows.baskets.noting(*margins.notices[is_headed:]))


def _by_cells(table: Table, cells: pl.Series, owners: IntArray, count: int) -> Rows:
    """Each row's cell is one item or a list of them."""
    holders = owners
    is_list = cells.dtype == pl.List
    if is_list:
        sizes, cells = unlisted(cells)
        holders = np.repeat(holders, sizes)
    items, codes = Items.coded(cells)
    baskets = Baskets.of_pairs(items, holders, codes, count)
    return Rows(baskets, table, owners, None if is_list else codes)


def _by_columns(
    table: Table,
    layout: Layout,
    columns: list[str],
    owners: IntArray,
    count: int,
    options: BasketOptions,
) -> Rows:
    present = dict(_marked(table, layout, columns, options)) if layout.name == "wide" else {}
    described, notices = list(several(options.get("columns"))), list[Notice]()
    if not described or "attributes" in options:
        described, notices = describing_columns(table, [n for n in columns if n not in present])
    items, codes = Items.coded(pl.Series(list(present), dtype=pl.String))
    holders = [owners[is_held] for is_held in present.values()]
    codes = np.repeat(codes, list(map(len, holders)))
    baskets = Baskets.of_pairs(items, np.concatenate([owners[:0], *holders]), codes, count)
    return Rows(baskets.noting(*notices), table, owners, described=described)


def _marked(
    table: Table, layout: Layout, columns: list[str], options: BasketOptions
) -> Iterator[tuple[str, BoolArray]]:
    """The columns that are items."""
    described = {table.find(n, "") for n in several(options.get("columns")) if table.has(n)}
    for name in columns:
        if name in described:
            continue
        if (is_held := marks(table.saved(name))) is not None:
            yield name, is_held
        elif layout.has_quantities and kind_of(table.column(name)) == "number":
            quantities = table.numbers(name, "--layout wide")
            is_index = name == table.columns[0] and len(np.unique(quantities)) == table.height
            if not ((is_index or (quantities > 0).all()) and is_identifier(table, name)):
                yield name, quantities > 0


def left_out(table: Table, name: str, is_blank: BoolArray) -> Notice:
    rows = counted(int(is_blank.sum()), "row")
    return Notice("blank_rows", f'Left out of {table.name}: {rows} with no "{name}".', name)


def returns(table: Table) -> Iterator[Notice]:
    for name in named(table.columns, QUANTITY):
        if returned := as_text(table.saved(name).alias("")).str.starts_with("-").sum():
            column = name if name.isidentifier() else f'\\"{name}\\"'
            message = (
                f'{returned:,} rows have a negative "{name}", and count like any other. '
                f'To leave returns out, give --where "{column} > 0".'
            )
            yield Notice("returns", message, name)
