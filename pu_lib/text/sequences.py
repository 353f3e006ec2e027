"""Documents as token sequences, for processing that depends on word order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.compilation import compile_kernel
from pu_lib.core.parallel import make_thread_shards, parallel_map, run_concurrently
from pu_lib.text.count_matrix import build_count_matrix
from pu_lib.text.counter import tokenize_texts
from pu_lib.text.lexicon import Lexicon, merge_lexicons
from pu_lib.text.stop_words import ENGLISH_STOP_WORDS


@dataclass(frozen=True, eq=False)
class WordSequences:
    """Token sequences of documents, tokenized as by ``WordCounter`` but including stop words.

    Attributes
    ----------
    vocabulary : ndarray of str of shape (n_words,)
        Sorted distinct words.
    is_content : ndarray of bool of shape (n_words,)
        Mask of the words that are not stop words.
    tokens : ndarray of int of shape (n_tokens,)
        Concatenated documents, as indices into ``vocabulary``.
    is_clause_start : ndarray of bool of shape (n_tokens,)
        Mask of the tokens that start a document, line or sentence, or follow a colon or bracket.
    bounds : ndarray of int of shape (n_documents + 1,)
        Document ``i`` is ``tokens[bounds[i] : bounds[i + 1]]``.
    counts : csr_array of shape (n_documents, n_words)
        Word counts. The columns of stop words are zero.

    Examples
    --------
    >>> documents = WordSequences.from_texts(["The wheat. More WHEAT", "and barley"])
    >>> documents.get_text(0), documents.lengths.tolist()
    ('the wheat more wheat', [2, 1])
    """

    vocabulary: NDArray[np.object_]
    is_content: NDArray[np.bool_]
    tokens: NDArray[np.int32]
    is_clause_start: NDArray[np.bool_]
    bounds: NDArray[np.int64]
    counts: sparse.csr_array

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> Self:
        """Tokenize ``texts``, and build their vocabulary and count matrix."""
        texts = list(texts)
        shard_rows = make_thread_shards(np.cumsum([0, *map(len, texts)])) or [slice(0)]
        shards = parallel_map(_tokenize_shard, [texts[rows] for rows in shard_rows])
        vocabulary, word_indices = merge_lexicons([shard.lexicon for shard in shards])
        is_content = np.ones(len(vocabulary), bool)
        is_content[word_indices[0][: len(ENGLISH_STOP_WORDS)]] = False

        def renumber_shard(index: int) -> None:
            for word_ids in shards[index].word_ids:
                word_indices[index].take(word_ids, out=word_ids, mode="clip")

        parallel_map(renumber_shard, range(len(shards)))
        tokens = np.concatenate([chunk for shard in shards for chunk in shard.word_ids])
        is_clause_start = np.concatenate([shard.is_clause_start for shard in shards])
        bounds = np.cumsum(np.concatenate([[0], *(shard.sizes for shard in shards)]))
        shards.clear()
        counts = _count_content_words(tokens, bounds, is_content)
        return cls(vocabulary, is_content, tokens, is_clause_start, bounds, counts)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int | np.integer) -> NDArray[np.int32]:
        return self.tokens[self.bounds[row] : self.bounds[row + 1]]

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The number of tokens in each document."""
        return np.diff(self.bounds)

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """The number of tokens in each document that are not stop words."""
        return (self.counts @ np.ones(len(self.vocabulary), self.counts.dtype)).astype(np.int64)

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        """Mask of the vocabulary's words that begin with a digit, such as "2021" and "3rd"."""
        start, stop = np.searchsorted(self.vocabulary, np.array(["0", ":"], dtype=object))
        indices = np.arange(len(self.vocabulary))
        return (start <= indices) & (indices < stop)

    def get_word_indices(self, words: Iterable[str]) -> NDArray[np.intp]:
        """Return the index of each of ``words`` in ``vocabulary``, or -1 if it is missing."""
        requested = np.array(list(words), dtype=object)
        indices = np.searchsorted(self.vocabulary, requested).clip(max=len(self.vocabulary) - 1)
        return np.where(self.vocabulary[indices] == requested, indices, -1)

    def get_text(self, row: int | np.integer) -> str:
        """Return the tokens of document ``row``, joined by spaces."""
        return " ".join(self.vocabulary[self[row]])

    def select_rows(self, rows: NDArray) -> Self:
        """Select the documents at indices ``rows``, in that order."""
        # The arrays have CSR layout, and CSR row indexing needs no per-token index array.
        csr_arrays = self.is_clause_start, self.tokens, self.bounds.astype(np.int32)
        selected = sparse.csr_array(csr_arrays, shape=self.counts.shape)[rows]
        tokens, is_clause_start, bounds = (
            selected.indices.astype(np.int32),
            selected.data,
            selected.indptr.astype(np.int64),
        )
        return replace(
            self,
            tokens=tokens,
            is_clause_start=is_clause_start,
            bounds=bounds,
            counts=self.counts[rows],
        )

    def remove_tokens(self, is_removed: NDArray[np.bool_]) -> Self:
        """Return the documents without the tokens where ``is_removed`` is True."""
        if not is_removed.any():
            return self
        removed_indices, is_retained = np.flatnonzero(is_removed), ~is_removed
        removed_bounds = np.searchsorted(removed_indices, self.bounds)
        removed_counts = _count_content_words(
            self.tokens[removed_indices], removed_bounds, self.is_content
        )
        is_clause_start = self.is_clause_start.copy()
        is_clause_start[1:] |= is_removed[:-1]  # A removed token ends a clause.
        retained, counts = run_concurrently(
            lambda: (self.tokens[is_retained], is_clause_start[is_retained]),
            lambda: self.counts - removed_counts,
        )
        (tokens, retained_starts), bounds = retained, self.bounds - removed_bounds
        return replace(
            self, tokens=tokens, is_clause_start=retained_starts, bounds=bounds, counts=counts
        )

    def truncate_documents(self, max_lengths: NDArray) -> Self:
        """Truncate document ``i`` after ``max_lengths[i]`` words, not counting stop words."""
        if (self.lengths <= max_lengths).all():
            return self
        is_excess = np.empty(len(self.tokens), bool)
        _mark_excess_tokens(
            self.tokens, self.is_content, self.bounds, max_lengths.astype(int), is_excess
        )
        return self.remove_tokens(is_excess)


