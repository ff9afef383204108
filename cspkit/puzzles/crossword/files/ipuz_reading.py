"""Reading ipuz. The `ipuz` package is not used, as it rejects real files."""

import html
import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cspkit.drawing.text import graphemes
from cspkit.errors import InputError
from cspkit.puzzles.crossword.files.clue_matching import (
    Clue,
    Finder,
    Part,
    with_clues,
    without_placeholders,
)
from cspkit.puzzles.crossword.files.ipuz_writing import ARROWS, LABELS, PHRASES, SIDES, VERSION
from cspkit.puzzles.crossword.files.json_record import CREDITS
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import Cell, CrosswordData, check_sides
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.grid.word_search import COMPASS, Hidden, WordSearchData
from cspkit.puzzles.crossword.words.limits import MAX_WORDS

# Many programs escape nothing, so only what is well formed is markup: <a.lee@example.com> is not.
_TAG = re.compile(
    r"</?(b|i|s|u|em|strong|big|small|sup|sub|span|p|div|a|img)(\s++[\w-]++\s*+=[^<>]*+)?\s*+/?>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,32};")


def from_ipuz(record: dict[str, Any], losses: list[str]) -> PuzzleData:
    kinds = str(record.get("kind"))
    try:
        for kind in re.findall(r"ipuz\.org/((?:crossword|wordsearch)[^'\"]*)", kinds):
            if not re.fullmatch(r"(crossword(/crypticcrossword)?|wordsearch)(#1)?", kind):
                losses.append(f"what is particular to the kind {kind:.40} is not kept")
        if "ipuz.org/crossword" in kinds:
            return _crossword(record, losses)
        if "ipuz.org/wordsearch" in kinds:
            return _word_search(record, losses)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"is not valid ipuz: the field {error} is missing") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise InputError(f"is not valid ipuz: a field is of the wrong kind ({error})") from None
    raise InputError(f"is an ipuz file of the kind {kinds:.80}, not a crossword or a word search")


def _plain(value: Any, losses: list[str]) -> str:
    text = re.sub(r"<br\s*/?>|</(p|div)>", "\n", "" if value is None else str(value), flags=re.I)
    text, tags = _TAG.subn("", text)
    if tags:
        losses.append("italics, links and other markup in the text are not kept")
    return _as_typed(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)).strip()


def _as_typed(value: Any) -> str:
    return "" if value is None else str(value).encode().decode()  # JSON can spell half a character


def _extension(record: dict[str, Any], name: str) -> Any:
    fields = record.get(name, {})
    if str(fields.get("version", VERSION)) != str(VERSION):
        raise InputError(f"has a newer version of `{name}`; upgrade cspkit")
    return fields


def _texts(record: dict[str, Any], losses: list[str]) -> dict[str, Any]:
    # The copyright is not HTML, though other programs, which sign as `origin`, may think so.
    marked_up = [name for name in CREDITS if name != "copyright" or record.get("origin")]
    credits = {"copyright": _as_typed(record.get("copyright"))}
    credits |= {name: _plain(record.get(name), losses) for name in marked_up}
    credits["notes"] = "\n".join(
        filter(None, [_plain(record.get("intro"), losses), credits["notes"]])
    )
    others = ("publisher", "publication", "editor", "date", "difficulty", "explanation", "answer")
    if lost := [
        name
        for name in (*others, "answers", "misses", "annotation", "zones", "saved")
        if record.get(name)
    ]:
        losses.append(f"these fields are not kept: {', '.join(lost)}")
    phrases = _extension(record, PHRASES).get("phrases", ())
    labels = {x: _as_typed(y) for x, y in _extension(record, LABELS).get("labels", {}).items()}
    return {**credits, "phrases": list(map(_as_typed, phrases)), "labels": labels}


