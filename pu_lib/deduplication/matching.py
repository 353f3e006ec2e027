"""Grouping of the rows that are the same document.

A row that is wrongly matched to a positive is never reviewed, whereas a missed duplicate is only
reviewed twice. Similarity is therefore not sufficient: one text must equal the other plus added
words, or both must have the same DOI, or the same title and matching bodies. Documents generated
from one template satisfy none of these conditions, since they differ by substitutions.

A title never connects two different bodies: a row that may be only a title joins a document only if
it matches no other.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pu_lib.core.compilation import compile_kernel
from pu_lib.core.parallel import make_ragged_batches, slice_indptr
from pu_lib.core.sparse_indexing import gather_rows
from pu_lib.deduplication import bodies
from pu_lib.deduplication.near_duplicates import find_connected_components, group_near_duplicates
from pu_lib.text.ordering import compute_dense_ranks
from pu_lib.text.sequences import WordSequences

Indices = NDArray[np.intp]
Edges = tuple[Indices, Indices]

# These and the inline thresholds below are heuristics: no measurement of them is recorded.
MIN_TITLE_WORDS = 3  # a shorter title, such as "Annual report", does not identify a document
MAX_TITLE_TOKENS = 40  # a shorter text without a title key may be only a title
MIN_PREFIX_WORDS = 6  # the same limit for a prefix that ends inside a clause
SHORT_TEXT_TOKENS = 20  # below this size, different documents can have the same text
MAX_AFFIX_TOKENS = 5  # maximum size of a negligible prefix or suffix
MAX_HEADING_TOKENS = 3  # maximum size of a heading, such as "Materials and methods:"
MAX_TEXTS_PER_KEY = 4  # a DOI or title with more distinct texts identifies a volume or a series
MIN_REGROUP_WORDS = 8  # with fewer words, two instances of one template can match by chance

_DOI = re.compile(r"10\.\d+/\S*[^\s.,;]")


class KeyCodes(NamedTuple):
    """The integer codes of each row's DOI and title (-1 if missing), and the title's tokens."""

    dois: Indices
    titles: Indices
    title_sequences: WordSequences


def encode_dois(dois: Sequence[str | None]) -> Indices:
    """Encode ``dois`` as integers, ignoring case and URL prefixes; -1 if missing or invalid.

    Examples
    --------
    >>> encode_dois(["10.1000/AB", "n/a", "https://doi.org/10.1000/ab", None]).tolist()
    [0, -1, 0, -1]
    """
    matches = (_DOI.search(doi.lower()) if isinstance(doi, str) else None for doi in dois)
    return pd.factorize(np.array([match and match[0] for match in matches], dtype=object))[0]


def encode_titles(titles: WordSequences) -> Indices:
    """Encode ``titles`` as integers by their words; -1 if shorter than ``MIN_TITLE_WORDS``."""
    return np.where(titles.lengths >= MIN_TITLE_WORDS, compute_text_ranks(titles), -1)


def compute_text_ranks(documents: WordSequences) -> Indices:
    """Return the dense rank of each of ``documents`` in the lexicographic order of their words."""
    texts: list[bytes] = []
    for rows in make_ragged_batches(documents.bounds):
        bounds = slice_indptr(documents.bounds, rows)
        # Big-endian byte strings sort in the same order as the integers.
        packed = documents.tokens[bounds[0] : bounds[-1]].astype(">u4").tobytes()
        texts += [packed[start:end] for start, end in pairwise((4 * (bounds - bounds[0])).tolist())]
    return compute_dense_ranks(texts)[1]


def group_duplicates(documents: WordSequences, text_ranks: Indices, key_codes: KeyCodes) -> Indices:
    """Return, for each row, the lowest index of a row that is the same document.

    ``text_ranks`` is the result of `compute_text_ranks`.
    """
    dois, titles, _ = key_codes
    has_words = documents.lengths > 0
    body_bounds, may_be_title = _find_bodies(documents, key_codes)
    is_short = (documents.sizes < SHORT_TEXT_TOKENS) | may_be_title
    # A short text with several DOIs or titles, such as "See the full text", is several documents.
    n_keys = np.maximum(_count_distinct(dois, text_ranks), _count_distinct(titles, text_ranks))
    is_generic = is_short & (n_keys > 1)
    text_codes = np.where(has_words, text_ranks, -1)
    has_specific_doi = _count_distinct(text_codes, dois) <= MAX_TEXTS_PER_KEY
    has_specific_title = (titles >= 0) & (_count_distinct(text_codes, titles) <= MAX_TEXTS_PER_KEY)
    has_specific_title &= _count_distinct(dois, titles) <= 1
    equal_records = _link_equal_keys(
        np.where(has_specific_title, titles * (len(documents) + 1) + text_codes + 1, -1)
    )
    groups = _merge_groups(
        np.arange(len(documents)),
        _link_equal_keys(np.where(is_generic, -1, text_codes)),
        _link_equal_keys(np.where(has_specific_doi, dois, -1)),
        equal_records,
    )

    rows = np.flatnonzero(has_words & ~is_generic)
    rows = rows[np.lexsort([-dois[rows], text_ranks[rows]])]
    unique_rows = rows[np.diff(text_ranks[rows], prepend=-1) > 0]
    _, prefix_sizes = _compare_rows(documents, unique_rows[:-1], unique_rows[1:], prefix_only=True)
    extensions = np.hstack(
        [
            _link_extended_texts(documents, unique_rows),
            _link_midword_truncations(documents, unique_rows, prefix_sizes),
        ]
    )
    shorter, longer = np.hstack([extensions, _link_prefixes(documents, unique_rows, prefix_sizes)])
    is_conclusive = np.arange(len(shorter)) < extensions.shape[1]
    is_conclusive |= documents.sizes[shorter] >= 2 / 3 * documents.sizes[longer]
    is_conclusive &= ~is_short[shorter]
    # The title is no evidence for a match, so a body of a few words must match exactly.
    body_sizes = np.diff(body_bounds).ravel()
    has_short_body = (body_sizes < documents.sizes) & (body_sizes < bodies.MIN_BODY_TOKENS)
    is_valid = ~(has_short_body & ~may_be_title)[shorter]
    has_conflict = (dois[shorter] >= 0) & (dois[longer] >= 0) & (dois[shorter] != dois[longer])
    is_valid &= ~(has_conflict & is_short[shorter])
    groups = _merge_groups(
        groups, (shorter[is_valid & is_conclusive], longer[is_valid & is_conclusive])
    )

    title_edges = _link_equal_titles(
        documents, np.unique(equal_records[1]), titles, body_bounds, groups
    )
    is_valid = np.append(is_valid[~is_conclusive], np.ones(len(title_edges[0]), bool))
    shorter, longer = np.hstack([(shorter[~is_conclusive], longer[~is_conclusive]), title_edges])
    # A title that is already in a group with a longer text, through its DOI, joins no other group.
    longest = find_first_in_group(groups, [-documents.sizes])
    is_valid &= ~(may_be_title & (documents.sizes[longest] > documents.sizes))[shorter]
    return _merge_unambiguous(groups, (shorter, longer), is_valid)


def regroup_duplicates(
    groups: Indices, documents: WordSequences, original_sizes: NDArray, key_codes: KeyCodes
) -> Indices:
    """Merge the ``groups`` that are duplicates in ``documents``, the texts without boilerplate.

    ``original_sizes`` is the number of tokens in each row before the boilerplate was removed.
    """
    new_groups = group_duplicates(documents, compute_text_ranks(documents), key_codes)
    longest = find_first_in_group(new_groups, [-documents.lengths])
    # A templated body is removed as boilerplate, and the remaining title is no evidence.
    _, may_be_title = _find_bodies(documents, key_codes)
    has_lost_body = may_be_title & (key_codes.title_sequences.sizes > 0)
    has_lost_body |= documents.sizes < np.minimum(MAX_TITLE_TOKENS, original_sizes / 2)
    is_eligible = (documents.lengths[longest] >= MIN_REGROUP_WORDS) & ~has_lost_body
    return _merge_groups(groups, _link_equal_keys(np.where(is_eligible, new_groups, -1)))


def find_edited_duplicates(documents: WordSequences) -> NDArray[np.bool_]:
    """Return the mask of the rows that equal an earlier row except for scattered word edits.

    They may be different documents, but their common text is no evidence of boilerplate. Short
    texts with one long footer are also near-duplicates, but their differing words are contiguous.
    """
    groups = group_near_duplicates(documents.counts)
    is_edited = np.zeros(len(groups), bool)
    for row in np.flatnonzero(groups != np.arange(len(groups))):
        words = documents[row][documents.is_content[documents[row]]]
        is_new = ~np.isin(words, documents[groups[row]])
        starts, ends = np.flatnonzero(np.diff(is_new, prepend=False, append=False)).reshape(-1, 2).T
        run_lengths = ends - starts
        is_edited[row] = run_lengths[run_lengths >= MIN_TITLE_WORDS].sum() <= run_lengths.sum() / 2
    return is_edited


def find_first_in_group(groups: Indices, sort_keys: list[NDArray]) -> Indices:
    """Return, for each row, the first row of its group in the order ``np.lexsort(sort_keys)``."""
    rows = np.flatnonzero(np.bincount(groups)[groups] > 1)  # singleton groups need no sorting
    order = rows[np.lexsort([key[rows] for key in (*sort_keys, groups)])]
    first_rows = order[np.diff(groups[order], prepend=-1) > 0]
    result = np.arange(len(groups))
    result[rows] = first_rows[np.searchsorted(groups[first_rows], groups[rows])]
    return result


def _merge_groups(groups: Indices, *edges: Edges) -> Indices:
    first, second = np.hstack([(np.arange(len(groups)), groups), *edges])
    return find_connected_components(len(groups), first, second)


def _merge_unambiguous(groups: Indices, edges: Edges, is_valid: NDArray[np.bool_]) -> Indices:
    """Merge each source group of ``edges`` with its targets, if they are all in one group.

    An edge where ``is_valid`` is False can make a source ambiguous, but is never merged.
    """
    is_external = groups[edges[0]] != groups[edges[1]]
    sources, targets = (groups[rows[is_external]] for rows in edges)
    for _ in range(MAX_TEXTS_PER_KEY):  # a merge of two targets can make their source unambiguous
        is_merged = is_valid[is_external] & (_count_distinct(groups[targets], sources) == 1)
        is_merged &= groups[sources] != groups[targets]
        if not is_merged.any():
            break
        groups = _merge_groups(groups, (sources[is_merged], targets[is_merged]))
    return groups


def _find_bodies(
    documents: WordSequences, key_codes: KeyCodes
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Return the token bounds of each body, and the mask of the rows that may be only a title.

    A unique title is not excluded from a long body, which no rule compares.
    """
    _, titles, sequences = key_codes
    has_title = sequences.sizes > 0
    is_shared = _count_distinct(np.arange(len(titles)), titles) > 1
    is_short = documents.sizes < sequences.sizes + bodies.MIN_BODY_TOKENS
    rows = np.flatnonzero(has_title & (is_shared | is_short))
    bounds = bodies.find_body_bounds(documents, sequences, rows)
    has_no_body = (bounds[:, 0] == bounds[:, 1]) | (documents.lengths == 0)
    return bounds, np.where(has_title, has_no_body, documents.sizes < MAX_TITLE_TOKENS)


