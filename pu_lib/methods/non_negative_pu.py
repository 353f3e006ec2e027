"""Risk minimization without negatives: uPU, and nnPU (Kiryo et al. 2017)."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from pu_lib.core.checks import check_choice, check_range
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.methods.class_prior import resolve_prior
from pu_lib.methods.vector_input import VectorEstimator, Vectors

FloatArray = NDArray[np.float64]

ABS_SMOOTHING = 0.02  # |·| is smoothed over this fraction of π, to make it differentiable.
TOLERANCE = 1e-5  # Stop when a step reduces the objective by less than this fraction of π.
INITIAL_SCORE_STD = 2.0  # Matches the range in which the sigmoid is not saturated.
INTERCEPT_SCALE = 0.1  # About the standard deviation of unit vectors along their principal axes.


def risk_parts(
    scores: FloatArray, labelled: Mask, prior: float, sample_weight: FloatArray | None = None
) -> tuple[float, float]:
    """Estimate the positive and negative terms of the sigmoid risk from PU data.

    The negative term is the mean loss of all documents when treated as negatives, minus the
    contribution of the positives. All documents, including P, must be a sample of the population
    whose class prior is ``prior``.

    Parameters
    ----------
    scores : ndarray of shape (n_documents,)
        Classifier scores.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    prior : float
        Class prior π.
    sample_weight : ndarray of shape (n_documents,), default=None
        Weight of each document in the means.

    Returns
    -------
    positive_part, negative_part : float
        Terms whose sum is the unbiased risk estimate. ``negative_part`` can be below 0.

    Examples
    --------
    >>> risk_parts(np.zeros(4), np.arange(4) < 1, prior=0.25)
    (0.125, 0.375)
    """
    weights = np.ones(len(scores)) if sample_weight is None else sample_weight
    weighted_predictions = weights * expit(scores)
    recall = weighted_predictions[labelled].sum() / weights[labelled].sum()
    positive_rate = weighted_predictions.sum() / weights.sum()
    return float(prior * (1 - recall)), float(positive_rate - prior * recall)


def compute_risk_and_gradient(
    scores: FloatArray, labelled: Mask, prior: float, non_negative: bool, weights: FloatArray
) -> tuple[float, FloatArray]:
    """Compute the risk and its gradient with respect to ``scores``.

    :doc:`/book/later/risk` derives the gradient.
    """
    positive_part, negative_part = risk_parts(scores, labelled, prior, weights)
    sign = 1.0
    if non_negative:
        magnitude = float(np.hypot(negative_part, ABS_SMOOTHING * prior))
        sign, negative_part = negative_part / magnitude, magnitude
    soft_predictions = expit(scores)
    positive_weights = prior * (weights * labelled) / weights[labelled].sum()
    loss_weights = sign * (weights / weights.sum() - positive_weights) - positive_weights
    score_gradient = soft_predictions * (1 - soft_predictions) * loss_weights
    return positive_part + negative_part, score_gradient


def _multiply_vector(matrix: Any, vector: FloatArray) -> FloatArray:
    """Compute ``matrix @ vector`` in the precision of ``matrix``, to avoid a float64 copy of it."""
    return (matrix @ vector.astype(matrix.dtype, copy=False)).astype(np.float64, copy=False)


def compute_initial_coef(rows: Any, labelled: Mask, weights: FloatArray) -> FloatArray:
    """Compute initial weights in the direction from the mean of ``rows`` to the mean of P.

    From zero weights, the optimizer converges to a local minimum with no predicted positives.
    """
    row_weights = weights * labelled / weights[labelled].sum() - weights / weights.sum()
    direction = _multiply_vector(rows.T, row_weights)
    scores = _multiply_vector(rows, direction)
    if scores.std() <= 1e-9 * np.abs(scores).max():  # all rows are equal
        return np.zeros(len(direction))
    return INITIAL_SCORE_STD * direction / scores.std()


def minimize_risk(
    rows: Any,
    labelled: Mask,
    weights: FloatArray,
    prior: float,
    cost: float,
    non_negative: bool,
    max_iter: int,
) -> tuple[Hyperplane, pd.DataFrame]:
    """Minimize risk + ‖w‖²/(2Cn) by L-BFGS; return the model and the risk terms per iteration."""
    transposed, mean_row = rows.T, rows.sum(axis=0) / len(labelled)
    decay = 1 / (cost * weights.sum())

    # Preconditioning: center the rows, scale the intercept, and divide the objective by π. This
    # leaves the minima unchanged and greatly reduces the number of iterations.
    def make_hyperplane(parameters: FloatArray) -> Hyperplane:
        return Hyperplane(
            parameters[:-1], float(INTERCEPT_SCALE * parameters[-1] - mean_row @ parameters[:-1])
        )

    def compute_objective(parameters: FloatArray) -> tuple[float, FloatArray]:
        model = make_hyperplane(parameters)
        scores[:] = _multiply_vector(rows, model.coef) + model.intercept
        risk, score_gradient = compute_risk_and_gradient(
            scores, labelled, prior, non_negative, weights
        )
        row_sum = _multiply_vector(transposed, score_gradient)
        coef_gradient = row_sum - mean_row * score_gradient.sum() + decay * model.coef
        gradient = np.append(coef_gradient, INTERCEPT_SCALE * score_gradient.sum())
        return (risk + decay * float(model.coef @ model.coef) / 2) / prior, gradient / prior

    initial_parameters = np.append(compute_initial_coef(rows, labelled, weights), 0)
    scores = make_hyperplane(initial_parameters).scores(rows)
    history = [risk_parts(scores, labelled, prior, weights)]
    result = minimize(
        compute_objective,
        initial_parameters,
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: history.append(risk_parts(scores, labelled, prior, weights)),
        options={"ftol": TOLERANCE, "maxiter": max_iter, "maxcor": 5},
    )
    history_frame = pd.DataFrame(history, columns=["positive_part", "negative_part"]).rename_axis(
        "step"
    )
    return make_hyperplane(result.x), history_frame


class NonNegativePU(VectorEstimator):
    """nnPU: a linear classifier that minimizes the non-negative risk (Kiryo et al. 2017).

    The loss is the sigmoid. The gradient of the negative term of the risk is reversed when that
    term is below 0. Features that are nonzero in only one document are dropped. The labelled
    positives must be a random sample of the positives. See :doc:`/book/later/risk`.

    Parameters
    ----------
    prior : float, default=None
        Fraction of positives among all training documents, labelled or not. If None, it is computed
        by :func:`~pu_lib.estimate_prior`. If a fraction ``s`` of the documents is labelled and a
        fraction ``a`` of the others is positive, pass ``s + (1 - s) * a``.
    C : float, default=1000.0
        Inverse of the regularization strength, as in logistic regression.
    max_iter : int, default=50
        Maximum number of L-BFGS iterations. Early stopping also limits overfitting.
    non_negative : bool, default=True
        If False, minimize the unbiased risk (uPU), which overfits with many features.
    features : {"counts", "vectors"}, default="counts"
        Type of ``X``: word counts, or other features on a common scale, such as embeddings. Vectors
        may be dense and negative.
    random_state : int, RandomState instance or None, default=0
        Controls the folds that estimate the prior.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.

    Attributes
    ----------
    prior_ : float
        Given or estimated class prior.
    n_iter_ : int
        Number of iterations run.
    history_ : DataFrame
        ``positive_part`` and ``negative_part`` of the unbiased training risk, at initialization and
        after each iteration.

    Examples
    --------
    >>> counts = [[3, 0], [2, 1], [3, 0], [0, 2], [0, 3], [1, 4]]
    >>> NonNegativePU(prior=0.5).fit(counts, [1, 1, 0, 0, 0, 0]).predict(counts)
    array([1, 1, 1, 0, 0, 0])
    """

    def __init__(
        self,
        prior: float | None = None,
        *,
        C: float = 1000.0,
        max_iter: int = 50,
        non_negative: bool = True,
        features: str = "counts",
        random_state: Any = 0,
        pos_label: Any = None,
    ) -> None:
        self.prior = prior
        self.C = C
        self.max_iter = max_iter
        self.non_negative = non_negative
        self.features = features
        self.random_state = random_state
        self.pos_label = pos_label

    def _fit_vectors(self, vectors: Vectors, labelled: Mask) -> Hyperplane:
        check_range("C", self.C)
        check_choice("non_negative", self.non_negative, [True, False])
        if not (isinstance(self.max_iter, Integral) and self.max_iter >= 1):
            raise ValueError(f"max_iter must be an integer >= 1; got {self.max_iter!r}.")
        self.prior_ = resolve_prior(self.prior, vectors, labelled, self.random_state)
        is_shared = vectors.count_column_nonzeros() > 1
        rows = vectors.matrix if is_shared.all() else vectors.matrix[:, is_shared]
        model, self.history_ = minimize_risk(
            rows,
            labelled,
            vectors.sample_weight,
            self.prior_,
            self.C,
            self.non_negative,
            self.max_iter,
        )
        self.n_iter_ = len(self.history_) - 1
        coef = np.zeros(len(is_shared))
        coef[is_shared] = model.coef
        return Hyperplane(coef, model.intercept)
