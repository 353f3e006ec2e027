"""The 1-DNF technique of PEBL (Liu 2003 §3.4, Figure 3)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.labels import Mask
from pu_lib.core.matrices import convert_to_csr, count_column_nonzeros

FREQUENCIES = ("documents", "occurrences")


def one_dnf_features(counts: Any, labelled: Mask, frequency: str = "documents") -> Mask:
    """Find the words that are more frequent per document in P than in U (Figure 3, lines 1-5).

    Parameters
    ----------
    counts : {ndarray, sparse array} of shape (n_documents, n_words)
        Word counts.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    frequency : {"documents", "occurrences"}, default="documents"
        Whether to count the documents that contain a word, or all its occurrences.

    Returns
    -------
    ndarray of bool of shape (n_words,)
        Mask of the positive features.
    """
    counts = convert_to_csr(counts)
    if frequency == "occurrences":
        frequencies = [counts.T @ mask.astype(np.float64) for mask in (labelled, ~labelled)]
    else:
        positive_frequency = count_column_nonzeros(counts[labelled])
        frequencies = [positive_frequency, count_column_nonzeros(counts) - positive_frequency]
    return select_one_dnf_features(frequencies[0], frequencies[1], labelled)


def select_one_dnf_features(
    positive_frequency: NDArray, unlabeled_frequency: NDArray, labelled: Mask
) -> Mask:
    """Compute :func:`one_dnf_features` from each word's frequency in P and in U."""
    # Cross-multiplied, so that rounding errors cannot make two equal rates differ.
    return positive_frequency * (~labelled).sum() > unlabeled_frequency * labelled.sum()


def one_dnf_negatives(counts: Any, labelled: Mask, frequency: str = "documents") -> Mask:
    """Find the unlabeled documents that contain no positive feature (Figure 3, lines 6-9).

    Parameters
    ----------
    counts : {ndarray, sparse array} of shape (n_documents, n_words)
        Word counts.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    frequency : {"documents", "occurrences"}, default="documents"
        Whether to count the documents that contain a word, or all its occurrences.

    Returns
    -------
    ndarray of bool of shape (n_documents,)
        Mask of the reliable negatives, RN.
    """
    features = one_dnf_features(counts, labelled, frequency)
    return ~labelled & (counts @ features.astype(np.float64) == 0)
