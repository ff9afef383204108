"""Reading a function of integers as an expression, by calling it on stand-ins.

`lambda a, b, c: a + 2 * b == c` then propagates as a sum, where a black box could only be tested.
When the function asks whether a stand-in is true (`and`, `or`, `if`, `min`), it is run again for
each answer. Only a function that can do nothing but arithmetic is read this way, and it is worth
reading: SEND + MORE = MONEY as one function takes a thousand times as long by calls.
"""

import builtins
import dis
import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NoReturn

from cspkit.model.expressions import Expression, Variable, as_expression, is_condition

MAX_RUNS = 64
HARMLESS = (abs, all, any, enumerate, len, max, min, range, sum, zip)
HARMLESS_NAMES = frozenset(each.__name__ for each in HARMLESS)

# A stand-in notices all that is done to it through an operator, but not `a is b`, a `try` that
# hides its signals, or a name assigned outside the function. Only the code shows those. So every
# instruction must be one of these, and any that a later Python adds has the function called.
INSTRUCTIONS = re.compile(
    r"""
    RESUME | NOP | NOT_TAKEN | EXTENDED_ARG | POP_TOP | PUSH_NULL | COPY | SWAP
    | LOAD_(CONST|SMALL_INT|GLOBAL|DEREF|CLOSURE) | (LOAD|STORE)_FAST\w*
    | BINARY_(OP|SUBSCR|SLICE) | UNARY_(NOT|NEGATIVE) | COMPARE_OP | CONTAINS_OP | TO_BOOL
    | BUILD_(TUPLE|LIST|SLICE) | LIST_(APPEND|EXTEND) | UNPACK_SEQUENCE
    | (POP_)?JUMP_\w+ | (GET|FOR|POP)_ITER | END_FOR | RERAISE
    | MAKE_(FUNCTION|CELL) | SET_FUNCTION_ATTRIBUTE | COPY_FREE_VARS
    | PRECALL | KW_NAMES | CALL | CALL_KW | CALL_FUNCTION_EX
    | RETURN_(VALUE|CONST|GENERATOR) | YIELD_VALUE
    | CALL_INTRINSIC_1\ INTRINSIC_STOPITERATION_ERROR  # the end of a generator expression
    """,
    re.VERBOSE,
)


class Unreadable(Exception):
    """The function does something that an expression cannot."""


class Undecided(Exception):
    """The function asks whether the condition in `args` holds, and this run has no answer."""


def as_condition(function: Any, variables: Sequence[Variable]) -> Expression | None:
    """The condition that `function(*variables)` is true, or None if it cannot be read."""
    reached = _reached(function)
    if reached is None or not all(map(_is_harmless, reached)):
        return None
    lists, runs = [(each, each[:]) for each in reached if type(each) is list], 0

    def explore(answers: list[bool]) -> Any:
        nonlocal runs
        if (runs := runs + 1) > MAX_RUNS:
            raise Unreadable
        script = answers[::-1]
        try:
            result = function(*(StandIn(variable, script) for variable in variables))
        except Undecided as question:
            return _choice(question.args[0], explore([*answers, True]), explore([*answers, False]))
        if any(len(now) != len(before) for now, before in lists):  # `+=` on one from outside
            raise Unreadable
        return result.truth() if isinstance(result, StandIn) else bool(result)

    try:
        return as_expression(explore([]))
    except Exception:  # whatever went wrong, calling it on real values is still right
        return None
    finally:
        for now, before in lists:
            now[:] = before


def may_change(function: Any) -> bool:
    """Could it give another answer for the same values? It cannot if it reads nothing else."""
    if type(function) is not FunctionType or function.__closure__ or function.__kwdefaults__:
        return True
    code = function.__code__
    return not (
        {type(default) for default in function.__defaults__ or ()} <= {int, float, str}
        and CodeType not in map(type, code.co_consts)
        and HARMLESS_NAMES.issuperset(code.co_names)
        and function.__globals__.keys().isdisjoint(code.co_names)
    )


