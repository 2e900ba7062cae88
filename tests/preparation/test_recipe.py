"""Recipes as files, the command, and fitted recipes."""

import json
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import polars as pl
import pytest

import tenfold
from tenfold import TenfoldError
from tenfold.cli import main
from tenfold.preparation import (
    DropDuplicates,
    Fill,
    FittedRecipe,
    Join,
    KeepColumns,
    OneHot,
    Recipe,
    Recode,
    Scale,
)
from tenfold.preparation.catalog import STEPS, step_class

TABLE = "id,price,x,y\n007,1.50,1,a\n07,NA,,b\n90000000000000000001,1e3,3,a\n"
FILL = '[[step]]\ndo = "fill"\ncolumns = ["x"]\n'


def test_untouched_cells_are_written_as_they_were(write, capsys):
    command = [
        "prepare",
        write("t.csv", TABLE),
        "--recipe",
        write("r.toml", FILL),
        "--out",
        "o.csv",
    ]
    assert main([*command, "--json"]) == 0
    assert Path("o.csv").read_text() == TABLE.replace("NA,,", "NA,2,")
    assert json.loads(capsys.readouterr().out)["steps"][0]["changed"] == {"x": 1}
    assert main([*command[:-1], "o.parquet"]) == 0
    assert 'Step 1 (fill): changed 1 cell of "x".' in capsys.readouterr().out
    assert pl.read_parquet("o.parquet").row(0) == ("007", 1.5, 1, "a")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('do = "fil"', 'Step 2: "do" is "fil". Did you mean "fill"? The choices are join, stack,'),
        ('columns = "x"', 'Step 2: "do" is missing. The choices are join,'),
        (
            'do = "scale"\nmethod = "z"',
            'Step 2 (scale): "method" is "z". The choices are min_max, z_score, decimal.',
        ),
        ('do = "scale"', 'Step 2 (scale): "method" is missing. The choices are min_max,'),
        (
            'do = "fill"\ncolumn = "x"',
            'no key "column". Did you mean "columns"? The choices are columns, method,',
        ),
        ('do = "pca"\ncomponents = "2"', 'Step 2 (pca): "components" is "2". Give a whole number.'),
        ('do = "sample"\nshare = nan', 'Step 2 (sample): "share" is nan. Give a number.'),
        (
            'do = "fill"\ncolumns = "nothing"',
            'Step 2 (fill): t.csv has no column "nothing" (columns). The choices are "id",',
        ),
        (
            'do = "pca"\ncolumns = "y"',
            'Step 2 (pca): "columns" needs numbers, but "y" has "a" in row 1.',
        ),
        ('do = "calculate"\ninto = " "\nadd = ["x", "x"]', '"into" is empty. Give a name.'),
        ('do = "date_parts"\nparts = []', '"parts" is missing or empty'),
        ('do = "keep_rows"\ncolumn = "x"\nmin = 2024-02-03T12:00:00', "a bound is a whole day"),
        ('do = "discretize"\nedges = [1]\nlabels = ["a"]', '"labels" has 1 entries for 2 bins'),
        (
            'do = "convert"\ncolumns = "x"\nunit = "kg"\nto = "m"',
            '"to" is "m". Did you mean "mg"? The choices are kg,',
        ),
        (
            'do = "join"\nsource = "t.csv"\non = "id"\nreading = {query = "SELECT 1"}',
            '"reading" has no key "query"',
        ),
        ('do = "join"\nsource = "gone.csv"\non = "id"', "Step 2 (join): "),
        ("do = \"__import__('os').mkdir('o.csv')\"", "The choices are join"),
        ("do = fill", "is not valid TOML"),
    ],
)
def test_a_wrong_recipe_is_named_and_nothing_is_written(write, capsys, text, expected):
    recipe = write("r.toml", f"{FILL}[[step]]\n{text}\n")
    outputs = ["--out", "o.csv", "--save", "f.tenfold"]
    assert main(["prepare", write("t.csv", TABLE), "--recipe", recipe, *outputs]) == 2
    assert expected in capsys.readouterr().err
    assert sorted(each.name for each in Path().iterdir()) == ["r.toml", "t.csv"]


def test_python_steps_are_checked_alike():
    with pytest.raises(
        TenfoldError, match=r'Step fill: "method" is "avg"\. The choices are constant'
    ):
        Fill(method="avg")


