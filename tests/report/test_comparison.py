import json
import re
import subprocess
import sys
from dataclasses import replace
from html import unescape

import numpy as np
import polars as pl
import pytest

import tenfold
from tenfold import Notice, Payoff, TenfoldError
from tenfold.evaluation.phrases import number

MOST_BYTES = 3_000_000


def embedded(page, name):
    return json.loads(re.search(rf'id="{name}">(.*?)</script>', page)[1])


def block(page, name):
    return unescape(page.split(f'id="block-{name}"')[1].split("</table>")[0])


def test_notices_that_could_change_the_decision_come_first(html, campaign):
    notices = (Notice("read_as_blank", "A few blanks."), Notice("any_new_code", "Look at this."))
    page = html(replace(campaign, notices=notices))
    assert page.index("Look at this.") < page.index('class="forecast"')
    assert page.index("A few blanks.") > page.index('<section id="data"')


def test_it_tells_what_went_in_and_how_to_repeat_it(html, campaign):
    section = unescape(html(campaign).split('<section id="data"')[1].split("</section>")[0])
    for told in (
        campaign.command,
        "customer_id",
        "region",
        f"Tenfold {tenfold.__version__}",
    ):
        assert told in section


def test_a_failed_learner_keeps_its_row(html, campaign):
    page = html(replace(campaign, failures={"network": "out of memory"}))
    assert "Failed: out of memory" in block(page, "leaderboard")


def test_the_final_set_and_description_lengths(html, compare):
    result = compare(final_share=0.2, metric="mdl")
    page = html(result)
    assert number(result.final_metrics["auc"].value) in block(page, "final_metrics")
    bits = result.description_lengths["logistic"].model_bits
    assert f">{bits:,.0f}<" in block(page, "description_lengths")


def test_differences_are_told_from_the_winner(html, campaign):
    shown = block(html(campaign), "differences")
    pair = campaign.differences.filter(a=campaign.best, b="baseline").row(0, named=True)
    assert pair["value"] < 0
    assert f"baseline</td><td>{number(pair['value'])} " in shown
    real = campaign.differences.filter(pl.col("p_adjusted") <= 0.05, a=campaign.best)
    assert shown.count("Real lead") == real.height


@pytest.mark.parametrize(
    "options",
    [
        {"split": "holdout"},
        {"split": "bootstrap", "repeats": 5},
        {"learners": ["baseline"]},
        {"top": "10%"},
        {"min_precision": 0.999, "payoff": Payoff.campaign(revenue=10, contact_cost=4)},
        {"base_rate": 0.02, "weight": "worth"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_any_kind_of_run_has_a_report(html, customers, options):
    result = tenfold.compare(customers, target="y", **{"learners": ["tree"], **options})
    assert result.recommendation[0] in unescape(html(result))


def test_no_row_of_a_small_table_is_in_the_file(html, simulate):
    table = simulate(60).with_columns(spent=np.random.default_rng(0).uniform(10, 90, 60).round(3))
    payoff = Payoff.campaign(spend="spent", contact_cost=15)
    result = tenfold.compare(table, target="y", split="loo", learners=["logistic"], payoff=payoff)
    page = html(result)
    assert [each for each in table["customer_id"] if each in page] == []
    assert "folds" not in embedded(page, "report-data")["tables"]
    curve = next(c for c in embedded(page, "whatif-terms")["curves"] if c["model"] == "logistic")
    steps = 60 * np.diff(curve["revenue"])
    assert not np.isclose(steps[:, None], table["spent"].to_numpy(), rtol=0, atol=1e-6).any()


def test_many_rows_and_models_make_no_large_file(html):
    random = np.random.default_rng(0)
    actual = random.random(20_000) < 0.2
    scores = {f"m{at}": 1 / (1 + np.exp(random.normal(2 - actual))) for at in range(16)}
    table = pl.DataFrame({"y": actual, **scores})
    page = html(tenfold.evaluate(table, target="y", scores=list(scores)))
    assert len(page.encode()) < MOST_BYTES
    assert len(set(embedded(page, "report-data")["tables"]["gain"]["model"])) == 11
    assert all(f"{name}</td>" in block(page, "leaderboard") for name in scores)


def test_a_confusion_matrix_keeps_the_largest_classes(html):
    labels = [f"class {at % 60}" for at in range(590)]
    page = html(
        tenfold.evaluate(pl.DataFrame({"y": labels, "p": labels}), target="y", predicted="p")
    )
    assert set(embedded(page, "report-data")["tables"]["confusion"]["actual"]) == set(labels[:50])


def test_a_place_that_cannot_be_written_is_refused(campaign, tmp_path):
    with pytest.raises(TenfoldError, match="not a regular file"):
        tenfold.write_report(campaign, tmp_path)


def test_the_report_does_not_import_altair():
    code = "import sys, tenfold.report; sys.exit('altair' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_notebook_shows_a_compact_summary(awkward):
    summary = awkward._repr_html_()
    assert awkward.recommendation[0] in unescape(summary)
    assert "logistic</td>" in summary
    assert not re.search("<img|</?script", summary)
    assert len(summary) < 10_000


def test_labels_that_win_do_not_hide_the_figures_of_scores(html, customers):
    result = tenfold.evaluate(
        customers.with_columns(said="y"), target="y", scores="x", predicted="said"
    )
    assert result.best == "said"
    assert "AUC" in block(html(result), "leaderboard")
