"""The functions that users call. Each takes a puzzle in any form that `parse` does."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cspkit.errors import InputError, LimitReached
from cspkit.files import FilePath, replacing
from cspkit.model.model import Model
from cspkit.puzzles.sudoku.batch_solving import (
    EVERY,
    Answer,
    Outcomes,
    Search,
    list_solutions,
    solve_batch,
    solve_batches,
)
from cspkit.puzzles.sudoku.declaration import declare_with_givens
from cspkit.puzzles.sudoku.formats.arrays_and_records import entry_of
from cspkit.puzzles.sudoku.formats.batching import Entry, batched
from cspkit.puzzles.sudoku.formats.notation import KEYWORDS
from cspkit.puzzles.sudoku.formats.printer import Printer, format_for
from cspkit.puzzles.sudoku.formats.reading import read_batches, stream_batches
from cspkit.puzzles.sudoku.generating import Order, any_seed, generated
from cspkit.puzzles.sudoku.human.walkthrough import Explanation, solve_and_explain
from cspkit.puzzles.sudoku.puzzle import Grid, Puzzle, batch_of, puzzle_at, puzzles_in, square
from cspkit.puzzles.sudoku.rules import Rules
from cspkit.puzzles.sudoku.shuffling import generator, shuffled


def parse(puzzle: Any, **rules: Any) -> Puzzle:
    """One puzzle, from text, a matrix, a flat vector, a NumPy array or a JSON record.

    The keywords are those of `Rules`, such as `box=(2, 3)` or `diagonal=True`.
    """
    if isinstance(puzzle, Puzzle) and not rules:
        return puzzle
    if isinstance(puzzle, str):
        if len(puzzle) < 256 and Path(puzzle).suffix[1:].isalpha() and os.path.isfile(puzzle):
            raise InputError("is the name of a file; use `read`, or give it as a `Path`", puzzle)
        batches = stream_batches(io.StringIO(puzzle.lstrip("\ufeff"), newline=None), rules)
    elif isinstance(puzzle, os.PathLike):
        batches = read_batches(puzzle, rules)
    else:
        batches = batched([_entry(puzzle)], rules)
    first = next(batches)
    if len(first) > 1 or next(batches, None):
        raise InputError("this holds more than one puzzle; use `read` or `solve_many`")
    return puzzle_at(first, 0)


def _entry(puzzle: Any) -> Entry:
    if isinstance(puzzle, str):
        puzzle = parse(puzzle)
    if not isinstance(puzzle, Puzzle):
        return entry_of(puzzle)
    keywords = {key: getattr(puzzle.rules, key) for key in KEYWORDS}
    return Entry(bytes(puzzle.cells), name=puzzle.name, keywords=keywords)


def read(path: FilePath, **rules: Any) -> Iterator[Puzzle]:
    """The puzzles in a file, lazily."""
    for batch in read_batches(path, rules):
        yield from puzzles_in(batch)


def model(puzzle: Any, **rules: Any) -> Model:
    """The puzzle as a `csp.Model`, whose variables are the array `model["grid"]`."""
    return declare_with_givens(parse(puzzle, **rules))


def solve(
    puzzle: Any,
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    seed: int | None = None,
    **rules: Any,
) -> Answer:
    """One solution, if there is one, and whether it is the only one."""
    search = Search.within(time_limit, backend=backend, seed=seed)
    return solve_batch(batch_of(parse(puzzle, **rules)), 2, search).answer(0)


def solve_many(
    puzzles: FilePath | Iterable[Any],
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    seed: int | None = None,
    workers: int = 1,
    executor: Any = None,
    **rules: Any,
) -> Iterator[Answer]:
    """`solve` for each puzzle of a file or an iterable, lazily, and much faster than a loop."""
    search = Search.within(
        time_limit, backend=backend, seed=seed, workers=workers, executor=executor
    )
    if isinstance(puzzles, str | os.PathLike):
        batches = read_batches(puzzles, rules)
    else:
        batches = batched(map(_entry, puzzles), rules)
    for outcomes in solve_batches(batches, 2, search):
        yield from map(outcomes.answer, range(len(outcomes.batch)))


def solutions(
    puzzle: Any,
    limit: int | None = None,
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    seed: int | None = None,
    workers: int = 1,
    executor: Any = None,
    **rules: Any,
) -> list[Grid]:
    """All the solutions, or the first `limit`. Raises `csp.LimitReached` if time runs out."""
    search = Search.within(
        time_limit, backend=backend, seed=seed, workers=workers, executor=executor
    )
    outcomes = Outcomes.unknown(batch_of(parse(puzzle, **rules)))
    parts = list_solutions(outcomes, 0, search, limit)
    found = [square(cells, outcomes.batch.rules) for part in parts for cells in part]
    if not outcomes.complete[0]:
        raise LimitReached(outcomes.limit, len(found), found)
    return found


def count(
    puzzle: Any,
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int = 1,
    executor: Any = None,
    checkpoint: FilePath | None = None,
    **rules: Any,
) -> int:
    """Exactly how many solutions. Raises `csp.LimitReached` if time runs out."""
    search = Search.within(
        time_limit, backend=backend, workers=workers, executor=executor, checkpoint=checkpoint
    )
    outcomes = solve_batch(batch_of(parse(puzzle, **rules)), EVERY, search)
    if not outcomes.complete[0]:
        raise LimitReached(outcomes.limit, int(outcomes.counts[0]))
    return int(outcomes.counts[0])


def explain(puzzle: Any, *, time_limit: float | None = None, **rules: Any) -> Explanation:
    """A person's way to the solution. Raises `csp.LimitReached` if time runs out."""
    search = Search.within(time_limit)
    outcomes, explanation = solve_and_explain(batch_of(parse(puzzle, **rules)), search)
    if explanation is None:
        raise LimitReached(outcomes.limit)
    return explanation


