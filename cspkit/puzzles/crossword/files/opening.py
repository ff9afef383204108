"""Reading puzzles from files. A warning says what is not kept."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cspkit.errors import InputError
from cspkit.files import FilePath, read_text, source_name
from cspkit.puzzles.crossword.files.json_record import data_in
from cspkit.puzzles.crossword.files.reporting import reporting_on
from cspkit.puzzles.crossword.files.saving import DRAWN
from cspkit.puzzles.crossword.grid import PuzzleData

MAX_FILE = 64_000_000


def opened(path: FilePath) -> list[PuzzleData]:
    with reporting_on(source_name(path)) as losses:
        ending = Path(path).suffix.lower()
        if ending[1:] in DRAWN:
            raise InputError("cannot be read back; to change a puzzle later, save it as .ipuz too")
        if ending in (".csv", ".tsv"):
            raise InputError("is not a puzzle; `crossword layout` makes one from a word list")
        binary = ending in (".puz", ".jpz", ".xml")
        return parsed(read_bytes(path) if binary else read_text(path, MAX_FILE), losses)


def parsed(content: str | bytes, losses: list[str]) -> list[PuzzleData]:
    """The puzzles in the bytes of a .puz or .jpz file, or the text of an .ipuz or .json one."""
    from cspkit.puzzles.crossword.files.ipuz_reading import from_ipuz
    from cspkit.puzzles.crossword.files.jpz import from_jpz, is_jpz
    from cspkit.puzzles.crossword.files.puz import from_puz

    if isinstance(content, bytes):
        return [from_jpz(content, losses) if is_jpz(content) else from_puz(content, losses)]
    puzzles: list[PuzzleData] = []
    line = None
    try:
        for start, value in json_values(content):
            line = start if puzzles else None
            is_ipuz = isinstance(value, dict) and "grid" not in value and "kind" in value
            puzzles.append(from_ipuz(value, losses) if is_ipuz else data_in(value))
    except InputError as error:
        raise InputError(error.message, line=error.line or line) from None
    if not puzzles:
        raise InputError("is empty; expected a .puz, .ipuz or .json puzzle")
    return puzzles


def read_bytes(path: FilePath) -> bytes:
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if len(data) > MAX_FILE:
        raise InputError(f"is longer than the limit of {MAX_FILE:,} bytes", path)
    return data


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value and its line. ipuz may wrap one in `ipuz()`; a list stands for its items."""
    between = re.compile(r"(?:\s+|ipuz\s*\(|\);?)*+")
    decoder = json.JSONDecoder(strict=False, parse_float=_number)
    at, counted, line = 0, 0, 1
    while (gap := between.match(text, at)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            message = f"is not a .puz, .ipuz or .json puzzle: {error.msg} at column {error.colno}"
            raise InputError(message, line=error.lineno) from None
        except (RecursionError, ValueError):
            raise InputError("is too deeply nested, or has too long a number", line=line) from None
        yield from ((line, item) for item in (value if isinstance(value, list) else [value]))


def _number(text: str) -> float:
    """Some programs write the clue number 2 as 2.0."""
    return int(value) if (value := float(text)).is_integer() else value
