"""Learners that go by distance: nearest neighbours and clusters."""

from dataclasses import dataclass, replace

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.algorithm import Algorithm, setting
from tenfold.learners.clustering.kmeans import kmeans, nearest_centres
from tenfold.learners.encoding import bounded, fit_design
from tenfold.learners.sampling import draw, even_shares
from tenfold.learners.training import Training
from tenfold.models.design import Design
from tenfold.models.forms import softmax
from tenfold.models.layers import Layers
from tenfold.models.prototypes import Prototypes

_COUNTS_TRIED = (1, 3, 5, 9, 15, 25, 40, 64)
_TRIAL_ROWS = 400
# A column that says nothing alone may still matter with others, so it keeps some weight.
_LEAST_RELEVANCE = 0.25


@dataclass(frozen=True)
class Neighbors(Algorithm):
    """The search is quadratic however it is coded, so only `max_rows` rows are stored."""

    blends = False

    k: int | None = setting(None, 1, 10_000, searched=(1, 150))
    max_rows: int = setting(4000, 1, 10**9)

    def fit(self, training: Training) -> Prototypes:
        kept, enlargement = _stored_rows(training, self.max_rows)
        stored = training.take(kept)
        design = fit_design(stored, bounded)
        terms = design.terms(stored.rows)
        relevance = _relevance(stored, design, terms)
        weights = training.weights[kept] * enlargement
        most = min(self.k or _COUNTS_TRIED[-1] + 1, len(stored))
        model = Prototypes(
            design,
            relevance,
            np.ascontiguousarray((terms * relevance).T, np.float32),
            stored.targets,
            weights / weights.mean(),
            _votes(most),
            training.mean,
            prior_weight=0.5 if training.classes else 1e-9,
        )
        return model if self.k else replace(model, votes=_votes(_best_count(model, stored)))


def _votes(count: int) -> FloatArray:
    """Nearer rows have more say; the mean say is 1."""
    return np.linspace(1.5, 0.5, count) if count > 1 else np.ones(1)


def _stored_rows(training: Training, most: int) -> tuple[IntArray, FloatArray]:
    """A sample in which rare classes stay whole, and how many rows each one stands for."""
    strata, random = training.strata, training.random()
    sizes = np.bincount(strata)
    taken = even_shares(sizes, most)
    # Shuffled, because the earlier of two equally near rows wins.
    kept = random.permutation(draw(strata, taken, random))
    return kept, sizes[strata[kept]] / taken[strata[kept]]


def _relevance(stored: Training, design: Design, terms: FloatArray) -> FloatArray:
    """Each column counts by how much it alone says about the target."""
    terms, targets = terms - terms.mean(axis=0), stored.targets - stored.targets.mean(axis=0)
    covariances = np.square(terms.T @ targets).sum(axis=1)
    explained = covariances / np.maximum(np.square(terms).sum(axis=0), 1e-12)
    by_slot = np.zeros(len(stored.levels))
    np.maximum.at(by_slot, design.slots, explained)
    relative = (by_slot / (by_slot.max(initial=0) or 1)) ** 0.35
    relevance: FloatArray = np.maximum(relative, _LEAST_RELEVANCE)[design.slots]
    return relevance


def _best_count(model: Prototypes, stored: Training) -> int:
    """How many neighbours predict some stored rows best, each without itself and its group."""
    tried = np.arange(min(_TRIAL_ROWS, len(stored)))
    nearest = model.nearest(stored.rows[tried])
    groups = np.arange(len(stored)) if stored.groups is None else stored.groups
    others = groups[nearest] != groups[tried, None]
    ranks = others.cumsum(axis=1) - 1

    def error(count: int) -> float:
        says = np.append(_votes(count), 0)[np.clip(ranks, 0, count)] * others
        answers = model.poll(nearest, says)
        return float(np.square(answers - stored.targets[tried]).sum(axis=1) @ model.weights[tried])

    return min((count for count in _COUNTS_TRIED if count <= len(stored)), key=error)


@dataclass(frozen=True)
class Clusters(Algorithm):
    """k-means without the target; then P(y | x) = Σ P(cluster | x) · P(y | cluster)."""

    clusters: int | None = setting(None, 1, 10_000, searched=(4, 200))

    def fit(self, training: Training) -> Layers:
        design = fit_design(training, bounded)
        terms = design.terms(training.rows)
        sample = terms[training.random().permutation(len(terms))[:10_000]]
        wanted = self.clusters or int(np.clip(len(training) ** 0.5 / 3, 2, 50))
        centres = kmeans(sample, wanted, seed=training.seed, starts=1, rounds=30)
        # Memberships of round Gaussians of one width are a softmax of weighted sums.
        variance = max(nearest_centres(sample, centres)[1].sum() / sample.size, 1e-6)
        weights, biases = centres.T / variance, -np.square(centres).sum(axis=1) / (2 * variance)
        members = softmax(terms @ weights + biases) * training.weights[:, None]
        answers = (members.T @ training.targets + training.mean) / (members.sum(axis=0) + 1)[
            :, None
        ]
        zeros = np.zeros(len(training.mean))
        return Layers(design, (weights, answers), (biases, zeros), "identity", "softmax")
