"""MLEL: multi-level example based learning (Liu 2011, Algorithm 1)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.checks import check_choice, check_range
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.core.matrices import count_column_nonzeros
from pu_lib.core.sparse_indexing import drop_empty_columns
from pu_lib.methods import positive_features as word_measures
from pu_lib.methods.levels import (
    GP,
    LEVEL_LABELS,
    LEVELS,
    PN,
    PP,
    RN,
    SN,
    assign_levels,
    degree_matrix,
    level_costs,
)
from pu_lib.methods.one_dnf import select_one_dnf_features
from pu_lib.methods.penalty_search import PENALTY_GRID, Objective, Points, coordinate_search
from pu_lib.methods.searching import SearchingSVM
from pu_lib.selection import VALIDATION_FRACTION, CostSearch
from pu_lib.svm.solver import fit_svm
from pu_lib.weighting import Documents

PARAMETER_CHOICES = {
    "features": ("mlel", "1-dnf", "pnlh"),
    "frequency": ("raw", "relative"),
    "average_over": ("positives", "vocabulary"),
    "feature_weight": ("degree", "one"),
    "potential_positives": ("weighted", "unweighted", "discarded"),
    "potential_negatives": ("weighted", "discarded"),
}


class LevelAssignment(NamedTuple):
    """Positive features, degrees and levels, from lines 1 and 2 of Algorithm 1."""

    features: Mask
    word_degrees: NDArray[np.float64]
    document_degrees: NDArray[np.float64]
    levels: NDArray[np.intp]


class _WordStatistics(NamedTuple):
    """Each word's document frequency in P and in U, its Specialty and its Popularity."""

    positive_frequency: NDArray[np.int32]
    unlabeled_frequency: NDArray[np.int32]
    specialty: NDArray[np.float64]
    popularity: NDArray[np.float64]


