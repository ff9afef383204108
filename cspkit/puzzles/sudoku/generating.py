"""Making puzzles: fill a grid at random, then dig out cells while one solution remains.

Many grids are worked side by side, so that each round is one call into the engine. Every attempt
has its own random numbers and asks only how many solutions a grid has, so what it makes does not
depend on its neighbours, nor on the order in which the backend searches.
"""

import math
import secrets
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
from numpy.random import Generator

from cspkit.errors import InputError, LimitReached
from cspkit.model.domains import Codes
from cspkit.puzzles.sudoku.batch import Batch, Grids
from cspkit.puzzles.sudoku.batch_solving import Outcomes, Search, as_givens, assumptions
from cspkit.puzzles.sudoku.full_grids import full_grid
from cspkit.puzzles.sudoku.human.walkthrough import LEVELS, grade_within, level_of
from cspkit.puzzles.sudoku.puzzle import Puzzle
from cspkit.puzzles.sudoku.rules import Rules
from cspkit.puzzles.sudoku.shuffling import generator
from cspkit.solving.making.places import SYMMETRIES

SMALL = 10  # up to this size, a search on any set of givens is quick
SIDE_BY_SIDE = 256
MAX_ATTEMPTS = 1000  # at one small puzzle of a chosen difficulty
MAX_LARGE_ATTEMPTS = 20


@dataclass(frozen=True)
class Order:
    """What to make."""

    rules: Rules
    seed: int
    symmetry: str = "none"
    difficulty: str | None = None

    def __post_init__(self) -> None:
        if self.symmetry not in SYMMETRIES:
            raise InputError(f"symmetry must be one of {', '.join(SYMMETRIES)}")
        if self.difficulty not in (None, *LEVELS):
            raise InputError(f"difficulty must be one of {', '.join(LEVELS)}")


def any_seed() -> int:
    return secrets.randbelow(10**12)


def generated(order: Order, number: int, search: Search) -> Iterator[Outcomes]:
    """The puzzles in their order, a few at a time, with their solutions."""
    return search.map(partial(_generate_chunk, order), _chunks(order, number))


def _chunks(order: Order, number: int) -> Iterator[range]:
    """The puzzles' numbers, in shares that each take well under a second."""
    step = SIDE_BY_SIDE if order.rules.size <= 9 and order.rules.classic else 16
    step = 1 if order.rules.size > SMALL else 8 if order.difficulty else step
    return (range(start, min(start + step, number)) for start in range(0, number, step))


def _generate_chunk(order: Order, numbers: range, search: Search) -> Outcomes:
    """The puzzles with these numbers, each solved afresh to prove it unique."""
    rules = order.rules
    made = (_make_small if rules.size <= SMALL else _make_large)(order, numbers, search)
    if len(made) < len(numbers):
        size = f"{rules.size}×{rules.size}"
        raise LimitReached(f"gave up on {order.difficulty} {size} puzzles")
    batch = Batch(rules, np.array([made[number] for number in numbers]), [""] * len(numbers))
    outcomes = Outcomes.unknown(batch)
    outcomes.counts, firsts, outcomes.nodes = _ask(rules, batch.cells, search)
    assert (outcomes.counts == 1).all()
    stats = search.solver(rules).stats
    outcomes.firsts[:], outcomes.complete[:], outcomes.backend = firsts, True, stats.backend
    outcomes.seconds[:] = stats.seconds / len(batch)
    return outcomes


def _ask(rules: Rules, grids: Grids, search: Search) -> tuple[Codes, Codes, Codes]:
    """Has each grid no solution, one, or more?"""
    answers = search.solver(rules).solve_each(as_givens(grids), 2, search.remaining())
    if len(answers[0]) < len(grids):
        raise LimitReached
    return answers


def _orbits(order: Order) -> Codes:
    """The sets of cells that are dug together, a row each; a small set repeats its cells."""
    size = order.rules.size
    cells, move = np.arange(size * size), SYMMETRIES[order.symmetry]
    moved = (move(*divmod(cell, size), size - 1, size - 1) for cell in range(size * size))
    image = np.array([row * size + column for row, column in moved])
    orbits = np.stack([cells, image, image[image], image[image[image]]], axis=1)
    return np.asarray(orbits[orbits.min(axis=1) == cells])


