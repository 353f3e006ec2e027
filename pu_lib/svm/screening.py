"""Approximate SVM solutions, accurate enough to rank the candidates of a hyperparameter search."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.compilation import compile_kernel
from pu_lib.core.parallel import make_batches, parallel_map
from pu_lib.svm import kernels
from pu_lib.svm.kernels import (
    BIAS,
    IMBALANCE,
    PENALTY,
    PREFETCH_DISTANCE,
    SHRINK_MARGIN,
    VIOLATION,
    SolverState,
    Width,
    add_row,
    clip_dual,
    compute_abs,
    compute_dot,
    prefetch_row,
    run_epoch,
)
from pu_lib.svm.lanes import (
    broadcast_scalar,
    has_nonzero,
    is_greater,
    load_row,
    select_max,
    select_min,
    store_row,
)
from pu_lib.svm.packing import PackedRows
from pu_lib.svm.solver import LANES, NEGLIGIBLE_COST, Solver, aligned_zeros, check_costs

# Tolerances on the violation, in units of the decision score (the margins are at ±1).
FULL_EPOCH_TOLERANCE = 1.0
ACTIVE_EPOCH_TOLERANCE = 0.1
MAX_FULL_EPOCHS = 10
MAX_ACTIVE_EPOCHS = 8
PENALTY_FACTOR = 3  # With a larger penalty on Σβ, the bias converges in fewer epochs.
MIN_BALANCE_RATIO = 0.97  # Above this ratio of the two classes' Σα, the dual is not rescaled.
_ALL_LANES = np.arange(LANES)


class ScreeningSolver(Solver):
    """A :class:`~pu_lib.svm.solver.Solver` with one cost per group of rows, and early stopping.

    :meth:`screen` performs the same updates as ``solve``, but stops when the updates are small,
    without computing the duality gap. The signs of the scores converge long before the objective.

    Parameters
    ----------
    X : {array-like, sparse matrix, PackedMatrix} of shape (n_rows, n_features)
        Feature vectors.
    groups : ndarray of int of shape (n_rows,)
        Zero-based group index of each row, or -1 for a held-out row, which is only scored.
    tol : float
        Relative duality gap at which :meth:`solve_groups` stops.
    """

    def __init__(self, X: Any, groups: NDArray[np.integer], tol: float) -> None:
        super().__init__(X, LANES, tol)
        n_rows = self.matrix.n_rows
        if groups.shape != (n_rows,):
            raise ValueError(f"groups must have shape ({n_rows},); got shape {groups.shape}.")
        if groups.min() < -1:
            raise ValueError(f"groups must contain integers >= -1; got {groups.min()}.")
        self._groups = (groups + 1).astype(np.uint32)
        self._n_groups = int(groups.max()) + 1
        self._held_out = np.flatnonzero(groups < 0)
        self._scores = aligned_zeros(len(self._held_out), LANES)
        self._batches = make_batches(len(self._held_out), LANES)
        self._scores_are_current = False
        self._cost_table = np.zeros((self._n_groups + 1, LANES), dtype=np.float32)
        self._saved_solution: list[NDArray[np.float32]] = []

    def solve_groups(self, candidates: NDArray) -> NDArray[np.float32]:
        """Solve one SVM per candidate to tolerance ``tol``, and score the held-out rows.

        Parameters
        ----------
        candidates : ndarray of shape (n_candidates, n_groups)
            Cost of each group, multiplied by its label (±1), for at most 16 candidates.

        Returns
        -------
        ndarray of float32 of shape (n_held_out, n_candidates)
            Decision scores.
        """
        self._cost_table = self._build_cost_table(candidates)
        costs = self._cost_table[:, : len(candidates)].take(self._groups, axis=0)
        return self.solve(costs)[self._held_out]

    def screen(self, candidates: NDArray) -> NDArray[np.float32]:
        """Approximate :meth:`solve_groups` by early stopping, in a fraction of its run time.

        Parameters
        ----------
        candidates : ndarray of shape (n_candidates, n_groups)
            Cost of each group, multiplied by its label (±1), for at most 16 candidates.

        Returns
        -------
        ndarray of float32 of shape (n_held_out, n_candidates)
            Approximate decision scores.
        """
        rows, state, width = self.matrix.rows, self._state, self._width
        cost_table = self._build_cost_table(candidates)
        if not (self._scores_are_current and self.is_solved(cost_table[1:].T, _ALL_LANES).all()):
            self._cost_table = cost_table
            _update_costs(rows, state, self._groups, cost_table, width)
            self._prepare_lanes()
            state.scalars[PENALTY] *= PENALTY_FACTOR
            n_active = kernels.prepare_warm_start(rows, state, width)
            _run_approximate_descent(rows, state, n_active, width)
            parallel_map(self._score_held_out, self._batches)
            self._scores_are_current = True
        return self._scores[:, : len(candidates)].copy()

    def is_solved(self, candidates: NDArray, lanes: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Return whether each candidate has the same solution as the last problem in its lane.

        It has if, in every group whose cost differs, all α are below both costs.

        Parameters
        ----------
        candidates : ndarray of shape (n_candidates, n_groups)
            Cost of each group, multiplied by its label (±1).
        lanes : ndarray of int of shape (n_candidates,)
            Row index in the ``candidates`` of the last call to compare each one with.

        Returns
        -------
        ndarray of bool of shape (n_candidates,)
            True where the candidate need not be solved.
        """
        max_duals = np.full_like(self._cost_table, NEGLIGIBLE_COST)
        _find_max_duals(self._state.dual, self._groups, max_duals, self._width)
        old, new = self._cost_table[1:, lanes], candidates.T[: self._n_groups].astype(np.float32)
        common_bound = np.minimum(np.abs(old), new * np.sign(old))  # < 0 if the labels differ
        return ((old == new) | (max_duals[1:, lanes] < common_bound)).all(axis=0)

    def select_lanes(self, lanes: NDArray[np.intp]) -> None:
        """Warm-start candidate ``i`` of the next call from the solution in ``lanes[i]``.

        Parameters
        ----------
        lanes : ndarray of int of shape (n_candidates,)
            Row indices in the last ``candidates``.
        """
        lanes = _ALL_LANES[lanes][np.minimum(_ALL_LANES, len(lanes) - 1)]
        if (lanes != _ALL_LANES).any():
            for array in self._get_solution_arrays():
                _gather_lanes(array, lanes, np.empty(LANES, np.float32))

    def save(self, problem: int) -> None:
        """Save one of the last solutions for :meth:`restore`.

        Parameters
        ----------
        problem : int
            Row index in the last ``candidates``.
        """
        self._saved_solution = [array[:, problem].copy() for array in self._get_solution_arrays()]

    def restore(self) -> None:
        """Copy the solution from :meth:`save` to every lane, to warm-start the next call."""
        for array, column in zip(self._get_solution_arrays(), self._saved_solution, strict=True):
            _fill_lanes(array, column, self._width)

    def _set_costs(self, costs: NDArray) -> int:
        self._scores_are_current = False
        return super()._set_costs(costs)

    def _score_held_out(self, batch: slice) -> None:
        row_indices, scores = self._held_out[batch], self._scores[batch]
        _score_rows(self.matrix.rows, self._state, row_indices, scores, self._width)

    def _get_solution_arrays(self) -> tuple[NDArray[np.float32], ...]:
        state = self._state
        return self._cost_table, state.dual, state.weights, state.scalars, self._scores

    def _build_cost_table(self, candidates: NDArray) -> NDArray[np.float32]:
        """Arrange ``candidates`` as an array of shape (n_groups + 1, LANES).

        Row 0 is the zero cost of held-out rows. Unused lanes repeat the last candidate.
        """
        n_candidates, n_groups = candidates.shape
        if n_groups < self._n_groups or not 1 <= n_candidates <= LANES:
            raise ValueError(
                f"candidates must have 1 to {LANES} rows and at least {self._n_groups} columns; "
                f"got shape {candidates.shape}."
            )
        check_costs(candidates)
        cost_table = np.zeros_like(self._cost_table)
        cost_table[1:] = candidates[np.minimum(_ALL_LANES, n_candidates - 1), : self._n_groups].T
        return cost_table


