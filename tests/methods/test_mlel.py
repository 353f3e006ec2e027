import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC

from pu_lib import MLEL, BiasedSVM
from pu_lib.methods.levels import LEVELS
from pu_lib.methods.one_dnf import one_dnf_features
from pu_lib.methods.penalty_search import PENALTY_GRID
from pu_lib.methods.positive_features import pnlh_features
from pu_lib.selection import CostSearch, validation_split
from pu_lib.weighting import Documents

PENALTIES = {"GP": 4, "PP": 1, "SN": 0.5, "RN": 0.25, "PN": 0.03}
pytestmark = pytest.mark.filterwarnings("ignore::pu_lib.DegenerateFitWarning")


def test_mlel_assigns_all_five_levels_on_pocket_corpus(pocket):
    model = MLEL(PENALTIES).fit(pocket.counts, pocket.labelled)
    assert pocket.select_words(model.positive_features_) == {"moon", "orbit", "rocket"}
    assert " ".join(model.levels_[3:12]) == "GP PP PN PN SN SN SN RN SN"


def test_mlel_matches_libsvm_with_level_weights(topics):
    model = MLEL(PENALTIES).fit(topics.counts, topics.labelled)
    assert set(model.levels_) == set(LEVELS)
    X, weights = Documents(topics.counts).vectors.toarray(), [PENALTIES[v] for v in model.levels_]
    reference = SVC(kernel="linear").fit(X, np.isin(model.levels_, ["GP", "PP"]), weights)
    scores = model.decision_function(topics.counts)
    np.testing.assert_allclose(scores, reference.decision_function(X), atol=0.03)


def test_mlel_reduces_to_biased_svm_with_single_positive(pocket):
    labelled = np.arange(14) == 0
    model = MLEL(PENALTIES).fit(pocket.counts, labelled)
    assert set(model.levels_[1:]) == {"SN"}
    np.testing.assert_allclose(model.coef_, BiasedSVM(0.5, 8).fit(pocket.counts, labelled).coef_)


def test_mlel_system_a_uses_one_dnf_features(pocket):
    model = MLEL(PENALTIES, features="1-dnf").fit(pocket.counts, pocket.labelled)
    expected = one_dnf_features(pocket.counts, pocket.labelled)
    np.testing.assert_array_equal(model.positive_features_, expected)


def test_mlel_system_b_uses_pnlh_features(topics):
    counts, labelled = topics.counts, topics.labelled
    actual = MLEL(features="pnlh").grade(counts, labelled).features
    np.testing.assert_array_equal(actual, pnlh_features(counts[labelled], counts[~labelled]))


def insert_empty_columns(counts, stride):
    """Move column ``i`` of ``counts`` to column ``i * stride``."""
    shape = counts.shape[0], counts.shape[1] * stride
    return sparse.csr_array((counts.data, counts.indices * stride, counts.indptr), shape=shape)


@pytest.mark.parametrize("features", ["mlel", "1-dnf", "pnlh"])
def test_mlel_ignores_empty_columns(topics, features):
    expected = MLEL(features=features).fit(topics.counts, topics.labelled)
    actual = MLEL(features=features).fit(insert_empty_columns(topics.counts, 3), topics.labelled)
    np.testing.assert_array_equal(actual.levels_, expected.levels_)
    np.testing.assert_array_equal(actual.positive_features_[::3], expected.positive_features_)
    np.testing.assert_array_equal(actual.word_degrees_[::3], expected.word_degrees_)
    assert actual.positive_features_.sum() == expected.positive_features_.sum()
    assert actual.best_params_ == expected.best_params_


def test_mlel_fit_allocates_few_bytes_per_empty_column(topics):
    counts = insert_empty_columns(topics.counts, 2_000_000 // topics.counts.shape[1])
    MLEL().fit(topics.counts, topics.labelled)  # Compile the kernels before tracing.
    tracemalloc.start()
    try:
        MLEL().fit(counts, topics.labelled)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 60 * counts.shape[1]


@pytest.mark.parametrize(
    ("options", "constraint"),
    [
        ({}, "GP > 0"),
        ({"potential_positives": "unweighted"}, "PP == GP"),
        ({"potential_positives": "discarded"}, "PP == 0"),
        ({"potential_negatives": "discarded"}, "PN == 0"),
        ({"ordered": True}, "GP >= PP and SN >= RN >= PN"),
    ],
)
def test_mlel_search_satisfies_penalty_constraints(topics, options, constraint):
    model = MLEL(**options).fit(topics.counts, topics.labelled)
    candidates = model.history_[list(LEVELS)]
    assert candidates.eval(constraint).all()
    assert candidates.isin([0, *PENALTY_GRID]).all(axis=None)
    assert (candidates == list(model.best_params_.values())).all(axis=1).any()


@pytest.mark.parametrize(
    "options",
    [{}, {"features": "1-dnf"}, {"features": "pnlh"}, {"average_over": "vocabulary"}],
    ids=str,
)
def test_mlel_search_does_not_leak_validation_rows(topics, options):
    documents, labelled = Documents(topics.counts), topics.labelled
    held_out = validation_split(labelled, 0.3, 3)
    train_levels = MLEL(**options).grade(topics.counts[~held_out], labelled[~held_out]).levels
    model = MLEL(random_state=3, **options)
    groups = model.cost_groups(documents, labelled, ~held_out)
    np.testing.assert_array_equal(groups[~held_out], train_levels)

    # `fit` must score every candidate exactly as a search built from the training rows does.
    levels = np.zeros(len(labelled), dtype=np.intp)
    levels[~held_out] = train_levels
    search = CostSearch(documents.packed, levels, labelled, held_out)
    expected = MLEL(**options).fit_with_search(documents, labelled, search).history_
    np.testing.assert_array_equal(model.fit(topics.counts, labelled).history_, expected)
