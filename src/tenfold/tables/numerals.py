"""Numbers as people write them: decimal commas, thousands marks, currency and percent signs."""

import re
from typing import cast

import polars as pl

from tenfold.tables import polling

LARGEST_EXACT_WHOLE = 2**53
"""Above this, a float skips whole numbers."""

_CURRENCY = r"(?:US|[ACR])\$|[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł"
_THOUSANDS_MARK = {".": ",", ",": "."}
_SHAPE = re.compile(
    rf"[-+−–(]? ?(?:{_CURRENCY})?\s?[-+−–(]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?"
    rf"(?:%|{_CURRENCY})?[-)]?\s?(?:%|{_CURRENCY})?"
)
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


def largest_size(whole: pl.Series) -> int:
    """The greatest distance from 0 among whole numbers."""
    return max(abs(cast(int, end or 0)) for end in (whole.min(), whole.max()))


def looks_like_number(text: str) -> bool:
    """A quick test of one cell, which spares most columns of words a full reading."""
    return _SHAPE.fullmatch(text) is not None


def proves_decimal_point(text: str) -> bool:
    """Whether the point in a plain numeral cannot be a thousands mark."""
    return "." in text and not _EITHER_MARK.fullmatch(text)


def bare_numerals(text: pl.Series) -> pl.Series:
    """Cells without currency, spaces between thousands or unusual signs; 12% becomes 12e-2."""
    cell = (
        pl.first()
        .str.normalize("NFKC")
        .str.replace_all("[−–]", "-")
        .str.replace(rf" ?(?:{_CURRENCY}) ?", "")
        .str.replace(r"^\(([\d.,].*)\)$", "-${1}")
        .str.replace(r"^([\d.,].*)-$", "-${1}")
        .str.replace(r" ?%$", "e-2")
    )
    spaced = cell.str.contains(r"^[-+]?[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d+)?$")
    bare = pl.when(spaced).then(cell.str.replace_all("[ '’]", "")).otherwise(cell)
    return text.to_frame("cell").lazy().select(bare).collect().to_series().alias("")


def plain_numerals(bare: pl.Series, decimal: str) -> pl.Series:
    """Bare numerals as a program writes them; blank where `decimal` does not fit the cell."""
    point, mark = re.escape(decimal), re.escape(_THOUSANDS_MARK[decimal])
    # The middle groups of Indian numerals have two digits: 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:,\d\d)+{mark}\d{{3}}"
    pattern = rf"^[-+]?(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?$"
    cell = pl.first()
    plain = cell.str.replace_all(mark, "").str.replace(",", ".", literal=True)
    fitting = pl.when(cell.str.contains(pattern)).then(plain)
    return bare.to_frame("cell").select(fitting).to_series().alias("")


def readings_by_mark(text: pl.Series) -> dict[str, pl.Series]:
    """The plain numerals under each decimal mark that reads the most cells."""
    readings = under_each_mark(text)
    best = polling.fewest({mark: plain.null_count() for mark, plain in readings.items()})
    return {mark: readings[mark] for mark in best}


def under_each_mark(text: pl.Series) -> dict[str, pl.Series]:
    bare = bare_numerals(text)
    return {mark: plain_numerals(bare, mark) for mark in _THOUSANDS_MARK}


def currencies(text: pl.Series) -> list[str]:
    signs = text.str.extract(_CURRENCY, 0).drop_nulls().unique(maintain_order=True)
    return sorted(polling.distinct(signs, len(_CURRENCY)))


def are_codes(numerals: pl.Series) -> bool:
    """Whether numbers would lose part of these cells: 007, +4915112345678, or twenty digits."""
    if polling.some(numerals.str.contains(r"[.eE]").any()):
        return False
    too_long = numerals.cast(pl.Int64, strict=False).null_count() > numerals.null_count()
    return polling.some(too_long) or have_prefix(numerals)


def have_prefix(whole_numerals: pl.Series) -> bool:
    """Whether a numeral has a leading zero, or the plus sign and length of a phone number."""
    # Comparing text is several times quicker than searching it. "+" sorts just before ",".
    low = whole_numerals.filter(whole_numerals < "1")
    if low.is_empty():
        return polling.some(False)
    return polling.some((low > "0").any() or (low.filter(low < ",").str.len_bytes() > 9).any())


def to_numbers(plain: pl.Series) -> pl.Series:
    """Whole numbers where every cell is one, so that long ones stay exact."""
    whole = plain.cast(pl.Int64, strict=False)
    if polling.every(whole.null_count() == plain.null_count()):
        return whole
    return plain.cast(pl.Float64, strict=False)
