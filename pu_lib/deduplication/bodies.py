"""Comparison of the bodies of records with equal titles. A *body* is a text without its title.

Two exports of one abstract differ in spelling, headings, truncation and copyright notice. Two
instances of one template differ by substitutions, so one substituted word or number is a mismatch.
"""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache, partial
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.compilation import compile_kernel
from pu_lib.text.sequences import WordSequences

# These and the inline thresholds below are heuristics.
MIN_BODY_TOKENS = 10  # a shorter body matches only an equal body
MIN_LONG_BODY_TOKENS = 40  # in a shorter body, an inserted word is a mismatch
MAX_ALIGNED_TOKENS = 1_000  # bounds the cost of the alignment, which is at least quadratic
MAX_NOTICE_TOKENS = 30  # maximum size of a copyright notice
MAX_INSERTION_TOKENS = 3  # maximum size of one insertion, such as a heading
MAX_EDIT_CHARACTERS = 100  # maximum size of a run of respelled words
MAX_EDIT_FRACTION = 0.1  # maximum number of edits per matched token
MAX_NEW_WORD_FRACTION = 0.25  # maximum number of unshared distinct words per token

# The copyright sign is not a token, so a notice can start with its year.
_NOTICE_START = re.compile(r"copyright |(?:c )?(?:19|20)\d\d [^\W\d]")
_NEGATIONS = frozenset({"no", "non", "not", "never", "without"})


def find_body_bounds(
    documents: WordSequences, titles: WordSequences, rows: NDArray[np.intp]
) -> NDArray[np.int64]:
    """Return the start and end of each body in ``documents.tokens``, with shape (n_documents, 2).

    For each of ``rows``, the title is excluded if the text starts or ends with it.
    """
    bounds = np.column_stack([documents.bounds[:-1], documents.bounds[1:]])
    word_indices = documents.get_word_indices(titles.vocabulary).astype(documents.tokens.dtype)
    rows = rows[titles.sizes[rows] <= documents.sizes[rows]]
    selected = titles.select_rows(rows)
    title_tokens, sizes = word_indices[selected.tokens], selected.sizes

    def match_titles(starts: NDArray) -> NDArray[np.bool_]:
        indices = np.repeat(starts - selected.bounds[:-1], sizes) + np.arange(len(title_tokens))
        mismatches = np.flatnonzero(documents.tokens[indices] != title_tokens)
        return np.diff(np.searchsorted(mismatches, selected.bounds)) == 0

    is_prefix = match_titles(bounds[rows, 0])
    is_suffix = match_titles(bounds[rows, 1] - sizes) & ~is_prefix
    bounds[rows, 0] += sizes * is_prefix
    bounds[rows, 1] -= sizes * is_suffix
    return bounds


def match_body_pairs(
    documents: WordSequences, first_bounds: NDArray, second_bounds: NDArray
) -> NDArray[np.bool_]:
    """Apply `match_bodies` to pairs of bodies, given their bounds with shape (n_pairs, 2).

    It is fastest if the pairs that share a body are adjacent.
    """
    is_match = np.zeros(len(first_bounds), bool)
    if len(is_match):
        # Either body may be the shorter one without its notice, so test both directions.
        for bounds in [(first_bounds, second_bounds), (second_bounds, first_bounds)]:
            last_pairs = np.full(len(documents.vocabulary), -1)
            _mark_possible_matches(documents.tokens, *bounds, last_pairs, is_match)
    extract_words = lru_cache(maxsize=8)(partial(extract_body_words, documents))
    for pair in np.flatnonzero(is_match):
        first, second = first_bounds[pair].tolist(), second_bounds[pair].tolist()
        is_match[pair] = match_bodies(extract_words(*first), extract_words(*second))
    return is_match


