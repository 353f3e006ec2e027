"""Base classes of the estimators: input validation, label encoding and prediction."""

import os
import warnings
from typing import Any, Self

import numpy as np
import sklearn
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask, convert_labels, get_unique_labels, split_labels
from pu_lib.core.matrices import check_size, check_structure, convert_to_csr
from pu_lib.metrics import pu_score
from pu_lib.weighting import Documents, Weighting

_LIBRARY_PREFIXES = tuple(os.path.dirname(path) + os.sep for path in (__file__, sklearn.__file__))


class DegenerateFitWarning(UserWarning):
    """Warning that a fit is unreliable.

    The classifier predicts one class for all unlabeled training rows, or it performs poorly on the
    held-out positives.
    """


def warn_degenerate_fit(message: str) -> None:
    """Issue a DegenerateFitWarning at the first caller outside pu_lib and scikit-learn."""
    warnings.warn(message, DegenerateFitWarning, skip_file_prefixes=_LIBRARY_PREFIXES)


class LinearClassifier(ClassifierMixin, BaseEstimator):
    """Base class of binary classifiers that are linear in the rows of X after ``weighting_``."""

    classes_: NDArray
    weighting_: Weighting | None = None

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Compute the decision score of each row of ``X``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Documents, with the same columns as in ``fit``.

        Returns
        -------
        ndarray of shape (n_documents,)
            Scores. A score above 0 predicts the positive class.
        """
        check_is_fitted(self, "classes_")
        return self._compute_scores(self._validate_input(X, reset=False))

    def predict(self, X: Any) -> NDArray:
        """Predict the class of each row of ``X``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Documents, with the same columns as in ``fit``.

        Returns
        -------
        ndarray of shape (n_documents,)
            Predicted labels, from ``classes_``.
        """
        y_pred = self.decision_function(X) > 0
        return self.classes_[y_pred.astype(np.intp)]

    def _compute_scores(self, X: Any) -> NDArray[np.float64]:
        return self._vectorize_rows(self._convert_rows(X)) @ self.coef_[0] + self.intercept_[0]

    def _vectorize_rows(self, rows: sparse.csr_array) -> sparse.csr_array:
        return rows if self.weighting_ is None else self.weighting_.vectors(rows)

    def _set_hyperplane(self, model: Hyperplane) -> None:
        self.coef_, self.intercept_ = model.coef[None, :], np.array([model.intercept])

    def _validate_rows(self, X: Any) -> sparse.csr_array:
        return self._convert_rows(self._validate_input(X, reset=False))

    def _validate_training_data(self, X: Any, y: ArrayLike) -> tuple[sparse.csr_array, NDArray]:
        X, labels = self._validate_input(X, y=y)
        labels = convert_labels(labels)
        get_unique_labels(labels)
        return self._convert_rows(X), labels

    def _validate_input(self, X: Any, **options: Any) -> Any:
        check_size(X)
        X = check_structure(X)
        return validate_data(self, X, accept_sparse="csr", ensure_all_finite=False, **options)

    def _convert_rows(self, X: Any) -> sparse.csr_array:
        rows = convert_to_csr(X)
        if self.__sklearn_tags__().input_tags.positive_only:
            check_non_negative(rows, f"{type(self).__name__} (X must contain word counts)")
        return rows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


class PUEstimator(LinearClassifier):
    """Base class of estimators that are fitted on word counts and a mask of labelled positives.

    A subclass implements ``_fit_hyperplane``, and sets ``weighting_`` if the hyperplane applies to
    weighted vectors instead of raw counts.
    """

    pos_label: Any

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Fit the classifier on positive and unlabeled documents.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_words)
            Word counts.
        y : array-like of shape (n_documents,)
            Indicator of the labelled positives: bool, 0/1, ±1, or any two labels with
            ``pos_label``. ``classes_`` is set to the unlabeled label, then the positive label.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._validate_and_fit(X, y)

    def _validate_and_fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        rows, labels = self._validate_training_data(X, y)
        classes, labelled = split_labels(labels, self.pos_label)
        documents = Documents(rows, sample_weight)
        for label, mask in zip(classes.tolist(), (~labelled, labelled), strict=True):
            if not documents.sample_weight[mask].any():
                raise ValueError(f"sample_weight is zero for every row of class {label!r}.")
        self.fit_documents(documents, labelled)
        self.classes_ = classes
        self._warn_if_degenerate(self._compute_training_scores(documents)[~labelled] > 0)
        return self

    def fit_documents(self, documents: Documents, labelled: Mask) -> Self:
        """Fit on reusable ``documents``, without input validation or DegenerateFitWarning."""
        return self._set_fitted_attributes(self._fit_hyperplane(documents, labelled), documents)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Compute the PU criterion r²/Pr[f=1] of :func:`~pu_lib.pu_score` on held-out rows.

        It replaces scikit-learn's accuracy, which counts each unlabeled positive that is found as
        an error. ``GridSearchCV`` and ``cross_val_score`` use it by default.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Documents, with the same columns as in ``fit``.
        y : array-like of shape (n_documents,)
            Indicator of the labelled positives, with the same labels as in ``fit``.
        sample_weight : array-like of shape (n_documents,), default=None
            Non-negative weight of each row, in both the recall r and Pr[f=1].

        Returns
        -------
        float
            The score. Higher is better, and it is not bounded by 1.
        """
        y_pred, positive_label = self.predict(X), self.classes_.tolist()[1]
        return pu_score(y, y_pred, pos_label=positive_label, sample_weight=sample_weight)

    def _set_fitted_attributes(self, model: Hyperplane, documents: Documents) -> Self:
        self._set_hyperplane(model)
        self.classes_, self.n_features_in_ = np.array([False, True]), documents.rows.shape[1]
        return self

    def _fit_hyperplane(self, documents: Documents, labelled: Mask) -> Hyperplane:
        raise NotImplementedError

    def _compute_scores(self, X: Any) -> NDArray[np.float64]:
        """Compute the decision scores of ``X``, without converting dense feature vectors to CSR."""
        requires_counts = self.weighting_ or self.__sklearn_tags__().input_tags.positive_only
        if requires_counts or sparse.issparse(X):
            return super()._compute_scores(X)
        with np.errstate(invalid="ignore", over="ignore"):
            scores = Hyperplane(self.coef_[0], self.intercept_[0]).scores(X)
        if not np.isfinite(scores).all():  # Cheaper than checking every value of X.
            raise ValueError(
                "X contains NaN, infinity or values that overflow float64; got a non-finite score "
                f"for row {np.isfinite(scores).argmin()}."
            )
        return scores

    def _compute_training_scores(self, documents: Documents) -> NDArray[np.float64]:
        return self._get_training_vectors(documents) @ self.coef_[0] + self.intercept_[0]

    def _get_training_vectors(self, documents: Documents) -> sparse.csr_array:
        """Apply ``weighting_`` to ``documents``, reusing the cached tf-idf vectors if possible."""
        if self.weighting_ and self.weighting_ is documents.tfidf:
            return documents.vectors
        return self._vectorize_rows(documents.counts)

    def _warn_if_degenerate(self, y_pred: Mask) -> None:
        if y_pred.all() or not y_pred.any():
            warn_degenerate_fit(
                f"{type(self).__name__} classifies {'all' if y_pred.all() else 'none'} of the "
                f"{len(y_pred):,} unlabeled rows of X as positive."
            )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        # The data in scikit-learn's estimator checks is neither word counts nor PU-labelled.
        tags.classifier_tags.poor_score = True
        return tags


class WeightedPUEstimator(PUEstimator):
    """Base class of the estimators that use ``Documents.sample_weight``."""

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the classifier on positive and unlabeled documents.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Word counts or, with ``features="vectors"``, other features.
        y : array-like of shape (n_documents,)
            Indicator of the labelled positives: bool, 0/1, ±1, or any two labels with
            ``pos_label``. ``classes_`` is set to the unlabeled label, then the positive label.
        sample_weight : array-like of shape (n_documents,), default=None
            Non-negative factor on each document's term in the objective, the validation score and
            the prior. The features (idf, scaling, word selection and MLEL's levels) are unweighted.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._validate_and_fit(X, y, sample_weight)
