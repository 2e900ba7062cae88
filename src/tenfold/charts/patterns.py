"""Charts of itemsets, sequences and rules, whose size does not grow with the table's."""

import polars as pl

from tenfold.charts.drawing import AMOUNT, Axis, Drawing, Spec, category, quantity, words
from tenfold.charts.patterns_frame import SIDES, Patterns
from tenfold.charts.theme import ACCENT

_ACROSS, _DOWN = 60, 30
_BARS, _BAR_HEIGHT = 15, 34
_COUNT = Axis("count", "Count", ",")
_SUPPORT = Axis("support", "Support", ".3~%")
_CONFIDENCE = Axis("confidence", "Confidence", zero=False)

LIFT_COLOR: Spec = {
    **quantity("lift"),
    "title": "Lift",
    "scale": {"type": "log", "range": ["#9ccbe8", "#12314f"], "interpolate": "lab"},
    "legend": {"orient": "bottom", "format": ",.3~r", "gradientThickness": 8, "tickCount": 3},
}
RULE_TOOLTIP = [
    words("antecedent", "If"),
    words("consequent", "Then"),
    _COUNT.tooltip,
    _SUPPORT.tooltip,
    _CONFIDENCE.tooltip,
    Axis("lift", "Lift", AMOUNT).tooltip,
]
RULE_COLUMNS = (*SIDES, "count", "support", "confidence", "lift")


def support_confidence(patterns: Patterns) -> Drawing:
    patterns.check(rules=True)
    measures = patterns.frame.select("support", "confidence", "lift").with_row_index()
    grid = [_cell(pl.col("support").log(), _ACROSS), _cell(pl.col("confidence"), _DOWN)]
    spots = (
        measures.group_by(grid if measures.height > _ACROSS * _DOWN else ["support", "confidence"])
        .agg(pl.col("index").get(pl.col("lift").arg_max().fill_null(0)), rules=pl.len())
        .sort("index")
    )
    table = patterns.as_text(spots["index"]).select(RULE_COLUMNS).with_columns(spots["rules"])
    across = {"type": "log", "nice": False, "padding": 12}
    spec = {
        "height": 340,
        "mark": {"type": "circle", "size": 60, "opacity": 0.9},
        "encoding": {
            "x": _SUPPORT.encoding
            | {"scale": across, "axis": {"format": "~%", "labelOverlap": True}},
            "y": _CONFIDENCE.encoding,
            "color": LIFT_COLOR,
            "tooltip": [*RULE_TOOLTIP, Axis("rules", "Rules at this spot", ",").tooltip],
        },
    }
    reading = (
        "Rules to the right are more common, higher ones hold more often, darker ones lift more."
    )
    if spots.height < measures.height:
        reading += " Where several meet, the dot is the one with the highest lift."
    table = table.sort("lift", maintain_order=True)
    return Drawing("support_confidence", "Support and confidence", reading, table, spec)


def most_frequent(patterns: Patterns) -> Drawing:
    patterns.check(rules=False)
    [name], is_long = patterns.lists, patterns.lengths > 1
    counts = patterns.frame.select("count").with_row_index()
    counts = counts.filter(is_long) if is_long.any() else counts
    rows = counts.sort("count", descending=True, maintain_order=True)["index"].head(_BARS)
    table = patterns.as_text(rows).select(name, "count", "support")
    label = {"type": "text", "align": "left", "x": 0, "dy": -10, "limit": {"expr": "width"}}
    spec = {
        "height": _BAR_HEIGHT * table.height,
        "encoding": {
            "y": category(name) | {"axis": None},
            "tooltip": [words(name, "Items"), _COUNT.tooltip, _SUPPORT.tooltip],
        },
        "layer": [
            {
                "mark": {"type": "bar", "color": ACCENT, "size": 10, "yOffset": 4},
                "encoding": {"x": _SUPPORT.encoding},
            },
            {"mark": label, "encoding": {"text": words(name)}},
        ],
    }
    reading = "The share of the data that holds each."
    if is_long.any() and not is_long.all():
        reading += " Single items are left out."
    return Drawing("most_frequent", f"The most frequent {patterns.noun}s", reading, table, spec)


def by_length(patterns: Patterns) -> Drawing:
    patterns.check(rules=False)
    table = patterns.lengths.alias("length").value_counts(name="patterns").sort("length")
    number = Axis("patterns", f"{patterns.noun.capitalize()}s", ",").encoding
    number["axis"]["tickMinStep"] = 1
    items = {"field": "length", "type": "ordinal", "title": "Items"}
    spec = {
        "height": 200,
        "mark": {"type": "bar", "color": ACCENT},
        "encoding": {
            "x": items | {"axis": {"labelAngle": 0, "labelOverlap": True}},
            "y": number,
            "tooltip": [items, Axis("patterns", number["title"], ",").tooltip],
        },
    }
    reading = f"How many {patterns.noun}s have each number of items."
    return Drawing("by_length", "By length", reading, table, spec)


def _cell(values: pl.Expr, cells: int) -> pl.Expr:
    share = (values - values.min()) / (values.max() - values.min())
    return (share.fill_nan(0) * cells).round()
