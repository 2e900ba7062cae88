import numpy as np
import pytest

import tenfold
from tenfold.learners.counting import Bayes
from tenfold.preparation import Fill

LEARNERS = ["logistic", "tree", "bayes", "blend"]


def notices(result):
    return [each.message for each in result.notices if each.code == "trained_on_sample"]


@pytest.fixture(scope="module")
def sampled(simulate):
    payoff = tenfold.Payoff.campaign(revenue=40, contact_cost=4)
    table = simulate(20_000, offset=-5.5)
    options = {"learners": LEARNERS, "folds": 4, "train_rows": 2000}
    return table, tenfold.compare(table, target="y", payoff=payoff, **options)


def test_the_sample_is_declared_and_every_row_is_tested(sampled):
    table, result = sampled
    (message,) = notices(result)
    assert "2,000 of the 20,000 rows" in message
    assert f'all {(table["y"] == "yes").sum():,} rows of the rarest class, "yes"' in message
    assert np.array_equal(np.sort(result.predictions.rows), np.arange(20_000))


def test_answers_are_in_the_true_mix_before_any_calibration(sampled):
    table, result = sampled
    rate, outputs = (table["y"] == "yes").mean(), result.predictions.outputs
    assert outputs["baseline"].scores.mean() == pytest.approx(rate)
    assert outputs["logistic"].scores.mean() == pytest.approx(rate, rel=0.1)
    assert result.explanation.tree["estimate"][0] == pytest.approx(rate)


def test_the_forecast_comes_true_on_new_rows(sampled, simulate):
    fresh, profit = simulate(100_000, offset=-5.5, seed=1), sampled[1].decision.profit
    chosen = sampled[1].model.score(fresh).filter("selected")
    assert 0 < profit.low < (40 * (chosen["y"] == "yes").sum() - 4 * len(chosen)) / 5 < profit.high


def test_the_saved_model_learns_from_as_many_rows_as_the_folds(simulate, monkeypatch):
    seen, fit = [], Bayes.fit
    monkeypatch.setattr(Bayes, "fit", lambda self, rows: seen.append(len(rows)) or fit(self, rows))
    recipe = [Fill(columns=["gappy"], method="median")]
    options = {"learners": ["bayes"], "folds": 3, "train_rows": 200, "recipe": recipe}
    result = tenfold.compare(simulate(), target="y", **options, learning_curve=True)
    assert seen[:4] == pytest.approx([200] * 4, abs=1)
    assert result.learning_curve["rows"].unique().sort().to_list() == [20, 40, 80, 140, 200]


@pytest.mark.parametrize("task", ["multiclass", "regression"])
@pytest.mark.parametrize("split", [{"folds": 3}, {"split": "bootstrap", "repeats": 3}])
def test_other_tasks_and_splits_are_sampled_too(simulate, task, split):
    options = {"learners": ["tree"], "train_rows": 400, **split}
    result = tenfold.compare(simulate(2000, task=task), target="y", **options)
    assert (result.best, len(notices(result))) == ("tree", 1)


def test_neighbours_say_what_they_store_when_they_win(simulate):
    def compared(learner):
        return notices(tenfold.compare(simulate(), target="y", learners=[learner], folds=3))

    assert "stores a sample of 200 rows" in compared("neighbors:max_rows=200")[0]
    assert compared("neighbors") == []


def test_too_few_rows_to_train_on_are_refused(simulate):
    with pytest.raises(tenfold.TenfoldError, match=r"--train-rows is 0\. Give 20 or more"):
        tenfold.compare(simulate(), target="y", train_rows=0)
