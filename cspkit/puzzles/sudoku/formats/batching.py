"""A puzzle as a reader finds it, and how such entries become batches with settled rules."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from cspkit.errors import InputError
from cspkit.puzzles.sudoku.batch import Batch, Grids, clashing
from cspkit.puzzles.sudoku.rules import Box, Rules, box_shapes, read_box

BATCH_CELLS = 1024 * 81  # enough to make NumPy's overhead vanish, and few enough to stay in cache


class Entry(NamedTuple):
    cells: bytes
    line: int = 0
    name: str = ""
    keywords: Mapping[str, Any] = {}  # of `Rules`
    symbols: str = ""


def batched(entries: Iterable[Entry], overrides: Mapping[str, Any]) -> Iterator[Batch]:
    """Runs of like entries. Those before a fault are given out before it is raised."""
    guessed: dict[int, Box] = {}
    run: list[Entry] = []
    kind, room = None, 0
    try:
        for entry in entries:
            if len(run) >= room or (len(entry.cells), entry.keywords, entry.symbols) != kind:
                full, run = run, []
                if full:
                    yield _batch(full, overrides, guessed)
                kind = (len(entry.cells), entry.keywords, entry.symbols)
                room = BATCH_CELLS // len(entry.cells) if len(entry.cells) <= 81 else 16
            run.append(entry)
    except InputError:
        if run:
            yield _batch(run, overrides, guessed)
        raise
    if run:
        yield _batch(run, overrides, guessed)


def _batch(run: list[Entry], overrides: Mapping[str, Any], guessed: dict[int, Box]) -> Batch:
    cells, lines, names, _, _ = zip(*run, strict=True)
    grids = np.frombuffer(b"".join(cells), dtype=np.uint8).reshape(len(run), -1)
    size, note = math.isqrt(grids.shape[1]), ""
    keywords = {**run[0].keywords, **overrides}
    try:
        if "box" not in keywords:
            if size not in guessed and "regions" not in keywords:
                guessed[size], note = _guess_box(grids, size)
            keywords["box"] = guessed.get(size, box_shapes(size)[0])
        height, width = read_box(keywords["box"])
        if height * width != size:
            raise InputError(f"the grid is {size}×{size}, so its boxes cannot be {height}x{width}")
        rules = Rules(**keywords)
    except InputError as error:
        raise InputError(error.message, line=lines[0]) from None
    return Batch(rules, grids, names, lines, run[0].symbols, note)


def _guess_box(grids: Grids, size: int) -> tuple[Box, str]:
    """The usual box, unless the givens fit only others; and a note if there was a choice."""
    shapes = box_shapes(size)
    if len(shapes) == 1 or shapes[0][0] == shapes[0][1]:
        return shapes[0], ""
    faults = [int(clashing(Rules(shape), grids).sum()) for shape in shapes]
    height, width = chosen = shapes[faults.index(min(faults))]
    if chosen == shapes[0] and faults.count(min(faults)) == 1:
        return chosen, ""
    others = " or ".join(f"--box {box[0]}x{box[1]}" for box in shapes if box != chosen)
    return chosen, f"taking boxes of {height} rows by {width} columns; otherwise give {others}"
