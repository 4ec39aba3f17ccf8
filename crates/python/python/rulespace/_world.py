"""One world, to step, inspect and measure."""

from __future__ import annotations

import inspect
import json
import warnings
from typing import TYPE_CHECKING, Any

from . import _native
from ._frames import read_frame
from ._options import FilePath, create_options
from ._progress import Progress, advance_in_chunks, open_progress
from ._rule import Rule, to_native_rule

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from pandas import DataFrame

_NOTEBOOK_PIXELS = 480


class World:
    """A rule's world from a random start: `World("n3r105", seed=3, particles=500)`.

    Its arrays are read-only copies, with the particles in the same order at every step.
    """

    def __init__(self, rule: Rule | str, seed: int = 0, **settings: Any) -> None:
        self._native = _native.World(to_native_rule(rule), create_options(settings), seed)

    @classmethod
    def load(
        cls,
        path: FilePath,
        rule: Rule | str | None = None,
        *,
        seed: int | None = None,
        **settings: Any,
    ) -> World:
        """The world in a state file, a pattern or a Particle Life program's file.

        `rule` and settings override what the file says. `seed` is for a file without particles.
        """
        native = _native.World.load(path, to_native_rule(rule), create_options(settings), seed)
        if warning := native.get_warning():
            warnings.warn(warning, stacklevel=_find_caller_level())
        return cls._from_native(native)

    @classmethod
    def from_arrays(
        cls,
        rule: Rule | str,
        colours: ArrayLike,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        bonds: ArrayLike = (),
        **settings: Any,
    ) -> World:
        """A world of these particles, in 2-D or 3-D, at rest unless `velocities` are given."""
        import numpy as np

        colours = _to_index_array("colours", colours, np.uint8)
        if colours.ndim != 1:
            raise ValueError(f"colours: expected shape (N,), got {colours.shape}")
        positions = np.asarray(positions, dtype=float)
        shape = (len(colours), 3 if positions.shape[1:] == (3,) else 2)
        velocities = np.zeros(shape) if velocities is None else np.asarray(velocities, dtype=float)
        bonds = _to_index_array("bonds", bonds, np.uint32)
        for name, array in ("positions", positions), ("velocities", velocities):
            if array.shape != shape:
                raise ValueError(f"{name}: expected shape {shape}, got {array.shape}")
        if bonds.size and bonds.shape[1:] != (2,):
            raise ValueError(f"bonds: expected shape (M, 2), got {bonds.shape}")
        particles = [*zip(colours.tolist(), positions.tolist(), velocities.tolist(), strict=True)]
        native_rule, options = to_native_rule(rule), create_options(settings)
        return cls._from_native(
            _native.World.from_particles(native_rule, options, particles, bonds.tolist())
        )

    @classmethod
    def _from_native(cls, native: _native.World) -> World:
        world = cls.__new__(cls)
        world._native = native
        return world

    @property
    def rule(self) -> Rule:
        """The world's rule."""
        return Rule(self._native.get_rule())

    @property
    def steps(self) -> int:
        """Steps taken so far."""
        return self._native.get_step_count()

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, given or default."""
        return dict(json.loads(self._native.get_settings_json()))

    @property
    def colours(self) -> NDArray[np.int64]:
        """Each particle's colour, from 0."""
        return self._get_array("colours")

    @property
    def positions(self) -> NDArray[np.float64]:
        """A row of x, y and any z for each particle, from the top left. They wrap on a torus."""
        return self._get_array("positions")

    @property
    def velocities(self) -> NDArray[np.float64]:
        """A row for each particle, in length units per step, or per unit of time under `mohr`."""
        return self._get_array("velocities")

    @property
    def bonds(self) -> NDArray[np.int64]:
        """A row of two particle indices for each bond."""
        return self._get_array("bonds")

    @property
    def cells(self) -> NDArray[np.uint8]:
        """An automaton's cells, by row and column. 0 is empty. An elementary world has one row."""
        return self._get_array("cells")

    def _get_array(self, name: str) -> NDArray[Any]:
        arrays = self._native.copy_arrays()
        if name not in arrays:
            raise AttributeError(f"a {self.rule.family} world has {', '.join(arrays)}, not {name}")
        # Writing to a copy would silently leave the world as it was.
        arrays[name].flags.writeable = False
        return arrays[name]

    def step(self, steps: int = 1, *, progress: Progress = None) -> World:
        """Takes steps without measuring, and returns the world. Two calls equal one of the sum."""
        advance_in_chunks(self._native.advance_chunk, steps, progress)
        return self

    def set_parameters(self, rule: Rule | str | None = None, **settings: Any) -> World:
        """Changes the rule or settings in place, and returns the world: `friction=0.9`.

        It continues exactly as if saved and loaded with these overrides. After an error it is
        unchanged.
        """
        self._native.set_parameters(to_native_rule(rule), create_options(settings))
        return self

    def run(
        self,
        *,
        save: FilePath | None = None,
        png: FilePath | None = None,
        gif: FilePath | None = None,
        trajectory: FilePath | None = None,
        series: FilePath | None = None,
        palette: str = "default",
        pixels: int | None = None,
        frames: int | None = None,
        every: int | None = None,
        overwrite: bool = False,
        threads: int | None = None,
        device: str | None = None,
        progress: Progress = None,
    ) -> DataFrame:
        """Advances by the `steps` setting, measuring, and returns the row of `runs.csv`.

        The other arguments are the `run` command's flags for files. A run that fails, or is too
        short to label, issues a `RuntimeWarning`.
        """
        _native.check_device_allows_cpu(device, "run")
        paths = dict(save=save, png=png, gif=gif, trajectory=trajectory, series=series)
        outputs = {**paths, "frames": frames, "every": every, "overwrite": overwrite}
        with open_progress(progress) as on_progress:
            report = self._native.run(outputs, palette, pixels, threads, on_progress)
        row, outcomes, measurements, warning = report
        if warning:
            warnings.warn(warning, RuntimeWarning, stacklevel=_find_caller_level())
        return read_frame(row, outcomes, measurements)

    def series(
        self, every: int | None = None, *, threads: int | None = None, progress: Progress = None
    ) -> DataFrame:
        """Advances by the `steps` setting, and returns the instantaneous measurements on the way.

        There is a row for every `every` steps, and for the last. `plot.series` draws them.
        """
        if every is not None and every < 1:
            raise ValueError(f"every: expected 1 or more, got {every}")
        with open_progress(progress) as on_progress:
            table = self._native.measure_series(every, threads, on_progress)
        _, *measurements = table[: table.index(b"\n")].decode().split(",")
        return read_frame(table, measurements=measurements)

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes a file for `World.load`. A different file is replaced only with `overwrite`."""
        self._native.save(path, overwrite)

    def png(self, pixels: int | None = None, palette: str = "default") -> bytes:
        """A picture of the world now. `pixels` is its longer side."""
        return self._native.draw_png(palette, pixels)

    def __repr__(self) -> str:
        return f"<World of {self.rule} at step {self.steps}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(2 * _NOTEBOOK_PIXELS), {"width": _NOTEBOOK_PIXELS}


def _to_index_array(name: str, values: ArrayLike, dtype: type[np.integer[Any]]) -> NDArray[Any]:
    """Converts `values` to an unsigned `dtype`, and rejects any that it cannot hold exactly."""
    import numpy as np

    array, maximum = np.asarray(values, dtype=float), np.iinfo(dtype).max
    invalid = array[array != array.round().clip(0, maximum)]
    if invalid.size:
        raise ValueError(f"{name}: expected integers from 0 to {maximum}, got {invalid[0]:g}")
    return array.astype(dtype)


def _find_caller_level() -> int:
    """Returns the `stacklevel` that attributes a warning to the first caller outside this file."""
    frames = inspect.stack(context=0)
    return next((level for level, frame in enumerate(frames) if frame.filename != __file__), 2)


def run(
    rule: Rule | str | None = None,
    seed: int = 0,
    *,
    start: FilePath | None = None,
    **arguments: Any,
) -> DataFrame:
    """Runs one world and returns its row of `runs.csv`: `run("n3r105", seed=3, gif="chase.gif")`.

    `start` names a saved world to begin from. Other arguments are settings, or `World.run`'s.
    """
    run_arguments = {
        name: arguments.pop(name) for name in World.run.__kwdefaults__ or () if name in arguments
    }
    if start is not None:
        return World.load(start, rule, seed=seed or None, **arguments).run(**run_arguments)
    if rule is None:
        raise TypeError("expected a rule, such as n3r105, or start")
    return World(rule, seed, **arguments).run(**run_arguments)
