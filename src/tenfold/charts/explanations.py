"""What the models have learned."""

import polars as pl

from tenfold.charts.bars import column_bars, paired_bars
from tenfold.charts.drawing import (
    AMOUNT,
    Axis,
    Drawing,
    Gallery,
    Spec,
    category,
    interval,
    span,
    words,
)
from tenfold.charts.theme import ACCENT, GREY, INK, PALETTE
from tenfold.errors import TenfoldError
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.explaining.explanation import Explanation

_MOST_PANELS = 6
_PANEL_HEIGHT = 160


def explanation_of(result: Comparison) -> Explanation:
    if result.explanation is None:
        raise TenfoldError("`evaluate` has no model to explain. Use `compare`.")
    return result.explanation


def importance(result: Comparison) -> Drawing:
    table = explanation_of(result).importance
    if table.is_empty():
        raise TenfoldError(f"{result.best} uses no column. Compare other learners or columns.")
    loss = "log loss" if result.target.classes else "RMSE"
    x = Axis("value", f"Rise in {loss} when shuffled", AMOUNT)
    spec = column_bars(table, x, interval(width=1.5, color=INK))
    reading = (
        f"How much worse {result.best} does on held-out rows when one column is shuffled, with "
        "the 95% interval; columns that repeat each other share the credit."
    )
    return Drawing("importance", "Which columns matter", reading, table, spec)


def effects(result: Comparison) -> Gallery:
    table = explanation_of(result).effects
    if table.is_empty():
        raise TenfoldError(f"No column moves {result.best}. Compare other learners or columns.")
    title = f'Probability of "{result.positive}"' if result.positive else "Probability"
    y = Axis("prediction", title, domain=(0, span(table["prediction"])[1] * 1.05))
    if not result.target.classes:
        least, most = span(table["prediction"])
        margin = (most - least) / 20
        y = Axis("prediction", result.target.name, AMOUNT, (least - margin, most + margin))
    reading = (
        f"The average prediction of {result.best} if every row had that value, which is what the "
        "model has learned and not proof of a cause."
    )
    panels = [
        Drawing(f"effects_{at}", part["column"][0], reading, part, _effect(result, part, y))
        for at, part in enumerate(table.partition_by("column")[:_MOST_PANELS])
    ]
    return Gallery("effects", "How the prediction moves with each", reading, table, panels)


def _effect(result: Comparison, part: pl.DataFrame, prediction: Axis) -> Spec:
    tooltip = [words("value", "Value"), prediction.tooltip, Axis("share", "Rows").tooltip]
    color: Spec = {"value": ACCENT}
    if result.task == "multiclass":
        color = _class_colors(result, part)
        tooltip.append(words("class", "Class"))
    if part["kind"][0] != "number":
        labels = category("value") | {"axis": {"labelLimit": 110, "grid": True}}
        if part["kind"][0] == "category" and result.task != "multiclass":
            labels["sort"] = "-x"
        return {
            "height": max(_PANEL_HEIGHT, 17 * part["value"].n_unique()),
            "mark": {"type": "circle", "size": 60, "opacity": 1},
            "encoding": {"x": prediction.encoding, "y": labels, "color": color, "tooltip": tooltip},
        }
    x = Axis("position", part["column"][0], AMOUNT, zero=False).encoding
    x["axis"] |= {"tickCount": 4}
    curve = {
        "transform": [{"filter": "isValid(datum.position)"}],
        "mark": {"type": "line", "point": {"size": 24}},
        "encoding": {"x": x},
    }
    return {
        "height": _PANEL_HEIGHT,
        "encoding": {"y": prediction.encoding, "color": color, "tooltip": tooltip},
        "layer": [curve, *(_BLANK if part["position"].has_nulls() else [])],
    }


_BLANK: list[Spec] = [
    {"transform": [{"filter": "!isValid(datum.position)"}], "mark": mark}
    for mark in (
        {"type": "rule", "strokeDash": [2, 3]},
        {"type": "text", "text": "blank", "x": "width", "align": "right", "dy": -7},
    )
]


def _class_colors(result: Comparison, part: pl.DataFrame) -> Spec:
    """A class keeps its colour in every panel, for as long as there are enough colours."""
    classes = list(result.target.classes)
    if len(classes) > len(PALETTE):
        classes = part["class"].unique(maintain_order=True).to_list()
    scale = {"domain": classes, "range": list(PALETTE)}
    legend = {"orient": "bottom", "columns": 2, "labelLimit": 105, "symbolType": "circle"}
    return category("class") | {
        "scale": scale,
        "legend": legend | {"offset": 6, "symbolStrokeWidth": 0},
    }


def responders(result: Comparison) -> Gallery:
    table = explanation_of(result).responders
    if table.is_empty():
        raise TenfoldError("Only a target of two classes has responders. Draw effects instead.")
    reading = (
        f'Where the "{result.positive}" fall, beside all other rows, on the columns that set the '
        "two apart most."
    )
    panels = [
        Drawing(f"responders_{at}", part["column"][0], reading, *_profile(result, part))
        for at, part in enumerate(table.partition_by("column")[:_MOST_PANELS])
    ]
    return Gallery("responders", "Who the responders are", reading, table, panels)


def _profile(result: Comparison, part: pl.DataFrame) -> tuple[pl.DataFrame, Spec]:
    rest, positive = result.target.classes
    sides = {positive: "share_of_positives", rest: "share_of_rest"}
    table = pl.concat(
        part.select("value", "rate", group=pl.lit(name), share=pl.col(shares))
        for name, shares in sides.items()
    )
    return table, paired_bars(table, {positive: ACCENT, rest: GREY}, Axis("rate", "Rate"))
