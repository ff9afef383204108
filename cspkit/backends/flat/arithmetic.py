"""Non-linear arithmetic in flat form, with Python's meaning.

A partial operation is made total (a zero divisor counts as 1, an index is clamped), so that its
helper always has exactly one value, and comes with a literal that says whether it was defined.
"""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from cspkit.backends.flat.builder import Builder, overflow
from cspkit.backends.flat.form import (
    Greatest,
    Lookup,
    Magnitude,
    Select,
    ShiftedGreatest,
    Times,
    Values,
)
from cspkit.backends.flat.terms import Affine
from cspkit.backends.flat.values import compact, contains, results, union
from cspkit.errors import ModelError, Unsupported
from cspkit.model.domains import LARGEST, size_of

MAX_EXPONENTS = 1000


def multiply(builder: Builder, left: Affine, right: Affine) -> Affine:
    if not left.terms or not right.terms:
        return right.times(left.constant) if not left.terms else left.times(right.constant)
    (a, a_scale), (b, b_scale) = _factor(builder, left), _factor(builder, right)
    first, second = builder.domains[a], builder.domains[b]
    corners = [x * y for x in (first[0], first[-1]) for y in (second[0], second[-1])]
    if a == b:
        values = results(lambda x: x * x, [first], range(max(min(corners), 0), max(corners) + 1))
    else:
        values = results(operator.mul, [first, second], range(min(corners), max(corners) + 1))
    product = builder.define(("times", min(a, b), max(a, b)), values, lambda p: Times(a, b, p))
    return Affine.of(product).times(a_scale * b_scale)


def _factor(builder: Builder, affine: Affine) -> tuple[int, Fraction]:
    """The sum as a variable times a number."""
    if len(affine.terms) == 1 and not affine.constant:
        return next(iter(affine.terms.items()))
    return builder.variable(affine.whole()), Fraction(1, affine.denominator())


def divide(builder: Builder, dividend: Affine, divisor: Affine) -> tuple[Affine, Affine, int]:
    """The floored quotient, the remainder, and the literal that the divisor is not zero."""
    defined = builder.relate(divisor, "!=")
    divisor = Affine.total((divisor, Affine.truth(~defined)))
    if defined == builder.false:
        divisor = Affine.number(1)
    low, high = builder.bounds(divisor)
    if low == high:
        divisor = Affine.number(low)
    key = (builder.variable(dividend), builder.variable(divisor))
    known = ("quotient", key) in builder.shared
    quotients, remainders = _division_values(*(builder.domains[variable] for variable in key))
    quotient = Affine.of(builder.define(("quotient", key), quotients, lambda _: None))
    remainder = Affine.of(builder.define(("remainder", key), remainders, lambda _: None))
    if not known:
        whole = multiply(builder, quotient, divisor)
        builder.relate(Affine.total((whole, remainder)).minus(dividend), "==", enforce=True)
        _bound_remainder(builder, remainder, divisor)
    return quotient, remainder, defined


