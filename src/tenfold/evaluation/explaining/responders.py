"""Who the positives are, compared with the rest."""

from typing import Any

import numpy as np
import polars as pl

from tenfold.evaluation.explaining.grouping import group_rows
from tenfold.evaluation.explaining.probing import slot_spans
from tenfold.learners.training import Training
from tenfold.tables import Target

_FIGURES = ("share", "share_of_positives", "share_of_rest", "rate", "lift")
_SCHEMA = pl.Schema({"column": pl.String, "value": pl.String} | dict.fromkeys(_FIGURES, pl.Float64))
_MOST_COLUMNS = 30


def responder_table(cases: Training, target: Target) -> pl.DataFrame:
    """The columns on which the two differ most come first, a date by its most telling part."""
    if target.task != "binary" or not cases.mean.all():
        return pl.DataFrame(schema=_SCHEMA)
    profiles = [
        max((_profile(cases, name, at) for at in span), key=_separation)
        for name, span in slot_spans(cases.schema).items()
    ]
    profiles.sort(key=lambda each: -_separation(each))
    return pl.concat(pl.DataFrame(each, _SCHEMA) for each in profiles[:_MOST_COLUMNS])


def _separation(profile: dict[str, Any]) -> float:
    """The variance of the lift, which counts a small group that responds far more."""
    return float(profile["share"] @ (profile["lift"] - 1) ** 2)


def _profile(cases: Training, name: str, at: int) -> dict[str, Any]:
    groups = group_rows(cases, at)
    cells = np.bincount(2 * groups.of_rows + cases.labels, cases.weights, 2 * len(groups.names))
    present = np.flatnonzero(cells.reshape(-1, 2).any(axis=1))
    rest, positives = cells.reshape(-1, 2)[present].T
    both = rest + positives
    rate = positives / both
    return {
        "column": [name] * len(present),
        "value": [groups.names[each] for each in present],
        "share": both / both.sum(),
        "share_of_positives": positives / positives.sum(),
        "share_of_rest": rest / rest.sum(),
        "rate": rate,
        "lift": rate / cases.mean[1],
    }
