"""Rows of text, gathered until they can be cut into grids.

Nothing but its width says where a grid ends, so a missing row would shift every later puzzle.
A grid is therefore accepted only when what follows it looks like the start of another.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from cspkit.errors import InputError
from cspkit.puzzles.sudoku.formats import cells
from cspkit.puzzles.sudoku.formats.batching import Entry
from cspkit.puzzles.sudoku.formats.cells import BadCell, Tokens
from cspkit.puzzles.sudoku.formats.notation import from_words
from cspkit.puzzles.sudoku.rules import MAX_SIZE, Box, read_box

LOOKAHEAD = 4 * MAX_SIZE  # rows: enough to see a whole grid and the next


@dataclass(eq=False)
class Row:
    text: str
    line: int
    after_gap: bool = False  # is there an empty line or a title above it?
    after_rule: bool = False
    name: str = ""
    rules: str = ""  # the words of any `rules:` that came with it
    readings: dict[str, Tokens] = field(init=False)

    def __post_init__(self) -> None:
        self.readings = cells.readings(self.text)

    @property
    def empty(self) -> bool:
        """Is it only delimiters? A spreadsheet saves a row of blanks so, and a spacer too."""
        return "fields" in self.readings and not any(self.readings["fields"])


def cut(rows: list[Row], size: int | None, finished: bool = True) -> Iterator[Entry]:
    """Take puzzles off the front of the list. `size` is known if the user gave a box."""
    while len(rows) > (0 if finished else LOOKAHEAD):
        if all(row.empty for row in rows) and len(rows) != _width(rows[0]):
            rows.clear()
            return
        _drop_headings(rows)
        try:
            entry, used = _one_line(rows, size) or _grid(rows)
        except InputError as error:
            for row in _block(rows)[:MAX_SIZE]:
                if fault := cells.odd_field(row.text):
                    raise InputError(fault, line=row.line) from None
            raise InputError(error.message, line=error.line or rows[0].line) from None
        del rows[:used]
        yield entry


def _drop_headings(rows: list[Row]) -> None:
    """Remove a table's row and column numbers or letters. It has nothing in its top left corner."""
    first = rows[0]
    kind = "fields" if "fields" in first.readings else "words"
    top = first.readings.get(kind, ())
    if kind == "fields":
        top = () if top[0] else top[1:]
    if not cells.are_headings(top):
        return
    body = rows[1 : len(top) + 1]
    lines = [row.readings.get(kind, ()) for row in body]
    if [len(line) for line in lines] != [len(top) + 1] * len(top):
        return
    if cells.are_headings([line[0] for line in lines]):
        body[0] = replace(body[0], after_gap=first.after_gap, name=first.name, rules=first.rules)
        texts = (" ".join(cell or "." for cell in line[1:]) for line in lines)
        rows[: len(top) + 1] = [replace(row, text=t) for row, t in zip(body, texts, strict=True)]


def _width(row: Row) -> int:
    return len(next(iter(row.readings.values()), ()))


def _entry(tokens: Tokens, size: int, row: Row, box: Box | None = None) -> Entry:
    values, symbols = cells.values_of(tokens, size)
    keywords = {**({"box": box} if box else {}), **from_words(row.rules, size)}
    return Entry(values, row.line, row.name, keywords, symbols)


def _one_line(rows: list[Row], size: int | None) -> tuple[Entry, int] | None:
    """The first row, if it is a whole puzzle."""
    first = rows[0]
    stated = from_words(first.rules, MAX_SIZE).get("box")
    size = math.prod(read_box(stated)) if stated else size
    fault = None
    for kind, tokens in first.readings.items():
        if kind == "fields" and len(tokens) > 16 and math.isqrt(len(tokens)) ** 2 != len(tokens):
            tokens = tokens[:-1] if not tokens[-1] else tokens  # a delimiter ends the line
        side = math.isqrt(len(tokens))
        if side * side != len(tokens) or side > MAX_SIZE or kind == "pencil marks":
            continue
        if len(tokens) > MAX_SIZE or side == size or (side >= 4 and not _starts_grid(rows, kind)):
            try:
                return _entry(tokens, side, first), 1
            except BadCell as error:
                fault = fault or error
            if len(tokens) <= MAX_SIZE and len(rows) > 1:
                return None  # more likely a row of a large grid with a fault of its own
    if fault:
        raise fault
    return None


def _starts_grid(rows: list[Row], kind: str) -> bool:
    """Sixteen cells are a 4×4 puzzle or a row of a 16×16 one; likewise 25 and 36.

    A small puzzle nearly always repeats a value, and a row should not; only a row has big values.
    """
    width = len(rows[0].readings[kind])
    lines = [row.readings.get(kind, ()) for row in rows[:width]]
    if rows[0].after_rule or (len(rows) > 1 and set(rows[0].text).intersection(cells.BARS)):
        return True
    if len(rows[0].readings.get("words", "")) not in (0, width):
        return True  # such as a row of eight numbers with two digits each
    if len(lines) < width or any(len(line) != width for line in lines):
        return False
    givens = [[token for token in line if token not in cells.BLANKS] for line in lines]
    distinct = sum(len(set(line)) == len(line) for line in givens)
    return distinct >= width - 1 or len({t for line in givens for t in line}) > width // 2


