"""What every format's reader returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from tenfold.notices import Notice
from tenfold.tables.conventions import EVIDENCE_ROWS
from tenfold.tables.pieces import Piece, first_rows


@dataclass(frozen=True)
class Part:
    """Every row of some columns, and the way to all of them."""

    cells: pl.DataFrame
    whole: Callable[[], pl.DataFrame]

    @classmethod
    def held(cls, cells: pl.DataFrame) -> Self:
        # Unlike a lambda, this can be sent to a cluster.
        return cls(cells, cells.clone)


@dataclass(frozen=True)
class Saved:
    """A table's cells under their column names, before any text is typed."""

    cells: pl.DataFrame
    notices: Sequence[Notice] = ()
    separator: str | None = None
    typed: bool = False
    """The source stores a type for each column, which typed output keeps."""
    elsewhere: str = ""
    """A sentence on where else in the source a missing column might be."""
    part: Part | None = None
    """Where there is one, `cells` holds only the first rows."""
    pieces: Sequence[Piece] = ()
    """Every row, where a reader was asked for batches. `cells` then holds only the first rows."""

    @classmethod
    def of(cls, pieces: Sequence[Piece], notices: Sequence[Notice] = (), **more: Any) -> Self:
        if len(pieces) == 1:
            return cls(pieces[0].load(None), notices, **more)
        return cls(first_rows(pieces, EVIDENCE_ROWS), notices, pieces=pieces, **more)
