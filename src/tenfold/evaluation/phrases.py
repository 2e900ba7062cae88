"""Figures as the terminal and the report spell them."""

import math

from tenfold.metrics import METRICS, Estimate

UNDEFINED = "–"
FAMILIAR = {
    "binary": ("auc", "accuracy"),
    "multiclass": ("accuracy", "auc"),
    "regression": ("rmse", "r2"),
}
"""For each task, the metrics that most readers know."""


def money(amount: float) -> str:
    if not math.isfinite(amount):
        return UNDEFINED
    whole = abs(amount) >= 100 or round(amount, 2) % 1 == 0
    return f"{amount:z,.{0 if whole else 2}f}"


def percent(share: float) -> str:
    return f"{share:.{0 if share in (0, 1) else 1 if share >= 0.01 else 2}%}"


def number(value: float) -> str:
    """Three decimals, or as many more or fewer as give about four telling digits."""
    if not math.isfinite(value):
        return UNDEFINED
    size = math.floor(math.log10(abs(value))) if abs(value) > 1e-7 else 0
    return f"{value:z,.{max(0, 3 - size) if size >= 0 else max(3, 1 - size)}f}"


def figure(metric: str, value: float) -> str:
    return money(value) if metric in ("profit", "mdl") else number(value)


def with_interval(metric: str, found: Estimate) -> str:
    value = figure(metric, found.value)
    if math.isnan(found.low):
        return value
    return f"{value} (95% interval {figure(metric, found.low)} to {figure(metric, found.high)})"


def label(metric: str) -> str:
    """A metric's name inside a sentence."""
    name = METRICS[metric].label
    is_ordinary = name[1:].islower() and metric != "brier"
    return name.lower() if is_ordinary else name
