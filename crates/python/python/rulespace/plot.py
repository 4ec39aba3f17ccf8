"""Standard plots, on matplotlib and in the atlas's colours.

Each draws on `ax`, or on a new figure, and returns the axes.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._results import Results
from ._rule import Rule

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame, Series

__all__ = ["colour", "outcome_shares", "phase_diagram", "scatter", "series", "species_ranks"]

_MAX_TICKS = 24
_DEFAULT_SERIES = ["speed", "clustered_share", "alignment", "density"]
_MAX_LABELLED_CELLS = 150


def colour(outcome: str) -> str:
    """The colour of an outcome or of a species' kind. Failed and unlabelled runs are grey."""
    name = str(outcome)  # An unlabelled run's outcome is NaN in a frame.
    return _native.get_outcome_colour(name) or ("#555555" if name == "failed" else "#bbbbbb")


def outcome_shares(results: Results, *, weighted: bool = False, ax: Axes | None = None) -> Axes:
    """The share of rules with each outcome, with 95% intervals if the rules were sampled.

    With varied settings there is a stacked bar for each combination. `weighted` counts each rule
    by its class size.
    """
    from matplotlib.ticker import PercentFormatter

    summary, share = results.summary, "weighted_share" if weighted else "share"
    if summary[share].isna().all():
        raise ValueError(f"this sweep has no {share}")
    ax = _get_axes(ax)
    if results.varied:
        points = summary[results.varied].map(_format_tick).agg("\n".join, axis=1)
        order = points.unique()
        bottom: Any = 0.0
        for _, rows in summary.set_index(points).groupby("outcome", observed=True, dropna=False):
            heights = rows[share].reindex(order, fill_value=0).to_numpy()
            ax.bar(
                range(len(order)),
                heights,
                bottom=bottom,
                color=colour(_to_labels(rows["outcome"])[0]),
            )
            bottom = bottom + heights
        _set_ticks(ax, "x", order)
        ax.set_xlabel("\n".join(results.varied))
        _add_legend(ax, summary["outcome"])
    else:
        names, heights = _to_labels(summary["outcome"]), summary[share].to_numpy()
        errors = abs(summary[["share_low", "share_high"]].to_numpy().T - heights)
        sampled = not weighted and summary["share_low"].notna().all()
        bars = ax.bar(
            names, heights, color=[*map(colour, names)], yerr=errors if sampled else None, capsize=4
        )
        ax.margins(y=0.1)
        ax.bar_label(bars, [f"{height:.1%}" for height in heights], padding=3)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_ylabel("share of rules, weighted by class size" if weighted else "share of rules")
    return ax


def scatter(
    table: Results | DataFrame, x: str, y: str, *, ax: Axes | None = None, **style: Any
) -> Axes:
    """Two columns against each other, coloured by outcome. `style` goes to `Axes.scatter`.

    Results give a point for each rule; pass `results.runs` for a point for each run.
    """
    rows = table.rules if isinstance(table, Results) else table
    rows, ax = rows.dropna(subset=[x, y]), _get_axes(ax)
    size = min(30, max(1, 30_000 / max(len(rows), 1)))
    colours = [*map(colour, _to_labels(rows["outcome"]))]
    ax.scatter(rows[x], rows[y], **{"c": colours, "s": size, "alpha": 0.8, "lw": 0, **style})
    ax.set(xlabel=x.replace("_", " "), ylabel=y.replace("_", " "))
    _add_legend(ax, rows["outcome"])
    return ax


