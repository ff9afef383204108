"""The PUZZLE on a command line: a genre and a file, an address, or a genre for its example."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from cspkit.errors import InputError
from cspkit.files import JSON_ENDINGS, read_text
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.addresses import is_address
from cspkit.puzzles.pencil.text_format import LONGEST


def puzzle_named(words: Sequence[str]) -> pencil.Puzzle:
    if not 1 <= len(words) <= 2:
        raise click.UsageError("give a genre and a file, or an address at puzz.link in quotes")
    genre, last = words[0] if words[1:] else None, words[-1]
    if is_address(last):
        return pencil.read(last, genre)
    if genre is None and last != "-" and (last.endswith(".py") or not Path(last).is_file()):
        return pencil.example(last)
    if genre is not None and last.lower().endswith(".py"):
        raise click.UsageError(f"the genre comes first, as in: {last} {genre}")
    if Path(last).suffix.lower() in JSON_ENDINGS and read_text(last, LONGEST).lstrip()[:1] == "{":
        first, *others = recorded(last, None if genre is None else pencil.genre_named(genre))
        if others:
            raise InputError("has several puzzles, and only `booklet` takes more than one", last)
        return first
    return pencil.load(last, genre)


def recorded(path: str, own: pencil.Genre | None) -> Iterator[pencil.Puzzle]:
    """The puzzles in a JSON file from `generate`, which may be of the user's `own` genre."""
    genres = pencil.all_genres() | ({own.name: own} if own else {})
    if not (lines := read_text(path)).strip():
        raise InputError("is empty; `cspkit puzzle generate -o NAME.jsonl` writes puzzles", path)
    for number, line in enumerate(lines.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            name, text = str(record["genre"]), "\n".join(record["problem"])
        except (ValueError, KeyError, TypeError, RecursionError):
            cause = "is not a line of `cspkit puzzle generate --json`, with a genre and a problem"
            raise InputError(cause, path, number) from None
        if name not in genres:
            cause = f"there is no genre {name[:60]!r}; if it is your own, name its .py file first"
            raise InputError(cause, path, number)
        try:
            yield pencil.read(text, genres[name])
        except InputError as error:
            raise InputError(error.message, path, number) from None
