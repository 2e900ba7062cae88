"""A model's `Selection` on a long table, as something that any part can apply."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.decisions.sharing import Candidates, Limits
from tenfold.evaluation.long.claims import Claims
from tenfold.evaluation.long.merging import Merged
from tenfold.evaluation.long.parts import Parts
from tenfold.evaluation.long.rows import Rows
from tenfold.evaluation.long.sorting import sort
from tenfold.evaluation.selection import Chosen, Selection
from tenfold.metrics import ThresholdTable
from tenfold.metrics.running import Scored


@dataclass(frozen=True)
class Selector:
    claims: Claims
    selection: Selection
    people_per_weight: float
    limits: Limits = ()

    @classmethod
    def of(cls, merged: Merged, claims: Claims) -> Self:
        stakes = merged.stakes if claims.level is None else merged.stakes.uncut

        def by_merit(rows: Rows) -> Scored:
            positives = rows.weights * rows.actual
            return _merits(claims, rows), [positives, rows.weights - positives]

        def table() -> Iterator[ThresholdTable]:
            return (stretch.table for stretch in sort(merged.parts, by_merit).stretches())

        rule = stakes.rule(table, float(np.sum(merged.entries.weights * merged.entries.actual)))
        selection = Selection(rule, claims.recalibration.scale(stakes.terms))
        free = cls(claims, selection, stakes.population / float(merged.entries.weights.sum()))
        crowd = _Crowd(merged.parts, free.candidates)
        return replace(free, limits=rule.limits(crowd, stakes.population))

    def candidates(self, rows: Rows) -> Candidates:
        merits, people = _merits(self.claims, rows), rows.weights * self.people_per_weight
        return self.selection.candidates(merits, self.claims.values(rows), rows.offered, people)

    def ranking(self, rows: Rows) -> FloatArray:
        return self.selection.ranking(self.candidates(rows), self.claims.values(rows))

    def choose(self, rows: Rows) -> Chosen:
        return self.selection.choose(self.candidates(rows), self.claims.values(rows), self.limits)


@dataclass(frozen=True)
class _Crowd:
    parts: Parts
    candidates: Callable[[Rows], Candidates]

    def total(self, count: Callable[[Candidates], float]) -> float:
        candidates = self.candidates
        return sum(self.parts.map(lambda rows: count(candidates(rows))))

    def descending(self, scored: Callable[[Candidates], Scored]) -> Iterable[FloatArray]:
        candidates = self.candidates
        return sort(self.parts, lambda rows: scored(candidates(rows))).descending()


def _merits(claims: Claims, rows: Rows) -> FloatArray:
    return rows.offered.merits(np.ascontiguousarray(claims.acted_on(rows)[:, 1]))
