"""Hidato."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns

EXAMPLE = """
5 5
- - 2 - -
- 1 - - -
- - - 4 -
- - 24 - -
- 14 - - 19
"""

STRETCH = 4  # moves, that a hint takes in at once


class Advice(pencil.Setter):
    sides, fewest = range(3, 16), 0.33

    def draft(self) -> Draft:
        """From a snake, by joining an end to a cell that it touches, over and over."""
        grid = self.blank
        path = [x for r, row in enumerate(grid.lines[: grid.rows]) for x in row[:: (-1) ** r]]
        for _ in range(40 * len(path)):
            if self.random.random() < 0.5:
                path.reverse()
            join = path.index(self.random.choice(grid.touching(path[0])))
            path[:join] = path[:join][::-1]
        number = {cell: path.index(cell) + 1 for cell in grid.cells}
        return self.clued(grid, number, [number])

    def hidden(self, draft: Draft) -> Mapping[Cell, Any]:
        """The first number and the last are shown, and no long stretch between is left bare."""
        last, kept = len(self.blank.cells), [1]
        while kept[-1] < last:
            kept.append(min(kept[-1] + self.random.randint(2, 8), last))
        return {cell: None for cell, number in draft.grid.clues.items() if number not in kept}


@pencil.genre(
    clues=pencil.Numbers(1),
    answer=pencil.Digits(lambda grid: len(grid.cells)),
    largest=40,
    aliases="hidoku",
    setter=Advice,
    example=EXAMPLE,
)
def hidato(model: Rules, grid: Grid, number: Unknowns) -> None:
    """Write each number from 1 to the number of cells once. Consecutive numbers touch by a side or
    by a corner."""
    count, index = len(grid.cells), {cell: place for place, cell in enumerate(grid.cells)}
    model.clue_rule("a given number stays", number.__getitem__)
    model.rule("no number repeats", csp.AllDifferent(number))
    place = [model.var(f"place of {n + 1}", range(count)) for n in range(count)]
    model.rule("no number repeats", csp.Inverse([each - 1 for each in number.values()], place))
    moves = np.array([(index[u], index[v]) for u in grid.cells for v in grid.touching(u)])
    touch = {n: csp.Table([place[n - 1], place[n]], moves) for n in range(1, count)}
    if not model.for_hints:
        for n, rule in touch.items():
            model.rule(f"{n} touches {n + 1}", rule)
        return
    # A person follows a short stretch between two given numbers as a whole.
    for first, last in pairwise(sorted({1, count, *(n for n in grid.clues.values() if n < count)})):
        for low in range(first, last, STRETCH):
            high = min(low + STRETCH, last)
            name = (
                f"a path leads from {low} to {high}" if high > low + 1 else f"{low} touches {high}"
            )
            model.rule(name, csp.all_of(touch[n] for n in range(low, high)))
