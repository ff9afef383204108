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
)
from cspkit.model.expressions.chain import Chain
from cspkit.model.expressions.strays import warn_if_foreign

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@builds("compare")
class Comparison(Expression):
    __slots__ = ("left", "relation", "right")
    _binding = 1

    def __init__(self, left: Expression, relation: str, right: Any) -> None:
        self.relation = relation
        if not isinstance(right, Expression):
            right = as_expression(right)
            value = right.apply()
            if isinstance(value, float) and math.isfinite(value) and left.kind < Kind.SYMBOLIC:
                whole = left.kind <= Kind.INTEGER  # then no rounding of the float can matter
                right = Constant(Fraction(value)) if whole else numeric(value)
            elif relation in ("==", "!="):
                warn_if_foreign(left, value)
        if relation not in ("==", "!=") and SYMBOLIC in (left.kind, right.kind):
            _check_order(left, relation, right)
        self.kind, self.left, self.right = BOOLEAN, left, right
        self.owner = left.owner if left.owner is right.owner else common_owner((left, right))

    @property
    def operands(self) -> tuple[Expression, Expression]:  # type: ignore[override]
        return self.left, self.right  # not kept: one object less for the garbage collector

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {name: getattr(self, name) for name in ("kind", "owner", *self.__slots__)}

    def apply(self, *values: Any) -> Any:
        return bool(RELATIONS[self.relation](*values))

    def _describe(self, *texts: str) -> str:
        return f" {self.relation} ".join(texts)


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


builds("&")(And.of)
builds("|")(Or.of)


class Connective(Expression):
    __slots__ = ()

    def __init__(self, *operands: Any) -> None:
        super().__init__(Kind.BOOLEAN, *map(condition, operands))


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
