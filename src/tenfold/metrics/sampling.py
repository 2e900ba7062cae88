"""From the rows' influences to a standard error."""

import math
from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.metrics.distributions import critical_value
from tenfold.metrics.figure import dot


@dataclass(frozen=True)
class Spread:
    """A standard error, and the degrees of freedom that it was estimated with."""

    error: float
    degrees: float = math.inf

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return self.error * critical_value(self.degrees)


@dataclass(frozen=True)
class Sampling:
    """Which entries were drawn together: those of one row or group, coded from 0 up."""

    rows: IntArray | None = None
    groups: IntArray | None = None

    @property
    def units(self) -> IntArray | None:
        """Each entry's independent unit, or None if every entry is its own."""
        return self.rows if self.groups is None else self.groups

    def take(self, entries: IntArray | slice) -> "Sampling":
        rows, groups = (
            None if codes is None else renumbered(codes[entries])
            for codes in (self.rows, self.groups)
        )
        return Sampling(rows, groups)

    def totals(self, values: FloatArray) -> FloatArray:
        """The sum of `values` within each independent unit."""
        return _totals(values, self.units)

    def covariance(self, influence: FloatArray, parts: IntArray) -> FloatArray:
        """The covariances of figures to each of which one part of the entries contributes."""
        if self.units is None:
            return np.diag(_totals(influence**2, parts))
        shape = (int(parts.max()) + 1, int(self.units.max()) + 1)
        by_unit = np.bincount(parts * shape[1] + self.units, influence, math.prod(shape))
        return np.asarray(np.einsum("iu,ju->ij", by_unit.reshape(shape), by_unit.reshape(shape)))

    def effective_size(self, weights: FloatArray) -> float:
        """How many independent units of equal weight would say as much as these."""
        totals = self.totals(weights)
        return float(totals.sum() ** 2 / sum_of_squares(totals)) if totals.any() else math.nan

    def spread(self, influence: FloatArray, *, student: bool = False) -> Spread:
        """`student` allows for the error in the standard error itself; groups always do."""
        by_row = _totals(influence, self.rows)
        of_rows = _student(by_row) if student else Spread(math.sqrt(sum_of_squares(by_row)))
        if self.groups is None:
            return of_rows
        # Few groups can by chance look steadier than their rows, which they never are.
        of_groups = _student(self.totals(influence))
        return of_rows if of_rows.margin > of_groups.margin else of_groups


def renumbered(codes: IntArray) -> IntArray:
    """Codes from 0 up in the same order, with none left out."""
    return np.asarray(np.cumsum(np.bincount(codes) > 0)[codes] - 1)


def positions_by_part(parts: IntArray) -> list[IntArray]:
    """The positions that hold 0, those that hold 1, and so on."""
    # NumPy sorts small integer types by radix.
    small = parts.astype(np.min_scalar_type(parts.max(initial=0)))
    if not small.any():
        return [np.arange(len(parts))]
    return np.split(np.argsort(small, kind="stable"), np.cumsum(np.bincount(parts))[:-1])


def sum_of_squares(values: FloatArray) -> float:
    return float(dot(values, values))


def _totals(values: FloatArray, codes: IntArray | None) -> FloatArray:
    return values if codes is None else np.bincount(codes, values).astype(float)


def _student(influence: FloatArray) -> Spread:
    """Satterthwaite's degrees of freedom, which are few when a few units hold the variance."""
    units = len(influence)
    if units < 2:
        return Spread(math.nan)
    squares = influence**2
    variance = float(squares.sum())
    if not variance > 0:
        return Spread(variance)
    unevenness = sum_of_squares(np.divide(squares, variance, out=squares)) - 1 / units
    degrees = min(units - 1, 2 / unevenness) if unevenness > 0 else units - 1
    return Spread(math.sqrt(variance * units / (units - 1)), degrees)
