"""One search for rules: itemsets are mined, split, filtered and measured."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray
from tenfold.patterns.frames import list_column
from tenfold.patterns.measures import adjusted, fisher_p, lift, rule_measures, search_size
from tenfold.patterns.mining.listing import narrowed
from tenfold.patterns.mining.lookup import Counts
from tenfold.patterns.mining.miner import Miner
from tenfold.patterns.remedies import TooManyError
from tenfold.patterns.splitting import Splits, Splitting

_COUNTS = ("count", "antecedent_count", "consequent_count")


@dataclass(frozen=True)
class RuleSearch:
    miner: Miner
    splitting: Splitting
    members: BoolArray | None
    min_lift: float | None
    max_p: float | None
    unadjusted: bool

    def trial(self, least: int, longest: int, limit: int) -> list[Splits]:
        found = self.miner.mine(least, longest, limit)
        counts = Counts(found, len(self.miner.baskets.items))
        found = narrowed(found, self.splitting.thresholds.min_length, self.members)
        parts = []
        for splits in map(self._filtered, self.splitting.rules(found, counts)):
            parts.append(splits)
            limit -= len(splits.counts)
            if limit < 0:
                raise TooManyError
        return [splits for splits in parts if len(splits.counts)]

    def attempt(self, least: int, longest: int, limit: int) -> pl.DataFrame:
        """The rules as lists of codes, with their counts."""
        parts = self.trial(least, longest, limit)
        counts = [splits.all_counts for splits in parts]
        columns = np.concatenate([np.empty((3, 0), np.int64), *counts], axis=1)
        sizes = np.array([self._search_size(splits) for splits in parts], float)
        return pl.DataFrame(
            {
                "antecedent": list_column([splits.antecedents for splits in parts]),
                "consequent": list_column([splits.consequents for splits in parts]),
                **dict(zip(_COUNTS, columns, strict=True)),
                "search_size": sizes.repeat([len(splits.counts) for splits in parts]),
            }
        )

    def measured(self, found: pl.DataFrame) -> pl.DataFrame:
        both, left, right = (found[name].to_numpy() for name in _COUNTS)
        total = len(self.miner.baskets)
        p = adjusted(fisher_p(both, left, right, total), found["search_size"].to_numpy())
        measures = pl.DataFrame(
            {**rule_measures(both, left, right, total), "p": p}, nan_to_null=True
        )
        return found.select("antecedent", "consequent").hstack(measures)

    @cached_property
    def _items(self) -> int:
        return int(np.count_nonzero(self.miner.counts))

    def _search_size(self, splits: Splits) -> float:
        shape = splits.antecedents.shape[1], splits.consequents.shape[1]
        return 1.0 if self.unadjusted else search_size(self._items, *shape)

    def _filtered(self, splits: Splits) -> Splits:
        total = len(self.miner.baskets)
        if self.min_lift is not None:
            # A quotient of exact whole numbers is the float nearest to it, as the threshold is.
            splits = splits.take(lift(*splits.all_counts, total) >= self.min_lift)
        if self.max_p is not None:
            p = fisher_p(*splits.all_counts, total)
            splits = splits.take(adjusted(p, self._search_size(splits)) <= self.max_p)
        return splits
