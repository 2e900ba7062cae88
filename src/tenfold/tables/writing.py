"""Output files, which appear whole or not at all and never replace an input."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TypeAlias

import polars as pl

from tenfold.errors import TenfoldError, quoted
from tenfold.tables.databases.address import Address, is_address, without_password
from tenfold.tables.keys import as_text
from tenfold.tables.paths import expanded
from tenfold.tables.sheets import write_sheet
from tenfold.tables.wording import first_line

PathLike: TypeAlias = str | os.PathLike[str]
Frames: TypeAlias = pl.DataFrame | Iterable[pl.DataFrame]
"""A frame, or at least one batch of its rows."""


def write_table(rows: Frames, path: PathLike) -> None:
    """Write rows in the format that the path's suffix names."""
    write = _writer(Path(path))
    with whole_file(path) as temporary, _named_at_last(temporary) as file:
        write(iter([rows] if isinstance(rows, pl.DataFrame) else rows), file)


def check_output(path: PathLike, *, inputs: Iterable[object] = (), table: bool = False) -> None:
    """Refuse, before any work is done, an output that could not or must not be written.

    Entries of `inputs` that are not paths, such as frames, are passed over.
    """
    if is_address(path):
        raise TenfoldError("--out is a URL, but these results are files. Name a local path.")
    path = expanded(path)
    if table:
        _writer(path)
    try:
        for source in inputs:
            if is_address(source):
                source = Address.of(source).path
            if isinstance(source, str | os.PathLike):
                _check_apart(path, expanded(source))
        if table and path.is_dir():
            raise TenfoldError(f'"{path}" is a folder. Give --out the name of a file.')
        place = next(place for place in (path, *path.absolute().parents) if place.exists())
    except OSError as error:
        raise _not_written(path, error) from error
    if place != path and not place.is_dir():
        raise TenfoldError(
            f'"{path}" cannot be written: "{place}" is a file. Choose another --out.'
        )
    folder = place if place.is_dir() else place.absolute().parent
    if not os.access(place, os.W_OK) or not os.access(folder, os.W_OK | os.X_OK):
        raise TenfoldError(f'"{path}" cannot be written: no permission. Choose another --out.')


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """A temporary path beside `path`, which takes its place only if the block succeeds."""
    # Writing through a link leaves the link in place.
    target = Path(os.path.realpath(expanded(path)))
    temporary = target.with_name(f".{os.urandom(6).hex()}.partial{target.suffix}")
    try:
        if target.exists() and not target.is_file():
            raise TenfoldError(f'"{path}" is not a regular file. Choose another --out.')
        target.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise _not_written(Path(path), error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def _named_at_last(path: Path) -> Iterator[BinaryIO]:
    """Where the system allows, a file has no name until it is whole, so a kill leaves nothing."""
    with ExitStack() as closing:
        try:
            own_files = os.open("/proc/self/fd", os.O_RDONLY)
            closing.callback(os.close, own_files)
            number = os.open(path.parent, os.O_WRONLY | getattr(os, "O_TMPFILE", 0), 0o666)
        except OSError:
            number = None
        yield closing.enter_context(path.open("wb") if number is None else os.fdopen(number, "wb"))
        if number is not None:
            os.link(str(number), path, src_dir_fd=own_files)


def _not_written(path: Path, error: OSError) -> TenfoldError:
    return TenfoldError(
        f'"{path}" cannot be written: {first_line(error)}. '
        "Free some space, close any program that has it open, or choose another --out."
    )


def _check_apart(output: Path, source: Path) -> None:
    if output.exists() and source.exists() and output.samefile(source):
        raise TenfoldError(f'"{output}" is an input, and would be replaced. Choose another --out.')
    inside = source.is_dir() and output.resolve().is_relative_to(source.resolve())
    if inside and output.suffix.lower() == ".parquet":
        raise TenfoldError(
            f'"{output}" would become part of the input folder "{source}". Choose another --out.'
        )


def _writer(path: Path) -> Callable[[Iterator[pl.DataFrame], BinaryIO], None]:
    if path.suffix.lower() not in _WRITERS:
        raise TenfoldError(
            f'"{without_password(str(path))}" does not name a format. '
            f"End it in one of {quoted(_WRITERS)}."
        )
    return _WRITERS[path.suffix.lower()]


def _write_delimited(separator: str, frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    for position, frame in enumerate(frames):
        flat = [as_text(c) if c.dtype.is_nested() or c.dtype in _NOT_IN_CSV else c for c in frame]
        pl.DataFrame(flat).write_csv(file, separator=separator, include_header=not position)


def _write_parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    first, failures = next(frames), []

    def source(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from chain([first], frames)
        except Exception as error:
            # Polars would wrap it in an error of its own.
            failures.append(error)

    try:
        pl.io.plugins.register_io_source(source, schema=first.schema).sink_parquet(file)
    except pl.exceptions.ComputeError as error:
        # Polars reports a full disk this way.
        raise OSError(str(error)) from error
    if failures:
        raise failures[0]


_NOT_IN_CSV = (pl.Binary, pl.Duration, pl.Object)
_WRITERS: dict[str, Callable[[Iterator[pl.DataFrame], BinaryIO], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".parquet": _write_parquet,
    ".xlsx": write_sheet,
}