def _choice(test: Expression, then: Any, otherwise: Any) -> Any:
    """The branches are conditions or plain bools."""
    if then is otherwise:
        return then
    if isinstance(then, bool) and isinstance(otherwise, bool):
        return test if then else ~test
    if isinstance(then, bool):
        return test | otherwise if then else ~test & otherwise
    if isinstance(otherwise, bool):
        return ~test | then if otherwise else test & then
    return (~test | then) & (test | otherwise)


def _reached(function: Any) -> list[Any] | None:
    """All that the function can reach from outside, or None if there is no telling."""
    if type(function) is not FunctionType or (names := _globals_read(function.__code__)) is None:
        return None
    try:
        reached = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:  # a variable not yet assigned
        return None
    reached += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    return reached + [
        function.__globals__.get(name, getattr(builtins, name, None)) for name in names
    ]


def _is_harmless(value: Any) -> bool:
    return (
        type(value) in (int, bool, range)
        or (type(value) in (list, tuple) and all(type(item) is int for item in value))
        or any(value is harmless for harmless in HARMLESS)
    )


@lru_cache(maxsize=256)
def _globals_read(code: CodeType) -> frozenset[str] | None:
    """None if the code, or code nested in it, has an instruction that is not known to be safe."""
    steps = ",".join(
        f"{step.opname} {step.argrepr}" if "INTRINSIC" in step.opname else step.opname
        for step in dis.get_instructions(code)
    )
    # Python 3.14 asks whether `all` is the built-in.
    steps = steps.replace("LOAD_COMMON_CONSTANT,IS_OP,", "")
    if not all(map(INSTRUCTIONS.fullmatch, steps.split(","))):
        return None
    names = frozenset(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            if (inner := _globals_read(constant)) is None:
                return None
            names |= inner
    return names


def _operator(
    apply: Callable[[Any, Any], Any], accepts: Callable[[Any], bool] | None = None
) -> Any:
    def method(self: "StandIn", other: Any) -> "StandIn":
        other = other.expression if isinstance(other, StandIn) else other
        if not isinstance(other, Expression | int) or (accepts and not accepts(other)):
            raise Unreadable
        return StandIn(apply(self.expression, other), self.script)

    return method


def _is_divisor(value: Any) -> bool:
    """Python raises on a zero divisor, where an expression would quietly be false."""
    return isinstance(value, int) and value != 0


class StandIn:
    """An unknown integer. It can be neither hashed, printed nor used as an index."""

    def __init__(self, expression: Expression, script: list[bool]) -> None:
        self.expression, self.script = expression, script
        self.answer: bool | None = None

    def truth(self) -> Any:
        if self.answer is not None:
            return self.answer
        return self.expression if is_condition(self.expression) else self.expression != 0

    def __bool__(self) -> bool:
        if self.answer is None:
            if not self.script:
                raise Undecided(self.truth())
            self.answer = self.script.pop()
        return self.answer

    def __repr__(self) -> NoReturn:
        raise Unreadable

    def __neg__(self) -> "StandIn":
        return StandIn(-self.expression, self.script)

    def __abs__(self) -> "StandIn":
        return StandIn(abs(self.expression), self.script)

    __hash__ = None  # type: ignore[assignment]
    __add__ = __radd__ = _operator(operator.add)
    __mul__ = __rmul__ = _operator(operator.mul)
    __sub__, __rsub__ = _operator(operator.sub), _operator(lambda a, b: b - a)
    __floordiv__ = _operator(operator.floordiv, _is_divisor)
    __mod__ = _operator(operator.mod, _is_divisor)
    __pow__ = _operator(operator.pow, lambda value: isinstance(value, int) and 0 <= value < 64)
    __eq__, __ne__ = _operator(operator.eq), _operator(operator.ne)
    __lt__, __le__ = _operator(operator.lt), _operator(operator.le)
    __gt__, __ge__ = _operator(operator.gt), _operator(operator.ge)
