import json

import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import TenfoldError

HISTORIES = [["tea", ["jam", "Crème"], "bun"], ["tea", "jam"], ["jam", "tea"], ["14", "143"]]


def cells(page, column):
    return page.locator(f"tbody td:nth-child({column})").all_inner_texts()


def basket_rules(antecedents, consequents, **figures):
    usual = {"count": 2, "support": 0.5, "confidence": 1.0, "lift": 2.0}
    frame = pl.DataFrame({"antecedent": antecedents, "consequent": consequents})
    return frame.with_columns(**{**usual, **figures})


def test_rules_are_searched_sorted_and_drawn(show):
    rules = tenfold.sequences(HISTORIES, min_count=1, rules=True)
    page = show(rules)
    assert page.inner_text("h1") == f"What comes next: {rules.height} sequence rules in 4 histories"
    assert len(cells(page, 1)) == rules.height
    assert (
        page.locator("#plot-rule_graph .mark-symbol").last.locator("path").count() == rules.height
    )
    spots = rules.n_unique(["support", "confidence"])
    assert page.locator("#plot-support_confidence .mark-symbol path").count() == spots
    page.click("th:has-text('Lift')")
    assert list(map(float, cells(page, 6))) == pytest.approx(sorted(rules["lift"])[::-1], rel=0.01)
    page.fill("#search", "CREME tea")
    page.select_option("#side", label="under After")
    assert sorted(cells(page, 1)) == ["{tea} → {Crème, jam}", "{tea} → {Crème}"]
    page.select_option("#side", label="under Then")
    page.fill("#search", "14")
    assert page.inner_text("#matches") == f"0 of {rules.height} match"


def test_items_stay_text_and_a_phone_needs_no_sideways_scrolling(show, awkward_texts):
    lists = [[text] for text in awkward_texts]
    page = show(basket_rules(lists, lists[::-1], conviction=float("inf"), p=3e-320))
    assert all(text in cell for text, cell in zip(awkward_texts, cells(page, 1), strict=True))
    assert set(cells(page, 7)) == {"∞"}
    assert set(cells(page, 8)) == {"3.0e-320"}
    assert awkward_texts[1] in page.text_content("#plot-rule_graph")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_many_rules_make_a_small_page_that_keeps_the_best(show, tmp_path):
    random, rows = np.random.default_rng(0), 200_000
    items = pl.int_range(rows, eager=True).reshape((-1, 1)).arr.to_list()
    figures = {name: random.uniform(0.01, 1, rows) for name in ("support", "confidence", "lift")}
    page = show(basket_rules(items, items, **figures))
    assert (tmp_path / "report.html").stat().st_size < 2_500_000
    assert "10,000 of the 200,000 rules" in page.inner_text("#block-patterns h3")
    page.click("#more")
    assert len(cells(page, 1)) == 200
    for values in figures.values():
        page.fill("#search", str(values.argmax()))
        assert cells(page, 1) == [f"{{{values.argmax()}}}"]
    tables = json.loads(page.text_content("#report-data"))["tables"]
    assert sum(tables["support_confidence"]["rules"]) == rows


@pytest.mark.parametrize("noun", ["itemsets", "sequences"])
def test_patterns_that_are_no_rules(show, noun):
    frame = pl.DataFrame({"items": [["a"], ["a", "b"]], "count": [2, 1], "support": [1.0, 0.5]})
    if noun == "sequences":
        frame = tenfold.sequences([["a", "b"], ["a"]])
    page = show(frame)
    assert f": {frame.height} {noun} in 2 " in page.inner_text("h1")
    assert cells(page, 3)[:2] == ["100%", "50.0%"]
    assert page.locator("#plot-most_frequent .mark-rect path").count() == 1


def test_an_empty_table(show):
    page = show(tenfold.sequences([["a"]], rules=True))
    assert page.inner_text("h1") == "No sequence rule meets the conditions"


@pytest.mark.parametrize("columns", [{"a": [1]}, {"items": ["a"], "count": [1], "support": [1.0]}])
def test_other_frames_are_refused(columns, tmp_path):
    with pytest.raises(TenfoldError, match="not a table of patterns"):
        tenfold.write_report(pl.DataFrame(columns), tmp_path / "report.html")
    assert list(tmp_path.iterdir()) == []


def test_the_charts_stand_alone(tmp_path):
    rules, patterns = (tenfold.sequences(HISTORIES, rules=rules) for rules in (True, False))
    charts = tenfold.charts
    for chart in (
        charts.support_confidence(rules),
        charts.rule_graph(rules),
        charts.most_frequent(patterns),
    ):
        chart.save(tmp_path / "chart.svg")
        assert chart.to_dict()["title"] in (tmp_path / "chart.svg").read_text("utf-8")
    with pytest.raises(TenfoldError, match="needs rules"):
        charts.rule_graph(patterns)
