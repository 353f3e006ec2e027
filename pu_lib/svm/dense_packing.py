"""Memory layout of a dense feature matrix for the solver kernels."""

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.parallel import make_batches
from pu_lib.svm.packing import UNROLL, PackedMatrix, PackedRows


class DensePackedMatrix(PackedMatrix):
    """The rows ``(X - origin) / scale`` of a finite dense ``X``, packed in float32.

    Every row stores all columns in order, so one row of indices suffices. The attribute ``X`` is a
    view of the packed values, and solutions apply to these transformed rows. ``origin`` should be
    near the mean row, because coordinate descent converges slowly on highly correlated rows.
    """

    def __init__(self, X: NDArray, origin: NDArray, scale: float) -> None:
        self.n_rows, n_columns = X.shape
        row_size = n_columns + -n_columns % UNROLL
        values = np.zeros((self.n_rows, row_size), np.float32)
        self.X, self.shared = values[:, :n_columns], np.arange(row_size)
        self.column_means = np.zeros(0)
        self.rows = PackedRows(
            indptr=np.arange(self.n_rows + 1, dtype=np.uint64) * row_size,
            indices=np.arange(row_size, dtype=np.uint32),
            values=values.ravel(),
            private=np.zeros(self.n_rows, np.float32),
            squared_norms=np.empty(self.n_rows, np.float32),
            dense_row_size=np.uint64(row_size),
        )
        for batch in make_batches(*X.shape):
            # The cast is last, or float32 would lose small differences of large values.
            np.divide(X[batch] - origin, scale, out=self.X[batch], casting="same_kind")
            self.rows.squared_norms[batch] = np.vecdot(values[batch], values[batch])

    def unpack_solution(
        self, weights: NDArray[np.float32], dual: NDArray[np.float32], bias: float
    ) -> tuple[NDArray[np.float64], float]:
        """Convert packed ``weights`` and ``bias`` to (coef, intercept) for the attribute ``X``."""
        return weights[: self.X.shape[1]].astype(np.float64), float(bias)