def _link_equal_titles(
    documents: WordSequences, rows: Indices, titles: Indices, body_bounds: NDArray, groups: Indices
) -> Edges:
    """Link each of ``rows`` to the longer ones with its title, if its body is empty or matches."""
    body_sizes = np.where(documents.lengths > 0, np.diff(body_bounds).ravel(), 0)
    rows = rows[_count_distinct(groups[rows], titles[rows]) > 1]
    rows = rows[np.lexsort([documents.sizes[rows], body_sizes[rows], titles[rows]])]
    # A title has at most MAX_TEXTS_PER_KEY rows with words, and one row without.
    first = np.repeat(np.arange(len(rows)), MAX_TEXTS_PER_KEY)
    second = first + np.tile(np.arange(1, MAX_TEXTS_PER_KEY + 1), len(rows))
    shorter, longer = (rows[indices[second < len(rows)]] for indices in (first, second))
    has_equal_title = titles[shorter] == titles[longer]
    is_linked = has_equal_title & (body_sizes[shorter] == 0)
    is_compared = has_equal_title & ~is_linked
    is_linked[is_compared] = bodies.match_body_pairs(
        documents, body_bounds[shorter[is_compared]], body_bounds[longer[is_compared]]
    )
    return shorter[is_linked], longer[is_linked]


