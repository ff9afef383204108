"""Exact arithmetic on large numbers, out of variables and sums that CP-SAT can be trusted with.

On random models checked by brute force (tests/backends/cpsat/large_values.py), OR-Tools 9.15
loses solutions and proves false optima once numbers pass about 2**31, with or without presolve.
So a large variable is coded by small ones, and a large sum is added up as on paper: a few digits
at a time, with a carry. Every variable made here follows from those it is made from.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cspkit.backends.flat import arithmetic
from cspkit.backends.flat.builder import Builder
from cspkit.backends.flat.form import Values
from cspkit.backends.flat.terms import Affine
from cspkit.backends.flat.values import compact, contains
from cspkit.budget import keep_time, paced
from cspkit.errors import Unsupported

MAX_VALUE = 2**30  # of a variable or a product that CP-SAT sees, either side of zero
# Of a linear constraint's terms and constant, signs ignored. The equation that ties a variable to
# its digits can come to 6 * MAX_VALUE, and must not itself be put in digits.
MAX_SUM = 8 * MAX_VALUE
RADIX = 2**12  # two digits' product is below MAX_VALUE


def reach(values: Values) -> int:
    """How far from zero they go."""
    return max(-values[0], values[-1])


def spacing(values: Values) -> int:
    """The greatest number that divides every gap between them; 0 for a single value."""
    if isinstance(values, range):
        return int(values[0] != values[-1])
    return math.gcd(*(value - values[0] for value in values))


@dataclass(frozen=True)
class Coding:
    """Small variables that stand for a large one. In dictionary order they sort as it does.

    The value is `values[0] + sum(weight * part)`, or with no weights, `values[part]`.
    """

    values: Values
    parts: Sequence[int]
    weights: Sequence[int] | None

    def encode(self, value: int) -> list[int]:
        """The parts' values. They are -1, which no part takes, for a value outside the domain."""
        if not contains(self.values, value):
            return [-1] * len(self.parts)
        if self.weights is None:
            return [bisect_left(self.values, value)]
        return _digits(value - self.values[0], self.weights)

    def decode(self, digits: Sequence[int]) -> int:
        if self.weights is None:
            return self.values[digits[0]]
        return self.values[0] + sum(w * d for w, d in zip(self.weights, digits, strict=True))


