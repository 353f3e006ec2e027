"""Positive features: equations (1) to (5) of Liu 2011, and the PNLH baseline of its §4.2."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import entr

from pu_lib.core.labels import Mask
from pu_lib.core.matrices import convert_to_csr
from pu_lib.weighting import compute_document_frequency


def _divide_or_zero(numerator: NDArray, denominator: Any) -> NDArray[np.float64]:
    """Divide ``numerator`` by ``denominator``, with 0/0 defined as 0."""
    return numerator / np.where(denominator > 0, denominator, 1)


def specialty(
    positives: sparse.csr_array, unlabeled: sparse.csr_array | NDArray, frequency: str = "raw"
) -> NDArray[np.float64]:
    """Compute Specialty, the fraction of each word's frequency that is in P (equation 1).

    Parameters
    ----------
    positives : sparse array of shape (n_positives, n_words)
        Word counts of P.
    unlabeled : {ndarray, sparse array} of shape (n_unlabeled, n_words)
        Word counts of U.
    frequency : {"raw", "relative"}, default="raw"
        Whether to use raw counts, or counts divided by the total word count of the set.

    Returns
    -------
    ndarray of shape (n_words,)
        Specialty, which is 0 for a word that never occurs.
    """
    positive_frequency, unlabeled_frequency = positives.sum(axis=0), unlabeled.sum(axis=0)
    if frequency == "relative":
        positive_frequency = _divide_or_zero(positive_frequency, positive_frequency.sum())
        unlabeled_frequency = _divide_or_zero(unlabeled_frequency, unlabeled_frequency.sum())
    return _divide_or_zero(positive_frequency, positive_frequency + unlabeled_frequency)


def normalised_probability(positives: sparse.csr_array) -> sparse.csr_array:
    """Compute NProb, the length-normalized distribution of each word over P (equation 4).

    The factor f(w, P) in Prob(d|w) cancels. This leaves count/length, normalized to sum to 1 for
    each word.

    Parameters
    ----------
    positives : sparse array of shape (n_positives, n_words)
        Word counts of P.

    Returns
    -------
    sparse array of shape (n_positives, n_words)
        NProb(d|w).
    """
    probabilities = convert_to_csr(positives).copy()
    probabilities.data /= np.repeat(probabilities.sum(axis=1), np.diff(probabilities.indptr))
    probabilities.data = _divide_or_zero(
        probabilities.data, probabilities.sum(axis=0)[probabilities.indices]
    )
    return probabilities


def entropy(positives: sparse.csr_array) -> NDArray[np.float64]:
    """Compute the entropy of each word's distribution over P (equation 2).

    Parameters
    ----------
    positives : sparse array of shape (n_positives, n_words)
        Word counts of P.

    Returns
    -------
    ndarray of shape (n_words,)
        Entropy in nats.
    """
    probabilities = normalised_probability(positives)
    probabilities.data = entr(probabilities.data)
    return probabilities.sum(axis=0)


def popularity(positives: sparse.csr_array) -> NDArray[np.float64]:
    """Compute Popularity, the entropy divided by its maximum possible value (equation 3).

    Parameters
    ----------
    positives : sparse array of shape (n_positives, n_words)
        Word counts of P.

    Returns
    -------
    ndarray of shape (n_words,)
        Popularity, which is 0 for every word if P has one document.
    """
    return _divide_or_zero(entropy(positives), np.log(positives.shape[0]))


def word_degree(word_specialty: NDArray, word_popularity: NDArray) -> NDArray[np.float64]:
    """Compute the positive degree PDword of each word (equation 5).

    Parameters
    ----------
    word_specialty, word_popularity : ndarray of shape (n_words,)
        Specialty and Popularity of each word.

    Returns
    -------
    ndarray of shape (n_words,)
        PDword, the sum of the two.
    """
    return word_specialty + word_popularity


def above_mean(values: NDArray, among: Mask) -> Mask:
    """Find the ``values`` that exceed the mean of ``values[among]`` by more than 1e-12.

    The tolerance prevents rounding errors from selecting a value that equals the mean.

    Parameters
    ----------
    values : ndarray of shape (n_words,)
        Values to compare.
    among : ndarray of bool of shape (n_words,)
        Mask of the values to average.

    Returns
    -------
    ndarray of bool of shape (n_words,)
        Mask of the values above the mean. It is all False if ``among`` is all False.
    """
    return values > (values[among].mean() + 1e-12 if among.any() else np.inf)


def positive_features(word_specialty: NDArray, word_popularity: NDArray, among: Mask) -> Mask:
    """Select the words whose Specialty, Popularity and PDword exceed their means (§2.1).

    PDword is the sum of the other two measures, so their conditions imply its condition.

    Parameters
    ----------
    word_specialty, word_popularity : ndarray of shape (n_words,)
        Specialty and Popularity of each word.
    among : ndarray of bool of shape (n_words,)
        Mask of the words over which the means are computed.

    Returns
    -------
    ndarray of bool of shape (n_words,)
        Mask of the positive features, PF.
    """
    return above_mean(word_specialty, among) & above_mean(word_popularity, among)


def pnlh_features(positives: sparse.csr_array, unlabeled: sparse.csr_array) -> Mask:
    """Select the positive features of System B, based on PNLH (Fung et al. 2006).

    This is a reconstruction, made without access to that paper. Document frequencies are min-max
    scaled to [0, 1] in P and in U. A word of P is selected if the difference exceeds its mean over
    the words of P.

    Parameters
    ----------
    positives : sparse array of shape (n_positives, n_words)
        Word counts of P.
    unlabeled : sparse array of shape (n_unlabeled, n_words)
        Word counts of U.

    Returns
    -------
    ndarray of bool of shape (n_words,)
        Mask of the positive features.
    """
    return select_pnlh_features(*map(compute_document_frequency, (positives, unlabeled)))


def select_pnlh_features(positive_frequency: NDArray, unlabeled_frequency: NDArray) -> Mask:
    """Compute :func:`pnlh_features` from each word's document frequency in P and in U."""
    rescaled = [
        _divide_or_zero(frequency - frequency.min(), np.ptp(frequency))
        for frequency in (positive_frequency, unlabeled_frequency)
    ]
    occurs_in_positives = positive_frequency > 0
    return above_mean(rescaled[0] - rescaled[1], occurs_in_positives) & occurs_in_positives