def _link_equal_keys(keys: Indices) -> Edges:
    """Link each row to the first row with the same value in ``keys``, ignoring -1."""
    rows = np.flatnonzero(keys >= 0)
    _, first, inverse = np.unique(keys[rows], return_index=True, return_inverse=True)
    return rows, rows[first][inverse]


def _count_distinct(values: Indices, keys: Indices) -> Indices:
    """Count, for each row, the distinct ``values`` of the rows with equal ``keys``, ignoring -1."""
    is_valid, base = (values >= 0) & (keys >= 0), values.max(initial=0) + 1
    pair_keys = pd.unique(keys[is_valid] * base + values[is_valid]) // base
    return np.bincount(pair_keys, minlength=keys.max(initial=0) + 2)[keys]


def _link_extended_texts(documents: WordSequences, unique_rows: Indices) -> Edges:
    """Link the shortest text of each near-duplicate group to the members that only extend it."""
    groups = group_near_duplicates(gather_rows(documents.counts, unique_rows, np.float64))
    group_sizes = np.bincount(groups, minlength=len(groups))[groups]
    members = np.flatnonzero(group_sizes > 1)
    members = members[np.lexsort([documents.sizes[unique_rows[members]], groups[members]])]
    longer, shorter = (unique_rows[members[ends]] for ends in _link_equal_keys(groups[members]))
    n_matched, prefix_sizes = _compare_rows(documents, shorter, longer)
    short_sizes, long_sizes = documents.sizes[shorter], documents.sizes[longer]
    is_contained = (n_matched == short_sizes) & (short_sizes >= SHORT_TEXT_TOKENS)
    is_contained &= (0.75 * long_sizes <= short_sizes) & (short_sizes < long_sizes)
    for pair in np.flatnonzero(is_contained & (prefix_sizes < short_sizes)):
        is_contained[pair] = _has_only_added_affixes(documents, longer[pair], shorter[pair])
    # Two exports can end one abstract with different copyright lines. But more than two such
    # texts, or two that differ only in a final number, are instances of a template.
    has_other_footer = (group_sizes[members] == 2) & (n_matched < short_sizes)
    has_other_footer &= prefix_sizes >= 2 * SHORT_TEXT_TOKENS
    has_other_footer &= (prefix_sizes >= 0.85 * short_sizes) & (prefix_sizes >= 0.75 * long_sizes)
    for pair in np.flatnonzero(has_other_footer):
        index = documents.bounds[shorter[pair]] + prefix_sizes[pair]
        starts_clause = documents.is_clause_start[index - MAX_HEADING_TOKENS : index + 1].any()
        suffix = documents[shorter[pair]][prefix_sizes[pair] :]
        has_other_footer[pair] = starts_clause and not documents.is_number[suffix].all()
    is_duplicate = is_contained | has_other_footer
    return shorter[is_duplicate], longer[is_duplicate]


