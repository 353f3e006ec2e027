"""Dual coordinate descent for several weighted linear SVMs on one matrix, using SIMD lanes."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning

from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.matrices import MAX_VALUE
from pu_lib.svm import kernels
from pu_lib.svm.kernels import (
    BIAS,
    EXTRA_MARGIN,
    IMBALANCE,
    LOSSES,
    PENALTY,
    TARGET_VIOLATION,
    VIOLATION,
)
from pu_lib.svm.packing import PackedMatrix

LANES = 16
WIDTHS = (1, 4, LANES)  # Kernels are compiled for each width on first use.
TOLERANCE = 1e-3
MAX_ROUNDS = 300
NEGLIGIBLE_COST = 1e-20


class Solver:
    r"""Solver for up to 16 SVMs that share ``X`` and differ in the rows' labels and costs.

    Each problem has a cost :math:`C_i \ge 0` for each row and an unpenalized bias:

    .. math::

        \min_{w, b}\; \tfrac12 \|w\|^2 + \sum_i C_i \max(0,\, 1 - y_i (w \cdot x_i + b)).

    It is solved by coordinate descent on its dual,

    .. math::

        \max_{\alpha}\; \sum_i \alpha_i - \tfrac12 \Big\|\sum_i \alpha_i y_i x_i\Big\|^2,
        \quad 0 \le \alpha_i \le C_i, \quad \sum_i \alpha_i y_i = 0.

    The equality constraint is enforced by an augmented Lagrangian, whose multiplier is the bias.
    Each call of :meth:`solve` warm-starts every SIMD lane from its previous solution.

    Parameters
    ----------
    X : {array-like, sparse matrix, PackedMatrix} of shape (n_rows, n_features)
        Feature vectors. Pass a ``PackedMatrix`` to reuse the packing across solvers.
    n_problems : int, default=16
        Maximum number of problems per call. It is rounded up to 1, 4 or 16 lanes; fewer lanes are
        faster.
    tol : float, default=1e-3
        Stop when each problem's duality gap is at most this fraction of its objective.
    max_rounds : int, default=300
        Warn and stop after this many evaluations of the gap, which are at most 20 epochs apart.

    Attributes
    ----------
    objective : ndarray of shape (n_problems,)
        Primal objectives of the last solutions.
    gap : ndarray of shape (n_problems,)
        Duality gaps of the last solutions, relative to ``objective``.
    rounds : int
        Number of gap evaluations in the last call.

    Examples
    --------
    >>> solver = Solver([[0.0], [2.0], [3.0]], n_problems=2)
    >>> scores = solver.solve([[-10, -10], [10, -10], [10, 10]])
    >>> (scores > 0).tolist()
    [[False, False], [True, False], [True, True]]
    """

    def __init__(
        self, X: Any, n_problems: int = LANES, tol: float = TOLERANCE, max_rounds: int = MAX_ROUNDS
    ) -> None:
        if not 1 <= n_problems <= LANES:
            raise ValueError(f"n_problems must be between 1 and {LANES}; got {n_problems}.")
        if not (tol > 0 and max_rounds >= 1):
            raise ValueError(
                f"tol must be > 0 and max_rounds >= 1; got tol={tol}, max_rounds={max_rounds}."
            )
        self.matrix = X if isinstance(X, PackedMatrix) else PackedMatrix(X)
        self.tol, self.max_rounds = tol, max_rounds
        width, n_rows = min(w for w in WIDTHS if w >= n_problems), self.matrix.n_rows
        self._width = (None,) * width
        self._state = kernels.SolverState(
            costs=aligned_zeros(n_rows, width),
            dual=aligned_zeros(n_rows, width),
            weights=aligned_zeros(len(self.matrix.shared) + 1, width),
            scores=aligned_zeros(n_rows, width),
            scalars=aligned_zeros(EXTRA_MARGIN + 1, width),
            active_rows=np.zeros(n_rows, dtype=np.uint32),
            rng_state=np.ones(1, dtype=np.uint64),
        )
        # With a high cost, a slight margin violation adds a large loss. Scaling w and b up slightly
        # removes it without changing any prediction.
        self._scales = (1 + min(tol, 0.1) * np.array([0, 0.2, 0.45])).astype(np.float32)

    def solve(self, costs: ArrayLike) -> NDArray[np.float32]:
        """Solve one SVM per column of ``costs``, and return the decision scores.

        A problem with nonzero costs in only one class has the solution w = 0, with b = 1 if that
        class is positive and b = -1 otherwise.

        Parameters
        ----------
        costs : array-like of shape (n_rows, n_problems)
            Cost of each row, multiplied by its label (±1). A row with cost 0 is excluded from
            that problem, but is still scored.

        Returns
        -------
        ndarray of float32 of shape (n_rows, n_problems)
            f(x) for each row and problem.
        """
        rows, state, width = self.matrix.rows, self._state, self._width
        n_problems = self._set_costs(np.asarray(costs))
        has_both_classes = self._prepare_lanes(n_problems)
        n_active = kernels.prepare_warm_start(rows, state, width)
        # The first gap evaluation usually reactivates shrunk rows, so it should come early.
        state.scalars[TARGET_VIOLATION] = 10 * self.tol
        row_budget = max(20 * self.matrix.n_rows, 20_000)
        n_blocks = self.matrix.n_rows // kernels.SUM_BLOCK_ROWS + 1
        for round_number in range(1, self.max_rounds + 1):
            self.rounds = round_number
            # Shrinking can cycle, so its margin is doubled each round until no row is shrunk.
            state.scalars[EXTRA_MARGIN] = 2.0 ** min(round_number - 15, 20)
            kernels.run_descent(rows, state, n_active, row_budget, width)
            sums = np.zeros((n_blocks, LOSSES + len(self._scales), len(width)), np.float32)
            flat_sums = sums.reshape(-1, len(width))
            n_active = kernels.accumulate_gap_terms(rows, state, self._scales, flat_sums, width)
            primal, dual = self._compute_objective_bounds(sums.sum(axis=0, dtype=np.float64))
            gap = np.divide(primal - dual, primal, out=np.zeros(len(width)), where=has_both_classes)
            converged = np.abs(gap) <= self.tol
            if converged.all():
                break
            gap_ratio = np.clip(gap / self.tol, 1.5, 30)
            state.scalars[TARGET_VIOLATION] = np.where(
                converged, np.inf, state.scalars[VIOLATION] / gap_ratio
            )
        else:
            warnings.warn(
                f"The SVM did not converge in {self.max_rounds} rounds: the relative duality gap "
                f"is {gap.max():.2g}, above tol={self.tol:g}. Scale the rows of X to about unit "
                "norm, or decrease the costs.",
                ConvergenceWarning,
                stacklevel=2,
            )
        self.objective, self.gap = primal[:n_problems], np.maximum(gap[:n_problems], 0)
        return (state.scores * self._best_scales)[:, :n_problems]

    def hyperplane(self, problem: int = 0) -> Hyperplane:
        """Return one solution of the last call to :meth:`solve`.

        Parameters
        ----------
        problem : int, default=0
            Column index in ``costs``.

        Returns
        -------
        Hyperplane
            Coefficients for the columns of ``X``, and the intercept.
        """
        state, scale = self._state, float(self._best_scales[problem])
        coef, intercept = self.matrix.unpack_solution(
            state.weights[:, problem], state.dual[:, problem], state.scalars[BIAS, problem]
        )
        return Hyperplane(coef * scale, intercept * scale)

    def mean_hyperplane(self) -> Hyperplane:
        """Return the mean of the last solutions, averaged before unpacking to unpack only once.

        Returns
        -------
        Hyperplane
            Mean coefficients for the columns of ``X``, and the mean intercept.
        """
        state, n_problems = self._state, len(self.gap)
        coefficients = self._best_scales[:n_problems] / n_problems
        arrays = state.weights, state.dual, state.scalars[BIAS]
        means = (array[..., :n_problems] @ coefficients for array in arrays)
        return Hyperplane(*self.matrix.unpack_solution(*means))

    def self_influence(self) -> NDArray[np.float32]:
        """Compute the contribution yα‖x‖² of each row to its own decision score.

        Subtracting it from the score approximates the row's leave-one-out score.

        Returns
        -------
        ndarray of float32 of shape (n_rows, n_problems)
            Contribution for each row and problem.
        """
        return self._state.dual[:, : len(self.gap)] * self.matrix.rows.squared_norms[:, None]

    def _set_costs(self, costs: NDArray) -> int:
        state = self._state
        n_rows, width = state.costs.shape
        if costs.ndim != 2 or len(costs) != n_rows or not 1 <= costs.shape[1] <= width:
            raise ValueError(
                f"costs must have {n_rows} rows and 1 to {width} columns; got shape {costs.shape}."
            )
        check_costs(costs)
        n_problems = costs.shape[1]
        state.costs[:, :n_problems] = costs
        state.costs[:, n_problems:] = 0
        return n_problems

    def _prepare_lanes(self, n_problems: int = LANES) -> NDArray[np.bool_]:
        """Solve the single-class lanes, set PENALTY, and return the mask of two-class lanes."""
        state = self._state
        totals = np.empty((2, len(self._width)), np.float32)
        kernels.sum_class_costs(state.costs, totals, self._width)
        positive, negative = totals
        min_class_cost = np.minimum(positive, negative)
        has_both_classes = min_class_cost > NEGLIGIBLE_COST
        for lane in np.flatnonzero(~has_both_classes[:n_problems]):
            for array in (state.costs, state.dual, state.weights, state.scalars):
                array[:, lane] = 0
            state.scalars[BIAS, lane] = 1 if positive[lane] > negative[lane] else -1
        state.scalars[IMBALANCE, ~has_both_classes] = 0
        # The second term keeps the bias step large enough when the costs are small.
        state.scalars[PENALTY] = 0.02 * self.matrix.rows.squared_norms.mean()
        state.scalars[PENALTY] += 0.5 / np.where(has_both_classes, min_class_cost, 1)
        return has_both_classes

    def _compute_objective_bounds(self, sums: NDArray) -> tuple[NDArray, NDArray]:
        """Compute from ``sums`` the primal objective at the best scale, and a dual lower bound."""
        positive, negative, positive_product, negative_product = sums[:LOSSES]
        squared_norm = positive_product + negative_product
        scales = self._scales.astype(np.float64)[:, None]
        primals = scales**2 * squared_norm / 2 + sums[LOSSES:]
        self._best_scales = self._scales[primals.argmin(axis=0)]
        # Scale down the α of the class with the larger Σα until Σβ = 0, and bound the resulting
        # change in ‖w‖².
        imbalance = positive - negative
        self._state.scalars[IMBALANCE] = imbalance
        fraction = np.abs(imbalance) / np.maximum(np.maximum(positive, negative), NEGLIGIBLE_COST)
        balanced_norm = squared_norm - 2 * fraction * np.where(
            imbalance > 0, positive_product, negative_product
        )
        balanced_norm += imbalance**2 * self.matrix.rows.squared_norms.max()
        return primals.min(axis=0), 2 * np.minimum(positive, negative) - balanced_norm / 2


def check_costs(costs: NDArray) -> None:
    """Raise ValueError if ``costs`` contains NaN or a value that could overflow float32 sums.

    Parameters
    ----------
    costs : ndarray
        Signed costs. Absolute values must be at most 1e12.
    """
    if not (costs.max() <= MAX_VALUE and costs.min() >= -MAX_VALUE):
        raise ValueError(
            f"costs must be finite and <= {MAX_VALUE:g} in absolute value; "
            f"got {np.abs(costs).max():g}."
        )


def aligned_zeros(n_rows: int, width: int) -> NDArray[np.float32]:
    """Allocate a zero-filled array that is aligned to a 64-byte cache line.

    Parameters
    ----------
    n_rows : int
        Number of rows.
    width : int
        Number of columns. With 1, 4 or 16, no row crosses a cache line boundary.

    Returns
    -------
    ndarray of float32 of shape (n_rows, width)
        C-contiguous zeros.
    """
    buffer = np.zeros(n_rows * width + LANES, dtype=np.float32)
    offset = -buffer.ctypes.data % 64 // buffer.itemsize
    return buffer[offset : offset + n_rows * width].reshape(n_rows, width)


def fit_svm(X: Any, costs: ArrayLike, tol: float = TOLERANCE) -> Hyperplane:
    """Fit a single weighted linear SVM.

    Parameters
    ----------
    X : {array-like, sparse matrix, PackedMatrix} of shape (n_rows, n_features)
        Feature vectors.
    costs : array-like of shape (n_rows,)
        Cost of each row, multiplied by its label (±1). A row with cost 0 is excluded.
    tol : float, default=1e-3
        Relative duality gap at which to stop.

    Returns
    -------
    Hyperplane
        The fitted classifier.
    """
    solver = Solver(X, n_problems=1, tol=tol)
    solver.solve(np.asarray(costs)[:, None])
    return solver.hyperplane()
