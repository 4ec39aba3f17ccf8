"""Shared by the notebooks: reading data/, 95% intervals, and the style of figures."""

from __future__ import annotations

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

DATA = Path(__file__).parents[1] / "data"
COLOURS = {
    "dead": "#555555",
    "frozen": "#56B4E9",
    "periodic": "#F0E442",
    "chasing": "#E69F00",
    "chaotic": "#CC79A7",
    "gliders": "#009E73",
}
OUTCOMES = ["frozen", "chasing", "chaotic", "gliders"]
TAGS = [
    *["turbulent", "cell", "comet", "chain", "swarm", "pursuit"],
    *["droplet", "lattice", "gas", "crystal", "sorted", "mixed"],
]
RUN_COUNTS = [f"{outcome}_runs" for outcome in OUTCOMES]

plt.rcParams["axes.spines.top"] = plt.rcParams["axes.spines.right"] = False
plt.rcParams["legend.frameon"] = False
plt.rcParams["figure.constrained_layout.use"] = True
pd.set_option("display.max_colwidth", None)


def read_table(directory: str, table: str = "rules") -> pd.DataFrame:
    """A table of data/, compressed or not, indexed by its first column."""
    [path] = (DATA / directory).glob(f"{table}.csv*")
    return pd.read_csv(path, index_col=0, low_memory=False)


def get_tags(table: pd.DataFrame) -> pd.DataFrame:
    """A Boolean column for each tag, from the table's behaviours."""
    columns = table.behaviours.fillna("").str.get_dummies(" ")
    return columns.reindex(columns=TAGS, fill_value=0).astype(bool)


def compute_wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    low, high = stats.binomtest(int(count), int(total)).proportion_ci(method="wilson")
    return float(low), float(high)


def format_share(mask: pd.Series[bool]) -> str:
    """Formats the share of true values, with its 95% interval."""
    low, high = compute_wilson_interval(mask.sum(), len(mask))
    return f"{mask.sum():,} of {len(mask):,}, {mask.mean():.1%} ({low:.1%} to {high:.1%})"


def compute_margin(values: pd.Series[float]) -> float:
    """Half the width of the 95% interval of a mean."""
    return float(stats.t.ppf(0.975, values.count() - 1) * values.std() / values.count() ** 0.5)


def format_mean(values: pd.Series[float], digits: int = 2) -> str:
    """A mean with its 95% interval."""
    return f"{values.mean():.{digits}f} ± {compute_margin(values):.{digits}f}"


def plot_outcome_bars(
    counts: pd.DataFrame, title: str, unit: str, axes: Axes | None = None
) -> None:
    """A bar for each row of counts, split by the outcomes that are its columns."""
    axes = axes or plt.subplots(figsize=(8, 1.2 + 0.35 * len(counts)))[1]
    shares = 100 * counts.div(counts.sum(axis=1), axis=0)
    names, left = [str(name) for name in counts.index], pd.Series(0.0, counts.index)
    for outcome in filter(counts.__contains__, COLOURS):
        bars = axes.barh(names, shares[outcome], left=left, color=COLOURS[outcome], label=outcome)
        labels = counts[outcome].map("{:,}".format).where(shares[outcome] > 4, "")
        text_colour = "white" if outcome == "dead" else "black"
        axes.bar_label(bars, list(labels), label_type="center", fontsize=9, color=text_colour)
        left += shares[outcome]
    axes.set(xlabel=f"Share of {unit} (%)", xlim=(0, 100), title=title)
    axes.set_ylim(len(counts) - 0.5, -0.5)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
