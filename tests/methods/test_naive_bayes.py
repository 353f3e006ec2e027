import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import MultinomialNB

from pu_lib import NaiveBayes
from pu_lib.methods.naive_bayes import (
    class_priors,
    fit_naive_bayes,
    hard_memberships,
    nb_negatives,
    posterior,
    word_probabilities,
)


def test_class_priors_matches_manual_computation():
    memberships = np.array([[0, 1], [0.5, 0.5], [1, 0], [1, 0], [0, 0]])
    assert class_priors(memberships).tolist() == [2.5 / 4, 1.5 / 4]


def test_word_probabilities_matches_manual_computation(pocket):
    # P has 15 tokens, of which 4 are "rocket" and 0 are "soup". The vocabulary size is 14.
    memberships = hard_memberships(pocket.labelled, ~pocket.labelled)
    positive = pocket.map_words_to(word_probabilities(pocket.counts, memberships)[1])
    assert (positive["rocket"], positive["soup"]) == pytest.approx((4.1 / 16.4, 0.1 / 16.4))


def test_word_probabilities_matches_dense_input_for_small_class(topics):
    memberships = hard_memberships(np.arange(400) < 10, np.arange(400) >= 20) * [0.5, 0.25]
    expected = word_probabilities(topics.counts.toarray(), memberships)
    np.testing.assert_allclose(word_probabilities(topics.counts, memberships), expected)


@given(st.integers(0, 10**6), st.floats(0.01, 2))
def test_posterior_matches_equation_3(seed, smoothing):
    rng = np.random.default_rng(seed)
    counts, memberships = rng.poisson(1, (6, 4)), rng.dirichlet([1, 1], 6)
    probabilities = word_probabilities(counts, memberships, smoothing)
    joint = class_priors(memberships) * (probabilities ** counts[:, None, :]).prod(axis=2)
    actual = posterior(fit_naive_bayes(counts, memberships, smoothing).scores(counts))
    np.testing.assert_allclose(actual, joint / joint.sum(axis=1, keepdims=True))


def test_fit_naive_bayes_matches_sklearn_sample_weights(topics):
    memberships = np.random.default_rng(0).dirichlet([1, 1], 400)
    repeated_counts = np.vstack([topics.counts.toarray()] * 2)
    reference = MultinomialNB(alpha=0.1).fit(
        repeated_counts, np.repeat([0, 1], 400), memberships.T.ravel()
    )
    actual = posterior(fit_naive_bayes(topics.counts, memberships).scores(topics.counts))
    np.testing.assert_allclose(actual, reference.predict_proba(topics.counts))


def test_naive_bayes_avoids_underflow_on_long_documents(topics):
    model = NaiveBayes().fit(topics.counts, topics.labelled)
    assert model.predict_proba(topics.counts[:2] * 10**6).tolist() == [[0, 1], [1, 0]]


def test_nb_negatives_matches_multinomial_nb(pocket):
    reference = MultinomialNB(alpha=0.1).fit(pocket.counts, pocket.labelled).predict(pocket.counts)
    negatives = nb_negatives(pocket.counts, pocket.labelled)
    np.testing.assert_array_equal(negatives, ~reference & ~pocket.labelled)
    assert negatives[pocket.y_true].sum() == 2
