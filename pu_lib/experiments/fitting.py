"""Fitting and testing of one classifier through scikit-learn's interface."""

import warnings
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from pu_lib.base import DegenerateFitWarning, PUEstimator
from pu_lib.core.labels import Mask
from pu_lib.core.matrices import convert_to_dense
from pu_lib.core.timing import time_call
from pu_lib.methods.base_estimator import get_score_method_name

# These return ``decision_function(X) > 0``. scikit-learn's linear classifiers share the second.
_THRESHOLD_PREDICT_METHODS = (PUEstimator.predict, LogisticRegression.predict)


class Prediction(NamedTuple):
    """A classifier's test labels, its test scores if it has any, and its fit time in seconds."""

    y_pred: NDArray
    y_score: NDArray | None
    fit_seconds: float


def fit_and_predict(model: Any, train: Any, test: Any, labelled: Mask) -> Prediction:
    """Fit ``model`` and test it, on copies of ``train`` and ``test`` that it may modify."""
    train, test, labels = train.copy(), test.copy(), labelled.astype(np.int64)
    with warnings.catch_warnings(action="ignore", category=DegenerateFitWarning):
        try:
            _, fit_seconds = time_call(model.fit, train, labels)
        except TypeError as error:
            if "dense data is required" not in str(error) or not sparse.issparse(train):
                raise
            train, test = (convert_to_dense(matrix.astype(np.float32)) for matrix in (train, test))
            _, fit_seconds = time_call(model.fit, train, labels)
    n_test = len(test) if isinstance(test, list) else test.shape[0]
    model, test = _apply_transformers(model, test)
    if getattr(model.predict, "__func__", None) in _THRESHOLD_PREDICT_METHODS:
        y_score = _compute_test_scores(model, test, n_test)
        assert y_score is not None
        return Prediction(y_score > 0, y_score, fit_seconds)
    y_pred = np.ravel(model.predict(deepcopy(test)))
    if len(y_pred) != n_test or not np.isin(y_pred, [-1, 0, 1]).all():
        raise ValueError(
            f"predict must return {n_test} labels in {{-1, 0, 1}}, not scores; got "
            f"{len(y_pred)} values, starting with {y_pred[:3].tolist()}."
        )
    return Prediction(y_pred, _compute_test_scores(model, test, n_test), fit_seconds)


def _apply_transformers(model: Any, test: Any) -> tuple[Any, Any]:
    """Return the last step of a fitted pipeline and its input, or else ``model`` and ``test``."""
    if type(model) is not Pipeline:
        return model, test
    for _, step in model.steps[:-1]:
        if step not in (None, "passthrough"):
            test = step.transform(test)
    return model[-1], test


def _compute_test_scores(model: Any, test: Any, n_test: int) -> NDArray | None:
    """Return ``decision_function``, or else the last column of ``predict_proba``, or else None."""
    if (name := get_score_method_name(model)) is None:
        return None
    scores = np.asarray(getattr(model, name)(test), dtype=float)
    if scores.shape not in [(n_test,), (n_test, 1), (n_test, 2)] or np.isnan(scores).any():
        raise ValueError(
            f"{name} must return a score for each of the {n_test:,} test documents; got "
            f"shape {scores.shape} with {np.isnan(scores).sum():,} NaN values."
        )
    return scores.reshape(n_test, -1)[:, -1]
