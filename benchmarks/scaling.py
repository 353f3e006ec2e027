"""Measure time and memory as the document count grows tenfold, in one process per size."""

import os
import resource
import time
import timeit
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks import sklearn_baselines
from pu_lib import BiasedSVM, PUClassifier, WeightedSVM, WordCounter, find
from pu_lib.core.matrices import convert_to_csr
from pu_lib.datasets import load_newsgroups
from pu_lib.deduplication.near_duplicates import group_near_duplicates
from pu_lib.weighting import Documents

SIZES = (10_000, 100_000, 1_000_000)
PASSAGES, PASSAGE_LENGTH = 3, 150
REPEATS = 2


def make_synthetic_documents(size: int) -> tuple[list[str], NDArray[np.bool_]]:
    """Make ``size`` texts of three passages from one newsgroup, and label 30% of one group."""
    corpus, rng = load_newsgroups(), np.random.default_rng(0)
    groups = [" ".join(corpus.texts[i] for i in np.flatnonzero(m)) for m in corpus.topics.values()]
    group = rng.integers(len(groups), size=size)
    texts = []
    for number, offsets in zip(group, rng.random((size, PASSAGES)), strict=True):
        starts = (offsets * (len(groups[number]) - PASSAGE_LENGTH)).astype(int)
        texts.append(" ".join(groups[number][start : start + PASSAGE_LENGTH] for start in starts))
    return texts, (group == 7) & (rng.random(size) < 0.3)


def make_benchmark_calls(size: int) -> tuple[dict[str, partial[Any]], int]:
    """Return the calls to time on ``size`` documents, and their non-zero count."""
    texts, labelled = make_synthetic_documents(size)
    counts = convert_to_csr(WordCounter().fit_transform(texts))
    X, weights = Documents(counts).vectors, np.where(labelled, 20, 1)
    inputs = ([texts[row] for row in np.flatnonzero(mask)] for mask in (labelled, ~labelled))
    calls = {
        "One SVM": partial(WeightedSVM(0.1).fit, X, labelled, weights),
        "620-point search": partial(BiasedSVM().fit, counts, labelled),
        "Near-duplicates": partial(group_near_duplicates, counts),
        "Text to ranking": partial(find, *inputs),
        "SciPy: matrix times vector": partial(X.dot, np.ones(X.shape[1])),
        "scikit-learn: LinearSVC": partial(
            sklearn_baselines.fit_linear_svc, X, labelled, 0.1, 20, 0.1
        ),
    }
    return calls, counts.nnz


def measure_call(call: partial[Any]) -> dict[str, float]:
    """Measure the minimum CPU time of ``call``, its system time, and its peak added memory.

    It needs Linux's /proc.
    """
    before = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak resident size.
    times = []
    for _ in range(REPEATS):
        start, system_start = time.process_time(), os.times().system
        call()
        times.append((time.process_time() - start, os.times().system - system_start))
    seconds, system = min(times)
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    return {"seconds": seconds, "system_seconds": system, "megabytes": (peak - before) / 1e6}


def measure_size(size: int) -> list[dict[str, Any]]:
    """Measure every benchmark call on ``size`` documents."""
    warnings.simplefilter("ignore", UserWarning)
    rows = []
    with threadpool_limits(1):
        for call in make_benchmark_calls(SIZES[0])[0].values():
            call()  # loads the kernels
        calls, non_zeros = make_benchmark_calls(size)
        for task, call in calls.items():
            rows.append(
                {"task": task, "documents": size, "non_zeros": non_zeros, **measure_call(call)}
            )
    return rows


def run_scaling_benchmarks() -> Iterator[dict[str, Any]]:
    """Yield a row for each call and size."""
    for size in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            yield from process.submit(measure_size, size).result()


def run_thread_benchmarks() -> Iterator[dict[str, Any]]:
    """Yield the wall time with one thread and with two. It needs two idle cores."""
    calls, _ = make_benchmark_calls(SIZES[1])
    search, ranking = calls["620-point search"], calls["Text to ranking"]
    for task, call in [
        ("620-point search", lambda n_jobs: BiasedSVM(n_jobs=n_jobs).fit(*search.args)),
        ("PUClassifier", lambda n_jobs: PUClassifier(n_jobs=n_jobs).fit(*search.args)),
        ("Text to ranking", lambda n_jobs: ranking(n_jobs=n_jobs)),
    ]:
        # Interleaved, so that variation in the machine's load affects both equally.
        rounds = [[timeit.timeit(partial(call, n), number=1) for n in (1, 2)] for _ in range(7)]
        for n_jobs, seconds in zip((1, 2), np.median(rounds, axis=0), strict=True):
            yield {"task": task, "documents": SIZES[1], "n_jobs": n_jobs, "seconds": seconds}
