"""Runs ecosystems into a result directory, and reads it."""

from __future__ import annotations

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._ecosystem import Ancestors, Ecosystem, join_ancestors
from ._frames import read_frame
from ._options import FilePath, create_options
from ._progress import Progress, open_progress

if TYPE_CHECKING:
    from pandas import DataFrame


class Svg(str):
    """The text of an SVG document, which a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


class Evolution:
    """The directory of a finished `evolve`. Each table is read when it is first used."""

    def __init__(self, directory: FilePath) -> None:
        self.directory = Path(directory).absolute()
        text = (self.directory / "manifest.json").read_text("utf-8-sig")
        self.manifest: dict[str, Any] = json.loads(text)
        if "evolution" not in self.manifest:
            raise ValueError(f"{directory} holds a result that is not from evolve; use load()")
        if self.manifest["status"] != "finished":
            raise ValueError(f"{directory} is unfinished; repeat its command to resume it")

    @cached_property
    def worlds(self) -> DataFrame:
        """A row for each seed: its outcome, its final population and its commonest genome."""
        return self._read_table("worlds", "extinction_step", "count")

    @cached_property
    def genomes(self) -> DataFrame:
        """A row for each surviving genome of each seed, with its class and published labels."""
        return self._read_table("genomes")

    @cached_property
    def population(self) -> DataFrame:
        """The living particles of each genome at each sample."""
        return self._read_table("population")

    @cached_property
    def history(self) -> DataFrame:
        """The population, births, deaths and diversity at each sample."""
        return self._read_table("history")

    @cached_property
    def lineages(self) -> DataFrame:
        """A row for each founding lineage and each mutation, with its parent and genome."""
        return self._read_table("lineages", "parent")

    @cached_property
    def abundance(self) -> DataFrame:
        """The living particles of each lineage at each sample."""
        return self._read_table("abundance")

    def read_tree(self, seed: int | None = None) -> str:
        """The final lineage tree of `seed`, by default the first, in Newick format."""
        return self._find_file(seed, "tree.nwk").read_text("utf-8").strip()

    def read_muller_plot(self, seed: int | None = None) -> Svg:
        """The Muller plot of `seed`, by default the first."""
        return Svg(self._find_file(seed, "muller.svg").read_text("utf-8"))

    def load_ecosystem(self, seed: int | None = None, **settings: Any) -> Ecosystem:
        """The final state of `seed`, by default the first, under any other settings."""
        return Ecosystem.load(self._find_file(seed, "state.json"), **settings)

    def _find_file(self, seed: int | None, name: str) -> Path:
        first, count = (self.manifest["evolution"][key] for key in ("first_seed", "seeds"))
        if seed is not None and not first <= seed < first + count:
            raise ValueError(f"seed: expected {first} to {first + count - 1}, got {seed}")
        return self.directory / "worlds" / str(first if seed is None else seed) / name

    def _read_table(self, name: str, *optional_integers: str) -> DataFrame:
        rows = read_frame(self.directory / f"{name}.csv", ["survived", "extinct"], ["diversity"])
        return rows.astype(dict.fromkeys(optional_integers, "Int64"))

    def __repr__(self) -> str:
        return f"rulespace.Evolution({str(self.directory)!r})"


def evolve(
    ancestors: Ancestors = None,
    *,
    colours: int | None = None,
    ternary: bool = False,
    real: bool = False,
    seed: int = 0,
    seeds: int = 1,
    start: FilePath | None = None,
    every: int | None = None,
    out: FilePath | None = None,
    gif: FilePath | bool = False,
    colour_by: str = "colour",
    frames: int | None = None,
    frame_interval: int | None = None,
    pixels: int | None = None,
    palette: str = "default",
    overwrite: bool = False,
    threads: int | None = None,
    device: str | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Evolution:
    """Runs and records ecosystems: `evolve(["n3r0", "n3r36"], seeds=16, neutral=True)`.

    The same call again resumes interrupted work, or just opens finished work.

    Args:
        ancestors: A chase rule, or several. Without any the founders are random, of the kind that
            `colours`, `ternary` and `real` name.
        seed: The seed of the first ecosystem.
        seeds: The number of ecosystems, with consecutive seeds.
        start: A state file to continue, in place of all the above.
        every: The steps between samples.
        out: The result directory. By default, one under `results/` named after the job.
        gif: A file for an animation of the first ecosystem, or `True` for `animation.gif` in `out`.
        colour_by: What the animation's colours show: `"colour"` or `"lineage"`.
        frames: Its number of frames, ending with the last step; 150 by default.
        frame_interval: The steps between them; 5 by default.
        overwrite: Lets the animation replace a file from another program.
        **settings: Such as `mutation_rate=0.1`, `lifespan=10_000` and `config="file.toml"`.
    """
    _native.check_device_allows_cpu(device, "evolve")
    has_founders = ancestors is not None or colours or ternary or real or (seed, seeds) != (0, 1)
    if start is not None and has_founders:
        raise ValueError("start holds the ancestors and the seed, so they cannot be given too")
    for name, count in ("every", every), ("frames", frames), ("frame_interval", frame_interval):
        if count is not None and count < 1:
            raise ValueError(f"{name} must be at least 1, not {count}")
    arguments = dict(
        dict(seed=seed, seeds=seeds, start=start, every=every, out=out, threads=threads),
        has_gif=bool(gif),
        gif=None if isinstance(gif, bool) else gif,
        colour_by=colour_by,
        frames=frames,
        frame_interval=frame_interval,
        pixels=pixels,
        palette=palette,
        overwrite=overwrite,
    )
    rule, options = join_ancestors(ancestors, colours, ternary, real), create_options(settings)
    with open_progress(progress) as on_progress:
        return Evolution(_native.evolve(rule, options, arguments, on_progress))
