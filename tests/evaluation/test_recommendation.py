"""The answer in words must be as true as the figures."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import Payoff

CAMPAIGN = {"revenue": 40, "contact_cost": 3}


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    chances = random.beta(1, 5, 1000)
    return pl.DataFrame(
        {
            "y": np.where(random.random(1000) < chances, "yes", "no"),
            "chance": chances,
            "points": 600 + 50 * np.log(chances),
            "close": 0.5 + chances * 1e-7,
            "label": np.where(chances > 0.2, "yes", "no"),
            "postage": random.choice([1.0, 2.0, 5.0], 1000),
        }
    )


@pytest.fixture
def evaluate(table):
    return lambda scores="chance", **terms: tenfold.evaluate(
        table, target="y", scores=scores, **terms
    )


@pytest.mark.parametrize("column", ["chance", "points", "close"])
@pytest.mark.parametrize("terms", [{"top": 137}, {"min_recall": 0.6}])
def test_the_cutoff_as_spelled_selects_the_rows_that_are_counted(table, evaluate, column, terms):
    result = evaluate(column, **terms)
    spelled = re.search(r"at least ([\d.]*\d)", str(result))[1]
    assert (table[column] >= float(spelled)).sum() == result.decision.contacts


def test_a_limit_that_parts_tied_rows_is_named():
    tied = pl.DataFrame({"y": [1, 0, 0, 0] * 25, "s": 0.3})
    assert "until the limit" in str(tenfold.evaluate(tied, target="y", scores="s", top=10))


@pytest.mark.parametrize(
    ("budget", "cost", "contacts"), [(500, 3, 166), (6.8, 0.68, 10), (2, 3, 0)]
)
def test_a_budget_pays_for_whole_contacts(evaluate, budget, cost, contacts):
    result = evaluate(payoff=Payoff.campaign(revenue=40, contact_cost=cost, budget=budget))
    assert result.decision.share == contacts / 1000
    assert result.decision.run == bool(contacts)


def test_a_model_is_not_blamed_for_a_limit(evaluate):
    words = str(evaluate(payoff=Payoff.campaign(**CAMPAIGN, budget=90)))
    assert "the limit rules that out" in words
    assert "adds" not in words


def test_a_budget_on_costs_that_differ_has_no_cutoff_to_quote(evaluate):
    result = evaluate(payoff=Payoff.campaign(revenue=40, contact_cost="postage", budget=90))
    assert "at least" not in str(result)


@pytest.mark.parametrize("cost", [3, "postage"])
def test_labels_are_not_called_scores(table, evaluate, cost):
    result = evaluate((), predicted="label", payoff=Payoff.campaign(revenue=40, contact_cost=cost))
    assert 'Contact everyone whom label labels "yes". ' in str(result)
    assert result.decision.contacts == (table["label"] == "yes").sum()
    assert (result.decision.cutoff_on, result.decision.cutoff) == ("score", 1)
    assert result.decision.cutoff_range is None


def test_the_baseline_is_said_to_share_the_limits(evaluate):
    words = str(evaluate(payoff=Payoff.errors(cost_fn=2), min_recall=0.8))
    assert re.search(r"with no model it would be [\d.]+, within the same limits", words)


def test_a_winner_behind_the_baseline_claims_no_lead(table):
    words = str(tenfold.evaluate(table, target="points", scores=["chance", "postage"]))
    assert "worse than the baseline" in words
    assert "Its lead" not in words


def test_no_lead_is_claimed_over_a_model_that_was_not_measured(evaluate):
    assert "Its lead" not in str(evaluate(["chance", "points"], metric="log_loss"))
    assert "Its lead over every other model" in str(evaluate(["chance", "postage"]))


def test_a_baseline_that_wins_is_not_set_against_itself(table):
    payoff = Payoff.campaign(**CAMPAIGN)
    words = str(tenfold.compare(table, target="y", learners=["baseline"], payoff=payoff))
    assert "against" not in words
    assert "100% to 100%" not in words


def test_selecting_nobody_costs_just_the_misses():
    counts = [40, 60, 41, 259]
    table = pl.DataFrame(
        {"y": np.repeat([1, 1, 0, 0], counts), "close": np.repeat([1, 0, 1, 0], counts), "never": 0}
    )
    result = tenfold.evaluate(
        table, target="y", predicted=["never", "close"], payoff=Payoff.errors()
    )
    assert (result.best, result.decision.share) == ("never", 0)
    assert result.decision.cost.value == pytest.approx(0.25)


def test_the_parts_of_a_blend_add_up(table):
    learners = ["logistic", "bayes", "blend"]
    result = tenfold.compare(table.select("y", "chance"), target="y", learners=learners, folds=3)
    trained = replace(result.trained, blend={"c": 0.146, "a": 0.517, "b": 0.337})
    assert "It is 52% a, 34% b, 14% c." in str(replace(result, best="blend", trained=trained))
