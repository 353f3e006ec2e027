"""Detection of boilerplate: recurring text that is unrelated to the topic.

A footer and a topical phrase can both occur in every positive. The unlabeled set distinguishes
them: its documents that contain the topical phrase are also similar to the positives in their other
words, whereas those that contain the footer, if any, are not.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import bdtr, bdtrc

from pu_lib.core.parallel import make_ragged_batches, parallel_map
from pu_lib.preprocessing import phrases, similarity
from pu_lib.preprocessing.phrases import (
    BOUNDARY,
    DISCRIMINATIVE,
    FIRST_WORD,
    NUMBER,
    RECURRING,
    Occurrences,
)
from pu_lib.text.sequences import WordSequences

# Heuristics, like the inline thresholds below (see the package docstring): the minimum document
# frequency of a candidate phrase in each set. A rarer phrase has little effect on the classifier.
MIN_POSITIVE_FRACTION, MIN_UNLABELED_FRACTION = 0.1, 0.02

_MAX_QUOTED_WORDS = 8
_BATCH_SIZE_TOKENS = 500_000
_SYMBOL_NAMES = ("", "|", "#")  # of OTHER, BOUNDARY and NUMBER; none of them is a valid word


@dataclass(frozen=True)
class Boilerplate:
    """The phrases to remove, such as "all rights reserved", each with its evidence level."""

    evidence: dict[str, int]

    def find_tokens(self, documents: WordSequences) -> NDArray[np.bool_]:
        """Return the mask of the tokens of ``documents`` that are boilerplate."""
        if not (self.evidence and len(documents.tokens)):
            return np.zeros(len(documents.tokens), bool)
        trigrams = [phrase.split() for phrase in self.evidence]
        words = sorted({word for trigram in trigrams for word in trigram} - set(_SYMBOL_NAMES))
        symbol_by_name = {name: symbol for symbol, name in enumerate([*_SYMBOL_NAMES, *words])}
        keys = phrases.pack_symbols(
            np.array([[symbol_by_name[word] for word in trigram] for trigram in trigrams])
        )
        evidence = np.array(list(self.evidence.values()))
        symbols = phrases.assign_symbols(documents, documents.get_word_indices(words))

        def find_batch_tokens(rows: slice) -> NDArray[np.bool_]:
            batch = documents.select_rows(np.arange(rows.start, rows.stop))
            occurrences = phrases.find_occurrences(batch, symbols).select_keys(keys)
            return phrases.find_removable_tokens(batch, occurrences, evidence)

        batches = make_ragged_batches(documents.bounds, _BATCH_SIZE_TOKENS)
        return np.concatenate(parallel_map(find_batch_tokens, batches))


def quote_most_common_span(
    documents: WordSequences, is_removed: NDArray[np.bool_], rows: NDArray
) -> str:
    """Return the first words of the most common removed span in ``rows``, favoring long spans."""
    spans_by_prefix: dict[bytes, list[NDArray]] = {}
    for row in rows:
        row_mask = is_removed[documents.bounds[row] : documents.bounds[row + 1]]
        span_bounds = np.flatnonzero(np.diff(row_mask, prepend=False, append=False))
        for start, end in span_bounds.reshape(-1, 2):
            span = documents[row][start:end]
            spans_by_prefix.setdefault(span[:2].tobytes(), []).append(span)
    tokens = max(
        spans_by_prefix.values(),
        key=lambda spans: len(spans) ** 2 * len(spans[0]),
        default=[documents.tokens[is_removed]],
    )[0]
    words = [word[:30] for word in documents.vocabulary[tokens[:_MAX_QUOTED_WORDS]]]
    return " ".join(words) + (" ..." if len(tokens) > _MAX_QUOTED_WORDS else "")


def learn_boilerplate(documents: WordSequences, n_positives: int) -> Boilerplate:
    """Learn the boilerplate of distinct ``documents``; the first ``n_positives`` are positives."""
    if n_positives in (0, len(documents)):
        return Boilerplate({})
    candidates = _find_candidates(documents, n_positives)
    evidence = _compute_evidence(candidates, n_positives, len(documents) - n_positives)
    evidence, is_removed = _discard_embedded_phrases(documents, candidates.occurrences, evidence)
    if evidence.any():
        remaining_counts = documents.remove_tokens(is_removed).counts
        evidence = _downgrade_topical_phrases(evidence, candidates, remaining_counts, n_positives)
        evidence, _ = _discard_embedded_phrases(documents, candidates.occurrences, evidence)
    return Boilerplate(
        {" ".join(candidates.names[key]): int(evidence[key]) for key in np.flatnonzero(evidence)}
    )


class _Candidates(NamedTuple):
    """The candidate phrases. In arrays with 2 rows, row 0 is for positives and 1 for unlabeled."""

    occurrences: Occurrences
    names: NDArray[np.object_]  # (n_phrases, 3)
    word_indices: NDArray[np.intp]  # (n_phrases, 3); -1 for stop words and non-word symbols
    incidence: sparse.csr_array  # (n_documents, n_phrases)
    frequencies: NDArray[np.intp]  # (2, n_phrases) document frequencies
    is_recurring: NDArray[np.bool_]  # (2, n_phrases)


def _find_candidates(documents: WordSequences, n_positives: int) -> _Candidates:
    n_unlabeled = len(documents) - n_positives
    min_frequencies = np.array(
        [
            [max(2, MIN_POSITIVE_FRACTION * n_positives)],
            [max(3, MIN_UNLABELED_FRACTION * n_unlabeled)],
        ]
    )
    word_frequencies = similarity.count_documents_per_set(documents.counts, n_positives)
    is_common = (word_frequencies >= min_frequencies).any(axis=0) | ~documents.is_content
    common = np.flatnonzero(is_common)[: phrases.MAX_WORD_SYMBOLS]
    occurrences = phrases.find_occurrences(documents, phrases.assign_symbols(documents, common))
    keys_per_set = np.split(occurrences.keys, [np.searchsorted(occurrences.rows, n_positives)])
    keys = np.union1d(*map(_find_frequent_keys, keys_per_set, min_frequencies))
    occurrences = occurrences.select_keys(keys)
    incidence = occurrences.build_incidence_matrix(len(documents), len(keys))
    frequencies = similarity.count_documents_per_set(incidence, n_positives)

    symbols = phrases.unpack_keys(keys)
    names = np.array([*_SYMBOL_NAMES, *documents.vocabulary[common]], dtype=object)[symbols]
    content_indices = np.where(documents.is_content[common], common, -1)
    word_indices = np.append([-1] * FIRST_WORD, content_indices)[symbols]
    # The rarest word of a boilerplate phrase seldom occurs outside it, unlike in "of the patients".
    rarest = np.where(word_indices >= 0, word_frequencies[:, word_indices], np.inf).min(axis=2)
    is_recurring = (frequencies >= min_frequencies) & (frequencies >= rarest / 2)
    # Numeric tables recur in the unlabeled set, but are the content of their documents.
    is_recurring[1] &= (symbols != NUMBER).all(axis=1) | (frequencies[1] > n_unlabeled / 2)
    return _Candidates(occurrences, names, word_indices, incidence, frequencies, is_recurring)


def _find_frequent_keys(keys: NDArray, min_count: NDArray) -> NDArray:
    unique_keys, counts = np.unique(keys, return_counts=True)
    return unique_keys[counts >= min_count]


def _compute_evidence(
    candidates: _Candidates, n_positives: int, n_unlabeled: int
) -> NDArray[np.intp]:
    """Return each phrase's level: ``DISCRIMINATIVE`` by a binomial test, ``RECURRING``, or 0."""
    positive_frequency, unlabeled_frequency = candidates.frequencies
    positive_rate = positive_frequency / n_positives
    unlabeled_rate = (unlabeled_frequency + 1) / (n_unlabeled + 2)
    in_positives = candidates.is_recurring[0] & (positive_rate >= 2 * unlabeled_rate)
    in_positives &= bdtrc(positive_frequency - 1, n_positives, unlabeled_rate) < 0.001
    min_unlabeled_rate = np.maximum(0.2, 4 * positive_rate)
    in_unlabeled = candidates.is_recurring[1] & (unlabeled_rate >= min_unlabeled_rate)
    in_unlabeled &= bdtr(positive_frequency, n_positives, unlabeled_rate) < 0.05
    conditions = [in_positives | in_unlabeled, candidates.is_recurring.any(axis=0)]
    return np.select(conditions, [DISCRIMINATIVE, RECURRING])


