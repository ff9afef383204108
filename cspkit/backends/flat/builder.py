"""Building the flat form: helpers, linear relations and logic, each in its simplest shape.

Methods that take `enforce` either require the condition (and return `true`), or return a literal
that is equivalent to it. Equal requests share one helper.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from functools import partial

from cspkit.backends.flat.form import Clause, Flat, Linear, Member, Primitive, Values
from cspkit.backends.flat.terms import Affine
from cspkit.backends.flat.values import compact, hull, intersect, is_sparse, totals
from cspkit.errors import Unsupported
from cspkit.model.domains import LARGEST, size_of

BIT = range(2)
_new_tuple = tuple.__new__  # makes a named tuple in a third of the usual time
LISTABLE = 2**16  # a domain up to this size may be written out to make a hole in it


def overflow(magnitude: int) -> Unsupported:
    bits = abs(magnitude).bit_length()
    return Unsupported(f"its arithmetic needs {bits} bits and would overflow; the limit is 62")


def _as_primitive(terms: dict[int, int], relation: str, to: int, literal: int | None) -> Linear:
    """Of two terms with opposite signs, the positive one comes first."""
    variables, weights = [], []
    for variable, weight in terms.items():
        variables.append(variable)
        weights.append(weight)
    if len(weights) == 2 and weights[0] < 0 < weights[1]:
        variables.reverse()
        weights.reverse()
    return _new_tuple(Linear, (tuple(variables), tuple(weights), relation, to, literal))


def _first_weight(terms: dict[int, int]) -> int:
    """That of the variable with the least number."""
    first, found = None, 0
    for variable, weight in terms.items():
        if first is None or variable < first:
            first, found = variable, weight
    return found


def _least(values: Values) -> int:
    return values.start if type(values) is range else values[0]  # indexing a range is slow


def _most(values: Values) -> int:
    return values.stop - 1 if type(values) is range else values[-1]


def _common_divisor(terms: dict[int, int]) -> int:
    for weight in terms.values():
        if weight == 1 or weight == -1:
            return 1
    return math.gcd(*terms.values()) or 1


class Builder:
    def __init__(self, domains: list[Values]) -> None:
        self.flat = Flat(domains)
        self.domains, self.primitives, self.origins = (
            domains,
            self.flat.primitives,
            self.flat.origins,
        )
        self.declared = len(domains)
        self.origin = -1  # the constraint being flattened
        self.frozen = False  # if set, no domain is narrowed, and relations keep their variables
        self.shared: dict[Hashable, int] = {}
        self.sparse: list[tuple[int, Values, int]] = []  # helper, its first values, its origin
        for variable, values in enumerate(() if all(domains) else domains):
            if not values:
                domains[variable] = range(1)
                self.fail(variable)
        self.true = self.new(range(1, 2))
        self.false = ~self.true

    def new(self, values: Values) -> int:
        if (magnitude := max(-values[0], values[-1])) > LARGEST:
            raise overflow(magnitude)
        if is_sparse(values):
            self.sparse.append((len(self.domains), values, self.origin))
        self.domains.append(values)
        return len(self.domains) - 1

    def widen_sparse(self) -> None:
        """Give sparse helpers whole intervals, for a backend that spends a bit on each gap.

        What ties a helper to its meaning keeps it out of the gaps that it began with. A value that
        a constraint has taken away since must be ruled out again.
        """
        for helper, at_first, origin in self.sparse:
            if is_sparse(values := self.domains[helper]):
                self.domains[helper] = hull(values)
                if len(values) < len(intersect(at_first, hull(values))):
                    self.origin = origin
                    self.post(Member(helper, values, self.true))

    def define(self, key: Hashable, values: Values, make: Callable[[int], Primitive | None]) -> int:
        """The helper known by `key`; `make` ties a new one to what it stands for."""
        if key not in self.shared:
            helper = self.shared[key] = self.new(values)
            if (primitive := make(helper)) is not None:
                self.post(primitive)
        return self.shared[key]

    def post(self, primitive: Primitive) -> None:
        self.primitives.append(primitive)
        self.origins.append(self.origin)

    def fail(self, variable: int | None = None) -> None:
        self.post(Clause(()))
        if not self.frozen and not self.flat.contradiction:
            self.flat.contradiction = True
            if variable is not None and variable < self.declared:
                self.flat.wiped_out = variable

    def bounds(self, affine: Affine) -> tuple[int, int]:
        low = high = affine.constant
        for variable, coefficient in affine.terms.items():
            values = self.domains[variable]
            low += coefficient * values[0 if coefficient > 0 else -1]
            high += coefficient * values[-1 if coefficient > 0 else 0]
        return low, high

    def values(self, affine: Affine) -> Values:
        """All that a sum with integer coefficients can come to, and perhaps more."""
        low, high = self.bounds(affine)
        terms = ((weight, self.domains[variable]) for variable, weight in affine.terms.items())
        return totals(terms, affine.constant, range(low, high + 1))

    def without_fixed(self, affine: Affine) -> Affine:
        """The same sum, with the variables that have one value counted in its constant."""
        terms, constant = {}, affine.constant
        for variable, coefficient in affine.terms.items():
            if self.domains[variable][0] == self.domains[variable][-1]:
                constant += coefficient * self.domains[variable][0]
            else:
                terms[variable] = coefficient
        return Affine(terms, constant)

    def variable(self, affine: Affine) -> int:
        """A variable equal to a sum with integer coefficients."""
        affine = affine.whole(1)
        if len(affine.terms) > 1 and not self.frozen:
            affine = self.without_fixed(affine)
        if len(affine.terms) == 1 and affine.constant == 0 and 1 in affine.terms.values():
            return int(next(iter(affine.terms)))
        values = self.values(affine)
        if values[0] == values[-1]:
            return self.define(("constant", values[0]), values, lambda _: None)
        return self.define(
            ("sum", frozenset(affine.terms.items()), affine.constant),
            values,
            lambda helper: self._linear({**affine.terms, helper: -1}, "==", -affine.constant),
        )

    def copy(self, variable: int) -> int:
        twin = self.new(self.domains[variable])
        self.post(Linear((variable, twin), (1, -1), "==", 0))
        return twin

    def _linear(self, terms: dict[int, int], relation: str, constant: int) -> Linear:
        magnitude = abs(constant)
        for variable, coefficient in terms.items():
            values = self.domains[variable]
            magnitude += abs(coefficient) * max(-values[0], values[-1], 1)
        if magnitude > LARGEST:
            raise overflow(magnitude)
        return _as_primitive(terms, relation, constant, None)

    def relate(self, affine: Affine, relation: str, enforce: bool = False) -> int:
        """`affine relation 0`."""
        affine = affine.whole()
        if relation == "!=" and not enforce:
            return ~self.relate(affine, "==")
        if relation in (">", ">="):
            affine = affine.times(-1)
        constant = -affine.constant - (relation in ("<", ">"))
        relation = relation if relation in ("==", "!=") else "<="
        if self.frozen and enforce and len(affine.terms) > 1:
            self.post(self._linear(affine.terms, relation, constant))
            return self.true
        terms, low, high, magnitude = {}, 0, 0, 0
        for variable, weight in affine.terms.items():
            values = self.domains[variable]
            least, most = weight * _least(values), weight * _most(values)
            if least == most:
                constant -= least
            else:
                terms[variable] = weight
                if weight < 0:
                    least, most = most, least
                low, high, magnitude = low + least, high + most, magnitude + max(-least, most)
        divisor = _common_divisor(terms)
        if relation != "<=" and constant % divisor:
            return self.settle(relation == "!=", enforce)
        if relation != "<=" and _first_weight(terms) < 0:
            divisor, low, high = -divisor, high, low  # so that x == y and y == x are one relation
        if divisor != 1:
            terms = {variable: weight // divisor for variable, weight in terms.items()}
            constant, low, high = constant // divisor, low // divisor, high // divisor
        if len(terms) == 1:
            variable, weight = terms.popitem()
            return self._relate_one(variable, weight, relation, constant, enforce)
        if relation == "<=" and not low <= constant < high:
            return self.settle(constant >= high, enforce)
        if relation != "<=" and (low == high or not low <= constant <= high):
            return self.settle((low == high == constant) == (relation == "=="), enforce)
        if (magnitude := magnitude // abs(divisor) + abs(constant)) > LARGEST:
            raise overflow(magnitude)
        if enforce:
            self.post(_as_primitive(terms, relation, constant, None))
            return self.true
        if relation == "<=" and _first_weight(terms) < 0:  # so that x < y is the negation of x >= y
            return ~self.relate(Affine(terms, -constant), ">")
        key = (relation, frozenset(terms.items()), constant)
        if key not in self.shared:
            self.shared[key] = self.new(BIT)
            self.post(_as_primitive(terms, relation, constant, self.shared[key]))
        return self.shared[key]

    def _relate_one(self, variable: int, sign: int, relation: str, to: int, enforce: bool) -> int:
        values = self.domains[variable]
        if relation == "!=":
            return self.exclude(variable, range(to, to + 1))
        if relation == "==":
            return self.member(variable, range(to, to + 1), enforce)
        allowed = range(values[0], to + 1) if sign > 0 else range(-to, values[-1] + 1)
        return self.member(variable, allowed, enforce)

    def member(self, variable: int, values: Values, enforce: bool = False) -> int:
        domain = self.domains[variable]
        values = intersect(domain, values)
        if size_of(values) == size_of(domain):
            return self.true
        if not values and enforce:
            self.fail(variable)
        if not values:
            return self.false
        if (
            enforce
            and not self.frozen
            and values[-1] - values[0] < max(LISTABLE, 8 * size_of(values))
        ):
            self.domains[variable] = values
            return self.true
        if enforce:
            if not self.frozen:
                self.domains[variable] = intersect(domain, hull(values))
            self.post(Member(variable, values, self.true))
            return self.true
        if domain == BIT:
            return variable if values[0] == 1 else ~variable
        return self.define(("member", variable, values), BIT, partial(Member, variable, values))

    def exclude(self, variable: int, values: Values) -> int:
        """Require the variable to take none of the values."""
        domain = self.domains[variable]
        if values := intersect(domain, values):
            if not self.frozen and size_of(values) == 1 < size_of(domain) <= LISTABLE:
                place = bisect_left(domain, values[0])
                self.domains[variable] = compact((*domain[:place], *domain[place + 1 :]))
                return self.true
            if size_of(domain) <= LISTABLE:
                gone = set(values)
                return self.member(variable, compact([v for v in domain if v not in gone]), True)
            self.post(Member(variable, values, self.false))
        return self.true

    def settle(self, truth: bool, enforce: bool) -> int:
        if enforce and not truth:
            self.fail()
        return self.true if truth else self.false

    def literal(self, truth: Affine) -> int:
        """The literal for a value that is 0 or 1."""
        if len(truth.terms) == 1:
            ((variable, sign),) = truth.terms.items()
            if (sign, truth.constant) in ((1, 0), (-1, 1)) and self.domains[variable] == BIT:
                return variable if sign == 1 else ~variable
        return self.relate(truth.plus(-1), ">=")

    def any_of(self, literals: Iterable[int], enforce: bool = False) -> int:
        undecided: dict[int, None] = {}
        for literal in literals:
            values = self.domains[literal if literal >= 0 else ~literal]
            if ~literal in undecided or (len(values) == 1 and values[0] == (literal >= 0)):
                return self.true
            if len(values) == 2:
                undecided[literal] = None
        if not undecided:
            return self.settle(False, enforce)
        if len(undecided) == 1:
            (literal,) = undecided
            return self.relate(Affine.truth(~literal), "==", True) if enforce else literal
        if enforce:
            self.post(_new_tuple(Clause, (tuple(undecided),)))
            return self.true
        if (key := ("or", frozenset(undecided))) not in self.shared:
            truth = self.shared[key] = self.new(BIT)
            for literal in undecided:
                self.post(Clause((~literal, truth)))
            self.post(Clause((*undecided, ~truth)))
        return self.shared[key]

    def all_of(self, literals: Iterable[int]) -> int:
        return ~self.any_of([~literal for literal in literals])

    def require(self, literals: Iterable[int]) -> None:
        for literal in literals:
            self.any_of([literal], enforce=True)
