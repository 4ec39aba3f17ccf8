"""The other force laws and 3-D beside the chase step, and Mohr's law beside its peers."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .chase import PEERS
from .timing import (
    STEPS_ONLY,
    Row,
    compare_speed,
    format_number,
    measure_min_cpu_seconds,
    measure_step_microseconds,
    run_rulespace,
    run_shell,
)

RANGES = {"yashin": 100, "mohr": 0.02, "codeparade": 45, "hunar": 80, "wave": 100}
# Sides are in ranges. The first two boxes start with 39 neighbours for each particle.
SQUARE, SPARSE_CUBE, DEFAULT_CUBE = (2, 4.0), (3, 2.8), (3, 2.1)
PARTICLE_COUNT, STEP_COUNT = 200, 10_000
# Reported for particle-life-app's engine from a uniform start. It cannot be run here.
APP_MICROSECONDS = 5500


def count_pairs_in_range(trajectory: Path, side: float, cutoff: float) -> float:
    """Returns the mean over the frames of an XYZ file on a torus."""
    rows = [line.split() for line in trajectory.read_text().splitlines()]
    atoms = [row[1:4] for index, row in enumerate(rows) if index % (PARTICLE_COUNT + 2) >= 2]
    frames = np.array(atoms, dtype=float).reshape(-1, PARTICLE_COUNT, 3)
    offsets = frames[:, :, None] - frames[:, None]
    offsets -= side * np.round(offsets / side)
    in_range = np.linalg.norm(offsets, axis=-1) < cutoff
    return float(in_range.sum() / len(frames) - PARTICLE_COUNT) / 2


def measure_pair_nanoseconds(rules: list[str], law: str, box: tuple[int, float]) -> float:
    """CPU time of a run of each rule, over the pairs in range in all their steps."""
    dimensions, side = box[0], box[1] * RANGES[law]
    flags = f"--law {law} --dimensions {dimensions} --size {side} --steps {STEP_COUNT} {STEPS_ONLY}"
    seconds = pair_count = 0.0
    for rule in rules:
        seconds += measure_min_cpu_seconds(f"run {rule} {flags}")
        with tempfile.TemporaryDirectory() as directory:
            trajectory = Path(directory) / "run.xyz"
            run_rulespace(f'run {rule} {flags} --every 500 --trajectory "{trajectory}"')
            pair_count += STEP_COUNT * count_pairs_in_range(trajectory, side, RANGES[law])
    return seconds / pair_count * 1e9


def compare_with_chase_step() -> Iterator[Row]:
    rules = run_rulespace("list --colours 3 --sample 8").output.split()
    baseline = measure_pair_nanoseconds(rules, "yashin", SQUARE)
    cases = [(law, SQUARE) for law in RANGES if law != "yashin"]
    for law, box in [*cases, ("yashin", DEFAULT_CUBE), ("yashin", SPARSE_CUBE)]:
        own_time = measure_pair_nanoseconds(rules, law, box)
        limit = 1.5 if box == SQUARE else 2
        yield Row(
            f"`{law}` step in {box[0]}-D, side {box[1]:g} ranges, for each pair in range",
            f"{format_number(own_time)} ns",
            f"our chase step, {format_number(baseline)} ns",
            f"{format_number(own_time / baseline)}×",
            f"≤ {limit:g}×",
            own_time <= limit * baseline,
        )


def compare_mohr_with_peers() -> Iterator[Row]:
    weights = np.random.default_rng(0).uniform(-1, 1, 36)
    rule, steps = "n6w" + "_".join(f"{weight:.3f}" for weight in weights), 1000
    flags = "--law mohr --strength 1 --particles 10000 --size 1 --boundary walls"
    own_time = measure_step_microseconds(f"{rule} {flags}", steps)
    # The peer's range is 100, so its side is 50 ranges too.
    peer = run_shell(f'"{sys.executable}" "{PEERS}/numba_chase.py" {rule} 10000 5000 {steps} mohr')
    workload = "`mohr` step, 10,000 particles, range 0.02"
    yield compare_speed(workload, own_time, "Numba", float(peer.output), "µs", 2)
    quoted = f"particle-life-app on another machine, {APP_MICROSECONDS:,} µs"
    ratio = APP_MICROSECONDS / own_time
    yield Row(
        workload, f"{format_number(own_time)} µs", quoted, f"{ratio:.1f}×", "≥ 25×", ratio >= 25
    )
