"""`cspkit puzzle generate`: new pencil puzzles of any genre."""

import json
from collections.abc import Iterator
from itertools import islice

import click

from cspkit.budget import Budget
from cspkit.cli import options
from cspkit.cli.output import Exit, destination, ending_of, progress, say
from cspkit.drawing.saving import ENDINGS
from cspkit.errors import InputError, LimitReached, NoPuzzle
from cspkit.model.display import counted
from cspkit.puzzles import pencil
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
) -> Exit:
    """Make new puzzles that each have exactly one solution.

    With -o NAME.svg, .pdf or .png, one is saved as a picture.
    """
    ending, as_json = ending_of(output, as_json, () if as_text or url else ENDINGS)
    if ending in ENDINGS and count > 1:
        raise click.UsageError(f"a {ending} file holds one puzzle; leave out --count")
    order = Order(pencil.genre_named(genre), blank_of(size), any_seed(seed), symmetry, grade)
    if url and order.genre.link is None:
        raise InputError(f"puzz.link has no address for {order.genre.name}; use --text")
    budget = Budget(time_limit)
    made = _made(order, count, budget)
    if ending in ENDINGS:
        for solution in list(made):
            solution.puzzle.save(str(output))
    else:
        with destination(output) as stream:
            for number, solution in enumerate(made):
                text = _record(solution, order) if as_json else _text(solution.puzzle, as_text, url)
                stream.write("\n" * (number > 0 and "\n" in text) + f"{text}\n")
                stream.flush()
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


def _record(solution: pencil.Marks, order: Order) -> str:
    puzzle = solution.puzzle
    record = {"genre": puzzle.genre.name, "problem": puzzle.rows, "solution": solution.rows}
    known = {"url": puzzle.url, "grade": order.grade, "seed": order.seed}
    return json.dumps(
        record | {k: v for k, v in known.items() if v is not None}, ensure_ascii=False
    )


def _text(puzzle: pencil.Puzzle, as_text: bool, url: bool) -> str:
    return "\n".join([*puzzle.rows * as_text, *[str(puzzle.url)] * url]) or str(puzzle)