def _grid(rows: list[Row]) -> tuple[Entry, int]:
    """The grid that starts at the first row, and how many rows it takes up."""
    first = next((row for row in rows if not row.empty), rows[0])
    faults: list[InputError] = []
    # Rows such as `00 00` would also make a grid of 2 by 2, which no one means.
    for kind in sorted(first.readings, key=lambda kind: len(first.readings[kind]) < 4):
        try:
            found, used = _spreadsheet(rows) if kind == "fields" else _plain(rows, kind)
            size = len(found)
            if size < 4 and not rows[0].rules and (size == 1 or size != len(rows)):
                raise InputError("this line has too few cells to be a row or a puzzle")
            tokens: Tokens | None = [token for _, line in found for token in line]
            if tokens and kind == "pencil marks":
                tokens = cells.without_pencil_marks(tokens, size)
            if tokens:
                return _entry(tokens, size, rows[0], _drawn_box([row for row, _ in found])), used
        except BadCell as error:  # the shape is right, so this is the fault to report
            faults.insert(0, InputError(error.message, line=found[error.cell // size][0].line))
        except InputError as error:
            faults.append(error)
    raise faults[0] if faults else InputError("this line has no cells that can be read")


def _plain(rows: list[Row], kind: str) -> tuple[list[tuple[Row, Tokens]], int]:
    filled = [row for row in rows if kind == "fields" or not row.empty] or rows
    lines = [row.readings.get(kind) or row.readings.get("words") or () for row in filled]
    lines = [line or cells.words_of(row.text) for line, row in zip(lines, filled, strict=True)]
    size = len(lines[0])
    if size > MAX_SIZE:
        raise InputError(
            f"{size:,} cells are neither a puzzle (9×9 has 81) nor a row (at most {MAX_SIZE})"
        )
    # If the rows after the first agree on a width, then the first is the odd one out.
    if len(lines) > 2 and 0 < len(lines[1]) == len(lines[2]) <= MAX_SIZE:
        size = len(lines[1])
    for number, (row, line) in enumerate(zip(filled[:size], lines, strict=False), 1):
        if len(line) != size:
            raise InputError(
                f"row {number} has {len(line)} cells, and the others have {size}; "
                "write each blank as .",
                line=row.line,
            )
    used = rows.index(filled[:size][-1]) + 1
    _check_height(filled[:size] + rows[used:], size)
    return list(zip(filled[:size], lines, strict=False)), used


def _block(rows: list[Row]) -> list[Row]:
    """The rows up to the next gap."""
    return rows[:1] + list(takewhile(lambda row: not row.after_gap, rows[1:]))


def _check_height(rows: list[Row], size: int) -> None:
    height = len(rows)
    if height >= size:
        following = rows[size:]
        if not following or following[0].after_gap or all(row.empty for row in following):
            return
        unbroken = len(_block(rows))
        if unbroken >= 2 * size or (unbroken > size and _width(following[0]) > MAX_SIZE):
            return
        height = unbroken
    message = (
        f"this grid has {size} columns but {height} row{'s' * (height != 1)}; it must be square"
    )
    if height == size - 1 and rows[0].name:  # perhaps the first row, with a bad cell
        message += f" ({rows[0].name[:40]!r} was taken for its title)"
    raise InputError(message, line=rows[0].line)


def _spreadsheet(rows: list[Row]) -> tuple[list[tuple[Row, Tokens]], int]:
    """Delimited rows, which may have spare rows and columns around them."""
    width = _width(next((row for row in rows if not row.empty), rows[0]))
    run = list(takewhile(lambda row: row.empty or "fields" in row.readings, rows))
    choices = []
    for span in (_block(run), run):
        choices.append(span)
        if filled := [index for index, row in enumerate(span) if not row.empty]:
            choices += [span[filled[0] : filled[-1] + 1], [span[index] for index in filled]]
    choices += [run[:width]] if len(_block(run)) >= 2 * width else []
    for spare in (False, True):
        for chosen in choices:
            size = len(chosen)
            lines = [[""] * width if row.empty else row.readings["fields"] for row in chosen]
            if not size or size > MAX_SIZE or any(len(line) != width for line in lines):
                continue
            used = [column for column in range(width) if any(line[column] for line in lines)]
            starts = [
                start
                for start in range(width - size + 1)
                if all(start <= column < start + size for column in used)
            ]
            # Spare columns are dropped only where that can be done in just one way.
            if len(starts) == 1 and (spare or size == width):
                kept = [line[starts[0] : starts[0] + size] for line in lines]
                return list(zip(chosen, kept, strict=True)), _through(
                    rows, chosen[-1], spacers=size < len(_block(run)) < 2 * size
                )
    if len(run) > width and any(row.empty for row in run):
        raise InputError(
            f"cannot tell which of these {len(run)} rows of {width} cells are the grid; "
            "remove the spare empty ones, or write each blank as 0"
        )
    return _plain(rows, "fields")


def _through(rows: list[Row], last: Row, spacers: bool) -> int:
    """How many rows there are up to the last, and any spacers just below it."""
    used = rows.index(last) + 1
    while spacers and used < len(rows) and rows[used].empty and not rows[used].after_gap:
        used += 1
    return used


def _drawn_box(rows: list[Row]) -> Box | None:
    """The box that the grid's own bars and rules mark out, if they do."""
    size, text = len(rows), rows[0].text
    for bar in cells.BARS:
        text = text.replace(bar, "|")
    stacks = len([part for part in text.split("|") if cells.words_of(part)])
    bands = 1 + sum(row.after_rule for row in rows[1:])
    if 1 < stacks < size and size % stacks == 0 and bands in (1, size // stacks):
        return stacks, size // stacks
    if 1 < bands < size and size % bands == 0 and stacks in (1, size):
        return size // bands, bands
    return None
