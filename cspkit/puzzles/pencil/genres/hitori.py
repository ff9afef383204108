"""Hitori."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Values, marked

EXAMPLE = """
5 5
2 5 1 4 2
1 4 4 5 3
2 4 4 3 1
5 3 2 5 4
4 1 3 3 5
"""


def table() -> dict[str, str]:
    numbers = {"-" * (n > 35) + np.base_repr(n, 36).lower(): str(n) for n in range(36 * 36)}
    return numbers | {"@": "?", "%": "?"}


class Advice(pencil.Setter):
    sides, hides = range(4, 31), False

    def draft(self) -> Draft:
        """A Latin square, in which each shaded cell repeats a number of its row or column.

        As much is shaded as can be, since a cell that could be shaded too would be in doubt.
        """
        grid, random, dark = self.blank, self.random, set[Cell]()
        for cell in random.sample(grid.cells, len(grid.cells)):
            if dark.isdisjoint(grid.neighbours(cell)) and shapes.parts_none(grid, dark, cell):
                dark.add(cell)
        shaded, side = {x: int(x in dark) for x in grid.cells}, max(grid.rows, grid.columns)
        rows, columns, names = (random.sample(range(side), side) for _ in range(3))
        number = {(r, c): 1 + names[(rows[r] + columns[c]) % side] for r, c in grid.cells}
        number |= {cell: self.repeated(number, shaded, cell) for cell in marked(shaded)}
        return self.clued(grid, number, [shaded])

    def repeated(self, number: Values, shaded: Values, cell: Cell) -> int:
        lines = (x for way in "nsew" for x in self.blank.ray(cell, way))
        return self.random.choice([number[x] for x in lines if not shaded[x]])

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        grid, (shaded,) = draft.grid, draft.answer
        cell = self.random.choice([x for x in doubts if shaded[x]] or marked(shaded))
        return self.clued(grid, {cell: self.repeated(grid.clues, shaded, cell)}, [shaded])


@pencil.genre(
    clues=pencil.Numbers(0, unknown=True),
    answer=pencil.Shading(),
    link=codes.Link("hitori", [codes.Spaced(table, gaps=".")]),
    aliases="singles",
    setter=Advice,
    example=EXAMPLE,
)
def hitori(model: Rules, grid: Grid, shaded: Unknowns) -> None:
    """Shade cells so that no unshaded number repeats in a row or a column. Shaded cells do not
    touch by a side, and the unshaded cells are connected."""
    clear = ~shaded
    model.rule("shaded cells do not touch", pencil.none_side_by_side(grid, shaded))
    model.rule("the unshaded cells are connected", csp.Connected(clear))
    for line in grid.lines:
        alike = defaultdict(list)
        for cell in line:
            alike[grid.clues.get(cell, "?")].append(cell)
        for number, cells in alike.items():
            if number != "?" and len(cells) > 1:
                model.rule(
                    "no unshaded number repeats in a line", shaded.sum(cells) >= len(cells) - 1
                )
