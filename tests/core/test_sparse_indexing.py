import numpy as np
import pytest
from scipy import sparse

from pu_lib.core import parallel
from pu_lib.core.sparse_indexing import drop_empty_columns, gather_rows


@pytest.fixture
def dense(monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_ENTRIES", 7)
    array = np.random.default_rng(0).poisson(0.5, (30, 12))
    array[[0, 29]] = array[:, [0, 5]] = 0
    return array


@pytest.mark.parametrize("rows", [[], [0], [3, 0, 29], list(range(29, -1, -1))])
def test_gather_rows_matches_dense_indexing(dense, rows):
    actual = gather_rows(sparse.csr_array(dense), np.array(rows, np.intp), np.float32)
    np.testing.assert_array_equal(actual.toarray(), dense[rows].astype(np.float32), strict=True)


def test_drop_empty_columns_matches_dense_indexing(dense):
    columns = np.delete(np.arange(12), 5)
    actual = drop_empty_columns(sparse.csr_array(dense), columns)
    np.testing.assert_array_equal(actual.toarray(), dense[:, columns])
