"""Yajilin."""

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- - - - - -
- 1e 2s - - -
- - - - - -
- - - - - -
- - - - - -
- 1w - - - -
"""

ARROWS = {"n": "↑", "s": "↓", "w": "←", "e": "→"}


def draw(board: Board, cell: Cell, clue: str) -> None:
    if clue == "?":
        return board.write(cell, clue)
    (r, c), number, arrow = cell, clue[:-1], ARROWS[clue[-1]]
    down, across = (0, 1) if arrow in "↑↓" else (-1, 0)  # the arrow is beside the number, or above
    board.write(
        (r - 0.16 * down, c - 0.16 * across), number, size=0.55 if len(number) < 2 else 0.42
    )
    board.arrow((r + 0.245 * down, c + 0.245 * across), arrow)
    return board.label(cell, number + arrow)


def usual(grid: Grid) -> list[str]:
    return [f"{n}{way}" for n in range(max(grid.rows, grid.columns) // 2) for way in ARROWS]


def table() -> dict[str, str]:
    """A direction and a number. A number with no direction says nothing."""
    found = {"0.": "?"} | {f"{n}.": f"?{way}" for n, way in enumerate(ARROWS, 1)}
    for n, way in enumerate(["", *ARROWS]):
        for count in range(256):
            found[f"{n + 5 * (count > 15)}{count:x}"] = f"{count}{way}" if way else "?"
    return found


@pencil.genre(
    clues=pencil.Symbols(
        r"([0-9]{1,3}|\?)[nsew]|\?", "a number and a direction, as in 2w", draw, usual
    ),
    answer=[pencil.Lines(), pencil.Shading()],
    link=codes.Link(
        "yajilin yajirin",
        [codes.Spaced(table, codes.BASE_36[10:])],
        {"o": "all shaded cells outside the loop"},
        looks="b",
    ),
    example=EXAMPLE,
)
def yajilin(model: Rules, grid: Grid, line: Unknowns, shaded: Unknowns) -> None:
    """Shade some cells, no two side by side, and draw one loop through all the other cells that
    have no clue. A clue counts the shaded cells in its arrow's direction, up to the frame."""
    model.rule("the lines make one loop", csp.Loop(line))
    model.rule("shaded cells do not touch", pencil.none_side_by_side(grid, shaded))
    for cell in grid.cells:
        exits = line.at(grid.exits(cell))
        if (clue := grid.clues.get(cell)) is None:
            used = sum(exits, shaded[cell] + shaded[cell])
            model.rule("a cell is either shaded or on the loop", used == 2, at=cell)
            continue
        model.rule("a clue's cell stays empty", [x == 0 for x in (shaded[cell], *exits)], at=cell)
        if clue[0] != "?":
            counted = shaded.sum(grid.ray(cell, clue[-1])) == int(clue[:-1])
            model.rule("a clue counts the shaded cells that it points at", counted, at=cell)
