"""A chart as plain data, which a notebook, an image and a report all draw."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl

from tenfold.charts.theme import CONFIG

if TYPE_CHECKING:
    import altair as alt

Spec: TypeAlias = dict[str, Any]

TABLE = "table"
"""The name by which a spec refers to its drawing's table."""
TOOLTIPS = "tooltips"
"""The name of a layer that only catches the pointer. A report reads the curves in its legend."""
AMOUNT = ",.4~r"
"""The format of a number whose size is not known beforehand."""
_WIDTH, _PANEL_WIDTH, _PANELS_ACROSS = 560, 220, 3


@dataclass(frozen=True)
class Axis:
    """A column of numbers. `format` is in d3's notation."""

    field: str
    title: str
    format: str = ".1%"
    domain: tuple[float, float] | None = None
    zero: bool = True

    @property
    def encoding(self) -> Spec:
        scale = {"domain": list(self.domain)} if self.domain else {"zero": self.zero}
        axis = {"format": "~%" if self.format.endswith("%") else ",f", "tickCount": 5}
        return {**quantity(self.field), "title": self.title, "scale": scale, "axis": axis}

    @property
    def tooltip(self) -> Spec:
        return {**quantity(self.field), "title": self.title, "format": self.format}


@dataclass(frozen=True)
class Series:
    model: str
    color: str
    dashed: bool


@dataclass(frozen=True)
class Readout:
    """What a legend needs to give each model's `y` at any `x`."""

    x: Axis
    y: Axis
    series: tuple[Series, ...]
    rest: float
    """Where it reads while the pointer is elsewhere."""


@dataclass(frozen=True)
class Drawing:
    """A Vega-Lite spec and its table.

    A user's words are only ever values or titles. As field names or in expressions, Vega would
    interpret them.
    """

    name: str
    title: str
    reading: str
    """One sentence on how to read it."""
    table: pl.DataFrame
    spec: Spec
    """Without a width, it takes that of the place where it is shown."""
    readout: Readout | None = None

    def view(self, width: int = _WIDTH) -> Spec:
        """The spec with its title and data."""
        data = {"values": defined(self.table).to_dicts()}
        return {"title": self.title, "width": width, **self.spec, "data": data}

    def chart(self) -> "alt.TopLevelMixin":
        return _as_altair(self.view())


@dataclass(frozen=True)
class Gallery:
    """Small drawings that are read in the same way, and the one table behind them."""

    name: str
    title: str
    reading: str
    table: pl.DataFrame
    drawings: Sequence[Drawing]

    def chart(self) -> "alt.TopLevelMixin":
        panels = [drawing.view(_PANEL_WIDTH) for drawing in self.drawings]
        apart = {"scale": {"color": "independent", "yOffset": "independent"}}
        return _as_altair(
            {"title": self.title, "concat": panels, "columns": _PANELS_ACROSS, "resolve": apart}
        )


def _as_altair(view: Spec) -> "alt.TopLevelMixin":
    # Importing Altair takes longer than writing a whole report.
    import altair as alt

    chart = alt.Chart.from_dict({**view, "config": CONFIG})

    def displayed(*_: object, **__: object) -> Any:
        # Altair's own default has the notebook fetch its scripts from the web.
        with alt.renderers.enable("svg") if alt.renderers.active == "default" else nullcontext():
            return type(chart)._repr_mimebundle_(chart)

    vars(chart)["_repr_mimebundle_"] = displayed
    return chart


def defined(table: pl.DataFrame) -> pl.DataFrame:
    """JSON and spreadsheets have no infinity and no NaN."""
    floats = pl.selectors.float().as_expr()
    return table.with_columns(pl.when(floats.is_finite()).then(floats))


def quantity(field: str) -> Spec:
    return {"field": field, "type": "quantitative"}


def words(field: str, title: str | None = None) -> Spec:
    return {"field": field, "type": "nominal", "title": title}


def category(field: str, title: str | None = None) -> Spec:
    """Labels along an axis or in a legend, in the order of the table."""
    return words(field, title) | {"sort": None}


def interval(width: float, **style: object) -> Spec:
    """A level bar from `low` to `high`."""
    return {
        "mark": {"type": "rule", "strokeWidth": width, **style},
        "encoding": {"x": quantity("low"), "x2": {"field": "high"}},
    }


def span(column: pl.Series) -> tuple[float, float]:
    values = column.to_numpy()
    return float(values.min()), float(values.max())
