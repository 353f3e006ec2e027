"""Text normalization, tokenization and the ``WordCounter`` transformer."""

import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pu_lib.core.checks import check_choice
from pu_lib.text.count_matrix import count_row_entries
from pu_lib.text.lexicon import (
    DELIMITER,
    LETTER,
    MARK,
    OTHER,
    UNSPACED,
    Lexicon,
    WordSpans,
    encode_code_points,
    find_words,
    merge_lexicons,
)
from pu_lib.text.stop_words import ENGLISH_STOP_WORDS

# Small enough to fit in the CPU cache, and to handle KeyboardInterrupt between chunks.
_CHUNK_CHARACTERS = 1 << 18

# Unicode name prefixes of the letters of scripts without spaces between words.
_UNSPACED_SCRIPTS = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "BOPOMOFO", "YI ", "TANGUT"),
    *("THAI", "LAO", "KHMER", "MYANMAR", "TAI ", "NEW TAI", "JAVANESE", "BALINESE"),
)
# Characters that end a clause. NFKC normalization maps the full-width forms to these.
_CLAUSE_DELIMITERS = "\n\r\t.!?:;|[](){}©—–。।؟"
_UNCLASSIFIED = 255
TOKEN_MODES = ("alphanumeric", "letters")
_CLASS_TABLES = {
    tokens: np.full(sys.maxunicode + 1, _UNCLASSIFIED, np.uint8) for tokens in TOKEN_MODES
}


class WordCounter(TransformerMixin, BaseEstimator):
    """Transformer from text documents to a sparse matrix of word counts.

    A word is a sequence of letters and digits of any alphabet, with their combining marks, so
    "BRCA1" differs from "BRCA2", and "hepatitis B" from "hepatitis C". Text is case-folded and
    NFKC-normalized. Scripts without spaces, such as Chinese, Japanese and Thai, are tokenized into
    overlapping character bigrams; an isolated character is one token.

    On ASCII text, the counts equal those of scikit-learn's
    ``CountVectorizer(token_pattern="[a-zA-Z0-9]+")`` with the same stop words.

    Parameters
    ----------
    stop_words : "english", collection of str, or None, default="english"
        Words to exclude. "english" is scikit-learn's list without the words that can indicate a
        topic, such as "fire", "interest", "system" and "bill".
    tokens : {"alphanumeric", "letters"}, default="alphanumeric"
        With "letters", a word is a sequence of two or more letters, and digits are discarded.

    Examples
    --------
    >>> counter = WordCounter()
    >>> counter.fit_transform(["The wheat, the WHEAT!", "Wheat and blé"]).toarray()
    array([[0, 2],
           [1, 1]], dtype=int32)
    >>> counter.vocabulary_
    {'blé': 0, 'wheat': 1}
    """

    def __init__(
        self, stop_words: str | Collection[str] | None = "english", *, tokens: str = "alphanumeric"
    ) -> None:
        self.stop_words = stop_words
        self.tokens = tokens

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learn the vocabulary of ``X``.

        Parameters
        ----------
        X : iterable of str
            Documents.
        y : None
            Ignored. Present for compatibility with pipelines.

        Returns
        -------
        self
            The fitted transformer.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> csr_array:
        """Learn the vocabulary of ``X``, and return its document-term matrix.

        Parameters
        ----------
        X : iterable of str
            Documents.
        y : None
            Ignored. Present for compatibility with pipelines.

        Returns
        -------
        csr_array of int32 of shape (n_documents, n_words)
            Word counts.
        """
        check_choice("tokens", self.tokens, TOKEN_MODES)
        # Stop words have the lowest IDs, so a single comparison excludes them.
        lexicon = Lexicon(_resolve_stop_words(self.stop_words))
        n_stop_words = lexicon.size
        chunks = list(_count_chunks(X, self.tokens, lexicon, n_stop_words, add_missing=True))
        if lexicon.size == n_stop_words:
            raise ValueError(
                "Empty vocabulary: the documents in X contain no words, or only stop words "
                f"(stop_words={self.stop_words!r:.40})."
            )
        words, (ranks,) = merge_lexicons([lexicon])
        is_content = np.ones(len(words), bool)
        is_content[ranks[:n_stop_words]] = False
        self._words = words[is_content]
        self.__dict__.pop("vocabulary_", None)
        self._lexicon, self._n_stop_words = lexicon, n_stop_words
        self._columns = (np.cumsum(is_content, dtype=np.int32) - 1)[ranks]
        return self._build_matrix(chunks)

    def transform(self, X: Iterable[str]) -> csr_array:
        """Count the words of ``X``, ignoring those that are not in the fitted vocabulary.

        Parameters
        ----------
        X : iterable of str
            Documents.

        Returns
        -------
        csr_array of int32 of shape (n_documents, n_words)
            Word counts.
        """
        check_is_fitted(self)
        chunks = _count_chunks(X, self.tokens, self._lexicon, self._n_stop_words, add_missing=False)
        return self._build_matrix(list(chunks))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the word of each output column.

        Parameters
        ----------
        input_features : None
            Ignored. Present for compatibility with pipelines.

        Returns
        -------
        ndarray of str objects of shape (n_words,)
            The vocabulary, sorted.
        """
        check_is_fitted(self)
        return self._words.copy()

    @cached_property
    def vocabulary_(self) -> dict[str, int]:
        """Mapping from each word to its column index. Columns are sorted by word."""
        check_is_fitted(self)
        return {word: column for column, word in enumerate(self._words)}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_words")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _build_matrix(self, chunks: list[tuple[NDArray, NDArray, NDArray]]) -> csr_array:
        """Concatenate ``chunks`` into a canonical CSR matrix, freeing each after it is copied."""
        n_words = len(self._words)
        indptr = np.cumsum(np.concatenate([[0], *(row_sizes for _, _, row_sizes in chunks)]))
        indices, data = np.empty(indptr[-1], np.int32), np.empty(indptr[-1], np.int32)
        end = indptr[-1]
        while chunks:
            word_ids, counts, row_sizes = chunks.pop()
            columns = self._columns[word_ids]
            order = np.argsort(np.repeat(np.arange(len(row_sizes)), row_sizes) * n_words + columns)
            start = end - len(order)
            indices[start:end], data[start:end], end = columns[order], counts[order], start
        # csr_array keeps the wider index type, and scikit-learn's SVMs require int32.
        indptr = indptr.astype(np.int32 if indptr[-1] < 2**31 else np.int64)
        return csr_array((data, indices, indptr), shape=(len(indptr) - 1, n_words))


def normalize_text(text: str) -> str:
    """Case-fold ``text``, and normalize it to Unicode form NFKC.

    Examples
    --------
    >>> normalize_text("STRASSE") == normalize_text("Straße")
    True
    """
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", text).casefold()
    # Remove soft hyphens, and the combining dot that case folding adds to Turkish İ.
    return unicodedata.normalize("NFKC", folded.replace("\xad", "").replace("i\u0307", "i"))


def _resolve_stop_words(stop_words: str | Collection[str] | None) -> list[str]:
    if stop_words is None:
        return []
    if not isinstance(stop_words, str):
        return sorted({normalize_text(word) for word in stop_words})
    if stop_words == "english":
        return sorted(ENGLISH_STOP_WORDS)
    raise ValueError(
        f"stop_words must be 'english', None or a collection of strings; got {stop_words!r}."
    )


def _count_chunks(
    texts: Iterable[str], tokens: str, lexicon: Lexicon, min_word_id: int, *, add_missing: bool
) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    """Yield ``count_row_entries`` of each chunk of ``texts``, for word IDs >= ``min_word_id``."""
    for word_ids, spans in tokenize_texts(texts, tokens, lexicon, add_missing=add_missing):
        word_ids = np.where(word_ids >= min_word_id, word_ids, -1)
        yield count_row_entries(word_ids, np.diff(spans.word_ends, prepend=0), lexicon.size)


def tokenize_texts(
    texts: Iterable[str], tokens: str, lexicon: Lexicon, *, add_missing: bool
) -> Iterator[tuple[NDArray, WordSpans]]:
    """Tokenize ``texts`` in chunks, and yield the words' IDs in ``lexicon`` and their spans."""
    for chunk in _iter_normalized_chunks(texts):
        codes = encode_code_points("".join(chunk))
        class_table = _update_class_table(codes, tokens)
        text_ends = np.cumsum([len(text) for text in chunk])
        spans = find_words(codes, class_table, text_ends, tokens != "letters")
        yield lexicon.encode_words(codes, spans.starts, spans.ends, add_missing=add_missing), spans


