import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenfold.learners.boosting import Boosting
from tenfold.learners.encoding import fit_bins
from tenfold.learners.forest import Forest
from tenfold.learners.growing.binning import Binned
from tenfold.learners.training import Training
from tenfold.learners.tree import Tree

GROWERS = [Tree(), Tree(prune=0, max_depth=40, min_leaf=1), Forest(trees=3), Boosting(trees=5)]


def rows_reaching(trees, rows):
    counts = np.zeros(len(trees.slots))
    for row in rows:
        for node in trees.roots:
            counts[node] += 1
            while (slot := trees.slots[node]) >= 0:
                if np.isnan(row[slot]):
                    second = trees.blank_sides[node]
                elif trees.set_starts[node] >= 0:
                    second = not trees.sets[trees.set_starts[node] + int(row[slot])]
                else:
                    second = row[slot] > trees.thresholds[node]
                counts[node := trees.children[node, int(second)]] += 1
    return counts


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("grower", GROWERS, ids=["pruned", "deep", "forest", "boosting"])
def test_the_saved_tests_send_rows_where_growing_sent_them(grower, task, simulate, encode):
    frame = simulate(900, task=task)
    shop = pl.format("shop {}", pl.int_range(900) % 300)
    training = encode(frame.with_columns(shop=shop, gaps=pl.when(pl.col("x") > 0).then("z")))
    trees = grower.fit(training)
    np.testing.assert_array_equal(trees.counts, rows_reaching(trees, training.rows))


def test_listing_rare_flags_changes_no_tree(encode, monkeypatch):
    random = np.random.default_rng(0)
    x = (random.random((1500, 50)) < 0.05) * random.integers(1, 4, (1500, 50))
    y = x @ random.normal(size=50) + random.normal(size=1500)
    training = encode(pl.DataFrame(x).with_columns(y=y))
    learner = Boosting(trees=10, leaves=8, column_share=1)
    assert len(Binned.of(training).cells.unusual)
    listed = learner.fit(training).predict(training.rows)
    monkeypatch.setattr("tenfold.learners.growing.binning._WORTH_LISTING", 10**6)
    np.testing.assert_allclose(learner.fit(training).predict(training.rows), listed)


def test_min_leaf_counts_rows_whatever_their_weights(simulate, encode):
    frame = simulate(1000, task="regression").with_columns(weight=1 + pl.int_range(1000) % 7**3)
    trees = Tree(min_leaf=25, prune=0).fit(encode(frame, weight="weight"))
    assert trees.counts.min() == 25


@given(st.lists(st.integers(0, 60), min_size=2, max_size=200), st.integers(2, 20))
def test_there_are_no_more_bins_than_asked_for_and_none_is_empty(encode, counts, most):
    schema = encode(pl.DataFrame({"x": [0.5, 1.5, 2.5, 4.0], "y": [0.1, 0.7, 0.2, 0.9]})).schema
    rows = np.repeat(np.arange(len(counts)), np.array(counts) ** 2 // 40 + 1)[:, None] * 1.0
    ones = np.ones(len(rows))
    bins = fit_bins(Training(schema, rows, ones, 0, ones, None, 0), 0, most, by_width=0.2)
    assert 1 <= len(bins.edges) < most
    assert np.bincount(bins.of(rows), minlength=bins.count - 1).all()


@pytest.mark.parametrize("shelves", [0, 3])
@pytest.mark.parametrize("grower", GROWERS[1:], ids=["deep", "forest", "boosting"])
def test_keeping_fewer_sums_changes_no_tree(grower, shelves, simulate, encode, monkeypatch):
    training = encode(simulate(900, task="multiclass"))
    expected = grower.fit(training).predict(training.rows)
    room = shelves * 3 * int(Binned.of(training).cells.columns["bins"].sum())
    monkeypatch.setattr("tenfold.learners.growing.grower._MOST_SUMS_KEPT", room)
    np.testing.assert_array_equal(grower.fit(training).predict(training.rows), expected)


@pytest.mark.parametrize(
    "grower",
    [
        Forest(trees=1, min_leaf=1, column_share=1),
        Boosting(trees=1, leaves=200, learning_rate=1, min_leaf=1, penalty=0, column_share=1),
    ],
)
def test_a_path_may_test_a_hundred_flags(grower, encode):
    flags = np.tile(np.eye(200)[:, :100], (12, 1))
    training = encode(pl.DataFrame(flags).with_columns(y=flags.sum(axis=1)), task="regression")
    found = grower.fit(training).predict(training.rows)[:, 0]
    np.testing.assert_allclose(found, training.actual, atol=0.01)


def test_rows_of_next_to_no_weight_choose_no_test(encode):
    random = np.random.default_rng(0)
    x, is_light = random.integers(0, 2, 4000), np.arange(4000) < 2000
    y = x + is_light * 20 + random.normal(0, 0.1, 4000)
    frame = pl.DataFrame({"x": x, "light": is_light * 1, "y": y})
    training = encode(frame.with_columns(weight=np.where(is_light, 1, 2e6)), weight="weight")
    assert Tree(max_depth=1, prune=0).fit(training).slots[0] == training.schema.first_slots["x"]