def _rows(record: dict[str, Any], name: str) -> list[list[Any]]:
    rows, size = record[name], record["dimensions"]
    if not all(str(size[side]).isdecimal() for side in ("height", "width")):
        raise InputError("`dimensions` must have a whole number for `height` and for `width`")
    height, width = int(size["height"]), int(size["width"])
    check_sides(height, width)
    if len(rows) != height or any(len(row) != width for row in rows):
        raise InputError(
            f"`dimensions` says {height} rows of {width}, but `{name}` has {len(rows)} of "
            f"{' or '.join(map(str, sorted({len(row) for row in rows}))) or 0}; correct one of them"
        )
    return list(map(list, rows))


def _letter(value: Any, empty: str, losses: list[str]) -> str:
    if isinstance(value, dict):
        answers = [answer for name, answer in value.items() if name not in ("style", "cell")]
        if any(answer != answers[0] for answer in answers):
            losses.append("where a cell has an answer for each direction, only the first is kept")
        value = answers[0] if answers else None
    if isinstance(value, list):
        losses.append("where a cell has several right answers, only the first is kept")
        value = value[0]
    if isinstance(value, dict | list):
        raise TypeError("a cell's answer is not text")
    if value is None or str(value) == empty:
        return ""
    return unicodedata.normalize("NFC", str(value).strip().upper()).encode().decode()


def _style(record: dict[str, Any], cell: Any) -> Any:
    """A cell's own style, or the one that it names."""
    style = cell.get("style") if isinstance(cell, dict) else None
    return (record.get("styles", {}).get(style) if isinstance(style, str) else style) or {}


def _barred(style: dict[str, Any]) -> list[tuple[int, int, str]]:
    """The sides are meant to be written as RB, but "R, B" and "right bottom" are met too."""
    named = re.findall(r"TOP|RIGHT|BOTTOM|LEFT|[A-Z]", str(style.get("barred") or "").upper())
    if not {side[0] for side in named} <= SIDES.keys():
        raise InputError(f"`barred` is {style['barred']!r:.40}; it takes the sides T, R, B and L")
    return [SIDES[side[0]] for side in named]


def _crossword(record: dict[str, Any], losses: list[str]) -> CrosswordData:
    block, empty = str(record.get("block", "#")), str(record.get("empty", 0))
    solution = _rows(record, "solution") if record.get("solution") else None
    grid = _rows(record, "puzzle")
    marks: dict[str, set[Any]] = {name: set() for name in ("circles", "givens", "outside", "bars")}
    labels: dict[Cell, str] = {}
    # A diagramless puzzle may keep its blocks and labels in the solution, out of a solver's sight.
    answers = {_letter(answer, empty, []) for answers in solution or () for answer in answers}
    hidden = "diagramless" in str(record["kind"]) and bool(answers - {"", block})
    for row, col in itertools.product(range(len(grid)), range(len(grid[0]) if grid else 0)):
        cell = grid[row][col] if isinstance(grid[row][col], dict) else {"cell": grid[row][col]}
        label, given = cell.get("cell", empty), _letter(cell.get("value"), empty, losses)
        answer = solution[row][col] if solution else None
        letter = _letter(answer, empty, losses)
        if isinstance(answer, dict) and (str(label) in (empty, "") or (hidden and label is None)):
            label = answer.get("cell", label)
        style = _style(record, answer) | _style(record, cell)
        for name in sorted(style.keys() - {"barred"}):
            if (name, style[name]) != ("shapebg", "circle") and style[name]:
                losses.append(f"the cell style `{name}` is not kept")
        if (not letter if hidden else label is None) or block in (str(label), letter):
            grid[row][col] = "#"
            marks["outside"] |= {(row, col)} if label is None else set()
            continue
        grid[row][col] = letter or given
        marks["givens"] |= {(row, col)} if given else set()
        if _label(label) not in (empty, ""):
            labels[row, col] = _label(label)
        if style.get("shapebg") == "circle":
            marks["circles"].add((row, col))
        for down, across, direction in _barred(style):
            if row + down < len(grid) and col + across < len(grid[0]):
                marks["bars"].add((row + down, col + across, direction))
    arrows = _extension(record, ARROWS)
    for row, col in arrows.get("double", ()):
        grid[row][col] = "%" if grid[row][col] == "#" else grid[row][col]
    clue_cells = {(r, c, way): (row, col) for r, c, way, row, col in arrows.get("clue_cells", ())}
    grid = without_placeholders(grid)
    puzzle = CrosswordData(grid, {}, clue_cells, **marks, **_texts(record, losses))  # type: ignore[arg-type]
    clues = _counted_from_zero(list(_clues(record.get("clues") or {}, losses)), puzzle)
    return with_clues(puzzle, clues, labels, losses)


