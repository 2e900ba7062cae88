"""Which spellings of a cell mean the same value, and which mean no value."""

import re
from collections.abc import Callable, Iterable, Mapping
from unicodedata import normalize

import polars as pl

from tenfold.tables import polling

PADDING = " \t\r\n\0\xa0\u2007\u200b\u202f\u3000\ufeff"

_SPREADSHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!"),
)
NO_VALUE = frozenset({"", "?", "NULL", "null", "\\N", "<NA>", *_SPREADSHEET_ERRORS})
"""Blank in any column. "NA" and "None" are not here: they can be a region or an answer."""

NO_MEASUREMENT = frozenset(
    {word.lower() for word in NO_VALUE}
    | {"na", "n/a", "n.a.", "n.a", "nan", "nat", "none", "nil", "missing", "unknown", "(null)"}
    | {"-", "--", "---", "–", "—", ".", "..", "(blank)", "inf", "-inf", "infinity", "-infinity"}
)
"""Blank among numbers or dates, in lower case."""

_TRUTH_PAIRS = (
    ("false", "true"),
    ("no", "yes"),
    ("0", "1"),
    ("n", "y"),
    ("f", "t"),
    ("falsch", "wahr"),
    ("nein", "ja"),
    ("faux", "vrai"),
    ("non", "oui"),
    ("falso", "verdadero"),
)
TRUTHS = {word: bool(truth) for pair in _TRUTH_PAIRS for truth, word in enumerate(pair)}

_WHOLE_WITH_POINT = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
# Words in ASCII with single spaces, which need no change but to their letter case.
_PLAIN = r"^[!-~]+(?: [!-~]+)*$"
# Below this, a Python loop costs less than starting a Polars query.
FEW_ROWS = 64
_SAMPLE_ROWS = 2000


def name_key(name: str) -> str:
    """The text without regard to letter case, stray spaces or Unicode form."""
    return " ".join(normalize("NFKC", name.strip(PADDING)).split()).casefold()


def name_words(name: str) -> str:
    """A name as lower-case words: "customerID" and "Customer_Id." are both "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", name.replace("#", " no"))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def category_key(text: str) -> str | None:
    """The key under which the spellings of one value agree, or None for a blank."""
    if text.strip(PADDING) in NO_VALUE:
        return None
    key = name_key(text)
    if whole := _WHOLE_WITH_POINT.fullmatch(key):
        return whole[1]
    return key.rstrip(". ") or key or None


def category_keys(series: pl.Series) -> pl.Series:
    """Each value's key: "North", " north" and "North." agree, as do 1 and 1.0, but not 7 and 07."""
    text = as_text(series).alias("")
    if not is_varied(text):
        return map_values(text, category_key).alias(series.name)
    odd = ~text.str.contains(_PLAIN) | text.str.contains(r"\.0*$") | text.is_in(list(NO_VALUE))
    keys = text.str.to_lowercase()
    if odd.any():
        keys = keys.scatter(odd.arg_true(), map_values(text.filter(odd), category_key))
    return keys.alias(series.name)


def labels(text: pl.Series) -> pl.Series:
    """Cells without their padding, and blank where they say that there is no value."""
    if not is_varied(text):
        return map_values(text, _label)
    bare = text.alias("").str.strip_chars(PADDING)
    is_blank = bare.is_in(list(NO_VALUE)).fill_null(False)
    return bare.set(is_blank, None) if is_blank.any() else bare


def _label(cell: str) -> str | None:
    label = cell.strip(PADDING)
    return None if label in NO_VALUE else label


def keys_in_style(cells: pl.Series, style: Mapping[str, str]) -> pl.Series:
    if "true" in style:
        return map_values(as_text(cells), key_maker(style))
    return category_keys(cells)


def key_maker(style: Mapping[str, str]) -> Callable[[str], str | None]:
    """A category's key, with every way of saying yes or no turned into the one in `style`."""

    def key_in_style(cell: str) -> str | None:
        key = category_key(cell)
        if style["true"] == "true" and key in NO_MEASUREMENT:
            return None
        return style["true" if TRUTHS[key] else "false"] if key in TRUTHS else key

    return key_in_style if "true" in style else category_key


def first_cells(text: pl.Series, count: int) -> list[str | None]:
    """The first cells of the whole column, of which `text` may be a batch."""
    return polling.leading(text.head(count).to_list(), count)


def is_varied(text: pl.Series) -> bool:
    """Whether there are too many values for a Python call on each to be quick."""
    if len(text) <= FEW_ROWS:
        return False
    few = min(max(FEW_ROWS, len(text) // 1000), _SAMPLE_ROWS // 2)
    sample = text.gather_every(max(1, len(text) // _SAMPLE_ROWS))
    return sample.n_unique() > few


def as_text(series: pl.Series) -> pl.Series:
    """Any column as text, with NaN as a blank."""
    if series.dtype == pl.String:
        return series
    if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object, pl.Duration):
        values = [None if value is None else str(value) for value in series.to_list()]
        return pl.Series(series.name, values, pl.String)
    if series.dtype.is_float():
        series = series.alias("").fill_nan(None).alias(series.name)
    return series.cast(pl.String)


def map_values(text: pl.Series, change: Callable[[str], str | None]) -> pl.Series:
    """Apply `change` to every cell, calling it once for each distinct value of a long column."""
    if len(text) <= FEW_ROWS:
        cells = text.to_list()
        new = [cell if cell is None else change(cell) for cell in cells]
        return text.alias("") if new == cells else pl.Series("", new, pl.String)
    text = text.alias("")
    values = text.unique().drop_nulls()
    changed = pl.Series([change(value) for value in values.to_list()], dtype=pl.String)
    return text if changed.equals(values) else text.replace_strict(values, changed, default=None)


def truth_pair(keys: Iterable[str | None]) -> tuple[str, str] | None:
    """The keys as (false, true), when they are exactly one way of saying no and yes."""
    found = set(keys) - {None}
    return next((pair for pair in _TRUTH_PAIRS if found == set(pair)), None)
