"""Input handling for the estimators that accept either word counts or feature vectors."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags

from pu_lib.base import PUEstimator, WeightedPUEstimator
from pu_lib.core.checks import check_choice
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.core.matrices import Matrix, convert_to_matrix, count_column_nonzeros
from pu_lib.methods.base_estimator import (
    EstimatorEnsemble,
    EstimatorSolver,
    check_accepts_sample_weight,
    check_base_estimator,
)
from pu_lib.methods.distinct_rows import DistinctRows, distinct_rows
from pu_lib.methods.feature_scaling import compute_mean_and_rms_deviation, compute_rms_deviation
from pu_lib.svm.dense_packing import DensePackedMatrix
from pu_lib.svm.packing import PackedMatrix
from pu_lib.svm.solver import LANES, TOLERANCE, Solver
from pu_lib.weighting import Documents

Model = Hyperplane | EstimatorEnsemble


class Vectors:
    """Training vectors on a common scale, and the solver that is fitted to them.

    Word counts are converted to tf-idf vectors, whose RMS deviation from their mean is about 1.
    Other features are scaled to match, so that one SVM cost suits both. A dense array is also
    centered, and its one float32 copy serves as both ``rows`` and ``packed``. A base ``estimator``
    has its own hyperparameters, so it receives other features unchanged.
    """

    rows: Matrix

    def __init__(self, documents: Documents, features: str, estimator: Any = None) -> None:
        check_choice("features", features, ["counts", "vectors"])
        if estimator is not None:
            check_base_estimator(estimator)
        self._documents, self._are_counts = documents, features == "counts"
        self.estimator, self.sample_weight = estimator, documents.sample_weight
        self.weighting = documents.tfidf if self._are_counts else None
        X = documents.vectors if self._are_counts else documents.rows
        self.rows, self._origin, self._scale = X, np.zeros(X.shape[1]), 1.0
        if self._are_counts or estimator is not None:
            return
        if isinstance(X, np.ndarray):
            mean, self._scale = compute_mean_and_rms_deviation(X)
            self._origin = mean.astype(np.result_type(X.dtype, np.float32))
            self.packed = DensePackedMatrix(X, self._origin, self._scale)
            self.rows = self.packed.X
        else:
            self._scale = compute_rms_deviation(X)
            self.rows = X / self._scale

    def make_solver(
        self, random_state: Any, n_problems: int = LANES, tol: float = TOLERANCE
    ) -> Solver | EstimatorSolver:
        """Create the SVM solver, or its replacement that fits the base estimator."""
        if self.estimator is None:
            return Solver(self.packed, n_problems, tol)
        return EstimatorSolver(self.estimator, self.matrix, random_state)

    def unscale_model(self, model: Any) -> Any:
        """Convert ``model`` from ``rows`` to the features before centering and scaling."""
        if self._are_counts or self.estimator is not None:
            return model
        coef = model.coef / self._scale
        return Hyperplane(coef, model.intercept - float(coef @ self._origin))

    def count_column_nonzeros(self) -> NDArray[np.int32]:
        """Count the nonzeros in each column, before centering."""
        return count_column_nonzeros(self.rows if self._are_counts else self._documents.rows)

    @cached_property
    def packed(self) -> PackedMatrix:
        """The rows in the memory layout of the solver."""
        return self._documents.packed if self._are_counts else PackedMatrix(self.rows)

    @cached_property
    def matrix(self) -> Matrix:
        """The rows, as a dense array for faster products if most entries are nonzero."""
        if isinstance(self.rows, np.ndarray):
            return self.rows
        is_mostly_nonzero = self.rows.nnz > self.rows.shape[0] * self.rows.shape[1] / 2
        return self.rows.toarray() if is_mostly_nonzero else self.rows

    def select_distinct_rows(self, labelled: Mask) -> DistinctRows:
        """Select one representative per group of near-duplicate rows."""
        rows = self._documents.counts if self._are_counts else self.matrix
        return distinct_rows(rows, labelled, np.zeros(len(labelled), np.int8), self._are_counts)


class BaseVectorEstimator(PUEstimator):
    """Base class of estimators with a ``features`` parameter, and optionally a base estimator.

    With a base estimator the model is not linear, so there are ``estimators_`` and no ``coef_``.
    """

    features: str
    estimator: Any = None
    _ensemble: EstimatorEnsemble | None = None

    def _set_hyperplane(self, model: Model) -> None:
        for name in ("coef_", "intercept_", "estimators_", "_ensemble"):  # from a previous fit
            self.__dict__.pop(name, None)
        if isinstance(model, Hyperplane):
            super()._set_hyperplane(model)
        else:
            self._ensemble, self.estimators_ = model, model.estimators

    def _convert_rows(self, X: Any) -> Matrix:
        """Leave dense vectors unconverted. Their values are checked where they are used."""
        is_dense = self.features == "vectors" and isinstance(X, np.ndarray)
        return X if is_dense else super()._convert_rows(X)

    def _compute_scores(self, X: Any) -> NDArray[np.float64]:
        if self._ensemble is None:
            return super()._compute_scores(X)
        rows = convert_to_matrix(self._convert_rows(X))
        return self._ensemble.scores(self._vectorize_rows(rows))

    def _compute_training_scores(self, documents: Documents) -> NDArray[np.float64]:
        if self.features == "vectors":
            return self._compute_scores(documents.rows)
        if self._ensemble is None:
            return super()._compute_training_scores(documents)
        return self._ensemble.scores(self._get_training_vectors(documents))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = self.features != "vectors"
        return tags


class VectorEstimator(BaseVectorEstimator, WeightedPUEstimator):
    """Base class of the later methods, which implement ``_fit_vectors``."""

    def _fit_hyperplane(self, documents: Documents, labelled: Mask) -> Any:
        vectors = Vectors(documents, self.features, self.estimator)
        if self.estimator is not None and np.ptp(documents.sample_weight) > 0:
            check_accepts_sample_weight(self.estimator)
        self.weighting_ = vectors.weighting
        return vectors.unscale_model(self._fit_vectors(vectors, labelled))

    def _fit_vectors(self, vectors: Vectors, labelled: Mask) -> Model:
        raise NotImplementedError
