import gc

import pytest
from polars.testing import assert_frame_equal

import tenfold
from tenfold import Payoff
from tenfold.evaluation.cross_fitting import HeldEvidence
from tenfold.evaluation.long.rows import Rows
from tenfold.evaluation.stakes import Stakes

CAMPAIGN = {"revenue": 10, "contact_cost": 3, "fixed_cost": 50}
BY_ROW = {"revenue": "value", "contact_cost": "postage"}
CLASSES = {"target": "kind", "probabilities": {name: name for name in "abc"}}
COSTS = {"a": {"b": 5, "c": 2}, "b": {"a": 1, "c": 1}, "c": {"a": 1, "b": 3}}
CASES = {
    "plain": {"scores": ["chance", "points", "grade"]},
    "labels": {"scores": "gappy", "predicted": "label", "weight": "weight"},
    "folds": {"scores": ["chance", "points"], "fold": "fold", "confidence": 0.6},
    "groups": {"scores": "chance", "group": "home", "cutoff": 0.3},
    "top": {"scores": ["grade", "chance"], "top": "10%", "weight": "weight"},
    "precision": {"scores": "points", "min_precision": 0.6},
    "recall": {"scores": "chance", "min_recall": 0.9, "payoff": Payoff.errors(cost_fn=2)},
    "campaign": {"scores": "chance", "payoff": Payoff.campaign(**CAMPAIGN)},
    "recalibrated": {"scores": "squared", "payoff": Payoff.campaign(**CAMPAIGN)},
    "budget": {"scores": "grade", "payoff": Payoff.campaign(**CAMPAIGN, budget=900, top=400)},
    "by row": {"scores": "points", "payoff": Payoff.campaign(**BY_ROW, budget=1500, top=1200)},
    "spend": {"scores": "chance", "payoff": Payoff.campaign(spend="spent", contact_cost=4)},
    "oversampled": {"scores": "chance", "base_rate": 0.05, "fold": "fold", "top": 100},
    "no campaign": {
        "scores": "chance",
        "payoff": Payoff.campaign(revenue=10, contact_cost=3, fixed_cost=1e6),
        "confidence": 0.7,
        "target_class": "no",
    },
    "classes": {**CLASSES, "predicted": "guess", "fold": "fold", "weight": "weight"},
    "cost matrix": {**CLASSES, "payoff": Payoff.matrix(COSTS), "confidence": 0.5},
    "numbers": {"target": "amount", "scores": "estimate", "fold": "fold", "weight": "weight"},
}
EXACT_DECISION = ("population", "cutoff", "cutoff_on", "share", "precision", "recall", "run")
BANDS = {"margin", "low", "high", "lift_low", "lift_high"}


@pytest.fixture(autouse=True)
def _no_cross_fitting(monkeypatch):
    """A long table's calibration and floors are read from all rows, at a nat for each knot."""
    fitted = property(lambda held: held.fitted.apply(held.probabilities))
    monkeypatch.setattr(HeldEvidence, "cross_fitted", fitted)
    monkeypatch.setattr(HeldEvidence, "unseen_loss", lambda held: held.loss(held.fitted) + 7)
    monkeypatch.setattr(
        Stakes, "_passed_unseen", lambda _, merits, prices, rule: merits >= rule.cutoff_for(prices)
    )


@pytest.mark.parametrize("case", CASES)
def test_a_table_in_parts_gives_the_figures_of_the_whole(predictions, in_parts, case):
    options = {"target": "bought", **CASES[case]}
    whole, parts = tenfold.evaluate(predictions, **options), in_parts(predictions, **options)
    assert (parts.rows, parts.best, parts.notices) == (whole.rows, whole.best, whole.notices)
    for model, metrics in whole.metrics.items():
        values = {name: each.value for name, each in parts.metrics[model].items()}
        expected = {name: each.value for name, each in metrics.items()}
        assert values == pytest.approx(expected, rel=1e-9, abs=1e-9, nan_ok=True), model
    for name, found in whole.metrics[whole.best].items():
        own = parts.metrics[whole.best][name]
        if name != "calibration_error" and found.high - found.low > 0.005:
            assert own.high - own.low == pytest.approx(found.high - found.low, rel=0.2), name
    if whole.decision:
        for name in EXACT_DECISION:
            assert getattr(parts.decision, name) == pytest.approx(getattr(whole.decision, name))
        if whole.decision.profit:
            assert parts.decision.profit.value == pytest.approx(whole.decision.profit.value)
        if whole.task == "binary":
            assert parts.selected_per_head == pytest.approx(whole.selected_per_head)
    tables = ["folds", "confusion", "per_class", *whole.curves.available]
    for name in tables + ["money"] * (whole.task == "binary"):
        frames = [getattr(each, name).drop(BANDS, strict=False) for each in (parts, whole)]
        assert_frame_equal(*frames, rel_tol=1e-8, abs_tol=1e-8)
    frames = [each.differences.select("a", "b", "value") for each in (parts, whole)]
    assert_frame_equal(*frames)
    assert parts.to_dict().keys() == whole.to_dict().keys()


def test_each_part_is_freed_without_a_search_for_cycles(predictions, in_parts):
    gc.collect()
    gc.disable()
    try:
        in_parts(predictions, target="bought", **CASES["campaign"])
        assert not [each for each in gc.get_objects() if type(each) is Rows]
    finally:
        gc.enable()
