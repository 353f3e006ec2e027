"""Conversion between the vectors of ``PUClassifier`` and the scaled ones that it trains on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.matrices import Matrix
from pu_lib.core.sparse_indexing import drop_empty_columns, gather_rows
from pu_lib.methods.distinct_rows import DistinctRows
from pu_lib.methods.feature_scaling import compute_rms_deviation, standardize_rows
from pu_lib.methods.relabelling import Round
from pu_lib.weighting import Weighting

# RMS deviation to which sparse vectors are scaled, which sets the regularization of the SVM. It is
# a heuristic, with no recorded measurement.
SPARSE_RMS_DEVIATION = 0.5


class Scaling(NamedTuple):
    """The map from a vector x to its training vector, ``(x - origin)[columns] / scale``."""

    columns: Any
    origin: NDArray
    scale: float

    def restore_hyperplane(self, model: Hyperplane) -> Hyperplane:
        """Convert ``model`` of the training vectors to a hyperplane of the original vectors."""
        coef = np.zeros(len(self.origin))
        coef[self.columns] = model.coef / self.scale
        return Hyperplane(coef, model.intercept - float(self.origin @ coef))

    def score_all_rows(self, rows: Matrix, distinct: DistinctRows, last_round: Round) -> NDArray:
        """Return the held-out score of each of ``rows``, including the dropped near-duplicates.

        A near-duplicate is scored by the fold model that held out its representative.
        """
        scores = last_round.scores[distinct.place]
        duplicates = np.flatnonzero(distinct.kept[distinct.place] != np.arange(len(scores)))
        folds = last_round.folds[distinct.place[duplicates]]
        vectors = rows[duplicates][:, self.columns]
        if isinstance(vectors, np.ndarray):
            vectors = vectors - self.origin
        products = (vectors @ last_round.weights)[np.arange(len(duplicates)), folds]
        scores[duplicates] = products / self.scale + last_round.intercepts[folds]
        return scores


def make_training_vectors(
    rows: Matrix, indices: NDArray, weighting: Weighting | None
) -> tuple[Matrix, Scaling]:
    """Scale ``rows[indices]`` in float32, without the columns to which ``weighting`` assigns 0."""
    if isinstance(rows, np.ndarray):
        vectors, origin, scale = standardize_rows(rows, indices)
        return vectors, Scaling(slice(None), origin, scale)
    origin = np.zeros(rows.shape[1])
    if weighting is None:
        rows = rows[indices]
        scale = compute_rms_deviation(rows) / SPARSE_RMS_DEVIATION
        return (rows / scale).astype(np.float32), Scaling(slice(None), origin, scale)
    selected = gather_rows(rows, indices, np.float32)
    selected.eliminate_zeros()
    columns = np.flatnonzero(weighting.word_weights)
    return drop_empty_columns(selected, columns), Scaling(columns, origin, 1.0)
