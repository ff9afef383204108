"""Models made only of overlapping all-differents, which get a quick search on bit masks first.

What that search gives up goes to the general one, which is not even prepared until then.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cspkit.backends.base import FREE, Answers, Backend, Query, Settings
from cspkit.backends.flat.form import Distinct, Flat, Linear
from cspkit.backends.metering import metered
from cspkit.backends.native.components import components
from cspkit.budget import Budget
from cspkit.engine.clock import Clock
from cspkit.errors import LimitReached, Unsupported
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem

MOST_CELLS, MOST_VALUES, MOST_UNITS = 1024, 64, 192
PATIENCE = 100_000  # failures in a row, times the number of cells
MANY = 1000  # solutions, after which a count looks for independent parts
ENDLESS = 2**62


class Permutations(Backend):
    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        budget: Budget,
        flat: Flat,
        general: Callable[[Budget], Backend],
    ) -> None:
        """Raises `Unsupported` unless each variable is in an all-different of every value."""
        super().__init__(problem, settings, budget)
        if not 0 < problem.size <= MOST_CELLS or flat.contradiction:
            raise Unsupported("has too many variables for masks, or nothing to search")
        advice = problem.weights or problem.phases or problem.restarts
        if advice or problem.objective is not None or settings.tuning.get("learning"):
            raise Unsupported("is told how to search")
        self.general, self.domains = general, flat.domains[: problem.size]
        self.groups, constants = _groups(flat, problem.size)
        domains = [*self.domains, *((value,) for value in constants)]
        origin = min(domain[0] for domain in domains)
        values = max(domain[-1] for domain in domains) + 1 - origin
        units = [group for group in self.groups if len(group) == values]
        if len(domains) > MOST_CELLS or values > MOST_VALUES or len(units) > MOST_UNITS:
            raise Unsupported("is too large for masks")
        if not set().union(*units).issuperset(range(problem.size)):
            raise Unsupported("has a variable that is in no permutation")

        from cspkit.engine.permutations.board import Board
        from cspkit.engine.permutations.layout import Layout
        from cspkit.engine.permutations.search import Search

        board = Board(Layout(len(domains), values, self.groups, range(problem.size, len(domains))))
        for cell, domain in enumerate(domains):
            for value in range(values) if len(domain) < values else ():
                if origin + value not in domain:
                    board.remove(cell, value)
        self.search = Search(board, origin, Clock(budget.check), PATIENCE // board.cells)

    def takes(self, query: Query) -> bool:
        """It has one way to search, and tells solutions apart by every variable."""
        whole = query.on is None or len(set(query.on)) == self.problem.size
        return whole and query.seed is None and not query.hint

    def solutions(self, query: Query, budget: Budget) -> Answers:
        search, meter = self.search, metered(self.search.clock, budget)
        self._begin(query, budget)
        while True:
            with meter:
                if not search.advance():
                    break
            yield search.solution(self.problem.size)
        for part in self._left(query, budget):
            yield from self.general(budget).solutions(part, budget)

    def count(self, query: Query, budget: Budget) -> int:
        search, stats = self.search, budget.stats
        self._begin(query, budget)
        with metered(search.clock, budget):
            search.count(MANY)
            # The general search counts independent parts apart, and multiplies.
            if search.found == MANY and len(components(search.undecided(), self.groups)) == 1:
                search.count(ENDLESS)
        total = search.found
        for part in self._left(query, budget):
            stats.solutions = 0
            try:
                stats.solutions = self.general(budget).count(part, budget)
            finally:
                stats.solutions = total = total + stats.solutions
        return int(total)

    def batch(self, givens: Codes, limit: int, budget: Budget) -> tuple[Codes, Codes, Codes]:
        from cspkit.engine.permutations.search import GIVEN_UP, SETTLED

        results = np.zeros((len(givens), 3 + self.problem.size), dtype=np.int64)
        ended, counts, nodes, firsts = *results.T[:3], results[:, 3:]
        with suppress(LimitReached):
            with metered(self.search.clock, budget):
                self.search.solve_each(givens, FREE, min(limit, ENDLESS), results)
            if len(hard := np.flatnonzero(ended == GIVEN_UP)):
                answers = self.general(budget).batch(givens[hard], limit, budget)
                hard = hard[: len(answers[0])]
                ended[hard], counts[hard], firsts[hard] = SETTLED, answers[0], answers[1]
                nodes[hard] += answers[2]
        done = slice(np.append(ended != SETTLED, True).argmax())
        return counts[done], firsts[done], nodes[done]

    def _begin(self, query: Query, budget: Budget) -> None:
        budget.stats.details["method"] = "masks"
        self.search.begin()
        for id, code in query.assume.items():
            self.search.assume(id, code)
        for id, codes in query.forbid.items():
            for code in codes:
                self.search.forbid(id, code)

    def _left(self, query: Query, budget: Budget) -> Iterator[Query]:
        """Queries that share out the solutions which the search has not come to."""
        if self.search.waiting:
            budget.stats.details["method"] = "masks, then propagators"
            if not self.search.found:
                yield query
        while self.search.waiting and self.search.found:
            budget.check()
            left = self.search.hand_over()
            forbid = {
                id: set(values).difference(left[id]) for id, values in enumerate(self.domains)
            }
            yield replace(query, assume={}, forbid=forbid)


def _groups(flat: Flat, size: int) -> tuple[list[list[int]], list[int]]:
    """The cells of each constraint, and the constants that are the cells from `size` on."""
    groups: list[list[int]] = []
    constants: dict[int, int] = {}

    def cell(variable: int, offset: int) -> int:
        if variable < size and offset == 0:
            return variable
        if (values := flat.domains[variable])[0] < values[-1]:
            raise Unsupported("has an all-different of expressions")
        return constants.setdefault(values[0] + offset, size + len(constants))

    for each in flat.primitives:
        match each:
            case Distinct(variables, offsets, strength=None):
                groups.append(list(map(cell, variables, offsets)))
            case Linear([one, other], [1, -1] | [-1, 1], "!=", 0, literal=None):
                groups.append([cell(one, 0), cell(other, 0)])
            case _:
                raise Unsupported("has more than all-differents")
        if len(set(groups[-1])) < len(groups[-1]):
            raise Unsupported("has a constant twice in an all-different")
    return groups, list(constants)
