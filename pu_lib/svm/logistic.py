"""Weighted logistic regression by dual coordinate descent, using the SVM solver's kernels.

The dual of ½(‖w‖² + b²) + Σ C log(1 + exp(-y f(x))) has one α in [0, C] for each row, with
(w, b) = Σ αy (x, 1). At the optimum α = C σ(-y f(x)). Each step solves that equation for one row.

The bias couples all rows, which slows convergence. During an epoch, the bias is therefore updated
by only a fraction of each step (the *gain*), and between epochs it is moved toward Σ αy. This is
the proximal point method, which has the same optimum.
"""

import math
import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from pu_lib.core.compilation import compile_inline, compile_kernel
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.prefetch import prefetch_address
from pu_lib.svm.kernels import (
    PREFETCH_DISTANCE,
    Vector,
    Width,
    add_row,
    compute_abs,
    compute_dot,
    prefetch_row,
    shuffle_indices,
)
from pu_lib.svm.lanes import (
    broadcast_scalar,
    compute_exp,
    has_nonzero,
    is_greater,
    load_row,
    store_row,
)
from pu_lib.svm.packing import PackedMatrix, PackedRows
from pu_lib.svm.solver import aligned_zeros, check_costs

LANES = 4
TOLERANCE = 1e-3
MAX_EPOCHS = 1000
MAX_NEWTON_STEPS = 60
NEWTON_TOLERANCE = 0.05  # Step size at which to stop; the remaining error is about its square.
# Small α change the bias slowly, so gain = MIN_GAIN + GAIN_AT_UNIT_SUM / Σα, capped at 1.
MIN_GAIN, GAIN_AT_UNIT_SUM = 0.1, 5.0
# An epoch updates a row once per COST_PER_UPDATE times the mean cost, from 1 to MAX_UPDATES times.
COST_PER_UPDATE, MAX_UPDATES = 5, 8

# Row indices of LogisticState.scalars. The last two are Σαy and an epoch's Σ|Δα|.
SCALE, GAIN, BIAS, SIGNED_SUM, CHANGE = range(5)


class LogisticState(NamedTuple):
    """Mutable state of an epoch. Each 2-D array has one column per lane."""

    dual: NDArray[np.float32]  # αy
    weights: NDArray[np.float32]
    margins: NDArray[np.float32]  # y f(x) at the row's last update; initializes Newton's method
    scalars: NDArray[np.float32]
    order: NDArray[np.uint32]
    rng_state: NDArray[np.uint64]


def fit_logistic(
    matrix: PackedMatrix, costs: NDArray, scales: NDArray, tol: float = TOLERANCE
) -> list[Hyperplane]:
    """Fit one model per entry of ``scales``, with row costs ``scale * costs``.

    Each cost is signed by its row's label, and 0 excludes the row. Iteration stops when
    Σ|Δα| + |b - Σ αy| <= ``tol`` · Σα for an epoch. The bias is penalized, so ``matrix`` must not
    be centered.
    """
    if n_centered := len(matrix.column_means):
        raise ValueError(f"matrix must not be centered; got {n_centered} centered columns.")
    if costs.shape != (matrix.n_rows,):
        raise ValueError(f"costs must have shape ({matrix.n_rows},); got shape {costs.shape}.")
    check_costs(costs * scales.max())
    batches = (scales[start : start + LANES] for start in range(0, len(scales), LANES))
    return [model for batch in batches for model in _fit_batch(matrix, costs, batch, tol)]


def _schedule_rows(costs: NDArray) -> NDArray[np.uint32]:
    """Return the row indices of one epoch. Rows of high cost converge last, and are repeated."""
    rows = np.flatnonzero(costs).astype(np.uint32)
    relative_costs = np.abs(costs[rows]) * len(rows) / np.abs(costs).sum()
    update_counts = np.clip(np.round(relative_costs / COST_PER_UPDATE), 1, MAX_UPDATES)
    return np.repeat(rows, update_counts.astype(np.intp))


