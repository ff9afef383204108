"""`cspkit crossword layout` and `wordsearch`: puzzles that have every word of a short list."""

import re
from collections.abc import Callable
from typing import Any

import click

from cspkit.budget import Budget
from cspkit.cli import options
from cspkit.cli.crossword.printing import Printer, printing
from cspkit.cli.crossword.word_sources import fold_accents, named_words, reading_in_time
from cspkit.cli.output import Exit, exit_status, progress, say
from cspkit.model.display import counted
from cspkit.puzzles.crossword.layouts.freeform import lay_out
from cspkit.puzzles.crossword.puzzle import Puzzle, WordSearch
from cspkit.puzzles.crossword.words.english import offensive_words
from cspkit.puzzles.crossword.words.lists import WordList
from cspkit.puzzles.crossword.words.text_files.reader import read_words
from cspkit.puzzles.crossword.wordsearch.generator import hide

word_list = options.together(
    click.argument("words"),
    fold_accents,
    click.option(
        "--number", type=click.IntRange(1, 1000), default=1, help="Make this many versions."
    ),
    click.option(
        "--time-limit",
        type=click.FloatRange(min=0),
        default=10.0,
        metavar="SECONDS",
        help="The most to spend on each. [default: 10]",
    ),
    options.seed,
)


def _size(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×*,]\s*(\d{1,9})\s*)?", text)):
        raise click.BadParameter(f"write a side, as 15, or ROWSxCOLUMNS, as 12x18, not {text!r}")
    return int(found[1]), int(found[2] or found[1])


def size_option(*names: str, help: str) -> Callable[[Any], Any]:
    return click.option(*names, callback=_size, metavar="ROWSxCOLUMNS", help=help)


@click.command()
@word_list
@size_option("--max-size", help="The grid may be no larger.")
@click.option("--aspect", default=1.0, help="The width wanted for a height of 1. [default: 1]")
@printing
def layout(max_size: tuple[int, int] | None, aspect: float, **given: Any) -> Exit:
    """Make a crossword of your own words.

    WORDS has one word a line, with its clue after a tab or a comma. The exit status is 0 if every
    word is placed, 1 if some word cannot be, and 3 if no place was found for one.
    """

    def make(words: WordList, seed: int, budget: Budget) -> tuple[Puzzle, str]:
        return lay_out(words, max_size, aspect, seed, budget, given["printer"].puzzles)

    return _make_versions(make, "improving the layout", **given)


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
    size: tuple[int, int] | None,
    directions: str,
    overlap: bool,
    ban: tuple[str, ...],
    offensive: bool,
    **given: Any,
) -> Exit:
    """Hide your own words in a grid of letters.

    WORDS has one word a line. The exit status is 0 if every word is hidden, 1 if some word cannot
    be, and 3 if no place was found for one.
    """
    blocked = [
        *named_words(ban, given["fold_accents"]).texts,
        *(() if offensive else offensive_words()),
    ]

    def make(words: WordList, seed: int, budget: Budget) -> tuple[WordSearch, str]:
        return hide(words, size, directions, overlap, blocked, seed, budget)

    return _make_versions(make, "hiding the words", **given)


def _make_versions(
    make: Callable[[WordList, int, Budget], tuple[Puzzle | WordSearch, str]],
    doing: str,
    words: str,
    fold_accents: bool,
    number: int,
    time_limit: float,
    seed: int | None,
    printer: Printer,
) -> Exit:
    budget, worst = Budget(time_limit), Exit.SOLVED
    with reading_in_time(budget, printer.as_json):
        listed = read_words(words, fold_accents=fold_accents)
    with progress() as show:
        for version in range(number):
            show(doing + f", {version + 1} of {number}" * (number > 1))
            budget = Budget(time_limit) if version else budget
            puzzle, status = make(listed, (seed or 0) + version, budget)
            more = {"crossings": puzzle.crossings} if isinstance(puzzle, Puzzle) else {}
            printer.add(puzzle, status, budget.stats, **more)
            if more:
                say(
                    f"{len(puzzle.entries)} of {counted(len(listed), 'word')} in {puzzle.height}x"
                    f"{puzzle.width}, with {counted(more['crossings'], 'crossing')} "
                    f"({budget.stats.seconds:.1f} s)"
                )
            worst = max(worst, exit_status(status, status != "unknown"))
    return worst
