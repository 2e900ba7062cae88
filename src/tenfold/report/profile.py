"""A profile as a report, and as a summary in a notebook."""

from collections.abc import Iterator
from typing import Any

import tenfold
from tenfold.charts import profile as charts
from tenfold.errors import counted
from tenfold.evaluation.phrases import percent
from tenfold.exploration.profiling import Profile
from tenfold.report import profile_tables as tables
from tenfold.report.blocks import Block, Fact, Facts, Section, count
from tenfold.report.page import render, render_page

_FINDINGS_IN_SIGHT = 8
_NO_CAUSE = "Each column is taken alone, and a difference is not proof of a cause."
_NO_ROWS = "This file holds summaries only: no row, and no value of an identifier or of free text."
_CONTRADICTION = "one identifier with different values, or equal values with different targets"


def page(result: Profile) -> str:
    sections = [
        Section("groups", "Groups", "What sets them apart", _NO_CAUSE, list(_groups(result))),
        Section("columns", "Columns", "The columns", "", list(_columns(result))),
        Section("pairs", "Pairs", "Columns that go together", "", list(_pairs(result))),
        Section("data", "Data", "What went in", _NO_ROWS, list(_data(result))),
    ]
    return render_page("profile.html", [s for s in sections if s.blocks], **_opening(result))


def notebook_summary(result: Profile) -> str:
    """The findings and the columns, as HTML with no script."""
    return render("profile_summary.html", overview=tables.overview(result), **_opening(result))


def _opening(result: Profile) -> dict[str, Any]:
    findings = [finding.message for finding in result.findings]
    return {
        "subject": f"Profile of {result.source}, {counted(result.rows, 'row')}",
        "headline": result.headline,
        "facts": list(_facts(result)),
        "traits": result.traits,
        "findings": findings[:_FINDINGS_IN_SIGHT],
        "more_findings": findings[_FINDINGS_IN_SIGHT:],
    }


def _facts(result: Profile) -> Iterator[Fact]:
    yield Fact("Rows", count(result.rows))
    yield Fact("Columns", count(result.columns.height))
    yield Fact("Blank cells", percent(result.blank_share))
    yield Fact("Duplicates", count(result.duplicate_rows))
    for name, rows, share in result.classes.rows() if result.positive is not None else ():
        yield Fact(result.class_name(name), count(rows), percent(share))


def _groups(result: Profile) -> Iterator[Block]:
    if result.ranking.height:
        yield charts.information_gain(result)
        yield tables.characterization(result)
        yield charts.crosstabs(result)
        yield tables.crosstab(result)


def _columns(result: Profile) -> Iterator[Block]:
    yield tables.overview(result)
    if result.distributions.height:
        yield charts.distributions(result)
    if result.columns["mean"].count():
        yield tables.numbers(result)
    if result.spellings.height:
        yield tables.spellings(result)


def _pairs(result: Profile) -> Iterator[Block]:
    if result.pairs["strength"].count():
        yield charts.associations(result)
        yield tables.pairs(result)


def _data(result: Profile) -> Iterator[Block]:
    facts = [
        Fact("Table", result.source),
        Fact("Duplicates", counted(result.duplicate_rows, "row"), "equal to an earlier one"),
        Fact("Contradictory", counted(result.contradictory_rows, "row"), _CONTRADICTION),
        *(Fact("Note", notice.message) for notice in result.notices),
    ]
    yield Facts("The data", facts)
    repeat = [Fact("Command", result.command, is_code=True), Fact("Seed", str(result.seed))]
    yield Facts("To repeat this", [*repeat, Fact("Version", f"Tenfold {tenfold.__version__}")])
