"""Yajilin."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Values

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


class Advice(pencil.Setter):
    sides, hides = range(4, 41), False

    def draft(self) -> Draft | None:
        """Clues are scattered first, and the answer is any that shades many of the other cells."""
        cells = shapes.scattered(self.blank, self.random, len(self.blank.cells) // 8)
        layout = replace(self.blank, clues=dict.fromkeys(cells, "?"))
        return self.settled(layout, self.sketch(layout))

    def rules(self, model: Rules, grid: Grid, *answer: Unknowns) -> None:
        super().rules(model, grid, *answer)
        model.add(self.seldom_abreast(answer[0]))

    def sketch(self, layout: Grid) -> list[Values]:
        return [{}, {cell: int(self.random.random() < 0.8) for cell in layout.cells}]

    def clues(self, layout: Grid, answer: csp.Solution) -> Mapping[Cell, Any]:
        _, shaded = self.values(layout, answer)
        return {cell: self.arrow(cell, shaded) for cell in layout.clues}

    def arrow(self, cell: Cell, shaded: Values) -> str:
        counts = {way: sum(shaded[x] for x in self.blank.ray(cell, way)) for way in ARROWS}
        weights = [len(self.blank.ray(cell, way)) * (0.3 + n) for way, n in counts.items()]
        (way,) = self.random.choices([*counts], weights)
        return f"{counts[way]}{way}"

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """An arrow is turned, or there is another answer near the doubt, and perhaps a clue."""
        grid, cell, chance = draft.grid, self.random.choice(doubts), self.random.random()
        lined_up = [x for x in grid.clues if x[0] == cell[0] or x[1] == cell[1]]
        if chance < 0.3 and lined_up:
            turned = self.random.choice(lined_up)
            return self.clued(grid, {turned: self.arrow(turned, draft.answer[1])}, draft.answer)
        is_apart = grid.clues.keys().isdisjoint(grid.neighbours(cell))
        cells = {*grid.clues, cell} if chance > 0.7 and is_apart else grid.clues
        layout = replace(grid, clues=dict.fromkeys(sorted(cells), "?"))
        if (new := self.redrawn(layout, draft.answer, cell)) is None:
            return None
        ways = {cell: clue[-1] for cell, clue in grid.clues.items()}
        counts = {x: sum(new.answer[1][y] for y in grid.ray(x, way)) for x, way in ways.items()}
        return self.clued(new.grid, {x: f"{counts[x]}{ways[x]}" for x in ways}, new.answer)

    def penalty(self, draft: Draft) -> float:
        return 6 * len(draft.grid.clues)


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
    setter=Advice,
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
