"""Hidato."""

import numpy as np

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns

EXAMPLE = """
5 5
- - 2 - -
- 1 - - -
- - - 4 -
- - 24 - -
- 14 - - 19
"""


@pencil.genre(
    clues=pencil.Numbers(1),
    answer=pencil.Digits(lambda grid: len(grid.cells)),
    largest=40,
    aliases="hidoku",
    example=EXAMPLE,
)
def hidato(model: Rules, grid: Grid, number: Unknowns) -> None:
    """Write each number from 1 to the number of cells once. Consecutive numbers touch by a side or
    by a corner."""
    count, index = len(grid.cells), {cell: place for place, cell in enumerate(grid.cells)}
    model.clue_rule("a given number stays", number.__getitem__)
    model.rule("no number repeats", csp.AllDifferent(number))
    place = model.array("place", count, range(count))
    model.rule("no number repeats", csp.Inverse([each - 1 for each in number.values()], place))
    moves = np.array([(index[u], index[v]) for u in grid.cells for v in grid.touching(u)])
    for n in range(1, count):
        model.rule(f"{n} touches {n + 1}", csp.Table([place[n - 1], place[n]], moves))
