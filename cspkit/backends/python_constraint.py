"""The `python-constraint` backend: that library's forward-checking search, on our definitions.

Nothing here goes through the flat form, so it is a check on flattening too. A constraint becomes
one of the library's own where there is one, and otherwise a function that evaluates it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import constraint as python_constraint
import numpy as np

from cspkit.backends.base import Answers, Backend, Query, Settings
from cspkit.backends.conjuncts import conjuncts
from cspkit.budget import Budget
from cspkit.errors import Unsupported
from cspkit.model import expressions as nodes
from cspkit.model.constraints.different import AllDifferent, AllEqual
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import Constant, Expression, Kind, Variable
from cspkit.model.problem import Problem

library: Any = python_constraint  # it is only partly typed

# The library keeps each domain as a list, and has quadratic steps that cannot be stopped.
MAX_DOMAIN = 100_000
MAX_VALUES = 2_000_000
MAX_IN_SUM = 1000  # of terms, and of values for each

SUMS = {
    "==": library.ExactSumConstraint,
    "<=": library.MaxSumConstraint,
    ">=": library.MinSumConstraint,
}

NewConstraint = Callable[[], Any]  # the library's keep state, so each search makes its own


class PythonConstraint(Backend):
    name = "python-constraint"

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        super().__init__(problem, settings, budget)
        for block in problem.blocks:
            if block.size and block.domain.size > MAX_DOMAIN:
                raise Unsupported(f"cannot take {block.name}: it has over {MAX_DOMAIN:,} values")
        if sum(block.size * block.domain.size for block in problem.blocks) > MAX_VALUES:
            raise Unsupported(f"cannot take over {MAX_VALUES:,} values in all")
        self.built_in: list[tuple[NewConstraint, list[int]]] = []
        self.tests: list[tuple[Callable[..., Any], list[int]]] = []
        for constraint in problem.constraints:
            for part in conjuncts(constraint.condition, _is_better_in_pairs):
                budget.check()
                if (known := _built_in(part)) is not None:
                    self.built_in.append(known)
                else:
                    variables = scope(part)
                    self.tests.append((as_function(part, variables), [x.id for x in variables]))

    def solutions(self, query: Query, budget: Budget) -> Answers:
        domains, seen = self.problem.domains, set()
        for found in self._search(query, budget):
            if query.on is not None:
                if (key := tuple([found[id] for id in query.on])) in seen:
                    continue
                seen.add(key)
            yield np.array([d.code(found[id]) for id, d in enumerate(domains)], dtype=np.int64)
            if query.on is not None and not query.on:
                return

    def _search(self, query: Query, budget: Budget) -> Iterator[dict[int, Any]]:
        """What the library's `Problem` does, with the clock watched between the steps."""
        domains = {}
        for id in range(self.problem.size):
            budget.check()
            domains[id] = library.Domain(self._values(id, query))
        constraints = [(make(), ids) for make, ids in self.built_in]
        for function, ids in self.tests:
            budget.check()
            test = _watched(function, budget)
            if len(ids) > 1:
                constraints.append((library.FunctionConstraint(test), ids))
            elif ids:
                domains[ids[0]][:] = filter(test, domains[ids[0]])
            elif not test():
                return
        node = partial(_count_node, budget)
        by_variable: dict[int, list[Any]] = {id: [(node, [id])] for id in domains}
        for each in constraints:
            for id in each[1]:
                by_variable[id].append(each)
        for constraint, ids in constraints:
            budget.check()
            if all(domains[id] for id in ids):
                constraint.preProcess(ids, domains, constraints, by_variable)
        if all(domains.values()):
            solver = library.OptimizedBacktrackingSolver()
            yield from solver.getSolutionIter(domains, constraints, by_variable)

    def _values(self, id: int, query: Query) -> list[Any]:
        domain, banned = self.problem.domains[id], query.forbid.get(id, ())
        if id not in query.assume and not banned:
            return list(reversed(domain.values))  # the library tries the last value first
        codes = [query.assume[id]] if id in query.assume else reversed(domain.codes)
        return [domain.value(code) for code in codes if code not in banned]


def _count_node(budget: Budget, *arguments: Any) -> bool:
    """A constraint that always holds, which the library calls for each value that it tries."""
    budget.stats.nodes += 1
    budget.check()
    return True


def _watched(function: Callable[..., Any], budget: Budget) -> Callable[..., Any]:
    def test(*values: Any) -> Any:
        budget.stats.checks += 1
        budget.check()
        return function(*values)

    return test


def _is_better_in_pairs(node: Expression) -> bool:
    """An all-different that the library's own cannot stand for fails earlier as its `!=`."""
    return type(node) is AllDifferent and len(node.operands) > 2 and not _ids(node.operands)


def _ids(operands: Sequence[Expression]) -> list[int]:
    """Their ids, if the operands are two or more different variables."""
    ids = [operand.id for operand in operands if isinstance(operand, Variable)]
    return ids if len(set(ids)) == len(operands) > 1 else []


def _built_in(node: Expression) -> tuple[NewConstraint, list[int]] | None:
    relation = node.relation if isinstance(node, nodes.Comparison) else None
    if ids := _ids(node.operands):
        if type(node) is AllDifferent or relation == "!=":
            return library.AllDifferentConstraint, ids
        if type(node) is AllEqual or relation == "==":
            return library.AllEqualConstraint, ids
    if relation not in SUMS:
        return None
    total, bound = node.operands
    if not (isinstance(total, nodes.Sum) and _is_whole(bound)):
        return None
    weights, terms = [], []
    for term in total.operands:
        factors = term.operands if isinstance(term, nodes.Product) else ()
        scaled = len(factors) == 2 and _is_whole(factors[0])
        weights.append(factors[0].apply() if scaled else 1)
        terms.append(factors[1] if scaled else term)
    small = all(isinstance(x, Variable) and x.domain.size <= MAX_IN_SUM for x in terms)
    if small and len(terms) <= MAX_IN_SUM and (ids := _ids(terms)):
        return partial(SUMS[relation], bound.apply(), weights), ids
    return None


def _is_whole(node: Expression) -> bool:
    return isinstance(node, Constant) and node.kind is Kind.INTEGER
