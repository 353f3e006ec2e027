"""SIMD products of a feature matrix with a float32 matrix of 16 columns, one per lane.

The kernels are several times as fast as SciPy on sparse input, and twice as fast as BLAS on dense
input.
"""

from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.compilation import compile_inline, compile_kernel
from pu_lib.core.matrices import get_readonly_arrays
from pu_lib.core.parallel import make_batches, make_ragged_batches, parallel_map, slice_indptr
from pu_lib.core.prefetch import peek_index, prefetch_address
from pu_lib.svm.lanes import add_to_row, broadcast_scalar, load_row, store_row
from pu_lib.svm.solver import LANES, aligned_zeros

_WIDTH = (None,) * LANES


def compute_row_scores(vectors: Any, weights: NDArray) -> NDArray:
    """Compute ``vectors @ weights``, with a SIMD kernel if the dtypes and shapes allow it."""
    if not _is_kernel_compatible(vectors, weights, vectors.shape[1]):
        return vectors @ weights
    scores, weights = aligned_zeros(vectors.shape[0], LANES), _copy_aligned(weights)
    if isinstance(vectors, np.ndarray):
        parallel_map(
            lambda rows: _score_dense_rows(vectors[rows], weights, scores[rows], _WIDTH),
            make_batches(*vectors.shape),
        )
        return scores
    indptr, *entries = get_readonly_arrays(vectors)
    parallel_map(
        lambda rows: _score_sparse_rows(
            slice_indptr(indptr, rows), *entries, weights, scores[rows], _WIDTH
        ),
        make_ragged_batches(indptr),
    )
    return scores


def compute_column_sums(vectors: Any, memberships: NDArray) -> NDArray:
    """Compute ``vectors.T @ memberships``, with a SIMD kernel if the dtypes and shapes allow it."""
    if not _is_kernel_compatible(vectors, memberships, vectors.shape[0]):
        return vectors.T @ memberships
    sums, memberships = aligned_zeros(vectors.shape[1], LANES), np.ascontiguousarray(memberships)
    if isinstance(vectors, np.ndarray):
        _sum_dense_columns(vectors, memberships, sums, _WIDTH)
    else:
        _sum_sparse_columns(*get_readonly_arrays(vectors), memberships, sums, _WIDTH)
    return sums


def _copy_aligned(array: NDArray) -> NDArray:
    """Copy ``array`` to aligned memory, so that a random row access loads one cache line."""
    copy = aligned_zeros(*array.shape)
    copy[:] = array
    return copy


def _is_kernel_compatible(vectors: Any, array: NDArray, n_rows: int) -> bool:
    is_float32 = vectors.dtype == array.dtype == np.float32
    is_supported_format = isinstance(vectors, sparse.csr_array | np.ndarray)
    return is_supported_format and is_float32 and array.shape == (n_rows, LANES)


@compile_kernel
def _score_sparse_rows(
    indptr: NDArray,
    indices: NDArray,
    values: NDArray,
    weights: NDArray,
    scores: NDArray,
    width: Any,
) -> None:
    for row in range(len(scores)):
        total = broadcast_scalar(0, width)
        for k in range(uint64(indptr[row]), uint64(indptr[row + 1])):
            prefetch_address(weights, LANES * peek_index(indices, k))
            total += load_row(weights, indices[k], width) * values[k]
        store_row(scores, row, total)


@compile_kernel
def _sum_sparse_columns(
    indptr: NDArray,
    indices: NDArray,
    values: NDArray,
    memberships: NDArray,
    sums: NDArray,
    width: Any,
) -> None:
    for row in range(len(memberships)):
        membership = load_row(memberships, row, width)
        for k in range(uint64(indptr[row]), uint64(indptr[row + 1])):
            prefetch_address(sums, LANES * peek_index(indices, k))
            add_to_row(sums, indices[k], membership * values[k])


# Dense rows are processed four at a time, so each row of weights or sums is loaded once per four.
# The next four are prefetched, because the hardware prefetcher misses such short sequences.


@compile_kernel
def _score_dense_rows(vectors: NDArray, weights: NDArray, scores: NDArray, width: Any) -> None:
    for first in range(0, len(vectors), 4):
        second, third, fourth = _get_next_three_rows(first, len(vectors))
        a = b = c = d = broadcast_scalar(0, width)
        for column in range(len(weights)):
            prefetch_address(vectors, (first + 4) * len(weights) + 4 * column)
            weight = load_row(weights, column, width)
            a += weight * vectors[uint64(first), column]
            b += weight * vectors[second, column]
            c += weight * vectors[third, column]
            d += weight * vectors[fourth, column]
        store_row(scores, first, a)
        store_row(scores, second, b)
        store_row(scores, third, c)
        store_row(scores, fourth, d)


@compile_kernel
def _sum_dense_columns(vectors: NDArray, memberships: NDArray, sums: NDArray, width: Any) -> None:
    for first in range(0, len(vectors), 4):
        second, third, fourth = _get_next_three_rows(first, len(vectors))
        a = load_row(memberships, first, width)
        b = load_row(memberships, second, width) * np.float32(first + 1 < len(vectors))
        c = load_row(memberships, third, width) * np.float32(first + 2 < len(vectors))
        d = load_row(memberships, fourth, width) * np.float32(first + 3 < len(vectors))
        for column in range(len(sums)):
            prefetch_address(vectors, (first + 4) * len(sums) + 4 * column)
            total = load_row(sums, column, width) + a * vectors[uint64(first), column]
            total += b * vectors[second, column]
            total += c * vectors[third, column]
            store_row(sums, column, total + d * vectors[fourth, column])


@compile_inline
def _get_next_three_rows(row: int, n_rows: int) -> tuple[uint64, uint64, uint64]:
    """Return the three indices after ``row``, clamped to ``n_rows - 1``."""
    last = n_rows - 1
    return uint64(min(row + 1, last)), uint64(min(row + 2, last)), uint64(min(row + 3, last))
