"""Reads the program's CSV into pandas frames, with a fixed type for each column."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame, Series

# Columns whose type pandas would infer wrongly when they are empty or look like integers.
_TEXT_COLUMNS = (
    "rule canonical matrix bond_limits cycle_lengths species name gaits specimen fold behaviours "
    "first_ancestor rule_outcome"
)
_FLOAT_COLUMNS = (
    "agreement certainty share share_low share_high weighted_share lowest_weight highest_weight "
    "per_world per_world_low per_world_high kind_share speed spin soup_spin period "
    "objective objective_error selection_objective best_objective archive_score"
)
_INTEGER_COLUMNS = "cycles shortest_cycle longest_cycle largest_component size probed wolfram_class"
_BIG_INTEGER_COLUMNS = ["number", "class_size"]
_OUTCOME_COLUMNS = ["outcome", "second_outcome"]
_DTYPES = {
    **dict.fromkeys([*_TEXT_COLUMNS.split(), *_BIG_INTEGER_COLUMNS, *_OUTCOME_COLUMNS], "str"),
    **dict.fromkeys(_FLOAT_COLUMNS.split(), "float64"),
    **dict.fromkeys(_INTEGER_COLUMNS.split(), "Int64"),
    "kind": "category",
}


def read_frame(
    table: Path | bytes,
    outcomes: Sequence[str] = (),
    measurements: Iterable[str] = (),
    varied: Mapping[str, Sequence[str]] | None = None,
) -> DataFrame:
    import pandas as pd

    dtypes: dict[Any, Any] = {**_DTYPES, **dict.fromkeys(measurements, "float64")}
    for name, values in (varied or {}).items():
        numbers = pd.to_numeric(pd.Series(values), errors="coerce")
        dtypes[name] = "str" if numbers.isna().any() else numbers.dtype
        if set(values) <= {"true", "false"}:
            dtypes[name] = bool
    rows: DataFrame = pd.read_csv(
        io.BytesIO(table) if isinstance(table, bytes) else table,
        dtype=dtypes,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    if "behaviours" in rows:
        rows["behaviours"] = rows["behaviours"].fillna("")
    for name in rows.columns.intersection(_BIG_INTEGER_COLUMNS):
        rows[name] = create_integer_column(
            [int(cell) if isinstance(cell, str) else None for cell in rows[name]]
        )
    for name in rows.columns.intersection(_OUTCOME_COLUMNS):
        other_labels = [label for label in rows[name].dropna().unique() if label not in outcomes]
        rows[name] = pd.Categorical(rows[name], [*outcomes, *other_labels])
    return rows


def read_result_frame(
    table: Path | bytes, manifest: Mapping[str, Any], has_measurements: bool = True
) -> DataFrame:
    """Reads a table of the job that `manifest` describes."""
    # A census's measurements include text columns.
    measurements = [*manifest["measurements"]] if has_measurements else []
    measurements += [f"{tag}_frequency" for tag in manifest.get("behaviours", ())]
    return read_frame(table, manifest["outcomes"], measurements, get_axes(manifest))


def get_axes(manifest: Mapping[str, Any]) -> dict[str, list[str]]:
    """Returns the values of each varied setting."""
    return {axis["name"]: axis["values"] for axis in manifest["varied"]}


def create_integer_column(numbers: Sequence[int | None]) -> Series[Any]:
    """Uses 64-bit integers if their sum is exact as a float, and otherwise Python's integers."""
    import pandas as pd

    if sum(filter(None, numbers)) >= 2**53:
        return pd.Series(numbers, dtype=object)
    column: Series[Any] = pd.Series(numbers, dtype="Int64" if None in numbers else "int64")
    return column
