"""Walking expression trees without recursion, so that depth is no limit."""

from collections.abc import Callable, Collection, Container, Iterator, Sequence
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from cspkit.budget import keep_time


class HasOperands(Protocol):
    @property
    def operands(self) -> Sequence[Any]: ...


Node = TypeVar("Node", bound=HasOperands)
T = TypeVar("T")


def bottom_up(
    root: Node,
    known: Container[Node] = (),
    below: Callable[[Node], Collection[Node]] = attrgetter("operands"),
) -> Iterator[Node]:
    """Each node once, after those below it, left to right. Nodes in `known` are not entered."""
    if root in known:
        return
    seen = {root}
    stack = [(root, iter(below(root)))]
    while stack:
        for operand in stack[-1][1]:
            if operand not in seen and operand not in known:
                seen.add(operand)
                if not len(seen) % 1024:
                    keep_time()
                if parts := below(operand):
                    stack.append((operand, iter(parts)))
                    break
                yield operand
        else:
            yield stack.pop()[0]


def fold(
    root: Node,
    combine: Callable[[Node, list[T]], T],
    known: dict[Node, T] | None = None,
) -> T:
    """`combine(node, its operands' results)` from the leaves up. `known` keeps the results."""
    results = {} if known is None else known
    for node in bottom_up(root, results):
        results[node] = combine(node, [results[operand] for operand in node.operands])
    return results[root]
