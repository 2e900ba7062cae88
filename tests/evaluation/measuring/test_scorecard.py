import gc
import weakref
from dataclasses import replace

import pytest

from tenfold.evaluation import predictions as predictions_module
from tenfold.evaluation.measuring import Curves, differences, fold_report, measure, scorecard


def everything(predictions):
    curves = Curves(predictions, 0)
    tables = [getattr(curves, name) for name in curves.available]
    tables += [fold_report(predictions), differences(predictions, "auc")]
    return repr([measure(predictions, seed=0), *(each.rows() for each in tables)])


@pytest.mark.parametrize("kept", [0, 400])
def test_neither_threads_nor_what_is_kept_change_a_figure(resampled, monkeypatch, kept):
    predictions = resampled(300)
    expected = everything(predictions)
    monkeypatch.setattr(predictions_module, "_WORTH_THREADS", 0)
    monkeypatch.setattr(scorecard, "_MOST_ENTRIES_KEPT", kept)
    assert everything(replace(predictions, threads=3)) == expected


def test_scorecards_go_with_their_predictions(simulated):
    predictions = simulated()
    measure(predictions, seed=0)
    table = weakref.ref(scorecard.scorecards(predictions)["good"].pooled.ranked.table)
    gc.disable()
    try:
        assert table() is not None
        del predictions
        assert table() is None
    finally:
        gc.enable()
