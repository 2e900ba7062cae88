import numpy as np
import pytest

from tenfold.models.nearest import find_nearest


@pytest.mark.parametrize(("points", "count"), [(1, 1), (7, 7), (50, 20), (900, 1), (900, 64)])
@pytest.mark.parametrize("values", [1, 2, 30])
def test_the_search_is_a_stable_sort_of_the_distances(points, count, values):
    random = np.random.default_rng(points)
    terms, stored = random.integers(0, values, (40, 4)), random.integers(0, values, (4, points))
    distances = np.square(terms[:, :, None] - stored).sum(axis=1)
    expected = np.argsort(distances, axis=1, kind="stable")[:, :count]
    np.testing.assert_array_equal(find_nearest(terms, stored, count), expected)
