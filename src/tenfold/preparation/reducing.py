"""Steps that leave fewer columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tenfold.errors import TenfoldError, counted, quoted
from tenfold.learners.training import Training
from tenfold.learners.tree import Tree
from tenfold.metrics.information import information_gain, mdl_cuts
from tenfold.models.transforms.formulas import Linear, measured
from tenfold.preparation.columns import drop
from tenfold.preparation.fitting import ANY_KIND, Fitting, column_of, free_names
from tenfold.preparation.step import Step
from tenfold.preparation.stepwise import Stepwise
from tenfold.tables.composed import Composed
from tenfold.tables.matching import shared_codes

_LEAST_GAIN = 0.001
_VARIANCE = 0.95
_FEWEST_ROWS_TO_PRUNE = 100


@dataclass(frozen=True, kw_only=True)
class Select(Step):
    """Drops those of the columns that say least about the target. One is always kept."""

    method: Literal["information_gain", "forward", "backward", "both", "tree"]
    columns: Sequence[str] = ()
    count: int | None = None
    min_gain: float | None = None

    def check(self) -> None:
        self._only_with(
            self.method == "information_gain", 'method = "information_gain"', "min_gain"
        )
        self._at_least(1, "count")
        self._at_least(0, "min_gain")

    @property
    def learns(self) -> bool:
        return True

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        target = fitting.target_name(table)
        names = [name for name in fitting.chosen(table, self.columns, ANY_KIND) if name != target]
        if self.method == "information_gain" and names:
            kept = self._by_gain(table, names, fitting)
        else:
            kept = (
                self._by_model(fitting.training(table, names, *fitting.outcomes(table)))
                or names[:1]
            )
            fitting.tell(f"Kept {quoted(kept)}")
        return drop(table, [name for name in names if name not in kept], fitting)

    def _by_gain(self, table: Composed, names: list[str], fitting: Fitting) -> list[str]:
        classes = fitting.classes(table)
        known, gains = classes >= 0, {}
        for name in sorted(names):
            if table.kind(name) == "category":
                groups = shared_codes((table, [name]), blanks_agree=True)[known]
            else:
                numbers = measured(table, column_of(table, name, "columns"))[known]
                # NaN sorts after infinity, which gives blanks a group of their own.
                cuts = np.append(mdl_cuts(numbers, classes[known]), np.inf)
                groups = np.searchsorted(cuts, numbers, side="right")
            gains[name] = round(information_gain(groups, classes[known]), 12)
        least = (0 if self.count else _LEAST_GAIN) if self.min_gain is None else self.min_gain
        best, *others = sorted(gains, key=lambda name: -gains[name])
        kept = [best, *(name for name in others if gains[name] >= least)][: self.count]
        fitting.tell("Kept " + ", ".join(f'"{name}" ({gains[name]:.3f} bits)' for name in kept))
        return kept

    def _by_model(self, training: Training) -> list[str]:
        if self.method == "backward":
            return Stepwise(training).backward(self.count)
        if self.method != "tree":
            return Stepwise(training).forward(self.count, removing=self.method == "both")
        tree = Tree(prune=int(len(training) >= _FEWEST_ROWS_TO_PRUNE)).fit(training)
        if len(tree.slots) == 1:
            tree = Tree(max_depth=1, prune=0).fit(training)
        # Columns are ranked by the squared error that their tests remove.
        gains: Counter[str] = Counter()
        for node in np.flatnonzero(tree.slots >= 0):
            children, slot = tree.children[node], training.schema.slots[tree.slots[node]]
            shifts = ((tree.values[children] - tree.values[node]) ** 2).sum(axis=1)
            gains[slot.column.name] += tree.counts[children] @ shifts
        return [name for name, _ in gains.most_common(self.count)]


@dataclass(frozen=True, kw_only=True)
class Pca(Step):
    """Replaces numbers by their principal components. A blank counts as its column's mean."""

    columns: Sequence[str] = ()
    components: int | None = None
    variance: float | None = None
    standardize: bool = True
    prefix: str = "pc"

    def check(self) -> None:
        self._one_of("components", "variance", needed=False)
        self._at_least(1, "components")
        self._at_least(0.01, "variance", most=1)

    @property
    def learns(self) -> bool:
        return True

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        found = [
            each for each in fitting.numbers(table, self.columns) if table.typed(each.name).count()
        ]
        columns = tuple(sorted(found, key=lambda column: column.name))
        if len(columns) < (self.components or 1):
            raise TenfoldError(
                f'"components" is {self.components or 1}, and there are {len(columns)} columns of '
                'numbers. Give fewer, or more "columns".'
            )
        rows = np.column_stack([measured(table, column) for column in columns])
        centres, varies = (
            np.nanmean(rows, axis=0),
            np.nanmin(rows, axis=0) < np.nanmax(rows, axis=0),
        )
        rows = np.nan_to_num(rows - centres) * varies
        products = rows.T @ rows / max(len(rows) - 1, 1)
        spreads = np.where(varies & self.standardize, np.sqrt(products.diagonal()), 1)
        variances, directions = np.linalg.eigh(products / np.outer(spreads, spreads))
        shares = variances[::-1].cumsum() / (variances.sum() or 1)
        count = self.components or min(
            int((shares < (self.variance or _VARIANCE) - 1e-12).sum()) + 1, len(shares)
        )
        formulas = {}
        names = free_names((f"{self.prefix}_{n + 1}" for n in range(count)), table.columns)
        for name, direction in zip(names, directions.T[::-1], strict=False):
            # A direction's sign is arbitrary, so its largest loading is made positive.
            weights = direction * np.sign(direction[np.abs(direction).round(9).argmax()]) / spreads
            formulas[name] = Linear(columns, tuple(centres), tuple(weights), blank_is_centre=True)
        fitting.tell(f"{shares[count - 1]:.1%} of the variance is in {counted(count, 'component')}")
        return drop(fitting.derive(table, formulas), [column.name for column in columns], fitting)
