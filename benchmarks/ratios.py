"""Compare pu_lib's CPU time with scikit-learn's, on one core and at equal accuracy."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import TruncatedSVD
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from benchmarks import sklearn_baselines
from benchmarks.timing import Ratio, measure_cpu_seconds
from pu_lib import BiasedSVM, PUClassifier, WeightedLogistic, WeightedSVM, find
from pu_lib.datasets import load_newsgroups
from pu_lib.experiments.engine.experiment import Row, Task
from pu_lib.experiments.protocol import Problem, Split, split_2003
from pu_lib.experiments.runs import run_methods
from pu_lib.experiments.studies.two_step_methods import TABLE_METHODS
from pu_lib.methods.biased_svm import C_GRID, J_GRID, biased_costs
from pu_lib.methods.weighted_logistic import DECAY_GRID
from pu_lib.metrics import Confusion, confusion
from pu_lib.selection import VALIDATION_FRACTION, CostSearch, validation_split
from pu_lib.svm.solver import TOLERANCE
from pu_lib.weighting import Documents

SEED = 1000  # no recorded run uses it, and the solver was not tuned on it
DENSE_COLUMNS = 384  # as many as a small sentence embedding has
POINTS = ((0.03, 100), (0.31, 20), (0.61, 200), (1, 1))
LIBLINEAR_TOLERANCES = (5, 3, 2, 1.5, 1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.03, 0.01, 0.003, 0.001, 1e-4)


def sample_problems(split: Split) -> list[Problem]:
    """Return problems on three topics, with labelled fractions 0.1, 0.3 and 0.7."""
    topics = list(split.topics)[2 :: len(split.topics) // 3]
    return [split.problem(t, f, SEED) for t, f in zip(topics, (0.1, 0.3, 0.7), strict=False)]


def compute_liblinear_objective(X: Any, labelled: NDArray, c: float, j: float, tol: float) -> float:
    """Compute LIBLINEAR's objective at its solution for ``c``, ``j`` and ``tol``."""
    svm, costs = (
        sklearn_baselines.fit_linear_svc(X, labelled, c, j, tol),
        biased_costs(labelled, c, j),
    )
    slack = np.maximum(0, 1 - np.sign(costs) * svm.decision_function(X))
    return ((svm.coef_**2).sum() + svm.intercept_[0] ** 2) / 2 + np.abs(costs) @ slack


def find_matching_tolerance(X: Any, labelled: NDArray, accuracy: float) -> float:
    """Find LinearSVC's largest ``tol`` within ``accuracy`` of its optimum at all POINTS.

    This search is not included in LinearSVC's time.
    """
    limits = [
        (1 + accuracy) * compute_liblinear_objective(X, labelled, *point, 1e-4) for point in POINTS
    ]
    for tol in LIBLINEAR_TOLERANCES:
        reached = (compute_liblinear_objective(X, labelled, *point, tol) for point in POINTS)
        if all(value <= limit for value, limit in zip(reached, limits, strict=True)):
            break
    return tol


class RecordingSearch(CostSearch):
    """A search that records every candidate's predictions on the validation rows."""

    def predict_grid(self, grid: NDArray) -> NDArray[np.bool_]:
        """Return the validation predictions, with one column per candidate of ``grid``."""
        self.recorded: list[NDArray[np.bool_]] = []
        indices = self.grid_scores(grid).astype(np.intp).ravel()
        return np.column_stack(self.recorded)[:, indices]

    def criterion(self, labelled: NDArray, y_pred: NDArray) -> NDArray[np.float64]:
        """Record the columns of ``y_pred``, and return their indices in place of scores."""
        self.recorded.extend(y_pred.T)
        return np.arange(len(self.recorded) - y_pred.shape[1], len(self.recorded), dtype=float)


def compute_screening_error(documents: Documents, labelled: NDArray) -> float:
    """Compute the fraction of screened predictions that differ from the exact ones."""
    grid = np.array([[(-c, j * c) for j in J_GRID] for c in C_GRID])
    held_out = validation_split(labelled, VALIDATION_FRACTION, 0)
    problem = documents.packed, labelled.astype(np.intp), labelled, held_out
    screened, exact = (
        RecordingSearch(*problem, tol).predict_grid(grid) for tol in (None, TOLERANCE)
    )
    return float(np.mean(screened != exact))


