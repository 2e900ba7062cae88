from tenfold.tables import open_table
from tenfold.tables.composed import Composed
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
