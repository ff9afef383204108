# cython: binding=True
"""What all expressions share: their operators, the leaves, and what may be an operand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum, IntEnum
from fractions import Fraction
from functools import partial
from importlib import import_module
from numbers import Number
from types import GeneratorType
from typing import Any, NoReturn, Protocol, TypeVar

import cython
import numpy as np
from numpy.typing import NDArray

from cspkit.errors import ModelError
from cspkit.model.domains import Domain, plain
from cspkit.model.expressions.pickling import reduced
from cspkit.model.expressions.text import written_out
from cspkit.model.expressions.ufuncs import apply_ufunc
from cspkit.model.source import used_as_bool

if not cython.compiled:
    address = object.__hash__

Build = TypeVar("Build", bound=Callable[..., Any])


class Owner(Protocol):
    """The variables of one model."""

    origin: bytes

    @property
    def domains(self) -> Iterable[Domain]: ...

    def includes(self, other: Owner | None) -> bool: ...


class Undefined(Enum):
    UNDEFINED = "undefined"


UNDEFINED = Undefined.UNDEFINED


class Kind(IntEnum):
    """What an expression's values are. Each kind includes those before it."""

    BOOLEAN = 0
    INTEGER = 1
    RATIONAL = 2
    SYMBOLIC = 3


BOOLEAN, INTEGER, RATIONAL, SYMBOLIC = Kind  # looking a member up in its class is slow


_BUILDERS: dict[str, Callable[..., Any]] = {}


def builds(operator: str) -> Callable[[Build], Build]:
    """Say what an operator of `Expression` makes. Each kind of node does so beside its class."""

    def register(build: Build) -> Build:
        _BUILDERS[operator] = build
        return build

    return register


def _built(operator: str, own: Expression, other: Any) -> Any:
    """What a binary operator gives. Against an array, a list or a range it broadcasts."""
    if not isinstance(other, (Expression, int)) and isinstance(other, _BROADCAST):
        if "broadcast" not in _BUILDERS:  # as in a process that has only unpickled a variable
            import_module("cspkit.model.arrays")
        return _BUILDERS["broadcast"](other, partial(_BUILDERS[operator], own))
    return _BUILDERS[operator](own, other)


class ManyExpressions:
    """What expressions need to know of `Array`, which is built on them."""

    def _objects(self) -> NDArray[np.object_]:
        """The expressions, in a NumPy array."""
        raise NotImplementedError


_BROADCAST = (ManyExpressions, np.ndarray, list, range)


