"""Batching of rows, and a thread pool to process the batches.

A batch's temporary arrays fit in the CPU cache, whereas full-size ones each need a new allocation.
Batch boundaries do not depend on the thread count, so results do not either.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from numbers import Integral
from operator import call
from typing import Any

import numpy as np
from joblib import effective_n_jobs, parallel_config
from numpy.typing import NDArray

BATCH_ENTRIES = 1 << 17
_THREAD_POOL: ContextVar[ThreadPoolExecutor | None] = ContextVar("thread_pool", default=None)
_THREAD_COUNT = ContextVar("thread_count", default=1)


def make_batches(n_rows: int, row_size: int = 1) -> list[slice]:
    """Split ``n_rows`` rows of ``row_size`` entries into slices of about BATCH_ENTRIES entries.

    Examples
    --------
    >>> make_batches(3, row_size=BATCH_ENTRIES // 2)
    [slice(0, 2, None), slice(2, 3, None)]
    """
    batch_size = max(BATCH_ENTRIES // max(row_size, 1), 1)
    return [slice(start, min(start + batch_size, n_rows)) for start in range(0, n_rows, batch_size)]


def make_ragged_batches(indptr: NDArray[np.integer], n_entries: int | None = None) -> list[slice]:
    """Split the rows of ``indptr`` into slices of about ``n_entries``, by default BATCH_ENTRIES."""
    offsets = np.arange(0, indptr[-1], n_entries or BATCH_ENTRIES, dtype=indptr.dtype)
    starts = np.searchsorted(indptr, offsets)
    boundaries = sorted({0, *starts.tolist(), len(indptr) - 1})
    return [slice(start, stop) for start, stop in pairwise(boundaries)]


def make_thread_shards(indptr: NDArray[np.integer]) -> list[slice]:
    """Split the rows delimited by ``indptr`` into at most one slice per thread, of similar sizes.

    It is for exact computations with a high cost per slice, since the slices depend on ``n_jobs``.
    """
    return make_ragged_batches(
        indptr, max(int(indptr[-1]) // _THREAD_COUNT.get() + 1, 8 * BATCH_ENTRIES)
    )


def slice_indptr(indptr: NDArray, rows: slice) -> NDArray:
    """Return the part of ``indptr`` that delimits ``rows``, including the end offset."""
    return indptr[rows.start : rows.stop + 1]


@contextmanager
def limit_threads(n_jobs: int | None) -> Iterator[None]:
    """Set the thread count of :func:`parallel_map` to ``n_jobs``, with joblib's semantics."""
    if not (n_jobs is None or (isinstance(n_jobs, Integral) and n_jobs != 0)):
        raise ValueError(f"n_jobs must be None or a nonzero integer; got {n_jobs!r}.")
    with parallel_config(backend="threading"):  # Process backends force 1 job in a daemon.
        n_workers = effective_n_jobs(n_jobs) - 1
    pool = ThreadPoolExecutor(n_workers) if n_workers else None
    pool_token, count_token = _THREAD_POOL.set(pool), _THREAD_COUNT.set(n_workers + 1)
    try:
        yield
    finally:
        _THREAD_POOL.reset(pool_token)
        _THREAD_COUNT.reset(count_token)
        if pool:
            pool.shutdown(cancel_futures=True)


def run_concurrently[First, Second](
    first: Callable[[], First], second: Callable[[], Second]
) -> tuple[First, Second]:
    """Call two independent functions with :func:`parallel_map`, and return both results."""
    functions: list[Callable[[], Any]] = [first, second]
    first_result, second_result = parallel_map(call, functions)
    return first_result, second_result


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """Apply ``function`` to ``items`` in the pool of :func:`limit_threads`, preserving order.

    The calling thread processes the first item and every item that no worker has started, so
    nested calls cannot deadlock. Put the most expensive item first.
    """
    pool = _THREAD_POOL.get()
    if pool is None or len(items) < 2:
        return [function(item) for item in items]
    futures = {index: pool.submit(function, items[index]) for index in range(len(items) - 1, 0, -1)}
    results = {0: function(items[0])}
    for index in range(1, len(items)):
        results[index] = (
            function(items[index]) if futures[index].cancel() else futures[index].result()
        )
    return list(results.values())
