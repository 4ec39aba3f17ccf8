"""The chase step beside Numba and LAMMPS."""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .timing import ROOT, Row, compare_speed, measure_step_microseconds, run_shell

PEERS = ROOT / "bench/peers"
# Particle count, side length and step count.
SMALL, MEDIUM, LARGE = (200, 400, 10_000), (500, 800, 10_000), (100_000, 11_314, 200)


def time_rulespace(rule: str, world: tuple[int, int, int], flags: str = "") -> float:
    particles, side, steps = world
    return measure_step_microseconds(
        f"{rule} --boundary walls --particles {particles} --size {side} {flags}", steps
    )


def time_numba(rule: str, world: tuple[int, int, int], env: dict[str, str] | None = None) -> float:
    arguments = " ".join(map(str, world))
    return float(
        run_shell(f'"{sys.executable}" "{PEERS}/numba_chase.py" {rule} {arguments}', env).output
    )


def compare_with_numba() -> Iterator[Row]:
    for world, target in (SMALL, 2.5), (MEDIUM, 3), (LARGE, 3):
        workload = f"Chase step, n3r105, {world[0]:,} particles"
        own_time, peer_time = time_rulespace("n3r105", world), time_numba("n3r105", world)
        yield compare_speed(workload, own_time, "Numba", peer_time, "µs", target)
    for rule in "n3r73", "n3r20":
        workload = f"Chase step, collapsing {rule}, 200 particles"
        yield compare_speed(
            workload, time_rulespace(rule, SMALL), "Numba", time_numba(rule, SMALL), "µs", 1
        )
    if "avx2" in Path("/proc/cpuinfo").read_text():
        avx2_env = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
        workload = "Chase step, n3r105, 200 particles, both held to AVX2"
        own_time = time_rulespace("n3r105", SMALL, "--simd avx2")
        peer_time = time_numba("n3r105", SMALL, avx2_env)
        yield compare_speed(workload, own_time, "Numba", peer_time, "µs", 1)


def compare_with_lammps() -> Iterator[Row]:
    particles, side, steps = MEDIUM
    with tempfile.TemporaryDirectory() as directory:
        (Path(directory) / "chase.table").write_text(format_force_table())
        variables = (
            f"-var n {particles} -var W {side} -var steps {steps} -var skin 10 -var style table"
        )
        command = f'cd "{directory}" && lmp -in "{PEERS}/lammps-chase.in" {variables}'
        log = run_shell(command, {"OMP_NUM_THREADS": "1"}).output
    (seconds,) = re.findall(r"Loop time of (\S+)", log)
    peer_time = float(seconds) / steps * 1e6
    workload = "Chase step, n2r9, 500 particles"
    yield compare_speed(workload, time_rulespace("n2r9", MEDIUM), "LAMMPS", peer_time, "µs", 2)


def format_force_table() -> str:
    """Rule n2r9 as LAMMPS tables of distance, energy and force."""
    distance = np.geomspace(0.002, 100, 20_000)
    tables = []
    for name, sign in ("LIKE", 1), ("UNLIKE", -1):
        force = np.where(distance < 10, 1, sign) / np.maximum(distance**2, 1)
        work = (force[1:] + force[:-1]) / 2 * np.diff(distance)
        energy = np.append(np.cumsum(work[::-1])[::-1], 0)
        rows = enumerate(zip(distance, energy, force, strict=True), 1)
        lines = "".join(f"{line} {r:.12g} {e:.12g} {f:.12g}\n" for line, (r, e, f) in rows)
        tables.append(f"\n{name}\nN {len(distance)}\n\n{lines}")
    return "".join(tables)
