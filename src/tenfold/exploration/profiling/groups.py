"""A column's rows in groups that can be named without pointing at anyone."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tenfold.arrays import FloatArray
from tenfold.exploration.profiling.scales import Scale
from tenfold.exploration.spellings import BLANK
from tenfold.metrics.information import depth_cuts

Codes: TypeAlias = NDArray[np.signedinteger]
OTHERS = "(all others)"
FEW_VALUES = 12
_FEWEST_ROWS = 5
_RANGES = 6
_SAMPLE_ROWS = 10_000
_MOST_SHIFT = 0.025
"""The share of rows that may change sides so that a cut can be a rounder number."""


@dataclass(frozen=True)
class Groups:
    """Code 0 is the blank, 1 the first name, and so on. One more code pools the rare values."""

    names: list[str]
    codes: Codes
    are_ranges: bool = False

    @classmethod
    def of_categories(cls, ranks: pl.Series, counted: pl.DataFrame) -> Self:
        """`counted` has each `value` and its `rows`, commonest first. `ranks` count them from 1."""
        fewest = _fewest_rows(counted.height, ranks.count())
        names = counted.filter(pl.col("rows") >= fewest)["value"].to_list()
        return cls(names, ranks.fill_null(0).clip(0, len(names) + 1).to_numpy())

    @classmethod
    def of_values(cls, scale: Scale, distinct: FloatArray) -> Self:
        return cls([scale.spelled(value) for value in distinct], _codes(scale, distinct[1:]))

    @classmethod
    def of_ranges(cls, scale: Scale, count: int = _RANGES) -> Self:
        cuts = _round_cuts(scale, count)
        names = [_range_name(scale, *ends) for ends in pairwise([-np.inf, *cuts, np.inf])]
        return cls(names, _codes(scale, cuts), are_ranges=True)

    @property
    def size(self) -> int:
        """How many codes there can be."""
        return len(self.names) + 2

    def commonest(self, count: int = FEW_VALUES) -> "Groups":
        """With all but the first names pooled."""
        if len(self.names) <= count:
            return self
        return Groups(self.names[:count], np.minimum(self.codes, count + 1))

    def labels(self) -> dict[int, str]:
        """Each code's name, in the order in which they are shown."""
        # A value that is spelled like one of these words stays apart from it.
        names = [f'"{name}"' if name in (BLANK, OTHERS) else name for name in self.names]
        return {**dict(enumerate([*names, OTHERS], 1)), 0: BLANK}


def _fewest_rows(distinct: int, present: int) -> int:
    """How many rows a value needs to be named. One of a few much-used choices is no secret."""
    if distinct > FEW_VALUES:
        return _FEWEST_ROWS
    return 1 if present >= 2 * distinct else 2


def _codes(scale: Scale, cuts: FloatArray) -> Codes:
    # NaN compares as false. For so few cuts this is much quicker than a search.
    codes = (scale.numbers >= -np.inf).astype(np.int8)
    for cut in cuts:
        codes += scale.numbers >= cut
    return codes


def _round_cuts(scale: Scale, count: int) -> FloatArray:
    """Ranges of about equal depth. A crowded value, such as a balance of zero, stands alone."""
    ordered, alone = scale.ordered, []
    for value in np.unique(ordered[np.arange(1, 4) * len(ordered) // 4]):
        start, end = scale.rank(value), np.searchsorted(scale.ordered, value, side="right")
        if 3 * (end - start) > len(scale.ordered):
            alone += [value, *scale.ordered[end : end + 1]]
            ordered = ordered[ordered != value]
    # The cuts are rounded anyway, so an even sample places them well enough.
    inner = depth_cuts(ordered[:: max(1, len(ordered) // _SAMPLE_ROWS)], count - len(alone))
    cuts = np.unique([*alone, *(_rounded(scale, cut, len(ordered)) for cut in inner)])
    ranks, firsts = np.unique(np.searchsorted(scale.ordered, cuts), return_index=True)
    return cuts[firsts[(ranks > 0) & (ranks < len(scale.ordered))]]


def _rounded(scale: Scale, cut: float, rows: int) -> float:
    places = scale.roundings(cut)
    return next(at for at in places if abs(scale.rank(at) - scale.rank(cut)) <= _MOST_SHIFT * rows)


def _range_name(scale: Scale, start: float, end: float) -> str:
    first, last = scale.rank(start), scale.rank(end) - 1
    if last > first and scale.ordered[first] == scale.ordered[last]:
        return scale.spelled(scale.ordered[first])
    return scale.range_name(start, end)
