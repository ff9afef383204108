"""Random small models of large numbers, with their answers by brute force.

For a longer run than the tests make, with a tally for each size of number:

    python -m tests.backends.cpsat.large_values FIRST_SEED LAST_SEED BITS...
"""

import operator
import random
import sys
from collections import Counter
from itertools import product

import cspkit as csp
from tests.meanings import apart, within_capacity

RELATIONS = [operator.eq, operator.ne, operator.le, operator.le, operator.ge, operator.gt]


class Case:
    """A term or a condition is a pair: ours, and a function of the variables' values."""

    def __init__(self, seed, bits):
        self.rng = rng = random.Random(f"{seed} {bits}")
        self.bits, self.model = bits, csp.Model()
        self.base = self.large()
        self.domains = [self.domain() for _ in range(rng.randint(2, 4))]
        self.variables = [self.model.var(f"x{n}", d) for n, d in enumerate(self.domains)]
        self.everything = list(product(*self.domains))
        self.planted = rng.choice(self.everything)
        self.solutions = self.everything
        for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3])):
            ours, holds = rng.choice(CONDITIONS)(self)
            self.model.add(ours)
            self.solutions = list(filter(holds, self.solutions))

    def large(self):
        top = 2**self.bits
        return self.rng.choice([top - self.rng.randrange(9), self.rng.randrange(top // 2, top)])

    def domain(self):
        rng, size = self.rng, self.rng.randint(2, 4)
        start = rng.choice([self.base, self.base, self.large(), -self.base])
        return rng.choice(
            [
                range(2),
                range(rng.randint(-3, 1), rng.choice([3, 3, 12])),
                range(start, start + size),
                range(start, start + size),
                [start // size * n for n in range(size)],
                sorted({0, 1, start, start + 1}),
                sorted({self.large() * rng.choice([1, 1, -1]) for _ in range(size)}),
            ]
        )

    def variable(self):
        number = self.rng.randrange(len(self.variables))
        return self.variables[number], operator.itemgetter(number)

    def constant(self):
        value = self.rng.choice([self.large(), self.base, self.rng.randint(1, 5)])
        return value, lambda _: value

    def some(self, make, least=2):
        ours, theirs = zip(*(make() for _ in range(self.rng.randint(least, 3))), strict=True)
        return list(ours), lambda values: [each(values) for each in theirs]

    def term(self):
        return self.rng.choice(TERMS)(self)

    def simple(self):
        return self.term() if self.rng.random() < 0.3 else self.variable()

    def binary(self, function, left, right):
        return function(left[0], right[0]), lambda v: function(left[1](v), right[1](v))

    def product(self):
        return self.binary(operator.mul, self.simple(), self.variable())

    def division(self):
        (x, value), function = self.variable(), self.rng.choice([operator.mod, operator.floordiv])
        divisor = self.rng.choice([self.constant(), (abs(x) + 1, lambda v: abs(value(v)) + 1)])
        return self.binary(function, self.simple(), divisor)

    def distance(self):
        ours, value = self.binary(operator.sub, self.simple(), self.variable())
        return abs(ours), lambda v: abs(value(v))

    def weighted(self):
        ours, values = self.some(self.simple)
        weights = [self.constant()[0] * self.rng.choice([1, 1, -1]) for _ in ours]
        if self.rng.random() < 0.6:
            weights = [self.rng.choice([1, 1, -1, 2, 3]) for _ in ours]
        return (
            sum(map(operator.mul, weights, ours)),
            lambda v: sum(map(operator.mul, weights, values(v))),
        )

    def knapsack(self):
        ours, truths = self.some(self.comparison, 3)
        weights = [self.large() for _ in ours]
        return (
            sum(map(operator.mul, weights, ours)),
            lambda v: sum(map(operator.mul, weights, truths(v))),
        )

    def extreme(self):
        ours, values = self.some(self.simple)
        node, best = self.rng.choice([(csp.Maximum, max), (csp.Minimum, min)])
        return node(ours), lambda v: best(values(v))

    def element(self):
        ours, values = self.some(self.rng.choice([self.variable, self.constant]))
        index, at = self.variable()
        return csp.element(ours, index % len(ours)), lambda v: values(v)[at(v) % len(ours)]

    def comparison(self):
        return self.compared(self.variable())

    def compared(self, term):
        bound = term[1](self.rng.choice([self.planted, self.rng.choice(self.everything)]))
        right = self.variable() if self.rng.random() < 0.25 else (bound, lambda _: bound)
        return self.binary(self.rng.choice(RELATIONS), term, right)

    def relation(self):
        return self.compared(self.term())

    def either(self):
        return self.binary(operator.or_, self.relation(), self.comparison())

    def table(self):
        ours, values = self.some(self.simple)
        rows = [tuple(values(self.rng.choice(self.everything))) for _ in range(6)]
        if self.rng.random() < 0.3:
            return csp.NegativeTable(ours, rows), lambda v: tuple(values(v)) not in rows
        return csp.Table(ours, rows), lambda v: tuple(values(v)) in rows

    def automaton(self):
        ours, values = self.some(self.variable)
        words = {tuple(values(self.rng.choice(self.everything))) for _ in range(6)}
        moves = {(word[:n], word[n], word[: n + 1]) for word in words for n in range(len(word))}
        return csp.Regular(ours, sorted(moves), (), words), lambda v: tuple(values(v)) in words

    def different(self):
        ours, values = self.some(self.simple)
        return csp.AllDifferent(ours), lambda v: len(set(values(v))) == len(ours)

    def schedule(self):
        ours, starts = self.some(self.variable)
        lasts, needs = ([self.constant()[0] for _ in ours] for _ in range(2))
        if self.rng.random() < 0.5:
            return csp.NoOverlap(ours, lasts), lambda v: apart(starts(v), lasts)
        room = max(needs) + self.rng.choice([0, min(needs), min(needs) - 1])
        return (
            csp.Cumulative(ours, lasts, needs, room),
            lambda v: within_capacity(starts(v), lasts, needs, room),
        )

    def named(self):
        """A variable with a wide domain of its own, which the term's value fixes."""
        ours, value = self.term()
        found = list(map(value, self.everything))
        name = f"wide{len(self.model.variables)}"
        wide = self.model.var(name, range(min(found), max(found) + 2))
        condition, holds = self.compared((wide, value))
        return (wide == ours) & condition, holds

    def check(self):
        """Raises `Unsupported` if the backend refuses the model."""
        keywords = {"backend": "cpsat", "time_limit": 5}
        found = csp.solutions(self.model, **keywords)
        assert sorted(tuple(s[x] for x in self.variables) for s in found) == sorted(self.solutions)
        goal, value = self.term()
        best = self.rng.choice([min, max])
        (self.model.minimize if best is min else self.model.maximize)(goal)
        result = csp.solve(self.model, **keywords)
        if not result.complete:
            raise csp.LimitReached
        assert result.objective == best(map(value, self.solutions), default=None)


TERMS = [Case.product] * 3 + [Case.weighted] * 2 + [Case.variable, Case.division, Case.distance]
TERMS += [Case.knapsack, Case.extreme, Case.element]
CONDITIONS = [Case.relation] * 4 + [Case.either] * 2 + [Case.table, Case.automaton]
CONDITIONS += [Case.different, Case.schedule, Case.named]


def outcome(seed, bits):
    try:
        Case(seed, bits).check()
    except csp.Unsupported as refusal:
        return "past 62 bits" if "the limit is 62" in str(refusal) else "refused"
    except csp.LimitReached:
        return "slow"
    except AssertionError:
        return "wrong"
    return "right"


if __name__ == "__main__":
    first, last, *sizes = map(int, sys.argv[1:])
    for bits in sizes:
        outcomes = {seed: outcome(seed, bits) for seed in range(first, last + 1)}
        faults = [seed for seed, how in outcomes.items() if how in ("wrong", "slow")]
        print(f"{bits} bits: {dict(Counter(outcomes.values()))} {faults or ''}", flush=True)
