"""Seeded models in which every propagator has work to do, on every kind of domain.

They are too large for brute force, so the plain search, which explains nothing, is the oracle.
"""

import random
from unittest.mock import patch

import cspkit as csp
from cspkit.backends.native import turns


def _domain(rng, kind):
    low = rng.choice([0, 0, 1, -3])
    if kind == "narrow":
        return rng.sample(range(low, low + 9), rng.randint(3, 8))
    if kind == "bits":  # several words, with few enough values to search
        return [*rng.sample(range(low, low + 9), 5), *rng.sample(range(60, 75), 4), 64, 63]
    return range(low, rng.choice([80, 100_000]))


def _table(rng, xs, pool):
    wild = [csp.ANY] * rng.choice([0, 1])
    rows = [[rng.choice(pool(x) + wild) for x in xs] for _ in range(rng.choice([20, 90]))]
    return (csp.Table if rng.random() < 0.8 else csp.NegativeTable)(xs, rows)


def _regular(rng, xs, pool):
    letters = sorted({value for x in xs for value in pool(x)})
    moves = [(s, v, rng.randrange(4)) for s in range(4) for v in letters if rng.random() < 0.6]
    return csp.Regular(xs, moves, 0, rng.sample(range(4), 2))


def _sum(rng, xs):
    return sum(rng.choice([1, 1, -1, -1, 2, -3]) * x for x in xs)


def _sizes(rng, xs, count):
    return [rng.choice([1, 2, 3, 0, rng.choice(xs) % 3]) for _ in range(count)]


KINDS = {
    "at most": lambda rng, xs, pool: _sum(rng, xs) <= rng.randint(-3, 9),
    "equation": lambda rng, xs, pool: _sum(rng, xs[: rng.randint(2, 4)]) == rng.randint(-3, 6),
    "unequal": lambda rng, xs, pool: _sum(rng, xs[: rng.randint(2, 3)]) != rng.randint(-1, 3),
    "precedence": lambda rng, xs, pool: (xs[0] + 2 <= xs[1]) | (xs[1] + 1 <= xs[0]),
    "cycle": lambda rng, xs, pool: (xs[0] > xs[1]) | (xs[0] > xs[2]),
    "reified": lambda rng, xs, pool: (_sum(rng, xs[:2]) == 1) ^ (_sum(rng, xs[2:]) <= 2),
    "clause": lambda rng, xs, pool: (xs[0] != pool(xs[0])[0]) | (xs[1] <= 3) | (xs[2] == 4),
    "member": lambda rng, xs, pool: xs[0].isin([1, 2, 5, 64, 70]) == (xs[1] > 3),
    "product": lambda rng, xs, pool: xs[0] * xs[1] == xs[2] + rng.randint(0, 2) * xs[3],
    "magnitude": lambda rng, xs, pool: abs(xs[0] - xs[1]) == xs[2],
    "maximum": lambda rng, xs, pool: csp.Maximum([x + rng.randint(-1, 1) for x in xs[1:]]) == xs[0],
    "minimum": lambda rng, xs, pool: (
        csp.Minimum([x + rng.choice([0, 0, 2]) for x in xs[1:]]) == xs[0]
    ),
    "lookup": lambda rng, xs, pool: csp.element(rng.choices(range(90), k=75), xs[0]) >= xs[1] * 8,
    "select": lambda rng, xs, pool: csp.element(xs[1:], xs[0] % 3) == xs[0],
    "different": lambda rng, xs, pool: csp.AllDifferent(
        [x + rng.choice([0, 0, 1]) for x in xs],
        strength=rng.choice([None, "bounds", "matching"]),
    ),
    "table": lambda rng, xs, pool: _table(rng, xs[:3], pool),
    "regular": _regular,
    "cumulative": lambda rng, xs, pool: csp.Cumulative(
        xs, _sizes(rng, xs, len(xs)), _sizes(rng, xs, len(xs)), rng.choice([3, 4, xs[0] % 5])
    ),
    "no overlap": lambda rng, xs, pool: csp.NoOverlap(xs, _sizes(rng, xs, len(xs))),
    "boxes": lambda rng, xs, pool: csp.NoOverlap2D(
        xs[:3], xs[-3:], _sizes(rng, xs, 3), _sizes(rng, xs, 3)
    ),
    "predicate": lambda rng, xs, pool: csp.Predicate(lambda a, b, c: (a + b * c) % 3, xs[:3]),
}


