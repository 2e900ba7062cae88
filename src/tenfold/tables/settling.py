"""How each column is typed, worked out from all of its batches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from tenfold.tables.polling import Poll, Vote, answered_by
from tenfold.tables.readings import Reading
from tenfold.tables.remarks import Remarks
from tenfold.tables.store import Ask, Store

Loader: TypeAlias = Callable[[int, Iterable[str]], Store]
"""Gives the batch at a position by itself, with these columns at hand."""


@dataclass(frozen=True)
class Settled:
    script: Sequence[Any]
    remarks: Remarks | None


def polled(batch: Store, ask: Ask, script: Sequence[Any]) -> tuple[Reading, list[Vote]]:
    """A batch's reading under a script, and its evidence."""
    poll = Poll(script)
    with answered_by(poll):
        reading = batch.unread().reading(ask)
    return reading, poll.votes


def settle(asks: Iterable[Ask], count: int, load: Loader) -> dict[Ask, Settled]:
    """The first batch drafts each script. Every pass over the batches confirms or corrects it."""
    settled: dict[Ask, Settled] = {}
    counts = _drafted(dict.fromkeys(asks, (0, ())), load)
    while counts:
        for position in range(count):
            batch = load(position, (ask.name for ask in counts))
            for ask, each in counts.items():
                each.add(position, batch, ask)
        corrections = {ask: each.correction() for ask, each in counts.items()}
        right = [ask for ask, correction in corrections.items() if correction is None]
        settled |= {ask: Settled(counts[ask].script, counts[ask].remarks) for ask in right}
        counts = _drafted({ask: each for ask, each in corrections.items() if each}, load)
    return settled


def _drafted(starts: Mapping[Ask, tuple[int, Sequence[Any]]], load: Loader) -> dict[Ask, "_Count"]:
    """Each start is the answers that are known, and the batch that is to guess the rest."""
    counts = {}
    for position in {position for position, _ in starts.values()}:
        own = {ask: known for ask, (at, known) in starts.items() if at == position}
        batch = load(position, (ask.name for ask in own))
        for ask, known in own.items():
            _, votes = polled(batch, ask, known)
            counts[ask] = _Count([*known, *(vote.answer for vote in votes[len(known) :])])
    return counts


@dataclass
class _Count:
    script: Sequence[Any]
    votes: list[Vote] = field(default_factory=list)
    remarks: Remarks | None = None
    changed_by: dict[int, int] = field(default_factory=dict)
    """For each question, the last batch that changed its answer."""

    def add(self, position: int, batch: Store, ask: Ask) -> None:
        reading, votes = polled(batch, ask, self.script)
        if position:
            votes = [old.joined(new) for old, new in zip(self.votes, votes, strict=True)]
            for question, (old, new) in enumerate(zip(self.votes, votes, strict=True)):
                if old.answer != new.answer:
                    self.changed_by[question] = position
        self.votes = votes
        if ask.kind is None:
            remarks = Remarks.of(batch.cells(ask.name), reading)
            self.remarks = self.remarks.joined(remarks) if self.remarks else remarks

    def correction(self) -> tuple[int, Sequence[Any]] | None:
        for question, (assumed, vote) in enumerate(zip(self.script, self.votes, strict=True)):
            if assumed != vote.answer:
                return self.changed_by.get(question, 0), [*self.script[:question], vote.answer]
        return None
