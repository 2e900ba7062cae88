"""A table of itemsets, rules or sequences as a report."""

from collections.abc import Sequence

import polars as pl

from tenfold.charts.patterns import by_length, most_frequent, support_confidence
from tenfold.charts.patterns_frame import Patterns
from tenfold.charts.patterns_graph import rule_graph
from tenfold.errors import counted
from tenfold.notices import Notice
from tenfold.report.blocks import Column, Fact, Facts, Listing, Section
from tenfold.report.page import render_page

_MOST_LISTED = 10_000
_MEANINGS = {
    "count": "How many {units} hold it. Each counts once.",
    "support": "The count as a share of all {units}.",
    "confidence": "Of the {units} that hold the first part, the share that hold the whole rule.",
    "lift": "Confidence over the share of all {units} that hold the second part.",
    "leverage": "Support, less what it would be if the two parts were independent.",
    "conviction": "How many times more often the rule would fail if they were independent.",
    "p": "Fisher's exact test of independence, adjusted for the number of rules tried.",
}


def page(frame: pl.DataFrame, notices: Sequence[Notice] = ()) -> str:
    patterns = Patterns.of(frame)
    listing = _listing(patterns)
    return render_page(
        "patterns.html",
        [_charts(patterns), _terms(patterns)] if frame.height else [],
        leading=[listing],
        listing=listing,
        subject=f"{patterns.noun}s",
        headline=_headline(patterns),
        notices=notices,
        sides=listing.columns[:2] if patterns.are_rules else [],
    )


def _units(patterns: Patterns) -> str:
    return "histories" if patterns.are_ordered else "baskets"


def _headline(patterns: Patterns) -> str:
    rows = patterns.frame.height
    if not rows:
        return f"No {patterns.noun} meets the conditions"
    question = "What comes next" if patterns.are_ordered else "What goes together"
    count, support = patterns.frame.select("count", "support").row(0)
    # A support that was rounded no longer gives the total.
    total = round(count / support, 6) if count and support else 0.0
    among = f" in {total:,.0f} {_units(patterns)}" if total > 1 and total.is_integer() else ""
    return f"{question}: {counted(rows, patterns.noun)}{among}"


def _listing(patterns: Patterns) -> Listing:
    rows = _listed(patterns)
    text = patterns.as_text(rows)
    others = [
        name for name, dtype in text.schema.items() if dtype.is_numeric() or dtype == pl.String
    ]
    table = pl.DataFrame([text[name] for name in dict.fromkeys([*patterns.lists, *others])])
    titles = {
        "antecedent": "After" if patterns.are_ordered else "If",
        "consequent": "Then",
        "p": "p",
    }
    columns = [
        Column(titles.get(name, name.replace("_", " ").capitalize()), dtype == pl.String)
        for name, dtype in table.schema.items()
    ]
    title, reading = f"All {patterns.noun}s", "Search for items, and choose a column to sort by it."
    if len(rows) < patterns.frame.height:
        title = f"{len(rows):,} of the {patterns.frame.height:,} {patterns.noun}s"
        best = "support, confidence or lift" if patterns.are_rules else "support"
        reading = (
            f"The list and its search cover those with the highest {best}. "
            "For all of them, save the table as .csv or .parquet."
        )
    return Listing("patterns", title, reading, table, columns, rows=[])


def _listed(patterns: Patterns) -> pl.Series:
    """The rows that stand highest on any one measure, in the order of the frame."""
    measures = ("support", "confidence", "lift") if patterns.are_rules else ("support",)
    leaders = (patterns.best(_MOST_LISTED, name, "count") for name in measures)
    by_turns = pl.concat(rows.to_frame().with_row_index("place") for rows in leaders)
    chosen = by_turns.sort("place", maintain_order=True)["index"].unique(maintain_order=True)
    return chosen.head(_MOST_LISTED).sort()


def _charts(patterns: Patterns) -> Section:
    draws = (support_confidence, rule_graph) if patterns.are_rules else (most_frequent, by_length)
    return Section("charts", "Charts", "Charts", "", [draw(patterns) for draw in draws])


def _terms(patterns: Patterns) -> Section:
    facts = [
        Fact(name if name == "p" else name.capitalize(), meaning.format(units=_units(patterns)))
        for name, meaning in _MEANINGS.items()
        if name in patterns.frame.columns
    ]
    if patterns.are_ordered:
        facts.insert(0, Fact("{a, b} → {c}", "a and b at one time, and c at a later time."))
    return Section("terms", "Terms", "How to read it", "", [Facts("Terms", facts)])
