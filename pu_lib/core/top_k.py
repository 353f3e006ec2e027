"""Row-wise top-k selection in a sparse matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.compilation import compile_kernel
from pu_lib.core.matrices import get_readonly_arrays
from pu_lib.core.parallel import make_ragged_batches, parallel_map, slice_indptr


def find_top_k_columns(X: sparse.csr_array, weights: NDArray, k: int) -> NDArray[np.int32]:
    """Return the columns of the ``k`` largest values > 0 in each row of ``X * weights``.

    They are in descending order of value, and padded with -1. ``weights`` has one value per column.

    Examples
    --------
    >>> X = sparse.csr_array([[1.0, 3.0, 1.0], [-4.0, 0.0, 5.0]])
    >>> find_top_k_columns(X, np.array([1.0, 1.0, 2.0]), 2).tolist()
    [[1, 2], [2, -1]]
    """
    indptr, *entries = get_readonly_arrays(X)
    width = max(min(int(k), int(np.diff(indptr).max(initial=0))), 1)
    top_columns = np.full((X.shape[0], width), -1, np.int32)

    def select_batch(rows: slice) -> None:
        top_values = np.zeros(top_columns[rows].shape)
        _select_top_k(slice_indptr(indptr, rows), *entries, weights, top_columns[rows], top_values)

    parallel_map(select_batch, make_ragged_batches(indptr))
    return top_columns[:, :k]


@compile_kernel
def _select_top_k(
    indptr: NDArray,
    columns: NDArray,
    values: NDArray,
    weights: NDArray,
    top_columns: NDArray,
    top_values: NDArray,
) -> None:
    """Fill ``top_columns`` and the zero-initialized ``top_values`` by insertion sort."""
    _, k = top_columns.shape
    for row in range(len(top_columns)):
        for index in range(indptr[row], indptr[row + 1]):
            rank, value = k - 1, values[index] * weights[columns[index]]
            if value > top_values[row, rank]:
                while rank > 0 and value > top_values[row, rank - 1]:
                    top_values[row, rank] = top_values[row, rank - 1]
                    top_columns[row, rank] = top_columns[row, rank - 1]
                    rank -= 1
                top_values[row, rank], top_columns[row, rank] = value, columns[index]
