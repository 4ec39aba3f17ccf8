"""Counts of the small patterns in a binary matrix, which do not depend on the colours' names."""

from __future__ import annotations

from collections import Counter
from itertools import combinations

import pandas as pd

# A colour clumps if it attracts itself, and otherwise spreads.
KINDS = ["spreader", "clumper"]


def count_motifs(number: int, colour_count: int) -> Counter[str]:
    """Counts the clumping colours, and each kind of pair of colours."""

    def is_attracted(row: int, column: int) -> bool:
        return not number >> (row * colour_count + column) & 1

    kinds = [KINDS[is_attracted(colour, colour)] for colour in range(colour_count)]
    counts = Counter({"clumper": kinds.count("clumper")})
    for a, b in combinations(range(colour_count), 2):
        if is_attracted(a, b) == is_attracted(b, a):
            first, second = sorted([kinds[a], kinds[b]])
            counts[f"{first} and {second} {'attract' if is_attracted(a, b) else 'repel'}"] += 1
        else:
            hunter, prey = (a, b) if is_attracted(a, b) else (b, a)
            counts[f"{kinds[hunter]} chases {kinds[prey]}"] += 1
    return counts


def tabulate_motifs(rules: pd.DataFrame) -> pd.DataFrame:
    """A row of counts for each row of a rules.csv."""
    rows = [count_motifs(int(k), n) for k, n in zip(rules.number, rules.colours, strict=True)]
    return pd.DataFrame(rows, rules.index).fillna(0).sort_index(axis=1)