@compile_kernel
def _fill_lanes(array: NDArray, column: NDArray, width: Width) -> None:
    for row in range(len(array)):
        store_row(array, row, broadcast_scalar(column[row], width))


@compile_kernel
def _gather_lanes(array: NDArray, lanes: NDArray, buffer: NDArray) -> None:
    """Compute ``array[:] = array[:, lanes]`` in place, one row at a time through ``buffer``."""
    for row in range(len(array)):
        for lane in range(LANES):
            buffer[lane] = array[row, np.uint64(lanes[lane])]
        for lane in range(LANES):
            array[row, lane] = buffer[lane]


@compile_kernel
def _find_max_duals(dual: NDArray, groups: NDArray, maxima: NDArray, width: Width) -> None:
    for row in range(len(groups)):
        alpha = compute_abs(load_row(dual, row, width))
        store_row(maxima, groups[row], select_max(load_row(maxima, groups[row], width), alpha))


@compile_kernel
def _update_costs(
    rows: PackedRows, state: SolverState, groups: NDArray, cost_table: NDArray, width: Width
) -> None:
    """Set the costs from ``cost_table``, and clip the dual to them."""
    positive = negative = broadcast_scalar(0, width)
    for row in range(len(groups)):
        cost, dual = load_row(cost_table, groups[row], width), load_row(state.dual, row, width)
        store_row(state.costs, row, cost)
        positive += select_max(clip_dual(dual, cost), 0)
        negative += select_max(0 - clip_dual(dual, cost), 0)
    # Clipping violates Σβ = 0, which would cause a large bias step, so scale down the class with
    # the larger Σα.
    positive_scale = select_min(negative / select_max(positive, 1e-20), 1)
    negative_scale = select_min(positive / select_max(negative, 1e-20), 1)
    positive_scale = select_max(positive_scale, is_greater(positive_scale, MIN_BALANCE_RATIO))
    negative_scale = select_max(negative_scale, is_greater(negative_scale, MIN_BALANCE_RATIO))
    for row in range(len(groups)):
        old_dual = load_row(state.dual, row, width)
        clipped = clip_dual(old_dual, load_row(state.costs, row, width))
        new_dual = select_max(clipped, 0) * positive_scale + select_min(clipped, 0) * negative_scale
        if has_nonzero(new_dual - old_dual):
            store_row(state.dual, row, new_dual)
            add_row(rows, row, new_dual - old_dual, state.weights)
    store_row(state.scalars, IMBALANCE, positive * positive_scale - negative * negative_scale)


