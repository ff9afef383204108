"""Simple Loop."""

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Draft, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- - x - - -
- - - - - -
- - - - - x
- x - - - -
- x - - - -
- - - - - -
"""


class Advice(pencil.Setter):
    sides, tension, hides = range(4, 51), 1, False

    def rules(self, model: Rules, grid: Grid, *answer: Unknowns) -> None:
        """Blocks are not side by side."""
        super().rules(model, grid, *answer)
        model.add(answer[0].any([*grid.exits(u), *grid.exits(v)]) for u, v in grid.pairs)
        model.add(self.seldom_abreast(answer[0]))

    def penalty(self, draft: Draft) -> float:
        return 1.5 * len(draft.grid.clues)


@pencil.genre(
    clues=pencil.BLOCKS,
    answer=pencil.Lines(),
    link=codes.Link("simpleloop", [codes.Packed("x")]),
    setter=Advice,
    example=EXAMPLE,
)
def simple_loop(model: Rules, grid: Grid, line: Unknowns) -> None:
    """Draw one loop through the centre of every white cell. It never enters a block."""
    model.rule("the lines make one loop", csp.Loop(line))
    for cell in grid.cells:
        exits = grid.exits(cell)
        if cell in grid.clues:
            model.rule("the loop avoids the blocks", [x == 0 for x in line.at(exits)], at=cell)
        else:
            model.rule("the loop passes through every white cell", line.sum(exits) == 2, at=cell)
