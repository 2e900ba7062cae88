import numpy as np
import polars as pl
import pytest
from sklearn import metrics as oracle

import tenfold
from tenfold import Payoff, TenfoldError


def evaluate(actual, scores, **options):
    return tenfold.evaluate(
        pl.DataFrame({"y": actual, "s": scores}), target="y", scores=["s"], **options
    )


def counted(tp, fn, fp, tn):
    return np.repeat([1, 1, 0, 0], [tp, fn, fp, tn]), np.repeat([1, 0, 1, 0], [tp, fn, fp, tn])


@pytest.mark.parametrize("order", [1, -1])
def test_equal_scores_rank_nobody(order):
    result = evaluate(([1] * 10 + [0] * 90)[::order], [0.5] * 100)
    found = result.to_dict()["models"][0]
    assert (found["name"], found["metrics"]["auc"]["value"]) == ("s", 0.5)
    assert found["metrics"]["average_precision"]["value"] == pytest.approx(0.1)
    assert [each["lift"] for each in found["gains"]] == pytest.approx([1] * 10)


def test_a_backward_score_is_not_flipped():
    result = evaluate([1, 1, 0, 0], [0.1, 0.2, 0.8, 0.9])
    assert result.metrics["s"]["auc"].value == 0
    assert "auc_below_half" in [notice.code for notice in result.notices]


@pytest.mark.parametrize("option", ["--score", "--target"])
def test_a_number_whose_error_would_overflow_is_named(option):
    columns = np.arange(30.0), np.append(np.arange(29.0), -1e200)
    with pytest.raises(TenfoldError, match=f"{option} .* holds -1e.200"):
        evaluate(*(columns if option == "--score" else columns[::-1]), task="regression")


def test_a_decision_shows_its_main_figures():
    payoff = Payoff.errors(cost_fp=1, cost_fn=4)
    shown = repr(evaluate(*counted(80, 20, 100, 800), payoff=payoff, cutoff=1).decision)
    assert shown == (
        "Decision(cutoff=1, share=0.18, contacts=180, precision=0.444, recall=0.8, "
        "cost=0.18 (0.141 to 0.219))"
    )


def test_close_scores_stay_apart():
    result = evaluate(np.arange(2000) >= 1997, 0.5 + np.arange(2000) * 1e-9, top=3)
    assert result.metrics["s"]["auc"].value == result.decision.precision == 1


def test_blank_scores_are_counted_and_never_selected():
    result = evaluate([0, 0, 1, 1, 0, 0], [None, float("nan"), 0.9, 0.8, 0.1, 0.2], top=2)
    [notice] = [each for each in result.notices if each.code == "blank_scores"]
    assert "blank in 2 of the rows" in notice.message
    assert (result.rows, result.metrics["s"]["auc"].value) == (4, 1)


@pytest.mark.parametrize("option", ["predicted", "scores"])
def test_the_worked_example_of_error_costs(option):
    frame = pl.DataFrame(dict(zip("ys", counted(8, 2, 20, 970), strict=True)))
    payoff = Payoff.errors(cost_fp=1, cost_fn=10)
    result = tenfold.evaluate(frame, target="y", payoff=payoff, **{option: ["s"]})
    assert result.metrics["s"]["accuracy"].value == pytest.approx(0.978)
    assert result.decision.cost.value == pytest.approx(0.04)
    assert result.metrics["baseline"]["cost"].value == pytest.approx(0.10)
    assert result.metrics["baseline"]["accuracy"].value == pytest.approx(0.99)


@pytest.mark.parametrize(
    ("share", "tp", "profit"), [(0.9, 2647, 218_025.25), (0.79, 2515, 216_671.33)]
)
def test_the_worked_example_of_campaign_profit(share, tp, profit):
    """The share is no whole number of the 5,545 rows, so the last rows carry part weights."""
    weights = [tp, 2702 - tp, share * 5545 - tp, 5545 * (1 - share) - (2702 - tp)]
    frame = pl.DataFrame({"y": [1, 1, 0, 0], "s": [1, 0, 1, 0], "w": np.array(weights)})
    payoff = Payoff.campaign(revenue=15, contact_cost=3, fixed_cost=5000, population=50_000)
    result = tenfold.evaluate(frame, target="y", predicted="s", weight="w", payoff=payoff)
    assert result.decision.profit.value == pytest.approx(profit, abs=0.01)


def test_sound_probabilities_are_cut_at_break_even_and_others_are_recalibrated():
    random = np.random.default_rng(0)
    chances = random.beta(1, 4, 20_000)
    actual, payoff = random.random(20_000) < chances, Payoff.campaign(revenue=10, contact_cost=3)
    sound = evaluate(actual, chances, payoff=payoff).decision
    assert sound.cutoff == 0.3
    assert sound.profit.value == pytest.approx((10 * actual - 3)[chances >= 0.3].sum())
    for distort in (np.sqrt, lambda p: 300 + 500 * p, lambda p: np.log(p) * 7):
        decision = evaluate(actual, distort(chances), payoff=payoff).decision
        assert distort(0.27) < decision.cutoff < distort(0.33)
        assert decision.profit.value == pytest.approx(sound.profit.value, rel=0.03)


