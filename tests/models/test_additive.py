import numpy as np
import pytest

from tenfold.models.additive import binned


@pytest.mark.parametrize("count", [0, 1, 31, 32, 300])
def test_few_edges_and_many_give_the_same_bins(count):
    edges, values = np.arange(count, dtype=float), np.arange(-2, count + 2, 0.5)
    expected = [sum(edge <= value for edge in edges) for value in values]
    assert binned(np.append(values, np.nan), edges).tolist() == [*expected, count + 1]
