"""What every global constraint has, and the one that wraps any Python function."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from inspect import CO_VARARGS
from types import FunctionType, MethodType
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.capture import captured
from cspkit.model.expressions import Expression, Kind, listed
from cspkit.model.walk import bottom_up


class GlobalConstraint(Expression):
    """A condition on several expressions. Subclass it to add a constraint of your own.

    Pass the expressions to `__init__`, where they become `operands`, and define `holds`. That is
    enough for every backend; `decompose` or `prune` makes it faster. The names `kind`, `owner` and
    `apply` are taken.

    Its methods, and any function that it stores, keep the meaning that their free names have now.
    """

    def __init__(self, *operands: Any) -> None:
        super().__init__(Kind.BOOLEAN, *listed(operands))
        if not type(self).__module__.startswith("cspkit."):
            for name, method in _users_methods(type(self)).items():
                if (copy := captured(method)) is not method:
                    vars(self).setdefault(name, partial(copy, self))

    @cached_property
    def operands(self) -> Sequence[Expression]:
        """`__init__` stores them under this name, where no other attribute can displace them."""
        raise ModelError(
            f"{type(self).__name__}.__init__ must pass its expressions on, "
            "as in super().__init__(x, y)"
        )

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith("cspkit.") and cls.__setattr__ is object.__setattr__:
            cls.__setattr__ = _store_captured  # type: ignore[method-assign, assignment]

    def holds(self, values: Sequence[Any]) -> bool:
        """The definition: do these values of the operands satisfy the constraint?"""
        raise NotImplementedError(f"{type(self).__name__} must define holds(self, values)")

    def prune(self, domains: Sequence[Sequence[Any]]) -> Sequence[Iterable[Any]]:
        """Given the values left to each operand, those worth keeping.

        `native` and `textbook` call this as domains shrink. It must keep every value of a solution.
        Numbers come in ascending order. To bound a large domain cheaply, read its first and last
        values and return a `range`.
        """
        return domains

    def apply(self, *values: Any) -> Any:
        return bool(self.holds(values))

    def _written(self, *arguments: str | Sequence[str], **flags: bool) -> str:
        """As it would be typed, given the text of each argument, or of each item of a list."""
        texts = [each if isinstance(each, str) else f"[{', '.join(each)}]" for each in arguments]
        texts += [f"{flag}=True" for flag, is_set in flags.items() if is_set]
        return f"{type(self).__name__}({', '.join(texts)})"


class Predicate(GlobalConstraint):
    """`function(*values)` is true. On two variables this is a textbook arc."""

    def __init__(self, function: Callable[..., Any], *variables: Any) -> None:
        if not callable(function):
            raise ModelError("the function comes first: csp.Predicate(function, x, y)")
        super().__init__(*variables)
        self.function = captured(function)
        if type(function) is FunctionType and not function.__code__.co_flags & CO_VARARGS:
            most, given = function.__code__.co_argcount, len(self.operands)
            if not most - len(function.__defaults__ or ()) <= given <= most:
                raise ModelError(
                    f"the function takes {most} values, and the predicate has {given} operands; "
                    "to take any number, write lambda *values: ..."
                )

    def holds(self, values: Sequence[Any]) -> bool:
        return bool(self.function(*values))

    def _describe(self, *texts: str) -> str:
        name = getattr(self.function, "__name__", "<lambda>")
        return f"{'Predicate' if name == '<lambda>' else name}({', '.join(texts)})"


def _users_methods(kind: type) -> dict[str, FunctionType]:
    members = {name: each for base in reversed(kind.__mro__) for name, each in vars(base).items()}
    return {
        name: each
        for name, each in members.items()
        if type(each) is FunctionType and not name.startswith("__")
        if not each.__module__.startswith("cspkit.")
    }


def _store_captured(constraint: GlobalConstraint, name: str, value: Any) -> None:
    is_function = isinstance(value, FunctionType | MethodType | partial)
    object.__setattr__(constraint, name, captured(value) if is_function else value)


def has_global(expression: Expression) -> bool:
    return any(isinstance(node, GlobalConstraint) for node in bottom_up(expression))
