"""k-means and mixtures on mixed columns. Both score a row by a weighted sum of its statistics."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.clustering.cloud import Cloud
from tenfold.learners.clustering.kmeans import kmeans, nearest_centres
from tenfold.learners.clustering.restarts import as_memberships, sharpened, with_one_more

Method: TypeAlias = Literal["kmeans", "mixture"]

# How many imagined rows pull a component towards the whole table.
_PRIOR_ROWS = 3
_TRIAL_ROUNDS, _MOST_ROUNDS = 5, 60
# In nats for each row.
_LEAST_PROGRESS = 5e-4
# Akaike's criterion with 3 in place of 2. BIC would let idle columns hide real groups.
_PRICE_OF_A_PARAMETER = 1.5
# A shared covariance cannot leave a blank out, so it needs nearly full columns and a clear lead.
_MOST_GAPS, _MOST_COVARYING, _WORTH_COVARIANCE = 0.02, 40, 0.05
_TINY = 1e-9


@dataclass(frozen=True)
class Components:
    weights: FloatArray
    """Components by statistics."""
    biases: FloatArray
    precision: FloatArray | None = None
    """The inverse of a covariance that all share. It moves every score of a row alike."""

    def __len__(self) -> int:
        return len(self.biases)

    def scores(self, cloud: Cloud) -> FloatArray:
        """Components by rows."""
        return self.weights @ cloud.statistics.T + self.biases[:, None]

    def labels(self, cloud: Cloud) -> IntArray:
        labels: IntArray = self.scores(cloud).argmax(axis=0)
        return labels

    def memberships(self, cloud: Cloud) -> tuple[FloatArray, float]:
        """Components by rows of probabilities, and the mean log likelihood of a row."""
        scores = self.scores(cloud)
        best = scores.max(axis=0)
        # Far smaller chances would be subnormal numbers, which are slow to multiply.
        chances = np.exp(np.maximum(scores - best, -60))
        totals = chances.sum(axis=0)
        likelihood = float(np.mean(best + np.log(totals)))
        if self.precision is not None:
            likelihood -= float((self.precision * cloud.products).sum()) / 2
        return chances / totals, likelihood

    def merit(self, cloud: Cloud) -> float:
        """The mean log likelihood of a row, less a price for each number that was fitted."""
        numbers, slots = cloud.coding.numbers, cloud.coding.flag_slots.tolist()
        spreads = len(self) * numbers if self.precision is None else numbers * (numbers + 1) / 2
        parameters = len(self) * (numbers + len(slots) - len(set(slots)) + 1) + spreads
        return self.memberships(cloud)[1] - _PRICE_OF_A_PARAMETER * parameters / len(cloud)


def fit(cloud: Cloud, count: int, method: Method, *, seed: int, starts: int) -> Components:
    """At most `count` components, from the best of several starts."""
    if method == "kmeans":
        begun = _start(cloud.points, count, seed, starts, rounds=50)
        return refined(cloud, centres_of(cloud, begun), method)
    tried: list[tuple[Components, float]] = []
    shared: list[tuple[Components, float]] = []
    for at in range(starts):
        points = cloud.points
        if at >= starts / 2:
            points = sharpened(points, _best(tried).labels(cloud))
        # k-means evens out sizes, so every other start stops before it can lose a small group.
        begun = _start(points, count, seed + at, 1, rounds=1 if at % 2 else 15)
        tried.append(_climbed(cloud, densities_of(cloud, begun), _TRIAL_ROUNDS))
        if _can_covary(cloud):
            shared.append(_climbed(cloud, covarying_of(cloud, begun), _TRIAL_ROUNDS))
    best = _regrouped(cloud, _best(tried))
    if shared:
        rival = _regrouped(cloud, _best(shared))
        best = rival if rival.merit(cloud) > best.merit(cloud) + _WORTH_COVARIANCE else best
    return refined(cloud, best, method)


def refined(cloud: Cloud, components: Components, method: Method) -> Components:
    """The components after they have settled on these rows."""
    if method == "mixture":
        return _climbed(cloud, components, _MOST_ROUNDS)[0]
    labels = components.labels(cloud)
    for _ in range(_MOST_ROUNDS):
        components = centres_of(cloud, as_memberships(labels))
        earlier, labels = labels, components.labels(cloud)
        if np.mean(earlier != labels) < 1e-3:
            break
    return components


def densities_of(cloud: Cloud, members: FloatArray) -> Components:
    """In each component, columns are independent: numbers normal, and flags by their shares."""
    sums, squares, counts, flags = cloud.coding.parted(members @ cloud.statistics)
    means = sums / (counts + _TINY)
    scatter = squares - means * sums
    pooled = scatter.sum(axis=0) / (counts.sum(axis=0) + _TINY)
    variances = (scatter + _PRIOR_ROWS * pooled) / (counts + _PRIOR_ROWS)
    variances = np.maximum(variances, cloud.coding.least_variances)
    constants = -(means**2 / variances + np.log(2 * np.pi * variances)) / 2
    shares = _shares(cloud, flags + _PRIOR_ROWS * _shares(cloud, flags.sum(axis=0) + 0.5))
    weights = np.hstack([means / variances, -0.5 / variances, constants, np.log(shares)])
    return Components(weights, np.log(members.mean(axis=1)))


def covarying_of(cloud: Cloud, members: FloatArray) -> Components:
    """Like `densities_of`, but the numbers have one full covariance in all components."""
    apart, shares = densities_of(cloud, members), members.mean(axis=1)
    sums = members @ cloud.statistics[:, : cloud.coding.numbers]
    means = sums / members.sum(axis=1, keepdims=True)
    covariance = cloud.products - (means.T * shares) @ means
    precision = np.linalg.inv(covariance + np.diag(cloud.coding.least_variances))
    linear, flags = means @ precision, cloud.coding.parted(apart.weights)[3]
    volume = -np.linalg.slogdet(precision / (2 * np.pi))[1]
    biases = apart.biases - ((linear * means).sum(axis=1) + volume) / 2
    return Components(np.hstack([linear, 0 * linear, 0 * linear, flags]), biases, precision)


def centres_of(cloud: Cloud, members: FloatArray) -> Components:
    """Scores that fall with the squared distance from a centre, over the cells that count."""
    totals = members @ cloud.statistics
    sums, _, counts, flags = cloud.coding.parted(totals)
    means, shares = sums / (counts + _TINY), _shares(cloud, flags + _TINY)
    to_flags = cloud.flag_weights**2 * (1 - 2 * shares + shares**2 @ cloud.coding.siblings)
    distances = np.hstack([-2 * means, np.ones(means.shape), means**2, to_flags])
    # As round normal curves of one width, the centres also give each row a probability.
    cells = counts.sum() + (flags @ cloud.flag_weights**2).sum()
    variance = max(float((distances * totals).sum() / (cells + _TINY)), 1e-3)
    # The bias only settles ties, in favour of the larger segment.
    return Components(-distances / (2 * variance), 1e-6 * members.mean(axis=1))


def _can_covary(cloud: Cloud) -> bool:
    return 1 < cloud.coding.numbers <= _MOST_COVARYING and cloud.gaps <= _MOST_GAPS


def _best(tried: list[tuple[Components, float]]) -> Components:
    return max(tried, key=lambda each: each[1])[0]


def _regrouped(cloud: Cloud, components: Components) -> Components:
    """Cut a component that hides two groups, and drop the one that is then missed least."""
    estimate = _estimator(components)
    likelihood = components.memberships(cloud)[1]
    for _ in range(len(components) - 1):
        labels = with_one_more(cloud.points[:, : cloud.coding.numbers], components.labels(cloud))
        if labels is None:
            break
        more = _climbed(cloud, estimate(cloud, as_memberships(labels)), 2)[0]
        members = more.memberships(cloud)[0]
        # Without a component, rows lose its density, and the others share out its weight.
        left = np.maximum(1 - members, 1e-4)
        losses = np.log(left.mean(axis=1)) - np.log(left).mean(axis=1)
        kept = members[np.argsort(losses, kind="stable")[-len(components) :]]
        found, reached = _climbed(cloud, estimate(cloud, kept / kept.sum(axis=0)), _TRIAL_ROUNDS)
        if reached < likelihood + 10 * _LEAST_PROGRESS:
            break
        components, likelihood = found, reached
    return components


def _estimator(components: Components) -> Callable[[Cloud, FloatArray], Components]:
    return densities_of if components.precision is None else covarying_of


def _shares(cloud: Cloud, flags: FloatArray) -> FloatArray:
    return flags / (flags @ cloud.coding.siblings)


def _start(points: FloatArray, count: int, seed: int, starts: int, *, rounds: int) -> FloatArray:
    centres = kmeans(points, count, seed=seed, starts=starts, rounds=rounds)
    return as_memberships(nearest_centres(points, centres)[0])


def _climbed(cloud: Cloud, components: Components, rounds: int) -> tuple[Components, float]:
    """Expectation-maximisation, and the mean log likelihood that it reaches."""
    members, likelihood = components.memberships(cloud)
    estimate = _estimator(components)
    for _ in range(rounds):
        components, before = estimate(cloud, members), likelihood
        members, likelihood = components.memberships(cloud)
        if likelihood - before < _LEAST_PROGRESS:
            break
    return components, likelihood
