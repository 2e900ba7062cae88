import numpy as np
import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

from tenfold.errors import TenfoldError
from tenfold.tables import make_dataset, open_table
from tenfold.tables.roles import choose_features

ROWS = 2000
RANDOM = np.random.default_rng(0)
Y = np.sort(RANDOM.random(ROWS) < 0.3).astype(int)
AGE = RANDOM.integers(18, 80, ROWS)
SIZE = RANDOM.integers(0, 3, ROWS)
NOISE = RANDOM.normal(size=ROWS)
ORDER = RANDOM.permutation(ROWS)


def screened(columns, y=Y, types=None, **options):
    frame = pl.DataFrame({"age": AGE, "size": np.array(["S", "M", "L"])[SIZE], **columns, "y": y})
    return make_dataset(open_table(frame, types=types), target="y", **options)


def reasons(dataset):
    return {aside.column: aside.reason for aside in dataset.set_aside}


def blank_unless(filled):
    return pl.Series(np.where(filled, NOISE, np.nan), nan_to_null=True)


SET_ASIDE = {
    "n": (np.arange(ROWS), "row number"),
    "shuffled": (ORDER + 500, "row number"),
    "thinned": (np.sort(RANDOM.choice(9000, ROWS, replace=False)), "row number"),
    "CustomerID": (RANDOM.choice(10**9, ROWS, replace=False), "identifier"),
    "account no": (RANDOM.choice(10**9, ROWS, replace=False), "identifier"),
    "token": ([f"K{n:x}-1" for n in ORDER], "identifier"),
    "reach": ([f"p{n // 2}@example.com" for n in ORDER], "e-mail"),
    "call": ([f"(020) 555-{n // 2:04}" for n in ORDER], "phone"),
    "Surname": ([f"Na{'m' * (n % 40)}e" for n in ORDER], "names"),
    "remark": ([f"rang twice about order {n % 1500}" for n in ORDER], "free text"),
    "country": (["UK", " uk"] * (ROWS // 2), "same value"),
    "unused": ([None] * ROWS, "blank in every row"),
    "tags": ([[1]] * ROWS, "nested"),
    "months": (AGE * 12 + 6, 'copy of "age"'),
    "taille": (np.array(["petit", "moyen", "grand"])[SIZE], 'copy of "size"'),
    "gift": (Y * RANDOM.uniform(1, 50, ROWS), "values alone"),
    "hint": (Y + NOISE / 100, "values alone"),
    "status": (
        np.where(Y ^ (ORDER < 5), np.array(["won", "paid"])[AGE % 2], "lost"),
        "values alone",
    ),
    "blurred": (Y + NOISE / 10, "values alone"),
    "recoded": (np.where(Y ^ (ORDER < 20), "won", "lost"), "values alone"),
    "stage": (2 * (ORDER % 15) + Y, "values alone"),
    "closed": (blank_unless(Y == 1), "whether it is blank"),
    "refund": (blank_unless((Y == 1) & (ORDER % 4 > 0)), "whether it is blank"),
}
HONEST = {
    "strong": Y * 4 + NOISE,
    "smell": np.where(Y * (ORDER % 33 > 0), AGE % 5, 5 + AGE % 3).astype(str),
    "income": RANDOM.choice(np.arange(20_000, 40_000), ROWS, replace=False),
    "timestamp": 1_700_000_000 + ORDER,
    "town": [f"town {n % 700}" for n in ORDER],
    "region_id": ORDER % 30,
    "paid": RANDOM.choice(10**7, ROWS, replace=False),
    "ticked": [None if n % 3 else "x" for n in ORDER],
    "optional": blank_unless(ORDER % 3 == 0),
    "age_squared": AGE**2,
}


@pytest.mark.parametrize("name", SET_ASIDE)
def test_what_is_set_aside_says_why(name):
    values, reason = SET_ASIDE[name]
    found = screened({name: values})
    assert found.features.columns == ["age", "size"]
    assert reason in reasons(found)[name]
    assert name in screened({name: values}, keep=[name]).features.columns


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_column_stays(name):
    assert reasons(screened({name: HONEST[name]})) == {}


def test_a_table_sorted_by_a_measurement_keeps_it():
    assert reasons(screened({"paid": np.sort(HONEST["paid"])}, y=Y[ORDER])) == {}


def test_a_number_is_given_away_by_a_function_of_it_but_not_by_its_cause():
    price = np.exp(NOISE)
    columns = {"taxed": (price * 1.2).round(2), "log": NOISE, "area": price + AGE / 200}
    assert set(reasons(screened(columns, y=price))) == {"taxed", "log"}


def test_several_classes_are_given_away_by_their_bands():
    assert list(reasons(screened({"points": NOISE}, y=np.digitize(NOISE, [-1, 1])))) == ["points"]


@pytest.mark.parametrize("noise", [0.01, 0.1])
def test_a_cause_stays_however_little_noise_there_is(noise):
    y = NOISE + noise * np.random.default_rng(1).normal(size=ROWS) > 0
    assert reasons(screened({"x": NOISE}, y=y)) == {}


@pytest.mark.parametrize("other", [[1], [2], [1, 2]])
def test_two_species_that_differ_plainly_keep_every_column_but_a_leak(other):
    iris = pl.from_pandas(load_iris(as_frame=True).frame).filter(
        pl.col("target").is_in([0, *other])
    )
    iris = iris.with_columns(pl.col("target") == 0)
    iris = iris.with_columns(fee=iris["target"] * pl.Series(AGE[: iris.height]))
    assert list(reasons(make_dataset(open_table(iris), target="target"))) == ["fee"]


def test_a_small_typed_table_keeps_its_features(data):
    weather = open_table(data / "formats" / "weather.numeric.arff")
    assert make_dataset(weather, target="play").features.width == 4


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
def test_classic_easy_tables_keep_every_column(load):
    assert make_dataset(open_table(load(as_frame=True).frame), target="target").set_aside == ()


def test_the_identifier_is_the_key_that_tells_most_rows_apart():
    found = screened({"n": np.arange(ROWS), "household_id": ORDER // 4, "customer_id": ORDER // 2})
    assert found.id == "customer_id"
    assert np.bincount(found.groups).tolist() == [2] * (ROWS // 2)
    assert {(notice.code, notice.column) for notice in found.notices} == {
        ("repeated_id", "customer_id"),
        ("possible_group", "household_id"),
    }


def test_a_slip_among_numbers_is_named_and_not_made_a_category():
    income = {"income": [*map(str, HONEST["income"][1:]), "about 5"]}
    with pytest.raises(TenfoldError, match=r'"about 5" in row 2000.*--type "income=number"'):
        screened(income)
    found = screened(income, types={"income": "number"})
    assert found.features["income"].null_count() == 1
    assert [notice.code for notice in found.notices] == ["read_as_blank"]


@pytest.mark.parametrize(
    ("name", "target", "expected"),
    [
        ("Fundraising.csv", "TARGET_B", "Row Id,Row Id.,TARGET_D"),
        ("Telco-Customer-Churn.csv", "Churn", "customerID"),
        ("bank-full.csv", "y", ""),
        ("credit-g.arff", "class", ""),
        ("diamonds.csv", "price", ""),
        ("california_housing.csv", "median_house_value", ""),
        ("hillstrom_email.csv", "conversion", "spend"),
        ("ifood_campaign.csv", "Response", "ID,Z_CostContact,Z_Revenue"),
        ("segment-challenge.arff", "class", "region-pixel-count"),
        ("taiwan_credit_default.csv", "default payment next month", "ID"),
        (
            "adventureworks_vTargetMail.xlsx",
            "BikeBuyer",
            "CustomerKey,CustomerAlternateKey,FirstName,MiddleName,LastName,NameStyle,EmailAddress,"
            "SpanishEducation,FrenchEducation,SpanishOccupation,FrenchOccupation,"
            "AddressLine1,AddressLine2,Phone",
        ),
    ],
)
def test_public_tables(data, name, target, expected):
    found = make_dataset(open_table(data / "tables" / name), target=target)
    assert ",".join(reasons(found)) == expected


@given(st.lists(st.none() | st.floats(), min_size=1, max_size=15), st.booleans())
@example([1.7e308, -1.7e308], True)
@example([1.7e308, -1.7e308, 1.6e308], False)
def test_any_numbers_are_either_used_or_set_aside(values, by_class):
    x = pl.Series([values[n % len(values)] for n in range(ROWS)], dtype=pl.Float64)
    spread = x * pl.Series(1 - ORDER / 1e6)
    found = screened({"x": x, "spread": spread.sort() if by_class else spread})
    assert sorted([*found.features.columns, *reasons(found)]) == ["age", "size", "spread", "x"]


def test_long_columns_are_copies_only_if_they_agree_to_the_end():
    amounts = np.random.default_rng(0).normal(size=60_000)
    late = np.append(amounts[:-1], 0.5)
    frame = pl.DataFrame({"a": amounts, "b": late, "c": 2 * late, "d": amounts + 1})
    found = choose_features(open_table(frame), id=None, ignore=(), keep=())
    assert found.reasons == {"c": 'is a copy of "b"', "d": 'is a copy of "a"'}


def test_a_long_column_gives_a_number_away_as_a_short_one_does():
    random = np.random.default_rng(1)
    y = np.where(random.random(120_000) < 0.3, random.lognormal(size=120_000), 0)
    columns = {"logged": np.log1p(y), "honest": y + random.normal(0, 0.05, len(y)), "y": y}
    assert list(reasons(make_dataset(open_table(pl.DataFrame(columns)), target="y"))) == ["logged"]
