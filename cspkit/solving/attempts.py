"""How `auto` gives local search a brief attempt at one solution of a large model.

Where the model's structure suits it, the attempt comes first. Otherwise it interrupts the complete
search once that has proved hard, so that an easy model loses nothing and a hard one little. Both
that moment and the attempt's length are counts of work, so a seed keeps its answer.
"""

from collections.abc import Callable
from contextlib import suppress

from cspkit.backends.base import Backend, Query
from cspkit.backends.registry import AUTOMATIC, backend_named
from cspkit.budget import Budget
from cspkit.errors import LimitReached, Unsupported
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.solving.choosing import Chooser

LARGE = 1000  # variables
LARGE_DESPITE_ADVICE = 10_000  # with `prefer` or `branch_on`, which an attempt ignores
HARD = 10  # failures for each variable and constraint: about the cost of preparing an attempt


class Settled(Exception):
    """An attempt has found a solution, or that there is none."""

    def __init__(self, codes: Codes | None) -> None:
        self.codes = codes


def first_solution(
    chooser: Chooser,
    problem: Problem,
    query: Query,
    budget: Budget,
    search: Callable[[], Codes | None],
) -> Codes | None:
    """What the complete `search` finds, unless an attempt settles the question first."""
    options = chooser.options
    least = LARGE_DESPITE_ADVICE if problem.weights or problem.branch_first else LARGE
    told_how = options.backend != "auto" or options.settings.explicit or problem.directed
    if told_how or problem.size < least:
        return search()
    kinds = [kind for kind in map(backend_named, AUTOMATIC) if not kind.complete]
    early = [kind for kind in kinds if kind.suits(problem)]
    late = [kind for kind in kinds if kind not in early]
    hard = HARD * (problem.size + len(problem.constraints))

    def attempt_if_hard() -> None:
        while late and budget.stats.failures >= hard:
            _attempt(chooser, late.pop(0), problem, query, budget)

    try:
        for kind in early:
            _attempt(chooser, kind, problem, query, budget)
        budget.on_check = attempt_if_hard
        codes = search()
        attempt_if_hard()  # so that the answer does not depend on when the last check came
        return codes
    except Settled as settled:
        return settled.codes
    finally:
        budget.on_check = None


def _attempt(
    chooser: Chooser, kind: type[Backend], problem: Problem, query: Query, budget: Budget
) -> None:
    """Raise `Settled`, or else leave no trace in the stats but the time."""
    stats, before = budget.stats, dict(vars(budget.stats))
    stats.details = {}
    try:
        with suppress(Unsupported), chooser.lend_briefly(kind, problem, budget) as backend:
            raise Settled(backend.first(query, budget))
    except LimitReached:
        if "gave_up" not in stats.details:
            raise
    vars(stats).update(before, seconds=stats.seconds)