def _fit_batch(
    matrix: PackedMatrix, costs: NDArray, scales: NDArray, tol: float
) -> list[Hyperplane]:
    width = 1 if len(scales) == 1 else LANES
    state = LogisticState(
        dual=aligned_zeros(matrix.n_rows, width),
        weights=aligned_zeros(len(matrix.shared) + 1, width),
        margins=aligned_zeros(matrix.n_rows, width),
        scalars=aligned_zeros(CHANGE + 1, width),
        order=_schedule_rows(costs),
        rng_state=np.ones(1, dtype=np.uint64),
    )
    scalars = state.scalars
    scalars[SCALE] = np.resize(scales, width)
    dual_sum = scalars[SCALE] * np.abs(costs).sum() / 2
    for _ in range(MAX_EPOCHS):
        gain = MIN_GAIN + GAIN_AT_UNIT_SUM / np.maximum(dual_sum, GAIN_AT_UNIT_SUM)
        scalars[GAIN] = np.minimum(gain, 1)
        scalars[BIAS] += scalars[GAIN] * (scalars[SIGNED_SUM] - scalars[BIAS])
        _run_epoch(matrix.rows, costs, state, (None,) * width)
        residual = scalars[CHANGE] + np.abs(scalars[SIGNED_SUM] - scalars[BIAS])
        dual_sum = np.abs(state.dual).sum(axis=0, dtype=np.float64)
        if (residual <= tol * dual_sum).all():
            break
    else:
        warnings.warn(
            f"Logistic regression did not converge to tol={tol:g} in {MAX_EPOCHS} epochs. "
            "Increase decay.",
            ConvergenceWarning,
            stacklevel=3,
        )
    solutions = zip(state.weights.T, state.dual.T, scalars[BIAS, : len(scales)], strict=False)
    return [Hyperplane(*matrix.unpack_solution(*solution)) for solution in solutions]


@compile_inline
def _solve_row(
    margin: Vector, current_margin: Vector, old_alpha: Vector, cost: Vector, curvature: Vector
) -> tuple[Vector, Vector]:
    """Solve m = current_margin + curvature·(α - old_alpha), where α = cost·σ(-m).

    Uses Newton's method from ``margin``, and returns (m, α).
    """
    alpha = old_alpha
    for _ in range(MAX_NEWTON_STEPS):
        sigmoid = 1 / (1 + compute_exp(margin))
        alpha = cost * sigmoid
        slope = alpha * (1 - sigmoid)
        step = (current_margin + curvature * (alpha - old_alpha) - margin) / (1 + curvature * slope)
        if not has_nonzero(is_greater(compute_abs(step), NEWTON_TOLERANCE)):
            margin, alpha = margin + step, alpha - slope * step
            break
        # σ has an inflection point at 0. Newton's method can oscillate across it, but converges
        # when restarted from it.
        margin = (margin + step) * (1 - is_greater(0, margin * (margin + step)))
    return margin, alpha


@compile_kernel
def _run_epoch(rows: PackedRows, costs: NDArray, state: LogisticState, width: Width) -> None:
    """Update the dual variable of each entry of ``state.order``, in random order."""
    dual, weights, margins, scalars, order, rng_state = state
    scale, gain = load_row(scalars, SCALE, width), load_row(scalars, GAIN, width)
    bias, signed_sum = load_row(scalars, BIAS, width), load_row(scalars, SIGNED_SUM, width)
    change = broadcast_scalar(0, width)
    shuffle_indices(order, len(order), rng_state)
    for index in range(len(order)):
        if index + 2 * PREFETCH_DISTANCE < len(order):
            prefetch_address(rows.indptr, order[index + 2 * PREFETCH_DISTANCE])
            prefetched_row = order[index + PREFETCH_DISTANCE]
            prefetch_row(rows, prefetched_row)
            prefetch_address(costs, prefetched_row)
            prefetch_address(dual, prefetched_row * len(width))
            prefetch_address(margins, prefetched_row * len(width))
        row = order[index]
        label, old_dual = math.copysign(1.0, costs[row]), load_row(dual, row, width)
        score = compute_dot(rows, row, weights, width) + old_dual * rows.private[row] + bias
        margin, alpha = _solve_row(
            load_row(margins, row, width),
            label * score,
            label * old_dual,
            abs(costs[row]) * scale,
            rows.squared_norms[row] + gain,
        )
        step = label * alpha - old_dual
        store_row(margins, row, margin)
        store_row(dual, row, label * alpha)
        add_row(rows, row, step, weights)
        bias, signed_sum = bias + gain * step, signed_sum + step
        change += compute_abs(step)
    store_row(scalars, BIAS, bias)
    store_row(scalars, SIGNED_SUM, signed_sum)
    store_row(scalars, CHANGE, change)
