"""The first screen: the decision, its forecast, and what could change it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tenfold.decisions import Decision
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.phrases import FAMILIAR, money, number, percent
from tenfold.metrics import METRICS, Estimate
from tenfold.notices import Notice
from tenfold.report.blocks import Fact, count, estimate_fact

# A notice with any other code leads the report: an unknown one is better seen than missed.
_HOUSEKEEPING = (
    "column_renamed",
    "no_header",
    "prepared",
    "read_as_blank",
    "rows_set_aside",
    "rows_skipped",
    "sampled",
    "sheet_chosen",
)


@dataclass(frozen=True)
class Opening:
    subject: str
    headline: str
    paragraphs: Sequence[str]
    warnings: Sequence[str]
    standing: str
    """What kind of figures the facts are."""
    facts: Sequence[Fact]

    @classmethod
    def of(cls, result: Comparison) -> Self:
        headline, *paragraphs = result.recommendation
        return cls(
            f"Predicting {result.goal} in {result.source}, {count(result.rows)} rows",
            headline,
            paragraphs,
            [notice.message for notice in result.notices if not is_housekeeping(notice)],
            "Validated forecast" if result.payoff else "The best model, as tested",
            list(_facts(result)),
        )


def is_housekeeping(notice: Notice) -> bool:
    return notice.code in _HOUSEKEEPING


def _facts(result: Comparison) -> Iterator[Fact]:
    decision, baseline = result.decision, result.metrics[result.predictions.baseline]
    if decision and decision.profit:
        yield from _campaign(decision, decision.profit)
    elif decision and decision.cost:
        yield estimate_fact("Expected cost per row", decision.cost, number)
        yield Fact("With no model", number(baseline["cost"].value), "the baseline")
    else:
        found = result.metrics[result.best]
        for metric in (name for name in FAMILIAR[result.task] if name in found):
            yield estimate_fact(METRICS[metric].label, found[metric], number)
    if decision and decision.share and not decision.profit:
        yield Fact("Selected", count(decision.contacts or 0), percent(decision.share))


def _campaign(decision: Decision, profit: Estimate) -> Iterator[Fact]:
    if decision.run:
        yield estimate_fact("Expected profit", profit, money)
    else:
        yield Fact("Contacting nobody", money(0), "the best choice")
    if decision.profit_if_run:
        yield estimate_fact("Profit if run", decision.profit_if_run, money)
    if decision.contact_everyone and decision.share != 1:
        yield Fact("Contacting everyone", money(decision.contact_everyone.value), "with no model")
