from dataclasses import replace

import numpy as np
import pytest

import tenfold
from tenfold.models.reasons.withholding import withheld

TREES = ["tree", "boosting:trees=4,leaves=12", "forest:trees=3,leaves=20"]
LEARNERS = ["logistic", "bayes", "network", "neighbors:k=1", *TREES]


@pytest.fixture(scope="module")
def trained(customers):
    table = customers["multiclass"]
    return tenfold.compare(table, target="y", learners=LEARNERS, folds=2, jobs=1).trained


@pytest.mark.parametrize("learner", LEARNERS)
def test_with_nothing_withheld_the_answer_is_the_prediction(learner, trained):
    form, rows = trained.forms[learner], trained.cases.rows
    assert withheld(form, rows, trained.model.typical)[-1] == pytest.approx(form.predict(rows))


@pytest.mark.parametrize("learner", ["logistic", "bayes"])
def test_a_sum_is_averaged_over_the_typical_values(learner, trained):
    form = replace(trained.forms[learner], link="identity")
    rows, typical = trained.cases.rows[:10], trained.model.typical
    for slot, found in enumerate(withheld(form, rows, typical)[:-1]):
        altered = np.repeat(rows, len(typical), axis=0)
        altered[:, slot] = np.tile(typical[:, slot], len(rows))
        assert found == pytest.approx(form.predict(altered).reshape(10, -1, 3).mean(axis=1))


def expected_leaf(trees, node, row, unknown):
    slot, children = trees.slots[node], trees.children[node]
    if slot < 0:
        return trees.values[node]
    if slot == unknown:
        sides = [expected_leaf(trees, child, row, unknown) for child in children]
        return np.average(sides, axis=0, weights=trees.counts[children])
    if np.isnan(row[slot]):
        second = trees.blank_sides[node]
    elif trees.set_starts[node] >= 0:
        second = not trees.sets[trees.set_starts[node] + int(row[slot])]
    else:
        second = row[slot] > trees.thresholds[node]
    return expected_leaf(trees, children[int(second)], row, unknown)


@pytest.mark.parametrize("learner", TREES)
def test_trees_match_a_plain_recursion(learner, trained):
    trees, rows = replace(trained.forms[learner], link="identity"), trained.cases.rows[:25]
    found = withheld(trees, rows, trained.model.typical)[:-1]
    expected, width = np.zeros_like(found), trees.values.shape[1]
    for slot, at in np.ndindex(found.shape[:2]):
        for root, first in zip(trees.roots, trees.outputs, strict=True):
            expected[slot, at, first : first + width] += expected_leaf(trees, root, rows[at], slot)
    assert found == pytest.approx(expected)


def test_neighbours_are_sought_without_the_slot(trained):
    form, rows = trained.forms["neighbors:k=1"], trained.cases.rows[:40]
    slot = trained.model.schema.first_slots["a:[x]"]
    gaps = (form.design.terms(rows) * form.relevance)[:, :, None] - form.points
    nearest = np.square(gaps[:, form.design.slots != slot]).sum(axis=1).argmin(axis=1)
    expected = form.poll(nearest[:, None], form.votes)
    assert withheld(form, rows, trained.model.typical)[slot] == pytest.approx(expected)
