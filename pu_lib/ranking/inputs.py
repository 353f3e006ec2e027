"""Validation of the texts and answers that are passed to `find`."""

from collections.abc import Iterable, Mapping, Sized
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from pu_lib.core import limits
from pu_lib.ranking.review_order import sort_answers

UNDECIDED = "maybe"


def validate_texts(
    documents: Iterable[str | None], name: str, *, allow_empty: bool = False
) -> list[str]:
    """Return ``documents`` as a list, with "" for each missing value; errors cite ``name``."""
    if isinstance(documents, str | bytes):
        raise ValueError(
            f"{name} must be an iterable of strings; got the single string {documents[:40]!r}."
        )
    if (
        not isinstance(documents, Iterable)
        or isinstance(documents, Mapping)
        or getattr(documents, "ndim", 1) != 1
    ):
        raise ValueError(
            f"{name} must be a 1-dimensional iterable of strings; got {type(documents).__name__}."
        )
    if isinstance(documents, Sized):
        limits.MAX_ROWS.check_count(len(documents), name)
    texts, total_size = [], 0
    for index, document in enumerate(islice(documents, limits.MAX_ROWS.maximum + 1)):
        if not isinstance(document, str):
            if pd.isna(document) is not True:
                raise ValueError(f"{name}[{index}] must be a string or None; got {document!r:.40}.")
            document = ""
        total_size += len(document)
        texts.append(document)
        if total_size > limits.MAX_BYTES.maximum:
            break
    limits.MAX_CHARACTERS.check_count(max(map(len, texts), default=0), name)
    limits.MAX_BYTES.check_count(total_size, name)
    limits.MAX_ROWS.check_count(len(texts), name)
    if not (texts or allow_empty):
        raise ValueError(f"{name} must contain at least 1 document; got 0.")
    return texts


def validate_answers(
    answers: Any, unlabeled: Any, n_unlabeled: int
) -> tuple[dict[int, bool], list[int]]:
    """Return the True and False ``answers`` by position in review order, and the undecided rows."""
    if answers is None:
        return {}, []
    if not isinstance(answers, Mapping | pd.Series):
        raise ValueError(
            "answers must be a mapping from positions in unlabeled to True or False, such as "
            f"{{12: True, 7: False}}; got {type(answers).__name__}."
        )
    is_column = isinstance(answers, pd.Series) and answers.index.name != "position"
    if is_column:
        answers = _align_column(answers, unlabeled, n_unlabeled)
    labels, undecided = {}, []
    for key, answer in answers.items():
        position = validate_position(key, "answers", n_unlabeled)
        if isinstance(answer, str) and answer == UNDECIDED:
            undecided.append(position)
        elif isinstance(answer, Real | np.bool_) and answer in (0, 1):
            labels[position] = bool(answer)
        elif pd.isna(answer) is not True:
            raise ValueError(
                f"answers[{position}] must be True, False or {UNDECIDED!r}; got {answer!r:.40}."
            )
    # The rows of a DataFrame are not in review order.
    return sort_answers(labels, None) if is_column else labels, undecided


def validate_position(position: Any, name: str, n_unlabeled: int) -> int:
    """Return ``position`` as an int, or raise ValueError that cites the parameter ``name``."""
    is_integer = isinstance(position, Integral) and not isinstance(position, bool)
    if not (is_integer and 0 <= position < n_unlabeled):
        raise ValueError(
            f"{name} must contain positions in unlabeled, from 0 to {n_unlabeled - 1:,}; got "
            f"{position!r:.40}."
        )
    return int(position)


def _align_column(answers: pd.Series, unlabeled: Any, n_unlabeled: int) -> pd.Series:
    """Index ``answers`` by position, matching its labels to those of a Series ``unlabeled``."""
    if not isinstance(unlabeled, pd.Series):
        if len(answers) == n_unlabeled and not answers.index.equals(pd.RangeIndex(n_unlabeled)):
            raise ValueError(
                f"answers is a Series whose index starts with {answers.index[:3].tolist()}, but "
                f"unlabeled is a {type(unlabeled).__name__}, which has no index to align it with. "
                "Pass unlabeled as a Series, or answers as a dict by position."
            )
        return answers
    if answers.index.equals(unlabeled.index):
        return answers.reset_index(drop=True)
    if not unlabeled.index.is_unique:
        label = unlabeled.index[unlabeled.index.duplicated()][0]
        raise ValueError(
            f"answers cannot be aligned with unlabeled, whose index repeats the label {label!r}."
        )
    positions = unlabeled.index.get_indexer(answers.index)
    if (positions < 0).any():
        raise ValueError(
            "The index of answers must be a subset of the index of unlabeled; got the label "
            f"{answers.index[positions < 0].tolist()[0]!r}."
        )
    return answers.set_axis(positions)
