"""The PUZZLE on a command line: a genre and a file, an address, or a genre for its example."""

from collections.abc import Sequence
from pathlib import Path

import click

from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.addresses import is_address


def puzzle_named(words: Sequence[str]) -> pencil.Puzzle:
    if not 1 <= len(words) <= 2:
        raise click.UsageError("give a genre and a file, or an address at puzz.link in quotes")
    genre, last = words[0] if words[1:] else None, words[-1]
    if is_address(last):
        return pencil.read(last, genre)
    if genre is None and last != "-" and (last.endswith(".py") or not Path(last).is_file()):
        return pencil.example(last)
    return pencil.load(last, genre)
