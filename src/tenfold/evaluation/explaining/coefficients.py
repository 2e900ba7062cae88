"""A logistic or linear model's weights, in the units of the table."""

import math
from collections.abc import Iterator
from typing import TypeGuard

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.cluster.one_thread import one_thread
from tenfold.evaluation.explaining.landmarks import weight_by_code
from tenfold.evaluation.explaining.probing import slot_spans
from tenfold.learners.training import Training
from tenfold.models.forms import Form
from tenfold.models.layers import Layers
from tenfold.models.reasons.spelling import BLANK, DAY, holds_moments, numeral, spelled
from tenfold.models.reasons.typical import weighted_draw
from tenfold.models.schema import Slot
from tenfold.tables import Target

_SCHEMA = pl.Schema(dict.fromkeys(("column", "term", "class"), pl.String) | {"value": pl.Float64})
_MOST_ROWS = 2000
_MOST_CATEGORIES = 30
_SAMPLE = 1000
_PERIODS = {
    "year": 365.25 * DAY,
    "30 days": 30 * DAY,
    "week": 7 * DAY,
    "day": DAY,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}
_CALENDAR_STEPS = {
    "month": "month later in the year",
    "weekday": "day later in the week",
    "hour": "hour later in the day",
}

_Term = tuple[str, FloatArray]
"""A change of one column in words, and what it adds to each of the model's sums."""


def is_linear(form: Form) -> TypeGuard[Layers]:
    return isinstance(form, Layers) and len(form.weights) == 1 and all(np.isinf(form.design.lows))


def reference_class(cases: Training, target: Target) -> int:
    return 0 if target.task == "binary" else int(cases.mean.argmax())


def coefficient_table(form: Layers | None, cases: Training, target: Target) -> pl.DataFrame:
    """Whole columns, those that move the sums most first, for as long as there is room."""
    rows: list[tuple[str, str, str | None, float]] = []
    if form is None:
        return pl.DataFrame(schema=_SCHEMA)
    reference = reference_class(cases, target)
    for name, slots in _strongest_first(form, cases):
        own = [
            (name, words, *figure)
            for at in slots
            for words, sums in _terms(form, cases, at)
            for figure in _figures(sums, target, reference)
        ]
        if rows and len(rows) + len(own) > _MOST_ROWS:
            break
        rows += own
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _figures(sums: FloatArray, target: Target, reference: int) -> list[tuple[str | None, float]]:
    if not target.classes:
        return [(None, sums[0])]
    by_class = np.append(0, sums) if len(sums) == 1 else sums
    ratios = np.exp(by_class - by_class[reference])
    return [(name, ratios[at]) for at, name in enumerate(target.classes) if at != reference]


def _strongest_first(form: Layers, cases: Training) -> list[tuple[str, range]]:
    terms = form.design.terms(cases.rows[weighted_draw(cases.weights, _SAMPLE, cases.random())])
    slots, spans = form.design.slots, slot_spans(cases.schema)

    def strength(span: range) -> float:
        own = np.flatnonzero((slots >= span.start) & (slots < span.stop))
        return float((terms[:, own] @ form.weights[0][own]).var(axis=0).sum())

    with one_thread():
        return sorted(spans.items(), key=lambda item: -strength(item[1]))


def _terms(form: Layers, cases: Training, at: int) -> Iterator[_Term]:
    design, slot = form.design, cases.schema.slots[at]
    ramps, blanks, flags = np.split(
        form.weights[0], np.cumsum([len(design.ramp_slots), len(design.blank_slots)])
    )
    if cases.levels[at]:
        own = design.category_slots == at
        yield from _categories(
            cases, at, dict(zip(design.category_codes[own], flags[own], strict=True))
        )
        return
    filled = "not blank"
    for ramp in np.flatnonzero(design.ramp_slots == at):
        words, step = _step(slot, cases.rows[:, at])
        yield f"per {words}", ramps[ramp] * design.scales[ramp] * step
        filled = spelled(slot, design.fills[ramp])
    if slot.part == "value":
        # A blank date raises the flag of each of its parts.
        own = (design.blank_slots >= at) & (design.blank_slots < at + len(slot.column.parts))
        if own.any():
            is_plain = len(slot.column.parts) == 1
            yield f"{BLANK} vs {filled if is_plain else 'a middling date'}", blanks[own].sum(axis=0)


def _categories(cases: Training, at: int, weights: dict[int, FloatArray]) -> Iterator[_Term]:
    slot, sizes = cases.schema.slots[at], weight_by_code(cases, at)
    codes = sorted(weights, key=lambda code: -sizes[code])
    for code in codes[1 : _MOST_CATEGORIES + 1]:
        words = f"{spelled(slot, code)} vs {spelled(slot, codes[0])}"
        yield words, weights[code] - weights[codes[0]]


def _step(slot: Slot, values: FloatArray) -> tuple[str, float]:
    """A round step about as long as the column's standard deviation."""
    if slot.part != "value":
        return _CALENDAR_STEPS[slot.part], 1.0
    known = values[~np.isnan(values)]
    reach = 1.5 * float(known.std())
    if holds_moments(slot):
        least = DAY if not (known % DAY).any() else 1
        return next(each for each in _PERIODS.items() if each[1] <= max(reach, least))
    power = math.floor(math.log10(reach))
    step = float(f"1e{power if (known % 1).any() else max(power, 0)}")
    return numeral(step), step
