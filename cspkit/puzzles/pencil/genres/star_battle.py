"""Star Battle."""

from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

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


@pencil.genre(
    rooms=True,
    header="the number of stars in each row",
    answer=pencil.Shading("x", "star", lambda board, cell: board.star(cell, pencil.PEN)),
    verify=verify,
    look=caption,
    link=codes.Link(
        "starbattle", [codes.Custom(read_stars, lambda grid: f"{grid.header[0]}/"), codes.Rooms()]
    ),
    example=EXAMPLE,
)
def star_battle(model: Rules, grid: Grid, star: Unknowns) -> None:
    """Put the given number of stars in every row, column and room. Stars do not touch, even by a
    corner."""
    (stars,) = grid.header
    model.rule("stars do not touch", pencil.none_touching(grid, star))
    model.rule("each line has its number of stars", [star.sum(x) == stars for x in grid.lines])
    model.rule("each room has its number of stars", [star.sum(x) == stars for x in grid.rooms])
