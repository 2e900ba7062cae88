"""What all three searches are asked for. Shares are compared exactly, in integers."""

import math
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Self, TypeAlias

import numpy as np

from tenfold.arrays import BoolArray, IntArray
from tenfold.defaults import TOP_PATTERNS
from tenfold.errors import TenfoldError

Share: TypeAlias = float | str
"""0.05, "0.05" or "5%"."""

# Recovers 7/100 from 0.07 and 5/6 from its float, and keeps a product with a count in 64 bits.
_FINEST = 10**9
_MOST_RESULTS = 100_000_000
NO_LIMIT = 2**31 - 1


@dataclass(frozen=True)
class Thresholds:
    """With neither a support nor a count, `top` is always set."""

    support: Fraction | None
    count: int | None
    confidence: Fraction
    top: int | None
    min_length: int
    max_length: int
    max_results: int

    @classmethod
    def checked(
        cls,
        *,
        min_support: Share | None,
        min_count: int | None,
        top: int | None,
        min_length: int | None,
        max_length: int | None,
        max_results: int,
        min_confidence: Share | None = None,
        for_rules: bool = False,
    ) -> Self:
        if min_support is not None and min_count is not None:
            raise TenfoldError("--min-support and --min-count say the same thing. Give only one.")
        if top is None and min_support is None and min_count is None:
            top = TOP_PATTERNS
        shortest, longest = _lengths(min_length, max_length, 2 if for_rules else 1)
        return cls(
            support=None if min_support is None else _support(min_support),
            count=None if min_count is None else whole_number(min_count, "--min-count"),
            confidence=share(min_confidence or 0, "--min-confidence"),
            top=None if top is None else whole_number(top, "--top"),
            min_length=shortest,
            max_length=longest,
            max_results=_max_results(max_results),
        )

    @property
    def has_support(self) -> bool:
        return self.support is not None or self.count is not None

    def least_count(self, total: int) -> int:
        """How many of `total` baskets must hold a pattern. Under `top` alone, that is 1."""
        if self.support is None:
            return self.count or 1
        return max(1, math.ceil(self.support * total))

    def is_confident(self, count: IntArray, antecedent_count: IntArray) -> BoolArray:
        reached = count.astype(np.int64) * self.confidence.denominator
        return reached >= antecedent_count.astype(np.int64) * self.confidence.numerator


def whole_number(value: object, option: str) -> int:
    """A value that must be 1 or more."""
    if not isinstance(value, Real) or not float(value) >= 1 or not float(value).is_integer():
        raise TenfoldError(f"{option} is {value}. Give a whole number, 1 or more.")
    return int(float(value))


def upper_limit(value: int | None, option: str) -> int:
    return NO_LIMIT if value is None else min(NO_LIMIT, whole_number(value, option))


def exact(value: Share, option: str) -> Fraction:
    """The fraction that a number, or a percentage, was meant to be."""
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        return Fraction(number).limit_denominator(_FINEST)
    except (ValueError, OverflowError):
        raise TenfoldError(f'{option} is "{value}". Give a number, such as 0.05.') from None


def share(value: Share, option: str, otherwise: str = "") -> Fraction:
    fraction = exact(value, option)
    if not 0 <= fraction <= 1:
        raise TenfoldError(
            f"{option} is {value}. Give a share between 0 and 1, such as 0.05 or 5%{otherwise}."
        )
    return fraction


def _lengths(min_length: int | None, max_length: int | None, floor: int) -> tuple[int, int]:
    shortest = floor if min_length is None else max(floor, upper_limit(min_length, "--min-length"))
    longest = upper_limit(max_length, "--max-length")
    if longest < shortest:
        raise TenfoldError(
            f"--max-length is {longest}, but the shortest pattern that is asked for has {shortest} "
            f"items. Give {shortest} or more."
        )
    return shortest, longest


def _max_results(value: int) -> int:
    limit = whole_number(value, "--max-results")
    if limit > _MOST_RESULTS:
        raise TenfoldError(f"--max-results is {limit:,}. Give at most {_MOST_RESULTS:,}.")
    return limit


def _support(value: Share) -> Fraction:
    support = share(value, "--min-support", ", or a count with --min-count")
    if not float(str(value).strip().removesuffix("%")):
        raise TenfoldError("--min-support is 0. For all that occurs at all, give --min-count 1.")
    return support
