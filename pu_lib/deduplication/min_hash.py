"""Candidate pairs of near-duplicate rows, by MinHash with locality-sensitive hashing.

Hashes depend only on the counts, not on row or column indices, so the result is invariant to
permutations of rows and columns.
"""

import numpy as np
from numpy import uint32, uint64, uintp
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.compilation import compile_inline, compile_kernel
from pu_lib.core.matrices import get_readonly_arrays
from pu_lib.core.parallel import make_ragged_batches, parallel_map, slice_indptr
from pu_lib.core.prefetch import peek_index, prefetch_address

# Two rows with a Jaccard similarity of 0.7 collide in some band with probability above 0.99.
_BANDS, _HASHES_PER_BAND = 16, 3
_N_HASHES = _BANDS * _HASHES_PER_BAND
_MULTIPLIERS = np.random.RandomState(0).randint(2**32, size=_N_HASHES, dtype=uint32)
_MULTIPLIERS |= 1
_MIN_MATCHING_HASHES = 14  # out of 48; near-duplicates average 20 or more


def find_candidate_pairs(counts: sparse.csr_array) -> tuple[NDArray, NDArray]:
    """Return the row pairs that collide in a band and match in >= _MIN_MATCHING_HASHES hashes."""
    n_rows = counts.shape[0]
    row_hashes, word_hashes = _compute_content_hashes(counts)
    bands, sketches = _compute_min_hashes(counts, word_hashes)
    # Ties between band keys are broken by row hash, independently of the input order.
    rows = np.flatnonzero(np.diff(counts.indptr))
    rows = rows[np.argsort(row_hashes[rows])]
    ranks = np.arange(len(rows), dtype=uint64)

    def find_band_pairs(band: NDArray) -> NDArray:
        entries = band.take(rows).astype(uint64) << uint64(32) | ranks
        entries.sort()
        # Only adjacent entries are compared, so n duplicates need O(n) comparisons.
        same_key = np.flatnonzero((entries[1:] ^ entries[:-1]) < 1 << 32)
        first, second = (rows.take(entries[same_key + step].astype(uint32)) for step in (0, 1))
        is_match = sketches.take(first, axis=0) == sketches.take(second, axis=0)
        n_matches = np.einsum("ij->i", is_match.view(np.uint8))  # Faster than sum(axis=1).
        is_candidate = n_matches >= _MIN_MATCHING_HASHES
        return first[is_candidate] * n_rows + second[is_candidate]

    pairs = np.sort(np.concatenate(parallel_map(find_band_pairs, list(bands))))
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(n_rows, 1))


def _compute_content_hashes(counts: sparse.csr_array) -> tuple[NDArray, NDArray]:
    """Hash the rows and columns of ``counts`` alternately, using order-independent sums."""
    n_rows, n_words = counts.shape
    indptr, indices, values = get_readonly_arrays(counts)
    row_hashes, word_hashes = np.zeros(n_rows, uint64), np.ones(n_words, uint64)

    def sum_row_hashes(rows: slice) -> NDArray:
        sums = np.zeros(n_words, uint64)
        _hash_rows(slice_indptr(indptr, rows), indices, values, word_hashes, row_hashes[rows], sums)
        return sums

    for _ in range(3):
        halves = [slice(0, n_rows // 2), slice(n_rows // 2, n_rows)]
        first, second = parallel_map(sum_row_hashes, halves)
        word_hashes = first + second
    return row_hashes, word_hashes


def _compute_min_hashes(counts: sparse.csr_array, word_hashes: NDArray) -> tuple[NDArray, NDArray]:
    """Compute each row's MinHash signature, as one key per band and one byte per hash function."""
    indptr, indices, _ = get_readonly_arrays(counts)
    short_hashes = (word_hashes >> uint64(32)).astype(uint32)
    bands = np.empty((_BANDS, counts.shape[0]), uint32)
    sketches = np.empty((counts.shape[0], _N_HASHES), np.uint8)

    def hash_batch(rows: slice) -> None:
        min_hashes = np.full(sketches[rows].shape, 2**32 - 1, uint32)
        keys = np.empty((len(min_hashes), _BANDS), uint32)
        _fill_min_hashes(slice_indptr(indptr, rows), indices, short_hashes, min_hashes, keys)
        bands[:, rows], sketches[rows] = keys.T, min_hashes >> 8

    parallel_map(hash_batch, make_ragged_batches(indptr))
    return bands, sketches


@compile_inline
def _mix_bits(value: np.uint64) -> np.uint64:
    """Apply the SplitMix64 finalizer, in which each output bit depends on all bits of ``value``."""
    value = (value ^ value >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> uint64(27)) * uint64(0x94D049BB133111EB)
    return value ^ value >> uint64(31)


@compile_kernel
def _hash_rows(
    indptr: NDArray,
    indices: NDArray,
    counts: NDArray,
    word_hashes: NDArray,
    row_hashes: NDArray,
    sums: NDArray,
) -> None:
    for row in range(len(row_hashes)):
        start, end, total = uintp(indptr[row]), uintp(indptr[row + 1]), uint64(0)
        for k in range(start, end):
            prefetch_address(word_hashes, peek_index(indices, k))
            prefetch_address(sums, indices[k])
            total += _mix_bits(word_hashes[uint32(indices[k])] + uint64(np.int64(counts[k])))
        row_hashes[row] = total = _mix_bits(total)
        for k in range(start, end):
            sums[uint32(indices[k])] += total


@compile_kernel
def _fill_min_hashes(
    indptr: NDArray,
    indices: NDArray,
    word_hashes: NDArray,
    min_hashes: NDArray,
    keys: NDArray,
) -> None:
    for row in range(len(min_hashes)):
        for k in range(uintp(indptr[row]), uintp(indptr[row + 1])):
            word_hash = word_hashes[uint32(indices[k])]
            for hash_index in range(_N_HASHES):
                current_min, hash_value = (
                    min_hashes[row, hash_index],
                    uint32(word_hash * _MULTIPLIERS[hash_index]),
                )
                min_hashes[row, hash_index] = (
                    hash_value if hash_value < current_min else current_min
                )
        for band in range(_BANDS):
            key = uint64(0)
            for hash_index in range(band * _HASHES_PER_BAND, (band + 1) * _HASHES_PER_BAND):
                key = _mix_bits(key + uint64(min_hashes[row, hash_index]))
            keys[row, band] = key >> uint64(32)
