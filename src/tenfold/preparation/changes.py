"""What a step did to the table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from tenfold.errors import counted, quoted
from tenfold.models.transforms.run import LEARNED
from tenfold.notices import Notice
from tenfold.tables.composed import Composed
from tenfold.tables.keys import as_text

_MOST_NAMED = 8


@dataclass(frozen=True)
class Change:
    step: int
    name: str
    rows_before: int
    rows_after: int
    added: tuple[str, ...]
    removed: tuple[str, ...]
    changed: Mapping[str, int]
    """For each column that was worked out anew, how many of its cells differ."""
    learned: tuple[str, ...]
    """The means, edges and the like that it found, in words."""
    warnings: tuple[Notice, ...]
    """Unmatched keys, conflicting values and whatever else may need a look."""

    @classmethod
    def between(
        cls, step: int, name: str, before: Composed, after: Composed, notices: Sequence[Notice]
    ) -> Self:
        old, new = before.origins, after.origins
        remade = [n for n in new if n in old and new[n].table is not old[n].table]
        return cls(
            step,
            name,
            before.height,
            after.height,
            tuple(name for name in new if name not in old),
            tuple(name for name in old if name not in new),
            {n: _differing(before, after, n) for n in remade if before.height == after.height},
            tuple(each.message for each in notices if each.code == LEARNED),
            tuple(
                replace(n, message=f"Step {step} ({name}): {n.message}")
                for n in notices
                if n.code != LEARNED
            ),
        )

    def __str__(self) -> str:
        parts = []
        if self.rows_after != self.rows_before:
            parts.append(f"{counted(self.rows_before, 'row')} to {self.rows_after:,}")
        parts += [
            f"{verb} {quoted(names)}"
            for verb, names in (("added", self.added), ("removed", self.removed))
            if names
        ]
        if cells := [f'{counted(n, "cell")} of "{name}"' for name, n in self.changed.items() if n]:
            more = f" and {counted(len(cells) - _MOST_NAMED, 'more column')}"
            parts.append(
                f"changed {', '.join(cells[:_MOST_NAMED])}{more * (len(cells) > _MOST_NAMED)}"
            )
        return f"Step {self.step} ({self.name}): {'; '.join(parts) or 'no change'}."


def all_notices(table: Composed, changes: Iterable[Change]) -> list[Notice]:
    """What may need a look: in the reading of the tables, and then in each step."""
    return [*table.notices, *(each for change in changes for each in change.warnings)]


def _differing(before: Composed, after: Composed, name: str) -> int:
    new = after.saved(name).alias("")
    old = before.saved(name).alias("") if new.dtype == pl.String else before.typed(name)
    if old.dtype != new.dtype and not (old.dtype.is_numeric() and new.dtype.is_numeric()):
        old, new = as_text(old), as_text(new)
    return int(old.ne_missing(new).sum())
