import numpy as np
import polars as pl
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge

from tenfold.learners.linear import Discriminant, Linear, Logistic


def test_logistic_agrees_with_scikit_learn(simulate, encode):
    training = encode(simulate().with_columns(weight=1 + pl.int_range(600) % 3), weight="weight")
    form = Logistic(penalty=2.0).fit(training)
    terms = form.design.terms(training.rows)
    oracle = LogisticRegression(C=0.5, tol=1e-10).fit(terms, training.labels, training.weights)
    np.testing.assert_allclose(form.predict(training.rows), oracle.predict_proba(terms), atol=1e-4)


def test_logistic_shrinks_noise_and_leaves_signal(simulate, encode):
    def size(signal):
        training = encode(simulate(300, signal=signal))
        sizes = [
            np.abs(each.fit(training).weights[0]).sum() for each in (Logistic(), Logistic(0.01))
        ]
        return sizes[0] / sizes[1]

    assert size(0) < 0.5
    assert size(1) > 0.75


def test_logistic_survives_a_perfect_separation(encode):
    x = np.linspace(-1, 1, 50)
    training = encode(pl.DataFrame({"x": x, "y": x > 0}))
    chances = Logistic().fit(training).predict(training.rows)[:, 1]
    np.testing.assert_array_equal(chances > 0.5, x > 0)
    assert 0 < chances.min() < chances.max() < 1


def test_linear_agrees_with_scikit_learn(simulate, encode):
    training = encode(simulate(task="regression"))
    form = Linear(penalty=3.0).fit(training)
    terms = form.design.terms(training.rows)
    expected = Ridge(3.0).fit(terms, training.actual).predict(terms)
    np.testing.assert_allclose(form.predict(training.rows)[:, 0], expected)


def test_linear_finds_an_exact_line_and_extends_it(encode):
    x = np.linspace(0.5, 9, 40)
    form = Linear().fit(encode(pl.DataFrame({"x": x, "y": 2 * x + 1})))
    assert form.predict(np.array([[100.0]]))[0, 0] == pytest.approx(201)


def test_discriminant_agrees_with_scikit_learn(simulate, encode):
    training = encode(simulate(task="multiclass").select("x", "z", "y"))
    found = Discriminant(shrinkage=0.0).fit(training).predict(training.rows)
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(training.rows, training.labels)
    np.testing.assert_allclose(found, oracle.predict_proba(training.rows), atol=1e-6)


def test_a_start_on_few_rows_leads_to_the_same_coefficients(simulate, encode, monkeypatch):
    training = encode(simulate(5000))
    expected = Logistic().fit(training).predict(training.rows)
    monkeypatch.setattr("tenfold.learners.linear._ROWS_FOR_A_START", 500)
    np.testing.assert_allclose(Logistic().fit(training).predict(training.rows), expected, atol=1e-4)


def test_many_rows_and_categories_agree_with_scikit_learn(simulate, encode):
    shop = pl.format("shop {}", pl.int_range(5000) % 40)
    classes = encode(simulate(5000, task="multiclass").with_columns(shop=shop))
    form = Logistic(penalty=2.0).fit(classes)
    terms = form.design.terms(classes.rows)
    oracle = LogisticRegression(C=0.5, max_iter=1000, tol=1e-9).fit(terms, classes.labels)
    np.testing.assert_allclose(form.predict(classes.rows), oracle.predict_proba(terms), atol=1e-3)
    numbers = encode(simulate(5000, task="regression").with_columns(shop=shop))
    form = Linear(penalty=3.0).fit(numbers)
    terms = form.design.terms(numbers.rows)
    expected = Ridge(3.0).fit(terms, numbers.actual).predict(terms)
    np.testing.assert_allclose(form.predict(numbers.rows)[:, 0], expected)


@pytest.mark.parametrize("penalty", [None, 1e9])
@pytest.mark.parametrize("task", ["binary", "multiclass"])
def test_a_class_without_rows_gets_no_chance(task, penalty, simulate, encode):
    training = encode(simulate(task=task, signal=0))
    training = training.take(np.flatnonzero(training.labels > 0))
    for each in (training, training.without_columns()):
        chances = Logistic(penalty).fit(each).predict(each.rows)
        np.testing.assert_allclose(chances.mean(axis=0), each.mean, atol=1e-4)
