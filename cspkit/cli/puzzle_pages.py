"""`cspkit puzzle play` and `booklet`: pencil puzzles for a person to solve, on screen or paper."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from cspkit.cli import options
from cspkit.cli.output import Exit, check_output, exit_status, progress, say
from cspkit.cli.puzzle_argument import puzzle_named, recorded
from cspkit.drawing.saving import PAGE_ENDINGS
from cspkit.files import JSON_ENDINGS, ending_among
from cspkit.model.display import counted
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.addresses import is_address
from cspkit.puzzles.pencil.printing import PER_PAGE

title = click.option("--title", metavar="TEXT", help="The heading, in place of the genre's name.")
layout = options.together(
    title,
    options.paper,
    options.font,
    click.option(
        "--per-page",
        type=click.Choice(PER_PAGE),
        help="Puzzles on a page of a PDF. [default: as many as are comfortable]",
    ),
    click.option("--answers/--no-answers", default=True, help="At a PDF's back. [default: on]"),
    click.option("--grades/--no-grades", default=True, help="By a PDF's puzzles. [default: on]"),
)
time_limit = click.option(
    "--time-limit",
    type=options.Seconds(min=0),
    default=60,
    metavar="SECONDS",
    help="For solving a puzzle, and again for its hints or grade. [default: 60]",
)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="PUZZLE")
@title
@click.option("--hints/--no-hints", default=True, help="Offer hints. [default: on]")
@time_limit
@click.option("-o", "--output", required=True, metavar="FILE", help="The page, as NAME.html.")
def play(words: Sequence[str], output: str, **keywords: Any) -> Exit:
    """Write a web page on which to solve a puzzle, with undo, a check and hints.

    It is one file, which needs no network and keeps the solver's progress.
    """
    ending_among(output, PAGE_ENDINGS)
    check_output(output, *words)
    return save_page(puzzle_named(words), output, **keywords)


def save_page(puzzle: pencil.Puzzle, output: str, **keywords: Any) -> Exit:
    with progress("solving, and finding the hints"):
        page = puzzle.page(**keywords)
    page.save(output)
    say(f"wrote {output}" + f", which says: {page.notice}" * bool(page.notice))
    return exit_status(page.status, page.complete)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="PUZZLES")
@layout
@time_limit
@click.option("-o", "--output", required=True, metavar="FILE", help="The booklet, as NAME.pdf.")
def booklet(words: Sequence[str], output: str, **keywords: Any) -> Exit:
    """Write a PDF of puzzles, with their rules and grades, and the answers at the back.

    PUZZLES is a GENRE and its files, then any other GENRE and its files. Addresses at puzz.link
    may stand anywhere, as may the .jsonl files that `generate` writes. A GENRE with no file stands
    for its example.
    """
    ending_among(output, [".pdf"])
    check_output(output, *words)
    return save_booklet(list(_puzzles_named(words)), output, **keywords)


def save_booklet(puzzles: Sequence[pencil.Puzzle], output: str, **keywords: Any) -> Exit:
    with progress() as report:
        book = pencil.booklet(puzzles, progress=report, **keywords)
        book.save(output)
    for note in book.notes:
        say(note)
    say(
        f"wrote {counted(len(puzzles), 'puzzle')} on {counted(len(book.pages), 'page')} to {output}"
    )
    return max(exit_status(each.status, each.complete) for each in book.outcomes)


def _puzzles_named(words: Sequence[str]) -> Iterator[pencil.Puzzle]:
    def is_genre(word: str) -> bool:
        is_file = word == "-" or Path(word).suffix or Path(word).is_file()
        return not is_address(word) and (word.lower().endswith(".py") or not is_file)

    genre = None
    for word, following in zip(words, [*words[1:], None], strict=True):
        if is_address(word):
            yield pencil.read(word)
        elif Path(word).suffix.lower() in JSON_ENDINGS:
            yield from recorded(word, genre)
        elif not is_genre(word):
            yield pencil.load(word, genre)
        else:
            genre = pencil.genre_named(word)
            if following is None or is_genre(following):
                yield pencil.example(genre)
