"""What makes a filled grid right.

A *cell* is numbered from 0, row by row. A *unit* is a set of cells that holds each value once: a
row, a column, a box, or whatever a variant adds. A *cage* holds different values with a given sum.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cspkit.errors import InputError

MAX_SIZE = 36

Cells = tuple[int, ...]
Box = tuple[int, int]  # rows, then columns


class Cage(NamedTuple):
    sum: int
    cells: Cells


class Group(NamedTuple):
    """Cells whose values all differ, with the name that a solver would call them by."""

    name: str
    cells: Cells


@dataclass(frozen=True)
class Rules:
    """The shape of the grid, and its variants. `Rules()` is ordinary 9×9 Sudoku.

    `regions` labels each cell with its jigsaw piece; the pieces then stand in for the boxes.
    `extra_units` are lists of cells whose values differ, and `cages` are (sum, cells) pairs.
    A cage with a sum of 0 has no sum, so it is an extra unit.
    """

    box: Box = (3, 3)
    diagonal: bool = False
    windoku: bool = False
    regions: Cells | None = None
    extra_units: tuple[Cells, ...] = ()
    cages: tuple[Cage, ...] = ()

    def __post_init__(self) -> None:
        # Equal rules must compare equal however they were written, so each has one spelling.
        def settle(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        settle("box", read_box(self.box))
        size = self.size
        if self.regions is not None:
            regions = _regions(self.regions, size)
            plain = [box for box in box_shapes(size) if _boxes(box) == regions]
            settle("box", (plain or box_shapes(size))[0])
            settle("regions", None if plain else regions)
        for name in ("extra_units", "cages"):
            if not isinstance(getattr(self, name), Iterable):
                raise InputError(f"{name} must be a list")
        extra = [_cells(unit, size, "an extra unit") for unit in self.extra_units]
        cages = [_cage(cage, size) for cage in self.cages]
        extra += [cells for total, cells in cages if not total and len(cells) > 1]
        for name, units in (("diagonal", diagonals(size)), ("windoku", windows(size))):
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} must be true or false")
            settle(name, bool(getattr(self, name) or (units and set(units) <= set(extra))))
            if getattr(self, name):
                extra = [unit for unit in extra if unit not in units]
        if self.windoku and not windows(size):
            raise InputError(f"windoku needs a size such as 9 or 16, and this grid's is {size}")
        settle("extra_units", tuple(extra))
        settle("cages", tuple(cage for cage in cages if cage.sum))
        if max(len(self.cages), len(extra)) > size * size:
            raise InputError("there are more cages or extra units than cells")

    @property
    def size(self) -> int:
        """How many rows, columns and values."""
        return self.box[0] * self.box[1]

    @property
    def classic(self) -> bool:
        """Are rows, columns and boxes all there is?"""
        return not (self.diagonal or self.windoku or self.regions or self.extra_units or self.cages)

    @cached_property
    def region_of(self) -> Cells:
        return self.regions or _boxes(self.box)

    @cached_property
    def groups(self) -> list[Group]:
        """Rows, columns and boxes, `size` of each, and then what the variants add."""
        size = self.size
        square = np.arange(size * size).reshape(size, size)
        pieces = np.argsort(self.region_of, kind="stable").reshape(size, size)
        kinds: dict[str, Any] = {
            "row": square.tolist(),
            "column": square.T.tolist(),
            "region" if self.regions else "box": pieces.tolist(),
            "diagonal": diagonals(size) if self.diagonal else [],
            "window": windows(size) if self.windoku else [],
            "extra unit": self.extra_units,
        }
        groups = [
            Group(f"{kind} {number}", tuple(cells))
            for kind, members in kinds.items()
            for number, cells in enumerate(members, 1)
        ]
        for total, cells in self.cages:
            groups.append(Group(f"the {total} cage at {cell_name(cells[0], size)}", cells))
        return groups

    @cached_property
    def peers(self) -> NDArray[np.bool_]:
        """For each two cells, whether their values must differ."""
        peers = np.zeros((self.size**2, self.size**2), dtype=bool)
        for group in self.groups:
            peers[np.ix_(group.cells, group.cells)] = True
        np.fill_diagonal(peers, False)
        return peers


def whole_number(value: Any) -> int:
    """7, as other programs may write it too: 7.0 or "7"."""
    number = float(str(value))
    if not number.is_integer():
        raise ValueError(value)
    return int(number)


def cell_name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"


def read_box(box: Any) -> Box:
    """A box's shape, from a pair or from text such as `2x3`."""
    try:
        if isinstance(box, str):
            box = [int(side) for side in box.lower().replace("×", "x").split("x")]
        height, width = map(whole_number, box)
    except (TypeError, ValueError):
        raise InputError("give a box as rows by columns, such as 2x3 for a 6×6 grid") from None
    if min(height, width) < 1 or height * width > MAX_SIZE:
        raise InputError(
            f"a box holds 1 to {MAX_SIZE} cells, so it cannot be {height}x{width}; "
            "a 9×9 grid has boxes of 3x3"
        )
    return height, width


