"""How an optimisation stands: the best solution so far, and the bound that none can pass."""

import math
from collections.abc import Callable
from typing import Any

from cspkit.budget import Stats
from cspkit.model.bounds import bounds
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution


def plain_bound(problem: Problem) -> Any:
    """The bound that the objective's form gives, or None."""
    assert problem.objective is not None
    low, high = bounds(problem.objective.expression)
    bound = high if problem.objective.maximize else low
    return None if bound in (math.inf, -math.inf) else bound + 0  # True becomes 1


class Standing:
    """It keeps `stats.objective` and `stats.bound`, between which the optimum lies."""

    def __init__(
        self, problem: Problem, stats: Stats, on_change: Callable[[Stats], None] | None = None
    ) -> None:
        assert problem.objective is not None
        self.problem, self.goal, self.stats = problem, problem.objective, stats
        self.best: Codes | None = None
        self._finished, self._changed = False, on_change or (lambda stats: None)

    @property
    def settled(self) -> bool:
        """Is the best known to be the optimum, or is it known that there is no solution?"""
        return self._finished or (
            self.best is not None and self.stats.objective == self.stats.bound
        )

    def offer(self, codes: Codes) -> bool:
        """Keep the solution if it is the best so far, and say whether it was."""
        value = Solution(self.problem, codes)[self.goal.expression]
        if value is None or not (self.best is None or self._beats(value, self.stats.objective)):
            return False
        self.best, self.stats.objective = codes, value
        self._changed(self.stats)
        return True

    def tighten(self, bound: Any) -> None:
        """Hear that no solution yet to be offered beats this. The best so far may."""
        stats = self.stats
        if self.best is not None and self._beats(stats.objective, bound):
            bound = stats.objective
        if stats.bound is None or self._beats(stats.bound, bound):
            stats.bound = bound
            self._changed(stats)

    def finish(self) -> None:
        """The search has ended, so the best is the optimum, or else there is no solution."""
        self._finished, self.stats.bound = True, self.stats.objective

    def _beats(self, one: Any, other: Any) -> bool:
        return bool(one > other if self.goal.maximize else one < other)
