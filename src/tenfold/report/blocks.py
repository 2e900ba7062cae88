"""What any report is made of, besides drawings: plain data, with every figure already spelled."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import polars as pl

from tenfold.charts.drawing import Drawing, Gallery
from tenfold.evaluation.phrases import UNDEFINED
from tenfold.metrics import Estimate


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    """Smaller text below, such as an interval."""
    color: str = ""
    """That of the model which the cell names."""
    span: int = 1


@dataclass(frozen=True)
class Column:
    title: str
    is_text: bool = False


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    is_strong: bool = False


@dataclass(frozen=True)
class Listing:
    """A table to read, and the frame behind it to download."""

    name: str
    title: str
    reading: str
    table: pl.DataFrame
    columns: Sequence[Column]
    rows: Sequence[Row]
    is_wide: bool = True
    is_folded: bool = False
    """Whether the reader must open it first."""


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    note: str = ""
    is_code: bool = False


@dataclass(frozen=True)
class Facts:
    title: str
    facts: Sequence[Fact]


Block: TypeAlias = Drawing | Listing | Facts | Gallery
Spelling: TypeAlias = Callable[[Any], str]
Shown: TypeAlias = dict[str, tuple[str, Spelling]]
"""The title and the spelling of each column to show. Those spelled by `str` are text."""


@dataclass(frozen=True)
class Section:
    name: str
    label: str
    """Its word in the navigation."""
    title: str
    lead: str
    blocks: Sequence[Block]


def count(rows: float) -> str:
    return f"{rows:,.0f}"


def spelled(value: Any, spelling: Spelling) -> str:
    is_undefined = value is None or (isinstance(value, float) and not math.isfinite(value))
    return UNDEFINED if is_undefined else spelling(value)


def between(low: float | None, high: float | None, spelling: Spelling) -> str:
    ends = [spelled(low, spelling), spelled(high, spelling)]
    return "" if UNDEFINED in ends else " to ".join(ends)


def estimate_cell(found: Estimate | None, spelling: Spelling) -> Cell:
    if found is None:
        return Cell(UNDEFINED)
    return Cell(spelled(found.value, spelling), between(found.low, found.high, spelling))


def estimate_fact(label: str, found: Estimate, spelling: Spelling) -> Fact:
    cell = estimate_cell(found, spelling)
    return Fact(label, cell.text, cell.note and f"95% interval {cell.note}")


def laid_out(table: pl.DataFrame, shown: Shown) -> tuple[list[Column], list[Row]]:
    columns = [Column(title, spelling is str) for title, spelling in shown.values()]
    rows = [
        Row([Cell(spelled(row[name], spelling)) for name, (_, spelling) in shown.items()])
        for row in table.iter_rows(named=True)
    ]
    return columns, rows
