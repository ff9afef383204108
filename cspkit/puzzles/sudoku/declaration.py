"""Sudoku as a model: an array, and an `AllDifferent` for each unit. Variants add a few more."""

import numpy as np

from cspkit.model.arrays import Array
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.constraints.tables import Table
from cspkit.model.model import Model
from cspkit.puzzles.sudoku.killer import fillings, implied_sums
from cspkit.puzzles.sudoku.puzzle import Puzzle
from cspkit.puzzles.sudoku.rules import Cage, Rules, cell_name, windows


def declare(rules: Rules) -> Model:
    """The empty grid. Its only variables are the array `grid`, so cell k is variable k."""
    model, size = Model(), rules.size
    cells = model.array("grid", (size, size), range(1, size + 1)).ravel()
    for group in rules.groups:
        model.add(AllDifferent(cells[list(group.cells)]), name=group.name)
    for cage in rules.cages:
        name = f"the sum of the {cage.sum} cage at {cell_name(cage.cells[0], size)}"
        _add_sum(model, cells, cage, size, name)
    _add_implied(model, cells, rules)
    return model


def declare_with_givens(puzzle: Puzzle) -> Model:
    model = declare(puzzle.rules)
    cells = model["grid"].ravel()
    for cell, value in enumerate(puzzle.cells):
        if value:
            model.add(cells[cell] == value, name=f"{cell_name(cell, puzzle.rules.size)} is {value}")
    return model


def _add_sum(model: Model, cells: Array, cage: Cage, size: int, name: str) -> None:
    """A table knows that the values differ as well as their sum, so it rules out more."""
    members, rows = cells[list(cage.cells)], fillings(cage, size)
    model.add(members.sum() == cage.sum if rows is None else Table(members, rows), name=name)


def _add_implied(model: Model, cells: Array, rules: Rules) -> None:
    """Constraints that follow from the rest, but that a search would not work out for itself."""
    for hidden in windows(rules.size, hidden=True) if rules.windoku else ():
        model.add(AllDifferent(cells[list(hidden)]), name="implied: a hidden window")
    for area, plus, minus, total in implied_sums(rules):
        name = f"implied: the sum of {area}"
        if not minus and rules.peers[np.ix_(plus, plus)].sum() == len(plus) * (len(plus) - 1):
            _add_sum(model, cells, Cage(total, plus), rules.size, name)
        else:
            difference = sum(cells[cell] for cell in plus) - sum(cells[cell] for cell in minus)
            model.add(difference == total, name=name)
