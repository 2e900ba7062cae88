import numpy as np
import polars as pl
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from tenfold.learners.clustering.cloud import Cloud
from tenfold.learners.clustering.coding import Coding
from tenfold.learners.clustering.components import fit
from tenfold.models.schema import Schema
from tenfold.tables import open_table


def encoded(frame):
    table = open_table(frame)
    schema = Schema.of(frame, table)
    rows = schema.encode(table).rows
    return rows, Cloud.of(Coding.of(schema, rows), rows, seed=0)


def groups(shear):
    random = np.random.default_rng(0)
    centres = np.array([[0, 0], [4, 0], [2, 4]])[random.integers(3, size=1500)]
    return pl.DataFrame((centres + random.normal(size=centres.shape)) @ [[1, shear], [shear, 1]])


@pytest.mark.parametrize(("shear", "covariance"), [(0, "diag"), (0.7, "tied")])
def test_a_mixture_is_as_likely_as_scikit_learns(shear, covariance):
    _, cloud = encoded(groups(shear))
    numbers = cloud.statistics[:, :2]
    peer = GaussianMixture(3, covariance_type=covariance, n_init=2, tol=1e-4, random_state=0)
    found = fit(cloud, 3, "mixture", seed=0, starts=3).memberships(cloud)[1]
    assert found == pytest.approx(peer.fit(numbers).score(numbers), abs=0.02)


def test_k_means_cuts_as_scikit_learns_does():
    _, cloud = encoded(groups(0))
    peer = KMeans(3, n_init=5, random_state=0).fit_predict(cloud.statistics[:, :2])
    ours = fit(cloud, 3, "kmeans", seed=0, starts=3).labels(cloud)
    assert adjusted_rand_score(peer, ours) > 0.99


@pytest.mark.parametrize("method", ["kmeans", "mixture"])
def test_the_saved_form_gives_the_probabilities_of_the_fit(simulate, method):
    rows, cloud = encoded(simulate().drop("customer_id").with_columns(pl.col("z").exp()))
    components = fit(cloud, 3, method, seed=0, starts=2)
    form = cloud.coding.form(components.weights, components.biases)
    ordinary = ~cloud.coding.outliers(rows).any(axis=1)
    expected = components.memberships(cloud)[0].T
    np.testing.assert_allclose(form.predict(rows)[ordinary], expected[ordinary], atol=1e-9)
