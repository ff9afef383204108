"""XCSP3's functions, such as `add` and `imp`, as expressions of ours."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

from cspkit.errors import InputError
from cspkit.model import expressions as nodes
from cspkit.model.bounds import bounds, may_be_undefined, never_negative
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.domains import LARGEST
from cspkit.model.element import where
from cspkit.model.expressions import (
    And,
    Constant,
    Expression,
    Maximum,
    Minimum,
    Or,
    abridged,
    integer,
)

RELATIONS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


def compare(left: Expression, relation: str, right: Any) -> Expression:
    """For `in` and `notin`, the right side is a range or a list."""
    if relation in ("in", "notin") and isinstance(right, range | list):
        if isinstance(right, list) and all(isinstance(item, Constant) for item in right):
            right = [item.value for item in right]
        if relation == "in":
            return left.isin(right)
        outside = ~left.isin(right)  # but what has no value is neither in a set nor outside it
        return And(outside, left == left) if may_be_undefined(left) else outside
    if relation not in RELATIONS or not isinstance(right, Expression):
        raise InputError(f"cannot compare by {relation} with {right}")
    if relation not in ("eq", "ne"):
        left, right = integer(left), integer(right)  # symbols have no order
    compared: Expression = RELATIONS[relation](left, right)
    return compared


def truth(term: Expression) -> Expression:
    """XCSP3's Booleans are the integers 0 and 1. What another means, solvers do not agree."""
    if nodes.is_condition(term):
        return term
    low, high = bounds(integer(term))
    if low < 0 or high > 1:
        raise InputError(
            f"{abridged(term)} is used as a condition, and may be neither 0 nor 1; "
            "compare it, as in ne(x,0)"
        )
    return _not_zero(term)


def _not_zero(term: Expression) -> Expression:
    """Enough for `not` and the premise of `imp`: there XCSP3's own checker takes any integer."""
    return term if nodes.is_condition(term) else nodes.Comparison(integer(term), "!=", 0)


def conjunction(conditions: Sequence[Expression]) -> Expression:
    return conditions[0] if len(conditions) == 1 else And(*conditions)


def _quotient(a: Expression, b: Expression) -> Any:
    """Rounded towards zero, where Python's rounds down."""
    if never_negative(a) and never_negative(b):
        return a // b
    return where((a < 0) ^ (b < 0), -1, 1) * (abs(a) // abs(b))


def _remainder(a: Expression, b: Expression) -> Any:
    """With the sign of the dividend, where Python's has the divisor's."""
    if never_negative(a) and never_negative(b):
        return a % b
    return where(a < 0, -1, 1) * (abs(a) % abs(b))


def _chain(relation: str) -> Callable[..., Expression]:
    return lambda *terms: conjunction([compare(a, relation, b) for a, b in pairwise(terms)])


MANY = None

# Each function's number of operands, and its meaning.
FUNCTIONS: dict[str, tuple[int | None, Callable[..., Any]]] = {
    "neg": (1, operator.neg),
    "abs": (1, abs),
    "sqr": (1, lambda a: a * a),
    "add": (MANY, nodes.Sum),
    "sub": (2, operator.sub),
    "mul": (MANY, lambda *terms: reduce(operator.mul, terms)),
    "div": (2, _quotient),
    "mod": (2, _remainder),
    "pow": (2, operator.pow),
    "dist": (2, lambda a, b: abs(a - b)),
    "min": (MANY, Minimum),
    "max": (MANY, Maximum),
    **{relation: (MANY, _chain(relation)) for relation in ("eq", "lt", "le", "gt", "ge")},
    "ne": (MANY, lambda *terms: terms[0] != terms[1] if len(terms) == 2 else AllDifferent(terms)),
    "not": (1, lambda a: ~_not_zero(a)),
    "and": (MANY, lambda *terms: And(*map(truth, terms))),
    "or": (MANY, lambda *terms: Or(*map(truth, terms))),
    "xor": (MANY, lambda *terms: reduce(operator.xor, map(truth, terms))),
    "iff": (MANY, lambda *terms: _chain("eq")(*map(truth, terms))),
    "imp": (2, lambda a, b: _not_zero(a).implies(truth(b))),
    "if": (3, lambda test, then, otherwise: where(truth(test), then, otherwise)),
}


def call(name: str, operands: list[Any]) -> Any:
    """The value of `name(operands)`: an expression, or for `set`, a list."""
    if name in ("in", "notin"):
        if len(operands) != 2 or not isinstance(operands[0], Expression):
            raise InputError(f"write {name}(x,set(1,2,3))")
        return compare(operands[0], name, operands[1])
    if name != "set" and name not in FUNCTIONS:
        raise InputError(f"the function {name}() is not supported")
    if not all(isinstance(operand, Expression) for operand in operands):
        raise InputError(f"{name}() takes variables, values and expressions, not sets or tuples")
    if name == "set":
        return operands
    count, meaning = FUNCTIONS[name]
    if len(operands) != count and (count is not MANY or not operands):
        raise InputError(f"{name}() takes {count or 'one or more'} operands, not {len(operands)}")
    value = meaning(*operands)
    if (
        isinstance(value, Constant)
        and isinstance(value.value, int)
        and abs(value.value) > LARGEST**2
    ):
        raise InputError(f"the value of this {name}() is far beyond 2**62, the largest integer")
    return value
