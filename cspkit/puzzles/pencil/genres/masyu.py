"""Masyu."""

from typing import Any

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Grid, Rules, Unknowns, step
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- - w - - -
- - - - - -
b - - - - -
- - - - b w
b - - - - -
- - - w - -
"""


class Advice(pencil.Setter):
    sides, fewest = range(4, 41), 0.18

    def rules(self, model: Rules, grid: Grid, *answer: Unknowns) -> None:
        """The loop has many corners that could be black pearls."""
        super().rules(model, grid, *answer)

        def leg(cell: Cell, way: str) -> csp.Expression:
            return answer[0].all((step(cell, way, n), step(cell, way, n + 1)) for n in (0, 1))

        black = [(leg(x, "n") | leg(x, "s")) & (leg(x, "e") | leg(x, "w")) for x in grid.cells]
        model.add(sum(black) >= len(grid.cells) // 11)

    def hides_first(self, place: Cell, clue: Any) -> bool:
        return bool(clue == "w")


@pencil.genre(
    clues=pencil.PEARLS,
    answer=pencil.Lines(),
    link=codes.Link("mashu masyu pearl", [codes.Packed("wb")], {"f": "a loop through every cell"}),
    setter=Advice,
    example=EXAMPLE,
)
def masyu(model: Rules, grid: Grid, line: Unknowns) -> None:
    """Draw one loop through the centres of cells that visits every pearl. It goes straight through
    a white pearl, and turns in at least one of the two cells next to it. It turns on a black pearl,
    and goes straight through both cells next to it."""
    model.rule("the lines make one loop", csp.Loop(line))
    for cell, pearl in grid.clues.items():
        n, s, e, w = near = [line[cell, step(cell, way)] for way in "nsew"]
        far = [line[step(cell, way), step(cell, way, 2)] for way in "nsew"]
        if pearl == "w":
            model.rule(
                "the loop goes straight through a white pearl", n == s, e == w, n != e, at=cell
            )
            turns = csp.any_of(~n, ~far[0], ~far[1]), csp.any_of(~e, ~far[2], ~far[3])
            model.rule("the loop turns next to a white pearl", turns, at=cell)
        else:
            model.rule("the loop turns on a black pearl", n != s, e != w, at=cell)
            goes_on = [~first | second for first, second in zip(near, far, strict=True)]
            model.rule("the loop goes straight next to a black pearl", goes_on, at=cell)
