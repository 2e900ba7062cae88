import json
import os
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import duckdb
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tenfold import TenfoldError, cube
from tenfold.cli import main
from tenfold.exploration.cubes.aggregate import Aggregate

LEVELS = {
    "region": "region",
    "city": "city",
    "size": "size",
    "paid": "paid",
    "day:year": "year(day)",
    "day:quarter": "year(day) || '-Q' || quarter(day)",
    "day:month": "strftime(day, '%Y-%m')",
    "day:day": "day",
}
MEASURES = {
    "count": "count(*)",
    "count:price": "count(price)",
    "distinct:city": "count(DISTINCT city)",
    "distinct:units": "count(DISTINCT units)",
    "sum:price": "sum(price)",
    "sum:units": "sum(units)",
    "mean:price": "avg(price)",
    "mean:units": "avg(units)",
    "mean:ratio": "avg(ratio)",
    "median:price": "median(price)",
    "min:price": "min(price)",
    "max:day": "max(day)",
    "std:price": "stddev_samp(price)",
    "var:units": "var_samp(units)",
}


def make_sales(rows, seed):
    random = np.random.default_rng(seed)
    columns = {
        "region": random.choice(["North", "South", "East"], rows),
        "city": random.choice(list("abcdefg"), rows),
        "size": random.integers(1, 4, rows),
        "paid": random.random(rows) < 0.5,
        "day": np.datetime64("2022-11-01") + random.integers(0, 500, rows),
        "units": random.integers(-3, 9, rows),
        "price": random.lognormal(3, 1, rows).round(2),
        "ratio": random.normal(size=rows),
    }
    return pl.DataFrame(
        pl.Series(name, values).scatter(np.flatnonzero(random.random(rows) < 0.15), None)
        for name, values in columns.items()
    )


@pytest.fixture(scope="module")
def sales():
    return make_sales(400, 0)


@pytest.fixture(scope="module")
def database():
    with duckdb.connect() as connection:
        yield connection


@pytest.mark.parametrize("seed", range(40))
def test_a_random_query_equals_duckdbs_rollup(database, seed):
    random = np.random.default_rng(seed)
    table = make_sales(int(random.choice([30, 300])), seed)
    by = random.choice(list(LEVELS), random.integers(1, 4), replace=False).tolist()
    measures = random.choice(list(MEASURES), 4, replace=False).tolist()
    keys = [f"k{at}" for at in range(len(by))]
    named = ", ".join(f"{LEVELS[level]} AS {key}" for level, key in zip(by, keys, strict=True))
    order = ", ".join(f"grouping({key}), {key} NULLS LAST" for key in keys)
    database.register("sales", table)
    expected = database.sql(
        f"SELECT {', '.join([*keys, *(MEASURES[each] for each in measures)])}, "
        f"{' + '.join(f'grouping({key})' for key in keys)} FROM (SELECT *, {named} FROM sales) "
        f"GROUP BY ROLLUP ({', '.join(keys)}) ORDER BY {order}"
    ).fetchall()
    found = cube(table, by=by, measures=measures, subtotals=True).frame.rows()
    near = [tuple(pytest.approx(v) if isinstance(v, float) else v for v in r) for r in expected]
    assert found == near


def test_coarser_questions_come_from_the_aggregate_alone(sales, monkeypatch):
    ask = {"measures": list(MEASURES)}
    fine = cube(sales, by=["day", "region", "city"], **ask)
    direct = cube(sales, by=["day:year", "day:quarter", "region"], **ask).frame
    north = cube(sales, by=["day", "city"], where="region = 'North'", **ask).frame
    monkeypatch.setattr(Aggregate, "of", None)
    assert_frame_equal(fine.roll_up("day").roll_up().frame, direct)
    assert_frame_equal(fine.slice("region", " north").frame, north)
    assert_frame_equal(fine.roll_up("day").drill_down("day").frame, fine.frame)


def test_moves_follow_hierarchies(sales):
    view = cube(sales, by=["city", "day:year"], hierarchies={"place": ["region", "city"]})
    assert view.roll_up("city").by == ["region", "day_year"]
    assert view.roll_up("place").drill_down("place").by == ["region", "city", "day_year"]
    assert view.drill_down("region").by == ["region", "city", "day_year"]
    assert view.drill_down("day").by == ["city", "day_year", "day_quarter"]
    assert view.roll_up().roll_up().roll_up().frame.rows() == [(400,)]
    finer = view.drill_down("size").drill_down("day:day").frame
    assert_frame_equal(finer, cube(sales, by=["city", "day:year", "day:day", "size"]).frame)


def test_dice_keeps_members_and_the_blank(sales):
    view = cube(sales, by="size", dice={"region": ["EAST", None], "day_year": 2023})
    wanted = sales.filter(
        pl.col("region").fill_null("East") == "East", pl.col("day").dt.year() == 2023
    )
    assert_frame_equal(view.frame, cube(wanted, by="size").frame)


def test_a_pivot_has_true_margins_and_tells_blanks_from_them():
    table = pl.DataFrame(
        {"a": ["x", "x", "x", None], "b": ["p", "p", None, "q"], "v": [1, 3, 8, 4]}
    )
    view = cube(table, by="a", measures="mean:v", pivot="b", subtotals=True)
    assert view.frame.columns == ["a", "p", "q", "(blank)", "(all)", "subtotal"]
    assert view.frame.rows() == [
        ("x", 2, None, 8, 4, 0),
        (None, None, 4, None, 4, 0),
        (None, 2, 4, 8, 4, 1),
    ]
    assert view.labelled["a"].to_list() == ["x", "(blank)", "(all)"]
    assert cube(table, by="a", pivot="b").frame.rows() == [("x", 2, 0, 1), (None, 0, 1, 0)]
    assert view.pivot(None).by == ["a", "b"]


