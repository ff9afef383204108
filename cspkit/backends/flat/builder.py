"""Building the flat form: helpers, linear relations and logic, each in its simplest shape.

Methods that take `enforce` either require the condition (and return `true`), or return a literal
that is equivalent to it. Equal requests share one helper.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable

from cspkit.backends.flat.form import Clause, Flat, Linear, Member, Primitive, Values
from cspkit.backends.flat.terms import Affine
from cspkit.backends.flat.values import compact, hull, intersect, is_sparse, totals
from cspkit.errors import Unsupported
from cspkit.model.domains import LARGEST, size_of

BIT = range(2)
MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
LISTABLE = 2**16  # a domain up to this size may be written out to make a hole in it


def overflow(magnitude: int) -> Unsupported:
    bits = abs(magnitude).bit_length()
    return Unsupported(f"its arithmetic needs {bits} bits and would overflow; the limit is 62")


class Builder:
    def __init__(self, domains: list[Values]) -> None:
        self.flat = Flat(domains)
        self.domains = domains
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
        self.flat.primitives.append(primitive)
        self.flat.origins.append(self.origin)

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

    def _linear(
        self, terms: dict[int, int], relation: str, constant: int, literal: int | None = None
    ) -> Linear:
        magnitude = abs(constant)
        for variable, coefficient in terms.items():
            values = self.domains[variable]
            magnitude += abs(coefficient) * max(-values[0], values[-1], 1)
        if magnitude > LARGEST:
            raise overflow(magnitude)
        return Linear(tuple(terms), tuple(terms.values()), relation, constant, literal)

    def relate(self, affine: Affine, relation: str, enforce: bool = False) -> int:
        """`affine relation 0`."""
        affine = affine.whole()
        if relation in (">", ">="):
            affine, relation = affine.times(-1), relation.replace(">", "<")
        if relation == "<":
            affine, relation = affine.plus(1), "<="
        if relation == "!=" and not enforce:
            return ~self.relate(affine, "==")
        if self.frozen and enforce and len(affine.terms) > 1:
            self.post(self._linear(affine.terms, relation, -affine.constant))
            return self.true
        affine = self.without_fixed(affine)
        terms, constant = affine.terms, -affine.constant
        divisor = math.gcd(*terms.values()) or 1
        if relation != "<=" and constant % divisor:
            return self.settle(relation == "!=", enforce)
        if relation != "<=" and terms and terms[min(terms)] < 0:
            divisor = -divisor  # so that x == y and y == x are one relation
        terms, constant = {v: c // divisor for v, c in terms.items()}, constant // divisor
        if len(terms) == 1:
            return self._relate_one(*terms.popitem(), relation, constant, enforce)
        low, high = self.bounds(Affine(terms))
        if relation == "<=" and not low <= constant < high:
            return self.settle(constant >= high, enforce)
        if relation != "<=" and (low == high or not low <= constant <= high):
            return self.settle((low == high == constant) == (relation == "=="), enforce)
        if enforce:
            self.post(self._linear(terms, relation, constant))
            return self.true
        if relation == "<=" and terms[min(terms)] < 0:  # so that x < y is the negation of x >= y
            return ~self.relate(Affine(terms, -constant), ">")
        return self.define(
            (relation, frozenset(terms.items()), constant),
            range(2),
            lambda literal: self._linear(terms, relation, constant, literal),
        )

    def difference(self, x: int, y: int, relation: str, gap: int) -> int | None:
        """What `relate` gives for `x - y relation gap`, sooner; None if that needs more care."""
        if x > y:
            x, y, relation, gap = y, x, MIRRORED[relation], -gap
        one, other = self.domains[x], self.domains[y]
        if not one[0] - other[-1] < gap < one[-1] - other[0]:
            return None
        if one[0] == one[-1] or other[0] == other[-1]:
            return None
        kind, gap = "==" if relation in ("==", "!=") else "<=", gap - (relation in ("<", ">="))
        terms = {x: 1, y: -1}
        truth = self.define(
            (kind, frozenset(terms.items()), gap),
            BIT,
            lambda literal: self._linear(terms, kind, gap, literal),
        )
        return truth if relation in ("==", "<=", "<") else ~truth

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
        return self.define(
            ("member", variable, values), range(2), lambda truth: Member(variable, values, truth)
        )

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
            values = self.domains[max(literal, ~literal)]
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
            self.post(Clause(tuple(undecided)))
            return self.true

        def tie(truth: int) -> Clause:
            for literal in undecided:
                self.post(Clause((~literal, truth)))
            return Clause((*undecided, ~truth))

        return self.define(("or", frozenset(undecided)), range(2), tie)

    def all_of(self, literals: Iterable[int]) -> int:
        return ~self.any_of(~literal for literal in literals)

    def require(self, literals: Iterable[int]) -> None:
        for literal in literals:
            self.any_of([literal], enforce=True)
