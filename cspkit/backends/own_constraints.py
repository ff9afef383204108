"""Calling `prune` and `decompose` on a constraint class of the user's, and checking the answers."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeGuard

from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.expressions import Expression, all_of
from cspkit.model.walk import bottom_up


def prunes(node: Expression) -> TypeGuard[GlobalConstraint]:
    return isinstance(node, GlobalConstraint) and type(node).prune is not GlobalConstraint.prune


def pruned(node: GlobalConstraint, domains: Sequence[Sequence[Any]]) -> list[set[Any]]:
    """For each operand, the values that `prune` keeps of those that it has left."""
    answer: Any = node.prune([list(values) for values in domains])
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


def _is_a_domain(kept: Any, left: Sequence[Any]) -> bool:
    """A word can be iterated, but one of the operand's own is a value and not its letters."""
    return isinstance(kept, Iterable) and not (type(kept) is str and kept[1:] and kept in left)


def _common(kept: Iterable[Any], left: Sequence[Any]) -> set[Any]:
    if isinstance(kept, range) and len(kept) > len(left):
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
