from datetime import date, datetime, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import tenfold
from tenfold import TenfoldError
from tenfold.preparation import (
    Calculate,
    Convert,
    DateParts,
    ItemsToColumns,
    Join,
    Lag,
    Recipe,
    Recode,
    Rename,
    RollUp,
    Stack,
)

KEYS = st.lists(st.one_of(st.none(), st.integers(0, 4)), min_size=1, max_size=8)


@settings(max_examples=25)
@given(KEYS, KEYS, st.sampled_from(["left", "inner", "full"]))
def test_a_join_equals_that_of_polars(ours, theirs, how):
    left = pl.DataFrame({"k": [0, *ours]}).with_row_index("a")
    right = pl.DataFrame({"k": [*theirs, 0]}).with_row_index("b")
    step = Join(source=right, on="k", how=how, relation="many_to_many")
    expected = left.join(right, "k", how, coalesce=True)
    found = tenfold.prepare(left, recipe=[step])
    assert_frame_equal(found, expected, check_row_order=False, check_dtypes=False)


def test_a_join_reports_unmatched_keys_and_conflicts(after):
    left = pl.DataFrame({"id": ["007", "7", " A1", "x"], "city": ["Oslo", None, "rome", "Bern"]})
    right = pl.DataFrame({"ID": ["a1", "007", "7", "y"], "City": ["Rome", "Bergen", "Nice", "?"]})
    [change] = Recipe([Join(source=right, on="id", name="crm")]).fit(left).changes
    assert [each.message.removeprefix("Step 1 (join): ") for each in change.warnings] == [
        '1 row found no match in "crm", such as "x".',
        '1 row of "crm" found no match, such as "y".',
        '"City" conflicts with "crm" in 1 row, such as "Oslo against Bergen".',
    ]
    assert after(left, Join(source=right, on="id"))["city"] == ["Oslo", "Nice", "rome", "Bern"]
    theirs = after(left, Join(source=right, on="id", prefer="right", flag="met"))
    assert theirs["city"] == ["Bergen", "Nice", "Rome", "Bern"]
    assert theirs["met"] == [True, True, True, False]
    assert "City_source" in after(left, Join(source=right, on="id", prefer="both"))


def test_many_to_many_is_refused_unless_expected(after):
    twice = pl.DataFrame({"k": [1, 1], "b": [1, 2]})
    with pytest.raises(TenfoldError, match=r'Step 1 \(join\).*many-to-many.*"1".*many_to_many'):
        after({"k": [1, 1]}, Join(source=twice, on="k"))
    with pytest.raises(TenfoldError, match="one-to-many"):
        after({"k": [1]}, Join(source=twice, on="k", relation="many_to_one"))
    assert after({"k": [1]}, Join(source=twice, on="k"))["b"] == [1, 2]


def test_each_stacked_file_is_read_by_its_own_habits(after, write):
    first = write("a.csv", "id,price,day\n007,1.5,01/31/2024\n")
    second = write("b.csv", "ID;Preis;day;extra\n8;2,5;28/02/2024;x\n")
    step = Stack(sources=second, rename={"preis": "price"}, source_column="from")
    assert after(first, step) == {
        "id": ["007", "8"],
        "price": [1.5, 2.5],
        "day": [date(2024, 1, 31), date(2024, 2, 28)],
        "extra": [None, "x"],
        "from": ["a", "b"],
    }
    assert Recipe([step]).fit(first).apply(first).height == 1


def test_renaming_can_swap_and_never_overwrites(after):
    assert after({"a": [1], "b": [2]}, Rename(columns={"A": "b", "b": "a"})) == {"b": [1], "a": [2]}
    with pytest.raises(TenfoldError, match="Two columns"):
        after({"a": [1], "b": [2]}, Rename(columns={"a": "B"}))


def test_recoding(after, write):
    table = {"sex": ["M", " male", "F", "x", None], "n": [1.0, -999.0, 2.5, None, 2.0]}
    values = {"m": "male", "MALE": "male", "f": "female", "": "unstated"}
    found = after(
        table, Recode(columns="sex", values=values), Recode(columns="n", values={-999: ""})
    )
    assert found == {
        "sex": ["male", "male", "female", "x", "unstated"],
        "n": [1, None, 2.5, None, 2],
    }
    assert after(table, Recode(columns="sex", values={"f": 1}, other=0))["sex"] == [
        0,
        0,
        1,
        0,
        None,
    ]
    words = write("t.csv", "n,m\n1,a\nnone,a\n,a\n")
    assert after(words, Recode(columns="n", values={"none": 0}))["n"] == [1, 0, None]


