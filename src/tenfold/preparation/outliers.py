"""The step that finds outliers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError, counted
from tenfold.models.schema import Column
from tenfold.models.transforms.formulas import Binned, Clipped, Formula, Remote
from tenfold.models.transforms.rows import Filter
from tenfold.preparation.fitting import Fitting, free_names, known_numbers, short
from tenfold.preparation.step import Step
from tenfold.tables.composed import Composed

_TUKEY_FENCE, _FAR_FENCE = 1.5, 3.0
_CLUSTERS, _MOST_CLUSTERS = 5, 1000
# A cluster with less than this share of an average cluster's rows is itself made of outliers.
_LEAST_SHARE = 0.1


@dataclass(frozen=True, kw_only=True)
class Outliers(Step):
    """By range, each column is judged alone. By clusters, a row is judged as a whole."""

    columns: Sequence[str] = ()
    method: Literal["range", "clusters"] = "range"
    action: Literal["flag", "drop", "clip", "blank"] = "flag"
    min: float | None = None
    max: float | None = None
    iqr: float | None = None
    deviations: float | None = None
    clusters: int | None = None

    def check(self) -> None:
        by_range = self.method == "range"
        self._only_with(by_range, 'method = "range"', "min", "max", "deviations")
        self._only_with(not by_range, 'method = "clusters"', "clusters")
        for bound in ("min", "max"):
            self._one_of(bound, "iqr", "deviations", needed=False)
        self._at_least(0, "iqr", "deviations")
        self._at_least(1, "clusters", most=_MOST_CLUSTERS)
        if self.min is not None:
            self._at_least(self.min, "max")
        if not by_range and self.action in ("clip", "blank"):
            raise TenfoldError(
                f'"action" is "{self.action}". With clusters the choices are flag, drop.'
            )

    @property
    def learns(self) -> bool:
        return not self._given("min", "max")

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        columns = fitting.numbers(table, self.columns)
        if self.method == "clusters":
            return self._act(table, {"outlier": self._remote(table, columns, fitting)}, fitting)
        ranges = [(column, *self._range(table, column, fitting)) for column in columns]
        if self.action in ("clip", "blank"):
            blanks = self.action == "blank"
            return fitting.derive(
                table, {c.name: Clipped(c, low, high, blanks) for c, low, high in ranges}
            )
        tests: dict[str, Formula] = {
            f"{c.name}_outlier": Binned(
                c, np.array([low, np.nextafter(high, np.inf)]), (True, False, True), False
            )
            for c, low, high in ranges
        }
        return self._act(table, tests, fitting)

    def _act(self, table: Composed, tests: dict[str, Formula], fitting: Fitting) -> Composed:
        if self.action == "drop":
            return fitting.use(Filter(tuple(tests.values())), table)
        names = free_names(tests, table.columns)
        flagged = fitting.derive(table, dict(zip(names, tests.values(), strict=True)))
        for name in names:
            fitting.tell(
                f'"{name}" is true in {counted(int(flagged.saved(name).alias("").sum()), "row")}'
            )
        return flagged

    def _range(self, table: Composed, column: Column, fitting: Fitting) -> tuple[float, float]:
        if not self.learns or not len(numbers := known_numbers(table, column)):
            return (
                -np.inf if self.min is None else self.min,
                np.inf if self.max is None else self.max,
            )
        if self.deviations is None:
            low, high = _fences(numbers, _TUKEY_FENCE if self.iqr is None else self.iqr)
        else:
            reach = self.deviations * float(numbers.std(ddof=int(len(numbers) > 1)))
            low, high = float(numbers.mean()) - reach, float(numbers.mean()) + reach
        if low == high and self.deviations is None:
            # Otherwise every 1 in a column that is mostly 0 would be an outlier.
            fitting.tell(
                f'Half of "{column.name}" is one value, so quartiles find no outlier in it'
            )
            return -np.inf, np.inf
        fitting.tell(f'The range of "{column.name}" is {short(low)} to {short(high)}')
        return low, high

    def _remote(self, table: Composed, columns: list[Column], fitting: Fitting) -> Remote:
        from tenfold.learners.clustering.kmeans import kmeans, nearest_centres
        from tenfold.learners.encoding import fit_design, straight

        training = fitting.training(table, [column.name for column in columns])
        design = fit_design(training, straight)
        # A blank is no reason to call a row an outlier.
        design = replace(design, blank_slots=design.blank_slots[:0])
        points = design.terms(training.rows)
        if not points.size:
            raise TenfoldError('None of "columns" varies. Name some that do.')
        centres = kmeans(points, self.clusters or _CLUSTERS, seed=fitting.seed)
        sizes = np.bincount(nearest_centres(points, centres)[0], minlength=len(centres))
        is_real = sizes >= min(sizes.max(), max(2, _LEAST_SHARE * sizes.mean()))
        remote = Remote(training.schema, design, centres[is_real], 0.0)
        _, reach = _fences(
            remote.distances(training.rows), _FAR_FENCE if self.iqr is None else self.iqr
        )
        return replace(remote, reach=reach)


def _fences(numbers: FloatArray, reach: float) -> tuple[float, float]:
    first, third = np.quantile(numbers, [0.25, 0.75]).tolist()
    return first - reach * (third - first), third + reach * (third - first)
