"""The textbook figures of preparation."""

from math import log2

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenfold.metrics.information import depth_cuts, entropy_of_counts, information_gain, mdl_cuts
from tenfold.preparation import Discretize, Fill, Recipe, Scale, Select, Smooth

PRICES = {"x": [4, 8, 15, 21, 21, 24, 25, 28, 34]}


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("mean", [9, 9, 9, 22, 22, 22, 29, 29, 29]),
        ("median", [8, 8, 8, 21, 21, 21, 28, 28, 28]),
        ("boundary", [4, 4, 15, 21, 21, 24, 25, 25, 34]),
    ],
)
def test_smoothing_by_bins_of_three(after, method, expected):
    assert after(PRICES, Smooth(method=method, depth=3))["x"] == expected
    fitted = Recipe([Smooth(method=method, bins=3)]).fit(pl.DataFrame(PRICES))
    assert fitted.apply(pl.DataFrame(PRICES))["x"].to_list() == expected


def test_ties_are_split_in_hand_and_take_the_upper_bin_later(after, weather):
    step = Smooth(method="mean", columns="temperature", depth=3, digits=0)
    expected = [84, 79, 84, 70, 64, 64, 64, 73, 70, 70, 73, 73, 79, 79]
    assert after(weather, step)["temperature"] == expected
    new = pl.DataFrame({"temperature": [75, 74, 0, 100, None]})
    assert Recipe([step]).fit(weather).apply(new)["temperature"].to_list() == [79, 73, 64, 84, None]


def test_z_score_uses_the_sample_deviation(weather):
    fitted = Recipe([Scale(method="z_score", columns="humidity", digits=2)]).fit(weather)
    assert fitted.changes[0].learned == ('"humidity" has mean 80.2857 and deviation 9.84049.',)
    assert fitted.apply(weather)["humidity"].gather([0, 3]).to_list() == [0.48, 1.60]


def test_min_max(after):
    incomes = after({"x": [10_000, 30_000, 45_000]}, Scale(method="min_max"))["x"]
    assert incomes == [0, pytest.approx(0.571, abs=5e-4), 1]
    salaries = {"x": [19_000, 64_000, 100_000, 55_000, 45_000]}
    assert after(salaries, Scale(method="min_max", digits=2))["x"] == [0, 0.56, 1, 0.44, 0.32]


def test_decimal_scaling(after):
    assert after({"x": [-56, 9976]}, Scale(method="decimal"))["x"] == [-0.0056, 0.9976]
    assert after({"x": [-1000, 5]}, Scale(method="decimal"))["x"] == [-0.1, 0.0005]


def test_a_value_on_an_edge_takes_the_upper_bin(after):
    step = Discretize(edges=[70, 80], labels=["Low", "Normal", "High"])
    assert after({"x": [65, 70, 78, 80, None]}, step)["x"] == [
        "Low",
        "Normal",
        "Normal",
        "High",
        None,
    ]


def test_the_class_mean_comes_with_a_notice_and_never_reaches_new_rows(after):
    table = pl.DataFrame({"x": [1, 3, None, 10, None], "y": list("aaabb")})
    assert after(table, Fill(method="class_mean"), target="y")["x"] == [1, 3, 2, 10, 10]
    fitted = Recipe([Fill(method="class_mean")], "y").fit(table)
    assert [each.code for each in fitted.changes[0].warnings] == ["class_mean"]
    assert fitted.apply(table.drop("y"))["x"][2] == pytest.approx(14 / 3)


def test_outlook_says_most_about_play(weather):
    fitted = Recipe([Select(method="information_gain")], "play").fit(weather)
    assert fitted.changes[0].learned == ('Kept "outlook" (0.247 bits), "windy" (0.048 bits).',)


def slow_cuts(values, classes):
    distinct, rows = np.unique(values), len(values)
    cuts = (distinct[1:] + distinct[:-1]) / 2
    if not len(cuts):
        return []
    gains = np.round([information_gain((values > cut).astype(int), classes) for cut in cuts], 10)
    cut = cuts[gains.argmax()]
    sides = [values < cut, values > cut]
    k = len(set(classes))
    parts = [classes, *(classes[side] for side in sides)]
    whole, *halves = (len(set(each)) * entropy_of_counts(np.bincount(each)) for each in parts)
    spread = whole - sum(halves)
    if gains.max() <= max((log2(rows - 1) + log2(3**k - 2) - spread) / rows, 0):
        return []
    below, above = (slow_cuts(values[side], classes[side]) for side in sides)
    return [*below, cut, *above]


@given(st.integers(0, 10**6), st.integers(2, 200), st.integers(2, 4))
def test_mdl_cuts_follow_fayyad_and_irani(seed, rows, kinds):
    random = np.random.default_rng(seed)
    values = random.integers(0, 30, rows).astype(float)
    classes = (values // 8 + (random.random(rows) < 0.1)).astype(int) % kinds
    assert mdl_cuts(values, classes).tolist() == slow_cuts(values, classes)


def test_depth_cuts_keep_ties_together():
    assert depth_cuts(np.array(PRICES["x"], float), 3).tolist() == [21, 25]
    assert depth_cuts(np.array([0, 0, 0, 0, 0, 7, np.nan]), 3).tolist() == [7]
    assert depth_cuts(np.ones(5), 3).tolist() == []
