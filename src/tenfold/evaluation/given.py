"""Predictions that another tool made, read from a table's columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.errors import TenfoldError, quoted
from tenfold.evaluation.predictions import BASELINE
from tenfold.metrics.inputs import PROBABILITY_ROUNDING
from tenfold.notices import Notice
from tenfold.tables import Table, Target, category_keys, class_positions
from tenfold.tables.numbering import first_seen_codes

_LARGEST = np.finfo(float).max
# The interval of a squared error takes the fourth power, which must not overflow.
_LARGEST_MEASURED = 1e70

Kind: TypeAlias = Literal["scores", "labels", "probabilities"]


@dataclass(frozen=True)
class Given:
    """One model's column or columns. NaN marks a row for which it has no answer."""

    name: str
    kind: Kind
    values: FloatArray

    @property
    def blank(self) -> BoolArray:
        blank = np.isnan(self.values)
        return np.asarray(blank if blank.ndim == 1 else blank.any(axis=1))


def read_given(
    table: Table,
    target: Target,
    scores: Iterable[str],
    predicted: Iterable[str],
    probabilities: Mapping[object, str],
) -> list[Given]:
    given = [_scores(table, target, name, "--score") for name in scores]
    # Labels come last, since the earlier wins a tie, and they tell the least.
    if probabilities:
        given.append(_probabilities(table, target, probabilities))
    for name in predicted:
        read = _labels if target.classes else _scores
        given.append(read(table, target, name, "--predicted"))
    if not given:
        raise TenfoldError(
            "Name the predictions to evaluate: --score, --predicted or --probability."
        )
    if any(each.name == table.find(target.name, "") for each in given):
        raise TenfoldError(f'"{target.name}" is the target, and cannot be its own prediction.')
    return list({each.name: each for each in given}.values())


def baseline_name(given: Iterable[Given]) -> str:
    name, taken = BASELINE, {each.name for each in given}
    while name in taken:
        name = f"({name})"
    return name


def blank_notices(blanks: Mapping[str, int]) -> list[Notice]:
    return [
        Notice(
            "blank_scores",
            f'"{name}" is blank in {count:,} of the rows, which are set aside for all models.',
            name,
        )
        for name, count in blanks.items()
        if count
    ]


def check_outcomes(target: Target, actual: FloatArray) -> None:
    """Of the rows that every model has answered."""
    if not len(actual) or actual.min() == actual.max():
        raise TenfoldError(
            f'The rows with a prediction hold fewer than two values of "{target.name}". '
            "Check the columns that were named."
        )
    _check_size(actual, f'--target "{target.name}"')


def _check_size(values: FloatArray, column: str) -> None:
    for value in values[np.abs(values) > _LARGEST_MEASURED][:1]:
        raise TenfoldError(
            f"{column} holds {value:g}, and errors are measured only up to {_LARGEST_MEASURED:g}. "
            "Correct such rows, or leave them out with --where."
        )


def _scores(table: Table, target: Target, name: str, option: str) -> Given:
    name = table.find(name, option)
    if target.task == "multiclass":
        raise TenfoldError(
            f'--score ranks two classes, and "{target.name}" has {len(target.classes)}. '
            "Give --probability CLASS=COLUMN for each, or --predicted, or --task regression."
        )
    values = table.numbers(name, option)
    if target.task == "regression":
        values = np.where(np.isinf(values), np.nan, values)
        _check_size(values, f'{option} "{name}"')
    return Given(name, "scores", values.clip(-_LARGEST, _LARGEST))


def _labels(table: Table, target: Target, name: str, option: str) -> Given:
    name = table.find(name, option)
    labels = table.column(name).alias("")
    positions = class_positions(target, labels)
    unplaced = np.flatnonzero(np.isnan(positions))
    for row in unplaced[category_keys(labels.gather(unplaced)).is_not_null().to_numpy()]:
        raise TenfoldError(
            f'{option} "{name}" has "{labels[int(row)]}" in row {table.row_number(row)}, but the '
            f'classes of "{target.name}" are {quoted(target.classes)}. For numbers, use --score.'
        )
    return Given(name, "labels", positions)


def _probabilities(table: Table, target: Target, columns: Mapping[object, str]) -> Given:
    if not target.classes:
        raise TenfoldError(f'"{target.name}" is a number, which has no --probability. Use --score.')
    labels = [str(label) for label in columns]
    names = [table.find(name, "--probability") for name in columns.values()]
    positions = class_positions(target, pl.Series(labels))
    missing = [name for at, name in enumerate(target.classes) if at not in positions]
    if np.isnan(positions).any() or len(missing) > (target.task == "binary"):
        raise TenfoldError(
            f'--probability names {quoted(labels)}, but the classes of "{target.name}" are '
            f"{quoted(target.classes)}. Give CLASS=COLUMN for each of them."
        )
    places = positions.astype(np.int64)
    values = np.zeros((table.height, len(target.classes)))
    values[:, places] = np.column_stack([table.numbers(name, "--probability") for name in names])
    if missing:
        values[:, 1 - places[0]] = 1 - values[:, places[0]]
    totals = values.sum(axis=1, keepdims=True)
    wrong = (values < 0).any(axis=1) | (
        np.abs(totals[:, 0] - 1) > PROBABILITY_ROUNDING * values.shape[1]
    )
    for row in np.flatnonzero(wrong):
        raise TenfoldError(
            f"In row {table.row_number(row)}, {quoted(names)} are not probabilities from 0 to 1 "
            "that add up to 1. Correct them, or give a ranking score as --score."
        )
    if target.task == "binary":
        return Given(names[int(places.argmax())], "scores", values[:, 1].copy())
    return Given("probabilities", "probabilities", values / totals)


def read_folds(table: Table, name: str | None) -> tuple[IntArray, tuple[str, ...]]:
    """Each row's fold, and the folds' names in their natural order."""
    if name is None:
        return np.zeros(table.height, np.int64), ()
    values = fold_values(table, name)
    folds, firsts = number_folds(values)
    return folds, tuple(firsts.cast(pl.String))


def fold_values(table: Table, name: str) -> pl.Series:
    values = table.column(table.find(name, "--fold")).alias("")
    if values.has_nulls():
        row = table.row_number(values.is_null().arg_max() or 0)
        raise TenfoldError(f'--fold "{name}" is blank in row {row}. Give every row its fold.')
    return values


def number_folds(values: pl.Series) -> tuple[IntArray, pl.Series]:
    """Each value's fold, and each fold's first value."""
    distinct = values.unique(maintain_order=True)
    keys = distinct if distinct.dtype.is_numeric() else category_keys(distinct)
    folds = keys.rank("dense").to_numpy().astype(np.int64) - 1
    firsts = distinct.gather(np.unique(folds, return_index=True)[1])
    return folds[first_seen_codes(values)], firsts
