"""Recovering a crossword's grid from a model whose variables are slots and whose values are words.

A relation is a crossing if it holds just where letter i of one word is letter j of the other. The
crossings then fix every slot's place, relative to the first of its connected part.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import Expression, Variable
from cspkit.model.problem import Problem

SAMPLE = 40  # words of each slot on which a relation is tried

Place = tuple[int, int]
Crossings = Mapping[Variable, list[tuple[int, Variable, int]]]


def find_crossword(problem: Problem, words: Mapping[Variable, list[Any]]) -> dict[str, Any] | None:
    length = {}
    for x, left in words.items():
        lengths = {len(word) if isinstance(word, str) else 0 for word in left}
        if len(lengths) != 1 or min(lengths) < 2:
            return None
        length[x] = min(lengths)
    crossings = defaultdict(list)
    for constraint in problem.constraints:
        if len(pair := scope(constraint.condition)) == 2:
            x, y = pair
            if shared := _shared_letter(constraint.condition, x, y, words):
                crossings[x].append((shared[0], y, shared[1]))
                crossings[y].append((shared[1], x, shared[0]))
    if not crossings:
        return None
    slots: dict[Variable, list[Place]] = {}
    height = width = 0
    for x in words:
        if x not in slots:
            if (part := _connected_part(x, crossings, length)) is None:
                return None
            rows, columns = zip(*(place for slot in part.values() for place in slot), strict=True)
            down, across = -min(rows), width + bool(width) - min(columns)
            for y, slot in part.items():
                slots[y] = [(row + down, column + across) for row, column in slot]
            height, width = max(height, max(rows) + down + 1), max(columns) + across + 1
    board = {"kind": "crossword", "slots": [slots[x] for x in words], "size": [height, width]}
    return board | _numbering({x.name: slots[x][0] for x in words})


def _numbering(starts: Mapping[str, Place]) -> dict[str, Any]:
    """How a slot is found from its name. For "0,4 down" the rows and columns count from `origin`.
    For "3 down" its first square has one of the `numbers`. Other names are `keyed` to numbers."""
    named = [[int(digits) for digits in re.findall(r"\d{1,4}", name)] for name in starts]
    lengths = set(map(len, named))
    if lengths == {2}:
        pairs = zip(named, starts.values(), strict=True)
        origins = {(row - top, column - left) for (row, column), (top, left) in pairs}
        if len(origins) == 1:
            return {"origin": origins.pop()}
    if lengths == {1}:
        numbers = [number for (number,) in named]
        marks = set(zip(numbers, starts.values(), strict=True))
        if len(marks) == len(set(numbers)) == len(set(starts.values())):
            return {"numbers": numbers}
    squares = sorted(set(starts.values()))
    return {"numbers": [squares.index(start) + 1 for start in starts.values()], "keyed": True}


def _shared_letter(
    condition: Expression, x: Variable, y: Variable, words: Mapping[Variable, list[str]]
) -> Place | None:
    holds = as_function(condition, [x, y])
    sizes = len(words[x][0]), len(words[y][0])
    candidates = list(product(range(sizes[0]), range(sizes[1])))
    # The search may never have put these values to a user's function, so it may not take them.
    with suppress(Exception):
        for a, b in product(*(words[z][:: len(words[z]) // SAMPLE + 1] for z in (x, y))):
            verdict = bool(holds(a, b))
            if a != b:  # many models forbid a repeat in the same breath
                candidates = [(i, j) for i, j in candidates if (a[i] == b[j]) == verdict]
            if not candidates:
                return None
        if len(candidates) > 1:  # too few real words to tell: make up pairs with one X in common
            candidates = [
                (i, j)
                for i, j in candidates
                if holds(("A" * i + "X").ljust(sizes[0], "A"), ("B" * j + "X").ljust(sizes[1], "B"))
            ]
        return candidates[0] if len(candidates) == 1 else None
    return None


def _connected_part(
    first: Variable, crossings: Crossings, length: Mapping[Variable, int]
) -> dict[Variable, list[Place]] | None:
    """None if the crossings fit no grid. A grid and its transpose fit alike, so a name decides."""

    def slot(x: Variable, along: int, place: Place, down: bool) -> list[Place]:
        offsets = range(-along, length[x] - along)
        return [(place[0] + k, place[1]) if down else (place[0], place[1] + k) for k in offsets]

    slots = {first: slot(first, 0, (0, 0), "down" in first.name.lower())}
    pending = [first]
    for x in pending:
        for i, y, j in crossings[x]:
            wanted = slot(y, j, slots[x][i], down=slots[x][0][0] == slots[x][1][0])
            if y not in slots:
                pending.append(y)
            if slots.setdefault(y, wanted) != wanted:
                return None
    return slots
