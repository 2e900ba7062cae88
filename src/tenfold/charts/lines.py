"""One line for each model, with the band of the model in focus."""

from collections.abc import Sequence

import polars as pl

from tenfold.charts.drawing import TOOLTIPS, Axis, Drawing, Readout, Series, Spec, quantity, words
from tenfold.charts.theme import GREY, MUTED, PALETTE, model_colors
from tenfold.evaluation.comparison import Comparison

IN_FOCUS = "datum.model === focus"
_HEIGHT = 260
_DASHES = [5, 4]


def colors(result: Comparison) -> dict[str, str]:
    """The models that charts show: the best, as many as there are colours, and the baseline."""
    baseline = result.predictions.baseline
    rivals = [name for name in result.metrics if name != baseline]
    shown = model_colors([*rivals[: len(PALETTE)], baseline], baseline)
    # The first is in focus, and the baseline may be the best.
    return {result.best: shown[result.best]} | shown


def model_lines(
    result: Comparison,
    table: pl.DataFrame,
    *,
    name: str,
    title: str,
    reading: str,
    x: Axis,
    y: Axis,
    rest: float,
    under: Sequence[Spec] = (),
    over: Sequence[Spec] = (),
    points: bool = False,
) -> Drawing:
    """`under` and `over` are further layers, which share the axes."""
    palette, present = colors(result), set(table["model"].unique())
    baseline = result.predictions.baseline
    series = tuple(Series(m, color, m == baseline) for m, color in palette.items() if m in present)
    # The best model's line is drawn last, on top.
    table = pl.concat(table.filter(pl.col("model") == each.model) for each in reversed(series))
    color = _color(series)
    band = [_band(color)] if "low" in table.columns else []
    dots = [{"mark": {"type": "circle", "size": 22}, "encoding": {"color": color}}] * points
    spec = {
        "height": _HEIGHT,
        "params": [
            {"name": "focus", "value": series[0].model},
            {"name": "baseline", "value": baseline},
        ],
        "encoding": {"x": x.encoding, "y": y.encoding},
        "layer": [*band, *under, _lines(color), *dots, *over, _tooltips(x, y)],
    }
    return Drawing(name, title, reading, table, spec, Readout(x, y, series, rest))


def guide(x: Axis, y: Axis, corners: Sequence[tuple[float, float]]) -> Spec:
    """A dotted line to compare the models with."""
    return {
        "data": {"values": [{x.field: across, y.field: up} for across, up in corners]},
        "mark": {"type": "line", "color": MUTED, "strokeWidth": 1, "strokeDash": [2, 3]},
    }


def zero_line() -> Spec:
    return {
        "data": {"values": [{}]},
        "mark": {"type": "rule", "color": GREY},
        "encoding": {"x": {"value": 0}, "x2": {"value": "width"}, "y": {"datum": 0}},
    }


def _color(series: Sequence[Series]) -> Spec:
    scale = {"domain": [each.model for each in series], "range": [each.color for each in series]}
    return words("model") | {"scale": scale}


def _band(color: Spec) -> Spec:
    return {
        "transform": [{"filter": IN_FOCUS}],
        "mark": {"type": "area", "opacity": 0.16, "clip": True},
        "encoding": {"y": quantity("low"), "y2": {"field": "high"}, "color": color},
    }


def _lines(color: Spec) -> Spec:
    def unless(test: str, then: object, otherwise: object) -> Spec:
        return {"condition": {"test": test, "value": then}, "value": otherwise}

    return {
        # The table's own order keeps the upright steps of a curve the right way round.
        "mark": {"type": "line", "order": False, "strokeJoin": "round"},
        "encoding": {
            "color": color,
            "strokeWidth": unless(IN_FOCUS, 2.8, 1.3),
            "strokeDash": unless("datum.model === baseline", _DASHES, [1, 0]),
        },
    }


def _tooltips(x: Axis, y: Axis) -> Spec:
    return {
        "name": TOOLTIPS,
        "mark": {"type": "circle", "opacity": 0, "size": 80},
        "encoding": {"tooltip": [words("model", "Model"), x.tooltip, y.tooltip]},
    }