class Digits:
    """Sums here are over small variables, with coefficients and constants of any size."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._spelled: dict[int, Affine] = {}

    def code(self, values: Values) -> Coding:
        """New variables that take each of the values in exactly one way."""
        builder, least, step = self.builder, values[0], spacing(values) or 1
        span = (values[-1] - least) // step
        if span <= MAX_VALUE:
            steps: Values = range(span + 1)
            if not isinstance(values, range):
                steps = compact([(value - least) // step for value in values])
            return Coding(values, [builder.new(steps)], [step])
        if isinstance(values, range):
            parts, weights = self._new_digits(span)
            self.require(Affine(dict(zip(parts, weights, strict=True)), -span), "<=")
            return Coding(values, parts, weights)
        return Coding(values, [builder.new(range(len(values)))], None)

    def number(self, coding: Coding) -> Affine:
        """The coded value as a sum."""
        least, (first, *_) = coding.values[0], coding.parts
        if coding.weights is not None:
            return Affine(dict(zip(coding.parts, coding.weights, strict=True)), least)
        places = _weights(coding.values[-1] - least)
        columns = zip(*(_digits(v - least, places) for v in paced(coding.values)), strict=True)
        digits = [arithmetic.look_up(self.builder, each, Affine.of(first)) for each in columns]
        return Affine.total(digits, places).plus(least)

    def multiply(self, left: Affine, right: Affine) -> Affine:
        left, right = self._in_digits(left), self._in_digits(right)
        products = [
            arithmetic.multiply(self.builder, Affine.of(a), Affine.of(b)).times(m * n)
            for a, m in left.terms.items()
            for b, n in right.terms.items()
        ]
        crossed = [left.times(right.constant), Affine(right.terms).times(left.constant)]
        return Affine.total([*products, *crossed]).whole()

    def require(self, total: Affine, relation: str) -> None:
        self.relate(total, relation, enforce=True)

    def relate(self, total: Affine, relation: str, enforce: bool = False) -> int:
        """`total relation 0`, as for the builder, where the relation is ==, != or <=."""
        builder = self.builder
        if relation == "<=":  # remainders are never negative, so they do not affect `>= 0`
            return builder.relate(self._shortened(total.times(-1))[0], ">=", enforce)
        top, remainders = self._shortened(total)
        if not remainders:
            return builder.relate(top, relation, enforce)
        if relation == "==":
            return builder.all_of([builder.relate(x, "==", enforce) for x in (top, *remainders)])
        return builder.any_of([builder.relate(x, "!=") for x in (top, *remainders)], enforce)

    def weight(self, total: Affine) -> int:
        """The most that its terms can add up to, signs ignored."""
        domains = self.builder.domains
        return sum(abs(c) * max(reach(domains[v]), 1) for v, c in total.terms.items())

    def _shortened(self, total: Affine) -> tuple[Affine, list[Affine]]:
        """Divide the sum until it is small: the last quotient, and the remainders on the way."""
        builder, remainders = self.builder, []
        total = builder.without_fixed(total)
        low, high = builder.bounds(total)
        if low > 0 or high < 0:
            return Affine.number(1 if low > 0 else -1), []
        while self.weight(total) > MAX_SUM // 2:  # the constant may be as much again
            keep_time()
            if (divisor := math.gcd(*total.terms.values())) > 1:
                remainders += [Affine.number(rest)] if (rest := total.constant % divisor) else []
                terms = {v: c // divisor for v, c in total.terms.items()}
                total = Affine(terms, total.constant // divisor)
                continue
            if (base := self._base(total)) < RADIX:
                total = self._in_digits(total)
                base = self._base(total)
            if base == 1:
                raise Unsupported("it adds up too many large numbers")
            upper, lower = _split(total, base)
            least, most = builder.bounds(lower)
            carry = Affine.of(builder.new(range(least // base, most // base + 1)))
            remainder = Affine.of(builder.new(range(base)))
            builder.relate(Affine.total([carry, remainder, lower], [base, 1, -1]), "==", True)
            remainders.append(remainder)
            total = builder.without_fixed(Affine.total([upper, carry]))
        return total, remainders

    def _base(self, total: Affine) -> int:
        """The greatest power of two that splits off a small enough part of the sum."""
        base = MAX_VALUE // 4
        while base > 1 and self.weight(_split(total, base)[1]) > MAX_VALUE:
            keep_time()
            base //= 2
        return base

    def _in_digits(self, total: Affine) -> Affine:
        """The same sum, over variables that lie within `RADIX` of zero."""
        spelled = map(self._spell, paced(total.terms))
        return Affine.total(spelled, total.terms.values()).plus(total.constant)

    def _spell(self, variable: int) -> Affine:
        values = self.builder.domains[variable]
        if reach(values) <= RADIX:
            return Affine.of(variable)
        if variable not in self._spelled:
            step = spacing(values) or 1
            parts, weights = self._new_digits((values[-1] - values[0]) // step)
            digits = Affine(dict(zip(parts, weights, strict=True))).times(step).plus(values[0])
            self.builder.relate(digits.minus(Affine.of(variable)), "==", enforce=True)
            self._spelled[variable] = digits
        return self._spelled[variable]

    def _new_digits(self, span: int) -> tuple[list[int], list[int]]:
        """Variables for the digits of a number from 0 to `span`, and their weights."""
        weights = _weights(span)
        sizes = [span // weights[0] + 1, *(high // low for high, low in pairwise(weights))]
        return [self.builder.new(range(size)) for size in sizes], weights


def _weights(span: int) -> list[int]:
    """Of the digits of a number up to `span`. The first digit is a full one, for close bounds."""
    weights = [max(2 ** span.bit_length() // RADIX, 1)]
    while weights[-1] > 1:
        weights.append(max(weights[-1] // RADIX, 1))
    return weights


def _digits(number: int, weights: Sequence[int]) -> list[int]:
    digits = []
    for weight in weights:
        digit, number = divmod(number, weight)
        digits.append(digit)
    return digits


def _split(total: Affine, base: int) -> tuple[Affine, Affine]:
    """Two sums such that `total == base * upper + lower`, with no number in `lower` past `base`."""
    upper = {v: c // base if c > 0 else -(-c // base) for v, c in total.terms.items()}
    quotient = Affine({v: c for v, c in upper.items() if c}, total.constant // base)
    return quotient, total.minus(quotient.times(base))
