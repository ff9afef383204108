"""Country Road."""

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
3 - - - 1 -
- - - - - -
- - - - - -
- - - - - -
- - - - - -
- - - - - -
1 1 2 2 3 4
5 1 2 2 3 4
5 5 2 2 6 6
5 6 6 6 6 6
7 6 6 6 8 8
7 7 8 8 8 8
"""


@pencil.genre(
    clues=pencil.Numbers(0, unknown=True, draw=lambda board, cell, n: board.note(cell, n, 0.36)),
    rooms=True,
    one_clue_a_room=True,
    answer=pencil.Lines(),
    link=codes.Link("country", [codes.Rooms(numbered=True)], {"e": "rooms may go unvisited"}),
    example=EXAMPLE,
)
def country_road(model: Rules, grid: Grid, line: Unknowns) -> None:
    """Draw one loop that passes through every room exactly once. A number counts the cells of its
    room that the loop visits. Two cells that it misses may not touch across a border."""
    visited = Unknowns({cell: line.any(grid.exits(cell)) for cell in grid.cells})
    model.rule("the lines make one loop", csp.Loop(line))
    borders = set(grid.borders)
    for room in grid.rooms if len(grid.rooms) > 1 else ():
        doors = [pair for cell in room for pair in grid.exits(cell) if pair in borders]
        model.rule("the loop passes through a room once", line.sum(doors) == 2, at=room[0])
    model.rule("missed cells do not touch across a border", map(visited.any, grid.borders))
    model.clue_rule(
        "a number counts its room's visited cells",
        lambda cell: visited.sum(grid.rooms[grid.room_of[cell]]),
    )
