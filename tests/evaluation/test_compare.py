import json
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

import tenfold
from tenfold import Learner, Payoff, TenfoldError

QUICK = {"target": "y", "learners": ["logistic", "tree", "blend"]}


def codes(result):
    return [notice.code for notice in result.notices]


def test_the_default_run_ranks_every_learner(simulate):
    result = tenfold.compare(simulate(), target="y")
    board = result.leaderboard
    assert board.height == 8
    assert board["model"][0] == result.best == result.model.name
    assert board["log_loss"].is_sorted()
    assert board.filter(model="baseline")["auc"][0] == 0.5
    assert [each.column for each in result.set_aside] == ["customer_id"]
    assert result.decision is None
    assert "--revenue and --contact-cost" in result.recommendation[-1]


def test_a_path_and_both_kinds_of_frame_agree(simulate, tmp_path):
    frame = simulate(300)
    frame.write_csv(path := tmp_path / "table.csv")
    boards = [
        tenfold.compare(each, **QUICK).leaderboard for each in (frame, path, pd.read_csv(path))
    ]
    assert boards[0].equals(boards[1])
    assert boards[0].equals(boards[2])


def test_auc_is_the_mean_over_the_folds(simulate):
    result = tenfold.compare(simulate(), **QUICK)
    held_out = result.predictions
    folds = [held_out.folds == fold for fold in range(10)]
    scores = held_out.outputs["logistic"].scores
    expected = np.mean([roc_auc_score(held_out.actual[own], scores[own]) for own in folds])
    assert result.metrics["logistic"]["auc"].value == pytest.approx(expected)


def test_a_fold_is_calibrated_and_blended_without_its_own_outcomes(simulate):
    train, test = simulate(), simulate(300, seed=1)
    flipped = test.with_columns(pl.col("y").reverse())
    first, second = (tenfold.compare(train, test=each, **QUICK) for each in (test, flipped))
    for name, output in first.predictions.outputs.items():
        np.testing.assert_array_equal(
            output.probabilities, second.predictions.outputs[name].probabilities
        )
    stated = first.predictions.outputs[first.best].probabilities[:, 1]
    np.testing.assert_allclose(first.model.score(test)["probability"], stated, atol=1e-12)


def test_the_saved_model_is_calibrated(simulate):
    """Naive Bayes counts a near copy of a column twice, and is overconfident."""
    noise = np.random.default_rng(0).normal(0, 0.1, 30_000)
    frame = simulate(30_000).with_columns(again=pl.col("x") + noise)
    result = tenfold.compare(frame[:6000], target="y", learners=["bayes"])
    raw = replace(result.model, form=result.trained.forms["bayes"])
    before, after = (
        tenfold.metrics.calibration_error(
            frame["y"][6000:], each.score(frame[6000:])["probability"]
        )
        for each in (raw, result.model)
    )
    assert after < 0.02 < 0.05 < before


SPLITS = [
    {"split": "holdout"},
    {"split": "holdout", "repeats": 3},
    {"folds": 4, "repeats": 2},
    {"final_share": 0.2},
    {"test_share": 0.25, "final_share": 0.2},
    {"split": "bootstrap", "repeats": 5},
    {"split": "bootstrap", "repeats": 5, "bootstrap_rule": ".632"},
    {"group": "home"},
    {"time": "day", "folds": 4},
    {"time": "day", "split": "holdout"},
    {"time": "day", "group": "home", "folds": 3},
    {"max_rows": 300},
    {"split": "loo", "max_rows": 160},
]


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("options", SPLITS, ids=str)
def test_every_split_goes_the_whole_way(simulate, options, task):
    frame = simulate(task=task).with_columns(
        home=pl.int_range(600) // 2, day=pl.int_range(600) // 7
    )
    payoff = Payoff.campaign(revenue=10, contact_cost=3) if task == "binary" else None
    learners = ["linear" if task == "regression" else "bayes", "tree", "blend"]
    result = tenfold.compare(frame, target="y", learners=learners, payoff=payoff, **options)
    data = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    figure, least = ("r2", 0.5) if task == "regression" else ("auc", 0.65)
    assert result.metrics[result.best][figure].value > least
    assert task == "regression" or result.metrics["baseline"]["auc"].value == 0.5
    assert (data["final_metrics"] is not None) == ("final_share" in options)
    assert result.model.score(frame).height == 600


