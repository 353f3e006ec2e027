"""Compiled tokenization of code point arrays, and a hash table from words to integer IDs."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64, uintp
from numpy.typing import NDArray

from pu_lib.core.compilation import compile_inline, compile_kernel
from pu_lib.core.prefetch import peek_index, prefetch_address
from pu_lib.text.ordering import compute_dense_ranks

# Character classes. UNSPACED is a letter of a script without spaces between words. A digit is
# LETTER or OTHER, depending on the `tokens` parameter of WordCounter. DELIMITER ends a clause.
OTHER, LETTER, MARK, UNSPACED, DELIMITER = range(5)
_MISSING_ID = -1
_HIGH_BITS = uint64(0x8080808080808080)


class WordSpans(NamedTuple):
    """The words of concatenated texts."""

    starts: NDArray  # offset of each word in the code points
    ends: NDArray
    is_clause_start: NDArray  # whether each word is the first of its text, or follows a DELIMITER
    word_ends: NDArray  # cumulative word count at the end of each text


def encode_code_points(text: str) -> NDArray[np.uint32]:
    """Convert ``text`` to a read-only array of Unicode code points."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def find_words(
    codes: NDArray, class_table: NDArray, text_ends: NDArray, keep_single_chars: bool
) -> WordSpans:
    """Find the words in ``codes``, the concatenation of texts that end at ``text_ends``."""
    run_starts, starts, ends = (np.empty(len(codes) + 1, np.int64) for _ in range(3))
    spans = starts, ends, np.empty(len(codes) + 1, bool)
    word_ends = np.empty(len(text_ends), np.int64)
    n_words = _scan_words(
        codes, class_table, text_ends, keep_single_chars, run_starts, *spans, word_ends
    )
    return WordSpans._make([*(array[:n_words] for array in spans), word_ends])


# The kernels use unsigned indices to avoid numba's negative-index check.


@compile_kernel
def _scan_words(
    codes: NDArray,
    class_table: NDArray,
    text_ends: NDArray,
    keep_single_chars: bool,
    run_starts: NDArray,
    starts: NDArray,
    ends: NDArray,
    is_clause_start: NDArray,
    word_ends: NDArray,
) -> int:
    n_words = text_start = 0
    for text_index in range(len(text_ends)):
        text_end = text_ends[text_index]
        # Split the text into runs of one character class, branch-free to avoid mispredictions.
        n_runs, current_class = 0, OTHER
        for index in range(text_start, text_end):
            char_class = class_table[codes[uintp(index)]]
            run_starts[uintp(n_runs)] = index
            n_runs += (char_class != current_class) & (char_class != MARK)
            current_class = current_class if char_class == MARK else char_class
        run_starts[n_runs] = text_end
        follows_delimiter = True
        for run in range(n_runs):
            start, end = run_starts[uintp(run)], run_starts[uintp(run + 1)]
            char_class = class_table[codes[uintp(start)]]
            is_word = char_class == LETTER
            is_clause_start[uintp(n_words)] = follows_delimiter
            if char_class == UNSPACED:
                is_word, second = True, _find_next_letter(codes, class_table, start, end)
                # Write every bigram but the last, which is written below like any other word.
                while second < end:
                    third = _find_next_letter(codes, class_table, second, end)
                    if third == end:
                        break
                    starts[n_words], ends[n_words] = start, third
                    n_words, start, second = n_words + 1, second, third
                    is_clause_start[n_words] = False
            elif not keep_single_chars:
                is_word &= _find_next_letter(codes, class_table, start, end) < end
            starts[uintp(n_words)], ends[uintp(n_words)] = start, end
            n_words += is_word
            follows_delimiter = (follows_delimiter & (not is_word)) | (char_class == DELIMITER)
        word_ends[text_index], text_start = n_words, text_end
    return n_words


@compile_inline
def _find_next_letter(codes: NDArray, class_table: NDArray, index: int, end: int) -> int:
    index += 1
    while index < end and class_table[codes[uintp(index)]] == MARK:
        index += 1
    return index


def _compute_word_keys(codes: NDArray, starts: NDArray, ends: NDArray) -> NDArray[np.int64]:
    """Return an exact encoding (>= 0) or a hash (< 0) of each word.

    Up to eight ASCII characters fit in a key, so most lookups need no string comparison.
    """
    # One nonzero byte per character, whose high bit is set unless the character is ASCII.
    characters = np.zeros(len(codes) + 9, np.uint8)
    # At least two windows, or numba would compile a second version for a contiguous array.
    windows: NDArray = np.ndarray(len(codes) + 2, "<u8", characters, strides=(1,))
    keys = np.empty(len(starts), np.int64)
    _fill_word_keys(codes, starts, ends, characters, windows, keys)
    return keys


@compile_kernel
def _fill_word_keys(
    codes: NDArray,
    starts: NDArray,
    ends: NDArray,
    characters: NDArray,
    windows: NDArray,
    keys: NDArray,
) -> None:
    """Fill ``characters``, then ``keys``. ``windows[i]`` is a view of ``characters[i : i + 8]``."""
    for index in range(len(codes)):
        characters[index] = codes[index] + 1 if codes[index] < 127 else 128
    for word_index in range(len(starts)):
        start, end = starts[word_index], ends[word_index]
        key = _HIGH_BITS
        if 0 < end - start <= 8:
            key = windows[uintp(start)] << uint64(64 - 8 * (end - start))
        if key & _HIGH_BITS:
            for index in range(start, end):
                key = key * uint64(127) + uint64(codes[uintp(index)])
            key |= uint64(1 << 63)
        keys[word_index] = np.int64(key)


