"""The symmetries of a puzzle, and the tilings that each one leaves as they are.

By Burnside's lemma, the number of essentially different tilings is the average, over the
symmetries, of the number that each leaves unchanged. A symmetry leaves a tiling unchanged just when
the tiling is made of whole orbits of placements, so those are counted as an exact cover too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import add
from typing import NamedTuple

from cspkit.puzzles.tiling.shapes import Cell, Placement, Shape, motions


class Kind(NamedTuple):
    """All that matters about a piece."""

    orientations: frozenset[Shape]
    low: int
    high: int


class Symmetry(NamedTuple):
    cells: Mapping[Cell, Cell]
    pieces: Mapping[str, str]  # a mirror can exchange a piece and its mirror image

    def image(self, placement: Placement) -> Placement:
        cells = sorted(map(self.cells.__getitem__, placement.cells))
        return Placement(self.pieces[placement.piece], tuple(cells))


def symmetries(
    board: Shape, kinds: Mapping[str, Kind], check: Callable[[], None]
) -> list[Symmetry]:
    """The motions that map the board, and the set of pieces, to themselves; the identity first."""
    names = defaultdict(list)
    for name, kind in kinds.items():
        names[kind].append(name)
    corner = [min(values) for values in zip(*board, strict=True)]
    found = []
    for motion in motions(len(corner)):
        check()
        moved = [tuple(map(add, cell, corner)) for cell in motion.move(board)]
        pieces: dict[str, str] = {}
        for kind, alike in names.items():
            image = kind._replace(orientations=frozenset(map(motion.turn, kind.orientations)))
            pieces.update(zip(alike, names.get(image, ()), strict=False))
        if len(pieces) == len(kinds) and set(moved) == set(board):
            found.append(Symmetry(dict(zip(board, moved, strict=True)), pieces))
    return found


def orbits(symmetry: Symmetry, placements: Sequence[Placement]) -> Iterator[list[Placement]]:
    """The cycles in which the symmetry moves the placements, where their members do not overlap."""
    seen: set[Placement] = set()
    for placement in placements:
        orbit = []
        while placement not in seen:
            seen.add(placement)
            orbit.append(placement)
            placement = symmetry.image(placement)
        cells = [cell for each in orbit for cell in each.cells]
        if orbit and len(set(cells)) == len(cells):
            yield orbit
