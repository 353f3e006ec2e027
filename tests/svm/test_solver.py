import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from pu_lib import WeightedSVM
from pu_lib.svm.dense_packing import DensePackedMatrix
from pu_lib.svm.solver import Solver
from pu_lib.weighting import Documents

pytestmark = pytest.mark.filterwarnings("error")


def compute_objective(X, costs, coef, intercept):
    margins = np.sign(costs) * (X @ coef + intercept)
    return coef @ coef / 2 + np.abs(costs) @ np.maximum(0, 1 - margins)


def compute_libsvm_objective(X, costs):
    has_cost = costs != 0
    dense = X.toarray() if sparse.issparse(X) else X
    svc = SVC(kernel="linear", tol=1e-5).fit(
        dense[has_cost], costs[has_cost] > 0, np.abs(costs[has_cost])
    )
    return compute_objective(X, costs, svc.coef_[0], svc.intercept_[0])


def test_svm_matches_two_point_analytic_solution():
    # The margins are at x = 1 and x = 3, so w = 1 and b = -2. A penalized bias would be nearer 0.
    svm = WeightedSVM(C=100, tol=1e-5).fit([[1.0], [3.0]], [0, 1])
    assert (svm.coef_[0, 0], svm.intercept_[0]) == pytest.approx((1, -2), abs=1e-3)
    assert svm.objective_ == pytest.approx(0.5, rel=1e-4)


@pytest.mark.parametrize(("c", "j"), [(0.01, 10), (0.01, 200), (0.61, 200), (1, 1), (32, 1)])
def test_svm_objective_matches_libsvm_on_text(topics, c, j):
    X, costs = Documents(topics.counts).vectors, np.where(topics.labelled, c * j, -c)
    svm = WeightedSVM().fit(X, topics.labelled, np.abs(costs))
    actual = compute_objective(X, costs, svm.coef_[0], svm.intercept_[0])
    assert actual == pytest.approx(compute_libsvm_objective(X, costs), rel=1e-3)
    assert svm.objective_ == pytest.approx(actual, rel=1e-4)
    assert 0 <= svm.duality_gap_ <= 1e-3


@pytest.mark.parametrize("n_columns", [1, 4, 7, 130])
@pytest.mark.parametrize("n_problems", [1, 16])
def test_solver_objective_matches_libsvm_on_dense_packed_matrix(n_columns, n_problems):
    rng = np.random.default_rng(0)
    labels = np.where(np.arange(80) < 30, 1, -1)
    rows = (rng.normal(size=(80, n_columns)) + labels[:, None] / 3) / n_columns**0.5
    costs = labels[:, None] * rng.uniform(0.1, 2, (80, n_problems))
    solver = Solver(DensePackedMatrix(5 * rows + 100, np.full(n_columns, 100), 5), n_problems)
    scores, model = solver.solve(costs)[:, -1], solver.hyperplane(n_problems - 1)
    np.testing.assert_allclose(scores, rows @ model.coef + model.intercept, atol=1e-4)
    expected = compute_libsvm_objective(rows, costs[:, -1])
    assert compute_objective(rows, costs[:, -1], *model) == pytest.approx(expected, rel=1e-3)


@given(
    seed=st.integers(0, 10**6),
    n_rows=st.integers(2, 60),
    n_columns=st.integers(1, 30),
    density=st.sampled_from([0.03, 0.3, 1.0]),
    offset=st.sampled_from([0.0, 3.0]),
    log_cost=st.floats(-6, 1),
    n_problems=st.sampled_from([1, 3]),
)
def test_solver_gap_bounds_suboptimality(
    seed, n_rows, n_columns, density, offset, log_cost, n_problems
):
    rng = np.random.default_rng(seed)
    shape = (n_rows, n_columns)
    X = rng.normal(offset, size=shape) * (rng.random(shape) < density) / n_columns**0.5
    solver = Solver(X, n_problems)
    for _ in range(2):  # The second solve is a warm start with different labels.
        costs = rng.choice([-1, -1, 0, 1], (n_rows, n_problems)) * 10**log_cost
        costs[:2] = [[10**log_cost], [-(10**log_cost)]]
        costs *= rng.uniform(0.2, 5, costs.shape)
        scores = solver.solve(costs)
        for problem in range(n_problems):
            model = solver.hyperplane(problem)
            actual = compute_objective(X, costs[:, problem], *model)
            assert solver.gap[problem] <= 1e-3
            reference = compute_libsvm_objective(X, costs[:, problem])
            assert actual * (1 - solver.gap[problem] - 5e-5) <= reference
            np.testing.assert_allclose(scores[:, problem], model.scores(X), atol=1e-3)


