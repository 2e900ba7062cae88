"""A recipe inside `compare`: some steps run once, and the others on each fold's training rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha1
from threading import Lock

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.cluster.one_thread import one_thread
from tenfold.errors import TenfoldError
from tenfold.learners.training import Training
from tenfold.models.forms import Form
from tenfold.models.preparation import Prepared, decoded, transformed
from tenfold.models.schema import Schema
from tenfold.models.transforms.run import Run, Transform
from tenfold.notices import Notice
from tenfold.preparation.changes import Change
from tenfold.preparation.fitting import Fitting
from tenfold.preparation.recipe import Recipe
from tenfold.tables import Dataset
from tenfold.tables.composed import Composed

# Folds' prepared rows are kept for the next learner up to this many cells, and else made again.
_KEPT_CELLS = 50_000_000


def parted(recipe: Recipe) -> tuple[Recipe, Recipe]:
    """The leading steps that learn nothing from the rows, and the rest."""
    first = next((at for at, step in enumerate(recipe.steps) if step.learns), len(recipe.steps))
    for number, step in enumerate(recipe.steps[first:], start=first + 1):
        if not step.fits_in_folds:
            raise TenfoldError(
                f"Step {number} ({step.word()}) needs the whole table, but follows step "
                f"{first + 1} ({recipe.steps[first].word()}), which `compare` fits in each fold. "
                "Put it before the steps that learn from the rows."
            )
    return Recipe(recipe.steps[:first]), Recipe(recipe.steps[first:])


def as_notices(changes: Sequence[Change], where: str = "") -> Iterator[Notice]:
    for change in changes:
        yield Notice("prepared", f"{change}{where}")
        yield from change.warnings


@dataclass(frozen=True)
class _Fold:
    transforms: tuple[Transform, ...]
    schema: Schema
    rows: IntArray
    stands_for: FloatArray | None
    encoded: FloatArray | None
    changes: tuple[Change, ...]


class InFolds:
    """Fits the steps once on each set of training rows, whichever learner asks first."""

    def __init__(
        self, recipe: Recipe, first: int, dataset: Dataset, known: Training, whole: IntArray
    ) -> None:
        self._recipe, self._first, self._known, self._target = recipe, first, known, dataset.target
        self._set_aside = {each.column: each.reason for each in dataset.set_aside}
        self._set_aside[dataset.target.name] = "is the target"
        self._others = Composed.of(dataset.table).without(dataset.features.columns)
        self._folds: dict[bytes, _Fold] = {}
        self._locks: dict[bytes, Lock] = {}
        self._kept_cells = 0
        # Fitting on the saved model's rows now names a wrong step before any learner meets it.
        with one_thread():
            self.changes = self._fold(whole).changes

    def __getstate__(self) -> dict[str, object]:
        """A worker of a cluster prepares its own folds."""
        return {**vars(self), "_folds": {}, "_locks": {}, "_kept_cells": 0}

    def fit(self, rows: IntArray, learn: Callable[[Training], Form]) -> Prepared:
        fold, outer = self._fold(rows), self._known.schema
        training, encoded = self._known.take(fold.rows), fold.encoded
        if encoded is None:
            encoded = fold.schema.encode(
                transformed(outer, fold.transforms, training.rows, Run())
            ).rows
        weights = training.weights * (1 if fold.stands_for is None else fold.stands_for)
        training = replace(
            training, schema=fold.schema, rows=encoded, weights=weights / weights.mean()
        )
        return Prepared(outer, fold.transforms, fold.schema, learn(training))

    def _fold(self, rows: IntArray) -> _Fold:
        key = sha1(rows.astype(np.int64).tobytes()).digest()
        with self._locks.setdefault(key, Lock()):
            if key not in self._folds:
                self._folds[key] = self._fitted(rows)
            return self._folds[key]

    def _fitted(self, rows: IntArray) -> _Fold:
        known, run = self._known, Run(self._target.name, shows_cells=False, rows=rows)
        features = decoded(known.schema, known.rows[rows])
        table = features.with_columns(self._others.take(rows).origins)
        fitting = Fitting(run, known.seed, target=self._target, set_aside=self._set_aside)
        _, fitted = self._recipe.run(table, fitting, first=self._first)
        transforms = fitted.preparation.for_lists().transforms
        rows = np.asarray(run.rows)
        # Learners get what scoring will make, from the features alone: no other column can leak in.
        prepared = transformed(known.schema, transforms, known.rows[rows], Run())
        schema = Schema.of(pl.DataFrame([prepared.column(n) for n in prepared.columns]), prepared)
        self._kept_cells += len(rows) * len(schema.slots)
        encoded = schema.encode(prepared).rows if self._kept_cells <= _KEPT_CELLS else None
        return _Fold(transforms, schema, rows, run.stands_for, encoded, fitted.changes)
