"""`cspkit crossword convert`."""

import click

from cspkit.budget import Stats
from cspkit.cli.crossword.printing import Printer, printing
from cspkit.cli.output import Exit, reading
from cspkit.puzzles.crossword.puzzle import read_puzzles


@click.command()
@click.argument("file")
@click.argument("target", required=False)
@printing
def convert(file: str, target: str | None, printer: Printer) -> int:
    """Show or print a puzzle, or save it in another format.

    FILE is .puz, .jpz, .ipuz or .json. TARGET is the same as -o. A warning names whatever the
    new format cannot hold.
    """
    if target is not None:
        printer.add_output(target)
    with reading(file):
        puzzles = read_puzzles(file)
    for puzzle in puzzles:
        printer.add(puzzle, "sat" if all(map(all, puzzle.grid)) else "unknown", Stats())
    return Exit.SOLVED
