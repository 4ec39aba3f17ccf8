"""Running a command and measuring its time and memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
RULESPACE = ROOT / "target/release/rulespace"
# A window longer than the run leaves nothing to measure, so only the steps are timed.
STEPS_ONLY = "--window 1000000000"


@dataclass(frozen=True)
class Timing:
    cpu_seconds: float
    wall_seconds: float
    output: str


@dataclass(frozen=True)
class Row:
    """One line of the table. `target` applies to `ratio`."""

    workload: str
    result: str
    baseline: str
    ratio: str
    target: str
    is_met: bool | None


def run_shell(command: str, env: Mapping[str, str] | None = None) -> Timing:
    """Runs a shell command in an empty directory. Its children's CPU time counts too."""
    with tempfile.TemporaryDirectory() as directory, tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        with subprocess.Popen(
            command,
            shell=True,
            cwd=directory,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process:
            output = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()}{output[-2000:]}")
        return Timing(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, output)


def run_rulespace(arguments: str, threads: int = 1) -> Timing:
    return run_shell(f'exec "{RULESPACE}" --threads {threads} {arguments}')


def measure_peak_bytes(arguments: str) -> int:
    """Returns the peak RSS. GNU time is the parent, since a fork inherits Python's peak."""
    command = f'/usr/bin/time -f %M -o peak "{RULESPACE}" {arguments} > /dev/null && cat peak'
    return 1024 * int(run_shell(command).output)


def measure_min_cpu_seconds(arguments: str) -> float:
    """The best of three, since other work on the machine can only add time."""
    return min(run_rulespace(arguments).cpu_seconds for _ in range(3))


def measure_step_microseconds(arguments: str, steps: int) -> float:
    """CPU time of the whole command, start-up included: the median of three seeds."""
    command = f"run {arguments} --steps {steps} {STEPS_ONLY}"
    seconds = statistics.median(
        measure_min_cpu_seconds(f"{command} --seed {seed}") for seed in (1, 2, 3)
    )
    return seconds / steps * 1e6


def compare_speed(
    workload: str, own_time: float, peer: str, peer_time: float, unit: str, target: float
) -> Row:
    """A row whose target is to be `target` times as fast as the peer."""
    ratio = peer_time / own_time
    baseline = f"{peer}, {format_number(peer_time)} {unit}"
    return Row(
        workload,
        f"{format_number(own_time)} {unit}",
        baseline,
        f"{format_number(ratio)}×",
        f"≥ {target:g}×",
        ratio >= target,
    )


def format_number(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"
