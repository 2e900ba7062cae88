"""Encoded rows to a tested model, and each row's segment."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError
from tenfold.exploration.segments.choosing import STARTS, Choice, choose
from tenfold.exploration.segments.request import Request
from tenfold.learners.clustering.cloud import Cloud, principal_components
from tenfold.learners.clustering.coding import Coding
from tenfold.learners.clustering.components import Components, Method, fit, refined
from tenfold.models.mixture import Mixture
from tenfold.models.schema import Schema

# The final fit uses a random sample, and the search and the folds its first rows.
_SEARCHED_ROWS, _FITTED_ROWS = 3000, 20_000
_MOST_FITTED_CELLS = 1_000_000
_BLOCK_CELLS = 100_000
_MAP_CELLS = 28


@dataclass(frozen=True)
class Clustering:
    sample: FloatArray
    coding: Coding
    choice: Choice
    method: Method
    form: Mixture
    labels: IntArray
    """Of every row, from 0."""
    searched: Cloud
    """The first rows of the sample."""
    searched_labels: IntArray
    map: pl.DataFrame

    @property
    def count(self) -> int:
        return len(self.form.biases)


def cluster(
    schema: Schema, rows: FloatArray, request: Request, seed: int, pool: Executor
) -> Clustering:
    size = np.clip(_MOST_FITTED_CELLS // rows.shape[1], _SEARCHED_ROWS, _FITTED_ROWS)
    drawn = np.random.default_rng(seed).choice(len(rows), min(size, len(rows)), replace=False)
    sample = rows[drawn]
    coding = Coding.of(schema, sample)
    if not (coding.rulers or coding.categories):
        raise TenfoldError(
            "No value is common enough to segment by. Add columns of numbers or of few categories."
        )
    cloud = Cloud.of(coding, sample, seed)
    searched = cloud.take(slice(_SEARCHED_ROWS))
    choice = choose(searched, seed)
    method, components = _fitted(searched, choice, request, seed)
    form, labels = _by_size(coding, refined(cloud, components, method), rows, pool)
    own, grid = labels[drawn[:_SEARCHED_ROWS]], _map(cloud, labels[drawn])
    return Clustering(sample, coding, choice, method, form, labels, searched, own, grid)


def _fitted(cloud: Cloud, choice: Choice, request: Request, seed: int) -> tuple[Method, Components]:
    """A mixture follows groups of any size and spread. k-means cuts one cloud more evenly."""
    count = request.count or choice.count
    follows_gaps = choice.structure == "distinct" and count <= choice.count
    method = request.method or ("mixture" if follows_gaps else "kmeans")
    if method == "mixture" and count <= len(choice.trials):
        return method, choice.trials[count - 1].components
    return method, fit(cloud, count, method, seed=seed, starts=2 * STARTS)


def _by_size(
    coding: Coding, components: Components, rows: FloatArray, pool: Executor
) -> tuple[Mixture, IntArray]:
    """The components that have rows, the largest first, and each row's place among them."""
    labels = _labels(coding.form(components.weights, components.biases), rows, pool)
    sizes = np.bincount(labels)
    order = np.argsort(-sizes, kind="stable")
    kept = order[sizes[order] > 0]
    return coding.form(components.weights[kept], components.biases[kept]), order.argsort()[labels]


def _labels(form: Mixture, rows: FloatArray, pool: Executor) -> IntArray:
    step = max(1, _BLOCK_CELLS // len(form.linear))
    blocks = (rows[start : start + step] for start in range(0, len(rows), step))
    found = pool.map(lambda block: form.scores(form.terms(block)).argmax(axis=1), blocks)
    return np.concatenate(list(found))


def _map(cloud: Cloud, labels: IntArray) -> pl.DataFrame:
    """Counts on a grid, so that a report can show the shape of the rows and none of them."""
    places = np.zeros((len(cloud), 2))
    components = principal_components(cloud.points, 2)
    places[:, : components.shape[1]] = components
    steps = np.maximum(np.ptp(places, axis=0), 1e-3) / _MAP_CELLS
    x, y = ((places / steps).round() * steps).T
    cells = pl.DataFrame({"segment": labels + 1, "x": x + 0.0, "y": y + 0.0})
    return cells.group_by("segment", "x", "y").agg(share=pl.len() / len(cloud)).sort(pl.all())
