"""Search for phrases in documents, and for the token spans that they cover.

A *phrase* is a trigram of symbols. A *symbol* is a word, any number, or a boundary: the start or
end of a document, or of a clause of one or two words. A long footer is a chain of overlapping
phrases, so a variable date or name in it affects only a few of them.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import uintp
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.compilation import compile_kernel
from pu_lib.text.sequences import WordSequences

OTHER, BOUNDARY, NUMBER, FIRST_WORD = 0, 1, 2, 3
_SYMBOL_BITS = 21
MAX_WORD_SYMBOLS = (1 << _SYMBOL_BITS) - FIRST_WORD

# Evidence levels of a boilerplate phrase: it only recurs, or it separates the two sets.
RECURRING, DISCRIMINATIVE = 1, 2

# Heuristics (see the package docstring).
MAX_GAP_TOKENS = 4  # longest variable part inside a span
LONG_SPAN_TOKENS = 10  # a span with this many covered tokens is removed at any position
DISCRIMINATIVE_SPAN_TOKENS = 5  # the same limit for tokens of discriminative phrases
MIN_REMAINING_WORDS = 3  # a document that would retain fewer words is left unchanged


class Occurrences(NamedTuple):
    """Parallel arrays with the key, row and token range of each occurrence of a phrase."""

    keys: NDArray[np.int64]
    rows: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]

    def select_keys(self, keys: NDArray) -> "Occurrences":
        """Keep the occurrences of the unique ``keys``, and replace each key by its index there."""
        key_indices = pd.Index(keys).get_indexer(self.keys)
        kept = np.flatnonzero(key_indices >= 0)
        return Occurrences(key_indices[kept], self.rows[kept], self.starts[kept], self.ends[kept])

    def build_incidence_matrix(self, n_rows: int, n_keys: int) -> sparse.csr_array:
        """Convert a result of `select_keys` to a binary matrix of shape (n_rows, n_keys)."""
        entries = np.ones(len(self.keys), bool), (self.rows, self.keys)
        return sparse.csr_array(entries, shape=(n_rows, n_keys)).astype(np.int32)


def assign_symbols(documents: WordSequences, word_indices: NDArray) -> NDArray[np.int32]:
    """Return each vocabulary word's symbol; only ``word_indices`` (except -1) get unique ones."""
    symbols = np.full(len(documents.vocabulary), OTHER, np.int32)
    symbols[word_indices[word_indices >= 0]] = FIRST_WORD + np.flatnonzero(word_indices >= 0)
    symbols[documents.is_number] = NUMBER
    return symbols


def pack_symbols(symbols: NDArray) -> NDArray[np.int64]:
    """Pack each row of ``symbols``, of shape (n_phrases, 3), into one integer key."""
    return symbols[:, 0] << 2 * _SYMBOL_BITS | symbols[:, 1] << _SYMBOL_BITS | symbols[:, 2]


def unpack_keys(keys: NDArray) -> NDArray[np.int64]:
    """Unpack ``keys`` into symbols of shape (n_phrases, 3)."""
    return keys[:, None] >> np.array([2 * _SYMBOL_BITS, _SYMBOL_BITS, 0]) & (1 << _SYMBOL_BITS) - 1


def find_occurrences(documents: WordSequences, symbols: NDArray) -> Occurrences:
    """Return every phrase of ``documents`` that contains no ``OTHER`` symbol."""
    capacity = 2 * len(documents.tokens) + 2 * len(documents) + 1  # Unused pages cost no memory.
    keys, ranges = np.empty(capacity, np.int64), np.empty((3, capacity), np.int32)
    n_written = _collect_phrases(
        documents.tokens, symbols, documents.is_clause_start, documents.bounds, keys, ranges
    )
    return Occurrences(keys[:n_written], *ranges[:, :n_written])