class MLEL(SearchingSVM):
    """Multi-level example based learning: an SVM with one slack cost per level (Liu 2011).

    The unlabeled documents are partitioned into four levels, and P is the fifth. The five penalties
    are selected from 2⁻⁷ … 2⁵ by r²/Pr[f=1] on a validation set, which is excluded from feature
    selection and level assignment during the search. The whole model is then refitted on all
    documents. See :doc:`/book/methods/positive_features` and :doc:`/book/methods/levels`.

    If the refit classifies nothing as positive, the next best candidate is used. ``fit`` issues a
    :class:`~pu_lib.DegenerateFitWarning` if the recall on the validation set is low.

    Parameters
    ----------
    penalties : mapping of str to float, default=None
        Penalty for each of ``"GP"``, ``"PP"``, ``"SN"``, ``"RN"`` and ``"PN"``. A penalty of 0
        excludes the level. If None, the penalties are searched.
    features : {"mlel", "1-dnf", "pnlh"}, default="mlel"
        Selection method for the positive features: that of the paper, of System A or of System B.
    frequency : {"raw", "relative"}, default="raw"
        Type of word frequency in Specialty.
    average_over : {"positives", "vocabulary"}, default="positives"
        Words over which the selection thresholds are averaged: those that occur in P, or those that
        occur in P or U.
    feature_weight : {"degree", "one"}, default="degree"
        Weight of a positive feature in PDdoc: its PDword, or 1.
    potential_positives : {"weighted", "unweighted", "discarded"}, default="weighted"
        Whether PP has its own penalty, has the penalty of GP, or is excluded (Figure 2).
    potential_negatives : {"weighted", "discarded"}, default="weighted"
        Whether PN has its own penalty or is excluded (Figure 3).
    ordered : bool, default=False
        Whether to search only penalties with GP ≥ PP and SN ≥ RN ≥ PN.
    validation_share : float, default=0.3
        Fraction of P, and of U, that is held out for the search.
    random_state : int, RandomState instance or None, default=0
        Controls the validation split.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.

    Attributes
    ----------
    levels_ : ndarray of str of shape (n_documents,)
        ``"GP"``, ``"PP"``, ``"SN"``, ``"RN"`` or ``"PN"``. If there is no positive feature, all of
        U is SN and the model is a Biased-SVM.
    positive_features_ : ndarray of bool of shape (n_words,)
        Mask of the positive features, PF.
    word_degrees_ : ndarray of shape (n_words,)
        PDword.
    document_degrees_ : ndarray of shape (n_documents,)
        PDdoc.
    best_params_ : dict
        Penalty of each level.
    history_ : DataFrame
        Penalties and validation ``score`` of each candidate, in the order of evaluation.

    Examples
    --------
    >>> counts = [[2, 1, 0], [2, 0, 1], [2, 0, 0], [0, 2, 1], [0, 0, 2], [0, 1, 2]]
    >>> penalties = {"GP": 4, "PP": 1, "SN": 1, "RN": 1, "PN": 0.25}
    >>> MLEL(penalties).fit(counts, [1, 1, 0, 0, 0, 0]).levels_.tolist()
    ['GP', 'GP', 'PP', 'SN', 'SN', 'SN']
    """

    def __init__(
        self,
        penalties: Mapping[str, float] | None = None,
        *,
        features: str = "mlel",
        frequency: str = "raw",
        average_over: str = "positives",
        feature_weight: str = "degree",
        potential_positives: str = "weighted",
        potential_negatives: str = "weighted",
        ordered: bool = False,
        validation_share: float = VALIDATION_FRACTION,
        random_state: Any = 0,
        pos_label: Any = None,
    ) -> None:
        self.penalties = penalties
        self.features = features
        self.frequency = frequency
        self.average_over = average_over
        self.feature_weight = feature_weight
        self.potential_positives = potential_positives
        self.potential_negatives = potential_negatives
        self.ordered = ordered
        self.validation_share = validation_share
        self.random_state = random_state
        self.pos_label = pos_label

    def grade(self, counts: sparse.csr_array | Documents, labelled: Mask) -> LevelAssignment:
        """Select the positive features, and compute the degree and level of each document.

        Parameters
        ----------
        counts : sparse array of shape (n_documents, n_words), or Documents
            Word counts.
        labelled : ndarray of bool of shape (n_documents,)
            Mask of the labelled positives, P. The other documents are the unlabeled set, U.

        Returns
        -------
        features : ndarray of bool of shape (n_words,)
            Mask of the positive features. The four values are returned as a named tuple.
        word_degrees : ndarray of shape (n_words,)
            PDword.
        document_degrees : ndarray of shape (n_documents,)
            PDdoc.
        levels : ndarray of int of shape (n_documents,)
            Indices into ``LEVELS``.
        """
        documents = counts if isinstance(counts, Documents) else Documents(counts)
        occurs, compact = documents.derived(_make_compact_documents)
        assignment = self._assign_levels(compact, labelled, np.ones(len(labelled), dtype=bool))
        features, word_degrees = np.zeros_like(occurs), np.zeros(len(occurs))
        features[occurs], word_degrees[occurs] = assignment.features, assignment.word_degrees
        return assignment._replace(features=features, word_degrees=word_degrees)

    def cost_groups(self, documents: Documents, labelled: Mask, used: Mask) -> NDArray[np.intp]:
        """Return the level of each ``used`` document, computed from those documents only."""
        _, compact = documents.derived(_make_compact_documents)
        levels = np.zeros(len(labelled), dtype=np.intp)
        levels[used] = self._assign_levels(compact, labelled, used).levels
        return levels

    def _assign_levels(self, documents: Documents, labelled: Mask, used: Mask) -> LevelAssignment:
        """Compute the level assignment of ``documents.counts[used]``, avoiding row copies."""
        masks = (used & labelled).tobytes(), (used & ~labelled).tobytes()
        statistics = documents.derived(_compute_word_statistics, *masks, self.frequency)
        word_degrees = self._compute_word_degrees(statistics.specialty, statistics.popularity)
        features = self._select_features(statistics, word_degrees, labelled[used])
        weights = word_degrees if self.feature_weight == "degree" else np.ones(len(features))
        degrees = (documents.derived(degree_matrix)[:, features] @ weights[features])[used]
        return LevelAssignment(
            features, word_degrees, degrees, assign_levels(degrees, labelled[used])
        )

    def _select_features(
        self, statistics: _WordStatistics, word_degrees: NDArray, labelled: Mask
    ) -> Mask:
        positive_frequency, unlabeled_frequency, specialty, popularity = statistics
        if self.features == "1-dnf":
            return select_one_dnf_features(positive_frequency, unlabeled_frequency, labelled)
        if self.features == "pnlh":
            return word_measures.select_pnlh_features(positive_frequency, unlabeled_frequency)
        reference_words = positive_frequency > 0
        if self.average_over == "vocabulary":
            reference_words |= unlabeled_frequency > 0
        features = word_measures.positive_features(specialty, popularity, reference_words)
        # Redundant for the sum, but not if a subclass overrides _compute_word_degrees.
        return features & word_measures.above_mean(word_degrees, reference_words)

    def _compute_word_degrees(self, specialty: NDArray, popularity: NDArray) -> NDArray[np.float64]:
        """Compute PDword (equation 5). A subclass can override this to use another formula."""
        return word_measures.word_degree(specialty, popularity)

    def _fit_hyperplane(
        self, documents: Documents, labelled: Mask, search: CostSearch | None = None
    ) -> Hyperplane:
        for name, choices in PARAMETER_CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        assignment = self.grade(documents, labelled)
        self.history_ = pd.DataFrame(columns=[*LEVELS, "score"])
        self._y_pred_positives = None
        if self.penalties is None:
            search = search or self.validation_search(documents, labelled)
            penalties, model = self._search_and_refit(
                documents, labelled, assignment.levels, search
            )
        else:
            penalties = self._constrain_penalties(_validate_penalties(self.penalties))
            model = _fit_level_svm(documents, assignment.levels, penalties)
        self.positive_features_, self.word_degrees_ = assignment.features, assignment.word_degrees
        self.document_degrees_ = assignment.document_degrees
        self.levels_ = np.array(LEVELS)[assignment.levels]
        self.best_params_ = dict(zip(LEVELS, penalties.tolist(), strict=True))
        self.weighting_ = documents.tfidf
        return model

    def _search_and_refit(
        self, documents: Documents, labelled: Mask, levels: NDArray[np.intp], search: CostSearch
    ) -> tuple[NDArray[np.float64], Hyperplane]:
        """Return the selected penalties, and the SVM fitted with them on all documents."""
        best_penalties = self._select_penalties(search)
        history = self.history_.drop_duplicates(list(LEVELS), keep="last").to_numpy()
        candidates, scores = history[:, :-1], history[:, -1]
        index, model = self._refit_best_candidate(
            lambda index: _fit_level_svm(documents, levels, candidates[index]),
            documents.vectors,
            labelled,
            best_index=int((candidates == best_penalties).all(axis=1).argmax()),
            scores=scores,
            y_pred_positives=search.get_positive_predictions(LEVEL_LABELS * candidates),
        )
        return candidates[index], model

    def _select_penalties(self, search: CostSearch) -> NDArray[np.float64]:
        history = []

        def score_points(points: Points) -> NDArray[np.float64]:
            penalties = self._constrain_penalties(np.take(PENALTY_GRID, points))
            scores = search.scores(LEVEL_LABELS * penalties)
            history.append(np.column_stack([penalties, scores]))
            return scores

        free_levels = [PN, PP, RN, GP, SN]
        if self.potential_positives != "weighted":
            free_levels.remove(PP)
        if self.potential_negatives != "weighted":
            free_levels.remove(PN)
        best_point = self._search_penalties(score_points, free_levels)
        self.history_ = pd.DataFrame(np.vstack(history), columns=self.history_.columns)
        return self._constrain_penalties(np.take(PENALTY_GRID, best_point))

    def _search_penalties(self, objective: Objective, free_levels: list[int]) -> Points:
        return coordinate_search(objective, free_levels, self.ordered)

    def _constrain_penalties(self, penalties: NDArray[np.float64]) -> NDArray[np.float64]:
        """Apply ``potential_positives`` and ``potential_negatives`` to ``penalties`` in place."""
        if self.potential_positives == "unweighted":
            penalties[..., PP] = penalties[..., GP]
        if self.potential_positives == "discarded":
            penalties[..., PP] = 0
        if self.potential_negatives == "discarded":
            penalties[..., PN] = 0
        return penalties


