"""LITS."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from math import dist

import numpy as np

import cspkit as csp
from cspkit.budget import keep_time, paced
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Tokens, Values, marked

EXAMPLE = """
6 6
1 1 2 2 3 3
1 2 2 2 4 3
1 2 2 4 4 3
5 2 2 4 4 3
5 5 2 2 2 3
5 5 5 2 2 3
"""

SHAPES = {
    "L": [(0, 0), (1, 0), (2, 0), (2, 1)],
    "I": [(0, 0), (1, 0), (2, 0), (3, 0)],
    "T": [(0, 0), (0, 1), (0, 2), (1, 1)],
    "S": [(0, 1), (0, 2), (1, 0), (1, 1)],
}


def from_first(cells: list[Cell]) -> tuple[Cell, ...]:
    top, left = min(cells)
    return tuple(sorted((r - top, c - left) for r, c in cells))


LETTERS = {
    from_first([(a * r, b * c)[::turn] for r, c in cells]): letter  # type: ignore[misc]
    for letter, cells in SHAPES.items()
    for a, b, turn in product((1, -1), repeat=3)
}


class Tetrominoes(pencil.Shading):
    """A shaded cell is written as its shape's letter."""

    wanted = "L, I, T, S or x"

    def knows(self, token: str) -> bool:
        return token in ("l", "i", "t", "s", "x")

    def write(self, grid: Grid, values: Values) -> Tokens:
        pieces = grid.pieces(marked(values), lambda u, v: grid.room_of[u] == grid.room_of[v])
        return {cell: LETTERS.get(from_first(each), "x") for each in pieces for cell in each}


Piece = tuple[list[Cell], str]  # a tetromino's cells and its letter


def can_lie(grid: Grid, letter_at: Mapping[Cell, str], piece: Piece) -> bool:
    """Among these shaded cells: it touches some, and breaks no rule."""
    cells, letter = piece
    if not letter_at.keys().isdisjoint(cells):
        return False
    beside = {letter_at.get(y) for x in cells for y in grid.neighbours(x)} - {None}
    if letter in beside or (letter_at and not beside):
        return False
    shaded, corners = {*letter_at, *cells}, product(cells, (-1, 1), (-1, 1))
    blocks = ({(r + y, c), (r, c + x), (r + y, c + x)} for (r, c), y, x in corners)
    return not any(map(shaded.issuperset, blocks))


class Advice(pencil.Setter):
    sides, stall = range(4, 21), 25

    @cached_property
    def over(self) -> dict[Cell, list[Piece]]:
        """The tetrominoes that could cover each cell."""
        over: dict[Cell, list[Piece]] = {cell: [] for cell in self.blank.cells}
        for (top, left), (offsets, letter) in product(over, LETTERS.items()):
            cells = [(top + r, left + c) for r, c in offsets]
            for cell in cells if all(x in over for x in cells) else ():
                over[cell].append((cells, letter))
        return over

    def draft(self) -> Draft | None:
        return self.filled([], {}, self.random.choice(self.blank.cells))

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """A cell changes rooms, or the rooms round one are made anew."""
        if self.random.random() < 0.4:
            return self.shifted(draft, doubts)
        cell, grid = self.random.choice(doubts), draft.grid
        near = {cell, self.random.choice(grid.neighbours(cell))}
        rooms = [set(room) for room in grid.rooms if near.isdisjoint(room)]
        letters = Tetrominoes().write(grid, draft.answer[0])
        return self.filled(
            rooms, {x: letters[x] for room in rooms for x in room if x in letters}, cell
        )

    def filled(
        self, rooms: list[set[Cell]], letter_at: dict[Cell, str], first: Cell
    ) -> Draft | None:
        """Tetrominoes are packed round the first cell while any fits. Then rooms grow round them,
        first by the cells that let their tetromino lie in no other way.
        """
        grid, random = self.blank, self.random
        room_at = {cell: room for room in rooms for cell in room}
        for cell in paced(2 * sorted(grid.cells, key=lambda x: dist(x, first))):
            if cell in room_at:
                continue
            free = [x for x in self.over[cell] if room_at.keys().isdisjoint(x[0])]
            free.sort(key=lambda x: sum(dist(y, first) for y in x[0]) + 3 * random.random())
            if piece := next((x for x in free if can_lie(grid, letter_at, x)), None):
                letter_at |= dict.fromkeys(*piece)
                cells = set(piece[0])
                room_at |= dict.fromkeys(piece[0], cells)
        if len(grid.pieces(letter_at)) > 1:
            return None

        @cache
        def apart_from(room: frozenset[Cell]) -> tuple[dict[Cell, str], list[set[Cell]]]:
            """The other rooms' shading, and the cells beside each of its pieces."""
            others = {x: letter for x, letter in letter_at.items() if x not in room}
            return others, [{y for x in z for y in grid.neighbours(x)} for z in grid.pieces(others)]

        @cache
        def risk(cell: Cell, room: frozenset[Cell]) -> float:
            """The new ways to lie. One that breaks a rule counts too, as others may move."""
            others, shores = apart_from(room.intersection(letter_at))
            ways = filter(lambda x: (room | {cell}).issuperset(x[0]), self.over[cell])
            return random.random() / 10 + sum(
                (1 if can_lie(grid, others, way) else 0.3)
                * (0.7 if any(x.isdisjoint(way[0]) for x in shores) else 1)
                for way in ways
            )

        while left := [cell for cell in grid.cells if cell not in room_at]:
            keep_time()
            offers = ((x, room_at[y]) for x in left for y in grid.neighbours(x) if y in room_at)
            cell, room = min(offers, key=lambda x: risk(x[0], frozenset(x[1])))
            room.add(cell)
            room_at[cell] = room
        grid = replace(grid, rooms=grid.pieces(grid.cells, lambda u, v: room_at[u] is room_at[v]))
        return Draft(grid, [{cell: int(cell in letter_at) for cell in grid.cells}])


@pencil.genre(
    rooms=True,
    answer=Tetrominoes(),
    link=codes.Link("lits", [codes.Rooms()], looks="c"),
    setter=Advice,
    example=EXAMPLE,
)
def lits(model: Rules, grid: Grid, shaded: Unknowns) -> None:
    """Shade one tetromino in each room, so that all the shading is connected and has no 2×2 block.
    Tetrominoes of the same shape, even if turned or mirrored, do not touch by a side."""
    model.rule("the shading is connected", csp.Connected(shaded))
    model.rule("the shading has no 2×2 block", pencil.no_full_block(grid, shaded))
    shape = model.helpers("shape", [room[0] for room in grid.rooms], range(len(SHAPES)))
    for room in grid.rooms:
        rows, inside = [], set(room)
        for (top, left), (offsets, letter) in product(room, LETTERS.items()):
            if (cells := {(top + r, left + c) for r, c in offsets}) <= inside:
                rows.append([*(int(cell in cells) for cell in room), "LITS".index(letter)])
        fits = csp.Table([*shaded.at(room), shape[room[0]]], np.array(rows)) if rows else False
        model.rule("a room holds one tetromino", fits, at=room[0])
    clear, differ = ~shaded, cache(lambda a, b: shape[grid.rooms[a][0]] != shape[grid.rooms[b][0]])
    for u, v in sorted(set(grid.borders) - set(grid.stubs)):
        apart = csp.any_of(clear[u], clear[v], differ(*sorted((grid.room_of[u], grid.room_of[v]))))
        model.rule("tetrominoes of one shape do not touch", apart)
