"""`cspkit crossword layout`."""

import click

from cspkit.budget import Budget
from cspkit.cli.crossword.printing import Printer, printing, size_option, word_list
from cspkit.cli.crossword.sources import reading_in_time
from cspkit.cli.output import Exit, exit_status, progress, say
from cspkit.model.display import counted
from cspkit.puzzles.crossword.layouts.freeform import lay_out
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.text_files.reader import read_words


@click.command()
@word_list
@size_option("--max-size", help="The grid may be no larger.")
@click.option("--aspect", default=1.0, help="The width wanted for a height of 1. [default: 1]")
@printing
def layout(
    words: str,
    fold_accents: bool,
    number: int,
    time_limit: float,
    seed: int | None,
    max_size: tuple[int, int] | None,
    aspect: float,
    printer: Printer,
) -> int:
    """Make a crossword of your own words.

    WORDS has one word a line, with its clue after a tab or a comma. The exit status is 0 if every
    word is placed, 1 if some word cannot be, and 3 if no place was found for one.
    """
    budget, worst = Budget(time_limit), Exit.SOLVED
    with reading_in_time(budget, printer.as_json):
        listed = read_words(words, fold_accents=fold_accents)
    made: list[Puzzle] = []
    for version in range(number):
        budget, own_seed = Budget(time_limit) if version else budget, (seed or 0) + version
        with progress("improving the layout" + f" {version + 1} of {number}" * (number > 1)):
            puzzle, status = lay_out(listed, max_size, aspect, own_seed, budget, made)
        made.append(puzzle)
        printer.add(puzzle, status, status != "unknown", budget.stats, crossings=puzzle.crossings)
        say(
            f"{len(puzzle.entries)} of {counted(len(listed), 'word')} in "
            f"{puzzle.height}x{puzzle.width}, with {counted(puzzle.crossings, 'crossing')} "
            f"({budget.stats.seconds:.1f} s)"
        )
        worst = max(worst, exit_status(status, status != "unknown"))
    return worst
