"""Evaluation of classifiers on every topic of a split."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import batched
from typing import Any, NamedTuple

import numpy as np

from pu_lib.base import PUEstimator, WeightedPUEstimator
from pu_lib.core.labels import Mask
from pu_lib.core.timing import time_call
from pu_lib.experiments.engine.experiment import Experiment, Row, Task, describe_value
from pu_lib.experiments.fitting import Prediction, fit_and_predict
from pu_lib.experiments.protocol import FRACTIONS, Problem, Split
from pu_lib.methods.base_estimator import clone_with_random_state
from pu_lib.methods.iterated_svm import iterate_svms
from pu_lib.methods.naive_bayes import NaiveBayes
from pu_lib.methods.pu_classifier import PUClassifier
from pu_lib.methods.two_step import TwoStepClassifier
from pu_lib.weighting import Documents

Methods = Mapping[str, Any]

# Increment this when a release changes results, so that old and new rows are never mixed.
REVISION = 2
SHARED_SETTINGS = {"revision": REVISION}
# A batch updates the support vectors of all its SVMs. Those of one topic mostly coincide, so four
# cost about twice as much as one. Those of different topics do not.
SVM_BATCH_SIZE = 4


class _SvmProblem(NamedTuple):
    """The input of step 2: the result and time of step 1, and each ``step2``."""

    negatives: Mask
    step1_seconds: float
    step2_by_name: dict[str, str]


def clone_with_seed(method: Any, problem: Problem) -> Any:
    """Clone ``method``, and set each nested ``random_state`` to ``problem.random_state``."""
    return clone_with_random_state(method, problem.random_state)


def run_methods(methods: Methods, split: Split, task: Task) -> Iterator[Row]:
    """Fit and test each classifier on each topic.

    The estimators of this package share their preprocessing. A subclass that overrides ``fit``,
    ``predict`` or ``decision_function`` is fitted separately, like any other classifier.

    Parameters
    ----------
    methods : mapping of str to classifier
        The classifiers, by name. Each is cloned before it is fitted.
    split : Split
        The training and test documents.
    task : Task
        The corpus name, the labelled fraction and the seed.

    Yields
    ------
    dict
        One row per topic and method, with the fields of ``Problem.row`` and ``label_mechanism``.
        For a classifier with ``best_params_``, ``chosen`` contains their values.
    """
    problems = split.problems(task)
    count_methods = {name: m for name, m in methods.items() if _receives_counts(m, split)}
    rows = [*_run_on_counts(count_methods, split, problems)] if count_methods else []
    for problem in problems:
        for name in (name for name in methods if name not in count_methods):
            assert split.features is not None
            fit = partial(fit_and_predict, train=split.features[0], test=split.features[1])
            rows.append(_run_method(name, methods[name], problem, fit))
    for row in rows:
        yield row | {"label_mechanism": split.label_mechanism}


def _receives_counts(method: Any, split: Split) -> bool:
    """Return whether ``method`` receives word counts. A ``PUEstimator`` does not accept text."""
    if split.features is None:
        return True
    return isinstance(split.features[0], list) and isinstance(method, PUEstimator)


def _run_on_counts(methods: Methods, split: Split, problems: list[Problem]) -> Iterator[Row]:
    documents = Documents(split.train)
    two_step_methods = {name: m for name, m in methods.items() if _can_run_two_step(m)}
    uses_bayes = any(isinstance(m, NaiveBayes | TwoStepClassifier) for m in methods.values())
    bayes_split = split.with_unknown_column() if uses_bayes else split
    bayes_documents = documents if bayes_split is split else Documents(bayes_split.train)
    if two_step_methods:
        yield from run_two_step(two_step_methods, bayes_documents, bayes_split, problems)
    get_test_vectors = cache(lambda: documents.tfidf.vectors(split.test))

    def fit_on_counts(model: Any, labelled: Mask) -> Prediction:
        is_bayes = isinstance(model, NaiveBayes | TwoStepClassifier)
        train, source = (bayes_documents, bayes_split) if is_bayes else (documents, split)
        if isinstance(model, TwoStepClassifier) or not _can_share_documents(model):
            return fit_and_predict(model, source.train, source.test, labelled)
        _, fit_seconds = time_call(model.fit_documents, train, labelled)
        if model.weighting_ and model.weighting_ is documents.tfidf and hasattr(model, "coef_"):
            y_score = get_test_vectors() @ model.coef_[0] + model.intercept_[0]
        else:
            y_score = model.decision_function(source.test)
        return Prediction(y_score > 0, y_score, fit_seconds)

    for problem in problems:
        for name in (name for name in methods if name not in two_step_methods):
            yield _run_method(name, methods[name], problem, fit_on_counts)


def _run_method(name: str, method: Any, problem: Problem, fit: Callable[..., Prediction]) -> Row:
    model = clone_with_seed(method, problem)
    try:
        prediction = fit(model, labelled=problem.labelled)
    except Exception as error:
        error.add_note(f"Raised for method {name!r} on topic {problem.topic!r}.")
        raise
    return problem.row(name, *prediction) | _format_best_params(model)


def _inherits_methods(estimator: Any, base: type, *extra_names: str) -> bool:
    """Return whether ``estimator`` has the classifier interface and ``extra_names`` of ``base``."""
    names = ("fit", "predict", "decision_function", *extra_names)
    return isinstance(estimator, base) and all(
        getattr(type(estimator), name) is getattr(base, name) for name in names
    )


def _can_share_documents(estimator: Any) -> bool:
    """Return whether ``fit_documents`` on shared, uncopied matrices can replace ``fit``."""
    if isinstance(estimator, PUClassifier):
        return _inherits_methods(estimator, PUClassifier, "fit_and_vectorize")
    return any(_inherits_methods(estimator, base) for base in (PUEstimator, WeightedPUEstimator))


def _can_run_two_step(estimator: Any) -> bool:
    """Return whether ``estimator`` uses and overrides nothing that ``run_two_step`` bypasses."""
    return (
        _inherits_methods(estimator, TwoStepClassifier, "fit_documents", "_fit_hyperplane")
        and estimator.estimator is None
        and estimator.features == "counts"
    )


def _format_best_params(model: Any) -> Row:
    """Return the values of ``model.best_params_`` as the ``chosen`` column, if there are any."""
    values = getattr(model, "best_params_", {}).values()
    texts = [
        f"{value:.3g}" if isinstance(value, float) else describe_value(value) for value in values
    ]
    return {"chosen": " ".join(texts)} if texts else {}


def run_two_step(
    methods: Mapping[str, TwoStepClassifier],
    documents: Documents,
    split: Split,
    problems: Sequence[Problem],
) -> Iterator[Row]:
    """Fit and test two-step methods, computing their common steps once.

    Methods that differ only in ``step2`` share step 1, and the SVMs of one topic are solved in
    batches. If step 1 finds no reliable negative, every document is classified as positive. A run's
    ``fit_seconds`` is its step 1, plus the batch's mean time per SVM for each SVM that it trains.

    Parameters
    ----------
    methods : mapping of str to TwoStepClassifier
        The classifiers, by name. Their ``fit`` and ``predict`` are not called.
    documents : Documents
        The training documents of ``split``.
    split : Split
        The source of the test documents.
    problems : sequence of Problem
        The problems of ``split`` to evaluate.

    Yields
    ------
    dict
        One row per problem and method: the fields of ``Problem.row``, the number
        of reliable ``negatives``, and the selected ``iteration``, numbered from 1.
    """
    groups: dict[tuple[type, str], dict[str, TwoStepClassifier]] = {}
    for name, method in methods.items():
        method.check_parameters()
        group_key = type(method), repr({**vars(method), "step2": None})
        groups.setdefault(group_key, {})[name] = method
    get_test_vectors = cache(lambda: documents.tfidf.vectors(split.test))
    for problem in problems:
        svm_problems: dict[tuple[float, int | None], list[_SvmProblem]] = {}
        for group in groups.values():
            estimator = clone_with_seed(next(iter(group.values())), problem)
            svm_steps = {name: m.step2 for name, m in group.items() if m.step2 != "em"}
            negatives, step1_seconds = time_call(
                estimator.find_negatives, documents, problem.labelled
            )
            for name in sorted(group.keys() - svm_steps.keys()):
                run, em_seconds = time_call(
                    estimator.run_em, documents, problem.labelled, negatives
                )
                y_score = run.model.scores(split.test)
                row = problem.evaluate_scores(name, y_score, step1_seconds + em_seconds)
                yield {**row, "negatives": int(negatives.sum()), "iteration": run.iteration}
            if svm_steps:
                max_iter = 1 if set(svm_steps.values()) == {"svm"} else estimator.max_iter
                svm_problems.setdefault((estimator.C, max_iter), []).append(
                    _SvmProblem(negatives, step1_seconds, svm_steps)
                )
        for params, items in svm_problems.items():
            for batch in batched(items, SVM_BATCH_SIZE, strict=False):
                yield from _run_svm_batch(problem, batch, documents, get_test_vectors(), *params)


def _run_svm_batch(
    problem: Problem,
    batch: Sequence[_SvmProblem],
    documents: Documents,
    test_vectors: Any,
    cost: float,
    max_iter: int | None,
) -> Iterator[Row]:
    labelled = np.column_stack([problem.labelled] * len(batch))
    negatives = np.column_stack([item.negatives for item in batch])
    runs, seconds = time_call(iterate_svms, documents.packed, labelled, negatives, cost, max_iter)
    seconds_per_svm = seconds / sum(len(run.history) for run in runs)
    for item, run in zip(batch, runs, strict=True):
        for name, step2 in item.step2_by_name.items():
            iteration, model = run.classifier(step2)
            n_svms = 1 if step2 == "svm" else len(run.history)
            fit_seconds = item.step1_seconds + n_svms * seconds_per_svm
            row = problem.evaluate_scores(name, model.scores(test_vectors), fit_seconds)
            yield {**row, "negatives": int(item.negatives.sum()), "iteration": iteration}


def describe_methods(methods: Methods) -> dict[str, Any]:
    """Return the settings of a single-partition experiment that depends on all ``methods``."""
    descriptions = {name: describe_value(method) for name, method in methods.items()}
    return {**SHARED_SETTINGS, "methods": descriptions}


def make_comparison_experiment(
    name: str,
    methods: Methods,
    corpora: tuple[str, ...],
    prepare: Callable[[str, int], Split],
    fractions: tuple[float, ...] = FRACTIONS,
    recorded_seeds: int = 5,
) -> Experiment:
    """Create an experiment that evaluates ``methods`` on every topic of ``corpora``."""
    settings = {**SHARED_SETTINGS, "split": describe_value(prepare)}
    return Experiment(
        name, corpora, fractions, prepare, run_methods, settings, recorded_seeds, methods
    )
