"""Partial dependence: the mean prediction if every row had one value of a column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.cluster.one_thread import one_thread
from tenfold.evaluation.explaining.grouping import common_codes
from tenfold.evaluation.explaining.landmarks import (
    crowded_values,
    known_values,
    round_quantiles,
    weight_by_code,
)
from tenfold.evaluation.explaining.probing import (
    affordable_rows,
    answer_each,
    slot_spans,
)
from tenfold.learners.training import Training
from tenfold.models.model import Model
from tenfold.models.reasons.spelling import labels, spelled
from tenfold.models.reasons.typical import weighted_draw

_SCHEMA = pl.Schema(
    {
        "column": pl.String,
        "kind": pl.String,
        "value": pl.String,
        "position": pl.Float64,
        "class": pl.String,
        "prediction": pl.Float64,
        "share": pl.Float64,
    }
)
_BUDGET = 6e7
_MOST_COLUMNS, _MOST_CLASSES = 8, 8
_FEWEST_ROWS, _MOST_ROWS = 40, 1000
_CANDIDATES_PER_ROW = 10
_MOST_EXACT_VALUES = 12
# Closer at the ends, where equal steps of rank are long steps of value.
_QUANTILES = np.array([0.01, 0.05, 0.12, 0.22, 0.35, 0.5, 0.65, 0.78, 0.88, 0.95, 0.99])


@dataclass(frozen=True)
class _Grid:
    """Values to try in one slot, and the share of the rows that is nearest to each."""

    at: int
    values: FloatArray
    shares: FloatArray


def effect_table(model: Model, cases: Training, columns: Sequence[str]) -> pl.DataFrame:
    """A date is shown by the part of it that moves the prediction most."""
    spans = slot_spans(cases.schema)
    grids = [[_grid(cases, at) for at in spans[name]] for name in columns[:_MOST_COLUMNS]]
    points = sum(len(grid.values) for parts in grids for grid in parts)
    frames = [pl.DataFrame(schema=_SCHEMA)]
    if not points:
        return frames[0]
    count = affordable_rows(model.form, len(cases.levels), _BUDGET) // points
    with one_thread():
        rows = _representatives(model, cases, int(np.clip(count, _FEWEST_ROWS, _MOST_ROWS)))
        for parts in grids:
            curves = [(grid, _curve(model, rows, grid)) for grid in parts if len(grid.values)]
            if curves:
                frames.append(_frame(model, *max(curves, key=lambda c: _swings(*c).sum())))
    return pl.concat(frames)


def _representatives(model: Model, cases: Training, count: int) -> FloatArray:
    """Rows spread evenly over the predictions, so that few of them give the mean of all."""
    rows = cases.rows[weighted_draw(cases.weights, count * _CANDIDATES_PER_ROW, cases.random())]
    answers = model.predict(rows)
    order = np.lexsort((answers.max(axis=1), answers.argmax(axis=1)))
    return rows[order[_CANDIDATES_PER_ROW // 2 :: _CANDIDATES_PER_ROW]]


def _grid(cases: Training, at: int) -> _Grid:
    if cases.levels[at]:
        codes = common_codes(cases, at)
        return _Grid(at, codes.astype(float), weight_by_code(cases, at)[codes] / len(cases))
    slot, ordered = cases.schema.slots[at], known_values(cases, at)
    values = crowded_values(ordered, _MOST_EXACT_VALUES if slot.part == "value" else 24)
    rest = ordered[~np.isin(ordered, values)]
    values = np.union1d(values, round_quantiles(slot, rest, _QUANTILES, 0.008))
    # A blank sorts after infinity, and so falls to the last value.
    ends = np.append(values[:-1] / 2 + values[1:] / 2, np.inf)[: len(values)]
    if len(ordered) < len(cases):
        values = np.append(values, np.nan)
    nearest = np.searchsorted(ends, cases.rows[:, at])
    return _Grid(at, values, np.bincount(nearest, cases.weights, len(values)) / len(cases))


def _curve(model: Model, rows: FloatArray, grid: _Grid) -> FloatArray:
    """Values by classes."""
    # A date is blank in all of its parts or in none.
    whole = slot_spans(model.schema)[model.schema.slots[grid.at].column.name]

    def tables() -> Iterator[FloatArray]:
        for value in grid.values:
            altered = rows.copy()
            altered[:, whole if np.isnan(value) else grid.at] = value
            yield altered

    return np.array([each.mean(axis=0) for each in answer_each(model.form, tables())])


def _swings(grid: _Grid, curve: FloatArray) -> FloatArray:
    """How much each class's prediction varies along the curve."""
    shares = grid.shares / grid.shares.sum()
    swings: FloatArray = shares @ (curve - shares @ curve) ** 2
    return swings


def _shown_classes(model: Model, grid: _Grid, curve: FloatArray) -> IntArray:
    if model.target.task == "binary":
        return np.array([1])
    return np.sort(np.argsort(-_swings(grid, curve), kind="stable")[:_MOST_CLASSES])


def _frame(model: Model, grid: _Grid, curve: FloatArray) -> pl.DataFrame:
    slot, classes = model.schema.slots[grid.at], model.target.classes or (None,)
    kind = "category" if labels(slot) else slot.column.kind
    texts = [spelled(slot, value) for value in grid.values]
    if slot.part == "hour":
        kind = "category"
        texts = [f"{text:0>2}:00" if text.isdigit() else text for text in texts]
    positions = np.full(len(texts), np.nan) if kind == "category" else grid.values
    rows = [
        (slot.column.name, kind, text, position, classes[shown], answers[shown], share)
        for shown in _shown_classes(model, grid, curve)
        for text, position, answers, share in zip(texts, positions, curve, grid.shares, strict=True)
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row").fill_nan(None)
