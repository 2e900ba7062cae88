import numpy as np
import pytest
from sklearn.cluster import KMeans

from tenfold.learners.clustering.kmeans import kmeans, nearest_centres


@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_sum_of_squares_is_as_low_as_scikit_learns(offset):
    random = np.random.default_rng(0)
    points = random.normal(0, 4, (6, 5))[random.integers(6, size=900)]
    points += random.normal(size=points.shape) + offset
    centres = kmeans(points, 6, seed=0)
    nearest, squares = nearest_centres(points, centres)
    assert squares.sum() <= 1.001 * KMeans(6, n_init=5, random_state=0).fit(points).inertia_
    assert (nearest == np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)).all()


def test_there_are_no_more_centres_than_different_points():
    points = np.array([[0.1, 1], [0.1, 1], [0.7, 3], [0.7, 3]])
    np.testing.assert_allclose(np.sort(kmeans(points, 3, seed=0), axis=0), points[1:3])
