"""A file's bytes, left on disk unless they had to be unpacked or decoded."""

import codecs
import io
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from tenfold.errors import TenfoldError
from tenfold.tables.spill import Spill

_BLOCK_BYTES = 2**18
# NumPy counts ten times as fast, which from here on makes up for loading it.
_BYTES_WORTH_NUMPY = 2**23


@dataclass(frozen=True)
class Survey:
    """What one pass over the bytes shows, which spares most files slower checks."""

    is_ascii: bool
    has_quotes: bool
    may_have_long_lines: bool


@dataclass(frozen=True)
class Content:
    """Bytes that can be read many times. Polars maps a file, which spares a copy of a large one."""

    source: Path | bytes | Spill
    batch_cells: int | None = None
    """Where this is given, no reader that can help it holds many more cells at a time."""

    def derived(self, blocks: Iterable[bytes]) -> "Content":
        """Other bytes, such as these unpacked, to be read in the same way."""
        source = b"".join(blocks) if self.batch_cells is None else Spill.of(blocks)
        return Content(source, self.batch_cells)

    def open(self) -> BinaryIO:
        if isinstance(self.source, Spill):
            return self.source.open()
        return self.source.open("rb") if isinstance(self.source, Path) else io.BytesIO(self.source)

    def open_for_polars(self) -> BinaryIO:
        """Polars maps a plain file, and takes any other stream for one that it could map."""
        return self.open() if isinstance(self.source, Path) else io.BytesIO(self.whole())

    def whole(self) -> bytes:
        return self.source if isinstance(self.source, bytes) else self.read(0, self.size())

    def read(self, start: int, size: int) -> bytes:
        with self.open() as file:
            file.seek(start)
            return file.read(size)

    def stamp(self) -> tuple[int, int] | None:
        """What changes when the file does."""
        if isinstance(self.source, Path) and self.source.exists():
            status = self.source.stat()
            return status.st_size, status.st_mtime_ns
        return None

    def check_unchanged(self, stamp: tuple[int, int] | None, name: str) -> None:
        if self.stamp() != stamp:
            raise TenfoldError(f"{name} has changed or gone since it was read. Open it again.")

    def head(self) -> bytes:
        return next(self.blocks(), b"")

    def size(self) -> int:
        if isinstance(self.source, Spill):
            return self.source.size
        return self.source.stat().st_size if isinstance(self.source, Path) else len(self.source)

    def tail(self, size: int) -> bytes:
        return self.read(max(0, self.size() - size), min(size, self.size()))

    def without_end_mark(self) -> "Content":
        """DOS programs end a text with Ctrl-Z, and may fill its last record with more."""
        tail = self.tail(2**9)
        mark = tail.find(b"\x1a", len(tail.rstrip(b"\x1a\r\n")))
        if mark < 0:
            return self
        end = self.size() - len(tail) + mark
        starts = range(0, end, _BLOCK_BYTES)
        return self.derived(self.read(at, min(_BLOCK_BYTES, end - at)) for at in starts)

    def blocks(self) -> Iterator[bytes]:
        with self.open() as file:
            while block := file.read(_BLOCK_BYTES):
                yield block

    def lines(self) -> Iterator[str]:
        """Lines of UTF-8 text, each with its own line end."""
        with io.TextIOWrapper(self.open(), encoding="utf-8", newline="") as text:
            yield from text

    def is_plain_utf8(self) -> bool:
        """Whether Polars can read the bytes as they are, with no copy made to convert them."""
        head = self.head()
        if head.startswith(codecs.BOM_UTF8) or b"\0" in head[:2]:
            return False
        try:
            if not self.survey.is_ascii:
                deque(codecs.iterdecode(self.blocks(), "utf-8"), maxlen=0)
        except UnicodeDecodeError:
            return False
        return True

    @cached_property
    def survey(self) -> Survey:
        facts = [(b.isascii(), b'"' not in b, b"\n" in b) for b in self.blocks()]
        is_ascii, is_unquoted, has_short_lines = (all(row[at] for row in facts) for at in range(3))
        return Survey(is_ascii, not is_unquoted, not has_short_lines)

    def holds(self, mark: str) -> bool:
        return any(mark.encode() in block for block in self.blocks())

    def count_lines(self) -> int:
        return self.count("\n") + (self.tail(1) != b"\n")

    def count(self, mark: str) -> int:
        if self.size() < _BYTES_WORTH_NUMPY:
            return self.whole().count(mark.encode())
        import numpy as np

        blocks = (np.frombuffer(block, np.uint8) for block in self.blocks())
        return sum(int(np.count_nonzero(block == ord(mark))) for block in blocks)
