"""Which differences between models are more than chance."""

import math
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError, suggestion
from tenfold.evaluation.measuring.layout import Layout
from tenfold.evaluation.measuring.scorecard import Scorecard, Scorecards, scorecards
from tenfold.evaluation.predictions import Predictions
from tenfold.metrics import METRICS, Difference, corrected_t, holm, paired_t
from tenfold.metrics.significance import sign_test

TESTS = ("corrected_t", "paired_t", "delong", "mcnemar", "paired_rows")
_OF_FOLDS = ("corrected_t", "paired_t")

_SCHEMA = pl.Schema(
    dict.fromkeys(("a", "b", "metric", "test"), pl.String())
    | dict.fromkeys(("value", "low", "high", "p"), pl.Float64())
)
# Below this, a fold's own RMSE, R² or F1 is a different quantity from the one being compared.
_SMALLEST_TELLING_FOLD = 5
_ROUNDING = 1e-12


class _Contender:
    """One model's figure on the metric being compared, and what the test needs of it."""

    def __init__(self, cards: Scorecards, card: Scorecard, metric: str, test: str) -> None:
        self.name, self.layout, self._metric, self._cards = card.model, card.layout, metric, cards
        self.value = card.value(metric)
        self.by_fold = self._by_fold(card) if test in _OF_FOLDS else None
        if test == "mcnemar":
            self.by_entry = card.pooled.choices.right
        elif test not in _OF_FOLDS:
            self.by_entry = card.figure(metric).influence()

    @property
    def standing(self) -> float:
        """Lowest for the best model."""
        if math.isnan(self.value):
            return math.inf
        return -self.value if METRICS[self._metric].higher_is_better else self.value

    def _by_fold(self, card: Scorecard) -> FloatArray | None:
        """The metric in each fold, or None if the folds are too small to have one."""
        layout = self.layout
        folds = list(layout.folds)
        if card.is_fold_mean(self._metric) and len(layout.ranked_folds) > 1:
            folds = layout.ranked_folds
        elif min(map(len, layout.folds.values())) < _SMALLEST_TELLING_FOLD:
            return None
        values = np.array([card.folds[fold].value(self._metric) for fold in folds])
        return None if np.isnan(values).any() else values

    @cached_property
    def pseudo_values(self) -> FloatArray:
        """Stand-ins for per-fold figures: the overall figure plus each fold's pull on it."""
        layout = self.layout
        influence = self._cards[self.name].figure(self._metric).influence()
        pulls = np.bincount(layout.predictions.folds, influence)[list(layout.folds)]
        return np.asarray(self.value + len(pulls) * (pulls - pulls.mean()))


def differences(predictions: Predictions, metric: str, *, test: str | None = None) -> pl.DataFrame:
    """Every pair of models, the better as `a`. `value` is a's figure minus b's."""
    cards, rows = scorecards(predictions), []
    if cards.able(metric):
        test = _choose_test(test, metric, cards)
        by_model = cards.map(partial(_Contender, cards, metric=metric, test=test), metric)
        contenders = sorted(by_model.values(), key=lambda contender: contender.standing)
        for a, b in combinations(contenders, 2):
            found = _compare(a, b, metric, test)
            rows.append((a.name, b.name, metric, test, found.value, found.low, found.high, found.p))
    frame = pl.DataFrame(rows, schema=_SCHEMA, orient="row")
    return frame.with_columns(p_adjusted=holm(frame["p"].to_numpy()))


def _compare(a: _Contender, b: _Contender, metric: str, test: str) -> Difference:
    layout = a.layout
    if test in _OF_FOLDS:
        if a.by_fold is None or b.by_fold is None:
            found = _by_folds(a.pseudo_values, b.pseudo_values, layout, test)
        else:
            found = _by_folds(a.by_fold, b.by_fold, layout, test)
    elif test == "mcnemar":
        gaps = a.by_entry - b.by_entry
        found = sign_test(gaps if metric == "accuracy" else -gaps)
    else:
        spread = layout.sampling.spread(a.by_entry - b.by_entry, student=test != "delong")
        found = Difference.of(a.value - b.value, spread)
    # Models that differ only by rounding can do so steadily enough to look significant.
    return replace(found, p=1.0) if abs(found.value) <= _ROUNDING * abs(a.value) else found


def _by_folds(a: FloatArray, b: FloatArray, layout: Layout, test: str) -> Difference:
    if test == "paired_t":
        return paired_t(a, b)
    overlap = layout.predictions.test_to_train
    assert overlap is not None
    return corrected_t(a, b, test_to_train=overlap)


def _choose_test(asked: str | None, metric: str, cards: Scorecards) -> str:
    default = next(
        test
        for test in ("corrected_t", "delong", "mcnemar", "paired_rows")
        if _lacking(test, metric, cards) is None
    )
    if asked is None:
        return default
    if asked not in TESTS:
        raise TenfoldError(f'There is no test "{asked}". {suggestion(asked, TESTS)}')
    if lacking := _lacking(asked, metric, cards):
        raise TenfoldError(f'The test "{asked}" needs {lacking}. Use "{default}" here.')
    return asked


def _lacking(test: str, metric: str, cards: Scorecards) -> str | None:
    """What the test needs and these predictions do not have."""
    layout = cards.layout
    if test in _OF_FOLDS and len(layout.folds) < 2:
        return "several folds"
    if test == "corrected_t" and layout.predictions.test_to_train is None:
        return "models that were trained anew for each fold"
    if test == "delong" and metric not in ("auc", "gain_score"):
        return f'--metric auc, not "{metric}"'
    if test == "mcnemar" and metric not in ("accuracy", "error"):
        return f'--metric accuracy or error, not "{metric}"'
    if test == "mcnemar" and layout.predictions.counts is not None:
        return "a table short enough to be measured row by row"
    if test == "mcnemar" and not _is_plain_count(cards):
        return "independent, unweighted rows that are each either right or wrong"
    return None


def _is_plain_count(cards: Scorecards) -> bool:
    if cards.layout.sampling.units is not None or np.ptp(cards.layout.weights):
        return False
    whole = cards.map(lambda card: np.isin(card.pooled.choices.right, (0, 1)).all(), "accuracy")
    return all(whole.values())
