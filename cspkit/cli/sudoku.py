"""`cspkit sudoku`."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.output import Exit, destination, progress, reading, say
from cspkit.cli.sudoku_report import Report, json_lines, show_unsolved
from cspkit.errors import LimitReached
from cspkit.model.display import counted
from cspkit.puzzles.sudoku import generating
from cspkit.puzzles.sudoku.batch import Batch
from cspkit.puzzles.sudoku.batch_solving import (
    EVERY,
    Outcomes,
    Search,
    list_solutions,
    solve_batches,
)
from cspkit.puzzles.sudoku.formats.printer import FORMATS, Printer, format_for
from cspkit.puzzles.sudoku.formats.reading import batches_named
from cspkit.puzzles.sudoku.human.walkthrough import LEVELS, solve_and_explain
from cspkit.puzzles.sudoku.rules import Rules
from cspkit.puzzles.sudoku.shuffling import generator, shuffled
from cspkit.solving.making.places import SYMMETRIES

# Past the time limit, the puzzles that were not reached are still listed, but only briefly.
GRACE_SECONDS, GRACE_PUZZLES = 0.3, 1000

ABOUT_FILE = """FILE holds one puzzle a line, typed grids, JSON, or anything that these commands
print. It may also be - for standard input, the 81 characters of a puzzle, or a link with them."""

rules = options.together(
    click.option("--box", metavar="ROWSxCOLUMNS", help="The shape of a box: 2x3 for a 6×6 grid."),
    click.option("--diagonal", is_flag=True, help="Each main diagonal holds every value too."),
    click.option("--windoku", is_flag=True, help="Each shaded window holds every value too."),
)
puzzles = options.together(click.argument("file"), rules)
printing = options.together(
    click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="By default: what the ending of -o says, a grid for one puzzle, lines for several.",
    ),
    click.option("--per-page", type=click.Choice([1, 2, 4, 6]), help="Puzzles on a sheet's page."),
    options.as_json,
    options.output,
)


def number_of(noun: str) -> Callable[[options.Command], options.Command]:
    return click.option(
        "--number", type=options.Whole(min=1), default=1, metavar="N", help=f"How many {noun}."
    )


def _rules(given: dict[str, Any]) -> dict[str, Any]:
    return {key: given[key] for key in ("box", "diagonal", "windoku") if given[key]}


def _search(given: dict[str, Any], **more: Any) -> Search:
    shared = {key: given[key] for key in ("backend", "workers", "executor")}
    return Search.within(given["time_limit"], **shared, **more)


def _read(given: dict[str, Any]) -> tuple[Iterator[Batch], str, bool]:
    """The batches, what to call their source, and whether there is more than one puzzle."""
    batches, source = batches_named(given["file"], _rules(given))

    def noted(batch: Batch) -> Batch:
        if batch.note:
            say(f"{source}: {batch.note}")
        return batch

    with reading(given["file"]):
        ahead = [next(batches)]
        if len(ahead[0]) == 1 and (second := next(batches, None)):
            ahead.append(second)
    return map(noted, chain(ahead, batches)), source, sum(map(len, ahead)) > 1


def _singly(batches: Iterator[Batch]) -> Iterator[Batch]:
    return (batch.part(row) for batch in batches for row in range(len(batch)))


@contextmanager
def _printer(given: dict[str, Any], several: bool) -> Iterator[Printer]:
    if given["as_json"] and given.get("form") not in (None, "json"):
        raise click.UsageError("give --json or --format, not both")
    form = format_for(given["output"], "json" if given["as_json"] else given.get("form"))
    for flag, key in ("--per-page", "per_page"), ("--answers", "answers"):
        if given.get(key) and form != "sheet":
            raise click.UsageError(f"{flag} is for a sheet; add -o FILE.html or -o FILE.pdf")
    with destination(given["output"]) as stream:
        form = form or ("line" if several else "grid")
        printer = Printer(stream, form, given.get("per_page"), given["output"])
        yield printer
        printer.finish()


def _in_time(
    batches: Iterator[Batch], search: Search, report: Report, show: Callable[[str], None]
) -> Iterator[Batch]:
    for batch in batches:
        late, unreached = time.time() - search.deadline, report.tally[0, False]
        if report.tally and late > (GRACE_SECONDS if unreached < GRACE_PUZZLES else 0):
            report.unread = True
            return
        yield batch
        show(f"{counted(report.tally.total(), 'puzzle')} done")


def _show_all(given: dict[str, Any], batches: Iterator[Batch], several: bool) -> None:
    shown = 0
    with _printer(given, several) as printer, progress() as show:
        for batch in batches:
            show_unsolved(printer, batch)
            show(f"{counted(shown := shown + len(batch), 'puzzle')} done")


@click.group()
def sudoku() -> None:
    """Solve, explain, generate and print Sudoku, up to 36×36."""


@sudoku.command(epilog=ABOUT_FILE)
@puzzles
@options.all_or_count
@options.search
@options.checkpoint
@click.option(
    "--time-each",
    type=options.Seconds(min=0),
    metavar="SECONDS",
    help="Give up on a puzzle after this long, and go on to the next.",
)
@printing
def solve(
    list_all: bool, count: bool, checkpoint: str | None, time_each: float | None, **given: Any
) -> Exit:
    """Solve each puzzle, and say whether its solution is unique."""
    question = options.question(list_all, count, checkpoint)
    search = _search(given, seed=given["seed"], checkpoint=checkpoint)
    batches, source, several = _read(given)
    if several and checkpoint is not None:
        raise click.UsageError(f"--checkpoint keeps the count of one puzzle, and {source} has more")
    with progress() as show, _printer(given, several) as printer:
        if count and printer.form in ("svg", "sheet"):
            raise click.UsageError("a count cannot be drawn; leave out --count")
        report = Report(printer, source, several)

        def working(stats: Stats) -> None:
            show(f"{counted(report.tally.total(), 'puzzle')} done" if several else stats)

        each = math.inf if time_each is None else time_each
        search = replace(search, time_each=each, progress=working)
        batches = _in_time(_singly(batches) if list_all else batches, search, report, show)
        if question == "all":
            for outcomes in map(Outcomes.unknown, batches):
                report.all_solutions(outcomes, list_solutions(outcomes, 0, search))
        else:
            for outcomes in solve_batches(batches, EVERY if count else 2, search):
                (report.counts if count else report.first_solutions)(outcomes)
    return report.finish(counting=question != "one")


@sudoku.command(epilog=ABOUT_FILE)
@puzzles
@click.option("--grade", "brief", is_flag=True, help="Print only the grades, a line a puzzle.")
@options.search
@options.as_json
@options.output
def explain(brief: bool, **given: Any) -> Exit:
    """Solve each puzzle as a person would, step by step, and grade it."""
    search = _search(given, seed=given["seed"])
    batches, source, several = _read(given)
    with progress() as show, _printer(given, several=brief) as printer:
        if printer.form in ("svg", "sheet"):
            raise click.UsageError("an explanation is text or JSON; name another file")
        report = Report(printer, source, several)
        batches = _in_time(_singly(batches), search, report, show)
        for outcomes, explanation in search.map(solve_and_explain, batches):
            report.explanation(outcomes, explanation, brief)
    return report.finish(quiet=True)


@sudoku.command()
@number_of("puzzles")
@rules
@click.option(
    "--difficulty",
    type=click.Choice(list(LEVELS), case_sensitive=False),
    help="The level that `explain` must give each puzzle; by default, any.",
)
@click.option(
    "--symmetry",
    type=click.Choice(list(SYMMETRIES), case_sensitive=False),
    default="none",
    help="Of the pattern of givens.",
)
@click.option("--answers", is_flag=True, help="On a sheet, add pages of solutions.")
@options.search
@printing
def generate(number: int, seed: int | None, **given: Any) -> Exit:
    """Make puzzles that each have exactly one solution."""
    search = _search(given)
    seed = generating.any_seed() if seed is None else seed
    order = generating.Order(Rules(**_rules(given)), seed, given["symmetry"], given["difficulty"])
    made = 0
    with _printer(given, number > 1) as printer, progress("making puzzles") as show:
        try:
            for outcomes in generating.generated(order, number, search):
                if printer.form == "json":
                    printer.write(json_lines(outcomes))
                else:
                    answers = outcomes.firsts if given["answers"] else None
                    printer.add(outcomes.batch, answers=answers)
                made += len(outcomes.batch)
                show(f"{made:,} of {counted(number, 'puzzle')} made")
        except LimitReached as cut:
            say(cut.reason)
    say(f"made {counted(made, 'puzzle')} with --seed {seed}")
    return Exit.SOLVED if made == number else Exit.CUT_SHORT


@sudoku.command(epilog=ABOUT_FILE)
@puzzles
@number_of("versions of each puzzle")
@options.seed
@printing
def shuffle(number: int, seed: int | None, **given: Any) -> Exit:
    """Turn each puzzle into an equivalent one that looks different."""
    (batches, _, several), random = _read(given), generator(seed)
    if number > 1:
        batches = (batch for batch in _singly(batches) for _ in range(number))
    _show_all(given, (shuffled(batch, random) for batch in batches), several or number > 1)
    return Exit.SOLVED


@sudoku.command(epilog=ABOUT_FILE)
@puzzles
@printing
def show(**given: Any) -> Exit:
    """Print the puzzles unsolved: as grids, lines, JSON, a picture or a sheet to print."""
    _show_all(given, _read(given)[0], several=False)
    return Exit.SOLVED
