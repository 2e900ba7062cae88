"""A path to the reader of its format, which is imported only then."""

import gzip
import re
import zlib
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import TypeAlias

from tenfold.errors import TenfoldError
from tenfold.tables import limits
from tenfold.tables.content import Content
from tenfold.tables.databases.address import without_password
from tenfold.tables.encodings import FORMATS, as_utf8
from tenfold.tables.options import ReadOptions
from tenfold.tables.saved import Saved
from tenfold.tables.sequence_files import is_spade, is_spmf, read_spade, read_spmf
from tenfold.tables.weblogs import is_log, read_log
from tenfold.tables.wording import first_line

TextReader: TypeAlias = Callable[[Content, str, ReadOptions], Saved]

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\s|%[^\n]*\n)*+@relation\s", re.IGNORECASE)
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_MARKUP_START = re.compile(rb"\s*(?:<(?:\?xml|!doctype|html|table)|%PDF)", re.I)
_DATABASE_START = re.compile(
    rb"(?P<sqlite>SQLite format 3\0)|(?P<duckdb>.{8}DUCK.{0,3}\0)", re.DOTALL
)


def read_file(
    path: Path,
    options: ReadOptions,
    needed: Collection[str],
    read_text: TextReader,
    batch_cells: int | None,
) -> Saved:
    """Read a file by what it holds, since exports are often misnamed."""
    try:
        if path.is_dir():
            from tenfold.tables.parquet import read_parquet_folder

            return read_parquet_folder(path, batch_cells)
        content = Content(path, batch_cells)
        # A pipe can be read only once.
        content = content if path.is_file() else content.derived(_piped(path))
        return _read_content(content, path, options, needed, read_text)
    except FileNotFoundError:
        raise no_such_file(path) from None
    except (OSError, EOFError, zlib.error) as error:
        raise TenfoldError(
            f'"{path}" cannot be read: {first_line(error)}. Check the file, or copy it again.'
        ) from error


def no_such_file(path: Path, advice: str = "") -> TenfoldError:
    names = [entry.name for entry in path.parent.glob("*")]
    near = get_close_matches(path.name, names, n=1, cutoff=0.8)
    hint = f'Did you mean "{path.with_name(near[0])}"?' if near else f"Check the path.{advice}"
    return TenfoldError(f'There is no file "{without_password(str(path))}". {hint}')


def _read_content(
    content: Content,
    path: Path,
    options: ReadOptions,
    needed: Collection[str],
    read_text: TextReader,
) -> Saved:
    name = path.name
    if content.head().startswith(b"\x1f\x8b"):
        content = content.derived(_gunzip(content, name))
    head, suffix = content.head(), path.suffix.lower()
    if head.startswith(_WORKBOOK_MARKS):
        from tenfold.tables.workbooks import read_workbook

        return read_workbook(content.whole(), name, options, needed)
    if database := _DATABASE_START.match(head):
        raise TenfoldError(
            f"{name} is a database. Name it as {database.lastgroup}:///{path}, "
            "with --table or --query."
        )
    if "table" in options:
        raise TenfoldError(f"{name} is neither a database nor a workbook. Leave out --table.")
    if head.startswith(b"PAR1") and (content.tail(4) == b"PAR1" or suffix == ".parquet"):
        from tenfold.tables.parquet import read_parquet

        return read_parquet(content, name)
    if not head.strip():
        raise TenfoldError(f"{name} is empty. Export the table again.")
    if _MARKUP_START.match(head) or suffix == ".parquet" or (suffix == ".xlsx" and b"\0" in head):
        raise TenfoldError(f"{name} is damaged, or not a table. Save it again as {FORMATS}.")
    text = as_utf8(content, name, options.get("encoding")).without_end_mark()
    head = text.head()
    if suffix == ".arff" or _ARFF_START.match(head):
        from tenfold.tables.arff import read_arff

        return read_arff(text.whole().decode(), name)
    if _JSON_START.match(head):
        from tenfold.tables.frames import read_json

        return read_json(text.whole(), name)
    if is_log(head):
        return read_log(text, name, options)
    if not options.keys() & {"separator", "header_row", "no_header"}:
        if is_spmf(head):
            return read_spmf(text, name)
        if is_spade(head):
            return read_spade(text, name)
    return read_text(text, name, options)


def _gunzip(packed: Content, name: str) -> Iterator[bytes]:
    with packed.open() as file, gzip.open(file) as stream:
        while block := stream.read(2**22):
            limits.check_unpacked(stream.tell(), packed.size(), name, held=not packed.batch_cells)
            yield block


def _piped(path: Path) -> Iterator[bytes]:
    with path.open("rb") as pipe:
        yield from iter(partial(pipe.read, 2**22), b"")
