"""The inputs that a reader may change, and the terms that the page answers them on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tenfold.charts import money
from tenfold.charts.drawing import Drawing
from tenfold.decisions import Campaign, ErrorCosts, Price
from tenfold.evaluation.comparison import Comparison
from tenfold.report.per_head import is_on_curve, is_per_row, per_head_curves

_LABELS = {
    "revenue": "Revenue per response",
    "contact_cost": "Cost per contact",
    "fixed_cost": "Fixed cost",
    "population": "Population",
    "budget": "Budget for contacts",
    "cost_fp": "Cost of a false positive",
    "cost_fn": "Cost of a false negative",
}


@dataclass(frozen=True)
class Input:
    name: str
    label: str
    value: str


@dataclass(frozen=True)
class WhatIf:
    drawing: Drawing
    inputs: Sequence[Input]
    is_priced: bool
    """Whether the result came with prices, so that the chart has something to show at once."""
    classes: Sequence[str]
    cutoff_on: str
    notes: Sequence[str]
    terms: dict[str, Any]
    """All that payoff.js computes from."""


def what_if(result: Comparison) -> WhatIf | None:
    if result.task != "binary":
        return None
    given, terms, decision = _given(result), result.stakes.terms, result.decision
    return WhatIf(
        _drawing(result),
        [Input(name, _LABELS[name], _typed(value)) for name, value in given.items()],
        result.payoff is not None,
        result.target.classes,
        _cutoff_on(result),
        list(_notes(result)),
        {
            "measure": terms.money or "profit",
            "given": given,
            "best": result.best,
            "curves": per_head_curves(result),
            "population": result.stakes.population,
            "successRate": terms.campaign.success_rate if terms.campaign else 1,
            "idleCost": money.idle_cost(result),
            "perRow": is_per_row(result),
            "hasModel": result.trained is not None,
            "recommended": decision.share if decision and is_on_curve(result) else None,
            "hasLimits": _has_limits(result),
        },
    )


def _drawing(result: Comparison) -> Drawing:
    """With only the start of each curve: the page computes the rest from the inputs."""
    if result.stakes.terms.money == "cost":
        drawing = money.cost(result)
        return replace(drawing, table=drawing.table.filter(share=0))
    return money.profit_of(result, result.money.filter(share=0).with_columns(profit=0.0))


def _given(result: Comparison) -> dict[str, float | None]:
    """The inputs that leave the order of the list as it is, since the page cannot sort it anew."""
    payoff, population = result.payoff, result.stakes.population
    if payoff is None:
        blank = dict.fromkeys(("revenue", "contact_cost"))
        return {**blank, "fixed_cost": 0, "population": population, "budget": None}
    if isinstance(payoff, ErrorCosts) and not is_per_row(result):
        return {"cost_fp": float(payoff.cost_fp), "cost_fn": float(payoff.cost_fn)}
    if not isinstance(payoff, Campaign):
        return {}
    size: dict[str, float | None] = {"fixed_cost": payoff.fixed_cost, "population": population}
    if isinstance(payoff.contact_cost, str):
        return size
    revenue = {} if _varies(payoff.revenue) else {"revenue": float(payoff.revenue or 0)}
    return {**revenue, "contact_cost": payoff.contact_cost, **size, "budget": payoff.budget}


def _varies(price: Price | None) -> bool:
    return price is None or isinstance(price, str)


def _typed(value: float | None) -> str:
    return "" if value is None else np.format_float_positional(float(value), trim="-")


def _has_limits(result: Comparison) -> bool:
    terms = result.stakes.terms
    return bool(terms.top or terms.floors or terms.cutoff is not None)


def _cutoff_on(result: Comparison) -> str:
    if is_per_row(result):
        return "expected profit"
    return "probability" if result.trained else "score"


def _notes(result: Comparison) -> Iterator[str]:
    if is_per_row(result):
        yield "Prices that differ by row set the order of the list, so they cannot change here."
    if not is_on_curve(result):
        yield "The budget picks the contacts that return most for their cost; it is left out here."
    if _has_limits(result):
        yield "The limits that were set on the list apply to the recommended depth only."
