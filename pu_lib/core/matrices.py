"""Validation and conversion of matrices for the compiled kernels, which do not check bounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.compilation import compile_kernel
from pu_lib.core.parallel import make_batches

type Matrix = sparse.csr_array | NDArray

MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000_000
MAX_NONZEROS = 1_000_000_000
MAX_DENSE_VALUES = 500_000_000  # 4 GB of float64, for a classifier that requires dense input
MAX_VALUE = 1e12  # Squares and their sums must not overflow float32.
MIN_DENSITY = 0.25  # An array with a smaller fraction of nonzeros is processed faster as CSR.
DENSITY_SAMPLE_ROWS = 256


def check_size(X: Any) -> None:
    """Raise ValueError if ``X`` exceeds MAX_ROWS, MAX_COLUMNS or MAX_NONZEROS, without copying."""
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) != 2:
        return
    n_stored = X.nnz if sparse.issparse(X) else shape[0] * shape[1]
    for count, limit, unit in [
        (shape[0], MAX_ROWS, "rows"),
        (shape[1], MAX_COLUMNS, "columns"),
        (n_stored, MAX_NONZEROS, "stored values"),
    ]:
        if count > limit:
            raise ValueError(f"X exceeds the limit of {limit:,} {unit}; got {count:,}.")


def check_structure(X: Any) -> Any:
    """Return ``X`` after checking that its sparse indices are in range; pass dense input through.

    SciPy relies on cached flags and converts formats without bounds checks, so the check runs on
    a new sparse array that shares the buffers of ``X``.
    """
    if not sparse.issparse(X):
        return X
    try:
        if X.format == "coo":
            return sparse.coo_array((X.data, X.coords), shape=X.shape)
        if X.format in ("csr", "csc", "bsr"):
            X = getattr(sparse, f"{X.format}_array")((X.data, X.indices, X.indptr), shape=X.shape)
            X.check_format(full_check=True)
            if (decreases := X.indptr[1:] < X.indptr[:-1]).any():
                index = decreases.argmax() + 1
                raise ValueError(f"indptr must be non-decreasing; it decreases at index {index}.")
    except ValueError as error:
        raise ValueError(f"X is a malformed sparse matrix: {error}") from None
    return X


def convert_to_dense(X: Any) -> NDArray:
    """Convert ``X`` to an ndarray for a classifier that requires one, up to MAX_DENSE_VALUES."""
    if not sparse.issparse(X):
        return np.asarray(X)
    if X.shape[0] * X.shape[1] > MAX_DENSE_VALUES:
        raise ValueError(
            f"The classifier requires dense input, but X of shape {X.shape} exceeds the limit of "
            f"{MAX_DENSE_VALUES:,} values. Use a pipeline that starts with SelectKBest or "
            "TruncatedSVD."
        )
    return X.toarray()


def convert_to_matrix(X: Any) -> Matrix:
    """Validate ``X``, and apply :func:`convert_to_csr` unless it is an array of high density."""
    if not (isinstance(X, np.ndarray) and X.ndim == 2 and X.size and X.dtype.kind in "biuf"):
        return convert_to_csr(X)
    check_size(X)
    X = np.asarray(X)
    sample = X[:: len(X) // DENSITY_SAMPLE_ROWS + 1]
    if np.count_nonzero(sample) < MIN_DENSITY * sample.size:
        return convert_to_csr(X)
    for batch in make_batches(*X.shape):
        check_max_value(max(float(X[batch].max()), -float(X[batch].min())))
    return X


def convert_to_csr(X: Any) -> sparse.csr_array:
    """Convert ``X`` to float64 CSR with sorted int32 indices and no duplicates or stored zeros.

    ``X`` is not modified. The result may share its buffers, so treat it as read-only.
    """
    check_size(X)
    X = X if sparse.issparse(X) else np.asarray(X)
    if X.ndim != 2:
        raise ValueError(
            f"X must be 2-dimensional, with shape (n_documents, n_features); got shape {X.shape}."
        )
    matrix = sparse.csr_array(check_structure(X)) if sparse.issparse(X) else _from_dense(X)
    matrix = sparse.csr_array(
        (
            np.ascontiguousarray(matrix.data, dtype=np.float64),
            np.ascontiguousarray(matrix.indices, dtype=np.int32),
            np.ascontiguousarray(matrix.indptr, dtype=np.int32),
        ),
        shape=matrix.shape,
    )
    if not _is_canonical(*get_readonly_arrays(matrix)):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        check_max_value(np.abs(matrix.data).max(initial=0))
    matrix.has_canonical_format = True
    return matrix


def _from_dense(X: NDArray) -> sparse.csr_array:
    """Convert dense ``X`` to CSR, several times faster than SciPy's conversion through COO."""
    if X.dtype.kind not in "biuf":
        X = X.astype(np.float64)
    is_nonzero = X != 0
    columns = np.broadcast_to(np.arange(X.shape[1], dtype=np.int32), X.shape)
    indptr = np.append(0, np.cumsum(np.count_nonzero(is_nonzero, axis=1))).astype(np.int32)
    values = X[is_nonzero].astype(np.float64, copy=False)
    return sparse.csr_array((values, columns[is_nonzero], indptr), shape=X.shape)


