"""pyribs' emitters on our simulator. Each solution gets one world, as pyribs' examples give it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ribs.archives import GridArchive
from ribs.emitters import EvolutionStrategyEmitter, GaussianEmitter, IsoLineEmitter
from ribs.schedulers import Scheduler

from ..search_problem import BIN_COUNT, CHECKPOINTS, DESCRIPTORS, SEED_STRIDE, Space, measure_rules

ROUND_SIZE = 100
STRATEGY_COUNT = 5


def format_rule(solution: NDArray[np.float64], space: Space) -> str:
    """Takes the signs, or else clips the weights and scales the largest to 1, as `search` does."""
    if not space.is_real:
        return f"n{space.colour_count}r{sum(1 << int(it) for it in np.flatnonzero(solution > 0))}"
    weights = solution.clip(-1, 1)
    weights = (weights / abs(weights).max()).round(3) + 0.0
    return f"n{space.colour_count}w{'_'.join(f'{weight:g}' for weight in weights)}"


def create_scheduler(emitter: str, space: Space, seed: int) -> Any:
    size, generator = space.colour_count**2, np.random.default_rng(seed)
    grid = dict(solution_dim=size, dims=[BIN_COUNT] * 2, ranges=[*DESCRIPTORS.values()], seed=seed)
    annealing = dict(learning_rate=0.1, threshold_min=0) if emitter == "cma-mae" else {}
    archive, starts = GridArchive(**grid, **annealing), generator.uniform(-1, 1, (ROUND_SIZE, size))
    common = dict(initial_solutions=starts, bounds=[(-1, 1)] * size, batch_size=ROUND_SIZE)
    if emitter == "gaussian":
        emitters = [GaussianEmitter(archive, sigma=0.2, seed=seed, **common)]
    elif emitter == "iso-line":
        emitters = [IsoLineEmitter(archive, iso_sigma=0.1, line_sigma=0.3, seed=seed, **common)]
    else:
        options = dict(ranker="imp", selection_rule="mu", restart_rule="basic") if annealing else {}
        emitters = [
            EvolutionStrategyEmitter(
                archive,
                x0=start,
                sigma0=0.3,
                batch_size=ROUND_SIZE // STRATEGY_COUNT,
                seed=int(generator.integers(2**31)),
                **options,
            )
            for start in starts[:STRATEGY_COUNT]
        ]
    return Scheduler(archive, emitters, result_archive=GridArchive(**grid))


def run_emitter(emitter: str, space: Space, seed: int) -> Iterator[list[str]]:
    """Yields the rules of the archive at each of the checkpoints."""
    scheduler = create_scheduler(emitter, space, seed)
    for world_count in range(ROUND_SIZE, CHECKPOINTS[-1] + 1, ROUND_SIZE):
        rules = [format_rule(solution, space) for solution in scheduler.ask()]
        measures = measure_rules(rules, seed * SEED_STRIDE + world_count, 1)
        scheduler.tell(*zip(*(measures[rule] for rule in rules), strict=True))
        if world_count in CHECKPOINTS:
            yield [format_rule(it, space) for it in scheduler.result_archive.data("solution")]
