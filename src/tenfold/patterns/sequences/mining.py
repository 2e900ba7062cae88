"""`tenfold.sequences`."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Unpack

import polars as pl

from tenfold.cluster import thread_count
from tenfold.defaults import MOST_SEQUENCES
from tenfold.notices import Notice
from tenfold.patterns.frames import Listener, Summary
from tenfold.patterns.reading.memory import is_table, refuse_table_options
from tenfold.patterns.remedies import TooManyError
from tenfold.patterns.sequences.events import Events, Histories, from_lists, from_table
from tenfold.patterns.sequences.explosion import refusal
from tenfold.patterns.sequences.goal import Goal
from tenfold.patterns.sequences.growth import Grower
from tenfold.patterns.sequences.search import Search, search_top
from tenfold.patterns.sequences.timeline import Timeline
from tenfold.patterns.sequences.timing import Span, Timing
from tenfold.patterns.sequences.tree import Tree
from tenfold.patterns.thresholds import Share, Thresholds
from tenfold.tables import ReadOptions, Source, open_table
from tenfold.tables.options import given_options


def sequences(
    source: Source | Histories,
    *,
    id: str | None = None,
    time: str | None = None,
    item: str | None = None,
    min_support: Share | None = None,
    min_count: int | None = None,
    top: int | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    max_steps: int | None = None,
    max_step_items: int | None = None,
    min_gap: Span | None = None,
    max_gap: Span | None = None,
    window: Span | None = None,
    next_visit: bool = False,
    rules: bool = False,
    min_confidence: Share | None = None,
    max_consequent: int | None = None,
    max_results: int = MOST_SEQUENCES,
    jobs: int | None = None,
    listener: Listener | None = None,
    **reading: Unpack[ReadOptions],
) -> pl.DataFrame:
    """The patterns that many histories hold in the same order, most frequent first.

    `source` is an event table with the columns `id`, `time` and `item`, a web log, a file of SPMF
    or SPADE, or lists such as `[["tea", ["jam", "bread"]], ["tea", "jam"]]`. With `rules` or
    `min_confidence`, each row is a rule "after the antecedent, then the consequent". `listener` is
    told the number of histories, and the notices.
    """
    rules = rules or min_confidence is not None or max_consequent is not None
    thresholds = Thresholds.checked(
        min_support=min_support,
        min_count=min_count,
        top=top,
        min_length=min_length,
        max_length=max_length,
        max_results=max_results,
        min_confidence=min_confidence,
        for_rules=rules,
    )
    goal = Goal.checked(thresholds, rules, max_steps, max_step_items, max_consequent)
    # Each thread has a large workspace of its own.
    jobs = min(thread_count(jobs), thread_count(None))
    events = _events(source, id, time, item, reading)
    timing = Timing.checked(events.clock, min_gap, max_gap, window, next_visit)
    frame, summary = _mine(events, timing, goal, jobs)
    if listener:
        listener(summary)
    return frame


def _events(
    source: Any, id: str | None, time: str | None, item: str | None, reading: ReadOptions
) -> Events:
    columns = {role: name for role, name in (("id", id), ("time", time), ("item", item)) if name}
    needed = list(columns.values())
    if is_table(source, needed) or not isinstance(source, Iterable):
        return from_table(open_table(source, needed, **reading), id, time, item)
    refuse_table_options([*columns, *given_options(reading)])
    return from_lists(source.values() if isinstance(source, Mapping) else source)


def _mine(events: Events, timing: Timing, goal: Goal, jobs: int) -> tuple[pl.DataFrame, Summary]:
    least = goal.thresholds.least_count(events.histories)
    timeline = Timeline.of(events, timing, least, joins=goal.max_step_items > 1)
    with ThreadPoolExecutor(jobs) as pool:
        search, was_stopped = _search(Grower(timeline, goal, pool, jobs), least, events.histories)
    tree = Tree(search.nodes(), events.items.labels.gather(timeline.codes), events.histories)
    bar, notices = search.bar, events.notices
    # Its workspace and its copy of the patterns make room for the frame.
    del search
    frame = tree.frame(goal, bar)
    if was_stopped:
        message = (
            f"Only {frame.height:,} occur in {bar.support:,} or more histories, and rarer "
            "patterns are too many to search. Give --max-length, or raise --max-results."
        )
        notices = (*notices, Notice("search_stopped", message))
    return frame, Summary(events.histories, notices)


def _search(grower: Grower, least: int, histories: int) -> tuple[Search, bool]:
    try:
        if grower.goal.thresholds.top:
            return search_top(grower, least)
        return Search(grower, least), False
    except TooManyError:
        pass
    # Out here, the memory of the search is already free.
    raise refusal(grower, least, histories)
