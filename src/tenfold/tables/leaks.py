"""Columns that give the target away. The bar is so high that a strong, honest predictor passes."""

from itertools import pairwise

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.tables.candidates import Candidate
from tenfold.tables.dataset import Target

# A leak removes at least 98% of the mistakes of always guessing the commonest class.
_MISTAKES_LEFT = 0.02
# A column with one value for each class is the target again, even with a few more slips.
_MISTAKES_LEFT_BY_COPY = 0.05
_VARIANCE_LEFT = 0.001
# Ranking a long column is slow, so a sample first clears those that are nowhere near the bar.
_SAMPLE_ROWS, _VARIANCE_LEFT_IN_SAMPLE = 50_000, 0.1
# With fewer rows outside the commonest class, an honest column can separate them by luck.
_FEWEST_MINORITY_ROWS = 10
_FEWEST_REGRESSION_ROWS = 30
_MOST_LEVELS_OF_NUMBERS = 200
_MOST_CODE_NUMBERS = 10
# A small table is often collected because its classes differ plainly, as species do.
_SMALL_TABLE_ROWS = 200
_DEVIATIONS_APART, _DEVIATIONS_APART_IF_SMALL = 6, 25


def leak(column: Candidate, target: Target, actual: FloatArray) -> str | None:
    """How the column gives the target away, if it does."""
    by_values = f'gives "{target.name}" away: its values alone tell the outcome'
    if target.task == "regression":
        return by_values if _tells_number(column, actual) else None
    classes = actual.astype(np.int64)
    sizes = np.bincount(classes)
    if len(classes) - sizes.max() < _FEWEST_MINORITY_ROWS:
        return None
    if column.values.has_nulls() and _blank_tells_class(column, classes, sizes):
        return f'gives "{target.name}" away by whether it is blank'
    if column.kind == "category" or column.distinct <= _MOST_CODE_NUMBERS:
        return by_values if _tells_class(column.codes, classes, sizes) else None
    return by_values if _measurement_tells_class(column, classes, sizes) else None


def _counts(codes: IntArray, classes: IntArray, class_count: int) -> IntArray:
    """Rows per code and class."""
    size = (int(codes.max()) + 1) * class_count
    return np.bincount(codes * class_count + classes, minlength=size).reshape(-1, class_count)


def _tells_class(codes: IntArray, classes: IntArray, sizes: IntArray) -> bool:
    counts = _counts(codes, classes, len(sizes))
    # A value seen once agrees with itself, so its row gets the guess that needs no column.
    seen_once = counts.sum(axis=1) == 1
    right = counts[~seen_once].max(axis=1).sum() + counts[seen_once, sizes.argmax()].sum()
    is_copy = np.count_nonzero(counts.any(axis=1)) <= len(sizes)
    allowed = (_MISTAKES_LEFT_BY_COPY if is_copy else _MISTAKES_LEFT) * (len(classes) - sizes.max())
    # The margin keeps a sample's luck from taking an honest column over the bar.
    return bool(len(classes) - right <= max(0, allowed - np.sqrt(allowed)))


def _measurement_tells_class(column: Candidate, classes: IntArray, sizes: IntArray) -> bool:
    """A cause of the outcome may be nearly always right too, but its classes meet and mingle."""
    present = ~np.isnan(column.numbers)
    parts = [column.numbers[present & (classes == label)] for label in range(len(sizes))]
    parts = [part for part in parts if len(part)]
    is_small = len(classes) < _SMALL_TABLE_ROWS
    if column.distinct <= _MOST_LEVELS_OF_NUMBERS and not is_small:
        mixed = np.count_nonzero(_counts(column.codes, classes, len(sizes)), axis=1) > 1
        if not mixed.any() and _tells_class(column.codes, classes, sizes):
            return True
    if not _tells_class(_ranges(column.numbers, parts), classes, sizes):
        return False
    parts.sort(key=np.median)
    bar = _DEVIATIONS_APART_IF_SMALL if is_small else _DEVIATIONS_APART
    return (
        any(map(_is_one_value, parts))
        or all(_lie_apart(low, high, bar) for low, high in pairwise(parts))
        or (not is_small and all(low.max() < high.min() for low, high in pairwise(parts)))
    )


def _is_one_value(part: FloatArray) -> bool:
    """Whether a class has one value, as the gift of those who gave nothing has."""
    return len(part) >= _FEWEST_MINORITY_ROWS and bool(np.mean(part == np.median(part)) > 0.9)


def _lie_apart(low: FloatArray, high: FloatArray, deviations: float) -> bool:
    # These quantiles lie one standard deviation from the middle, and ignore stray rows.
    (a, lower, b), (c, upper, d) = (np.quantile(part, [0.16, 0.5, 0.84]) for part in (low, high))
    return bool(upper - lower > deviations * (b - a + d - c) / 4)


def _blank_tells_class(column: Candidate, classes: IntArray, sizes: IntArray) -> bool:
    """Whether blank cells, or filled ones, mark most of one outcome and next to nothing else."""
    if len(sizes) > 2:
        return False
    blank = column.values.is_null().to_numpy().astype(np.int64)
    for side in _counts(blank, classes, len(sizes)):
        marked = side.argmax()
        is_pure = side.sum() - side[marked] <= _MISTAKES_LEFT * min(side[marked], sizes.min())
        is_outcome = sizes[marked] <= 0.6 * len(classes) or side[marked] >= 0.98 * sizes[marked]
        if is_pure and is_outcome and side[marked] >= max(sizes[marked] / 2, _FEWEST_MINORITY_ROWS):
            return True
    return False


def _ranges(numbers: FloatArray, parts: list[FloatArray]) -> IntArray:
    """Codes for the stretches of the number line that the ends of the classes mark off."""
    shares = [0, _MISTAKES_LEFT / 4, 1 - _MISTAKES_LEFT / 4, 1]
    ends = np.array([np.quantile(part, shares, method="nearest") for part in parts])
    cuts = np.union1d(ends[:, :2], np.nextafter(ends[:, 2:], np.inf))
    return np.where(np.isnan(numbers), 0, np.searchsorted(cuts, numbers, side="right") + 1)


def _tells_number(column: Candidate, actual: FloatArray) -> bool:
    if column.present < max(_FEWEST_REGRESSION_ROWS, len(actual) / 2):
        return False
    if column.kind == "category":
        sizes = np.maximum(np.bincount(column.codes), 1)
        means = np.bincount(column.codes, actual) / sizes
        spare_rows = len(actual) - column.distinct - 1
        left = np.square(actual - means[column.codes]).sum()
        return bool(
            2 * spare_rows > len(actual) and left <= _VARIANCE_LEFT * actual.var() * spare_rows
        )
    if len(actual) > 2 * _SAMPLE_ROWS:
        rows = np.random.default_rng(0).integers(len(actual), size=_SAMPLE_ROWS)
        if _left_by_ranks(column.numbers[rows], actual[rows]) > _VARIANCE_LEFT_IN_SAMPLE:
            return False
    return _left_by_ranks(column.numbers, actual) <= _VARIANCE_LEFT


def _left_by_ranks(numbers: FloatArray, actual: FloatArray) -> float:
    """The share of the variance in ranks that is unexplained; NaN if a side never varies.

    Ranks also catch a logarithm of the target, and are not swayed by one huge row.
    """
    present = ~np.isnan(numbers)
    pairs = pl.DataFrame({"column": numbers[present], "target": actual[present]})
    agreement = pairs.select(pl.corr("column", "target", method="spearman")).item()
    return np.nan if agreement is None else float(1 - agreement**2)
