"""Construction of the DataFrame that `find` returns, from per-document results."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pu_lib.core.labels import Mask
from pu_lib.preprocessing.corpus import PreprocessedCorpus
from pu_lib.ranking.feedback import Feedback
from pu_lib.ranking.model import Model
from pu_lib.ranking.scoring import Floats


def build_table(
    corpus: PreprocessedCorpus,
    model: Model,
    feedback: Feedback,
    answers: Mapping[int, bool],
    *,
    scores: Floats,
    is_sampled: Mask,
    top_words: NDArray[np.object_],
) -> pd.DataFrame:
    """Return one row per unlabeled text: known positives first and known negatives last.

    ``scores``, ``is_sampled`` and ``top_words`` have one entry per document of ``corpus``.
    """
    rows = corpus.unlabeled
    indices, is_empty, is_duplicate = rows.document_indices, rows.is_empty, rows.is_duplicate
    is_labelled = rows.expand_to_row_mask(corpus.is_positive)
    is_rejected = rows.expand_to_row_mask(corpus.is_rejected)
    is_positive = is_labelled | rows.expand_to_row_mask(feedback.is_positive)
    is_negative = is_rejected | rows.expand_to_row_mask(feedback.is_negative)
    # A row's own answer overrides the label of its document.
    is_positive[list(answers)] = list(answers.values())
    is_negative[list(answers)] = [not answer for answer in answers.values()]

    columns = model.compute_columns(scores[indices], is_empty)
    row_scores = columns["score"]
    for name, *known_values in [
        ("score", row_scores.max(), row_scores.min()),
        ("probability", 1.0, 0.0),
        ("positive", True, False),
    ]:
        if name in columns:
            columns[name] = np.select([is_positive, is_negative], known_values, columns[name])
    columns["ask"] = rows.expand_to_row_mask(is_sampled) & ~is_duplicate
    columns["words"] = np.where(is_empty, "", top_words[indices])
    notes = {
        "empty": is_empty,
        "known": is_labelled,
        "rejected": is_rejected,
        "duplicate": is_duplicate,
    }
    note_indices = np.select(list(notes.values()), list(range(len(notes))), default=-1)
    columns["note"] = np.array([*notes, ""], dtype=object)[note_indices]

    priority = np.select([is_negative, is_labelled, is_positive], [3, 0, 1], default=2)
    order = np.lexsort([is_duplicate, indices, is_empty, -row_scores, priority])
    sorted_columns = {name: column[order] for name, column in columns.items()}
    return pd.DataFrame(sorted_columns, pd.Index(order, name="position"))


def describe_inputs(corpus: PreprocessedCorpus, feedback: Feedback) -> dict[str, Any]:
    """Return the ``attrs`` entries with the input counts and the preprocessing messages."""
    n_used = int(corpus.is_positive.sum()) + corpus.n_merged_positives
    n_empty = int(corpus.positives.is_empty.sum())
    return {
        "unread": feedback.n_unanswered,
        "answered": len(feedback.labels),
        "found": int(feedback.labels.sum()),
        "positives_used": n_used,
        "positives_empty": n_empty,
        "positives_duplicate": len(corpus.positives.document_indices) - n_used - n_empty,
        "remarks": tuple(report.format_message() for report in corpus.reports),
    }
