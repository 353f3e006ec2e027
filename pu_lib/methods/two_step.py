"""The two-step methods of Liu 2003: find reliable negatives, then train a classifier on them."""

from itertools import islice
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.preprocessing import normalize
from sklearn.utils import check_scalar

from pu_lib.core.checks import check_choice, check_range
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask, split_labels
from pu_lib.methods.em import MAX_EM_ITERATIONS, EmRun, em_iterations, take_until_error_increase
from pu_lib.methods.iterated_svm import SVM_COST, iterate_classifiers
from pu_lib.methods.naive_bayes import SMOOTHING, nb_negatives
from pu_lib.methods.one_dnf import FREQUENCIES, one_dnf_negatives
from pu_lib.methods.rocchio import rocchio_negatives
from pu_lib.methods.spy import NOISE_LEVEL, SPY_FRACTION, spy_negatives
from pu_lib.methods.vector_input import BaseVectorEstimator, Vectors
from pu_lib.weighting import Documents

FIRST_STEPS = ("1-dnf", "spy", "rocchio", "nb")
SECOND_STEPS = ("em", "svm", "svm-i", "svm-is")


class NoReliableNegativesError(ValueError):
    """Exception raised when step 1 finds no reliable negative for step 2 to train on."""


class TwoStepClassifier(BaseVectorEstimator):
    """Classifier for any of the 16 two-step methods of Liu 2003 (§3 and §4).

    See :doc:`/book/methods/one_dnf` for a comparison of the first steps, and
    :doc:`/book/methods/em` and :doc:`/book/methods/iterated_svm` for the second steps.

    Parameters
    ----------
    step1 : {"1-dnf", "spy", "rocchio", "nb"}, default="rocchio"
        Technique that finds the reliable negatives. If it finds none, ``fit`` raises
        :class:`NoReliableNegativesError`.
    step2 : {"em", "svm", "svm-i", "svm-is"}, default="svm-is"
        Technique that trains the classifier: EM with classifier selection, a single SVM, the
        iterated SVM, or the iterated SVM with selection of the first or last classifier.
    smoothing : float, default=0.1
        Lidstone smoothing parameter λ, for ``"nb"``, ``"spy"`` and ``"em"``.
    spy_share : float, default=0.15
        Fraction of P that is used as spies.
    noise_level : float, default=0.15
        Fraction of the spies that score below the threshold.
    frequency : {"documents", "occurrences"}, default="documents"
        Whether 1-DNF counts the documents that contain a word, or all its occurrences.
    relabel_negatives : bool, default=False
        Whether EM also updates the labels of the reliable negatives.
    C : float, default=1.0
        Slack cost of the SVMs.
    max_iter : int, default=None
        Maximum number of classifiers trained in step 2. None means 20 for EM, and no limit for the
        SVMs.
    features : {"counts", "vectors"}, default="counts"
        Type of ``X``: word counts, or other features on a common scale, such as embeddings. Vectors
        may be dense and negative, and require ``step1="rocchio"`` and an SVM in step 2.
    estimator : classifier, default=None
        A scikit-learn classifier with ``decision_function`` or ``predict_proba``, in place of the
        built-in linear SVM. Its clones are seeded from ``random_state``, and receive tf-idf vectors
        or the given vectors. ``C`` is then unused, and ``estimators_`` replaces ``coef_``.
    random_state : int, RandomState instance or None, default=0
        Controls the sampling of the spies.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.

    Attributes
    ----------
    reliable_negatives_ : ndarray of bool of shape (n_documents,)
        Mask of the reliable negatives from step 1.
    history_ : DataFrame
        One row per iteration of step 2, indexed from 1. ``missed`` is the fraction of P classified
        as negative. For EM, ``flagged`` is the fraction of U classified as positive. For the SVMs,
        ``negatives`` is the size of the negative training set, and ``added`` is the number of
        further documents classified as negative.
    chosen_iteration_ : int
        Iteration of the selected classifier.
    n_iter_ : int
        Number of classifiers trained.
    joined_ : ndarray of int of shape (n_documents,)
        Iteration after which each document was added to RN, or -1 if it never was. Set only for the
        SVMs.

    Examples
    --------
    >>> counts = [[3, 0, 0], [2, 1, 0], [3, 0, 0], [0, 2, 1], [0, 0, 3], [0, 1, 2]]
    >>> model = TwoStepClassifier("rocchio", "svm").fit(counts, [1, 1, 0, 0, 0, 0])
    >>> model.reliable_negatives_
    array([False, False, False,  True,  True,  True])
    >>> model.predict(counts)
    array([1, 1, 1, 0, 0, 0])
    """

    def __init__(
        self,
        step1: str = "rocchio",
        step2: str = "svm-is",
        *,
        smoothing: float = SMOOTHING,
        spy_share: float = SPY_FRACTION,
        noise_level: float = NOISE_LEVEL,
        frequency: str = "documents",
        relabel_negatives: bool = False,
        C: float = SVM_COST,
        max_iter: int | None = None,
        features: str = "counts",
        estimator: Any = None,
        random_state: Any = 0,
        pos_label: Any = None,
    ) -> None:
        self.step1 = step1
        self.step2 = step2
        self.smoothing = smoothing
        self.spy_share = spy_share
        self.noise_level = noise_level
        self.frequency = frequency
        self.relabel_negatives = relabel_negatives
        self.C = C
        self.max_iter = max_iter
        self.features = features
        self.estimator = estimator
        self.random_state = random_state
        self.pos_label = pos_label

    def find_negatives(self, documents: Any, labelled: ArrayLike) -> Mask:
        """Run step 1 only, to find the reliable negatives. The estimator is not fitted.

        Parameters
        ----------
        documents : {array-like, sparse matrix, Documents} of shape (n_documents, n_features)
            Training documents, as ``X`` in ``fit``.
        labelled : array-like of shape (n_documents,)
            Indicator of the labelled positives, as ``y`` in ``fit``.

        Returns
        -------
        ndarray of bool of shape (n_documents,)
            Mask of the reliable negatives, which may be all False.
        """
        if isinstance(documents, Documents):
            return self._run_step1(documents, np.asarray(labelled))
        self.check_parameters()
        rows, labels = clone(self)._validate_training_data(documents, labelled)
        return self._run_step1(Documents(rows), split_labels(labels, self.pos_label)[1])

    def _run_step1(self, documents: Documents, labelled: Mask) -> Mask:
        counts = documents.counts
        if self.step1 == "1-dnf":
            return one_dnf_negatives(counts, labelled, self.frequency)
        if self.step1 == "spy":
            return spy_negatives(
                counts,
                labelled,
                self.spy_share,
                self.noise_level,
                self.smoothing,
                self.random_state,
            )
        if self.step1 == "rocchio":
            vectors = documents.vectors if self.features == "counts" else normalize(counts)
            return rocchio_negatives(vectors, labelled)
        return nb_negatives(counts, labelled, self.smoothing)

    def run_em(self, documents: Documents, labelled: Mask, negatives: Mask) -> EmRun:
        """Run step 2 by EM, and select a classifier as ``select_em_iteration`` does."""
        iterations = em_iterations(
            documents.counts, labelled, negatives, self.smoothing, self.relabel_negatives
        )
        steps = take_until_error_increase(islice(iterations, self.max_iter or MAX_EM_ITERATIONS))
        rates = []
        for iteration, is_accepted in steps:
            rates.append((iteration.flagged, iteration.missed))
            if is_accepted:
                run = EmRun(iteration.model, len(rates), rates)
        return run

    def _fit_hyperplane(self, documents: Documents, labelled: Mask) -> Hyperplane:
        self.check_parameters()
        negatives = self.find_negatives(documents, labelled)
        if not negatives.any():
            raise NoReliableNegativesError(
                f"step1={self.step1!r} found no reliable negative among the {(~labelled).sum():,} "
                "unlabeled rows, and step 2 requires at least one. Use a different step1."
            )
        self.reliable_negatives_ = negatives
        fit_second_step = self._fit_em if self.step2 == "em" else self._fit_svms
        model = fit_second_step(documents, labelled, negatives)
        self.n_iter_ = len(self.history_)
        self.history_.index = pd.RangeIndex(1, self.n_iter_ + 1, name="iteration")
        return model

    def _fit_em(self, documents: Documents, labelled: Mask, negatives: Mask) -> Hyperplane:
        run = self.run_em(documents, labelled, negatives)
        self.weighting_, self.chosen_iteration_ = None, run.iteration
        self.history_ = pd.DataFrame(run.rates, columns=["flagged", "missed"])
        return run.model

    def _fit_svms(self, documents: Documents, labelled: Mask, negatives: Mask) -> Hyperplane:
        max_iter = 1 if self.step2 == "svm" else self.max_iter
        vectors = Vectors(documents, self.features, self.estimator)
        solver = vectors.make_solver(self.random_state, n_problems=1)
        (run,) = iterate_classifiers(
            solver, labelled[:, None], negatives[:, None], self.C, max_iter
        )
        self.chosen_iteration_, model = run.classifier(self.step2)
        self.weighting_, self.joined_ = vectors.weighting, run.joined
        self.history_ = pd.DataFrame(run.history)
        return vectors.unscale_model(model)

    def check_parameters(self) -> None:
        """Raise ValueError or TypeError if a constructor parameter is invalid."""
        check_choice("step1", self.step1, FIRST_STEPS)
        check_choice("step2", self.step2, SECOND_STEPS)
        check_choice("frequency", self.frequency, FREQUENCIES)
        check_choice("features", self.features, ["counts", "vectors"])
        if self.features == "vectors" and (self.step1 != "rocchio" or self.step2 == "em"):
            raise ValueError(
                'features="vectors" requires step1="rocchio" and an SVM in step 2, since the other '
                f"steps count words; got step1={self.step1!r} and step2={self.step2!r}."
            )
        if self.estimator is not None and self.step2 == "em":
            raise ValueError(
                f'estimator replaces the SVM, so step2 must not be "em"; got {self.estimator!r}.'
            )
        check_range("smoothing", self.smoothing)
        check_range("spy_share", self.spy_share, 0, 1)
        check_range("C", self.C)
        if self.noise_level != 0:
            check_range("noise_level", self.noise_level, 0, 1)
        if self.max_iter is not None:
            check_scalar(self.max_iter, "max_iter", Integral, min_val=1)


