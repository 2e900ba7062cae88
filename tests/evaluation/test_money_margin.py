import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import Payoff

CAMPAIGN = Payoff.campaign(revenue=10, contact_cost=4, fixed_cost=50)
ERRORS = Payoff.errors(cost_fp=1, cost_fn=3)


def margin_at(result, share):
    own = result.money.filter(model=result.best)
    return np.interp(share, own["share"], own["margin"])


def half(estimate):
    return (estimate.high - estimate.low) / 2


@pytest.mark.parametrize("payoff", [CAMPAIGN, ERRORS])
@pytest.mark.parametrize("options", [{}, {"repeats": 2}, {"group": "team"}, {"top": "10%"}])
def test_at_the_decision_it_is_the_margin_of_the_forecast(simulate, payoff, options):
    table = simulate().with_columns(team=pl.int_range(pl.len()) % 25)
    result = tenfold.compare(
        table, target="y", learners=["logistic"], folds=3, payoff=payoff, **options
    )
    decision = result.decision
    forecast = decision.profit or decision.cost
    assert margin_at(result, decision.share) == pytest.approx(half(forecast), rel=0.01)


@pytest.mark.parametrize("most_held", [10**6, 100])
def test_at_other_depths_it_is_that_of_the_rows(simulate, monkeypatch, most_held):
    monkeypatch.setattr("tenfold.evaluation.evaluate.MOST_ROWS_HELD", most_held)
    table = simulate(5000)
    result = tenfold.evaluate(table, target="y", scores=["x"], payoff=CAMPAIGN)
    gains = np.where(table.sort("x", descending=True)["y"] == "yes", 6, -4)
    for share in (0.02, 0.2, 0.55, 0.9):
        earned = gains * (np.arange(5000) < share * 5000)
        expected = 1.96 * earned.std() * np.sqrt(5000)
        assert margin_at(result, share) == pytest.approx(expected, rel=0.12)


def test_without_prices_there_is_none(simulate):
    assert tenfold.evaluate(simulate(), target="y", scores=["x"]).money["margin"].count() == 0
