"""`tenfold sequences`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import tenfold
from tenfold.cli import options
from tenfold.cli.options import keywords, option
from tenfold.cli.pattern_options import EVENTS, PATTERNS, RULES, TIME, MaxResults, Wanted
from tenfold.cli.pattern_output import PatternOutput
from tenfold.defaults import MOST_SEQUENCES
from tenfold.errors import counted

if TYPE_CHECKING:
    from tenfold.patterns.frames import Summary


@Parameter(name="*", group=EVENTS)
@dataclass(frozen=True)
class EventColumns:
    id: Annotated[str | None, option("COL", "Whose event it is; in a web log, visit.")] = None
    time: Annotated[str | None, option("COL", "When it happened: dates or numbers.")] = None
    item: Annotated[str | None, option("COL", "What was bought, seen or done.")] = None


@Parameter(name="*", group=PATTERNS)
@dataclass(frozen=True)
class Sizes:
    max_steps: Annotated[int | None, option("N", "The most steps in a pattern.")] = None
    max_step_items: Annotated[int | None, option("N", "The most items in one step.")] = None
    max_results: MaxResults = MOST_SEQUENCES


@Parameter(name="*", group=TIME)
@dataclass(frozen=True)
class Gaps:
    min_gap: Annotated[str | None, option("SPAN", "The least time from a step to the next.")] = None
    max_gap: Annotated[str | None, option("SPAN", "The most: 3, or 30min, 12h, 7d, 2w.")] = None
    window: Annotated[str | None, option("SPAN", "The most from the first step to the last.")] = (
        None
    )
    next_visit: Annotated[bool, option(None, "Each step is in the very next event.")] = False


@Parameter(name="*", group=RULES)
@dataclass(frozen=True)
class Ruling:
    rules: Annotated[bool, option(None, 'Give rules "after A, then B".')] = False
    min_confidence: Annotated[str | None, option("C", "Rules that hold at least this often.")] = (
        None
    )
    max_consequent: Annotated[int | None, option("N", "Allow more than one item in B.")] = None


def sequences(
    source: Annotated[str, options.source("Events, a web log, or a file of SPMF or SPADE.")],
    /,
    *,
    columns: EventColumns = EventColumns(),
    wanted: Wanted = Wanted(),
    sizes: Sizes = Sizes(),
    gaps: Gaps = Gaps(),
    ruling: Ruling = Ruling(),
    reading: options.Reading = options.Reading(),
    output: PatternOutput = PatternOutput(),
    running: options.Running = options.Running(),
) -> None:
    output.check(source, reading)
    heard: list[Summary] = []
    frame = tenfold.sequences(
        source,
        **keywords(columns, wanted, sizes, gaps, ruling),
        **reading.keywords(),
        jobs=running.jobs,
        listener=heard.append,
    )
    [summary], noun = heard, "rule" if "confidence" in frame.columns else "sequence"
    output.show(
        frame,
        name=f"{noun}s",
        headline=wanted.headline(frame, noun, counted(summary.total, "history")),
        facts={"histories": summary.total},
        notices=summary.notices,
        json=running.json,
    )
