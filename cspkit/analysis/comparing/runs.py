"""One backend's part in a comparison: asking it the question, and keeping what it said."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from cspkit.backends.registry import is_complete
from cspkit.budget import Stats
from cspkit.errors import LimitReached, Unsupported, WrongAnswer
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.model.solution import codes_of
from cspkit.solving.solver import Solver

MAX_KEPT = 10**7  # values, over all the solutions that one run lists


@dataclass(frozen=True)
class Row:
    """What one backend, or one labelled setting, answered and what that took."""

    label: str
    status: str  # a result's, or `unsupported`, or `wrong` if its answer broke a constraint
    complete: bool = False  # did it finish the question?
    count: int | None = None  # if it was counting; a lower bound unless complete
    objective: Any = None
    note: str = ""  # why it was unsupported or wrong
    stats: Stats = field(default_factory=Stats)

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


def run(problem: Problem, label: str, question: str, keywords: Mapping[str, Any]) -> Attempt:
    solver = Solver(problem, **keywords)
    found: list[Codes] = []
    try:
        if question == "one":
            row = _solve(solver, label, found)
        elif not is_complete(keywords.get("backend", "auto")):
            row = _solve(Solver(replace(problem, objective=None), **keywords), label, found)
            row = replace(row, complete=row.status == "unsat")
        else:
            room = MAX_KEPT // max(problem.size, 10) if question == "all" else None
            row = _enumerate(solver, label, found, room)
    except Unsupported as refusal:
        row = Row(label, "unsupported", note=str(refusal), stats=solver.stats)
    except WrongAnswer as fault:
        row = Row(label, "wrong", note=str(fault), stats=solver.stats)
    return Attempt(row, np.array(found, dtype=np.int64).reshape(len(found), problem.size), solver)


def _solve(solver: Solver, label: str, found: list[Codes]) -> Row:
    result = solver.solve()
    if result:
        found.append(codes_of(result))
    return Row(label, result.status, result.complete, None, result.objective, stats=result.stats)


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
