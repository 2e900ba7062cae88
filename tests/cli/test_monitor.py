import json

import polars as pl
import pytest

import tenfold
from tenfold.cli import main

ODD = "a:[x] </script>"


@pytest.fixture(scope="module")
def folder(simulate, tmp_path_factory):
    folder = tmp_path_factory.mktemp("monitor")
    payoff = tenfold.Payoff.campaign(revenue=10, contact_cost=5)
    table, new = (simulate(1500, seed=n).rename({"x": ODD, "z": "^a$"}) for n in (0, 1))
    result = tenfold.compare(table, target="y", payoff=payoff, learners=["logistic"], folds=3)
    result.model.save(folder / "model.tenfold")
    result.model.score(new, control="20%").write_csv(folder / "same.csv")
    new.with_columns(pl.lit(None).alias(ODD)).write_csv(folder / "blank.csv")
    return folder


def run(folder, table, *more):
    return main(["monitor", str(folder / "model.tenfold"), str(folder / table), *map(str, more)])


def test_the_exit_status(folder, capsys):
    assert run(folder, "same.csv") == 0
    assert "All is well" in capsys.readouterr().out
    assert run(folder, "blank.csv") == 1
    assert f'"{ODD}" has drifted' in capsys.readouterr().out
    assert run(folder, "blank.csv", "--max-psi", 99, "--max-shortfall", 99) == 0
    assert run(folder, "absent.csv") == 2


@pytest.mark.parametrize(("table", "status"), [("same.csv", 0), ("blank.csv", 1)])
def test_the_folder_is_written_with_or_without_an_alert(folder, tmp_path, capsys, table, status):
    assert run(folder, table, "--json", "--out", tmp_path) == status
    printed = json.loads(capsys.readouterr().out)
    assert printed == json.loads((tmp_path / "result.json").read_text())
    assert printed["ok"] == (status == 0)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert printed["headline"] in page
    assert ODD not in page
    assert "C00" not in page.partition('<script type="module">')[0]


def test_the_models_own_report_is_not_replaced(folder, capsys):
    (folder / "result.json").write_text("{}")
    assert run(folder, "same.csv", "--out", folder) == 2
    assert (folder / "result.json").read_text() == "{}"


def test_a_notebook_shows_the_summary_and_the_charts(folder):
    result = tenfold.monitor(folder / "model.tenfold", folder / "same.csv")
    assert result.headline in result._repr_html_()
    for name in ("drift", "column_drift", "score_drift", "real_lift", "real_calibration"):
        assert getattr(tenfold.charts, name)(result).to_dict()["title"]


def test_money_is_for_the_tables_rows_whatever_the_population(folder, capsys):
    assert run(folder, "same.csv", "--revenue", 11) == 0
    printed = capsys.readouterr().out
    run(folder, "same.csv", "--revenue", 11, "--population", 9000)
    assert capsys.readouterr().out == printed


def test_of_several_scorings_the_last_says_who_was_contacted(folder, capsys):
    model = tenfold.load(folder / "model.tenfold")
    table = tenfold.read(folder / "same.csv").drop("control")
    model.score(model.score(table, top=200), top=77).write_csv(folder / "thrice.csv")
    run(folder, "thrice.csv")
    assert "The 77 contacts" in capsys.readouterr().out
