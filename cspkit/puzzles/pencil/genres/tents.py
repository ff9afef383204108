"""Tents."""

import re
from collections.abc import Sequence

from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Tokens, Values

EXAMPLE = """
6 6
1 1 1 2 0 2
2 0 2 0 3 0
- - - x x -
- - - x - -
- - - - - -
- x - - - -
- x - - x -
- - - - - x
"""


def tree(board: Board, cell: Cell, _: str) -> None:
    crown = (
        (0, -0.42),
        (0.3, 0.2),
        (0.06, 0.2),
        (0.06, 0.42),
        (-0.06, 0.42),
        (-0.06, 0.2),
        (-0.3, 0.2),
    )
    board.figure(cell, crown, "♣", "#2c7a34")


def tent(board: Board, cell: Cell) -> None:
    outline = (0, -0.26), (0.38, 0.3), (0.12, 0.3), (0, 0.02), (-0.12, 0.3), (-0.38, 0.3)
    board.figure(cell, outline, "▲", pencil.PEN)


class Camp(pencil.Shading):
    def write(self, grid: Grid, values: Values) -> Tokens:
        return {**grid.clues, **super().write(grid, values)}


def read_trees(draft: codes.Draft) -> None:
    """A code is a tree or, from `i` on, an empty cell; and up to 17 empty cells after that."""
    done, numbers = 0, {code: n for n, code in enumerate(codes.BASE_36)}
    while done < len(draft.grid.cells):
        empty, after = divmod(draft.take(numbers), 18)
        if not empty:
            draft.clues[draft.grid.cells[done]] = "x"
        done += 1 + after


def write_trees(grid: Grid) -> str:
    stretches = re.findall(".-{0,17}", "".join(grid.clues.get(cell, "-") for cell in grid.cells))
    return "".join(codes.BASE_36[len(each) - 1 + 18 * (each[0] == "-")] for each in stretches)


class Advice(pencil.Setter):
    sides, hides = range(4, 41), False

    def draft(self) -> Draft:
        return self.pitched({}, self.blank.cells)

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft:
        cell = self.random.choice(doubts)
        near = [cell, *self.blank.touching(cell)]
        return self.pitched({x: tree for x, tree in draft.plan.items() if x not in near}, near)

    def pitched(self, trees: dict[Cell, Cell], sites: Sequence[Cell]) -> Draft:
        """More tents on these sites, until a fifth of the cells have one. Each has its tree."""
        grid = self.blank
        for site in self.random.sample(sites, len(sites)):
            taken = {*trees, *trees.values()}
            beside = [x for x in grid.neighbours(site) if x not in taken]
            clear = site not in taken and trees.keys().isdisjoint(grid.touching(site))
            if clear and beside and 5 * len(trees) < len(grid.cells):
                trees[site] = self.random.choice(beside)
        tent = {cell: int(cell in trees) for cell in grid.cells}
        clues = {**dict.fromkeys(trees.values(), "x"), **self.line_counts(tent)}
        return self.clued(grid, clues, [tent])._replace(plan=trees)

    def penalty(self, draft: Draft) -> float:
        return -4 * len(draft.grid.clues)


@pencil.genre(
    clues=pencil.Symbols("x", "x for a tree", tree, "x"),
    outside="top left",
    answer=Camp("o", "tent", tent),
    link=codes.Link(
        "tents",
        [
            codes.Spaced(codes.hexadecimal, margins="top left"),
            codes.Custom(read_trees, write_trees),
        ],
    ),
    setter=Advice,
    example=EXAMPLE,
)
def tents(model: Rules, grid: Grid, tent: Unknowns) -> None:
    """Give every tree a tent of its own, beside it. Tents do not touch, even by a corner.
    A number counts the tents in its row or column."""
    sites = {cell: [x for x in grid.neighbours(cell) if x not in grid.clues] for cell in grid.clues}
    tied = model.helpers("tied", [(cell, site) for cell in sites for site in sites[cell]])
    for cell in grid.clues:
        own = tied.sum((cell, site) for site in sites[cell]) == 1
        model.rule("a tree has a tent of its own beside it", own, at=cell)
    for cell in grid.cells:
        ties = [(other, cell) for other in grid.neighbours(cell) if (other, cell) in tied]
        paired = tent[cell] == (tied.sum(ties) if ties else 0)
        model.rule("tents and trees are in pairs, side by side", paired, at=cell)
    model.rule("tents do not touch", pencil.none_touching(grid, tent))
    model.clue_rule(
        "a number counts the tents in its line", lambda at: tent.sum(grid.line_from(at)), "outside"
    )
