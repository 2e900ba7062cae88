"""Each column and the score of a new table, against those of the training table."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.evaluation.monitoring.stability import Shares
from tenfold.models.model import Model
from tenfold.models.reference import Reference, Spread, effective_rows, score_slot
from tenfold.models.schema import BLANK_CODE, Column
from tenfold.models.transforms.rolling import Gather

Status: TypeAlias = Literal["stable", "shifted", "moved on", "selected", "ignored", "alert"]

BLANK, UNSEEN, OTHERS = "(blank)", "(unseen)", "(all others)"
# Of tables of unchanged customers, one in 500 passes this by chance in any of its columns.
_FALSE_ALARMS = 0.002
_NOTABLE_PSI = 0.1
_ALWAYS_APART, _ROWS_TO_BE_APART = 10, 20
_LATER_BIN, _LAST_NUMBER_BIN = -3, -2


@dataclass(frozen=True)
class Drift:
    name: str
    kind: str
    shares: Shares
    judged: Shares
    """The same, with differences that are to be expected pooled away."""
    status: Status = "stable"
    has_moved_on: bool = False

    def share(self, label: str) -> tuple[float, float]:
        """Of blanks or of unseen categories: in training, and now."""
        shares = self.shares
        if label not in shares.labels:
            return 0.0, 0.0
        at = shares.labels.index(label)
        return float(shares.before[at]), float(shares.now[at])

    @property
    def largest_change(self) -> tuple[str, float, float]:
        """The bin that adds most to the index, with its share in training and now."""
        shares = self.judged if self.status == "alert" else self.shares
        lost = np.isin(shares.labels, [BLANK, UNSEEN]) & (shares.now > shares.before)
        # Where every bin has shrunk to feed the blanks, the blanks are the news.
        terms = shares.terms * np.where(lost, 2, 1)
        at = int(terms.argmax())
        return shares.labels[at], float(shares.before[at]), float(shares.now[at])


@dataclass(frozen=True)
class Alarm:
    max_psi: float
    tests: int

    def is_beyond_chance(self, shares: Shares) -> bool:
        return shares.p < _FALSE_ALARMS / self.tests

    def rings(self, shares: Shares) -> bool:
        return shares.psi > self.max_psi and self.is_beyond_chance(shares)

    def judge(self, drift: Drift) -> Drift:
        status: Status = "stable"
        if self.rings(drift.judged):
            status = "alert"
        elif drift.has_moved_on and self.is_beyond_chance(drift.shares):
            status = "moved on"
        elif drift.shares.psi > _NOTABLE_PSI and self.is_beyond_chance(drift.shares):
            status = "shifted"
        return replace(drift, status=status)

    def excuse_selection(self, drift: Drift) -> Drift:
        """Rows that the model has picked differ from the rest by design, but not by lost values."""
        values = ~np.isin(drift.shares.labels, [BLANK, UNSEEN])
        judged = drift.shares.pooled(values, "any known value")
        if self.rings(judged):
            return replace(drift, judged=judged, status="alert")
        return drift if drift.status == "stable" else replace(drift, status="selected")


def column_drift(
    column: Column, spread: Spread, reference: Reference, rows: FloatArray, weights: FloatArray
) -> Drift:
    now = Spread.of(spread.bins, rows, weights).shares
    sizes = reference.rows, effective_rows(weights)
    if column.kind == "category":
        shares = Shares((BLANK, *column.labels, UNSEEN), spread.shares, now, *sizes)
        shares = _with_rare_pooled(shares, column.unusable_share - spread.shares[BLANK_CODE])
        return Drift(column.name, column.kind, shares, shares)
    shares = Shares(_ranges(spread.bins.edges, column.kind == "date"), spread.shares, now, *sizes)
    if column.kind == "date" and len(spread.bins.edges) and _has_later_dates(shares):
        return Drift(
            column.name, column.kind, shares, _ageless(shares, _LATER_BIN), has_moved_on=True
        )
    if column.name in _ages(reference) and shares.psi > _NOTABLE_PSI:
        ageless = _ageless(shares, _LAST_NUMBER_BIN)
        return Drift(column.name, column.kind, shares, ageless, has_moved_on=True)
    return Drift(column.name, column.kind, shares, shares)


def score_drift(
    model: Model, reference: Reference, answers: FloatArray, weights: FloatArray
) -> Drift:
    """Against the scores of the training rows or of held-out rows, whichever are nearer."""
    bins, task = reference.score.bins, model.target.task
    now = Spread.of(bins, score_slot(model.target, answers), weights).shares
    labels = (*model.target.classes, UNSEEN) if bins.levels else _ranges(bins.edges, False)
    # Fold models differ from the final one, so their many scores are no surer a guide.
    candidates = [
        Shares(labels, each.shares, now, reference.scored_rows, effective_rows(weights))
        for each in (reference.score, reference.held_out)
        if each is not None
    ]
    shares = min(candidates, key=lambda each: each.psi)
    name = {"binary": "probability", "segments": "segment"}.get(task, "prediction")
    return Drift(name, "score", shares, shares)


def _with_rare_pooled(shares: Shares, expected_unseen: float) -> Shares:
    """Rare categories as one. New ones may take the place of those that were seen only once."""
    is_known = np.ones(len(shares.labels), bool)
    is_known[[BLANK_CODE, -1]] = False
    before = shares.before.copy()
    rare = is_known & (before * min(shares.rows_before, shares.rows_now) < _ROWS_TO_BE_APART)
    commonest = np.argsort(-before * is_known, kind="stable")[:_ALWAYS_APART]
    rare[commonest[before[commonest] * shares.rows_before > 1.5]] = False
    if (room := before[rare].sum()) > 0:
        before[-1] = np.clip(expected_unseen, 0, min(shares.now[-1], room))
        before[rare] *= 1 - before[-1] / room
    return replace(shares, before=before).pooled(rare, OTHERS)


def _has_later_dates(shares: Shares) -> bool:
    """Whether more dates follow the last of training than a second sample would show."""
    later = shares.now[_LATER_BIN]
    return bool(later * shares.rows_before > 10 and later * shares.rows_now > 1.5)


def _ages(reference: Reference) -> set[str]:
    """The columns of a roll-up that count days, and so grow as its log does."""
    transforms = reference.preparation.transforms if reference.preparation else ()
    rolled = (each for each in transforms if isinstance(each, Gather) and not each.history_days)
    return {m.name for each in rolled for m in each.measures if m.summary in ("tenure", "recency")}


def _ageless(shares: Shares, latest: int) -> Shares:
    """Time moves dates later. It does not add early ones, blanks or placeholders."""
    explained = np.ones(len(shares.labels), bool)
    earlier = slice(latest - 1)
    explained[earlier] = shares.now.cumsum()[earlier] <= shares.before.cumsum()[earlier]
    explained[latest + 1 :] = False
    return shares.pooled(explained, "the rest")


def _ranges(edges: FloatArray, are_dates: bool) -> tuple[str, ...]:
    if not len(edges):
        return "any value", BLANK
    if are_dates:
        ends = np.datetime_as_string(edges.astype("datetime64[s]"), "D").tolist()
    else:
        ends = [f"{edge:z,.12g}" for edge in edges]
    between = (f"{low} to <{high}" for low, high in pairwise(ends))
    return f"<{ends[0]}", *between, f"≥{ends[-1]}", BLANK
