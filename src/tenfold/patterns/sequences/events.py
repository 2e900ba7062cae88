"""Customers' histories, from an event table or from lists, as sorted arrays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, IntArray
from tenfold.errors import TenfoldError, quoted
from tenfold.notices import Notice
from tenfold.patterns.items import BLANK, Items
from tenfold.patterns.mining.python_lists import flattened
from tenfold.patterns.reading.memory import as_series
from tenfold.patterns.reading.names import DESCRIPTION, ITEM, PARTY, TIME, guessed, named
from tenfold.patterns.reading.rows import left_out, returns
from tenfold.patterns.sequences.timing import PLACES, Clock, read_times
from tenfold.tables import Table
from tenfold.tables.sequence_files import SEQUENCE_COLUMNS
from tenfold.tables.weblogs import LOG_COLUMNS

Histories: TypeAlias = Iterable[Iterable[Any]]
"""Each history is a list of events; an event is one item, or a list, tuple or set of items."""

_ROLES = ("id", "time", "item")
_USUAL_NAMES = {"id": [PARTY], "time": [TIME], "item": [ITEM, DESCRIPTION]}
_GROUPS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True)
class Events:
    """One position for each item of each event, in order of history, event and item."""

    histories: int
    history: IntArray
    event: IntArray
    """Numbered across all histories. An event without items leaves a hole."""
    time: IntArray
    item: IntArray
    items: Items
    clock: Clock
    notices: tuple[Notice, ...] = ()


def from_lists(histories: Histories) -> Events:
    """An event's time is its place in its list."""
    listed = [each if type(each) is list else _as_list(each) for each in histories]
    if not any(listed):
        raise TenfoldError('There are no events. Give lists such as [["tea", "jam"], ["tea"]].')
    if plain := _owned_items(listed):
        history, item, items = plain
        event: IntArray = np.flatnonzero(item != BLANK)
        item = item[event]
    else:
        history = _owners([len(each) for each in listed])
        cells = chain.from_iterable(listed)
        nested = _owned_items([list(at) if isinstance(at, _GROUPS) else [at] for at in cells])
        if not nested:
            raise TenfoldError(
                "The lists are nested too deeply. Give a list of sequences, each a list of "
                "events, each an item or a list of items."
            )
        event, item, items = nested
        kept = _tidy_order(event, item)
        event, item = event[kept].astype(np.int64), item[kept]
    return Events(len(listed), history[event], event, event, item, items, PLACES)


def from_table(table: Table, id: str | None, time: str | None, item: str | None) -> Events:
    (id, time, item), guesses = _columns(table, {"id": id, "time": time, "item": item})
    history = Items.coded(_labels(table, id))[1]
    items, codes = Items.coded(_labels(table, item))
    times, clock = read_times(table, time)
    rows = pl.DataFrame({"history": history, "time": times, "item": codes})
    blanks = {id: history == BLANK, time: times.is_null().to_numpy()}
    rows = rows.filter(~(blanks[id] | blanks[time])).sort("history", "time", maintain_order=True)
    if rows.is_empty():
        raise TenfoldError(
            f"No row of {table.name} has both {quoted([id, time])}. Check --id and --time."
        )
    history, ticks, codes = (column.to_numpy() for column in rows)
    is_new_history = changes(history)
    # A log counts whole seconds, in which a quick visitor sees several pages, one after another.
    is_click = _is_log(table) and time == "time"
    event = np.cumsum(is_new_history | changes(ticks) | is_click, dtype=np.int32)
    history, kept = np.cumsum(is_new_history, dtype=np.int32) - 1, _tidy_order(event, codes)
    dropped = [left_out(table, name, blank) for name, blank in blanks.items() if blank.any()]
    notices = (*table.notices, *guesses, *dropped, *returns(table))
    arrays = history[kept], event[kept], ticks[kept], codes[kept]
    return Events(int(history[-1]) + 1, *arrays, items, clock, notices)


def changes(values: IntArray) -> BoolArray:
    """True at the first position of each run of equal values."""
    is_new = np.ones(len(values), bool)
    is_new[1:] = values[1:] != values[:-1]
    return is_new


def _tidy_order(event: IntArray, item: IntArray) -> IntArray:
    """The positions that put each event's items in order, without blanks and repeats."""
    named = np.flatnonzero(item != BLANK)
    keys = event[named].astype(np.int64) << 32 | item[named]
    order = np.argsort(keys, kind="stable")
    return named[order[changes(keys[order])]]


def _as_list(history: object) -> list[Any]:
    if isinstance(history, str | bytes | set | frozenset | Mapping) or not isinstance(
        history, Iterable
    ):
        raise TenfoldError(
            f"A sequence is a list of events in order, not a {type(history).__name__}. "
            'Give lists such as [["tea", ["jam", "bread"]], ["tea", "jam"]].'
        )
    return list(history)


def _owned_items(lists: list[list[Any]]) -> tuple[IntArray, IntArray, Items] | None:
    """The list and the code of each entry, or None when some entry is itself a group of items."""
    if (flat := flattened(lists)) is None:
        return None
    starts, codes, values = flat
    uses = np.bincount(codes)
    recoded: IntArray
    if values is None:
        items, recoded = Items(pl.Series(np.flatnonzero(uses))), np.cumsum(uses > 0) - 1
    elif any(isinstance(value, _GROUPS) for value in values):
        return None
    else:
        items, recoded = Items.of_spellings(as_series(values), uses)
    return _owners(np.diff(starts)), recoded.astype(np.int32)[codes], items


def _owners(sizes: IntArray | list[int]) -> IntArray:
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def _is_log(table: Table) -> bool:
    return tuple(table.columns) == LOG_COLUMNS


def _columns(table: Table, given: Mapping[str, str | None]) -> tuple[list[str], list[Notice]]:
    known = tuple(table.columns) == SEQUENCE_COLUMNS
    usual = LOG_COLUMNS[1:] if _is_log(table) else SEQUENCE_COLUMNS if known else _ROLES
    names = {role: given[role] or name for role, name in zip(_ROLES, usual, strict=True)}
    unnamed = [role for role in _ROLES if not (given[role] or table.has(names[role]))]
    if not given["id"] and "id" not in unnamed and len(named(table.columns, PARTY)) > 1:
        # Beside "customer_id", "id" most likely numbers the rows.
        unnamed = ["id", *unnamed]
    guesses = {role: name for role in unnamed if (name := _usual_column(table, role))}
    missing = [f"--{role}" for role in unnamed if role not in guesses]
    names |= guesses
    if missing:
        raise TenfoldError(
            f"Give {', '.join(missing)}: the columns that say who (--id) did what (--item) and "
            f"when (--time). {table.name} has {quoted(table.columns)}."
        )
    found = [table.find(name, f"--{role}") for role, name in names.items()]
    if len(set(found)) < len(found):
        raise TenfoldError(f"--id, --time and --item are {quoted(found)}. Name three columns.")
    return found, guessed(table.name, guesses)


def _usual_column(table: Table, role: str) -> str | None:
    """The one column whose name is usual for the role."""
    found = next(filter(None, (named(table.columns, each) for each in _USUAL_NAMES[role])), [])
    return found[0] if len(found) == 1 else None


def _labels(table: Table, name: str) -> pl.Series:
    """The cells as they were written: 1.10 is not the item 1.1."""
    cells = table.saved(name).alias("")
    if cells.dtype.is_nested():
        raise TenfoldError(f'"{name}" holds lists. Give each item a row of its own.')
    return cells
