"""What `monitor` has found as a report, and as a summary in a notebook."""

from collections.abc import Iterator
from dataclasses import asdict

import polars as pl

from tenfold.charts import monitoring as charts
from tenfold.charts.theme import CONTRAST
from tenfold.evaluation.monitoring import Monitoring
from tenfold.evaluation.monitoring.contacts import Effect
from tenfold.evaluation.monitoring.wording import index, spelling
from tenfold.evaluation.phrases import money, percent
from tenfold.metrics import Estimate
from tenfold.report.blocks import (
    Block,
    Cell,
    Column,
    Fact,
    Listing,
    Row,
    Section,
    Shown,
    Spelling,
    count,
    estimate_cell,
    laid_out,
    spelled,
)
from tenfold.report.opening import Opening, is_housekeeping
from tenfold.report.page import render, render_page
from tenfold.report.provenance import data_section

_MOST_ALERTS = 5
_DRIFT: Shown = {
    "column": ("Column", str),
    "status": ("Status", str),
    "psi": ("PSI", index),
    "largest_change": ("Largest change", str),
    "blank_in_training": ("Blank in training", percent),
    "blank": ("Blank now", percent),
    "unseen": ("Unseen", percent),
}


def page(result: Monitoring) -> str:
    sections = [each for each in (_outcomes(result), _drift(result), _data(result)) if each.blocks]
    return render_page("analysis.html", sections, opening=_opening(result), whatif=None)


def notebook_summary(result: Monitoring) -> str:
    """The verdict and the drift of each column, as HTML with no script."""
    return render("summary.html", opening=_opening(result), leaderboard=_columns(result))


def _opening(result: Monitoring) -> Opening:
    alerts = [each.message for each in result.alerts]
    if (more := len(alerts) - _MOST_ALERTS) > 1:
        alerts[_MOST_ALERTS:] = [f"{more:,} more columns have drifted; the table below has all."]
    notes = [each.message for each in result.notices if not is_housekeeping(each)]
    rule = (
        f"An alert needs a PSI above {result.max_psi:g}, or a figure that misses its forecast by "
        f"more than {100 * result.max_shortfall:g}%, and a gap that chance does not explain."
    )
    return Opening(
        f"Monitoring {result.model.target.name} in {result.source}, {count(result.rows)} rows",
        result.headline,
        [*result.findings, *notes, rule],
        alerts,
        "In this table",
        list(_figures(result)),
    )


def _figures(result: Monitoring) -> Iterator[Fact]:
    checks = result.checks
    for name in [n for n in ("profit", "cost", "lift", "accuracy", "rmse") if n in checks][:2]:
        check = checks[name]
        spell = spelling(check, result.model.target)
        note = f"forecast {spelled(check.forecast.value, spell)}"
        yield Fact(check.label, spell(check.real.value), note)
    yield Fact("PSI of the score", index(result.score.shares.psi), result.score.status)
    drifted = sum(each.status == "alert" for each in result.columns)
    yield Fact("Columns with an alert", count(drifted), f"of {count(len(result.columns))}")


def _status(status: str) -> Cell:
    return Cell(status, color=CONTRAST if status == "alert" else "")


def _columns(result: Monitoring) -> Listing:
    columns, rows = laid_out(result.drift, _DRIFT)
    marked = [Row([row.cells[0], _status(row.cells[1].text), *row.cells[2:]]) for row in rows]
    reading = (
        "PSI is 0 for no change; up to 0.1 is usually taken as stable. Blanks and unseen "
        "categories are bins of their own."
    )
    return Listing("drift_table", "Every column", reading, result.drift, columns, marked)


def _drift(result: Monitoring) -> Section:
    blocks: list[Block] = [charts.drift(result), charts.score(result), _columns(result)]
    return Section("drift", "Drift", "What has changed", "", [*blocks, charts.columns(result)])


def _outcomes(result: Monitoring) -> Section:
    blocks: list[Block] = []
    if (outcomes := result.performance.outcomes) is not None:
        blocks += [_checks(result), *([_effect(result.effect)] if result.effect else [])]
        blocks += [] if outcomes.gains is None else [charts.lift(result)]
        blocks.append(charts.calibration(result))
    lead = f"Measured on {count(result.rows_with_outcome)} rows with a known outcome."
    return Section("outcomes", "Outcomes", "Did the forecast hold?", lead, blocks)


def _checks(result: Monitoring) -> Listing:
    rows, records = [], []
    for check in result.checks.values():
        spell = spelling(check, result.model.target)
        figures = estimate_cell(check.real, spell), estimate_cell(check.forecast, spell)
        rows.append(Row([Cell(check.label), *figures, _status(check.status)]))
        forecast = {f"forecast_{end}": value for end, value in asdict(check.forecast).items()}
        records.append({"name": check.name, **asdict(check.real), **forecast})
    columns = [Column("Figure", True), Column("Real"), Column("Forecast"), Column("Status", True)]
    reading = "With 95% intervals. The first row's forecast is what the model said of these rows."
    table, is_wide = pl.DataFrame(records), result.effect is None
    return Listing("checks", "Real and forecast", reading, table, columns, rows, is_wide)


def _effect(effect: Effect) -> Listing:
    contacts, control = count(effect.contacts_with_outcome), count(effect.control_with_outcome)
    figures: dict[str, tuple[Estimate | None, Spelling]] = {
        f"Rate of the {contacts} contacts": (effect.contacts_rate, percent),
        f"Rate of the {control} in the control group": (effect.control_rate, percent),
        "Difference, in points": (effect.difference, lambda gap: f"{100 * gap:+z.1f}"),
        "Positives due to the campaign": (effect.extra_positives, "{:+z,.0f}".format),
        "Profit due to the campaign": (effect.profit, money),
    }
    known = {label: (found, spell) for label, (found, spell) in figures.items() if found}
    return Listing(
        "effect",
        "The campaign's own effect",
        "Only chance parts the contacts from the control group, so a gap is the contact's doing.",
        pl.DataFrame({"figure": label, **asdict(found)} for label, (found, _) in known.items()),
        [Column("Figure", True), Column("Estimate")],
        [Row([Cell(label), estimate_cell(*each)]) for label, each in known.items()],
        is_wide=False,
    )


def _data(result: Monitoring) -> Section:
    facts = [
        Fact("Table", result.source),
        Fact("Rows", count(result.rows)),
        Fact("Model", result.model.name, f"from {count(len(result.columns))} columns"),
        *(Fact("Note", each.message) for each in result.notices if is_housekeeping(each)),
    ]
    return data_section(result, facts)
