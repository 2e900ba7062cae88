"""What going down the list earns or costs."""

from dataclasses import replace

import numpy as np
import polars as pl

from tenfold.charts.drawing import Axis, Drawing, Spec, quantity
from tenfold.charts.lines import colors, model_lines, zero_line
from tenfold.charts.ranking import DEPTH, usual_depth
from tenfold.charts.theme import INK
from tenfold.errors import TenfoldError
from tenfold.evaluation.comparison import Comparison
from tenfold.metrics import Estimate

_PROFIT = Axis("profit", "Profit", ",.0f")
_COST = Axis("cost", "Cost per row", ",.3f", zero=False)
# Deep losses would flatten the part of the curves that the decision lies in.
_WITHOUT_DEEP_LOSSES = [
    {
        "joinaggregate": [
            {"op": "max", "field": "profit", "as": "peak"},
            {"op": "min", "field": "profit", "as": "trough"},
        ]
    },
    {
        "calculate": "datum.peak > 0 && datum.profit < min(-datum.peak, datum.trough / 3)"
        " ? null : datum.profit",
        "as": "profit",
    },
]


def profit(result: Comparison) -> Drawing:
    return profit_of(result, result.profit)


def profit_of(result: Comparison, table: pl.DataFrame) -> Drawing:
    """`table` holds model, share, cutoff, profit and margin."""
    drawing = _by_depth(
        result,
        table,
        _PROFIT,
        result.decision.profit if result.decision else None,
        reading="What each model's list earned on the tested rows, where a peak is partly luck.",
        under=[zero_line()],
    )
    return replace(drawing, spec={**drawing.spec, "transform": _WITHOUT_DEEP_LOSSES})


def cost(result: Comparison) -> Drawing:
    if result.stakes.terms.money != "cost":
        raise TenfoldError("A chart of costs needs those of errors. Give --cost-fp and --cost-fn.")
    return _by_depth(
        result,
        result.money.with_columns(cost=idle_cost(result) - pl.col("revenue") + pl.col("cost")),
        _COST,
        result.decision.cost if result.decision else None,
        reading="What each model's errors cost on the tested rows, where a dip is partly luck.",
        under=[],
    )


def idle_cost(result: Comparison) -> float:
    """What selecting nobody costs per row."""
    stakes = result.stakes
    costs = stakes.amounts(np.zeros(len(stakes.people))).get("cost")
    return 0.0 if costs is None else float(np.average(costs, weights=stakes.people))


def _by_depth(
    result: Comparison,
    table: pl.DataFrame,
    y: Axis,
    forecast: Estimate | None,
    *,
    reading: str,
    under: list[Spec],
) -> Drawing:
    share = result.decision.share if result.decision else None
    if table["margin"].count():
        reading += f" The band is the 95% interval of {result.best} at the given prices."
        under = [_band(result, y), *under]
    drawing = model_lines(
        result,
        table.select("model", "share", "cutoff", y.field, "margin"),
        name=y.field,
        title=f"{y.title} by depth of the list",
        reading=reading,
        x=DEPTH,
        y=y,
        rest=usual_depth(result),
        under=under,
        over=[_forecast(share, y, forecast)] if share and forecast else [],
    )
    params = [*drawing.spec["params"], {"name": "validated", "value": True}]
    return replace(drawing, spec={**drawing.spec, "params": params})


def _band(result: Comparison, y: Axis) -> Spec:
    return {
        "transform": [
            {"filter": f"isValid(datum.margin) && isValid(datum.{y.field})"},
            {"calculate": f"datum.{y.field} - datum.margin", "as": "low"},
            {"calculate": f"datum.{y.field} + datum.margin", "as": "high"},
        ],
        "mark": {"type": "area", "opacity": 0.16, "color": colors(result)[result.best]},
        "encoding": {"y": quantity("low"), "y2": {"field": "high"}},
    }


def _forecast(share: float, y: Axis, found: Estimate) -> Spec:
    """The validated figure and its interval, which hold only while the prices are unchanged."""
    low, high = (end if np.isfinite(end) else found.value for end in (found.low, found.high))
    side = -1 if share > 0.7 else 1
    label = {"type": "text", "text": "forecast", "fontWeight": 600, "dx": 7 * side}
    above = y is _PROFIT
    return {
        "data": {"values": [{"share": share, y.field: found.value, "low": low, "high": high}]},
        "transform": [{"filter": "validated"}],
        "layer": [
            {
                "mark": {"type": "rule", "color": INK, "strokeWidth": 2},
                "encoding": {"y": quantity("low"), "y2": {"field": "high"}},
            },
            {"mark": {"type": "circle", "size": 70, "color": INK, "opacity": 1, "stroke": "white"}},
            {
                "mark": label | {"align": "left" if side > 0 else "right", "dy": -7 * above},
                "encoding": {"y": quantity("high" if above else "low")},
            },
        ],
    }
