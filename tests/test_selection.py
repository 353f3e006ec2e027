import numpy as np
import pytest

from pu_lib import WeightedSVM, pu_score
from pu_lib.selection import CostSearch, validation_scores, validation_split
from pu_lib.weighting import Documents


def test_validation_split_is_stratified(topics):
    held_out = validation_split(topics.labelled, 0.3, 0)
    assert (held_out[topics.labelled].sum(), held_out[~topics.labelled].sum()) == (12, 108)


@pytest.mark.parametrize("fraction", [0.01, 0.99])
def test_validation_split_keeps_one_positive_per_subset(fraction):
    labelled = np.arange(10) < 2
    assert validation_split(labelled, fraction, 0)[labelled].sum() == 1


def test_validation_scores_are_zero_for_all_positive_predictions():
    labelled = np.arange(10) < 4
    y_pred = np.column_stack([np.ones(10, dtype=bool), np.arange(10) == 0])
    assert validation_scores(labelled, y_pred).tolist() == [0, 0.625]


@pytest.mark.parametrize("shape", [(3, 18), (18, 3)])
def test_grid_scores_match_separate_fits(topics, shape):
    X, labelled = Documents(topics.counts).vectors, topics.labelled
    held_out = validation_split(labelled, 0.3, 0)
    c, j = np.meshgrid(np.geomspace(0.01, 1, shape[1]), np.geomspace(1, 40, shape[0]))
    search = CostSearch(X, labelled.astype(int), labelled, held_out, tol=1e-4)
    scores = search.grid_scores(np.dstack([-c, c * j]))
    expected = []
    for cost, ratio in zip(c.flat, j.flat, strict=True):
        weights = np.where(labelled, ratio, 1)[~held_out]
        svm = WeightedSVM(cost, tol=1e-4).fit(X[~held_out], labelled[~held_out], weights)
        y_pred = svm.predict(X[held_out])
        expected.append(0 if y_pred.all() else pu_score(labelled[held_out], y_pred))
    assert np.ptp(expected) > 2
    assert np.isclose(scores.ravel(), expected).mean() > 0.9  # A score near 0 can change sign.


@pytest.mark.parametrize("sample_weight", [None, 1 + np.arange(400) % 3])
def test_grid_scores_skip_candidates_with_the_same_solution(topics, sample_weight):
    class CountingSearch(CostSearch):
        candidate_count = 0

        def criterion(self, labelled, y_pred):
            self.candidate_count += y_pred.shape[1]
            return super().criterion(labelled, y_pred)

    labelled, held_out = topics.labelled, validation_split(topics.labelled, 0.3, 0)
    problem = Documents(topics.counts).vectors, labelled.astype(int), labelled, held_out
    j, c = np.meshgrid(np.geomspace(1, 1e4, 20), np.geomspace(0.01, 1, 18))
    grid = np.dstack([-c, c * j])
    search, reference = (cls(*problem, 1e-4, sample_weight) for cls in (CountingSearch, CostSearch))
    scores, candidates = search.grid_scores(grid).ravel(), grid.reshape(-1, 2)
    assert search.candidate_count < 0.6 * len(candidates)
    assert np.isclose(scores, reference.scores(candidates)).mean() > 0.95
    actual, expected = (s.get_positive_predictions(candidates) for s in (search, reference))
    assert np.mean(np.equal(actual, expected)) > 0.99