def phase_diagram(
    results: Results,
    x: str | None = None,
    y: str | None = None,
    *,
    ax: Axes | None = None,
    **fixed: Any,
) -> Axes:
    """The outcome over two varied settings, or over one and `"rule"`.

    `fixed` picks a `rule`, or a value of any further varied setting. A cell of one rule has the
    outcome of most of its seeds, and a cell of many that of most rules. Where they disagree, the
    cell shows the share with that outcome.
    """
    import numpy as np
    from matplotlib.colors import to_rgba

    if "rule" in fixed:
        fixed["rule"] = str(Rule(fixed["rule"]))
    if not results.varied:
        raise ValueError("a phase diagram needs a sweep with varied settings, and this has none")
    free_axes = [name for name in [*results.varied, "rule"] if name not in (x, y, *fixed)]
    x, y = (name or (free_axes.pop(0) if free_axes else "rule") for name in (x, y))
    if unfixed := [name for name in free_axes if name != "rule"]:
        raise ValueError(f"{unfixed[0]} is varied too; choose one value with {unfixed[0]}=...")

    is_pooled = "rule" in free_axes and results.manifest["rules"]["count"] > 1
    cells, share = (results.summary, "share") if is_pooled else (results.rules, "agreement")
    for name, value in fixed.items():
        cells = cells[cells[name] == value]
        if cells.empty:
            raise ValueError(f"the sweep has no {name} {value!r}")
    cells = cells.loc[cells.groupby([x, y], sort=False)[share].idxmax()]
    (columns, xs), (rows, ys) = cells[x].factorize(), cells[y].factorize()

    ax, image = _get_axes(ax), np.zeros((len(ys), len(xs), 4))
    image[rows, columns] = [to_rgba(colour(name)) for name in _to_labels(cells["outcome"])]
    ax.imshow(image, origin="lower", aspect="auto", interpolation="nearest")
    if len(cells) <= _MAX_LABELLED_CELLS:
        for column, row, cell_share in zip(columns, rows, cells[share], strict=True):
            if cell_share < 1:
                ax.text(column, row, f"{cell_share:.0%}", ha="center", va="center", size="small")
    _set_ticks(ax, "x", xs)
    _set_ticks(ax, "y", ys)
    ax.set(xlabel=x, ylabel=y, title=", ".join(f"{name} {value}" for name, value in fixed.items()))
    _add_legend(ax, cells["outcome"])
    return ax


def series(table: DataFrame, *columns: str, ax: Axes | None = None) -> Axes:
    """Columns of a time series against its steps, from `World.series` or a `--series` file.

    The default is `speed`, `clustered_share` and `alignment`, or an automaton's `density`.
    """
    ax = _get_axes(ax)
    for name in columns or [name for name in _DEFAULT_SERIES if name in table]:
        ax.plot(table["step"], table[name], label=name.replace("_", " "))
    ax.set_xlabel("step")
    ax.margins(x=0)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def species_ranks(results: Results, *, ax: Axes | None = None) -> Axes:
    """How common each species of a census is against its rank, coloured by kind."""
    species, ax = results.species, _get_axes(ax)
    ranks = range(1, len(species) + 1)
    ax.vlines(ranks, species["per_world_low"], species["per_world_high"], color="0.88", lw=1)
    colours = [*map(colour, _to_labels(species["kind"]))]
    ax.scatter(ranks, species["per_world"], c=colours, s=22, lw=0, zorder=3)
    ax.set(xscale="log", yscale="log", xlabel="rank", ylabel="per world, with 95% interval")
    _add_legend(ax, species["kind"])
    return ax


def _get_axes(ax: Axes | None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots(layout="constrained")
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def _to_labels(column: Series[Any]) -> list[str]:
    return [label if isinstance(label, str) else "unlabelled" for label in column]


def _format_tick(value: object) -> str:
    return str(value).removesuffix(".0")


def _add_legend(ax: Axes, column: Series[Any]) -> None:
    from matplotlib.patches import Patch

    labels = _to_labels(column.drop_duplicates().sort_values())
    patches = [Patch(color=colour(label), label=label) for label in labels]
    ax.legend(handles=patches, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _set_ticks(ax: Axes, axis: str, values: Iterable[Any]) -> None:
    labels = [_format_tick(value) for value in values]
    indices = range(0, len(labels), -(-len(labels) // _MAX_TICKS))
    visible_labels = [labels[index] for index in indices]
    if axis == "y":
        ax.set_yticks(indices, visible_labels)
    else:
        is_crowded = len(visible_labels) * max(map(len, "\n".join(visible_labels).split())) > 45
        visible_labels = [
            label.replace("\n", ", ") if is_crowded else label for label in visible_labels
        ]
        ax.set_xticks(indices, visible_labels, rotation=90 if is_crowded else 0)
