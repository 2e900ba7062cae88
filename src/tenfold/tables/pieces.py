"""Runs of rows that are loaded when they are needed, and as often."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self, TypeAlias

import polars as pl

from tenfold.tables.spill import Spill

Places: TypeAlias = Sequence[int] | None
"""The positions of some columns, in rising order. None stands for all of them."""

BATCH_CELLS = 1_000_000


@dataclass(frozen=True)
class Piece:
    height: int
    load: Callable[[Places], pl.DataFrame]

    @classmethod
    def held(cls, frame: pl.DataFrame) -> Self:
        return cls(frame.height, lambda places: some_columns(frame, places))

    @classmethod
    def spilled(cls, frame: pl.DataFrame, spill: Spill) -> Self:
        packed = io.BytesIO()
        renamed(frame, map(str, range(frame.width))).write_ipc(packed, compression="lz4")
        place = spill.append(packed.getbuffer())

        def load(places: Places) -> pl.DataFrame:
            wanted = None if places is None else list(places)
            return pl.read_ipc(io.BytesIO(spill.read(*place)), columns=wanted)

        return cls(frame.height, load).named(frame.columns)

    def named(self, names: Sequence[str]) -> Self:
        def load(places: Places) -> pl.DataFrame:
            return renamed(
                self.load(places), names if places is None else (names[p] for p in places)
            )

        return type(self)(self.height, load)


def as_pieces(
    frames: Iterable[pl.DataFrame], batch_cells: int | None
) -> Iterator[tuple[Piece, pl.DataFrame]]:
    """Rows that can be read only once, as pieces with their cells. There is at least one frame."""
    spill, waiting, has_spilled = Spill(), [], False
    for frame in frames:
        waiting.append(frame)
        size = None if batch_cells is None else rows_in_batch(batch_cells, frame.width)
        while size and sum(map(len, waiting)) > size:
            joined = pl.concat(waiting)
            waiting, has_spilled = [joined.slice(size)], True
            yield Piece.spilled(joined.head(size), spill), joined.head(size)
    last = pl.concat(waiting)
    yield Piece.spilled(last, spill) if has_spilled else Piece.held(last), last


def some_columns(frame: pl.DataFrame, places: Places) -> pl.DataFrame:
    return frame if places is None else pl.DataFrame([frame.to_series(at) for at in places])


def renamed(frame: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """By position, since Polars takes a name such as "^a$" for a pattern."""
    frame = frame.clone()
    frame.columns = list(names)
    return frame


def rows_in_batch(batch_cells: int, width: int) -> int:
    return max(1, batch_cells // max(1, width))


def first_rows(pieces: Sequence[Piece], count: int) -> pl.DataFrame:
    frames = []
    for piece in pieces:
        frames.append(piece.load(None).head(count))
        if (count := count - piece.height) <= 0:
            break
    return pl.concat(frames)


def all_but(height: int, positions: pl.Series) -> pl.Series:
    """A mask of every row but these."""
    return _cleared(pl.Series([True]).new_from_index(0, height), positions)


def _cleared(mask: pl.Series, positions: pl.Series) -> pl.Series:
    return mask.clone().scatter(positions.sort(), False) if len(positions) else mask


@dataclass(frozen=True)
class Rows:
    """Some of the rows of a grid that comes in pieces."""

    pieces: Sequence[Piece]
    kept: Sequence[pl.Series]

    def __len__(self) -> int:
        return sum(int(kept.sum()) for kept in self.kept)

    def column(self, position: int) -> Iterator[pl.Series]:
        """A column's cells in these rows, piece by piece."""
        for piece, kept in zip(self.pieces, self.kept, strict=True):
            yield only(piece.load([position]), kept).to_series()

    def first(self, count: int) -> dict[int, tuple[str | None, ...]]:
        """Rows by their position in the grid."""
        return self._at_end(count, 1)

    def last(self, count: int) -> dict[int, tuple[str | None, ...]]:
        return dict(sorted(self._at_end(count, -1).items()))

    def without(self, marks: Iterable[pl.Series]) -> "Rows":
        """`marks` has, for each piece, one flag for each row that is kept so far."""
        pairs = zip(self.kept, marks, strict=True)
        return Rows(self.pieces, [_cleared(k, k.arg_true().filter(marked)) for k, marked in pairs])

    def without_last(self, count: int) -> "Rows":
        remaining = list(self.kept)
        for at in reversed(range(len(remaining))):
            if count:
                dropped = remaining[at].arg_true().tail(count)
                remaining[at] = _cleared(remaining[at], dropped)
                count -= len(dropped)
        return Rows(self.pieces, remaining)

    def _at_end(self, count: int, step: int) -> dict[int, tuple[str | None, ...]]:
        starts = list(accumulate((piece.height for piece in self.pieces), initial=0))
        found: dict[int, tuple[str | None, ...]] = {}
        for at in range(len(self.pieces))[::step]:
            kept = self.kept[at]
            if len(found) < count and kept.any():
                rows = range(len(kept)) if kept.all() else kept.arg_true()
                frame, wanted = self.pieces[at].load(None), rows[::step][: count - len(found)]
                found |= {starts[at] + row: frame.row(row) for row in wanted}
        return found


def only(frame: pl.DataFrame, kept: pl.Series) -> pl.DataFrame:
    """The rows that are marked, which need no copy where only the last ones go."""
    count = int(kept.sum())
    return frame.head(count) if kept.head(count).all() else frame[kept.arg_true()]
