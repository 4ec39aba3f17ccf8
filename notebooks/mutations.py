"""Finds the classes that are one entry away from binary rules."""

from collections.abc import Sequence
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray


def find_neighbour_rows(rules: Sequence[str]) -> NDArray[np.int32]:
    """For each rule and each entry, the index in `rules` of the class with that entry changed.

    The index is -1 if `rules` lacks that class. Entry [i][j] of N colours is column i * N + j.
    """
    colour_count = int(rules[0][1])
    entries = list(product(range(colour_count), repeat=2))
    numbers = np.array([int(rule[3:]) for rule in rules], np.int32)
    bits = (numbers[:, None] >> np.arange(len(entries), dtype=np.int32)) & 1
    row_of_matrix = np.full(2 ** len(entries), -1, np.int32)
    for colours in permutations(range(colour_count)):
        values = np.array([1 << (colours[i] * colour_count + colours[j]) for i, j in entries])
        row_of_matrix[bits @ values.astype(np.int32)] = np.arange(len(rules))
    neighbours: NDArray[np.int32] = row_of_matrix[numbers[:, None] ^ (1 << np.arange(len(entries)))]
    return neighbours
