"""Nurikabe, with an island for each number."""

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- - 5 - - -
- - - - - -
- - - - - 3
- - - - - -
4 - - 5 - -
- - - - 3 -
"""


def within_reach(grid: Grid, clue: Cell) -> list[Cell]:
    """The cells that its island could have: near enough, and not beside another number."""
    size = grid.clues[clue] if grid.clues[clue] != "?" else len(grid.cells)
    distance, found = {clue: 1}, [clue]
    for cell in found:
        for other in grid.neighbours(cell) if distance[cell] < size else ():
            if other not in distance:
                distance[other] = distance[cell] + 1
                if all(x == clue or x not in grid.clues for x in [other, *grid.neighbours(other)]):
                    found.append(other)
    return found


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True),
    answer=pencil.Shading(),
    link=codes.Link("nurikabe", [codes.NUMBERS]),
    example=EXAMPLE,
)
def nurikabe(model: Rules, grid: Grid, sea: Unknowns) -> None:
    """Shade a connected sea that has no 2×2 block. Every island of unshaded cells holds exactly
    one number, which is its size."""
    model.rule("the sea is connected", csp.Connected(sea))
    model.rule("the sea has no 2×2 block", pencil.no_full_block(grid, sea))
    owners: dict[Cell, list[csp.Expression]] = {cell: [] for cell in grid.cells}
    for clue, size in grid.clues.items():
        island = model.helpers(f"island{clue}", within_reach(grid, clue))
        model.rule("a number is not shaded", sea[clue] == 0, at=clue)
        whole = [island[clue] == 1, csp.Connected(island)]
        whole += [island.sum(island) == size] if size != "?" else []
        for cell, mine in island.items():
            owners[cell].append(mine)
            other = ~mine
            whole += [other | ~sea[cell]] if cell != clue else []
            whole += [csp.any_of(other, sea[x], island[x]) for x in grid.neighbours(cell)]
        model.rule("an island holds one number, which is its size", whole, at=clue)
    for cell, islands in owners.items():
        if cell not in grid.clues:
            model.rule("every island holds a number", sum(islands, sea[cell]) == 1, at=cell)
