"""Biased-SVM (Liu 2003 §5; equation (10) of Liu 2011)."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pu_lib.core.checks import check_grid
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.core.parallel import limit_threads
from pu_lib.methods.searching import SearchingSVM
from pu_lib.methods.vector_input import BaseVectorEstimator, Vectors
from pu_lib.selection import VALIDATION_FRACTION, CostSearch
from pu_lib.svm.packing import PackedMatrix
from pu_lib.svm.solver import fit_svm
from pu_lib.weighting import Documents

C_GRID = tuple(round(0.01 + 0.02 * step, 2) for step in range(31))
J_GRID = tuple(range(10, 201, 10))


def biased_costs(labelled: Mask, c: float, j: float) -> NDArray[np.float64]:
    """Compute the slack costs of the soft-margin form (Liu 2011, equation 10).

    Parameters
    ----------
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    c : float
        Cost C₋ of an unlabeled document.
    j : float
        Cost ratio C₊/C₋.

    Returns
    -------
    ndarray of shape (n_documents,)
        Costs signed by label: ``j * c`` on P and ``-c`` on U.
    """
    return np.where(labelled, j * c, -c)


def noiseless_ratio(labelled: Mask) -> float:
    """Compute a cost ratio j at which the soft-margin form equals the noiseless form.

    The noiseless form allows no slack on P. The dual variables of P have the same sum as those of
    U, which is at most ``c * |U|``, so the box constraint of a larger cost is never active.

    Parameters
    ----------
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.

    Returns
    -------
    float
        ``2 * |U|``.
    """
    return 2.0 * np.count_nonzero(~labelled)


class BiasedSVM(BaseVectorEstimator, SearchingSVM):
    """SVM on tf-idf vectors with a high slack cost on P and a low one on U (Liu 2003 §5).

    The costs are selected by r²/Pr[f=1] on a validation set, and the best candidate is refitted on
    all documents. See :doc:`/book/methods/biased_svm`.

    If the refit classifies nothing as positive, the next best candidate is used. ``fit`` issues a
    :class:`~pu_lib.DegenerateFitWarning` if the recall on the validation set is low.

    Parameters
    ----------
    c : float or sequence of float
        Cost C₋ of an unlabeled document. The default is the paper's grid 0.01, 0.03, …, 0.61.
    j : float or sequence of float
        Cost ratio C₊/C₋. The default is the paper's grid 10, 20, …, 200. With a single ``c`` and a
        single ``j``, there is no search and no validation split.
    positive_cost : float or sequence of float, default=None
        Values of C₊ to search instead of ``j``, as in Liu 2011.
    noiseless : bool, default=False
        Whether to allow no slack on P, and search only ``c``.
    validation_share : float, default=0.3
        Fraction of P, and of U, that is held out for the search.
    features : {"counts", "vectors"}, default="counts"
        Type of ``X``: word counts, or other features on a common scale, such as embeddings. Vectors
        may be dense and negative.
    random_state : int, RandomState instance or None, default=0
        Controls the validation split.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.
    n_jobs : int, default=None
        Number of threads for the search, as in scikit-learn. It does not affect the result.

    Attributes
    ----------
    best_params_ : dict
        Selected ``c`` and ``j``. Ties go to the smaller ``c``, then to the smaller ``j``. If every
        candidate scores 0, which can happen with very few positives, the candidate most biased
        toward P is selected: the smallest ``c`` and the largest ``j``.
    validation_scores_ : DataFrame or None
        Validation score of each candidate, with one row per ``c``. None if there was no search.

    Examples
    --------
    >>> counts = [[3, 0, 0], [2, 1, 0], [3, 0, 0], [0, 2, 1], [0, 0, 3], [0, 1, 2]]
    >>> BiasedSVM(c=0.5, j=10).fit(counts, [1, 1, 0, 0, 0, 0]).predict(counts)
    array([1, 1, 1, 0, 0, 0])
    """

    def __init__(
        self,
        c: ArrayLike = C_GRID,
        j: ArrayLike = J_GRID,
        *,
        positive_cost: ArrayLike | None = None,
        noiseless: bool = False,
        validation_share: float = VALIDATION_FRACTION,
        features: str = "counts",
        random_state: Any = 0,
        pos_label: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.c = c
        self.j = j
        self.positive_cost = positive_cost
        self.noiseless = noiseless
        self.validation_share = validation_share
        self.features = features
        self.random_state = random_state
        self.pos_label = pos_label
        self.n_jobs = n_jobs

    def _make_ratio_grid(self, labelled: Mask, weights: NDArray) -> pd.DataFrame:
        """Build the grid of candidate cost ratios j, with one row per value of ``c``."""
        c = pd.Index(check_grid("c", self.c), name="c")
        if self.noiseless:
            weight_ratio = weights[~labelled].mean() / weights[labelled & (weights > 0)].min()
            ratio = noiseless_ratio(labelled) * weight_ratio
            return pd.DataFrame(ratio, c, pd.Index([np.inf], name="j"))
        if self.positive_cost is None:
            j = check_grid("j", self.j)
            return pd.DataFrame(np.tile(j, (len(c), 1)), c, pd.Index(j, name="j"))
        costs = check_grid("positive_cost", self.positive_cost)
        return pd.DataFrame(costs / c.to_numpy()[:, None], c, pd.Index(costs, name="positive_cost"))

    def cost_groups(self, documents: Documents, labelled: Mask, used: Mask) -> NDArray[np.intp]:
        """Return the cost group of each document: 0 for U and 1 for P."""
        return labelled.astype(np.intp)

    def _get_packed_vectors(self, documents: Documents) -> PackedMatrix:
        return Vectors(documents, self.features).packed

    def _fit_hyperplane(
        self, documents: Documents, labelled: Mask, search: CostSearch | None = None
    ) -> Hyperplane:
        ratios = self._make_ratio_grid(labelled, documents.sample_weight)
        c, j = np.broadcast_arrays(ratios.index.to_numpy()[:, None], ratios.to_numpy())

        def fit_candidate(index: int) -> Hyperplane:
            costs = biased_costs(labelled, c.flat[index], j.flat[index])
            return fit_svm(vectors.packed, costs * documents.sample_weight)

        self.validation_scores_ = self._y_pred_positives = None
        with limit_threads(self.n_jobs):
            vectors = Vectors(documents, self.features)
            if ratios.size > 1:
                search = search or self._make_search(documents, labelled, vectors.packed)
                grid = np.dstack([-c, j * c])
                scores = search.grid_scores(grid)
                self.validation_scores_ = pd.DataFrame(scores, ratios.index, ratios.columns)
                fallback_index = ratios.shape[1] - 1  # smallest c, largest j
                index, model = self._refit_best_candidate(
                    fit_candidate,
                    vectors.rows,
                    labelled,
                    best_index=int(scores.argmax()) if scores.any() else fallback_index,
                    scores=scores.ravel(),
                    y_pred_positives=search.get_positive_predictions(grid.reshape(-1, 2)),
                )
            else:
                index, model = 0, fit_candidate(0)
        self.best_params_ = {"c": float(c.flat[index]), "j": float(j.flat[index])}
        self.weighting_ = vectors.weighting
        return vectors.unscale_model(model)
