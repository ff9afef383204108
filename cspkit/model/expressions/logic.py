"""Conditions: comparisons, and the connectives that combine them."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from fractions import Fraction
from itertools import chain, islice
from numbers import Number
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.domains import Domain
from cspkit.model.expressions.base import (
    BOOLEAN,
    SYMBOLIC,
    Constant,
    Expression,
    Kind,
    Variable,
    as_expression,
    common_owner,
    condition,
    numeric,
)
from cspkit.model.expressions.chain import Chain
from cspkit.model.source import warn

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


def is_foreign(subject: Expression, value: Any) -> bool:
    """Is the value not a number, and plainly one that the subject cannot take?"""
    if isinstance(value, (int, Number)):
        return False
    if isinstance(subject, Variable):
        return value not in subject.domain
    return subject.kind is not SYMBOLIC and subject.owner is not None


def warn_if_foreign(subject: Expression, value: Any) -> None:
    """`colour == "rde"` and `x + y == "3"` are legal, and nearly always slips."""
    if is_foreign(subject, value):
        # One wording for every sum, so that a line which compares a whole array warns once.
        what = f"a value of {subject}" if isinstance(subject, Variable) else "a number"
        values = subject.values if isinstance(subject, Variable) else ()
        warn(f"{value!r} is not {what}{_nearest(value, values)}")


def warn_of_strays(values: set[Any], subjects: Sequence[Expression], where: str) -> None:
    """Of values for the subjects, one that no variable of the model has is nearly always a slip."""
    owner = common_owner(subjects) if values else None
    if owner is None or any(x.kind is SYMBOLIC and not isinstance(x, Variable) for x in subjects):
        return
    known = dict.fromkeys(x.domain for x in subjects if isinstance(x, Variable))
    for domain in chain(known, owner.domains):
        if not (values := domain.lacking(values)):
            return
    if strays := sorted((value for value in values if not isinstance(value, Number)), key=repr):
        listed = (value for domain in known if not domain.integer for value in domain.values)
        remedy = _nearest(strays[0], listed) or "; correct it, or add it to a domain"
        warn(f"{strays[0]!r}, in {where}, is not a value of any variable{remedy}")


def _nearest(value: Any, values: Iterable[Any]) -> str:
    """The remedy for a typing slip, if it looks like one."""
    spelt = {str(each).casefold(): each for each in islice(values, 1000)}
    near = get_close_matches(str(value).casefold(), spelt, 1)
    return f"; did you mean {spelt[near[0]]!r}?" if near else ""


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


class Connective(Expression):
    __slots__ = ()

    def __init__(self, *operands: Any) -> None:
        super().__init__(Kind.BOOLEAN, *map(condition, operands))


class Not(Connective):
    __slots__ = ()
    _binding = 8

    def apply(self, *values: Any) -> Any:
        return not values[0]

    def _describe(self, *texts: str) -> str:
        return f"~{texts[0]}"


class Xor(Connective):
    __slots__ = ()
    _binding = 3

    def apply(self, *values: Any) -> Any:
        return bool(values[0]) != bool(values[1])

    def decompose(self) -> Expression:
        return Comparison(self.operands[0], "!=", self.operands[1])

    def _describe(self, *texts: str) -> str:
        return " ^ ".join(texts)


class Implies(Connective):
    __slots__ = ()

    def apply(self, *values: Any) -> Any:
        return not values[0] or bool(values[1])

    def decompose(self) -> Expression:
        return Or(Not(self.operands[0]), self.operands[1])

    def _describe(self, *texts: str) -> str:
        premise = texts[0] if self.operands[0]._binding == 9 else f"({texts[0]})"
        return f"{premise}.implies({texts[1]})"
