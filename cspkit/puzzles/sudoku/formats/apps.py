"""Puzzles as other programs hand them over: in a link, or in OpenSudoku's XML."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote
from xml.parsers import expat

from cspkit.errors import InputError
from cspkit.puzzles.sudoku.formats.batching import Entry
from cspkit.puzzles.sudoku.formats.cells import values_of

LINK = re.compile(r"<?\b(?:https?://|www\.|[\w-]{1,63}\.[a-z]{2,6}/)[^\s<>\"]++>?", re.IGNORECASE)

_CELLS = re.compile(r"(?<![0-9._*xX-])[0-9._*xX-]{81}(?![0-9._*xX-])")
_DIGITS = re.compile(r"(?<![0-9])[0-9]{81}(?![0-9])")  # which may touch a dot or a hyphen
_VARIANT = re.compile(r"killer|jigsaw|windoku|diagonal|sudoku-?x\b|x-?sudoku", re.IGNORECASE)
# In a saved game each cell is its value, then its pencil marks, and last 0 if it is a given.
_SAVED_GAME = re.compile(r"version: \d+\s(.*)", re.DOTALL)


def cells_in_link(link: str, has_rules: bool) -> str:
    """The 81 cells, if the link has them. A solution beside them is passed over."""
    text = re.sub(r"[,+\s]", "", unquote(link))
    runs = _CELLS.findall(text) or _DIGITS.findall(text)
    runs = list(dict.fromkeys(re.sub("[^1-9]", ".", run) for run in runs))
    puzzles = [run for run in runs if "." in run] or runs
    if len(puzzles) > 1:
        raise InputError("this link holds more than one grid; give only the puzzle's 81 cells")
    if puzzles and not has_rules and (variant := _VARIANT.search(text)):
        raise InputError(
            f"this link is to a variant ({variant[0]}), whose rules cannot be read from it; "
            "write them after it, as in `rules: diagonal`"
        )
    return puzzles[0] if puzzles else ""


def open_sudoku(lines: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    """Each game's givens, without the progress of whoever was playing it."""
    games: list[str] = []

    def opened(tag: str, attributes: dict[str, str]) -> None:
        if tag == "game":
            games.append(attributes.get("data") or attributes.get("cells_data", ""))

    def declared(*_: object) -> None:
        raise InputError("declares XML entities, which OpenSudoku does not use; remove them")

    parser, number = expat.ParserCreate(), 0
    parser.StartElementHandler, parser.EntityDeclHandler = opened, declared
    try:
        for count, (number, line) in enumerate(lines):
            parser.Parse(line if count else line.lstrip())
            yield from (Entry(_givens(game), number) for game in games)
            games.clear()
        parser.Parse("", True)
        yield from (Entry(_givens(game), number) for game in games)
    except expat.ExpatError as error:
        cause = expat.errors.messages[error.code]
        raise InputError(
            f"is not well-formed XML ({cause}); get a fresh copy", line=number
        ) from None
    except InputError as error:
        raise InputError(error.message, line=number) from None


def _givens(data: str) -> bytes:
    cells = list("".join(data.split()))
    if saved := _SAVED_GAME.match(data):
        fields = [field for field in saved[1].strip().split("|") if field]
        step, rest = divmod(len(fields), 81)
        if rest or step < 3:
            raise InputError("this saved game does not have 81 cells; export it again")
        pairs = zip(fields[::step], fields[step - 1 :: step], strict=True)
        cells = [value if editable == "0" else "." for value, editable in pairs]
    if len(cells) != 81:
        raise InputError(f"this game's `data` has {len(cells)} cells; it needs 81")
    return values_of(cells, 9)[0]