class Expression:
    """Anything with a value once the variables have theirs. Python's operators make more.

    `kind`, `owner` and `apply` are for cspkit's backends, and may change.
    """

    __slots__ = ("_operands", "kind", "owner")
    _binding = 9  # how tightly it binds when printed

    def __init__(self, kind: Kind, *operands: Expression) -> None:
        self.kind = kind
        self.owner = common_owner(operands)  # the variables of the model it belongs to
        self.operands = operands

    @property
    def operands(self) -> Sequence[Expression]:
        return self._operands

    @operands.setter
    def operands(self, operands: Sequence[Expression]) -> None:
        self._operands = operands

    def apply(self, *values: Any) -> Any:
        """The value, given the operands' values."""
        raise NotImplementedError

    def decompose(self) -> Expression | None:
        """The same meaning in simpler terms, for a backend that lacks this node."""
        return None

    def _as_condition(self) -> Expression | None:
        """A number as an operand for logic, if it can be one."""
        return None

    def _describe(self, *texts: str) -> str:
        """How it is written, given how the operands are."""
        return f"{type(self).__name__}({', '.join(texts)})"

    def __repr__(self) -> str:
        return written_out(self)

    def __bool__(self) -> NoReturn:
        raise used_as_bool()

    def __index__(self) -> NoReturn:
        raise ModelError(
            f"{self} is not a number until it is solved; to index a list by it, "
            f"write csp.element(the_list, {self})"
        )

    def __truediv__(self, other: Any) -> NoReturn:
        raise ModelError("`/` would leave the integers; write `//`, or multiply the other side")

    def __rtruediv__(self, other: Any) -> NoReturn:
        self.__truediv__(other)

    def __hash__(self) -> int:
        return address(self)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        return apply_ufunc(self, ufunc, method, *inputs, **keywords)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return reduced(self)

    def __neg__(self) -> Expression:
        built: Expression = _BUILDERS["neg"](self)
        return built

    def __abs__(self) -> Expression:
        built: Expression = _BUILDERS["abs"](self)
        return built

    def __invert__(self) -> Expression:
        built: Expression = _BUILDERS["~"](self)
        return built

    def __add__(self, other: Any) -> Any:
        return _built("+", self, other)

    def __radd__(self, other: Any) -> Any:
        return _built("+", self, other)

    def __sub__(self, other: Any) -> Any:
        return _built("-", self, other)

    def __rsub__(self, other: Any) -> Any:
        return _built("reflected -", self, other)

    def __mul__(self, other: Any) -> Any:
        return _built("*", self, other)

    def __rmul__(self, other: Any) -> Any:
        return _built("*", self, other)

    def __floordiv__(self, other: Any) -> Any:
        return _built("//", self, other)

    def __rfloordiv__(self, other: Any) -> Any:
        return _built("reflected //", self, other)

    def __mod__(self, other: Any) -> Any:
        return _built("%", self, other)

    def __rmod__(self, other: Any) -> Any:
        return _built("reflected %", self, other)

    def __pow__(self, other: Any) -> Any:
        return _built("**", self, other)

    def __rpow__(self, other: Any) -> Any:
        return _built("reflected **", self, other)

    def __eq__(self, other: Any) -> Any:
        return _built("==", self, other)

    def __ne__(self, other: Any) -> Any:
        return _built("!=", self, other)

    def __lt__(self, other: Any) -> Any:
        return _built("<", self, other)

    def __le__(self, other: Any) -> Any:
        return _built("<=", self, other)

    def __gt__(self, other: Any) -> Any:
        return _built(">", self, other)

    def __ge__(self, other: Any) -> Any:
        return _built(">=", self, other)

    def __and__(self, other: Any) -> Any:
        return _built("&", self, other)

    def __rand__(self, other: Any) -> Any:
        return _built("&", self, other)

    def __or__(self, other: Any) -> Any:
        return _built("|", self, other)

    def __ror__(self, other: Any) -> Any:
        return _built("|", self, other)

    def __xor__(self, other: Any) -> Any:
        return _built("^", self, other)

    def __rxor__(self, other: Any) -> Any:
        return _built("^", self, other)

    def implies(self, consequence: Any, /) -> Any:
        """The condition that if this one holds, so does the other."""
        return _built("implies", self, consequence)

    def __pos__(self) -> Expression:
        return numeric(self)

    def isin(self, values: Iterable[Any], /) -> Expression:
        """The condition that this takes one of the values."""
        found: Expression = _BUILDERS["isin"](self, values)
        return found


class Constant(Expression):
    __slots__ = ("value",)

    def __init__(self, value: Hashable) -> None:
        self.value: Any = value
        self._operands, self.owner = (), None
        if isinstance(value, int):
            self.kind = BOOLEAN if isinstance(value, bool) else INTEGER
        else:
            self.kind = RATIONAL if isinstance(value, Fraction) else SYMBOLIC

    def apply(self, *values: Any) -> Any:
        return self.value

    def _describe(self, *texts: str) -> str:
        return str(self.value) if self.kind is RATIONAL else repr(self.value)


