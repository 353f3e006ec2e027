"""Validation and encoding of the (DOI, title) keys that identify duplicates."""

from collections.abc import Sequence

import numpy as np

from pu_lib.deduplication.matching import KeyCodes, encode_dois, encode_titles
from pu_lib.preprocessing.markup import strip_markup
from pu_lib.text.sequences import WordSequences

Key = tuple[str | None, str | None]
Keys = Sequence[Key]


def validate_keys(keys: Keys | None, n_documents: int, name: str) -> list[Key]:
    """Return ``keys`` as ``n_documents`` (DOI, title) pairs, with None for each non-string."""
    if keys is None:
        return [(None, None)] * n_documents
    pairs = list(keys)
    if len(pairs) != n_documents:
        raise ValueError(
            f"{name} must have {n_documents:,} entries, one per document; got {len(pairs):,}."
        )
    for index, pair in enumerate(pairs):
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise ValueError(f"{name}[{index}] must be a pair (DOI, title); got {pair!r:.40}.")
    return [
        (doi if isinstance(doi, str) else None, title if isinstance(title, str) else None)
        for doi, title in pairs
    ]


def encode_keys(keys: Keys) -> KeyCodes:
    """Encode the DOIs and the titles of ``keys`` as integers, ignoring markup in the titles."""
    if not any(map(any, keys)):
        missing = np.full(len(keys), -1)
        empty_titles = WordSequences.from_texts([""]).select_rows(np.zeros(len(keys), np.intp))
        return KeyCodes(missing, missing, empty_titles)
    titles = WordSequences.from_texts(strip_markup(title) if title else "" for _, title in keys)
    return KeyCodes(encode_dois([doi for doi, _ in keys]), encode_titles(titles), titles)
