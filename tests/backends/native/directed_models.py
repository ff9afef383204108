"""Random binary models with phases, and a plain search that says what following them means."""

import random
from fractions import Fraction
from itertools import combinations, product

import cspkit as csp
from cspkit.model.advice import ORDERS, SELECTS

DOMAINS = [
    range(4),
    range(-3, 3),
    (5, 1, 2, 9, 8),  # their own codes, declared out of order
    (0, 1, 70, 71, 200),  # more than one word of bits
    (-5000, 2, 3, 4, 9000),  # coded by position
    range(0, 20000, 4000),
    range(20000, 0, -4000),
]
SHUFFLED = (9000, 3, -5000, 4, 2)


class Case:
    def __init__(self, seed, select, order, restart=None):
        chance = random.Random(seed)
        kinds = DOMAINS + [SHUFFLED] * ("split" not in order and order != "interval")
        self.model = model = csp.Model()
        self.domains = [chance.choice(kinds) for _ in range(5)]
        self.xs = xs = [model.var(f"x{i}", values) for i, values in enumerate(self.domains)]
        self.tables = {}
        for i, j in chance.sample(list(combinations(range(5), 2)), 6):
            pairs = product(self.domains[i], self.domains[j])
            self.tables[i, j] = {pair for pair in pairs if chance.random() < 0.5}
            model.add(csp.Predicate(one_of(self.tables[i, j]), xs[i], xs[j]))
        listed = chance.sample(range(5), 5)
        self.phases = [([*listed[:4], listed[0]], select, order), (listed[::-1], "first", "max")]
        for members, *heuristics in self.phases:
            model.branch_on([xs[i] for i in members], *heuristics)
        if restart:
            model.restart(restart, scale=1)

    def solve(self, **options):
        """The solutions in the order that they are listed, and the nodes that this took."""
        solver = csp.Solver(self.model, **options)
        return [tuple(each[x] for x in self.xs) for each in solver.solutions()], solver.stats.nodes

    def brute_force(self):
        tables = self.tables.items()
        rows = product(*self.domains)
        return sorted(r for r in rows if all((r[i], r[j]) in pairs for (i, j), pairs in tables))

    def reference(self):
        found = []
        nodes = self._search([sorted(values) for values in self.domains], found)
        return found, nodes

    def _search(self, domains, found):
        if not self._make_arc_consistent(domains):
            return 0
        for members, select, order in self.phases:
            if undecided := [i for i in members if len(domains[i]) > 1]:
                i = min(undecided, key=lambda i: self._key(select, i, domains[i]))
                first = FIRST_BRANCH[order](domains[i])
                halves = first, [value for value in domains[i] if value not in first]
                return sum(
                    1 + self._search([*domains[:i], half, *domains[i + 1 :]], found)
                    for half in halves
                )
        found.append(tuple(value for (value,) in domains))
        return 0

    def _key(self, select, i, values):
        degree = sum(i in pair for pair in self.tables)
        return {
            "first": 0,
            "mrv": len(values),
            "mrv-degree": (len(values), -degree),
            "degree": -degree,
            "most-values": -len(values),
            "smallest": values[0],
            "largest": -values[-1],
            "regret": values[0] - values[1],
        }[select]

    def _make_arc_consistent(self, domains):
        before = None
        while before != domains:
            before = list(domains)
            for (i, j), pairs in self.tables.items():
                live = pairs.intersection(product(domains[i], domains[j]))
                domains[i], domains[j] = (sorted({pair[k] for pair in live}) for k in (0, 1))
        return all(domains)


def one_of(pairs):
    return lambda a, b: (a, b) in pairs


def mean(values):
    return Fraction(values[0] + values[-1], 2)


def lower_half(values):
    return [value for value in values if value <= mean(values)]


def first_run(values):
    run = [value for place, value in enumerate(values) if value == values[0] + place]
    return run if run != values else lower_half(values)


FIRST_BRANCH = {
    "min": lambda values: values[:1],
    "max": lambda values: values[-1:],
    "middle": lambda values: [min(values, key=lambda value: abs(value - mean(values)))],
    "median": lambda values: [values[(len(values) - 1) // 2]],
    "split": lower_half,
    "reverse-split": lambda values: [value for value in values if value > mean(values)],
    "interval": first_run,
    "not-min": lambda values: values[1:],
    "not-max": lambda values: values[:-1],
    "not-median": lambda values: [v for v in values if v != values[(len(values) - 1) // 2]],
}


def transcript():
    """What every heuristic does, to compare between the compiled engine and the interpreted."""
    pairs = enumerate(zip(SELECTS * 3, ORDERS * 2, strict=False))
    cases = (Case(seed, *pair, restart="luby" if seed % 3 == 0 else None) for seed, pair in pairs)
    return "\n".join(str(case.solve(seed=7)) for case in cases)


if __name__ == "__main__":
    print(csp.COMPILED, transcript(), sep="\n")
