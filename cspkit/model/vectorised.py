"""Conditions evaluated on many assignments at once, with NumPy.

This stands in for the plain definitions over big arrays and batches, and is tested against them.
Whatever it has no exact array form for goes through the plain definition, one entry at a time.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.model.constraints.counting import Count
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.domains import LARGEST
from cspkit.model.evaluate import value_of
from cspkit.model.expressions import (
    RELATIONS,
    Absolute,
    And,
    Comparison,
    Constant,
    Expression,
    Implies,
    Maximum,
    Minimum,
    Not,
    Or,
    Product,
    Quotient,
    Remainder,
    Sum,
    Variable,
    Xor,
    is_condition,
)
from cspkit.model.walk import fold

Values = NDArray[Any]  # int64, or objects where a value is not an integer that fits

_SIMPLE: dict[type, Callable[..., Any]] = {
    Absolute: np.abs,
    Not: np.logical_not,
    Xor: np.logical_xor,
    Implies: lambda a, b: (a == 0) | (b != 0),
    And: lambda *parts: reduce(np.logical_and, parts, True),
    Or: lambda *parts: reduce(np.logical_or, parts, False),
    Minimum: lambda *parts: reduce(np.minimum, parts),
    Maximum: lambda *parts: reduce(np.maximum, parts),
    Count: lambda value, *parts: sum(part == value for part in parts),
}


def holds_for_each(
    condition: Expression,
    column: Callable[[Variable], Values],
    tick: Callable[[], None] = lambda: None,
) -> NDArray[np.bool_]:
    """Whether the condition holds, broadcast over the arrays of values that `column` gives.

    `tick` is called often during slow steps, so that it can stop them.
    """

    def combine(node: Expression, operands: list[Values]) -> Values:
        if isinstance(node, Variable):
            return column(node)
        if all(operand.dtype != object for operand in operands):
            values = _on_integers(node, operands)
            if values is not None:
                return np.asarray(values, dtype=np.int64)
        return _one_by_one(node, operands, tick)

    return fold(condition, combine) != 0  # type: ignore[no-any-return]


def _on_integers(node: Expression, operands: list[Values]) -> Any:
    kind = type(node)
    if kind in _SIMPLE:
        return _SIMPLE[kind](*operands)
    if isinstance(node, Constant):
        return node.value if isinstance(node.value, int) and abs(node.value) <= LARGEST else None
    if isinstance(node, Comparison):
        return RELATIONS[node.relation](*operands)
    if kind is Sum and sum(map(_magnitude, operands)) <= LARGEST:
        return sum(operands)
    if kind is Product and math.prod(map(_magnitude, operands)) <= LARGEST:
        return math.prod(operands)
    if kind in (Quotient, Remainder) and operands[1].all():
        return operands[0] // operands[1] if kind is Quotient else operands[0] % operands[1]
    if kind is AllDifferent and operands:
        return all_different(np.stack(np.broadcast_arrays(*operands), axis=-1))
    return None


def _magnitude(values: Values) -> int:
    return int(np.abs(values).max(initial=1))


def _one_by_one(node: Expression, operands: list[Values], tick: Callable[[], None]) -> Values:
    spread = np.broadcast_arrays(*operands)
    shape = spread[0].shape if spread else ()
    rows = zip(*(values.ravel().tolist() for values in spread), strict=True) if spread else [()]

    def value(row: tuple[Any, ...]) -> Any:
        tick()
        return value_of(node, row)

    kind = np.int64 if is_condition(node) else object
    return np.fromiter(map(value, rows), kind, math.prod(shape)).reshape(shape)


def all_different(values: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether the integers along the last axis are distinct."""
    if values.size == 0:
        return np.ones(values.shape[:-1], dtype=bool)
    if values.ndim == 1 and values.size <= 64:  # too few to repay NumPy's calls
        return np.array(len(set(values.tolist())) == values.size)
    low, length = int(values.min()), values.shape[-1]
    span = int(values.max()) - low + 1
    if span < 64:
        seen = np.bitwise_or.reduce(1 << (values - low), axis=-1)
        return np.asarray(np.bitwise_count(seen) == length)
    if values.size == length and span <= 8 * length:
        taken = np.zeros(span, dtype=bool)
        taken[values.ravel() - low if low else values.ravel()] = True
        return np.full(values.shape[:-1], np.count_nonzero(taken) == length)
    ordered = np.sort(values, axis=-1)
    return np.asarray((ordered[..., 1:] != ordered[..., :-1]).all(axis=-1))
