"""The options that say where words come from, and what `fill` and `arrow` have in common."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from operator import add
from pathlib import Path
from typing import Any

import click

from cspkit.budget import Budget, Stats
from cspkit.cli import options
from cspkit.cli.crossword.printing import Printer, fold_accents
from cspkit.cli.output import Exit, effort, exit_status, json_line, progress, reading, say
from cspkit.errors import InputError, LimitReached
from cspkit.model.display import counted
from cspkit.puzzles.crossword.filling.filler import Filler
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.filling.series import series
from cspkit.puzzles.crossword.filling.workers import FillWorkers
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.bank import WordBank, is_bank
from cspkit.puzzles.crossword.words.english import default_words, offensive_words
from cspkit.puzzles.crossword.words.limits import warn_of
from cspkit.puzzles.crossword.words.lists import WordList
from cspkit.puzzles.crossword.words.text_files.reader import read_words

SECONDS_A_PUZZLE = 60  # unless a time limit is given

word_options = options.together(
    click.option(
        "--words",
        "lists",
        multiple=True,
        metavar="FILE",
        help="A word list or a word bank. Repeat it to merge several. [default: English]",
    ),
    click.option("--min-score", type=int, metavar="N", help="Only words that score N or more."),
    click.option("--clued", is_flag=True, help="Only words that have a clue."),
    click.option(
        "--offensive/--no-offensive",
        default=None,
        help="Allow obscenities and slurs. [default: only in your own lists]",
    ),
    fold_accents,
)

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


@contextmanager
def reading_in_time(budget: Budget, as_json: bool) -> Iterator[None]:
    """Read under a command's time limit. If it runs out, so does the command, with no puzzle."""
    try:
        with budget.in_force():
            yield
    except LimitReached:
        reason = "time ran out while the words were being read"
        if as_json:
            print(json_line("unknown", False, budget.stats, reason=reason))
        say(f"cut short: {reason}; give a longer --time-limit")
        raise click.exceptions.Exit(Exit.CUT_SHORT) from None


def read_source(path: str, fold_accents: bool, short_clues: bool = False) -> WordList:
    """A word bank or a word list."""
    if is_bank(path):
        return WordList(WordBank(path).words(short_clues=short_clues), fold_accents=fold_accents)
    return read_words(path, fold_accents=fold_accents)


def chosen_words(
    lists: tuple[str, ...],
    min_score: int | None,
    clued: bool,
    offensive: bool | None,
    fold_accents: bool,
    short_clues: bool = False,
) -> WordList:
    read = partial(read_source, fold_accents=fold_accents, short_clues=short_clues)
    with reading(*lists):
        words = reduce(add, map(read, lists)) if lists else default_words(offensive=bool(offensive))
    if clued and not words.clues:
        raise InputError("--clued needs words that have clues; name them with --words")
    blocked = offensive_words() if offensive is False else ()
    return words.only(min_score=min_score, clued=clued, without=blocked)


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
    time_limit = max(0, budget.remaining())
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
    printer.add(puzzle, made.status, made.complete, made.stats, **more)
    total = len(puzzle.entries)
    if not made:
        verdict = "no fill exists" if made.complete else "cut short"
        say(f"{verdict}: {made.reason}")
        say(f"filled {total - len(puzzle.unfinished)} of {total} entries ({effort(made.stats)})")
    elif not printer.as_json:
        score = "" if made.score is None else f", mean score {made.score:.1f}"
        say(f"filled {total} {'entry' if total == 1 else 'entries'}{score} ({effort(made.stats)})")
    warn_of(puzzle.unplaced)


def named_words(given: Iterable[str], fold_accents: bool) -> WordList:
    """Each item is a file, if it looks like one, or else words."""
    words = WordList()
    for item in given:
        is_path = item == "-" or "/" in item or Path(item).suffix[2:].isalnum()
        if is_path or ("," not in item and Path(item[:250]).is_file()):
            words += read_words(item, fold_accents=fold_accents)
        else:
            words += WordList(filter(normalise, item.split(",")), fold_accents=fold_accents)
    return words