def find_search_tolerance(X: Any, labelled: NDArray, error: float) -> float:
    """Find LinearSVC's largest ``tol`` at which at most ``error`` of its predictions differ."""
    X_fit, X_valid, y_fit, _ = sklearn_baselines.split_validation(X, labelled)
    points = list(product(C_GRID, J_GRID))[::27]  # a sample that covers both axes

    def predict_grid(tol: float) -> NDArray[np.bool_]:
        svms = (sklearn_baselines.fit_linear_svc(X_fit, y_fit, *point, tol) for point in points)
        return np.array([svm.predict(X_valid) for svm in svms])

    exact = predict_grid(0.01)
    return next(tol for tol in LIBLINEAR_TOLERANCES if np.mean(predict_grid(tol) != exact) <= error)


def benchmark_grid_search(name: str, split: Split) -> Iterator[Ratio]:
    """Time Biased-SVM's 620-point search and refit. Only pu_lib's time includes tf-idf."""
    documents = Documents(split.train)
    X, test = documents.vectors, documents.tfidf.vectors(split.test)
    times, scores, errors = [], [], []
    for problem in sample_problems(split):
        errors.append(compute_screening_error(documents, problem.labelled))
        tol = find_search_tolerance(X, problem.labelled, errors[-1])
        library, model = measure_cpu_seconds(
            partial(BiasedSVM().fit, split.train, problem.labelled), 3
        )
        grid = product(C_GRID, J_GRID)
        baseline, svm = measure_cpu_seconds(
            partial(sklearn_baselines.run_grid_search, X, problem.labelled, grid, tol)
        )
        times.append((library, baseline))
        y_pred = model.predict(split.test), svm.predict(test)
        scores.append([confusion(problem.test_truth, column).f1 for column in y_pred])
    accuracy = (
        f"{np.mean(errors):.2%} of held-out decisions off; {format_mean_scores('F1', scores)}"
    )
    yield Ratio("620-point search", "LinearSVC loop", name, *np.mean(times, axis=0), accuracy)


def format_mean_scores(measure: str, pairs: list[list[float]]) -> str:
    """Format the mean of (pu_lib, baseline) ``pairs`` of the metric named ``measure``."""
    library, baseline = np.mean(pairs, axis=0)
    return f"{measure} {library:.3f} and {baseline:.3f}"


def benchmark_single_fit(name: str, split: Split, with_libsvm: bool) -> Iterator[Ratio]:
    """Time one weighted SVM fit from a cold start, including input validation."""
    X, times = Documents(split.train).vectors, []
    for problem in sample_problems(split):
        labelled, tol = problem.labelled, find_matching_tolerance(X, problem.labelled, TOLERANCE)
        for c, j in POINTS:
            weights = np.where(labelled, j, 1)
            library, _ = measure_cpu_seconds(partial(WeightedSVM(c).fit, X, labelled, weights), 3)
            baseline, _ = measure_cpu_seconds(
                partial(sklearn_baselines.fit_linear_svc, X, labelled, c, j, tol), 3
            )
            times.append((library, baseline))
    accuracy = "objective within 0.1%"
    yield Ratio("One SVM", "LinearSVC", name, *np.mean(times, axis=0), accuracy)
    if with_libsvm:
        # SVC is too slow to repeat, so it runs on the last topic only, at its default tolerance.
        fits = [
            partial(SVC(kernel="linear", C=c).fit, X, labelled, np.where(labelled, j, 1))
            for c, j in POINTS
        ]
        baseline = float(np.mean([measure_cpu_seconds(fit)[0] for fit in fits]))
        library, _ = np.mean(times[-len(POINTS) :], axis=0)
        yield Ratio("One SVM", "SVC", name, library, baseline, accuracy)


def predict_weighted_logistic(split: Split, labelled: NDArray) -> NDArray:
    """Fit WL, and predict the test documents of ``split``."""
    return WeightedLogistic().fit(split.train, labelled).predict(split.test)


def benchmark_weighted_logistic(name: str, split: Split) -> Iterator[Ratio]:
    """Time WL from counts to test predictions, including its search of four decays."""
    times, scores = [], []
    for problem in sample_problems(split):
        library, library_pred = measure_cpu_seconds(
            partial(predict_weighted_logistic, split, problem.labelled), 3
        )
        inputs = split.train, problem.labelled, DECAY_GRID, split.test
        baseline, baseline_pred = measure_cpu_seconds(
            partial(sklearn_baselines.predict_weighted_logistic, *inputs), 2
        )
        times.append((library, baseline))
        scores.append([confusion(problem.test_truth, f).f1 for f in (library_pred, baseline_pred)])
    accuracy = format_mean_scores("F1", scores)
    yield Ratio("WeightedLogistic", "LogisticRegression", name, *np.mean(times, axis=0), accuracy)


