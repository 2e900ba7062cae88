"""What each model form would answer if it were not told one slot of a row."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.models.additive import Additive
from tenfold.models.combined import Blend, Calibrated, weighted_sum
from tenfold.models.forms import Form, Link, apply_link
from tenfold.models.layers import Layers
from tenfold.models.prototypes import Prototypes
from tenfold.models.trees import Trees

_STAND_INS = 8
# Each withheld slot costs the neighbours a whole search, so only the most relevant get one.
_MOST_SEARCHES = 30


def withheld(form: Form, rows: FloatArray, typical: FloatArray) -> FloatArray:
    """Slots + 1 by rows by answers: without each slot in turn, and last with all of them."""
    match form:
        case Calibrated():
            return _layerwise(form.calibration.apply, withheld(form.form, rows, typical))
        case Blend():
            members = (withheld(member, rows, typical) for member in form.members)
            return weighted_sum(members, form.weights)
        case Additive():
            return _linked(form.link, _additive_sums(form, rows, typical))
        case Layers():
            return _linked(form.link, _layer_sums(form, rows, typical))
        case Trees():
            return _linked(form.link, _tree_sums(form, rows))
        case Prototypes():
            return _votes(form, rows)
    return _averaged(form, rows, typical)


def _layerwise(function: Callable[[FloatArray], FloatArray], stack: FloatArray) -> FloatArray:
    return function(stack.reshape(-1, stack.shape[2])).reshape(*stack.shape[:2], -1)


def _linked(link: Link, sums: FloatArray) -> FloatArray:
    return _layerwise(lambda each: apply_link(link, each), sums)


def _stacked(answers: FloatArray, rows: FloatArray) -> FloatArray:
    return np.tile(answers, (rows.shape[1] + 1, 1, 1))


def _additive_sums(form: Additive, rows: FloatArray, typical: FloatArray) -> FloatArray:
    """A withheld slot adds what it adds on average."""
    sums = _stacked(replace(form, link="identity").predict(rows), rows)
    for bins, table in zip(form.bins, form.tables, strict=True):
        sums[bins.slot] += table[bins.of(typical)].mean(axis=0) - table[bins.of(rows)]
    return sums


def _layer_sums(form: Layers, rows: FloatArray, typical: FloatArray) -> FloatArray:
    """The terms of a withheld slot take their means."""
    terms, slots, weights = form.design.terms(rows), form.design.slots, form.weights[0]
    first = terms @ weights + form.biases[0]
    to_means = form.design.terms(typical).mean(axis=0) - terms
    sums = _stacked(form.onward(first), rows)
    for slot in np.unique(slots):
        own = slots == slot
        sums[slot] = form.onward(first + to_means[:, own] @ weights[own])
    return sums


def _tree_sums(form: Trees, rows: FloatArray) -> FloatArray:
    """At a test of the withheld slot, a row goes both ways, as the training rows did."""
    from tenfold.models.walking import add_detours

    sums = form.sums(rows)
    changes = np.zeros((len(rows), rows.shape[1] + 1, sums.shape[1]))
    reached = form.counts[form.children]
    # The stack holds the turns off the row's own path and off one other, so this always suffices.
    room = 2 * len(form.slots)
    add_detours(
        np.require(rows, np.float64, ["C", "W"]),
        form.arrays,
        reached / np.maximum(reached.sum(axis=1, keepdims=True), 1e-300),
        np.empty((room, 2), np.int64),
        np.empty(room),
        np.ones(rows.shape[1]),
        changes,
    )
    return sums + changes.transpose(1, 0, 2)


def _votes(form: Prototypes, rows: FloatArray) -> FloatArray:
    """A withheld slot counts for nothing in the distances."""
    answers, slots = _stacked(form.predict(rows), rows), form.design.slots
    by_relevance = dict.fromkeys(slots[np.argsort(-form.relevance, kind="stable")])
    for slot in list(by_relevance)[:_MOST_SEARCHES]:
        kept = slots != slot
        blind = replace(form, relevance=form.relevance * kept, points=form.points * kept[:, None])
        answers[slot] = blind.predict(rows)
    return answers


def _averaged(form: Form, rows: FloatArray, typical: FloatArray) -> FloatArray:
    """Any other form gives the mean of its answers for a few typical values of the slot."""
    answers = _stacked(form.predict(rows), rows)
    step = len(typical) // _STAND_INS
    for slot, stand_ins in enumerate(np.sort(typical, axis=0)[step // 2 :: step].T):
        values, counts = np.unique(stand_ins, return_counts=True)
        altered = np.tile(rows, (len(values), 1))
        altered[:, slot] = np.repeat(values, len(rows))
        by_value = form.predict(altered).reshape(len(values), len(rows), -1)
        answers[slot] = np.average(by_value, axis=0, weights=counts)
    return answers
