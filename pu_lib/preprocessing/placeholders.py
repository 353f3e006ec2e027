"""Detection of placeholders for missing text, such as "[No abstract available]".

A few English placeholders are built in. Others, in any language, are detected by their frequency.
A *normalized* text is its case-folded words, joined by single spaces.
"""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from pu_lib.text import normalize_text
from pu_lib.text.sequences import WordSequences

# Heuristics, like the inline thresholds below (see the package docstring).
MAX_PLACEHOLDER_TOKENS = 40  # a longer text is never a placeholder
MAX_SHORT_TEXT_CHARACTERS = 400  # a suffix is never removed from a longer text
MIN_OCCURRENCES = 3  # minimum count of a learned suffix, or of a placeholder among unlabeled rows
MIN_ROW_FRACTION = 0.005  # minimum count of the latter, as a fraction of all rows

_FIELD_NAMES = ("abstract", "summary", "description", "text", "content", "title")
_FIELD = f"(?:{'|'.join(_FIELD_NAMES)})"
_AVAILABLE = "(?:available|provided|found|given|supplied)"
_BUILTIN_PLACEHOLDER = re.compile(
    rf"no {_FIELD}(?: is| was)?(?: {_AVAILABLE})?(?: for this \w+)?"
    rf"|(?:{_FIELD} (?:is )?)?(?:not {_AVAILABLE}|unavailable|missing)|n a|na|nan|null"
)
_WORD = re.compile(r"\w+")
_FIRST_WORDS = (*_FIELD_NAMES, "no", "not", "unavailable", "missing", "n", "na", "nan", "null")


def learn_suffixes(texts: list[str]) -> list[str]:
    """Return the normalized suffixes that recur in short ``texts``, and less often in the rest."""
    max_length = min(MAX_SHORT_TEXT_CHARACTERS, np.median([len(text) for text in texts]) / 2)
    splits = (_split_suffix(text) for text in texts if len(text) <= max_length)
    distinct_splits = {(title, _join_words(suffix)) for title, suffix in splits}
    short_counts = Counter(suffix for _, suffix in distinct_splits if suffix)
    candidates = [suffix for suffix, count in short_counts.items() if count >= MIN_OCCURRENCES]
    if not candidates:
        return []
    long_suffixes = (
        _split_suffix(text[-MAX_SHORT_TEXT_CHARACTERS:])[1]
        for text in texts
        if len(text) > max_length
    )
    # The first word excludes most suffixes, at a fraction of the cost of finding all words.
    first_words = {suffix.partition(" ")[0] for suffix in candidates}
    long_counts = Counter(
        _join_words(suffix)
        for suffix in long_suffixes
        if (match := _WORD.search(suffix)) and match[0] in first_words
    )
    return sorted(suffix for suffix in candidates if long_counts[suffix] < short_counts[suffix])


def remove_suffix(text: str, suffixes: Collection[str]) -> str:
    """Remove the last line or bracketed part of ``text`` if it is in ``suffixes`` or built in.

    Examples
    --------
    >>> remove_suffix("Mites in hives [No abstract available].", [])
    'Mites in hives '
    """
    if len(text) > MAX_SHORT_TEXT_CHARACTERS:
        return text
    title, suffix = _split_suffix(text)
    suffix = _join_words(suffix)
    return title if suffix and (suffix in suffixes or _is_builtin_placeholder(suffix)) else text


def learn_placeholders(
    documents: WordSequences, text_ranks: NDArray[np.intp], n_positives: int
) -> list[str]:
    """Return the sorted normalized texts of the rows that consist of a placeholder.

    A placeholder is much shorter than the median document, recurs verbatim, and is unrelated to the
    topic. The last condition excludes a relevant title that is listed several times. Rows with
    equal ``text_ranks`` have equal texts.
    """
    _, first_rows, n_occurrences = np.unique(text_ranks, return_index=True, return_counts=True)
    lengths, is_positive = documents.lengths[first_rows], first_rows < n_positives
    is_short = (lengths > 0) & (lengths <= np.median(lengths[lengths > 0]) / 2)
    is_short &= documents.sizes[first_rows] <= MAX_PLACEHOLDER_TOKENS
    is_frequent = n_occurrences >= np.clip(lengths - 1, 2, 8)  # longer texts must recur more often
    min_unlabeled_count = max(MIN_OCCURRENCES, MIN_ROW_FRACTION * len(text_ranks))
    is_candidate = is_short & np.where(
        is_positive,
        is_frequent | (n_occurrences >= MIN_OCCURRENCES),
        is_frequent & (n_occurrences >= min_unlabeled_count),
    )
    positives, unlabeled = (
        in_set & ~is_candidate & (lengths > 0) for in_set in (is_positive, ~is_positive)
    )
    if is_candidate.any() and positives.any():
        incidence = (documents.counts[first_rows] > 0).astype(np.int64)
        positive_frequency, unlabeled_frequency = positives @ incidence, unlabeled @ incidence
        is_topical = (
            positive_frequency * unlabeled.sum() > 2 * unlabeled_frequency * positives.sum()
        )
        # One topical word suffices to keep a row. A frequent text among the positives needs more,
        # since keeping it marks all its duplicates as known.
        min_topical_words = np.where(is_positive & is_frequent, lengths / 2, 1)
        is_candidate &= incidence @ is_topical < min_topical_words
    is_placeholder = is_candidate & positives.any()
    is_placeholder |= match_placeholders(documents, [])[first_rows]
    return sorted(map(documents.get_text, first_rows[is_placeholder]))


def match_placeholders(documents: WordSequences, placeholders: list[str]) -> NDArray[np.bool_]:
    """Return the mask of the rows whose normalized text is in ``placeholders`` or built in."""
    first_words = {*_FIRST_WORDS, *(text.split(" ")[0] for text in placeholders)}
    rows = np.flatnonzero((documents.sizes > 0) & (documents.sizes <= MAX_PLACEHOLDER_TOKENS))
    first_tokens = documents.tokens[documents.bounds[rows]]
    rows = rows[np.isin(first_tokens, documents.get_word_indices(first_words))]
    placeholder_set, is_placeholder = set(placeholders), np.zeros(len(documents), bool)
    is_placeholder[rows] = [
        text in placeholder_set or _is_builtin_placeholder(text)
        for text in map(documents.get_text, rows)
    ]
    return is_placeholder


def _is_builtin_placeholder(normalized_text: str) -> bool:
    return _BUILTIN_PLACEHOLDER.fullmatch(normalized_text) is not None


def _split_suffix(text: str) -> tuple[str, str]:
    """Split ``text`` before its last line or final brackets, and case-fold the suffix.

    The suffix is "" if there is none, or if no text precedes it.
    """
    text = text.rstrip()
    start = max(text.rfind("\n"), text.rfind("[") if text.endswith(("]", "].")) else 0)
    if start <= 0:
        return text, ""
    return text[:start], normalize_text(text[start:])


def _join_words(text: str) -> str:
    return " ".join(_WORD.findall(text))
