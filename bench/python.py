"""A sweep from Python, and on Dask, beside the command."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import rulespace

from . import timing
from .cluster import start_cluster
from .timing import Row

SEED_COUNT = 4
REPEAT_COUNT = 3


def time_python_sweep(**arguments: Any) -> float:
    with tempfile.TemporaryDirectory() as directory:
        start = time.perf_counter()
        rulespace.sweep(colours=3, seeds=SEED_COUNT, out=directory, progress=False, **arguments)
        return time.perf_counter() - start


def compare_with_command() -> Iterator[Row]:
    """Wall time on two cores, with Python and the cluster already started."""
    command, python, dask = [], [], []
    # Interleaving spreads any drift in the machine's speed over all three.
    for _ in range(REPEAT_COUNT):
        command.append(
            timing.run_rulespace(f"sweep --colours 3 --seeds {SEED_COUNT}", threads=2).wall_seconds
        )
        python.append(time_python_sweep(threads=2))
        with start_cluster(2) as (client, _):
            dask.append(time_python_sweep(client=client))
    command_time = statistics.median(command)
    for label, times, target in [
        ("from Python", python, 1.05),
        ("on two Dask workers", dask, 1.15),
    ]:
        own_time = statistics.median(times)
        workload = f"A sweep of {104 * SEED_COUNT} runs {label}"
        result, baseline = f"{own_time:.1f} s", f"the command, {command_time:.1f} s"
        ratio = own_time / command_time
        yield Row(workload, result, baseline, f"{ratio:.2f}×", f"≤ {target}×", ratio <= target)