def test_solver_converges_on_degenerate_problems():
    # Empty and duplicate rows with imbalanced costs can make shrinking cycle.
    for seed in range(500):
        rng = np.random.default_rng(seed)
        n_rows = rng.integers(2, 8)
        solver = Solver(rng.random((n_rows, 2)) < rng.choice([0, 0.1, 0.5]), 1)
        for _ in range(2):
            signs = [1, -1, *rng.choice([-1, 1], n_rows - 2)]
            solver.solve((signs * 10 ** rng.uniform(-2, 2, n_rows))[:, None])
            assert solver.gap[0] <= 1e-3


def test_solver_solves_sixteen_problems(topics):
    X = Documents(topics.counts).vectors
    costs = np.where(topics.topic[:, None] == np.arange(16) % 5, 1, -0.1) * np.arange(1, 17)
    solver = Solver(X)
    solver.solve(costs)
    expected = [compute_libsvm_objective(X, column) for column in costs.T]
    np.testing.assert_allclose(solver.objective, expected, rtol=1e-3)


def test_svm_ignores_zero_weight_rows(topics):
    X, is_included = Documents(topics.counts).vectors, np.arange(400) % 3 > 0
    weighted = WeightedSVM(tol=1e-5).fit(X, topics.y_true, is_included)
    removed = WeightedSVM(tol=1e-5).fit(X[is_included], topics.y_true[is_included])
    np.testing.assert_allclose(weighted.coef_, removed.coef_, atol=0.01)


def test_solver_warm_start_converges_in_one_round(topics):
    costs = np.where(topics.labelled, 8.0, -8.0)[:, None]
    solver = Solver(Documents(topics.counts).vectors, 1, tol=1e-4, max_rounds=1)
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        solver.solve(costs)
    solver.max_rounds = 100
    solver.solve(costs)
    solver.tol = 2e-4
    solver.solve(costs)
    assert solver.rounds == 1


def test_solver_returns_constant_for_single_class():
    solver = Solver(np.eye(3))
    solver.solve(np.tile([[1], [-1], [1]], 4))
    scores = solver.solve([[1, -1, 0, 1], [1, -1, 0, -1], [0, -1, 0, -1]])
    np.testing.assert_array_equal(scores[:, :3], [[1, -1, -1]] * 3)
    assert not solver.hyperplane(0).coef.any()
    assert scores[0, 3] > scores[1, 3]


def test_svm_fits_only_intercept_on_empty_rows():
    svm = WeightedSVM().fit(sparse.csr_array((5, 3)), [1, 0, 0, 0, 0])
    assert svm.intercept_[0] == pytest.approx(-1, abs=0.01)


@pytest.mark.parametrize("scale", [1e-5, 1e5])
def test_svm_is_invariant_to_joint_scaling_of_x_and_c(topics, scale):
    X = Documents(topics.counts).vectors
    unscaled = WeightedSVM().fit(X, topics.y_true)
    scaled = WeightedSVM(C=scale**-2).fit(X * scale, topics.y_true)
    assert scaled.objective_ * scale**2 == pytest.approx(unscaled.objective_, rel=2e-3)


def test_svm_treats_underflowing_values_as_zero():
    svm = WeightedSVM().fit(np.eye(5) * 1e-200, [1, 0, 0, 0, 0])
    assert svm.objective_ == pytest.approx(2, rel=1e-3)


def test_svm_converges_on_large_feature_offset():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 5))
    costs = np.where(X[:, 0] + rng.normal(size=200) > 0, 1.0, -1.0)
    svm = WeightedSVM().fit(X + 1e4, costs)
    actual = compute_objective(X + 1e4, costs, svm.coef_[0], svm.intercept_[0])
    assert actual == pytest.approx(compute_libsvm_objective(X, costs), rel=1e-3)


@pytest.mark.parametrize("scale", [1e4, 1e11])
def test_svm_warns_on_ill_scaled_features(scale):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 3)) * [1, 1, scale], rng.integers(2, size=100)
    with pytest.warns(ConvergenceWarning, match="Scale the rows of X"):
        svm = WeightedSVM(max_iter=20).fit(X, y)
    assert np.isfinite(svm.decision_function(X)).all()


@pytest.mark.parametrize(
    ("sample_weight", "message"),
    [
        ([0, 0, 0], "sample_weight.*zero"),
        ([0, 1, 1], "sample_weight.*zero"),
        ([1, -1, 1], "sample_weight.*(negative|>= 0)"),
        ([1, np.nan, 1], "sample_weight.*finite"),
        ([1, 1], "sample_weight.*shape"),
        ([1, 1, 1e30], r"costs.*got 1e\+30"),
    ],
)
def test_svm_raises_on_invalid_sample_weight(sample_weight, message):
    with pytest.raises(ValueError, match=message):
        WeightedSVM().fit(np.eye(3), [0, 1, 1], sample_weight)


@pytest.mark.parametrize("costs", [np.ones(3), np.ones((2, 1)), np.ones((3, 17)), [[np.nan]] * 3])
def test_solver_raises_on_invalid_costs(costs):
    with pytest.raises(ValueError, match=r"costs must"):
        Solver(np.eye(3)).solve(costs)
