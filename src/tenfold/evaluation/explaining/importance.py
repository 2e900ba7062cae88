"""Permutation importance on held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.cluster.one_thread import one_thread
from tenfold.evaluation.explaining.probing import (
    affordable_rows,
    answer_each,
    slot_spans,
)
from tenfold.evaluation.trained import Witness
from tenfold.learners.training import Training
from tenfold.metrics import Estimate, losses
from tenfold.metrics.figure import Figure
from tenfold.metrics.intervals import symmetric
from tenfold.metrics.sampling import Sampling
from tenfold.models.forms import Form
from tenfold.models.reasons.typical import weighted_draw

_SCHEMA = pl.Schema({"column": pl.String} | dict.fromkeys(("value", "low", "high"), pl.Float64()))
_BUDGET = 1.6e8
_FEWEST_ROWS, _FEWEST_TO_SCREEN, _MOST_ROWS = 300, 50, 10_000
_MOST_SHUFFLES = 5
_FINALISTS = 25


def importance_table(witnesses: Sequence[Witness], cases: Training) -> pl.DataFrame:
    """Of very many columns, all get a rough look, and the strongest a second one on more rows."""
    columns, random = list(cases.schema.first_slots), cases.random()
    affordable = affordable_rows(witnesses[0].form, len(cases.levels), _BUDGET)
    found: dict[str, Estimate] = {}

    def measure(fewest: int) -> None:
        entries = int(np.clip(affordable // len(columns), fewest, _MOST_ROWS))
        found.update(_Trial.draw(witnesses, cases, entries, random).rises(columns))
        columns.sort(key=lambda column: -found[column].value)

    with one_thread():
        if len(columns) > 2 * _FINALISTS:
            measure(_FEWEST_TO_SCREEN)
            del columns[_FINALISTS:]
        measure(_FEWEST_ROWS)
    frame = pl.DataFrame([(n, *astuple(each)) for n, each in found.items()], _SCHEMA, orient="row")
    return frame.fill_nan(None).sort("value", descending=True, nulls_last=True, maintain_order=True)


@dataclass(frozen=True)
class _Trial:
    """Held-out rows, each with a donor whose values it takes on, one column at a time."""

    cases: Training
    forms: list[Form]
    judges: IntArray
    """For each entry, the form that has not seen its row. They ascend."""
    rows: IntArray
    donors: IntArray
    weights: FloatArray

    @classmethod
    def draw(
        cls, witnesses: Sequence[Witness], cases: Training, count: int, random: np.random.Generator
    ) -> Self:
        rows = np.concatenate([each.rows for each in witnesses])
        judges = np.repeat(np.arange(len(witnesses)), [len(each.rows) for each in witnesses])
        strata = cases.labels[rows] if cases.classes else np.zeros(len(rows), np.int64)
        kept, enlargement = _stratified(strata, count, random)
        shuffles = int(np.clip(count // len(kept), 1, _MOST_SHUFFLES))
        kept = np.repeat(kept, shuffles)
        donors = random.permutation(weighted_draw(cases.weights, len(kept), random))
        weights = cases.weights[rows[kept]] * enlargement[strata[kept]]
        forms = [each.form for each in witnesses]
        return cls(cases, forms, judges[kept], rows[kept], donors, weights)

    def rises(self, columns: Sequence[str]) -> dict[str, Estimate]:
        own, lent = self.cases.rows[self.rows], self.cases.rows[self.donors]
        by_name = slot_spans(self.cases.schema)
        spans = [slice(by_name[name].start, by_name[name].stop) for name in columns]
        # A row that is lent the value that it had needs no second answer.
        changed = [_differ(own[:, span.start], lent[:, span.start]) for span in spans]

        def tables(judged: BoolArray) -> Iterator[FloatArray]:
            yield own[judged]
            for span, differs in zip(spans, changed, strict=True):
                altered = own[judged & differs]
                altered[:, span] = lent[judged & differs, span]
                yield altered

        judges = np.unique(self.judges)
        by_form = [answer_each(self.forms[at], tables(self.judges == at)) for at in judges]
        before, *afters = (np.concatenate(parts) for parts in zip(*by_form, strict=True))
        loss, sampling, found = self._loss(before), self._sampling(), {}
        for column, differs, after in zip(columns, changed, afters, strict=True):
            answers = before.copy()
            answers[differs] = after
            rise = self._loss(answers) - loss
            margin = sampling.spread(rise.influence(), student=True).margin
            found[column] = symmetric(rise.value, margin)
        return found

    def _loss(self, answers: FloatArray) -> Figure:
        if self.cases.classes:
            return losses.log_loss(self.cases.labels[self.rows], answers, self.weights)
        return losses.rmse(self.cases.actual[self.rows], answers[:, 0], self.weights)

    def _sampling(self) -> Sampling:
        groups = None if self.cases.groups is None else self.cases.groups[self.rows]
        return Sampling(self.rows, groups).take(np.arange(len(self.rows)))


def _differ(first: FloatArray, second: FloatArray) -> BoolArray:
    differ: BoolArray = (first != second) & ~(np.isnan(first) & np.isnan(second))
    return differ


def _stratified(
    strata: IntArray, count: int, random: np.random.Generator
) -> tuple[IntArray, FloatArray]:
    """About `count` sorted positions, and how many rows one of each stratum stands for.

    A rare class holds most of the loss, so it gets more than its share of the sample.
    """
    sizes = np.bincount(strata)
    if len(strata) <= count:
        return np.arange(len(strata)), np.ones(len(sizes))
    taken = np.minimum(sizes, np.ceil(count * np.sqrt(sizes) / np.sqrt(sizes).sum())).astype(int)
    samples = [
        random.choice(np.flatnonzero(strata == stratum), number, replace=False)
        for stratum, number in enumerate(taken)
    ]
    return np.sort(np.concatenate(samples)), sizes / np.maximum(taken, 1)
