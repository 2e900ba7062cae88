"""The strongest rules as a graph: from items on the left, through a rule, to items on the right."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

import polars as pl

from tenfold.charts.drawing import Drawing, Spec, quantity, words
from tenfold.charts.patterns import LIFT_COLOR, RULE_COLUMNS, RULE_TOOLTIP
from tenfold.charts.patterns_frame import Patterns
from tenfold.charts.theme import GREY, INK

_RULES, _MOST_NODES, _ROW_HEIGHT = 20, 40, 22
_LINK_WIDTH, _LETTER_WIDTH, _WIDEST_LABEL, _LABEL_GAP = 150, 8, 420, 10
_SWEEPS = 4


def rule_graph(patterns: Patterns) -> Drawing:
    patterns.check(rules=True)
    rows = patterns.best(_RULES, "lift", "confidence", "count")
    table = patterns.as_text(rows).select(RULE_COLUMNS)
    left, right = _sides(patterns, rows, table)
    levels = _untangled(left, right)
    table = table.head(len(levels)).with_columns(y=pl.Series(levels))
    before, after = _Ends(left, levels), _Ends(right, levels)
    start, middle, end = (before.room + links * _LINK_WIDTH for links in range(3))
    table = table.with_columns(x=middle)
    spec = {
        "width": end + after.room,
        "height": _ROW_HEIGHT * max(3, len(levels), len(before.levels), len(after.levels)),
        "layer": [
            {"data": {"values": before.lines(start, middle) + after.lines(end, middle)}, **_LINES},
            before.layer(start, "right"),
            after.layer(end, "left"),
            _DOTS,
        ],
    }
    way = (
        "what came before to what came after"
        if patterns.are_ordered
        else "items to what goes with them"
    )
    reading = (
        f"Each dot is one of the {len(levels)} rules with the highest lift, and leads from {way}. "
        "Larger dots have more support."
    )
    return Drawing("rule_graph", "The strongest rules", reading, table, spec)


def _sides(
    patterns: Patterns, rows: pl.Series, text: pl.DataFrame
) -> tuple[list[list[str]], list[list[str]]]:
    """The nodes of each rule that there is room for. A sequence is one node, to keep its order."""
    rules = patterns.frame[rows]
    left, right = (rules[name] for name in patterns.lists)
    if patterns.are_ordered:
        left = text["antecedent"].reshape((-1, 1))
    before, after = ([list(map(str, items)) for items in side.to_list()] for side in (left, right))
    while len(before) > 1 and len({item for items in before for item in items}) > _MOST_NODES:
        del before[-1], after[-1]
    return before, after


def _spread(pulls: Sequence[object]) -> list[float]:
    """Even heights between 0 and 1, in the order of the pulls."""
    return ((pl.Series(pulls).rank("ordinal") - 0.5) / len(pulls)).to_list()


class _Ends:
    """One side's nodes, each as near as it can be to the middle of its rules."""

    def __init__(self, nodes: Sequence[Sequence[str]], rule_levels: Sequence[float]) -> None:
        self._rules: dict[str, list[float]] = defaultdict(list)
        for names, level in zip(nodes, rule_levels, strict=True):
            for name in names:
                self._rules[name].append(level)
        pulls = [mean(levels) for levels in self._rules.values()]
        self.levels = dict(zip(self._rules, _spread(pulls), strict=True))

    @property
    def room(self) -> int:
        longest = max(map(len, self.levels), default=0)
        return min(_WIDEST_LABEL, _LETTER_WIDTH * longest) + _LABEL_GAP

    def lines(self, x: int, middle: int) -> list[Spec]:
        return [
            {"x": x, "y": self.levels[name], "x2": middle, "y2": level}
            for name, levels in self._rules.items()
            for level in levels
        ]

    def layer(self, x: int, align: str) -> Spec:
        text = {"type": "text", "align": align, "dx": 7 if align == "left" else -7}
        return {
            "data": {"values": [{"x": x, "y": y, "name": name} for name, y in self.levels.items()]},
            "encoding": {**_PLACE, "tooltip": words("name")},
            "layer": [
                {"mark": {"type": "square", "size": 30, "color": INK, "opacity": 1}},
                {
                    "mark": text | {"limit": _WIDEST_LABEL},
                    "encoding": {"text": words("name")},
                },
            ],
        }


def _untangled(left: Sequence[Sequence[str]], right: Sequence[Sequence[str]]) -> list[float]:
    """The height of each rule. Rules and nodes move toward each other by turns."""
    levels = _spread([min(names, default="") for names in right])
    for _ in range(_SWEEPS):
        pulls = [0.0] * len(levels)
        for side in (left, right):
            nodes = _Ends(side, levels).levels
            for rule, names in enumerate(side):
                pulls[rule] += mean([nodes[name] for name in names] or [0.5])
        levels = _spread(pulls)
    return levels


_UNIT: Spec = {"scale": {"domain": [0, 1], "nice": False}, "axis": None}
_PLACE: Spec = {"x": quantity("x") | {"scale": None, "axis": None}, "y": quantity("y") | _UNIT}
_LINES: Spec = {
    "mark": {"type": "rule", "color": GREY, "opacity": 0.6},
    "encoding": {**_PLACE, "x2": {"field": "x2"}, "y2": {"field": "y2"}},
}
_DOTS: Spec = {
    "mark": {"type": "circle", "opacity": 1},
    "encoding": {
        **_PLACE,
        "color": LIFT_COLOR,
        "size": quantity("support") | {"scale": {"range": [40, 300]}, "legend": None},
        "tooltip": RULE_TOOLTIP,
    },
}