def _make_small(order: Order, numbers: range, search: Search) -> dict[int, Grids]:
    """Each number gets its earliest attempt that comes out at the right level."""
    made: dict[int, Grids] = {}
    attempts = range(1)
    while attempts and (wanted := [number for number in numbers if number not in made]):
        tries = list(product(wanted, attempts))
        dug = _dig(order, [generator(order.seed, *each) for each in tries], search)
        for (number, _), (full, holes) in zip(tries, dug, strict=True):
            if number not in made and (cells := _to_level(order, full, holes, search)) is not None:
                made[number] = cells
        attempts = range(attempts.stop, min(attempts.stop + 1 + attempts.stop // 4, MAX_ATTEMPTS))
    return made


def _dig(order: Order, randoms: list[Generator], search: Search) -> list[tuple[Grids, Codes]]:
    """For each attempt, a full grid and the holes that were dug in it, in order."""
    rules, orbits = order.rules, _orbits(order)
    full = _fill(rules, randoms, search)
    plans = orbits[np.array([random.random(len(orbits)).argsort() for random in randoms])]
    grids, rows = full.copy(), np.arange(len(full))[:, None]
    dug = np.zeros(plans.shape[:2], dtype=bool)
    for turn in range(len(orbits)):
        trial = grids.copy()
        trial[rows, plans[:, turn]] = 0
        dug[:, turn] = unique = _ask(rules, trial, search)[0] == 1
        grids[unique] = trial[unique]
    return [(grid, plan[taken]) for grid, plan, taken in zip(full, plans, dug, strict=True)]


def _fill(rules: Rules, randoms: list[Generator], search: Search) -> Grids:
    """Visit the cells in random order, and give each a random value that leaves a solution."""
    size, number = rules.size, len(randoms)
    visits = np.array([random.random(size * size).argsort() for random in randoms])
    liking = np.array([1 + random.random((size * size, size + 1)) for random in randoms])
    liking[:, :, 0] = 0
    grids = np.zeros((number, size * size), dtype=np.uint8)
    placed, rows = np.zeros(number, dtype=np.int64), np.arange(number)
    while len(rows):
        cells, trial = visits[rows, placed[rows]], grids[rows]
        liking[rows[:, None], cells[:, None], trial * rules.peers[cells]] = 0
        values = liking[rows, cells].argmax(axis=1)
        if not values.all():
            raise InputError("no grid satisfies these rules")
        trial[np.arange(len(rows)), cells] = values
        counts, firsts, _ = _ask(rules, trial, search)
        liking[rows, cells, values] = 0
        grids[rows[counts > 1]] = trial[counts > 1]
        grids[rows[counts == 1]] = firsts[counts == 1]
        placed[rows] += counts > 0
        rows = rows[counts != 1]
    return grids


def _without(full: Grids, holes: Codes) -> Grids:
    cells = full.copy()
    cells[holes] = 0
    return cells


def _grade(order: Order, cells: Grids, search: Search) -> float:
    ceiling = LEVELS[order.difficulty] if order.difficulty else math.inf
    return grade_within(Puzzle(tuple(cells.tolist()), order.rules), ceiling, search.check)


def _to_level(order: Order, full: Grids, holes: Codes, search: Search) -> Grids | None:
    """The puzzle, with its last holes filled if it is too hard; or None if that is too easy."""
    if order.difficulty is None:
        return _without(full, holes)
    ceiling, depth = LEVELS[order.difficulty], len(holes)

    def grade_at(depth: int) -> float:
        return _grade(order, _without(full, holes[:depth]), search)

    while (grade := grade_at(depth)) > ceiling:
        depth -= 1
    return _without(full, holes[:depth]) if level_of(grade) == order.difficulty else None


def _make_large(order: Order, numbers: range, search: Search) -> dict[int, Grids]:
    made: dict[int, Grids] = {}
    for number, attempt in product(numbers, range(MAX_LARGE_ATTEMPTS)):
        if number not in made:
            cells = _large(order, generator(order.seed, number, attempt), search)
            made |= {} if cells is None else {number: cells}
    return made


def _large(order: Order, random: Generator, search: Search) -> Grids | None:
    """Proving a sparse large grid unique can take hours, so dig only what inference puts back.

    For a chosen level, go back to where it became too hard, if it did, and dig on until it is met.
    """
    rules, orbits = order.rules, _orbits(order)
    full, plan = full_grid(rules, random, search), orbits[random.random(len(orbits)).argsort()]
    solver = replace(search, backend="native").solver(rules)

    def is_beyond_inference(holes: Codes) -> bool:
        assume = assumptions(solver, _without(full, holes))
        left = solver.propagate(assume=assume, time_limit=search.remaining())
        return any(len(codes) > 1 for codes in left._codes or ())

    # Digging never makes a puzzle easier, so the first hole too many can be bisected for.
    def most(holes: Codes, too_many: Callable[[Codes], bool]) -> int:
        return bisect_left(range(len(holes)), True, key=lambda last: too_many(holes[: last + 1]))

    dug = np.arange(len(plan)) < most(plan, is_beyond_inference)
    for turn in np.flatnonzero(~dug):
        dug[turn] = True
        dug[turn] = not is_beyond_inference(plan[dug])
    if order.difficulty is None:
        return _without(full, plan[dug])
    ceiling, plan = LEVELS[order.difficulty], np.concatenate([plan[dug], plan[~dug]])
    depth = most(
        plan[: dug.sum()], lambda holes: _grade(order, _without(full, holes), search) > ceiling
    )
    cells = _without(full, plan[:depth])
    grade = _grade(order, cells, search)
    for orbit in plan[depth:]:
        if level_of(grade) == order.difficulty:
            break
        if _ask(rules, (trial := _without(cells, orbit))[None, :], search)[0][0] == 1:
            if (harder := _grade(order, trial, search)) <= ceiling:
                cells, grade = trial, harder
    return cells if level_of(grade) == order.difficulty else None
