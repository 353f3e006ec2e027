"""Multinomial naive Bayes with soft labels: equations (1) to (3) of Liu 2003.

``memberships`` is Pr(c|d), with one row per document, the negative class in column 0 and the
positive class in column 1. A row of zeros excludes the document.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from pu_lib.base import WeightedPUEstimator
from pu_lib.core.checks import check_range
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.weighting import Documents

SMOOTHING = 0.1


def class_priors(memberships: NDArray) -> NDArray[np.float64]:
    """Compute the class priors Pr(c) (equation 1).

    Parameters
    ----------
    memberships : ndarray of shape (n_documents, 2)
        Pr(c|d), with the negative class in column 0.

    Returns
    -------
    ndarray of shape (2,)
        Fraction of the documents in each class.
    """
    return memberships.sum(axis=0) / memberships.sum()


def word_probabilities(
    counts: Any, memberships: NDArray, smoothing: float = SMOOTHING
) -> NDArray[np.float64]:
    """Compute the word probabilities Pr(w|c) with Lidstone smoothing (equation 2).

    Parameters
    ----------
    counts : {ndarray, sparse array} of shape (n_documents, n_words)
        Word counts.
    memberships : ndarray of shape (n_documents, 2)
        Pr(c|d), with the negative class in column 0.
    smoothing : float, default=0.1
        Lidstone smoothing parameter λ.

    Returns
    -------
    ndarray of shape (2, n_words)
        Word distribution of each class.
    """
    smoothed_counts = smoothing + np.array([_sum_rows(counts, column) for column in memberships.T])
    return smoothed_counts / smoothed_counts.sum(axis=1, keepdims=True)


def _sum_rows(counts: Any, weights: NDArray) -> NDArray[np.float64]:
    """Compute ``counts.T @ weights``, from only the rows of nonzero weight if they are few."""
    rows = np.flatnonzero(weights)
    if len(rows) < len(weights) / 4 and getattr(counts, "format", None) == "csr":
        counts, weights = counts[rows], weights[rows]
    return counts.T @ weights


def fit_naive_bayes(counts: Any, memberships: NDArray, smoothing: float = SMOOTHING) -> Hyperplane:
    """Fit naive Bayes as a linear classifier in log space.

    Parameters
    ----------
    counts : {ndarray, sparse array} of shape (n_documents, n_words)
        Word counts.
    memberships : ndarray of shape (n_documents, 2)
        Pr(c|d), with the negative class in column 0.
    smoothing : float, default=0.1
        Lidstone smoothing parameter λ.

    Returns
    -------
    Hyperplane
        Classifier whose score of a row of counts is the log-odds, log Pr(+|d)/Pr(−|d).
    """
    with np.errstate(divide="ignore"):  # an empty class has a prior of 0
        log_priors = np.log(class_priors(memberships))
    negative, positive = word_probabilities(counts, memberships, smoothing)
    return Hyperplane(np.log(positive / negative), float(log_priors[1] - log_priors[0]))


def posterior(log_odds: NDArray) -> NDArray[np.float64]:
    """Compute the posterior Pr(c|d) from the log-odds, which avoids underflow (equation 3).

    Parameters
    ----------
    log_odds : ndarray of shape (n_documents,)
        Log-odds of the positive class.

    Returns
    -------
    ndarray of shape (n_documents, 2)
        Class memberships, with the negative class in column 0.
    """
    return np.array([expit(-log_odds), expit(log_odds)]).T


def hard_memberships(positive: Mask, negative: Mask) -> NDArray[np.float64]:
    """Convert two masks to class memberships of 0 or 1.

    Parameters
    ----------
    positive, negative : ndarray of bool of shape (n_documents,)
        Mask of each class. A document in neither mask is excluded.

    Returns
    -------
    ndarray of shape (n_documents, 2)
        Class memberships, with the negative class in column 0.
    """
    return np.array([negative, positive], dtype=np.float64).T


def positive_against_rest(counts: Any, labelled: Mask, smoothing: float = SMOOTHING) -> Hyperplane:
    """Fit naive Bayes with every unlabeled document treated as negative.

    Parameters
    ----------
    counts : {ndarray, sparse array} of shape (n_documents, n_words)
        Word counts.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    smoothing : float, default=0.1
        Lidstone smoothing parameter λ.

    Returns
    -------
    Hyperplane
        Classifier whose score is the log-odds of P against U.
    """
    return fit_naive_bayes(counts, hard_memberships(labelled, ~labelled), smoothing)


def nb_negatives(counts: Any, labelled: Mask, smoothing: float = SMOOTHING) -> Mask:
    """Find the unlabeled documents that naive Bayes classifies as negative (Figure 1).

    Parameters
    ----------
    counts : {ndarray, sparse array} of shape (n_documents, n_words)
        Word counts.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    smoothing : float, default=0.1
        Lidstone smoothing parameter λ.

    Returns
    -------
    ndarray of bool of shape (n_documents,)
        Mask of the reliable negatives, RN.
    """
    return ~labelled & (positive_against_rest(counts, labelled, smoothing).scores(counts) <= 0)


class NaiveBayes(WeightedPUEstimator):
    """Naive Bayes that treats the unlabeled documents as negatives (Liu 2003, column 17).

    With true labels, it is the supervised classifier. See :doc:`/book/methods/naive_bayes`.

    Parameters
    ----------
    smoothing : float, default=0.1
        Lidstone smoothing parameter λ.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.

    Examples
    --------
    >>> model = NaiveBayes().fit([[3, 0], [2, 0], [0, 2], [1, 3]], [1, 0, 0, 0])
    >>> model.predict([[4, 0], [0, 1]])
    array([1, 0])
    """

    def __init__(self, smoothing: float = SMOOTHING, *, pos_label: Any = None) -> None:
        self.smoothing = smoothing
        self.pos_label = pos_label

    def _fit_hyperplane(self, documents: Documents, labelled: Mask) -> Hyperplane:
        check_range("smoothing", self.smoothing)
        memberships = hard_memberships(labelled, ~labelled) * documents.sample_weight[:, None]
        return fit_naive_bayes(documents.counts, memberships, self.smoothing)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Compute the posterior class probabilities (equation 3).

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_words)
            Word counts.

        Returns
        -------
        ndarray of shape (n_documents, 2)
            Probabilities in the order of ``classes_``. They are not calibrated: most are close to 0
            or 1.
        """
        return posterior(self.decision_function(X))
