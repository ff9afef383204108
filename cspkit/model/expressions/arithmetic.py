# cython: binding=True
"""Arithmetic, with Python's meaning."""

import math
from typing import Any, ClassVar

from cspkit.errors import ModelError
from cspkit.model.expressions.base import (
    UNDEFINED,
    Constant,
    Expression,
    Kind,
    Variable,
    as_expression,
    builds,
    integer,
    is_condition,
    numeric,
)
from cspkit.model.expressions.chain import Chain, joined

MOST_VIEWS = 8  # kept for one variable
MAX_EXPONENT = 10_000  # Python cannot be interrupted while it works out a vast power


class Sum(Chain):
    __slots__ = ()
    symbol, _binding, least_kind, empty = "+", 5, Kind.INTEGER, "0"
    accept = staticmethod(numeric)

    def apply(self, *values: Any) -> Any:
        return sum(values)

    def _describe(self, *texts: str) -> str:
        signed = (f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in texts[1:])
        return texts[0] + "".join(signed) if texts else self.empty


class Product(Chain):
    __slots__ = ()
    symbol, _binding, least_kind, empty = "*", 6, Kind.INTEGER, "1"
    accept = staticmethod(numeric)

    def apply(self, *values: Any) -> Any:
        return math.prod(values)

    def _describe(self, *texts: str) -> str:
        negated = len(texts) == 2 and texts[0] == "-1"
        return f"-{texts[1]}" if negated else super()._describe(*texts)


def add(left: Expression, value: Any) -> Expression:
    right = numeric(value)
    if type(right) is Constant and right.value == 0 and not is_condition(left):
        return numeric(left)  # the built-in `sum` starts from 0
    if type(left) is Variable and type(right) is Constant:
        return _view(Sum, left, right)
    return joined(Sum, left, right)


def multiply(left: Expression, value: Any) -> Expression:
    left, right = numeric(left), numeric(value)
    if isinstance(left, Constant) and isinstance(right, Constant):
        return as_expression(left.value * right.value)
    if isinstance(right, Constant) and not isinstance(left, Product):
        left, right = right, left
    if type(left) is Constant and type(right) is Variable:
        return _view(Product, right, left)
    return joined(Product, left, right)


def _view(operator: type[Chain], variable: Variable, constant: Constant) -> Expression:
    """`variable + constant` or `constant * variable`. Loops write the same few again and again, and
    much of their time would go in the garbage collector's visits to the copies.
    """
    if variable._views is None:
        variable._views = {}
    key = 2 * constant.value + (operator is Sum) if type(constant.value) is int else None
    view = variable._views.get(key)
    if view is None:
        view = Sum(variable, constant) if operator is Sum else Product(constant, variable)
        if key is not None and len(variable._views) < MOST_VIEWS:
            variable._views[key] = view
    return view


builds("+")(add)
builds("*")(multiply)
builds("neg")(lambda operand: multiply(as_expression(-1), operand))
builds("-")(lambda left, right: add(left, -numeric(right)))
builds("reflected -")(lambda right, left: Sum(left, -right))


class Operator(Expression):
    """An operator on two integers."""

    __slots__ = ()
    symbol: ClassVar[str]
    _binding = 6

    def __init__(self, left: Any, right: Any) -> None:
        super().__init__(Kind.INTEGER, integer(left), integer(right))

    def _describe(self, *texts: str) -> str:
        return f" {self.symbol} ".join(texts)


@builds("//")
class Quotient(Operator):
    __slots__ = ()
    symbol = "//"

    def apply(self, *values: Any) -> Any:
        return values[0] // values[1] if values[1] else UNDEFINED


@builds("%")
class Remainder(Operator):
    __slots__ = ()
    symbol = "%"

    def apply(self, *values: Any) -> Any:
        return values[0] % values[1] if values[1] else UNDEFINED


@builds("**")
class Power(Operator):
    __slots__ = ()
    symbol, _binding = "**", 7

    def apply(self, *values: Any) -> Any:
        if values[1] < 0:
            raise ModelError(f"the exponent of {self} can be negative, which leaves the integers")
        if values[1] > MAX_EXPONENT and abs(values[0]) > 1:
            raise ModelError(f"{self} can be far beyond 2**62, the largest integer; bound it")
        return values[0] ** values[1]

    def _describe(self, *texts: str) -> str:
        return f"({texts[0]}) ** {texts[1]}" if texts[0][0] == "-" else super()._describe(*texts)


@builds("abs")
class Absolute(Expression):
    __slots__ = ()

    def __init__(self, operand: Any) -> None:
        super().__init__(Kind.INTEGER, integer(operand))

    def apply(self, *values: Any) -> Any:
        return abs(values[0])

    def _describe(self, *texts: str) -> str:
        return f"abs({texts[0]})"


builds("reflected //")(lambda right, left: Quotient(left, right))
builds("reflected %")(lambda right, left: Remainder(left, right))
builds("reflected **")(lambda right, left: Power(left, right))
