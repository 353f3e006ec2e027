"""Compiled inner loops of the SVM solver. Every non-index variable has one value per SIMD lane.

A row's *cost* is signed by its label, as is its *dual* variable β = yα, which lies between 0 and
the cost. A row's *residual* is y - f(x).

numba's cache tracks only a kernel's own file: after editing this one, also touch ``screening.py``
and ``logistic.py``.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.compilation import compile_inline, compile_kernel
from pu_lib.core.prefetch import prefetch_address
from pu_lib.svm.lanes import (
    add_to_row,
    broadcast_scalar,
    has_nonzero,
    is_greater,
    load_row,
    select_max,
    select_min,
    store_row,
)
from pu_lib.svm.packing import UNROLL, PackedRows

Vector = Any
Width = tuple[None, ...]

# Row indices of SolverState.scalars.
BIAS = 0
IMBALANCE = 1  # Σβ, which is 0 at a feasible point
PENALTY = 2  # the penalty parameter ρ of the augmented Lagrangian
DUAL_SUM = 3  # Σα, of the same order of magnitude as the objective
VIOLATION = 4  # residuals of updated rows, weighted by α/Σα: a cheap estimate of the gap
TARGET_VIOLATION = 5  # the violation below which the duality gap is computed
SHRINK_MARGIN = 6  # a row is shrunk if a score change of this size would not update it
EXTRA_MARGIN = 7  # added to SHRINK_MARGIN to prevent cycling

# Row indices of `sums` in accumulate_gap_terms. One hinge loss per scale starts at LOSSES.
POSITIVE_DUAL, NEGATIVE_DUAL, POSITIVE_PRODUCT, NEGATIVE_PRODUCT, LOSSES = range(5)

MAX_SHRINK_MARGIN = 0.2
MAX_BIAS_DRIFT = 0.5
EPOCH_OVERHEAD_ROWS = 16  # charged per epoch, so that epochs with no active rows terminate
PREFETCH_DISTANCE = 4  # in iterations; rows are accessed in random order
SUM_BLOCK_ROWS = 512  # rows summed in float32; the block sums are then added in float64


class SolverState(NamedTuple):
    """Mutable state of the kernels. Each 2-D array has one column per lane."""

    costs: NDArray[np.float32]
    dual: NDArray[np.float32]
    weights: NDArray[np.float32]
    scores: NDArray[np.float32]
    scalars: NDArray[np.float32]
    active_rows: NDArray[np.uint32]
    rng_state: NDArray[np.uint64]


@compile_inline
def compute_dot(rows: PackedRows, row: int, weights: NDArray, width: Width) -> Vector:
    """Compute the dot product of ``weights`` and row ``row`` over the shared columns."""
    # Four independent accumulators hide the latency of multiply-add.
    indices, values, offset = rows.indices, rows.values, np.uint64(row) * rows.dense_row_size
    a = b = c = d = broadcast_scalar(0, width)
    for k in range(rows.indptr[row], rows.indptr[row + 1], np.uint64(UNROLL)):
        second, third, fourth = k + np.uint64(1), k + np.uint64(2), k + np.uint64(3)
        a += load_row(weights, indices[k - offset], width) * values[k]
        b += load_row(weights, indices[second - offset], width) * values[second]
        c += load_row(weights, indices[third - offset], width) * values[third]
        d += load_row(weights, indices[fourth - offset], width) * values[fourth]
    return (a + b) + (c + d)


@compile_inline
def add_row(rows: PackedRows, row: int, step: Vector, weights: NDArray) -> None:
    """Add ``step`` times row ``row`` to ``weights``, in place."""
    offset = np.uint64(row) * rows.dense_row_size
    for k in range(rows.indptr[row], rows.indptr[row + 1]):
        add_to_row(weights, rows.indices[k - offset], step * rows.values[k])


@compile_inline
def prefetch_row(rows: PackedRows, row: int) -> None:
    """Prefetch the start of row ``row``; the hardware prefetcher loads the rest."""
    start, dense_row_size = np.int64(rows.indptr[row]), np.int64(rows.dense_row_size)
    prefetch_address(rows.private, row)
    prefetch_address(rows.squared_norms, row)
    for offset in range(0, 64, 16):
        prefetch_address(rows.indices, start - row * dense_row_size + offset)
        prefetch_address(rows.values, start + offset)
    for offset in range(64, min(int(dense_row_size), 512), 16):
        prefetch_address(rows.values, start + offset)


@compile_inline
def clip_dual(dual: Vector, cost: Vector) -> Vector:
    """Clip ``dual`` to the interval between 0 and the signed ``cost``."""
    return select_min(select_max(dual, select_min(cost, 0)), select_max(cost, 0))


@compile_inline
def compute_abs(vector: Vector) -> Vector:
    """Compute the elementwise absolute value of ``vector``."""
    return select_max(vector, 0 - vector)


@compile_inline
def _get_label(cost: Vector) -> Vector:
    return is_greater(cost, 0) * 2 - 1


@compile_inline
def _is_active(dual: Vector, cost: Vector, residual: Vector, margin: Vector) -> bool:
    """Return whether ``dual`` would be updated in any lane for ``residual`` ± ``margin``."""
    can_increase = is_greater(residual + margin, 0) * is_greater(select_max(cost, 0), dual)
    can_decrease = is_greater(margin - residual, 0) * is_greater(dual, select_min(cost, 0))
    return has_nonzero(can_increase + can_decrease)


@compile_inline
def shuffle_indices(indices: NDArray, n_indices: int, rng_state: NDArray) -> None:
    """Shuffle ``indices[:n_indices]`` in place (Fisher-Yates), and advance ``rng_state[0]``."""
    # A local linear congruential generator, so that a fit is independent of numba's global RNG.
    state, shift = rng_state[0], np.uint64(32)
    for last in range(n_indices - 1, 0, -1):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = ((state >> shift) * np.uint64(last + 1)) >> shift
        indices[last], indices[other] = indices[other], indices[last]
    rng_state[0] = state


@compile_kernel
def sum_class_costs(costs: NDArray, totals: NDArray, width: Width) -> None:
    """Sum absolute ``costs`` by class: positive into ``totals[0]``, negative into ``totals[1]``."""
    positive = negative = broadcast_scalar(0, width)
    for row in range(len(costs)):
        positive += select_max(load_row(costs, row, width), 0)
        negative += select_max(0 - load_row(costs, row, width), 0)
    store_row(totals, 0, positive)
    store_row(totals, 1, negative)


@compile_kernel
def prepare_warm_start(rows: PackedRows, state: SolverState, width: Width) -> int:
    """Clip the dual to ``state.costs``, activate the rows of nonzero cost, and count them."""
    n_active = 0
    imbalance = dual_sum = broadcast_scalar(0, width)
    for row in range(len(state.costs)):
        cost, old_dual = load_row(state.costs, row, width), load_row(state.dual, row, width)
        new_dual = clip_dual(old_dual, cost)
        if has_nonzero(new_dual - old_dual):
            store_row(state.dual, row, new_dual)
            add_row(rows, row, new_dual - old_dual, state.weights)
            imbalance += new_dual - old_dual
        dual_sum += compute_abs(new_dual)
        if has_nonzero(cost):
            state.active_rows[n_active] = row
            n_active += 1
    store_row(state.scalars, IMBALANCE, load_row(state.scalars, IMBALANCE, width) + imbalance)
    store_row(state.scalars, DUAL_SUM, dual_sum)
    store_row(state.scalars, SHRINK_MARGIN, broadcast_scalar(MAX_SHRINK_MARGIN, width))
    return n_active


@compile_inline
def run_epoch(rows: PackedRows, state: SolverState, n_active: int, width: Width) -> int:
    """Update each of ``n_active`` active rows, then the bias; return the new active row count."""
    costs, dual, weights, _, scalars, active_rows, rng_state = state
    bias, imbalance = load_row(scalars, BIAS, width), load_row(scalars, IMBALANCE, width)
    penalty, margin = load_row(scalars, PENALTY, width), load_row(scalars, SHRINK_MARGIN, width)
    dual_sum, residual_sum = load_row(scalars, DUAL_SUM, width), broadcast_scalar(0, width)
    shuffle_indices(active_rows, n_active, rng_state)
    n_retained = 0
    for index in range(n_active):
        if index + 2 * PREFETCH_DISTANCE < n_active:
            prefetch_address(rows.indptr, active_rows[index + 2 * PREFETCH_DISTANCE])
            prefetched_row = active_rows[index + PREFETCH_DISTANCE]
            prefetch_row(rows, prefetched_row)
            prefetch_address(costs, prefetched_row * len(width))
            prefetch_address(dual, prefetched_row * len(width))
        row = np.int64(active_rows[index])  # One index type, so callees compile once.
        cost, old_dual = load_row(costs, row, width), load_row(dual, row, width)
        score = compute_dot(rows, row, weights, width) + old_dual * rows.private[row] + bias
        residual = _get_label(cost) - score - penalty * imbalance
        curvature = penalty + rows.squared_norms[row]
        new_dual = clip_dual(old_dual + residual / curvature, cost)
        step = new_dual - old_dual
        if has_nonzero(step):
            store_row(dual, row, new_dual)
            add_row(rows, row, step, weights)
            imbalance += step
            residual_sum += compute_abs(residual * new_dual) * is_greater(compute_abs(step), 0)
            dual_sum += compute_abs(new_dual) - compute_abs(old_dual)
        elif not _is_active(old_dual, cost, residual, margin):
            continue
        # Swap, so that the shrunk rows remain in active_rows after the active ones.
        active_rows[index] = active_rows[n_retained]
        active_rows[n_retained] = row
        n_retained += 1
    store_row(scalars, BIAS, bias + penalty * imbalance)
    store_row(scalars, IMBALANCE, imbalance)
    violation = (residual_sum + compute_abs(imbalance)) / select_max(dual_sum, 1e-20)
    store_row(scalars, DUAL_SUM, dual_sum)
    margin = select_min(3 * violation + 4 * compute_abs(penalty * imbalance), MAX_SHRINK_MARGIN)
    store_row(scalars, SHRINK_MARGIN, margin + load_row(scalars, EXTRA_MARGIN, width))
    store_row(scalars, VIOLATION, violation)
    return n_retained


@compile_kernel
def run_descent(
    rows: PackedRows, state: SolverState, n_active: int, row_budget: int, width: Width
) -> None:
    """Run epochs until every lane reaches TARGET_VIOLATION, or ``row_budget`` is exhausted."""
    scalars = state.scalars
    initial_bias, is_first_epoch = broadcast_scalar(0, width), True
    while True:
        n_active = run_epoch(rows, state, n_active, width)
        if is_first_epoch:
            initial_bias, is_first_epoch = load_row(scalars, BIAS, width), False
        unconverged = is_greater(
            load_row(scalars, VIOLATION, width), load_row(scalars, TARGET_VIOLATION, width)
        )
        # Shrunk rows do not constrain the bias, so they are rechecked if it drifts too far.
        drifted = is_greater(
            compute_abs(load_row(scalars, BIAS, width) - initial_bias), MAX_BIAS_DRIFT
        )
        if row_budget <= 0 or has_nonzero(drifted) or not has_nonzero(unconverged):
            break
        row_budget -= n_active + EPOCH_OVERHEAD_ROWS


@compile_kernel
def accumulate_gap_terms(
    rows: PackedRows, state: SolverState, scales: NDArray, sums: NDArray, width: Width
) -> int:
    """Score all rows, accumulate the terms of the duality gap, and rebuild the active set.

    ``sums`` must be zero-initialized, with one row per term for each block of SUM_BLOCK_ROWS rows.
    Returns the number of active rows.
    """
    costs, dual, weights, scores, scalars, active_rows, _ = state
    bias, margin = load_row(scalars, BIAS, width), load_row(scalars, SHRINK_MARGIN, width)
    n_active = 0
    for row in range(len(costs)):
        cost, beta = load_row(costs, row, width), load_row(dual, row, width)
        product = compute_dot(rows, row, weights, width) + beta * rows.private[row]
        score, label = product + bias, _get_label(cost)
        store_row(scores, row, score)
        offset = row // SUM_BLOCK_ROWS * (LOSSES + len(scales))
        positive_part, negative_part = select_max(beta, 0), select_min(beta, 0)
        add_to_row(sums, offset + POSITIVE_DUAL, positive_part)
        add_to_row(sums, offset + NEGATIVE_DUAL, 0 - negative_part)
        add_to_row(sums, offset + POSITIVE_PRODUCT, positive_part * product)
        add_to_row(sums, offset + NEGATIVE_PRODUCT, negative_part * product)
        for k in range(len(scales)):
            add_to_row(sums, offset + LOSSES + k, select_max(cost * (label - score * scales[k]), 0))
        if _is_active(beta, cost, label - score, margin):
            active_rows[n_active] = row
            n_active += 1
    return n_active
