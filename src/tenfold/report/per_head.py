"""The curves that the page's payoff arithmetic runs on: amounts per head at each depth."""

from typing import Any

import numpy as np
import polars as pl

from tenfold.charts.lines import colors
from tenfold.evaluation.comparison import Comparison
from tenfold.report.page import columns_of

_FEWEST_RESPONDERS = 5
_SLACK = 1e-9


def per_head_curves(result: Comparison) -> list[dict[str, Any]]:
    return [{"model": name, **columns_of(_curve(result, name))} for name in colors(result)]


def is_per_row(result: Comparison) -> bool:
    return result.stakes.offered is not None and result.stakes.offered.per_row


def is_on_curve(result: Comparison) -> bool:
    campaign = result.stakes.terms.campaign
    return not (campaign and campaign.budgets_by_row)


def _curve(result: Comparison, model: str) -> pl.DataFrame:
    curve = result.money.filter(pl.col("model") == model)
    curve = curve.select("share", "cutoff", "positives", "revenue", "cost", "margin")
    share = result.decision.share if result.decision else None
    parts = [curve]
    if model == result.best and share and share < 1 and is_on_curve(result):
        point, gap = _recommended(result, curve, share), pl.col("share") - share
        parts = [
            curve.filter(gap < -_SLACK).vstack(point),
            point.vstack(curve.filter(gap > _SLACK)),
        ]
    if is_per_row(result):
        responders = result.predictions.count_rows(result.predictions.actual == 1)
        least = _FEWEST_RESPONDERS * curve["positives"][-1] / responders
        parts = [_coarse(part, least) for part in parts]
    return pl.concat(parts).unique("share", maintain_order=True)


def _recommended(result: Comparison, curve: pl.DataFrame, share: float) -> pl.DataFrame:
    """The recommended list as a point of the curve, so that both give the same figures."""
    point = {
        "share": share,
        "cutoff": result.actions[result.best].cutoff,
        **result.selected_per_head,
        "margin": np.interp(share, curve["share"], curve["margin"].to_numpy()),
    }
    return pl.DataFrame([point], schema=dict.fromkeys(point, pl.Float64))


def _coarse(curve: pl.DataFrame, least: float) -> pl.DataFrame:
    """Steps of at least so many positives. A finer one would show what one customer spent."""
    positives, kept = curve["positives"].to_list(), [0]
    for at, reached in enumerate(positives):
        if min(reached - positives[kept[-1]], positives[-1] - reached) >= least - _SLACK:
            kept.append(at)
    return curve[[*kept, curve.height - 1]]
