"""The problems on which searches are compared, and the score of an archive on fresh seeds."""

import csv
import io
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from .timing import RULESPACE, run_shell

# A tenth of the cost of a default world, since the comparison takes some 400,000.
WORLD = "--particles 100 --size 400 --steps 3000"
OBJECTIVE = "glider_count"
DESCRIPTORS = {"colour_mixing": (0.0, 1.2), "drift_speed": (0.0, 0.4)}
BIN_COUNT = 12
CHECKPOINTS = 500, 1000, 2500, 5000, 10_000
# A search's worlds start at this multiple of its own seed.
SEED_STRIDE = 10**6
# No search of the comparison uses these seeds.
FIRST_FRESH_SEED, FRESH_SEED_COUNT = 10**15, 6


@dataclass(frozen=True)
class Space:
    name: str
    colour_count: int
    is_real: bool


SPACES = Space("binary-6", 6, is_real=False), Space("real-5", 5, is_real=True)

# A rule's objective and its descriptors.
Measures = tuple[float, list[float]]


def measure_rules(rules: Iterable[str], first_seed: int, seed_count: int) -> dict[str, Measures]:
    """Returns each rule's means over the seeds. An empty cell counts as 0."""
    seeds = f"--first-seed {first_seed} --seeds {seed_count}"
    command = f'"{RULESPACE}" sweep {shlex.join(rules)} {WORLD} {seeds} --out out > /dev/null'
    rows = csv.DictReader(io.StringIO(run_shell(f"{command} && cat out/rules.csv").output))
    return {
        row["rule"]: (float(row[OBJECTIVE] or 0), [float(row[it] or 0) for it in DESCRIPTORS])
        for row in rows
    }


def score_archive(rules: list[str], cache: dict[str, Measures]) -> tuple[float, int]:
    """Bins the rules by their means on fresh seeds. Returns the sum of each cell's best objective,
    and the number of cells. `cache` keeps the means for the next call."""
    if new_rules := [rule for rule in rules if rule not in cache]:
        cache.update(measure_rules(new_rules, FIRST_FRESH_SEED, FRESH_SEED_COUNT))
    best: dict[tuple[int, ...], float] = {}
    for objective, descriptors in (cache[rule] for rule in rules):
        cell = tuple(
            min(int((value - low) / (high - low) * BIN_COUNT), BIN_COUNT - 1)
            for value, (low, high) in zip(descriptors, DESCRIPTORS.values(), strict=True)
        )
        best[cell] = max(best.get(cell, 0), objective)
    return sum(best.values()), len(best)
