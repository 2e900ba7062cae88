"""Cleaning, transforming and reducing."""

from datetime import date, datetime

import numpy as np
import polars as pl
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from tenfold import TenfoldError
from tenfold.preparation import (
    Discretize,
    DropDuplicates,
    DropIncomplete,
    Fill,
    Hierarchy,
    Histogram,
    KeepRows,
    OneHot,
    Ordinal,
    Outliers,
    Pca,
    Recipe,
    Representatives,
    Sample,
    Scale,
    Select,
    Smooth,
)


def test_duplicates_agree_in_any_spelling_and_blank_keys_are_none(after, write):
    table = write("t.csv", "id,x,y\n1,1.50,North\n1,1.5,north \n,2,a\n,2,a\n,3,b\n")
    assert after(table, DropDuplicates())["x"] == [1.5, 2, 3]
    assert after(table, DropDuplicates(columns="id", keep="last"))["y"] == ["north", "a", "a", "b"]


def test_incomplete_rows(after, write):
    table = write("t.csv", "a,b,c\n1,x,1\nNA,x,2\n?,,3\n")
    assert after(table, DropIncomplete())["c"] == [1]
    assert after(table, DropIncomplete(max_blanks=1))["c"] == [1, 2]
    with pytest.raises(TenfoldError, match="No row"):
        after(table, KeepRows(column="c", above=3))


def test_keeping_rows(after):
    table = {"x": [1, 2, 3, None], "at": [datetime(2024, 1, day, 12) for day in (1, 2, 3, 4)]}
    assert after(table, KeepRows(column="x", above=1, max=3))["x"] == [2, 3]
    assert after(table, KeepRows(column="x", without=[2.0]))["x"] == [1, 3, None]
    assert after(table, KeepRows(column="at", min="2024-01-02", max=date(2024, 1, 3)))["x"] == [
        2,
        3,
    ]


@pytest.mark.parametrize(
    ("keys", "filled"),
    [
        ({}, 2),
        ({"method": "mean"}, 3.25),
        ({"method": "mode"}, 1),
        ({"value": 0}, 0),
        ({"value": 0.5}, 0.5),
        ({"method": "mean", "by": "g"}, 5.5),
    ],
)
def test_filling_numbers(after, keys, filled):
    table = {"x": [1, 1, 3, 8, None], "g": list("aabbB")}
    assert after(table, Fill(columns="x", **keys))["x"] == [1, 1, 3, 8, filled]


def test_filling_other_kinds(after):
    table = {
        "c": ["b", "B", "b", "a", None],
        "d": [date(2024, 1, n) for n in (1, 2, 3, 9)] + [None],
    }
    assert after(table, Fill())["c"] == ["b", "B", "b", "a", "b"]
    assert after(table, Fill(value="none"))["c"][4] == "none"
    assert after(table, Fill(columns="d"))["d"][4] == date(2024, 1, 2)
    assert after(table, Fill(value=date(2000, 1, 1)))["d"][4] == date(2000, 1, 1)


def test_a_model_fills_from_other_columns_and_never_from_the_target(after):
    x = np.linspace(-3, 3, 100)
    table = pl.DataFrame({"x": x, "twice": 2 * x, "sign": np.where(x > 0, "up", "down"), "y": x})
    table[5, "twice"], table[90, "sign"] = None, None
    fitted = Recipe([Fill(method="model")], "y").fit(table)
    filled = fitted.apply(table.drop("y"))
    assert filled["twice"][5] == pytest.approx(2 * x[5], abs=0.01)
    assert filled["sign"][90] == "up"


def test_smoothing_by_regression(after):
    table = {"x": [0, 1, 2, 3, None, 4], "y": [1, 2, 6, 7, 50, None]}
    found = after(table, Smooth(method="regression", columns="y", using="x", digits=6))
    assert found["y"] == [0.7, 2.9, 5.1, 7.3, 50, None]


def test_outliers_by_range(after):
    table = {"x": [1, 2, 3, 4, 5, None, 100], "rare": [0, 0, 0, 0, 0, 0, 1]}
    flagged = after(table, Outliers())
    assert flagged["x_outlier"] == [False] * 6 + [True]
    assert not any(flagged["rare_outlier"])
    assert after(table, Outliers(action="drop"))["x"] == [1, 2, 3, 4, 5, None]
    assert after(table, Outliers(columns="x", action="clip", min=2, max=4))["x"] == [
        2,
        2,
        3,
        4,
        4,
        None,
        4,
    ]
    assert after(table, Outliers(columns="x", action="blank", deviations=2))["x"][6] is None


def test_clusters_find_a_row_that_no_column_alone_would(after):
    random = np.random.default_rng(0)
    points = np.vstack(
        [random.random((100, 2)), 10 + random.random((100, 2)), [[0, 10], [500, 500]]]
    )
    table = {"a": points[:, 0], "b": points[:, 1]}
    flags = after(table, Outliers(method="clusters", clusters=3))["outlier"]
    assert np.flatnonzero(flags).tolist() == [200, 201]


def test_ids_and_the_target_are_spared_and_a_constant_is_harmless(after):
    table = {"customer_id": [11, 12, 13], "x": [1, 2, 3], "same": [0.1] * 3, "y": [0, 5, 9]}
    found = after(table, Scale(method="z_score"), target="y")
    assert found == table | {"x": [-1, 0, 1], "same": [0, 0, 0]}


def test_numbers_too_large_to_square_are_refused(after):
    with pytest.raises(TenfoldError, match=r"Step 1 \(scale\): Some numbers are too large"):
        after({"x": [1e308, -1e308]}, Scale(method="z_score"))


