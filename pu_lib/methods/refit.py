"""Refitting after a validation search, shared by Biased-SVM, MLEL and WL."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from pu_lib.base import WeightedPUEstimator, warn_degenerate_fit
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.core.matrices import Matrix
from pu_lib.methods.bounds import recall_interval

# A recall is low if the lower limit of its 90% confidence interval is below this value, as for 1 of
# 2, 3 of 6, or 7 of 18 held-out positives. It is a heuristic, with no recorded measurement.
MIN_RECALL_BOUND = 0.2


def has_low_recall(y_pred_positives: Mask) -> bool:
    """Return whether these held-out predictions allow a recall below ``MIN_RECALL_BOUND``."""
    return recall_interval(y_pred_positives)[0] < MIN_RECALL_BOUND


class ValidatedEstimator(WeightedPUEstimator):
    """Base class of estimators that select a candidate on a validation set, and then refit it."""

    # Predictions of the selected candidate for the held-out positives; None without a search.
    _y_pred_positives: Mask | None = None

    def _refit_best_candidate(
        self,
        fit_candidate: Callable[[int], Hyperplane],
        vectors: Matrix,
        labelled: Mask,
        *,
        best_index: int,
        scores: NDArray[np.float64],
        y_pred_positives: Sequence[Mask],
    ) -> tuple[int, Hyperplane]:
        """Refit candidate ``best_index``, or the next best one if that refit accepts nothing.

        A refit accepts nothing if it classifies no labelled row of ``vectors`` as positive. The
        same holds for no unlabeled row, unless the held-out recall shows that the candidate
        generalizes: U may contain no positives.

        ``scores`` and ``y_pred_positives`` contain each candidate's validation score and its
        predictions for the held-out positives. Only a candidate with a score above 0 can replace
        ``best_index``. Return the selected index and its refit.
        """

        def accepts_nothing(index: int, y_pred: Mask) -> bool:
            if not y_pred[labelled].any():
                return True
            return not y_pred[~labelled].any() and has_low_recall(y_pred_positives[index])

        model = fit_candidate(best_index)
        if accepts_nothing(best_index, model.scores(vectors) > 0):
            ranked_indices = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
            for index in ranked_indices[ranked_indices != best_index].tolist():
                alternative = fit_candidate(index)
                y_pred = alternative.scores(vectors) > 0
                if not (accepts_nothing(index, y_pred) or y_pred.all()):
                    best_index, model = index, alternative
                    break
        self._y_pred_positives = y_pred_positives[best_index]
        return best_index, model

    def _warn_if_degenerate(self, y_pred: Mask) -> None:
        super()._warn_if_degenerate(y_pred)
        held_out = self._y_pred_positives
        if held_out is not None and has_low_recall(held_out):
            warn_degenerate_fit(
                f"{type(self).__name__} classifies {held_out.sum():,} of {len(held_out):,} "
                f"held-out positives as positive, so its recall on new documents may be below "
                f"{MIN_RECALL_BOUND}. Label more positives, or use PUClassifier, which needs fewer."
            )
