import math

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as oracle

from tenfold.errors import TenfoldError
from tenfold.evaluation.measuring import confusion, fold_report, per_class
from tenfold.evaluation.predictions import Output

YES = np.array([0.9, 0.6, 0.4, 0.7, 0.2, 0.8, 0.1, 0.3])
ACTUAL = [1, 1, 1, 0, 0, 1, 0, 0]


@pytest.fixture
def two_folds(given):
    output = Output(probabilities=np.column_stack([1 - YES, YES]))
    return given(ACTUAL, {"m": output}, folds=np.repeat([0, 1], [5, 3]), fold_names=("x", "y"))


def test_likelihood_measures_follow_their_definitions(two_folds):
    given, shares = np.array([0.9, 0.6, 0.4, 0.3, 0.8]), np.array([3, 3, 3, 2, 2]) / 5
    expected = np.log(given).mean(), np.log(given / shares).mean(), np.mean((1 - given) ** 2) ** 0.5
    assert fold_report(two_folds)["log_score", "log_lift", "rmse"].row(0) == pytest.approx(expected)


def test_folds_are_followed_by_their_mean_and_sample_deviation(two_folds):
    report = fold_report(two_folds)
    assert report["fold"].to_list() == ["x", "y", "mean", "deviation"]
    assert report["fail"].to_list() == pytest.approx([2, 0, 1, math.sqrt(2)])


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"confidence": 0.6}, {"pass": 2, "fail": 3}),
        ({"target_class": "yes"}, {"tp": 2, "fp": 1, "tn": 1, "fn": 1}),
        ({"target_class": "YES", "confidence": 0.75}, {"tp": 1, "fp": 0, "tn": 2, "fn": 2}),
        ({"target_class": "no", "confidence": 0.7}, {"tp": 1, "fp": 0, "tn": 3, "fn": 1}),
    ],
)
def test_counts(two_folds, options, counts):
    assert fold_report(two_folds, **options).select(*counts).row(0, named=True) == counts


def test_regression_folds(simulated):
    predictions = simulated(classes=0, folds=np.arange(300) % 3)
    found = fold_report(predictions).filter(model="good", fold="2")["rmse"].item()
    scores = predictions.outputs["good"].scores
    assert found == pytest.approx(
        oracle.root_mean_squared_error(predictions.actual[1::3], scores[1::3])
    )


def test_folds_of_one_row_leave_auc_undefined(resampled):
    report = fold_report(resampled(20, split="loo")).filter(model="good")
    assert report["auc"].is_nan().all()
    assert report["log_score"].is_finite().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"target_class": "Y"}, '"no" and "yes"'), ({"confidence": 50}, "--confidence is 50")],
)
def test_bad_options(two_folds, options, message):
    with pytest.raises(TenfoldError, match=message):
        fold_report(two_folds, **options)


def test_confusion_counts_each_customer_once(resampled):
    once, thrice = (confusion(resampled(repeats=n)).filter(model="good") for n in (1, 3))
    assert once["actual", "predicted"].rows() == [("a", "a"), ("a", "b"), ("b", "a"), ("b", "b")]
    assert once["rows"].sum() == 120
    assert thrice["rows"].to_list() == pytest.approx(once["rows"].to_list())


@pytest.mark.parametrize("classes", [2, 3])
def test_per_class_is_scikit_learns(simulated, classes):
    predictions = simulated(classes=classes)
    actual, output = predictions.actual, predictions.outputs["good"]
    chosen = (output.probabilities if output.choices is None else output.choices).argmax(axis=1)
    report = per_class(predictions).filter(model="good")
    report = report.pivot("metric", index=["class", "rows"], values="value")
    assert report["class"].to_list() == list(predictions.target.classes)
    np.testing.assert_allclose(
        report.select("precision", "recall", "f1", pl.col("rows")).to_numpy().T,
        oracle.precision_recall_fscore_support(actual, chosen),
    )
    areas = [oracle.roc_auc_score(actual == k, output.probabilities[:, k]) for k in range(classes)]
    assert report["auc"].to_list() == pytest.approx(areas)
