"""Model selection on held-out positive and unlabeled rows."""

from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from pu_lib.core.checks import check_range
from pu_lib.core.labels import Mask
from pu_lib.core.parallel import parallel_map
from pu_lib.metrics import pu_criterion
from pu_lib.svm.packing import PackedMatrix
from pu_lib.svm.screening import ScreeningSolver
from pu_lib.svm.solver import LANES

VALIDATION_FRACTION = 0.3
# Sufficient to rank candidates; the best one is refitted with a smaller tolerance.
SEARCH_TOLERANCE = 1e-2
MIN_SCREENING_NONZEROS = 200_000  # Below this, a search is fast without approximation.


def sample(mask: Mask, share: float, random: np.random.RandomState) -> Mask:
    """Sample a fraction of the rows in ``mask`` without replacement.

    At least one row is selected and, if ``mask`` has two or more rows, at least one is not.

    Parameters
    ----------
    mask : ndarray of bool of shape (n_rows,)
        Rows to sample from.
    share : float
        Fraction of those rows to select.
    random : RandomState
        Random number generator.

    Returns
    -------
    ndarray of bool of shape (n_rows,)
        Mask of the selected rows.
    """
    rows = np.flatnonzero(mask)
    selected = np.zeros_like(mask)
    selected[random.permutation(rows)[: compute_sample_size(len(rows), share)]] = True
    return selected


def compute_sample_size(n_rows: int, fraction: float) -> int:
    """Round ``fraction * n_rows`` to an integer that is at least 1 and, if possible, < n_rows."""
    return max(min(round(fraction * n_rows), n_rows - 1), 1)


def validation_split(labelled: Mask, share: float, random_state: Any) -> Mask:
    """Select a validation set, stratified by ``labelled``.

    Parameters
    ----------
    labelled : ndarray of bool of shape (n_rows,)
        Mask of the labelled positives. It must have at least two True and two False entries.
    share : float
        Fraction of the labelled positives, and of the unlabeled rows, to hold out; in (0, 1).
    random_state : int, RandomState or None
        Seed or generator for the split.

    Returns
    -------
    ndarray of bool of shape (n_rows,)
        Mask of the validation rows.
    """
    check_range("validation_share", share, 0, 1)
    for mask, subset_name in [(labelled, "labelled positives"), (~labelled, "unlabeled rows")]:
        if mask.sum() < 2:
            raise ValueError(
                f"Too few {subset_name} in y for a validation split: at least 2 are required; "
                f"got {mask.sum()}."
            )
    rng = check_random_state(random_state)
    return sample(labelled, share, rng) | sample(~labelled, share, rng)


def make_weighted_validation_split(
    labelled: Mask, sample_weight: NDArray, fraction: float, random_state: Any
) -> Mask:
    """Apply :func:`validation_split` to the rows of nonzero ``sample_weight``."""
    held_out, is_weighted = np.zeros_like(labelled), sample_weight > 0
    held_out[is_weighted] = validation_split(labelled[is_weighted], fraction, random_state)
    return held_out


def validation_scores(
    labelled: Mask, flagged: Mask, sample_weight: NDArray | None = None
) -> NDArray[np.float64]:
    """Compute r²/Pr[f=1] for each candidate, or 0 if it predicts every row positive.

    The formula gives such a constant classifier 1, which can exceed the score of an informative
    classifier with low recall.

    Parameters
    ----------
    labelled : ndarray of bool of shape (n_held_out,)
        Mask of the labelled positives among the validation rows.
    flagged : ndarray of bool of shape (n_held_out, n_candidates)
        Predicted labels, with one column per candidate.
    sample_weight : ndarray of shape (n_held_out,), default=None
        Weight of each validation row.

    Returns
    -------
    ndarray of shape (n_candidates,)
        Validation scores. Higher is better.
    """
    scores = pu_criterion(labelled, flagged, sample_weight)
    for column in np.flatnonzero(np.abs(scores - 1) < 1e-9):
        if flagged[:, column].all():
            scores[column] = 0
    return scores


