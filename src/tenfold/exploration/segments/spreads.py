"""How each segment's rows are spread over each column's values."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.exploration.ordered import counts_in_bins, distinct_values, quantile, without_blanks
from tenfold.models.reasons.spelling import BLANK, DAY, holds_moments, numeral, spelled
from tenfold.models.schema import Schema, Slot

_FEWEST_BINS, _MOST_BINS, _MOST_CATEGORIES = 3, 10, 20


@dataclass(frozen=True)
class Spread:
    slot: Slot
    labels: list[str]
    counts: IntArray
    """Segments by bins. The last bin of an amount holds its blanks."""
    quartiles: FloatArray | None = None
    """Of an amount: each segment's three, and then the median of the other rows."""

    @classmethod
    def of(cls, slot: Slot, values: FloatArray, members: Sequence[IntArray]) -> Self:
        """`members` are the positions of each segment's rows."""
        known = without_blanks(np.sort(values))
        distinct = distinct_values(known)
        parts = [np.sort(values[rows]) for rows in members]
        if slot.column.kind == "category" or len(distinct) <= 2:
            return cls(slot, *_by_value(slot, distinct, counts_in_bins(parts, distinct)))
        bins = int(np.clip(len(known) // 10, _FEWEST_BINS, _MOST_BINS))
        is_few = len(distinct) <= bins
        starts = distinct if is_few else np.unique(known[np.arange(bins) * len(known) // bins])
        if len(starts) < bins and not is_few:
            # A value that fills a bin, such as a zero balance, gets that bin to itself.
            sizes = np.searchsorted(known, starts, "right") - np.searchsorted(known, starts)
            after = np.searchsorted(distinct, starts[sizes >= len(known) / bins], "right")
            starts = np.union1d(starts, distinct[after[after < len(distinct)]])
        quartiles = np.array([_quartiles(part, known) for part in parts])
        return cls(
            slot,
            [*_ranges(slot, starts, distinct), BLANK],
            counts_in_bins(parts, starts),
            quartiles,
        )

    @property
    def name(self) -> str:
        return self.slot.column.name

    def table(self) -> pl.DataFrame:
        used = np.flatnonzero(self.counts.any(axis=0))
        counts = self.counts[:, used]
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return pl.DataFrame(
            {
                "column": [self.name] * counts.size,
                "value": [self.labels[at] for at in used for _ in counts],
                "segment": np.tile(np.arange(1, len(counts) + 1), len(used)),
                "rows": counts.T.ravel(),
                "share": shares.T.ravel(),
            }
        )


def spreads_of(
    schema: Schema, names: list[str], rows: FloatArray, labels: IntArray, pool: Executor
) -> Iterator[Spread]:
    """They are worked out in the background, until they are asked for."""
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]

    def spread(name: str) -> Spread:
        at = schema.first_slots[name]
        return Spread.of(schema.slots[at], rows[:, at], members)

    return pool.map(spread, names)


def rounded(slot: Slot, value: float, digits: int = 3) -> str:
    """A day, or a number with at least so many telling digits and all those before its point."""
    if np.isnan(value):
        return BLANK
    if holds_moments(slot):
        return spelled(slot, value // DAY * DAY)[:10] if digits <= 3 else spelled(slot, value)
    if 10 ** (digits - 1) <= abs(value) < 1e16:
        return f"{value:,.0f}" if "year" not in slot.column.name.lower() else f"{value:.0f}"
    return numeral(float(f"{value:.{digits}g}"))


def _by_value(slot: Slot, distinct: FloatArray, counts: IntArray) -> tuple[list[str], IntArray]:
    order = np.argsort(-counts.sum(axis=0), kind="stable")
    shown, others = order[:_MOST_CATEGORIES], order[_MOST_CATEGORIES:]
    labels = [spelled(slot, distinct[at]) if at < len(distinct) else BLANK for at in shown]
    lumped = counts[:, others].sum(axis=1)
    return [*labels, "a rarer value"], np.column_stack([counts[:, shown], lumped])


def _ranges(slot: Slot, starts: FloatArray, distinct: FloatArray) -> list[str]:
    for digits in (3, 6, 17):
        names = [rounded(slot, start, digits) for start in starts]
        if len(set(names)) == len(names):
            break
    is_single = np.diff(np.searchsorted(distinct, starts), append=len(distinct)) == 1
    under, more = ("before", "later") if holds_moments(slot) else ("under", "more")
    ranges = [f"{low} to {under} {high}" for low, high in pairwise(names)]
    # The two ends stay open, because the least and the greatest value are single rows'.
    ranges = [f"{under} {names[1]}", *ranges[1:], f"{names[-1]} or {more}"]
    return [names[at] if single else ranges[at] for at, single in enumerate(is_single)]


def _quartiles(part: FloatArray, known: FloatArray) -> list[float]:
    own = without_blanks(part)

    def others_up_to(value: float) -> int:
        return int(known.searchsorted(value, "right") - own.searchsorted(value, "right"))

    def other(rank: int) -> float:
        return float(known[bisect_right(known, rank, key=others_up_to)])

    quartiles = (quantile(own.item, len(own), share) for share in (0.25, 0.5, 0.75))
    return [*quartiles, quantile(other, len(known) - len(own), 0.5)]