def test_leave_one_out_does_not_rank_by_the_base_rate(simulate):
    frame = simulate(100, signal=0).select("y", x=pl.int_range(100) // 50)
    result = tenfold.compare(frame, target="y", split="loo", learners=["tree:min_leaf=60"])
    assert result.leaderboard["auc"].to_list() == [0.5, 0.5]


def test_leave_one_out_on_a_large_table_is_refused(simulate):
    with pytest.raises(TenfoldError, match="fold"):
        tenfold.compare(simulate(5000), target="y", split="loo")


def test_groups_stop_a_model_from_learning_its_rows_by_heart(simulate):
    once = simulate(200, signal=0).drop("customer_id").with_columns(home=pl.int_range(200))
    frame, options = pl.concat([once] * 4), {"target": "y", "learners": ["neighbors:k=3"]}
    leaky = tenfold.compare(frame.drop("home"), **options).metrics["neighbors:k=3"]["auc"]
    honest = tenfold.compare(frame, group="home", **options).metrics["neighbors:k=3"]["auc"]
    assert leaky.value > 0.9
    assert honest.low < 0.5 < honest.high


def test_three_positives_get_fewer_folds(simulate):
    frame = simulate(20).with_columns(y=pl.int_range(20) % 7 == 0)
    result = tenfold.compare(frame, target="y")
    assert result.predictions.folds.max() == 2
    assert "few_positives" in codes(result)
    assert not result.failures


class Broken(ClassifierMixin, BaseEstimator):
    def fit(self, rows, labels):
        raise RuntimeError("out of tea")


def test_a_learner_that_fails_keeps_its_row(simulate):
    result = tenfold.compare(simulate(), target="y", learners=["tree", Broken()])
    row = result.leaderboard.row(-1, named=True)
    assert (row["model"], row["auc"], row["failure"]) == (
        "Broken",
        None,
        "RuntimeError: out of tea",
    )
    assert result.best == "tree"
    assert result.to_dict()["models"][-1]["failure"] == row["failure"]


def test_an_estimator_can_win_and_score_but_not_be_saved(simulate, tmp_path):
    result = tenfold.compare(simulate(), target="y", learners=[LogisticRegression(), Ridge()])
    assert result.best == "LogisticRegression"
    assert result.failures == {"Ridge": "This target needs a classifier."}
    assert "model_not_saved" in codes(result)
    assert result.model.score(simulate(5)).height == 5
    with pytest.raises(TenfoldError, match="cannot be saved as data"):
        result.model.save(tmp_path / "model.tenfold")
    assert not list(tmp_path.iterdir())


def test_pipelines_and_margins_join_too(simulate):
    columns = make_column_transformer((OneHotEncoder(), ["region"]), ("passthrough", ["x", "z"]))
    own = Learner.of(make_pipeline(columns, LogisticRegression()), name="mine")
    result = tenfold.compare(simulate(), target="y", learners=[own, LinearSVC(), LinearSVC(C=0.1)])
    aucs = dict(result.leaderboard.select("model", "auc").rows())
    assert aucs.keys() == {"mine", "LinearSVC", "LinearSVC (2)", "baseline"}
    assert aucs["mine"] == pytest.approx(aucs["LinearSVC"], abs=0.02)


def test_two_settings_of_one_learner_are_compared(simulate):
    learners = ["tree:max_depth=1", Learner.of("tree", max_depth=5)]
    result = tenfold.compare(simulate(2000), target="y", learners=learners)
    pair = result.differences.row(0, named=True)
    assert (pair["a"], pair["b"], pair["test"]) == ("tree:max_depth=5", learners[0], "corrected_t")
    assert pair["p_adjusted"] < 0.05


def test_a_winner_that_a_simpler_model_matches_is_said_to_be_so(simulate):
    frame = simulate(500).drop("z")
    result = tenfold.compare(frame, target="y", learners=["logistic", "discriminant", "network"])
    simpler = "not distinguishable from logistic" in " ".join(result.recommendation)
    assert simpler == (result.best != "logistic")


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_description_length_prefers_the_smaller_model(simulate, task):
    learners = ["tree:max_depth=3", "tree:prune=0,min_leaf=1", "neighbors", "network"]
    result = tenfold.compare(simulate(task=task), target="y", learners=learners, metric="mdl")
    small, large = (result.description_lengths[name] for name in learners[:2])
    assert result.best == learners[0]
    assert small.model_bits < large.model_bits
    assert small.error_bits > large.error_bits
    assert result.metrics[result.best]["mdl"].value == small.model_bits + small.error_bits


def test_the_baseline_needs_the_entropy_of_the_target(simulate):
    frame = simulate(400).with_columns(y=pl.int_range(400) % 2)
    length = tenfold.compare(frame, target="y", metric="mdl", learners=["tree"]).description_lengths
    assert length["baseline"].error_bits == pytest.approx(400)


def test_a_learning_curve_rises_with_the_rows(simulate):
    result = tenfold.compare(simulate(1000), **QUICK, metric="auc", learning_curve=True, folds=5)
    curve = result.learning_curve.filter(model="tree")
    assert curve["rows"].to_list() == [80, 160, 320, 560, 800]
    assert curve["value"][0] < curve["value"][-1] == result.metrics["tree"]["auc"].value


def test_prediction_intervals_cover_small_and_large_values_alike():
    random = np.random.default_rng(0)
    x = random.uniform(1, 10, 12_000)
    frame = pl.DataFrame({"x": x, "y": 5 * x + x * random.normal(size=12_000)})
    scored = tenfold.compare(frame[:4000], target="y", learners=["linear"]).model.score(
        frame[4000:]
    )
    covered = scored.group_by(pl.col("x") > 5).agg(pl.col("y").is_between("low", "high").mean())
    assert covered["y"].to_numpy() == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "aucc"}, 'Did you mean "auc"'),
        ({"metric": "rmse"}, "cannot be measured"),
        ({"metric": "profit"}, "needs --revenue"),
        ({"seed": -1}, "--seed is -1"),
        ({"jobs": 0}, "--jobs is 0"),
        ({"tune": 0}, "--tune is 0"),
        ({"significance": "magic"}, 'no test "magic"'),
        ({"test": pl.DataFrame({"y": ["yes", "no"]}), "folds": 3}, "--test and --folds"),
        ({"test": pl.DataFrame({"y": ["yes", "no"]})}, 'needs "gappy", "region", "x" and "z"'),
        ({"payoff": 15}, "Payoff.campaign"),
    ],
    ids=str,
)
def test_a_wrong_option_is_explained(simulate, options, message):
    with pytest.raises(TenfoldError, match=message):
        tenfold.compare(simulate(100), **QUICK, **options)


