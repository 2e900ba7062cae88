import gzip
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest

import tenfold
from tenfold import Payoff, TenfoldError
from tenfold.cli import main
from tenfold.models.scoring import apply_model

QUICK = {"target": "y", "learners": ["network", "boosting", "blend"], "folds": 2}
BY_COLUMN = Payoff.campaign(revenue=10, contact_cost="cost")
WHOLE = 10**6


@pytest.fixture(scope="module")
def model(simulate):
    payoff = Payoff.campaign(revenue=10, contact_cost=3)
    return tenfold.compare(simulate(), **QUICK, payoff=payoff).model


@pytest.fixture(scope="module")
def new(simulate):
    """Rows that tie, and cells whose type or oddness shows only near the end."""
    rows = pl.concat([simulate(100, seed=1).drop("y")] * 3)
    return rows.with_columns(
        customer_id=pl.format("C{}", pl.int_range(300)),
        region=rows["region"].scatter([150, 290], ["mars", "venus"]),
        x=rows["x"].cast(pl.String).scatter([220, 280], ["?!", "N/A"]),
        cost=1 + pl.int_range(300) % 4 / 2,
        code=pl.Series(["1"] * 299 + ["007"]),
        late=pl.Series(["1"] * 299 + ["2.5"]),
    )


@pytest.fixture
def source(new, tmp_path):
    (path := tmp_path / "new.csv").write_text("Prospects\n\n" + new.write_csv())
    return path


@pytest.fixture
def same(batch_cells, model):
    """What scoring in small batches gives, once it is seen to be what scoring whole gives."""

    def outcome(cells, source, model, options):
        batch_cells(cells)
        try:
            scored = apply_model(model, source, **options)
        except TenfoldError as error:
            return str(error)
        assert (len(scored.listing.shown) > 1) == (cells < WHOLE)
        frame = pl.concat(scored.listing.frames(as_saved=False))
        return frame.schema, frame.rows(), scored.notices, scored.totals

    def same(source, model=model, **options):
        streamed = outcome(200, source, model, options)
        assert streamed == outcome(WHOLE, source, model, options)
        return streamed

    return same


@pytest.mark.parametrize(
    "options",
    [
        {"top": 40, "ranked": True, "reasons": 2},
        {"top": "15%", "control": "20%", "where": "z > 0", "jobs": 1},
        {"budget": 50, "exclude": {"customer_id": ["c7", "C107", "C299", "none"]}},
        {"payoff": BY_COLUMN, "budget": 41.5, "ranked": True, "base_rate": 0.2},
    ],
)
def test_the_size_of_a_batch_changes_nothing(same, source, options):
    schema, _, notices, totals = same(source, **options)
    assert (schema["code"], schema["late"]) == (pl.String, pl.Float64)
    assert {"rows_skipped", "unreadable_values"} <= {notice.code for notice in notices}
    assert 0 < totals["contacts"] < totals["rows"]


@pytest.mark.parametrize("task", ["regression", "multiclass", "segments"])
def test_other_tasks_stream_too(same, simulate, source, task):
    if task == "segments":
        model = tenfold.segment(simulate().drop("y"), segments=3).model
    else:
        model = tenfold.compare(simulate(task=task), **QUICK).model
    assert len(same(source, model, ranked=True, reasons=1)[1]) == 300


@pytest.mark.parametrize(
    "step", ['do = "convert"\ncolumns = ["x"]\nfactor = 2', 'do = "lag"\ncolumns = ["z"]']
)
def test_a_recipe_gives_the_same_in_batches(same, simulate, source, tmp_path, step):
    (recipe := tmp_path / "recipe.toml").write_text(f"[[step]]\n{step}\n")
    model = tenfold.compare(simulate(), target="y", learners=["logistic"], recipe=recipe).model
    assert any('"x": 2 ' in notice.message for notice in same(source, model)[2])


def test_refusals_are_those_of_the_whole_table(same, new, tmp_path):
    def saved(**columns):
        new.with_columns(**columns).write_csv(path := tmp_path / "t.csv")
        return path

    half = pl.when(pl.int_range(300) < 100).then("region")
    assert "in 67% of the rows" in same(saved(region=half))
    costs = new["cost"].cast(pl.String).scatter([30, 250], ["-1", "free"])
    assert '"free" in row 251' in same(saved(cost=costs), payoff=BY_COLUMN)
    padded = saved(customer_id=pl.format("0{}", pl.int_range(300)))
    assert "leading zeros" in same(padded, exclude={"customer_id": [7, 250]})
    assert "mixes the currencies" in same(saved(z=pl.Series(["$1"] * 299 + ["€1"])))


@pytest.mark.parametrize("out", ["o.csv", "o.parquet", "o.xlsx", "sqlite", "duckdb"])
def test_every_output_takes_batches(model, new, batch_cells, tmp_path, out):
    (source := tmp_path / "new.csv.gz").write_bytes(gzip.compress(new.write_csv().encode("utf-16")))
    read = []
    for cells in (WHOLE, 200):
        batch_cells(cells)
        url = "." not in out and f"{out}:///{tmp_path}/{cells}.db"
        place, name = (url, "scores") if url else (tmp_path / f"{cells}{out}", None)
        totals = model.score(source, out=place, out_table=name, top=9, collect=False)
        assert totals.select("rows", "contacts").row(0) == (300, 9)
        read.append(tenfold.read(place, table=name))
    assert read[0].schema == read[1].schema
    assert read[0].equals(read[1])


