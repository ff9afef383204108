"""Saving and reading puzzles. A file's ending says its format."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cspkit.errors import InputError
from cspkit.files import FilePath, read_text, source_name, write_file
from cspkit.puzzles.crossword.hidden import WordSearch
from cspkit.puzzles.crossword.puzzle import Puzzle, Sheet
from cspkit.puzzles.crossword.sheets.record import as_json, from_record
from cspkit.puzzles.crossword.sheets.text import as_text
from cspkit.puzzles.crossword.sheets.wording import missing_clues

ENDINGS = ("pdf", "html", "svg", "txt", "json", "puz", "ipuz")
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}  # in points
MAX_FILE = 64_000_000

_ALIASES = {"htm": "html", "jsonl": "json"}


def format_of(path: FilePath) -> str:
    ending = Path(path).suffix.lower().lstrip(".")
    ending = _ALIASES.get(ending, ending)
    if ending not in ENDINGS:
        raise InputError(f"the name must end in one of .{', .'.join(ENDINGS)}", path)
    return ending


def save(
    puzzles: Sheet | Iterable[Sheet],
    path: FilePath,
    *,
    answers: bool | None = None,
    paper: str = "a4",
    font: FilePath | None = None,
    fill_in: bool | None = None,
) -> list[Path]:
    """Write puzzles, and return the files written. A warning says what a format cannot hold.

    PDF, text and JSON hold any number. In other formats several become NAME-1, NAME-2 and so on.
    `answers` is for text and SVG (the letters), PDF (the key) and HTML (Check and Reveal); left
    out, it is true for all but SVG. `paper` and `font` are for PDF. `fill_in` lists the words to
    fit in, in place of clues; left out, it is true only for a layout with no clues.
    """
    sheets = [puzzles] if isinstance(puzzles, Sheet) else list(puzzles)
    kind, target = format_of(path), Path(path)
    if paper.lower() not in PAPERS:
        raise InputError(f"the paper must be {' or '.join(PAPERS)}, not {paper!r}")
    if not sheets:
        raise InputError("there is no puzzle to write", path)
    losses: list[str] = []
    try:
        contents = rendered(sheets, kind, losses, answers, paper, font, fill_in)
    except InputError as error:
        raise InputError(error.message, error.source or path) from None
    digits = len(str(len(contents)))
    numbered = [target.with_stem(f"{target.stem}-{n + 1:0{digits}}") for n in range(len(contents))]
    paths = numbered if len(contents) > 1 else [target]
    for each, content in zip(paths, contents, strict=True):
        write_file(each, content)
    _warn(path, losses)
    return paths


def rendered(
    sheets: list[Sheet],
    kind: str,
    losses: list[str],
    answers: bool | None = None,
    paper: str = "a4",
    font: FilePath | None = None,
    fill_in: bool | None = None,
) -> list[str | bytes]:
    """The contents of each file that `save` would write. What is not kept is added to `losses`."""
    answers = kind != "svg" if answers is None else answers
    contents: list[str | bytes]
    if kind == "pdf":
        from cspkit.puzzles.crossword.sheets.pdf import as_pdf

        contents = [as_pdf(sheets, answers, PAPERS[paper.lower()], font, losses, fill_in)]
    elif kind == "txt":
        contents = ["\n\n".join(as_text(sheet, answers) for sheet in sheets) + "\n"]
    elif kind == "json":
        contents = ["".join(as_json(sheet) + "\n" for sheet in sheets)]
    else:
        contents = [_one(sheet, kind, answers, fill_in, losses) for sheet in sheets]
    if kind in ("pdf", "html", "svg") and not fill_in:
        losses += [loss for sheet in sheets for loss in missing_clues(sheet)]
    return contents


def _one(
    sheet: Sheet, kind: str, answers: bool, fill_in: bool | None, losses: list[str]
) -> str | bytes:
    from cspkit.puzzles.crossword.sheets import ipuz, page, puz, svg

    if kind == "svg":
        return svg.as_svg(sheet, answers, fill_in)
    if kind == "html":
        return page.as_html(sheet, answers, fill_in)
    return puz.as_puz(sheet, losses) if kind == "puz" else ipuz.as_ipuz(sheet, losses)


def read_puzzle(path: FilePath) -> Puzzle | WordSearch:
    """The one puzzle in a .puz, .jpz, .ipuz or .json file. A warning says what is not kept."""
    puzzles = read_puzzles(path)
    if len(puzzles) > 1:
        raise InputError(f"holds {len(puzzles)} puzzles; use read_puzzles", source_name(path))
    return puzzles[0]


def read_puzzles(path: FilePath) -> list[Puzzle | WordSearch]:
    losses: list[str] = []
    try:
        ending = Path(path).suffix.lower()
        if ending in (".pdf", ".html", ".svg"):
            raise InputError("cannot be read back; to change a puzzle later, save it as .ipuz too")
        if ending in (".csv", ".tsv"):
            raise InputError("is not a puzzle; `crossword layout` makes one from a word list")
        binary = ending in (".puz", ".jpz", ".xml")
        puzzles = parsed(read_bytes(path) if binary else read_text(path, MAX_FILE), losses)
    except InputError as error:
        raise InputError(error.message, source_name(path), error.line) from None
    _warn(source_name(path), losses)
    return puzzles


def parsed(content: str | bytes, losses: list[str]) -> list[Puzzle | WordSearch]:
    """The puzzles in the bytes of a .puz or .jpz file, or the text of an .ipuz or .json one."""
    from cspkit.puzzles.crossword.sheets.ipuz_reading import from_ipuz
    from cspkit.puzzles.crossword.sheets.jpz import from_jpz, is_jpz
    from cspkit.puzzles.crossword.sheets.puz import from_puz

    if isinstance(content, bytes):
        return [from_jpz(content, losses) if is_jpz(content) else from_puz(content, losses)]
    puzzles: list[Puzzle | WordSearch] = []
    line = None
    try:
        for start, value in json_values(content):
            line = start if puzzles else None
            is_ipuz = isinstance(value, dict) and "grid" not in value and "kind" in value
            puzzles.append(from_ipuz(value, losses) if is_ipuz else from_record(value))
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
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE:
        raise InputError(f"is longer than the limit of {MAX_FILE:,} bytes")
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


def _warn(path: FilePath, losses: list[str]) -> None:
    for loss in dict.fromkeys(losses):
        warnings.warn(f"{path}: {loss}", stacklevel=2)