def test_units_and_arithmetic(after):
    assert after({"t": [32, 212]}, Convert(columns="t", unit="fahrenheit", to="celsius"))["t"] == [
        0,
        100,
    ]
    assert after({"d": [1]}, Convert(columns="d", unit="mi", to="km", into="km"))["km"] == [
        1.609344
    ]
    assert after({"p": [3]}, Convert(columns="p", factor=1.1))["p"] == [3.3]
    table = {
        "q": [6, 0],
        "p": [2.55, 1.0],
        "a": [date(2024, 3, 1)] * 2,
        "b": [date(2024, 2, 1)] * 2,
    }
    steps = [Calculate(into="x", multiply=["q", "p"]), Calculate(into="r", divide=["p", "q"])]
    found = after(table, *steps, Calculate(into="days", subtract=["a", "b"]))
    assert (found["x"], found["r"], found["days"]) == ([15.3, 0], [0.425, None], [29, 29])


def test_date_parts_and_lags(after):
    days = [date(2024, 12, 30), date(2024, 1, 1), None, date(2024, 6, 1)]
    table = {"who": list("aaab"), "day": days, "x": ["03", "01", "09", "02"]}
    found = after(
        table, DateParts(parts=["quarter", "week"]), Lag(columns="x", by="who", time="day")
    )
    assert found["day_quarter"] == [4, 1, None, 2]
    assert found["day_week"] == [1, 1, None, 22]
    assert found["x_lag_1"] == ["01", None, None, None]
    assert after(table, Lag(columns="x", periods=[2, 9]))["x_lag_2"] == [None, None, "03", "01"]


@pytest.fixture
def lines():
    random = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "who": pl.Series(random.integers(0, 60, 400)).set(
                pl.Series(random.random(400) < 0.05), None
            ),
            "at": [
                datetime(2024, 1, 1) + timedelta(hours=int(h))
                for h in random.permutation(720)[:400]
            ],
            "ticket": random.integers(0, 9, 400),
            "item": random.choice(["tea", "jam", "mug"], 400),
            "n": random.integers(-1, 5, 400),
            "price": random.integers(1, 900, 400) / 100,
        }
    )


def test_a_roll_up_equals_sql(lines):
    step = RollUp(
        id="who",
        date="at",
        as_of="2024-01-20",
        order="ticket",
        amount=["n", "price"],
        mean="n",
        max="price",
        last="item",
        item="item",
        items=["TEA"],
        item_value="count",
        outcome="again",
        outcome_days=5,
    )
    expected = duckdb.sql(
        """
        SELECT who, DATE '2024-01-20' - max("at")::DATE AS recency,
            count(DISTINCT ticket) AS frequency,
            sum(n * price) AS monetary, DATE '2024-01-20' - min("at")::DATE AS tenure,
            count(*) AS lines,
            avg(n) AS mean_n, max(price) AS max_price, arg_max(item, "at") AS item,
            count(*) FILTER (item = 'tea') AS item_TEA,
            if(who IN (SELECT who FROM lines WHERE n > 0
                AND "at" >= '2024-01-21' AND "at" < '2024-01-26'),
                'yes', 'no') AS again
        FROM lines WHERE "at" < '2024-01-21' AND who IS NOT NULL GROUP BY who ORDER BY who
        """
    ).pl()
    assert_frame_equal(tenfold.prepare(lines, recipe=[step]), expected, check_dtypes=False)


def test_lines_after_the_date_change_only_the_outcome(lines):
    step = RollUp(
        id="who", date="at", as_of=date(2024, 1, 9), item="ticket", top_items=3, outcome="y"
    )
    history = lines.filter(pl.col("at") < datetime(2024, 1, 10))
    assert_frame_equal(
        tenfold.prepare(lines, recipe=[step]).drop("y"), tenfold.prepare(history, recipe=[step])
    )


def test_an_outcome_that_the_table_cannot_show_is_refused(after, lines):
    with pytest.raises(TenfoldError, match="ends 10 days after"):
        after(lines, RollUp(id="who", date="at", as_of="2024-01-20", outcome="y", outcome_days=30))


def test_pages_become_columns(after):
    views = {
        "visit": [1, 1, 2, 1, 3],
        "page": ["home", "Home ", "cart", "cart", None],
        "y": list("aabac"),
    }
    assert after(views, ItemsToColumns(id="visit", item="page", last="y")) == {
        "visit": [1, 2, 3],
        "y": list("abc"),
        "page_cart": [1, 1, 0],
        "page_home": [1, 0, 0],
    }


def test_a_customer_who_returned_everything_has_spent_nothing(after):
    lines = {"who": list("aaabbcc"), "x": [0.1, 0.2, -0.3, 1000.1, -1000.0, 1e-7, 2e-7]}
    found = after(lines, RollUp(id=["who"], amount=["x"], mean=["x"]))
    assert found["monetary"] == [0, 0.1, 3e-7]
    assert found["mean_x"] == [0, 0.05, 1.5e-7]