def tangle(seed, kinds=tuple(KINDS), small=False):
    """The model, and the variables to count solutions on."""
    rng, model = random.Random(seed), csp.Model()
    shapes = rng.choice(
        [["narrow"], ["narrow", "bits"], ["bits"], ["narrow", "narrow", "interval"]]
    )
    xs = [model.var(f"x{n}", sorted(set(_domain(rng, rng.choice(shapes))))) for n in range(7)]
    if small:
        model.add(x < 70 for x in xs)
    for kind in rng.choices(rng.sample(kinds, min(3, len(kinds))), k=rng.randint(3, 6)):
        some = rng.sample(xs, rng.randint(4, 6))
        model.add(KINDS[kind](rng, some, lambda x: rng.sample(list(x.values[:80]), 3)))
    if rng.random() < 0.6:
        model.minimize(_sum(rng, xs))
    return model, [x for x in xs if len(x.values) < 20][: 2 if small else 3]


def permutation(seed, small=False):
    """Orderings with side constraints, over one word of values or more."""
    rng, model = random.Random(seed), csp.Model()
    size = rng.choice([5, 6] if small else [6, 7, 8, 67])
    spare = rng.choice([0, 0, 1])
    near = [range(max(n - 2, 0), min(n + 3, size + spare)) for n in range(size)]
    xs = [model.var(f"x{n}", range(size + spare)) for n in range(size)]
    kind = rng.choice(["different", "matching", "inverse", "circuit", "part circuit", "except"])
    for n, x in enumerate(xs):
        if size > 8:
            model.add(x.isin([(n + 1) % size] if 5 < n < 60 else [*near[n], 0, size - 1]))
    if kind == "inverse":
        model.add(csp.Inverse(xs, model.array("y", size, range(size))))
    elif kind == "except":
        model.add(csp.AllDifferentExcept(xs, [0]))
    elif kind.endswith("circuit"):
        model.add(csp.Circuit(xs, optional=kind != "circuit"))
    else:
        model.add(csp.AllDifferent(xs, strength="matching" if kind == "matching" else None))
    ends = xs[:5] + xs[-5:] if size > 8 else xs
    for _ in range(3):
        one, other, third = rng.sample(ends, 3)
        model.add((one + rng.randint(-1, 1) != other) & ((one < third) | (other == 2)))
    costs = [[rng.randrange(-3, rng.choice([20, 200])) for _ in range(size + spare)] for _ in xs]
    if rng.random() < 0.5:
        costs = [
            [costs[min(a, b) % size][max(a, b)] for b in range(size + spare)] for a in range(size)
        ]
    model.minimize(sum(csp.element(row, x) for row, x in zip(costs, xs, strict=True)))
    return model, ends[:3]


def check(model, on, seed=None, time_limit=20, learning="check"):
    """Learning, in checking mode, must answer as the plain search does. One solver answers all, so
    that what it learns in one query is put to the test in the next.
    """
    rng = random.Random(seed)
    plain, learning = (
        csp.Solver(model, backend="native", learning=setting, seed=seed, time_limit=time_limit)
        for setting in (False, learning)
    )
    conflicts = 0
    for turn in range(3):
        given = {"assume": {x: rng.choice(x.values) for x in on[:turn]}} if turn != 1 else {}
        if turn == 1:
            given = {"forbid": {x: rng.choice(x.values) for x in on}}
        expected, found = plain.solve(**given), learning.solve(**given)
        if not (expected.complete and found.complete):
            raise csp.LimitReached
        assert (found.status, found.objective) == (expected.status, expected.objective), given
        conflicts += learning.stats.conflicts
        assert learning.count(on, **given) == plain.count(on, **given), given
        conflicts += learning.stats.conflicts
    return conflicts


def short_turns():
    """Have the two searches hand over to each other after every few failures."""
    return patch.multiple(turns, FIRST_TURN=0, FOR_EACH_VARIABLE=0, FIRST_LENGTH=20, SHARE=2)
