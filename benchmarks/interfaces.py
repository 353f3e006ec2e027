"""Measure the CPU time of each public interface, on a small and a large input."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.random_projection import GaussianRandomProjection

import pu_lib
from benchmarks import formats
from benchmarks.timing import measure_cpu_seconds
from pu_lib.core.matrices import convert_to_csr
from pu_lib.datasets import Corpus, load_newsgroups, load_scipy
from pu_lib.deduplication.near_duplicates import group_near_duplicates

ESTIMATORS = ("NaiveBayes", "Rocchio", "PlainSVM", "SEM", "RocSVM", "BiasedSVM", "MLEL")
ESTIMATORS += ("WeightedLogistic", "PUClassifier", "ElkanNoto", "BaggingSVM", "NonNegativePU")
IMPORTS = "import pandas, sklearn.feature_extraction.text, sklearn.svm"
N_ANSWERS = 100
N_STARTS = 3
N_COMPONENTS = 384
LARGE_FILE = 10_000  # records


def measure_process(*arguments: Any, **variables: str) -> float:
    """Measure the CPU time of a new Python process with ``arguments``, including startup."""
    command, before = [sys.executable, *map(str, arguments)], os.times()
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **variables}
    subprocess.run(command, check=True, capture_output=True, env=environment)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def measure_count_calls(corpus: Corpus, labelled: NDArray[np.bool_]) -> Iterator[tuple[str, float]]:
    """Yield the CPU time of ``WordCounter``, and of each call that takes counts."""
    seconds, counts = measure_cpu_seconds(
        partial(pu_lib.WordCounter().fit_transform, corpus.texts), 2
    )
    yield "WordCounter.fit_transform", seconds
    for name in ESTIMATORS:
        seconds, model = measure_cpu_seconds(
            partial(getattr(pu_lib, name)().fit, counts, labelled), 2
        )
        yield f"{name}.fit", seconds
        yield f"{name}.predict", measure_cpu_seconds(partial(model.predict, counts), 3)[0]
    yield (
        "estimate_prior",
        measure_cpu_seconds(partial(pu_lib.estimate_prior, counts, labelled), 2)[0],
    )
    yield (
        "group_near_duplicates",
        measure_cpu_seconds(partial(group_near_duplicates, convert_to_csr(counts)), 2)[0],
    )


def measure_comparisons(corpus: Corpus) -> Iterator[tuple[str, float]]:
    """Yield the CPU time of ``compare`` on all topics at γ = 0.3, for each kind of features."""
    tfidf = TfidfVectorizer().fit_transform(corpus.texts)
    vectors = GaussianRandomProjection(N_COMPONENTS, random_state=0).fit_transform(tfidf)
    for name, method, features in [
        ("counts, NaiveBayes", pu_lib.NaiveBayes(), "counts"),
        ("text, scikit-learn pipeline", make_pipeline(CountVectorizer(), MultinomialNB()), "text"),
        ("vectors, PUClassifier", pu_lib.PUClassifier("vectors"), vectors.astype(np.float32)),
    ]:
        options = {"fractions": 0.3, "seeds": 1, "jobs": 1, "features": features}
        comparison = partial(pu_lib.compare, {name: method}, corpus, **options)
        yield f"compare on {name}", measure_cpu_seconds(comparison, 2)[0]


def measure_text_calls(
    corpus: Corpus, topic: str, labelled: NDArray[np.bool_], first_run: bool
) -> Iterator[tuple[str, float]]:
    """Yield the CPU time of ``find`` as a function and as a command."""
    inputs = [[corpus.texts[row] for row in np.flatnonzero(mask)] for mask in (labelled, ~labelled)]
    seconds, ranked = measure_cpu_seconds(partial(pu_lib.find, *inputs), 2)
    yield "find", seconds
    y_true = corpus.topics[topic][~labelled]
    answers = {int(row): bool(y_true[row]) for row in ranked.index[:N_ANSWERS]}
    with_answers = partial(pu_lib.find, *inputs, answers=answers)
    yield f"find with {N_ANSWERS} answers", measure_cpu_seconds(with_answers, 2)[0]
    with TemporaryDirectory() as directory:
        paths = [Path(directory, name) for name in ("positives.txt", "unlabeled.txt")]
        for path, texts in zip(paths, inputs, strict=True):
            lines = ("".join(filter(str.isprintable, " ".join(text.split()))) for text in texts)
            path.write_text("\n".join(lines), encoding="utf-8")
        command = "-m", "pu_lib", "find", *paths
        yield "pu-lib find", measure_process(*command)
        if first_run:
            yield from measure_startup(command)


def measure_startup(command: tuple[Any, ...]) -> Iterator[tuple[str, float]]:
    """Yield the median CPU time of ``command`` with an empty numba cache, and of baselines."""
    runs = {
        "pu-lib find, first run": command,
        "import pandas and scikit-learn": ("-c", IMPORTS),
        "pu-lib --help": ("-m", "pu_lib", "-h"),
    }
    times: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(N_STARTS):
        for name, arguments in runs.items():
            with TemporaryDirectory() as cache:
                times[name].append(measure_process(*arguments, NUMBA_CACHE_DIR=cache))
    for name, seconds in times.items():
        yield name, float(np.median(seconds))


def run_interface_benchmarks() -> Iterator[dict[str, Any]]:
    """Yield a row for each call and input size."""
    for size, load, topic in [
        ("small", load_scipy, "linalg"),
        ("large", load_newsgroups, "rec.autos"),
    ]:
        corpus = load()
        labelled = corpus.topics[topic] & (np.random.default_rng(0).random(len(corpus.texts)) < 0.3)
        calls = chain(
            measure_count_calls(corpus, labelled),
            measure_comparisons(corpus),
            measure_text_calls(corpus, topic, labelled, first_run=size == "small"),
        )
        for call, seconds in calls:
            yield {"call": call, "input": size, "seconds": seconds}


def run_format_benchmarks() -> Iterator[dict[str, Any]]:
    """Yield a row for each format that is read or written, and each file size."""
    for size, n_records in [("small", formats.SMALL_RECORD_COUNT), ("large", LARGE_FILE)]:
        with TemporaryDirectory() as directory:
            for row in formats.measure_formats(n_records, Path(directory)):
                yield {**row, "input": size}
