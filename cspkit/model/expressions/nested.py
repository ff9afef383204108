"""Taking operands however they are given: singly, or in nested lists, dicts and arrays."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.expressions.base import Expression, ManyExpressions, as_expression, integer
from cspkit.model.expressions.logic import And, Or


def leaves(items: Any) -> Iterator[Any]:
    """What nested arrays, iterables and dicts (their values) hold, in order.

    A tuple with no expression or collection in it stays whole when nested: it is a value.
    """
    stack = [iter([items])]
    while stack:
        for item in stack[-1]:
            if isinstance(item, (Expression, str, bytes)):
                yield item
            elif type(item) is list or (type(item) is tuple and len(stack) == 1):  # soonest told
                stack.append(iter(item))
                break
            elif not isinstance(item, Iterable):
                yield item
            elif isinstance(item, ManyExpressions):
                yield from item._objects().flat
            elif isinstance(item, tuple) and len(stack) > 1 and _is_value(item):
                yield item
            else:
                stack.append(iter(item.values() if isinstance(item, Mapping) else item))
                break
        else:
            stack.pop()


def _is_value(items: tuple[Any, ...]) -> bool:
    return bool(items) and all(
        _is_value(item)
        if isinstance(item, tuple)
        else isinstance(item, str) or not isinstance(item, Expression | Iterable | bool)
        for item in items
    )


def expressions(items: Any) -> list[Expression]:
    """The leaves, as expressions."""
    return [as_expression(item) for item in leaves(items)]


def listed(arguments: Sequence[Any]) -> list[Expression]:
    """The operands of `Constraint([a, b])` and of `Constraint(a, b)` alike."""
    return expressions(arguments[0] if len(arguments) == 1 else arguments)


def integers(items: Any, count: int | None = None, what: str = "") -> list[Expression]:
    """Integer operands. Where `count` are wanted, a single one stands for them all."""
    found = [integer(item) for item in leaves(items)]
    if count is not None and not isinstance(items, Iterable):
        return found * count
    if count is not None and len(found) != count:
        raise ModelError(f"expected {count} {what}, not {len(found)}")
    return found


def all_of(*conditions: Any) -> Expression:
    """The condition that every one holds."""
    return And(*leaves(conditions))


def any_of(*conditions: Any) -> Expression:
    """The condition that at least one holds."""
    return Or(*leaves(conditions))
