"""A comparison as a report, and as a summary in a notebook."""

from tenfold.evaluation.comparison import Comparison
from tenfold.report.explanations import explanation_section
from tenfold.report.models import leaderboard, models_section
from tenfold.report.opening import Opening
from tenfold.report.page import render, render_page
from tenfold.report.performance import performance_section, reliability_section
from tenfold.report.provenance import provenance_section
from tenfold.report.whatif import what_if

_SECTIONS = (
    models_section,
    performance_section,
    reliability_section,
    explanation_section,
    provenance_section,
)


def page(result: Comparison) -> str:
    sections = [section for build in _SECTIONS if (section := build(result)).blocks]
    whatif = what_if(result)
    return render_page(
        "analysis.html",
        sections,
        leading=[whatif.drawing] if whatif else [],
        opening=Opening.of(result),
        whatif=whatif,
    )


def notebook_summary(result: Comparison) -> str:
    """The recommendation and the leaderboard, as HTML with no script."""
    return render("summary.html", opening=Opening.of(result), leaderboard=leaderboard(result))
