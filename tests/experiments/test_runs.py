from dataclasses import replace

import pandas as pd
import pytest

from pu_lib import (
    MLEL,
    BiasedSVM,
    NaiveBayes,
    NoReliableNegativesError,
    PUClassifier,
    Rocchio,
    RocSVM,
    TwoStepClassifier,
    WeightedLogistic,
)
from pu_lib.base import PUEstimator
from pu_lib.experiments.engine.experiment import Task
from pu_lib.experiments.protocol import Split
from pu_lib.experiments.runs import clone_with_seed, run_methods
from pu_lib.experiments.studies.interpretations_2003 import SpiesRoundedDown
from pu_lib.experiments.studies.pu_classifier_ablations import OneRound
from pu_lib.experiments.studies.two_step_methods import TABLE_METHODS

TASK = Task("synthetic", 0.5, 0)
pytestmark = pytest.mark.filterwarnings("ignore::pu_lib.DegenerateFitWarning")


class CustomRocchio(Rocchio):
    """A subclass outside ``pu_lib`` that overrides nothing."""


class CustomTwoStep(TwoStepClassifier):
    """A subclass outside ``pu_lib`` that overrides only step 1."""

    def find_negatives(self, documents, labelled):
        return ~labelled


@pytest.fixture
def single_topic_split(synthetic_split):
    return replace(synthetic_split, topics={"topic 0": synthetic_split.topics["topic 0"]})


def test_run_methods_model_selection_ignores_test_data_and_true_labels(
    synthetic_split, monkeypatch
):
    methods = {
        "MLEL": MLEL(),
        "Biased-SVM": BiasedSVM([0.1, 1], [1, 10]),
        "Roc": TwoStepClassifier(),
    }
    columns = ["chosen", "negatives", "iteration"]
    expected = pd.DataFrame(run_methods(methods, synthetic_split, TASK))
    problems = [
        problem._replace(truth=None, test_truth=~problem.test_truth)
        for problem in synthetic_split.problems(TASK)
    ]
    monkeypatch.setattr(Split, "problems", lambda *_: problems)
    reversed_split = replace(synthetic_split, test=synthetic_split.test[::-1])
    actual = pd.DataFrame(run_methods(methods, reversed_split, TASK))
    pd.testing.assert_frame_equal(actual[columns], expected[columns])
    assert not actual["tp"].equals(expected["tp"])


def test_run_methods_matches_separate_fits(synthetic_split):
    rows = {
        (row["topic"], row["method"]): row
        for row in run_methods(TABLE_METHODS, synthetic_split, TASK)
    }
    assert len(rows) == 5 * 17
    for problem in synthetic_split.problems(TASK):
        for name, method in TABLE_METHODS.items():
            actual, model = rows[problem.topic, name], clone_with_seed(method, problem)
            try:
                model.fit(synthetic_split.train, problem.labelled)
            except NoReliableNegativesError:
                assert (actual["negatives"], actual["tp"] + actual["fp"]) == (0, 120)
                continue
            expected = problem.row(name, model.predict(synthetic_split.test))
            assert [actual["tp"], actual["fp"]] == pytest.approx(
                [expected["tp"], expected["fp"]], abs=1
            )


@pytest.mark.parametrize(
    "method",
    [MLEL(), NaiveBayes(), RocSVM(), TwoStepClassifier("nb", "svm"), WeightedLogistic()],
    ids=repr,
)
def test_run_methods_scores_match_decision_function(synthetic_split, method):
    rows = run_methods({"method": method}, synthetic_split, TASK)
    for problem, actual in zip(synthetic_split.problems(TASK), rows, strict=True):
        model = clone_with_seed(method, problem).fit(synthetic_split.train, problem.labelled)
        expected = problem.evaluate_scores("method", model.decision_function(synthetic_split.test))
        assert {key: actual[key] for key in expected} == expected


@pytest.mark.parametrize(
    "estimator_class",
    [Rocchio, CustomRocchio, PUClassifier, OneRound, SpiesRoundedDown, CustomTwoStep],
)
def test_run_methods_bypasses_inherited_fit(single_topic_split, estimator_class, monkeypatch):
    for base in (PUEstimator, PUClassifier):
        monkeypatch.setattr(base, "fit", lambda *_: pytest.fail("fit was called"))
    (row,) = run_methods({"method": estimator_class()}, single_topic_split, TASK)
    assert row["tp"] + row["fn"] == single_topic_split.problems(TASK)[0].test_truth.sum()


@pytest.mark.parametrize(
    ("base", "method_name"),
    [
        *[
            (base, method_name)
            for base in (Rocchio, PUClassifier, TwoStepClassifier)
            for method_name in ("fit", "predict", "decision_function")
        ],
        (PUClassifier, "fit_and_vectorize"),
        (TwoStepClassifier, "fit_documents"),
        (TwoStepClassifier, "_fit_hyperplane"),
    ],
)
def test_run_methods_calls_overridden_method(single_topic_split, base, method_name):
    calls = []

    def record_call(self, *args):
        calls.append(method_name)
        return getattr(base, method_name)(self, *args)

    subclass = type("Subclass", (base,), {method_name: record_call})
    list(run_methods({"method": subclass()}, single_topic_split, TASK))
    assert set(calls) == {method_name}


def test_run_methods_distinguishes_subclasses_with_same_name(single_topic_split):
    methods = {
        "all negatives": type("Subclass", (CustomTwoStep,), {})(),
        "Rocchio negatives": type("Subclass", (TwoStepClassifier,), {})(),
    }
    rows = {row["method"]: row for row in run_methods(methods, single_topic_split, TASK)}
    assert rows["all negatives"]["negatives"] > rows["Rocchio negatives"]["negatives"]
