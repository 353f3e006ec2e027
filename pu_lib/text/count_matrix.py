"""Construction of a sparse count matrix from token IDs."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.parallel import make_ragged_batches, parallel_map, slice_indptr


def build_count_matrix(
    tokens: NDArray, bounds: NDArray, columns: NDArray, n_columns: int
) -> sparse.csr_array:
    """Count the tokens of each document into a CSR matrix with sorted indices.

    Document ``i`` is ``tokens[bounds[i] : bounds[i + 1]]``. ``columns`` maps each token ID to a
    column index, or to -1 to exclude it.

    Examples
    --------
    >>> tokens, bounds = np.array([2, 0, 2, 1, 0]), np.array([0, 4, 5])
    >>> build_count_matrix(tokens, bounds, np.array([1, -1, 0]), 2).toarray()
    array([[2, 1],
           [0, 1]], dtype=int32)
    """

    def count_batch(rows: slice) -> tuple[NDArray, NDArray, NDArray]:
        offsets = slice_indptr(bounds, rows)
        token_columns = columns.take(tokens[offsets[0] : offsets[-1]])
        return count_row_entries(token_columns, np.diff(offsets), n_columns)

    empty_batch = np.empty(0, np.int32), np.empty(0, np.int32), np.zeros(1, np.intp)
    batches = [empty_batch, *parallel_map(count_batch, make_ragged_batches(bounds))]
    indices, counts, row_sizes = map(np.concatenate, zip(*batches, strict=True))
    indptr = np.cumsum(row_sizes, dtype=np.int32 if len(indices) < 2**31 else np.int64)
    return sparse.csr_array((counts, indices, indptr), shape=(len(bounds) - 1, n_columns))


def count_row_entries(
    columns: NDArray, row_sizes: NDArray, n_columns: int
) -> tuple[NDArray, NDArray, NDArray]:
    """Return the rows' sorted distinct columns, their counts, and the number of them per row.

    ``columns`` is the concatenation of rows of ``row_sizes`` entries. Entries of -1 are ignored.
    """
    # A single sort by row × n_columns + column groups equal entries, in CSR order.
    dtype = np.int32 if (len(row_sizes) + 1) * n_columns < 2**31 else np.int64
    row_keys = np.arange(len(row_sizes) + 1, dtype=dtype) * n_columns
    keys = np.repeat(row_keys[:-1], row_sizes) + columns
    keys, counts = np.unique(keys.compress(columns >= 0), return_counts=True)
    n_distinct = np.diff(np.searchsorted(keys, row_keys))
    indices = keys - np.repeat(row_keys[:-1], n_distinct)
    return indices.astype(np.int32, copy=False), counts.astype(np.int32), n_distinct
