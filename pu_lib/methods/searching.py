"""Base class of Biased-SVM and MLEL: an SVM with one searched cost per group of documents."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.methods.refit import ValidatedEstimator
from pu_lib.selection import CostSearch, make_weighted_validation_split
from pu_lib.svm.packing import PackedMatrix
from pu_lib.weighting import Documents


class SearchingSVM(ValidatedEstimator):
    """Base class of the SVMs that select their costs with a :class:`~pu_lib.selection.CostSearch`.

    A subclass implements :meth:`cost_groups` and ``_fit_hyperplane``. The latter uses its
    ``search`` argument, or :meth:`validation_search` if that is None. The subclass must also have
    the parameters ``validation_share`` and ``random_state``.
    """

    validation_share: float
    random_state: Any

    def cost_groups(self, documents: Documents, labelled: Mask, used: Mask) -> NDArray[np.intp]:
        """Assign each document to a group of documents with the same cost.

        Parameters
        ----------
        documents : Documents
            Training documents.
        labelled : ndarray of bool of shape (n_documents,)
            Mask of the labelled positives, P. The other documents are the unlabeled set, U.
        used : ndarray of bool of shape (n_documents,)
            Mask of the documents on which the assignment may depend.

        Returns
        -------
        ndarray of int of shape (n_documents,)
            Group index of each document. It is unspecified where ``used`` is False.
        """
        raise NotImplementedError

    def validation_search(self, documents: Documents, labelled: Mask) -> CostSearch:
        """Create the search of the papers, which scores candidates on a validation split.

        Parameters
        ----------
        documents : Documents
            Training documents.
        labelled : ndarray of bool of shape (n_documents,)
            Mask of the labelled positives, P. The other documents are the unlabeled set, U.

        Returns
        -------
        CostSearch
            Search with a fraction ``validation_share`` of P and of U held out.
        """
        return self._make_search(documents, labelled, self._get_packed_vectors(documents))

    def _make_search(
        self, documents: Documents, labelled: Mask, matrix: PackedMatrix
    ) -> CostSearch:
        weights = documents.sample_weight
        held_out = make_weighted_validation_split(
            labelled, weights, self.validation_share, self.random_state
        )
        groups = self.cost_groups(documents, labelled, ~held_out)
        return CostSearch(matrix, groups, labelled, held_out, sample_weight=weights)

    def _get_packed_vectors(self, documents: Documents) -> PackedMatrix:
        return documents.packed

    def fit_with_search(self, documents: Documents, labelled: Mask, search: CostSearch) -> Self:
        """Fit as ``fit_documents`` does, with the candidates scored by ``search``.

        Parameters
        ----------
        documents : Documents
            Training documents.
        labelled : ndarray of bool of shape (n_documents,)
            Mask of the labelled positives, P. The other documents are the unlabeled set, U.
        search : CostSearch
            Search to use instead of :meth:`validation_search`.

        Returns
        -------
        self : SearchingSVM
            Fitted estimator.
        """
        model = self._fit_hyperplane(documents, labelled, search)
        return self._set_fitted_attributes(model, documents)

    def _fit_hyperplane(
        self, documents: Documents, labelled: Mask, search: CostSearch | None = None
    ) -> Hyperplane:
        raise NotImplementedError
