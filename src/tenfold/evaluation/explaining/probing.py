"""Asking a model about many altered rows, at a cost that is known beforehand."""

from collections.abc import Iterable, Iterator

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.models.additive import Additive
from tenfold.models.combined import Blend, Calibrated
from tenfold.models.forms import Form, settled
from tenfold.models.layers import Layers
from tenfold.models.preparation import Prepared
from tenfold.models.prototypes import Prototypes
from tenfold.models.schema import Schema
from tenfold.models.trees import Trees

_BATCH_CELLS = 500_000
_COST_OF_AN_ESTIMATOR, _COST_OF_A_CELL = 10_000, 30


def affordable_rows(form: Form, slots: int, budget: float) -> int:
    """How many rows the form answers in about `budget` nanoseconds.

    It goes by the size of the model and never by the clock, so that a run can be repeated.
    """
    return int(budget / (50 + 2 * slots + _cost(form, slots)))


def _cost(form: Form, slots: int) -> float:
    match form:
        case Calibrated():
            return 50 + _cost(form.form, slots)
        case Prepared():
            inner = len(form.inner.slots)
            return _COST_OF_A_CELL * (slots + inner) + _cost(form.form, inner)
        case Blend():
            return sum(_cost(member, slots) for member in form.members)
        case Trees():
            steps = form.counts.sum() / max(form.counts[form.roots].mean(), 1)
            return float(5 * steps + len(form.roots) * form.values.shape[1])
        case Layers():
            return sum(2 * sum(each.shape) + each.size / 20 for each in form.weights)
        case Additive():
            return len(form.bins) * (10 + len(form.intercepts)) + 10 * len(form.intercepts)
        case Prototypes():
            return len(form.weights) * (1 + slots / 10) + len(form.votes) * len(form.prior)
    return _COST_OF_AN_ESTIMATOR


def answer_each(form: Form, tables: Iterable[FloatArray]) -> list[FloatArray]:
    """The answers for each table of rows. Small tables share a call, which has a cost itself."""
    answers: list[FloatArray] = []
    for batch in _batches(tables):
        joined = settled(form.predict(np.concatenate(batch)))
        answers += np.split(joined, np.cumsum([len(each) for each in batch[:-1]], dtype=int))
    return answers


def slot_spans(schema: Schema) -> dict[str, range]:
    """The slots of each column. A date has several."""
    firsts = schema.first_slots
    return {c.name: range(firsts[c.name], firsts[c.name] + len(c.parts)) for c in schema.columns}


def _batches(tables: Iterable[FloatArray]) -> Iterator[list[FloatArray]]:
    batch: list[FloatArray] = []
    cells = 0
    for table in tables:
        if cells > _BATCH_CELLS and len(table):
            yield batch
            batch, cells = [], 0
        batch.append(table)
        cells += table.size
    if batch:
        yield batch
