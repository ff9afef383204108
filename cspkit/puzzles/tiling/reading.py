"""Reading boards and pieces that are drawn in text.

`#` or a letter is a cell; `.` or a space is not. A solid's layers stand side by side, with `|`
between them. A line that starts with `;` is a comment. A spreadsheet may hold a symbol a field.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, groupby, product
from math import prod
from pathlib import Path
from string import ascii_uppercase
from textwrap import dedent

from cspkit.errors import InputError
from cspkit.files import FilePath, read_text, source_name
from cspkit.puzzles.tiling.sets import SETS
from cspkit.puzzles.tiling.shapes import Cell, Copies, Piece, Shape, neighbours

MOST_CELLS = 40_000
MOST_TEXT = 1_000_000  # characters

MARKS = "#*@■█"
GAPS = ".·_-0"
BOARD_MARKS = MARKS + "XxOo1"

SIZE = re.compile(r"\s*[0-9]{1,9}(\s*[xX×]\s*[0-9]{1,9}){1,2}\s*")

Line = tuple[int, str]  # with its number


def read_board(path: FilePath, cell: str | None = None) -> Shape:
    """The cells drawn in a file. `cell` lists the symbols for a cell, where `#` is not one."""
    return board_from(read_text(path, MOST_TEXT), cell, source_name(path))


def read_pieces(path: FilePath) -> list[Piece]:
    """The pieces drawn in a file."""
    return pieces_from(read_text(path, MOST_TEXT), source_name(path))


def board_named(name: str, cell: str | None = None) -> Shape:
    """A size such as 6x10, or else a file."""
    if SIZE.fullmatch(name):
        return board_from(name)
    if name != "-" and not Path(name).exists():
        raise InputError("is not a file, nor a size such as 6x10 or 3x3x3", name)
    return read_board(name, cell)


def pieces_named(name: str) -> list[Piece]:
    """A file, or else one of the named sets."""
    if name == "-" or Path(name).exists():
        return read_pieces(name)
    if name.lower() not in SETS:
        raise InputError(f"is not a file, nor one of the sets {', '.join(SETS)}", name)
    return pieces_from(name)


def board_from(text: str, cell: str | None = None, source: str | None = None) -> Shape:
    """A size or a drawing."""
    blocks = list(_blocks(text))
    if len(blocks) == 1 and len(blocks[0]) == 1 and SIZE.fullmatch(size := blocks[0][0][1]):
        lengths = [int(length) for length in re.findall("[0-9]+", size)]
        if not 0 < prod(lengths) <= MOST_CELLS:
            raise InputError(
                f"a board has 1 to {MOST_CELLS:,} cells, so not {size.strip()}", source
            )
        return tuple(product(*map(range, lengths)))
    if blocks[1:]:
        raise InputError(
            "a blank line splits the board; remove it, draw an empty row with dots, put layers "
            "side by side with `|` between them, or start a title with `;`",
            source,
            blocks[1][0][0] - 1,
        )
    drawn = _drawn(blocks[0], source) if blocks else {}
    usual = cell[:1] if cell else "#"
    if cell is None:
        _check_symbols(blocks[0] if blocks else [], BOARD_MARKS, source)
        marks = set(drawn.values()).difference(GAPS)
        if len({mark.upper() for mark in marks}) > 1:
            used = " and ".join(sorted(marks))
            raise InputError(f"the board has {used}; say which is a cell, as in --cell '#'", source)
        cell = "".join(marks) or ".·"  # a board that is all dots means the dots
    cells = [place for place, symbol in drawn.items() if symbol in cell]
    if not 0 < len(cells) <= MOST_CELLS:
        raise InputError(
            f"the board has {len(cells):,} cells; draw 1 to {MOST_CELLS:,}, each as {usual}", source
        )
    return tuple(sorted(cells))


def pieces_from(text: str, source: str | None = None) -> list[Piece]:
    """The name of a set, or drawings, each with an optional line such as `L: 2` above it."""
    if source is None and len(text.split()) == 1 and text.strip().lower() in SETS:
        text = SETS[text.strip().lower()]
    found: list[tuple[str | None, list[Cell], Copies]] = []
    names: set[str] = set()
    named = ""  # the name above the last drawing, if it had one
    for header, lines in _sections(text):
        _check_symbols(lines, None, source)
        symbols = _drawn(lines, source)
        drawn = {at: mark for at, mark in symbols.items() if mark not in GAPS}
        if header is None:
            parts = list(_parts(drawn))
            if named and not any(mark.isalnum() for mark, _ in parts):  # a stray blank line?
                doubt = f"this is taken as a new piece, not as more of {named}; name it to be sure"
                warnings.warn(str(InputError(doubt, source, lines[0][0])), stacklevel=2)
            named = ""
            for mark, cells in parts:
                if parts[1:] and len(cells) == 1:  # as the letters of a title would be
                    raise InputError(
                        f"{mark!r} would be a piece of one cell; start a title with `;`, "
                        "end a piece's name with `:`, or draw that piece on its own",
                        source,
                        lines[cells[0][-2]][0],
                    )
                found.append((mark if mark.isalnum() else None, cells, 1))
            continue
        name, _, copies = (part.strip() for part in header[1].rpartition(":"))
        if name in names:
            raise InputError(f"there are two pieces named {name}; rename one", source, header[0])
        if not drawn:
            raise InputError(f"draw piece {name} under its name", source, header[0])
        if not _is_one_piece(symbols):
            raise InputError(
                f"several pieces seem to be drawn under {header[1].strip()[:30]!r}; name each, "
                "start a title with `;`, or draw one piece in one symbol with dots for its gaps",
                source,
                header[0],
            )
        names.update([name] if name else [])
        named = name
        found.append((name or None, list(drawn), copies_from(copies or "1", source, header[0])))
    if not found:
        raise InputError("has no pieces; draw each with `#`, with blank lines between", source)
    # A letter that was used for several pieces is only a mark, and names none of them.
    uses = Counter(name for name, _, _ in found)
    spare = (name for name in chain(ascii_uppercase, map(str, count(1))) if name not in uses)
    return [
        Piece(name if name and uses[name] == 1 else next(spare), cells, copies)
        for name, cells, copies in found
    ]


def copies_from(text: str, source: str | None = None, line: int | None = None) -> Copies:
    if text.lower() == "any":
        return None
    if match := re.fullmatch(r"([0-9]{1,9})(?:\s*[-–]\s*([0-9]{1,9}))?", text):
        low, high = int(match[1]), int(match[2] or match[1])
        if low <= high:
            return low if low == high else (low, high)
    raise InputError(f"{text!r} is not a number of copies, such as 2, 0-1 or any", source, line)


def _blocks(text: str) -> Iterator[list[Line]]:
    """The runs of lines that are not blank, without comments or a Markdown fence."""
    numbered = enumerate(_from_spreadsheet(text.splitlines()), 1)
    lines = [(n, line.rstrip()) for n, line in numbered if not _is_comment(line)]
    return (list(run) for filled, run in groupby(lines, lambda line: bool(line[1])) if filled)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith((";", "```"))


def _from_spreadsheet(lines: list[str]) -> list[str]:
    """If every row is delimited symbols, the rows as they would be drawn; else just the lines."""
    for delimiter in "\t,;":
        rows, delimited = [], False
        for line in lines:
            fields = [field.strip().strip('"').strip() for field in line.split(delimiter)]
            if max(map(len, fields)) <= 1:
                rows.append("".join(field or "_" for field in fields) if any(fields) else "")
                delimited |= len(fields) > 1 and not _is_comment(line)
            elif ":" in line and not line.startswith("; "):  # a piece's name, in any column
                rows.append(line.strip(delimiter + ' "'))
            elif _is_comment(line):
                rows.append(line)
            else:
                break
        else:
            if delimited:
                return rows
    return lines


def _sections(text: str) -> list[tuple[Line | None, list[Line]]]:
    """Each drawing, with its header if it has one."""
    sections: list[tuple[Line | None, list[Line]]] = []
    for block in _blocks(text):
        for line in block:
            if ":" in line[1]:
                sections.append((line, []))
            elif line is block[0] and (not sections or sections[-1][1]):
                sections.append((None, [line]))
            else:
                sections[-1][1].append(line)
    return sections


def _check_symbols(lines: list[Line], marks: str | None, source: str | None) -> None:
    """With `marks` None, any letter or digit will do."""
    for number, line in lines:
        for symbol in dict.fromkeys("".join(line.split())):
            known = symbol in marks if marks else symbol in MARKS or symbol.isalnum()
            if not (known or symbol in GAPS + "|"):
                raise InputError(
                    f"{symbol!r} is not part of a drawing; use `#` for a cell and `.` for a gap, "
                    "and start a title or comment with `;`",
                    source,
                    number,
                )


def _drawn(lines: list[Line], source: str | None) -> dict[Cell, str]:
    """The symbol at each place that has one."""
    rows = [row.split("|") for row in dedent("\n".join(line for _, line in lines)).splitlines()]
    for (number, _), layers in zip(lines, rows, strict=True):
        if "\t" in "".join(layers):
            raise InputError("the width of this tab is unclear; use spaces or dots", source, number)
        if (
            rows[0][1:]
            and len({len(text.strip()) for text in layers} | {len(rows[0][0].strip())}) > 1
        ):
            raise InputError(
                "the layers differ in width; fill their gaps with dots", source, number
            )
        if len(layers) != len(rows[0]):
            raise InputError(
                "this row has a different number of `|` from the first", source, number
            )
    symbols = {
        (layer, row, column): symbol
        for row, layers in enumerate(rows)
        for layer, text in enumerate(layers)
        for column, symbol in enumerate(text)
        if not symbol.isspace()
    }
    margins: dict[int, int] = {}
    for layer, _, column in symbols:
        margins[layer] = min(column, margins.get(layer, column))
    spaced = all((column - margins[layer]) % 2 == 0 for layer, _, column in symbols)  # `# # .`
    drawn: dict[Cell, str] = {}
    for (layer, row, column), symbol in symbols.items():
        place = (row, (column - margins[layer]) // (2 if spaced else 1))
        drawn[(layer, *place) if rows[0][1:] else place] = symbol
    return drawn


def _is_one_piece(symbols: dict[Cell, str]) -> bool:
    """A piece may be in parts, if it is in one symbol and dots hold them together."""
    marks = {mark.upper() for mark in symbols.values()}.difference(GAPS)
    return len(marks) == 1 and len(list(_parts(dict.fromkeys(symbols, "#")))) == 1


def _parts(drawn: dict[Cell, str]) -> Iterator[tuple[str, list[Cell]]]:
    """Each connected patch of one symbol, from left to right."""
    left = dict(drawn)
    for start in sorted(drawn, key=lambda cell: cell[::-1]):
        if start in left:
            symbol, patch = left.pop(start), [start]
            for cell in patch:
                joined = [other for other in neighbours(cell) if left.get(other) == symbol]
                for other in joined:
                    del left[other]
                patch += joined
            yield symbol, patch
