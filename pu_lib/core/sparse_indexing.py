"""Row and column selection of CSR matrices, in parallel batches."""

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

from pu_lib.core.parallel import make_batches, make_ragged_batches, parallel_map


def gather_rows(matrix: sparse.csr_array, rows: NDArray, dtype: DTypeLike) -> sparse.csr_array:
    """Return ``matrix[rows].astype(dtype)``, for distinct ``rows``, without an intermediate copy.

    Examples
    --------
    >>> gather_rows(sparse.csr_array([[0, 3], [1, 2]]), np.array([1, 0]), float).toarray()
    array([[1., 2.],
           [0., 3.]])
    """
    indptr = np.cumsum(np.append(0, np.diff(matrix.indptr)[rows]), dtype=matrix.indptr.dtype)
    values, indices = np.empty(indptr[-1], dtype), np.empty(indptr[-1], matrix.indices.dtype)

    def copy_batch(batch: slice) -> None:
        selected, entries = matrix[rows[batch]], slice(indptr[batch.start], indptr[batch.stop])
        values[entries], indices[entries] = selected.data, selected.indices

    parallel_map(copy_batch, make_ragged_batches(indptr))
    return sparse.csr_array((values, indices, indptr), shape=(len(rows), matrix.shape[1]))


def drop_empty_columns(matrix: sparse.csr_array, columns: NDArray) -> sparse.csr_array:
    """Return ``matrix[:, columns]``, for sorted ``columns`` that include every stored entry.

    The result shares its values with ``matrix``.

    Examples
    --------
    >>> drop_empty_columns(sparse.csr_array([[0, 3, 0, 1]]), np.array([1, 2, 3])).toarray()
    array([[3, 0, 1]])
    """
    new_columns = np.zeros(matrix.shape[1], matrix.indices.dtype)
    new_columns[columns] = np.arange(len(columns))
    indices = np.empty_like(matrix.indices)
    parallel_map(
        lambda batch: new_columns.take(matrix.indices[batch], out=indices[batch], mode="clip"),
        make_batches(len(indices)),
    )
    shape = matrix.shape[0], len(columns)
    return sparse.csr_array((matrix.data, indices, matrix.indptr), shape=shape)