@compile_kernel
def _assign_word_ids(
    codes: NDArray,
    starts: NDArray,
    ends: NDArray,
    keys: NDArray,
    word_ids: NDArray,
    first_index: int,
    slots: NDArray,
    characters: NDArray,
    bounds: NDArray,
    size: int,
    add_missing: bool,
) -> tuple[int, int]:
    """Fill ``word_ids`` from ``first_index`` until the table is full; return (next index, size).

    ``slots`` is a hash table of (key, ID) with linear probing and a load factor of at most 0.5.
    """
    mask = uint64(len(slots) - 1)
    for word_index in range(first_index, len(starts)):
        prefetch_address(slots, uint64(2) * (_hash_key(peek_index(keys, word_index)) & mask))
        key, start = keys[uintp(word_index)], starts[uintp(word_index)]
        length, slot = ends[uintp(word_index)] - start, _hash_key(key) & mask
        while True:
            word_id = slots[slot, 1]
            if (slots[slot, 0] == key and key >= 0) or word_id == _MISSING_ID:
                break
            if slots[slot, 0] == key and bounds[word_id + 1] - bounds[word_id] == length:
                offset, index = bounds[word_id] - start, start
                while index < start + length:
                    if characters[uintp(offset + index)] != codes[uintp(index)]:
                        break
                    index += 1
                if index == start + length:
                    break
            slot = (slot + uint64(1)) & mask
        if word_id == _MISSING_ID and add_missing:
            n_stored = bounds[size]
            if size + 1 == len(bounds) or n_stored + length > len(characters):
                return word_index, size
            for index in range(length):
                characters[n_stored + index] = codes[start + index]
            bounds[size + 1] = n_stored + length
            slots[slot, 0], slots[slot, 1], word_id = key, size, size
            size += 1
        word_ids[uintp(word_index)] = word_id
    return len(starts), size


@compile_inline
def _hash_key(key: int) -> np.uint64:
    return (uint64(key) ^ uint64(key) >> uint64(32)) * uint64(0x9E3779B97F4A7C15) >> uint64(32)


class Lexicon:
    """Mapping from words to consecutive integer IDs, in insertion order."""

    size: int

    def __init__(self, words: list[str]) -> None:
        self._allocate_table(n_words=1 << 14, n_characters=1 << 17)
        ends = np.cumsum([len(word) for word in words], dtype=np.int64)
        self.encode_words(
            encode_code_points("".join(words)), np.r_[0, ends][:-1], ends, add_missing=True
        )

    def encode_words(
        self, codes: NDArray, starts: NDArray, ends: NDArray, *, add_missing: bool
    ) -> NDArray:
        """Return the ID of each ``codes[start:end]``; -1 if unknown, unless ``add_missing``."""
        word_ids = np.empty(len(starts), np.int32)
        word_arrays = codes, starts, ends, _compute_word_keys(codes, starts, ends)
        n_encoded = 0
        while True:
            table = self._slots, self._characters, self._bounds, self.size
            n_encoded, self.size = _assign_word_ids(
                *word_arrays, word_ids, n_encoded, *table, add_missing
            )
            if n_encoded == len(starts):
                return word_ids
            self._grow_table(ends[n_encoded] - starts[n_encoded])

    def get_words(self) -> list[str]:
        """Return the words, ordered by ID."""
        characters, bounds = self._get_arrays()
        text = characters.tobytes().decode("utf-32-le", "surrogatepass")
        return [text[start:end] for start, end in pairwise(bounds.tolist())]

    def _get_arrays(self) -> tuple[NDArray, NDArray]:
        """Return the concatenated code points of the words, and the bounds of each word."""
        bounds = self._bounds[: self.size + 1]
        return self._characters[: bounds[-1]], bounds

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.get_words(),)

    def _allocate_table(self, n_words: int, n_characters: int) -> None:
        self._slots = np.full((2 * n_words, 2), _MISSING_ID, np.int64)
        self._characters = np.empty(n_characters, "<u4")
        self._bounds = np.zeros(n_words + 1, np.int64)
        self.size = 0

    def _grow_table(self, next_length: int) -> None:
        characters, bounds = self._get_arrays()
        # Read-only like the result of encode_code_points, to avoid a second kernel specialization.
        characters.flags.writeable = False
        n_words = len(self._bounds) - 1
        self._allocate_table(
            n_words=4 * n_words if self.size == n_words else n_words,
            n_characters=8 * len(characters) + next_length,
        )
        self.encode_words(characters, bounds[:-1], bounds[1:], add_missing=True)


def merge_lexicons(lexicons: list[Lexicon]) -> tuple[NDArray[np.object_], list[NDArray[np.int32]]]:
    """Return the sorted distinct words of ``lexicons``, and each one's map from ID to index.

    Examples
    --------
    >>> words, indices = merge_lexicons([Lexicon(["rye", "oat"]), Lexicon(["rice", "rye"])])
    >>> words.tolist(), [array.tolist() for array in indices]
    (['oat', 'rice', 'rye'], [[2, 0], [1, 2]])
    """
    words, ranks = compute_dense_ranks([word for item in lexicons for word in item.get_words()])
    boundaries = np.cumsum([lexicon.size for lexicon in lexicons[:-1]], dtype=int)
    return words, np.split(ranks.astype(np.int32), boundaries)
