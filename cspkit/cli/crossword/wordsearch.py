"""`cspkit crossword wordsearch`."""

import click

from cspkit.budget import Budget
from cspkit.cli.crossword.printing import Printer, printing, size_option, word_list
from cspkit.cli.crossword.sources import named_words, reading_in_time
from cspkit.cli.output import Exit, exit_status, progress
from cspkit.puzzles.crossword.words.english import offensive_words
from cspkit.puzzles.crossword.words.text_files.reader import read_words
from cspkit.puzzles.crossword.wordsearch.generator import hide


@click.command()
@word_list
@size_option("--size", help="[default: a square that fits]")
@click.option(
    "--directions",
    default="medium",
    metavar="LIST",
    help="Points of the compass, as E,S,SE; or easy (E,S), medium (also SE,NE) or hard (all). "
    "[default: medium]",
)
@click.option("--overlap/--no-overlap", default=True, help="May words cross? [default: yes]")
@click.option(
    "--ban", multiple=True, metavar="FILE|WORDS", help="Words that it must not spell by chance."
)
@click.option("--offensive", is_flag=True, help="Let it spell obscenities and slurs by chance.")
@printing
def wordsearch(
    words: str,
    fold_accents: bool,
    number: int,
    time_limit: float,
    seed: int | None,
    size: tuple[int, int] | None,
    directions: str,
    overlap: bool,
    ban: tuple[str, ...],
    offensive: bool,
    printer: Printer,
) -> int:
    """Hide your own words in a grid of letters.

    WORDS has one word a line. The exit status is 0 if every word is hidden, 1 if some word cannot
    be, and 3 if no place was found for one.
    """
    budget, worst = Budget(time_limit), Exit.SOLVED
    with reading_in_time(budget, printer.as_json):
        listed = read_words(words, fold_accents=fold_accents)
    blocked = [word.text for word in named_words(ban, fold_accents)]
    blocked += [] if offensive else offensive_words()
    with progress() as show:
        for version in range(number):
            show("hiding the words" + f" in grid {version + 1} of {number}" * (number > 1))
            budget = Budget(time_limit) if version else budget
            own_seed = (seed or 0) + version
            puzzle, status = hide(listed, size, directions, overlap, blocked, own_seed, budget)
            printer.add(puzzle, status, status != "unknown", budget.stats)
            worst = max(worst, exit_status(status, status != "unknown"))
    return worst
