"""Nonograms in Steve Simpson's `.non` format: `width`, `height`, then `rows` and `columns`.

As the format requires, a line with any other key is ignored. That includes `goal`, the answer.
"""

import re
from collections.abc import Mapping
from typing import Any

from cspkit.errors import InputError
from cspkit.formats.lines import numbered_lines
from cspkit.formats.statement import Statement, check_parameters
from cspkit.puzzles.nonogram.model import Nonogram, Run

MAX_SIDE = 300  # the memory for the automata grows with the cube of the side
MAX_LINES = 10_000  # in a file

SIZES = {"rows": "height", "columns": "width"}
RUN = re.compile(r"([0-9]{1,9})([A-Za-z]?)")


def read(text: str, source: str, parameters: Mapping[str, Any]) -> Statement:
    check_parameters(parameters, (), source)
    sizes: dict[str, int] = {}
    clues: dict[str, list[list[Run]]] = {}
    begins: dict[str, int] = {}
    section = None
    for number, line in numbered_lines(text, source):
        if number > MAX_LINES:
            raise InputError(f"has more than {MAX_LINES:,} lines, the limit", source, number)
        key, *rest = re.findall(r"[^\s,;:]+", line.lower()) or [""]
        if key in begins:
            raise InputError(f"has `{key}` twice; keep one puzzle in a file", source, number)
        if key in SIZES:
            section, clues[key], begins[key] = key, [], number
        elif key in SIZES.values():
            if len(rest) != 1 or not re.fullmatch("[0-9]{1,9}", rest[0]):
                raise InputError(f"write the {key} like `{key} 10`", source, number)
            section, sizes[key], begins[key] = None, int(rest[0]), number
        elif key[:1].isalpha():
            section = None
        elif section and not key.startswith("#"):
            clues[section].append(_clue(line, source, number))

    for key, size in SIZES.items():
        if key not in clues:
            raise InputError(f"needs a line `{key}`, and then a line for each clue", source)
        if size not in sizes:
            raise InputError(f"needs a line such as `{size} 10`", source)
        if not 1 <= sizes[size] <= MAX_SIDE:
            raise InputError(f"the {size} must be from 1 to {MAX_SIDE}", source, begins[size])
        clues[key] = _fitted(clues[key], sizes[size])
        if len(clues[key]) != sizes[size]:
            found = f"the {size} is {sizes[size]}, but there are {len(clues[key])} {key}"
            raise InputError(f"{found} (a blank line among them counts)", source, begins[key])
    model = Nonogram(clues["rows"], clues["columns"])
    return Statement(model, model.show)


def _clue(line: str, source: str, number: int) -> list[Run]:
    runs = []
    for word in re.findall(r"[^\s,;]+", line):
        if not (match := RUN.fullmatch(word)):
            raise InputError(f"write a clue like 3,1,2, not {line.strip()[:40]!r}", source, number)
        runs.append((int(match[1]), match[2]))
        if len(runs) > MAX_SIDE:
            raise InputError(f"a clue has more than {MAX_SIDE} runs, the limit", source, number)
    return runs


def _fitted(clues: list[list[Run]], count: int) -> list[list[Run]]:
    """A blank line is an empty clue, unless there are enough clues without it."""
    written = [clue for clue in clues if clue]
    if len(written) >= count:
        return written
    while len(clues) > count and not clues[-1]:
        clues.pop()
    return clues
