"""Random full grids that are too large to fill a cell at a time."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cspkit.errors import InputError, LimitReached
from cspkit.puzzles.sudoku.batch import Batch, Grids
from cspkit.puzzles.sudoku.batch_solving import Search
from cspkit.puzzles.sudoku.rules import Rules
from cspkit.puzzles.sudoku.shuffling import shuffled


def full_grid(rules: Rules, random: Generator, search: Search) -> Grids:
    """A regular pattern, stirred by moves that keep it right. A variant has to be searched for."""
    if not rules.classic:
        seed = int(random.integers(2**31))
        result = search.solver(rules).solve(seed=seed, time_limit=search.remaining())
        if not result:
            raise InputError("no grid satisfies these rules") if result.complete else LimitReached
        return np.array(result["grid"], dtype=np.uint8).ravel()
    (height, width), size = rules.box, rules.size
    rows, columns = np.indices((size, size))
    grid = ((rows % height * width + rows // height + columns) % size + 1).astype(np.uint8)
    if height == 1 or width == 1:
        height = width = size  # with no boxes, any two lines may swap
    for _ in range(size * size):
        _swap_cycle(grid, height, random)
        _swap_cycle(grid.T, width, random)
    return shuffled(Batch(rules, grid.reshape(1, -1), [""]), random).cells[0]  # type: ignore[no-any-return]


def _swap_cycle(grid: NDArray[np.uint8], thickness: int, random: Generator) -> None:
    """Swap two rows of one band in just enough columns that each row has all its values again."""
    size = len(grid)
    band = random.integers(size // thickness) * thickness
    pair = band + random.integers(thickness, size=2)
    upper, lower = grid[pair].tolist()
    cycle = [int(random.integers(size))]
    while (column := upper.index(lower[cycle[-1]])) != cycle[0]:
        cycle.append(column)
    grid[pair[:, None], cycle] = grid[pair[::-1, None], cycle]
