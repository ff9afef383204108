"""Asking the declared model about puzzles. It is prepared once, and the givens are assumptions."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cspkit.backends.base import FREE
from cspkit.backends.registry import is_complete
from cspkit.budget import Stats
from cspkit.errors import LimitReached, Unsupported
from cspkit.files import FilePath
from cspkit.model.domains import Codes
from cspkit.model.solution import codes_of
from cspkit.puzzles.sudoku.batch import Batch, Grids, clashing
from cspkit.puzzles.sudoku.declaration import declare
from cspkit.puzzles.sudoku.puzzle import Grid, Puzzle, clash, puzzle_at, square
from cspkit.puzzles.sudoku.rules import Rules
from cspkit.solving.batches import BatchSolver
from cspkit.solving.options import Options

EVERY = 2**62  # a limit on solutions that is never reached
FEW = 100  # puzzles

Made = TypeVar("Made")


@dataclass(frozen=True)
class Search:
    """How to search. The deadline is in `time.time()`, which other processes can read too."""

    backend: Any = "auto"
    seed: int | None = None
    deadline: float = math.inf
    time_each: float = math.inf
    progress: Callable[[Stats], None] | None = None
    workers: int = 1
    executor: Any = None
    checkpoint: FilePath | None = None  # for counting the solutions of one puzzle

    @classmethod
    def within(cls, time_limit: float | None = None, **settings: Any) -> "Search":
        """A search whose time starts now."""
        shared = {key: settings[key] for key in ("seed", "workers", "executor") if key in settings}
        Options(time_limit=time_limit, **shared)  # which checks them
        if time_limit is not None:
            settings["deadline"] = time.time() + time_limit
        return cls(**settings)

    def solver(self, rules: Rules) -> BatchSolver:
        return _prepared(rules, self.backend, self.progress)

    def team(self, rules: Rules) -> BatchSolver:
        """A solver that shares one long search among the workers."""
        return _prepared(rules, self.backend, self.progress, self.workers, self.executor)

    @property
    def parallel(self) -> bool:
        return self.workers > 1 or self.executor is not None

    def map(self, work: Callable[..., Made], items: Iterable[Any]) -> Iterator[Made]:
        """`work(item, search=...)` for each item in order, shared among the workers."""
        if not self.parallel:
            return map(partial(work, search=self), items)
        from cspkit.solving.parallel.workers import ordered_map, stop_if_dismissed

        theirs = replace(self, progress=stop_if_dismissed, workers=1, executor=None)
        here, there = partial(work, search=self), partial(work, search=theirs)
        return ordered_map(there, items, self.workers, self.executor, if_single=here)

    def remaining(self) -> float | None:
        left = min(self.deadline - time.time(), self.time_each)
        return None if left == math.inf else max(left, 0.0)

    def check(self) -> None:
        """For long work outside a solver: raise `LimitReached` once time is up."""
        if time.time() >= self.deadline:
            raise LimitReached
        if self.progress is not None:
            self.progress(Stats())


@lru_cache(maxsize=4)
def _prepared(
    rules: Rules,
    backend: Any,
    progress: Callable[[Stats], None] | None,
    workers: int = 1,
    executor: Any = None,
) -> BatchSolver:
    return BatchSolver(
        declare(rules), backend=backend, progress=progress, workers=workers, executor=executor
    )


@dataclass(frozen=True)
class Answer:
    """What `solve` found. It is true when it holds a solution."""

    puzzle: Puzzle
    solutions: list[Grid]  # one, or none
    unique: bool | None  # None if a limit left it unproved
    complete: bool
    stats: Stats = field(repr=False)

    def __bool__(self) -> bool:
        return bool(self.solutions)

    @property
    def status(self) -> str:
        return "sat" if self else "unsat" if self.complete else "unknown"

    @property
    def clash(self) -> str | None:
        """Two givens that rule each other out, in words, if there are any."""
        return clash(self.puzzle)


@dataclass
class Outcomes:
    """An entry for each puzzle of a batch. Unless it is complete, its count is a lower bound."""

    batch: Batch
    counts: Codes
    firsts: Grids
    complete: NDArray[np.bool_]
    nodes: Codes
    seconds: NDArray[np.float64]  # puzzles solved in one call share its time equally
    backend: str = ""
    limit: str | None = None  # what cut a search short, if that was not the time limit

    @classmethod
    def unknown(cls, batch: Batch) -> "Outcomes":
        counts, nodes = np.zeros((2, len(batch)), dtype=np.int64)
        complete, seconds = np.zeros(len(batch), dtype=bool), np.zeros(len(batch))
        return cls(batch, counts, np.zeros_like(batch.cells), complete, nodes, seconds)

    def note_effort(self, row: int, stats: Stats) -> None:
        self.nodes[row] += stats.nodes
        self.seconds[row] += stats.seconds
        self.backend = stats.backend or self.backend

    def note_limit(self, cut: LimitReached) -> None:
        self.limit = self.limit if cut.timed_out else cut.reason

    def answer(self, row: int) -> Answer:
        count, complete = int(self.counts[row]), bool(self.complete[row])
        stats = Stats(self.backend, int(self.nodes[row]), solutions=count)
        stats.seconds = float(self.seconds[row])
        solutions = [square(self.firsts[row], self.batch.rules)] if count else []
        return Answer(
            puzzle_at(self.batch, row), solutions, uniqueness(count, complete), complete, stats
        )


def uniqueness(count: int, complete: bool) -> bool | None:
    return count == 1 if complete or count > 1 else None


def as_givens(grids: Grids) -> Codes:
    """Grids as `BatchSolver.solve_each` takes them. A value from 1 to 36 is its own code."""
    return np.where(grids == 0, np.int64(FREE), grids)


def solve_batches(batches: Iterable[Batch], limit: int, search: Search) -> Iterator[Outcomes]:
    """`solve_batch` for each, in order. Puzzles that may be slow go to the workers singly."""

    def shares(batch: Batch) -> Iterable[Batch]:
        slow = batch.rules.size > 9 or (limit == EVERY and len(batch) <= FEW)
        return map(batch.part, range(len(batch))) if slow and search.parallel else [batch]

    return search.map(partial(solve_batch, limit=limit), chain.from_iterable(map(shares, batches)))


def solve_batch(batch: Batch, limit: int, search: Search) -> Outcomes:
    """Count each puzzle's solutions up to `limit`: 2 settles uniqueness, and `EVERY` counts."""
    outcomes = Outcomes.unknown(batch)
    if _suits_one_call(batch, limit, search):
        solver = search.solver(batch.rules)
        counts, firsts, nodes = solver.solve_each(as_givens(batch.cells), limit, search.remaining())
        done = slice(len(counts))
        outcomes.counts[done], outcomes.firsts[done], outcomes.nodes[done] = counts, firsts, nodes
        outcomes.complete[done], outcomes.backend = True, solver.stats.backend
        outcomes.seconds[done] = solver.stats.seconds / max(len(counts), 1)
        return outcomes
    outcomes.complete = clashing(batch.rules, batch.cells)
    for row in np.flatnonzero(~outcomes.complete).tolist():
        if search.remaining() == 0:
            break
        (_count if limit == EVERY else _solve)(outcomes, row, search)
    return outcomes


