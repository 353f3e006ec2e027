"""``PUClassifier``, the recommended method. It is original to this project."""

from collections.abc import Callable
from itertools import islice
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import expit
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pu_lib.base import PUEstimator
from pu_lib.core.checks import check_choice, check_mask, check_range
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask, split_labels
from pu_lib.core.matrices import Matrix, check_max_value, convert_to_csr
from pu_lib.core.parallel import limit_threads
from pu_lib.core.sparse_indexing import gather_rows
from pu_lib.core.top_k import find_top_k_columns
from pu_lib.methods.distinct_rows import CopyGroups, copy_groups, distinct_rows
from pu_lib.methods.easy_labels import correct_for_easy_labels
from pu_lib.methods.feature_scaling import apply_sublinear_tf, compute_word_weights
from pu_lib.methods.held_out_estimates import estimate_metrics, warn_if_unreliable
from pu_lib.methods.known_prior import PriorOnlyMethod, compute_leave_one_out_scores
from pu_lib.methods.label_model import shift_to_prior
from pu_lib.methods.relabelling import (
    BLEND_WEIGHTS,
    BlendWeights,
    mean_difference,
    rare_word_bayes,
    relabelling_rounds,
)
from pu_lib.methods.training_predictions import TrainingPredictions, predict_training_rows
from pu_lib.methods.training_vectors import make_training_vectors
from pu_lib.weighting import Documents, Weighting

# Number of relabelling rounds. It was selected together with the tuned constants of relabelling.py,
# on the same data. The experiment "pu-classifier-parts" compares it with a single round.
ROUNDS = 4

# Maximum number of columns for the linear discriminant. With more, the SVM is cheaper than the
# covariance matrix. It is a heuristic, with no recorded measurement.
MAX_DENSE_COLUMNS = 4096


