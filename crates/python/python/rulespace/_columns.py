"""User columns: functions that turn the snapshots of a sweep's run into numbers."""

from __future__ import annotations

import functools
import json
import numbers
import reprlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat, TypeAlias

from ._rule import Rule

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Snapshots:
    """One run of a sweep at T equally spaced steps, up to its last. The arrays are read-only.

    Attributes:
        rule, seed, settings: The run, with every setting, including the varied ones.
        steps: The T steps.
        size: The world's width, height and any depth.
        periodic: True on a torus, and false between walls.
        colours: The colours of the N particles, from 0.
        positions: T × N × 2 or 3, from the top left corner. They wrap on a torus.
        unwrapped_positions: The same without wrapping, so that differences are displacements.
        velocities: T × N × 2, in length units per step.
        bonds: For each step, an array with a row of two particle indices for each bond.
        cells: In place of particles, an automaton's cells by step, row and column.
    """

    rule: Rule
    seed: int
    settings: dict[str, Any]
    steps: NDArray[np.int64]
    size: NDArray[np.float64]
    periodic: bool
    colours: NDArray[np.int64]
    positions: NDArray[np.float64]
    unwrapped_positions: NDArray[np.float64]
    velocities: NDArray[np.float64]
    bonds: list[NDArray[np.int64]]
    cells: NDArray[np.uint8]

    def __init__(self, fields: Mapping[str, Any]) -> None:
        vars(self).update(fields)
        self.rule, self.settings = Rule(fields["rule"]), json.loads(fields["settings"])

    def __repr__(self) -> str:
        return f"<{len(self.steps)} snapshots of {self.rule}, seed {self.seed}>"


ColumnFunctions: TypeAlias = Mapping[str, Callable[[Snapshots], SupportsFloat]]
ComputeColumns: TypeAlias = Callable[[Mapping[str, Any]], list[float]]


def bind_columns(
    columns: ColumnFunctions | None, every: int | None, frames: int | None
) -> tuple[list[str], ComputeColumns | None]:
    """Checks the arguments of user columns, and returns their names and one function for all."""
    if columns is not None:
        check_columns(columns)
    for name, count in ("every", every), ("frames", frames):
        if count is not None and not columns:
            raise ValueError(f"{name} applies only to the snapshots of columns")
        if count is not None and count < 1:
            raise ValueError(f"{name} must be at least 1, not {count}")
    if not columns:
        return [], None
    return list(columns), functools.partial(compute_columns, dict(columns))


def check_columns(columns: object) -> None:
    if not isinstance(columns, Mapping):
        raise TypeError(f"columns: expected a dict of functions, got {reprlib.repr(columns)}")
    for name, function in columns.items():
        if not isinstance(name, str) or not callable(function):
            entry = f"{reprlib.repr(name)}: {reprlib.repr(function)}"
            raise TypeError(f"columns: expected a name and a function, got {entry}")


def compute_columns(columns: ColumnFunctions, fields: Mapping[str, Any]) -> list[float]:
    """Returns the value of each column for the run whose snapshots are in `fields`."""
    snapshots, values = Snapshots(fields), []
    for name, function in columns.items():
        try:
            values.append(_to_float(function(snapshots)))
        except Exception as error:
            error.add_note(
                f"Raised for the column {name!r} of rule {fields['rule']}, seed {fields['seed']}. "
                "Any finished runs are saved: correct the function and repeat the call to resume."
            )
            raise
    return values


def _to_float(value: object) -> float:
    import numpy as np

    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real):
        actual = f"shape {value.shape}" if isinstance(value, np.ndarray) else reprlib.repr(value)
        raise TypeError(f"a column's function must return one real number or NaN, not {actual}")
    return float(value)
