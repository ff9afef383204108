"""Saying where several things are on a grid, briefly: r2c5 is in row 2 and column 5."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

from cspkit.model.display import listing
from cspkit.puzzles.pencil.grid import Cell, Grid, Pair

LEAST_RUN = 3  # cells, for only the ends to be named
WAYS = {(-1, 0): "up", (1, 0): "down", (0, -1): "left", (0, 1): "right"}
SIDES = {(-1, 0): "above", (1, 0): "below", (0, -1): "left of", (0, 1): "right of"}


def named(cell: Cell) -> str:
    return f"r{cell[0] + 1}c{cell[1] + 1}"


def cells_in_words(cells: Iterable[Cell], last: str = "and") -> str:
    """In reading order, with a straight run as its two ends, such as r1c1–r1c4."""
    left, parts = set(cells), []
    for r, c in sorted(left):
        runs: list[list[Cell]] = [[], []]
        for down, run in enumerate(runs):
            while (cell := (r + len(run) * down, c + len(run) * (1 - down))) in left:
                run.append(cell)
        if run := max(runs, key=len):
            run = run if len(run) >= LEAST_RUN else run[:1]
            parts.append("–".join(map(named, sorted({run[0], run[-1]}))))
            left.difference_update(run)
    return listing(parts, None, last)


def area_in_words(grid: Grid, cells: Sequence[Cell]) -> str:
    """Cells that go together, as one phrase: a line, a rectangle by its corners, or roughly."""
    rows, columns = (range(min(each), max(each) + 1) for each in zip(*cells, strict=True))
    if len(cells) == 1:
        return named(cells[0])
    if sorted(cells) in grid.lines:
        return f"row {rows[0] + 1}" if len(rows) == 1 else f"column {columns[0] + 1}"
    if set(cells) == set(product(rows, columns)):
        return f"{named(min(cells))}–{named(max(cells))}"
    if len(cells) <= LEAST_RUN:
        return " & ".join(map(named, sorted(cells)))
    middle = min(cells, key=lambda u: sum(abs(u[0] - v[0]) + abs(u[1] - v[1]) for v in cells))
    return f"round {named(middle)}"


def _by_way(pairs: Sequence[Pair], words: dict[Cell, str], joint: str, last: str) -> str:
    """Each pair as the way from its first cell. Ways that have the same cells go together."""
    cells, ways = defaultdict(list), defaultdict(list)
    for (r, c), (y, x) in pairs:
        cells[(y > r) - (y < r), (x > c) - (x < c)].append((r, c))
    for way, word in words.items():
        if way in cells:
            ways[cells_in_words(cells[way], last)].append(word)
    parts = (f"{listing(each, None, last)}{joint} {where}" for where, each in ways.items())
    return f", {last} ".join(parts)


def _turned(pairs: Iterable[Pair], may_lead: Callable[[Cell], bool]) -> list[Pair]:
    """With a cell first that is in them all, if there is one, and else the upper or left."""
    listed = [(u, v) if may_lead(u) else (v, u) for u, v in map(sorted, pairs)]
    for cell in filter(may_lead, listed[0]):
        if all(cell in pair for pair in listed):
            return [(u, v) if u == cell else (v, u) for u, v in listed]
    return listed


def links_in_words(pairs: Iterable[Pair], last: str = "and") -> str:
    """Lines between the centres of cells, each by a cell that it leaves."""
    return _by_way(_turned(pairs, bool), WAYS, " from", last)


def sides_in_words(grid: Grid, pairs: Iterable[Pair], last: str = "and") -> str:
    """The sides that part these pairs, of which one cell may be outside."""
    turned = _turned(pairs, grid.__contains__)
    if len(turned) == len(SIDES) and len({cell for cell, _ in turned}) == 1:
        return f"on {'every' if last == 'and' else 'any'} side of {named(turned[0][0])}"
    return _by_way(turned, SIDES, "", last)


def places_at(grid: Grid, places: Sequence[Any]) -> str:
    """For places of any kinds."""
    cells = [place for place in places if not isinstance(place[0], tuple)]
    pairs = [grid.parted.get(place, place) for place in places if isinstance(place[0], tuple)]
    parts = [f"in {cells_in_words(cells)}"] if cells else []
    if sides := [pair for pair in pairs if pair not in places]:
        parts.append(sides_in_words(grid, sides))
    parts += [f"between {named(u)} and {named(v)}" for u, v in pairs if (u, v) in places]
    return ", and ".join(parts)


def conjunction(value: int) -> str:
    """For a list of places that get something, or that get nothing."""
    return "and" if value else "or"
