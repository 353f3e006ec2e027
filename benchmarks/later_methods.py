"""Compare the later methods and ``PUClassifier`` with pulearn's classifiers.

Install the ``benchmarks`` extra, and run ``python -m benchmarks.later_methods``, which takes a
few minutes and needs the corpora. pu_lib's methods use their defaults, and pulearn's run with
several settings. Both nnPUs get the true prior. One logistic regression gives a unit of time.
"""

import argparse
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pulearn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import TruncatedSVD
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

from benchmarks.timing import measure_cpu_seconds
from pu_lib import BaggingSVM, ElkanNoto, NonNegativePU, PUClassifier, estimate_prior
from pu_lib.experiments.protocol import Problem, Split, split_2003
from pu_lib.metrics import confusion
from pu_lib.weighting import Documents, compute_document_frequency

# None of these topics was used to choose pu_lib's defaults.
TOPICS = {"reuters": ("acq", "grain", "trade"), "newsgroups": ("comp.graphics", "sci.med")}
FRACTION = 0.3
N_WORDS = 1000  # Two of pulearn's methods need dense input, too large with all words.
N_COMPONENTS = 384  # The size of a small sentence embedding.
N_PRIOR_COMPONENTS = 100  # pulearn's EM is too slow with more.
SPARSE, DENSE, FULL = f"{N_WORDS:,} words", f"{N_COMPONENTS} LSA components", "all words"
MAX_REPEATED_SECONDS = 0.5  # A slower fit is timed once.

Representations = dict[str, tuple[Any, Any]]
Candidate = tuple[str, str, str, Any]  # method, settings, representation, estimator


def make_feature_sets(split: Split, seed: int) -> dict[str, Representations]:
    """Return the representations of a sparse, a dense float32 and the full feature set, by name."""
    documents = Documents(split.train)
    train, test = documents.vectors, documents.tfidf.vectors(split.test)
    common = np.sort(np.argsort(-compute_document_frequency(split.train), kind="stable")[:N_WORDS])
    words = normalize(train[:, common]), normalize(test[:, common])
    lsa = TruncatedSVD(N_COMPONENTS, n_iter=2, random_state=seed)
    components = (
        normalize(lsa.fit_transform(train.astype(np.float32))),
        normalize(lsa.transform(test.astype(np.float32))),
    )
    return {
        SPARSE: make_representations(words, (words[0].toarray(), words[1].toarray())),
        DENSE: make_representations(components, components),
        FULL: {"as given": (train, test), "counts": (split.train, split.test)},
    }


def make_representations(given: tuple[Any, Any], dense: tuple[Any, Any]) -> Representations:
    """Return the (train, test) pairs ``given``, ``dense`` and standardized ``dense``, by name."""
    scaler = StandardScaler().fit(dense[0])
    standardized = scaler.transform(dense[0]), scaler.transform(dense[1])
    return {"as given": given, "dense": dense, "standardized": standardized}


def iter_library_classifiers(problem: Problem, features: str) -> Iterator[Candidate]:
    """Yield pu_lib's methods for the feature set ``features``, with their default settings."""
    if features == FULL:
        yield "PUClassifier", "defaults", "counts", PUClassifier(random_state=problem.random_state)
        return
    options: dict[str, Any] = {"features": "vectors", "random_state": problem.random_state}
    yield "Elkan–Noto", "defaults", "as given", ElkanNoto(**options)
    yield "Bagging", "defaults", "as given", BaggingSVM(**options)
    yield "nnPU", "defaults", "as given", NonNegativePU(problem.truth.mean(), **options)


def iter_pulearn_classifiers(problem: Problem, features: str) -> Iterator[Candidate]:
    """Yield pulearn's methods that accept ``features``, each with several settings."""
    seed = {"random_state": problem.random_state}
    n_labelled, n_unlabeled = int(problem.labelled.sum()), int((~problem.labelled).sum())
    for n_bags, multiple in [(8, 1), (2, 4), (8, 4), (32, 4)]:
        bag_size = min(multiple * n_labelled, n_unlabeled)
        bagging = pulearn.BaggingPuClassifier(
            LinearSVC(**seed), n_estimators=n_bags, max_samples=bag_size, oob_score=False, **seed
        )
        yield "Bagging", f"{n_bags} bags of {multiple}|P|", "as given", bagging
    if features == FULL:
        return
    svm = LinearSVC(class_weight="balanced", **seed)
    for settings, inner in [
        ("logistic, C=1", LogisticRegression()),
        ("logistic, C=10", LogisticRegression(alpha=0.1, max_iter=300)),
        ("SVM, isotonic", CalibratedClassifierCV(svm, cv=3, method="isotonic")),
    ]:
        yield "Elkan–Noto", settings, "dense", pulearn.ElkanotoPuClassifier(inner, 0.2, **seed)
    # On unit-length rows it predicts no positive, so the columns are standardized.
    for n_steps, rate in [(10, 10), (30, 10), (100, 1)]:
        nnpu = pulearn.NNPUClassifier(
            problem.truth.mean(), max_iter=n_steps, learning_rate=rate, **seed
        )
        yield "nnPU", f"{n_steps} steps, learning_rate={rate}", "standardized", nnpu


