"""Numbers and dates on one number line, with round places on it and their spellings."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.exploration.ordered import quantile

_DAY = 86_400_000
_CALENDAR_STEPS = (
    *(("m", 1), ("h", 1), ("D", 1), ("D", 7), ("M", 1), ("M", 3)),
    *(("Y", years) for years in (1, 2, 5, 10, 50, 500)),
)


@dataclass(frozen=True)
class Scale:
    """A column's values as floats, with NaN for blanks. Dates are milliseconds since 1970."""

    numbers: FloatArray
    ordered: FloatArray
    """Without the blanks."""
    is_date: bool
    unit: float
    """The least step between two values: 1 for whole numbers, a day for dates, or else 0."""

    @classmethod
    def of(cls, values: pl.Series) -> Self:
        is_date = values.dtype.is_temporal()
        plain = values.cast(pl.Datetime("ms")).to_physical() if is_date else values
        numbers = plain.cast(pl.Float64).to_numpy()
        ordered = np.sort(numbers)[: values.count()]
        if is_date:
            return cls(numbers, ordered, True, _DAY * (values.dtype == pl.Date))
        is_whole = values.dtype.is_integer() or np.array_equal(ordered, np.floor(ordered))
        return cls(numbers, ordered, False, float(is_whole))

    def quantile(self, share: float) -> float:
        return quantile(self.ordered.item, len(self.ordered), share)

    def rank(self, value: float) -> int:
        """How many values are less."""
        return int(np.searchsorted(self.ordered, value))

    def spelled(self, value: float) -> str:
        if not self.is_date:
            return spelled_number(value)
        has_time = not self.unit and value % _DAY
        moment = np.datetime64(int(value), "ms")
        return str(np.datetime_as_string(moment, "s" if has_time else "D")).replace("T", " ")

    def roundings(self, value: float) -> list[float]:
        """Places near the value, the roundest first and the value itself last."""
        if self.is_date:
            moment = np.datetime64(int(value), "ms")
            starts = (moment.astype(f"M8[{unit}]").astype("M8[ms]") for unit in "YMD")
            return [*(float(start.astype(np.int64)) for start in starts), value]
        return [*(float(f"{value:.{digits}e}") for digits in range(6)), value]

    def even_edges(self, low: float, high: float, most: int) -> FloatArray:
        """Round edges of at most about `most` bins that hold both ends."""
        if self.is_date:
            return self._calendar_edges(low, high, most)
        least = max(high / most - low / most, self.unit, 1e-300, abs(high) * 1e-14)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        steps = range(math.floor(low / step) - 1, math.floor(high / step) + 3)
        # 3 × 0.1 is not the 0.3 that a cell holds.
        edges = np.array([float(f"{count * step:.15g}") for count in steps])
        edges = np.unique(np.nan_to_num(edges))
        first, last = np.searchsorted(edges, [low, high], side="right")
        return edges[first - 1 : last + 1]

    def _calendar_edges(self, low: float, high: float, most: int) -> FloatArray:
        ends = np.array([low, high]).astype(np.int64).astype("M8[ms]")
        for unit, step in _CALENDAR_STEPS[2 if self.unit else 0 :]:
            first, last = ends.astype(f"M8[{unit}]").astype(np.int64) // step
            if last - first < 1.25 * most:
                break
        edges = (np.arange(first, last + 2) * step).astype(f"M8[{unit}]")
        return edges.astype("M8[ms]").astype(np.int64).astype(float)

    def range_name(self, start: float, end: float) -> str:
        """From `start` up to but without `end`. Either may be infinite."""
        if self.unit and math.isfinite(end):
            last = self.spelled(end - self.unit)
            if start == -math.inf:
                return f"up to {last}"
            return last if end - start == self.unit else f"{self.spelled(start)} to {last}"
        if end == math.inf:
            more = "or later" if self.is_date else "or more"
            return f"{self.spelled(start)} {more}" if math.isfinite(start) else "not blank"
        below = f"{'before' if self.is_date else 'under'} {self.spelled(end)}"
        return below if start == -math.inf else f"{self.spelled(start)} to {below}"


def spelled_number(value: float) -> str:
    """Up to ten digits. Four stay unbroken, since they may be a year."""
    return f"{value:z{',' if abs(value) >= 10_000 else ''}.{15 if value % 1 == 0 else 10}g}"
