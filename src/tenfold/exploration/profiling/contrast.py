"""What the classes are like, and which columns tell them apart."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, Self

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.exploration.ordered import counts_in_bins, without_blanks
from tenfold.exploration.profiling.classes import Classes
from tenfold.exploration.profiling.columns import Column
from tenfold.exploration.profiling.distributions import abridged
from tenfold.exploration.profiling.groups import OTHERS, Groups
from tenfold.exploration.profiling.scales import Scale
from tenfold.metrics.information import entropy_of_counts, gain_of_counts, mdl_cuts

_CLASSES = pl.Schema({"class": pl.String, "rows": pl.Int64, "share": pl.Float64})
_RANKING = pl.Schema(
    {"column": pl.String}
    | dict.fromkeys(("information_gain", "by_chance", "share_of_entropy", "gain_ratio"), pl.Float64)
)
_CROSSTAB = pl.Schema(
    {"column": pl.String, "value": pl.String, "class": pl.String, "rows": pl.Int64}
    | dict.fromkeys(("share_of_class", "share_of_others", "rate", "lift"), pl.Float64)
)
_TELLING = pl.Schema([*_CROSSTAB.items(), ("is_sure", pl.Boolean())])
_TYPICAL = pl.Schema(
    {"column": pl.String, "class": pl.String, "typical": pl.String}
    | dict.fromkeys(("share", "mean", "median"), pl.Float64)
)
_LUCK = 0.01
"""How often some gap in a table of random labels may be called sure."""


@dataclass(frozen=True)
class Contrast:
    """Without classes every frame is empty."""

    classes: pl.DataFrame
    ranking: pl.DataFrame
    crosstab: pl.DataFrame
    characterization: pl.DataFrame
    discrimination: pl.DataFrame

    @classmethod
    def of(
        cls, columns: Sequence[Column], classes: Classes | None, each: Callable[..., Iterable[Any]]
    ) -> Self:
        """`each` is a `map`, which may use threads."""
        if classes is None:
            schemas = (_CLASSES, _RANKING, _CROSSTAB, _TYPICAL, _TELLING)
            return cls(*(pl.DataFrame(schema=schema) for schema in schemas))
        members = [np.flatnonzero(classes.of_rows == at) for at in range(len(classes.names))]
        labelled = Labelled(classes, members)
        telling = [column for column in columns if column.name not in classes.defining]
        found = sorted(filter(None, each(labelled.describe, telling)), key=lambda f: -f[0][0][1])
        ranking, crosstab, typical = (
            pl.DataFrame([row for parts in found for row in parts[at]], schema, orient="row")
            for at, schema in enumerate((_RANKING, _CROSSTAB, _TYPICAL))
        )
        sizes = np.array([len(rows) for rows in members])
        counted = pl.DataFrame([classes.names, sizes, sizes / sizes.sum()], _CLASSES, orient="col")
        return cls(counted, ranking, crosstab, typical, _most_telling(crosstab, counted))


Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Labelled:
    """Describes a column by the classes of its rows."""

    classes: Classes
    members: Sequence[IntArray]
    """Each class's rows."""

    def describe(self, column: Column) -> tuple[Rows, Rows, Rows] | None:
        """The column's rows of the ranking, the cross-table and the characterization."""
        groups, scale = column.groups, None if column.is_nominal else column.scale
        if groups is None:
            return None
        counts = self._counts(groups)
        cells = self._cells(groups, counts)
        if scale:
            parts = [np.sort(scale.numbers[rows]) for rows in self.members]
            gain, typical = _gain(_binned(parts)), self._medians(scale, parts)
        else:
            gain, typical = _gain(counts), self._modes(groups, counts)
        name = column.name
        return [(name, *gain)], [(name, *row) for row in cells], [(name, *row) for row in typical]

    def _counts(self, groups: Groups) -> IntArray:
        """Rows by group and class."""
        tallies = [np.bincount(groups.codes[rows], minlength=groups.size) for rows in self.members]
        return np.stack(tallies, axis=1)

    def _cells(self, groups: Groups, counts: IntArray) -> Iterator[tuple[Any, ...]]:
        shown = groups.commonest()
        pooled = np.add.reduceat(counts, np.arange(shown.size))
        sizes, total = counts.sum(axis=0).tolist(), int(counts.sum())
        for code, value in shown.labels().items():
            if not (with_value := int(pooled[code].sum())):
                continue
            own = zip(self.classes.names, pooled[code].tolist(), sizes, strict=True)
            for name, rows, size in own:
                rate, of_others = rows / with_value, (with_value - rows) / max(1, total - size)
                yield value, name, rows, rows / size, of_others, rate, rate * total / size

    def _modes(self, groups: Groups, counts: IntArray) -> Iterator[tuple[Any, ...]]:
        labels = groups.labels()
        for name, own in zip(self.classes.names, counts.T, strict=True):
            named = own[:-1]
            code = int(named.argmax()) if named.any() else len(named)
            yield name, labels[code], own[code] / own.sum(), None, None

    @np.errstate(over="ignore", invalid="ignore")
    def _medians(self, scale: Scale, parts: list[FloatArray]) -> Iterator[tuple[Any, ...]]:
        for name, part in zip(self.classes.names, parts, strict=True):
            own = replace(scale, ordered=without_blanks(part))
            if not len(own.ordered):
                yield name, None, None, None, None
            elif scale.is_date:
                yield name, scale.spelled(own.quantile(0.5)), None, None, None
            else:
                median = own.quantile(0.5)
                yield name, abridged(median), None, float(own.ordered.mean()), median


def _binned(parts: list[FloatArray]) -> IntArray:
    """Rows by Fayyad and Irani's bins, with the blanks last, and by class. Each part is sorted."""
    labels = np.repeat(np.arange(len(parts), dtype=np.int8), [len(part) for part in parts])
    return counts_in_bins(parts, np.append(-np.inf, mdl_cuts(np.concatenate(parts), labels))).T


def _gain(counts: IntArray) -> tuple[float, ...]:
    by_group, by_class = counts.sum(axis=1), counts.sum(axis=0)
    # The mean of the chi-square distribution, in bits.
    degrees = (np.count_nonzero(by_group) - 1) * (len(by_class) - 1)
    gain, chance = gain_of_counts(counts), degrees / (2 * counts.sum() * math.log(2))
    return gain, chance, *(gain / (entropy_of_counts(each) or 1) for each in (by_class, by_group))


def _most_telling(crosstab: pl.DataFrame, classes: pl.DataFrame) -> pl.DataFrame:
    """For each class and column, the value that the class has most beyond its due."""
    size = pl.col("class").replace_strict(classes["class"], classes["rows"])
    own, others = pl.col("share_of_class"), pl.col("share_of_others")
    both, rest = own / pl.col("lift"), classes["rows"].sum() - size
    surprise = (own - others) / (both * (1 - both) * (1 / size + 1 / rest)).sqrt()
    scored = crosstab.filter(own > others, pl.col("value") != OTHERS).with_columns(z=surprise)
    best = scored.filter(pl.col("z") == pl.max("z").over("class", "column"))
    first = best.unique(["class", "column"], keep="first", maintain_order=True)
    bar = NormalDist().inv_cdf(1 - _LUCK / max(1, crosstab.height))
    return first.with_columns(is_sure=pl.col("z") >= bar).drop("z")