def test_the_confusion_matrix_at_any_cutoff():
    result = evaluate([1, 1, 0, 1, 0], [700, 650, 650, 500, 400], cutoff=650)
    cells = result.confusion.filter(model="s").drop("model").rows()
    assert cells == [("0", "0", 1), ("0", "1", 1), ("1", "0", 1), ("1", "1", 2)]
    assert "log_loss" not in result.metrics["s"]
    assert (result.decision.cutoff, result.decision.cutoff_on) == (650, "score")


def test_numbers_are_measured_as_scikit_learn_does(simulate):
    frame = simulate(task="regression").with_columns(
        guess=100 + 12 * pl.col("x"), w=pl.col("z").abs()
    )
    found = tenfold.evaluate(frame, target="y", scores="guess", weight="w").metrics
    given = {"y_true": frame["y"], "y_pred": frame["guess"], "sample_weight": frame["w"]}
    assert found["guess"]["r2"].value == pytest.approx(oracle.r2_score(**given))
    assert found["guess"]["mae"].value == pytest.approx(oracle.mean_absolute_error(**given))
    assert found["baseline"]["r2"].value == pytest.approx(0, abs=1e-12)


def test_a_column_called_baseline_keeps_its_name(simulate):
    result = tenfold.evaluate(
        simulate().rename({"x": "baseline"}), target="y", scores=["baseline", "z"]
    )
    assert result.metrics["baseline"]["auc"].value > 0.7
    assert result.metrics["(baseline)"]["auc"].value == 0.5


def test_published_delong_figures(data):
    table = data / "predictions" / "aSAH.csv"
    result = tenfold.evaluate(
        table, target="outcome", positive="Poor", scores=["s100b", "wfns", "ndka"]
    )
    pair = result.differences.filter(a="wfns", b="s100b").row(0, named=True)
    assert (result.best, pair["test"]) == ("wfns", "delong")
    assert pair["p"] == pytest.approx(0.02717578, abs=5e-9)
    assert result.metrics["s100b"]["auc"].value == pytest.approx(0.731368563685637, abs=1e-14)
    assert result.metrics["ndka"]["auc"].low == pytest.approx(0.501244999, abs=5e-10)


def test_published_figures_for_two_classes(data):
    table = data / "predictions" / "two_class_example.csv"
    options = {"scores": "Class1", "predicted": "predicted"}
    found = tenfold.evaluate(table, target="truth", positive="Class1", **options).metrics
    assert found["Class1"]["auc"].value == pytest.approx(0.939313857, abs=5e-10)
    for name in options.values():
        assert found[name]["accuracy"].value == pytest.approx(0.838)
        assert found[name]["kappa"].value == pytest.approx(0.675, abs=5e-4)


def test_published_figures_for_four_classes(data):
    columns = {name: name for name in ("VF", "F", "M", "L")}
    table = data / "predictions" / "hpc_cv.csv"
    result = tenfold.evaluate(table, target="obs", probabilities=columns, fold="Resample")
    assert result.metrics["probabilities"]["precision"].value == pytest.approx(0.631, abs=5e-4)
    first = result.folds.filter(model="probabilities", fold="Fold01")
    assert first["auc"][0] == pytest.approx(0.813, abs=5e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--score, --predicted or --probability"),
        ({"scores": "region"}, "needs numbers"),
        ({"predicted": "x"}, "For numbers, use --score"),
        ({"predicted": "y"}, "its own prediction"),
        ({"probabilities": {"maybe": "x"}}, "Give CLASS=COLUMN"),
        ({"probabilities": {"yes": "x"}}, "not probabilities"),
        ({"scores": "x", "fold": "gappy"}, "Give every row its fold"),
    ],
    ids=str,
)
def test_wrong_predictions_are_explained(simulate, options, message):
    with pytest.raises(TenfoldError, match=message):
        tenfold.evaluate(simulate(), target="y", **options)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"metric": "profit"}, "give --revenue"),
        ({"metric": "cost"}, "give --cost-fp"),
        ({"metric": "mdl"}, "Only `compare`"),
        ({"predicted": np.ones(4)}, "names of columns"),
        ({"predicted": [np.ones(4)]}, "names of columns"),
        ({"payoff": Payoff.campaign(revenue="1,200")}, "digits and a decimal point"),
        ({"payoff": Payoff.campaign(revenue="$40")}, "digits and a decimal point"),
    ],
)
def test_a_likely_slip_gets_its_remedy(options, remedy):
    with pytest.raises(TenfoldError, match=remedy):
        evaluate([1, 1, 0, 0], [0.9, 0.2, 0.8, 0.1], **options)


def test_probabilities_win_a_tie_with_their_own_labels():
    chances = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    table = pl.DataFrame(chances, schema=list("abc")).with_columns(
        y=pl.Series(list("abc") * 20), label=np.array(list("abc"))[chances.argmax(axis=1)]
    )
    named = {name: name for name in "abc"}
    result = tenfold.evaluate(table, target="y", predicted="label", probabilities=named)
    assert result.best == "probabilities"
