import polars as pl
import pytest

from tenfold.tables import open_table
from tenfold.tables.composed import Composed
from tenfold.tables.conventions import Conventions
from tenfold.tables.decimal_points import pointed, with_decimal_points

TEXT = "price;code;note\n1.234,50 €;007;a, b.\n1.200 €;008;c\nNA;009;d\n"


def test_only_the_marks_in_numbers_change(save):
    assert with_decimal_points(open_table(save(TEXT)), {}).rows() == [
        ("1234.50 €", "007", "a, b."),
        ("1200 €", "008", "c"),
        ("NA", "009", "d"),
    ]


def test_a_row_keeps_the_meaning_that_the_others_gave_it(save):
    table = Composed.of(open_table(save(TEXT))).take([1])
    assert pointed(table, table.saved("price")).to_list() == ["1200 €"]


@pytest.mark.parametrize(
    ("cell", "has_commas"),
    [("1,5", True), ("1\uff0c5", True), ("1.234.567", True), ("1.5", False), ("1,234.5 €", False)],
)
def test_whatever_proves_decimal_commas_is_seen(cell, has_commas):
    conventions = Conventions(pl.DataFrame({"n": 1, "name": "a", "price": ["2", "3", cell]}))
    assert conventions.has_decimal_commas == (conventions.usual_decimal == ",") == has_commas
