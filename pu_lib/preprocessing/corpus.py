"""The mapping from input rows to distinct documents, during and after preprocessing.

A *row* is one input text. A *document* is a group of rows that are duplicates of each other, and
its word counts are those of one *representative* row.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pu_lib.core.labels import Mask
from pu_lib.core.sparse_indexing import gather_rows
from pu_lib.deduplication import matching
from pu_lib.deduplication.matching import Indices, KeyCodes
from pu_lib.preprocessing.reports import StepReport
from pu_lib.text.sequences import WordSequences

NO_DOCUMENT = -1  # the document index of an empty row
_MAX_SAMPLE_TOKENS = 2_000_000  # per set; bounds the cost of learning each step


class RowMapping(NamedTuple):
    """The document index of each row of one input set, and whether another row represents it."""

    document_indices: Indices
    is_duplicate: Mask

    @property
    def is_empty(self) -> Mask:
        """Mask of the rows that have no words left, and no duplicate with words."""
        return self.document_indices == NO_DOCUMENT

    def expand_to_row_mask(self, document_mask: Mask) -> Mask:
        """Convert a mask over documents to a mask over rows, which is False for empty rows."""
        return document_mask[self.document_indices] & ~self.is_empty


@dataclass(frozen=True, eq=False)
class PreprocessedCorpus:
    """The distinct non-empty documents of the three input sets.

    The order of the documents depends only on their texts, not on the order of the input rows.

    Attributes
    ----------
    counts : sparse array of shape (n_documents, n_words)
        The word counts.
    is_positive : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives.
    positives, unlabeled, rejected : RowMapping
        The documents of the rows of each input set.
    n_merged_positives : int
        The number of short positives whose counts were added to a longer positive.
    reports : list of StepReport
        One report per step that changed a text.
    """

    counts: sparse.csr_array
    is_positive: Mask
    positives: RowMapping
    unlabeled: RowMapping
    rejected: RowMapping
    n_merged_positives: int
    reports: list[StepReport]

    @property
    def n_documents(self) -> int:
        """The number of distinct non-empty documents."""
        return len(self.is_positive)

    @cached_property
    def is_rejected(self) -> Mask:
        """Mask of the documents that have a rejected row and are not positives."""
        has_rejected_row = np.isin(np.arange(self.n_documents), self.rejected.document_indices)
        return has_rejected_row & ~self.is_positive

    @cached_property
    def is_unlabeled(self) -> Mask:
        """Mask of the documents that are neither positive nor rejected."""
        return ~self.is_positive & ~self.is_rejected

    @property
    def has_single_positive(self) -> bool:
        """Whether there is exactly one positive document, which then cannot be held out."""
        return bool(self.is_positive.sum() == 1)


class TrainingCorpus:
    """The mutable state of the rows during `TextPreprocessor.fit_transform`.

    The rows of ``documents`` are the positives, the unlabeled texts and the rejected texts, in that
    order. `merge_duplicates` must be called before the other methods.

    Attributes
    ----------
    text_ranks : ndarray of int
        The lexicographic rank of each row's text.
    groups, representatives : ndarray of int
        The duplicate group of each row, and the representative row of that group.
    positive_rows, unlabeled_rows : ndarray of int
        The representative rows of the positive and of all other documents, sorted by text.
    """

    groups: Indices
    representatives: Indices
    positive_rows: Indices
    unlabeled_rows: Indices

    def __init__(
        self, documents: WordSequences, n_positives: int, n_unlabeled: int, key_codes: KeyCodes
    ) -> None:
        self.documents, self.key_codes = documents, key_codes
        self.n_positives, self.n_unlabeled = n_positives, n_unlabeled
        self.n_merged_positives = 0
        self.rows = np.arange(len(documents))
        self.is_positive = self.rows < n_positives
        self.text_ranks = matching.compute_text_ranks(documents)

    def merge_duplicates(self) -> Mask:
        """Group the duplicates, and return the mask of the positives whose text was replaced.

        A positive's text is replaced by its longest duplicate if that is more than twice as long.
        """
        self.groups = matching.group_duplicates(self.documents, self.text_ranks, self.key_codes)
        n_words = self.documents.lengths
        longest = matching.find_first_in_group(self.groups, [self.text_ranks, -n_words])
        is_replaced = self.is_positive & (n_words[longest] > 2 * n_words)
        if is_replaced.any():
            source_rows = np.where(is_replaced, longest, self.rows)
            self.documents = self.documents.select_rows(source_rows)
            self.text_ranks = self.text_ranks[source_rows]
        self.select_representatives()
        return is_replaced

    def regroup_duplicates(self, original_sizes: Indices) -> None:
        """Merge the groups whose texts, of ``original_sizes``, differed only in removed tokens."""
        self.groups = matching.regroup_duplicates(
            self.groups, self.documents, original_sizes, self.key_codes
        )

    def select_representatives(self) -> None:
        """Select one row per group, preferring non-empty rows, then positives, then longer rows."""
        n_words = self.documents.lengths
        sort_keys = [self.text_ranks, -n_words, ~self.is_positive, n_words == 0]
        first = matching.find_first_in_group(self.groups, sort_keys)
        self.representatives = np.where(n_words[first] > 0, first, self.rows)
        selected = np.flatnonzero((first == self.rows) & (n_words > 0))
        selected = selected[np.lexsort([self.key_codes.dois[selected], self.text_ranks[selected]])]
        self.positive_rows = selected[self.is_positive[selected]]
        self.unlabeled_rows = selected[~self.is_positive[selected]]

    def sample_rows(self) -> tuple[Indices, int]:
        """Return evenly spaced representative rows, positives first, and the positive count."""
        positive_rows, unlabeled_rows = (
            rows[:: 1 + self.documents.sizes[rows].sum() // _MAX_SAMPLE_TOKENS]
            for rows in (self.positive_rows, self.unlabeled_rows)
        )
        is_edited = matching.find_edited_duplicates(self.documents.select_rows(positive_rows))
        positive_rows = positive_rows[~is_edited]
        return np.append(positive_rows, unlabeled_rows), len(positive_rows)

    def merge_short_positives(
        self, counts: sparse.csr_array, short_rows: Indices
    ) -> sparse.csr_array:
        """Assign ``short_rows`` to ``positive_rows`` round-robin, and return the summed counts."""
        target_rows = self.rows.copy()
        target_rows[short_rows] = np.resize(self.positive_rows, len(short_rows))
        self.representatives = target_rows[self.representatives]
        self.n_merged_positives = len(short_rows)
        entries = np.ones(len(short_rows), counts.dtype), (target_rows[short_rows], short_rows)
        added_counts = sparse.csr_array(entries, shape=(len(self.rows), len(self.rows))) @ counts
        return counts + added_counts.sorted_indices()

    def build_preprocessed_corpus(
        self, row_counts: sparse.csr_array, reports: list[StepReport]
    ) -> PreprocessedCorpus:
        """Select the documents from ``row_counts``, and split the rows into the input sets."""
        selected = np.append(self.positive_rows, self.unlabeled_rows)
        document_indices = np.full(len(self.rows), NO_DOCUMENT)
        document_indices[selected] = np.arange(len(selected))
        positives, unlabeled, rejected = (
            RowMapping(
                document_indices[self.representatives[rows]], self.representatives[rows] != rows
            )
            for rows in np.split(self.rows, np.cumsum([self.n_positives, self.n_unlabeled]))
        )
        return PreprocessedCorpus(
            counts=gather_rows(row_counts, selected, np.float64),
            is_positive=self.is_positive[selected],
            positives=positives,
            unlabeled=unlabeled,
            rejected=rejected,
            n_merged_positives=self.n_merged_positives,
            reports=reports,
        )
