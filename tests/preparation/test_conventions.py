"""Numbers and dates keep their meaning from one file's conventions to another's."""

from datetime import date
from pathlib import Path

import polars as pl
import pytest

import tenfold
from tenfold.preparation import (
    Calculate,
    Convert,
    Discretize,
    Fill,
    KeepRows,
    Outliers,
    Recipe,
    Recode,
)

EUROPEAN = """id;kg;pieces;day;share;zip
1;1,500;1.200;03/04/2024;1,5;01234
2;2,250;3.400;25/04/2024;;01234
3;0,125;950;05/04/2024;2,5;04321
"""


@pytest.mark.parametrize("step", [Fill(), KeepRows(column="id", without=[2, 3])])
def test_a_written_file_reads_as_the_prepared_table(write, step):
    frame = tenfold.prepare(write("t.csv", EUROPEAN), recipe=[step], out="out.csv")
    assert frame.row(0) == (1, 1.5, 1200, date(2024, 4, 3), 1.5, "01234")
    assert tenfold.read("out.csv").equals(frame)
    assert pl.read_csv("out.csv")["kg"][0] == 1.5


def test_cells_that_speak_for_themselves_are_written_as_they_were(write):
    text = 'price,day,zip\n"$1,200.50",4/25/2024,007\n$3.10,4/3/2024,012\n'
    tenfold.prepare(write("t.csv", text), recipe=[KeepRows(column="price", min=0)], out="out.csv")
    assert Path("out.csv").read_text() == text


def test_a_number_in_quotes_is_that_number(after, write):
    table = write("t.csv", EUROPEAN)
    assert after(table, Fill(columns="share", value="1.125"))["share"] == [1.5, 1.125, 2.5]
    assert after(table, KeepRows(column="kg", min="1.125"))["id"] == [1, 2]
    recode = Recode(columns="kg", values={"1.5": "2.125", "2.25": "3.375"})
    assert after(table, recode)["kg"] == [2.125, 3.375, 0.125]
    assert Recipe([recode]).fit(table).changes[0].changed == {"kg": 2}


def test_rows_are_kept_by_listed_days(after, write):
    step = KeepRows(column="day", values=[date(2024, 4, 3), date(2024, 4, 5)])
    assert after(write("t.csv", EUROPEAN), step)["id"] == [1, 3]


def test_a_conversion_keeps_small_numbers(after):
    tonnes = after({"x": [0.05, 1e6]}, Convert(columns="x", unit="mg", to="t"))["x"]
    assert tonnes == pytest.approx([5e-11, 1e-3], rel=1e-12, abs=0)


def test_bins_of_huge_numbers_have_short_labels(after):
    labels = after({"x": [0.0, 2e200]}, Discretize(columns="x", bins=2))["x"]
    assert labels == ["under 1e+200", "1e+200 or more"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"action": "clip", "min": 0}, [0, 2**53 + 1, 2**63 - 1, None]),
        ({"action": "clip", "min": 2.0, "max": 2**53 + 3}, [2, 2**53 + 1, 2**53 + 3, None]),
        ({"action": "blank", "max": 2**53}, [-5, None, None, None]),
    ],
)
def test_clipping_rounds_no_whole_number(after, keys, expected):
    table = {"x": [-5, 2**53 + 1, 2**63 - 1, None]}
    assert repr(after(table, Outliers(columns="x", **keys))["x"]) == repr(expected)


@pytest.mark.parametrize("dtype", [pl.Int8, pl.UInt8, pl.UInt64, pl.Float32])
@pytest.mark.parametrize("least", [1.5, 1000, -3, 2.0**40])
def test_a_bound_need_not_fit_the_type_of_its_column(after, dtype, least):
    table = {"x": pl.Series([1, 100], dtype=dtype)}
    clipped = after(table, Outliers(columns="x", action="clip", min=least))["x"]
    assert clipped == [max(1, least), max(100, least)]


def test_whole_numbers_are_calculated_exactly_and_never_wrap(after):
    table = {"start": [1_700_000_000_000_000_001, None], "end": [1_700_000_000_000_000_004, 1]}
    assert after(table, Calculate(into="x", subtract=["end", "start"]))["x"] == [3, None]
    product = after(table, Calculate(into="x", multiply=["end", "start"]))["x"]
    assert product == [pytest.approx(2.89e36), None]


@pytest.mark.parametrize(
    ("cells", "notice"),
    [(["N/A", "A17", ""], '"x": 2 cells could not'), (["N/A", "1", ""], 'In "x", 1 cell is read')],
)
def test_marks_are_counted_once_among_unreadable_cells(caplog, cells, notice):
    fitted = Recipe([Fill(columns="x")]).fit(pl.DataFrame({"x": [1, 2, 3]}))
    fitted.apply(pl.DataFrame({"x": ["4", "5", "6", *cells]}))
    [message] = caplog.messages
    assert notice in message
    assert '"N/A"' in message
