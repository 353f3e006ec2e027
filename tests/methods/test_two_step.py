import weakref
from itertools import product

import numpy as np
import pytest

from pu_lib import (
    PEBL,
    SEM,
    NoReliableNegativesError,
    RocSVM,
    TwoStepClassifier,
)
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.methods.em import EmIteration
from pu_lib.methods.two_step import FIRST_STEPS, SECOND_STEPS
from pu_lib.weighting import Documents

pytestmark = pytest.mark.filterwarnings("ignore::pu_lib.DegenerateFitWarning")


@pytest.mark.parametrize(("step1", "step2"), list(product(FIRST_STEPS, SECOND_STEPS)))
def test_two_step_classifier_separates_pocket_corpus(pocket, step1, step2):
    model = TwoStepClassifier(step1, step2).fit(pocket.counts, pocket.labelled)
    assert model.predict(pocket.counts[[2, 4, 7, 12]]).tolist() == [True, True, False, False]
    assert not model.reliable_negatives_[pocket.labelled].any()
    assert model.chosen_iteration_ in model.history_.index


@pytest.mark.parametrize(
    ("estimator_class", "steps"),
    [(SEM, ("spy", "em")), (PEBL, ("1-dnf", "svm-i")), (RocSVM, ("rocchio", "svm-is"))],
)
def test_two_step_presets_match_explicit_steps(pocket, estimator_class, steps):
    expected = TwoStepClassifier(*steps).fit(pocket.counts, pocket.labelled)
    np.testing.assert_array_equal(
        estimator_class().fit(pocket.counts, pocket.labelled).coef_, expected.coef_
    )


@pytest.mark.parametrize("step2", SECOND_STEPS)
def test_two_step_classifier_raises_on_no_reliable_negatives(step2):
    with pytest.raises(NoReliableNegativesError, match=r"step1='1-dnf'.* 2 unlabeled"):
        TwoStepClassifier("1-dnf", step2).fit([[1, 1], [1, 0], [0, 1]], [1, 0, 0])


def test_two_step_em_retains_at_most_two_classifiers(topics, monkeypatch):
    references = []

    def generate_iterations(counts, *_):
        # The estimated error decreases for ten iterations, and increases in the eleventh.
        for number, rate in enumerate([*np.linspace(0.5, 0.05, 10), 0.9, 0.01], start=1):
            assert sum(reference() is not None for reference in references) <= 2
            model = Hyperplane(np.zeros(counts.shape[1]), number)
            references.append(weakref.ref(model.coef))
            yield EmIteration(model, rate, 0.0)

    monkeypatch.setattr("pu_lib.methods.two_step.em_iterations", generate_iterations)
    model = TwoStepClassifier("nb", "em").fit_documents(Documents(topics.counts), topics.labelled)
    assert (model.chosen_iteration_, model.intercept_[0], model.n_iter_) == (10, 10, 11)
    assert model.history_["flagged"].iloc[-1] == 0.9
