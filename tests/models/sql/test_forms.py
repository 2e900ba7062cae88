"""Every form gives in SQL what it gives in `score`."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
import pytest
from sklearn.dummy import DummyClassifier

import tenfold
from tenfold import TenfoldError
from tenfold.models.trees import Trees

LEARNERS = {
    "binary": ("logistic", "discriminant", "tree", "bayes", "clusters", "network", "boosting"),
    "multiclass": ("logistic", "tree", "bayes", "forest", "boosting"),
    "regression": ("linear", "tree", "clusters", "boosting"),
}
CASES = [(task, name) for task, names in LEARNERS.items() for name in (*names, "baseline")]


@pytest.mark.parametrize(("task", "learner"), CASES)
def test_a_learner_agrees_with_score(engine, fitted, prospects, task, learner):
    engine.agrees(fitted(task, learner), prospects)


def test_a_calibrated_blend_agrees_with_score(engine, blend, prospects):
    assert engine.agrees(blend, prospects)["selected"].n_unique() == 2


@cache
def segments(simulate, method):
    frame = simulate(300).drop("y").with_columns(spent=(2 * pl.col("x")).exp())
    return tenfold.segment(frame, method=method, segments=3).model


@pytest.mark.parametrize("method", ["kmeans", "mixture"])
def test_segments_agree_with_score(engine, simulate, prospects, method):
    frame = prospects.with_columns(spent=(2 * pl.col("x").clip(-5, 5)).exp() - 0.1)
    assert engine.agrees(segments(simulate, method), frame)["segment"].n_unique() == 3


def tree_of(children, thresholds, slot):
    children, nodes = np.array(children), len(children)
    return Trees(
        roots=np.array([0]),
        outputs=np.array([0]),
        slots=np.where(children[:, 0] > 0, slot, -1),
        thresholds=np.array(thresholds, float),
        children=children,
        blank_sides=np.arange(nodes) % 3 == 0,
        set_starts=np.full(nodes, -1),
        sets=np.zeros(0, bool),
        values=np.arange(nodes, dtype=float)[:, None],
        counts=np.ones(nodes),
        link="identity",
    )


def bushy(depth, slot):
    nodes = 2 ** (depth + 1) - 1
    children = [(2 * n + 1, 2 * n + 2) if 2 * n + 2 < nodes else (0, 0) for n in range(nodes)]
    levels = np.log2(np.arange(nodes) + 1).astype(int)
    places = (np.arange(nodes) + 1.5) / 2**levels - 1
    return tree_of(children, 4 * places - 2, slot)


def lanky(depth, slot):
    """Every test has a leaf as its second child."""
    children = [(0, 0) if n % 2 or n == 2 * depth else (n + 2, n + 1) for n in range(2 * depth + 1)]
    return tree_of(children, np.linspace(2, -2, len(children)), slot)


@pytest.mark.parametrize(("grow", "depth"), [(bushy, 11), (lanky, 300)])
def test_trees_deeper_than_a_parser_goes(engine, fitted, prospects, case_depth, grow, depth):
    model = fitted("regression", "tree")
    model = replace(model, form=grow(depth, model.schema.first_slots["x"]))
    assert engine.agrees(model, prospects)["prediction"].n_unique() > 50
    assert case_depth(tenfold.export(model, sql="tsql", table="people")) <= 10


def test_a_value_on_a_threshold_or_one_float_above_it(engine, fitted, prospects):
    model = fitted("regression", "tree")
    form = lanky(75, model.schema.first_slots["x"])
    on = form.thresholds[:-1:2]
    frame = prospects.with_columns(x=np.concatenate([on, np.nextafter(on, 9)]))
    engine.agrees(replace(model, form=form), frame)


def test_a_forest_is_written_once_for_all_classes(fitted):
    model = fitted("multiclass", "forest")
    query = tenfold.export(model, sql="duckdb", table="people")
    assert 1 < query.count("WHEN ") / np.count_nonzero(model.form.slots >= 0) < 1.5


def test_neighbours_are_refused_with_the_reason(fitted):
    with pytest.raises(TenfoldError, match=r"nearest-neighbours .* stored training rows"):
        tenfold.export(fitted("binary", "neighbors"), sql="duckdb", table="people")


def test_an_estimator_is_refused(fitted):
    with pytest.raises(TenfoldError, match="scikit-learn estimator is code"):
        tenfold.export(fitted("binary", DummyClassifier()), sql="duckdb", table="people")
