import lightgbm
import numpy as np
import polars as pl
import pytest

from tenfold.learners.boosting import Boosting


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_it_grows_the_trees_that_lightgbm_grows(task, encode):
    random = np.random.default_rng(0)
    x = random.integers(0, 12, (3000, 5)).astype(float)
    pull = np.sin(x[:, 0]) + (x[:, 1] > 4) * x[:, 2] / 5 + random.normal(size=3000)
    x[random.random(3000) < 0.2, 2] = np.nan
    cuts = {"binary": [1.0], "multiclass": [0.0, 1.5]}.get(task)
    y = pull if cuts is None else np.array(list("abc"))[np.digitize(pull, cuts)]
    frame = pl.DataFrame(x, nan_to_null=True).with_columns(y=y, weight=1 + pl.int_range(3000) % 3)
    training = encode(frame, weight="weight")
    own = Boosting(trees=8, leaves=6, learning_rate=0.3, min_leaf=1, penalty=2, column_share=1)
    settings = {"objective": task, "num_class": len(cuts) + 1 if task == "multiclass" else 1}
    settings |= {"num_leaves": 6, "learning_rate": 0.3, "min_data_in_leaf": 1, "lambda_l2": 2}
    rows = lightgbm.Dataset(training.rows, training.actual, weight=training.weights)
    oracle = lightgbm.train({**settings, "verbosity": -1, "num_threads": 1}, rows, 8)
    expected = oracle.predict(training.rows).reshape(3000, -1)
    found = own.fit(training).predict(training.rows)[:, -expected.shape[1] :]
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_category_of_many_levels_does_not_crowd_out_a_real_effect(encode):
    random = np.random.default_rng(0)
    x, noise = random.integers(0, 2, 4000), random.integers(0, 200, 4000)
    y = 0.3 * x + random.normal(size=4000)
    training = encode(pl.DataFrame({"x": x, "shop": [f"s{n}" for n in noise], "y": y}))
    stump = Boosting(trees=1, leaves=2, column_share=1).fit(training)
    assert training.levels[stump.slots[0]] == 0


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


def test_the_largest_amounts_of_a_long_tail_stay_apart(encode):
    x = np.exp(np.random.default_rng(0).normal(size=8000))
    training = encode(pl.DataFrame({"x": x, "y": 3 * x}))
    answers = Boosting().fit(training).predict(training.rows)[:, 0]
    assert len(np.unique(answers[np.argsort(x)[-30:]])) > 1
