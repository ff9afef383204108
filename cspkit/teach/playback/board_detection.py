"""Recognising, from a model's structure alone, a board on which to draw its variables."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise, product
from string import ascii_uppercase
from typing import Any

import numpy as np

from cspkit.model.constraints.different import AllDifferent
from cspkit.model.evaluate import evaluate, scope
from cspkit.model.expressions import Expression, Variable
from cspkit.model.problem import Problem
from cspkit.teach.playback.crossword_detection import find_crossword

Board = dict[str, Any]
Places = dict[tuple[Any, Any], int]  # the variable at each row and column
NO_CELL = -1


def find_board(problem: Problem, domains: Mapping[Variable, list[Any]]) -> Board | None:
    """`domains` are what the constraints on single variables leave."""
    variables = list(domains)
    if _is_queens(problem, variables):
        return {"kind": "queens"}
    return find_crossword(problem, domains) or _grid(problem, variables)


def _is_queens(problem: Problem, rows: list[Variable]) -> bool:
    """n variables with the same n values, where sample pairs exclude just what queens attack."""
    n = len(rows)
    if n < 2 or any(x.domain is not rows[0].domain for x in rows) or rows[0].domain.size != n:
        return False
    columns = sorted({0, 1, n // 2, n - 2, n - 1})
    for i, j in {(0, 1), (0, n - 1), (n - 2, n - 1)}:
        conditions = _between(problem, rows[i], rows[j])
        for a, b in product(columns, repeat=2):
            values = {rows[i]: rows[i].values[a], rows[j]: rows[j].values[b]}
            try:
                allowed = all(evaluate(each, values.__getitem__) for each in conditions)
            except Exception:  # the search may never have put these values to a user's function
                return False
            if allowed == (abs(a - b) in (0, j - i)):
                return False
    return True


def _between(problem: Problem, x: Variable, y: Variable) -> list[Expression]:
    conditions = []
    for constraint in problem.constraints:
        condition = constraint.condition
        if type(condition) is AllDifferent:
            condition = AllDifferent([e for e in condition.operands if set(scope(e)) <= {x, y}])
        if set(scope(condition)) == {x, y}:
            conditions.append(condition)
    return conditions


def _grid(problem: Problem, variables: list[Variable]) -> Board | None:
    """The largest array with two dimensions, or else variables named by a row and a column."""
    arrays = [block for block in problem.blocks if len(block.shape) == 2 and block.size]
    board: Board = {"kind": "grid"}
    if arrays:
        block = max(arrays, key=lambda block: block.size)
        places: Places = {at: block.first + k for k, at in enumerate(np.ndindex(block.shape))}
        if _counts_from_one(problem, places):
            places = {(row + 1, column + 1): id for (row, column), id in places.items()}
            board["renumbered"] = block.name
    elif not (places := _named_places(variables)):
        return None
    rows, columns = (sorted({place[axis] for place in places}) for axis in (0, 1))
    cells = [[places.get((row, column), NO_CELL) for column in columns] for row in rows]
    if not arrays and not _is_meant_as_a_grid(problem, cells, rows):
        return None
    board |= {"cells": cells, "rows": rows, "columns": columns}
    return {**board, "regions": _regions(problem, cells)}


def _counts_from_one(problem: Problem, places: Places) -> bool:
    """Do the constraints' names call the array's row 0 "row 1", or its column 0 "column 1"?"""
    place = {id: at for at, id in places.items()}
    offsets = set()
    for constraint in problem.constraints:
        if named := re.search(r"\b(?:(row)|col|column)[ _]?(\d+)", f"{constraint.label}".lower()):
            axis = 0 if named[1] else 1
            lines = {place[x.id][axis] for x in scope(constraint.condition) if x.id in place}
            if len(lines) == 1:
                offsets.add(int(named[2]) - lines.pop())
    return offsets == {1}


def _named_places(variables: list[Variable]) -> Places:
    """Names such as `r1c2`, `cell (1, 2)` or `A1`, where most of the variables follow one form."""
    forms: defaultdict[tuple[str, ...], Places] = defaultdict(dict)
    for x in variables:
        if found := re.fullmatch(r"(\D*)(\d{1,4})(\D+)(\d{1,4})(\D*)", x.name):
            forms[found.group(1, 3, 5)][int(found[2]), int(found[4])] = x.id
        elif found := re.fullmatch(r"([A-Z])(\d{1,2})", x.name):
            forms[()][found[1], int(found[2])] = x.id
    places = max(forms.values(), key=len, default={})
    return places if len(places) >= max(4, len(variables) / 2) else {}


def _is_meant_as_a_grid(problem: Problem, cells: list[list[int]], rows: list[Any]) -> bool:
    """Courses C1, M1 and P1 are named as squares are. So where the names are letters, or leave
    holes, the constraints must bear them out, by joining neighbours both across and down."""
    ids = {id for line in cells for id in line} - {NO_CELL}
    area, lettered = len(cells) * len(cells[0]), isinstance(rows[0], str)
    if min(len(cells), len(cells[0])) < 2 or area > 2 * len(ids):
        return False
    if lettered and "".join(rows) not in ascii_uppercase:
        return False
    if not lettered and area == len(ids):
        return True
    constraints_on = defaultdict(set)
    for number, constraint in enumerate(problem.constraints):
        if not ids <= (own := {x.id for x in scope(constraint.condition)}):
            for id in own:
                constraints_on[id].add(number)
    for lines in cells, zip(*cells, strict=True):
        pairs = [pair for line in lines for pair in pairwise(line) if NO_CELL not in pair]
        joined = sum(bool(constraints_on[a] & constraints_on[b]) for a, b in pairs)
        if joined <= 0.75 * len(pairs):
            return False
    return True


def _regions(problem: Problem, cells: list[list[int]]) -> list[list[int]] | None:
    """The all-differents that are neither rows nor columns, such as the boxes of a Sudoku."""
    place = {id: (r, c) for r, line in enumerate(cells) for c, id in enumerate(line)}
    regions = []
    for constraint in problem.constraints:
        if type(constraint.condition) is AllDifferent:
            ids = [x.id for x in constraint.condition.operands if isinstance(x, Variable)]
            spots = {place[id] for id in ids if id in place}
            bent = all(len({spot[axis] for spot in spots}) > 1 for axis in (0, 1))
            joined = all(spots & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)} for r, c in spots)
            if bent and joined:
                regions.append(spots)
    # Extra units, such as a killer's cages, overlap the boxes: keep the first that do not overlap.
    size = max(map(len, regions), default=0)
    owner: dict[tuple[int, int], int] = {}
    for number, spots in enumerate(regions):
        if len(spots) == size and spots.isdisjoint(owner):
            owner.update(dict.fromkeys(spots, number))
    if not owner:
        return None
    return [[owner.get((r, c), -1) for c in range(len(line))] for r, line in enumerate(cells)]
