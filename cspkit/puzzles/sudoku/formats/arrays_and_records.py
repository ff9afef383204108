"""Puzzles that arrive as data: matrices, flat vectors, NumPy arrays and JSON records."""

import math
from collections.abc import Iterator, Mapping, Sized
from numbers import Real
from typing import Any

import numpy as np

from cspkit.errors import InputError
from cspkit.puzzles.sudoku.formats.batching import Entry
from cspkit.puzzles.sudoku.formats.cells import values_of, words_of
from cspkit.puzzles.sudoku.formats.notation import from_fields
from cspkit.puzzles.sudoku.rules import MAX_SIZE

GRID_FIELDS = ("puzzle", "givens", "grid", "board")


def entries_in(document: Any, line: int) -> Iterator[Entry]:
    """The puzzles of a JSON document: one, or a list of them."""
    several = isinstance(document, list) and bool(document) and _is_puzzle(document[0])
    for item in document if several else [document]:
        yield entry_of(item)._replace(line=line)


def _is_puzzle(item: Any) -> bool:
    if isinstance(item, list) and item and isinstance(item[0], list):
        return True
    return isinstance(item, dict) or (isinstance(item, list | str) and len(item) > MAX_SIZE)


def entry_of(given: Any) -> Entry:
    if not isinstance(given, Mapping):
        cells, symbols = _values(given)
        return Entry(cells, symbols=symbols)
    record = {str(key).lower(): value for key, value in given.items()}
    field = next((name for name in GRID_FIELDS if record.get(name) is not None), None)
    if field is None:
        raise InputError('a record needs its cells in a field named "puzzle" or "givens"')
    cells, symbols = _values(record[field])
    return Entry(cells, 0, str(record.get("name") or ""), from_fields(record), symbols)


def _values(grid: Any) -> tuple[bytes, str]:
    if hasattr(grid, "__array__"):
        grid = np.asarray(grid)
        grid = grid.tolist() if grid.size <= MAX_SIZE**2 else range(grid.size)
    if isinstance(grid, str):
        grid = "".join(words_of(grid))
    if not isinstance(grid, Sized) or isinstance(grid, Mapping | set | bytes):
        raise InputError("give a Sudoku as text, a matrix or a flat list of its cells")
    size = math.isqrt(len(grid))
    if not 0 < size <= MAX_SIZE:
        raise InputError(f"a Sudoku has 1 to {MAX_SIZE} rows, and as many columns")
    items = list(grid)  # type: ignore[call-overload]
    if all(_is_row(item) for item in items):
        size = len(items)
        rows = ["".join(words_of(row)) if isinstance(row, str) else row for row in items]
        for number, row in enumerate(rows, 1):
            if len(row) != size:
                raise InputError(f"row {number} has {len(row)} cells, in a grid of {size} rows")
        if size > MAX_SIZE:
            raise InputError(f"the grid has {size} rows, and the limit is {MAX_SIZE}")
        items = [cell for row in rows for cell in row]
    elif size * size != len(items):
        raise InputError(f"{len(items)} cells do not make a square grid; 9×9 has 81")
    return values_of([_token(item) for item in items], size)


def _is_row(item: Any) -> bool:
    return len(item) > 2 if isinstance(item, str) else isinstance(item, Sized)


def _token(cell: Any) -> str:
    if cell is None or (isinstance(cell, Real) and (cell == 0 or cell != cell)):  # NaN is a blank
        return "."
    return str(cell).strip()
