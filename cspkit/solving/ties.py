"""Giving expressions variables of their own, so that a query can say what their values are."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from cspkit.backends.base import Literals, Query
from cspkit.engine.store import EQUAL
from cspkit.model.bounds import bounds, may_be_undefined
from cspkit.model.constraints.base import has_global
from cspkit.model.expressions import Comparison, Constant, Expression, Kind, Variable, is_condition
from cspkit.model.problem import Constraint, Problem

Fact = tuple[Expression, Hashable]  # an expression and its value

WIDEST = 2**16  # values of one tie
REMEMBERED = 20_000  # expressions that have been assumed once


class Ties:
    """`problem` has the solutions of the one given, with the ties' codes after its own. It is
    replaced whenever ties are added.

    A tie equals its expression. Where that is no plain small integer (it is a symbol, say, or may
    be undefined) there is instead a true-or-false tie for each value that has been asked about.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._whole: dict[Expression, Variable | None] = {}
        self._single: dict[Fact, Variable] = {}
        self._met: set[Expression] = set()

    def tie(self, expressions: Iterable[Expression]) -> None:
        """Add what serves for any value of these."""
        fresh = {e: None for e in expressions if not (isinstance(e, Variable) or e in self._whole)}
        plain = {each: values for each in fresh if (values := _plain_values(each))}
        self._whole |= fresh | dict(zip(plain, self._declare([*plain.items()]), strict=True))

    def literals(self, facts: Sequence[Fact]) -> Literals:
        """Their expressions must be variables, or have been given to `tie`."""
        rows = [self._literal(*fact) for fact in facts]
        if None not in rows:
            return np.array(rows, np.int64).reshape(-1, 3)
        fresh = {fact: None for fact, row in zip(facts, rows, strict=True) if row is None}
        tests = [(Comparison(each, "==", value), range(2)) for each, value in fresh]
        self._single.update(zip(fresh, self._declare(tests), strict=True))
        return self.literals(facts)

    def assuming(self, query: Query, conditions: Sequence[Constraint]) -> Query | None:
        """The query with the conditions in it, if each is about an expression that came in an
        earlier call too. A first is not worth a tie, and a global would lose its propagator.
        """
        facts = [_as_fact(each.condition) for each in conditions]
        if new := [each for each, _ in facts if not (each in self._whole or each in self._met)]:
            if len(self._met) > REMEMBERED:
                self._met.clear()
            self._met.update(each for each in new if not has_global(each))
            return None
        self.tie(subject for subject, _ in facts)
        assumed = dict(query.assume)
        for id, _, code in self.literals(facts).tolist():
            if assumed.setdefault(id, code) != code:
                query = query.forbidding(id, [assumed[id]])  # it cannot take both
        return replace(query, assume=assumed)

    def _literal(self, expression: Expression, value: Hashable) -> tuple[int, int, int] | None:
        variable = expression if isinstance(expression, Variable) else self._whole[expression]
        if variable is not None and (code := variable.domain.code(value)) is not None:
            return variable.id, EQUAL, code
        single = self._single.get((expression, value))
        return None if single is None else (single.id, EQUAL, 1)

    def _declare(self, tied: Sequence[tuple[Expression, range]]) -> list[Variable]:
        if not tied:
            return []
        problem, variables = self.problem, self.problem.variables.extension()
        # The model may have declared more since the problem was frozen.
        variables.blocks, variables.count = list(problem.blocks), problem.size
        made = [variables.declare_one(f"(tie {variables.count})", values) for _, values in tied]
        constraints = [
            Constraint(Comparison(tie, "==", expression), None, "", 0)
            for tie, (expression, _) in zip(made, tied, strict=True)
        ]
        self.problem = replace(
            problem.narrowed(constraints),
            variables=variables,
            blocks=tuple(variables.blocks),
            size=variables.count,
        )
        return made


def _plain_values(expression: Expression) -> range | None:
    if is_condition(expression):
        return range(2)
    if expression.kind is not Kind.INTEGER or may_be_undefined(expression):
        return None
    low, high = bounds(expression)
    return range(int(low), int(high) + 1) if high - low < WIDEST else None


def _as_fact(condition: Expression) -> Fact:
    match condition:
        case Comparison(left=subject, relation="==", right=Constant(value=value)):
            return subject, value
    return condition, 1
