"""Memory layout of a feature matrix for the solver kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.compilation import compile_kernel
from pu_lib.core.matrices import convert_to_csr, get_readonly_arrays

UNROLL = 4  # Rows are zero-padded to a multiple of the kernels' loop unrolling factor.
NO_SLOT = 2**32 - 1  # Sentinel weight index of a private column.


class PackedRows(NamedTuple):
    """CSR arrays of the shared columns. Unsigned indices avoid numba's negative-index check."""

    indptr: NDArray[np.uint64]
    indices: NDArray[np.uint32]
    values: NDArray[np.float32]
    private: NDArray[np.float32]  # squared norm of each row over its private columns
    squared_norms: NDArray[np.float32]
    # If not 0, each row has this many values, and all rows share one row of `indices`.
    dense_row_size: np.uint64 = np.uint64(0)


class PackedMatrix:
    """Validated copy of ``X`` in the solver's layout, reusable across solves.

    The transformations do not change the solution:

    - *Shared* columns (two or more nonzeros) are sorted by descending frequency, for cache
      locality of the most frequently accessed weights.
    - A *private* column (one nonzero) has no stored weight: its effect is one scalar per row.
    - A column that is nonzero in most rows is centered. The unpenalized bias absorbs the shift, and
      coordinate descent converges slowly on highly correlated rows. A model that penalizes its bias
      must pass ``center=False``.
    """

    X: Any

    def __init__(self, X: Any, center: bool = True) -> None:
        self.X = X = convert_to_csr(X)
        self.n_rows, n_columns = X.shape
        frequency, column_sums = np.zeros(n_columns, np.int32), np.zeros(n_columns)
        _sum_columns(*get_readonly_arrays(X)[1:], frequency, column_sums)
        is_centered = center & (frequency > max(self.n_rows / 2, 1))
        shared_columns = np.flatnonzero(frequency > 1)
        # NumPy uses radix sort for 16-bit keys.
        rank = 65535 - np.minimum(frequency[shared_columns], 65534).astype(np.uint16)
        self.shared = shared_columns[np.argsort(rank * ~is_centered[shared_columns], kind="stable")]
        self.column_means = column_sums[is_centered] / self.n_rows
        slots = np.full(n_columns, NO_SLOT, dtype=np.uint32)
        slots[self.shared] = np.arange(len(self.shared))
        capacity = (
            X.nnz - frequency[is_centered].sum() + self.n_rows * (len(self.column_means) + UNROLL)
        )
        self.rows = PackedRows(
            indptr=np.zeros(self.n_rows + 1, np.uint64),
            indices=np.empty(capacity, np.uint32),
            values=np.empty(capacity, np.float32),
            private=np.empty(self.n_rows, np.float32),
            squared_norms=np.empty(self.n_rows, np.float32),
        )
        _pack_rows(*get_readonly_arrays(X), slots, self.column_means, self.rows)

    def unpack_solution(
        self, weights: NDArray[np.float32], dual: NDArray[np.float32], bias: float
    ) -> tuple[NDArray[np.float64], float]:
        """Convert packed ``weights``, ``dual`` and ``bias`` to (coef, intercept) for ``X``."""
        support_rows = np.flatnonzero((dual != 0) & (self.rows.private > 0))
        coef = self.X[support_rows].T @ dual[support_rows].astype(np.float64)
        coef[self.shared] = weights[: len(self.shared)]
        return coef, float(bias - weights[: len(self.column_means)] @ self.column_means)


@compile_kernel
def _sum_columns(indices: NDArray, data: NDArray, counts: NDArray, sums: NDArray) -> None:
    for k in range(len(indices)):
        column, value = np.uint32(indices[k]), data[k]
        counts[column] += 1
        sums[column] += value


@compile_kernel
def _pack_rows(
    indptr: NDArray,
    indices: NDArray,
    data: NDArray,
    slots: NDArray,
    column_means: NDArray,
    rows: PackedRows,
) -> None:
    packed_indptr, packed_indices, values, private, squared_norms, _ = rows
    end, one = np.uint64(0), np.uint64(1)
    for row in range(len(private)):
        start = end
        for slot in range(len(column_means)):
            packed_indices[end], values[end] = slot, -column_means[slot]
            end += one
        private_sum = shared_sum = 0.0
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            slot, value = slots[np.uint32(indices[k])], data[k]
            if slot < len(column_means):
                values[start + slot] = value - column_means[slot]
                continue
            # Write unconditionally and advance only if shared, to avoid branch mispredictions.
            packed_indices[end], values[end] = slot, value
            is_shared = slot != NO_SLOT
            end += np.uint64(is_shared)
            shared_sum += value * value * is_shared
            private_sum += value * value * (not is_shared)
        for slot in range(len(column_means)):
            centered_value = values[start + np.uint64(slot)]
            shared_sum += centered_value * centered_value
        private[row], squared_norms[row] = private_sum, private_sum + shared_sum
        for padding in range(np.uint64(UNROLL)):
            packed_indices[end + padding], values[end + padding] = 0, 0
        end += np.uint64(-np.int64(end) % UNROLL)
        packed_indptr[row + 1] = end
