"""Compares the bonded step with the chase step, and a census's probes with its worlds."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from .timing import Row, format_number, measure_step_microseconds, run_rulespace

BONDED_WORLD = "--particles 800 --size 1600x1200 --boundary walls --strength 4 --wall-push 0.05"


def measure_step() -> Iterator[Row]:
    bonded = measure_step_microseconds("floating-life", 10_000)
    unbonded = measure_step_microseconds(f"n3r507 {BONDED_WORLD}", 10_000)
    baseline, ratio = f"our n3r507 in that world, {format_number(unbonded)} µs", bonded / unbonded
    yield Row(
        "Bonded step", f"{format_number(bonded)} µs", baseline, f"{ratio:.2f}×", "≤ 3×", ratio <= 3
    )


def measure_probing() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as directory:
        command = f'census floating-life --worlds 1000 --out "{directory}"'
        total = run_rulespace(command, threads=2).cpu_seconds
        # Without its table of species, the same command does the probing alone.
        Path(directory, "species.csv").unlink()
        probing = run_rulespace(command, threads=2).cpu_seconds
    baseline, ratio = f"the worlds, {format_number(total - probing)} s", probing / (total - probing)
    workload = "Probing in a census of 1,000 worlds"
    yield Row(workload, f"{format_number(probing)} s", baseline, f"{ratio:.2f}×", "< 1×", ratio < 1)
