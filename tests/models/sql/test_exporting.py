"""The statement as a whole: its table, its columns, and each database's limits."""

import json
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import sqlglot

import tenfold
from tenfold import Payoff, TenfoldError
from tenfold.cli import main
from tenfold.models.combined import Blend
from tenfold.models.layers import Layers
from tenfold.models.schema import Schema
from tenfold.models.sql.dialects import dialect_named


def test_the_query_reads_a_view_and_can_be_a_subquery(engine, fitted, prospects):
    model = fitted("binary", "tree")
    engine.store(prospects, "people")
    engine.connection.execute("CREATE VIEW adults AS SELECT * FROM people")
    query = tenfold.export(model, sql=engine.dialect, table="adults", top=20)
    found = engine.run(f"SELECT customer_id FROM ({query}) AS scored WHERE selected")
    expected = model.score(prospects, top=20).filter("selected")["customer_id"]
    assert sorted(found["customer_id"]) == sorted(expected)


def test_an_empty_table_gives_no_rows(engine, blend, prospects):
    assert engine.scores(blend, prospects.clear(), top="10%")["selected"] == []


def test_input_columns_may_have_the_names_that_the_query_uses(engine, fitted, prospects):
    model = fitted("binary", "logistic")
    names = {"x": "probability", "z": "_v0", "gappy": "value", "region": "tenfold_row"}
    columns = tuple(replace(each, name=names[each.name]) for each in model.schema.columns)
    scored = engine.agrees(replace(model, schema=Schema(columns)), prospects.rename(names), top=9)
    assert scored.columns[-2:] == ["tenfold_probability", "selected"]


def test_more_terms_and_classes_than_a_call_or_a_sum_may_have(engine, fitted, prospects):
    model, random = fitted("multiclass", "logistic"), np.random.default_rng(0)
    terms = len(model.form.design.slots)
    weights = (random.normal(size=(terms, 2)), random.normal(size=(2, 130)))
    form = Layers(model.form.design, weights, (np.ones(2), random.normal(size=130)), "softmax")
    target = replace(model.target, classes=tuple(map(str, range(130))))
    engine.agrees(replace(model, form=form, target=target), prospects.head(20))


@pytest.mark.parametrize(("dialect", "most"), [("postgres", "1,664"), ("tsql", "4,096")])
def test_too_many_columns_are_refused(fitted, dialect, most):
    model, random = fitted("regression", "linear"), np.random.default_rng(0)
    weights = (random.normal(size=(len(model.form.design.slots), 4100)), np.ones((4100, 1)))
    form = Layers(model.form.design, weights, (np.zeros(4100), np.zeros(1)), "identity")
    with pytest.raises(TenfoldError, match=f"columns at once, and {dialect} allows {most}"):
        tenfold.export(replace(model, form=form), sql=dialect, table="people")


@pytest.mark.parametrize(
    ("dialect", "given", "written"),
    [
        ("duckdb", "sales.prospects", '"sales"."prospects"'),
        ("postgres", '"v1.2"."say ""hi"""', '"v1.2"."say ""hi"""'),
        ("sqlite", 'x"; DROP TABLE y', '"x""; DROP TABLE y"'),
        ("spark", "main.`a``b`.new list", "`main`.`a``b`.`new list`"),
        ("tsql", "[dbo].[a]]b]", "[dbo].[a]]b]"),
    ],
)
def test_a_tables_name_is_quoted(dialect, given, written):
    assert dialect_named(dialect).table(given) == written


@pytest.mark.parametrize("given", ["", " ", "sales.", ".x", "a..b"])
def test_a_name_with_an_empty_part_is_refused(given):
    with pytest.raises(TenfoldError, match="Give a name"):
        dialect_named("duckdb").table(given)


def test_another_database_is_not_taken_for_a_typing_error():
    with pytest.raises(TenfoldError, match=r'dialects are "duckdb", .* and "tsql"'):
        dialect_named("mysql")


def test_tsql_keeps_to_its_limits_and_says_that_it_was_not_run(blend, prospects, case_depth):
    form = Blend(("a", "b"), (blend.form, blend.form), np.array([0.5, 0.5]))
    payoff = Payoff.campaign(revenue="x", contact_cost=1, budget=9, top="5%")
    query = tenfold.export(replace(blend, form=form), sql="tsql", table="dbo.t", payoff=payoff)
    assert re.match(r"-- .* has not been run", query)
    assert case_depth(query) <= 10
    assert not re.search(r"\bWITH\b|\bLIMIT\b|\|\||\bln\(|\bsubstr\(|\bTEXT\b|\bDOUBLE\b", query)


def test_another_parser_reads_the_tsql(awkward):
    query = tenfold.export(awkward[0], sql="tsql", table="dbo.people")
    [statement] = sqlglot.parse(query, read="tsql")
    assert statement.named_selects[-4:] == tenfold.score(*awkward).columns[-4:]


def test_the_command(fitted, tmp_path, capsys):
    model, path = fitted("binary", "tree"), str(tmp_path / "model.tenfold")
    model.save(path)
    assert main(["export", path, "--sql", "PostgreSQL", "--table", "t", "--top", "5%"]) == 0
    expected = tenfold.export(path, sql="postgres", table="t", top="5%")
    assert tuple(capsys.readouterr()) == (f"{expected}\n", "")

    assert main(["export", path, "--sql", "tsql", "--table", "t", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["sql"] == tenfold.export(model, sql="tsql", table="t")
    assert "has not been run" in err

    assert main(["export", path, "--sql", "oracle", "--table", "t"]) == 2
    assert '"duckdb", "sqlite", "postgres", "spark" and "tsql"' in capsys.readouterr().err


def test_the_default_winner_on_real_data(engine, telco):
    model, frame = telco
    assert 0 < engine.agrees(model, frame)["selected"].sum() <= 100


@pytest.fixture(scope="module")
def telco(data):
    path = data / "tables" / "Telco-Customer-Churn.csv"
    payoff = Payoff.campaign(revenue="MonthlyCharges", contact_cost=20, budget=2000)
    model = tenfold.compare(path, target="Churn", payoff=payoff, folds=2).model
    return model, pl.read_csv(path, infer_schema=False).head(1000)


def test_earlier_scores_in_the_table_are_never_taken_for_the_new(engine, fitted, prospects):
    model, earlier = fitted("binary", "tree"), prospects.with_columns(selected=pl.lit(True))
    with pytest.raises(engine.error, match=r"(?i)ambiguous.*selected|selected.*ambiguous"):
        engine.scores(model, earlier)
    found = engine.scores(model, earlier, columns=earlier.columns)
    engine.compare(found, model.score(earlier), earlier)
    assert list(found)[-2:] == ["probability", "tenfold_selected"]