def measure_peak_bytes(function: Callable[[], Any]) -> int:
    """Return the peak size of the Python and NumPy allocations during a call of ``function``."""
    tracemalloc.start()
    function()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes


def measure_classifiers(
    problem: Problem, features: str, representations: Representations
) -> Iterator[dict[str, Any]]:
    """Yield each classifier's CPU seconds and F1 score.

    For pu_lib on dense vectors, ``memory_ratio`` is the peak memory of ``fit`` over the size of its
    input. It is omitted for pulearn, since tracemalloc does not see LIBLINEAR's allocations.
    """
    logistic = "Logistic", "balanced", "as given", LogisticRegression(class_weight="balanced")
    for library, candidates in [
        ("pu_lib", iter_library_classifiers(problem, features)),
        ("pulearn", iter_pulearn_classifiers(problem, features)),
        ("scikit-learn", iter([logistic])),
    ]:
        for method, settings, representation, model in candidates:
            train, test = representations[representation]
            fit = partial(model.fit, train, problem.labelled.astype(int))
            seconds, _ = measure_cpu_seconds(fit)
            if library == "pu_lib" or seconds < MAX_REPEATED_SECONDS:  # A first fit may compile.
                seconds = min(seconds, measure_cpu_seconds(fit, 2)[0])
            f1 = confusion(problem.test_truth, model.predict(test)).f1
            is_traced = (library, features) == ("pu_lib", DENSE)
            memory_ratio = measure_peak_bytes(fit) / train.nbytes if is_traced else np.nan
            names = {"method": method, "library": library, "settings": settings}
            yield {**names, "seconds": seconds, "f1": f1, "memory_ratio": memory_ratio}


def measure_priors(problem: Problem, rows: Any) -> Iterator[dict[str, Any]]:
    """Yield each prior estimator's CPU seconds and relative error, on the first LSA components."""
    rows, y = normalize(rows[:, :N_PRIOR_COMPONENTS]), problem.labelled.astype(int)
    histogram, em = pulearn.HistogramMatchPriorEstimator(), pulearn.ScarEMPriorEstimator()
    for library, settings, estimate in [
        ("pu_lib", "defaults", lambda: estimate_prior(rows, y, features="vectors")),
        ("pulearn", "histogram", lambda: histogram.estimate(rows, y).pi),
        ("pulearn", "EM", lambda: em.estimate(rows, y).pi),
    ]:
        seconds, prior = measure_cpu_seconds(estimate)
        names = {"method": "Prior", "library": library, "settings": settings}
        yield {**names, "seconds": seconds, "prior_error": abs(prior / problem.truth.mean() - 1)}


def main() -> None:
    """Print the means over the topics, and save all rows if ``--save`` is given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", type=Path, metavar="DIR", help="write later_methods.csv there")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="pulearn|sklearn")
    rows = []
    for corpus, topics in TOPICS.items():
        split = split_2003(corpus, options.seed)
        for features, representations in make_feature_sets(split, options.seed).items():
            for topic in topics:
                problem = split.problem(topic, FRACTION, options.seed)
                measured = list(measure_classifiers(problem, features, representations))
                if features == DENSE:
                    measured += measure_priors(problem, representations["dense"][0])
                names = {"features": features, "corpus": corpus, "topic": topic}
                rows += [names | row for row in measured]
    results = pd.DataFrame(rows)
    keys = ["features", "corpus", "method", "library", "settings"]
    means = results.groupby(keys).mean(numeric_only=True)
    print(means.round(3).to_string())
    if options.save:
        results.round(4).to_csv(options.save / "later_methods.csv", index=False)


if __name__ == "__main__":
    main()
