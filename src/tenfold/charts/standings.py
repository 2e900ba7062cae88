"""Which model is ahead, and which classes one of them mixes up."""

from collections.abc import Mapping

import polars as pl

from tenfold.charts.drawing import AMOUNT, Axis, Drawing, Spec, category, interval, quantity, words
from tenfold.charts.lines import colors
from tenfold.charts.theme import ACCENT, INK, WASH
from tenfold.errors import TenfoldError, suggestion
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.phrases import label
from tenfold.metrics import METRICS, Estimate

_ROW_HEIGHT = 40
_MOST_CLASSES = 50
_MOST_NUMBERED = 12


def leaderboard(result: Comparison, metric: str | None = None) -> Drawing:
    metric, measured = metric or result.metric, result.metrics[result.best]
    if metric not in measured:
        raise TenfoldError(f'This result has no metric "{metric}". {suggestion(metric, measured)}')
    palette = colors(result)
    found = {name: each for name in palette if (each := result.metrics[name].get(metric))}
    table = estimates_table("model", found)
    x = Axis("value", METRICS[metric].label, AMOUNT, zero=False)
    scale = {"domain": list(palette), "range": list(palette.values())}
    has_bars = bool(table["low"].is_finite().any())
    dots = {"mark": {"type": "circle", "size": 90, "opacity": 1}}
    spec = {
        "height": _ROW_HEIGHT * table.height,
        "encoding": {
            "x": x.encoding,
            "y": category("model") | {"axis": {"labelPadding": 12}},
            "color": words("model") | {"scale": scale, "legend": None},
            "tooltip": [words("model", "Model"), x.tooltip],
        },
        "layer": [*[interval(width=2.5)] * has_bars, dots],
    }
    better = "higher" if METRICS[metric].higher_is_better else "lower"
    bars = " and each bar its 95% interval" * has_bars
    reading = f"Each dot is a model's figure{bars}: {better} is better."
    return Drawing("standings", f"Models by {label(metric)}", reading, table, spec)


def estimates_table(key: str, estimates: Mapping[str, Estimate]) -> pl.DataFrame:
    rows = [(name, each.value, each.low, each.high) for name, each in estimates.items()]
    schema = {key: pl.String} | dict.fromkeys(("value", "low", "high"), pl.Float64)
    return pl.DataFrame(rows, schema=schema, orient="row")


def confusion(result: Comparison, model: str | None = None) -> Drawing:
    model = model or result.best
    table = _cells(result, model)
    classes = table["actual"].unique(maintain_order=True).to_list()
    numbered = len(classes) <= _MOST_NUMBERED
    axis = {"labelLimit": 90, "labelFontSize": 12 if numbered else 9}
    placed = {"scale": {"domain": classes}, "axis": axis}
    share = Axis("share", "Share of the actual class")
    shades = {"domain": [0, 1], "range": [WASH, ACCENT], "type": "sqrt", "interpolate": "rgb"}
    cells = {
        "mark": {"type": "rect", "stroke": "white", "strokeWidth": 2 * numbered},
        "encoding": {"color": {**quantity("share"), "scale": shades, "legend": None}},
    }
    spec = {
        "height": max(260, 36 * len(classes)) if numbered else 11 * len(classes) + 140,
        "encoding": {
            "x": category("predicted", "Predicted") | placed | {"axis": axis | _slant(classes)},
            "y": category("actual", "Actual") | placed,
            "tooltip": [
                words("actual", "Actual"),
                words("predicted", "Predicted"),
                Axis("rows", "Rows", ",.0f").tooltip,
                share.tooltip,
            ],
        },
        "transform": [{"filter": "true" if numbered else "datum.rows > 0"}],
        "layer": [cells, *[_COUNTS] * numbered],
    }
    reading = "Rows are what was true and columns what was predicted: the diagonal is right."
    if len(classes) < len(result.target.classes):
        reading = f"{reading[:-1]}, among the {len(classes)} largest classes."
    return Drawing("confusion", f"Confusion matrix of {model}", reading, table, spec)


_COUNTS: Spec = {
    "transform": [{"filter": "datum.rows > 0"}],
    "mark": "text",
    "encoding": {
        "text": {**quantity("rows"), "format": ",.0f"},
        "color": {"condition": {"test": "datum.share > 0.55", "value": "white"}, "value": INK},
    },
}


def _slant(classes: list[str]) -> Spec:
    return {"labelAngle": 0 if len(classes) <= 3 else -45 if len(classes) <= 20 else -90}


def _cells(result: Comparison, model: str) -> pl.DataFrame:
    if not result.target.classes:
        raise TenfoldError(
            f'"{result.target.name}" is a number, so there is no confusion matrix. '
            "Draw actual_against_predicted instead."
        )
    cells = result.confusion.filter(pl.col("model") == model).drop("model")
    if cells.is_empty():
        raise TenfoldError(f'There is no model "{model}". {suggestion(model, result.metrics)}')
    sizes = cells.group_by("actual", maintain_order=True).agg(pl.sum("rows"))
    largest = sizes.sort("rows", descending=True, maintain_order=True)["actual"][:_MOST_CLASSES]
    cells = cells.with_columns(share=pl.col("rows") / pl.sum("rows").over("actual"))
    return cells.filter(pl.col(side).is_in(largest.to_list()) for side in ("actual", "predicted"))
