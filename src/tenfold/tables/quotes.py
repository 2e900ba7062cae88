"""Quotes in a text file that would lose characters or join rows without any error."""

from collections.abc import Sequence
from itertools import chain

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables.content import Content
from tenfold.tables.header import TOP_ROWS, Row, is_value, is_word, trimmed, value_columns
from tenfold.tables.pieces import Piece, first_rows
from tenfold.tables.wording import one_line

_QUOTE = ord('"')
ADVICE = 'Close it, and write a quote inside quotes twice: "pipe 3""".'


def are_orderly(text: Content, separator: str) -> bool:
    """Whether each quote opens a cell, closes one or is doubled. Polars drops the others."""
    import numpy as np

    may_adjoin = np.zeros(256, bool)
    may_adjoin[list(f'{separator}"\r\n'.encode())] = True
    inside, edge = 0, b"\n"
    # A block's last byte is judged with the next block, when both its neighbours are known.
    for block in chain(text.blocks(), [b"\n"]):
        if b'"' in block or b'"' in edge:
            codes = np.frombuffer(edge + block, np.uint8)
            at = np.flatnonzero(codes[1:-1] == _QUOTE)
            before_opening, after_closing = codes[at[inside::2]], codes[at[1 - inside :: 2] + 2]
            if not (may_adjoin[before_opening].all() and may_adjoin[after_closing].all()):
                return False
            inside = (inside + len(at)) % 2
        edge = (edge + block[-2:])[-2:]
    return not inside


def refuse_joined_rows(grid: Sequence[Piece], separator: str, name: str) -> None:
    """A stray quote and a later one, as in 3" pipe, make one lawful cell of the rows between."""
    top = first_rows(grid, 20)
    suspects: list[list[list[str]]] = [[] for _ in range(top.width)]
    for piece in grid:
        frame = piece.load(None)
        for column, found in zip(frame, suspects, strict=True):
            rows = column.str.contains("\n", literal=True).arg_true().head(TOP_ROWS - len(found))
            found += [[cell or "" for cell in frame.row(row)] for row in rows]
    for position, found in enumerate(suspects):
        for cells in found:
            if _holds_rows(top, cells, position, separator):
                raise TenfoldError(
                    f'In {name}, the quote before "{one_line(cells[position])}" is not closed '
                    f"on its line, and would join several rows into one. {ADVICE}"
                )


def _holds_rows(top: pl.DataFrame, cells: list[str], position: int, separator: str) -> bool:
    lines = [trimmed(line.split(separator)) for line in cells[position].split("\n")]
    rows: list[Row] = [
        [*trimmed(cells[:position]), *lines[0]],
        *lines[1:-1],
        [*lines[-1], *trimmed(cells[position + 1 :])],
    ]
    if any(len(row) != top.width for row in rows):
        return False
    measured = value_columns([trimmed(row) for row in top.rows()])
    values = [row[at] for row in rows for at in measured]
    return any(map(is_value, values)) and not any(map(is_word, values))
