"""The search beside uniform sampling and pyribs, by the worlds needed for the same archive score.

`python -m bench.search METHOD...` prints the curves that `data/search/curves.csv` holds.
"""

import csv
import io
import statistics
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from .search_problem import (
    BIN_COUNT,
    CHECKPOINTS,
    DESCRIPTORS,
    OBJECTIVE,
    SEED_STRIDE,
    SPACES,
    WORLD,
    Measures,
    Space,
    score_archive,
)
from .timing import RULESPACE, Row, format_number, run_shell

SEARCH_SEEDS = 0, 1, 2
STRATEGIES = "map-elites", "random"
EMITTERS = "gaussian", "iso-line", "cma-me", "cma-mae"


class Point(NamedTuple):
    space: str
    method: str
    search_seed: int
    worlds: int
    score: float
    cells: int


def run_search(strategy: str, space: Space, seed: int) -> Iterator[list[str]]:
    """Yields the rules of the archive at each of the checkpoints."""
    descriptors = ",".join(f"{name}={low}:{high}" for name, (low, high) in DESCRIPTORS.items())
    command = (
        f'"{RULESPACE}" search --colours {space.colour_count} {"--real" * space.is_real} {WORLD}'
        f" --maximise {OBJECTIVE} --descriptors {descriptors} --bins {BIN_COUNT}"
        f" --strategy {strategy} --search-seed {seed} --first-seed {seed * SEED_STRIDE}"
    )
    with tempfile.TemporaryDirectory() as out:
        for world_count in CHECKPOINTS:
            search = f'{command} --evaluations {world_count} --out "{out}" > /dev/null'
            elites = run_shell(f'{search} && cat "{out}/elites.csv"').output
            yield [row["rule"] for row in csv.DictReader(io.StringIO(elites))]


def measure_curves(methods: Iterable[str]) -> Iterator[Point]:
    from .peers.ribs_search import run_emitter

    for method, space, seed in product(methods, SPACES, SEARCH_SEEDS):
        run_method = run_search if method in STRATEGIES else run_emitter
        cache: dict[str, Measures] = {}
        for world_count, rules in zip(CHECKPOINTS, run_method(method, space, seed), strict=True):
            score, cell_count = score_archive(rules, cache)
            yield Point(space.name, method, seed, world_count, round(score, 2), cell_count)


def compare_curves(points: list[Point]) -> Iterator[Row]:
    """Compares the search's mean score early with each peer's mean score at the end."""

    def compute_mean(space: Space, method: str, world_count: int) -> float:
        key = space.name, method, world_count
        return statistics.mean(it.score for it in points if (it.space, it.method, it.worlds) == key)

    last_count = CHECKPOINTS[-1]
    for space in SPACES:
        best_emitter = max(EMITTERS, key=lambda it: compute_mean(space, it, last_count))
        peers = ("random", "uniform sampling", 10), (best_emitter, f"pyribs' {best_emitter}", 2)
        for method, name, divisor in peers:
            own_score = compute_mean(space, "map-elites", last_count // divisor)
            peer_score = compute_mean(space, method, last_count)
            yield Row(
                f"Search of {space.name}, archive score",
                f"{format_number(own_score)} after {last_count // divisor:,} worlds",
                f"{name}, {format_number(peer_score)} after {last_count:,}",
                f"{format_number(own_score / peer_score)}×",
                "≥ 1×",
                own_score >= peer_score,
            )


def compare_with_peers() -> Iterator[Row]:
    return compare_curves(list(measure_curves(STRATEGIES + EMITTERS)))


if __name__ == "__main__":
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(Point._fields)
    for point in measure_curves(sys.argv[1:] or STRATEGIES + EMITTERS):
        writer.writerow(point)
        sys.stdout.flush()
