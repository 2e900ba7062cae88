"""The report in a real browser."""

import csv

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import tenfold
from tenfold import Payoff

RANKING = {"gain", "lift", "roc", "precision_recall", "cost_curve"}
ALWAYS = {"standings", "importance", "effects_0", "tree"}


def drawn(page):
    """The charts' names, once each is seen to have marks."""
    plots = page.locator(".plot").evaluate_all(
        "plots => plots.map(p => [p.id, p.querySelectorAll('.role-mark path').length, p.innerHTML])"
    )
    assert [name for name, marks, markup in plots if not marks or "NaN" in markup] == []
    return {name.removeprefix("plot-") for name, _, _ in plots}


def downloaded(page, name):
    with page.expect_download() as download:
        page.click(f'[data-download="{name}"]')
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def legend(page, name):
    buttons = page.locator(f"#block-{name} .legend button").all()
    return {each.get_attribute("title"): each.locator("data").inner_text() for each in buttons}


def test_a_campaign_leads_with_the_decision_and_draws_every_chart(show, campaign):
    page = show(campaign)
    assert drawn(page) >= RANKING | ALWAYS | {"profit", "calibration", "confusion", "responders_0"}
    assert page.inner_text("h1") == campaign.recommendation[0]
    for part in (".forecast", "#plot-profit"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("task", "learner", "own"),
    [
        ("multiclass", "logistic", {"overall_gain", "calibration", "confusion"}),
        ("regression", "linear", {"actual_against_predicted", "residuals"}),
    ],
)
def test_other_tasks_get_their_own_views(show, simulate, task, learner, own):
    options = {"learners": [learner, "tree"], "folds": 3, "learning_curve": True}
    page = show(tenfold.compare(simulate(task=task), target="y", **options))
    names = drawn(page)
    assert names >= own | ALWAYS | {"learning_curve"}
    assert not names & RANKING
    expect(page.locator("#whatif")).to_have_count(0)


def test_labels_alone_get_no_curves(show, customers):
    table = customers.with_columns(
        said=pl.when(pl.col("x") > 0).then(pl.lit("yes")).otherwise(pl.lit("no"))
    )
    page = show(tenfold.evaluate(table, target="y", predicted=["said"]))
    assert drawn(page) == {"standings", "confusion", "profit"}
    expect(page.locator(".command")).to_be_hidden()


def test_the_legend_reads_every_model_at_the_pointer_and_by_keyboard(show, campaign):
    def gains(share):
        rows = campaign.gains.filter((pl.col("share") - share).abs() < 1e-9)
        return dict(rows.select("model", 100 * pl.col("gain")).rows())

    def read():
        return {model: float(text[:-1]) for model, text in legend(page, "gain").items()}

    page = show(campaign)
    plot = page.locator("#plot-gain")
    plot.scroll_into_view_if_needed()
    frame = plot.locator("path.background").first.bounding_box()
    page.mouse.move(frame["x"] + 0.3 * frame["width"], frame["y"] + 50)
    assert read() == pytest.approx(gains(0.3), abs=0.6)
    for key in ["ArrowRight"] * 40 + ["ArrowLeft"] * 5:
        plot.press(key)
    assert read() == pytest.approx(gains(0.9), abs=0.051)

    band = plot.locator(".mark-area path")
    before = band.get_attribute("fill")
    page.locator("#block-gain .legend button").nth(1).press("Enter")
    expect(band).not_to_have_attribute("fill", before)


def test_every_chart_and_table_has_a_sentence_and_a_download(show, campaign):
    page = show(campaign)
    for block in page.locator("[id^=block-]").all():
        assert block.locator(".reading").inner_text().endswith(".")
        assert block.locator("[data-download]").count() == 1
    rows = downloaded(page, "deciles")
    assert [float(row["cutoff"]) for row in rows] == campaign.deciles["cutoff"].to_list()
    assert [float(row["gain"]) for row in rows] == pytest.approx(campaign.deciles["gain"], 1e-5)


def test_names_and_values_stay_text(show, awkward, awkward_texts):
    page = show(awkward)
    assert drawn(page) >= RANKING | ALWAYS
    shown = page.inner_text("main")
    assert [text for text in awkward_texts if text not in shown] == []
    assert "a.b[0]" in page.locator("#plot-importance text").all_text_contents()
    page.locator("#plot-confusion .mark-rect path").last.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text("<img src=x")
    expect(page.locator("img")).to_have_count(0)
    assert "'=1+1" in [row["column"] for row in downloaded(page, "importance")]


def test_model_names_stay_text(show, customers, awkward_texts):
    names = [*awkward_texts, "__proto__", "constructor", 'say "hi"\\']
    noise = np.random.default_rng(0).normal(size=(len(names), customers.height))
    scores = [customers["x"].alias(name) + each for name, each in zip(names, noise, strict=True)]
    table = pl.DataFrame([customers["y"], *scores])
    payoff = Payoff.errors(cost_fp=1, cost_fn=2)
    page = show(tenfold.evaluate(table, target="y", scores=names, payoff=payoff))
    assert drawn(page) >= RANKING | {"cost"}
    assert set(legend(page, "cost")) == {*names, "baseline"}
    assert page.locator("#plot-lift .mark-line path").count() == len(names) + 1


def test_charts_follow_the_window_down_to_a_phone(show, campaign):
    page = show(campaign)
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function("() => document.querySelector('#plot-gain svg').clientWidth < 320")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_description_lengths_are_drawn_without_intervals(show, compare):
    page = show(compare(metric="mdl"))
    assert "interval" not in page.inner_text("#block-standings")


def test_a_baseline_that_wins_is_in_focus(show, customers):
    noise = customers.select("y", luck=np.random.default_rng(0).normal(size=customers.height))
    result = tenfold.compare(noise, target="y", learners=["neighbors:k=3"], metric="mdl", folds=3)
    assert result.best == "baseline"
    assert next(iter(legend(show(result), "gain"))) == "baseline"


def test_the_whole_tree_fits_a_small_laptop(show, campaign):
    page = show(campaign)
    page.set_viewport_size({"width": 900, "height": 700})
    assert page.locator("#plot-tree").evaluate("plot => plot.scrollWidth <= plot.clientWidth")
