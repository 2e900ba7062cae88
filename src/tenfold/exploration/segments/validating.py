"""The segments, found afresh without each fold and tested on it."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.exploration.segments.agreement import adjusted_rand, counterparts, silhouettes
from tenfold.exploration.segments.choosing import STARTS
from tenfold.exploration.segments.clustering import Clustering
from tenfold.learners.clustering.components import densities_of, fit
from tenfold.learners.clustering.restarts import as_memberships
from tenfold.metrics import Estimate
from tenfold.metrics.distributions import critical_value
from tenfold.metrics.intervals import symmetric

_RANGES = {
    "stability": (-1, 1),
    "silhouette": (-1, 1),
    "case_likelihood": (0, 1),
    "log_likelihood": (-math.inf, math.inf),
    "log_lift": (-math.inf, math.inf),
}
_SILHOUETTE_ROWS = 1000
_FEWEST_HELD_OUT = 5


@dataclass(frozen=True)
class Fold:
    """One fold's figures, and what each segment's are added up from."""

    figures: dict[str, float]
    segments: IntArray
    """Of each held-out row, by the final model."""
    claimed: BoolArray
    """Segments by held-out rows: whether the fold's counterpart of the segment takes the row."""
    silhouettes: FloatArray
    case_likelihoods: FloatArray


def cross_validate(clustering: Clustering, folds: int, seed: int) -> list[Fold]:
    """The sample is in random order, so its rows are dealt out in turn."""
    rows = len(clustering.searched)
    folds = max(2, min(folds, rows // _FEWEST_HELD_OUT))
    parts = np.arange(rows) % folds
    # Each fold has starts of its own, so that a lucky start does not pass for stability.
    return [_fold(clustering, parts == part, seed + STARTS * (part + 1)) for part in range(folds)]


def _fold(clustering: Clustering, held: BoolArray, seed: int) -> Fold:
    cloud, segments = clustering.searched, clustering.searched_labels
    count, method = clustering.count, clustering.method
    training, tested = cloud.take(~held), cloud.take(held)
    components = fit(training, count, method, seed=seed, starts=STARTS)
    known, labels = components.labels(training), components.labels(tested)
    few = slice(_SILHOUETTE_ROWS)
    widths = silhouettes(tested.points, labels, training.points[few], known[few])
    chances = components.memberships(tested)[0].max(axis=0)
    # Centres have no density, so they are measured by that of their segments.
    density = components if method == "mixture" else densities_of(training, as_memberships(known))
    likelihood = density.memberships(tested)[1]
    undivided = densities_of(training, np.ones((1, len(training)))).memberships(tested)[1]
    figures = {
        "rows": len(tested),
        "stability": adjusted_rand(segments[held], labels) if count > 1 else math.nan,
        "silhouette": float(widths.mean()),
        "case_likelihood": float(chances.mean()),
        "log_likelihood": likelihood,
        "log_lift": likelihood - undivided,
    }
    matches = np.full(count, -1)
    found = counterparts(segments[~held], known)
    matches[: len(found)] = found
    return Fold(figures, segments[held], matches[:, None] == labels, widths, chances)


def fold_table(folds: list[Fold]) -> pl.DataFrame:
    return pl.DataFrame([{"fold": at, **each.figures} for at, each in enumerate(folds, start=1)])


def estimates(table: pl.DataFrame) -> dict[str, Estimate]:
    """Means over the folds. As training rows overlap, the intervals are the corrected t's."""
    folds = table.height
    factor = critical_value(folds - 1) * math.sqrt(1 / folds + 1 / (folds - 1))
    columns = {name: table[name].to_numpy() for name in _RANGES}
    return {
        name: symmetric(float(values.mean()), factor * float(values.std(ddof=1)), *_RANGES[name])
        for name, values in columns.items()
    }


@np.errstate(invalid="ignore")
def by_segment(folds: list[Fold], count: int) -> dict[str, FloatArray]:
    """A segment's stability is the Jaccard index of its rows and those its counterparts take."""
    own = np.arange(count)[:, None] == np.concatenate([each.segments for each in folds])
    claimed = np.hstack([each.claimed for each in folds])
    overlap = (own & claimed).sum(axis=1) / (own | claimed).sum(axis=1)
    sizes = own.sum(axis=1)
    return {
        "stability": overlap if count > 1 else np.full(1, np.nan),
        "silhouette": own @ np.concatenate([each.silhouettes for each in folds]) / sizes,
        "case_likelihood": own @ np.concatenate([each.case_likelihoods for each in folds]) / sizes,
    }
