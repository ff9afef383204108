"""`cspkit crossword fill` and `arrow`: puzzles whose words are drawn from a long list."""

import re
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from cspkit.budget import Budget, Stats
from cspkit.cli import options
from cspkit.cli.crossword.printing import Printer, printing
from cspkit.cli.crossword.word_sources import (
    chosen_words,
    named_words,
    reading_in_time,
    word_options,
)
from cspkit.cli.output import Exit, effort, exit_status, progress, say
from cspkit.model.display import counted
from cspkit.puzzles.crossword.arrows.board_design import fill_new_board
from cspkit.puzzles.crossword.arrows.clue_cells import common_words_first, with_clue_cells
from cspkit.puzzles.crossword.filling.filler import Filler
from cspkit.puzzles.crossword.filling.grid_reading import read_grids
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.filling.series import fill_any, series
from cspkit.puzzles.crossword.filling.workers import FillWorkers
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.bank import WordBank, is_bank
from cspkit.puzzles.crossword.words.limits import warn_of

SECONDS_A_PUZZLE = 60  # unless a time limit is given

fill_options = options.together(
    word_options,
    click.option(
        "--theme",
        multiple=True,
        metavar="FILE|WORDS",
        help="Words to place wherever they fit: a word list, or words with commas between.",
    ),
    click.option(
        "--ban", multiple=True, metavar="FILE|WORDS", help="Words to leave out, likewise."
    ),
    click.option("--number", type=click.IntRange(min=1), default=1, help="How many puzzles."),
    click.option("--no-record", is_flag=True, help="Do not count these uses in the word bank."),
    options.search,
)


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


def make_puzzles(
    make: Callable[..., Fill],
    printer: Printer,
    *,
    drawn: bool,
    theme: tuple[str, ...],
    ban: tuple[str, ...],
    number: int,
    no_record: bool,
    backend: str,
    time_limit: float | None,
    seed: int | None,
    workers: int,
    executor: Any,
    **choice: Any,
) -> Exit:
    """`make` takes a filler and a seed. `drawn` says that the seed also picks the grid."""
    budget = Budget(SECONDS_A_PUZZLE * number if time_limit is None else time_limit)
    fold = choice["fold_accents"]
    with reading_in_time(budget, printer.as_json):
        words = chosen_words(**choice).only(without=named_words(ban, fold).texts)
        filler = Filler(words, theme=named_words(theme, fold), backend=backend)
    banks = [WordBank(path) for path in choice["lists"] if is_bank(path)]
    if drawn and seed is None:
        seed = secrets.randbelow(10**6)
        say(f"--seed {seed} repeats this run")
    time_limit = budget.time_left()
    full: list[Puzzle] = []
    status = Exit.SOLVED
    with progress("filling") as show:

        def working(stats: Stats) -> None:
            which = f" {len(full) + 1} of {number}" * (number > 1)
            show(f"filling{which}: {counted(stats.nodes, 'node')}")

        on_workers = FillWorkers(partial(make, filler), time_limit, working, workers, executor)
        for made in series(on_workers, number, seed, filler.record if banks else None):
            status = exit_status(made.status, made.complete)
            if made or not full:
                report(made, printer)
                full += [made.puzzle] if made else []
            else:
                say(f"made only {len(full)} of {counted(number, 'puzzle')}: {made.reason}")
    printer.write()  # before the uses are counted, in case it fails
    for bank in () if no_record or not full else banks:
        bank.record(*full)
    return status


def report(made: Fill, printer: Printer) -> None:
    puzzle = made.puzzle
    culprits = [{"number": entry.number, "direction": entry.direction} for entry in made.culprits]
    more = {"score": made.score, "reason": made.reason or None, "culprits": culprits}
    printer.add(puzzle, made.status, made.stats, **more)
    total = len(puzzle.entries)
    if not made:
        verdict = "no fill exists" if made.complete else "cut short"
        say(f"{verdict}: {made.reason}")
        say(f"filled {total - len(puzzle.unfinished)} of {total} entries ({effort(made.stats)})")
    elif not printer.as_json:
        score = "" if made.score is None else f", mean score {made.score:.1f}"
        say(f"filled {total} {'entry' if total == 1 else 'entries'}{score} ({effort(made.stats)})")
    warn_of(puzzle.unplaced)