def _iter_normalized_chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    if isinstance(texts, str | bytes):
        raise ValueError(f"X must be an iterable of documents; got a single string, {texts!r:.40}.")
    if (ndim := getattr(texts, "ndim", 1)) != 1:
        raise ValueError(
            f"X must be 1-dimensional; got {ndim} dimensions. Pass only the text column."
        )
    chunk: list[str] = []
    size = 0
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"X[{index}] must be a string; got {text!r:.40}.")
        chunk.append(normalize_text(text))
        size += len(text) + 1
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _update_class_table(codes: NDArray, tokens: str) -> NDArray:
    """Add ``codes`` to the character class table of mode ``tokens``, and return the table.

    The table is filled lazily, because classifying all of Unicode is slow.
    """
    class_table, non_ascii = _CLASS_TABLES[tokens], codes[codes > 127]
    if class_table[0] == _UNCLASSIFIED:
        class_table[:128] = [_classify_character(chr(code), tokens) for code in range(128)]
    for code in np.unique(non_ascii[class_table[non_ascii] == _UNCLASSIFIED]).tolist():
        class_table[code] = _classify_character(chr(code), tokens)
    return class_table


def _classify_character(character: str, tokens: str) -> int:
    if character.isalpha():
        return UNSPACED if unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS) else LETTER
    if character in _CLAUSE_DELIMITERS:
        return DELIMITER
    if character.isdecimal():
        return OTHER if tokens == "letters" else LETTER
    return MARK if unicodedata.category(character).startswith("M") else OTHER
