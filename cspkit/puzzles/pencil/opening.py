"""Finding a genre by its name or its file, and reading a puzzle from text, a file or an address."""

import os
import re
from dataclasses import replace
from difflib import get_close_matches
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any

from cspkit.errors import InputError
from cspkit.files import FilePath, read_text, source_name
from cspkit.formats.python import blaming, running
from cspkit.puzzles.pencil.addresses import grid_at, is_address, split_address
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.puzzle import Puzzle
from cspkit.puzzles.pencil.text_format import LONGEST, read_grid

FOLDER = Path(__file__).with_name("genres")

GenreName = Genre | FilePath


def all_genres() -> dict[str, Genre]:
    """The genres that ship with the package, by name."""
    return {path.stem: _shipped(path.stem) for path in sorted(FOLDER.glob("[!_]*.py"))}


def _shipped(name: str) -> Genre:
    found: Genre = getattr(import_module(f"{__package__}.genres.{name}"), name)
    return found


def _squeezed(name: str) -> str:
    return re.sub("[-_ ]", "", name.lower())


def _names(genre: Genre) -> list[str]:
    return [genre.name, *genre.aliases.split(), *(genre.link.names.split() if genre.link else [])]


def genre_named(name: GenreName) -> Genre:
    """A shipped genre by any of its names, or the genre that a `.py` file defines."""
    if isinstance(name, Genre):
        return name
    if not isinstance(name, str | os.PathLike):
        kinds = "a name, a .py file or a function under @pencil.genre(...)"
        raise InputError(f"a genre is {kinds}, not {name!r:.60}")
    if (name := os.fspath(name)).lower().endswith(".py"):
        return _from_file(name)
    if re.fullmatch("[a-z][a-z_]{,30}", name) and (FOLDER / f"{name}.py").is_file():
        return _shipped(name)
    known = {_squeezed(each): genre for genre in all_genres().values() for each in _names(genre)}
    if _squeezed(name) in known:
        return known[_squeezed(name)]
    near = get_close_matches(_squeezed(name), known, 1, 0.75)
    advice = f"did you mean {known[near[0]].name}?" if near else "`cspkit puzzle list` names them"
    if os.path.isfile(f"{name}.py"):
        advice = f"did you mean the file {name}.py?"
    raise InputError(f"there is no genre {name[:60]!r}; {advice}")


def _from_file(path: str) -> Genre:
    with running(read_text(path), path) as module:
        found = [each for each in vars(module).values() if isinstance(each, Genre)]
    own = list({id(x): x for x in found if x.rules.__module__ == module.__name__}.values())
    if len(own) != 1:
        raise InputError(f"must have one function under @pencil.genre(...), not {len(own)}", path)

    @wraps(own[0].rules)
    def rules(*arguments: Any) -> None:
        with blaming(path):
            own[0].rules(*arguments)

    return replace(own[0], rules=rules)


def read(text: str, genre: GenreName | None = None, source: str | None = None) -> Puzzle:
    """The puzzle in this text, or at this puzz.link address, which names its own genre."""
    kind = None if genre is None else genre_named(genre)
    if is_address(text):
        try:
            return _at_address(text, kind, source)
        except InputError as error:
            raise InputError(error.message, source) from None
    if kind is None:
        raise InputError("name the puzzle's genre too; only an address says which it is", source)
    return Puzzle(kind, read_grid(kind, text, source))


def load(path: FilePath, genre: GenreName | None = None) -> Puzzle:
    """The puzzle in a file, which holds its text or its address."""
    kind = None if genre is None else genre_named(genre)
    return read(read_text(path, LONGEST), kind, source_name(path))


def example(genre: GenreName) -> Puzzle:
    """The small puzzle that comes with a genre."""
    if not (kind := genre_named(genre)).example:
        raise InputError(f"{kind.name} has no example")
    return read(kind.example, kind, f"the example of {kind.name}")


def _at_address(text: str, kind: Genre | None, source: str | None) -> Puzzle:
    address = split_address(text)
    candidates = all_genres().values() if kind is None else [kind]
    for genre in candidates:
        if genre.link is not None and address.name in genre.link.names.split():
            return Puzzle(genre, replace(grid_at(genre, address), source=source))
    if kind is not None:
        raise InputError(f"the address is of {address.name}, and not of {kind.name}")
    raise InputError(
        f"the address is of {address.name}, which is not supported; "
        "`cspkit puzzle list` names the genres that are"
    )
