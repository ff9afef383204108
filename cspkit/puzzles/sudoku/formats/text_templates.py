"""Puzzles as boxed grids, single lines and JSON.

Each form is a template with a slot for every cell, which NumPy fills for a whole batch at once.
"""

import json
import textwrap
from functools import lru_cache
from itertools import product

import numpy as np

from cspkit.puzzles.sudoku.batch import Batch, Grids
from cspkit.puzzles.sudoku.formats.notation import as_fields, as_words
from cspkit.puzzles.sudoku.rules import Rules

SLOT = "@"

# The character where lines meet, by which of up, down, left and right have a line.
_JOINTS = dict(zip(product((False, True), repeat=4), " ╶╴─╷┌┐┬╵└┘┴│├┤┼", strict=True))


def labels_for(batch: Batch, blank: str) -> list[str]:
    """What to write for each value from 0 up, all of one width."""
    labels = [blank, *(batch.symbols or map(str, range(1, batch.rules.size + 1)))]
    return [label.rjust(len(labels[-1])) for label in labels]


def fill(template: str, labels: list[str], grids: Grids) -> list[str]:
    """The template once for each grid, with a cell's label in each slot."""
    width = len(labels[0])
    template, alphabet = template.replace(SLOT, SLOT * width) + "\0", "".join(labels)
    codec, unit = ("ascii", "u1") if (template + alphabet).isascii() else ("utf-16-le", "<u2")
    pattern = np.frombuffer(template.encode(codec), dtype=unit)
    glyphs = np.frombuffer(alphabet.encode(codec), dtype=unit).reshape(-1, width)
    texts = np.tile(pattern, (len(grids), 1))
    slots = np.flatnonzero(pattern == ord(SLOT))
    texts[:, slots] = glyphs.take(grids, axis=0).reshape(len(grids), len(slots))
    return texts.tobytes().decode(codec).split("\0")[:-1]


def as_lines(batch: Batch) -> list[str]:
    labels = labels_for(batch, ".")
    template = ("" if len(labels[0]) == 1 else " ").join(SLOT * batch.rules.size**2)
    lines = fill(template, labels, batch.cells)
    if len(labels[0]) > 1:
        lines = [" ".join(line.split()) for line in lines]
    if words := as_words(batch.rules):
        ending = f" rules: {' '.join(words)}"
        lines = [line + ending for line in lines]
    if any(batch.names):
        pairs = zip(lines, batch.names, strict=True)
        lines = [f"{line} # {_one_line(name)}" if name else line for line, name in pairs]
    return lines


def as_grids(batch: Batch) -> list[str]:
    labels = labels_for(batch, "·")
    words = " ".join(as_words(batch.rules))
    wrapped = textwrap.wrap(words, 93, break_long_words=False, break_on_hyphens=False)
    heading = "".join(f"rules: {line}\n" for line in wrapped)
    grids = fill(_frame(batch.rules, len(labels[0])), labels, batch.cells)
    return [
        f"# {_one_line(name)}\n{heading}{grid}" if name else heading + grid
        for grid, name in zip(grids, batch.names, strict=True)
    ]


def _one_line(name: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())


@lru_cache(maxsize=8)
def _frame(rules: Rules, width: int) -> str:
    """Lines wherever two regions meet. Boxes need room for them only along their own edges."""
    size = rules.size
    height, breadth = (1, 1) if rules.regions else (size, size) if 1 in rules.box else rules.box

    def region(row: int, column: int) -> int:
        if not (0 <= row < size and 0 <= column < size):
            return -1
        return rules.region_of[row * size + column] if rules.regions or 1 not in rules.box else 0

    def wall(row: int, column: int) -> bool:
        return region(row, column - 1) != region(row, column)

    def ceiling(row: int, column: int) -> bool:
        return region(row - 1, column) != region(row, column)

    lines = []
    for row in range(size + 1):
        rule = values = ""
        for column in range(size + 1):
            stroke = "─" if ceiling(row, column) else " "
            if column % breadth == 0:
                ways = wall(row - 1, column), wall(row, column), ceiling(row, column - 1)
                rule += _JOINTS[(*ways, ceiling(row, column))] + stroke
                values += "│ " if wall(row, column) else "  "
            rule += stroke * (width + 1)
            values += SLOT + " " if column < size else ""
        if row % height == 0:
            lines.append(rule.rstrip())
        if row < size:
            lines.append(values.rstrip())
    return "\n".join(lines)


def as_matrices(rules: Rules, grids: Grids) -> list[str]:
    """Each grid as JSON: a list of rows."""
    width = len(str(rules.size))
    row = f"[{','.join(SLOT * rules.size)}]"
    labels = [str(value).rjust(width) for value in range(rules.size + 1)]
    return fill(f"[{','.join([row] * rules.size)}]", labels, grids)


def as_json_fields(batch: Batch) -> list[str]:
    """For each puzzle, the members of a JSON object that describe it, without the braces."""
    rules = json.dumps(as_fields(batch.rules))[1:-1]
    fields = [f'"puzzle": {grid}, {rules}' for grid in as_matrices(batch.rules, batch.cells)]
    if any(batch.names):
        pairs = zip(fields, batch.names, strict=True)
        return [f'"name": {json.dumps(name)}, {rest}' if name else rest for rest, name in pairs]
    return fields
