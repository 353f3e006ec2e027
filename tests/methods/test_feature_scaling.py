import numpy as np
import pytest
from scipy import sparse

from pu_lib.methods.feature_scaling import (
    apply_sublinear_tf,
    compute_mean_and_rms_deviation,
    compute_rms_deviation,
    compute_word_weights,
)

COUNTS = sparse.csr_array([[1, np.e, 0], [0.5, 1, 0], [1, 0, 3], [1, 0, 0]])


def test_compute_word_weights_matches_manual_computation():
    assert np.allclose(compute_word_weights(COUNTS), [0.5, 0.5 + np.log(2), 0])


def test_apply_sublinear_tf_matches_manual_computation():
    assert np.allclose(apply_sublinear_tf(COUNTS).toarray()[:2], [[1, 2, 0], [0.5, 1, 0]])


def test_compute_rms_deviation_matches_dense_variance():
    expected = np.sqrt(COUNTS.toarray().var(axis=0).sum())
    assert compute_rms_deviation(COUNTS) == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64])
def test_compute_mean_and_rms_deviation_matches_numpy_far_from_origin(dtype):
    rows = (np.random.default_rng(0).normal(1e7, 5, (3000, 100))).astype(dtype)
    mean, rms_deviation = compute_mean_and_rms_deviation(rows)
    np.testing.assert_allclose(mean, rows.mean(axis=0, dtype=np.float64), rtol=0, atol=1e-6)
    assert rms_deviation == pytest.approx(np.sqrt(rows.astype(np.float64).var(axis=0).sum()))


@pytest.mark.parametrize(("row", "expected"), [([3, 4], 5), ([0, 0], 1)])
def test_compute_mean_and_rms_deviation_handles_equal_rows(row, expected):
    assert compute_mean_and_rms_deviation(np.array([row] * 3))[1] == expected
