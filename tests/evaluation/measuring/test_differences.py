from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import stats

from tenfold import metrics
from tenfold.errors import TenfoldError
from tenfold.evaluation.measuring import differences, metric_by_part, metric_values
from tenfold.evaluation.predictions import Output


def test_published_delong(data, given):
    table = pl.read_csv(data / "predictions" / "aSAH.csv")
    outputs = {name: Output(table[name].to_numpy() * 1.0) for name in ("s100b", "wfns", "ndka")}
    found = differences(given(table["outcome"] == "Poor", outputs), "auc")
    assert found.select("a", "b", "test", pl.col("p").round(8)).rows()[:2] == [
        ("wfns", "s100b", "delong", 0.02717578),
        ("wfns", "ndka", "delong", 0.00514558),
    ]
    assert found["p_adjusted"].to_list() == metrics.holm(found["p"]).tolist()


@pytest.mark.parametrize("metric", ["auc", "log_loss", "profit"])
@pytest.mark.parametrize(("test", "overlap"), [(None, 1 / 9), ("paired_t", 0)])
def test_folds_get_the_corrected_t_unless_asked(resampled, metric, test, overlap):
    predictions = resampled(300)
    by_fold = metric_by_part(predictions, metric, predictions.folds)
    for found in differences(predictions, metric, test=test).iter_rows(named=True):
        expected = metrics.corrected_t(
            by_fold[found["a"]], by_fold[found["b"]], test_to_train=overlap
        )
        assert found["test"] == (test or "corrected_t")
        assert (found["low"], found["p"]) == pytest.approx((expected.low, expected.p))


def test_every_fold_of_every_repeat_is_one_difference(resampled):
    predictions = resampled(300, repeats=3)
    by_fold = metric_by_part(predictions, "log_loss", predictions.folds)
    for found in differences(predictions, "log_loss").iter_rows(named=True):
        gaps = by_fold[found["a"]] - by_fold[found["b"]]
        statistic = gaps.mean() / np.sqrt((1 / 30 + 1 / 9) * gaps.var(ddof=1))
        assert found["p"] == pytest.approx(2 * stats.t.sf(abs(statistic), 29))


def test_errors_on_one_test_set_get_mcnemar(simulated):
    predictions = simulated()
    good, poor = (predictions.outputs[name].choices[:, 1] for name in ("good", "poor"))
    expected = metrics.mcnemar(predictions.actual, good, poor)
    found = differences(predictions, "error").row(0, named=True)
    assert (found["a"], found["test"]) == ("good", "mcnemar")
    assert (found["value"], found["p"]) == pytest.approx((-expected.value, expected.p))


def test_other_metrics_get_a_paired_test_on_rows(simulated):
    predictions = simulated(classes=0)
    misses = [abs(predictions.actual - predictions.outputs[m].scores) for m in ("good", "poor")]
    found = differences(predictions, "mae").row(0, named=True)
    assert found["test"] == "paired_rows"
    expected = stats.ttest_rel(*misses).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(expected, rel=0.01)


def test_copies_within_groups_add_no_evidence(simulated):
    copies = np.tile(np.arange(300), 4)
    grouped = differences(simulated(take=copies, groups=copies), "accuracy")
    assert grouped["test"].item() == "paired_rows"
    assert grouped["low"].item() == pytest.approx(
        differences(simulated(), "accuracy")["low"].item(), abs=0.002
    )


@pytest.mark.parametrize("metric", ["auc", "f1", "accuracy", "log_loss", "kappa"])
def test_leave_one_out_is_about_as_wide_as_ten_folds(resampled, metric):
    def margin(predictions):
        found = differences(predictions, metric).filter(a="good", b="poor").row(0, named=True)
        assert found["test"] == "corrected_t"
        return found["high"] - found["value"]

    assert 0.5 < margin(resampled(split="loo")) / margin(resampled()) < 2


@pytest.mark.parametrize("metric", ["auc", "accuracy", "brier"])
def test_a_model_does_not_differ_from_itself(simulated, resampled, metric):
    for predictions in (simulated(), resampled()):
        twins = replace(predictions, outputs=dict.fromkeys("xy", predictions.outputs["good"]))
        assert differences(twins, metric)["value", "p"].row(0) == (0, 1)


def test_a_is_the_better_model_when_lower_is_better(resampled):
    values = metric_values(resampled(), "log_loss")
    pairs = differences(resampled(), "log_loss")["a", "b"].rows()
    assert [values[a] < values[b] for a, b in pairs] == [True] * 3


def test_one_model_has_no_pairs(given):
    found = differences(given([0, 1], {"m": Output(np.array([0.1, 0.2]))}), "auc")
    assert found.shape == (0, 9)


@pytest.mark.parametrize(
    ("test", "message"),
    [("corrected_t", 'several folds. Use "delong"'), ("mcnemar", "accuracy"), ("z", "no test")],
)
def test_a_test_that_does_not_fit_is_refused(simulated, test, message):
    with pytest.raises(TenfoldError, match=message):
        differences(simulated(), "auc", test=test)
