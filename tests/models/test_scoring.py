import json
import logging
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import Payoff, TenfoldError
from tenfold.cli import main
from tenfold.decisions import Rule, Top
from tenfold.models.scoring import apply_model

QUICK = {"target": "y", "learners": ["logistic", "boosting", "blend"], "folds": 3}


@pytest.fixture(scope="module")
def model(simulate):
    return tenfold.compare(
        simulate(), **QUICK, payoff=Payoff.campaign(revenue=10, contact_cost=3)
    ).model


@pytest.fixture(scope="module")
def new(simulate):
    return simulate(200, seed=1).drop("y")


def test_columns_and_order_stay_and_three_are_added(model, new):
    scored = model.score(new)
    assert scored.columns == [*new.columns, "probability", "selected", "expected_profit"]
    assert scored.select(new.columns).equals(new)
    assert (scored["selected"] == (scored["probability"] >= 0.3)).all()
    np.testing.assert_allclose(scored["expected_profit"], scored["probability"] * 10 - 3)


def test_ranked_puts_the_best_first(model, new):
    scored = model.score(new, ranked=True)
    assert scored["rank"].to_list() == list(range(1, 201))
    assert scored["probability"].is_sorted(descending=True)


def test_order_case_and_extra_columns_change_nothing(model, new):
    other = new.select(reversed(new.columns)).rename(lambda name: f" {name.upper()}")
    other = other.with_columns(pl.col(" REGION").str.to_uppercase(), extra=pl.lit("1,234"))
    assert model.score(other)["probability"].equals(model.score(new)["probability"])


def test_a_missing_column_is_named(model, new):
    with pytest.raises(TenfoldError, match='needs "x"'):
        model.score(new.drop("x"))


def test_unseen_categories_and_unreadable_numbers_are_counted(model, new, caplog):
    odd = new.head(3).with_columns(
        region=pl.Series(["mars", "venus", "north"]), x=pl.Series(["1", "2", "?!"])
    )
    with caplog.at_level(logging.WARNING, "tenfold"):
        scored = model.score(odd)
    found = {each.code: each for each in apply_model(model, odd).notices}
    assert '"region": 2 of its values' in found["unseen_categories"].message
    assert found["unreadable_values"].column == "x"
    assert found["unseen_categories"].message in caplog.text
    assert scored["probability"].is_finite().all()


def test_marks_among_numbers_are_counted_and_empty_cells_are_not(model, new):
    odd = new.head(6).with_columns(x=pl.Series(["1", "#DIV/0!", "inf", "A17", "", None]))
    [notice] = apply_model(model, odd).notices
    assert notice.message.startswith('"x": 3 of its values could not be read')


@pytest.mark.parametrize("lost", [{"region": pl.lit("R1")}, {"x": pl.lit(None, pl.Float64)}])
def test_a_lost_column_stops_a_batch(model, new, lost):
    broken, [name] = new.with_columns(**lost), lost
    with pytest.raises(TenfoldError, match=f'--allow-unknown "{name}"'):
        model.score(broken)
    assert model.score(broken, allow_unknown=[name.upper()]).height == 200
    assert model.score(broken.head(99)).height == 99


def test_a_csv_file_keeps_its_cells(model, new, tmp_path):
    given = new.head(3).with_columns(
        customer_id=pl.Series(["007", "07", "90000000000000000001"]), x=pl.lit("1.50")
    )
    given.write_csv(source := tmp_path / "new.csv")
    model.score(source, out=tmp_path / "out.csv")
    written = (tmp_path / "out.csv").read_text().splitlines()
    assert all(map(str.startswith, written, source.read_text().splitlines()))
    with pytest.raises(TenfoldError, match="is an input"):
        model.score(source, out=source)


def test_awkward_names_work_and_no_column_is_overwritten(simulate):
    names = {
        "x": "a:[x]",
        "z": "^a$",
        "region": "a b",
        "gappy": "a_b",
        "customer_id": "probability",
    }
    frame = pl.DataFrame([each.alias(names.get(each.name, "y")) for each in simulate()])
    result = tenfold.compare(frame, target="y", folds=3)
    scored = result.model.score(frame, ranked=True)
    assert not result.failures
    assert scored.columns == [*frame.columns, "tenfold_probability", "selected", "rank"]
    assert sorted(scored["probability"]) == sorted(frame["probability"])


