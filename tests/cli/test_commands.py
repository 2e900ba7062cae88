import inspect
import json
import os
import subprocess
import sys

import polars as pl
import pytest

import tenfold
from tenfold.cli import main

QUICK = ["--target", "y", "--learner", "logistic", "--learner", "tree:max_depth=3", "--folds", "3"]
PRICES = ["--revenue", "10", "--contact-cost", "3"]


@pytest.fixture(scope="module")
def prepared(simulate, tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    simulate().write_csv(folder / "old.csv")
    simulate(200, seed=1).drop("y").write_csv(folder / "new.csv")
    simulate(50).with_columns(y=pl.lit("no")).write_csv(folder / "one.csv")
    (folder / "damaged.tenfold").write_bytes(b"PK\x03\x04 not a model")
    assert (
        main(["compare", str(folder / "old.csv"), *QUICK, *PRICES, "--out", str(folder / "run")])
        == 0
    )
    return folder


@pytest.fixture
def run(prepared, monkeypatch, capsys):
    monkeypatch.chdir(prepared)

    def run(*words, status=0):
        capsys.readouterr()
        assert main([str(word) for word in words]) == status
        return capsys.readouterr()

    return run


def test_compare_writes_three_files_and_agrees_with_python(run, prepared):
    printed = json.loads(run("compare", "old.csv", *QUICK, *PRICES, "--json").out)
    payoff = tenfold.Payoff.campaign(revenue=10, contact_cost=3)
    learners = ["logistic", "tree:max_depth=3"]
    result = tenfold.compare("old.csv", target="y", learners=learners, folds=3, payoff=payoff)
    assert printed == result.to_dict() == json.loads((prepared / "run/result.json").read_text())
    assert sorted(each.name for each in (prepared / "run").iterdir()) == [
        "model.tenfold",
        "report.html",
        "result.json",
    ]


def test_the_terminal_shows_a_leaderboard_and_advice(run):
    out = run("compare", "old.csv", *QUICK, *PRICES).out
    for expected in ("y = yes", "customer_id is an identifier", "95% interval", "tree:max_depth=3"):
        assert expected in out
    assert "for an expected profit of" in out
    assert "Contacting everyone would" in out


def test_score_takes_one_new_price_and_keeps_the_others(run, tmp_path):
    words = ["score", "run/model.tenfold", "new.csv", "--out", tmp_path / "list.csv", "--json"]
    totals = json.loads(run(*words, "--contact-cost", "5", "--budget", "52", "--ranked").out)
    listed = pl.read_csv(tmp_path / "list.csv")
    assert listed["selected"].to_list() == [True] * 10 + [False] * 190
    assert listed["expected_profit"][0] == pytest.approx(10 * listed["probability"][0] - 5)
    assert (totals["contacts"], totals["total_contact_cost"]) == (10, 50)


@pytest.mark.parametrize(
    ("limit", "said"), [("--top=1", "holds 1 contact,"), ("--cutoff=1", "Nobody is selected.\n")]
)
def test_score_words_a_short_list(run, tmp_path, limit, said):
    out = run("score", "run/model.tenfold", "new.csv", "--out", tmp_path / "list.csv", limit).out
    assert said in out


def test_evaluate_writes_no_model(run, tmp_path):
    words = [
        "evaluate",
        "old.csv",
        "--target",
        "Y",
        "--score",
        "x",
        "--score",
        "z",
        "--cost-fn",
        "4",
    ]
    assert 'predicting "no" costs 4' in run(*words, "--out", tmp_path, "--workbook").out
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        "report.html",
        "result.json",
        "tables.xlsx",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("compare nothing.csv --target y", "nothing.csv"),
        ("compare old.csv --target why", 'no column "why"'),
        ("compare one.csv --target y", "one class"),
        ("compare old.csv --target y --positive Y3s", "--positive"),
        ("compare old.csv --target y --revenue 5 --contact-cost -1", "--contact-cost is -1"),
        ("compare old.csv --target y --revenue 5 --cost-fp 1", "different payoffs"),
        ("compare old.csv --target y --revenue 5 --contact-cost gappy", "is blank in row"),
        ("compare old.csv --target y --folds many", '--folds is "many". Give a whole number'),
        ("compare old.csv --target y --revenue 5 --population 50,000", "Give a number, such as"),
        ("compare old.csv --target y --cutoff 20", "Give a probability, such as 0.2"),
        ("compare old.csv --target y --type x", "COLUMN=number"),
        ("compare old.csv --target y --colour red", "--colour"),
        ("compare old.csv", "--target is missing. Give --target COL"),
        ("compare old.csv --targt y", '"--targt" is not understood'),
        ("compare old.csv --target", "--target has no value"),
        ("score damaged.tenfold new.csv", "is damaged"),
        ("score old.csv new.csv", "not a Tenfold model"),
        ("score nothing.tenfold new.csv", "nothing.tenfold"),
        ("score run new.csv", "run/model.tenfold"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(run, tmp_path, words, cause):
    out, err = run(*words.split(), "--out", tmp_path / "out.csv", status=2)
    assert err.startswith("error: ")
    assert cause in err
    assert (out, err.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])


def test_a_failed_report_leaves_the_earlier_run_whole(run, tmp_path, monkeypatch):
    def full_disk(self, path):
        raise OSError(28, "No space left on device")

    (tmp_path / "report.html").write_text("earlier")
    monkeypatch.setattr(tenfold.Model, "save", full_disk)
    assert "No space left" in run("compare", "old.csv", *QUICK, "--out", tmp_path, status=2).err
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("command", ["compare", "evaluate"])
def test_every_keyword_is_an_option(run, command):
    shown = run(command, "--help").out
    singular = {"learners": "learner", "scores": "score", "probabilities": "probability"}
    for name, parameter in inspect.signature(getattr(tenfold, command)).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and name not in ("payoff", "progress"):
            assert f"--{singular.get(name, name).replace('_', '-')} " in shown


def test_help_loads_no_heavy_library():
    program = (
        "import sys; from tenfold.cli import main; main(['compare', '--help']);"
        "sys.exit(bool({'numpy', 'polars'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(prepared):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "tenfold", "compare", prepared / "old.csv", *QUICK, "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        assert json.loads(process.stdout.read())["rows"] == 600
    assert b"Cross-validating" in os.read(ours, 65_536)
