"""The page's payoff arithmetic, against Python's."""

import shlex
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import tenfold
from tenfold import Payoff
from tenfold.cli import main
from tenfold.evaluation.phrases import money, number, percent

GIVEN = Payoff.campaign(revenue=10, contact_cost=4, fixed_cost=500, population=20_000)
STEP = 0.005
"""The page's curves have a point at least this often."""


def enter(page, **inputs):
    for name, value in inputs.items():
        page.fill(f'#whatif [name="{name}"]', str(value))


def text(page, name):
    return page.inner_text(f'output[name="{name}"]')


def value(page, name):
    return float(text(page, name).replace(",", ""))


def at(table, share, model):
    return table.filter((pl.col("share") - share).abs() < 1e-9, model=model).row(0, named=True)


@pytest.fixture
def show(show):
    """Only the first chart belongs to the controls."""
    return partial(show, until="[data-drawn]")


@pytest.fixture
def run_command(customers, tmp_path, monkeypatch):
    """Runs the command that the page shows, and gives the share of the rows that it selects."""

    def run_command(page, result):
        monkeypatch.chdir(tmp_path)
        result.model.save("model.tenfold")
        customers.write_csv("table.csv")
        words = shlex.split(page.inner_text(".command code").replace("TABLE", "table.csv"))
        assert main(words[1:]) == 0
        return pl.read_csv("contacts.csv")["selected"].mean()

    return run_command


def test_it_opens_on_the_recommendation_and_returns_to_it(show, compare):
    result = compare(GIVEN)
    page, decision = show(result), result.decision
    forecast = page.inner_text(".forecast")
    for _ in range(2):
        expect(page.locator('[name="contacts"]')).to_have_text(f"{decision.contacts:,}")
        assert value(page, "tp") == decision.responses
        assert text(page, "cutoff") == number(decision.cutoff)
        assert text(page, "amount") == money(result.metrics[result.best]["profit"].value)
        expect(page.locator("#plot-profit").get_by_text("forecast")).to_be_visible()
        expect(page.locator("#plot-profit .mark-area path")).to_be_visible()
        enter(page, revenue=25)
        expect(page.locator("#block-profit h3")).to_contain_text("What if")
        expect(page.locator("#plot-profit").get_by_text("forecast")).to_have_count(0)
        expect(page.locator("#plot-profit .mark-area path")).to_be_hidden()
        assert page.inner_text(".forecast") == forecast
        page.click('[type="reset"]')


@pytest.mark.parametrize("given", [GIVEN, replace(GIVEN, success_rate=0.8), None])
def test_new_prices_give_the_figures_of_a_new_comparison(show, compare, given):
    inputs = {"revenue": 17.5, "contact_cost": 9, "fixed_cost": 1200, "population": 30_000}
    page, again = show(compare(given)), compare(replace(given or GIVEN, **inputs))
    enter(page, **inputs)
    assert value(page, "contacts") == pytest.approx(again.decision.contacts, abs=STEP * 30_000)
    assert text(page, "cutoff") == number(again.decision.cutoff)

    enter(page, depth=35)
    point = at(again.profit, 0.35, again.best)
    positives = round(30_000 * again.predictions.actual.mean())
    tp = round(30_000 * point["positives"])
    counts = [value(page, name) for name in ("tp", "fp", "fn", "tn")]
    assert counts == [tp, 10_500 - tp, positives - tp, 19_500 - positives + tp]
    assert text(page, "amount") == money(point["profit"])
    assert text(page, "cutoff") == number(point["cutoff"])
    expect(page.locator("#block-profit .legend data").first).to_have_text(money(point["profit"]))

    with page.expect_download() as download:
        page.click('[data-download="profit"]')
    both = pl.read_csv(download.value.path()).join(again.profit, on=["model", "share"])
    assert both.height == again.profit.height
    assert np.allclose(both["profit"], both["profit_right"])


def test_a_budget_ends_the_list(show, compare, run_command):
    result, again = compare(GIVEN), compare(replace(GIVEN, budget=8003))
    page = show(result)
    enter(page, budget=8003)
    assert text(page, "amount") == money(again.metrics[again.best]["profit"].value)
    enter(page, depth=90)
    assert value(page, "contacts") == again.decision.contacts == 2000
    enter(page, population=1000, fixed_cost=0, budget=400)
    assert run_command(page, result) == 0.1