def _make_compact_documents(counts: sparse.csr_array) -> tuple[Mask, Documents]:
    """Return the mask of the words that occur, and the documents with only those columns.

    Word statistics are dense arrays, and most columns of hashed features are empty.
    """
    occurs = count_column_nonzeros(counts) > 0
    return occurs, Documents(drop_empty_columns(counts, np.flatnonzero(occurs)))


def _compute_word_statistics(
    counts: sparse.csr_array, positive_mask: bytes, unlabeled_mask: bytes, frequency: str
) -> _WordStatistics:
    """Compute the statistics of P and U, whose masks are bytes so that they can be a cache key."""
    positives = counts[np.frombuffer(positive_mask, bool)]
    unlabeled_weights = np.frombuffer(unlabeled_mask, bool).astype(np.float64)
    # Specialty depends only on the word totals of U, so they are passed as a single row.
    unlabeled_totals = (counts.T @ unlabeled_weights)[None, :]
    other_rows = counts[unlabeled_weights == 0]
    return _WordStatistics(
        positive_frequency=count_column_nonzeros(positives),
        unlabeled_frequency=count_column_nonzeros(counts) - count_column_nonzeros(other_rows),
        specialty=word_measures.specialty(positives, unlabeled_totals, frequency),
        popularity=word_measures.popularity(positives),
    )


def _fit_level_svm(documents: Documents, levels: NDArray, penalties: NDArray) -> Hyperplane:
    return fit_svm(documents.packed, level_costs(levels, penalties) * documents.sample_weight)


def _validate_penalties(penalties: Mapping[str, float]) -> NDArray[np.float64]:
    if not isinstance(penalties, Mapping) or set(penalties) != set(LEVELS):
        raise ValueError(
            f"penalties must map each of {list(LEVELS)} to a number; got {penalties!r}."
        )
    for level, penalty in penalties.items():
        if penalty != 0 or level == "GP":
            check_range(f"penalties[{level!r}]", penalty)
    return np.array([penalties[level] for level in LEVELS], dtype=np.float64)
