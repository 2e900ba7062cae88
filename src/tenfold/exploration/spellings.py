"""The spellings of a column's values, and the one by which each value is shown."""

import polars as pl

from tenfold.tables import category_keys
from tenfold.tables.keys import PADDING

BLANK = "(blank)"


def tally_spellings(cells: pl.Series, rows: pl.Series) -> pl.DataFrame:
    """Each `cell` with its `rows`, its value's `key`, and that value's commonest spelling.

    `rows` says how many rows each cell stands for. The commonest spellings come first.
    """
    counted = pl.DataFrame({"cell": cells, "rows": rows}).group_by("cell").agg(pl.sum("rows"))
    bare = pl.col("cell").str.strip_chars(PADDING)
    return (
        counted.with_columns(key=category_keys(counted["cell"]))
        .drop_nulls("key")
        .sort("rows", "cell", descending=[True, False])
        .with_columns(value=bare.first().over("key"))
    )
