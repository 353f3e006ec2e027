"""The training loop of ``PUClassifier``: fit scorers, calibrate their scores, and relabel.

The loop trains 16 *fold models* at once, and each array has one column per fold model. A fold model
is never trained on its own fold, so its scores on that fold are held out.
:doc:`/book/practice/pu_classifier` gives the formula of each step.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.special import expit, softmax
from sklearn.utils import check_random_state

from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.core.matrices import Matrix, count_column_nonzeros
from pu_lib.core.parallel import make_batches, parallel_map, run_concurrently
from pu_lib.methods.label_model import FloatArray, LabelModel, fit_label_model
from pu_lib.svm.products import compute_column_sums, compute_row_scores
from pu_lib.svm.solver import Solver

N_FOLDS = 16  # One fold per SIMD lane of the solver.
# Duality gap per SVM. Averaging the folds reduces their optimization error. It is a heuristic,
# with no recorded measurement.
TOLERANCE = 0.03

# Tuned constants. They were selected together on DEVELOPMENT_TOPICS (see
# pu_lib/experiments/pu_classifier_runs.py) and four systematic reviews, and are evaluated in
# book/practice/results.py. No per-constant measurement is recorded, but the experiment
# "pu-classifier-parts" measures the effect of removing scorers from BLEND_WEIGHTS.

# SVM slack cost of a document whose class is certain, before class balancing.
SVM_COST = 2.0
# The `balance` of `soft_costs` from the second round on. The first round uses 1.
BALANCE_EXPONENT = 0.5
# Additive smoothing of the word totals in `word_log_ratios`.
SMOOTHING = 0.05
# Ridge term of `Discriminant`, as a fraction of the mean eigenvalue of the covariance.
SHRINKAGE = 0.25
# Before relabelling, the odds are multiplied by the class prior to this power. This limits drift
# into related topics, of which a rare class has more than a common one.
PRIOR_EXPONENT = 0.55
# Inverse temperature of the softmax over candidate blends in `average_blend`.
RANK_EXPONENT = 8.0
# Candidate weights of each scorer, applied to its standardized scores.
BLEND_WEIGHTS = {
    "discriminative": (1,),
    "generative": (0.2, 0.6, 1.4),
    "keywords": (0, 0.4, 1.2),
    "centroid": (0.3, 2, 8),
    "first round": (0.5,),
}
# Number of positives above which the weights of "centroid" and "first round" decay.
DECAY_START_COUNT = 20

WeightFunction = Callable[[Matrix, FloatArray, FloatArray], FloatArray]
BlendWeights = Mapping[str, Sequence[float]]


class Round(NamedTuple):
    """Result of one relabelling round.

    Attributes
    ----------
    model : Hyperplane
        Mean of the fold models.
    scores : ndarray of shape (n_documents,)
        Held-out score of each document.
    curve : LabelModel
        Calibration curve fitted to ``scores``.
    blend : dict of str to float
        Weight of each scorer, applied to its standardized held-out scores.
    folds : ndarray of int of shape (n_documents,)
        Fold index of each document.
    weights : ndarray of shape (n_features, n_folds)
        Feature weights of each fold model.
    intercepts : ndarray of shape (n_folds,)
        Intercept of each fold model.
    """

    model: Hyperplane
    scores: FloatArray
    curve: LabelModel
    blend: dict[str, float]
    folds: NDArray[np.intp]
    weights: FloatArray
    intercepts: FloatArray


def deal_folds(labelled: Mask, random_state: Any) -> NDArray[np.intp]:
    """Assign the documents to 16 shuffled folds, stratified by ``labelled``.

    With at most 8 labelled positives, each gets its own fold, so that the unlabeled documents are
    scored by models trained on all of P.

    Parameters
    ----------
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    random_state : int, RandomState instance or None
        Controls the shuffling.

    Returns
    -------
    ndarray of int of shape (n_documents,)
        Fold index of each document.
    """
    order = check_random_state(random_state).permutation(len(labelled))
    ranks = np.empty_like(order)
    ranks[order[np.argsort(~labelled[order], kind="stable")]] = np.arange(len(order))
    n_reserved = labelled.sum() if labelled.sum() <= N_FOLDS // 2 else 0
    return np.where(ranks < n_reserved, ranks, n_reserved + ranks % (N_FOLDS - n_reserved))


def soft_costs(positive: FloatArray, negative: FloatArray, balance: float) -> FloatArray:
    """Convert soft labels to signed SVM costs.

    Parameters
    ----------
    positive, negative : ndarray of shape (n_documents, n_folds)
        Membership of each document in each class, per fold. Both are 0 for a held-out document.
    balance : float
        Exponent of the class balancing factor. At 1 the negatives are scaled to the total cost of
        the positives, and at 0 they are not scaled.

    Returns
    -------
    ndarray of shape (n_documents, n_folds)
        Costs, signed by the more probable class, and 0 where both classes are equally probable.

    Examples
    --------
    >>> probability = np.array([1, 0.5, 0.25, 0])
    >>> soft_costs(probability, 1 - probability, balance=0)
    array([ 2.,  0., -1., -2.])
    """
    # Computed in place, because each array has N_FOLDS values per document.
    costs = np.subtract(positive, negative, dtype=np.result_type(positive, negative, 1.0))
    negative_costs = np.minimum(costs, 0)
    costs -= negative_costs
    negative_costs *= (costs.sum(axis=0) / np.maximum(-negative_costs.sum(axis=0), 1)) ** balance
    costs += negative_costs
    costs *= SVM_COST
    return costs


def word_log_ratios(positive_words: FloatArray, negative_words: FloatArray) -> FloatArray:
    """Compute the naive Bayes weights log Pr[w|+]/Pr[w|−] from word totals.

    The minority class gets less smoothing. With equal smoothing, every rare word would favor that
    class.

    Parameters
    ----------
    positive_words, negative_words : ndarray of shape (n_words, n_folds)
        Total of each word in each class.

    Returns
    -------
    ndarray of shape (n_words, n_folds)
        Log-ratio of each word in each fold model.
    """
    ones = np.ones(
        len(positive_words), positive_words.dtype
    )  # `ones @ A` is faster than A.sum(axis=0)
    odds = (ones @ positive_words + SMOOTHING) / (ones @ negative_words + SMOOTHING)
    sqrt_odds = np.sqrt(odds)
    ratios = np.empty(positive_words.shape, odds.dtype)
    for rows in make_batches(len(ratios), N_FOLDS):
        numerators = positive_words[rows] / sqrt_odds + SMOOTHING
        np.log(numerators / (negative_words[rows] * sqrt_odds + SMOOTHING), out=ratios[rows])
    return ratios


def naive_bayes(vectors: Matrix, positive: FloatArray, negative: FloatArray) -> FloatArray:
    """Compute the naive Bayes weights of each fold model from soft labels.

    Parameters
    ----------
    vectors : {ndarray, sparse array} of shape (n_documents, n_features)
        Training vectors.
    positive, negative : ndarray of shape (n_documents, n_folds)
        Membership of each document in each class, per fold. Both are 0 for a held-out document.

    Returns
    -------
    ndarray of shape (n_features, n_folds)
        Feature weights of each fold model.
    """
    return word_log_ratios(
        compute_column_sums(vectors, positive), compute_column_sums(vectors, negative)
    )


def rare_word_bayes(vectors: Any, positive: FloatArray, negative: FloatArray) -> FloatArray:
    """Compute the generative scorer for words: naive Bayes weights times the squared idf.

    The idf factor emphasizes rare words, to which the SVM assigns little weight.

    Parameters
    ----------
    vectors : sparse array of shape (n_documents, n_features)
        Training vectors.
    positive, negative : ndarray of shape (n_documents, n_folds)
        Membership of each document in each class, per fold. Both are 0 for a held-out document.

    Returns
    -------
    ndarray of shape (n_features, n_folds)
        Feature weights of each fold model.
    """
    idf = np.log(vectors.shape[0] / np.maximum(count_column_nonzeros(vectors), 1), dtype=np.float32)
    return naive_bayes(vectors, positive, negative) * idf[:, None] ** 2


def mean_difference(vectors: Matrix, positive: FloatArray, negative: FloatArray) -> FloatArray:
    """Compute the generative scorer for vectors: the difference of the class means (Rocchio).

    Parameters
    ----------
    vectors : {ndarray, sparse array} of shape (n_documents, n_features)
        Training vectors.
    positive, negative : ndarray of shape (n_documents, n_folds)
        Membership of each document in each class, per fold. Both are 0 for a held-out document.

    Returns
    -------
    ndarray of shape (n_features, n_folds)
        Feature weights of each fold model.
    """
    n_positive, n_negative = positive.sum(axis=0), negative.sum(axis=0)
    row_weights = positive / np.maximum(n_positive, 1) - negative / np.maximum(n_negative, 1)
    return compute_column_sums(vectors, row_weights)


class SoftSVM(Solver):
    """Discriminative scorer for sparse vectors: one SVM per fold, with :func:`soft_costs`.

    Parameters
    ----------
    vectors : sparse array of shape (n_documents, n_features)
        Training vectors.
    known_negative : ndarray of bool of shape (n_documents,)
        Mask of the known negatives, whose costs are balanced separately.
    """

    def __init__(self, vectors: sparse.csr_array, known_negative: Mask) -> None:
        super().__init__(vectors, N_FOLDS, TOLERANCE)
        self.known_negative = known_negative
        self.matrix.X = vectors  # releases the float64 copy made by the solver

    def fit_weights(self, positive: FloatArray, negative: FloatArray, balance: float) -> FloatArray:
        """Solve the SVMs, and return their weights, of shape (n_features, n_folds)."""
        costs = soft_costs(positive, negative, balance)
        if self.known_negative.any():
            # Balance the known negatives separately, or the many unlabeled rows would dominate.
            separate_costs = soft_costs(positive, negative * self.known_negative[:, None], balance)
            costs[self.known_negative] = np.maximum(separate_costs[self.known_negative], -SVM_COST)
        self.solve(costs)
        # Equivalent to `Solver.hyperplane`, vectorized over the folds.
        matrix, state = self.matrix, self._state
        private_rows = np.flatnonzero(matrix.rows.private)
        weights = matrix.X[private_rows].astype(np.float32, copy=False).T @ state.dual[private_rows]
        weights[matrix.shared] = state.weights[: len(matrix.shared)]
        return weights


class Discriminant:
    """Discriminative scorer for dense vectors: (Σ + λI)⁻¹ times the difference of the class means.

    Σ does not depend on the labels, so it is factorized once for all folds and rounds.

    Parameters
    ----------
    vectors : ndarray of shape (n_documents, n_features)
        Training vectors, centered at 0.
    """

    def __init__(self, vectors: NDArray) -> None:
        scatter = (vectors.T @ vectors).astype(np.float64)
        ridge = SHRINKAGE * np.trace(scatter) / len(scatter) or 1.0
        self.factor = linalg.cho_factor(scatter + ridge * np.eye(len(scatter)))
        self.vectors = vectors

    def fit_weights(self, positive: FloatArray, negative: FloatArray, balance: float) -> FloatArray:
        """Return the weights of each fold model. Class means need no ``balance``; it is ignored."""
        difference = mean_difference(self.vectors, positive, negative)
        return linalg.cho_solve(self.factor, difference).astype(np.float32)

    def self_influence(self) -> FloatArray:
        """Return the contribution of each document to its own score, approximated as 0.

        One document has a negligible effect on a class mean, unlike a support vector on an SVM.

        Returns
        -------
        ndarray of shape (1,)
            Zero, which broadcasts against the scores.
        """
        return np.zeros(1, np.float32)


def centre(scores: FloatArray) -> float:
    """Center each column of ``scores`` at 0, in place.

    Holding out a positive slightly lowers all scores of that fold model. Without centering, this
    offset would bias the scores of its fold.

    Parameters
    ----------
    scores : ndarray of shape (n_documents, n_folds)
        Scores of each fold model. They are overwritten.

    Returns
    -------
    float
        Mean of the subtracted column means.
    """
    means = scores.mean(axis=0, dtype=np.float64)
    scores -= means.astype(scores.dtype)
    return float(means.mean())


def candidate_blends(shares: BlendWeights, n_examples: int) -> FloatArray:
    """Enumerate all combinations of the scorer weights in ``shares``.

    The "centroid" and "first round" scorers regularize the model toward the labelled positives,
    which is less useful for large P. Above 20 positives, their weights decay as 1/n².

    Parameters
    ----------
    shares : mapping of str to sequence of float
        Candidate weights of each scorer.
    n_examples : int
        Number of known positives, n.

    Returns
    -------
    ndarray of shape (n_candidates, n_scorers)
        One candidate blend per row.
    """
    blends = np.array(list(product(*shares.values())), dtype=np.float32)
    is_decayed = np.isin(list(shares), ["centroid", "first round"])
    blends[:, is_decayed] *= min(DECAY_START_COUNT / n_examples, 1) ** 2
    return blends


def average_blend(
    candidates: FloatArray, scores: FloatArray, labelled: Mask, n_positive: float
) -> FloatArray:
    """Average the candidate blends, weighted by how high each ranks the labelled positives.

    Parameters
    ----------
    candidates : ndarray of shape (n_candidates, n_scorers)
        Candidate blends.
    scores : ndarray of shape (n_scorers, n_documents)
        Held-out scores of each scorer.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    n_positive : float
        Estimated number of positives. It is added to each rank, so that the order among the top
        documents, which are all positive, has little effect.

    Returns
    -------
    ndarray of shape (n_scorers,)
        Weighted mean of the candidates, each scaled to scores of unit variance.
    """

    def compute_log_weight_and_std(blend: FloatArray) -> tuple[float, float]:
        blended_scores = blend @ scores
        ranks = len(blended_scores) - np.searchsorted(
            np.sort(blended_scores), blended_scores[labelled]
        )
        return -RANK_EXPONENT * np.log(ranks + n_positive).sum(), blended_scores.std() or 1.0

    log_weights, stds = zip(
        *parallel_map(compute_log_weight_and_std, list(candidates)), strict=True
    )
    return (softmax(log_weights) / stds @ candidates).astype(np.float32)


def relabelled(scores: FloatArray, curve: LabelModel, share_positive: float) -> FloatArray:
    """Convert the scores of unlabeled documents to soft labels, in place.

    Parameters
    ----------
    scores : ndarray of shape (n_documents, n_folds)
        Scores of each fold model. They are overwritten.
    curve : LabelModel
        Calibration curve.
    share_positive : float
        Estimated class prior.

    Returns
    -------
    ndarray of shape (n_documents, n_folds)
        The array ``scores``, which now contains the memberships of the positive class.
    """
    shift = PRIOR_EXPONENT * float(np.log(share_positive))

    def relabel_batch(rows: slice) -> None:
        scores[rows] = expit(curve.hidden_log_odds(scores[rows]) + shift)

    parallel_map(relabel_batch, make_batches(*scores.shape))
    return scores


class _Scorer(NamedTuple):
    """Linear scorer per fold, with the ``scale`` that standardizes its held-out scores."""

    weights: FloatArray
    held_out_scores: FloatArray
    scale: float


class _FoldScaler:
    """Standardizer of held-out scores, for fixed ``vectors`` and ``folds``."""

    def __init__(self, vectors: Matrix, folds: NDArray[np.intp]) -> None:
        self.vectors, self.folds = vectors, folds
        self.mean_vector = np.full(len(folds), 1 / len(folds), np.float32) @ vectors

    def standardize_scorer(self, weights: FloatArray) -> _Scorer:
        """Compute the held-out scores of ``weights``, centered per fold model, at unit variance."""
        scores = compute_row_scores(self.vectors, weights)[np.arange(len(self.folds)), self.folds]
        rounding_error = 1e-4 * np.abs(scores).max()
        scores -= (self.mean_vector @ weights)[self.folds]
        scale = 1 / float(scores.std()) if scores.std() > rounding_error else 0.0
        return _Scorer(weights, scale * scores, scale)


def _blend_scorers(scorers: Mapping[str, _Scorer], blend: Mapping[str, float]) -> FloatArray:
    """Return the feature weights of the sum of the standardized ``scorers`` times ``blend``."""
    weights = np.zeros_like(scorers["centroid"].weights)

    def blend_batch(rows: slice) -> None:
        for name, weight in blend.items():
            weights[rows] += weight * scorers[name].scale * scorers[name].weights[rows]

    parallel_map(blend_batch, make_batches(*weights.shape))
    return weights


def relabelling_rounds(
    vectors: Matrix,
    labelled: Mask,
    generative: WeightFunction,
    random_state: Any,
    *,
    known: NDArray | None = None,
    prior: float | None = None,
    shares: BlendWeights = BLEND_WEIGHTS,
) -> Iterator[Round]:
    """Generate relabelling rounds indefinitely. The first round treats all of U as negative.

    Parameters
    ----------
    vectors : {ndarray, sparse array} of shape (n_documents, n_features)
        Training vectors. Dense vectors must be centered, and use :class:`Discriminant`. Sparse
        vectors use :class:`SoftSVM`.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    generative : callable
        Generative scorer, such as :func:`rare_word_bayes` or :func:`mean_difference`.
    random_state : int, RandomState instance or None
        Controls the fold assignment.
    known : ndarray of shape (n_documents,), default=None
        1 or -1 for an unlabeled document of known class, and 0 otherwise.
    prior : float, default=None
        Fraction of positives among all documents, if known.
    shares : mapping of str to sequence of float, default=BLEND_WEIGHTS
        Candidate weights of each scorer.

    Yields
    ------
    Round
        Result of each round.
    """
    known = np.zeros(len(labelled)) if known is None else known
    is_positive, is_known = (labelled | (known > 0))[:, None], labelled | (known != 0)
    folds = deal_folds(labelled, random_state)
    train_mask = (folds[:, None] != np.arange(N_FOLDS)).astype(np.float32)
    if labelled.sum() == 1:
        train_mask[labelled] = 1  # a single positive cannot be held out
    positive, n_positive = train_mask * is_positive, float(is_positive.sum())
    candidates = candidate_blends(shares, int(n_positive))

    def make_learner() -> Discriminant | SoftSVM:
        is_dense = isinstance(vectors, np.ndarray)
        return Discriminant(vectors) if is_dense else SoftSVM(vectors, known < 0)

    def fit_centroid() -> tuple[_FoldScaler, dict[str, _Scorer]]:
        scaler, indices = _FoldScaler(vectors, folds), np.flatnonzero(is_positive)
        centroid = vectors[indices].T @ (positive[indices] / positive.sum(axis=0))
        return scaler, {"centroid": scaler.standardize_scorer(centroid)}

    learner, centroid_fit = run_concurrently(make_learner, fit_centroid)
    scaler, scorers = centroid_fit
    for round_number in count(1):
        negative, balance = train_mask - positive, 1.0 if round_number == 1 else BALANCE_EXPONENT
        weight_functions = {
            "discriminative": partial(learner.fit_weights, positive, negative, balance)
        }
        if "generative" in shares:
            weight_functions["generative"] = partial(generative, vectors, positive, negative)
        fitted_scorers = parallel_map(
            lambda function: scaler.standardize_scorer(function()), list(weight_functions.values())
        )
        scorers.update(zip(weight_functions, fitted_scorers, strict=True))
        scorers.setdefault("first round", scorers["discriminative"])
        if "keywords" in shares:
            svm_weights = scorers["discriminative"].weights
            scorers["keywords"] = scaler.standardize_scorer(svm_weights * np.abs(svm_weights))

        held_out_scores = np.array([scorers[name].held_out_scores for name in shares])
        mean_blend = average_blend(candidates, held_out_scores, labelled, n_positive)
        blend = dict(zip(shares, mean_blend.tolist(), strict=True))
        weights = _blend_scorers(scorers, blend)
        intercepts, scores = (
            -scaler.mean_vector @ weights,
            (mean_blend @ held_out_scores).astype(np.float64),
        )
        model = Hyperplane(weights @ np.full(N_FOLDS, 1 / N_FOLDS), float(intercepts.mean()))
        curve = fit_label_model(scores, labelled, prior)
        yield Round(model, scores, curve, blend, folds, weights, intercepts)

        # Each fold model relabels with its own scores. Those of another would leak held-out labels.
        discriminative_scale = blend["discriminative"] * scorers["discriminative"].scale
        all_scores = compute_row_scores(vectors, weights)
        centre(all_scores)
        all_scores -= discriminative_scale * learner.self_influence()
        estimated_prior = float(expit(curve.log_odds(scores)).mean())
        positive = relabelled(all_scores, curve, estimated_prior)
        positive[is_known] = is_positive[is_known]
        positive *= train_mask
        n_positive = estimated_prior * len(scores)
