"""What either miner says when a search finds too much."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, isqrt

from tenfold.errors import TenfoldError

# What is suggested may be this many times the least count that would fit.
_NEAR = 1.1


class TooManyError(Exception):
    """The search would pass its limit, and may be tried again with a higher support."""


def too_many(name: str, least: int, among: str, limit: int, ways: list[str]) -> TenfoldError:
    return TenfoldError(
        f"At a count of {least:,} in {among}, there are too many {name} (--max-results is "
        f"{limit:,}). Try {' or '.join(ways) or '--top 100, with a low --min-length'}."
    )


def higher_support(
    fits: Callable[[int], bool], too_low: int, highest: int, total: int
) -> list[str]:
    """The option for nearly the lowest count that fits, unless not even the `highest` does."""
    count = highest + 1
    while count > max(too_low + 1, _NEAR * too_low):
        middle = halfway(too_low, count)
        too_low, count = (too_low, middle) if fits(middle) else (middle, count)
    if count > highest:
        return []
    share = _support_text(count, total)
    # Rounding up may lose the little that is left.
    return [f"--min-support {share}" if float(share) * total <= highest else f"--min-count {count}"]


def halfway(low: int, high: int) -> int:
    """The next count to try. Counts span orders of magnitude, so it is the geometric mean."""
    return max(low + 1, isqrt(low * high))


def _support_text(count: int, total: int) -> str:
    """The shortest --min-support that asks for at least `count` of `total`, and not much more."""
    for places in range(1, 10):
        units = ceil(Fraction(count * 10**places, total))
        if units * total <= _NEAR * count * 10**places:
            break
    return f"{min(1, units / 10**places):.{places}f}"
