"""A comparison as strict JSON."""

from dataclasses import asdict
from typing import Any

import polars as pl

from tenfold.decisions import costs_in_words
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.plain import plain


def as_data(result: Comparison) -> dict[str, Any]:
    decision, trained = result.decision, result.trained
    reach = decision and {"contacts": decision.contacts, "responses": decision.responses}
    data: dict[str, Any] = plain(
        {
            "source": result.source,
            "task": result.task,
            "target": result.target.name,
            "positive": result.positive,
            "classes": result.classes,
            "rows": result.rows,
            "rows_read": result.rows_read,
            "features": result.features,
            "set_aside": result.set_aside,
            "split": result.split,
            "metric": result.metric,
            "models": [_model(result, name) for name in (*result.metrics, *result.failures)],
            "differences": result.differences,
            "best": result.best,
            "blend": (trained and trained.blend) or None,
            "importance": result.explanation and result.explanation.importance,
            "final_metrics": result.final_metrics,
            "time_order": result.time_order,
            "selection_rates": result.selection_rates,
            "payoff": result.payoff,
            "costs_in_words": costs_in_words(result.payoff, result.target),
            "decision": decision and _applying(plain(decision) | reach),
            "recommendation": result.recommendation,
            "folds": result.folds,
            "learning_curve": result.learning_curve,
            "notices": result.notices,
            "seed": result.seed,
        }
    )
    return data


def _applying(decision: dict[str, Any]) -> dict[str, Any]:
    """A decision holds a profit or a cost, whichever its payoff gives."""
    absent = [name for name in ("profit", "cost") if decision[name] is None]
    return {name: value for name, value in decision.items() if name not in absent}


def _model(result: Comparison, name: str) -> dict[str, Any]:
    if name in result.failures:
        return {"name": name, "metrics": {}, "gains": [], "failure": result.failures[name]}
    own = pl.col("model") == name
    model: dict[str, Any] = {"name": name, "metrics": result.metrics[name], "gains": []}
    if "gains" in result.curves.available:
        is_decile = (pl.col("share") * 100).round() % 10 == 0
        gains = result.gains.filter(own, is_decile, pl.col("share") > 0)
        model["gains"] = gains.select("share", "gain", "lift", "cutoff", "low", "high")
    if result.target.classes:
        model["confusion"] = result.confusion.filter(own).drop("model")
    if result.task == "multiclass":
        model["per_class"] = result.per_class.filter(own).drop("model")
    length = result.description_lengths.get(name)
    return model | (asdict(length) if length else {})
