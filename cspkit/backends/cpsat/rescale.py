"""Restating the primitives that hold large numbers as ones that hold small numbers only.

A large variable gets a `Coding`, and CP-SAT sees only its parts. `digits.py` says why.
"""

import math
from collections.abc import Callable, Sequence
from itertools import chain, combinations
from typing import Any

import numpy as np

from cspkit.backends.cpsat.digits import MAX_SUM, MAX_VALUE, Digits, reach, spacing
from cspkit.backends.flat import form
from cspkit.backends.flat.builder import Builder
from cspkit.backends.flat.terms import Affine
from cspkit.backends.flat.values import compact, intersect
from cspkit.budget import paced
from cspkit.model.constraints.ordering import Circuit, Inverse
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D
from cspkit.model.domains import size_of

MAX_RANKED = 2**20  # values in all, for an all-different to be put in terms of their ranks


class SpreadOut(Exception):
    """No change of origin or unit makes the numbers small."""


class Rescaler:
    """Once this is made, nothing may narrow the domain of a large variable."""

    def __init__(self, builder: Builder) -> None:
        self.builder, self.domains, self.digits = builder, builder.domains, Digits(builder)
        large = [v for v, values in enumerate(paced(self.domains)) if reach(values) > MAX_VALUE]
        self.codings = {v: self.digits.code(self.domains[v]) for v in paced(large)}
        self._numbers: dict[int, Affine] = {}

    def restate(self, primitive: form.Primitive) -> bool:
        """If it is too large, post small primitives that mean the same. Returns whether it was."""
        kind = type(primitive.node if isinstance(primitive, form.Global) else primitive)
        if kind not in RESTATEMENTS or not self._is_large(primitive):
            return False
        RESTATEMENTS[kind](self, primitive)
        return True

    def _is_large(self, primitive: form.Primitive) -> bool:
        if self.codings and not self.codings.keys().isdisjoint(form.variables_of(primitive)):
            return True
        match primitive:
            case form.Linear(variables, coefficients, _, constant, _):
                total = Affine(dict(zip(variables, coefficients, strict=True)))
                return self.digits.weight(total) + abs(constant) > MAX_SUM
            case form.Times(left, right, _):
                return reach(self.domains[left]) * reach(self.domains[right]) > MAX_VALUE
            case form.Lookup(numbers, _, _) | form.Distinct(_, numbers, _):
                return max(map(abs, numbers)) > MAX_VALUE
        return False

    def number(self, variable: int) -> Affine:
        """The variable as a sum of small ones."""
        if variable not in self.codings:
            return Affine.of(variable)
        if variable not in self._numbers:
            self._numbers[variable] = self.digits.number(self.codings[variable])
        return self._numbers[variable]

    def linear(self, linear: form.Linear) -> None:
        total = Affine.total(map(self.number, linear.variables), linear.coefficients)
        enforce = linear.literal is None
        truth = self.digits.relate(total.plus(-linear.constant), linear.relation, enforce)
        if linear.literal is not None:
            self._tie(linear.literal, truth)

    def member(self, member: form.Member) -> None:
        builder, coding = self.builder, self.codings[member.variable]
        values = intersect(coding.values, member.values)
        if not values:
            truth = builder.false
        elif len(coding.parts) == 1 and isinstance(values, range):
            first, last = coding.encode(values[0]) + coding.encode(values[-1])
            truth = builder.member(coding.parts[0], range(first, last + 1))
        elif len(coding.parts) == 1:
            truth = builder.member(coding.parts[0], compact([coding.encode(v)[0] for v in values]))
        elif isinstance(values, range):
            number = self.number(member.variable)
            ends = number.times(-1).plus(values[0]), number.plus(-values[-1])
            truth = builder.all_of([self.digits.relate(end, "<=") for end in ends])
        else:
            spelled = (zip(coding.parts, coding.encode(v), strict=True) for v in paced(values))
            truth = builder.any_of(
                builder.all_of(builder.member(part, range(d, d + 1)) for part, d in digits)
                for digits in spelled
            )
        self._tie(member.literal, truth)

    def times(self, times: form.Times) -> None:
        left, right, result = map(self.number, times)
        self.digits.require(self.digits.multiply(left, right).minus(result), "==")

    def magnitude(self, magnitude: form.Magnitude) -> None:
        operand, result = map(self.number, magnitude)
        self._greatest([operand, operand.times(-1)], result)

    def greatest(self, greatest: form.Greatest) -> None:
        variables, sign, result = greatest
        numbers = [self.number(variable).times(sign) for variable in variables]
        self._greatest(numbers, self.number(result).times(sign))

    def _greatest(self, numbers: list[Affine], result: Affine) -> None:
        for number in paced(numbers):
            self.digits.require(number.minus(result), "<=")
        reached = [self.digits.relate(result.minus(number), "<=") for number in paced(numbers)]
        self.builder.any_of(reached, enforce=True)

    def lookup(self, lookup: form.Lookup) -> None:
        constants, position, result = lookup
        rows = np.array([(place, constants[place]) for place in self.domains[position]])
        self.builder.post(form.Tuples((position, result), rows))

    def select(self, select: form.Select) -> None:
        builder, (variables, position, result) = self.builder, select
        for place in paced(self.domains[position]):
            gap = self.number(variables[place]).minus(self.number(result))
            chosen = builder.member(position, range(place, place + 1))
            builder.any_of([~chosen, self.digits.relate(gap, "==")], enforce=True)

    def distinct(self, distinct: form.Distinct) -> None:
        views = list(zip(distinct.variables, distinct.offsets, strict=True))
        try:
            small = self._in_common_unit(views)
        except SpreadOut:
            if sum(size_of(self.domains[variable]) for variable, _ in views) > MAX_RANKED:
                numbers = [self.number(variable).plus(offset) for variable, offset in views]
                for one, other in paced(combinations(numbers, 2)):
                    self.digits.require(one.minus(other), "!=")
                return
            small = self._ranks(views)
        self.builder.post(form.Distinct(small, [0] * len(small)))

    def _ranks(self, views: Sequence[tuple[int, int]]) -> list[int]:
        """For each variable + offset, its place among the values that any of them can take."""
        taken = [[value + offset for value in self.domains[v]] for v, offset in paced(views)]
        rank = {value: place for place, value in enumerate(sorted(set(chain(*taken))))}
        helpers = []
        for (variable, _), values in paced(zip(views, taken, strict=True)):
            ranks = [rank[value] for value in values]
            helpers.append(self.builder.new(compact(ranks)))
            rows = np.column_stack([self.domains[variable], ranks])
            self.builder.post(form.Tuples((variable, helpers[-1]), rows))
        return helpers

    def table(self, table: form.Tuples) -> None:
        """A large variable's column gives way to a column for each of its parts."""
        variables, columns = [], []
        for variable, column in zip(table.variables, table.rows.T, strict=True):
            if (coding := self.codings.get(variable)) is None:
                variables.append(variable)
                columns.append(column)
                continue
            values, places = np.unique(column, return_inverse=True)
            width = len(coding.parts)
            spelled = [
                [form.WILD] * width if value == form.WILD else coding.encode(value)
                for value in paced(values.tolist())
            ]
            variables += coding.parts
            columns += list(np.array(spelled, dtype=np.int64).reshape(-1, width)[places].T)
        self.builder.post(table._replace(variables=variables, rows=np.column_stack(columns)))

    def positions(self, whole: form.Global) -> None:
        """For a constraint whose variables are positions in its own lists."""
        inside, small = range(len(whole.variables)), []
        for variable in paced(whole.variables):
            small.append(self.builder.new(inside))
            self.digits.require(self.number(variable).minus(Affine.of(small[-1])), "==")
        self.builder.post(whole._replace(variables=small))

    def tasks(self, whole: form.Global) -> None:
        """Times are counted from the earliest start. Times and demands each get their own unit."""
        assert isinstance(whole.node, NoOverlap | Cumulative)
        count, views = whole.node.length, [(variable, 0) for variable in whole.variables]
        times = self._in_common_unit(views[:count], views[count : 2 * count])
        amounts = self._in_common_unit([], views[2 * count :])
        self.builder.post(whole._replace(variables=[*times, *amounts]))

    def boxes(self, whole: form.Global) -> None:
        """Each axis gets its own origin and unit."""
        assert isinstance(whole.node, NoOverlap2D)
        count, views = whole.node.length, [(variable, 0) for variable in whole.variables]
        xs, ys, widths, heights = zip(*whole.node.boxes(views), strict=True)
        across, up = self._in_common_unit(xs, widths), self._in_common_unit(ys, heights)
        small = [*across[:count], *up[:count], *across[count:], *up[count:]]
        self.builder.post(whole._replace(variables=small))

    def _in_common_unit(
        self, points: Sequence[tuple[int, int]], lengths: Sequence[tuple[int, int]] = ()
    ) -> list[int]:
        """Small variables for each variable + offset. Only the points may change their origin."""
        origin = min((self.domains[v][0] + offset for v, offset in points), default=0)
        views = [*((variable, offset - origin) for variable, offset in points), *lengths]
        gaps = [(spacing(self.domains[v]), self.domains[v][0] + shift) for v, shift in paced(views)]
        unit = math.gcd(*chain(*gaps)) or 1
        scaled = [_scaled(self.domains[variable], shift, unit) for variable, shift in paced(views)]
        if any(reach(values) > MAX_VALUE for values in scaled):
            raise SpreadOut
        helpers = [self.builder.new(values) for values in scaled]
        for (variable, shift), helper in paced(zip(views, helpers, strict=True)):
            self.digits.require(self.number(variable).minus(Affine({helper: unit}, -shift)), "==")
        return helpers

    def _tie(self, literal: int, truth: int) -> None:
        self.builder.any_of([~literal, truth], enforce=True)
        self.builder.any_of([literal, ~truth], enforce=True)


def _scaled(values: form.Values, shift: int, unit: int) -> form.Values:
    if isinstance(values, range):
        return range((values[0] + shift) // unit, (values[-1] + shift) // unit + 1)
    return compact([(value + shift) // unit for value in values])


# The rest hold only literals, or the writer turns them into these.
RESTATEMENTS: dict[type, Callable[[Rescaler, Any], None]] = {
    form.Linear: Rescaler.linear,
    form.Member: Rescaler.member,
    form.Times: Rescaler.times,
    form.Magnitude: Rescaler.magnitude,
    form.Greatest: Rescaler.greatest,
    form.Lookup: Rescaler.lookup,
    form.Select: Rescaler.select,
    form.Distinct: Rescaler.distinct,
    form.Tuples: Rescaler.table,
    Circuit: Rescaler.positions,
    Inverse: Rescaler.positions,
    NoOverlap: Rescaler.tasks,
    NoOverlap2D: Rescaler.boxes,
    Cumulative: Rescaler.tasks,
}