def test_the_call_is_recorded_without_the_rows(simulate):
    result = tenfold.compare(simulate(100), target="y", learners=["tree"], folds=3, jobs=1)
    assert result.command == "tenfold.compare(frame, target='y', learners=['tree'], folds=3)"


@pytest.mark.parametrize(
    "payoff",
    [
        tenfold.Payoff.campaign(revenue=9, contact_cost=2, top="10%"),
        tenfold.Payoff.errors(cost_fn=5),
        tenfold.Payoff.matrix({"no": {"no": 0, "yes": 1}, "yes": {"no": 4, "yes": 0}}),
    ],
)
def test_the_recorded_call_gives_the_same_decision(simulate, payoff):
    frame = simulate(200)
    result = tenfold.compare(frame, target="y", learners=["bayes"], folds=3, payoff=payoff)
    again = eval(result.command, {"tenfold": tenfold, "frame": frame})
    assert again.to_dict()["decision"] == result.to_dict()["decision"]


@pytest.mark.parametrize("role", ["target", "weight"])
def test_values_in_place_of_a_column_are_refused(simulate, role):
    with pytest.raises(TenfoldError, match=f"--{role} takes a column's name"):
        tenfold.compare(simulate(), **QUICK | {role: np.ones(600)})


def test_one_estimator_needs_no_list(simulate):
    result = tenfold.compare(simulate(), target="y", learners=LogisticRegression(), folds=3)
    assert result.best == "LogisticRegression"


def test_testing_on_the_training_rows_is_pointed_out(simulate):
    same, other = (tenfold.compare(simulate(), test=simulate(seed=s), **QUICK) for s in (0, 1))
    assert "tested_on_training_rows" in codes(same)
    assert "tested_on_training_rows" not in codes(other)