def find_removable_tokens(
    documents: WordSequences, occurrences: Occurrences, evidence: NDArray
) -> NDArray[np.bool_]:
    """Return the mask of the tokens to remove, given the ``evidence`` level of each phrase.

    Overlapping or nearby phrases form a span. A span is removed if it is long, or if it is a
    separate clause at the start or end of the document. A discriminative span is also removed if it
    has ``DISCRIMINATIVE_SPAN_TOKENS`` tokens, is a whole clause, or is at either end. A document
    that consists almost entirely of such spans is left unchanged, since they are its content.
    """
    levels = np.zeros(len(documents.tokens), np.int8)
    for level in (RECURRING, DISCRIMINATIVE):
        has_level = evidence[occurrences.keys] == level
        starts, ends = occurrences.starts[has_level], occurrences.ends[has_level]
        for offset in range(3):
            levels[np.minimum(starts + offset, ends - 1)] = level
    is_removed = np.zeros(len(levels), bool)
    _mark_spans(levels, documents.is_clause_start, documents.bounds, is_removed)
    token_indices = np.flatnonzero(is_removed)
    content_indices = token_indices[documents.is_content[documents.tokens[token_indices]]]
    n_removed_tokens, n_removed_words = (
        np.diff(np.searchsorted(indices, documents.bounds))
        for indices in (token_indices, content_indices)
    )
    n_remaining_words = documents.lengths - n_removed_words
    is_long = n_removed_tokens >= LONG_SPAN_TOKENS
    is_exempt = n_remaining_words < np.where(is_long, MIN_REMAINING_WORDS, 1)
    is_removed[token_indices[np.repeat(is_exempt, n_removed_tokens)]] = False
    return is_removed


@compile_kernel
def _collect_phrases(
    tokens: NDArray,
    symbols: NDArray,
    is_clause_start: NDArray,
    bounds: NDArray,
    keys: NDArray,
    ranges: NDArray,
) -> int:
    """Write each phrase's key, and its (row, start, end) to ``ranges``; return their number."""

    def write_phrase(index: int, a: int, b: int, c: int, row: int, start: int, end: int) -> bool:
        """Write the phrase (a, b, c) at ``index``; return whether it has no ``OTHER``."""
        column = uintp(index)
        keys[column] = a << 2 * _SYMBOL_BITS | b << _SYMBOL_BITS | c
        ranges[0, column], ranges[1, column], ranges[2, column] = row, start, end
        return (a != OTHER) & (b != OTHER) & (c != OTHER)

    def get_symbol(index: int) -> int:
        return int(symbols[uintp(tokens[uintp(index)])])

    n = 0
    for row in range(len(bounds) - 1):
        start, end = bounds[row], bounds[row + 1]
        if end > start:
            n += write_phrase(n, BOUNDARY, BOUNDARY, get_symbol(start), row, start, start + 1)
            n += write_phrase(n, get_symbol(end - 1), BOUNDARY, BOUNDARY, row, end - 1, end)
        for i in range(start, end):
            symbol = get_symbol(i)
            if symbol == OTHER:
                continue
            if i + 3 <= end:
                n += write_phrase(n, symbol, get_symbol(i + 1), get_symbol(i + 2), row, i, i + 3)
            if is_clause_start[i] and (i + 1 == end or is_clause_start[i + 1]):
                a, b, c, size = BOUNDARY, symbol, BOUNDARY, 1
            elif i + 2 == end or (is_clause_start[i] and is_clause_start[i + 2]):
                a, b, c, size = symbol, get_symbol(i + 1), BOUNDARY, 2
            elif i == start:
                a, b, c, size = BOUNDARY, symbol, get_symbol(i + 1), 2
            else:
                continue
            n += write_phrase(n, a, b, c, row, i, i + size)
    return n


@compile_kernel
def _mark_spans(
    levels: NDArray, is_clause_start: NDArray, bounds: NDArray, is_removed: NDArray
) -> None:
    """Set ``is_removed`` on each removable span, given each token's evidence in ``levels``."""
    for row in range(len(bounds) - 1):
        row_start, row_end = bounds[row], bounds[row + 1]
        start = row_start
        while start < row_end:
            if not levels[start]:
                start += 1
                continue
            i, end, n_covered, n_discriminative = start, start, 0, 0
            while i < row_end and i - end <= min(MAX_GAP_TOKENS, n_covered // 2 + n_discriminative):
                if levels[i]:
                    end, n_covered = i + 1, n_covered + 1
                    n_discriminative += levels[i] == DISCRIMINATIVE
                i += 1
            margin = MAX_GAP_TOKENS if n_covered >= DISCRIMINATIVE_SPAN_TOKENS else 0
            is_prefix, is_suffix = start - row_start <= margin, row_end - end <= margin
            starts_clause = is_clause_start[start]
            ends_clause = end == row_end or is_clause_start[end]
            is_header_or_footer = (is_prefix and ends_clause) or (is_suffix and starts_clause)
            is_delimited = is_prefix or is_suffix or (starts_clause and ends_clause)
            is_discriminative = n_discriminative >= DISCRIMINATIVE_SPAN_TOKENS or (
                2 * n_discriminative > n_covered and is_delimited
            )
            is_long = n_covered >= LONG_SPAN_TOKENS
            if is_long or (is_header_or_footer and n_covered > 1) or is_discriminative:
                for i in range(start, end):
                    is_removed[i] = True
            start = end
