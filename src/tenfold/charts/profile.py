"""A profile's charts."""

import polars as pl

from tenfold.charts.bars import LEGEND, NUMBERED, column_bars
from tenfold.charts.drawing import AMOUNT, Axis, Drawing, Gallery, Spec, category, quantity, words
from tenfold.charts.theme import ACCENT, CONTRAST, GREY, INK, PALETTE
from tenfold.errors import TenfoldError, counted
from tenfold.evaluation.phrases import percent
from tenfold.exploration.profiling import Profile
from tenfold.exploration.profiling.associations import REDUNDANT
from tenfold.exploration.profiling.groups import OTHERS
from tenfold.exploration.spellings import BLANK

_MOST_DISTRIBUTIONS = 300
_MOST_CROSSTABS = 9
_MOST_PAIRS = 10
_BAR_HEIGHT, _HISTOGRAM_HEIGHT = 19, 130
_ROWS = Axis("rows", "Rows", ",")
_TWO_LINES = {"labelExpr": r"split(datum.label, '\n')", "labelOffset": -6, "labelLimit": 170}


def distributions(result: Profile) -> Gallery:
    table = result.distributions
    if table.is_empty():
        raise TenfoldError("Every column is an identifier, text or empty. Show one with --keep.")
    reading = (
        "How many rows have each value. An orange bar gathers the far-out values beyond that "
        "end of the scale."
    )
    if table["column"].n_unique() > _MOST_DISTRIBUTIONS:
        reading += f" The first {_MOST_DISTRIBUTIONS} columns are drawn; the download has all."
    summaries = {row["column"]: row for row in result.columns.iter_rows(named=True)}
    panels = []
    for at, part in enumerate(table.partition_by("column")[:_MOST_DISTRIBUTIONS]):
        summary = summaries[part["column"][0]]
        spec = _value_bars(part) if part["low"].has_nulls() else _histogram(part, summary["kind"])
        spec["encoding"]["x"]["title"] = _caption(summary)
        panels.append(Drawing(f"distribution_{at}", summary["column"], reading, part, spec))
    return Gallery("distributions", "Distributions", reading, table, panels)


def _caption(summary: Spec) -> str:
    parts = [counted(summary["distinct"], "value")]
    parts += [counted(summary["outliers"], "outlier")] if summary["outliers"] else []
    parts += [f"{percent(summary['blank_share'])} blank"] if summary["blanks"] else []
    return " · ".join(parts)


def _tooltip() -> list[Spec]:
    return [words("value", "Value"), _ROWS.tooltip, Axis("share", "Share").tooltip]


def _histogram(part: pl.DataFrame, kind: str) -> Spec:
    ends = [part["low"][0], part["high"][-1]]
    x: Spec = {"field": "low", "type": "quantitative", "scale": {"domain": ends, "nice": False}}
    x["axis"] = {"tickCount": 4, "grid": False}
    if kind == "date":
        x |= {"type": "temporal", "scale": {"type": "utc"}}
    else:
        x["axis"]["format"] = "~s" if max(map(abs, ends)) >= 1e6 else "~r"
    color = {"condition": {"test": "datum.is_tail", "value": CONTRAST}, "value": ACCENT}
    y = _ROWS.encoding | {"title": None, "axis": {"format": ",d", "tickCount": 3, "tickMinStep": 1}}
    return {
        "height": _HISTOGRAM_HEIGHT,
        # The outline keeps a bar of a few rows in sight.
        "transform": [{"filter": "datum.rows > 0"}],
        "mark": {"type": "rect", "strokeWidth": 1, "fillOpacity": 0.75},
        "encoding": {
            "x": x,
            "x2": {"field": "high"},
            "y": y,
            "y2": {"datum": 0},
            "fill": color,
            "stroke": color,
            "tooltip": _tooltip(),
        },
    }


