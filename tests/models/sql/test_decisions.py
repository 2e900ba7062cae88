"""The query selects the rows that `score` selects."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import Payoff, TenfoldError

CAMPAIGN = {"revenue": 10, "contact_cost": 0.68}
OPTIONS = {
    "cutoff": {"cutoff": 0.3},
    "top": {"top": 17},
    "half a row is rounded up": {"top": "7%"},
    "top and cutoff": {"top": "90%", "cutoff": 0.4},
    "campaign": {"payoff": Payoff.campaign(revenue=15, contact_cost=3, success_rate=0.5)},
    "budget to the cent": {"payoff": Payoff.campaign(**CAMPAIGN, budget=6.8)},
    "budget and top": {"payoff": Payoff.campaign(**CAMPAIGN, budget=30, top="10%")},
    "free contacts": {"payoff": Payoff.campaign(revenue=10, budget=0, top=40)},
    "row prices": {"payoff": Payoff.campaign(revenue="value", contact_cost="cost", top=30)},
    "row revenue in a budget": {
        "payoff": Payoff.campaign(revenue="value", contact_cost=2, budget=41)
    },
    "error costs": {"payoff": Payoff.errors(cost_fp="cost", cost_fn=5)},
    "matrix": {"payoff": Payoff.matrix({"no": {"yes": 1}, "yes": {"no": 5}})},
    "base rate": {"base_rate": 0.2},
}


@pytest.fixture(scope="module")
def priced(prospects):
    random = np.random.default_rng(0)
    return prospects.with_columns(value=random.integers(0, 30, 150), cost=random.random(150) * 5)


@pytest.mark.parametrize("options", OPTIONS.values(), ids=OPTIONS)
def test_the_same_rows_are_selected(engine, fitted, priced, options):
    scored = engine.agrees(fitted("binary", "logistic"), priced, **options)
    assert scored["selected"].n_unique() == 2


@pytest.mark.parametrize("limit", ["top", "budget to the cent"])
def test_of_rows_that_tie_at_a_limit_the_earlier_are_taken(engine, fitted, prospects, limit):
    scored = engine.agrees(fitted("binary", "tree"), prospects, **OPTIONS[limit])
    assert (
        scored.filter("selected")["probability"].min()
        in scored.filter(~pl.col("selected"))["probability"]
    )


def test_a_cutoff_that_equals_a_probability_selects_its_rows(engine, fitted, prospects):
    model = fitted("binary", "logistic")
    for cutoff in model.score(prospects)["probability"][5:8]:
        engine.agrees(model, prospects, cutoff=cutoff)


def test_the_advice_to_select_nobody(engine, fitted, prospects):
    model = fitted("binary", "tree")
    model = replace(model, rule=replace(model.rule, cutoff=np.inf))
    assert not engine.agrees(model, prospects)["selected"].any()


def test_learned_spending(engine, simulate, prospects):
    frame = simulate(300).with_columns(gift=(pl.col("y") == "yes") * (20 + 5 * pl.col("z")).abs())
    payoff = Payoff.campaign(spend="gift", contact_cost=5, budget=200)
    model = tenfold.compare(frame, target="y", payoff=payoff, learners=["bayes"], folds=2).model
    assert (
        engine.agrees(model, prospects.with_columns(pl.col("z").clip(-9, 9)))["selected"].sum()
        == 40
    )


def test_a_cost_matrix_for_three_classes(engine, fitted, prospects):
    model, classes = fitted("multiclass", "logistic"), ("low", "middle", "high")
    costs = {a: {b: (a != b) * (6 if a == "middle" else 1) for b in classes} for a in classes}
    chosen = engine.agrees(model, prospects, payoff=Payoff.matrix(costs))["prediction"]
    assert not chosen.equals(model.score(prospects)["prediction"])


@pytest.mark.parametrize(("cost", "fault"), [(None, "blank"), (-1.0, "negative")])
def test_a_bad_price_stops_the_query(engine, fitted, priced, cost, fault):
    frame = priced.with_columns(priced["cost"].scatter(3, cost))
    with pytest.raises(engine.error, match=f'--contact-cost "cost" is {fault}'):
        engine.scores(fitted("binary", "tree"), frame, **OPTIONS["row prices"])


@pytest.mark.parametrize(("budget", "cutoff"), [(0, None), (6.8, None), (50, 0.5), (9000, None)])
def test_a_budget_is_filled_by_profit_per_cost(engine, fitted, priced, budget, cutoff):
    model, cents = fitted("binary", "tree"), np.random.default_rng(1).choice([0, 68, 204], 150)
    frame = priced.with_columns(cost=cents / 100)
    payoff = Payoff.campaign(revenue=10, contact_cost="cost", budget=budget)
    exact = model.score(frame, payoff=payoff, cutoff=cutoff)
    profits = exact["expected_profit"].to_numpy()
    paying = np.flatnonzero(profits >= (cutoff or 0))
    costs = frame["cost"].to_numpy()
    order = sorted(paying, key=lambda at: (-profits[at] / (costs[at] or 1e-99), -profits[at]))
    taken = np.array(order)[cents[order].cumsum() <= round(100 * budget)]
    selected = engine.scores(model, frame, payoff=payoff, cutoff=cutoff)["selected"]
    assert set(np.flatnonzero(selected)) == set(taken)
    assert -1e-9 <= profits[exact["selected"]].sum() - profits[taken].sum() < profits.max()


def test_such_a_budget_is_refused_beside_a_top_n(fitted):
    payoff = Payoff.campaign(revenue=10, contact_cost="cost", budget=50, top=9)
    with pytest.raises(TenfoldError, match="only one of --top and --budget"):
        tenfold.export(fitted("binary", "tree"), sql="duckdb", table="people", payoff=payoff)


def test_limits_are_for_two_classes(fitted):
    with pytest.raises(TenfoldError, match="--top chooses rows for one of two classes"):
        tenfold.export(fitted("regression", "tree"), sql="duckdb", table="people", top=5)
