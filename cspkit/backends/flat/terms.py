"""What an expression flattens to: a weighted sum of variables, or a position in a list."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple


class Affine:
    """sum(coefficient * variable) + constant, with integer or `Fraction` numbers."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: dict[int, Any], constant: Any = 0) -> None:
        """Neither is changed once the sum has been handed on."""
        self.terms, self.constant = terms, constant

    @staticmethod
    def of(variable: int) -> Affine:
        return Affine({variable: 1})

    @staticmethod
    def number(value: Any) -> Affine:
        return Affine({}, value + 0)  # True becomes 1

    @staticmethod
    def truth(literal: int) -> Affine:
        """1 if the literal is true, else 0."""
        return Affine({literal: 1}) if literal >= 0 else Affine({~literal: -1}, 1)

    @staticmethod
    def total(parts: Iterable[Affine], weights: Iterable[Any] | None = None) -> Affine:
        total = Affine({})
        for part, weight in zip(parts, repeat(1) if weights is None else weights, strict=False):
            total.gather(part, weight)
        return total.without_zeros()

    def gather(self, part: Affine, weight: Any) -> None:
        """Add a multiple of another to a sum that is being made."""
        self.constant += weight * part.constant
        for variable, coefficient in part.terms.items():
            self.terms[variable] = self.terms.get(variable, 0) + weight * coefficient

    def without_zeros(self) -> Affine:
        for coefficient in self.terms.values():
            if not coefficient:
                return Affine({x: c for x, c in self.terms.items() if c}, self.constant)
        return self

    def times(self, factor: Any) -> Affine:
        terms = {variable: c * factor for variable, c in self.terms.items()} if factor else {}
        return Affine(terms, self.constant * factor)

    def plus(self, amount: Any) -> Affine:
        return Affine(self.terms, self.constant + amount)

    def minus(self, other: Affine) -> Affine:
        return Affine.total((self, other), (1, -1))

    def denominator(self) -> int:
        return math.lcm(self.constant.denominator, *[c.denominator for c in self.terms.values()])

    def whole(self, scale: int | None = None) -> Affine:
        """This times a common denominator, in plain integers."""
        total = self.constant
        for coefficient in self.terms.values():
            total += coefficient
        if type(total) is int and (scale is None or scale == 1):
            return self  # one `Fraction` would have made the total one
        scale = scale or self.denominator()
        terms = {variable: int(c * scale) for variable, c in self.terms.items()}
        return Affine(terms, int(self.constant * scale))


class Symbol(NamedTuple):
    """`values[position]`, where the values are distinct and need not be numbers."""

    position: Affine
    values: Sequence[Any]


Term = Affine | Symbol
