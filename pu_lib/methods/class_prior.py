"""Estimation of the class prior π from the labelled fraction of the top-scoring documents."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_consistent_length, check_non_negative, column_or_1d

from pu_lib.core.labels import Mask, split_labels
from pu_lib.methods.relabelling import deal_folds
from pu_lib.methods.vector_input import Model, Vectors
from pu_lib.svm.solver import LANES
from pu_lib.weighting import Documents

TOLERANCE = 0.03  # Duality gap per SVM. Only the ranking of the scores is used.
N_ESTIMATOR_FOLDS = 4  # A base estimator cannot fit 16 folds at once, as the SVM solver does.


def cross_fit(
    vectors: Vectors, labelled: Mask, cost: float, random_state: Any
) -> tuple[NDArray[np.float64], Model]:
    """Compute held-out SVM scores by 16-fold cross-fitting.

    Each SVM is trained on P against U with one fold held out, and U has the same total weight as P.
    Near-duplicates are assigned to the same fold, so that none leaks into the training set of
    another. With a base estimator in ``vectors``, there are 4 folds.

    Parameters
    ----------
    vectors : Vectors
        Training vectors.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    cost : float
        Slack cost of a labelled positive.
    random_state : int, RandomState instance or None
        Controls the fold assignment.

    Returns
    -------
    scores : ndarray of shape (n_documents,)
        Score of each document from the SVM that was not trained on it.
    model : Hyperplane
        Mean of the 16 SVMs.

    Raises
    ------
    ValueError
        If there are fewer than 2 distinct labelled positives.
    """
    kept_indices, representative_indices = vectors.select_distinct_rows(labelled)
    weights = vectors.sample_weight
    is_positive = (labelled & (weights > 0))[kept_indices]
    if is_positive.sum() < 2:
        raise ValueError(
            "y must have at least 2 distinct labelled positives for cross-fitting; got "
            f"{is_positive.sum()}. Near-duplicates count once."
        )
    n_folds = LANES if vectors.estimator is None else N_ESTIMATOR_FOLDS
    folds = deal_folds(is_positive, random_state)[representative_indices] % n_folds
    balance = weights[labelled].sum() / weights[~labelled].sum()
    costs = (cost * np.where(labelled, 1, -balance) * weights).astype(np.float32)
    solver = vectors.make_solver(random_state, tol=TOLERANCE)
    scores = solver.solve(costs[:, None] * (folds[:, None] != np.arange(n_folds)))
    # Center each SVM: holding out a positive lowers all its scores, which would bias that fold.
    offsets = scores.mean(axis=0, dtype=np.float64)
    model = solver.mean_hyperplane()
    held_out_scores = scores[np.arange(len(folds)), folds] - offsets[folds]
    return held_out_scores, model.shift_scores(-float(offsets.mean()))


def top_bin_label_frequency(
    scores: NDArray, labelled: Mask, sample_weight: NDArray | None = None
) -> float:
    """Estimate the label frequency γ as the labelled fraction of the top score bin.

    A top bin contains all documents at or above some score. Its expected labelled fraction is γ if
    it contains only positives, and lower otherwise. Sampling noise can add about ``sqrt(|P|)``
    labelled documents to a bin, so that number is subtracted when the best bin is selected.

    Parameters
    ----------
    scores : ndarray of shape (n_documents,)
        Held-out scores.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    sample_weight : ndarray of shape (n_documents,), default=None
        Weight of each document.

    Returns
    -------
    float
        Estimate of γ.

    Examples
    --------
    >>> scores, labelled = np.repeat([2, 1, 0], 100), np.arange(300) % 100 < 40
    >>> top_bin_label_frequency(scores, labelled & (scores > 0))
    0.4
    """
    weights = np.ones(len(scores)) if sample_weight is None else sample_weight
    order = np.argsort(-scores)
    order = order[weights[order] > 0]
    bin_ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))  # ties share a bin
    bin_sizes = np.cumsum(weights[order])[bin_ends]
    labelled_counts = np.cumsum((weights * labelled)[order])[bin_ends]
    best_index = np.argmax((labelled_counts - np.linalg.norm(weights[labelled])) / bin_sizes)
    return float(labelled_counts[best_index] / bin_sizes[best_index])


def estimate_top_bin_prior(vectors: Vectors, labelled: Mask, random_state: Any) -> float:
    """Estimate π = Pr[s=1]/γ, with γ from the top bin of the held-out scores."""
    scores, _ = cross_fit(vectors, labelled, 1.0, random_state)
    label_frequency = top_bin_label_frequency(scores, labelled, vectors.sample_weight)
    return min(float(np.average(labelled, weights=vectors.sample_weight)) / label_frequency, 1.0)


def validate_prior(prior: Any, labelled_fraction: float) -> float:
    """Return ``prior`` as a float; raise ValueError unless ``labelled_fraction <= prior < 1``."""
    if not (isinstance(prior, Real) and labelled_fraction <= float(prior) < 1):
        raise ValueError(
            f"prior must be a number in [{labelled_fraction:.4g}, 1); got {prior!r}. It is the "
            "fraction of positives among all rows, including the labelled ones."
        )
    return float(prior)


def resolve_prior(prior: Any, vectors: Vectors, labelled: Mask, random_state: Any) -> float:
    """Validate and return ``prior``, or estimate it if it is None."""
    if prior is None:
        return estimate_top_bin_prior(vectors, labelled, random_state)
    return validate_prior(prior, float(np.average(labelled, weights=vectors.sample_weight)))


def estimate_prior(
    X: Any,
    y: ArrayLike,
    *,
    features: str = "counts",
    random_state: Any = 0,
    pos_label: Any = None,
) -> float:
    """Estimate the fraction of positives among all documents, labelled or not.

    PU data identify only an upper bound on that fraction, and this function estimates the bound.
    The two are equal if the top-scoring documents are all positive. The labelled positives must be
    a random sample of the positives; otherwise the estimate can be too low, as with easy cases, or
    too high. It has high variance with fewer than 30 labelled positives. See
    :doc:`/book/later/class_prior`.

    The method is a variant of best bin estimation (Garg et al. 2021), applied to the held-out
    scores of 16 SVMs.

    Parameters
    ----------
    X : {array-like, sparse matrix} of shape (n_documents, n_features)
        Word counts or vectors.
    y : array-like of shape (n_documents,)
        Labels that mark the labelled positives: bool, 0/1, ±1, or any two values with
        ``pos_label``.
    features : {"counts", "vectors"}, default="counts"
        Type of ``X``: word counts, or other features on a common scale, such as embeddings. Vectors
        may be dense and negative.
    random_state : int, RandomState instance or None, default=0
        Controls the fold assignment.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.

    Returns
    -------
    float
        Class prior π. If a fraction ``s`` of the documents is labelled, ``(π - s) / (1 - s)`` of
        the others are positive. That is the population prior if P was sampled separately from U.

    Examples
    --------
    >>> rng = np.random.RandomState(0)
    >>> positive = np.arange(1000) < 250
    >>> counts = rng.poisson(np.where(positive[:, None], [4, 4, 1, 0, 0], [0, 0, 1, 4, 4]))
    >>> round(estimate_prior(counts, np.arange(1000) < 100), 2)
    0.25
    """
    documents, labels = Documents(X), column_or_1d(y)
    check_consistent_length(documents.rows, labels)
    _, labelled = split_labels(labels, pos_label)
    if features == "counts":
        check_non_negative(documents.counts, "estimate_prior with features='counts'")
    return estimate_top_bin_prior(Vectors(documents, features), labelled, random_state)
