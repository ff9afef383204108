"""Overlapping all-differents, as tables of bit masks.

A *cell* is a variable, and a *group* is some cells that must all differ. A *unit* is a group with
as many cells as there are values, so that it holds each value once. An *overlap* is two units that
share several cells; each has a *side*, which is the cells that it does not share.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Flags = NDArray[np.bool_]

MOST_UNITS_A_CELL = 8  # among which overlaps are looked for


class Layout:
    def __init__(
        self, cells: int, values: int, groups: Sequence[Sequence[int]], fixed: Collection[int]
    ) -> None:
        """Cells and values are numbered from 0. To share `fixed` cells makes no overlap."""
        self.cells, self.values = cells, values
        units = [group for group in groups if len(group) == values]
        peers = np.eye(cells, dtype=bool)
        for size in set(map(len, groups)):
            members = np.array([group for group in groups if len(group) == size])
            peers[members[:, :, None], members[:, None, :]] = True
        within = np.zeros((len(units), cells), dtype=bool)
        np.put_along_axis(within, np.array(units), True, axis=1)
        one, other = within[_overlaps(units, fixed)]
        self.units, self.overlaps = len(units), len(one)

        self.unit_cells, self.side_cells = packed(within), packed(one ^ other)
        # By cell: the cells, units and overlaps that are still of concern to a value placed there.
        self.spared = ~np.hstack([packed(peers), packed(within.T), packed((one | other).T)])

        # For each byte of a set of cells: the units that have any of those cells, and several;
        # and the overlaps that have any on one side, and on the other.
        met, several = _by_bytes(within)
        self.in_units = np.stack([met, several], axis=-1)
        self.on_sides = np.stack([_by_bytes(one & ~other)[0], _by_bytes(other & ~one)[0]], axis=-1)


def packed(rows: Flags) -> Words:
    """Each row of flags as words."""
    padded = np.zeros((len(rows), (rows.shape[1] + 63) // 64 * 64), dtype=bool)
    padded[:, : rows.shape[1]] = rows
    return np.packbits(padded, axis=1, bitorder="little").view("<u8")


def _overlaps(units: Sequence[Sequence[int]], fixed: Collection[int]) -> NDArray[np.intp]:
    """The first unit of each, and the second of each."""
    containing: dict[int, list[int]] = {}
    for number, unit in enumerate(units):
        for cell in unit:
            if cell not in fixed:
                containing.setdefault(cell, []).append(number)
    shared = Counter(
        pair for each in containing.values() for pair in combinations(each[:MOST_UNITS_A_CELL], 2)
    )
    pairs = [pair for pair, count in shared.most_common(8 * len(units)) if count > 1]
    return np.array(pairs, dtype=np.intp).reshape(-1, 2).T


def _by_bytes(sets: Flags) -> tuple[Words, Words]:
    """Which of the sets meet some cells at all, and which in several cells.

    Both are indexed by a word of sets, then a run of eight cells, then a subset of that run.
    """
    runs, of_cell = (sets.shape[1] + 7) // 8, packed(sets.T).T
    padded = np.zeros((len(of_cell), 8 * runs), dtype=np.uint64)
    padded[:, : sets.shape[1]] = of_cell
    met, several = np.zeros((2, len(of_cell), runs, 256), dtype=np.uint64)
    for place in range(8):
        cell, done = padded[:, place::8, None], 2**place
        several[:, :, done : 2 * done] = several[:, :, :done] | (met[:, :, :done] & cell)
        met[:, :, done : 2 * done] = met[:, :, :done] | cell
    return met, several
