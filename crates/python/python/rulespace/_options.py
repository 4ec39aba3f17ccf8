"""Converts Python values to the command line's text. Rust validates them."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

from . import _native

FilePath: TypeAlias = str | PathLike[str]


def to_list(value: object) -> list[Any]:
    """Returns the items of a collection, or a list of the one value."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def format_value(value: object) -> str:
    """Formats a setting's value: `(800, 400)` is `800:400`, and `/` separates a matrix's rows."""
    rows = [to_list(item) for item in to_list(value)]
    separator = "/" if any(len(row) > 1 for row in rows) else ":"
    return separator.join(":".join(map(str, row)) for row in rows)


def create_options(settings: Mapping[str, Any]) -> _native.Options:
    """Parses settings, which may include `thresholds` and `config`. `None` means the default."""
    values = {name: value for name, value in settings.items() if value is not None}
    thresholds, config = values.pop("thresholds", {}), values.pop("config", None)
    if not isinstance(thresholds, Mapping):
        raise TypeError(
            f"thresholds: expected a dict such as {{'frozen_share': 0.9}}, got {thresholds!r}"
        )
    return _native.Options(_format_items(values), _format_items(thresholds), config)


def _format_items(values: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, format_value(value)) for name, value in values.items()]
