"""Finished result directories."""

from __future__ import annotations

import csv
import html
import io
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._frames import get_axes, read_frame, read_result_frame
from ._options import FilePath, create_options, to_list
from ._progress import Progress, open_progress

if TYPE_CHECKING:
    from pandas import DataFrame


class Results:
    """A result directory. Each table is checked against the manifest and read when first used.

    A sweep has `runs`, `rules` and `summary`. A search has those, `elites` and `growth`. A census
    has `worlds`, `species` and `growth`.
    """

    def __init__(self, native: _native.Results) -> None:
        self._native = native
        self.folder: Path = native.get_directory()
        self.manifest: dict[str, Any] = json.loads(native.get_manifest_json())

    @cached_property
    def runs(self) -> DataFrame:
        """A row for each run."""
        return self._read_table("runs.csv")

    @cached_property
    def rules(self) -> DataFrame:
        """A row for each rule and combination of varied settings."""
        return self._read_table("rules.csv")

    @cached_property
    def summary(self) -> DataFrame:
        """A row for each outcome and combination of varied settings."""
        return self._read_table("summary.csv")

    @cached_property
    def behaviours(self) -> DataFrame:
        """A row for each tag and combination of varied settings, with its share of the rules.

        The empty tag counts the rules that have none.
        """
        self._check_unchanged()
        text = io.StringIO()
        header = ["behaviours", "rules", "share", "share_low", "share_high", *self.varied]
        rows = ([*cells, *varied] for *cells, varied in self._native.summarize_tags())
        csv.writer(text).writerows([header, *rows])
        frame = read_frame(text.getvalue().encode(), varied=get_axes(self.manifest))
        return frame.rename(columns={"behaviours": "tag"})

    @cached_property
    def elites(self) -> DataFrame:
        """A row for each occupied cell of a search's archive, the best first."""
        return self._read_table("elites.csv")

    @cached_property
    def worlds(self) -> DataFrame:
        """A row for each species in each world."""
        return self._read_table("worlds.csv")

    @cached_property
    def species(self) -> DataFrame:
        """A row for each species, the most frequent first."""
        return self._read_table("species.csv")

    @cached_property
    def growth(self) -> DataFrame:
        """How the number of species, or a search's archive, grew with the number of worlds."""
        table = self._read_table("growth.csv")
        return table if "search" in self.manifest else table.astype("int64")

    @property
    def varied(self) -> list[str]:
        """The names of the varied settings."""
        return [axis["name"] for axis in self.manifest["varied"]]

    def atlas(
        self,
        palette: str = "default",
        *,
        threads: int | None = None,
        device: str | None = None,
        progress: Progress = None,
    ) -> Path:
        """Builds the directory's atlas, and returns the path of its page."""
        _native.check_device_allows_cpu(device, "atlas")
        with open_progress(progress) as on_progress:
            return self._native.build_atlas(palette, threads, on_progress)

    def _check_unchanged(self) -> None:
        if _native.Results(self.folder).get_manifest_json() != self._native.get_manifest_json():
            raise ValueError(f"{self.folder} changed after it was loaded; load it again")

    def _read_table(self, name: str) -> DataFrame:
        self._check_unchanged()
        has_measurements = name in ("runs.csv", "rules.csv", "elites.csv")
        return read_result_frame(self._native.verify_table(name), self.manifest, has_measurements)

    def __repr__(self) -> str:
        return f"rulespace.load({str(self.folder)!r})"

    def __reduce__(self) -> tuple[Any, tuple[Path]]:
        return load, (self.folder,)

    def _repr_html_(self) -> str:
        if self.manifest.get("census"):
            columns = ["species", "name", "kind", "size", "count", "per_world"]
            table, tables = self.species.head(10).filter(columns), "worlds, species and growth"
        elif "search" in self.manifest:
            table, tables = self.elites.head(10), "elites, runs, rules, summary and growth"
        else:
            table, tables = self.summary.dropna(axis=1, how="all"), "runs, rules and summary"
        caption = f"<p>The tables {tables} of <code>{html.escape(str(self.folder))}</code></p>"
        return caption + table.to_html(index=False, na_rep="", max_rows=40, border=0)


def load(folder: FilePath) -> Results:
    """Opens the directory of a finished sweep, search or census."""
    return Results(_native.Results(folder))


def merge(shards: Iterable[FilePath | Results], out: FilePath) -> Results:
    """Joins the shards of a sweep or census, given in any order."""
    return Results(_native.merge([_get_directory(shard) for shard in to_list(shards)], out))


def classify(results: FilePath | Results, out: FilePath, **thresholds: float) -> Results:
    """Relabels a sweep into `out`: `classify(results, "strict", frozen_share=0.95)`."""
    options = create_options({"thresholds": thresholds})
    return Results(_native.Results(_get_directory(results)).classify(options, out))


def compact(
    results: FilePath | Results,
    out: FilePath,
    *,
    columns: str | Iterable[str] | None = None,
    digits: int = _native.DEFAULT_DIGITS,
) -> Results:
    """Copies a sweep into `out` without its runs, and with rounded measurements.

    The copy has the labels and the named `columns` of `rules`, or by default every column.
    """
    names = None if columns is None else to_list(columns)
    return Results(_native.Results(_get_directory(results)).compact(names, digits, out))


def _get_directory(results: FilePath | Results) -> FilePath:
    return results.folder if isinstance(results, Results) else results
