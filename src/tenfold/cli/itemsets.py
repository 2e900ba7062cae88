"""`tenfold itemsets`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import tenfold
from tenfold.cli import options
from tenfold.cli.basket_options import Focus, Layout
from tenfold.cli.options import keywords, option
from tenfold.cli.pattern_options import PATTERNS, MaxResults, Wanted
from tenfold.cli.pattern_output import PatternOutput
from tenfold.defaults import MOST_ITEMSETS
from tenfold.errors import counted

if TYPE_CHECKING:
    from tenfold.patterns.frames import Summary


@Parameter(name="*", group=PATTERNS)
@dataclass(frozen=True)
class Kind:
    closed: Annotated[bool, option(None, "Only those with no superset of the same count.")] = False
    maximal: Annotated[bool, option(None, "Only those with no frequent superset.")] = False
    max_results: MaxResults = MOST_ITEMSETS


def itemsets(
    source: Annotated[str, options.source("The baskets.")],
    /,
    *,
    layout: Layout = Layout(),
    wanted: Wanted = Wanted(),
    focus: Focus = Focus(),
    kind: Kind = Kind(),
    reading: options.Reading = options.Reading(),
    output: PatternOutput = PatternOutput(),
    running: options.Running = options.Running(),
) -> None:
    output.check(source, reading, *layout.inputs)
    heard: list[Summary] = []
    frame = tenfold.itemsets(
        source,
        **keywords(layout, wanted, focus, kind),
        **reading.keywords(),
        jobs=running.jobs,
        listener=heard.append,
    )
    [summary] = heard
    noun = f"{'closed ' * kind.closed}{'maximal ' * kind.maximal}itemset"
    output.show(
        frame,
        name="itemsets",
        headline=wanted.headline(frame, noun, counted(summary.total, "basket")),
        facts={"baskets": summary.total},
        notices=summary.notices,
        json=running.json,
    )
