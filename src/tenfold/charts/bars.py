"""The bar charts that several reports share."""

from collections.abc import Mapping

import polars as pl

from tenfold.charts.drawing import Axis, Spec, category, words
from tenfold.charts.theme import ACCENT

LEGEND = {"orient": "top", "symbolType": "square", "symbolStrokeWidth": 0, "offset": 6}
NUMBERED = {"window": [{"op": "row_number", "as": "place"}]}
_MOST_COLUMNS = 15


def column_bars(table: pl.DataFrame, x: Axis, over: Spec, *details: Axis) -> Spec:
    """A bar for each of the first columns that the table names, and a layer `over` them."""
    return {
        "height": 24 * min(table.height, _MOST_COLUMNS),
        "transform": [NUMBERED, {"filter": f"datum.place <= {_MOST_COLUMNS}"}],
        "encoding": {
            "x": x.encoding,
            "y": category("column") | {"axis": {"labelLimit": 180}},
            "tooltip": [words("column", "Column"), *(each.tooltip for each in (x, *details))],
        },
        "layer": [
            {"mark": {"type": "bar", "color": ACCENT, "opacity": 0.75, "height": {"band": 0.7}}},
            over,
        ],
    }


def paired_bars(table: pl.DataFrame, colors: Mapping[str, str], *details: Axis) -> Spec:
    """The `share` of each `group` that has each `value`. `colors` go by group."""
    x = Axis("share", "Share of the group")
    scale = {"domain": list(colors), "range": list(colors.values())}
    labels = [words("value", "Value"), words("group", "Group")]
    return {
        "height": max(80, 22 * table["value"].n_unique()),
        "mark": "bar",
        "encoding": {
            "x": x.encoding,
            "y": category("value") | {"axis": {"labelLimit": 165}},
            "yOffset": category("group"),
            "color": category("group") | {"scale": scale, "legend": LEGEND},
            "tooltip": [*labels, *(each.tooltip for each in (x, *details))],
        },
    }
