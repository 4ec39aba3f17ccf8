"""The devices that can run a sweep."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from pandas import DataFrame


def devices() -> DataFrame:
    """A row for the CPU and for each GPU. A warning gives the cause if one is not `exact`."""
    import pandas as pd

    rows = []
    for name, backend, kind, rejection in _native.list_devices():
        if rejection is not None:
            warnings.warn(f"{name}: {rejection}", RuntimeWarning, stacklevel=2)
        rows.append((name, backend, kind, rejection is None))
    return pd.DataFrame(rows, columns=["name", "backend", "kind", "exact"])
