"""Life-like stepping beside bgolly, and the sweep of every class."""

import csv
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .timing import RULESPACE, Row, compare_speed, run_rulespace, run_shell

OWN_STEP_COUNT, PEER_STEP_COUNT = 5_000_000, 20_000
REPEAT_COUNT = 3
# The functions that create and step a world, as perf names them.
STEP_SYMBOLS = re.compile(r"LifeKernel as \S+>::advance|Grid>::from_seed")


def compare_with_bgolly() -> Iterator[Row]:
    for rule in "B34/S34", "B2/S":
        with tempfile.TemporaryDirectory() as directory:
            soup = Path(directory) / "soup.rle"
            run_rulespace(f'run {rule} --steps 0 --save "{soup}"')
            own_runs = [
                run_rulespace(f'run --start "{soup}" --steps {OWN_STEP_COUNT}')
                for _ in range(REPEAT_COUNT)
            ]
            peer_runs = [
                run_shell(f'bgolly -q -q -m {PEER_STEP_COUNT} "{soup}"')
                for _ in range(REPEAT_COUNT)
            ]
        (row,) = csv.DictReader(own_runs[0].output.splitlines())
        if row["period"]:
            sys.exit(f"{rule} entered a cycle, so its steps were skipped and not timed")
        own_time = min(timing.cpu_seconds for timing in own_runs) / OWN_STEP_COUNT * 1e9
        peer_time = min(timing.cpu_seconds for timing in peer_runs) / PEER_STEP_COUNT * 1e9
        yield compare_speed(
            f"Life-like step, {rule}, 100×100 torus", own_time, "bgolly", peer_time, "ns", 250
        )


def measure_life_sweep() -> Iterator[Row]:
    minutes = run_rulespace("sweep --family life --seeds 1 --out out", threads=2).wall_seconds / 60
    workload = "All 131,328 Life-like classes, one seed, two threads"
    yield Row(workload, f"{minutes:.1f} min", "", "", "< 10 min", minutes < 10)


def profile_life_sweep() -> Iterator[Row]:
    sweep = f'"{RULESPACE}" sweep --family life --sample 5000 --seeds 1 --threads 1 --out out'
    command = f"perf record --quiet {sweep} > /dev/null && perf report --stdio --sort symbol"
    lines = run_shell(command).output.splitlines()
    step_percent = sum(float(line.split("%")[0]) for line in lines if STEP_SYMBOLS.search(line))
    if not step_percent:
        sys.exit(f"perf reported no symbol that matches {STEP_SYMBOLS.pattern}")
    share = 1 - step_percent / 100
    workload = "Measuring and writing in a sweep of 5,000 Life-like rules"
    yield Row(workload, "", "", f"{share:.0%}", "≤ 20%", share <= 0.2)