def _has_only_added_affixes(documents: WordSequences, longer: int, shorter: int) -> bool:
    """Return whether row ``longer`` is row ``shorter`` plus headings, or plus words at one end.

    Words inserted into a sentence change its meaning, and text at both ends indicates a quotation.
    """
    rows = shorter, longer
    verbatim = [documents[row] for row in rows]
    for inner, outer in (verbatim, [_remove_headings(documents, row) for row in rows]):
        n_before = outer.tobytes().find(inner.tobytes()) // outer.itemsize
        n_after = len(outer) - len(inner) - n_before
        if len(inner) and n_before >= 0 and min(n_before, n_after) <= MAX_AFFIX_TOKENS:
            return True
    return False


def _remove_headings(documents: WordSequences, row: int) -> NDArray:
    is_clause_start = documents.is_clause_start[documents.bounds[row] : documents.bounds[row + 1]]
    clause_sizes = np.diff(np.flatnonzero(is_clause_start), append=len(is_clause_start))
    return documents[row][np.repeat(clause_sizes > MAX_HEADING_TOKENS, clause_sizes)]


def _link_prefixes(documents: WordSequences, unique_rows: Indices, prefix_sizes: NDArray) -> Edges:
    """Link each text, such as a title or a truncated text, to the texts that start with it.

    ``unique_rows`` is in lexicographic order, and ``prefix_sizes`` is the number of tokens in the
    common prefix of each text and the next.
    """
    bounds, sizes = documents.bounds, documents.sizes
    prefix_indices, extension_indices = _find_prefix_pairs(sizes[unique_rows], prefix_sizes)
    shorter, longer = unique_rows[prefix_indices], unique_rows[extension_indices]
    ends_clause = documents.is_clause_start[bounds[longer] + sizes[shorter]]
    min_words = np.where(ends_clause, MIN_TITLE_WORDS, MIN_PREFIX_WORDS)
    is_duplicate = documents.lengths[shorter] >= min_words
    return shorter[is_duplicate], longer[is_duplicate]