def _count_content_words(tokens: NDArray, bounds: NDArray, is_content: NDArray) -> sparse.csr_array:
    columns = np.where(is_content, np.arange(len(is_content), dtype=np.int32), -1)
    return build_count_matrix(tokens, bounds, columns, len(columns))


class _Shard(NamedTuple):
    """Consecutive documents, tokenized with a lexicon whose first words are the stop words."""

    lexicon: Lexicon
    word_ids: list[NDArray[np.int32]]  # one array per chunk
    is_clause_start: NDArray[np.bool_]
    sizes: NDArray[np.int64]


def _tokenize_shard(texts: list[str]) -> _Shard:
    lexicon = Lexicon(sorted(ENGLISH_STOP_WORDS))
    word_ids, clause_starts = [np.empty(0, np.int32)], [np.empty(0, bool)]
    sizes = [np.empty(0, np.int64)]
    for chunk_ids, spans in tokenize_texts(texts, "alphanumeric", lexicon, add_missing=True):
        word_ids.append(chunk_ids)
        clause_starts.append(spans.is_clause_start.copy())  # A view would retain a larger buffer.
        sizes.append(np.diff(spans.word_ends, prepend=0))
    return _Shard(lexicon, word_ids, np.concatenate(clause_starts), np.concatenate(sizes))


@compile_kernel
def _mark_excess_tokens(
    tokens: NDArray, is_content: NDArray, bounds: NDArray, max_lengths: NDArray, is_excess: NDArray
) -> None:
    for row in range(len(bounds) - 1):
        n_content_words = 0
        for index in range(bounds[row], bounds[row + 1]):
            is_excess[index] = n_content_words >= max_lengths[row]
            n_content_words += is_content[tokens[index]]
