import pandas as pd
import polars as pl
import pytest

from tenfold import Payoff, TenfoldError
from tenfold.decisions import Prices, class_costs, costs_in_words
from tenfold.tables import Target, open_table

CREDIT = Target("class", "binary", ("good", "bad"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"revenue": 5, "contact_cost": -1}, "--contact-cost is -1"),
        ({"revenue": float("nan")}, "--revenue is nan"),
        ({"contact_cost": 1}, "Give --revenue, or --spend"),
        ({"revenue": 5, "spend": "gift"}, "Give one"),
        ({"revenue": 5, "success_rate": 30}, "such as 0.3 for 30%"),
        ({"revenue": 5, "base_rate": 5.1}, "such as 0.05 for 5%"),
        ({"revenue": 5, "population": 0}, "--population is 0"),
        ({"revenue": 5, "top": "120%"}, '--top is "120%"'),
    ],
)
def test_a_wrong_campaign_is_explained(options, message):
    with pytest.raises(TenfoldError, match=message):
        Payoff.campaign(**options)


@pytest.mark.parametrize(("cost", "shown"), [(None, "blank"), (-2.0, "-2")])
def test_a_wrong_cell_in_a_cost_column_is_named(cost, shown):
    table = open_table(pl.DataFrame({"postage": [1.0, cost, 1.0], "x": [1, 2, 3]}))
    with pytest.raises(TenfoldError, match=f'--contact-cost "postage" is {shown} in row 2'):
        Prices.of(Payoff.campaign(revenue=5, contact_cost="postage"), CREDIT, table)


@pytest.mark.parametrize(
    "text",
    [
        "actual,good,bad\ngood,0,1\nbad,5,0\n",
        ",BAD,Good\n bad,0,5\ngood,1,0\n",
        "actual\\predicted;good;bad\r\ngood;0;1,0\r\nbad;5,0;0\r\n",
    ],
)
def test_a_matrix_is_read_by_its_labels(tmp_path, text):
    (path := tmp_path / "costs.csv").write_text(text)
    assert class_costs(Payoff.matrix(path), CREDIT).tolist() == [[0, 1], [5, 0]]


@pytest.mark.parametrize("corner", ["", "actual"])
def test_classes_may_be_numbers(tmp_path, corner):
    (path := tmp_path / "costs.csv").write_text(f"{corner},1,0\n0,1,0\n1,0,5\n")
    target = Target("y", "binary", ("0", "1"))
    assert class_costs(Payoff.matrix(path), target).tolist() == [[0, 1], [5, 0]]


def test_a_matrix_is_echoed_in_words():
    payoff = Payoff.matrix({"good": {"bad": 1}, "bad": {"good": 5}})
    assert costs_in_words(payoff, CREDIT) == costs_in_words(Payoff.errors(cost_fn=5), CREDIT)
    assert (
        costs_in_words(payoff, CREDIT)[1]
        == 'When a row is really "bad", predicting "good" costs 5.'
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actual,good,fair\ngood,0,1\nfair,5,0\n", 'no row for the class "bad"'),
        ("actual,good,bad\ngood,0,-1\nbad,5,0\n", 'predicting "bad" for "good" is -1'),
        ("actual,good,bad\ngood,0,\nbad,5,0\n", "is blank"),
        ("0,1\n5,0\n", "not a labelled cost matrix"),
    ],
)
def test_a_wrong_matrix_is_explained(tmp_path, text, message):
    (path := tmp_path / "costs.csv").write_text(text)
    with pytest.raises(TenfoldError, match=message):
        class_costs(Payoff.matrix(path), CREDIT)


def test_a_pandas_matrix_may_name_the_actual_classes_in_its_index():
    frame = pd.DataFrame({"no": [0, 5], "yes": [1, 0]}, index=["no", "yes"])
    assert Payoff.matrix(frame) == Payoff.matrix({"no": {"yes": 1}, "yes": {"no": 5}})


def test_a_price_is_not_an_array():
    with pytest.raises(TenfoldError, match="the name of a column"):
        Payoff.campaign(revenue=pd.Series([1, 2]))
