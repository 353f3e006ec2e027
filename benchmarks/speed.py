"""Run the speed benchmarks: ``python -m benchmarks.speed [PART ...] [--save DIR]``."""

import argparse
import platform
import sys
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from llvmlite.binding import get_host_cpu_name
from numba import config
from threadpoolctl import threadpool_limits

from benchmarks.interfaces import run_format_benchmarks, run_interface_benchmarks
from benchmarks.ratios import run_ratio_benchmarks
from benchmarks.scaling import run_scaling_benchmarks, run_thread_benchmarks
from pu_lib import DegenerateFitWarning
from pu_lib.core.atomic import write_atomically

PARTS = {
    "ratios": run_ratio_benchmarks,
    "scaling": run_scaling_benchmarks,
    "threads": run_thread_benchmarks,
    "interfaces": run_interface_benchmarks,
    "formats": run_format_benchmarks,
}


def print_progress(rows: Iterator[Any]) -> Iterator[Any]:
    """Yield each of ``rows``, after printing it to standard error."""
    for row in rows:
        values = row.values() if isinstance(row, dict) else row
        cells = (f"{value:.3g}" if isinstance(value, float) else value for value in values)
        print(*cells, sep=" | ", file=sys.stderr, flush=True)
        yield row


def main() -> None:
    """Print each part's table, and save it if ``--save`` is given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all"
    )
    parser.add_argument("--save", type=Path, metavar="DIR", help="write PART.csv there")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"PART must be among {list(PARTS)}; got {sorted(unknown)}")
    cpu = config.CPU_NAME or get_host_cpu_name()
    packages = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "numba"))
    machine = f"{platform.machine()} ({cpu}), Python {platform.python_version()}, {packages}"
    print(machine)
    warnings.simplefilter("ignore", DegenerateFitWarning)
    for part in args.parts or PARTS:
        with threadpool_limits(1):
            table = pd.DataFrame(print_progress(PARTS[part]()))
        if part == "ratios":
            table.insert(5, "ratio", table["baseline_seconds"] / table["seconds"])
        print(table.to_string(index=False, float_format="{:.4g}".format), flush=True)
        if args.save:
            with write_atomically(args.save / f"{part}.csv") as file:
                table.assign(machine=machine).to_csv(file, index=False, float_format="%.4g")


if __name__ == "__main__":
    main()
