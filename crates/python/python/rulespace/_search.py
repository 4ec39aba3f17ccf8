"""Searches a space that is too large to list."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat

from . import _native
from ._columns import ColumnFunctions, Snapshots, bind_columns
from ._jobs import run_plan
from ._options import FilePath, create_options, to_list
from ._progress import Progress
from ._results import Results
from ._rule import Rule
from ._spaces import create_query

if TYPE_CHECKING:
    from distributed import Client

# The column of `runs.csv` that holds the values of a function given as `maximise`.
_OBJECTIVE_COLUMN = "user_objective"


def search(
    *,
    colours: int | None = None,
    family: str | None = None,
    ternary: bool = False,
    real: bool = False,
    symmetric: bool = False,
    twin_free: bool = False,
    limits: Rule | str | None = None,
    evaluations: int | None = None,
    maximise: str | Callable[[Snapshots], SupportsFloat] | None = None,
    descriptors: str | Iterable[str] | Mapping[str, tuple[float, float] | None] = (),
    bins: int | None = None,
    strategy: str | None = None,
    search_seed: int = 0,
    first_seed: int = 0,
    columns: ColumnFunctions | None = None,
    every: int | None = None,
    frames: int | None = None,
    out: FilePath | None = None,
    threads: int | None = None,
    device: str | None = None,
    client: Client | str | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Results:
    """Finds the best rule for each cell of a grid of descriptors: `search(colours=6).elites`.

    It resumes and extends as `sweep` does, and the arguments not listed here mean the same.

    Args:
        evaluations: The number of worlds to run, repeats included; 2,000 by default.
        maximise: A measurement, a product such as `"spin*milling"`, or a deterministic function
            from a run's `Snapshots` to a number. By default, the speed of clustered particles.
        descriptors: The archive's axes: names, or a dict from names to `(low, high)` or `None`.
        bins: The number of bins on each axis; 12 by default, for two axes.
        strategy: `"map-elites"`, the default, or `"random"` as a baseline.
        search_seed: The seed of the search's own choices.
        columns: Further columns, whose names can be used in `maximise` and `descriptors`.
    """
    query = create_query(family, colours, ternary, symmetric, twin_free, limits, None, 0, real)
    if callable(maximise):
        columns, maximise = {**(columns or {}), _OBJECTIVE_COLUMN: maximise}, _OBJECTIVE_COLUMN
    names, compute = bind_columns(columns, every, frames)
    arguments = dict(
        dict(evaluations=evaluations, maximise=maximise, bins=bins, strategy=strategy),
        descriptors=_format_descriptors(descriptors),
        search_seed=search_seed,
        first_seed=first_seed,
        columns=(names, compute, every, frames),
        threads=threads,
    )
    plan = _native.Plan.from_search(query, create_options(settings), arguments)
    return run_plan(plan, out, threads, device, client, progress, compute)


def _format_descriptors(
    descriptors: str | Iterable[str] | Mapping[str, tuple[float, float] | None],
) -> list[str]:
    if isinstance(descriptors, Mapping):
        return [
            name if bounds is None else f"{name}={':'.join(map(str, bounds))}"
            for name, bounds in descriptors.items()
        ]
    return [part for text in to_list(descriptors) for part in text.split(",")]