class CostSearch:
    """Validation of weighted SVMs that assign one cost to each group of rows.

    On a small matrix, each candidate is solved to a duality gap of ``SEARCH_TOLERANCE``. With
    ``MIN_SCREENING_NONZEROS`` or more nonzeros, it is solved approximately by
    :class:`~pu_lib.svm.screening.ScreeningSolver`.

    Parameters
    ----------
    X : {array-like, sparse matrix, PackedMatrix} of shape (n_rows, n_features)
        Feature vectors of the training and validation rows.
    groups : ndarray of int of shape (n_rows,)
        Group index of each row. Ignored for validation rows.
    labelled : ndarray of bool of shape (n_rows,)
        Mask of the labelled positives.
    held_out : ndarray of bool of shape (n_rows,)
        Mask of the validation rows.
    tol : float, default=None
        If given, solve each candidate to this relative duality gap, for any size of ``X``.
    sample_weight : ndarray of shape (n_rows,), default=None
        Factor on each training row's cost, and weight of each validation row.
    """

    def __init__(
        self,
        X: Any,
        groups: NDArray[np.integer],
        labelled: Mask,
        held_out: Mask,
        tol: float | None = None,
        sample_weight: NDArray | None = None,
    ) -> None:
        self._matrix = X if isinstance(X, PackedMatrix) else PackedMatrix(X)
        self._groups = np.where(held_out, -1, groups)
        self._subgroups = self._validation_weights = None
        if sample_weight is not None and (sample_weight != 1).any():
            # The solver has one cost per group, so each (group, weight) pair becomes a subgroup.
            pairs = np.column_stack([groups, sample_weight])[~held_out]
            self._subgroups, self._groups[~held_out] = np.unique(pairs, axis=0, return_inverse=True)
            self._validation_weights = sample_weight[held_out]
        self._labelled = labelled[held_out]
        self._use_screening = tol is None and self._matrix.X.size >= MIN_SCREENING_NONZEROS
        self._tol = tol or SEARCH_TOLERANCE
        self._best_score = -np.inf
        self._y_pred_positives: dict[bytes, Mask] = {}

    @cached_property
    def solver(self) -> ScreeningSolver:
        """The solver that :meth:`scores` uses."""
        return self._make_solver()

    def scores(self, candidates: NDArray[np.float64]) -> NDArray[np.float64]:
        """Fit one SVM per candidate, and compute its validation score.

        Candidates are solved in batches of 16, and candidate ``i`` is warm-started from candidate
        ``i - 16``. The first batch is warm-started from the best candidate of the previous calls,
        which suits a local search.

        Parameters
        ----------
        candidates : ndarray of shape (n_candidates, n_groups)
            Cost of each group, multiplied by its label (±1).

        Returns
        -------
        ndarray of shape (n_candidates,)
            Validation scores from :meth:`criterion`.
        """
        if self._best_score > -np.inf:
            self.solver.restore()
        scores = []
        for start in range(0, len(candidates), LANES):
            batch = candidates[start : start + LANES]
            batch_scores, y_pred_positives = self._score_batch(self.solver, batch)
            self._record_predictions(batch, y_pred_positives)
            if batch_scores.max() > self._best_score:
                self._best_score = batch_scores.max()
                self.solver.save(int(batch_scores.argmax()))
            scores.append(batch_scores)
        return np.concatenate(scores)

    def grid_scores(self, grid: NDArray[np.float64]) -> NDArray[np.float64]:
        """Compute the validation scores of a 2-D grid, warm-starting from adjacent candidates.

        Each grid row is solved from its first column to its last, and a candidate whose solution
        equals an earlier one's is skipped. Costs should therefore increase along a row. Each
        subgrid of up to 16 rows has a separate solver, so the result does not depend on the thread
        count.

        Parameters
        ----------
        grid : ndarray of shape (n_grid_rows, n_grid_columns, n_groups)
            Signed group costs, as in :meth:`scores`.

        Returns
        -------
        ndarray of shape (n_grid_rows, n_grid_columns)
            Validation scores from :meth:`criterion`.
        """
        # Interleaved subgrids need about the same number of batches, which balances the threads.
        n_subgrids, scores = ceil(len(grid) / LANES), np.empty(grid.shape[:2])
        parallel_map(
            lambda rows: self._score_subgrid(grid[rows], scores[rows]),
            [slice(start, None, n_subgrids) for start in range(n_subgrids)],
        )
        return scores

    def get_positive_predictions(self, candidates: NDArray[np.float64]) -> list[Mask]:
        """Return the predictions of scored candidates for the labelled validation rows.

        Parameters
        ----------
        candidates : ndarray of shape (n_candidates, n_groups)
            Signed group costs that were passed to :meth:`scores` or :meth:`grid_scores`.

        Returns
        -------
        list of ndarray of bool of shape (n_held_out_positives,)
            Predictions of each candidate, from its latest evaluation.
        """
        return [self._y_pred_positives[costs.tobytes()] for costs in candidates]

    def _make_solver(self) -> ScreeningSolver:
        return ScreeningSolver(self._matrix, self._groups, self._tol)

    def _score_subgrid(self, subgrid: NDArray[np.float64], scores: NDArray[np.float64]) -> None:
        """Write the validation scores of ``subgrid``, which has at most 16 rows, to ``scores``."""
        solver, is_pending = self._make_solver(), np.ones(scores.shape, dtype=bool)
        last_lanes = np.arange(len(subgrid))  # the lane of each row's latest solution
        while is_pending.any():
            # Every unfinished row gets a lane, and the spare lanes take the following columns.
            rows, columns = np.nonzero(is_pending)
            queue_positions = is_pending.cumsum(axis=1)[rows, columns]
            batch = np.sort(np.argsort(queue_positions, kind="stable")[:LANES])
            solver.select_lanes(last_lanes[rows[batch]])
            batch_scores, y_pred_positives = self._score_batch(
                solver, subgrid[rows[batch], columns[batch]]
            )
            # A candidate in the batch takes its own lane, and a later one its row's last lane.
            lanes = np.searchsorted(batch, np.arange(len(rows)), side="right") - 1
            last_lanes[rows] = lanes
            candidates = subgrid[rows, columns]
            is_solved = solver.is_solved(self._expand_costs(candidates), lanes)
            is_solved[batch] = True
            rows, columns, lanes = rows[is_solved], columns[is_solved], lanes[is_solved]
            scores[rows, columns], is_pending[rows, columns] = batch_scores[lanes], False
            self._record_predictions(candidates[is_solved], y_pred_positives[lanes])

    def _score_batch(self, solver: ScreeningSolver, batch: NDArray) -> tuple[NDArray, Mask]:
        """Return each candidate's score, and its predictions for the labelled validation rows."""
        solve = solver.screen if self._use_screening else solver.solve_groups
        y_pred = solve(self._expand_costs(batch)) > 0
        return self.criterion(self._labelled, y_pred), y_pred[self._labelled].T

    def _expand_costs(self, candidates: NDArray) -> NDArray:
        """Convert the costs of the groups to those of the solver's subgroups."""
        if self._subgroups is None:
            return candidates
        return candidates[:, self._subgroups[:, 0].astype(np.intp)] * self._subgroups[:, 1]

    def _record_predictions(self, candidates: NDArray, y_pred_positives: Mask) -> None:
        keys = (costs.tobytes() for costs in np.asarray(candidates, np.float64))
        self._y_pred_positives.update(zip(keys, y_pred_positives, strict=True))

    def criterion(self, labelled: Mask, flagged: Mask) -> NDArray[np.float64]:
        """Compute the selection criterion, by default :func:`validation_scores`.

        Parameters
        ----------
        labelled : ndarray of bool of shape (n_held_out,)
            Mask of the labelled positives among the validation rows.
        flagged : ndarray of bool of shape (n_held_out, n_candidates)
            Predicted labels, with one column per candidate.

        Returns
        -------
        ndarray of shape (n_candidates,)
            Validation scores. Higher is better.
        """
        return validation_scores(labelled, flagged, self._validation_weights)
