"""The section that compares the models."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import polars as pl

from tenfold.charts import standings
from tenfold.charts.lines import colors
from tenfold.charts.standings import estimates_table
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.phrases import figure, label
from tenfold.metrics import METRICS, Estimate
from tenfold.metrics.estimate import LEVEL
from tenfold.report.blocks import (
    Block,
    Cell,
    Column,
    Listing,
    Row,
    Section,
    Shown,
    count,
    estimate_cell,
    laid_out,
    spelled,
)

_USUAL = {
    "binary": ("auc", "average_precision", "log_loss", "precision", "recall", "accuracy"),
    "multiclass": ("accuracy", "log_loss", "auc", "f1", "kappa"),
    "regression": ("rmse", "mae", "r2"),
}
_MOST_METRICS = 7
_TESTS = {
    "corrected_t": "the corrected resampled t-test",
    "paired_t": "the plain paired t-test",
    "delong": "DeLong's test",
    "mcnemar": "McNemar's test",
    "paired_rows": "a paired test on the rows",
}
_MODEL = Column("Model", is_text=True)


def models_section(result: Comparison) -> Section:
    lead = f"Every model is measured on the same rows: {result.split}."
    return Section("models", "Models", "How the models compare", lead, list(_blocks(result)))


def leading_metrics(result: Comparison) -> list[str]:
    """The one that chose the winner, then money, then the most familiar."""
    wanted = dict.fromkeys([result.metric, result.stakes.terms.money, *_USUAL[result.task]])
    return [name for name in wanted if name and name in result.measured][:_MOST_METRICS]


def leaderboard(result: Comparison) -> Listing:
    metrics, palette = leading_metrics(result), colors(result)
    rows = [
        Row(
            [model_cell(name, palette), *(metric_cell(m, found.get(m)) for m in metrics)],
            is_strong=name == result.best,
        )
        for name, found in result.metrics.items()
    ]
    rows += [
        Row([Cell(name), Cell(f"Failed: {reason}", span=len(metrics))])
        for name, reason in result.failures.items()
    ]
    reading = f"Ranked by {label(result.metric)}, with the 95% interval under each figure"
    if result.payoff:
        reading += "; only the forecast allows for the luck of having come first"
    columns = [_MODEL, *map(_metric_column, metrics)]
    return Listing("leaderboard", "Leaderboard", f"{reading}.", result.leaderboard, columns, rows)


def model_cell(name: str, palette: Mapping[str, str]) -> Cell:
    return Cell(name, color=palette.get(name, ""))


def metric_cell(metric: str, found: Estimate | None) -> Cell:
    return estimate_cell(found, partial(figure, metric))


def _metric_column(metric: str) -> Column:
    return Column(f"{METRICS[metric].label} {'↑' if METRICS[metric].higher_is_better else '↓'}")


def _blocks(result: Comparison) -> Iterator[Block]:
    yield leaderboard(result)
    yield standings.leaderboard(result)
    if not result.differences.is_empty():
        yield _differences(result)
    if result.final_metrics:
        yield _final_set(result, result.final_metrics)
    if result.description_lengths:
        yield _description_lengths(result)


def _differences(result: Comparison) -> Listing:
    table, best, palette = result.differences, result.best, colors(result)
    metric, test, money = table["metric"][0], table["test"][0], result.stakes.terms.money or ""
    leads = result.decision.leads if result.decision and money != metric else {}
    rows = []
    for pair in table.filter((pl.col("a") == best) | (pl.col("b") == best)).to_dicts():
        other = pair["b" if pair["a"] == best else "a"]
        in_money = [metric_cell(money, leads.get(other))] if leads else []
        rows.append(Row([model_cell(other, palette), *_tested(pair, best), *in_money]))
    columns = [Column("Against", True), Column(METRICS[metric].label), Column("Verdict", True)]
    return Listing(
        "differences",
        "Which differences are real",
        f"The {label(metric)} of {best} minus that of each other model, by "
        f"{_TESTS.get(test, test)}, with p, but not the interval, adjusted for all pairs (Holm).",
        _with_leads(table, best, leads),
        [*columns, *[Column("Earns more" if money == "profit" else "Costs less")] * bool(leads)],
        rows,
        is_wide=False,
    )


def _tested(pair: Mapping[str, Any], best: str) -> tuple[Cell, Cell]:
    is_ahead, p = pair["a"] == best, pair["p_adjusted"]
    gap = Estimate(pair["value"], pair["low"], pair["high"])
    gap = gap if is_ahead else Estimate(-gap.value, -gap.high, -gap.low)
    verdict = "Real lead" if is_ahead else "Really behind"
    chance = "p < 0.001" if p < 0.001 else f"p = {spelled(p, '{:.3f}'.format)}"
    return (
        metric_cell(pair["metric"], gap),
        Cell(verdict if p <= 1 - LEVEL else "Could be luck", chance),
    )


def _with_leads(table: pl.DataFrame, best: str, leads: Mapping[str, Estimate]) -> pl.DataFrame:
    in_money = estimates_table("b", leads).with_columns(a=pl.lit(best), metric=pl.lit("money_lead"))
    return pl.concat([table, in_money], how="diagonal") if leads else table


def _final_set(result: Comparison, final: Mapping[str, Estimate]) -> Listing:
    both = (final, result.metrics[result.best])
    return Listing(
        "final_metrics",
        f"{result.best} on the final set",
        "These rows played no part in training or in choosing the model.",
        estimates_table("metric", final),
        [Column("Metric", True), Column("Final set"), Column("While choosing")],
        [
            Row([Cell(METRICS[m].label), *(metric_cell(m, found.get(m)) for found in both)])
            for m in leading_metrics(result)
            if m in final
        ],
        is_wide=False,
    )


def _description_lengths(result: Comparison) -> Listing:
    table = pl.DataFrame(
        {"model": name, "model_bits": x.model_bits, "error_bits": x.error_bits, "mdl": x.bits}
        for name, x in result.description_lengths.items()
    ).sort("mdl", maintain_order=True)
    shown: Shown = {
        "model": ("Model", str),
        "model_bits": ("Model bits", count),
        "error_bits": ("Error bits", count),
        "mdl": ("Total", count),
    }
    return Listing(
        "description_lengths",
        "Description length",
        "The bits that it takes to write down each model and its mistakes: fewer is better.",
        table,
        *laid_out(table, shown),
        is_wide=False,
    )
