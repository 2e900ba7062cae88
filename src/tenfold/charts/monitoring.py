"""A new table beside the training table, and real outcomes beside the forecast."""

import polars as pl

from tenfold.charts.bars import LEGEND, paired_bars
from tenfold.charts.drawing import (
    AMOUNT,
    Axis,
    Drawing,
    Gallery,
    Spec,
    category,
    quantity,
    span,
    words,
)
from tenfold.charts.lines import guide
from tenfold.charts.ranking import DEPTH
from tenfold.charts.theme import ACCENT, CONTRAST, GREY, INK
from tenfold.evaluation.monitoring import Monitoring
from tenfold.evaluation.monitoring.drift import OTHERS, Drift
from tenfold.evaluation.monitoring.result import bin_table
from tenfold.evaluation.monitoring.wording import index

_MOST_BARS, _MOST_PANELS, _MOST_BINS = 20, 12, 14


def drift(result: Monitoring) -> Drawing:
    table = result.drift.head(_MOST_BARS)
    x = Axis("psi", "Population stability index", ".3f")
    color = {"condition": {"test": "datum.status === 'alert'", "value": CONTRAST}, "value": ACCENT}
    bars = {
        "mark": {"type": "bar", "opacity": 0.85, "height": {"band": 0.7}},
        "encoding": {
            "x": x.encoding | {"scale": {"type": "sqrt"}, "axis": {"format": "~r", "tickCount": 5}},
            "y": category("column"),
            "color": color,
            "tooltip": [words("column", "Column"), x.tooltip, words("status", "Status")],
        },
    }
    limit = {
        "data": {"values": [{"psi": min(result.max_psi, 10)}]},
        "mark": {"type": "rule", "color": INK, "strokeDash": [2, 3]},
        "encoding": {"x": quantity("psi")},
    }
    reading = (
        "How far each column has moved from the training table. Alerts are orange: past the "
        "dotted line, and explained neither by chance nor by the passing of time."
    )
    spec = {"height": max(240, 22 * table.height), "layer": [bars, limit]}
    return Drawing("drift", "Drift by column", reading, table, spec)


def score(result: Monitoring) -> Drawing:
    title = f"The score: {result.score.name}"
    reading = f"What the model says of these rows; PSI {index(result.score.shares.psi)}."
    return _paired("score_drift", title, reading, result.score)


def columns(result: Monitoring) -> Gallery:
    reading = "The columns that have moved most: these rows beside the training rows."
    panels = [
        _paired(f"column_{at}", f"{each.name}: PSI {index(each.shares.psi)}", reading, each)
        for at, each in enumerate(result.columns[:_MOST_PANELS])
    ]
    return Gallery("column_drift", "Column by column", reading, result.bins, panels)


def _paired(name: str, title: str, reading: str, found: Drift) -> Drawing:
    bins = bin_table(found)
    if bins.height > _MOST_BINS:
        is_shown = pl.col("psi").rank("ordinal", descending=True) < _MOST_BINS
        bins = bins.with_columns(bin=pl.when(is_shown).then("bin").otherwise(pl.lit(OTHERS)))
    bins = bins.group_by(value="bin", maintain_order=True).agg(pl.sum("training", "now"))
    table = bins.unpivot(index="value", variable_name="group", value_name="share")
    colors = {"training": GREY, "now": CONTRAST if found.status == "alert" else ACCENT}
    spec = paired_bars(table, colors)
    return Drawing(name, title, reading, table, spec)


def lift(result: Monitoring) -> Drawing:
    table = result.gains.with_columns(pl.col("low", "high") / pl.col("share"))
    y, sides = Axis("lift", "Lift", ".2f"), table["side"].unique(maintain_order=True).to_list()
    scale = {"domain": sides, "range": [ACCENT, GREY]}
    color = category("side") | {"scale": scale, "legend": LEGEND}
    reading = (
        f'How many times more "{result.model.target.positive}" the top of the list holds than a '
        "random pick, with 95% bands."
    )
    spec = _banded(DEPTH, y, {"color": color})
    title = "Real lift and its forecast" if len(sides) > 1 else "Real lift"
    return Drawing("real_lift", title, reading, table, spec)


def calibration(result: Monitoring) -> Drawing:
    table, target = result.calibration, result.model.target
    x, y = Axis("predicted", "Predicted probability"), Axis("observed", "Observed share")
    if not target.classes:
        x = Axis("predicted", f"Predicted {target.name}", AMOUNT, zero=False)
        y = Axis("observed", f"Actual {target.name}", AMOUNT, zero=False)
    spec = _banded(x, y, {"color": {"value": ACCENT}})
    spec["layer"].append(guide(x, y, [(end, end) for end in span(table["predicted"])]))
    reading = "Rows are grouped by their prediction: on the dotted line, it means what it says."
    return Drawing("real_calibration", "Calibration", reading, table, spec)


def _banded(x: Axis, y: Axis, color: Spec) -> Spec:
    band = {"y": quantity("low"), "y2": {"field": "high"}, **color}
    dots = {"tooltip": [x.tooltip, y.tooltip], **color}
    return {
        "height": 260,
        "encoding": {"x": x.encoding, "y": y.encoding},
        "layer": [
            {"mark": {"type": "area", "opacity": 0.16}, "encoding": band},
            {"mark": {"type": "line", "strokeWidth": 2.4}, "encoding": color},
            {"mark": {"type": "circle", "size": 26}, "encoding": dots},
        ],
    }