def _clues(lists: dict[str, Any], losses: list[str]) -> Iterator[Clue]:
    for heading, clues in lists.items():
        for clue in clues:
            if isinstance(clue, list):
                clue = dict(zip(("number", "clue", "enumeration"), clue, strict=False))
            clue = {"clue": clue} if isinstance(clue, str) else clue
            for name in ("hints", "image", "explanation"):
                losses += [f"a clue's `{name}` is not kept"] * bool(clue.get(name))
            numbers = clue.get("numbers") or clue.get("number", clue.get("label"))
            parts = [Part(_label(x)) for x in (numbers if isinstance(numbers, list) else [numbers])]
            cells = list(clue.get("cells") or ())
            listed = set(map(tuple, cells))  # which may or may not include those it continues in
            for more in clue.get("continued") or ():
                parts.append(Part(_label(more.get("number")), _way(more.get("direction", ""))))
                if cells and not listed.issuperset(map(tuple, more.get("cells", ()))):
                    cells += more["cells"]
            yield Clue(
                _plain(clue.get("clue"), losses),
                _plain(heading.rpartition(":")[2], losses),
                _way(heading),
                list(dict.fromkeys(parts)) or [Part("")],
                [(int(row), int(col)) for col, row in cells],
                _as_typed(clue.get("enumeration")),
            )


def _way(heading: str) -> str:
    return heading.partition(":")[0].strip().lower()


def _label(value: Any) -> str:
    return re.sub(r"^0+(?=\d)", "", _as_typed(value).strip())


def _counted_from_zero(clues: list[Clue], puzzle: CrosswordData) -> list[Clue]:
    """Programs count cells from 1 or from 0, and some put the row first: take what fits best."""
    finder = Finder(puzzle, {}, [])

    def counted(clue: Clue, origin: int, order: int) -> Clue:
        pairs = (cell[::order] for cell in clue.cells)
        return replace(clue, cells=[(row - origin, col - origin) for row, col in pairs])

    def fit(choice: list[Clue]) -> int:
        found = ((clue, finder.along(clue.cells)) for clue in choice)
        return sum(
            1 + (entries[0].direction == clue.direction) for clue, entries in found if entries
        )

    ways = itertools.product((1, -1), (1, 0))
    return max(([counted(x, origin, order) for x in clues] for order, origin in ways), key=fit)


def _word_search(record: dict[str, Any], losses: list[str]) -> WordSearchData:
    grid = [[_letter(cell, "", losses) for cell in row] for row in _rows(record, "puzzle")]
    search = WordSearchData(grid, (), **_texts(record, losses))
    starts = defaultdict(list)
    for row, col in itertools.product(range(search.height), range(search.width)):
        starts[grid[row][col]].append((row, col))
    letter_at = {cell: letter for letter, cells in starts.items() for cell in cells}

    def find(word: str) -> Hidden:
        """Searched for, as programs disagree on whether coordinates start at 0 or 1."""
        letters = graphemes(word)
        for point, (row, col) in itertools.product(COMPASS, starts[letters[0]]):
            down, across = COMPASS[point]
            cells = ((row + down * at, col + across * at) for at in range(len(letters)))
            if all(letter_at.get(cell) == x for cell, x in zip(cells, letters, strict=True)):
                return Hidden(word, row, col, point)
        raise InputError(f"{word:.40} is not in the grid in a straight line")

    words = record["solution"]
    words = [words] if isinstance(words, str) else words
    if len(words) > MAX_WORDS:
        raise InputError(f"has over the limit of {MAX_WORDS:,} words")
    return replace(search, entries=[find(normalise(word)) for word in words])
