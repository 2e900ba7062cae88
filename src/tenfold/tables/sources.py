"""The one way in: any file, database or frame to a `Table`."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeAlias, Unpack

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables import limits
from tenfold.tables.conditions import rows_meeting
from tenfold.tables.conventions import Conventions
from tenfold.tables.databases.address import Address, is_address
from tenfold.tables.delimited import read_delimited
from tenfold.tables.files import TextReader, read_file
from tenfold.tables.options import ReadOptions, given_options
from tenfold.tables.paths import expanded
from tenfold.tables.saved import Saved
from tenfold.tables.sparing import read_sparingly
from tenfold.tables.table import Table


class ForeignFrame(Protocol):
    """A pandas frame, an Arrow table, or anything else that offers its columns to Arrow."""

    @property
    def __arrow_c_stream__(self) -> Callable[..., Any]: ...


Source: TypeAlias = (
    str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | ForeignFrame | Table | Mapping[str, Any]
)


def read(source: Source, **options: Unpack[ReadOptions]) -> pl.DataFrame:
    """Read a file, a database or a frame into typed columns. An ambiguous column is an error."""
    table = open_table(source, (), partial(read_sparingly, None), **options)
    table.type_columns(table.columns)
    return pl.DataFrame([table.column(name) for name in table.columns])


def open_table(
    source: Source,
    needed: Collection[str] = (),
    read_text: TextReader = read_delimited,
    /,
    **options: Unpack[ReadOptions],
) -> Table:
    """Open a file, a database or a frame. Its columns are typed when they are first used.

    Of a workbook's sheets, the first that has the `needed` columns is read. `read_text` reads
    a text file of no other known format.
    """
    given = given_options(options)
    if isinstance(source, Table) and given.keys() <= {"where"}:
        table = source
    else:
        table, _ = open_saved(source, needed, read_text, given)
    where = given.get("where")
    return table.take(rows_meeting(table, where, "--where")) if where else table


def open_beside(
    first: Source,
    source: Source | None,
    name: str | None,
    option: str,
    needed: Collection[str] = (),
    reading: ReadOptions | None = None,
) -> Table | None:
    """A command's second table, given as `option`, as `option`-table (`name`), or as both.

    A name alone is a table of the first one's database, or a sheet of its workbook.
    """
    if source is None and name is None:
        return None
    if name is None and is_address(source):
        raise TenfoldError(f"{option} is a database. Name its table with {option}-table.")
    source = first if source is None else source
    if name is not None and not isinstance(source, str | os.PathLike):
        raise TenfoldError(f"{option}-table needs a database or a workbook. Give it as {option}.")
    options: ReadOptions = {**(reading or {}), "table": name, "query": None}
    return open_table(source, needed, **options)


def open_saved(
    source: Source,
    needed: Collection[str],
    read_text: TextReader,
    options: ReadOptions,
    batch_cells: int | None = None,
) -> tuple[Table, Saved]:
    """With `batch_cells`, the table may hold only the first rows, and `Saved.pieces` them all."""
    path: Path | None
    if is_address(source):
        from tenfold.tables.databases.reading import read_database

        address = Address.of(source)
        path, (name, saved) = address.path, read_database(address, options, batch_cells)
    elif "query" in options:
        raise TenfoldError(
            "--query needs a database URL, such as sqlite:///shop.db. For a file, use --where."
        )
    elif isinstance(source, str | os.PathLike):
        path = expanded(source)
        name = path.name or str(path)
        saved = read_file(path, options, needed, read_text, batch_cells)
    elif isinstance(source, Table):
        path, name, saved = source.path, source.name, Saved(source.cells, typed=source.stored_types)
    else:
        path, name, saved = None, "the table", Saved(_frame(source))
    limits.check_columns(saved.cells.width, name)
    conventions = Conventions(
        saved.cells, options.get("decimal"), options.get("date_format"), saved.separator == ";"
    )
    table = Table(
        conventions,
        name=name,
        path=path,
        notices=saved.notices,
        types=options.get("types"),
        stored_types=saved.typed,
        elsewhere=saved.elsewhere,
        part=saved.part,
    )
    return table, saved


def _frame(source: object) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame):
        return source
    if isinstance(source, pl.LazyFrame):
        return source.collect()
    from tenfold.tables.frames import from_mapping, from_pandas

    if isinstance(source, Mapping):
        return from_mapping(source)
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return from_pandas(source)
    if hasattr(source, "__arrow_c_stream__"):
        return pl.DataFrame(source)
    raise TypeError(
        f"a table is a path, a dict or a Polars, pandas or Arrow frame, not {type(source).__name__}"
    )
