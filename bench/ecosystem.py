"""The ecosystem step, births and deaths included, beside the chase step in the same world."""

import statistics
from collections.abc import Iterator

from .timing import STEPS_ONLY, Row, format_number, run_rulespace

# Particles and steps. The density is that of the default ecosystem.
WORLDS = [(400, 100_000), (100_000, 2000)]
LIMIT = 1.5


def compare_with_chase_step() -> Iterator[Row]:
    """CPU time of the whole commands, interleaved: the medians of three seeds."""
    for particle_count, step_count in WORLDS:
        side = 50 * particle_count**0.5
        world = f"--particles {particle_count} --size {side} --steps {step_count}"
        commands = [f"evolve n3r105 {world}", f"run n3r105 {world} {STEPS_ONLY}"]
        seconds = [
            [run_rulespace(f"{command} --seed {seed}").cpu_seconds for command in commands]
            for seed in (1, 2, 3)
        ]
        own_time, baseline = (
            statistics.median(column) / step_count * 1e6 for column in zip(*seconds, strict=True)
        )
        yield Row(
            f"Ecosystem step, {particle_count:,} particles, with births, deaths and files",
            f"{format_number(own_time)} µs",
            f"our chase step, {format_number(baseline)} µs",
            f"{format_number(own_time / baseline)}×",
            f"≤ {LIMIT:g}×",
            own_time <= LIMIT * baseline,
        )
