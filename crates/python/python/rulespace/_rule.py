"""One rule."""

from __future__ import annotations

import math
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from . import _ansi, _native
from ._frames import read_frame
from ._options import FilePath

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from pandas import Series


class Rule:
    """A rule of any family: `Rule("n3r105")`, `Rule(105, colours=3)`, `Rule("floating-life")`.

    `str(rule)` is the text that names it in commands and files. Every function that takes a rule
    also accepts that text.
    """

    def __init__(
        self, rule: Rule | str | int, colours: int | None = None, *, ternary: bool = False
    ) -> None:
        self._native = _native.Rule(str(rule), colours, ternary)

    @classmethod
    def from_matrix(
        cls, matrix: ArrayLike | FilePath, *, weights: bool = False, attraction: bool = False
    ) -> Rule:
        """The chase rule of a square array or file of 0 (attracted) and 1 (repelled).

        With `weights` it holds real numbers, positive repelling. With `attraction` positive
        attracts, as in Particle Life. The row is the colour that moves.
        """
        import numpy as np

        if weights and attraction:
            raise ValueError("weights and attraction exclude each other; give one of them")
        if isinstance(matrix, str | PathLike):
            return cls(str(_native.Rule.read_matrix(matrix, weights, attraction)))
        rows = np.atleast_2d(np.asarray(matrix, dtype=float)).tolist()
        text = "\n".join(",".join(map(repr, row)) for row in rows)
        return cls(str(_native.Rule.parse_matrix(text, weights, attraction)))

    @property
    def family(self) -> str:
        """The family's name, such as `chase`."""
        return self._native.get_family()

    @property
    def name(self) -> str | None:
        """The rule's common name, if it has one."""
        return self._native.get_name()

    @property
    def weights(self) -> NDArray[np.float64] | None:
        """The force on each row's colour from each column's, positive repelling, if it has one."""
        import numpy as np

        weights = self._native.get_weights()
        return None if weights is None else np.reshape(weights, (math.isqrt(len(weights)), -1))

    @cached_property
    def facts(self) -> Series[Any]:
        """Its row of `rules()`: `colours`, `number`, `class_size`, `symmetric` and so on."""
        return read_frame(self._native.to_csv()).astype(object).iloc[0].rename(None)

    @property
    def canonical(self) -> Rule | None:
        """The member of its class that listings and sweeps use, if it can be computed."""
        text = self.facts.get("canonical")
        return Rule(text) if isinstance(text, str) else None

    def __str__(self) -> str:
        return str(self._native)

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type[Rule], tuple[str]]:
        return Rule, (str(self),)

    def _repr_html_(self) -> str:
        return _ansi.to_html(self._native.format_description())


@overload
def to_native_rule(rule: Rule | str) -> _native.Rule: ...
@overload
def to_native_rule(rule: None) -> None: ...
def to_native_rule(rule: Rule | str | None) -> _native.Rule | None:
    return None if rule is None else Rule(rule)._native
