"""Segments: their sizes, where they lie, and what sets them apart."""

from itertools import cycle, islice

import polars as pl

from tenfold.charts.bars import LEGEND, paired_bars
from tenfold.charts.drawing import Axis, Drawing, Gallery, Spec, category, quantity, words
from tenfold.charts.theme import ACCENT, CONTRAST, GREY, INK, PALETTE
from tenfold.errors import TenfoldError
from tenfold.exploration.segments import Segmentation

_MOST_COLUMNS, _MOST_PANELS, _MOST_TRAITS = 15, 9, 3
_PALE = "#c3c9d1"
_SEGMENT = words("segment", "Segment")


def colors(result: Segmentation) -> list[str]:
    return list(islice(cycle(PALETTE), result.count))


def sizes(result: Segmentation) -> Drawing:
    table = result.segments.select("segment", "name", "rows", "share")
    x = Axis("share", "Share of the rows")
    spec = {
        "height": max(280, 18 * result.count),
        "mark": {"type": "bar", "height": {"band": 0.7}},
        "encoding": {
            "x": x.encoding,
            "y": category("segment", "Segment"),
            "color": _color(result) | {"legend": None},
            "tooltip": [
                _SEGMENT,
                words("name", "Name"),
                Axis("rows", "Rows", ",").tooltip,
                x.tooltip,
            ],
        },
    }
    reading = "Each segment's share of the rows."
    return Drawing("segment_sizes", "How large they are", reading, table, spec)


def layout(result: Segmentation) -> Drawing:
    share = Axis("share", "Share of the rows", ".2%")
    bare = {"axis": {"labels": False, "grid": False}, "scale": {"nice": False, "padding": 12}}
    spec = {
        "height": 260,
        "mark": {"type": "circle", "opacity": 0.7},
        "encoding": {
            "x": quantity("x") | bare | {"title": "First principal component"},
            "y": quantity("y") | bare | {"title": "Second"},
            "size": quantity("share") | {"scale": {"range": [8, 300]}, "legend": None},
            "color": _color(result),
            "tooltip": [_SEGMENT, share.tooltip],
        },
    }
    reading = (
        "The rows from the side that spreads them most, with larger dots for more rows; segments "
        "that overlap here may part in another direction."
    )
    return Drawing("segment_map", "Where they lie", reading, result.map, spec)


def traits(result: Segmentation) -> Drawing:
    shown = _telling_columns(result)[:_MOST_COLUMNS]
    table = pl.concat(result.traits.filter(pl.col("column") == name) for name in shown)
    sides = {"higher": CONTRAST, "lower": ACCENT, "different": GREY}
    leaning, clear = pl.col("leaning"), pl.col("strength") / 2
    higher, lower, different = map(pl.lit, sides)
    side = pl.when(leaning > clear).then(higher).when(leaning < -clear).then(lower)
    table = table.with_columns(side=side.otherwise(different))
    cells = {
        "mark": {"type": "rect", "stroke": "white", "strokeWidth": 2},
        "encoding": {
            "color": category("side")
            | {"scale": {"domain": list(sides), "range": list(sides.values())}, "legend": LEGEND},
            "opacity": quantity("strength")
            | {"scale": {"domain": [0, 1], "range": [0.03, 0.7]}, "legend": None},
        },
    }
    # No wider than its text needs, so that a phone shows several segments.
    cell = min(140, 24 + 7 * max(4, *map(len, table["typical"])))
    figures = {
        "mark": {"type": "text", "color": INK, "limit": cell - 6},
        "encoding": {"text": words("typical")},
    }
    spec = {
        "width": cell * result.count,
        "height": 28 * len(shown),
        "encoding": {
            "x": _SEGMENT | {"axis": {"orient": "top", "labelAngle": 0}},
            "y": category("column"),
            "tooltip": [_SEGMENT, words("evidence", "Trait")],
        },
        "layer": [cells, figures],
    }
    reading = (
        "Each segment's median or commonest value; the deeper the colour, the more the column "
        "sets it apart from the other rows."
    )
    return Drawing("segment_traits", "Side by side", reading, table, spec)


def contrasts(result: Segmentation, segment: int) -> Gallery:
    """One segment beside the other rows, on the columns that set it apart most."""
    if result.count == 1:
        raise TenfoldError("All rows are in one segment, so none stands apart. Give segments=K.")
    if segment not in range(1, result.count + 1):
        raise TenfoldError(f"There is no segment {segment!r}. Give one from 1 to {result.count}.")
    own = pl.col("segment") == segment
    names = result.traits.filter(own)["column"].head(_MOST_TRAITS)
    found = result.segments.row(segment - 1, named=True)
    sides = {f"segment {segment}": own, "the rest": ~own}
    shades = dict(zip(sides, [colors(result)[segment - 1], _PALE], strict=True))
    panels = []
    for at, name in enumerate(names):
        counts = result.distributions.filter(pl.col("column") == name)
        table = pl.concat(_shares(counts.filter(rows), side) for side, rows in sides.items())
        panels.append(
            Drawing(f"segment_{segment}_{at}", name, "", table, paired_bars(table, shades))
        )
    title = f"Segment {segment} ({found['share']:.0%}): {found['name']}"
    whole = pl.concat(panel.table for panel in panels)
    return Gallery(f"segment_{segment}", title, found["description"], whole, panels)


def columns(result: Segmentation) -> Gallery:
    reading = "Which segments the rows with each value are in, for the columns that tell most."
    x, panels = Axis("rows", "Rows", ","), []
    for at, name in enumerate(_telling_columns(result)[:_MOST_PANELS]):
        table = result.distributions.filter(pl.col("column") == name)
        encoding = {
            "x": x.encoding | {"axis": {"format": "~s", "tickCount": 4}},
            "y": category("value"),
            "color": _color(result),
            "order": quantity("segment"),
            "tooltip": [words("value", "Value"), _SEGMENT, x.tooltip],
        }
        height = max(80, 20 * table["value"].n_unique())
        spec = {"height": height, "mark": "bar", "encoding": encoding}
        panels.append(Drawing(f"column_{at}", name, reading, table, spec))
    return Gallery("segment_columns", "Column by column", reading, result.distributions, panels)


def _color(result: Segmentation) -> Spec:
    scale = {"domain": list(range(1, result.count + 1)), "range": colors(result)}
    return words("segment") | {"scale": scale, "legend": LEGEND | {"columns": 6}}


def _telling_columns(result: Segmentation) -> list[str]:
    """Every segment's strongest column comes before any segment's second."""
    ranked = result.traits.with_columns(place=pl.int_range(pl.len()).over("segment"))
    ordered = ranked.sort("place", "strength", descending=[False, True], maintain_order=True)
    return ordered["column"].unique(maintain_order=True).to_list()


def _shares(counts: pl.DataFrame, group: str) -> pl.DataFrame:
    totals = counts.group_by("column", "value", maintain_order=True).agg(pl.col("rows").sum())
    return totals.with_columns(group=pl.lit(group), share=pl.col("rows") / pl.col("rows").sum())
