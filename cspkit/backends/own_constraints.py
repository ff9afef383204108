"""Calling `prune` and `decompose` on a constraint class of the user's, and checking the answers."""

import reprlib
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any, TypeGuard

from cspkit.backends.lazy_list import LazyList
from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.domains import size_of
from cspkit.model.expressions import Expression, all_of
from cspkit.model.walk import bottom_up

MANY = 100  # more values than this are not worth copying for each call


def prunes(node: Expression) -> TypeGuard[GlobalConstraint]:
    return isinstance(node, GlobalConstraint) and type(node).prune is not GlobalConstraint.prune


def pruned(node: GlobalConstraint, domains: Sequence[Sequence[Any]]) -> list[Collection[Any]]:
    """For each operand, the values that `prune` keeps of those that it has left.

    They are a set or, where many integers were only bounded, the range from the least to the most.
    """
    domains = [_ascending(values) for values in domains]
    answer: Any = node.prune([(LazyList if len(each) > MANY else list)(each) for each in domains])
    if isinstance(answer, Iterable) and not isinstance(answer, str | Mapping):
        answer = list(islice(answer, len(domains) + 1))
        if len(answer) == len(domains) and all(map(_is_a_domain, answer, domains)):
            try:
                return list(map(_common, answer, domains))
            except TypeError:  # values are hashable, so these were not values
                pass
    raise ModelError(
        f"{type(node).__name__}.prune must return a list that holds the values to keep for each "
        f"of its {len(domains)} operands, not {reprlib.repr(answer)}; return `domains` to keep "
        "them all, and an empty list for each operand if no solution is left"
    )


def _ascending(values: Sequence[Any]) -> Sequence[Any]:
    if type(values) is range and values.step > 0:
        return values
    kinds = {*map(type, values)}
    numbers = kinds == {int} or all(issubclass(kind, Real | Decimal) for kind in kinds)
    return sorted(values) if numbers else values


def _is_a_domain(kept: Any, left: Sequence[Any]) -> bool:
    """A word can be iterated, but one of the operand's own is a value and not its letters."""
    return isinstance(kept, Iterable) and not (type(kept) is str and kept[1:] and kept in left)


def _common(kept: Iterable[Any], left: Sequence[Any]) -> Collection[Any]:
    if isinstance(kept, LazyList):
        kept = kept.items
    if len(left) > MANY and (type(left) is range or {*map(type, left)} == {int}):
        if kept is left:
            return range(left[0], left[-1] + 1)
        if isinstance(kept, range) and kept.step == 1:
            within = left[bisect_left(left, kept.start) : bisect_left(left, kept.stop)]
            return range(within[0], within[-1] + 1) if within else range(0)
    if isinstance(kept, range) and size_of(kept) > len(left):
        return {value for value in left if value in kept}
    return set(left).intersection(kept)


def decomposed(node: Expression) -> Expression | None:
    """The condition's decomposition as one condition, if it has any."""
    answer: Any = node.decompose()
    if answer is None or type(node).decompose.__module__.startswith("cspkit."):
        return answer  # type: ignore[no-any-return]
    method = f"{type(node).__name__}.decompose"
    wanted = f"{method} must return a condition on its operands, or a list of them"
    if not isinstance(answer, Expression | Iterable) or isinstance(answer, str | Mapping):
        raise ModelError(f"{wanted}, not {reprlib.repr(answer)}")
    try:
        simpler = all_of(answer)
    except ModelError as error:
        raise ModelError(f"{wanted}: {error}") from None
    if simpler.owner is not None and simpler.owner is not node.owner:
        raise ModelError(f"{wanted}, not one on another model's variables")
    if any(part is node for part in bottom_up(simpler)):
        raise ModelError(f"{wanted}, not the constraint itself")
    return answer if isinstance(answer, Expression) and answer.operands else simpler
