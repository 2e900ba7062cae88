"""`tenfold.rules`: baskets that hold these items tend to hold that one too."""

from collections.abc import Sequence
from typing import Unpack

import polars as pl

from tenfold.cluster import thread_count
from tenfold.defaults import MOST_RULES, RULE_CONFIDENCE, SEED
from tenfold.errors import TenfoldError, check_seed, suggestion
from tenfold.patterns.choosing import named_items, without_items
from tenfold.patterns.frames import Listener, Summary, labelled
from tenfold.patterns.held_out import held_back, with_test_measures
from tenfold.patterns.limits import Bounded
from tenfold.patterns.mining.miner import Miner
from tenfold.patterns.mining.search import FREQUENT
from tenfold.patterns.reading.options import BasketOptions
from tenfold.patterns.reading.sources import BasketSource, for_further_baskets, read_baskets
from tenfold.patterns.rule_search import RuleSearch
from tenfold.patterns.splitting import Splitting
from tenfold.patterns.thresholds import Share, Thresholds, exact, share, whole_number

_ORDERS = ("support", "confidence", "lift", "leverage", "conviction", "p")


def rules(
    source: BasketSource,
    *,
    min_support: Share | None = None,
    min_count: int | None = None,
    min_confidence: Share = RULE_CONFIDENCE,
    top: int | None = None,
    by: str | None = None,
    min_lift: float | None = None,
    max_p: float | None = None,
    unadjusted: bool = False,
    min_length: int | None = None,
    max_length: int | None = None,
    max_consequent: int = 1,
    antecedents: Sequence[object] | None = None,
    consequents: Sequence[object] | None = None,
    containing: Sequence[object] | None = None,
    without: Sequence[object] | None = None,
    non_redundant: bool = False,
    test: BasketSource | None = None,
    test_share: Share | None = None,
    max_results: int = MOST_RULES,
    seed: int = SEED,
    jobs: int | None = None,
    listener: Listener | None = None,
    **options: Unpack[BasketOptions],
) -> pl.DataFrame:
    """The association rules, each with its `antecedent`, its `consequent` and its measures.

    With neither a support nor a count, these are the `top` most frequent confident rules. `test` or
    `test_share` adds each rule's measures on baskets that it was not found in. `listener` is told
    the number of baskets, and the notices on how they were read.
    """
    thresholds = Thresholds.checked(
        min_support=min_support,
        min_count=min_count,
        top=top,
        min_length=min_length,
        max_length=max_length,
        max_results=max_results,
        min_confidence=min_confidence,
        for_rules=True,
    )
    order = _order(by, thresholds)
    threads = thread_count(jobs)
    check_seed(seed)
    if test is not None and test_share is not None:
        raise TenfoldError("--test and --test-share both say what to test on. Give only one.")
    baskets, held = held_back(
        without_items(read_baskets(source, options), without), test_share, seed
    )
    if test is not None:
        held = read_baskets(test, for_further_baskets(options), baskets.items)
    left = named_items(baskets.items, antecedents, "--antecedent")
    right = named_items(baskets.items, consequents, "--consequent")
    members = named_items(baskets.items, containing, "--containing")
    widest = whole_number(max_consequent, "--max-consequent")
    focus = [each for each in (left, right, members) if each is not None]
    search = RuleSearch(
        Miner(baskets, FREQUENT, threads, focus),
        Splitting(thresholds, widest, left, right, non_redundant),
        members=members,
        min_lift=None if min_lift is None else float(exact(min_lift, "--min-lift")),
        max_p=None if max_p is None else _chance(max_p),
        unadjusted=unadjusted,
    )
    frame = _in_order(search, thresholds, order)
    frame = frame.with_columns(
        labelled(frame[side], baskets.items.labels) for side in ("antecedent", "consequent")
    )
    if listener:
        notices = (*baskets.notices, *(held.notices if held is not None else ()))
        listener(Summary(len(baskets), tuple(dict.fromkeys(notices)), len(held) if held else None))
    return frame if held is None else with_test_measures(frame, held)


def _in_order(search: RuleSearch, thresholds: Thresholds, order: str) -> pl.DataFrame:
    bounded = Bounded(search.attempt, search.trial, "rules", search.miner, thresholds)
    if thresholds.top is not None and order == "support":
        return search.measured(bounded.most_frequent(thresholds.top))
    frame = search.measured(bounded.all())
    frame = frame.sort(order, "count", descending=[order != "p", True], maintain_order=True)
    return frame.head(thresholds.top or frame.height)


def _chance(max_p: float) -> float:
    """Checked as a share, but not rounded as one: it may well be 1e-20."""
    share(max_p, "--max-p")
    return float(max_p)


def _order(by: str | None, thresholds: Thresholds) -> str:
    if by is None:
        return "lift" if thresholds.has_support and thresholds.top is None else "support"
    order = by.strip().lower()
    if order not in _ORDERS:
        raise TenfoldError(f'There is no measure "{by}" (--by). {suggestion(by, _ORDERS)}')
    if order != "support" and not thresholds.has_support:
        raise TenfoldError(
            f"--by {order} would favour rules that rest on a basket or two. Give --min-support too."
        )
    return order
