"""Counting and listing, which need no simulation."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _native
from ._frames import create_integer_column, read_frame
from ._options import to_list
from ._progress import Progress, open_progress
from ._rule import Rule, to_native_rule

if TYPE_CHECKING:
    from pandas import DataFrame


def count(
    colours: int | Iterable[int] | None = None,
    *,
    family: str | None = None,
    ternary: bool = False,
    symmetric: bool = False,
    twin_free: bool = False,
    limits: Rule | str | None = None,
) -> DataFrame:
    """Counts rules exactly: `colours`, `matrices` and `classes`, a row for each number of colours.

    With neither `colours` nor `family`, it counts chase rules of one to eight colours.
    """
    import pandas as pd

    if colours is None and family in (None, "chase"):
        colours = range(1, 9)
    columns: dict[str, list[int]] = {"colours": [], "matrices": [], "classes": []}
    for colour_count in to_list(colours):
        query = create_query(family, colour_count, ternary, symmetric, twin_free, limits)
        for column, digits in zip(columns.values(), query.count_rules(), strict=True):
            column.append(int(digits))
    return pd.DataFrame({name: create_integer_column(column) for name, column in columns.items()})


def rules(
    colours: int | None = None,
    *,
    family: str | None = None,
    ternary: bool = False,
    symmetric: bool = False,
    twin_free: bool = False,
    limits: Rule | str | None = None,
    real: bool = False,
    sample: int | None = None,
    sample_seed: int = 0,
    progress: Progress = None,
) -> DataFrame:
    """Lists one rule from each class, ascending, with the `rules.csv` columns that need no run.

    `sample` draws that many classes, uniformly and without repeats. With `real` it draws
    real-valued matrices, with weights uniform from -1 to 1.
    """
    query = create_query(
        family, colours, ternary, symmetric, twin_free, limits, sample, sample_seed, real
    )
    with open_progress(progress) as on_progress:
        return read_frame(query.to_csv(on_progress))


def create_query(
    family: str | None,
    colours: int | None,
    ternary: bool,
    symmetric: bool,
    twin_free: bool,
    limits: Rule | str | None,
    sample: int | None = None,
    sample_seed: int = 0,
    real: bool = False,
) -> _native.Query:
    size_and_seed = None if sample is None else (sample, sample_seed)
    return _native.Query(
        family,
        colours,
        (ternary, real),
        symmetric,
        twin_free,
        to_native_rule(limits),
        size_and_seed,
    )