def _value_bars(part: pl.DataFrame) -> Spec:
    is_no_value = {"field": "value", "oneOf": [BLANK, OTHERS]}
    color = {"condition": {"test": is_no_value, "value": GREY}, "value": ACCENT}
    largest = float(part["share"].to_numpy().max())
    x = Axis("share", "", domain=(0, largest * 1.25)).encoding
    x["axis"] = {"labels": False, "grid": False}
    share = {"field": "share", "format": ".1%"}
    return {
        "height": _BAR_HEIGHT * part.height,
        "encoding": {
            "x": x,
            "y": category("value") | {"axis": {"labelLimit": 130}},
            "tooltip": _tooltip(),
        },
        "layer": [
            {"mark": {"type": "bar", "opacity": 0.85}, "encoding": {"color": color}},
            {"mark": {"type": "text", "align": "left", "dx": 4}, "encoding": {"text": share}},
        ],
    }


def _need_classes(result: Profile) -> None:
    if result.ranking.is_empty():
        raise TenfoldError("This profile compares no classes. Give it a target or a focus.")


def information_gain(result: Profile) -> Drawing:
    _need_classes(result)
    x = Axis("information_gain", "Information gain, in bits", AMOUNT)
    share = Axis("share_of_entropy", "Share of the uncertainty")
    chance = {"mark": {"type": "tick", "color": INK}, "encoding": {"x": quantity("by_chance")}}
    spec = column_bars(result.ranking, x, chance, share)
    reading = (
        "How much each column alone tells about a row's group. The black mark is what a random "
        "column with as many values would reach."
    )
    return Drawing("information_gain", "Which columns tell most", reading, result.ranking, spec)


def crosstabs(result: Profile) -> Gallery:
    _need_classes(result)
    is_pair = result.positive is not None
    # A legend has room for the target's name only twice.
    classes = [result.class_name(name) if is_pair else name for name in result.classes["class"]]
    named = pl.col("class").replace_strict(result.classes["class"], classes)
    reading = (
        "Where each of the two groups falls, on the columns that tell most."
        if is_pair
        else "How the rows of each value divide among the groups, on the columns that tell most."
    )
    panels = [
        Drawing(
            f"crosstab_{at}", part["column"][0], reading, part, _crosstab(part, classes, is_pair)
        )
        for at, part in enumerate(
            result.crosstab.with_columns(named).partition_by("column")[:_MOST_CROSSTABS]
        )
    ]
    return Gallery("crosstabs", "Column by column", reading, result.crosstab, panels)


def _crosstab(part: pl.DataFrame, classes: list[str], is_pair: bool) -> Spec:
    share, rate = Axis("share_of_class", "Share of the group"), Axis("rate", "Share of the value")
    scale = {"domain": classes, "range": [ACCENT, GREY] if is_pair else list(PALETTE)}
    legend = LEGEND | {"columns": 2, "labelLimit": 110, "symbolLimit": len(PALETTE)}
    labels = [words("value", "Value"), words("class", "Group")]
    encoding = {
        "x": share.encoding if is_pair else rate.encoding,
        "y": category("value") | {"axis": {"labelLimit": 130}},
        "color": category("class") | {"scale": scale, "legend": legend},
        "tooltip": [*labels, _ROWS.tooltip, share.tooltip, rate.tooltip],
    }
    order = {"order": {"field": "place"}}
    return {
        "height": max(60, 22 * part["value"].n_unique()),
        "transform": [NUMBERED],
        "mark": "bar",
        "encoding": encoding | ({"yOffset": category("class")} if is_pair else order),
    }


def associations(result: Profile) -> Drawing:
    table = result.pairs.drop_nulls("strength").head(_MOST_PAIRS)
    if table.is_empty():
        raise TenfoldError("No two columns can be compared. Give a table with more columns.")
    table = table.with_columns(pair=pl.format("{}\n{}", "a", "b"))
    x = Axis("strength", "Strength", ".2f", (0, 1))
    color = {"condition": {"test": "datum.redundant", "value": CONTRAST}, "value": ACCENT}
    spec = {
        "height": 34 * table.height,
        "mark": {"type": "bar", "opacity": 0.8, "height": {"band": 0.7}},
        "encoding": {
            "x": x.encoding | {"axis": {"format": ".1f", "tickCount": 5}},
            "y": category("pair") | {"axis": _TWO_LINES},
            "color": color,
            "tooltip": [words("a", "Column"), words("b", "Column "), x.tooltip],
        },
    }
    reading = (
        "The size of the correlation for two numbers, or else Cramér's V less what chance gives. "
        f"From {REDUNDANT} up, in orange, one of the two adds little."
    )
    return Drawing("associations", "The closest pairs", reading, table, spec)