def test_no_output_replaces_an_input(write):
    table, other = write("t.csv", TABLE), write("sub/u.csv", "id,z\n007,1\n")
    recipe = write("sub/r.toml", '\ufeff[[step]]\ndo = "join"\nsource = "u.csv"\non = "id"\n')
    for outputs in ({"out": table}, {"out": other}, {"save": recipe}, {"save": other}):
        with pytest.raises(TenfoldError, match="is an input"):
            tenfold.prepare(table, recipe=recipe, **outputs)
    assert tenfold.prepare(table, recipe=recipe)["z"].to_list() == [1, None, None]


def test_a_fitted_recipe_applies_what_it_learned(write):
    steps = [
        Recode(columns="y", values={"a": 1, "b": 0}),
        Fill(columns="x"),
        Scale(method="min_max", columns="x"),
        KeepColumns(columns=["x", "y"]),
    ]
    Recipe(steps, "y").fit(write("t.csv", TABLE)).save("f.tenfold")
    assert (
        main(
            ["prepare", write("n.csv", "X;z\n5;1\n;2\n"), "--recipe", "f.tenfold", "--out", "o.csv"]
        )
        == 0
    )
    assert Path("o.csv").read_text() == "x\n2.0\n0.5\n"
    with pytest.raises(TenfoldError, match='needs "x"'):
        FittedRecipe.load("f.tenfold").apply(pl.DataFrame({"y": ["a"]}))
    with pytest.raises(TenfoldError, match="is a fitted recipe"):
        tenfold.load("f.tenfold")
    with pytest.raises(TenfoldError, match="fitted already"):
        tenfold.compare("t.csv", target="y", recipe="f.tenfold")


def test_awkward_names_work(after):
    table = {"^a$": [1.0, None, 3.0], "a:[x]": list("pqp"), "count": [1, 2, 3], "*": [0, 1, 2]}
    other = pl.DataFrame({"^a$": [1.0], "made": [9]})
    steps = [
        Join(source=other, on="^a$"),
        DropDuplicates(),
        Fill(),
        Scale(method="min_max"),
        OneHot(),
    ]
    found = after(table, *steps)
    assert (found["^a$"], found["a:[x]_q"], found["*"]) == ([0, 0.5, 1], [0, 1, 0], [0, 0.5, 1])


def test_a_saved_model_holds_neither_the_rows_nor_the_address_of_a_joined_table(write, simulate):
    table = simulate(300)
    with closing(sqlite3.connect("private.db")) as connection, connection:
        connection.execute("CREATE TABLE crm (customer_id, x)")
        connection.executemany(
            "INSERT INTO crm VALUES (?, ?)", table.select("customer_id", "x").rows()
        )
    step = Join(
        source="sqlite:///private.db", reading={"table": "crm"}, on="customer_id", how="inner"
    )
    model = tenfold.compare(table.drop("x"), target="y", recipe=[step], learners=["logistic"]).model
    model.save("m.tenfold")
    saved = zipfile.ZipFile("m.tenfold").read("model.json").decode()
    assert not re.search("private|C0", saved)
    new = table.drop("x", "y").head(20)
    with pytest.raises(TenfoldError, match='--source "crm=TABLE"'):
        tenfold.score("m.tenfold", new)
    new.write_csv("new.csv")
    table.head(19).write_csv("crm.csv")
    code = (
        "import sys; from tenfold.cli import main\n"
        "assert not main('score m.tenfold new.csv --out o.csv --source crm=crm.csv'.split())\n"
        "assert not {'tenfold.preparation', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    scored = pl.read_csv("o.csv")
    assert scored.columns == [*new.columns, "probability", "selected"]
    assert scored["probability"].to_list()[:19] == model.score(new)["probability"].to_list()[:19]
    assert scored.height == 20


def test_a_plain_recipe_loads_no_learner_and_no_unused_step(write):
    arguments = ["prepare", write("t.csv", TABLE), "--recipe", write("r.toml", FILL)]
    unused = {"tenfold.learners", "tenfold.metrics", "tenfold.preparation.coding", "numpy.random"}
    code = (
        "import sys; from tenfold.cli import main\n"
        f"assert not main({arguments}) and not {unused} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_the_manual_names_every_step_and_key():
    manual = (Path(__file__).parents[2] / "docs" / "preparing.md").read_text(encoding="utf-8")
    words = {*STEPS, *(each.name for word in STEPS for each in fields(step_class(word)))}
    assert [word for word in sorted(words) if f"`{word}`" not in manual] == []