@pytest.mark.parametrize("spelling", [("FALSE", "TRUE"), ("0", "1"), ("no", "Yes")])
def test_booleans_may_come_back_as_text(simulate, tmp_path, spelling):
    frame = simulate().with_columns(pl.col("z") > 0.5)
    model = tenfold.compare(frame, **QUICK).model
    frame.with_columns(pl.col("z").replace_strict([False, True], spelling)).write_csv(
        tmp_path / "t.csv"
    )
    assert model.score(tmp_path / "t.csv")["probability"].equals(model.score(frame)["probability"])


def test_a_file_in_another_style_is_read_by_the_trained_types(simulate, tmp_path):
    days = [date(2024, 1, 1) + timedelta(int(60 * z) + 200) for z in simulate()["z"]]
    frame = simulate().with_columns(z=pl.Series(days))
    model = tenfold.compare(frame, **QUICK).model
    frame.write_csv(
        path := tmp_path / "t.csv", separator=";", decimal_comma=True, date_format="%d.%m.%Y"
    )
    assert model.score(path)["probability"].equals(model.score(frame)["probability"])


def test_on_the_command_line_a_new_price_keeps_the_saved_limits(model, new, tmp_path, capsys):
    new.write_csv(table := tmp_path / "new.csv")

    def selected(rule, *options):
        replace(model, rule=rule).save(saved := tmp_path / "model.tenfold")
        words = ["score", saved, table, "--out", tmp_path / "out.csv", "--json", *options]
        assert main(list(map(str, words))) == 0
        return json.loads(capsys.readouterr().out)["contacts"]

    payoff = Payoff.campaign(revenue=10, contact_cost=3)
    topped, budgeted = Rule(payoff, top=Top.of(5)), Rule(replace(payoff, budget=12))
    assert selected(topped, "--contact-cost", 1) == 5
    assert selected(topped, "--contact-cost", 1, "--budget", 20) == 20
    assert selected(budgeted, "--contact-cost", 1) == 12
    assert selected(budgeted, "--contact-cost", 1, "--population", 9000) == 12
    assert selected(budgeted, "--contact-cost", 1, "--top", 20) == 20


def test_new_limits_and_prices_override_the_saved_decision(model, new):
    def selected(**options):
        return model.score(new, **options)["selected"].sum()

    dearer = Payoff.campaign(revenue=10, contact_cost=6)
    likely = (model.score(new)["probability"] >= 0.6).sum()
    assert selected(top=190) == 190
    assert selected(top="5%") == selected(budget=32) == 10
    assert (
        selected(payoff=dearer)
        == selected(cutoff=0.6)
        == selected(payoff=dearer, top=190)
        == likely
    )


def test_a_do_not_contact_list_is_passed_over(model, new, tmp_path):
    best = model.score(new, ranked=True)["customer_id"]
    (path := tmp_path / "stop.csv").write_text("\n".join(f" {each.lower()}" for each in best[:5]))
    for listed in (path, pl.DataFrame({"Customer_ID": best[:5], "why": ["asked"] * 5})):
        scored = model.score(new, exclude=listed, top=10)
        assert set(scored.filter("selected")["customer_id"]) == set(best[5:15])
        assert scored["excluded"].sum() == 5


def test_a_list_that_lost_its_leading_zeros_is_refused(model, new):
    padded = new.with_columns(pl.col("customer_id").str.slice(1))
    with pytest.raises(TenfoldError, match="leading zeros"):
        model.score(padded, exclude=pl.DataFrame({"customer_id": [7, 12]}))


def test_a_control_group_is_a_seeded_part_of_the_selected(model, new):
    plain = model.score(new, top=100)
    first, again, other = (model.score(new, top=100, control="20%", seed=s) for s in (0, 0, 1))
    assert (first["control"].sum(), first["selected"].sum()) == (20, 80)
    assert ((first["control"] | first["selected"]) == plain["selected"]).all()
    assert first.equals(again)
    assert not first.equals(other)


def test_several_classes_get_a_prediction_and_their_probabilities(simulate):
    frame = simulate(task="multiclass").with_columns(
        pl.col("y").replace_strict({"low": 1, "middle": 2, "high": 3})
    )
    model = tenfold.compare(frame, **QUICK).model
    scored = model.score(frame)
    assert scored.columns[6:] == ["prediction", "probability_1", "probability_2", "probability_3"]
    assert (scored["prediction"] == scored["y"]).mean() > 0.5
    with pytest.raises(TenfoldError, match="--top chooses rows"):
        model.score(frame, top=5)


def test_a_table_without_rows_gets_the_columns(model, new):
    assert model.score(new.clear(), top="10%").shape == (0, 8)
