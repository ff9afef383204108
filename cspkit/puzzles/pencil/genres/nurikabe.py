"""Nurikabe, with an island for each number."""

from collections.abc import Mapping, Sequence

import cspkit as csp
from cspkit.budget import keep_time
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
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


class Advice(pencil.Setter):
    sides, hides = range(3, 31), False

    def draft(self) -> Draft | None:
        return self.raised(set(), {})

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """An island near the doubt has its number moved, or is sunk and raised anew."""
        grid, cell = draft.grid, self.random.choice(doubts)
        land = {x for x in grid.cells if not draft.answer[0][x]}
        near = [x for x in grid.pieces(land) if {cell, *grid.neighbours(cell)}.intersection(x)]
        if not near:
            return None
        island = self.random.choice(near)
        if self.random.random() < 0.5:
            return self.moved(draft, island)
        return self.raised(
            land - set(island), {x: n for x, n in grid.clues.items() if x not in island}
        )

    def raised(self, land: set[Cell], numbered: Mapping[Cell, int]) -> Draft | None:
        """More land, until the sea has no 2×2 block. Islands that are `numbered` keep the place."""
        grid, random = self.blank, self.random

        def rises(cells: list[Cell], island: list[Cell] | None) -> bool:
            """One of the cells, if it parts no sea, and touches no land but the `island`."""
            for cell in random.sample(cells, len(cells)):
                apart = island is None or land.intersection(grid.neighbours(cell)) <= set(island)
                if cell not in land and apart and shapes.parts_none(grid, land, cell):
                    land.add(cell)
                    (island if island is not None else []).append(cell)
                    return True
            return False

        for block in random.sample(grid.blocks, len(grid.blocks)):
            keep_time()
            island: list[Cell] = []
            if land.isdisjoint(block) and rises([*block], island):
                for _ in range(random.choice([1, 1, 2, 2, 2, 3, 3, 4, 5, 6])):
                    rises([x for cell in island for x in grid.neighbours(cell)], island)
        if not all(land.intersection(block) or rises([*block], None) for block in grid.blocks):
            return None
        alone = (land.intersection(block) for block in grid.blocks)
        needed = {cell for cells in alone if len(cells) == 1 for cell in cells}

        def merit(cell: Cell, island: list[Cell]) -> float:
            """An island that must stretch to break up the sea has few other shapes."""
            spans = [abs(cell[0] - r) + abs(cell[1] - c) for r, c in needed.intersection(island)]
            return max(spans, default=0) + 2 * (cell not in needed) + random.random()

        clues = {
            max(
                [x for x in island if x in numbered] or island, key=lambda x: merit(x, island)
            ): len(island)
            for island in grid.pieces(land)
        }
        return self.clued(grid, clues, [{cell: int(cell not in land) for cell in grid.cells}])

    def penalty(self, draft: Draft) -> float:
        return sum(3 * (n == 1) + max(n - 9, 0) for n in draft.grid.clues.values())


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True),
    answer=pencil.Shading(),
    link=codes.Link("nurikabe", [codes.NUMBERS]),
    setter=Advice,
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
