"""Rules measured on baskets that they were not found in."""

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.matching import Matcher
from tenfold.patterns.measures import rule_measures
from tenfold.patterns.thresholds import Share, share

_TESTED = ("count", "support", "confidence", "lift")


def held_back(
    baskets: Baskets, test_share: Share | None, seed: int
) -> tuple[Baskets, Baskets | None]:
    """The baskets to search, and a random share to test on."""
    if test_share is None:
        return baskets, None
    count = round(share(test_share, "--test-share") * len(baskets))
    if not 0 < count < len(baskets):
        raise TenfoldError(
            f"--test-share {test_share} of {len(baskets):,} baskets leaves none to "
            f"{'search' if count else 'test on'}. Give a share such as 0.3."
        )
    is_held = np.random.default_rng(seed).permutation(len(baskets)) < count
    return baskets.take(~is_held), baskets.take(is_held)


def with_test_measures(rules: pl.DataFrame, baskets: Baskets) -> pl.DataFrame:
    """A rule whose left side no basket holds has no confidence and no lift there."""
    both, left, right = Matcher.of(rules).counts(baskets)
    measures = rule_measures(both, left, right, len(baskets))
    return rules.hstack([pl.Series(f"test_{n}", measures[n], nan_to_null=True) for n in _TESTED])