def test_spellings_are_one_member_under_the_commonest():
    table = pl.DataFrame({"r": ["north", "North ", "North", "NORTH", "b", " "], "v": range(6)})
    found = cube(table, by="R", measures=["sum:v", "distinct:r"]).frame.rows()
    assert found == [("b", 4, 1), ("North", 6, 1), (None, 5, 0)]


def test_figures_keep_their_digits():
    table = pl.DataFrame(
        {
            "g": ["a", "a", "b", "b"],
            "huge": [2**62] * 4,
            "small": pl.Series([2**31 - 1] * 4, dtype=pl.Int32),
            "far": [1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 4],
            "bought": ["yes", "no", "Yes", "yes"],
        }
    )
    view = cube(table, by="g", measures=["sum:huge", "sum:small", "var:far", "mean:bought"])
    total = view.roll_up()
    assert total.frame.row(0) == (Decimal(2**64), 2**33 - 4, pytest.approx(5 / 3), 0.75)
    assert json.loads(json.dumps(total.to_dict()))["cells"][0]["sum_huge"] == 2**64


def test_any_column_name_works():
    names = ["a:[x]", "^a$", "count", "subtotal", "*", "level 0"]
    table = pl.DataFrame({name: [1, 1, 2] for name in names})
    view = cube(table, by=names, measures=["count", "sum:^a$", "sum:a:[x]"], subtotals=True)
    assert view.frame.columns == [*names, "count_", "sum_^a$", "sum_a:[x]", "subtotal_"]
    assert view.frame.row(-1)[-4:] == (3, 4, 4, 6)
    assert view.pivot("^a$").labelled.row(-1)[-1] == 4


def test_times_of_day_and_tables_without_rows():
    table = pl.DataFrame({"at": [datetime(2024, 3, 31, 23), datetime(2024, 3, 31, 1)], "v": [1, 2]})
    assert cube(table, by="at").frame.rows() == [(2024, "2024-Q1", "2024-03", 2)]
    assert cube(table, by="at:day").frame.rows() == [(date(2024, 3, 31), 2)]
    empty = cube(table.clear(), by="v", measures=["count", "sum:v"], subtotals=True)
    assert empty.frame.rows() == [(None, 0, None, 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": ["regoin"]}, 'Did you mean "region"'),
        ({"by": ["day:mnth"]}, 'Did you mean "month"'),
        ({"by": ["region:year"]}, "must hold dates"),
        ({"measures": ["price"]}, 'Did you mean "sum:price"'),
        ({"measures": ["total:price"]}, 'no function "total"'),
        ({"measures": ["sum"]}, "names no column"),
        ({"measures": ["sum:region"]}, "needs numbers"),
        ({"measures": ["sum:day"]}, "needs numbers"),
        ({"slices": {"region": "Nort"}}, 'Did you mean "North"'),
        ({"pivot": "day"}, "several levels"),
        ({"hierarchies": {"place": ["city"]}}, "two or more levels"),
    ],
)
def test_a_wrong_question_is_refused(sales, options, message):
    with pytest.raises(TenfoldError, match=message):
        cube(sales, **options)


def test_a_wrong_move_is_refused(sales):
    with pytest.raises(TenfoldError, match="not grouped by"):
        cube(sales, by="city").roll_up("region")
    with pytest.raises(TenfoldError, match="no finer level"):
        cube(sales, by="city").drill_down("city")
    with pytest.raises(TenfoldError, match="limit is 1,000"):
        _ = cube(pl.DataFrame({"v": range(1001)}), pivot="v").frame


def test_the_command_prints_and_writes(sales, tmp_path, capsys):
    table, out = tmp_path / "sales.csv", tmp_path / "out.parquet"
    sales.write_csv(table)
    words = ["cube", str(table), "--hierarchy", "place=region>city", "--by", "place"]
    words += ["--measure", "sum:price", "--dice", "city=a", "--dice", "city=(blank)", "--subtotals"]
    view = cube(sales, by=["region", "city"], measures="sum:price", dice={"city": ["a", None]})
    assert main([*words, "--out", str(out), "--json"]) == 0
    assert_frame_equal(pl.read_parquet(out), view.subtotals().frame)
    assert json.loads(capsys.readouterr().out)["cells"] == pl.read_parquet(out).to_dicts()
    assert main(words) == 0
    assert capsys.readouterr().out.splitlines()[-1].split()[:2] == ["(all)", "(all)"]
    assert main([*words, "--out", str(table)]) == 2


def test_the_number_of_threads_changes_no_digit(tmp_path):
    make_sales(300_000, 0).write_csv(table := tmp_path / "sales.csv")
    words = [sys.executable, "-m", "tenfold", "cube", table, "--by=region", "--json", "--subtotals"]
    words += ["--measure=sum:ratio", "--measure=std:price", "--measure=sum:price"]
    answers = {
        subprocess.check_output(words, env=os.environ | {"POLARS_MAX_THREADS": threads})
        for threads in ("1", "5")
    }
    assert len(answers) == 1


def test_a_small_cube_waits_for_no_library_that_it_does_not_use(tmp_path):
    (table := tmp_path / "t.csv").write_text("shop,day,price\nA,2024-01-31,1.5\nb,2024-02-01,2\n")
    arguments = ["cube", str(table), "--by=shop", "--by=day", "--measure=sum:price", "--subtotals"]
    code = (
        f"import sys; from tenfold.cli import main; assert not main({arguments})\n"
        "assert not {'numpy', 'rich', 'docstring_parser', 'tenfold.models'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
