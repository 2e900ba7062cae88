"""The transform that brings in another table. It holds where that is, and never its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, IntArray
from tenfold.errors import TenfoldError, counted
from tenfold.models.transforms.run import Run, Transform
from tenfold.tables import Source, open_table
from tenfold.tables.composed import Composed, Origin
from tenfold.tables.databases.address import is_address
from tenfold.tables.keys import name_key
from tenfold.tables.matching import end_to_end, shared_codes

Relation: TypeAlias = Literal["one_to_one", "many_to_one", "one_to_many", "many_to_many"]

_MOST_ROWS = 200_000_000


@dataclass(frozen=True)
class SourceTable:
    name: str
    path: str | None
    """A file. The address of a database is never saved, and so never opened unasked."""
    reading: dict[str, Any]
    given: Source | None = field(default=None, repr=False, metadata={"saved": False})
    """A frame or an address, for as long as the recipe stays in this process."""

    def __post_init__(self) -> None:
        if is_address(self.path) or "query" in self.reading:
            raise ValueError("a saved source is a file")

    def place(self, run: Run) -> Source | None:
        named = {name_key(name): source for name, source in run.sources.items()}
        return named.get(name_key(self.name), self.path if self.given is None else self.given)

    def open(self, run: Run) -> Composed:
        place, remedy = self.place(run), f'--source "{self.name}=TABLE"'
        if place is None:
            raise TenfoldError(f'The joined table "{self.name}" was not saved. Give {remedy}.')
        reading = self.reading
        if not (is_address(place) or str(place).lower().endswith((".xlsx", ".xls", ".ods"))):
            # A plain file may stand in for a database or a workbook.
            reading = {key: each for key, each in reading.items() if key not in ("table", "sheet")}
        try:
            return Composed.of(open_table(place, **reading))
        except TenfoldError as error:
            raise TenfoldError(f"{error} To use another table there, give {remedy}.") from error


@dataclass(frozen=True)
class Attach(Transform):
    """A join. The rows keep their order."""

    source: SourceTable
    on: tuple[str, ...]
    source_on: tuple[str, ...]
    columns: tuple[str, ...]
    how: Literal["left", "inner", "full"]
    relation: Relation | None
    """None allows any but many-to-many."""
    prefer: Literal["left", "right", "both"]
    flag: str | None

    def for_list(self) -> "Attach":
        return replace(self, how="left")

    def apply(self, table: Composed, run: Run) -> Composed:
        return self.join(table, self.source.open(run), run)[0]

    def join(self, table: Composed, other: Composed, run: Run) -> tuple[Composed, bool]:
        """The joined table, and whether any row met several."""
        keys = [table.find(name, "on") for name in self.on]
        their_keys = [other.find(name, "on") for name in self.source_on]
        ours, theirs = np.split(shared_codes((table, keys), (other, their_keys)), [table.height])
        # Blank keys have the code -1, and are counted in the extra last place, as meeting nothing.
        size = int(max(ours.max(initial=0), theirs.max(initial=0))) + 2
        our_counts, their_counts = (np.bincount(c[c >= 0], minlength=size) for c in (ours, theirs))
        self._check(table, keys, our_counts[ours], their_counts[ours])
        met, unused = their_counts[ours], our_counts[theirs] == 0
        self._note_unmatched(table.saved(keys[0]), met == 0, "table", run)
        self._note_unmatched(other.saved(their_keys[0]), unused, "other", run)
        left, right = _pairs(ours, theirs, their_counts, self.how != "inner")
        if repeated := int((met > 1).sum()):
            message = f'{counted(repeated, "row")} met several of "{self.source.name}"'
            run.note("rows_repeated", f"{message}, and came out once for each")
        if self.how == "full":
            left = np.append(left, np.full(unused.sum(), -1))
            right = np.append(right, np.flatnonzero(unused))
        if not len(left):
            raise TenfoldError(f'No key of {table.name} is in "{self.source.name}". Check "on".')
        pairing = _Pairing(table, other, left, right)
        made = self._columns(pairing, run)
        if self.how == "full":
            made |= {k: pairing.merged(k, t) for k, t in zip(keys, their_keys, strict=True)}
        is_same = np.array_equal(left, np.arange(table.height))
        return (table if is_same else table.take(left)).with_columns(made), repeated > 0

    def _check(self, table: Composed, keys: list[str], ours: IntArray, theirs: IntArray) -> None:
        here, there = (ours > 1) & (theirs > 0), theirs > 1
        wrong = here & there
        if self.relation is not None:
            wrong = here & self.relation.startswith("one") | there & self.relation.endswith("one")
        if wrong.any():
            at = int(wrong.argmax())
            found = "_to_".join("many" if side[at] else "one" for side in (here, there))
            key = ", ".join(str(table.saved(name)[at]) for name in keys)
            raise TenfoldError(
                f'The join is {found.replace("_", "-")}: the key "{key}" is in '
                f"{counted(int(ours[at]), 'row')} of {table.name} and in {theirs[at]:,} of "
                f'"{self.source.name}". Add columns to "on", remove the repeats, '
                f'or allow it with relation = "{found}".'
            )
        if (rows := int(theirs.sum())) > _MOST_ROWS:
            raise TenfoldError(f'The join would make {rows:,} rows. Add columns to "on".')

    def _note_unmatched(self, keys: pl.Series, lone: BoolArray, side: str, run: Run) -> None:
        if lone.any():
            rows, name = counted(int(lone.sum()), "row"), self.source.name
            words = f'{rows} found no match in "{name}"'
            if side == "other":
                words = f'{rows} of "{name}" found no match'
            examples = keys.alias("").filter(lone).drop_nulls().unique(maintain_order=True)
            run.note("unmatched_keys" if side == "table" else "unused_keys", words, examples)

    def _columns(self, pairing: "_Pairing", run: Run) -> dict[str, Origin]:
        table, other, made = pairing.table, pairing.other, {}
        for name in self.columns:
            if not run.can_make(name, [name], other):
                continue
            origin = other.origins[other.find(name, "")]
            if not table.has(name):
                made[name] = origin.at(pairing.right)
                continue
            if len(conflicts := pairing.conflicts(name)):
                rows = counted(len(conflicts), "row")
                message = f'"{name}" conflicts with "{self.source.name}" in {rows}'
                run.note("conflicting_values", message, pairing.spelled(name, conflicts))
            if self.prefer == "both":
                made[f"{name}_{self.source.name}"] = origin.at(pairing.right)
            else:
                made[name] = pairing.merged(name, name, theirs_first=self.prefer == "right")
        if self.flag is not None:
            made[self.flag] = table.made(pl.Series((pairing.left >= 0) & (pairing.right >= 0)))
        return made


def _pairs(
    ours: IntArray, theirs: IntArray, counts: IntArray, keeps_lone: bool
) -> tuple[IntArray, IntArray]:
    """For each row of the result, its row in each table; -1 where it has none."""
    by_key = np.argsort(theirs, kind="stable")[(theirs < 0).sum() :]
    met = counts[ours]
    repeats = np.maximum(met, keeps_lone)
    left = np.repeat(np.arange(len(ours)), repeats)
    turns = np.arange(len(left)) - np.repeat(repeats.cumsum() - repeats, repeats)
    places = np.where(met[left] > 0, (counts.cumsum() - counts)[ours[left]] + turns, -1)
    return left, np.append(by_key, -1)[places]


@dataclass(frozen=True)
class _Pairing:
    table: Composed
    other: Composed
    left: IntArray
    right: IntArray

    def _codes(self, name: str, theirs: str) -> tuple[IntArray, IntArray]:
        codes = shared_codes((self.table, [name]), (self.other, [theirs]))
        ours, others = np.split(codes, [self.table.height])
        return np.append(ours, -1)[self.left], np.append(others, -1)[self.right]

    def conflicts(self, name: str) -> IntArray:
        ours, theirs = self._codes(name, name)
        return np.flatnonzero((ours != theirs) & (ours >= 0) & (theirs >= 0))

    def spelled(self, name: str, rows: IntArray) -> Iterator[str]:
        ours, theirs = self.table.saved(name), self.other.saved(name)
        return (f"{ours[int(self.left[at])]} against {theirs[int(self.right[at])]}" for at in rows)

    def merged(self, name: str, theirs: str, *, theirs_first: bool = False) -> Origin:
        """The preferred side's value, or the other's where that is blank."""
        our_codes, their_codes = self._codes(name, theirs)
        takes_theirs = (their_codes >= 0) & (theirs_first | (our_codes < 0))
        both = self.table.made(end_to_end([(self.table, name), (self.other, theirs)]), like=name)
        return both.at(np.where(takes_theirs, self.table.height + self.right, self.left))
