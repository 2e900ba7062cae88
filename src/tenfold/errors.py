"""The one exception that users see."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


class TenfoldError(Exception):
    """Bad input. The message is one line that gives the value, the cause and the way out."""


def quoted(values: Iterable[object]) -> str:
    """Values as a message lists them: `"a", "b" and "c"`, cut short when there are many."""
    words = [f'"{value}"' for value in values]
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED:] = [f"{len(words) - _MOST_LISTED:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """Such as "1 row", "1,200 rows" or "2 categories"."""
    plural = re.sub("(?<![aeiou])y$", "ie", noun) + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def suggestion(given: str, choices: Iterable[str]) -> str:
    """The way out after an unknown name: the nearest choice, or else all of them."""
    by_key = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(given.casefold(), by_key, n=1)
    if near:
        return f'Did you mean "{by_key[near[0]]}"?'
    return f"The choices are {quoted(by_key.values())}."


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    """What Python would do, for keywords that a function takes as `**options`."""
    for name in given:
        if name not in known:
            hint = "".join(f' Did you mean "{near}"?' for near in get_close_matches(name, known, 1))
            raise TypeError(f'unexpected keyword argument "{name}".{hint}')


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise TenfoldError(f"--seed is {seed}. Give a whole number from 0 to {2**32 - 1}.")
