"""Count, run and classify whole spaces of simple rules.

>>> import rulespace
>>> results = rulespace.sweep(colours=2)
>>> results.rules[["rule", "outcome"]]

Functions mirror the commands, and settings are keyword arguments named after the flags.
`rulespace.plot` draws the results.
"""

from . import _native, plot
from ._columns import Snapshots
from ._devices import devices
from ._ecosystem import Ecosystem
from ._evolve import Evolution, evolve
from ._find import neighbours, similar, top
from ._identify import identify
from ._jobs import census, sweep
from ._results import Results, classify, compact, load, merge
from ._rule import Rule
from ._search import search
from ._spaces import count, rules
from ._world import World, run

__version__ = _native.VERSION
__all__ = [
    "Ecosystem",
    "Evolution",
    "Results",
    "Rule",
    "Snapshots",
    "World",
    "census",
    "classify",
    "compact",
    "count",
    "devices",
    "evolve",
    "identify",
    "load",
    "merge",
    "neighbours",
    "plot",
    "rules",
    "run",
    "search",
    "similar",
    "sweep",
    "top",
]
