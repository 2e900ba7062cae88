"""Facts about a basket or its customer, added to it as items."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.defaults import ITEM_BINS
from tenfold.errors import TenfoldError, quoted
from tenfold.notices import Notice
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.items import BLANK, Items
from tenfold.patterns.reading.layouts import Layout
from tenfold.patterns.reading.options import BasketOptions, several
from tenfold.patterns.reading.rows import Rows, describing_columns
from tenfold.patterns.reading.values import value_items
from tenfold.patterns.thresholds import whole_number
from tenfold.tables import Table, open_table


def with_attributes(
    baskets: Baskets, rows: Rows, layout: Layout, options: BasketOptions, known: Items | None
) -> Baskets:
    """`columns` are those of the table of attributes, or else of the baskets' own table."""
    bins = whole_number(options.get("bins", ITEM_BINS), "--bins")
    if bins < 2:
        raise TenfoldError("--bins is 1, which would put all numbers in one item. Give 2 or more.")
    wanted = list(several(options.get("columns")))
    source = options.get("attributes")
    own = wanted
    if source is not None:
        other = open_table(source)
        own = [name for name in wanted if rows.table.has(name) and not other.has(name)]
        wanted = [other.find(name, "--column") for name in wanted if name not in own]
        key, places = _matched(rows.table, other, layout, options.get("join"))
        notices = _unmatched(rows, places, other)
        if not wanted:
            names = [name for name in other.columns if name != key]
            wanted, noted = describing_columns(other, names)
            notices += noted
        baskets = _added(baskets, other, wanted, rows.owners, places, bins, known)
        baskets = baskets.noting(*other.notices, *notices)
    names = list(dict.fromkeys(rows.table.find(n, "--column") for n in (*rows.described, *own)))
    return _added(
        baskets, rows.table, names, rows.owners, np.arange(rows.table.height), bins, known
    )


def _added(
    baskets: Baskets,
    table: Table,
    names: Sequence[str],
    owners: IntArray,
    places: IntArray,
    bins: int,
    known: Items | None,
) -> Baskets:
    """Basket `owners[i]` gets the values in row `places[i]` of the table."""
    if not names:
        return baskets
    owners, places = owners[places != BLANK], places[places != BLANK]
    is_new = (np.diff(owners, prepend=-1) != 0) | (np.diff(places, prepend=-1) != 0)
    owners, places = owners[is_new], places[is_new]
    labels, codes = pl.Series("", [], pl.String), []
    for name in names:
        own_labels, own_codes = value_items(table, name, bins, known)
        codes.append(np.where(own_codes == BLANK, BLANK, own_codes + len(labels))[places])
        labels = pl.concat([labels, own_labels])
    return baskets.joined(labels, np.repeat(owners, len(names)), np.stack(codes, axis=1).ravel())


def _matched(table: Table, other: Table, layout: Layout, join: str | None) -> tuple[str, IntArray]:
    """The other table's key, and its row for each row of the baskets' table."""
    shared = [name for name in table.columns if other.has(name) and name != layout.item]
    join = join or (
        layout.basket if layout.basket in shared else shared[0] if len(shared) == 1 else None
    )
    if join is None:
        common = f"have {quoted(shared)} in common" if shared else "have no column in common"
        raise TenfoldError(
            f"{table.name} and {other.name} (--attributes) {common}. Name the key with --join COL, "
            "or with --join COL=OTHER where its names differ."
        )
    left, _, right = join.partition("=") if not table.has(join) else (join, "", "")
    left, right = table.find(left, "--join"), other.find(right or left, "--join")
    keys, codes = Items.coded(other.saved(right))
    rows = np.flatnonzero(codes != BLANK)
    if len(rows) > len(keys):
        twice = keys.labels[int(np.bincount(codes[rows]).argmax())]
        raise TenfoldError(
            f'"{twice}" is in "{right}" of {other.name} (--attributes) more than once. '
            "Keep one row for each."
        )
    places = np.append(rows[np.argsort(codes[rows])], BLANK)[keys.codes_of(table.saved(left))]
    if (places == BLANK).all():
        raise TenfoldError(
            f'No "{left}" of {table.name} is in {other.name} (--attributes). Check --join.'
        )
    return right, places


def _unmatched(rows: Rows, places: IntArray, other: Table) -> list[Notice]:
    missing = len(rows.baskets) - len(np.unique(rows.owners[places != BLANK]))
    message = f"{missing:,} baskets have no row in {other.name}, and so no attributes."
    return [Notice("no_attributes", message)] if missing else []
