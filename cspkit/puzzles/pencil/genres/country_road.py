"""Country Road."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Values, marked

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


class Advice(pencil.Setter):
    sides, tension, fewest = range(4, 31), 0.5, 0.1

    def draft(self) -> Draft | None:
        (line,) = self.sketch(replace(self.blank, rooms=[self.blank.cells]))
        return self.divided(
            line, {pair for pair in marked(line) if self.random.random() < 0.33}, {}
        )

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """The loop is cut at other places near the doubt."""
        grid, cell, (line,) = draft.grid, self.random.choice(doubts), draft.answer
        near = {cell, *grid.touching(cell)}
        cuts = {pair for pair in grid.borders if line[pair]}
        cuts ^= {x for x in marked(line) if near.issuperset(x) and self.random.random() < 0.25}
        hosts = {x: grid.rooms[room] for x, room in grid.room_of.items() if x not in near}
        return self.divided(line, cuts, hosts)

    def divided(self, line: Values, cuts: set[Any], hosts: Mapping[Cell, Any]) -> Draft | None:
        """Each stretch of the loop is a room. Each patch that it misses joins one, whole."""
        grid, visited = self.blank, {cell for pair in marked(line) for cell in pair}
        rooms = grid.pieces(visited, lambda u, v: line[u, v] and (u, v) not in cuts)
        room_at = {cell: room for room in rooms for cell in room}
        for patch in grid.pieces(x for x in grid.cells if x not in visited):
            shore = [x for cell in patch for x in grid.neighbours(cell) if x in visited]
            if len(patch) > 8:
                return None
            shore = [x for x in shore if all(x in hosts.get(y, ()) for y in patch)] or shore
            room_at[self.random.choice(shore)].extend(patch)
        clues = {min(room): len(visited.intersection(room)) for room in rooms}
        return self.clued(replace(grid, rooms=sorted(map(sorted, rooms))), clues, [line])

    def penalty(self, draft: Draft) -> float:
        return sum(1 + 3 * (len(room) == 1) for room in draft.grid.rooms)


@pencil.genre(
    clues=pencil.Numbers(0, unknown=True, draw=lambda board, cell, n: board.note(cell, n, 0.36)),
    rooms=True,
    one_clue_a_room=True,
    answer=pencil.Lines(),
    link=codes.Link("country", [codes.Rooms(numbered=True)], {"e": "rooms may go unvisited"}),
    setter=Advice,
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
