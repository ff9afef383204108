# cython: binding=True
"""Conditions: comparisons, and the connectives that combine them."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.domains import Domain, read_values
from cspkit.model.expressions.base import (
    BOOLEAN,
    SYMBOLIC,
    Constant,
    Expression,
    Kind,
    Variable,
    as_expression,
    builds,
    common_owner,
    condition,
    numeric,
    owner_with,
)
from cspkit.model.expressions.chain import Chain, joined
from cspkit.model.expressions.strays import warn_if_foreign

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Comparison(Expression):
    __slots__ = ("left", "relation", "right")
    _binding = 1

    def __init__(self, left: Expression, relation: str, right: Any) -> None:
        self.kind, self.left, self.relation = BOOLEAN, left, relation
        plain = type(right) is int or isinstance(right, Expression)
        self.right = as_expression(right) if plain else _compared_with(left, relation, right)
        if (left.kind is SYMBOLIC or self.right.kind is SYMBOLIC) and relation not in ("==", "!="):
            _check_order(left, relation, self.right)
        self.owner = owner_with(left.owner, self.right)

    @property  # type: ignore[misc]
    def operands(self) -> Sequence[Expression]:
        return self.left, self.right  # not kept: one object less for the garbage collector

    def apply(self, *values: Any) -> Any:
        return bool(RELATIONS[self.relation](*values))

    def _describe(self, *texts: str) -> str:
        return f" {self.relation} ".join(texts)


def _comparing(relation: str) -> Callable[[Expression, Any], Expression]:
    return lambda left, right: Comparison(left, relation, right)


for _relation in RELATIONS:
    builds(_relation)(_comparing(_relation))


def _compared_with(left: Expression, relation: str, given: Any) -> Expression:
    right = as_expression(given)
    value = right.apply()
    if isinstance(value, float) and math.isfinite(value) and left.kind < Kind.SYMBOLIC:
        whole = left.kind <= Kind.INTEGER  # then no rounding of the float can matter
        return Constant(Fraction(value)) if whole else numeric(value)
    if relation in ("==", "!="):
        warn_if_foreign(left, value)
    return right


def _check_order(left: Expression, relation: str, right: Expression) -> None:
    """`x < "3"` would otherwise fail in the middle of a search, far from its line."""

    def samples(side: Expression) -> Sequence[Any]:
        if isinstance(side, Variable):
            return side.values[:1]
        if isinstance(side, Constant):
            return [side.value]
        return [] if side.kind is SYMBOLIC else [0]

    for a, b in zip(samples(left), samples(right), strict=False):
        try:
            RELATIONS[relation](a, b)
        except TypeError:
            raise ModelError(
                f"{left} {relation} {right} has no meaning: {a!r} and {b!r} cannot be put in order"
            ) from None


class Membership(Expression):
    __slots__ = ("values",)

    def __init__(self, operand: Expression, values: Domain) -> None:
        super().__init__(Kind.BOOLEAN, operand)
        self.values = values

    def apply(self, *values: Any) -> Any:
        return values[0] in self.values

    def _describe(self, *texts: str) -> str:
        subject = texts[0] if self.operands[0]._binding == 9 else f"({texts[0]})"
        return f"{subject}.isin({self.values.values!r})"


@builds("isin")
def _one_of(subject: Expression, values: Iterable[Any]) -> Expression:
    if isinstance(values, Iterable) and not isinstance(values, range):
        values = list(values)
        if any(isinstance(value, Expression) for value in values):
            return Or(*(subject == value for value in values))
    allowed = Domain(read_values(values, "isin"))
    if not allowed.integer:
        for value in allowed.values:
            warn_if_foreign(subject, value)
    return Membership(subject, allowed)


class And(Chain):
    __slots__ = ()
    symbol, _binding, least_kind, empty = "&", 4, Kind.BOOLEAN, "True"
    accept = staticmethod(condition)

    def apply(self, *values: Any) -> Any:
        return all(values)


class Or(Chain):
    __slots__ = ()
    symbol, _binding, least_kind, empty = "|", 2, Kind.BOOLEAN, "False"
    accept = staticmethod(condition)

    def apply(self, *values: Any) -> Any:
        return any(values)


builds("&")(lambda left, right: joined(And, left, condition(right)))
builds("|")(lambda left, right: joined(Or, left, condition(right)))


class Connective(Expression):
    __slots__ = ()

    def __init__(self, *operands: Any) -> None:
        self.kind, self._operands = BOOLEAN, tuple([condition(each) for each in operands])
        self.owner = common_owner(self._operands)


@builds("~")
class Not(Connective):
    __slots__ = ()
    _binding = 8

    def apply(self, *values: Any) -> Any:
        return not values[0]

    def _describe(self, *texts: str) -> str:
        return f"~{texts[0]}"


@builds("^")
class Xor(Connective):
    __slots__ = ()
    _binding = 3

    def apply(self, *values: Any) -> Any:
        return bool(values[0]) != bool(values[1])

    def decompose(self) -> Expression:
        return Comparison(self.operands[0], "!=", self.operands[1])

    def _describe(self, *texts: str) -> str:
        return " ^ ".join(texts)


@builds("implies")
class Implies(Connective):
    __slots__ = ()

    def apply(self, *values: Any) -> Any:
        return not values[0] or bool(values[1])

    def decompose(self) -> Expression:
        return Or(Not(self.operands[0]), self.operands[1])

    def _describe(self, *texts: str) -> str:
        premise = texts[0] if self.operands[0]._binding == 9 else f"({texts[0]})"
        return f"{premise}.implies({texts[1]})"
