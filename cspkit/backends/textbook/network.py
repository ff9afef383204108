"""A model as the textbook sees it: variables, relations on them, and arcs.

    relation  one constraint: some variables (its scope) and a test of their values
    arc       one variable of a relation, looking at the others for support
    check     one use of a relation's test

Each condition of the model is one relation, but for an all-different, which is one for each pair.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

from cspkit.backends.conjuncts import conjuncts
from cspkit.backends.own_constraints import prunes
from cspkit.budget import Budget
from cspkit.errors import ModelError, Unsupported
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.constraints.counting import Cardinality
from cspkit.model.constraints.different import AllDifferent, AllDifferentExcept, AllEqual
from cspkit.model.constraints.graphs import GraphConstraint
from cspkit.model.constraints.ordering import Circuit, Inverse, Ordered
from cspkit.model.constraints.scheduling import NoOverlap
from cspkit.model.display import shortened
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import And, Comparison, Expression, Variable
from cspkit.model.problem import Constraint, Problem
from cspkit.model.walk import bottom_up

MAX_VARIABLES = 100_000
MAX_VALUES = 1_000_000  # of one variable
MAX_PAIRS = 250_000  # from all the all-differents together
MAX_SPLIT = 200  # variables in a relation whose consequences, often one a pair, are listed

CONJUNCTIONS = AllDifferentExcept | AllEqual | Cardinality | Inverse | NoOverlap | Ordered


class Relation:
    """A condition on the variables of `scope`. It came from the model's `constraint`."""

    def __init__(self, condition: Expression, constraint: Constraint, network: Network) -> None:
        self.condition, self.constraint, self._network = condition, constraint, network
        self.scope = tuple(scope(condition))
        self.arcs = tuple(Arc(self, place) for place in range(len(self.scope)))

    @cached_property
    def parts(self) -> list[Expression]:
        """All that the condition is made of but its variables, each part after its operands."""
        return [part for part in bottom_up(self.condition) if not isinstance(part, Variable)]

    @cached_property
    def outcomes(self) -> dict[Any, Any]:
        """What `outcomes.py` has worked out about those parts."""
        return {}

    @cached_property
    def operand_values(self) -> list[dict[Any, Any]]:
        """If each operand is on one variable of its own: its value for each of that variable's."""
        operands = self.condition.operands
        if len(operands) != len(self.scope) or any(len(scope(each)) != 1 for each in operands):
            return []
        return [
            dict(zip(x.values, map(as_function(each, [x]), x.values), strict=True))
            for each, x in zip(operands, self.scope, strict=True)
        ]

    @cached_property
    def has_graph(self) -> bool:
        return any(isinstance(part, GraphConstraint) for part in self.parts)

    @cached_property
    def test(self) -> Callable[..., Any]:
        return as_function(self.condition, self.scope)

    def holds(self, values: Iterable[Any]) -> bool:
        """One check: do these values, in the order of the scope, satisfy the relation?"""
        self.count_check()
        return bool(self.test(*values))

    def count_check(self) -> None:
        budget = self._network.budget
        budget.stats.checks += 1
        budget.check()

    @cached_property
    def consequences(self) -> dict[Variable, list[Arc]]:
        """The arcs of narrower relations that follow from a wide one, by their variable."""
        arcs: dict[Variable, list[Arc]] = {}
        if 2 < len(self.scope) <= MAX_SPLIT:
            for condition in _implied(self.condition):
                self._network.budget.check()
                for arc in Relation(condition, self.constraint, self._network).arcs:
                    arcs.setdefault(arc.variable, []).append(arc)
        return arcs

    @cached_property
    def pruners(self) -> list[tuple[Expression, GlobalConstraint]]:
        """Each constraint in it that has a `prune`, after the part that it stands in."""
        parts = conjuncts(self.condition, lambda part: False)
        return [(part, node) for part in parts for node in bottom_up(part) if prunes(node)]

    @cached_property
    def name(self) -> str:
        whole = self.constraint
        if self.condition is whole.condition:
            return whole.name
        part = Constraint(self.condition, None, "", 0).name
        return part if whole.label is None else f"{whole.label}: {part}"

    @property
    def short_name(self) -> str:
        """For use inside a sentence."""
        return self.name if self.constraint.label is None else f"“{self.constraint.label}”"

    def __repr__(self) -> str:
        return self.name


