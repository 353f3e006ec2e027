"""The ranker, which is fitted once on a preprocessed corpus and reranks it for any answers."""

import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from scipy import sparse

from pu_lib.base import DegenerateFitWarning
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.core.parallel import run_concurrently
from pu_lib.methods.pu_classifier import PUClassifier
from pu_lib.preprocessing.corpus import PreprocessedCorpus
from pu_lib.preprocessing.preprocessor import TextPreprocessor
from pu_lib.ranking import estimates, sampling, stopping, table, thresholds
from pu_lib.ranking.feedback import Feedback
from pu_lib.ranking.model import Model
from pu_lib.ranking.sampling import StratifiedSample
from pu_lib.ranking.scoring import Floats, Scores, compute_feedback_weight, fit_feedback_svm
from pu_lib.weighting import Weighting

MAX_PRIOR = 0.9  # cap on the sample's estimate of the prior; a heuristic


class ClassifierFit(NamedTuple):
    """A fitted `PUClassifier`, the documents' vectors and scores, and its shortlist's size."""

    classifier: PUClassifier
    vectors: sparse.csr_array
    scores: Scores
    n_predicted: int


class Ranker:
    """A `PUClassifier` fitted on ``corpus``, which `rank` combines with an SVM of the answers.

    ``preprocessor`` is the fitted preprocessor that produced ``corpus``.
    """

    def __init__(
        self,
        corpus: PreprocessedCorpus,
        preprocessor: TextPreprocessor,
        n_jobs: int | None = None,
        progress: Callable[[str], object] = lambda step: None,
    ) -> None:
        _check_corpus(corpus)
        self.corpus, self.preprocessor, self.n_jobs = corpus, preprocessor, n_jobs
        noun = "positive" if corpus.has_single_positive else "positives"
        progress(
            f"Learning from {corpus.is_positive.sum():,} {noun} and "
            f"{corpus.is_unlabeled.sum():,} unlabeled documents"
        )
        self.initial = initial = self._fit_classifier(corpus.is_positive, corpus.is_rejected)
        scores = initial.scores.held_out
        self.initial_pred = scores > self._compute_top_threshold(scores, initial.n_predicted)
        # The strata do not depend on the answers, so that every round extends the same sample.
        self.strata = sampling.make_strata(
            sampling.sort_by_score(scores, corpus.is_unlabeled),
            initial.n_predicted,
            sampling.compute_random_numbers(corpus.counts, preprocessor.words_),
        )

    def rank(
        self,
        answers: Mapping[int, bool],
        undecided: Collection[int] = (),
        added: Collection[int] = (),
    ) -> tuple[pd.DataFrame, Model]:
        """Return the ranking of `find` for ``answers``, and the model for new documents.

        ``undecided`` and ``added`` are the rows marked "maybe", and those added to the review.
        """
        corpus = self.corpus
        feedback = Feedback.from_answers(answers, corpus, undecided, added)
        sample = StratifiedSample.from_feedback(self.strata, feedback)
        # A single positive is not held out, so it has no recall to compare the sample's with.
        is_labelled = corpus.is_positive & (not corpus.has_single_positive)
        is_biased = estimates.detect_selection_bias(sample, self.initial_pred, is_labelled)
        fit = self._refit_on_sample(sample) if is_biased else self.initial
        hyperplane, scores = self._blend_with_feedback(fit, feedback)
        model = self._build_model(fit, hyperplane, scores, feedback, is_biased)
        y_pred = scores > model.threshold
        top_words, stopping_result = run_concurrently(
            lambda: model.find_top_words(fit.vectors),
            lambda: stopping.evaluate_stopping(scores, fit.scores.held_out, feedback),
        )
        p_value, n_skipped = stopping_result
        can_stop = p_value < stopping.SIGNIFICANCE

        is_sampled = np.zeros(corpus.n_documents, dtype=bool)
        allocation = sampling.SHIFTED_ALLOCATION if is_biased else sampling.ALLOCATION
        is_sampled[sample.select_next(allocation)] = not can_stop
        ranking = table.build_table(
            corpus,
            model,
            feedback,
            answers,
            scores=scores,
            is_sampled=is_sampled,
            top_words=top_words,
        )
        ranking.attrs = {
            **self._estimate_metrics(sample, model, scores),
            "held_out_recall": self.initial.classifier.pile_recall_ if is_labelled.any() else None,
            "selection_bias": is_biased,
            "can_stop": can_stop,
            "stopping_p_value": p_value,
            "skipped": n_skipped,
            "flagged": int((feedback.is_unanswered & y_pred).sum()),
            **table.describe_inputs(corpus, feedback),
        }
        # New documents are distributed like the whole unlabeled set, not like its unanswered part.
        return ranking, _tune_threshold(model, scores[corpus.is_unlabeled], feedback)

    def _fit_classifier(
        self, labelled: Mask, negatives: Mask, found: Mask | None = None, prior: float | None = None
    ) -> ClassifierFit:
        classifier = PUClassifier(prior=prior, n_jobs=self.n_jobs, random_state=0)
        vectors = classifier.fit_and_vectorize(self.corpus.counts, labelled, negatives, found)
        is_unlabeled = self.corpus.is_unlabeled
        hyperplane = Hyperplane(classifier.coef_[0], float(classifier.intercept_[0]))
        scores = Scores(hyperplane, classifier.held_out_score_.astype(np.float64))
        n_predicted = int(classifier.training_positive_[is_unlabeled].sum())
        return ClassifierFit(
            classifier, vectors, scores.standardize_over(is_unlabeled), n_predicted
        )

    def _refit_on_sample(self, sample: StratifiedSample) -> ClassifierFit:
        """Fit with the sample's positives as the labelled set, and its estimate as the prior."""
        corpus, feedback = self.corpus, sample.feedback
        indices, n_positives = sample.select_representative_positives()
        labelled = np.isin(np.arange(corpus.n_documents), indices)
        if not labelled.any():
            return self.initial
        prior = min((n_positives + corpus.is_positive.sum()) / corpus.n_documents, MAX_PRIOR)
        with warnings.catch_warnings(action="ignore", category=DegenerateFitWarning):
            return self._fit_classifier(
                labelled,
                negatives=corpus.is_rejected | feedback.is_negative,
                found=corpus.is_positive | feedback.is_positive,
                prior=prior,
            )

    def _blend_with_feedback(self, fit: ClassifierFit, feedback: Feedback) -> Scores:
        """Return the weighted mean of the scores of ``fit`` and those of an SVM of ``feedback``."""
        corpus = self.corpus
        weight = compute_feedback_weight(feedback.n_answered_documents, fit.n_predicted)
        if weight == 0:
            return fit.scores
        svm_scores = fit_feedback_svm(
            fit.vectors,
            is_positive=corpus.is_positive | feedback.is_positive,
            is_negative=corpus.is_rejected | feedback.is_negative,
        ).standardize_over(corpus.is_unlabeled)
        return fit.scores.blend_with(svm_scores, weight).standardize_over(corpus.is_unlabeled)

    def _compute_top_threshold(self, scores: Floats, n_predicted: int) -> float:
        return thresholds.compute_top_k_threshold(scores[self.corpus.is_unlabeled], n_predicted)

    def _build_model(
        self,
        fit: ClassifierFit,
        hyperplane: Hyperplane,
        scores: Floats,
        feedback: Feedback,
        is_biased: bool,
    ) -> Model:
        """Return a model with a threshold for the unanswered documents, calibrated if possible."""
        corpus = self.corpus
        model = Model(
            self.preprocessor,
            cast(Weighting, fit.classifier.weighting_),
            hyperplane,
            self._compute_top_threshold(scores, fit.n_predicted),
            empty_score=float(scores[corpus.is_unlabeled].min()),
            curve=None,
        )
        if not estimates.has_enough_answers(scores, corpus, feedback, fit.n_predicted):
            return model
        calibration = estimates.fit_calibration(scores, corpus, feedback, is_biased)
        model = replace(
            model,
            empty_score=estimates.estimate_empty_score(calibration, scores, corpus, feedback),
            curve=np.array([calibration.centers, calibration.mean_curve]),
        )
        return _tune_threshold(model, scores[feedback.is_unanswered], feedback)

    def _estimate_metrics(
        self, sample: StratifiedSample, model: Model, scores: Floats
    ) -> estimates.Estimates:
        """Estimate from ``sample`` or, without answers, bound from the held-out positives."""
        if sample.feedback.n_answered_documents:
            probabilities = None if model.curve is None else np.interp(scores, *model.curve)
            return estimates.estimate_metrics(sample, scores > model.threshold, probabilities)
        if self.corpus.has_single_positive:
            return estimates.Estimates(precision_interval=None, recall_interval=None)
        classifier = self.initial.classifier
        return estimates.Estimates(
            precision_interval=(0.0, classifier.pile_precision_bound_),
            recall_interval=(0.0, classifier.pile_recall_interval_[1]),
        )


def _check_corpus(corpus: PreprocessedCorpus) -> None:
    """Raise ValueError if ``corpus`` has no positive document or no unlabeled document."""
    if not corpus.is_positive.any():
        raise ValueError(
            "positives must contain at least 1 document with words other than stop words; got 0 "
            f"of {len(corpus.positives.document_indices):,}."
        )
    if not corpus.is_unlabeled.any():
        raise ValueError(
            "unlabeled must contain at least 1 document that is neither empty nor a duplicate of a "
            f"positive or rejected document; got 0 of {len(corpus.unlabeled.document_indices):,}."
        )


def _tune_threshold(model: Model, scores: Floats, feedback: Feedback) -> Model:
    """Return ``model`` with the optimal threshold for ``scores``, or unchanged if uncalibrated."""
    if model.curve is None:
        return model
    has_positive_answer = bool(feedback.is_positive.any())
    threshold = thresholds.compute_optimal_threshold(scores, model.curve, has_positive_answer)
    return replace(model, threshold=threshold)
