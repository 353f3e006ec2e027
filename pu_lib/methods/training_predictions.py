"""Ranking scores, probabilities and predictions for the training documents of ``PUClassifier``."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from pu_lib.core.labels import Mask
from pu_lib.methods.known_prior import compute_shift_to_count
from pu_lib.methods.label_model import best_threshold


class TrainingPredictions(NamedTuple):
    """Results per training document. In the first three, a known class overrides the score."""

    scores: NDArray
    probabilities: NDArray
    is_positive: Mask
    held_out_pred: Mask  # the predictions from the held-out scores alone
    n_hidden: float  # the expected number of positives among the distinct rows of unknown class


def predict_training_rows(
    log_odds: NDArray, known_class: NDArray, distinct_indices: NDArray, prior: float | None
) -> TrainingPredictions:
    """Threshold the held-out ``log_odds`` to maximize the expected F1 score.

    ``known_class`` is 1, -1, or 0 if unknown. The F1 score is that of the rows of unknown class
    among ``distinct_indices``. If ``prior`` is given, it is the mean of the probabilities.
    """
    is_unknown = known_class == 0
    scores = log_odds + known_class * (np.ptp(log_odds) + 1)
    if prior is not None:
        n_remaining = prior * len(scores) - np.count_nonzero(known_class > 0)
        log_odds = log_odds + compute_shift_to_count(log_odds[is_unknown], n_remaining)
    probabilities = expit(log_odds)
    unknown_probabilities = probabilities[distinct_indices[is_unknown[distinct_indices]]]
    y_pred = probabilities > best_threshold(unknown_probabilities)
    return TrainingPredictions(
        scores,
        np.where(is_unknown, probabilities, known_class > 0),
        np.where(is_unknown, y_pred, known_class > 0),
        held_out_pred=y_pred,
        n_hidden=float(unknown_probabilities.sum()),
    )
