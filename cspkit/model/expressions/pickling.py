"""Pickling expressions of any depth.

Pickle recurses into each operand that it has not met. So an expression first lists the nodes below
it from the leaves up, and then none of them has an operand left to recurse into.
"""

import threading
from typing import Any
from weakref import WeakValueDictionary

from cspkit.model.walk import bottom_up


class _Below(list[Any]):
    """A pickler keeps this alive for as long as it remembers the nodes in it."""


class _Listed(threading.local):
    """The nodes that a pickler at work in this thread has in some `_Below`."""

    def __init__(self) -> None:
        self.nodes: WeakValueDictionary[Any, _Below] = WeakValueDictionary()


_listed = _Listed()


def reduced(node: Any) -> Any:
    """The `__reduce_ex__` of expressions."""
    kind: Any = type(node)
    if kind.__reduce__ is not object.__reduce__:  # a class of the user's has its own way
        return node.__reduce__()
    below = _Below()
    if node not in _listed.nodes and any(map(_inner_operands, _inner_operands(node))):
        below += bottom_up(node, _listed.nodes, _inner_operands)
        below.pop()
        _listed.nodes.update(dict.fromkeys(below, below))
    arguments: tuple[Any, ...] = getattr(node, "__getnewargs__", tuple)()
    return _blank, (kind, below or (), *arguments), node.__getstate__()


def _inner_operands(node: Any) -> list[Any]:
    """Those that have operands themselves. A packed array's are variables, not yet made."""
    return [each for each in _operands(node) if _operands(each)]


def _operands(node: Any) -> Any:
    return () if getattr(node, "packed", None) is not None else node.operands


def _blank(kind: Any, below: Any, *arguments: Any) -> Any:
    return kind.__new__(kind, *arguments)