class PUClassifier(PUEstimator):
    """Recommended PU classifier, which requires no class prior and no hyperparameter tuning.

    A blend of linear scorers ranks the documents. The labelled fraction at each score determines
    the soft labels of the unlabeled documents for the next round. Near-duplicates count once, and
    the result does not depend on the order of the rows. See :doc:`/book/practice/pu_classifier`.

    The intervals and bounds assume that the labelled positives are a random sample of all
    positives. :doc:`/book/practice/results` measures their coverage. If only the clearest positives
    appear to be labelled, the threshold is lowered: see :doc:`/book/later/biased_labels`.

    Parameters
    ----------
    features : {"counts", "vectors"}, default="counts"
        Type of ``X``: word counts, or other features on a common scale, such as embeddings. Vectors
        may be negative. For dense vectors with up to 4,096 columns, a linear discriminant replaces
        the SVM.
    prior : float, default=None
        Fraction of positives among all training documents, labelled or not, if known.
        ``predict_proba`` and ``training_probability_`` exist only if it is given.
    n_jobs : int, default=None
        Number of threads, as in scikit-learn. It does not affect the result.
    random_state : int, RandomState instance or None, default=0
        Controls the fold assignment.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.

    Attributes
    ----------
    held_out_score_ : ndarray of shape (n_documents,)
        Score of each training document from a model trained on neither it nor its near-duplicates,
        on the scale of ``decision_function``. If there is only one labelled positive, its score is
        not held out.
    training_score_ : ndarray of shape (n_documents,)
        Ranking score of each training document. The order is that of the held-out scores, except
        that known positives rank first and known negatives last.
    training_positive_ : ndarray of bool of shape (n_documents,)
        Prediction for each training document, at the threshold that maximizes the expected F1 score
        on U. A near-duplicate of a document of known class gets that class.
    training_probability_ : ndarray of shape (n_documents,)
        Probability that each training document is positive; only with ``prior``. It is computed
        from the held-out score, and is 0 or 1 if the class is known. The mean is ``prior``, unless
        the known classes contradict it.
    recall_ : float
        Held-out recall of ``predict`` on the labelled positives.
    recall_interval_ : tuple of (float, float)
        90% confidence interval for the recall on new documents from the same distribution.
    precision_bound_ : float
        90% upper confidence bound on the precision on new documents. The true precision may be much
        lower.
    pile_recall_ : float
        Held-out recall on the labelled positives, at the threshold of ``training_positive_``.
    pile_recall_interval_ : tuple of (float, float)
        90% confidence interval for the recall of ``training_positive_`` on U.
    pile_precision_bound_ : float
        90% upper confidence bound on the precision of ``training_positive_`` on U.
    prior_bound_ : float
        90% upper confidence bound on the fraction of positives among the distinct training
        documents.
    history_ : DataFrame
        Blend weight of each scorer, with one row per round.

    Examples
    --------
    >>> rng = np.random.RandomState(0)
    >>> positive = np.arange(400) < 100
    >>> counts = rng.poisson(np.where(positive[:, None], [4, 4, 1, 0, 0], [0, 0, 1, 4, 4]))
    >>> model = PUClassifier().fit(counts, np.arange(400) < 40)
    >>> int(model.training_positive_.sum()), np.round(model.recall_interval_, 2)
    (100, array([0.9, 1. ]))
    >>> model.predict([[2, 1, 0, 0, 0], [0, 0, 1, 3, 0]])
    array([ True, False])
    >>> model.telling_words([[0, 1, 0, 1, 0]], ["moon", "orbit", "today", "goal", "team"])
    [['orbit']]
    """

    # Overridden by the ablation study.
    _n_rounds: ClassVar[int] = ROUNDS
    _corrects_easy_labels: ClassVar[bool] = True
    _blend_weights: ClassVar[BlendWeights] = BLEND_WEIGHTS

    def __init__(
        self,
        features: str = "counts",
        *,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        pos_label: Any = None,
    ) -> None:
        self.features = features
        self.prior = prior
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.pos_label = pos_label

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        negatives: ArrayLike | None = None,
        found: ArrayLike | None = None,
    ) -> Self:
        """Fit the classifier to positive and unlabeled documents.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Word counts or vectors.
        y : array-like of shape (n_documents,)
            Labels that mark the labelled positives: bool, 0/1, ±1, or any two values with
            ``pos_label``.
        negatives, found : array-like of bool of shape (n_documents,), default=None
            Masks of the unlabeled documents that are known to be negative, and known to be
            positive. They need not be random samples: they are used for training, but the estimates
            treat them as unlabeled.

        Returns
        -------
        self : PUClassifier
            Fitted estimator.
        """
        self.fit_and_vectorize(X, y, negatives, found)
        return self

    def fit_and_vectorize(
        self,
        X: Any,
        y: ArrayLike,
        negatives: ArrayLike | None = None,
        found: ArrayLike | None = None,
    ) -> Matrix:
        """Fit as :meth:`fit` does, and return the vectors of ``X`` to which ``coef_`` applies.

        Internal to the package. It saves the caller from vectorizing ``X`` again.
        """
        rows, labels = self._validate_training_data(X, y)
        classes, labelled = split_labels(labels, self.pos_label)
        negatives = check_mask("negatives", negatives, len(labels))
        found = check_mask("found", found, len(labels)) & ~labelled
        conflicting_rows = np.flatnonzero(negatives & (labelled | found))
        if conflicting_rows.size:
            raise ValueError(
                "negatives must not include a row that is positive in y or found; "
                f"got row {conflicting_rows[0]}."
            )
        known = found.astype(np.int8) - negatives
        with limit_threads(self.n_jobs):
            model, vectors = self._fit_rows(rows, labelled, known, copy_groups)
        self._set_hyperplane(model)
        self.classes_ = classes
        self._warn_if_degenerate(self.training_positive_[~labelled])
        return vectors

    @PriorOnlyMethod
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Estimate class probabilities. The method exists only if ``prior`` is given.

        Probabilities are not identifiable from PU data alone; without ``prior``, rank documents
        with ``decision_function``. New documents must have the distribution of the training
        documents, including ``prior``. ``predict`` returns the class with the larger probability.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Word counts or vectors.

        Returns
        -------
        ndarray of shape (n_documents, 2)
            Probabilities in the order of ``classes_``.
        """
        scores = self.decision_function(X)
        log_odds = self._curve.log_odds(scores + self._curve.boundary)
        return expit(np.column_stack([-log_odds, log_odds]))

    @property
    def training_probability_(self) -> NDArray[np.float64]:
        self._check_prior("training_probability_")
        check_is_fitted(self, "coef_")
        return self._training_probability

    def _check_prior(self, attribute_name: str) -> None:
        """Raise AttributeError if ``prior`` is None, or was None in the last fit."""
        if self.prior is None or not getattr(self, "_is_fitted_with_prior", True):
            raise AttributeError(
                f"{attribute_name} requires a {type(self).__name__} fitted with prior, the "
                "fraction of positives among all training documents; got prior=None. Probabilities "
                "are not identifiable without it. To rank documents, use decision_function, or "
                "training_score_ for the training documents."
            )

    def contributions(self, X: Any) -> sparse.csr_array:
        """Compute the contribution of each feature to the score of each document.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Word counts or vectors.

        Returns
        -------
        sparse array of shape (n_documents, n_features)
            Contributions. Each row sum plus ``intercept_`` equals ``decision_function``.
        """
        check_is_fitted(self, "coef_")
        rows = self._vectorize_rows(convert_to_csr(self._validate_rows(X)))
        values = rows.data * self.coef_[0][rows.indices]
        return sparse.csr_array((values, rows.indices.copy(), rows.indptr.copy()), shape=rows.shape)

    def telling_words(self, X: Any, words: ArrayLike, n: int = 5) -> list[list[str]]:
        """Return the ``n`` words with the largest positive contributions to each score.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            Word counts or vectors.
        words : array-like of str of shape (n_features,)
            Column names, such as those from a vectorizer's ``get_feature_names_out()``.
        n : int, default=5
            Maximum number of words per document.

        Returns
        -------
        list of list of str
            Words of each document, in decreasing order of contribution.
        """
        contributions, names = self.contributions(X), np.asarray(words)
        if names.shape != contributions.shape[1:]:
            raise ValueError(
                f"words must have shape {contributions.shape[1:]}, with one name per column of X; "
                f"got {names.shape}."
            )
        if not (isinstance(n, Integral) and n >= 1):
            raise ValueError(f"n must be an integer >= 1; got {n!r}.")
        columns = find_top_k_columns(contributions, np.ones(len(names)), n)
        lengths = (columns >= 0).sum(axis=1).tolist()
        return [row[:length] for row, length in zip(names[columns].tolist(), lengths, strict=True)]

    def _vectorize_rows(self, rows: sparse.csr_array) -> sparse.csr_array:
        if self.weighting_ is None:
            return rows
        return self.weighting_.vectors(apply_sublinear_tf(rows))

    def _is_dense_input(self, X: Any) -> bool:
        """Return whether ``X`` is processed as a dense array, without conversion to CSR."""
        is_dense = isinstance(X, np.ndarray) and X.shape[1] <= MAX_DENSE_COLUMNS
        return is_dense and self.features == "vectors"

    def _convert_rows(self, X: Any) -> Matrix:
        if not self._is_dense_input(X):
            return super()._convert_rows(X)
        check_max_value(max(float(X.max()), -float(X.min())))
        return X

    def _fit_hyperplane(self, documents: Documents, labelled: Mask) -> Hyperplane:
        def get_cached_groups(counts: sparse.csr_array) -> CopyGroups:
            return documents.derived(copy_groups)

        known = np.zeros(len(labelled), np.int8)
        with limit_threads(self.n_jobs):
            model, _ = self._fit_rows(documents.counts, labelled, known, get_cached_groups)
        return model

    def _fit_rows(
        self, rows: Matrix, labelled: Mask, known: NDArray, find_groups: Callable[[Any], CopyGroups]
    ) -> tuple[Hyperplane, Matrix]:
        """Set the fitted attributes, and return the hyperplane and the vectors of ``rows``.

        ``known`` and ``find_groups`` are as in ``distinct_rows``.
        """
        check_choice("features", self.features, ["counts", "vectors"])
        if self.prior is not None:
            check_range("prior", self.prior, 0, 1)
        are_counts = self.features == "counts"
        distinct = distinct_rows(rows, labelled, known, are_counts, find_groups)
        kept = distinct.kept
        self.weighting_ = None
        if are_counts:
            self.weighting_ = Weighting(compute_word_weights(gather_rows(rows, kept, np.float64)))
        all_vectors = self._vectorize_rows(rows)
        vectors, scaling = make_training_vectors(all_vectors, kept, self.weighting_)
        n_known = int((labelled | (known != 0))[kept].sum())
        rounds = relabelling_rounds(
            vectors,
            labelled[kept],
            rare_word_bayes if are_counts else mean_difference,
            self.random_state,
            known=known[kept],
            prior=self.prior,
            shares=self._select_scorers(vectors, n_known),
        )
        blends = []
        for last_round in islice(rounds, self._n_rounds):
            blends.append(last_round.blend)
        self.history_ = pd.DataFrame(blends, pd.RangeIndex(1, len(blends) + 1, name="round"))

        scores = scaling.score_all_rows(all_vectors, distinct, last_round)
        self._curve, self._is_fitted_with_prior = last_round.curve, self.prior is not None
        if self.prior is not None:
            # The prior refers to all rows, and the curve must apply to new documents.
            new_scores = scores
            if are_counts:
                new_scores = compute_leave_one_out_scores(rows[kept], scaling.columns, last_round)
                new_scores = new_scores[distinct.place]
            self._curve = shift_to_prior(self._curve, new_scores, self.prior)
        elif self._corrects_easy_labels:
            self._curve = correct_for_easy_labels(self._curve, scores[kept], labelled[kept])
        self.held_out_score_ = scores - self._curve.boundary
        # A near-duplicate inherits the class of its representative.
        known_class = np.where(labelled, 1, known)[kept[distinct.place]]
        log_odds = self._curve.hidden_log_odds(scores)
        predictions = predict_training_rows(log_odds, known_class, kept, self.prior)
        self.training_score_, self.training_positive_ = predictions.scores, predictions.is_positive
        self._training_probability = predictions.probabilities
        self._set_estimates(scores, labelled, kept, predictions)
        coef, intercept = scaling.restore_hyperplane(last_round.model)
        return Hyperplane(coef, intercept - self._curve.boundary), all_vectors

    def _set_estimates(
        self, scores: NDArray, labelled: Mask, kept: NDArray, predictions: TrainingPredictions
    ) -> None:
        """Set the recall and bound attributes from the held-out ``scores`` of the ``kept`` rows."""
        # A single positive is excluded, because its score is not held out.
        has_single_positive = labelled[kept].sum() == 1
        sample = kept[~labelled[kept]] if has_single_positive else kept
        y_preds = scores[sample] > self._curve.boundary, predictions.held_out_pred[sample]
        estimates = estimate_metrics(
            scores[sample], labelled[sample], *y_preds, predictions.n_hidden, self.prior
        )
        self.recall_, self.recall_interval_ = estimates.recall, estimates.recall_interval
        self.pile_recall_ = estimates.pile_recall
        self.pile_recall_interval_ = estimates.pile_recall_interval
        self.precision_bound_, self.prior_bound_ = estimates.precision_bound, estimates.prior_bound
        self.pile_precision_bound_ = estimates.pile_precision_bound
        warn_if_unreliable(scores[sample], labelled[sample], has_single_positive)

    def _select_scorers(self, vectors: Matrix, n_known: int) -> BlendWeights:
        """Return the candidate blend weights of the scorers that apply to ``vectors``."""
        if n_known == 1:  # no held-out positive is available to select a blend
            return {"centroid": (1,), "discriminative": (0,)}
        excluded = {"keywords"} if self.features == "vectors" else set()
        if isinstance(vectors, np.ndarray):
            excluded.add("generative")  # the discriminant uses the same class means
        return {
            name: weights for name, weights in self._blend_weights.items() if name not in excluded
        }

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = self.features != "vectors"
        return tags
