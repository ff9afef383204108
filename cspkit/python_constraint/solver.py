"""The solver class that python-constraint's `Problem` calls."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, Unpack

import constraint as library

from cspkit.budget import Stats
from cspkit.errors import LimitReached, Unsupported
from cspkit.python_constraint.translate import Translation
from cspkit.solving.options import Keywords, Options
from cspkit.solving.solver import Solver

Assignment = dict[Any, Any]


class CspkitSolver(library.Solver):
    """Solves a python-constraint `Problem` with cspkit. The keywords are those of `csp.solve`.

    A search that `time_limit` cuts short raises `csp.LimitReached`. `stats` is the last call's.
    """

    def __init__(self, **keywords: Unpack[Keywords]) -> None:
        Options.of(keywords)  # a wrong keyword is reported here, where it was written
        self._keywords = keywords
        self.stats = Stats()

    def getSolution(self, domains: Any, constraints: Any, vconstraints: Any) -> Any:
        _, solutions = self._solutions(domains, constraints, vconstraints, every=False)
        return next(solutions, None)

    def getSolutions(self, domains: Any, constraints: Any, vconstraints: Any) -> list[Assignment]:
        found: list[Assignment] = []
        try:
            _, solutions = self._solutions(domains, constraints, vconstraints, every=True)
            found.extend(solutions)
        except LimitReached as cut:
            cut.count, cut.solutions = len(found), found
            raise
        return found

    def getSolutionIter(
        self, domains: Any, constraints: Any, vconstraints: Any
    ) -> Iterator[Assignment]:
        translation, solutions = self._solutions(domains, constraints, vconstraints, every=True)
        # Between solutions the caller may tighten a bound that one of their functions reads.
        yield from filter(translation.still_holds, solutions)

    def _solutions(
        self, domains: Any, constraints: Any, vconstraints: Any, every: bool
    ) -> tuple[Translation, Iterator[Assignment]]:
        # `getSolutionsOrderedList()` makes its tuples in the order of a solution's keys.
        theirs = library.OptimizedBacktrackingSolver()  # type: ignore[no-untyped-call]
        order = theirs.getSortedVariables(domains, vconstraints)
        domains = {name: domains[name] for name in order}
        try:
            translation = Translation(domains, constraints, arithmetic=True)
            return translation, self._started(translation, every)
        except Unsupported:  # Python's integers have no limit, and the engine's have
            translation = Translation(domains, constraints, arithmetic=False)
            return translation, self._started(translation, every)

    def _started(self, translation: Translation, every: bool) -> Iterator[Assignment]:
        """The solutions, with the search far enough along that any refusal has been raised."""
        if self._keywords.get("seed") is None:  # a seed asks for an order of its own
            translation.prefer_last_values()
        solver = Solver(translation.model, **self._keywords)
        try:
            if every:
                rest = solver.solutions()
                return translation.assignments(chain(list(islice(rest, 1)), rest))
            result = solver.solve()
        finally:
            self.stats = solver.stats
        if not result.complete:
            raise LimitReached
        return translation.assignments([result] if result else [])
