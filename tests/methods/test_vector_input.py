"""Common tests of the estimators that accept word counts or feature vectors."""

import tracemalloc

import numpy as np
import pytest
from gaussian_classes import make_gaussian_classes
from scipy import sparse

from pu_lib import BaggingSVM, BiasedSVM, ElkanNoto, NonNegativePU
from pu_lib.metrics import confusion

parametrize_estimators = pytest.mark.parametrize(
    "estimator_class", [ElkanNoto, BaggingSVM, NonNegativePU]
)
parametrize_dense_estimators = pytest.mark.parametrize(
    "model",
    [
        ElkanNoto(features="vectors"),
        BaggingSVM(features="vectors"),
        NonNegativePU(features="vectors"),
        BiasedSVM(c=[0.01, 0.1], j=[10, 30], features="vectors"),
    ],
    ids=lambda model: type(model).__name__,
)


@parametrize_estimators
@pytest.mark.parametrize("prior", [0.05, 1, "half", np.nan])
def test_vector_estimator_raises_on_invalid_prior(estimator_class, prior, topics):
    with pytest.raises(ValueError, match=rf"prior .*\[0\.1, 1\); got {prior!r}"):
        estimator_class(prior).fit(topics.counts, topics.labelled)


@parametrize_estimators
def test_vector_estimator_generalizes_from_counts(estimator_class, topics):
    model = estimator_class().fit(topics.counts[:300], topics.labelled[:300])
    assert confusion(topics.y_true[300:], model.predict(topics.counts[300:])).f1 > 0.8


@parametrize_estimators
def test_vector_estimator_is_invariant_to_scale_and_shift(estimator_class):
    X, labelled, y_true = make_gaussian_classes(1000)
    y_pred = estimator_class(features="vectors").fit(X, labelled).predict(X)
    transformed = 1000 * X - 5000
    assert confusion(y_true, y_pred).f1 > 0.95
    for X_variant in (transformed, sparse.csr_array(transformed)):
        y_pred_variant = (
            estimator_class(features="vectors").fit(X_variant, labelled).predict(X_variant)
        )
        assert (y_pred_variant == y_pred).mean() > 0.99


@parametrize_estimators
def test_vector_estimator_positive_rate_increases_with_prior(estimator_class):
    X, labelled, _ = make_gaussian_classes(distance=2)
    low, high = (
        estimator_class(p, features="vectors").fit(X, labelled).predict(X) for p in (0.2, 0.4)
    )
    assert low.mean() + 0.1 < high.mean()


@parametrize_estimators
def test_vector_estimator_dense_scores_match_sparse(estimator_class):
    labelled = np.arange(200) < 30
    X = np.random.default_rng(0).normal(size=(200, 6)) + 2 * (np.arange(200) < 60)[:, None]
    model = estimator_class(features="vectors").fit(X, labelled)
    expected = model.decision_function(sparse.csr_array(X))
    np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-12)
    X_shifted = (X + 1e6).astype(np.float32)
    expected = model.decision_function(sparse.csr_array(X_shifted))
    np.testing.assert_allclose(model.decision_function(X_shifted), expected, rtol=0, atol=1e-6)


@parametrize_estimators
@pytest.mark.parametrize("missing_value", [np.nan, None])
def test_vector_estimator_predict_raises_on_missing_value(estimator_class, missing_value):
    X, labelled, _ = make_gaussian_classes(200)
    model = estimator_class(features="vectors").fit(X, labelled)
    with pytest.raises(ValueError, match="NaN"):
        model.predict([[missing_value] * 4])


@parametrize_dense_estimators
@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        lambda X: X.astype(np.float32),
        lambda X: X.astype(np.int16),
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    ],
    ids=["fortran", "float32", "int16", "strided"],
)
def test_vector_estimator_is_invariant_to_layout_of_readonly_array(model, convert):
    X, labelled, _ = make_gaussian_classes(512)
    X = np.round(20 * X)
    expected = model.fit(X, labelled).predict(X)
    converted = convert(X)
    converted.flags.writeable = False
    assert (model.fit(converted, labelled).predict(converted) == expected).mean() > 0.99


@parametrize_dense_estimators
@pytest.mark.parametrize("n_columns", [384, 301])
def test_vector_estimator_peak_memory_is_bounded_on_dense_input(model, n_columns):
    y_true = np.arange(4000) < 800
    X = np.random.default_rng(0).standard_normal((4000, n_columns), np.float32) + y_true[:, None]
    X[1:, 0] = 0  # NonNegativePU drops this column.
    labelled = np.arange(4000) < 200
    model.fit(X[::4], labelled[::4])  # Loads the compiled kernels.
    tracemalloc.start()
    try:
        model.fit(X, labelled)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 2.5 * X.nbytes


@parametrize_dense_estimators
@pytest.mark.parametrize(("value", "message"), [(np.nan, "NaN"), (-1e13, "Rescale X")])
def test_vector_estimator_fit_raises_on_invalid_dense_value(model, value, message):
    X, labelled, _ = make_gaussian_classes(200)
    X[-1, -1] = value
    with pytest.raises(ValueError, match=message):
        model.fit(X, labelled)


def test_non_negative_pu_drops_dense_column_with_one_nonzero():
    X, labelled, _ = make_gaussian_classes(200)
    X = np.column_stack([X, np.arange(200) == labelled.argmax()])
    coef = NonNegativePU(features="vectors").fit(X, labelled).coef_[0]
    assert coef[-1] == 0 and coef[:-1].all()
