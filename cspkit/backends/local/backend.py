"""The `local` backend. It finds solutions fast, and can seldom prove that there is none.

`auto` imports this module on every solve to ask `suits`, so the search is imported only when used.
"""

from contextlib import closing

import numpy as np

from cspkit.backends.base import Answers, Backend, Query, Settings
from cspkit.budget import Budget
from cspkit.errors import Unsupported
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.domains import LARGEST, Codes
from cspkit.model.problem import Problem

LARGE = 1000  # variables in a permutation, from which `auto` prefers local search


class Local(Backend):
    name = "local"
    complete, races = False, True
    keywords = ("neighbourhood", "tabu", "max_iterations", "log")

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        from cspkit.backends.local.rules import Lowered
        from cspkit.backends.local.search import Tuning
        from cspkit.engine.clock import Clock

        super().__init__(problem, settings, budget)
        self._tuning = Tuning(**settings.tuning)
        blocks = [block for block in problem.blocks if block.size]
        for block in blocks:
            ends = (block.domain.low, block.domain.high) if block.domain.direct else ()
            if max([block.domain.size, *map(abs, ends)]) > LARGEST:
                raise Unsupported(f"cannot take {block.name}: its values pass 62 bits")
        empty = any(block.domain.size == 0 for block in blocks)
        self._lowered = None if empty else Lowered(problem, Clock(budget.check), budget)

    @classmethod
    def suits(cls, problem: Problem, exhaustive: bool) -> bool:
        """One large permutation, and at most two more all-differents that leave it room.

        There is room when a constraint's offsets rise or fall in steps of one, as a
        diagonal's do: then about half of its slots, or more, stay empty.
        """
        if exhaustive or problem.size < LARGE or not 0 < len(problem.constraints) <= 3:
            return False
        permutations = 0
        for constraint in problem.constraints:
            condition = constraint.condition
            packed = condition.packed if type(condition) is AllDifferent else None
            if packed is None or not packed.size == packed.domain.size == problem.size:
                return False
            if not packed.domain.direct or not (np.diff(packed.ids) == 1).all():
                return False
            if packed.offsets is None:
                permutations += 1
            elif not _is_diagonal(packed.offsets):
                return False
        return permutations == 1

    def solutions(self, query: Query, budget: Budget) -> Answers:
        raise Unsupported("the local backend finds one solution, and cannot list or count them")

    def first(self, query: Query, budget: Budget) -> Codes | None:
        with closing(self.improvements(query, budget)) as found:
            return next(found, None)

    def improvements(self, query: Query, budget: Budget) -> Answers:
        from cspkit.backends.local.search import Search

        if self._lowered is not None:
            yield from Search(self.problem, self._lowered, self._tuning, query, budget).run()


def _is_diagonal(offsets: Codes) -> bool:
    step = offsets[1] - offsets[0]
    return bool(abs(step) == 1 and (np.diff(offsets) == step).all())