def generate(
    number: int = 1,
    *,
    seed: int | None = None,
    symmetry: str = "none",
    difficulty: str | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int = 1,
    executor: Any = None,
    **rules: Any,
) -> list[Puzzle]:
    """New puzzles with one solution each. For one seed, a longer list starts as a shorter does."""
    order = Order(Rules(**rules), any_seed() if seed is None else seed, symmetry, difficulty)
    search = Search.within(time_limit, backend=backend, workers=workers, executor=executor)
    made: list[Puzzle] = []
    try:
        for outcomes in generated(order, number, search):
            made += puzzles_in(outcomes.batch)
    except LimitReached as cut:
        cut.count, cut.solutions = len(made), made
        raise
    return made


def shuffle(puzzle: Any, *, seed: int | None = None, **rules: Any) -> Puzzle:
    """An equivalent puzzle that looks different."""
    return puzzle_at(shuffled(batch_of(parse(puzzle, **rules)), generator(seed)), 0)


def render(puzzles: Any, format: str = "grid") -> str:
    """A puzzle, or a list of `Puzzle`s, as a `grid`, a `line`, `json`, `svg` or an HTML `sheet`."""
    _print(puzzles, Printer(stream := io.StringIO(), format))
    return stream.getvalue().removesuffix("\n")


def write(puzzles: Any, path: FilePath, format: str | None = None) -> None:
    """Save what `render` gives, or a .pdf or .png. The ending chooses, or else it is lines."""
    form = format_for(path, format) or "line"
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        _print(puzzles, Printer(stream, form, path=path))


def _print(puzzles: Any, printer: Printer) -> None:
    if isinstance(puzzles, Iterator):
        puzzles = list(puzzles)
    several = isinstance(puzzles, list | tuple) and all(
        isinstance(each, Puzzle | Mapping) for each in puzzles
    )
    for batch in batched(map(_entry, puzzles if several else [puzzles]), {}):
        printer.add(replace(batch, symbols=""))
    printer.finish()
