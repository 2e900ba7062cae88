"""Times as whole ticks, and the limits on the time between the steps of a pattern."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import TypeAlias

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables import Table, kind_of

Span: TypeAlias = float | str | timedelta
"""3 where times are numbers; "90s", "30min", "12h", "7d" or "2w" where they are dates."""

_SECONDS = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("min", "minute"), 60),
    **dict.fromkeys(("h", "hour"), 3600),
    **dict.fromkeys(("d", "day"), 86_400),
    **dict.fromkeys(("w", "week"), 604_800),
}
_SPAN = re.compile(r"(\d*\.?\d+(?:e[+-]?\d{1,3})?)\s*([a-z]+?)??(?:(?<=[a-z]{3})s)?")
_TIME_OF_DAY = r"(?i)^\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?$"
_TIME_FORMS = ("%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p")
_TICKS_A_SECOND = 10**6
_DIGITS_OF_A_FLOAT = 15


@dataclass(frozen=True)
class Clock:
    """How many ticks a span stands for, or None where it cannot be written in that way."""

    per_number: Fraction | None
    per_second: int | None = None

    def ticks(self, span: Span, option: str) -> Fraction:
        if isinstance(span, timedelta):
            span = f"{span.total_seconds()}s"
        found = _SPAN.fullmatch(str(span).strip().lower())
        if found and not found[2] and self.per_number:
            return Fraction(found[1]) * self.per_number
        if found and found[2] in _SECONDS and self.per_second:
            return Fraction(found[1]) * _SECONDS[found[2]] * self.per_second
        if self.per_second:
            remedy = "dates. Give an amount and its unit, such as 90s, 30min, 12h, 7d or 2w"
        else:
            remedy = "plain numbers. Give a number, 0 or more, with no unit"
        raise TenfoldError(f'{option} is "{span}", and the times are {remedy}.')


PLACES = Clock(Fraction(1))


@dataclass(frozen=True)
class Timing:
    """Limits in ticks, all inclusive."""

    min_gap: int | None = None
    max_gap: int | None = None
    window: int | None = None
    next_visit: bool = False

    @classmethod
    def checked(
        cls,
        clock: Clock,
        min_gap: Span | None,
        max_gap: Span | None,
        window: Span | None,
        next_visit: bool,
    ) -> "Timing":
        least = None if min_gap is None else clock.ticks(min_gap, "--min-gap")
        most: list[int | None] = []
        for option, span in (("--max-gap", max_gap), ("--window", window)):
            ticks = None if span is None else clock.ticks(span, option)
            if ticks is not None and least is not None and least > ticks:
                raise TenfoldError(
                    f"--min-gap {min_gap} is more than {option} {span}, so nothing can follow "
                    "anything. Change one of them."
                )
            most.append(None if ticks is None else math.floor(ticks))
        return cls(None if least is None else math.ceil(least), most[0], most[1], next_visit)

    @property
    def has_deadline(self) -> bool:
        """Whether a later start of a pattern may lead on where the earliest does not."""
        return self.next_visit or self.max_gap is not None or self.window is not None


def read_times(table: Table, name: str) -> tuple[pl.Series, Clock]:
    values = table.column(name).alias("")
    if values.dtype == pl.String and values.str.contains(_TIME_OF_DAY).all():
        written = values.str.replace_all(" ", "").str.to_uppercase()
        whole = pl.select(
            pl.coalesce(written.str.to_time(form, strict=False) for form in _TIME_FORMS)
        ).to_series()
        if whole.null_count() == values.null_count():
            return whole.cast(pl.Int64) // 1000, Clock(None, _TICKS_A_SECOND)
    values = values.cast(pl.Int64) if values.dtype.is_integer() else values
    if values.dtype == pl.Int64 and values.is_between(19_00_01_01, 21_00_12_31).all():
        # 20240201 is one day after 20240131, not seventy.
        days = values.cast(pl.String).str.to_date("%Y%m%d", strict=False)
        values = days if days.null_count() == values.null_count() else values
    if kind_of(values) == "date":
        day = Fraction(_SECONDS["d"] * _TICKS_A_SECOND) if values.dtype == pl.Date else None
        return values.dt.epoch("us"), Clock(day, _TICKS_A_SECOND)
    if values.dtype == pl.Int64:
        return values, PLACES
    if not values.dtype.is_float():
        values = _numbers_in_text(table, name)
    # On a decimal scale, 0.3 is exactly 0.2 after 0.1.
    largest = values.cast(pl.Float64).abs().fill_null(0).to_numpy().max(initial=1)
    scale = Fraction(10) ** (_DIGITS_OF_A_FLOAT - len(str(int(largest))))
    decimals = values.cast(pl.String).cast(pl.Float64) if values.dtype == pl.Float32 else values
    return (decimals * float(scale)).round().cast(pl.Int64), Clock(scale)


def _numbers_in_text(table: Table, name: str) -> pl.Series:
    """Numbers such as 007 look like codes, and so stay text until they are asked for."""
    strays = (table.strays(name, "date"), table.strays(name, "number"))
    if not strays[1][0].is_empty():
        example = min(strays, key=lambda found: len(found[0]))[1] or strays[1][1]
        raise TenfoldError(
            f'--time needs dates or numbers, but "{name}" has {example}. '
            "Correct it, or give --date-format."
        )
    return pl.Series(table.numbers(name, "--time"), nan_to_null=True)
