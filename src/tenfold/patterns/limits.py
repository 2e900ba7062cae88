"""Keeps a search within bounds: finds the support for --top, and one that would not explode."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import polars as pl

from tenfold.errors import TenfoldError, counted
from tenfold.patterns.mining.miner import Miner
from tenfold.patterns.remedies import TooManyError, higher_support, too_many
from tenfold.patterns.thresholds import Thresholds

_STEP = 0.6
_QUICK_LIMIT = 200_000
# What is suggested stays well within the limit, which also keeps the trials short.
_COMFORT = 5
_MANY_BASKETS = 50_000
_LONGEST_TRIED = 8


@dataclass(frozen=True)
class Bounded:
    """`attempt(least count, greatest length, limit)` gives patterns or raises TooManyError.

    `trial` does no more than raise where `attempt` would.
    """

    attempt: Callable[[int, int, int], pl.DataFrame]
    trial: Callable[[int, int, int], object]
    name: str
    miner: Miner
    thresholds: Thresholds

    def all(self) -> pl.DataFrame:
        least, limit = self._least, self.thresholds.max_results
        if (found := self._tried(least, self.thresholds.max_length, limit)) is not None:
            return found
        among = counted(len(self.miner.baskets), "basket")
        raise too_many(self.name, least, among, limit, self._remedies())

    def most_frequent(self, top: int) -> pl.DataFrame:
        """The `top` patterns with the highest counts, and the shorter ones among equals."""
        least, longest, most = self._least, self.thresholds.max_length, self.thresholds.max_results
        too_high = max(least, self.miner.highest) + 1
        found = self.attempt(too_high, longest, most)
        for limit in sorted({min(most, max(_QUICK_LIMIT, 10 * top)), most}):
            too_low = least - 1
            while too_high - too_low > 1:
                middle = (too_high + too_low) // 2 if too_low >= least else least
                count = max(int(too_high * _STEP), middle)
                trial = self._tried(count, longest, limit)
                if trial is None:
                    too_low = count
                elif trial.height >= top or count == least:
                    return highest_counts(trial, top)
                else:
                    too_high, found = count, trial
        return self._with_ties(found, too_high - 1, top)

    @property
    def _least(self) -> int:
        return self.thresholds.least_count(len(self.miner.baskets))

    def _with_ties(self, found: pl.DataFrame, count: int, top: int) -> pl.DataFrame:
        """Fills up from the patterns of one count, which are too many to list at every length."""
        limit = self.thresholds.max_results
        for length in range(self.thresholds.min_length, self.thresholds.max_length):
            if (short := self._tried(count, length, limit)) is None:
                break
            ties = short.filter(pl.col("count") == count)
            if found.height + ties.height >= top:
                return highest_counts(pl.concat([found, ties]), top)
        fewer = f"--top {found.height}, " if found.height else ""
        raise TenfoldError(
            f"Only {found.height:,} {self.name} meet the conditions before the search passes "
            f"--max-results {limit:,}. Give {fewer}a lower --max-length or looser conditions."
        )

    def _tried(self, least: int, longest: int, limit: int) -> pl.DataFrame | None:
        try:
            return self.attempt(least, longest, limit)
        except TooManyError:
            return None

    def _fits(self, least: int, longest: int) -> bool:
        # A trial's time grows with the baskets too.
        comfort = _COMFORT * max(1, len(self.miner.baskets) // _MANY_BASKETS)
        limit = self.thresholds.max_results
        try:
            self.trial(least, longest, max(limit // comfort, min(limit, _QUICK_LIMIT)))
        except TooManyError:
            return False
        return True

    def _remedies(self) -> list[str]:
        least, shortest, longest = (
            self._least,
            self.thresholds.min_length,
            self.thresholds.max_length,
        )
        fits = partial(self._fits, longest=longest)
        ways = higher_support(fits, least, self.miner.highest, len(self.miner.baskets))
        lengths = range(max(2, shortest), min(longest, _LONGEST_TRIED))
        if length := max(takewhile(partial(self._fits, least), lengths), default=0):
            ways.append(f"--max-length {length}")
        return ways


def highest_counts(found: pl.DataFrame, top: int) -> pl.DataFrame:
    return found.sort("count", descending=True, maintain_order=True).head(top)