def box_shapes(size: int) -> list[Box]:
    """The boxes that a grid could have, the usual one first: the squarest, lying down.

    A prime size has only a box that is a row, which makes the grid a Latin square.
    """
    shapes = [(height, size // height) for height in range(2, size) if size % height == 0]
    return sorted(shapes, key=lambda box: (sum(box), box[0])) or [(1, size)]


def diagonals(size: int) -> list[Cells]:
    return [
        tuple(row * size + row for row in range(size)),
        tuple(row * size + size - 1 - row for row in range(size)),
    ]


def windows(size: int, hidden: bool = False) -> list[Cells]:
    """Windoku's shaded boxes; or else its hidden ones, which the cells between them make up."""
    side = math.isqrt(size)
    if side * side != size or side == 1:
        return []
    strips = [range(start, start + side) for start in range(1, size - side, side + 1)]
    between = range(0, size, side + 1)
    return [
        tuple(row * size + column for row in rows for column in columns)
        for rows in [*strips, between]
        for columns in [*strips, between]
        if hidden == (between in (rows, columns))
    ]


def _boxes(box: Box) -> Cells:
    height, width = box
    places = range(height * width)
    return tuple(row // height * height + column // width for row in places for column in places)


def _regions(labels: Any, size: int) -> Cells:
    """Labels of any kind, flat or in rows, as numbers in order of first appearance."""
    numbers: dict[Any, int] = {}
    try:
        rows = labels.split() if isinstance(labels, str) else labels
        flat = [label for row in rows for label in row] if len(rows) <= size else rows
        regions = tuple(numbers.setdefault(label, len(numbers)) for label in flat)
    except TypeError:
        raise InputError("give the regions as a label for each cell") from None
    if len(regions) != size * size:
        raise InputError(f"the regions label {len(regions)} cells, and the grid has {size * size}")
    for label, number in numbers.items():
        if regions.count(number) != size:
            raise InputError(f"region {label} has {regions.count(number)} cells, and needs {size}")
    return regions


def _cells(given: Iterable[Any], size: int, owner: str) -> Cells:
    try:
        cells = tuple(sorted(map(whole_number, given)))
    except (TypeError, ValueError):
        raise InputError(f"give {owner} as a list of cells, numbered from 0 by rows") from None
    if not cells or cells[0] < 0 or cells[-1] >= size * size:
        raise InputError(f"{owner} needs cells numbered from 0 to {size * size - 1}")
    if len(set(cells)) < len(cells):
        raise InputError(f"{owner} names a cell twice")
    if len(cells) > size:
        raise InputError(f"{owner} has {len(cells)} cells, and there are only {size} values")
    return cells


def _cage(cage: Any, size: int) -> Cage:
    try:
        total, cells = (cage["sum"], cage["cells"]) if isinstance(cage, Mapping) else cage
        total = whole_number(total)
    except (KeyError, TypeError, ValueError):
        raise InputError('give a cage as a whole-number "sum" and its "cells"') from None
    if not 0 <= total <= MAX_SIZE**2:
        raise InputError(f"a cage cannot add up to {total}")
    return Cage(total, _cells(cells, size, f"the {total} cage"))
