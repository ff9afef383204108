"""The `local` backend. It finds solutions fast, and can seldom prove that there is none.

`auto` imports this module on every solve, so the search is imported only when used.
"""

from contextlib import closing

from cspkit.backends.base import Answers, Backend, Query, Settings
from cspkit.budget import Budget
from cspkit.errors import Unsupported
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.domains import LARGEST, Codes
from cspkit.model.problem import Problem

LARGE = 1000  # variables in an all-different, from which `auto` tries local search first


class Local(Backend):
    name = "local"
    complete, races = False, True
    keywords = ("neighbourhood", "tabu", "max_steps", "log")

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
        self._lowered = (
            None if empty else Lowered(problem, Clock(budget.check), budget, settings.brief)
        )

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        """Has it a large all-different, and few constraints beside the square of that one's size?

        Propagating it takes time for every pair of its variables, and repairing it does not.
        """
        every = problem.constraints
        sizes = [_size(each.condition) for each in every if type(each.condition) is AllDifferent]
        largest = max(sizes, default=0)
        return largest >= LARGE and len(every) <= largest**2 // LARGE

    def solutions(self, query: Query, budget: Budget) -> Answers:
        raise Unsupported("the local backend finds one solution, and cannot list or count them")

    def first(self, query: Query, budget: Budget) -> Codes | None:
        with closing(self.improvements(query, budget)) as found:
            return next(found, None)

    def improvements(self, query: Query, budget: Budget) -> Answers:
        from cspkit.backends.local.search import Search

        if self._lowered is not None:
            yield from Search(self.problem, self._lowered, self._tuning, query, budget).run()


def _size(constraint: AllDifferent) -> int:
    return len(constraint.operands) if constraint.packed is None else constraint.packed.size
