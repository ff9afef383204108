"""Many small questions about one model in one call, for the puzzle tools."""

from cspkit.backends.base import FREE
from cspkit.errors import LimitReached, WrongAnswer
from cspkit.model.check import are_solutions
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.solving.solver import Solver


class BatchSolver(Solver):
    @property
    def problem(self) -> Problem:
        return self._prepared.satisfy

    def solve_each(
        self, givens: Codes, limit: int, time_limit: float | None = None
    ) -> tuple[Codes, Codes, Codes]:
        """`Backend.batch`, with the first solutions checked."""
        with self._clock(time_limit) as budget:
            try:
                with self._prepared.chooser.lend(self.problem, budget) as backend:
                    counts, firsts, nodes = backend.batch(givens, limit, budget)
            except LimitReached:
                return givens[:0, 0], givens[:0], givens[:0, 0]
            self.check(firsts[counts > 0], givens[: len(counts)][counts > 0])
        return counts, firsts, nodes

    def check(self, solutions: Codes, givens: Codes) -> None:
        """Each row must be a solution, and keep its row of givens."""
        kept = ((givens == solutions) | (givens == FREE)).all()
        if not (kept and are_solutions(self.problem, solutions).all()):
            raise WrongAnswer(f"the {self.stats.backend} backend broke a constraint or a given")
