"""The options that say where words come from, and reading what they name."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from operator import add
from pathlib import Path

import click

from cspkit.budget import Budget
from cspkit.cli import options
from cspkit.cli.output import Exit, json_line, reading, say
from cspkit.errors import InputError, LimitReached
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.words.bank import WordBank, is_bank
from cspkit.puzzles.crossword.words.english import default_words, offensive_words
from cspkit.puzzles.crossword.words.lists import WordList
from cspkit.puzzles.crossword.words.text_files.reader import read_words

fold_accents = click.option("--fold-accents", is_flag=True, help="Treat É as E, and so on.")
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