class Variable(Expression):
    """An unknown. Make one with `Model.var`, `Model.bool` or `Model.array`.

    It has a `name` and its declared `values`. Its value in a solution is `solution[x]`.
    """

    __slots__ = ("_views", "direct", "domain", "id", "name", "plain")

    def __init__(self, owner: Owner, id: int, name: str, domain: Domain) -> None:
        self.id = id  # its place in the model's order of declaration
        self.name, self.domain, self._operands, self.owner = name, domain, (), owner
        self.direct, self.plain = domain.direct, domain.plain  # at hand, as they are often asked
        self._views: dict[Any, Expression] | None = None  # such as x + 1 and 2 * x, to use again
        if not domain.integer:
            self.kind = SYMBOLIC
        else:
            self.kind = BOOLEAN if domain.low >= 0 and domain.high <= 1 else INTEGER

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {"owner": self.owner, "id": self.id, "name": self.name, "domain": self.domain}

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """All the rest follows from these, whatever else a pickle holds."""
        saved = state[1]
        Variable.__init__(self, saved["owner"], saved["id"], saved["name"], saved["domain"])

    @property
    def values(self) -> Sequence[Any]:
        """The declared values."""
        return self.domain.values

    def _describe(self, *texts: str) -> str:
        return self.name


_COMMON = {value: Constant(value) for value in range(-200, 200)}  # fewer objects to collect


def as_expression(value: Any) -> Expression:
    """An expression as it is, and any hashable value as a constant."""
    if isinstance(value, Expression):
        return value
    if type(value) is int:
        return _COMMON[value] if value in _COMMON else Constant(value)
    if hasattr(value, "__array__") and np.ndim(value) > 0:
        raise ModelError(f"expected one value, not the array {value!r}; index it, or use .sum()")
    if isinstance(value, list | GeneratorType):
        raise ModelError(f"expected one value, not {value!r}; to add up several, use sum()")
    value = plain(value)
    try:
        hash(value)
    except TypeError:
        raise ModelError(f"{value!r} cannot be a value, as it is not hashable") from None
    return Constant(value)


def numeric(value: Any) -> Expression:
    """An operand for arithmetic. A float must be exactly what it looks like, as 0.25 is."""
    expression = as_expression(value)
    if expression.kind is not SYMBOLIC:
        return expression
    number: Any = expression.value if isinstance(expression, Constant) else None
    if not isinstance(number, Number):
        raise ModelError(
            f"arithmetic needs integers, and {expression} is not one; "
            "use csp.Predicate to compute with other values"
        )
    try:
        exact = Fraction(str(number))
    except ValueError:
        raise ModelError(f"arithmetic needs finite real numbers, not {number}") from None
    if exact != number:
        raise ModelError(
            f"{number} is not exact as a float; write Fraction('{number}'), or scale to integers"
        )
    return Constant(exact.numerator if exact.denominator == 1 else exact)


def integer(value: Any) -> Expression:
    """An operand that must be a whole number."""
    expression = numeric(value)
    if expression.kind is RATIONAL:
        raise ModelError(f"{expression} may be a fraction, where an integer is needed; scale it")
    return expression


def is_condition(expression: Expression) -> bool:
    return expression.kind is BOOLEAN


def condition(value: Any) -> Expression:
    """An operand for logic."""
    expression = as_expression(value)
    if expression.kind is BOOLEAN:
        return expression
    if (converted := expression._as_condition()) is not None:
        return converted
    if isinstance(value, type):
        name = value.__name__
        raise ModelError(f"{name} is not a condition until it has operands, as in {name}(x, y)")
    if callable(value):
        raise ModelError("a function is not a condition; write csp.Predicate(function, x, y)")
    if isinstance(value, str):
        raise ModelError(f"{value!r} is not a condition; to name one, write name={value!r}")
    raise ModelError(
        f"{value!r} is not a condition; compare it with something, and put brackets "
        "around each comparison, as in (a == 1) | (a == 2)"
    )


def common_owner(operands: Iterable[Any]) -> Owner | None:
    owner = None
    for operand in operands:
        owner = owner_with(owner, operand)
    return owner


def owner_with(owner: Owner | None, operand: Expression) -> Owner | None:
    """The variables of the model that has both those and the operand's."""
    if operand.owner is owner or operand.owner is None:
        return owner
    if owner is None or operand.owner.includes(owner):
        return operand.owner
    if not owner.includes(operand.owner):
        raise ModelError(f"{operand} belongs to another model; declare it in this one")
    return owner