def benchmark_dense_features(name: str, split: Split) -> Iterator[Ratio]:
    """Time ``PUClassifier`` on unit-length LSA vectors, in float64 and float32."""
    documents, problems = Documents(split.train), sample_problems(split)
    lsa = TruncatedSVD(DENSE_COLUMNS, n_iter=1, random_state=SEED).fit(documents.vectors)
    sets = documents.vectors, documents.tfidf.vectors(split.test)
    for dtype in ("float64", "float32"):
        X, test = (normalize(lsa.transform(rows)).astype(dtype) for rows in sets)
        fits, predictions, scores = [], [], []
        for problem in problems:
            models = PUClassifier("vectors"), LogisticRegression(class_weight="balanced")
            fits.append(measure_cpu_times(*(partial(m.fit, X, problem.labelled) for m in models)))
            predictions.append(measure_cpu_times(*(partial(m.predict, X) for m in models)))
            scores.append([confusion(problem.test_truth, m.predict(test)).f1 for m in models])
        tracemalloc.start()
        PUClassifier("vectors").fit(X, problems[0].labelled)
        memory = f"memory {tracemalloc.get_traced_memory()[1] / X.nbytes:.1f} times the input"
        tracemalloc.stop()
        for step, times, accuracy in [
            ("fit", fits, f"{format_mean_scores('F1', scores)}; {memory}"),
            ("predict", predictions, "as above"),
        ]:
            task = f"PUClassifier.{step}, dense {dtype}"
            yield Ratio(task, "LogisticRegression", name, *np.mean(times, axis=0), accuracy)


def measure_cpu_times(*functions: Callable[[], Any]) -> list[float]:
    """Return the CPU time of each of ``functions``."""
    return [measure_cpu_seconds(function, 5)[0] for function in functions]


def run_table_row(split: Split, task: Task) -> list[Row]:
    """Run the seventeen methods of Table 1 on ``task``."""
    return list(run_methods(TABLE_METHODS, split, task))


def benchmark_table_row(name: str, split: Split) -> Iterator[Ratio]:
    """Time the seventeen methods of Table 1 on all topics, at γ = 0.3."""
    task = Task(name, 0.3, SEED)
    problems = split.problems(task)
    tol = find_matching_tolerance(Documents(split.train).vectors, problems[1].labelled, TOLERANCE)
    library, rows = measure_cpu_seconds(partial(run_table_row, split, task), 2)
    labels = [problem.labelled for problem in problems]
    baseline, y_pred = measure_cpu_seconds(
        lambda: list(sklearn_baselines.predict_table_row(split.train, split.test, labels, tol))
    )
    library_f1 = np.mean([Confusion(row["tp"], row["fp"], row["fn"]).f1 for row in rows])
    y_trues = [problem.test_truth for problem in problems for _ in TABLE_METHODS]
    baseline_f1 = np.mean([confusion(*pair).f1 for pair in zip(y_trues, y_pred, strict=True)])
    accuracy = f"objective within 0.1%; F1 {library_f1:.3f} and {baseline_f1:.3f}"
    yield Ratio("One row of Table 1", "scikit-learn's parts", name, library, baseline, accuracy)


def benchmark_ranking() -> Iterator[Ratio]:
    """Time ranking all of Newsgroups from raw text, with 40 positives."""
    corpus, times, scores = load_newsgroups(), [], []
    for topic in list(corpus.topics)[2::9]:
        y_true = corpus.topics[topic]
        known = np.random.default_rng(SEED).choice(np.flatnonzero(y_true), 40, replace=False)
        rest = np.setdiff1d(np.arange(len(y_true)), known)
        texts = [[corpus.texts[row] for row in rows] for rows in (known, rest)]
        library, ranked = measure_cpu_seconds(partial(find, *texts), 2)
        baseline, margins = measure_cpu_seconds(
            partial(sklearn_baselines.rank_unlabeled, *texts, tol=0.1), 2
        )
        times.append((library, baseline))
        library_scores = -np.argsort(ranked.index.to_numpy())
        scores.append([average_precision_score(y_true[rest], s) for s in (library_scores, margins)])
    baseline_name, accuracy = (
        "CountVectorizer, nine LinearSVCs",
        format_mean_scores("average precision", scores),
    )
    yield Ratio("Text to ranking", baseline_name, "newsgroups", *np.mean(times, axis=0), accuracy)


def run_ratio_benchmarks() -> Iterator[Ratio]:
    """Yield the time ratio of every benchmark."""
    for name in ("reuters", "newsgroups"):
        split = split_2003(name, SEED)
        yield from benchmark_grid_search(name, split)
        yield from benchmark_single_fit(name, split, with_libsvm=name == "reuters")
        yield from benchmark_weighted_logistic(name, split)
        if name == "reuters":
            yield from benchmark_table_row(name, split)
        else:
            yield from benchmark_dense_features(name, split)
    yield from benchmark_ranking()