def test_narrow_integers_are_numbers_too(after):
    table = pl.DataFrame({"x": pl.Series([1, None, 3], dtype=pl.Int8)})
    assert after(table, Fill())["x"] == [1, 2, 3]


def test_discretizing(after):
    table = {"x": [0.0, 0.1, 0.3, 0.6, 0.9], "y": list("aabbb")}
    assert after(table, Discretize(bins=3))["x"][1:4] == [
        "under 0.3",
        "0.3 to under 0.6",
        "0.6 or more",
    ]
    tied = {"x": [1] * 6 + [2, 3, 4, 5]}
    assert after(tied, Discretize(method="depth", labels=[1, 2, 3, 4, 5]))["x"] == [1] * 6 + [
        4,
        4,
        5,
        5,
    ]
    steps = {"x": [*range(40)] * 2, "y": (["a"] * 15 + ["b"] * 25) * 2}
    assert set(after(steps, Discretize(method="mdl"), target="y")["x"]) == {
        "under 14.5",
        "14.5 or more",
    }
    with pytest.raises(TenfoldError, match="--target"):
        after(steps, Discretize(method="mdl"))


def test_a_hierarchy_reports_what_it_does_not_list():
    levels = {
        "country": {"Canada": ["Toronto"], "Peru": "Lima"},
        "part": {"America": ["Canada", "Peru"]},
    }
    table = pl.DataFrame({"city": ["toronto", "Lima", "Oslo"]})
    fitted = Recipe([Hierarchy(column="city", levels=levels, replace=True)]).fit(table)
    assert fitted.apply(table).to_dict(as_series=False) == {"part": ["America", "America", None]}
    assert '"Oslo"' in fitted.changes[0].warnings[0].message


def test_codes_are_those_of_the_first_table(after):
    first, new = (
        pl.DataFrame({"c": ["b", "a", "A", "a"], "c_a": [7] * 4}),
        pl.DataFrame({"c": ["B", "z", None]}),
    )
    coded = Recipe([OneHot()]).fit(first).apply(new)
    assert coded.to_dict(as_series=False) == {"c_a_2": [0, 0, 0], "c_b": [1, 0, 0]}
    assert Recipe([Ordinal()]).fit(first).apply(new)["c"].to_list() == [1, None, None]
    assert after(first, Ordinal(columns="c", values=["b", "a"]))["c"] == [0, 1, 1, 1]
    with pytest.raises(TenfoldError, match='"values" lacks "a"'):
        after(first, Ordinal(columns="c", values=["b"]))


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("method", ["information_gain", "forward", "backward", "both", "tree"])
def test_selection_keeps_the_columns_that_matter(after, simulate, method, task):
    table = simulate(1500, task=task)
    useful = ["customer_id", "x", "z", "region", "y"]
    assert list(after(table, Select(method=method, count=3), target="y")) == useful
    if method in ("forward", "backward", "both"):
        assert list(after(table, Select(method=method), target="y")) == useful


def test_both_directions_drop_a_column_that_others_have_made_idle(after):
    a, b, noise, blur = np.random.default_rng(0).normal(size=(4, 500))
    table = {"a": a, "b": b, "near": a + b + blur / 2, "y": a + b + noise / 10}
    assert list(after(table, Select(method="forward"), target="y")) == list(table)
    assert list(after(table, Select(method="both"), target="y")) == ["a", "b", "y"]


def test_pca_equals_that_of_scikit_learn(after):
    random = np.random.default_rng(0)
    rows = random.normal(size=(50, 4)) @ random.normal(size=(4, 4))
    table = dict(zip("abcd", rows.T, strict=True))
    found = np.array(list(after(table, Pca(components=2, standardize=False)).values())).T
    np.testing.assert_allclose(found, PCA(2).fit_transform(rows), atol=1e-9)
    needed = PCA(0.9).fit(StandardScaler().fit_transform(rows)).n_components_
    assert len(after(table, Pca(variance=0.9))) == needed


def test_a_histogram_counts_its_buckets_in_order(after):
    found = after(
        {"x": [25, 1, 5, None, 12], "other": [0] * 5}, Histogram(columns="x", edges=[10, 20])
    )
    assert found == {"x": ["under 10", "10 to under 20", "20 or more", None], "count": [2, 1, 1, 1]}


def test_representatives_are_real_rows_with_their_counts(after):
    found = after({"x": [1.0, 2, 3, 50, 51, 52, 51]}, Representatives(count=2))
    assert found == {"x": [2, 51], "count": [3, 4]}


def test_samples(after):
    table = {
        "n": range(100),
        "kind": ["rare"] * 10 + ["common"] * 90,
        "shop": [n // 5 for n in range(100)],
    }
    drawn = after(table, Sample(count=30))["n"]
    assert len(set(drawn)) == 30
    assert (
        drawn == after(table, Sample(count=30))["n"] != after(table, Sample(count=30), seed=1)["n"]
    )
    assert (
        len(set(again := after(table, Sample(share=1, replacement=True))["n"])) < len(again) == 100
    )
    kinds = after(table, Sample(method="stratified", share=0.2), target="kind")["kind"]
    assert kinds == ["rare"] * 2 + ["common"] * 18
    assert after(table, Sample(method="stratified", count=2, by="kind"))["kind"] == [
        "rare",
        "common",
    ]
    shops = after(table, Sample(method="cluster", count=3, by="shop"))["shop"]
    assert (len(shops), len(set(shops))) == (15, 3)