@compile_kernel
def _mark_possible_matches(
    tokens: NDArray, bounds: NDArray, other_bounds: NDArray, last_pairs: NDArray, is_match: NDArray
) -> None:
    """Set ``is_match`` unless a body has too many new words even before a possible notice.

    ``last_pairs`` stores, for each word, the index of the last pair in which it occurred.
    """
    for pair in range(len(bounds)):
        for index in range(other_bounds[pair, 0], other_bounds[pair, 1]):
            last_pairs[tokens[index]] = pair
        start, end, n_new_words = bounds[pair, 0], bounds[pair, 1], 0
        for index in range(start, end - MAX_NOTICE_TOKENS):
            n_new_words += last_pairs[tokens[index]] != pair
            last_pairs[tokens[index]] = pair
        is_match[pair] |= n_new_words <= MAX_NEW_WORD_FRACTION * (end - start)


def extract_body_words(documents: WordSequences, start: int, end: int) -> list[str]:
    """Return the words of ``documents.tokens[start:end]``, without a final copyright notice."""
    words: list[str] = documents.vocabulary[documents.tokens[start:end]].tolist()
    min_index = max(2 * MIN_BODY_TOKENS, len(words) - MAX_NOTICE_TOKENS)
    is_clause_start = documents.is_clause_start[start + min_index : end].tolist()
    for index in compress(count(min_index), is_clause_start):
        if _NOTICE_START.match(" ".join(words[index : index + 3])):
            return words[:index]
    return words


def match_bodies(first: list[str], second: list[str]) -> bool:
    """Return whether the word lists ``first`` and ``second`` are two exports of one body.

    Examples
    --------
    >>> body = "we {} the mites in {} hives of honey bees over two consecutive winters"
    >>> first = body.format("analysed", 40).split()
    >>> match_bodies(first, body.format("analyzed", 40).split())
    True
    >>> match_bodies(first, body.format("analysed", 41).split())
    False
    """
    shorter, longer = sorted([first, second], key=lambda words: (len(words), words))
    if shorter == longer or not MIN_BODY_TOKENS <= len(shorter) <= MAX_ALIGNED_TOKENS:
        return shorter == longer
    aligned = longer[: len(shorter) + MAX_NOTICE_TOKENS]
    if len(set(shorter) - set(aligned)) > MAX_NEW_WORD_FRACTION * len(shorter):
        return False
    matcher = SequenceMatcher(None, shorter, aligned, autojunk=False)
    opcodes = matcher.get_opcodes()
    edits = [(shorter[i:j], aligned[k:m]) for tag, i, j, k, m in opcodes if tag != "equal"]
    if opcodes[-1][0] != "equal":
        removed, added = edits[-1]
        if opcodes[0][0] == "insert" and len(edits[0][1]) > 1:
            return False  # text at both ends indicates a quotation
        fragment = "".join(removed)
        if not fragment or (fragment.isalpha() and "".join(added).startswith(fragment)):
            edits.pop()  # a truncation, possibly inside a word
    n_matched = sum(block.size for block in matcher.get_matching_blocks())
    return len(edits) <= MAX_EDIT_FRACTION * n_matched and all(
        _is_minor_edit(removed, added, n_matched) for removed, added in edits
    )


def _is_minor_edit(removed: list[str], added: list[str], n_matched: int) -> bool:
    """Return whether an edit is a spelling variant, or a short insertion into a long body."""
    old, new = _join_spelling(removed), _join_spelling(added)
    if old == new:
        return True
    if max(len(old), len(new)) > MAX_EDIT_CHARACTERS or _NEGATIONS & {*removed, *added}:
        return False
    if re.findall(r"\d", old) != re.findall(r"\d", new):
        return False
    if not (old and new):
        return len(removed + added) <= MAX_INSERTION_TOKENS and n_matched >= MIN_LONG_BODY_TOKENS
    n_common = sum(block.size for block in SequenceMatcher(None, old, new).get_matching_blocks())
    n_changed = max(len(old), len(new)) - n_common
    return old[0] == new[0] and n_changed <= 2 and 4 * n_changed < n_common


def _join_spelling(words: list[str]) -> str:
    """Concatenate ``words``, and replace each Greek letter with its name, such as "beta"."""
    return re.sub(
        "[α-ω]", lambda match: unicodedata.name(match[0]).split()[-1], "".join(words)
    ).lower()
