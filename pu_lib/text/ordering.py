"""Lexicographic ranks of words, and of documents that are encoded as bytes."""

import numpy as np
from numpy.typing import NDArray


def compute_dense_ranks(items: list[str] | list[bytes]) -> tuple[NDArray, NDArray[np.intp]]:
    """Return the sorted distinct ``items``, and the index of each item among them.

    It equals ``np.unique`` of an object array, whose comparisons are slower than ``sorted``'s.

    Examples
    --------
    >>> [array.tolist() for array in compute_dense_ranks(["rye", "oat", "rye"])]
    [['oat', 'rye'], [1, 0, 1]]
    """
    order = np.array(sorted(range(len(items)), key=items.__getitem__), dtype=np.intp)
    sorted_items, is_first = np.fromiter(items, object)[order], np.ones(len(items), bool)
    is_first[1:] = sorted_items[1:] != sorted_items[:-1]
    ranks = np.empty(len(items), np.intp)
    ranks[order] = is_first.cumsum() - 1
    return sorted_items[is_first], ranks
