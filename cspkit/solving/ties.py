"""Giving expressions variables of their own, so that a query can say what their values are."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from cspkit.budget import paced
from cspkit.engine.store import EQUAL
from cspkit.model.bounds import bounds, may_be_undefined
from cspkit.model.expressions import Comparison, Expression, Kind, Variable, is_condition
from cspkit.model.problem import Constraint, Problem

WIDEST = 2**16  # values of one tie


class Ties:
    """`problem` has the solutions of the one given, with the ties' codes after its own.

    A tie equals its expression. Where that is no plain small integer (it is a symbol, say, or may
    be undefined) there is instead a true-or-false tie for each value that has been asked about.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._whole: dict[Expression, Variable] = {}
        self._single: dict[tuple[Expression, Hashable], Variable] = {}

    def tie(self, expressions: Iterable[Expression]) -> None:
        """Add what serves for any value of these."""
        fresh = [e for e in expressions if not isinstance(e, Variable) and e not in self._whole]
        plain = {each: values for each in paced(fresh) if (values := _plain_values(each))}
        self._whole.update(zip(plain, self._declare(plain.items()), strict=True))

    def literals(self, facts: list[tuple[Expression, Hashable]]) -> list[tuple[int, int, int]]:
        """That each expression has its value, which must be one that it can have.

        `problem` is replaced if that takes more ties.
        """
        loose = (fact for fact in facts if not isinstance(fact[0], Variable))
        fresh = {fact: 0 for fact in loose if not (fact[0] in self._whole or fact in self._single)}
        tests = [(Comparison(each, "==", value), range(2)) for each, value in fresh]
        self._single.update(zip(fresh, self._declare(tests), strict=True))
        return [self._literal(*fact) for fact in facts]

    def _literal(self, expression: Expression, value: Hashable) -> tuple[int, int, int]:
        variable = self._whole.get(expression, expression)
        if not isinstance(variable, Variable):
            return self._single[expression, value].id, EQUAL, 1
        code = variable.domain.code(value)
        assert code is not None
        return variable.id, EQUAL, code

    def _declare(self, tied: Iterable[tuple[Expression, range]]) -> list[Variable]:
        if not (tied := list(tied)):
            return []
        problem, variables = self.problem, self.problem.variables.extension()
        # The model may have declared more since the problem was frozen.
        variables.blocks, variables.count = list(problem.blocks), problem.size
        made = [variables.declare_one(f"tie {variables.count}", values) for _, values in tied]
        constraints = [
            Constraint(Comparison(tie, "==", expression), None, "", 0)
            for tie, (expression, _) in zip(made, tied, strict=True)
        ]
        self.problem = replace(
            problem,
            variables=variables,
            blocks=tuple(variables.blocks),
            size=variables.count,
            constraints=(*problem.constraints, *constraints),
        )
        return made


def _plain_values(expression: Expression) -> range | None:
    if is_condition(expression):
        return range(2)
    if expression.kind is not Kind.INTEGER or may_be_undefined(expression):
        return None
    low, high = bounds(expression)
    return range(int(low), int(high) + 1) if high - low < WIDEST else None
