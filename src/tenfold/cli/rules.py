"""`tenfold rules`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import tenfold
from tenfold.cli import options
from tenfold.cli.basket_options import Focus, Layout, repeated
from tenfold.cli.options import keywords, option
from tenfold.cli.pattern_options import APPLYING, PATTERNS, MaxResults, Wanted
from tenfold.cli.pattern_output import PatternOutput
from tenfold.defaults import MOST_RULES, OFFERS, RULE_CONFIDENCE
from tenfold.errors import TenfoldError, counted

if TYPE_CHECKING:
    import polars as pl

    from tenfold.patterns.frames import Summary


@Parameter(name="*", group=PATTERNS)
@dataclass(frozen=True)
class Filters:
    min_confidence: Annotated[str, option("C", "How often a rule must hold.")] = str(
        RULE_CONFIDENCE
    )
    min_lift: Annotated[float | None, option("X", "The least lift.")] = None
    max_p: Annotated[float | None, option("P", "The highest p, such as 0.05.")] = None
    unadjusted: Annotated[bool, option(None, "Do not adjust p for the search.")] = False
    by: Annotated[
        str | None, option("MEASURE", "support, confidence, lift, leverage, conviction or p.")
    ] = None
    antecedents: Annotated[
        list[str], repeated("ITEM", "The left side holds one of these.", "--antecedent")
    ] = field(default_factory=list)
    consequents: Annotated[
        list[str], repeated("ITEM", "The right side holds only these.", "--consequent")
    ] = field(default_factory=list)
    max_consequent: Annotated[int, option("N", "The most items on the right side.")] = 1
    non_redundant: Annotated[
        bool, option(None, "Drop rules that a shorter one equals or beats.")
    ] = False
    max_results: MaxResults = MOST_RULES


@Parameter(name="*", group=APPLYING)
@dataclass(frozen=True)
class Testing:
    test: Annotated[str | None, option("TABLE", "Also measure the rules on these.")] = None
    test_share: Annotated[str | None, option("S", "Or on a share that is held back.")] = None


@Parameter(name="*", group=APPLYING)
@dataclass(frozen=True)
class Selling:
    cross_sell: Annotated[
        str | None, option("TABLE", "Give offers for these baskets in place of the rules.")
    ] = None
    saved: Annotated[
        bool, option(None, "With --cross-sell: the first TABLE holds saved rules.")
    ] = False
    offers: Annotated[int, option("N", "The most offers for a basket.")] = OFFERS


def rules(
    source: Annotated[str, options.source("The baskets.")],
    /,
    *,
    layout: Layout = Layout(),
    wanted: Wanted = Wanted(),
    focus: Focus = Focus(),
    filters: Filters = Filters(),
    testing: Testing = Testing(),
    selling: Selling = Selling(),
    reading: options.Reading = options.Reading(),
    output: PatternOutput = PatternOutput(),
    running: options.Running = options.Running(),
) -> None:
    search = keywords(wanted, focus, filters, testing)
    _check(selling, output, search != keywords(Wanted(), Focus(), Filters(), Testing()))
    output.check(source, reading, *layout.inputs, testing.test, selling.cross_sell)
    heard: list[Summary] = []
    given: Any = {**keywords(layout), **reading.keywords()}
    found: str | pl.DataFrame = source
    if not selling.saved:
        from tenfold.patterns.reading.sources import for_further_baskets

        found = frame = tenfold.rules(
            source,
            **search,
            **given,
            seed=running.seed,
            jobs=running.jobs,
            listener=heard.append,
        )
        given = for_further_baskets(given)
        name, headline = "rules", wanted.headline(frame, "rule", counted(heard[0].total, "basket"))
        if tested := heard[0].test_total:
            headline += f" The test columns measure them on {counted(tested, 'other basket')}."
    if selling.cross_sell is not None:
        frame = tenfold.cross_sell(
            found, selling.cross_sell, offers=selling.offers, listener=heard.append, **given
        )
        served = f"{frame['basket'].n_unique():,} of {counted(heard[-1].total, 'basket')}"
        name, headline = "offers", f"{counted(frame.height, 'offer')} for {served}."
    output.show(
        frame,
        name=name,
        headline=headline,
        facts={"baskets": heard[-1].total, "test_baskets": heard[0].test_total},
        notices=dict.fromkeys(notice for each in heard for notice in each.notices),
        json=running.json,
    )


def _check(selling: Selling, output: PatternOutput, is_searching: bool) -> None:
    if selling.cross_sell is None and selling != Selling():
        raise TenfoldError("--saved and --offers are for new baskets. Give those as --cross-sell.")
    if selling.saved and is_searching:
        raise TenfoldError("--saved rules are applied as they are. Leave out the search's options.")
    if selling.cross_sell is not None and output.is_report:
        raise TenfoldError(
            "Offers are a table, not a report. End --out in .csv, .parquet or .xlsx."
        )