def _discard_embedded_phrases(
    documents: WordSequences, occurrences: Occurrences, evidence: NDArray
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Zero the ``evidence`` of phrases that occur mostly outside removable spans.

    Also return the mask of the tokens in removable spans.
    """
    is_removed = phrases.find_removable_tokens(documents, occurrences, evidence)
    keys = occurrences.keys
    n_total = np.bincount(keys, minlength=len(evidence))
    n_removed = np.bincount(keys[is_removed[occurrences.starts]], minlength=len(evidence))
    return np.where((n_removed >= n_total / 2) & (n_removed > 1), evidence, 0), is_removed


def _downgrade_topical_phrases(
    evidence: NDArray, candidates: _Candidates, counts: sparse.csr_array, n_positives: int
) -> NDArray[np.intp]:
    """Lower the ``evidence`` of phrases that correlate with the topic.

    The topic is estimated from ``counts``, the word counts without the removable spans.
    """
    positive_scores, scores = similarity.compute_rocchio_scores(counts, n_positives)
    incidence = candidates.incidence[n_positives:]
    positive_rate, unlabeled_rate = candidates.frequencies / [[n_positives], [len(scores)]]
    nearest_rate = incidence[similarity.find_nearest_rows(scores)].mean(axis=0)
    is_topical = similarity.find_topical_columns(incidence, scores)
    words, indices = np.unique(candidates.word_indices, return_inverse=True)
    is_topical_word = similarity.find_topical_columns(counts[:, words][n_positives:], scores)
    has_topical_words = (is_topical_word | (words < 0))[indices].all(axis=1)

    is_heading = (candidates.names[:, ::2] == _SYMBOL_NAMES[BOUNDARY]).all(axis=1)  # "Methods:"
    is_ambiguous = ~is_heading & (is_topical | has_topical_words)
    is_ambiguous |= (positive_rate > unlabeled_rate) & (nearest_rate >= 0.75 * positive_rate)
    # A phrase in a minority of the positives may belong to a subtopic absent from the nearest rows.
    has_expected_rate = (nearest_rate >= positive_rate / 2) | (positive_rate < 0.5)
    is_retained = is_topical & (positive_rate > unlabeled_rate) & has_expected_rate
    if not similarity.are_scores_separated(positive_scores, scores):
        # The positives have no other words in common, so their template defines the class.
        is_retained |= (unlabeled_rate > 0) & (positive_rate >= 2 * unlabeled_rate)
    return np.select([is_retained, is_ambiguous], [0, np.minimum(evidence, RECURRING)], evidence)
