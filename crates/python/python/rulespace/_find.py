"""Finding rules in a sweep, or in the built-in results."""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from . import _native
from ._frames import read_frame, read_result_frame
from ._options import FilePath, to_list
from ._results import Results, load
from ._rule import Rule, to_native_rule

if TYPE_CHECKING:
    from pandas import DataFrame

# A `Results` object loads its table for its first query only.
_INDEXES: WeakKeyDictionary[Results, _native.RuleIndex] = WeakKeyDictionary()


def top(
    results: FilePath | Results | None = None,
    *,
    by: str | None = None,
    where: str | Iterable[str] | None = None,
    limit: int | None = _native.DEFAULT_LIMIT,
    ascending: bool = False,
    colours: int | None = None,
) -> DataFrame:
    """The best rows of a sweep's `rules`: `top(where="gliders", by="glider_speed")`.

    Without `by`, the selection is lively and varied. Without `results`, the rows are the built-in
    results of the binary rules with 1 to 4 `colours`, by default 4. `limit=None` returns all rows.
    """
    if results is None:
        index = _native.RuleIndex.from_published(colours)
    elif colours is None:
        index = _load_index(results)
    else:
        raise ValueError("colours selects built-in results, so it cannot be used with results")
    table, _ = index.top(by, ascending, _list_conditions(where), _resolve_limit(limit))
    return _read_table(table, index)


def similar(
    rule: Rule | str,
    results: FilePath | Results | None = None,
    *,
    where: str | Iterable[str] | None = None,
    limit: int | None = _native.DEFAULT_LIMIT,
) -> DataFrame:
    """The rules nearest to `rule` in their measurements: `rule`, `distance` and the labels.

    Without `results`, they come from the built-in results of the binary rules of up to 4 colours.
    """
    native_rule = to_native_rule(rule)
    if results is None:
        index = _native.RuleIndex.from_published_for(native_rule)
    else:
        index = _load_index(results)
    table, _ = index.similar(native_rule, _list_conditions(where), _resolve_limit(limit))
    return _read_table(table, index).astype({"distance": "float64"})


def neighbours(
    rule: Rule | str, results: FilePath | Results | None = None, *, published: bool = False
) -> DataFrame:
    """The rules that differ from `rule` in one entry: `rule`, `canonical`, `row` and `column`.

    Their labels are added from `results` or, with `published`, from the built-in results.
    """
    if published and results is not None:
        raise ValueError("published selects built-in results, so it cannot be used with results")
    native_rule = to_native_rule(rule)
    index = None if results is None else _load_index(results)
    if published:
        index = _native.RuleIndex.from_published_for(native_rule)
    table, note = _native.neighbours(native_rule, index)
    if note is not None:
        warnings.warn(note, stacklevel=2)
    return read_frame(table) if index is None else _read_table(table, index, note is None)


def _load_index(results: FilePath | Results) -> _native.RuleIndex:
    if not isinstance(results, Results):
        results = load(results)
    if results not in _INDEXES:
        _INDEXES[results] = _native.RuleIndex(results._native)
    return _INDEXES[results]


def _list_conditions(where: str | Iterable[str] | None) -> list[str]:
    return [] if where is None else to_list(where)


def _resolve_limit(limit: int | None) -> int:
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, or None for all rows, not {limit}")
    return sys.maxsize if limit is None else limit


def _read_table(table: bytes, index: _native.RuleIndex, has_all_labels: bool = True) -> DataFrame:
    manifest = json.loads(index.get_manifest_json())
    if not has_all_labels:
        # The integer and Boolean types of varied settings cannot hold empty cells.
        manifest["varied"] = []
    return read_result_frame(table, manifest)
