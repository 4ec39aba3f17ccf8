"""Measures the cost of observers, the scaling with threads, memory and adaptive seeds."""

import os
import sys
from collections.abc import Iterator

from .timing import STEPS_ONLY, Row, compare_speed, measure_peak_bytes, run_rulespace

SWEEP = "sweep --colours 3 --seeds 1 --out out"
ADAPTIVE_RULE_COUNT = 100


def measure_observer_and_threads() -> Iterator[Row]:
    rounds = [(run_rulespace(SWEEP), run_rulespace(f"{SWEEP} {STEPS_ONLY}")) for _ in range(3)]
    measured, steps = (
        min(timings, key=lambda it: it.cpu_seconds) for timings in zip(*rounds, strict=True)
    )
    share = 1 - steps.cpu_seconds / measured.cpu_seconds
    baseline = f"its steps alone, {steps.cpu_seconds:.2f} s"
    workload = "Measuring in a sweep of 104 runs"
    yield Row(
        workload, f"{measured.cpu_seconds:.2f} s", baseline, f"{share:.0%}", "< 15%", share < 0.15
    )
    two_threads = run_rulespace(SWEEP, threads=2).wall_seconds
    yield compare_speed(
        "That sweep on two threads", two_threads, "one thread", measured.wall_seconds, "s", 1.9
    )

    world = f"run n3r105 --particles 1000000 --steps 200 {STEPS_ONLY}"
    one_thread = run_rulespace(world).wall_seconds
    for thread_count, target in (2, 1.7), (16, 12):
        if thread_count > (os.cpu_count() or 1):
            print(f"skipping {thread_count} threads: there are too few cores", file=sys.stderr)
            continue
        workload = f"One world of 1,000,000 on {thread_count} threads"
        seconds = run_rulespace(world, thread_count).wall_seconds
        yield compare_speed(workload, seconds, "one thread", one_thread, "s", target)


def measure_memory() -> Iterator[Row]:
    command = "sweep --colours 5 --seeds 1 --particles 1 --steps 0 --out out"
    megabytes = measure_peak_bytes(command) / 1e6
    workload = "Memory of a sweep of 291,968 rules"
    yield Row(workload, f"{megabytes:.0f} MB", "", "", "< 100 MB", megabytes < 100)

    command = "run n3r105 --particles 1000000 --steps 100 --window 100"
    byte_count = measure_peak_bytes(command) / 1_000_000
    workload = "Memory of a measured world of 1,000,000"
    yield Row(workload, f"{byte_count:.0f} bytes a particle", "", "", "< 300", byte_count < 300)


def compare_adaptive_seeds() -> Iterator[Row]:
    sweep = f"sweep --colours 4 --sample {ADAPTIVE_RULE_COUNT} --device cpu --out out"
    adaptive, fixed = (
        run_rulespace(f"{sweep} {seeds}") for seeds in ("--max-seeds 9", "--seeds 8")
    )
    workload = f"{ADAPTIVE_RULE_COUNT} four-colour rules with `--max-seeds 9`"
    yield compare_speed(workload, adaptive.cpu_seconds, "eight seeds", fixed.cpu_seconds, "s", 2)
