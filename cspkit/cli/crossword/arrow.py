"""`cspkit crossword arrow`."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import click

from cspkit.cli.crossword.printing import Printer, printing
from cspkit.cli.crossword.sources import fill_options, make_puzzles, report
from cspkit.cli.output import Exit, say
from cspkit.puzzles.crossword.arrows.board_design import fill_new_board
from cspkit.puzzles.crossword.arrows.clue_cells import common_words_first, with_clue_cells
from cspkit.puzzles.crossword.filling.grid_reading import read_grids
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.filling.series import fill_any


@click.command()
@click.argument("board")
@fill_options
@printing
def arrow(board: str, printer: Printer, **given: Any) -> Exit:
    """Make an arrow crossword, whose clues are printed in the grid.

    BOARD is a file in which - is a letter, # a cell with room for one clue and % one with room for
    two; or a folder of these; or a size, such as 9x12 (rows by columns), for a new board each
    time. The default list has no clues: use --words with a word bank or a list that has them.
    """
    given |= {"short_clues": True}
    if not given["lists"] and not printer.as_json:
        say("the default list has no clues; for those, see `cspkit crossword words --help`")
    size = re.fullmatch(r"(\d{1,9})\s*[xX×]\s*(\d{1,9})", board)
    if size and not Path(board).exists():
        make = partial(fill_new_board, (int(size[1]), int(size[2])))
        return make_puzzles(partial(common_words_first, make), printer, drawn=True, **given)
    boards = []
    for name, grid in read_grids(board, given["fold_accents"]).items():
        seated = with_clue_cells(grid)
        if isinstance(seated, Fill):
            say(f"{name} cannot be an arrow board")
            report(seated, printer)
            return Exit.NO_SOLUTION
        boards.append(seated)
    make = partial(fill_any, boards)
    return make_puzzles(partial(common_words_first, make), printer, drawn=len(boards) > 1, **given)
