"""The encoded rows of a comparison, and the splits drawn on them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError
from tenfold.evaluation.predictions import Predictions
from tenfold.evaluation.stakes import read_prices, read_spend
from tenfold.evaluation.terms import Terms
from tenfold.learners.training import Training
from tenfold.models.preparation import Preparation
from tenfold.models.schema import Schema
from tenfold.notices import Notice
from tenfold.splits import Split, Splits, draw_splits, sample_rows
from tenfold.tables import Dataset

if TYPE_CHECKING:
    from tenfold.preparation.folds import InFolds

_FEWEST_ROWS = 10


@dataclass(frozen=True)
class Cases:
    """The training table's rows, followed by those of a separate test table if there is one."""

    dataset: Dataset
    test: Dataset | None
    all: Training
    weights: FloatArray
    """What each row counts for in the figures, with any oversampling undone."""
    spent: FloatArray | None
    notices: tuple[Notice, ...]
    threads: int
    """For measuring, which stays on this machine."""
    preparation: Preparation | None = None
    """The leading steps of a recipe, which the rows have been through."""
    in_folds: "InFolds | None" = None
    """The other steps, which each learner's training rows have yet to go through."""
    for_monitoring: Preparation | None = None
    """The leading steps as `monitor` repeats them."""

    @classmethod
    def of(
        cls, dataset: Dataset, test: Dataset | None, terms: Terms, seed: int, threads: int
    ) -> Self:
        tables = [dataset] if test is None else [dataset, test]
        spent = [read_spend(terms, each.table, each.actual) for each in tables]
        if dataset.target.task == "binary":
            # A fault in the prices is found now, and not after the training.
            read_prices(terms, tables[-1], spent[-1])
        schema = Schema.of(dataset.features, dataset.table)
        encoded = [schema.encode(each.table) for each in tables]
        weights = np.concatenate([each.weights for each in tables])
        training = Training(
            schema,
            encoded[0].rows if test is None else np.concatenate([each.rows for each in encoded]),
            np.concatenate([each.actual for each in tables]),
            len(dataset.target.classes),
            weights / weights.mean(),
            None if dataset.groups is None else np.resize(dataset.groups, len(weights)),
            seed,
        )
        return cls(
            dataset,
            test,
            training,
            np.concatenate([terms.weights(each) for each in tables]),
            None if spent[0] is None else np.concatenate([s for s in spent if s is not None]),
            () if test is None else (*test.notices, *encoded[1].notices),
            threads,
        )

    @property
    def tested(self) -> Dataset:
        return self.test or self.dataset

    @property
    def own_rows(self) -> IntArray:
        """The rows of the training table."""
        return np.arange(len(self.dataset.actual))

    def splits(self, **options: Any) -> Splits:
        dataset = self.dataset
        if self.test is not None:
            fold = Split(self.own_rows, np.arange(len(self.own_rows), len(self.all)))
            return Splits(
                "holdout", (fold,), None, f"a separate test table, {self.test.table.name}"
            )
        return draw_splits(
            len(self.all),
            classes=self.all.labels if self.all.classes else None,
            class_names=dataset.target.classes,
            groups=dataset.groups,
            times=dataset.times,
            seed=self.all.seed,
            **options,
        )

    def entries(self, tests: list[IntArray], test_to_train: float | None = None) -> Predictions:
        """Predictions with no outputs yet. Their rows are positions in the tested table."""
        rows = np.concatenate(tests)
        own = rows if self.test is None else rows - len(self.own_rows)
        groups = self.tested.groups
        return Predictions(
            self.dataset.target,
            self.all.actual[rows],
            self.weights[rows],
            own,
            np.repeat(np.arange(len(tests)), [len(test) for test in tests]),
            {},
            None if groups is None else groups[own],
            test_to_train=test_to_train,
            threads=self.threads,
        )


def take_rows(dataset: Dataset, rows: IntArray) -> Dataset:
    return replace(
        dataset,
        table=dataset.table.take(rows),
        actual=dataset.actual[rows],
        features=dataset.features[rows] if dataset.features.width else dataset.features,
        weights=dataset.weights[rows],
        groups=None if dataset.groups is None else dataset.groups[rows],
        times=None if dataset.times is None else dataset.times[rows],
    )


def sampled(dataset: Dataset, max_rows: int | None, seed: int) -> Dataset:
    rows = len(dataset.actual)
    if max_rows is None or max_rows >= rows:
        return dataset
    if max_rows < _FEWEST_ROWS:
        raise TenfoldError(f"--max-rows is {max_rows}. Give {_FEWEST_ROWS} or more.")
    classes = dataset.actual.astype(np.int64) if dataset.target.classes else None
    kept = sample_rows(rows, max_rows, classes=classes, groups=dataset.groups, seed=seed)
    message = f"Only a random {len(kept):,} of the {rows:,} rows are used (--max-rows)."
    notices = (*dataset.notices, Notice("sampled", message))
    return replace(take_rows(dataset, kept), notices=notices)
