import numpy as np
import pytest

from pu_lib.text.ordering import compute_dense_ranks


@pytest.mark.parametrize("item_count", [0, 1, 300])
def test_compute_dense_ranks_matches_numpy_unique(item_count):
    rng = np.random.default_rng(0)
    items = [bytes(rng.integers(3, size=rng.integers(4)).tolist()) for _ in range(item_count)]
    expected = np.unique(np.array(items, dtype=object), return_inverse=True)
    for actual_array, expected_array in zip(compute_dense_ranks(items), expected, strict=True):
        assert actual_array.tolist() == expected_array.tolist()
