"""One backend's part in a comparison: asking it the question, and keeping what it said."""

import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cspkit.backends.registry import is_complete
from cspkit.budget import Stats
from cspkit.errors import LimitReached, Unsupported, WrongAnswer
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.model.solution import codes_of
from cspkit.solving.solver import Solver

MAX_KEPT = 10**7  # values, over all the solutions that one run lists


# The statuses of a run that went wrong: its answer broke a constraint, its input was bad, it raised
# an exception or its process died, it did not stop at the time limit, or it used too much memory.
FAILURES = ("wrong", "error", "crashed", "killed", "memory")


class Moment(NamedTuple):
    """How an optimisation stood from this time on."""

    seconds: float
    objective: Any
    bound: Any
    maximize: bool


class History:
    """Moments, of which the last is replaced while they come within 1% of one another's time."""

    def __init__(self, started: float, tell: Callable[[Moment], None] | None = None) -> None:
        self.started, self.tell, self.moments = started, tell, list[Moment]()

    def add(self, objective: Any, bound: Any, maximize: bool) -> None:
        moments, now = self.moments, time.perf_counter() - self.started
        moment = Moment(now, objective, bound, maximize)
        if (objective, bound) == (moments[-1][1:3] if moments else (None, None)):
            return
        if len(moments) > 1 and now < 1.01 * moments[-2].seconds:
            moments[-1] = moment
        else:
            moments.append(moment)
            if self.tell is not None:
                self.tell(moment)


def cpu_seconds() -> float:
    """Of this process, and of the programs that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def is_better(one: Any, other: Any, maximize: bool) -> bool:
    """Floats, which some of MiniZinc's solvers give, may differ by rounding."""
    if float in (type(one), type(other)) and math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9):
        return False
    return bool(one > other if maximize else one < other)


@dataclass(frozen=True)
class Row:
    """What one backend, or one labelled setting, answered and what that took."""

    label: str
    status: str  # a result's, or `unsupported`, or one of FAILURES
    complete: bool = False  # did it finish the question?
    count: int | None = None  # if it was counting; a lower bound unless complete
    objective: Any = None
    note: str = ""  # why it was unsupported or failed, or a warning about its instance
    stats: Stats = field(default_factory=Stats)
    bound: Any = None
    history: Sequence[Moment] = ()
    read_seconds: float = 0.0  # in a process of its own, where it reads the instance for itself
    cpu_seconds: float | None = None

    def with_history(self, moments: Sequence[Moment]) -> "Row":
        """Its objective and bound are those of the last moment."""
        if not moments:
            return self
        _, objective, bound, _ = moments[-1]
        return replace(self, objective=objective, bound=bound, history=tuple(moments))

    @property
    def has_solution(self) -> bool:
        """A run that failed may have found some before that."""
        return self.status in ("sat", "optimal") or self.objective is not None

    @property
    def maximize(self) -> bool:
        return any(moment.maximize for moment in self.history[:1])

    @property
    def seconds(self) -> float:
        return self.read_seconds + self.stats.seconds

    @property
    def backend(self) -> str:
        return self.stats.backend

    @property
    def nodes(self) -> int:
        return self.stats.nodes

    @property
    def build_seconds(self) -> float:
        return self.stats.build_seconds

    @property
    def solve_seconds(self) -> float:
        return max(self.stats.seconds - self.stats.build_seconds, 0.0)


@dataclass(frozen=True)
class Attempt:
    """A row with its evidence."""

    row: Row
    found: Codes  # a row of codes for each solution that it gave
    solver: Solver


def run(
    problem: Problem,
    label: str,
    question: str,
    keywords: Mapping[str, Any],
    history: History | None = None,
) -> Attempt:
    if question != "one":
        problem = replace(problem, objective=None)
    solver, cpu = Solver(problem, **keywords), time.process_time()
    history = history or History(time.perf_counter())
    found: list[Codes] = []
    try:
        if question == "one":
            row = _solve(problem, solver, label, found, history)
        elif not is_complete(keywords.get("backend", "auto")):
            row = _solve(problem, solver, label, found, history)
            row = replace(row, complete=row.status == "unsat")
        else:
            room = MAX_KEPT // max(problem.size, 10) if question == "all" else None
            row = _enumerate(solver, label, found, room)
    except Unsupported as refusal:
        row = Row(label, "unsupported", note=str(refusal), stats=solver.stats)
    except WrongAnswer as fault:
        row = Row(label, "wrong", note=str(fault), stats=solver.stats)
    row = replace(row, cpu_seconds=time.process_time() - cpu)
    return Attempt(row, np.array(found, dtype=np.int64).reshape(len(found), problem.size), solver)


def _solve(
    problem: Problem, solver: Solver, label: str, found: list[Codes], history: History
) -> Row:
    maximize = bool(problem.objective and problem.objective.maximize)
    solver.on_standing = lambda stats: history.add(stats.objective, stats.bound, maximize)
    result = solver.solve()
    if result:
        found.append(codes_of(result))
    history.add(result.objective, result.bound, maximize)
    row = Row(label, result.status, result.complete, stats=result.stats)
    return row.with_history(history.moments)


def _enumerate(solver: Solver, label: str, found: list[Codes], room: int | None) -> Row:
    """Count the solutions or, given room for some, list them."""
    try:
        if room is None:
            count, complete = solver.count(), True
        else:
            found.extend(map(codes_of, islice(solver.solutions(), room + 1)))
            count, complete = len(found), len(found) <= room
    except LimitReached as cut:
        count, complete = cut.count, False
    status = "sat" if count else "unsat" if complete else "unknown"
    return Row(label, status, complete, count, stats=solver.stats)
