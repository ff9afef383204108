"""The counts whose checkpoints are stored here. Add new ones freely, but never change one."""

import dataclasses
import enum
import functools
import math
import operator
from fractions import Fraction

import numpy as np

import cspkit as csp
from cspkit.puzzles import queens, sudoku, tiling

GAP = 1
Side = enum.Enum("Side", "left right")


@dataclasses.dataclass(frozen=True)
class Card:
    rank: int

    def high(self):
        return self.rank > 1


def arithmetic():
    model = csp.Model()
    x, y, z = model.array("v", 3, range(-3, 5))
    model.add(x + y - 2 * z <= 3, x * y != -z, abs(x) ** 2 >= y // 2, x % 3 < 7 - y, -x > -9)
    model.add(Fraction(1, 3) * x + 0.25 * y < 1.5, x.isin([-1, 0, 2, 3]), y.isin(range(-2, 4)))
    model.add(sum([x, y, z]) != 0, z.isin([x, y, 1]), csp.element([3, 1, 4, 1.5], abs(z)) > 1)
    return model


def logic():
    model = csp.Model()
    a, b, c = map(model.bool, "abc")
    grid, truth = model.array("grid", (2, 2), range(3)), model.var("truth", [False, True])
    colour = model.var("colour", ["red", (1, 2), None, 2.5])
    far = model.var("far", [-(10**9), 0, 10**9])
    model.add(a | ~b | (c & truth), (a ^ b).implies(colour != "red"), colour.isin(["red", None]))
    model.add(csp.where(a, grid[0, 0], 1) > 0, csp.any_of(grid[0] == 1) | csp.all_of(grid[1] > 0))
    model.add(grid[1][grid[0, 1] % 2] != 2, (far > 0) | csp.element([a, b], c), True)
    return model


def global_constraints():
    model = csp.Model()
    q, back = model.array("q", 6, range(6)), model.array("back", 6, range(6))
    model.add(csp.AllDifferent(q), csp.AllDifferent(q[0], q[1] + 1, strength="matching"))
    model.add(csp.AllDifferent(back[:3] + range(3), strength="bounds"), csp.Inverse(q, back))
    model.add(csp.Circuit(q) | csp.Circuit(back, optional=True) | csp.AllEqual(q[:2] % 2))
    model.add(csp.AllDifferentExcept(q // 2, [0, 1, 2]), csp.AllDifferentExcept(q[:2]))
    model.add(csp.Lex(q[:2], back[:2]) | csp.Lex(q[2:], back[2:], strict=True))
    model.add(csp.Ordered(q[:2], strict=True) | csp.Ordered(q[3:]))
    model.add(csp.Count(q % 3, q[0] % 3) * csp.NValues(q[:4] // 3) >= csp.Count(q, 0))
    model.add(csp.Maximum(q[:3]) - csp.Minimum(q[3:]) > 0)
    model.add(csp.Cardinality(q % 2, {0: 3}), csp.Cardinality(q[:2], {1: range(2), 2: q[5] % 2}))
    model.add(csp.Cardinality(q // 3, {0: range(1, 4), 1: 3}, closed=True))
    model.add(csp.NoOverlap(q[:2], [1, 2]), csp.Cumulative(q[:3], [2, 2, 2], [1, 1, 1], 2))
    model.add(csp.Regular(q[:2] % 2, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], 0, [0, 1]))
    return model


def tables():
    model = csp.Model()
    letters, row = model.array("letter", 3, "acot"), model.var("row", range(4))
    numbers = model.array("number", 3, [0, 1, 2, 10**6])
    model.add(csp.Table(letters, ["cat", "cot", "oat", "act"], index=row))
    model.add(csp.Table([letters[0], row], [("c", csp.ANY), ("o", 2), ("a", 0)]))
    model.add(csp.NegativeTable(numbers[:2], np.array([[0, 2], [1, 1]])))
    model.add(csp.NegativeTable(numbers[1:], np.array([[10**6, 2]])))
    model.add(csp.Regular(letters[1:], {("s", each): "s" for each in "acot"}, "s", "s"))
    return model


def far_apart(a, b):
    return abs(a - b) > GAP


def apart_by(gap):
    return lambda a, b: abs(a - b) != gap


def triangle(n):
    return n and n + triangle(n - 1)


@functools.cache
def prime(n):
    return n > 1 and all(n % factor for factor in range(2, math.isqrt(n) + 1))


def predicates():
    model = csp.Model()
    q, banned = model.array("q", 5, range(6)), {(0, 1), (2, 3)}
    card, side = model.var("card", map(Card, range(3))), model.var("side", Side)
    model.add(csp.Predicate(far_apart, q[0], q[4]), csp.Predicate(operator.ne, q[0], q[1]))
    for i in range(1, 4):
        model.add(csp.Predicate(lambda a, b, i=i: a + i != b, q[0], q[i]))
        model.add(csp.Predicate(apart_by(i), q[i], q[4]))
    model.add(csp.Predicate(lambda *pair: pair not in banned, q[1], q[2] + 1))
    model.add(csp.Predicate(lambda n: triangle(n) != 6 and not prime(n + 9), q[2]))
    model.add(csp.Predicate(functools.partial(operator.lt, 0), q[3]) | csp.Predicate(prime, q[1]))
    model.add(csp.Predicate(lambda card, side: card.high() or side is Side.left, card, side))
    return model


def wide_predicate():
    """It has too many answers to list, and refers to parts of the model."""
    model = csp.Model()
    q = model.array("q", 7, range(7))
    doubled, total = q * 2, q[0] + q[1]

    def test(*values):
        return values[q[0].id] + GAP < len(q) + len(doubled) - 9 and bool(model and total.operands)

    model.add(csp.Ordered(q), csp.Predicate(test, q))
    return model


class AtMost(csp.GlobalConstraint):
    def __init__(self, items, most):
        super().__init__(items)
        self.most = most

    def holds(self, values):
        return sum(values) <= self.most


class Slotted(AtMost):
    __slots__ = ("least",)

    def __init__(self, items, least):
        super().__init__(items, 99)
        self.least = least

    def holds(self, values):
        return sum(values) >= self.least and super().holds(values)

    def decompose(self):
        return sum(self.operands) >= self.least


class Rising(csp.Ordered):
    def __init__(self, items):
        super().__init__(items, strict=False)
        self.note = "as its base"


def own_classes():
    model = csp.Model()
    q = model.array("q", 7, range(6))
    model.add(AtMost(q[:3], 5), AtMost(q, 17), Slotted(q[4:], 6), Rising(q))
    return model


def with_factors():
    model = queens.model(7)
    model.add(csp.AllDifferent(model.array("other", 4, range(5))))
    return model


def cover():
    options = [{a: None, b: None, "x": "rb"[a % 2]} for a in range(4) for b in range(a + 1, 4)]
    options += [[item] for item in range(4)]
    return csp.ExactCover(options, secondary="x", multiplicity={0: (1, 2)})


def at_optimum(**keywords):
    model = queens.model(8)
    model.minimize(model["q"][0] // 3)
    return csp.count(model, optimal=True, **keywords)


def counting(build, *arguments, **fixed):
    return lambda **keywords: csp.count(build(*arguments), **fixed, **keywords)


KILLER = "rules: diagonal 4=r1c1+r2c1\n" + ". . . .\n" * 4

OF_PLAIN_MODELS = {
    "arithmetic": counting(arithmetic),
    "logic": counting(logic),
    "global constraints": counting(global_constraints),
    "tables": counting(tables),
    "factors": counting(with_factors),
    "projection": counting(with_factors, on=["q[0]", "q[1]", "other[0]"]),
    "assumptions": counting(logic, assume={"colour": None}, forbid={"far": [0], "grid[0,0]": [2]}),
    "optimum": at_optimum,
    "native": counting(queens.model, 8, backend="native"),
    "dlx": counting(queens.model, 8, backend="dlx"),
    "cover": counting(cover),
    "queens": lambda **keywords: queens.count(9, {0: 3}, **keywords),
    "sudoku": lambda **keywords: sudoku.count("1" + "." * 15, **keywords),
    "killer": lambda **keywords: sudoku.count(KILLER, **keywords),
    "tiling": lambda **keywords: tiling.Puzzle("4x6", "dominoes").count(**keywords),
    "pentominoes": lambda **keywords: tiling.Puzzle("3x20").count(distinct=True, **keywords),
}
OF_CODE = {
    "predicates": counting(predicates),
    "wide predicate": counting(wide_predicate),
    "own classes": counting(own_classes),
}


def queens_in_a_loop(**keywords):
    """Where format 1 was written, each of these functions saw the last `i` and `j`."""
    model = csp.Model()
    q = model.array("q", 6, range(6))
    for i in range(6):
        for j in range(i + 1, 6):
            model.add(csp.Predicate(lambda a, b: abs(a - b) not in (0, j - i), q[i], q[j]))  # noqa: B023
    return csp.count(model, **keywords)


def classes_in_a_loop(**keywords):
    model = csp.Model()
    for most, x in enumerate(model.array("x", 4, range(4))):

        class Below(csp.GlobalConstraint):
            def holds(self, values):
                return values[0] + values[1] <= most  # noqa: B023

        model.add(Below(x, model["x"][0]))
    return csp.count(model, **keywords)


IN_A_LOOP = {"queens in a loop": queens_in_a_loop, "classes in a loop": classes_in_a_loop}
