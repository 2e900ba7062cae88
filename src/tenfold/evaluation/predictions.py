"""What models said about rows that they had not seen."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.cluster import in_threads
from tenfold.evaluation.census import Census
from tenfold.tables import Target

Result = TypeVar("Result")

BASELINE = "baseline"
# On fewer entries, threads would mostly wait for the interpreter.
_WORTH_THREADS = 100_000
# Summed over the models that are worked on at once. Each takes some 200 bytes.
_MOST_ENTRIES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Output:
    """One model's answers, entry by entry. What a model does not give is None."""

    scores: FloatArray | None = None
    """Binary: a ranking score, higher for the positive class. Regression: the number."""
    probabilities: FloatArray | None = None
    """Entries by classes."""
    choices: FloatArray | None = None
    """Entries by classes: 1 for the class acted on. Rows tied at a limit hold fractions."""
    amounts: dict[str, FloatArray] = field(default_factory=dict)
    """`profit` or `cost` by entry, scaled so that the weighted mean is the metric."""
    census: Census | None = None
    """Where entries are merged rows. The arrays above then hold the rows' means."""

    def take(self, entries: IntArray | slice) -> "Output":
        def taken(values: FloatArray) -> FloatArray:
            return values[entries] if isinstance(entries, slice) else values.take(entries, axis=0)

        scores, probabilities, choices = (
            None if values is None else taken(values)
            for values in (self.scores, self.probabilities, self.choices)
        )
        amounts = {name: taken(values) for name, values in self.amounts.items()}
        census = self.census and replace(
            self.census, means={name: taken(values) for name, values in self.census.means.items()}
        )
        return Output(scores, probabilities, choices, amounts, census)


@dataclass(frozen=True, eq=False)
class Predictions:
    """Every model's output on the same entries. An entry is one row in one test fold."""

    target: Target
    actual: FloatArray
    weights: FloatArray
    """The weight of the entry's row, whole, however often that row was tested."""
    rows: IntArray
    """The entry's row. Under repeats a row has several entries, yet is one customer."""
    folds: IntArray
    """The entry's test fold, counted from 0 through all repeats."""
    outputs: dict[str, Output]
    groups: IntArray | None = None
    """Entries with the same code are not independent of each other."""
    fold_names: tuple[str, ...] = ()
    """The user's own names for the folds, if they came from a column."""
    test_to_train: float | None = None
    """Test rows per training row, where models were trained anew for each of several folds."""
    baseline: str = BASELINE
    """The model that knows nothing of a row. It has another name if a user's column has this."""
    counts: IntArray | None = None
    """The rows merged in each entry, for a table too long to hold. `groups` are then its blocks."""
    threads: int = 1
    """The most models that are measured at once."""

    @classmethod
    def given(
        cls,
        target: Target,
        actual: FloatArray,
        weights: FloatArray,
        folds: IntArray,
        names: tuple[str, ...],
    ) -> Self:
        """Entries that another tool has tested once each, with no outputs yet."""
        overlap = 1 / (len(names) - 1) if len(names) > 1 else None
        rows = np.arange(len(actual))
        return cls(target, actual, weights, rows, folds, {}, None, names, overlap)

    @property
    def level(self) -> FloatArray:
        """The one answer for all entries: each class's share, or the mean."""
        if not self.target.classes:
            return np.asarray(np.average(self.actual, weights=self.weights))
        sizes = np.bincount(self.actual.astype(np.int64), self.weights, len(self.target.classes))
        return np.asarray(sizes / sizes.sum())

    def by_model(self, work: Callable[[str], Result], models: Collection[str]) -> dict[str, Result]:
        """`work` for each of the models, on several threads where that pays."""
        size = len(self.actual)
        threads = min(self.threads, _MOST_ENTRIES_AT_ONCE // size) if size >= _WORTH_THREADS else 1
        return dict(zip(models, in_threads(work, models, threads), strict=True))

    def count_rows(self, among: BoolArray | slice = slice(None)) -> int:
        """How many different rows the entries hold."""
        if self.counts is not None:
            return int(self.counts[among].sum())
        return int(np.count_nonzero(np.bincount(self.rows[among])))
