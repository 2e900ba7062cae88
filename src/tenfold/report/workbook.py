"""All of a comparison's tables in one workbook."""

import io
from collections.abc import Iterator
from typing import Any

import polars as pl

from tenfold.charts import money
from tenfold.charts.drawing import defined
from tenfold.charts.standings import estimates_table
from tenfold.errors import TenfoldError
from tenfold.evaluation.comparison import Comparison
from tenfold.report.opening import Opening
from tenfold.report.provenance import data_facts, run_facts, set_aside_table
from tenfold.tables import whole_file
from tenfold.tables.sheets import write_text
from tenfold.tables.writing import PathLike

_SHARES = (
    "share",
    "gain",
    "ideal",
    "correct",
    "response_rate",
    "rate",
    "selected",
    "share_of_positives",
    "share_of_rest",
)
_EXPLANATIONS = ("importance", "effects", "responders", "odds_ratios", "tree", "rules")
_WIDEST = 100
_LARGE = 100
_LEAST_PLAIN = 1e-4


def write_workbook(result: Comparison, path: PathLike) -> None:
    """Write an xlsx file with the recommendation, and a sheet for each table."""
    from xlsxwriter import Workbook

    if not isinstance(result, Comparison):
        kind = type(result).__name__
        raise TenfoldError(f"A {kind} has no workbook. Give the result of compare or evaluate.")
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        for name, table in _tables(result):
            if not table.is_empty():
                _add_sheet(book, name, defined(table))
    with whole_file(path) as temporary:
        temporary.write_bytes(packed.getbuffer())


def _tables(result: Comparison) -> Iterator[tuple[str, pl.DataFrame]]:
    yield "summary", _summary(result)
    yield "leaderboard", result.leaderboard
    yield "differences", result.differences
    if result.decision:
        yield "leads", estimates_table("over", result.decision.leads)
    yield "final_metrics", estimates_table("metric", result.final_metrics or {})
    if result.task == "binary" and result.stakes.terms.campaign:
        yield "profit", result.profit
    if result.task == "binary" and result.stakes.terms.money == "cost":
        yield "cost", money.cost(result).table
    for curve in result.curves.available:
        yield curve, getattr(result, curve)
    if result.target.classes:
        yield "confusion", result.confusion
        yield "per_class", result.per_class
    yield "folds", result.folds
    if result.learning_curve is not None:
        yield "learning_curve", result.learning_curve
    for name in _EXPLANATIONS if result.explanation else ():
        yield name, getattr(result.explanation, name)
    if result.time_order:
        yield "time_order", estimates_table("metric", result.time_order.metrics)
    if result.selection_rates is not None:
        yield "selection_rates", result.selection_rates
    yield "set_aside", set_aside_table(result)


def _summary(result: Comparison) -> pl.DataFrame:
    facts = [*Opening.of(result).facts, *data_facts(result), *run_facts(result)]
    rows = [
        *(("Recommendation", paragraph) for paragraph in result.recommendation),
        *(("Notice", notice.message) for notice in result.notices),
        *((fact.label, fact.value + f" ({fact.note})" * bool(fact.note)) for fact in facts),
    ]
    return pl.DataFrame(rows, schema=["item", "value"], orient="row")


def _add_sheet(book: Any, name: str, table: pl.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, table.height, table.width - 1)
    heading = book.add_format({"bold": True, "bottom": 1})
    for position, column in enumerate(table):
        style = book.add_format(_style(column))
        sheet.set_column(position, position, _width(column), style)
        write_text(sheet, 0, position, column.name, heading)
        for row, value in enumerate(column.to_list(), 1):
            if isinstance(value, str):
                write_text(sheet, row, position, value)
            elif value is not None:
                sheet.write(row, position, value)


def _style(column: pl.Series) -> dict[str, Any]:
    if not column.dtype.is_numeric():
        return {"text_wrap": True, "valign": "top"}
    sizes = column.drop_nulls().abs()
    if column.name in _SHARES:
        return {"num_format": "0.0%"}
    if (sizes % 1 == 0).all():
        return {"num_format": "#,##0"}
    if (sizes >= _LARGE).any():
        return {"num_format": "#,##0.00"}
    return {"num_format": "0.00E+00" if (sizes < _LEAST_PLAIN).all() else "0.0000"}


def _width(column: pl.Series) -> int:
    texts = column.drop_nulls().to_list() if column.dtype == pl.String else []
    return min(_WIDEST, 4 + max(len(column.name), 9, *map(len, texts)))
