"""Saying where several things are on a grid, in as few words as will name them all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from cspkit.model.display import listing
from cspkit.puzzles.pencil.grid import Cell, Grid, Pair, in_words


def _numbered(noun: str, numbers: Iterable[int]) -> str:
    """Such as "columns 1 to 4 and 7", for numbers that are counted from 0."""
    listed, parts = sorted(numbers), list[Any]()
    for _, pairs in groupby(enumerate(listed), lambda pair: pair[1] - pair[0]):
        run = [number + 1 for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{noun}{'s' * (len(listed) > 1)} {listing(parts, None)}"


def cells_in_words(cells: Iterable[Cell]) -> str:
    """Each row with its columns. Rows that have the same columns go together."""
    columns, rows = defaultdict(list), defaultdict(list)
    for row, column in sorted(set(cells)):
        columns[row].append(column)
    for row, each in columns.items():
        rows[tuple(each)].append(row)
    return "; ".join(f"{_numbered('row', r)}, {_numbered('column', c)}" for c, r in rows.items())


def _by_way(cells: Mapping[str, Sequence[Cell]]) -> str:
    """Ways that have the same cells go together."""
    ways = defaultdict(list)
    for way, each in sorted(cells.items()):
        ways[cells_in_words(each)].append(way)
    return "; and ".join(f"{listing(each)} {words}" for words, each in ways.items())


def links_in_words(pairs: Iterable[Pair]) -> str:
    """Lines between the centres of cells, each by the cell that it leaves."""
    cells = defaultdict(list)
    for one, other in pairs:
        cells["to the right from" if one[0] == other[0] else "down from"].append(one)
    return _by_way(cells)


def sides_in_words(grid: Grid, pairs: Iterable[Pair]) -> str:
    """The sides that part these pairs, of which one cell may be outside."""
    cells = defaultdict(list)
    for one, other in map(sorted, pairs):
        before, after = ("left of", "right of") if one[0] == other[0] else ("above", "below")
        cells[after if one in grid else before].append(one if one in grid else other)
    return _by_way(cells)


def places_at(grid: Grid, places: Sequence[Any]) -> str:
    """For any kind of place."""
    if all(place in grid.cells for place in places):
        return f"in {cells_in_words(places)}"
    ends = ([in_words(cell) for cell in grid.cells_at(place)] for place in places)
    return "; ".join(f"between {' and '.join(each)}" for each in ends)
