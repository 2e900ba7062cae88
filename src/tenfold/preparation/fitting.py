"""What a step is told while it is fitted, and where it leaves its transforms.

Here and in the steps, learners and metrics are imported where they are used: few recipes need them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError, check_seed
from tenfold.models.schema import Column, Schema
from tenfold.models.transforms.columns import Derive
from tenfold.models.transforms.formulas import Formula, Lookup, measured
from tenfold.models.transforms.run import LEARNED, Run, Transform
from tenfold.tables import Kind, Target, read_target
from tenfold.tables.candidates import Candidate
from tenfold.tables.composed import Composed
from tenfold.tables.identifiers import naming_reason
from tenfold.tables.keys import name_key
from tenfold.tables.targets import actual_values

if TYPE_CHECKING:
    from tenfold.learners.training import Training

ANY_KIND: tuple[Kind, ...] = ("number", "category", "date")
_CLASSES_OF_A_NUMBER = 5


@dataclass
class Fitting:
    run: Run
    seed: int
    spared: Sequence[str] = ()
    """Columns with a role, which a step takes only if it names them."""
    target: Target | None = None
    """Set inside a fold of `compare`, and so is `set_aside`."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """Columns that no model may see, with the reasons."""
    transforms: list[Transform] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_seed(self.seed)

    @property
    def in_fold(self) -> bool:
        return self.target is not None

    def random(self) -> "np.random.Generator":
        return np.random.default_rng([self.seed, len(self.transforms)])

    def tell(self, message: str) -> None:
        """Says what the step has learned."""
        self.run.note(LEARNED, message)

    def use(self, transform: Transform, table: Composed) -> Composed:
        self.transforms.append(transform)
        return transform.apply(table, self.run)

    def derive(
        self, table: Composed, formulas: Mapping[str, Formula], expected: Sequence[Lookup] = ()
    ) -> Composed:
        for name, formula in formulas.items():
            self.refuse_set_aside([name, *(column.name for column in formula.inputs)])
        return self.use(Derive(tuple(formulas), tuple(formulas.values()), tuple(expected)), table)

    def refuse_set_aside(self, names: Sequence[str]) -> None:
        for name in names:
            if name in self.set_aside:
                remedy = "" if self.run.is_target(name) else ", or use the column with --keep"
                raise TenfoldError(
                    f'"{name}" {self.set_aside[name]}, so it cannot be used in a fold. '
                    f"Put this step before those that learn{remedy}."
                )

    def chosen(
        self, table: Composed, names: Sequence[str], kinds: Sequence[Kind], key: str = "columns"
    ) -> list[str]:
        """The named columns, or else all of these kinds that are neither ids nor have a role."""
        if names:
            found = list(dict.fromkeys(table.find(name, key) for name in names))
            self.refuse_set_aside([name for name in found if self.run.is_target(name)])
            table.type_columns(found)
            return [name for name in found if name not in self.set_aside]
        spared = set(map(name_key, [*self.spared, *self.set_aside, self.run.target or ""]))
        free = [name for name in table.columns if name_key(name) not in spared]
        table.type_columns(free)
        fitting = [name for name in free if table.kind(name) in kinds and table.typed(name).count()]
        # In a fold the ids are set aside already, and a column that --keep names is none.
        return [name for name in fitting if self.in_fold or not _is_id(table, name)]

    def numbers(self, table: Composed, names: Sequence[str], key: str = "columns") -> list[Column]:
        return [
            column_of(table, n, key, "number") for n in self.chosen(table, names, ["number"], key)
        ]

    def target_name(self, table: Composed) -> str:
        if self.run.target is None:
            raise TenfoldError(
                'It needs to know the target. Give --target, or write target = "COLUMN" at the '
                "top of the recipe."
            )
        return table.find(self.run.target, "target")

    def outcomes(self, table: Composed) -> tuple[FloatArray, int]:
        """Each row's class or number, with NaN for a blank, and how many classes there are."""
        target = self.target or read_target(table, self.target_name(table))
        return actual_values(table, target), len(target.classes)

    def classes(self, table: Composed) -> IntArray:
        """Each row's class, or -1. A number to predict is cut into classes of equal depth."""
        from tenfold.metrics.information import depth_cuts

        actual, classes = self.outcomes(table)
        codes = actual if classes else np.digitize(actual, depth_cuts(actual, _CLASSES_OF_A_NUMBER))
        return np.where(np.isnan(actual), -1, codes).astype(np.int64)

    def training(
        self,
        table: Composed,
        names: Sequence[str],
        actual: FloatArray | None = None,
        classes: int = 0,
    ) -> "Training":
        """These columns as learners read them, in the rows whose `actual` is known."""
        from tenfold.learners.training import Training

        if not names:
            raise TenfoldError(f"{table.name} has no column to work from. Name some in the step.")
        schema = Schema.of(pl.DataFrame([table.column(name) for name in names]), table)
        actual = np.zeros(table.height) if actual is None else actual
        known = ~np.isnan(actual)
        rows = schema.encode(table).rows[known]
        return Training(schema, rows, actual[known], classes, np.ones(len(rows)), None, self.seed)


def _is_id(table: Composed, name: str) -> bool:
    return naming_reason(Candidate(name, table.typed(name))) is not None


def column_of(table: Composed, name: str, key: str, kind: Kind | None = None) -> Column:
    """A column as a formula's input. With a `kind`, every cell must be of it."""
    name = table.find(name, key)
    if kind == "category":
        return Column(name, kind, table.style(name) if table.kind(name) == kind else {})
    table.column(name)
    if kind is not None and table.kind(name) != kind and (example := table.strays(name, kind)[1]):
        raise TenfoldError(
            f'"{key}" needs {kind}s, but "{name}" has {example}. Recode it first, '
            f'or read such cells as blank with --type "{name}={kind}".'
        )
    own = table.kind(name)
    return Column(name, kind or ("category" if own == "text" else own), table.style(name))


def known_numbers(table: Composed, column: Column) -> FloatArray:
    numbers = measured(table, column)
    return numbers[~np.isnan(numbers)]


def free_names(wanted: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Names for new columns. One that is taken gets a number, so that nothing is overwritten."""
    used, names = set(map(name_key, taken)), []
    for name in wanted:
        numbered = (f"{name}_{number}" for number in count(2))
        names.append(next(n for n in chain([name], numbered) if name_key(n) not in used))
        used.add(name_key(names[-1]))
    return names


def short(number: float) -> str:
    return f"{number:,.0f}" if 1e5 <= abs(number) < 1e16 else f"{number:,.6g}"