def _division_values(dividends: Values, divisors: Values) -> tuple[Values, Values]:
    """What the quotient and the remainder can be."""
    low, high = divisors[0], divisors[-1]
    extremes = {d for d in (low, high, -1, 1) if d and low <= d <= high} or {1}
    corners = [a // d for a in (dividends[0], dividends[-1]) for d in extremes]
    quotients = range(min(corners), max(corners) + 1)
    remainders = range(min(low + 1, 0), max(high - 1, 0) + 1)
    return (
        results(lambda a, d: a // (d or 1), [dividends, divisors], quotients),
        results(lambda a, d: a % (d or 1), [dividends, divisors], remainders),
    )


def _bound_remainder(builder: Builder, remainder: Affine, divisor: Affine) -> None:
    """0 <= remainder < divisor, or the mirror image of that if the divisor is negative."""
    positive = builder.relate(divisor, ">")
    for applies, sign in ((positive, 1), (~positive, -1)):
        if applies != builder.false and divisor.terms:
            for slack in (remainder.times(sign), divisor.minus(remainder).times(sign).plus(-1)):
                builder.any_of([~applies, builder.relate(slack, ">=")], enforce=True)


def power(builder: Builder, base: Affine, exponent: Affine) -> Affine:
    low, high = map(int, builder.bounds(exponent))
    if low < 0:
        raise ModelError("an exponent can be negative, which leaves the integers")
    largest = int(max(map(abs, builder.bounds(base))))
    if largest > 1 and high * math.log2(largest) > 4096:
        raise overflow(2**4096)
    if high - low >= MAX_EXPONENTS:
        raise Unsupported(f"an exponent may range over at most {MAX_EXPONENTS:,} values")
    powers = [_raised(builder, base, each) for each in range(low, high + 1)]
    return select(builder, powers, exponent.plus(-low))


def _raised(builder: Builder, base: Affine, exponent: int) -> Affine:
    result = Affine.number(1)
    for bit in f"{exponent:b}":
        result = multiply(builder, result, result)
        if bit == "1":
            result = multiply(builder, result, base)
    return result


def magnitude(builder: Builder, affine: Affine) -> Affine:
    low, high = map(int, builder.bounds(affine))
    if low >= 0 or high <= 0:
        return affine if low >= 0 else affine.times(-1)
    operand = builder.variable(affine)
    values = results(abs, [builder.domains[operand]], range(max(-low, high) + 1))
    return Affine.of(builder.define(("abs", operand), values, lambda r: Magnitude(operand, r)))


def greatest(builder: Builder, parts: Sequence[Affine], sign: int) -> Affine:
    """The maximum, or with a sign of -1, the minimum."""
    variables = tuple(dict.fromkeys(map(builder.variable, parts)))
    if len(variables) == 1:
        return parts[0]
    best = max if sign > 0 else min
    domains = [builder.domains[variable] for variable in variables]
    low, high = (best(domain[end] for domain in domains) for end in (0, -1))
    values = union(domains, range(low, high + 1))
    key = ("greatest", sign, frozenset(variables))
    return Affine.of(builder.define(key, values, lambda r: Greatest(variables, sign, r)))


def shifted_greatest(builder: Builder, parts: Sequence[Affine], sign: int) -> Affine:
    """The same, with no helper for a part such as `start + 3`."""
    best, shifts = max if sign > 0 else min, dict[int, int]()
    low, high = (best(ends) for ends in zip(*map(builder.bounds, parts), strict=True))
    small = max(abs(end) for part in parts for end in (part.constant, low, high)) < 2**40
    if not small or not any(part.terms and part.constant for part in parts):
        return greatest(builder, parts, sign)
    for part in parts:
        variable, shift = builder.variable(Affine(part.terms)), int(part.constant)
        shifts[variable] = best(shift, shifts.get(variable, shift))
    terms = tuple(shifts), tuple(shifts.values()), sign
    values = range(int(low), int(high) + 1)
    return Affine.of(builder.define(("greatest", terms), values, partial(ShiftedGreatest, *terms)))


def clamp(builder: Builder, index: Affine, length: int, enforce: bool) -> tuple[Affine, int]:
    """An index that lies inside a list, and the literal that the given one did."""
    low, high = builder.bounds(index)
    if low >= 0 and high < length:
        return index, builder.true
    variable = builder.variable(index)
    inside = builder.member(variable, range(length), enforce and not builder.frozen)
    if inside == builder.false:
        return Affine.number(0), inside
    index = Affine.of(variable)
    low, high = builder.bounds(index)
    if low < 0:
        index = greatest(builder, [index, Affine.number(0)], 1)
    if high >= length:
        index = greatest(builder, [index, Affine.number(length - 1)], -1)
    return index, inside


def select(builder: Builder, choices: Sequence[Affine], index: Affine) -> Affine:
    """`choices[index]`, for an index that lies inside the list."""
    low, high = builder.bounds(index)
    if low == high:
        return choices[int(low)]
    scale = math.lcm(*(choice.denominator() for choice in choices))
    if scale > 1:
        return select(builder, [c.whole(scale) for c in choices], index).times(Fraction(1, scale))
    if not any(choice.terms for choice in choices):
        return look_up(builder, [int(choice.constant) for choice in choices], index)
    position, variables = builder.variable(index), tuple(map(builder.variable, choices))
    domains = [builder.domains[variables[place]] for place in builder.domains[position]]
    values = union(domains, range(min(d[0] for d in domains), max(d[-1] for d in domains) + 1))
    key = ("select", variables, position)
    return Affine.of(builder.define(key, values, lambda r: Select(variables, position, r)))


def look_up(builder: Builder, constants: Sequence[int], index: Affine) -> Affine:
    """`constants[index]`, for an index that lies inside the list."""
    step = constants[1] - constants[0] if size_of(constants) > 1 else 0
    if isinstance(constants, range) or all(
        value == constants[0] + step * place for place, value in enumerate(constants)
    ):
        return index.times(step).plus(constants[0])
    position = builder.variable(index)
    domain = builder.domains[position]
    values = compact(sorted({constants[place] for place in domain}))
    if max(map(abs, constants)) > LARGEST:  # perhaps only where the index cannot point
        constants = [c if contains(domain, at) else 0 for at, c in enumerate(constants)]
    listed = tuple(constants)
    key = ("lookup", listed, position)
    return Affine.of(builder.define(key, values, lambda r: Lookup(listed, position, r)))
