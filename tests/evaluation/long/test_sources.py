import json
import sqlite3
import tempfile
from importlib import import_module

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as oracle

import tenfold
from tenfold import Payoff, TenfoldError

OPTIONS = {
    "target": "bought",
    "scores": ["points"],
    "payoff": Payoff.campaign(revenue="value", contact_cost=3, top="20%"),
}


def figures(result):
    return json.dumps(result.to_dict() | {"source": None})


@pytest.fixture
def needed(predictions):
    return predictions.select("bought", "points", "value")


def test_neither_the_source_nor_the_threads_change_a_figure(needed, in_parts, tmp_path):
    needed.write_csv(tmp_path / "p.csv", separator=";", decimal_comma=True)
    needed.write_parquet(tmp_path / "p.parquet", row_group_size=700)
    with sqlite3.connect(tmp_path / "p.db") as database:
        database.execute("CREATE TABLE p (bought TEXT, points REAL, value REAL)")
        database.executemany("INSERT INTO p VALUES (?, ?, ?)", needed.rows())
    database.close()
    expected = figures(in_parts(needed, jobs=1, **OPTIONS))
    for file in (tmp_path / "p.csv", tmp_path / "p.parquet"):
        assert figures(in_parts(file, jobs=3, **OPTIONS)) == expected
    assert figures(in_parts(f"sqlite:///{tmp_path}/p.db", table="p", **OPTIONS)) == expected


def test_a_cluster_changes_no_figure_even_if_a_worker_dies(needed, in_parts, cluster, kill_worker):
    steps = []

    def progress(done, total):
        steps.append(done / total)
        if len(steps) == 20:
            kill_worker()

    options = {"target": "bought", "scores": "points"}
    found = in_parts(needed, cluster=cluster, progress=progress, **options)
    assert figures(found) == figures(in_parts(needed, **options))
    assert len(steps) > 20
    assert steps == sorted(steps)
    assert steps[-1] == 1
    short = tenfold.evaluate(needed, cluster=cluster.scheduler.address, **OPTIONS)
    assert figures(short) == figures(tenfold.evaluate(needed, **OPTIONS))


@pytest.mark.parametrize("scores", ["close", "tied", "huge"])
def test_a_sorted_file_is_measured_as_scikit_learn_does(in_parts, tmp_path, scores):
    """The first batches hold no outcome, and the next only one class."""
    random = np.random.default_rng(0)
    actual = np.repeat([np.nan, 0, 1], [13_000, 13_000, 40])
    level = np.nan_to_num(actual) + random.normal(size=len(actual))
    values = {"close": 0.5 + level * 1e-12, "tied": level > 1, "huge": level * 2e307}[scores] * 1.0
    pl.DataFrame({"y": actual, "s": values}).fill_nan(None).write_csv(tmp_path / "p.csv")
    result = in_parts(tmp_path / "p.csv", target="y", scores="s")
    known, found = (actual[13_000:], values[13_000:].argsort().argsort()), result.metrics["s"]
    if scores != "huge":
        known = known[0], values[13_000:]
    assert found["auc"].value == pytest.approx(oracle.roc_auc_score(*known), abs=1e-12)
    expected = oracle.average_precision_score(*known)
    assert found["average_precision"].value == pytest.approx(expected, abs=1e-12)
    said = " ".join(notice.message for notice in result.notices)
    assert "13,000 rows are set aside" in said
    assert "only 40 of the rows" in said


def test_the_rarer_class_is_found_to_the_last_row(in_parts):
    frame = pl.DataFrame({"y": ["churn"] * 9000 + ["stay"] * 9001, "s": np.arange(18_001)})
    assert in_parts(frame, target="y", scores="s").positive == "churn"


def test_groups_widen_the_interval_as_in_a_whole_table(predictions, in_parts):
    frame = pl.concat([predictions.head(1200).with_row_index("person")] * 5)
    options = {"target": "bought", "scores": "chance", "id": "person"}
    found = (run(frame, **options).metrics["chance"]["auc"] for run in (in_parts, tenfold.evaluate))
    own, expected = (each.high - each.low for each in found)
    assert own == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("is_long", [False, True])
def test_a_late_fault_is_named_by_its_row(needed, in_parts, tmp_path, monkeypatch, is_long):
    monkeypatch.setattr(import_module("tenfold.tables.batches"), "BATCH_CELLS", 3000)
    frame = pl.concat([needed] * 4).cast({"points": pl.String})
    frame[23_000, "points"], frame[23_000, "value"] = "n.b.", 20
    frame.write_csv(tmp_path / "p.csv")
    evaluate = in_parts if is_long else tenfold.evaluate
    with pytest.raises(TenfoldError, match=r'"n\.b\." in row 23001'):
        evaluate(tmp_path / "p.csv", where="value > 10", **OPTIONS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scores": "nothing", "fold": "fold"}, "fewer than two values"),
        ({"scores": "chance", "fold": "home"}, "more than 1,000 values"),
        ({"scores": "chance", "group": "homes"}, r'no column "homes" \(--group\)'),
        ({"scores": "chance", "payoff": Payoff.campaign(revenue="spent")}, "as --spend"),
    ],
)
def test_refusals(predictions, in_parts, options, message):
    frame = predictions.with_columns(nothing=pl.lit(None, pl.Float64))
    with pytest.raises(TenfoldError, match=message):
        in_parts(frame, target="bought", **options)


def test_the_report_is_written_and_no_working_file_stays(needed, in_parts, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(import_module("tenfold.tables.spill"), "_BYTES_IN_MEMORY", 1)
    result = in_parts(needed, **OPTIONS)
    assert not list(tmp_path.iterdir())
    tenfold.write_report(result, tmp_path / "report.html")
    assert "Contact 1,200 of 6,000" in (tmp_path / "report.html").read_text()
