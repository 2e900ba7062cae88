"""Each column in figures: its summary, its outliers and the bars of its chart."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
import polars as pl

from tenfold.evaluation.phrases import percent
from tenfold.exploration.ordered import distinct_values
from tenfold.exploration.profiling.columns import Column
from tenfold.exploration.profiling.groups import FEW_VALUES, Groups
from tenfold.exploration.profiling.scales import Scale, spelled_number
from tenfold.tables.wording import one_line

_FIGURES = ("mean", "std", "min", "q1", "median", "q3", "max", "low_fence", "high_fence")
SUMMARY = pl.Schema(
    {"column": pl.String, "kind": pl.String, "blanks": pl.Int64, "blank_share": pl.Float64}
    | {"distinct": pl.Int64, "outliers": pl.Int64}
    | dict.fromkeys(_FIGURES, pl.Float64)
    | {"mode": pl.String, "mode_share": pl.Float64, "summary": pl.String}
)
BARS = pl.Schema(
    {"column": pl.String, "value": pl.String, "rows": pl.Int64, "share": pl.Float64}
    | {"low": pl.Float64, "high": pl.Float64, "is_tail": pl.Boolean}
)
MILD, FAR = 1.5, 3.0
"""Tukey's fences, in interquartile ranges beyond the quartiles."""
_MOST_BINS = 40


@dataclass(frozen=True)
class Fences:
    low: float
    high: float
    below: int
    above: int

    @classmethod
    def of(cls, scale: Scale, reach: float) -> Self | None:
        """Where half the rows have one value, the quartiles are those of the other rows."""
        first, third = scale.quantile(0.25), scale.quantile(0.75)
        if first == third:
            others = scale.ordered[scale.ordered != first]
            if len(distinct_values(others)) <= FEW_VALUES:
                return None
            lower, upper = map(replace(scale, ordered=others).quantile, (0.25, 0.75))
            first, third = min(first, lower), max(third, upper)
        low, high = first - reach * (third - first), third + reach * (third - first)
        above = len(scale.ordered) - int(np.searchsorted(scale.ordered, high, side="right"))
        return cls(low, high, scale.rank(low), above)

    @property
    def outside(self) -> int:
        return self.below + self.above


def summary(column: Column) -> dict[str, Any]:
    blanks = column.values.null_count()
    row: dict[str, Any] = {"column": column.name, "kind": column.kind, "distinct": column.distinct}
    row |= {"blanks": blanks, "blank_share": blanks / len(column.values)}
    row |= {"summary": column.reason or ("no value is common" if column.groups else "")}
    if column.scale:
        row |= _of_scale(column.scale)
    if column.groups and column.groups.names and column.is_nominal:
        counts = np.bincount(column.groups.codes)[1 : len(column.groups.names) + 1]
        mode, share = column.groups.names[counts.argmax()], counts.max() / len(column.values)
        words = f"commonest: {one_line(mode)} ({percent(share)})"
        row |= {"mode": mode, "mode_share": share, "summary": words}
    return row


def bars(column: Column) -> pl.DataFrame:
    if column.groups is None:
        return pl.DataFrame(schema=BARS)
    if column.scale and column.groups.are_ranges:
        rows = _histogram(column.scale)
    else:
        rows = _by_value(column.groups.commonest())
    whole = [(column.name, name, n, n / len(column.values), *rest) for name, n, *rest in rows]
    return pl.DataFrame(whole, BARS, orient="row")


# The spread of numbers near 1e308 overflows, and is then undefined.
@np.errstate(over="ignore", invalid="ignore")
def _of_scale(scale: Scale) -> dict[str, Any]:
    least, first, median, third, most = map(scale.quantile, (0, 0.25, 0.5, 0.75, 1))
    fences = Fences.of(scale, MILD)
    middle = scale.spelled(median) if scale.is_date else abridged(median)
    ends = map(scale.spelled if scale.is_date else abridged, (least, most))
    row = {"outliers": fences.outside if fences else 0}
    words = {"summary": f"{' to '.join(ends)}, median {middle}"}
    if scale.is_date:
        return row | words
    deviation = scale.ordered.std(ddof=1) if len(scale.ordered) > 1 else None
    bounds = (fences.low, fences.high) if fences else (None, None)
    figures = (scale.ordered.mean(), deviation, least, first, median, third, most, *bounds)
    return row | words | dict(zip(_FIGURES, figures, strict=True))


def abridged(value: float) -> str:
    """Four digits, or all those before the point."""
    return spelled_number(round(value, 0) if abs(value) >= 1000 else float(f"{value:.4g}"))


def _by_value(groups: Groups) -> list[tuple[Any, ...]]:
    counts = np.bincount(groups.codes, minlength=groups.size).tolist()
    labels = groups.labels().items()
    return [(label, counts[code], None, None, False) for code, label in labels if counts[code]]


def _histogram(scale: Scale) -> list[tuple[Any, ...]]:
    """Far values share one bar at each end, or they would squeeze all others into one."""
    low, high = scale.quantile(0), scale.quantile(1)
    if fences := Fences.of(scale, FAR):
        near = scale.ordered[fences.below : len(scale.ordered) - fences.above]
        low, high = min(near[0], scale.quantile(0.02)), max(near[-1], scale.quantile(0.98))
    most = int(np.clip(2 * len(scale.ordered) ** 0.5, 6, _MOST_BINS))
    edges = scale.even_edges(float(low), float(high), most).tolist()
    drawn = [edges[0] - (edges[1] - edges[0]), *edges, edges[-1] + (edges[-1] - edges[-2])]
    rows = []
    for (start, end), place in zip(
        pairwise([-np.inf, *edges, np.inf]), pairwise(drawn), strict=True
    ):
        count, is_tail = scale.rank(end) - scale.rank(start), np.inf in (-start, end)
        if count or not is_tail:
            rows.append((scale.range_name(start, end), count, *place, is_tail))
    return rows
