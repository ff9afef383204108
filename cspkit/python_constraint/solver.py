"""The solver class that python-constraint's `Problem` calls."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from time import perf_counter
from typing import Any, Unpack

import constraint as library

from cspkit.budget import Stats
from cspkit.errors import LimitReached, Unsupported
from cspkit.python_constraint.direct import DirectSearch, in_the_library_s_order
from cspkit.python_constraint.filters import ENDLESS
from cspkit.python_constraint.function_reading import may_change
from cspkit.python_constraint.translate import Translation
from cspkit.solving.options import Keywords, Options
from cspkit.solving.solver import Solver

Assignment = dict[Any, Any]
ALL = -1  # as a number of solutions


class CspkitSolver(library.Solver):
    """Solves a python-constraint `Problem` with cspkit. The keywords are those of `csp.solve`.

    A search that `time_limit` cuts short raises `csp.LimitReached`. `stats` is the last call's.
    """

    def __init__(self, **keywords: Unpack[Keywords]) -> None:
        if keywords:
            Options.of(keywords)  # a wrong keyword is reported here, where it was written
        self._keywords, limit = keywords, keywords.get("time_limit")
        self._limit = ENDLESS if limit is None else float(limit)
        self._direct = len(keywords) == ("time_limit" in keywords)  # the rest are the engine's
        self._last: Stats | DirectSearch | None = None
        self._seconds = 0.0

    @property
    def stats(self) -> Stats:
        last = self._last
        if not isinstance(last, DirectSearch):
            return last or Stats()
        return Stats(
            "direct", last.nodes, last.failures, solutions=last.solutions, seconds=self._seconds
        )

    def getSolution(self, domains: Any, constraints: Any, vconstraints: Any) -> Any:
        found = self._listed(domains, constraints, vconstraints, [], False)
        return found[0] if found else None

    def getSolutions(self, domains: Any, constraints: Any, vconstraints: Any) -> list[Assignment]:
        found: list[Assignment] = []
        try:
            return self._listed(domains, constraints, vconstraints, found, True)
        except LimitReached as cut:
            cut.count, cut.solutions = len(found), found
            raise

    def _listed(
        self, domains: Any, constraints: Any, vconstraints: Any, found: list[Any], every: bool
    ) -> list[Assignment]:
        started = perf_counter()
        deadline = started + self._limit
        if self._direct:
            self._last = search = DirectSearch(domains, constraints, vconstraints, every, deadline)
            try:
                if search.run(found, ALL if every else 1):
                    return found
            finally:
                self._seconds = perf_counter() - started
            rest = search.not_given(self._by_engine(search.domains, constraints, every, deadline))
        else:
            rest = self._by_engine(_ordered(domains, vconstraints), constraints, every, deadline)
        found.extend(rest if every else islice(rest, 1))
        return found

    def getSolutionIter(
        self, domains: Any, constraints: Any, vconstraints: Any
    ) -> Iterator[Assignment]:
        # Between solutions the caller may tighten a bound that one of their functions reads.
        tests = [
            (each._func, names)
            for each, names in constraints
            if type(each) is library.FunctionConstraint and may_change(each._func)
        ]
        solutions = self._one_by_one(domains, constraints, vconstraints)
        return filter(partial(_passes, tests), solutions) if tests else solutions

    def _one_by_one(
        self, domains: Any, constraints: Any, vconstraints: Any
    ) -> Iterator[Assignment]:
        started = perf_counter()
        deadline = started + self._limit
        if not self._direct:
            yield from self._by_engine(_ordered(domains, vconstraints), constraints, True, deadline)
            return
        self._last = search = DirectSearch(domains, constraints, vconstraints, True, deadline)
        found: list[Assignment] = []
        try:
            while search.run(found, 1):
                if not found:
                    return
                yield found.pop()
        finally:
            self._seconds = perf_counter() - started
        yield from search.not_given(self._by_engine(search.domains, constraints, True, deadline))

    def _by_engine(
        self, domains: Any, constraints: Any, every: bool, deadline: float
    ) -> Iterator[Assignment]:
        try:
            return self._begun(Translation(domains, constraints, arithmetic=True), every, deadline)
        except Unsupported:  # Python's integers have no limit, and the engine's have
            return self._begun(Translation(domains, constraints, arithmetic=False), every, deadline)

    def _begun(
        self, translation: Translation, every: bool, deadline: float
    ) -> Iterator[Assignment]:
        """The solutions, with the search far enough along that any refusal has been raised."""
        keywords = self._keywords.copy()
        if keywords.get("seed") is None:  # a seed asks for an order of its own
            translation.prefer_last_values()
        if deadline != ENDLESS:
            keywords["time_limit"] = max(0, deadline - perf_counter())
        solver = Solver(translation.model, **keywords)
        try:
            if every:
                rest = solver.solutions()
                return translation.assignments(chain(list(islice(rest, 1)), rest))
            result = solver.solve()
        finally:
            self._last = solver.stats
        if not result.complete:
            raise LimitReached
        return translation.assignments([result] if result else [])


def _ordered(domains: Any, vconstraints: Any) -> dict[Any, Any]:
    return {name: domains[name] for name in in_the_library_s_order(domains, vconstraints)}


def _passes(tests: list[Any], solution: Assignment) -> bool:
    for test, names in tests:  # noqa: SIM110 (a loop compiles to less than a generator)
        if not test(*[solution[name] for name in names]):
            return False
    return True
