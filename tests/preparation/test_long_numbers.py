"""Whole numbers that a float would round."""

import operator

import pytest

from tenfold import TenfoldError
from tenfold.preparation import Fill, KeepRows, RollUp

LONG = 2**60 + 1


def test_a_roll_up_keeps_every_digit(after):
    lines = {"who": list("aabbc"), "x": [LONG, LONG + 2, -LONG, LONG + 4, None], "two": [2] * 5}
    step = RollUp(id=["who"], amount=["x", "two"], sum=["x"], min=["x"], max=["x"])
    found = after(lines, step)
    assert found["sum_x"] == [2 * LONG + 2, 4, 0]
    assert found["monetary"] == [4 * LONG + 4, 8, 0]
    assert found["min_x"] == [LONG, -LONG, None]
    assert found["max_x"] == [LONG + 2, LONG + 4, None]


def test_the_sums_of_items_keep_every_digit(after):
    lines = {"who": list("aab"), "what": ["tea", "tea", "jam"], "x": [LONG, 2, 5]}
    found = after(lines, RollUp(id=["who"], amount=["x"], item="what", item_value="sum"))
    assert (found["what_tea"], found["what_jam"]) == ([LONG + 2, 0], [0, 5])


def test_a_sum_past_64_bits_does_not_wrap(after):
    found = after({"who": ["a"] * 16, "x": [LONG] * 16}, RollUp(id=["who"], sum=["x"]))
    assert found["sum_x"] == [2.0**64]


def test_the_largest_value_is_one_of_the_values(after):
    moment = 1_700_000_000.123456
    found = after({"who": ["a", "a"], "x": [moment, 0.5]}, RollUp(id=["who"], max=["x"]))
    assert found["max_x"] == [moment]


@pytest.mark.parametrize("bound", [2**53, LONG, -LONG, 2**60 + 128, 2**63 - 1000, float(2**60)])
@pytest.mark.parametrize(
    ("key", "holds"),
    [("min", operator.ge), ("above", operator.gt), ("max", operator.le), ("below", operator.lt)],
)
def test_bounds_are_exact(after, bound, key, holds):
    values = [0, *range(int(bound) - 900, int(bound) + 900)]
    found = after({"x": [*values, None]}, KeepRows(column="x", **{key: bound}))
    assert found["x"] == [each for each in values if holds(each, bound)]


def test_a_fill_changes_only_blanks(after):
    table = {"x": [LONG, 4, None], "group": list("abb")}
    assert after(table, Fill(columns=["x"], by="group"))["x"] == [LONG, 4, 4]
    assert after({"x": [LONG, 4]}, Fill(columns=["x"], value=0.5))["x"] == [LONG, 4]
    with pytest.raises(TenfoldError, match=f"as long as {LONG}, which a fill with decimals"):
        after(table, Fill(columns=["x"], value=0.5))
