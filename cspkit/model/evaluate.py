# cython: binding=True
"""The value of an expression under an assignment, straight from each node's definition."""

from collections.abc import Callable, Sequence
from typing import Any

from cspkit.budget import keep_time
from cspkit.model.domains import Codes
from cspkit.model.element import Where
from cspkit.model.expressions.base import UNDEFINED, Constant, Expression, Variable, is_condition
from cspkit.model.expressions.logic import RELATIONS, Comparison
from cspkit.model.walk import bottom_up

DEEPEST = 50  # below this, evaluation does not recurse


def value_of(node: Expression, operands: tuple[Any, ...]) -> Any:
    """One node's value. An undefined operand spreads up as far as the nearest condition."""
    undefined = UNDEFINED
    for operand in operands:
        if operand is undefined and not isinstance(node, Where):
            return False if is_condition(node) else undefined
    return node.apply(*operands)


class Evaluator:
    """Expressions' values, or `UNDEFINED`, where `assigned` gives each variable's.

    A part that several expressions share is worked out once, and kept in `known`.
    """

    def __init__(
        self, assigned: Callable[[Variable], Any], known: dict[Expression, Any] | None = None
    ) -> None:
        self.assigned = assigned
        self.known = {} if known is None else known

    def value(self, node: Expression, depth: int = 0) -> Any:
        if type(node) is Variable:
            return self._variable(node)
        if type(node) is Constant:
            return node.value
        if node in self.known:
            return self.known[node]
        if depth == DEEPEST:
            for below in bottom_up(node, self.known):
                self.known[below] = self.value(below)
            return self.known[node]
        if type(node) is Comparison:  # with no tuple made for its operands
            comparison: Comparison = node
            left = self.value(comparison.left, depth + 1)
            right = self.value(comparison.right, depth + 1)
            if type(left) is int and type(right) is int:
                value = RELATIONS[comparison.relation](left, right)
            else:
                value = value_of(node, (left, right))
        else:
            value = value_of(node, tuple([self.value(each, depth + 1) for each in node.operands]))
        if depth:
            self.known[node] = value
            if not len(self.known) & 1023:
                keep_time()
        return value

    def _variable(self, variable: Variable) -> Any:
        return self.assigned(variable)


class Decoder(Evaluator):
    """The same, for a backend's answer."""

    def __init__(self, codes: Codes) -> None:
        super().__init__(codes.data.__getitem__)

    def _variable(self, variable: Variable) -> Any:
        code = self.assigned(variable.id)  # type: ignore[arg-type]
        return code if variable.plain else variable.domain.value(code)


def evaluate(expression: Expression, assigned: Callable[[Variable], Any]) -> Any:
    return Evaluator(assigned).value(expression)


def scope(expression: Expression) -> list[Variable]:
    """The variables that the expression mentions, each once, in order of appearance."""
    return [node for node in bottom_up(expression) if isinstance(node, Variable)]


def as_function(expression: Expression, variables: Sequence[Variable]) -> Callable[..., Any]:
    """The expression as a function of the variables' values, for evaluating many times."""
    slots: dict[Expression, int] = {variable: slot for slot, variable in enumerate(variables)}
    steps = []
    for node in bottom_up(expression, set(variables)):
        steps.append((node, [slots[operand] for operand in node.operands]))
        slots[node] = len(slots)
    if len(steps) == 1 and steps[0][1] == list(range(len(variables))):
        return expression.apply
    answer = slots[expression]

    def function(*given: Any) -> Any:
        values = list(given)
        for node, operands in steps:
            values.append(value_of(node, tuple([values[slot] for slot in operands])))
        return values[answer]

    return function
