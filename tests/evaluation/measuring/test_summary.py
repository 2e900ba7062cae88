import math
import subprocess
import sys
from dataclasses import astuple, replace

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from tenfold import metrics
from tenfold.errors import TenfoldError
from tenfold.evaluation.measuring import entry_weights, measure, metric_by_part, metric_values
from tenfold.evaluation.predictions import BASELINE, Output

TASKS = pytest.mark.parametrize("classes", [0, 2, 3])
SPLITS = [{"split": name} for name in ("kfold", "holdout", "loo", "bootstrap")] + [
    {"repeats": 2},
    {"times": np.arange(120)},
]


def figures(predictions, model="good"):
    """Metrics by (value, low, high)."""
    return np.array([astuple(found) for found in measure(predictions, seed=0)[model].values()])


def widths(predictions):
    return np.diff(figures(predictions)[:, 1:]).ravel()


def test_values_are_those_of_the_plain_functions(simulated):
    weights = np.random.default_rng(1).random(300)
    predictions = simulated(weights=weights)
    output, found = predictions.outputs["good"], measure(predictions, seed=0)["good"]
    assert found.pop("profit").value == pytest.approx(
        np.average(output.amounts["profit"], weights=weights)
    )
    assert len(found) == 15
    for name, estimate in found.items():
        of_labels = name in metrics.confusion.FORMULAS
        said = output.choices[:, 1] if of_labels else output.scores
        expected = getattr(metrics, name)(predictions.actual, said, weights=weights)
        assert estimate.value == pytest.approx(expected), name


def test_published_values(data, given):
    table = pl.read_csv(data / "predictions" / "aSAH.csv")
    outputs = {"ndka": Output(scores=table["ndka"].to_numpy())}
    found = measure(given(table["outcome"] == "Poor", outputs), seed=0)["ndka"]["auc"]
    assert astuple(found) == pytest.approx((0.611957995, 0.501244999, 0.722670990), abs=5e-10)


def test_accuracy_has_wilsons_interval(given):
    choices = np.eye(2)[np.repeat([1, 0], [33, 5])]
    found = measure(given(np.ones(38), {"m": Output(choices=choices)}), seed=0)["m"]
    assert astuple(found["accuracy"])[1:] == pytest.approx(
        binomtest(33, 38).proportion_ci(method="wilson")
    )
    assert math.isnan(found["specificity"].value)
    assert "auc" not in found


def test_a_perfect_model_on_few_rows_is_not_certain(given):
    actual = np.repeat([0, 1], [20, 5])
    found = measure(given(actual, {"m": Output(probabilities=np.eye(2)[actual])}), seed=0)["m"]
    wilson = binomtest(5, 5).proportion_ci(method="wilson")
    for name in ("auc", "recall", "precision", "ks"):
        assert astuple(found[name]) == pytest.approx((1, *wilson))


@TASKS
def test_shuffling_rows_changes_no_value_or_interval(simulated, classes):
    shuffled = simulated(classes=classes, take=np.random.default_rng(1).permutation(300))
    np.testing.assert_allclose(figures(shuffled), figures(simulated(classes=classes)), rtol=1e-6)


@TASKS
def test_weight_k_equals_k_copies(simulated, classes):
    weights, folds = np.random.default_rng(1).integers(0, 4, (2, 300))
    copies = np.arange(300).repeat(weights)
    np.testing.assert_allclose(
        figures(simulated(classes=classes, weights=weights * 1.0, folds=folds))[:, 0],
        figures(simulated(classes=classes, take=copies, folds=folds[copies]))[:, 0],
    )


@TASKS
def test_large_weights_do_not_pass_for_more_rows(simulated, classes):
    heavy = simulated(classes=classes, weights=np.full(300, 1024.0))
    np.testing.assert_allclose(figures(heavy), figures(simulated(classes=classes)), rtol=1e-6)


@TASKS
def test_repeats_are_not_more_customers(simulated, classes):
    rows = np.tile(np.arange(300), 4)
    repeated = replace(simulated(classes=classes, take=rows), rows=rows)
    assert entry_weights(repeated).sum() == 300
    np.testing.assert_allclose(widths(repeated), widths(simulated(classes=classes)), rtol=0.05)


@TASKS
def test_groups_of_copies_are_no_more_precise_than_the_originals(simulated, classes):
    copies = np.tile(np.arange(300), 4)
    grouped = widths(simulated(classes=classes, take=copies, groups=copies))
    np.testing.assert_allclose(grouped, widths(simulated(classes=classes)), rtol=0.05)


@pytest.mark.parametrize("options", SPLITS)
def test_every_split_gives_ordered_intervals_and_a_baseline_of_one_half(resampled, options):
    predictions = resampled(**options)
    found = measure(predictions, seed=0)
    assert found[BASELINE]["auc"].value == 0.5
    for name, estimate in found["good"].items():
        assert estimate.low <= estimate.value <= estimate.high, name
        assert estimate.low < estimate.high, name
        assert metric_values(predictions, name)["good"] == pytest.approx(estimate.value, rel=1e-12)


def test_the_scale_of_a_fold_does_not_matter_to_auc(simulated):
    predictions = simulated(folds=np.arange(300) % 3)
    scores = predictions.outputs["good"].scores
    shifted = replace(predictions, outputs={"good": Output(scores + 10 * predictions.folds)})
    expected = [metrics.auc(predictions.actual[fold::3], scores[fold::3]) for fold in range(3)]
    found = measure(shifted, seed=0)["good"]["auc"]
    assert found == measure(predictions, seed=0)["good"]["auc"]
    assert found.value == pytest.approx(np.mean(expected))
    assert metric_by_part(shifted, "auc", shifted.folds)["good"] == pytest.approx(expected)


def test_an_empty_part_is_undefined(simulated):
    for metric in ("auc", "f1", "log_loss", "calibration_error"):
        values = metric_by_part(simulated(), metric, np.arange(300) % 2 * 2)["good"]
        assert np.isnan(values).tolist() == [False, True, False]


def test_average_cost_of_the_worked_example(given):
    actual, costs = np.repeat([[1, 1, 0, 0], [0, 10, 1, 0]], [8, 2, 20, 970], axis=1)
    outputs = {
        "m": Output(amounts={"cost": costs}),
        "majority": Output(amounts={"cost": 10 * actual}),
    }
    assert metric_values(given(actual, outputs), "cost") == pytest.approx(
        {"m": 0.04, "majority": 0.1}
    )


def test_a_metric_that_no_output_allows_is_refused(simulated):
    with pytest.raises(TenfoldError, match=r'"auc" cannot be measured.*"rmse"'):
        metric_values(simulated(classes=0), "auc")
    with pytest.raises(TenfoldError, match='Did you mean "log_loss"'):
        metric_values(simulated(), "logloss")


def test_importing_loads_no_slow_library():
    code = "import sys, tenfold.evaluation.measuring; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "sklearn", "numba"} & set(loaded)
