"""CPU timing for the benchmarks."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple


class Ratio(NamedTuple):
    """CPU seconds of pu_lib and a baseline. The fields are ``ratios.csv``'s columns."""

    task: str
    baseline: str
    data: str
    seconds: float
    baseline_seconds: float
    accuracy: str


def measure_cpu_seconds(function: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """Return the minimum CPU time of ``repeats`` calls of ``function``, and its last result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result
