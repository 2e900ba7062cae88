"""Whether the parts of a loaded model fit together.

A checksum finds accidents. This finds files that were written wrongly, whose indices the compiled
loops would follow out of their arrays. Any error means that the file is damaged.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from typing import Any, get_type_hints

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.decisions import Campaign, CostMatrix, Rule, Top, class_costs
from tenfold.models.additive import Bins
from tenfold.models.form_widths import answer_width, need
from tenfold.models.model import Model
from tenfold.models.preparation import Preparation, decoded
from tenfold.models.reference import Outlook, Reference, Spread
from tenfold.models.schema import Column, Schema
from tenfold.models.stored import FORMULAS, conforms
from tenfold.models.transforms import columns, formulas, joining, rolling, rows
from tenfold.tables import ReadOptions
from tenfold.tables.dates import ORDER_FORMATS
from tenfold.tables.options import given_options

_MOST_DAYS = 10**6
_KINDS = ("number", "date", "category")
_STYLES: dict[str, Collection[str]] = {"decimal": (".", ","), "date_order": ORDER_FORMATS}


def check_sound(fitted: Model | Preparation) -> None:
    with np.errstate(all="ignore"):
        _check_inside_out(fitted)
    if isinstance(fitted, Preparation):
        need(len(fitted.steps) == len(fitted.transforms))


def _check_inside_out(value: Any) -> None:
    """A part is only tried out after all that it holds has been found sound."""
    if isinstance(value, tuple):
        for each in value:
            if not isinstance(each, str | float):
                _check_inside_out(each)
    elif is_dataclass(value):
        _check_inside_out(tuple(getattr(value, each.name) for each in fields(value)))
        if isinstance(value, Column):
            _check_column(value)
        elif isinstance(value, Model):
            _check_model(value)
        elif isinstance(value, FORMULAS):
            _check_formula(value)
        else:
            need(_is_consistent(value))


def _is_consistent(part: object) -> bool:
    match part:
        case Schema():
            names = [column.name for column in part.columns]
            return len(set(names)) == len(names) and all(c.kind in _KINDS for c in part.columns)
        case Top():
            return 0 <= part.amount <= (100 if part.is_percent else 2**62)
        case Rule():
            return not math.isnan(part.cutoff or 0)
        case Spread():
            shares = part.shares
            return shares.shape == (part.bins.count,) and _are_shares(shares)
        case Bins():
            return part.edges.ndim == 1 and not np.isnan(part.edges).any() and part.levels >= 0
        case Outlook():
            is_curve = part.gains is None or _is_gain_curve(part.gains)
            is_sized = 0 < part.population < math.inf and 0 <= (part.share or 0) <= 1
            return is_curve and is_sized and part.figures.shape == (len(part.metrics), 3)
        case columns.Derive():
            return len(part.names) == len(part.formulas)
        case columns.Arrange():
            return len(part.names) == len(part.new_names)
        case columns.Shift():
            is_even = len(part.names) == len(part.columns) == len(part.periods)
            return is_even and all(period > 0 for period in part.periods)
        case rows.Filter():
            return all(_tried(fault).dtype == pl.Boolean for fault in part.faults)
        case rows.Tally():
            return bool(part.columns)
        case joining.SourceTable():
            hints = get_type_hints(ReadOptions)
            is_read = all(conforms(each, hints[name]) for name, each in part.reading.items())
            return is_read and "where" not in part.reading
        case joining.Attach():
            return len(part.on) == len(part.source_on) > 0
        case rolling.Gather():
            day = date.fromisoformat(part.as_of) if part.as_of else date.max
            is_dated = part.date is None or part.date.kind == "date"
            is_short = 0 <= (part.history_days or 0) < _MOST_DAYS
            return bool(part.id) and is_dated and is_short and day > date.min
        case rolling.Measure() if part.summary in ("distinct", "first", "last"):
            return bool(part.inputs)
        case rolling.Measure():
            return _are_measurable(part.inputs)
        case rolling.Items() | rolling.Outcome():
            return _are_measurable(part.amount)
    return True


def _are_measurable(inputs: tuple[Column, ...]) -> bool:
    return all(each.kind in ("number", "date") for each in inputs)


def _is_gain_curve(points: FloatArray) -> bool:
    return points.shape == (20, 4) and np.allclose(points[:, 0], np.arange(1, 21) / 20)


def _are_shares(shares: FloatArray) -> bool:
    return bool((shares >= 0).all()) and math.isclose(shares.sum(), 1, abs_tol=1e-6)


def _check_column(column: Column) -> None:
    need(len(column.keys) == len(column.labels) and 0 <= column.unusable_share <= 1 + 1e-9)
    need(column.parts[0] == "value" and len(set(column.parts)) == len(column.parts))
    need(column.kind == "date" or len(column.parts) == 1)
    _check_style(column.style)


def _check_style(style: Mapping[str, str]) -> None:
    need(all(value in _STYLES.get(key, [value]) for key, value in style.items()))
    need(("true" in style) == ("false" in style))
    given_options({"date_format": style.get("date_format")})


def _check_formula(formula: formulas.Formula) -> None:
    need(bool(formula.inputs))
    match formula:
        case formulas.Predicted():
            need(answer_width(formula.form, formula.schema) == max(len(formula.labels), 1))
            return
        case formulas.Binned():
            need(formula.edges.ndim == 1 and len(formula.outcomes) == len(formula.edges) + 1)
        case formulas.Lookup():
            need(len(formula.outcomes) == len(formula.keys))
    _tried(formula)


def _tried(formula: formulas.Formula) -> pl.Series:
    """Its values for a row of ones and a row of blanks."""
    plain = {
        c.name: Column(c.name, c.kind if c.kind in _KINDS else "category", labels=("a",))
        for c in formula.inputs
    }
    probe = np.repeat([[1.0], [np.nan]], len(plain), axis=1)
    return formula.values(decoded(Schema(tuple(plain.values())), probe))


def _check_model(model: Model) -> None:
    schema, task, classes = model.schema, model.target.task, len(model.target.classes)
    allowed = {"binary": classes == 2, "regression": classes == 0, "multiclass": classes > 1}
    need(allowed.get(task, classes > 0) and len(set(model.target.classes)) == classes)
    need(answer_width(model.form, schema) == max(classes, 1))
    need(model.spend is None or answer_width(model.spend, schema) == 1)
    need(model.base_rate is None or 0 < model.base_rate < 1)
    need((model.band is not None) == (task == "regression"))
    if (band := model.band) is not None:
        need(band.edges.ndim == 1)
        need(band.below.shape == band.above.shape == (len(band.edges) + 1,))
    if (typical := model.typical) is not None:
        need(typical.shape[1:] == (len(schema.slots),) and len(typical) >= 8)
        codes, levels = np.nan_to_num(typical[:, schema.levels > 0]), schema.levels
        need((codes >= 0) & (codes < levels[levels > 0]))
    _check_payoff(model)
    if model.reference is not None:
        _check_reference(model, model.reference)


def _check_payoff(model: Model) -> None:
    payoff = model.rule.payoff
    if isinstance(payoff, CostMatrix):
        need(np.isfinite(class_costs(payoff, model.target)))
    elif payoff is not None:
        need(model.target.task == "binary")
    if isinstance(payoff, Campaign) and payoff.spend is not None:
        need(model.spend is not None)


def _check_reference(model: Model, reference: Reference) -> None:
    schema, score = model.schema, reference.score.bins
    need(0.5 < reference.rows < 1e15 and 0.5 < reference.scored_rows < 1e15)
    for column, spread in zip(schema.columns, reference.columns, strict=True):
        slot, edges = schema.first_slots[column.name], spread.bins.edges
        need((spread.bins.slot, spread.bins.levels) == (slot, schema.levels[slot]))
        need(column.kind != "date" or (len(edges) != 1 and bool((np.abs(edges) < 1e15).all())))
    has_classes = model.target.task in ("multiclass", "segments")
    need((score.slot, score.levels) == (0, len(model.target.classes) * has_classes))
    need(reference.held_out is None or reference.held_out.bins.count == score.count)
    if reference.outlook is not None:
        need((reference.outlook.gains is not None) == (model.target.task == "binary"))
