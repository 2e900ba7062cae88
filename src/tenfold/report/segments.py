"""A segmentation as a report, and as a summary in a notebook."""

from collections.abc import Iterator
from dataclasses import replace

from tenfold.charts import segments as charts
from tenfold.evaluation.phrases import number, percent
from tenfold.exploration.segments import Segmentation
from tenfold.exploration.segments.verdict import OUTLIERS
from tenfold.notices import Notice
from tenfold.report.blocks import (
    Block,
    Cell,
    Fact,
    Listing,
    Row,
    Section,
    Shown,
    count,
    estimate_fact,
    laid_out,
)
from tenfold.report.opening import Opening, is_housekeeping
from tenfold.report.page import render, render_page
from tenfold.report.provenance import data_section, set_aside

_MOST_PORTRAITS = 20
_TESTED: Shown = {
    "stability": ("Stability", number),
    "silhouette": ("Silhouette", number),
    "case_likelihood": ("Case likelihood", number),
}


def page(result: Segmentation) -> str:
    sections = [_overview(result), _portraits(result), _testing(result), _data(result)]
    shown = [section for section in sections if section.blocks]
    return render_page("analysis.html", shown, opening=_opening(result), whatif=None)


def notebook_summary(result: Segmentation) -> str:
    """The verdict and the segments, as HTML with no script."""
    opening = replace(_opening(result), paragraphs=[result.test_summary])
    return render("summary.html", opening=opening, leaderboard=_listing(result))


def _opening(result: Segmentation) -> Opening:
    found = result.segments.select("segment", "share", "name").head(_MOST_PORTRAITS).iter_rows()
    return Opening(
        f"Segments of {result.source}, {count(result.rows)} rows",
        result.headline,
        [f"Segment {segment}, {percent(share)}: {name}." for segment, share, name in found],
        [notice.message for notice in result.notices if not _is_aside(notice)],
        "On held-out rows",
        list(_figures(result)),
    )


def _is_aside(notice: Notice) -> bool:
    return is_housekeeping(notice) or notice.code == OUTLIERS


def _figures(result: Segmentation) -> Iterator[Fact]:
    yield Fact("Segments", str(result.count), f"by {result.method_name}")
    for name, (label, _) in _TESTED.items() if result.count > 1 else ():
        yield estimate_fact(label, result.metrics[name], number)


def _listing(result: Segmentation) -> Listing:
    shown: Shown = {
        "segment": ("Segment", str),
        "name": ("What sets it apart", str),
        "rows": ("Rows", count),
        "share": ("Share", percent),
    }
    columns, rows = laid_out(result.segments, shown | _TESTED)
    dotted = [
        Row([Cell(row.cells[0].text, color=color), *row.cells[1:]])
        for row, color in zip(rows, charts.colors(result), strict=True)
    ]
    reading = (
        "On held-out rows, and 1 at best: stability is how well other rows find the same segment, "
        "silhouette how much nearer its rows are to each other than to the next segment, and "
        "case likelihood how sure the model is of them."
    )
    return Listing("segments", "Size and quality", reading, result.segments, columns, dotted)


def _overview(result: Segmentation) -> Section:
    blocks: list[Block] = [charts.layout(result)]
    if result.count > 1:
        blocks = [_listing(result), charts.sizes(result), *blocks, charts.traits(result)]
    return Section("overview", "Overview", "The segments", "", [*blocks, charts.columns(result)])


def _portraits(result: Segmentation) -> Section:
    shown = range(1, min(result.count, _MOST_PORTRAITS) + 1) if result.count > 1 else ()
    lead = f"The {_MOST_PORTRAITS} largest." if result.count > _MOST_PORTRAITS else ""
    blocks = [charts.contrasts(result, segment) for segment in shown]
    return Section("portraits", "Each segment", "What sets each apart", lead, blocks)


def _testing(result: Segmentation) -> Section:
    tried: Shown = {
        "segments": ("Segments", count),
        "fit": ("Fit", number),
        "gap": ("Gap", "{:.1f}".format),
    }
    columns, rows = laid_out(result.candidates, tried)
    rows = [replace(row, is_strong=at == result.count) for at, row in enumerate(rows, start=1)]
    choice = (
        "Fit is a mixture's gain in log likelihood over one segment, less a price for its size. "
        "Gap is how far the rows thin out between the two closest segments, in standard errors. "
        "Distinct segments need both, and must be found again in each half of the rows."
    )
    by_fold: Shown = {"fold": ("Fold", str), **_TESTED, "log_lift": ("Log lift", number)}
    folds = (
        "The segments were found afresh without each fold. Log lift is the log likelihood of a "
        "held-out row, less that with no segments and unrelated columns."
    )
    blocks = [
        Listing(
            "candidates",
            "How many segments",
            choice,
            result.candidates,
            columns,
            rows,
            is_wide=False,
        ),
        Listing(
            "folds",
            "Fold by fold",
            folds,
            result.folds,
            *laid_out(result.folds, by_fold),
            is_wide=False,
        ),
    ]
    return Section("testing", "Testing", "How real they are", "", blocks)


def _data(result: Segmentation) -> Section:
    facts = [
        Fact("Table", result.source),
        Fact("Rows", count(result.rows)),
        Fact("Tested by", result.tested_by),
        Fact(f"Columns used ({len(result.features):,})", ", ".join(result.features)),
        *([Fact("On a log scale", ", ".join(result.logged))] if result.logged else []),
        *(Fact("Note", each.message) for each in result.notices if _is_aside(each)),
    ]
    return data_section(result, facts, *set_aside(result))
