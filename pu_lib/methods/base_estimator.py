"""Adapters that let any scikit-learn classifier replace the built-in SVM solver."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.validation import has_fit_parameter

from pu_lib.core.matrices import Matrix, convert_to_csr, convert_to_dense


def clone_with_random_state(estimator: Any, seed: int) -> Any:
    """Clone ``estimator``, and set each of its nested ``random_state`` parameters to ``seed``."""
    estimator = clone(estimator, safe=False)
    if hasattr(estimator, "get_params"):
        names = [name for name in estimator.get_params() if name.split("__")[-1] == "random_state"]
        estimator.set_params(**dict.fromkeys(names, seed))
    return estimator


def check_base_estimator(estimator: Any) -> None:
    """Raise TypeError unless ``estimator`` is a scikit-learn classifier that returns scores."""
    is_instance = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
    if not (is_instance and is_classifier(estimator)):
        raise TypeError(
            "estimator must be an instance of a scikit-learn classifier, such as "
            f"LogisticRegression(); got {estimator!r}."
        )
    if not (hasattr(estimator, "decision_function") or hasattr(estimator, "predict_proba")):
        raise TypeError(
            f"estimator must implement decision_function or predict_proba; got {estimator!r}."
        )


def check_accepts_sample_weight(estimator: Any) -> None:
    """Raise TypeError unless ``estimator.fit`` has the parameter ``sample_weight``."""
    if not has_fit_parameter(estimator, "sample_weight"):
        raise TypeError(
            f"sample_weight requires an estimator whose fit accepts it; got {estimator!r}."
        )


def get_score_method_name(estimator: Any) -> str | None:
    """Return "decision_function" or else "predict_proba" if ``estimator`` has it, or else None."""
    names = ("decision_function", "predict_proba")
    return next((name for name in names if hasattr(estimator, name)), None)


class EstimatorEnsemble(NamedTuple):
    """The mean score of fitted ``estimators`` plus ``intercept``, in place of a ``Hyperplane``.

    An estimator's score is its ``decision_function``, or else its positive probability minus 0.5.
    """

    estimators: list[Any]
    is_dense: bool
    intercept: float = 0.0

    def scores(self, X: Matrix) -> NDArray[np.float64]:
        """Compute the decision score of each row of ``X``."""
        rows = convert_to_dense(X) if self.is_dense else convert_to_csr(X)
        scores = [
            np.ravel(estimator.decision_function(rows))
            if get_score_method_name(estimator) == "decision_function"
            else estimator.predict_proba(rows)[:, 1] - 0.5
            for estimator in self.estimators
        ]
        return np.mean(scores, axis=0, dtype=np.float64) + self.intercept

    def shift_scores(self, offset: float) -> Self:
        """Return the ensemble whose scores are larger by ``offset``."""
        return self._replace(intercept=self.intercept + offset)

    @classmethod
    def average_models(cls, models: Sequence[Self], weights: Sequence[float]) -> Self:
        """Pool the estimators of ``models``. ``weights`` must be proportional to their counts."""
        return cls([item for model in models for item in model.estimators], models[0].is_dense)


class EstimatorSolver:
    """A replacement for :class:`~pu_lib.svm.solver.Solver` that fits clones of ``estimator``.

    A clone is fitted on the rows of nonzero cost. It receives their relative costs as
    ``sample_weight`` if they differ and its ``fit`` has that parameter.
    """

    def __init__(self, estimator: Any, rows: Matrix, random_state: Any) -> None:
        self._estimator, self._rng = estimator, check_random_state(random_state)
        self._rows = rows if get_tags(estimator).input_tags.sparse else convert_to_dense(rows)
        self._models: list[EstimatorEnsemble] = []

    def solve(self, costs: NDArray) -> NDArray[np.float64]:
        """Fit one clone per column of the signed ``costs``, and return its scores of all rows."""
        self._models = [self._fit_clone(column) for column in costs.T]
        return np.column_stack([model.scores(self._rows) for model in self._models])

    def hyperplane(self, problem: int = 0) -> EstimatorEnsemble:
        """Return the classifier of column ``problem`` of the last costs."""
        return self._models[problem]

    def mean_hyperplane(self) -> EstimatorEnsemble:
        """Return the mean of the classifiers of the last costs."""
        return EstimatorEnsemble.average_models(self._models, [1] * len(self._models))

    def _fit_clone(self, costs: NDArray) -> EstimatorEnsemble:
        estimator = clone_with_random_state(self._estimator, self._rng.randint(2**31 - 1))
        indices = np.flatnonzero(costs)
        weights = np.abs(costs[indices], dtype=np.float64) / costs[costs > 0].mean()
        uses_weights = np.ptp(weights) > 0 and has_fit_parameter(estimator, "sample_weight")
        options = {"sample_weight": weights} if uses_weights else {}
        estimator.fit(self._rows[indices], (costs[indices] > 0).astype(np.int64), **options)
        return EstimatorEnsemble([estimator], isinstance(self._rows, np.ndarray))
