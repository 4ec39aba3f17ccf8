"""One ecosystem, to step and inspect."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._options import FilePath, create_options, to_list
from ._progress import Progress, advance_in_chunks
from ._rule import Rule
from ._spaces import create_query

if TYPE_CHECKING:
    from pandas import DataFrame

Ancestors: TypeAlias = Rule | str | int | Iterable[Rule | str | int] | None

_NOTEBOOK_PIXELS = 480


def join_ancestors(
    ancestors: Ancestors, colours: int | None, ternary: bool, real: bool
) -> _native.Rule:
    """Returns the rule of an ecosystem with these ancestors, or else with random founders."""
    texts = [] if ancestors is None else to_list(ancestors)
    if real and (texts or ternary):
        raise ValueError("real is for random founders, and excludes ancestors and ternary")
    rules = [_native.Rule(str(text), colours, ternary) for text in texts]
    query = create_query(None, colours, ternary, False, False, None, None, 0, real)
    return _native.join_ancestors(rules, query)


class Ecosystem:
    """Particles that eat, reproduce and die: `Ecosystem(["n3r0", "n3r36"], seed=3, neutral=True)`.

    Without `ancestors` the founders are random, of the kind that `colours`, `ternary` and `real`
    name. Its tables are copies.
    """

    def __init__(
        self,
        ancestors: Ancestors = None,
        seed: int = 0,
        *,
        colours: int | None = None,
        ternary: bool = False,
        real: bool = False,
        **settings: Any,
    ) -> None:
        rule = join_ancestors(ancestors, colours, ternary, real)
        self._native = _native.Ecosystem(rule, create_options(settings), seed)

    @classmethod
    def load(cls, path: FilePath, **settings: Any) -> Ecosystem:
        """The ecosystem in a state file. Settings override what the file says."""
        ecosystem = cls.__new__(cls)
        ecosystem._native = _native.Ecosystem.load(path, create_options(settings))
        return ecosystem

    @property
    def rule(self) -> Rule:
        """The ancestors, such as `eco-n3r0+n3r36`."""
        return Rule(self._native.get_rule())

    @property
    def steps(self) -> int:
        """Steps since the founders, including those before a save."""
        return self._native.get_step_count()

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, given or default."""
        return dict(json.loads(self._native.get_settings_json()))

    @property
    def measurements(self) -> dict[str, float | None]:
        """The current values of the columns of `history.csv`, such as `living` and `diversity`."""
        return dict(self._native.measure_population())

    @property
    def genomes(self) -> DataFrame:
        """A row for each living genome, the commonest first, with its class and labels."""
        labels = dict.fromkeys(["canonical", "rule_outcome", "behaviours"], "str")
        return _create_frame(self._native.list_genomes(), rule="str", count="int64", **labels)

    @property
    def lineages(self) -> DataFrame:
        """The founders' lineages, the living ones, and the extinct ones at which those branch."""
        rows = self._native.list_lineages()
        return _create_frame(
            rows, step="int64", lineage="int64", parent="Int64", rule="str", count="int64"
        )

    @property
    def particles(self) -> DataFrame:
        """A row for each particle, in the same order at every step. Food has no `colour`."""
        dtypes = dict.fromkeys(["x", "y", "vx", "vy"], "float64")
        dtypes |= dict.fromkeys(["colour", "lineage", "birth_step"], "Int64")
        return _create_frame(self._native.list_particles(), **dtypes)

    @property
    def tree(self) -> str:
        """The tree of the living lineages in Newick format, with branch lengths in steps."""
        return self._native.format_newick()

    def step(self, steps: int = 1, *, progress: Progress = None) -> Ecosystem:
        """Takes steps, and returns the ecosystem. Two calls equal one of the sum."""
        advance_in_chunks(self._native.advance_chunk, steps, progress)
        return self

    def set_parameters(self, **settings: Any) -> Ecosystem:
        """Changes settings as saving and loading with them would, and returns the ecosystem."""
        self._native.set_parameters(create_options(settings))
        return self

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes a state file. A different file is replaced only with `overwrite`."""
        self._native.save(path, overwrite)

    def png(
        self, colour_by: str = "colour", *, palette: str = "default", pixels: int | None = None
    ) -> bytes:
        """Draws the particles as a PNG file, coloured by `"colour"` or by `"lineage"`."""
        return self._native.draw_png(colour_by, palette, pixels)

    def __repr__(self) -> str:
        return f"<Ecosystem {self.rule} at step {self.steps}>"

    def _repr_png_(self) -> bytes:
        return self.png(pixels=_NOTEBOOK_PIXELS)


def _create_frame(rows: Sequence[tuple[Any, ...]], /, **dtypes: str) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(dtypes)).astype(dtypes)