def _suits_one_call(batch: Batch, limit: int, search: Search) -> bool:
    """One call is the fastest way, but it forgets what it knew of the puzzle that it is cut in."""
    quick = batch.rules.size <= 9 and not batch.rules.cages and len(batch) > 1
    return (
        quick
        and search.remaining() != 0
        and is_complete(search.backend)
        and search.seed is None
        and search.time_each == math.inf
        and (limit != EVERY or search.deadline == math.inf)
    )


def assumptions(solver: BatchSolver, cells: NDArray[np.uint8]) -> dict[Any, int]:
    variables = solver.problem.variables
    return {variables[cell]: value for cell, value in enumerate(cells.tolist()) if value}


def _count(outcomes: Outcomes, row: int, search: Search) -> None:
    solver = search.team(outcomes.batch.rules)
    assume = assumptions(solver, outcomes.batch.cells[row])
    try:
        count = solver.count(
            assume=assume,
            time_limit=search.remaining(),
            seed=search.seed,
            checkpoint=search.checkpoint,
        )
        outcomes.counts[row], outcomes.complete[row] = count, True
    except LimitReached as cut:
        outcomes.counts[row] = cut.count
        outcomes.note_limit(cut)
    outcomes.note_effort(row, solver.stats)


def _solve(outcomes: Outcomes, row: int, search: Search) -> None:
    try:
        for _ in list_solutions(outcomes, row, search, limit=2):
            pass
    except Unsupported:  # local search can find a solution, but not prove it the only one
        solver = search.solver(outcomes.batch.rules)
        assume = assumptions(solver, outcomes.batch.cells[row])
        if result := solver.solve(assume=assume, time_limit=search.remaining(), seed=search.seed):
            outcomes.counts[row], outcomes.firsts[row] = 1, codes_of(result)
        outcomes.note_effort(row, solver.stats)


def list_solutions(
    outcomes: Outcomes, row: int, search: Search, limit: int | None = None
) -> Iterator[Grids]:
    """One puzzle's solutions, checked, a few at a time. Its entry in `outcomes` is kept true."""
    batch = outcomes.batch
    if (clashes := bool(clash(puzzle_at(batch, row)))) or search.remaining() == 0:
        outcomes.complete[row] = clashes
        return
    solver, givens = (search.solver if limit else search.team)(batch.rules), batch.cells[row]
    assume = assumptions(solver, givens)
    found = islice(
        solver.solutions(assume=assume, time_limit=search.remaining(), seed=search.seed), limit
    )
    going = True
    while going:
        # The first ones come singly, as they may be slow; later ones are checked many at once.
        wanted, listed = min(1 + int(outcomes.counts[row]) // 8, 256), []
        try:
            for solution in islice(found, wanted):
                listed.append(codes_of(solution))
            going = len(listed) == wanted
            outcomes.complete[row] = not going
        except LimitReached as cut:
            going = False
            outcomes.note_limit(cut)
        if listed:
            codes = np.array(listed)
            solver.check(codes, as_givens(givens))
            if not outcomes.counts[row]:
                outcomes.firsts[row] = codes[0]
            outcomes.counts[row] += len(codes)
            yield codes.astype(np.uint8)
    del found  # which ends the search, and stops its clock
    outcomes.note_effort(row, solver.stats)
