"""Star Battle."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import marked

EXAMPLE = """
6 6 1
1 1 1 2 2 2
1 1 3 2 2 2
4 4 3 3 2 2
4 5 5 6 6 6
5 5 6 6 6 6
5 5 6 6 6 6
"""


def read_stars(draft: codes.Draft) -> None:
    draft.header.append(draft.take({f"{n}/": n for n in range(100)}))


def caption(board: Board, grid: Grid) -> None:
    board.write((-1, 0), grid.header[0])
    board.star((-1, 1))


def verify(grid: Grid) -> None:
    if len(grid.header) != 1:
        size = f"{grid.rows} {grid.columns}"
        raise grid.fault(None, f"end the first line with the stars in a row, as in '{size} 2'")
    if not grid.rows == grid.columns == len(grid.rooms):
        counts = f"{grid.rows} rows, {grid.columns} columns and {len(grid.rooms)} rooms"
        raise grid.fault(None, f"the grid has {counts}, and needs as many of each")


class Advice(pencil.Setter):
    sides, marked, stall = range(4, 15), 0.2, 60

    def layout(self) -> Grid:
        """Each row is a room, until there are stars to grow rooms round."""
        rows, columns = self.blank.rows, self.blank.columns
        if rows != columns:
            raise self.blank.fault(None, f"star_battle is square, and this is {rows}×{columns}")
        return replace(self.blank, rooms=self.blank.lines[:rows], header=(1 + (rows > 8),))

    def draft(self) -> Draft | None:
        if (draft := super().draft()) is None:
            return None
        grid, random = draft.grid, self.random
        plots = shapes.grown(grid, random, ([cell] for cell in marked(draft.answer[0])))
        rooms = plots if grid.header == (1,) else paired(replace(grid, rooms=plots), random)
        return Draft(replace(grid, rooms=sorted(rooms)), draft.answer)

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        return self.shrunk(draft, doubts, 3 * draft.grid.header[0])


def paired(grid: Grid, random: Random) -> list[list[Cell]]:
    """Rooms joined in twos, the most hemmed in first. Any that are left over are left out."""
    beside: dict[int, set[int]] = {room: set() for room in range(len(grid.rooms))}
    for u, v in grid.borders:
        beside[grid.room_of[u]].add(grid.room_of[v])
        beside[grid.room_of[v]].add(grid.room_of[u])
    rooms = []
    while beside:
        one = min(beside, key=lambda room: len(beside[room] & beside.keys()))
        if free := sorted(beside.pop(one) & beside.keys()):
            del beside[other := random.choice(free)]
            rooms.append(sorted([*grid.rooms[one], *grid.rooms[other]]))
    return rooms


@pencil.genre(
    rooms=True,
    header="the number of stars in each row",
    answer=pencil.Shading("x", "star", lambda board, cell: board.star(cell, pencil.PEN)),
    verify=verify,
    look=caption,
    link=codes.Link(
        "starbattle", [codes.Custom(read_stars, lambda grid: f"{grid.header[0]}/"), codes.Rooms()]
    ),
    setter=Advice,
    example=EXAMPLE,
)
def star_battle(model: Rules, grid: Grid, star: Unknowns) -> None:
    """Put the given number of stars in every row, column and room. Stars do not touch, even by a
    corner."""
    (stars,) = grid.header
    model.rule("stars do not touch", pencil.none_touching(grid, star))
    model.rule("each line has its number of stars", [star.sum(x) == stars for x in grid.lines])
    model.rule("each room has its number of stars", [star.sum(x) == stars for x in grid.rooms])
