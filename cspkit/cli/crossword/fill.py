"""`cspkit crossword fill`."""

from functools import partial
from typing import Any

import click

from cspkit.cli.crossword.printing import Printer, printing
from cspkit.cli.crossword.sources import fill_options, make_puzzles
from cspkit.cli.output import Exit
from cspkit.puzzles.crossword.filling.grid_reading import read_grids
from cspkit.puzzles.crossword.filling.series import fill_any


@click.command()
@click.argument("grid")
@fill_options
@printing
def fill(grid: str, printer: Printer, **given: Any) -> Exit:
    """Fill a grid with words, preferring high scores.

    GRID is a file in which # is a block, . is a cell to fill and a letter is kept; or a .puz,
    .jpz, .ipuz or .json puzzle; or a folder of these, from which each puzzle draws one. The time
    limit is 60 seconds a puzzle unless one is given.
    """
    grids = list(read_grids(grid, given["fold_accents"]).values())
    return make_puzzles(partial(fill_any, grids), printer, drawn=len(grids) > 1, **given)
