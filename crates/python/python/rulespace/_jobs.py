"""Runs sweeps and censuses into a result directory, locally or on a cluster."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from . import _native
from ._columns import ColumnFunctions, ComputeColumns, bind_columns
from ._options import FilePath, create_options, format_value, to_list
from ._progress import Progress, open_progress
from ._results import Results
from ._rule import Rule, to_native_rule
from ._spaces import create_query

if TYPE_CHECKING:
    from distributed import Client
    from pandas import DataFrame


def sweep(
    rules: Rule | str | Iterable[Rule | str | int] | DataFrame | os.PathLike[str] | None = None,
    *,
    colours: int | None = None,
    family: str | None = None,
    ternary: bool = False,
    symmetric: bool = False,
    twin_free: bool = False,
    limits: Rule | str | None = None,
    real: bool = False,
    sample: int | None = None,
    sample_seed: int = 0,
    seeds: int | None = None,
    max_seeds: int | None = None,
    first_seed: int = 0,
    vary: Mapping[str, Iterable[Any]] | None = None,
    columns: ColumnFunctions | None = None,
    every: int | None = None,
    frames: int | None = None,
    shard: str = "1/1",
    out: FilePath | None = None,
    threads: int | None = None,
    device: str | None = None,
    client: Client | str | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Results:
    """Runs rules with `seeds` seeds each: `sweep(colours=3)` or `sweep(["n2r5", "n3r105"])`.

    The same call again resumes interrupted work, or just opens finished work.

    Args:
        rules: A rule, a list, a frame with a `rule` column, or the `Path` of a list or table.
            A column that names a setting must hold one value, which is used, unless this call
            sets or varies that setting. Without `rules`, the arguments from `colours` to
            `sample_seed` name a space, as in `rules()`.
        seeds: The number of seeds for each rule; 8 by default.
        max_seeds: Adaptive seeds instead: a rule stops once its outcome is settled, or at this
            many runs.
        vary: Values for settings, as in `{"friction": [0.98, 1]}`. Every combination is run.
        columns: Further columns, each a deterministic function from a run's `Snapshots` to a
            number, as in `{"final_spread": lambda run: run.positions[-1].std()}`.
        every: The steps between those snapshots; by default a hundredth of the run.
        frames: Keeps only this many snapshots, from the end of the run.
        shard: `"I/N"` does only the I-th of N parts, for `merge` to join.
        out: The result directory. By default, one under `results/` named after the job.
        threads: Threads to use in this process; all cores by default.
        device: `"auto"`, `"cpu"` or `"gpu"`; it never changes a result. By default, the
            `RULESPACE_DEVICE` of each process that runs worlds, or `"auto"`.
        client: A Dask client, or a scheduler's address, whose workers run the worlds.
        progress: Whether to show a bar, or a function of `(done, total)`.
        **settings: Such as `particles=500`; also `thresholds={...}` and `config="file.toml"`.
    """
    query = create_query(
        family, colours, ternary, symmetric, twin_free, limits, sample, sample_seed, real
    )
    if rules is not None and (symmetric or twin_free or real or (limits, sample) != (None, None)):
        raise ValueError(
            "symmetric, twin_free, real, limits and sample do not apply to named rules"
        )
    if seeds is not None and max_seeds is not None:
        raise ValueError("seeds and max_seeds exclude each other; give one of them")
    names, compute = bind_columns(columns, every, frames)
    if rules is None:
        rule_list = None
    elif isinstance(rules, os.PathLike):
        rule_list = query.read_list(rules)
    elif isinstance(rules, int) and colours is None:
        raise TypeError(f"for every rule of {rules} colours, write colours={rules}")
    else:
        texts = to_list(getattr(rules, "rule", rules))
        native_rules = [_native.Rule(str(text), colours, ternary) for text in texts]
        rule_list = native_rules, _find_setting_columns(rules)
    axes = [(name, [*map(format_value, to_list(values))]) for name, values in (vary or {}).items()]
    arguments = dict(
        dict(vary=axes, first_seed=first_seed, seeds=seeds, max_seeds=max_seeds, shard=shard),
        columns=(names, compute, every, frames),
        threads=threads,
    )
    plan = _native.Plan.from_sweep(rule_list, query, create_options(settings), arguments)
    return run_plan(plan, out, threads, device, client, progress, compute)


def census(
    rule: Rule | str,
    worlds: int = 100,
    *,
    first_seed: int = 0,
    shard: str = "1/1",
    out: FilePath | None = None,
    threads: int | None = None,
    device: str | None = None,
    client: Client | str | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Results:
    """Counts the species in a rule's worlds: `census("floating-life", 1000).species`.

    It resumes as `sweep` does, and its other arguments mean the same. `progress` counts the worlds,
    and then starts again to count the species probes.
    """
    plan = _native.Plan.from_census(
        to_native_rule(rule), create_options(settings), first_seed, worlds, shard
    )
    return run_plan(plan, out, threads, device, client, progress)


def _find_setting_columns(table: object) -> list[tuple[str, list[str]]]:
    """Returns the header and distinct values of each column of a frame or row that is a setting."""
    import pandas as pd

    if isinstance(table, pd.Series) and "rule" in table.index:
        table = table.to_frame().T
    if not isinstance(table, pd.DataFrame):
        return []
    return [
        (header, sorted({*map(format_value, column.dropna())}))
        for header, column in table.items()
        if isinstance(header, str) and _native.is_setting_column(header)
    ]


def run_plan(
    plan: _native.Plan,
    output_directory: FilePath | None,
    threads: int | None,
    device: str | None,
    client: Client | str | None,
    progress: Progress,
    compute: ComputeColumns | None = None,
) -> Results:
    if warning := plan.get_warning():
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
    with ExitStack() as stack:
        exchange = None
        if client is not None:
            from ._dask import open_executor

            executor = stack.enter_context(open_executor(client, plan.to_json(), device, compute))
            exchange = executor.exchange_batches
        on_progress = stack.enter_context(open_progress(progress))
        return Results(plan.run(output_directory, threads, device, on_progress, exchange))
