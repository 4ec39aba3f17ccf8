"""The molecules or Life-like objects in a file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._frames import read_frame
from ._options import FilePath, create_options
from ._rule import Rule, to_native_rule

if TYPE_CHECKING:
    from pandas import DataFrame


def identify(
    path: FilePath,
    rule: Rule | str | None = None,
    *,
    threads: int | None = None,
    device: str | None = None,
    **settings: Any,
) -> DataFrame:
    """A row for each molecule of a state file or catalogue, or each object of a settled pattern.

    Each is probed alone, under `rule` and the settings if given, and otherwise the file's own.
    """
    _native.check_device_allows_cpu(device, "identify")
    return read_frame(
        _native.identify(path, to_native_rule(rule), create_options(settings), threads)
    )