def check_max_value(max_abs_value: float) -> None:
    """Raise ValueError if ``max_abs_value`` of a matrix is not finite or exceeds MAX_VALUE."""
    if not np.isfinite(max_abs_value):
        raise ValueError(f"X contains NaN or infinity; got max(abs(X)) = {max_abs_value}.")
    if max_abs_value > MAX_VALUE:
        raise ValueError(
            f"Absolute values in X must be <= {MAX_VALUE:g}; got {max_abs_value:.3g}. Rescale X."
        )


def get_readonly_arrays(matrix: sparse.csr_array) -> tuple[NDArray, ...]:
    """Return read-only views of ``indptr``, ``indices`` and ``data`` of ``matrix``.

    numba specializes kernels on writability. Passing only read-only arrays avoids a second
    compilation for read-only input, such as a worker's memory-mapped arrays.
    """
    views = tuple(
        np.asarray(array).view() for array in (matrix.indptr, matrix.indices, matrix.data)
    )
    for view in views:
        view.flags.writeable = False
    return views


@compile_kernel
def _is_canonical(indptr: NDArray, indices: NDArray, data: NDArray) -> bool:
    """Return whether each row's indices increase strictly, and 0 < abs(data) <= MAX_VALUE."""
    # The first two loops are flat and branch-free, so the compiler vectorizes them. The third
    # discounts the comparisons across row boundaries.
    n_violations = 0
    for k in range(len(data)):
        n_violations += (data[k] == 0) | (not abs(data[k]) <= MAX_VALUE)
    next_indices = indices[1:]
    for k in range(len(next_indices)):
        n_violations += next_indices[k] <= indices[k]
    for row in range(1, len(indptr) - 1):
        start = indptr[row]
        if 0 < start < indptr[row + 1]:
            n_violations -= indices[start] <= indices[start - 1]
    return n_violations == 0


def binarize_counts(matrix: sparse.csr_array) -> sparse.csr_array:
    """Replace each stored value of ``matrix``, a result of :func:`convert_to_csr`, with 1."""
    return sparse.csr_array(
        (np.ones(matrix.nnz), matrix.indices, matrix.indptr), shape=matrix.shape
    )


def count_column_nonzeros(matrix: Matrix) -> NDArray[np.int32]:
    """Count the nonzeros in each column of ``matrix``, a result of :func:`convert_to_matrix`."""
    if isinstance(matrix, np.ndarray):
        return np.not_equal(matrix, 0).sum(axis=0, dtype=np.int32)
    counts = np.zeros(matrix.shape[1], np.int32)
    _count_indices(get_readonly_arrays(matrix)[1], counts)
    return counts


@compile_kernel
def _count_indices(indices: NDArray, counts: NDArray) -> None:
    for k in range(len(indices)):
        counts[np.uint32(indices[k])] += 1
