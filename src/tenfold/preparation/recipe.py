"""A recipe, and a recipe that has been fitted."""

import logging
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import itemgetter
from os import PathLike
from typing import Self, TypeAlias, Unpack

import numpy as np
import polars as pl

from tenfold.cluster.one_thread import one_thread
from tenfold.defaults import SEED
from tenfold.errors import TenfoldError
from tenfold.models.preparation import Preparation, new_run, refuse_absent
from tenfold.models.transforms.joining import SourceTable
from tenfold.models.transforms.run import Run
from tenfold.preparation.changes import Change, all_notices
from tenfold.preparation.fitting import Fitting
from tenfold.preparation.reading import read_recipe
from tenfold.preparation.step import Step
from tenfold.tables import ReadOptions, Source, Table, open_table
from tenfold.tables.composed import Composed
from tenfold.tables.paths import expanded


@dataclass(frozen=True)
class Recipe:
    """Steps in order. `target` is for those that need one, and is spared by all the others."""

    steps: Sequence[Step]
    target: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", tuple(self.steps))
        for number, step in enumerate(self.steps, start=1):
            if not isinstance(step, Step):
                raise TenfoldError(
                    f"Step {number} is a {type(step).__name__}. "
                    "Give steps from tenfold.preparation, such as Fill()."
                )

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """A TOML file. The paths in it count from its own folder."""
        return cls(*read_recipe(path))

    @classmethod
    def of(cls, given: "RecipeLike") -> "Recipe":
        if isinstance(given, FittedRecipe) or is_fitted_file(given):
            raise TenfoldError(
                "--recipe is fitted already, perhaps on rows that would then test it. "
                "Give the TOML file."
            )
        if isinstance(given, Recipe):
            return given
        return cls.read(given) if isinstance(given, str | PathLike) else cls(given)

    @property
    def links(self) -> list[SourceTable]:
        return [link for step in self.steps for link in step.links]

    def start(
        self, target: str | None, sources: Mapping[str, Source] | None, as_of: date | str | None
    ) -> Run:
        has_dates = any(getattr(step, "date", None) for step in self.steps)
        names = [link.name for link in self.links]
        return new_run(target or self.target, names, has_dates, sources, as_of)

    def fit(
        self,
        source: Source,
        *,
        sources: Mapping[str, Source] | None = None,
        as_of: date | str | None = None,
        seed: int = SEED,
        **reading: Unpack[ReadOptions],
    ) -> "FittedRecipe":
        """Learns means, edges and the like from a table, to be applied to others."""
        fitting = Fitting(self.start(None, sources, as_of), seed)
        with one_thread():
            return self.run(open_table(source, **reading), fitting)[1]

    def run(
        self, table: Table, fitting: Fitting, *, first: int = 1
    ) -> tuple[Composed, "FittedRecipe"]:
        """Fits the steps one after another. `first` is the number of the first, for messages."""
        prepared, changes, run = Composed.of(table), [], fitting.run
        if not table.height:
            raise TenfoldError(f"{table.name} has no rows. Give a table that has some.")
        steps: list[tuple[int, str]] = []
        has_target = run.target is None or table.has(run.target)
        for number, step in enumerate(self.steps, start=first):
            before, run.notices, known = prepared, [], len(fitting.transforms)
            with naming(number, step.word()):
                prepared = step.fit(before, fitting)
            changes.append(Change.between(number, step.word(), before, prepared, run.notices))
            steps += [(number, step.word())] * (len(fitting.transforms) - known)
            has_target = has_target or prepared.has(run.target or "")
        if not has_target:
            prepared.find(run.target or "", "--target")
        preparation = Preparation(tuple(fitting.transforms), run.target, tuple(steps))
        return prepared, FittedRecipe(preparation, tuple(changes))


@contextmanager
def naming(number: int, name: str) -> Iterator[None]:
    try:
        with np.errstate(over="raise"):
            yield
    except FloatingPointError as error:
        raise TenfoldError(
            f"Step {number} ({name}): Some numbers are too large to calculate with. "
            'Remove them first, with outliers and "min" and "max".'
        ) from error
    except TenfoldError as error:
        raise TenfoldError(f"Step {number} ({name}): {error}") from error


@dataclass(frozen=True, repr=False)
class FittedRecipe:
    preparation: Preparation
    changes: tuple[Change, ...] = ()
    """What each step did to the table that it was fitted on. They are not saved."""

    def __repr__(self) -> str:
        return "\n".join(map(str, self.changes)) or "<FittedRecipe>"

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        # It imports every kind of model, which a recipe that is only applied can do without.
        from tenfold.models.file import load_data

        fitted = load_data(path)
        if not isinstance(fitted, Preparation):
            raise TenfoldError(f'"{path}" is a model, not a recipe. Apply it with `score`.')
        return cls(fitted)

    def save(self, path: str | PathLike[str]) -> None:
        from tenfold.models.file import save_data

        save_data(self.preparation, path)

    def apply(
        self,
        source: Source,
        *,
        sources: Mapping[str, Source] | None = None,
        as_of: date | str | None = None,
        **reading: Unpack[ReadOptions],
    ) -> pl.DataFrame:
        """Another table, prepared with what was learned. Notices go to the `tenfold` logger."""
        run = self.preparation.start(sources, as_of)
        return logged(*self.run(open_table(source, **reading), run))

    def run(self, table: Table, run: Run) -> tuple[Composed, tuple[Change, ...]]:
        prepared = Composed.of(table)
        changes = []
        made_by = zip(self.preparation.steps, self.preparation.transforms, strict=True)
        for (number, name), pairs in groupby(made_by, key=itemgetter(0)):
            before, told = prepared, len(run.notices)
            with naming(number, name):
                prepared = Preparation(tuple(each for _, each in pairs)).apply(before, run)
            changes.append(Change.between(number, name, before, prepared, run.notices[told:]))
        needed = [
            n for n, cause in run.absent.items() if not (run.is_target(n) or run.is_target(cause))
        ]
        refuse_absent(needed, table, run, ", or name the column to be predicted with --target")
        return prepared, tuple(changes)


RecipeLike: TypeAlias = str | PathLike[str] | Recipe | FittedRecipe | Sequence[Step]


def is_fitted_file(given: object) -> bool:
    return isinstance(given, str | PathLike) and zipfile.is_zipfile(expanded(given))


def logged(table: Composed, changes: Iterable[Change]) -> pl.DataFrame:
    """The table as a typed frame, with all that may need a look sent to the `tenfold` logger."""
    frame = table.written(as_text=False)
    for notice in all_notices(table, changes):
        logging.getLogger("tenfold").warning(notice.message)
    return frame