class _PresetTwoStepClassifier(TwoStepClassifier):
    steps: ClassVar[tuple[str, str]]

    def __init__(self, *, random_state: Any = 0, pos_label: Any = None) -> None:
        super().__init__(*self.steps, random_state=random_state, pos_label=pos_label)


class SEM(_PresetTwoStepClassifier):
    """S-EM: ``TwoStepClassifier("spy", "em")`` with the settings of Liu 2003.

    Parameters
    ----------
    random_state : int, RandomState instance or None, default=0
        Controls the sampling of the spies.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.
    """

    steps = ("spy", "em")


class PEBL(_PresetTwoStepClassifier):
    """PEBL: ``TwoStepClassifier("1-dnf", "svm-i")`` with the settings of Liu 2003.

    Parameters
    ----------
    random_state : int, RandomState instance or None, default=0
        Unused, because the method is deterministic.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.
    """

    steps = ("1-dnf", "svm-i")


class RocSVM(_PresetTwoStepClassifier):
    """Roc-SVM: ``TwoStepClassifier("rocchio", "svm-is")`` with the settings of Liu 2003.

    Parameters
    ----------
    features : {"counts", "vectors"}, default="counts"
        Type of ``X``: word counts, or other features on a common scale, such as embeddings. Vectors
        may be dense and negative.
    random_state : int, RandomState instance or None, default=0
        Unused, because the method is deterministic.
    pos_label : int, float, bool or str, default=None
        Label of the positives. Required unless the labels are bool, 0/1 or ±1.
    """

    steps = ("rocchio", "svm-is")

    def __init__(
        self, *, features: str = "counts", random_state: Any = 0, pos_label: Any = None
    ) -> None:
        super().__init__(random_state=random_state, pos_label=pos_label)
        self.features = features
