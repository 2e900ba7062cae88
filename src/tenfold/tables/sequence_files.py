"""The files of SPMF and of SPADE, to one row for each item of each event."""

import re
from itertools import islice

import polars as pl

from tenfold.errors import TenfoldError
from tenfold.tables.content import Content
from tenfold.tables.saved import Saved
from tenfold.tables.wording import one_line

SEQUENCE_COLUMNS = ("sequence", "time", "item")

_NOTE = r"^\s*(?:[#%@]|$)"
_SPMF = r"^\s*(?:(?:[^\s,;-][^\s,;]*\s+)+-1\s+)*(?:[^\s,;-][^\s,;]*\s+)*-2\s*$"
_ITEM_NAME = r"^@ITEM=(?P<item>[^=-]+)=(?P<label>.*\S)"
_TOP_LINES = 200
_SURELY_WHOLE_BYTES = 100_000


def is_spmf(head: bytes) -> bool:
    """Whether most lines end in -2, and events in -1."""
    if head.startswith(b"@CONVERTED_FROM_TEXT"):
        return b" -1 " in head or b"@ITEM=-1=" in head
    lines = [words for words in _top_words(head) if words != ["-2"]]
    return 2 * sum(words[-1] == "-2" and "-1" in words for words in lines) > len(lines)


def is_spade(head: bytes) -> bool:
    """Whether each line gives a sequence, a new time, a number of items, and that many items."""
    lines = _top_words(head)
    return 1 < len(lines) == len({tuple(words[:2]) for words in lines}) and all(
        len(words) > 3 and words[1].isdecimal() and words[2] == str(len(words) - 3)
        for words in lines
    )


def read_spmf(text: Content, name: str) -> Saved:
    """An event's time is its <stamp>, or else its place. An empty sequence keeps one blank row."""
    lines = _lines(text)
    labels = lines["line"].str.extract_groups(_ITEM_NAME).struct.unnest().drop_nulls()
    lines = lines.filter(~pl.col("line").str.contains(_NOTE))
    is_whole = pl.col("line").str.contains(_SPMF)
    _check(lines, is_whole, name, "End each event with -1, and the line with -2")
    word = pl.col("item")
    stamp = word.str.extract(r"^<(\d+)>$").cast(pl.Int64, strict=False)
    words = (
        lines.select(sequence=pl.int_range(1, pl.len() + 1), item=_words())
        .explode("item")
        .with_columns(place=(word == "-1").cum_sum().over("sequence") + 1, stamp=stamp)
        .with_columns(time=pl.col("stamp").forward_fill().over("sequence").fill_null(pl.col.place))
    )
    is_item = ~word.is_in(["-1", "-2"]) & pl.col("stamp").is_null()
    is_empty = (word == "-2") & ~is_item.any().over("sequence")
    labels = labels.unique("item", keep="last")
    item = pl.when(word != "-2").then(word.replace(labels["item"], labels["label"]))
    return Saved(words.filter(is_item | is_empty).select("sequence", "time", item=item))


def read_spade(text: Content, name: str) -> Saved:
    lines = _lines(text).filter(~pl.col("line").str.contains(_NOTE)).with_columns(words=_words())
    words = pl.col("words").list
    time, size = (words.get(at, null_on_oob=True).cast(pl.Int64, strict=False) for at in (1, 2))
    is_whole = time.is_not_null() & (size == words.len().cast(pl.Int64) - 3)
    _check(lines, is_whole, name, "Give a sequence, a time, the number of items, and the items")
    events = lines.select(sequence=words.first(), time=time, item=words.slice(3))
    return Saved(events.explode("item"))


def _top_words(head: bytes) -> list[list[str]]:
    lines = head.decode(errors="replace").splitlines()
    # The head of a long file ends in the middle of a line.
    whole = lines[:-1] if len(head) > _SURELY_WHOLE_BYTES else lines
    return list(islice((line.split() for line in whole if not re.match(_NOTE, line)), _TOP_LINES))


def _lines(text: Content) -> pl.DataFrame:
    lines = pl.Series("line", text.whole().decode().splitlines())
    return lines.to_frame().with_row_index("number", offset=1)


def _words() -> pl.Expr:
    return pl.col("line").str.extract_all(r"\S+")


def _check(lines: pl.DataFrame, is_whole: pl.Expr, name: str, remedy: str) -> None:
    for number, line, *_ in lines.filter(~is_whole.fill_null(False)).head(1).iter_rows():
        raise TenfoldError(
            f'Line {number} of {name} is not like the lines above it: "{one_line(line)}". {remedy}.'
        )
