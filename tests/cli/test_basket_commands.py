import json
import sqlite3
from contextlib import closing

import polars as pl
import pytest

import tenfold
from tenfold.cli import main

LINES = 'tea,"jam, ""red"""\ntea\nbread,"jam, ""red""",tea\nbread,tea\n=1+1,tea\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "old.csv").write_text(LINES)
    (tmp_path / "new.txt").write_text("bread\ntea,bread\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def answer(capsys, line):
    capsys.readouterr()
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


@pytest.mark.parametrize("command", ["itemsets", "rules"])
def test_the_command_gives_what_the_function_does(capsys, command):
    result = answer(capsys, f"{command} old.csv --out found.parquet")
    frame = getattr(tenfold, command)("old.csv")
    assert pl.read_parquet("found.parquet").equals(frame)
    assert (result["baskets"], len(result[command])) == (5, frame.height)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_saved_rules_make_the_same_offers(capsys, suffix):
    assert main(["rules", "old.csv", "--out", f"rules.{suffix}"]) == 0
    fresh = answer(capsys, "rules old.csv --cross-sell new.txt")["offers"]
    saved = answer(capsys, f"rules rules.{suffix} --saved --cross-sell new.txt")["offers"]
    expected = [(1, "tea"), (1, 'jam, "red"'), (2, 'jam, "red"')]
    for offers in (fresh, saved):
        assert [(offer["basket"], offer["item"]) for offer in offers] == expected


def test_rules_are_measured_on_other_baskets_and_reported(capsys, folder):
    result = answer(
        capsys,
        "rules old.csv --antecedent bread --consequent TEA --max-length 2"
        " --test new.txt --out r.html",
    )
    assert [rule["test_confidence"] for rule in result["rules"]] == [0.5]
    assert "bread" in (folder / "r.html").read_text()


@pytest.mark.parametrize("command", ["itemsets", "rules", "sequences"])
def test_a_database_table_replaces_earlier_output_but_never_the_input(capsys, command):
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript(
            "CREATE TABLE sales (id, time, item, support);"
            "INSERT INTO sales VALUES (1, 1, 'tea', 0), (1, 2, 'jam', 0)"
        )
    line = f"{command} sqlite:///shop.db --table sales --out sqlite:///shop.db --replace"
    line += " --basket id --item item" * (command != "sequences")
    assert [main(f"{line} --out-table found".split()) for _ in range(2)] == [0, 0]
    assert main(f"{line} --out-table sales".split()) == 2
    assert "is an input" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["itemsets", "rules", "sequences"])
def test_a_report_repeats_the_notices(folder, command):
    rows = "order,customer,date,item,qty\n1,7,1,tea,1\n1,7,1,jam,-1\n2,7,2,tea,1\n"
    (folder / "orders.csv").write_text(rows)
    assert main([command, "orders.csv", "--out", "r.html"]) == 0
    assert "a negative &#34;qty&#34;" in (folder / "r.html").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rules old.csv --out old.csv", "is an input"),
        ("rules old.csv --out found.txt", "format"),
        ("rules old.csv --saved", "--cross-sell"),
        ("rules old.csv --cross-sell new.txt --out r.html", "not a report"),
        ("itemsets old.csv --maximal", "--min-support"),
        ("itemsets old.csv --closed --maximal", "not both"),
        ("itemsets old.csv --label name", "--items"),
    ],
)
def test_bad_input_gives_one_line(capsys, folder, line, message):
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
    assert (folder / "old.csv").read_text() == LINES
