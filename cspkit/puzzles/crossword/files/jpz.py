"""Reading Crossword Compiler's .jpz: XML, usually zipped, in which cells count from 1.

Programs disagree on its namespaces, so elements are found by their local names.
"""

import io
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from html.entities import name2codepoint
from itertools import islice, product
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cspkit.errors import InputError
from cspkit.puzzles.crossword.files.clue_matching import (
    Clue,
    Part,
    with_clues,
    without_placeholders,
)
from cspkit.puzzles.crossword.files.ipuz_writing import SIDES
from cspkit.puzzles.crossword.grid.crossword import (
    ACROSS,
    DOWN,
    MAX_SIDE,
    Cell,
    CrosswordData,
    Slot,
    check_sides,
)

MAX_XML = 16_000_000  # bytes, once unzipped
MAX_CLUED = 1_000_000  # cells in all the clues' words together

_BARS = {f"{side}-bar": SIDES[side[0].upper()] for side in ("left", "top", "right", "bottom")}
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)


def is_jpz(data: bytes) -> bool:
    return (
        bool(re.match(rb"PK\x03\x04|(\xef\xbb\xbf)?\s*<[?!a-z]", data))
        and b"ACROSS&DOWN\0" not in data
    )


def from_jpz(data: bytes, losses: list[str]) -> CrosswordData:
    try:
        return _read(_document(data), losses)
    except InputError:
        raise
    except ElementTree.ParseError as error:
        raise InputError(f"is not well-formed XML ({error}); get a fresh copy") from None
    except (*_BAD_ZIP, ValueError, LookupError, OverflowError) as error:
        raise InputError(f"is a damaged .jpz file ({error!s:.80}); get a fresh copy") from None


def _document(data: bytes) -> Element:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [x for x in archive.namelist() if not re.search(r"/$|(^|/)\.", x)]
            names.sort(key=lambda name: not name.lower().endswith((".xml", ".jpz")))
            with archive.open(names[0]) as stream:
                data = stream.read(MAX_XML + 1)
    if len(data) > MAX_XML:
        raise InputError(f"is longer than the limit of {MAX_XML:,} bytes, once unzipped")
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise InputError("declares XML entities, which a .jpz file does not need; remove them")

    def numbered(entity: re.Match[bytes]) -> bytes:
        """HTML's names, such as &nbsp;, are met in these files, though XML has none."""
        code = name2codepoint.get(entity[1].decode())
        return b"&#%d;" % code if code else entity[0]

    root = ElementTree.fromstring(re.sub(rb"&(\w{2,8});", numbered, data).lstrip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _read(root: Element, losses: list[str]) -> CrosswordData:
    grid = root.find(".//crossword/grid")
    if grid is None:
        raise InputError("holds no crossword; other kinds of .jpz puzzle cannot be read")
    height, width = int(grid.attrib["height"]), int(grid.attrib["width"])
    check_sides(height, width)
    places = list(product(range(height), range(width)))
    described = {(int(x.attrib["y"]) - 1, int(x.attrib["x"]) - 1): x for x in grid.findall("cell")}
    if beyond := described.keys() - set(places):
        row, col = min(beyond)
        raise InputError(f"has a cell at row {row + 1}, column {col + 1}, outside its grid")
    cells = {place: cell for place, cell in described.items() if _takes_a_letter(cell)}
    rows = [["#"] * width for _ in range(height)]
    for (row, col), cell in cells.items():
        rows[row][col] = unicodedata.normalize("NFC", cell.get("solution", "").strip().upper())
    givens = {
        place
        for place, cell in cells.items()
        if cell.get("hint") == "true" or cell.get("type") == "clue"
    }
    if any(cell.get("solve-state") for place, cell in cells.items() if place not in givens):
        losses.append("the letters that a solver had typed in are not kept")
    if any(cell.get("background-color") or len(cell) for cell in described.values()):
        losses.append("colours, pictures and arrows in cells are not kept")

    def credit(*paths: str) -> str:
        texts = (_text(root.find(f".//{path}"), losses) for path in paths)
        return next(filter(None, texts), "")

    notes = dict.fromkeys([credit("instructions"), credit("metadata/description")])
    puzzle = CrosswordData(
        without_placeholders(rows),
        title=credit("metadata/title", "applet-settings/title"),
        author=credit("metadata/creator"),
        copyright=credit("metadata/copyright", "applet-settings/copyright"),
        notes="\n".join(filter(None, notes)),
        circles={at for at, cell in cells.items() if cell.get("background-shape") == "circle"},
        givens=givens,
        outside={at for at in places if at not in described or described[at].get("type") == "void"},
        bars={bar for bar in _bars(cells) if bar[0] < height and bar[1] < width},
    )
    labels = {place: label for place, cell in cells.items() if (label := cell.get("number"))}
    return with_clues(puzzle, list(_clues(root, losses)), labels, losses)


def _takes_a_letter(cell: Element) -> bool:
    """A cell of the type `clue` shows its letter, or else holds an arrow puzzle's clue."""
    kind = cell.get("type")
    return bool(cell.get("solution")) if kind == "clue" else kind not in ("block", "void")


def _bars(cells: dict[Cell, Element]) -> Iterator[Slot]:
    for (row, col), cell in cells.items():
        for name, (down, across, direction) in _BARS.items():
            if cell.get(name) in ("true", "1"):
                yield row + down, col + across, direction


def _clues(root: Element, losses: list[str]) -> Iterator[Clue]:
    words = {word.get("id"): word for word in root.iterfind(".//crossword/word")}
    room = MAX_CLUED
    for group in root.findall(".//crossword/clues") + root.findall(".//crossword/grid/cell"):
        heading = _text(group.find("title"), [])
        direction = next((way for way in (ACROSS, DOWN) if way in heading.lower()), "")
        for clue in group.findall("clue"):
            if clue.get("is-link"):  # "See 5": the clue that it points to lists these cells too
                continue
            word = words.get(clue.get("word"))
            cells = [] if word is None else list(islice(_cells(word), room + 1))
            if (room := room - len(cells) - (0 if word is None else len(word))) < 0:
                raise InputError(f"its words have over the limit of {MAX_CLUED:,} cells")
            parts = [Part(clue.get("number", ""))]
            yield Clue(
                _text(clue, losses), heading, direction, parts, cells, clue.get("format", "")
            )


def _cells(word: Element) -> Iterator[Cell]:
    for run in word, *word.findall("cells"):
        if "x" in run.attrib:
            yield from product(_span(run.attrib["y"]), _span(run.attrib["x"]))


def _span(text: str) -> range:
    """Such as 3, 1-5 or 5-1."""
    ends = [min(int(end), MAX_SIDE + 1) - 1 for end in text.split("-")]
    step = 1 if ends[0] <= ends[-1] else -1
    return range(ends[0], ends[-1] + step, step)


def _text(element: Element | None, losses: list[str]) -> str:
    if element is None:
        return ""
    for inner in element.iterfind(".//*"):
        if inner.tag == "br":
            inner.text = "\n"
        elif inner.tag != "span":
            losses.append("italics, links and other markup in the text are not kept")
    return "\n".join(" ".join(x.split()) for x in "".join(element.itertext()).strip().splitlines())