def test_progress_rises_to_the_whole(model, source, batch_cells, tmp_path):
    batch_cells(200)
    calls = []
    model.score(source, out=tmp_path / "o.csv", progress=lambda *call: calls.append(call))
    assert len(calls) > 4
    assert calls == sorted(calls)
    assert calls[-1] == (600, 600)


def test_a_cluster_gives_the_same_though_a_worker_dies(
    model, source, batch_cells, cluster, kill_worker
):
    batch_cells(200)
    options, deaths = {"top": 40, "ranked": True, "reasons": 1}, [kill_worker]
    alone = model.score(source, **options)
    assert model.score(source, cluster=cluster.scheduler.address, **options).equals(alone)

    def kill_once(*_):
        while deaths:
            deaths.pop()()

    assert model.score(source, cluster=cluster, progress=kill_once, **options).equals(alone)


def test_one_row_may_be_a_dict(model, simulate):
    rows = simulate(100, seed=2).drop("y")
    whole = model.score(rows)
    for at in range(12):
        assert model.score(rows.row(at, named=True)).row(0) == whole.row(at)
    from_pandas = dict(pd.DataFrame(rows.to_dict(as_series=False)).iloc[3])
    assert model.score(from_pandas).row(0) == whole.row(3)
    assert model.score(rows.to_dict(as_series=False)).equals(whole)
    with pytest.raises(TenfoldError, match="differ in length"):
        model.score({"x": [1, 2], "z": 1})


def test_an_infinite_budget_lifts_the_saved_one(model, source, tmp_path, capsys):
    bound = replace(model, rule=replace(model.rule, payoff=replace(model.rule.payoff, budget=30)))
    bound.save(path := tmp_path / "m.tenfold")
    free = model.score(source)["selected"].sum()
    assert bound.score(source)["selected"].sum() == 10 < free
    assert bound.score(source, budget=np.inf)["selected"].sum() == free
    out = tmp_path / "o.csv"
    assert not main(["score", *map(str, (path, source, "--out", out)), "--budget", "inf", "--json"])
    assert json.loads(capsys.readouterr().out)["contacts"] == free


def test_messages_suit_a_model_of_segments(simulate, new, source, tmp_path, capsys):
    model = tenfold.segment(simulate().drop("y"), segments=3).model
    with pytest.raises(TenfoldError, match="or segment again"):
        model.score(new.drop("x"))
    with pytest.raises(TenfoldError, match="sorts rows into segments"):
        model.score(new, top=5)
    model.save(path := tmp_path / "m.tenfold")
    assert not main(["score", str(path), str(source), "--out", str(tmp_path / "o.csv")])
    assert "Sorted 300 rows into the model's 3 segments" in capsys.readouterr().out


INTERRUPTED = """
import os, resource, signal, sys
import tenfold, tenfold.tables.batches

tenfold.tables.batches.BATCH_CELLS = 200
model, source, fate, *outs = sys.argv[1:]

def progress(done, total):
    if fate == "killed" and done > 0.8 * total:
        os.kill(os.getpid(), signal.SIGKILL)

if fate == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
for out in outs:
    try:
        tenfold.score(model, source, out=out, progress=progress, collect=False)
    except tenfold.TenfoldError as error:
        print(error)
"""


@pytest.mark.skipif(
    sys.platform != "linux", reason="only there has a file no name until it is whole"
)
@pytest.mark.parametrize(
    ("fate", "names"),
    [("killed", ["o.csv"]), ("killed", ["o.parquet"]), ("full", ["o.csv", "o.parquet", "o.xlsx"])],
)
def test_a_kill_or_a_full_disk_leaves_the_earlier_output(model, source, tmp_path, fate, names):
    model.save(path := tmp_path / "m.tenfold")
    (folder := tmp_path / "out").mkdir()
    outs = [folder / name for name in names]
    for out in outs:
        out.write_text("earlier")
    words = [sys.executable, "-B", "-c", INTERRUPTED, path, source, fate, *outs, folder / "new.csv"]
    run = subprocess.run(words, capture_output=True, text=True, check=False)
    assert run.returncode == (-9 if fate == "killed" else 0), run.stderr
    assert run.stdout.count("cannot be written") == (4 if fate == "full" else 0)
    assert {out: out.read_text() for out in folder.iterdir()} == dict.fromkeys(outs, "earlier")


@pytest.mark.parametrize("cells", [WHOLE, 200])
def test_decimal_commas_keep_their_meaning_in_a_scored_file(
    model, simulate, tmp_path, batch_cells, cells
):
    rows = simulate(150, seed=2).with_columns(income=pl.Series(["21.600", "n/a", "1.250,5"] * 50))
    source, out = tmp_path / "european.csv", tmp_path / "scored.csv"
    rows.with_columns(limit=pl.lit("2.500")).write_csv(source, separator=";", decimal_comma=True)
    batch_cells(cells)
    model.score(source, out=out)
    given = tenfold.read(source)
    assert given["limit"][0] == 2500
    assert tenfold.read(out).select(given.columns).equals(given)
    assert pl.read_csv(out, infer_schema=False)["income"][:3].to_list() == [
        "21600",
        "n/a",
        "1250.5",
    ]
