"""Shikaku, as exact cover: each number chooses a rectangle, and each cell is covered once."""

from collections.abc import Iterator, Sequence
from itertools import product

import cspkit as csp
from cspkit.budget import paced
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- - - 2 4 -
- 4 - 2 - -
6 - - 6 - -
- - - - - -
2 - - - - -
- - 4 4 - 2
"""


def rectangles(grid: Grid, clue: Cell) -> Iterator[tuple[range, range]]:
    """The rows and the columns of each that has the clue's area, and holds no other clue."""
    (r, c), area = clue, grid.clues[clue]
    for height, width in product(range(1, grid.rows + 1), range(1, grid.columns + 1)):
        if area in (height * width, "?"):
            tops = range(max(r - height + 1, 0), min(r, grid.rows - height) + 1)
            lefts = range(max(c - width + 1, 0), min(c, grid.columns - width) + 1)
            for top, left in product(tops, lefts):
                rows, columns = range(top, top + height), range(left, left + width)
                if all(x == clue or x not in grid.clues for x in product(rows, columns)):
                    yield rows, columns


def number_by_number(model: Rules, grid: Grid, wall: Unknowns) -> None:
    """The rules as a person uses them: each number's rectangle has walls round it, none inside."""
    covers: dict[Cell, list[csp.Expression]] = {cell: [] for cell in grid.cells}
    for clue in grid.clues:
        choices = [set(product(*each)) for each in paced(rectangles(grid, clue))]
        chosen = model.var(f"rectangle{clue}", range(len(choices) or 1))
        reach = set[Cell]().union(*choices)
        pairs = [pair for pair in grid.pairs if not reach.isdisjoint(pair)]
        rows = [[(csp.ANY, 1, 0)[(u in x) + (v in x)] for u, v in pairs] for x in paced(choices)]
        fits = csp.Table(wall.at(pairs), rows, index=chosen) if pairs else bool(choices)
        model.rule("a number is the area of a rectangle round it", fits, at=clue)
        for cell in reach:
            covers[cell].append(chosen.isin([n for n, x in enumerate(choices) if cell in x]))
    for cell, each in covers.items():
        model.rule("every cell is in exactly one rectangle", sum(each) == 1, at=cell)


class Advice(pencil.Setter):
    hides = False

    def draft(self) -> Draft:
        grid, most = self.blank, min(4 + len(self.blank.cells) // 8, 20)
        rooms = shapes.rectangles(grid, self.random, lambda a, b: (1 < a * b <= most) * min(a, b))
        clues = {self.random.choice(room): len(room) for room in rooms}
        return self.clued(grid, clues, [shapes.walls_round(grid, rooms)])

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        cell, (wall,) = self.random.choice(doubts), draft.answer
        rooms = self.blank.pieces(self.blank.cells, lambda u, v: not wall[u, v])
        return self.moved(draft, next(room for room in rooms if cell in room))


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True),
    answer=pencil.Walls(),
    link=codes.Link("shikaku", [codes.NUMBERS]),
    aliases="rectangles",
    setter=Advice,
    example=EXAMPLE,
)
def shikaku(model: Rules, grid: Grid, wall: Unknowns) -> None:
    """Cut the grid into rectangles. Each holds exactly one number, which is its area."""
    if model.for_hints:
        return number_by_number(model, grid, wall)
    covers: dict[Cell, list[csp.Expression]] = {cell: [] for cell in grid.cells}
    for clue in grid.clues:
        for rows, columns in paced(rectangles(grid, clue)):
            chosen = model.bool(f"rectangle{(rows[0], columns[0]), (rows[-1], columns[-1])}")
            for cell in product(rows, columns):
                covers[cell].append(chosen)
    sets = {cell: set(chosen) for cell, chosen in covers.items()}
    for u, v in grid.pairs:
        ending = [chosen for chosen in covers[u] if chosen not in sets[v]]
        model.rule("a region is a rectangle round one number, its area", wall[u, v] == sum(ending))
    for cell, each in covers.items():
        model.rule("a region is a rectangle round one number, its area", sum(each) == 1, at=cell)
