"""Prints one Markdown table of ratios. Arguments choose parts; none means all."""

import shutil
import sys
from collections.abc import Callable, Iterator

from . import (
    automata,
    bonded,
    chase,
    ecosystem,
    explorer,
    gpu,
    laws,
    listing,
    python,
    queries,
    search,
    sweeps,
)
from .timing import Row

# Each part's function, and the program that it needs.
PARTS: dict[str, tuple[Callable[[], Iterator[Row]], str | None]] = {
    "numba": (chase.compare_with_numba, None),
    "lammps": (chase.compare_with_lammps, "lmp"),
    "laws": (laws.compare_with_chase_step, None),
    "mohr": (laws.compare_mohr_with_peers, None),
    "ecosystem": (ecosystem.compare_with_chase_step, None),
    "nauty": (listing.compare_with_nauty, "nauty-geng"),
    "bonded": (bonded.measure_step, None),
    "census": (bonded.measure_probing, None),
    "golly": (automata.compare_with_bgolly, "bgolly"),
    "life-sweep": (automata.measure_life_sweep, None),
    "life-measuring": (automata.profile_life_sweep, "perf"),
    "threads": (sweeps.measure_observer_and_threads, None),
    "adaptive": (sweeps.compare_adaptive_seeds, None),
    "queries": (queries.compare_with_pandas, None),
    "python": (python.compare_with_command, None),
    "memory": (sweeps.measure_memory, "/usr/bin/time"),
    "explorer": (explorer.measure_explorer, "chromium"),
    "gpu": (gpu.compare_with_jax, None),
    "search": (search.compare_with_peers, None),
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(PARTS):
        sys.exit(f"unknown part {unknown.pop()}; expected some of {', '.join(PARTS)}")
    print("| Work | rulespace | Beside | Ratio | Target |\n|---|---|---|---|---|")
    for name in names or PARTS:
        generate_rows, program = PARTS[name]
        if program and not shutil.which(program):
            print(f"skipping {name}: {program} is not installed", file=sys.stderr)
            continue
        for row in generate_rows():
            target = row.target + (", **missed**" if row.is_met is False else "")
            cells = row.workload, row.result, row.baseline, row.ratio, target
            print("|", " | ".join(cells), "|", flush=True)


main(sys.argv[1:])
