"""What a model remembers of its training rows, to compare later tables with. It holds no row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.cluster.one_thread import one_thread
from tenfold.metrics.estimate import Estimate
from tenfold.models.additive import Bins
from tenfold.models.forms import Form, settled
from tenfold.models.preparation import Preparation
from tenfold.models.reasons.spelling import DAY
from tenfold.models.schema import Column, Schema
from tenfold.tables import Target

_DECILES = np.arange(1, 10) / 10
_MOST_SORTED, _MOST_SCORED = 50_000, 5_000
# No model is in use for so long. Later dates are placeholders, such as 9999-12-31.
_LIFETIME = 30 * 365 * DAY


@dataclass(frozen=True)
class Spread:
    """The share of the rows in each bin of one slot."""

    bins: Bins
    shares: FloatArray

    @classmethod
    def of(cls, bins: Bins, rows: FloatArray, weights: FloatArray) -> Self:
        return cls(bins, np.bincount(bins.of(rows), weights, bins.count) / weights.sum())


@dataclass(frozen=True)
class Outlook:
    """What the comparison found on held-out rows."""

    metrics: tuple[str, ...]
    figures: FloatArray
    """For each of `metrics`, the value and the ends of its 95% interval."""
    gains: FloatArray | None
    """For two classes, rows of a depth, the gain there, and the ends of its interval."""
    population: float
    """The people that a profit is for."""
    share: float | None
    """The part of them that is selected."""

    def figure(self, name: str) -> Estimate:
        if name not in self.metrics:
            return Estimate(np.nan)
        return Estimate(*self.figures[self.metrics.index(name)].tolist())


@dataclass(frozen=True)
class Reference:
    rows: float
    """How many rows of equal weight would tell as much as the training rows."""
    columns: tuple[Spread, ...]
    """One for each column of the schema. A date's last two edges bound the dates still to come."""
    score: Spread
    """The model's scores of its own training rows."""
    scored_rows: float
    held_out: Spread | None = None
    """In the same bins, the scores of held-out rows, which overfitting has not stretched."""
    outlook: Outlook | None = None
    weight: str | None = None
    """The column that weighed the training rows."""
    preparation: Preparation | None = None
    """The leading steps of a recipe, with those that drop rows or find the outcome."""

    @classmethod
    def of(
        cls, target: Target, schema: Schema, form: Form, rows: FloatArray, weights: FloatArray
    ) -> Self:
        sample = rows[_some(len(rows), _MOST_SORTED)]
        columns = tuple(
            Spread.of(_bins(column, schema, rows, sample), rows, weights)
            for column in schema.columns
        )
        some = _some(len(rows), _MOST_SCORED)
        with one_thread():
            scores = score_slot(target, settled(form.predict(rows[some])))
        bins = Bins(0, np.zeros(0), len(target.classes))
        if target.task in ("binary", "regression"):
            bins = Bins(0, decile_edges(scores[:, 0]), 0)
        score = Spread.of(bins, scores, weights[some])
        return cls(effective_rows(weights), columns, score, effective_rows(weights[some]))


def score_slot(target: Target, answers: FloatArray) -> FloatArray:
    """One column: the probability of the positive class, the number, or the likeliest class."""
    if target.task in ("binary", "regression"):
        return answers[:, -1:]
    return np.asarray(answers.argmax(axis=1)[:, None], float)


def effective_rows(weights: FloatArray) -> float:
    """Kish's effective size of a weighted sample."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def decile_edges(values: FloatArray) -> FloatArray:
    """Round numbers that part the values as nearly into tenths as their ties allow."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) < 2:
        return np.zeros(0)
    below = counts.cumsum()[:-1] / counts.sum()
    places = np.unique(np.abs(below - _DECILES[:, None]).argmin(axis=1))
    return np.array([_roundest(*distinct[at : at + 2].tolist()) for at in places])


def _roundest(below: float, upto: float) -> float:
    """The number of fewest digits that is above one value and no more than the next."""
    middle = below / 2 + upto / 2
    rounded = (float(f"{each:.{digits}e}") for digits in range(16) for each in (upto, middle))
    return next((each for each in rounded if below < each <= upto), upto)


def _some(count: int, most: int) -> slice | np.ndarray:
    return slice(None) if count <= most else np.random.default_rng(0).choice(count, most, False)


def _bins(column: Column, schema: Schema, rows: FloatArray, sample: FloatArray) -> Bins:
    slot = schema.first_slots[column.name]
    if column.kind == "category":
        return Bins(slot, np.zeros(0), int(schema.levels[slot]))
    if column.kind != "date" or np.isnan(last := np.fmax.reduce(rows[:, slot])):
        return Bins(slot, decile_edges(sample[:, slot]), 0)
    days = np.append(decile_edges(sample[:, slot] // DAY), last // DAY + 1)
    return Bins(slot, np.append(np.ceil(days) * DAY, days[-1] * DAY + _LIFETIME), 0)
