"""Conversion of word counts to the L2-normalized vectors that Rocchio and the SVMs use."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from pu_lib.core.checks import check_sample_weight
from pu_lib.core.compilation import compile_kernel
from pu_lib.core.matrices import (
    convert_to_csr,
    convert_to_matrix,
    count_column_nonzeros,
    get_readonly_arrays,
)
from pu_lib.core.parallel import make_ragged_batches, parallel_map, slice_indptr
from pu_lib.svm.packing import PackedMatrix

MAX_CACHED_RESULTS = 8


def compute_document_frequency(counts: sparse.csr_array) -> NDArray[np.int32]:
    """Count the rows of ``counts`` in which each word occurs."""
    return count_column_nonzeros(convert_to_csr(counts))


def inverse_document_frequency(counts: sparse.csr_array) -> NDArray[np.float64]:
    """Compute the inverse document frequency, log(n_documents / df), of each word.

    Parameters
    ----------
    counts : {ndarray, sparse matrix} of shape (n_documents, n_words)
        Word counts.

    Returns
    -------
    ndarray of shape (n_words,)
        The idf, or 0 for a word whose document frequency df is 0.
    """
    return _compute_idf(compute_document_frequency(counts), counts.shape[0])


def _compute_idf(frequency: NDArray[np.int32], n_documents: int) -> NDArray[np.float64]:
    return np.log(n_documents / np.where(frequency > 0, frequency, n_documents))


class Weighting(NamedTuple):
    """Term weighting followed by L2 normalization of each row.

    Parameters
    ----------
    word_weights : ndarray of shape (n_words,)
        Multiplier of each word's count.

    Examples
    --------
    >>> Weighting(np.array([1.0, 2.0])).vectors([[3, 2], [0, 0]]).toarray()
    array([[0.6, 0.8],
           [0. , 0. ]])
    """

    word_weights: NDArray[np.float64]

    def vectors(self, counts: Any) -> sparse.csr_array:
        """Multiply ``counts`` by ``word_weights``, and normalize each row to unit L2 norm.

        Parameters
        ----------
        counts : {array-like, sparse matrix} of shape (n_documents, n_words)
            Word counts.

        Returns
        -------
        csr_array of shape (n_documents, n_words)
            Weighted vectors. A row whose weighted counts are all zero remains zero.
        """
        return self._weight_rows(convert_to_csr(counts))

    def _weight_rows(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Compute :meth:`vectors` of a result of ``convert_to_csr``, without validation."""
        if counts.shape[1] != len(self.word_weights):
            raise ValueError(
                f"counts must have {len(self.word_weights)} columns, one per entry of "
                f"word_weights; got {counts.shape[1]}."
            )
        indptr, indices, data = get_readonly_arrays(counts)
        weights, values = np.array(self.word_weights, dtype=np.float64), np.empty(len(data))
        parallel_map(
            lambda rows: _weight_and_normalize(
                slice_indptr(indptr, rows), indices, data, weights, values
            ),
            make_ragged_batches(indptr),
        )
        return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


@compile_kernel
def _weight_and_normalize(
    indptr: NDArray, indices: NDArray, counts: NDArray, weights: NDArray, values: NDArray
) -> None:
    for row in range(len(indptr) - 1):
        start, end, squared_norm = np.uint64(indptr[row]), np.uint64(indptr[row + 1]), 0.0
        for k in range(start, end):
            values[k] = counts[k] * weights[np.uint32(indices[k])]
            squared_norm += values[k] * values[k]
        scale = squared_norm**-0.5 if squared_norm > 0 else 0.0
        for k in range(start, end):
            values[k] *= scale


class Documents:
    """Training documents with lazily computed, cached representations.

    Parameters
    ----------
    counts : {array-like, sparse matrix} of shape (n_documents, n_words)
        Word counts.
    sample_weight : array-like of shape (n_documents,), default=None
        Weight of each document, for the estimators that accept one. It does not affect the idf.

    Attributes
    ----------
    rows : {ndarray, csr_array} of shape (n_documents, n_words)
        The validated input. An array of high density is not copied or converted.
    sample_weight : ndarray of shape (n_documents,)
        The weights, which are all 1 by default.
    """

    def __init__(self, counts: Any, sample_weight: ArrayLike | None = None) -> None:
        self.rows = convert_to_matrix(counts)
        self.sample_weight = check_sample_weight(sample_weight, self.rows.shape[0])
        self._cache: dict[tuple[Any, ...], Any] = {}

    def derived[Result](self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """Return ``function(counts, *arguments)``, memoized in an LRU cache shared between fits.

        Parameters
        ----------
        function : callable
            Function whose first argument is ``counts``.
        *arguments : hashable
            Remaining arguments. With ``function``, they form the cache key.

        Returns
        -------
        object
            The result. The cache retains the last ``MAX_CACHED_RESULTS`` results used.
        """
        key, cache = (function, *arguments), self._cache
        cache[key] = cache.pop(key) if key in cache else function(self.counts, *arguments)
        if len(cache) > MAX_CACHED_RESULTS:
            del cache[next(iter(cache))]
        return cache[key]

    @cached_property
    def counts(self) -> sparse.csr_array:
        """The word counts in canonical float64 CSR format."""
        return convert_to_csr(self.rows) if isinstance(self.rows, np.ndarray) else self.rows

    @cached_property
    def tfidf(self) -> Weighting:
        """The tf-idf weighting, fitted on these documents."""
        return Weighting(_compute_idf(count_column_nonzeros(self.counts), self.counts.shape[0]))

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """The L2-normalized tf-idf vectors."""
        return self.tfidf._weight_rows(self.counts)

    @cached_property
    def packed(self) -> PackedMatrix:
        """The tf-idf vectors in the SVM solver's memory layout."""
        return PackedMatrix(self.vectors)
