"""`cspkit puzzle generate`: new pencil puzzles of any genre."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from cspkit.budget import Budget
from cspkit.cli import options
from cspkit.cli.output import Exit, check_output, destination, ending_of, progress, say
from cspkit.cli.puzzle_pages import layout, save_booklet, save_page
from cspkit.drawing.saving import ENDINGS, PAGE_ENDINGS
from cspkit.errors import InputError, LimitReached, NoPuzzle
from cspkit.model.display import counted
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.printing import check_printable
from cspkit.puzzles.pencil.setting.generating import Order, any_seed, blank_of
from cspkit.solving.deducing.grades import LEVELS
from cspkit.solving.making.places import SYMMETRIES


@click.command()
@click.argument("genre")
@click.option("--size", default="8x8", metavar="ROWSxCOLUMNS", help="[default: 8x8]")
@click.option(
    "--count", type=options.Whole(min=1), default=1, metavar="N", help="How many different ones."
)
@click.option(
    "--symmetry",
    type=click.Choice(list(SYMMETRIES), case_sensitive=False),
    default="none",
    help="Of the places that have clues.",
)
@click.option(
    "--grade",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="The level that its hints must have; by default, any.",
)
@options.seed
@options.time_limit
@click.option("--text", "as_text", is_flag=True, help="Print rows of text, not a picture.")
@click.option("--url", is_flag=True, help="Print its address at puzz.link.")
@layout
@options.as_json
@options.output
def generate(
    genre: str,
    size: str,
    count: int,
    symmetry: str,
    grade: str | None,
    seed: int | None,
    time_limit: float | None,
    as_text: bool,
    url: bool,
    as_json: bool,
    output: str | None,
    **look: Any,
) -> Exit:
    """Make new puzzles that each have exactly one solution.

    With -o NAME.pdf they make a booklet. With NAME.html one is saved as a page to solve it on, and
    with NAME.svg or .png as a picture. NAME.txt gets the rows that the other commands read.
    """
    drawn = () if as_text or url else ENDINGS + PAGE_ENDINGS
    ending, as_json = ending_of(output, as_json, drawn)
    as_text |= ending == ".txt" and not url
    if ending in drawn and ending != ".pdf" and count > 1:
        raise click.UsageError(f"a {ending} file holds one puzzle; write a .pdf or a .jsonl")
    order = Order(pencil.genre_named(genre), blank_of(size), any_seed(seed), symmetry, grade)
    if url and order.genre.link is None:
        raise InputError(f"puzz.link has no address for {order.genre.name}; use --text")
    if ending == ".pdf":
        check_printable(look["title"], look["font"], order.genre.words)
    check_output(output)
    budget = Budget(time_limit)
    made = _made(order, count, budget)
    try:
        if ending not in drawn:
            with destination(output) as stream:
                for number, each in enumerate(made):
                    text = _record(each, order) if as_json else _text(each.puzzle, as_text, url)
                    stream.write("\n" * (number > 0 and "\n" in text) + f"{text}\n")
                    stream.flush()
        elif puzzles := [solution.puzzle for solution in made]:
            _save(puzzles, str(output), ending, look)
    except KeyboardInterrupt:
        if done := budget.stats.solutions:
            say(f"--seed {order.seed} --count {done} gives the puzzles so far again")
        raise
    if ending == ".txt" and not url and budget.stats.solutions > 1:
        say("the other commands read one puzzle from a .txt file; `booklet` takes a .jsonl of many")
    say(f"made {counted(budget.stats.solutions, 'puzzle')} with --seed {order.seed}")
    return Exit.SOLVED if budget.stats.solutions == count else Exit.CUT_SHORT


def _made(order: Order, count: int, budget: Budget) -> Iterator[pencil.Marks]:
    """As many as can be had, and then the reason if that is too few."""
    try:
        with progress("making a puzzle") as show:
            for number, solution in enumerate(islice(order.solutions(budget), count), 1):
                show(f"{number:,} of {counted(count, 'puzzle')} made")
                yield solution
    except (LimitReached, NoPuzzle) as cut:
        say(cut.reason if isinstance(cut, LimitReached) else str(cut))


def _save(puzzles: list[pencil.Puzzle], output: str, ending: str, look: dict[str, Any]) -> None:
    if ending == ".pdf":
        save_booklet(puzzles, output, **look)
    elif ending in PAGE_ENDINGS:
        save_page(puzzles[0], output, title=look["title"])
    else:
        puzzles[0].save(output)


def _record(solution: pencil.Marks, order: Order) -> str:
    puzzle = solution.puzzle
    record = {"genre": puzzle.genre.name, "problem": puzzle.rows, "solution": solution.rows}
    known = {"url": puzzle.url, "grade": order.grade, "seed": order.seed}
    return json.dumps(
        record | {k: v for k, v in known.items() if v is not None}, ensure_ascii=False
    )


def _text(puzzle: pencil.Puzzle, as_text: bool, url: bool) -> str:
    return "\n".join([*puzzle.rows * as_text, *[str(puzzle.url)] * url]) or str(puzzle)