def test_the_command_makes_the_list_on_the_page(show, compare, customers, run_command):
    result = compare(replace(GIVEN, population=1000, fixed_cost=0, budget=400))
    page = show(result)
    assert run_command(page, result) == 0.1
    enter(page, budget="", revenue=20)
    chances = result.model.score(customers)["probability"]
    assert run_command(page, result) == (chances >= 4 / 20).mean()
    for depth in (12.5, 95):
        enter(page, depth=depth)
        assert run_command(page, result) == depth / 100


def test_error_costs(show, compare, run_command):
    result = compare(Payoff.errors(cost_fp=1, cost_fn=1))
    page, again = show(result), compare(Payoff.errors(cost_fp=2, cost_fn=7))
    enter(page, cost_fp=2, cost_fn=7)
    assert value(page, "contacts") == pytest.approx(again.decision.contacts, abs=STEP * 1000)
    assert text(page, "cutoff") == number(2 / 9)
    enter(page, depth=40)
    assert text(page, "amount") == number((2 * value(page, "fp") + 7 * value(page, "fn")) / 1000)
    assert run_command(page, result) == 0.4


@pytest.mark.parametrize(
    ("payoff", "offered"),
    [
        (replace(GIVEN, revenue="worth"), "contact_cost fixed_cost population budget"),
        (replace(GIVEN, revenue=None, spend="worth"), "contact_cost fixed_cost population budget"),
        (replace(GIVEN, contact_cost="postage"), "fixed_cost population"),
        (Payoff.errors(cost_fp="postage", cost_fn=5), ""),
        (Payoff.matrix({"no": {"no": 0.5, "yes": 2}, "yes": {"no": 6, "yes": 1}}), ""),
    ],
    ids=["revenue", "spend", "contact cost", "error cost", "matrix"],
)
def test_only_inputs_that_keep_the_order_are_offered(show, compare, run_command, payoff, offered):
    result = compare(payoff)
    page, metric = show(result), result.stakes.terms.money
    names = page.locator(".inputs input").evaluate_all("all => all.map(input => input.name)")
    assert names == offered.split()
    spell = money if metric == "profit" else number
    assert text(page, "amount") == spell(result.metrics[result.best][metric].value)
    enter(page, depth=97)
    assert run_command(page, result) == 0.97


def test_a_new_contact_cost_beside_revenues_by_row(show, compare):
    given = replace(GIVEN, revenue="worth")
    page, again = show(compare(given)), compare(replace(given, contact_cost=6))
    enter(page, contact_cost=6)
    assert value(page, "contacts") == pytest.approx(again.decision.contacts, rel=0.03)
    assert value(page, "amount") == pytest.approx(again.decision.profit.value, rel=0.03)


def test_scores_of_another_tool_are_cut_at_the_peak(show, customers):
    page = show(tenfold.evaluate(customers, target="y", scores=["x"]))
    expect(page.locator("#block-profit")).to_be_hidden()
    enter(page, revenue=10, contact_cost=4, fixed_cost=500, population=20_000)
    curve = tenfold.evaluate(customers, target="y", scores=["x"], payoff=GIVEN).profit
    assert text(page, "amount") == money(curve["profit"].max())
    expect(page.locator("#plot-profit svg")).to_be_visible()
    expect(page.locator(".command")).to_be_hidden()


def test_a_campaign_that_cannot_pay(show, compare):
    page = show(compare(replace(GIVEN, revenue=3)))
    assert page.inner_text("h1").startswith("Do not run this campaign")
    assert (text(page, "contacts"), text(page, "amount")) == ("0", "0")
    expect(page.locator(".command")).to_be_hidden()
    enter(page, revenue=10)
    assert value(page, "amount") > 0
    enter(page, fixed_cost=10**7)
    assert value(page, "contacts") == 0


def test_controls_have_labels_work_by_keyboard_and_name_a_bad_value(show, compare):
    page = show(compare(GIVEN))
    page.get_by_label("Budget for contacts").focus()
    for key in ("Tab", "End"):
        page.keyboard.press(key)
    assert value(page, "contacts") == 20_000
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert value(page, "contacts") == compare(GIVEN).decision.contacts
    page.get_by_label("Cost per contact").fill("-1")
    assert page.inner_text(".status") == "Cost per contact: give a number, 0 or more."
    assert text(page, "amount") == "–"


@pytest.mark.parametrize("top", ["10.05%", "10.25%"])
def test_the_page_rounds_as_python_does(show, compare, top):
    result = compare(GIVEN, top=top)
    assert text(show(result), "share") == percent(result.decision.share)
