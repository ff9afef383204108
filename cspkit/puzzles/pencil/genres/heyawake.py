"""Heyawake."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
0 - - - 0 -
- - - - - -
0 - - 3 - -
- - - - - -
1 - - 0 - -
- - - - - -
1 2 2 3 4 4
1 2 2 3 4 4
5 6 6 7 7 7
5 6 6 7 7 7
8 8 8 9 9 9
8 8 8 9 9 9
"""


class Advice(pencil.Setter):
    sides, marked, fewest = range(4, 41), 0.7, 0.08

    def layout(self) -> Grid:
        rooms = shapes.rectangles(
            self.blank, self.random, lambda a, b: (1 < a * b < 13 and max(a, b) < 6) * min(a, b)
        )
        return replace(self.blank, rooms=rooms)

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """Another answer near the doubt, whose room may be cut into two rectangles."""
        grid, cell = draft.grid, self.random.choice(doubts)
        rooms = list(grid.rooms)
        if len(room := rooms[grid.room_of[cell]]) > 3 and self.random.random() < 0.5:
            axis, line = self.random.choice(
                [(a, x[a]) for x in room for a in (0, 1) if x[a] > room[0][a]]
            )
            rooms.remove(room)
            rooms += [x for x in room if x[axis] < line], [x for x in room if x[axis] >= line]
        return self.redrawn(replace(self.blank, rooms=sorted(rooms, key=min)), draft.answer, cell)

    def penalty(self, draft: Draft) -> float:
        return sum(1 + 2 * (len(room) == 1) for room in draft.grid.rooms)


@pencil.genre(
    clues=pencil.Numbers(0, unknown=True),
    rooms=True,
    one_clue_a_room=True,
    answer=pencil.Shading(),
    link=codes.Link("heyawake heyawacky", [codes.Rooms(numbered=True)]),
    setter=Advice,
    example=EXAMPLE,
)
def heyawake(model: Rules, grid: Grid, shaded: Unknowns) -> None:
    """Shade cells that do not touch by a side, and leave the rest connected. A number counts its
    room's shaded cells. No straight run of unshaded cells crosses two borders."""
    model.rule("shaded cells do not touch", pencil.none_side_by_side(grid, shaded))
    model.rule("the unshaded cells are connected", csp.Connected(~shaded))
    model.clue_rule(
        "a number counts its room's shaded cells",
        lambda cell: shaded.sum(grid.rooms[grid.room_of[cell]]),
    )
    borders = set(grid.borders)
    for line in grid.lines:
        crossings = [place for place, pair in enumerate(pairwise(line)) if pair in borders]
        runs = (line[first : second + 2] for first, second in pairwise(crossings))
        model.rule("no unshaded run crosses two borders", map(shaded.any, runs))
