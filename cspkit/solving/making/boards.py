"""`make_board`: simulated annealing over boards, for puzzles whose clues are the board itself.

A board's score is how much of its answer is not forced, as in cspuz's generator. Unlike there, the
function that changes a board is told which parts those are, so it can mend just that place.
"""

import math
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached, ModelError, NoPuzzle
from cspkit.model.display import counted
from cspkit.model.model import Model, freeze
from cspkit.model.solution import Solution
from cspkit.solving.making.places import Places
from cspkit.solving.options import Options, whole
from cspkit.solving.solver import Solver

Board = TypeVar("Board")

HEAT = 1  # a board whose score is this much worse is taken one time in e


@dataclass(frozen=True)
class Tried(Generic[Board]):
    """A board that has a solution. It is a puzzle if nothing is `undecided`."""

    board: Board
    solution: Solution  # any one
    on: Any
    undecided: Mapping[Any, Sequence[Any]]  # by key or index in `on`: the values in its solutions

    @property
    def answer(self) -> Any:
        """The solution's values, in the shape of `on`."""
        return self.solution[self.on]


def make_board(
    build: Callable[[Board], Model | tuple[Model, Any]],
    start: Callable[[Random], Board | None],
    change: Callable[[Tried[Board], Random], Board | None],
    *,
    penalty: Callable[[Board], float] = lambda board: 0,
    steps: int = 10_000,
    stall: int = 200,
    patience: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Stats], None] | None = None,
) -> Tried[Board]:
    """A board whose model has exactly one solution. It may raise `NoPuzzle` or `LimitReached`.

    `build` gives a board's model, or that and the variables of its answer. `start` draws a first
    board, and is called again after `stall` steps without a better one. `change` gives a new board
    that is like the one it is handed. Either may give None, to pass.
    """
    options = Options(time_limit=time_limit, seed=seed, progress=progress)
    whole("steps", steps, 1), whole("stall", stall, 1), whole("patience", patience)
    budget = Budget(options.time_limit, options.progress)
    random = Random(secrets.randbits(64) if seed is None else str(seed))
    held: Tried[Board] | None = None
    score = best = math.inf
    improved, step = 0, 0
    least: int | None = None  # undecided variables, on any board

    def outcome(boards: int) -> str:
        if least is None:
            return f"none of {boards:,} boards had a solution"
        left = f"the best left {counted(least, 'variable')} undecided"
        return f"none of {boards:,} boards had exactly one solution, and {left}"

    try:
        for step in range(steps):
            budget.check()
            if step - improved > stall:
                held, score, best = None, math.inf, math.inf
            with budget.in_force():
                board = start(random) if held is None else change(held, random)
                tried = None if board is None else _tried(board, build(board), patience, budget)
            if tried is None:
                continue
            if not tried.undecided:
                return tried
            least = min(len(tried.undecided), least or len(tried.undecided))
            doubt = sum(len(values) - 1 for values in tried.undecided.values())
            latest = doubt + penalty(tried.board)
            if latest <= score + HEAT * random.expovariate(1):
                held, score = tried, latest
                budget.stats.details.update(boards=step + 1, undecided=len(tried.undecided))
                if score < best:
                    best, improved = score, step
    except LimitReached as cut:
        cut.reason += f" ({outcome(step)})" * (step > stall)
        raise
    raise NoPuzzle(outcome(steps))


def _tried(board: Board, built: Any, patience: int | None, budget: Budget) -> Tried[Board] | None:
    """None if it has no solution, or if `patience` does not suffice to tell what is forced."""
    model, on = built if isinstance(built, tuple) and len(built) == 2 else (built, None)
    if not isinstance(model, Model):
        raise ModelError(f"build must return a model, or a model and its answer, not {built!r}")
    on = {x.name: x for x in model.variables} if on is None else on
    places = Places(freeze(model), on)
    try:
        solver = Solver(model, backend="native", time_limit=budget.time_left())
        forced = solver.forced(places.expressions, patience=patience)
    except LimitReached as cut:
        if cut.timed_out:
            raise
        return None
    if forced.solution is None:
        return None
    values = zip(places.keys, forced[places.expressions], strict=True)
    return Tried(board, forced.solution, on, {key: each for key, each in values if each[1:]})