class Arc:
    """The claim that each value of `variable` has support among the `others` of a relation."""

    def __init__(self, relation: Relation, place: int) -> None:
        self.relation, self._place = relation, place
        self.variable = relation.scope[place]

    @cached_property
    def others(self) -> tuple[Variable, ...]:
        return tuple(y for y in self.relation.scope if y is not self.variable)

    @property
    def other(self) -> Variable:
        """The far end of an arc between two variables."""
        if len(self.others) != 1:
            raise ModelError(f"{self.relation} is on more than two variables; use arc.others")
        return self.others[0]

    def allows(self, value: Any, *others: Any) -> bool:
        """One check: may `variable` take `value` while the `others` take theirs?"""
        return self.relation.holds((*others[: self._place], value, *others[self._place :]))

    @property
    def dependents(self) -> list[Arc]:
        """The arcs that may lose support when this one removes a value.

        Its own relation's arcs cannot, as a value with no support there gave none there either,
        unless that relation is revised in parts.
        """
        towards = self.relation._network.arcs_towards(self.variable)
        if self.relation.consequences or self.relation.pruners or self.relation.has_graph:
            return list(towards)
        return [arc for arc in towards if arc.relation is not self.relation]

    def __repr__(self) -> str:
        if len(self.others) == 1:
            return f"{self.variable.name} → {self.other.name}"
        name = self.relation.name
        return f"{self.variable} → ({shortened(name, 40)})"


class Network:
    """The relations of a problem, indexed by variable. Checks are charged to `budget`."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        _refuse_if_huge(problem)
        self.problem, self.budget = problem, budget
        self.variables = [problem.variables[id] for id in range(problem.size)]
        self.unary: list[Relation] = []  # with those on no variable at all
        self.relations: list[Relation] = []  # on two variables or more
        self.relations_on: dict[Variable, list[Relation]] = {x: [] for x in self.variables}
        self._towards: dict[Variable, list[Arc]] = {}
        for constraint in problem.constraints:
            for condition in _parts(constraint.condition):
                budget.check()
                self._add(Relation(condition, constraint, self))

    def _add(self, relation: Relation) -> None:
        if len(relation.scope) < 2:
            self.unary.append(relation)
            return
        self.relations.append(relation)
        for x in relation.scope:
            self.relations_on[x].append(relation)

    @property
    def arcs(self) -> list[Arc]:
        """Every arc, in the order in which the constraints were added."""
        return [arc for relation in self.relations for arc in relation.arcs]

    def arcs_among(self, variables: Container[Variable]) -> list[Arc]:
        """The arcs of the relations that are on these variables alone."""
        return [
            arc
            for relation in self.relations
            if all(y in variables for y in relation.scope)
            for arc in relation.arcs
        ]

    def arcs_towards(self, x: Variable) -> list[Arc]:
        """The arcs that look to `x` for support, the earliest variable's first."""
        if x not in self._towards:
            arcs = (arc for relation in self.relations_on[x] for arc in relation.arcs)
            self._towards[x] = sorted(
                (arc for arc in arcs if arc.variable is not x), key=lambda arc: arc.variable.id
            )
        return self._towards[x]


def _parts(condition: Expression) -> Iterator[Expression]:
    if type(condition) is AllDifferent and len(condition.operands) > 1:
        yield from (Comparison(a, "!=", b) for a, b in combinations(condition.operands, 2))
    else:
        yield condition


def _implied(condition: Expression) -> Iterator[Expression]:
    if isinstance(condition, Circuit):
        yield from _parts(AllDifferent(condition.operands))
        if not condition.optional:
            yield from (after != node for node, after in enumerate(condition.operands))
        return
    whole = condition.decompose() if isinstance(condition, CONJUNCTIONS) else condition
    if isinstance(whole, And):
        for part in whole.operands:
            yield from _parts(part)


def _refuse_if_huge(problem: Problem) -> None:
    if problem.size > MAX_VARIABLES:
        raise Unsupported(f"takes at most {MAX_VARIABLES:,} variables; use native")
    for block in problem.blocks:
        if block.size and block.domain.size > MAX_VALUES:
            raise Unsupported(f"lists every value, and {block.name} has over {MAX_VALUES:,}")
    pairs = 0
    for constraint in problem.constraints:
        if type(constraint.condition) is AllDifferent:
            operands: Sequence[Expression] = constraint.condition.operands
            pairs += len(operands) * (len(operands) - 1) // 2
            if pairs > MAX_PAIRS:
                raise Unsupported(
                    f"splits all-differents into pairs, and {constraint!r} takes it past "
                    f"{MAX_PAIRS:,} of them"
                )
