"""The text preprocessor of `find`.

A classifier learns any feature that separates the positives from the unlabeled set. If a footer,
markup or document length does, it classifies no unlabeled document as positive. The preprocessor
removes these features, so that only the topic remains. See :doc:`/book/practice/messy_piles`.
"""

import copy
import operator
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.matrices import count_column_nonzeros
from pu_lib.core.sparse_indexing import drop_empty_columns
from pu_lib.preprocessing import lengths, placeholders
from pu_lib.preprocessing.boilerplate import Boilerplate, learn_boilerplate, quote_most_common_span
from pu_lib.preprocessing.corpus import PreprocessedCorpus, TrainingCorpus
from pu_lib.preprocessing.json_fields import read_field, read_strings
from pu_lib.preprocessing.keys import Keys, encode_keys, validate_keys
from pu_lib.preprocessing.marker_words import find_marker_words
from pu_lib.preprocessing.markup import strip_markup
from pu_lib.preprocessing.phrases import DISCRIMINATIVE, RECURRING
from pu_lib.preprocessing.reports import Step, StepLog
from pu_lib.text.sequences import WordSequences


class TextPreprocessor:
    """A transformer from raw texts to word counts.

    Each ``_fit_*`` method learns the parameters of one step, and applies that step with the same
    method that `transform` calls.

    Attributes
    ----------
    words_ : list of str
        The word of each column of the count matrix.
    suffixes_ : list of str
        Normalized placeholders that are removed from the end of a short text.
    placeholders_ : list of str
        Normalized texts that count as empty.
    boilerplate_ : Boilerplate
        The recurring phrases that are removed.
    marker_words_ : list of str
        The single words that are removed.
    max_length_ : int
        The number of leading words of a document that have full weight.

    Examples
    --------
    >>> positives = ["<p>Mites in the hives of honey bees</p>", "How a queen bee is raised"]
    >>> unlabeled = ["Rust in steel bridges", "Mites in the hives of honey bees. Second edition."]
    >>> preprocessor = TextPreprocessor()
    >>> corpus = preprocessor.fit_transform(positives, unlabeled)
    >>> corpus.unlabeled.is_duplicate.tolist(), corpus.reports[0].format_message()
    ([False, True], 'Removed markup from 1 positive.')
    >>> int(preprocessor.transform(["<b>Steel</b> hives"]).sum())
    2
    """

    words_: list[str]
    suffixes_: list[str]
    placeholders_: list[str]
    boilerplate_: Boilerplate
    marker_words_: list[str]
    max_length_: int

    def fit(
        self,
        positives: Sequence[str],
        unlabeled: Sequence[str],
        rejected: Sequence[str] = (),
        *,
        positive_keys: Keys | None = None,
        unlabeled_keys: Keys | None = None,
    ) -> Self:
        """Fit as `fit_transform` does, and return the preprocessor."""
        self.fit_transform(
            positives,
            unlabeled,
            rejected,
            positive_keys=positive_keys,
            unlabeled_keys=unlabeled_keys,
        )
        return self

    def fit_transform(
        self,
        positives: Sequence[str],
        unlabeled: Sequence[str],
        rejected: Sequence[str] = (),
        *,
        positive_keys: Keys | None = None,
        unlabeled_keys: Keys | None = None,
    ) -> PreprocessedCorpus:
        """Learn each step from the three sets of texts, and return their distinct documents.

        ``rejected`` is preprocessed as part of the unlabeled set. The keys are (DOI, title) pairs,
        one per text. Unlike `transform`, this method also merges duplicates, truncates long
        positives and merges short ones.
        """
        texts = [*positives, *unlabeled, *rejected]
        if not texts:
            raise ValueError("positives and unlabeled must contain at least 1 text; got 0.")
        key_codes = encode_keys(
            validate_keys(positive_keys, len(positives), "positive_keys")
            + validate_keys(unlabeled_keys, len(unlabeled), "unlabeled_keys")
            + validate_keys(None, len(rejected), "rejected")
        )
        log = StepLog(len(positives), len(unlabeled))
        corpus = TrainingCorpus(
            self._fit_suffixes(texts, log), len(positives), len(unlabeled), key_codes
        )
        self._fit_placeholders(corpus, log)
        # Deduplicate first, or the text of a repeated positive would be detected as boilerplate.
        log.record_rows(Step.REPLACE_WITH_DUPLICATE, corpus.merge_duplicates())
        self._fit_boilerplate(corpus, log)
        self._fit_marker_words(corpus, log)
        counts = self._fit_lengths(corpus, log)

        columns = np.flatnonzero(count_column_nonzeros(counts))
        self.words_ = corpus.documents.vocabulary[columns].tolist()
        return corpus.build_preprocessed_corpus(drop_empty_columns(counts, columns), log.reports)

    def transform(self, texts: Iterable[str]) -> sparse.csr_array:
        """Return the word counts of ``texts``, with shape (n_texts, len(words_))."""
        documents = WordSequences.from_texts(self._remove_suffixes(map(strip_markup, texts)))
        documents, _ = self._remove_placeholders(documents)
        documents, _ = self._remove_boilerplate(documents)
        documents = self._remove_marker_words(documents)

        word_indices = documents.get_word_indices(self.words_)
        columns = np.flatnonzero(word_indices >= 0)
        counts = self._count_words(documents)[:, word_indices[columns]]
        entries = counts.data, columns[counts.indices].astype(np.int32), counts.indptr
        return sparse.csr_array(entries, shape=(len(documents), len(self.words_)))

    def select_columns(self, columns: NDArray[np.intp]) -> Self:
        """Return a copy that counts only the sorted ``columns``, without unused list entries."""
        selected = copy.copy(self)
        selected.words_ = [self.words_[column] for column in columns]
        words = set(selected.words_)
        selected.placeholders_ = [text for text in self.placeholders_ if words & set(text.split())]
        if self.max_length_ == lengths.NO_LIMIT:  # otherwise, a marker word shifts the length limit
            selected.marker_words_ = [word for word in self.marker_words_ if word in words]
        return selected

    def to_dict(self) -> dict[str, Any]:
        """Return the fitted attributes as JSON values, under the keys of the model format."""
        return {
            "words": self.words_,
            "endings": self.suffixes_,
            "placeholders": self.placeholders_,
            "boilerplate": self.boilerplate_.evidence,
            "marker_words": self.marker_words_,
            "most_words": self.max_length_,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Create a fitted preprocessor from ``data``, an output of `to_dict`, and validate it."""
        evidence = read_field(data, "boilerplate", dict)
        for phrase, level in evidence.items():
            if len(phrase.split()) != 3 or phrase.split() != phrase.split(" "):
                raise ValueError(f"boilerplate phrases must have 3 symbols; got {phrase!r:.40}")
            if type(level) is not int or level not in (RECURRING, DISCRIMINATIVE):
                raise ValueError(
                    f"boilerplate levels must be {RECURRING} or {DISCRIMINATIVE}; got {level!r:.40}"
                )
        max_length = read_field(data, "most_words", int)
        if not 1 <= max_length <= lengths.NO_LIMIT:
            raise ValueError(
                f"most_words must be in [1, {lengths.NO_LIMIT}]; got {max_length!r:.40}"
            )
        preprocessor = cls()
        preprocessor.words_ = read_strings(data, "words")
        preprocessor.suffixes_ = read_strings(data, "endings")
        preprocessor.placeholders_ = read_strings(data, "placeholders")
        preprocessor.boilerplate_ = Boilerplate(evidence)
        preprocessor.marker_words_ = read_strings(data, "marker_words")
        preprocessor.max_length_ = max_length
        return preprocessor

    def _fit_suffixes(self, texts: list[str], log: StepLog) -> WordSequences:
        """Learn ``suffixes_``, and tokenize ``texts`` without markup and suffixes."""
        plain_texts = [strip_markup(text) for text in texts]
        log.record_rows(Step.REMOVE_MARKUP, _find_changed_texts(texts, plain_texts))
        self.suffixes_ = placeholders.learn_suffixes(plain_texts)
        trimmed_texts = list(self._remove_suffixes(plain_texts))
        log.record_rows(Step.REMOVE_SUFFIXES, _find_changed_texts(plain_texts, trimmed_texts))
        documents = WordSequences.from_texts(trimmed_texts)
        if not documents.lengths.any():
            raise ValueError(
                f"The {len(texts):,} positive and unlabeled documents contain no words other than "
                "stop words."
            )
        return documents

    def _remove_suffixes(self, texts: Iterable[str]) -> Iterable[str]:
        suffixes = set(self.suffixes_)
        return (placeholders.remove_suffix(text, suffixes) for text in texts)

    def _fit_placeholders(self, corpus: TrainingCorpus, log: StepLog) -> None:
        original = corpus.documents
        self.placeholders_ = placeholders.learn_placeholders(
            original, corpus.text_ranks, corpus.n_positives
        )
        corpus.documents, is_placeholder = self._remove_placeholders(original)
        frequencies = Counter(map(original.get_text, np.flatnonzero(is_placeholder)))
        most_common = max(self.placeholders_, key=frequencies.__getitem__, default="")
        log.record_rows(Step.REMOVE_PLACEHOLDERS, is_placeholder, excerpt=most_common)

    def _remove_placeholders(
        self, documents: WordSequences
    ) -> tuple[WordSequences, NDArray[np.bool_]]:
        """Return ``documents`` with the placeholder rows emptied, and the mask of those rows."""
        is_placeholder = placeholders.match_placeholders(documents, self.placeholders_)
        return documents.remove_tokens(np.repeat(is_placeholder, documents.sizes)), is_placeholder

    def _fit_boilerplate(self, corpus: TrainingCorpus, log: StepLog) -> None:
        original = corpus.documents
        sample_rows, n_sampled_positives = corpus.sample_rows()
        self.boilerplate_ = learn_boilerplate(
            original.select_rows(sample_rows), n_sampled_positives
        )
        corpus.documents, is_removed = self._remove_boilerplate(original)
        if not is_removed.any():
            return
        is_changed = corpus.documents.sizes < original.sizes
        changed = [rows[is_changed[rows]] for rows in (corpus.positive_rows, corpus.unlabeled_rows)]
        quoted_rows = changed[0] if len(changed[0]) > 1 else np.concatenate(changed)
        excerpt = quote_most_common_span(original, is_removed, quoted_rows[:100])
        log.record_rows(Step.REMOVE_BOILERPLATE, is_changed, excerpt=excerpt)
        if is_changed[corpus.is_positive].any() or is_changed.mean() > 0.1:
            corpus.regroup_duplicates(original.sizes)
        corpus.select_representatives()

    def _remove_boilerplate(
        self, documents: WordSequences
    ) -> tuple[WordSequences, NDArray[np.bool_]]:
        """Return ``documents`` without boilerplate, and the mask of the removed tokens."""
        is_removed = self.boilerplate_.find_tokens(documents)
        return documents.remove_tokens(is_removed), is_removed

    def _fit_marker_words(self, corpus: TrainingCorpus, log: StepLog) -> None:
        sample_rows, n_sampled_positives = corpus.sample_rows()
        columns = find_marker_words(corpus.documents.counts[sample_rows], n_sampled_positives)
        self.marker_words_ = corpus.documents.vocabulary[columns].tolist()
        if self.marker_words_:
            log.record_words(Step.REMOVE_MARKER_WORDS, self.marker_words_)
            corpus.documents = self._remove_marker_words(corpus.documents)
            corpus.select_representatives()

    def _remove_marker_words(self, documents: WordSequences) -> WordSequences:
        word_indices = documents.get_word_indices(self.marker_words_)
        return documents.remove_tokens(np.isin(documents.tokens, word_indices))

    def _fit_lengths(self, corpus: TrainingCorpus, log: StepLog) -> sparse.csr_array:
        """Learn ``max_length_``, and return the word counts of each row after length matching."""
        documents, n_words = corpus.documents, corpus.documents.lengths
        self.max_length_ = lengths.NO_LIMIT
        if not (len(corpus.positive_rows) and len(corpus.unlabeled_rows)):
            return self._count_words(documents)

        unlabeled_lengths = n_words[corpus.unlabeled_rows]
        is_short = lengths.find_short_positives(n_words[corpus.positive_rows], unlabeled_lengths)
        short_rows = corpus.positive_rows[is_short]
        corpus.positive_rows = corpus.positive_rows[~is_short]
        positive_limits, self.max_length_ = lengths.compute_length_limits(
            n_words[corpus.positive_rows], unlabeled_lengths
        )
        limits = np.full(len(documents), self.max_length_)
        limits[corpus.positive_rows] = positive_limits
        if (limits < n_words).any():
            sample_rows, n_sampled_positives = corpus.sample_rows()
            if lengths.is_length_topical(documents.select_rows(sample_rows), n_sampled_positives):
                limits[:] = self.max_length_ = lengths.NO_LIMIT

        if self.max_length_ == lengths.NO_LIMIT:
            # Truncate instead of down-weighting: even at a small weight, the excess words would
            # raise the scores of the labelled positives above those of the unlabeled positives.
            log.record_rows(Step.TRUNCATE_POSITIVES, limits < n_words)
            documents = documents.truncate_documents(limits)
        else:
            log.record_rows(Step.DOWNWEIGHT_EXCESS_WORDS, limits < n_words)
        counts = self._count_words(documents)
        if len(short_rows):
            log.record_rows(Step.MERGE_SHORT_POSITIVES, np.isin(corpus.rows, short_rows))
            counts = corpus.merge_short_positives(counts, short_rows)
        return counts

    def _count_words(self, documents: WordSequences) -> sparse.csr_array:
        return lengths.compute_weighted_counts(documents, self.max_length_)


def _find_changed_texts(before: list[str], after: list[str]) -> NDArray[np.bool_]:
    return np.fromiter(map(operator.ne, before, after), bool, len(before))
