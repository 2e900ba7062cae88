"""Recipes inside `compare`."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import TenfoldError
from tenfold import preparation as p
from tenfold.preparation import folds
from tenfold.preparation.catalog import STEPS

ROWS = 400
random = np.random.default_rng(1)
NOISE = pl.DataFrame(
    {
        "customer_id": [f"C{number:04}" for number in range(ROWS)],
        **{f"n{number}": random.normal(size=ROWS) for number in range(6)},
        "gappy": pl.Series(
            np.where(random.random(ROWS) < 0.4, np.nan, random.normal(size=ROWS)), nan_to_null=True
        ),
        "level": [f"level {number}" for number in random.integers(0, 40, ROWS)],
        "kind": random.choice(list("abc"), ROWS),
        "day": [date(2024, 1, 1) + timedelta(int(days)) for days in random.integers(0, 300, ROWS)],
        "y": random.choice(["no", "yes"], ROWS),
    }
)
ALONE = [
    p.Join(
        source=pl.DataFrame({"kind": list("aab"), "z": [1, 2, 3]}),
        on="kind",
        relation="many_to_many",
    ),
    p.Stack(sources=[NOISE.head(200)], source_column="from"),
    p.RollUp(id="customer_id", date="day", amount="n0", last="y", item="level"),
    p.ItemsToColumns(id="customer_id", item="level", last="y"),
    p.Lag(columns=["y", "n0"], by="kind", time="day"),
    p.Histogram(columns=["n0", "n1", "kind"]),
    p.Representatives(count=60),
    *(
        p.Select(method=each)
        for each in ("information_gain", "forward", "backward", "both", "tree")
    ),
    p.Sample(count=900, replacement=True),
    p.Sample(method="stratified", share=0.5),
    p.Sample(method="cluster", by="level", share=0.5),
    p.Discretize(method="mdl"),
    p.DropIncomplete(),
]
TOGETHER = [
    p.Rename(columns={"n5": "five"}),
    p.DropDuplicates(),
    p.KeepRows(column="n0", min=-2),
    p.Fill(method="model"),
    p.Recode(columns="kind", values={"a": "b"}),
    p.Convert(columns="n1", factor=2),
    p.Calculate(into="product", multiply=["n1", "n2"]),
    p.DateParts(),
    p.Smooth(method="boundary", columns="n2", depth=3),
    p.Smooth(method="regression", columns="n3", using="n4"),
    p.Outliers(columns="n0", action="drop"),
    p.Outliers(method="clusters"),
    p.Scale(method="z_score"),
    p.Discretize(columns="n4", method="depth"),
    p.Hierarchy(column="level", levels={"group": {"first": ["level 0", "level 1"]}}),
    p.OneHot(columns="kind"),
    p.Ordinal(columns="level"),
    p.DropColumns(columns="five"),
    p.Pca(components=3),
    p.KeepColumns(columns=["pc_1", "pc_2", "pc_3", "n4", "group", "outlier"]),
]


def test_every_step_meets_the_law():
    assert {step.word() for step in (*ALONE, *TOGETHER)} == set(STEPS)


@pytest.mark.parametrize(
    "steps", [*([each] for each in ALONE), TOGETHER], ids=lambda steps: steps[0].word()
)
def test_random_labels_give_an_auc_near_a_half(steps):
    result = tenfold.compare(
        NOISE, target="y", recipe=steps, learners=["bayes", "neighbors"], folds=4
    )
    assert not result.failures
    assert all(abs(each["auc"].value - 0.5) < 0.1 for each in result.metrics.values())


def test_the_copies_that_a_join_makes_stay_together():
    copies = p.Join(source=pl.DataFrame({"n0": list(NOISE["n0"]) * 4}), on="n0")
    table = NOISE.select("n0", "n1", "n2", "y")
    result = tenfold.compare(table, target="y", recipe=[copies], learners=["neighbors"], folds=4)
    assert result.rows == 4 * ROWS
    assert len(set(result.predictions.groups)) == ROWS
    assert result.metrics["neighbors"]["auc"].value < 0.6


def test_selection_outside_the_folds_would_have_flattered():
    random = np.random.default_rng(0)
    wide = pl.DataFrame({f"x{n}": random.choice(list("ab"), 80) for n in range(200)})
    wide = wide.with_columns(y=pl.Series(random.choice(["no", "yes"], 80)))
    steps, options = (
        [p.Select(method="information_gain", count=15)],
        {"target": "y", "learners": ["bayes"], "folds": 4},
    )
    outside = tenfold.compare(tenfold.prepare(wide, recipe=steps, target="y"), **options)
    inside = tenfold.compare(wide, recipe=steps, **options)
    assert inside.metrics["bayes"]["auc"].value < 0.65 < 0.8 < outside.metrics["bayes"]["auc"].value


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([p.Fill(method="class_mean")], r"Step 1 \(fill\).*write the answer"),
        ([p.Fill(method="median", by="Y")], "write the answer"),
        ([p.Smooth(method="regression", using="y")], '"y" is the target'),
        ([p.Fill(), p.Rename(columns={"y": "x"})], r'Step 2 \(rename\): "y" is the target'),
        ([p.Fill(), p.Recode(columns="y", values={"no": 0}, into="x")], '"y" is the target'),
        ([p.Fill(), p.Lag(columns="n0")], r"Step 2 \(lag\) needs the whole table"),
    ],
)
def test_what_would_leak_is_refused(steps, expected):
    with pytest.raises(TenfoldError, match=expected):
        tenfold.compare(NOISE, target="y", recipe=steps)


def test_steps_are_fitted_once_for_each_fold_whatever_the_workers(simulate, monkeypatch):
    heights, fit = [], p.Scale.fit
    monkeypatch.setattr(p.Scale, "fit", lambda s, t, f: heights.append(t.height) or fit(s, t, f))
    options = {"target": "y", "learners": ["logistic", "tree", "bayes"], "folds": 4}
    first = tenfold.compare(simulate(200), recipe=[p.Scale(method="min_max")], jobs=2, **options)
    assert sorted(heights) == [150] * 4 + [200]
    monkeypatch.setattr(folds, "_KEPT_CELLS", 0)
    second = tenfold.compare(simulate(200), recipe=[p.Scale(method="min_max")], jobs=1, **options)
    assert first.leaderboard.equals(second.leaderboard)


def test_a_saved_model_scores_every_raw_row_alike_alone_and_in_a_batch(simulate, tmp_path):
    table = simulate(400).with_columns(late=pl.col("x").shuffle(0))
    steps = [
        p.Recode(columns="y", values={"yes": "bought"}),
        p.Convert(columns="late", factor=2),
        p.DropIncomplete(columns="gappy"),
        p.Calculate(into="sum", add=["x", "z"]),
        p.Fill(method="model"),
        p.Outliers(action="drop"),
        p.OneHot(),
        p.Pca(variance=0.99),
        p.Sample(share=0.9),
    ]
    learners = ["logistic", "tree", "blend"]
    result = tenfold.compare(
        table,
        target="y",
        positive="bought",
        ignore=["late"],
        recipe=steps,
        learners=learners,
        folds=3,
    )
    result.model.save(tmp_path / "model.tenfold")
    new = simulate(60, seed=1).drop("y")
    new[0, "x"], new[1, "region"] = 99.0, "abroad"
    scored = tenfold.score(tmp_path / "model.tenfold", new, reasons=1)
    assert scored.select(new.columns).equals(new)
    assert scored["probability"].equals(result.model.score(new)["probability"])
    alone = [result.model.score(new[row])["probability"][0] for row in range(3)]
    assert alone == scored["probability"].to_list()[:3]
    named = {reason.split()[0] for reason in scored["reason_1"].drop_nulls()}
    assert named <= {*new.columns, "sum"}
    assert set(result.explanation.importance["column"]) == {"x", "z", "sum", "region", "gappy"}
    assert result.explanation.odds_ratios["column"].str.starts_with("pc_").all()
    assert "pc_" in result.explanation.rules["rule"][0]
    with pytest.raises(TenfoldError, match='needs "z"'):
        result.model.score(new.drop("z"))


def test_a_test_table_spending_and_description_length_work(simulate):
    def with_gift(table):
        return table.with_columns(gift=(pl.col("y") == "yes") * (20 + pl.col("z").abs()))

    result = tenfold.compare(
        with_gift(simulate(400)),
        target="y",
        test=with_gift(simulate(150, seed=1)),
        recipe=[p.Rename(columns={"x": "first"}), p.Outliers(action="drop"), p.Discretize(bins=4)],
        payoff=tenfold.Payoff.campaign(spend="gift", contact_cost=5),
        learners=["logistic", "tree"],
        metric="mdl",
    )
    assert len(result.predictions.actual) == 150
    assert all(
        each.model_bits > 0
        for name, each in result.description_lengths.items()
        if name != "baseline"
    )
    assert result.model.score(simulate(20))["expected_profit"].is_finite().all()


def test_a_model_of_order_lines_scores_customers_as_of_the_last_day(request):
    orders = request.config.rootpath / "examples" / "orders.csv"
    roll_up = {
        "id": "customer_id",
        "date": "date",
        "order": "order_id",
        "amount": ["quantity", "price"],
    }
    sales = p.KeepRows(column="quantity", above=0)
    steps = [
        sales,
        p.RollUp(**roll_up, as_of="2024-09-30", outcome="again"),
        p.KeepRows(column="frequency", min=2),
    ]
    model = tenfold.compare(
        orders, target="again", recipe=steps, learners=["logistic"], folds=3
    ).model
    today = tenfold.prepare(orders, recipe=[sales, p.RollUp(**roll_up)])
    assert model.score(orders).drop("probability", "selected").equals(today)
    assert model.score(orders, as_of="2024-03-31").height < today.height


@pytest.mark.parametrize(
    ("steps", "needed"),
    [
        ([p.Fill(), p.OneHot(columns="region"), p.DropColumns(columns="GENDER")], "x z region"),
        ([p.Scale(method="z_score"), p.KeepColumns(columns=["x", "region"])], "x region"),
        ([p.Fill(), p.Select(method="information_gain", count=1)], "x"),
        (
            [
                p.Outliers(columns="z", action="drop"),
                p.Rename(columns={"x": "z", "z": "x", "gender": "kind"}),
                p.Convert(columns="z", factor=2, into="twice"),
                p.DropColumns(columns=["x", "z", "kind"]),
            ],
            "x region",
        ),
    ],
)
def test_a_column_dropped_in_the_folds_is_not_needed_or_called_used(steps, needed, tmp_path):
    random = np.random.default_rng(0)
    x, z, noise = random.normal(size=(3, 300))
    table = pl.DataFrame(
        {
            "gender": random.choice(["male", "female"], 300),
            "region": random.choice(list("abc"), 300),
            "x": x,
            "z": z,
            "y": x + noise > 0,
        }
    )
    result = tenfold.compare(table, target="y", recipe=steps, learners=["logistic"], folds=3)
    assert set(result.to_dict()["features"]) == set(result.model.features) == set(needed.split())
    assert "sensitive_column" not in {each.code for each in result.notices}
    result.model.save(tmp_path / "model.tenfold")
    scored = tenfold.score(tmp_path / "model.tenfold", table.select(needed.split()), reasons=1)
    assert "x" in result.explanation.effects["column"]
    tenfold.write_report(result, tmp_path / "report.html")
    whole = result.trained.forms["logistic"].predict(result.trained.cases.rows)
    assert np.array_equal(scored["probability"].arg_sort(), whole[:, 1].argsort(kind="stable"))
