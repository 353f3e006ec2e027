"""Word weighting and feature scaling for ``PUClassifier`` and the other vector estimators."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.parallel import make_batches, parallel_map
from pu_lib.weighting import compute_document_frequency, inverse_document_frequency

# Added to the idf, so that the most frequent words keep a nonzero weight. It was selected together
# with the tuned constants of relabelling.py, on the same data.
IDF_OFFSET = 0.5


def compute_word_weights(counts: sparse.csr_array) -> NDArray[np.float64]:
    """Compute idf + ``IDF_OFFSET`` for each word, or 0 if its document frequency is below 2.

    A word that occurs in one document carries no information about the others. Dropping it makes a
    held-out document similar to a new one, whose unseen words are also dropped.
    """
    idf = inverse_document_frequency(counts)
    return np.where(compute_document_frequency(counts) > 1, idf + IDF_OFFSET, 0)


def compute_leave_one_out_weights(counts: sparse.csr_array) -> NDArray[np.float64]:
    """Compute each weight of :func:`compute_word_weights` without one row that has the word."""
    frequency = compute_document_frequency(counts) - 1
    idf = np.log(max(counts.shape[0] - 1, 1) / np.maximum(frequency, 1))
    return np.where(frequency > 1, idf + IDF_OFFSET, 0)


def apply_sublinear_tf(counts: sparse.csr_array) -> sparse.csr_array:
    """Replace each count of at least 1 by 1 + log(count), and leave smaller values unchanged."""
    values = np.empty(len(counts.data), np.result_type(counts.dtype, 1.0))

    def transform_batch(batch: slice) -> None:
        raw_counts = counts.data[batch]
        values[batch] = np.minimum(raw_counts, 1) + np.log(np.maximum(raw_counts, 1))

    parallel_map(transform_batch, make_batches(len(values)))
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


def compute_rms_deviation(rows: sparse.csr_array) -> float:
    """Compute the root mean square distance of ``rows`` from their mean.

    If all rows are equal, return the norm of the mean instead, or 1 if that is 0.
    """
    mean = rows.sum(axis=0) / rows.shape[0]
    deviations = (
        rows.data[batch] - mean.take(rows.indices[batch]) for batch in make_batches(rows.nnz)
    )
    stored_sum = sum(np.square(deviation).sum() for deviation in deviations)
    implicit_zero_sum = (rows.shape[0] - compute_document_frequency(rows)) @ mean**2
    return _compute_scale(mean, (stored_sum + implicit_zero_sum) / rows.shape[0])


def compute_mean_and_rms_deviation(rows: NDArray) -> tuple[NDArray[np.float64], float]:
    """Compute the mean of dense ``rows``, and their :func:`compute_rms_deviation`, in one pass."""
    # Moments about the first row avoid cancellation for rows far from the origin.
    first_row = rows[0].astype(np.float64)
    offset, mean_square = np.zeros(len(first_row)), 0.0
    for batch in make_batches(*rows.shape):
        deviations = rows[batch].astype(np.float64, order="C")
        deviations -= first_row
        offset += np.ones(len(deviations)) @ deviations / len(rows)
        mean_square += np.vdot(deviations, deviations) / len(rows)
    mean = first_row + offset
    return mean, _compute_scale(mean, mean_square - float(offset @ offset))


def _compute_scale(mean: NDArray, variance: float) -> float:
    rms_deviation, mean_norm = float(np.sqrt(variance)), float(np.linalg.norm(mean))
    return rms_deviation if rms_deviation > 1e-9 * mean_norm else mean_norm or 1


def standardize_rows(rows: NDArray, indices: NDArray) -> tuple[NDArray[np.float32], NDArray, float]:
    """Center and scale ``rows[indices]`` in float32, and return them with the mean and scale."""
    vectors = np.empty((len(indices), rows.shape[1]), np.float32)
    # Subtract one row before the cast, or float32 would lose small differences of large values.
    origin = rows[indices[0]].astype(np.result_type(rows.dtype, np.float32))
    batches, scale = make_batches(*vectors.shape), 0.0
    for batch in batches:
        np.subtract(rows[indices[batch]], origin, out=vectors[batch], casting="unsafe")
        scale = max(scale, float(vectors[batch].max()), -float(vectors[batch].min()))
    mean, scale = np.full(len(indices), 1 / len(indices), np.float32) @ vectors, scale or 1.0
    for batch in batches:
        vectors[batch] -= mean
        vectors[batch] /= scale
    return vectors, origin.astype(np.float64) + mean, scale