@compile_kernel
def _run_approximate_descent(
    rows: PackedRows, state: SolverState, n_rows: int, width: Width
) -> None:
    """Alternate a full epoch with active-set epochs until FULL_EPOCH_TOLERANCE is reached."""
    scalars = state.scalars
    for _ in range(MAX_FULL_EPOCHS):
        n_active, converged = n_rows, False
        for epoch in range(1 + MAX_ACTIVE_EPOCHS):
            store_row(scalars, SHRINK_MARGIN, broadcast_scalar(0, width))
            n_active = run_epoch(rows, state, n_active, width)
            violation = load_row(scalars, VIOLATION, width)
            if epoch == 0:
                converged = not has_nonzero(is_greater(violation, FULL_EPOCH_TOLERANCE))
            if not has_nonzero(is_greater(violation, ACTIVE_EPOCH_TOLERANCE)):
                break
        if converged:
            break


@compile_kernel
def _score_rows(
    rows: PackedRows, state: SolverState, row_indices: NDArray, scores: NDArray, width: Width
) -> None:
    bias = load_row(state.scalars, BIAS, width)
    for index in range(len(row_indices)):
        if index + PREFETCH_DISTANCE < len(row_indices):
            prefetch_row(rows, row_indices[index + PREFETCH_DISTANCE])
        store_row(scores, index, compute_dot(rows, row_indices[index], state.weights, width) + bias)