def _link_midword_truncations(
    documents: WordSequences, unique_rows: Indices, prefix_sizes: NDArray
) -> Edges:
    """Link a long text that is truncated inside a word to the only text that continues it."""
    shorter, longer = unique_rows[:-1], unique_rows[1:]  # a prefix of a word sorts before the word
    padded = np.pad(prefix_sizes, 1)
    is_duplicate = documents.sizes[shorter] == prefix_sizes + 1
    is_duplicate &= prefix_sizes >= SHORT_TEXT_TOKENS
    is_duplicate &= documents.sizes[longer] > prefix_sizes + MAX_AFFIX_TOKENS
    is_duplicate &= prefix_sizes > np.maximum(padded[:-2], padded[2:])
    return shorter[is_duplicate], longer[is_duplicate]


def _compare_rows(
    documents: WordSequences, first: Indices, second: Indices, *, prefix_only: bool = False
) -> tuple[NDArray, NDArray]:
    """Return two token counts for each pair of rows in ``first`` and ``second``.

    They are the sizes of the longest prefix of the first row that is a subsequence of the second,
    and of the common prefix of both. With ``prefix_only``, both are the latter.
    """
    n_matched, prefix_sizes = np.zeros((2, len(first)), np.int64)
    pairs = np.column_stack([first, second])
    _compare_pairs(documents.tokens, documents.bounds, pairs, prefix_only, n_matched, prefix_sizes)
    return n_matched, prefix_sizes


@compile_kernel
def _compare_pairs(
    tokens: NDArray,
    bounds: NDArray,
    pairs: NDArray,
    prefix_only: bool,
    n_matched: NDArray,
    prefix_sizes: NDArray,
) -> None:
    for pair in range(len(pairs)):
        start, end = bounds[pairs[pair, 0]], bounds[pairs[pair, 0] + 1]
        other_start, other_end = bounds[pairs[pair, 1]], bounds[pairs[pair, 1] + 1]
        count = 0
        for offset in range(other_end - other_start):
            if start + count < end and tokens[other_start + offset] == tokens[start + count]:
                prefix_sizes[pair] += count == offset
                count += 1
            elif prefix_only:
                break
        n_matched[pair] = count


def _find_prefix_pairs(sizes: NDArray, prefix_sizes: NDArray) -> Edges:
    """Return the index pairs (i, j) of sorted texts such that text i is a prefix of text j.

    In sorted order, the texts that start with text i follow it contiguously.
    """
    first, second = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    prefix_sizes = np.append(prefix_sizes, 0)
    indices = last_indices = np.arange(len(sizes))
    while len(indices):
        has_next = prefix_sizes[last_indices] >= sizes[indices]
        indices, last_indices = indices[has_next], last_indices[has_next] + 1
        first.append(indices)
        second.append(last_indices)
    return np.concatenate(first), np.concatenate(second)
