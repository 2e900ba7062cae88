"""`tenfold.itemsets`: the sets of items that baskets often hold together."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
import polars as pl

from tenfold.cluster import thread_count
from tenfold.defaults import MOST_ITEMSETS
from tenfold.errors import TenfoldError
from tenfold.patterns.choosing import named_items, without_items
from tenfold.patterns.frames import Listener, Summary, list_column
from tenfold.patterns.limits import Bounded, highest_counts
from tenfold.patterns.mining.listing import narrowed
from tenfold.patterns.mining.miner import Miner
from tenfold.patterns.mining.search import CLOSED, FREQUENT, MAXIMAL
from tenfold.patterns.reading.options import BasketOptions
from tenfold.patterns.reading.sources import BasketSource, read_baskets
from tenfold.patterns.thresholds import Share, Thresholds


def itemsets(
    source: BasketSource,
    *,
    min_support: Share | None = None,
    min_count: int | None = None,
    top: int | None = None,
    closed: bool = False,
    maximal: bool = False,
    min_length: int | None = None,
    max_length: int | None = None,
    containing: Sequence[object] | None = None,
    without: Sequence[object] | None = None,
    max_results: int = MOST_ITEMSETS,
    jobs: int | None = None,
    listener: Listener | None = None,
    **options: Unpack[BasketOptions],
) -> pl.DataFrame:
    """The frequent itemsets, with the columns `items`, `count` and `support`.

    They are ordered by length and then by count, or under `top` by count alone. `listener` is
    told the number of baskets, and the notices on how they were read.
    """
    thresholds = Thresholds.checked(
        min_support=min_support,
        min_count=min_count,
        top=top,
        min_length=min_length,
        max_length=max_length,
        max_results=max_results,
    )
    kind = _kind(closed, maximal, thresholds)
    threads = thread_count(jobs)
    baskets = without_items(read_baskets(source, options), without)
    members = named_items(baskets.items, containing, "--containing")
    miner = Miner(baskets, kind, threads, () if members is None else (members,))

    def attempt(least: int, longest: int, limit: int) -> pl.DataFrame:
        found = narrowed(miner.mine(least, longest, limit), thresholds.min_length, members)
        counts = np.concatenate([np.empty(0, np.int64), *(sets.counts for sets in found)])
        items = list_column([sets.codes for sets in found], baskets.items.labels)
        return pl.DataFrame({"items": items, "count": counts, "support": counts / len(baskets)})

    bounded = Bounded(attempt, miner.tree, "itemsets", miner, thresholds)
    if thresholds.top is None:
        frame = bounded.all()
    elif maximal:
        frame = highest_counts(bounded.all(), thresholds.top)
    else:
        frame = bounded.most_frequent(thresholds.top)
    if listener:
        listener(Summary(len(baskets), baskets.notices))
    return frame


def _kind(closed: bool, maximal: bool, thresholds: Thresholds) -> int:
    if closed and maximal:
        raise TenfoldError("Every maximal itemset is closed. Give --closed or --maximal, not both.")
    if maximal and not thresholds.has_support:
        raise TenfoldError("Which itemsets are maximal depends on the support. Give --min-support.")
    return MAXIMAL if maximal else CLOSED if closed else FREQUENT
