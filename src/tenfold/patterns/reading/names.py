"""What people usually call the columns of orders and of events."""

import re
from collections.abc import Mapping, Sequence

from tenfold.notices import Notice
from tenfold.tables.keys import name_words

_KEY = r"(?: ?(?:id|key|no|nr|num|number|code))?"
_ORDER = (
    r"(?:sales ?)?(?:basket|order|invoice|transaction|trans|txn|receipt|ticket|bill|cart|visit"
    r"|session|sequence|tid)"
)
_THING = r"(?:item|product|article|sku|stock|goods|page|film|movie|book|title|model)s?"

ORDER = re.compile(_ORDER + _KEY)
PARTY = re.compile(rf"id|(?:customer|client|user|member|visitor|household|account){_KEY}")
ITEM = re.compile(_THING + _KEY)
DESCRIPTION = re.compile(rf"(?:{_THING} ?)?(?:name|description|desc|title|label)")
TIME = re.compile(rf"(?:(?:{_ORDER}|event|purchase) ?)?(?:date|time|date ?time|time ?stamp)")
QUANTITY = re.compile(r"(?:order ?)?(?:quantity|qty)|units")


def named(names: Sequence[str], pattern: re.Pattern[str]) -> list[str]:
    return [name for name in names if pattern.fullmatch(name_words(name))]


def guessed(table: str, options: Mapping[str, str]) -> list[Notice]:
    """Says which options were chosen for the user, as they would be typed."""
    how = " ".join(f'--{option} "{value}"' for option, value in options.items())
    return [Notice("layout", f"{table} is read with {how}.")] if how else []
