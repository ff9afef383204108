"""FlatZinc's functions on integers. Each gives its value, and then when it has one.

Division truncates, where ours floors, and arrays count from 1.
"""

from collections.abc import Iterator, Sequence

from cspkit.formats.flatzinc.syntax import Malformed
from cspkit.model.bounds import bounds, may_be_zero, never_negative
from cspkit.model.constraints.tables import Table
from cspkit.model.domains import LARGEST
from cspkit.model.element import Element, where
from cspkit.model.expressions import Constant, Expression, Maximum, Sum, all_of

Partial = tuple[Expression, ...]  # a value, and then its conditions

MOST_POWERS = 100_000  # rows in a table of them


def terms(weights: Sequence[int], xs: Sequence[Expression]) -> list[Expression]:
    return [x if weight == 1 else x * weight for weight, x in _weighted(weights, xs)]


def _weighted(weights: Sequence[int], xs: Sequence[Expression]) -> Iterator[tuple[int, Expression]]:
    if len(weights) != len(xs):
        raise Malformed(f"there are {len(weights)} coefficients for {len(xs)} variables")
    return zip(weights, xs, strict=False)


def total(parts: Sequence[Expression], constant: int = 0) -> Expression:
    if constant or not parts:
        parts = [*parts, Constant(constant)]
    return parts[0] if len(parts) == 1 else Sum(*parts)


def sides(
    weights: Sequence[int], xs: Sequence[Expression], constant: int
) -> tuple[Expression, Expression]:
    """A linear relation as people write it: x and y + 2, in place of x - y and 2."""
    left, right = [], []
    for weight, x in _weighted(weights, xs):
        if weight > 0:
            left.append(x if weight == 1 else x * weight)
        elif weight:
            right.append(x if weight == -1 else x * -weight)
    if constant < 0 and right:
        return total(left, -constant), total(right)
    return total(left), total(right, constant)


def solved_for(
    place: int, weights: Sequence[int], xs: Sequence[Expression], constant: int
) -> Partial:
    """The term at a place in a linear equation, where its weight is 1 or -1. `xs` lacks it."""
    sign = weights[place]
    others = [-sign * weight for at, weight in enumerate(weights) if at != place]
    return (total(terms(others, xs), sign * constant),)


def quotient(a: Expression, b: Expression) -> Partial:
    if never_negative(a) and never_negative(b):
        return a // b, *_nonzero(b)
    size = abs(a) // abs(b)
    return where((a < 0) ^ (b < 0), -size, size), *_nonzero(b)


def remainder(a: Expression, b: Expression) -> Partial:
    divisor = b if never_negative(b) else abs(b)
    if never_negative(a):
        return a % divisor, *_nonzero(b)
    size = abs(a) % divisor
    return where(a < 0, -size, size), *_nonzero(b)


def _nonzero(divisor: Expression) -> list[Expression]:
    return [divisor != 0] if may_be_zero(divisor) else []


def power(x: Expression, y: Expression) -> Partial:
    """To a negative power, x is 1 divided by its positive power, truncated."""
    if never_negative(y):
        return (x**y,)
    inverse = where(abs(x) == 1, x ** (y % 2), 0)
    return where(y < 0, inverse, x ** Maximum(y, 0)), (y >= 0) | (x != 0)


def is_power(x: Expression, y: Expression, z: Expression) -> Expression:
    """Where it can, a table of the powers that z has room for, as the others may be vast."""
    (x_low, x_high), (y_low, y_high), (z_low, z_high) = map(bounds, (x, y, z))
    if y_low >= 1 and (room := max(-z_low, z_high)) <= LARGEST:
        root = int(room ** (1 / y_low) * 1.001) + 1
        x_low, x_high = max(x_low, -root), min(x_high, root)
    if not (x_high - x_low + 1) * (y_high - y_low + 1) <= MOST_POWERS:
        value, *conditions = power(x, y)
        return all_of(z == value, conditions)
    rows = [
        (a, b, a**b if b >= 0 else a**-b if abs(a) == 1 else 0)
        for a in range(int(x_low), int(x_high) + 1)
        for b in range(int(y_low), int(y_high) + 1)
        if (b >= 0 or a) and (b < 64 or abs(a) <= 1)
    ]
    return Table([x, y, z], [row for row in rows if z_low <= row[2] <= z_high])


def element(index: Expression, choices: Sequence[Expression]) -> Partial:
    """The first choice stands at place 0 too, which the index cannot take."""
    if not choices:
        return Constant(False), Constant(False)
    low, high = bounds(index)
    inside = [] if 1 <= low <= high <= len(choices) else [index.isin(range(1, len(choices) + 1))]
    return Element([choices[0], *choices], index), *inside
