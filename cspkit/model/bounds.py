"""Bounds on an expression's value that its form makes plain. They may be loose, but never wrong."""

import math
from functools import reduce

from cspkit.model import expressions as nodes
from cspkit.model.domains import LARGEST
from cspkit.model.element import Element
from cspkit.model.expressions import Constant, Expression, Kind, Maximum, Minimum, Variable
from cspkit.model.walk import bottom_up, fold

Bounds = tuple[float, float]  # integers, or infinite


def bounds(term: Expression) -> Bounds:
    return fold(term, lambda node, operands: _kept_small(*_of(node, operands)))


def never_negative(term: Expression) -> bool:
    return bounds(term)[0] >= 0


def may_be_zero(term: Expression) -> bool:
    low, high = bounds(term)
    return low <= 0 <= high


def may_be_undefined(term: Expression) -> bool:
    partial = nodes.Quotient | nodes.Remainder | Element
    return any(isinstance(node, partial) for node in bottom_up(term))


def _of(node: Expression, operands: list[Bounds]) -> Bounds:
    lows, highs = [low for low, _ in operands], [high for _, high in operands]
    match node:
        case _ if node.kind is Kind.SYMBOLIC:
            return -math.inf, math.inf
        case Variable():
            return node.domain.low, node.domain.high
        case Constant():
            return node.value, node.value
        case _ if nodes.is_condition(node):
            return 0, 1
        case nodes.Sum():
            return sum(lows), sum(highs)
        case nodes.Product():
            return reduce(_times, operands) if operands else (1, 1)
        case nodes.Absolute():
            return 0, max(-lows[0], highs[0])
        case Minimum():
            return min(lows), min(highs)
        case Maximum():
            return max(lows), max(highs)
        case Element() if operands[1:]:
            return min(lows[1:]), max(highs[1:])
        case nodes.Quotient() if min(lows) >= 0:
            return 0, highs[0] // max(lows[1], 1) if highs[0] < math.inf else math.inf
        case nodes.Remainder() if min(lows) >= 0:
            return 0, min(highs[0], max(highs[1] - 1, 0))
        case nodes.Power() if lows[0] >= 0:
            return 0, 1 if highs[0] <= 1 else math.inf
    return -math.inf, math.inf


def _times(one: Bounds, other: Bounds) -> Bounds:
    corners = [a * b if a and b else 0 for a in one for b in other]  # 0 times infinity is 0 here
    return _kept_small(min(corners), max(corners))


def _kept_small(low: float, high: float) -> Bounds:
    """Loosened, so that squaring again and again does not make numbers of a billion digits."""
    return (
        -math.inf if low < -LARGEST else min(low, LARGEST),
        math.inf if high > LARGEST else max(high, -LARGEST),
    )
