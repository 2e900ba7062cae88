"""The sections on how well the models predict, and how steadily."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from tenfold.charts import fit, ranking, standings
from tenfold.charts.lines import colors
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.phrases import figure, number, percent
from tenfold.metrics import METRICS, Estimate
from tenfold.report.blocks import (
    Block,
    Cell,
    Column,
    Listing,
    Row,
    Section,
    Shown,
    count,
    laid_out,
    spelled,
)
from tenfold.report.models import leading_metrics, metric_cell, model_cell

_CURVES = {
    "binary": [
        ("gains", ranking.gain),
        ("gains", ranking.lift),
        ("roc", ranking.roc),
        ("precision_recall", ranking.precision_recall),
        ("cost_curve", ranking.cost_curve),
        ("calibration", fit.calibration),
    ],
    "multiclass": [("overall_gain", ranking.overall_gain), ("calibration", fit.calibration)],
    "regression": [
        ("actual_against_predicted", fit.actual_against_predicted),
        ("residuals", fit.residuals),
    ],
}
_DECILES: Shown = {
    "decile": ("Decile", str),
    "rows": ("Rows", count),
    "positives": ("Positives", count),
    "response_rate": ("Rate", percent),
    "decile_lift": ("Lift", "{:.2f}".format),
    "gain": ("Gain so far", percent),
    "lift": ("Lift so far", "{:.2f}".format),
    "cutoff": ("Cutoff", number),
}
_FOLD_COUNTS = {"tp": "TP", "fp": "FP", "tn": "TN", "fn": "FN", "pass": "Pass", "fail": "Fail"}
_LIKELIHOODS = {"log_score": "Log score", "log_lift": "Log lift", "rmse": "RMSE"}
_SUMMARY_ROWS = 2
_MOST_FOLDS = 30
_FEWEST_IN_A_FOLD = 5
_MOST_CLASSES = 100


def performance_section(result: Comparison) -> Section:
    lead = ""
    if blocks := list(_curves(result)):
        pooled = "Curves pool the held-out rows of all folds. " * (_fold_count(result) > 1)
        lead = (
            f"{pooled}Point at a chart to read every model there; choose a model in the legend to "
            "see its 95% band."
        )
    blocks += _tables(result)
    return Section("performance", "Performance", "How well they predict", lead, blocks)


def reliability_section(result: Comparison) -> Section:
    listings = [_spread(result), _folds(result)] if _fold_count(result) > 1 else []
    blocks = [listing for listing in listings if listing.rows]
    lead = "Figures that change little from one fold to the next can be relied on for new rows."
    return Section("reliability", "Reliability", "How steady that is", lead, blocks)


def _curves(result: Comparison) -> Iterator[Block]:
    for curve, draw in _CURVES[result.task]:
        if curve in result.curves.available and not _is_baseline_alone(result, curve):
            yield draw(result)
    if result.learning_curve is not None:
        yield fit.learning_curve(result)


def _is_baseline_alone(result: Comparison, curve: str) -> bool:
    """The baseline always has probabilities, also beside models that give only labels."""
    return bool((getattr(result, curve)["model"] == result.predictions.baseline).all())


def _tables(result: Comparison) -> Iterator[Block]:
    is_ranked = result.task == "binary" and result.best in result.deciles["model"]
    if result.target.classes:
        yield standings.confusion(result)
    if is_ranked:
        yield _deciles(result)
    elif result.target.classes:
        yield _classes(result)


def _deciles(result: Comparison) -> Listing:
    own = result.deciles.filter(pl.col("model") == result.best)
    return Listing(
        "deciles",
        f"Deciles of {result.best}",
        f'The list in ten equal parts, best first, and the "{result.positive}" in each.',
        result.deciles,
        *laid_out(own, _DECILES),
        is_wide=False,
    )


def _classes(result: Comparison) -> Listing:
    own = result.per_class.filter(pl.col("model") == result.best)
    metrics = [name for name in ("precision", "recall", "f1") if name in own["metric"]]
    rows = []
    for part in own.partition_by("class")[:_MOST_CLASSES]:
        estimates = part.select("metric", "value", "low", "high").rows()
        found = {metric: Estimate(*figures) for metric, *figures in estimates}
        figures = [metric_cell(metric, found[metric]) for metric in metrics]
        rows.append(Row([Cell(part["class"][0]), Cell(count(part["rows"][0])), *figures]))
    return Listing(
        "per_class",
        f"{result.best}, class by class",
        "Precision is how often the class is right when predicted, and recall how often it is "
        "found when true.",
        own,
        [Column("Class", True), Column("Rows"), *(Column(METRICS[m].label) for m in metrics)],
        rows,
        is_wide=False,
    )


def _fold_count(result: Comparison) -> int:
    return int((result.folds["model"] == result.best).sum()) - _SUMMARY_ROWS


def _fold_columns(result: Comparison) -> Shown:
    counts = {name: (title, "{:,.1f}".format) for name, title in _FOLD_COUNTS.items()}
    spell = _rounded if result.target.classes else figure
    likelihoods = {name: (title, partial(spell, name)) for name, title in _LIKELIHOODS.items()}
    familiar = [name for name in leading_metrics(result) if name not in ("log_loss", "mdl")][:3]
    metrics = {name: (METRICS[name].label, partial(spell, name)) for name in familiar}
    wanted: Shown = {**metrics, **counts, **likelihoods}
    return {name: shown for name, shown in wanted.items() if name in result.folds.columns}


def _rounded(metric: str, value: float) -> str:
    """The baseline's figures differ between folds in the ninth decimal, which tells nothing."""
    return figure(metric, round(value, 4))


def _summaries(result: Comparison) -> pl.DataFrame:
    return result.folds.group_by("model", maintain_order=True).tail(_SUMMARY_ROWS)


def _spread(result: Comparison) -> Listing:
    shown, palette, table = _fold_columns(result), colors(result), _summaries(result)
    rows = []
    for name in result.metrics:
        mean, deviation = table.filter(pl.col("model") == name).to_dicts()
        cells = [
            Cell(spelled(mean[column], spelling), f"± {spelled(deviation[column], spelling)}")
            for column, (_, spelling) in shown.items()
        ]
        rows.append(Row([model_cell(name, palette), *cells], is_strong=name == result.best))
    return Listing(
        "fold_summary",
        f"Over {count(_fold_count(result))} folds",
        "The mean of the folds, and under it their standard deviation.",
        table,
        [Column("Model", True), *(Column(title) for title, _ in shown.values())],
        rows,
    )


def _folds(result: Comparison) -> Listing:
    # A fold of a few rows would tell of those customers.
    is_telling = pl.col("rows") >= _FEWEST_IN_A_FOLD
    is_early = pl.int_range(pl.len()).over("model") < min(_fold_count(result), _MOST_FOLDS)
    table = result.folds.filter(is_telling, is_early)
    shown: Shown = {"fold": ("Fold", str), "rows": ("Rows", count), **_fold_columns(result)}
    shown |= {name: (title, count) for name, title in _FOLD_COUNTS.items() if name in shown}
    own = table.filter(pl.col("model") == result.best)
    reading = "Each fold is measured on its own rows alone"
    if own.height < _fold_count(result):
        reading += f"; {own.height} of them are shown, and the workbook holds all"
    title = f"{result.best}, fold by fold"
    return Listing("folds", title, f"{reading}.", table, *laid_out(own, shown), is_folded=True)
