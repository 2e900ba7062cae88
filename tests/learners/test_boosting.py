import lightgbm
import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold.learners import lightgbm_api
from tenfold.learners.boosting import Boosting
from tenfold.learners.lightgbm_api import Booster
from tenfold.learners.lightgbm_trees import bin_rows, read_trees


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_trees_as_data_answer_as_lightgbm_does(task, simulate, encode):
    frame = simulate(3000, task=task)
    many = (frame["x"] * 12).round().cast(pl.Int64).cast(pl.String) + " wide"
    training = encode(frame.with_columns(many=many))
    booster = Booster(bin_rows(training, training.actual), Boosting()._settings(training))
    booster.grow(20)
    sums = np.arange(3 if task == "multiclass" else 1)
    trees = read_trees(booster.text(), training.levels, sums, "identity")
    rows = training.rows.copy()
    rows[::7, training.levels > 0] = np.nan
    expected = lightgbm.Booster(model_str=booster.text()).predict(rows, raw_score=True)
    assert (trees.set_starts >= 0).any()
    np.testing.assert_allclose(trees.sums(rows), expected.reshape(len(rows), -1), rtol=1e-12)


def test_it_sizes_its_trees_to_the_rows(encode):
    random = np.random.default_rng(0)
    x = random.normal(size=(6000, 4))

    def leaves(y):
        frame = pl.DataFrame(x).with_columns(y=y + random.normal(0, 0.3, 6000))
        form = Boosting().fit(encode(frame))
        return (form.slots < 0).sum() / len(form.roots)

    assert leaves(x[:, 0] + np.sign(x[:, 1])) < 20 < leaves(np.sin(2 * x[:, 0] * x[:, 1] + x[:, 2]))


def test_times_a_second_apart_stay_apart(encode):
    times = 1_700_000_000 + np.arange(200) % 2
    training = encode(pl.DataFrame({"time": times, "y": times % 2 == 1}))
    chances = Boosting().fit(training).predict(training.rows)[:, 1]
    np.testing.assert_array_equal(chances > 0.5, times % 2 == 1)


def test_a_target_far_from_zero_keeps_its_digits(encode):
    x = np.random.default_rng(0).random(500)
    training = encode(pl.DataFrame({"x": x, "y": 1e9 + x}))
    assert np.abs(Boosting().fit(training).predict(training.rows)[:, 0] - 1e9 - x).max() < 0.1


def test_without_openmp_its_row_says_what_to_install(simulate, monkeypatch):
    def fail(path):
        raise OSError("libgomp.so.1: cannot open shared object file")

    monkeypatch.setattr(lightgbm_api.runpy, "run_path", fail)
    monkeypatch.setattr(lightgbm_api, "_library", lightgbm_api._library.__wrapped__)
    result = tenfold.compare(simulate(), target="y", learners=["logistic", "boosting"], folds=3)
    assert "apt install libgomp1" in result.failures["boosting"]
    assert result.best == "logistic"
