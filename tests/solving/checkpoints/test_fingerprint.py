"""A fingerprint must follow what a model means, and nothing else."""

import enum
import os
import subprocess
import sys
from contextlib import ExitStack
from itertools import combinations

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.base import Query
from cspkit.model.model import freeze
from cspkit.solving.checkpoints import fingerprint
from cspkit.solving.checkpoints.vocabulary import WORDS

WIDE = range(300)  # a function of two such variables has too many answers to list


def of(condition, values=range(4), kind=csp.Model):
    model = kind()
    model.add(condition(*model.array("v", 2, values)))
    return fingerprint.of(freeze(model), Query())


def predicate(function):
    return lambda x, y: csp.Predicate(function, x, y)


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


class Apart(csp.GlobalConstraint):
    def __init__(self, x, y, gap):
        super().__init__(x, y)
        self.shared = gap

    def holds(self, values):
        return abs(values[0] - values[1]) > self.shared


def test_every_kind_of_expression_has_a_word():
    ours = {each for each in descendants(csp.Expression) if "cspkit.model" in each.__module__}
    leaves = {each for each in ours if not ours & descendants(each)}
    assert len(leaves) > 30 and leaves <= WORDS.keys()
    assert len(set(WORDS.values())) == len(WORDS)


def test_the_names_of_classes_and_modules_do_not_matter():
    def mixed(x, y):
        return [Apart(x, y, 1), csp.Table([x, y], [(0, csp.ANY)]) | csp.Lex([x], [abs(y) * 2])]

    before = of(mixed), of(mixed, WIDE)
    with ExitStack() as restore:
        interpreted = [kind for kind in WORDS if kind.__flags__ & 1 << 9]  # the rest are fixed
        for number, kind in enumerate([*interpreted, csp.Model, type(csp.ANY)]):
            for name in "__name__", "__qualname__", "__module__":
                restore.callback(setattr, kind, name, getattr(kind, name))
                setattr(kind, name, f"cspkit.moved{number}")
        assert (of(mixed), of(mixed, WIDE)) == before


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (predicate(lambda a, b: abs(a - b) > 1), predicate(lambda p, q: (q - p) ** 2 >= 4)),
        (predicate(lambda a, b: abs(a - b) > 1), lambda x, y: Apart(y, x, 1)),
        (lambda x, y: [x < y, x + y > 1], lambda x, y: [y + x > 1, x < y, x < y]),
        (
            lambda x, y: csp.AllDifferent(x, y),
            lambda x, y: csp.AllDifferent(y, x, strength="bounds"),
        ),
        (
            lambda *v: csp.Table(v, [(3, 1), (0, 2)]),
            lambda *v: csp.Table(v, np.array([[0, 2], [3, 1]])),
        ),
    ],
)
def test_another_way_to_say_it_does_not_matter(one, other):
    assert of(one) == of(other, values=[0, 1, 2, 3])


CONDITIONS = [
    lambda x, y: x < y,
    lambda x, y: y < x,
    lambda x, y: x <= y,
    lambda x, y: x + y == 2,
    lambda x, y: x + x + y == 2,
    lambda x, y: x * y == 2,
    lambda x, y: x // y == 2,
    lambda x, y: y // x == 2,
    lambda x, y: x.isin([0, 1]),
    lambda x, y: x.isin([0, 1, 3]),
    lambda x, y: x.isin(range(0, 4, 3)),
    lambda *v: csp.Ordered(v),
    lambda *v: csp.Ordered(v, strict=True),
    lambda *v: csp.Circuit(v),
    lambda *v: csp.Circuit([*v, 2], optional=True),
    lambda *v: csp.Circuit([*v, 2], optional=False) | False,
    lambda x, y: csp.Connected([x > 0, y > 0]),
    lambda x, y: csp.Connected([x > 0, y > 0], []),
    lambda x, y: csp.Path({(0, 1): x > 0, (1, 2): y > 0}, 0, 1),
    lambda x, y: csp.Path({(0, 1): x > 0, (1, 2): y > 0}, 0, 2),
    lambda x, y: csp.Regions({(0, 1): x > 0}, {0: y}),
    lambda x, y: csp.Regions({(0, 1): x > 0}, {1: y}),
    lambda *v: csp.AllDifferentExcept(v, 0),
    lambda *v: csp.AllDifferentExcept(v, 1),
    lambda *v: csp.Cardinality(v, {0: 1}),
    lambda *v: csp.Cardinality(v, {1: 1}),
    lambda *v: csp.Cardinality(v, {0: range(2)}),
    lambda *v: csp.Cardinality(v, {0: range(2)}, closed=True),
    lambda *v: csp.Regular(v, [(0, 0, 1), (1, 1, 0)], 0, [0]),
    lambda *v: csp.Regular(v, [(0, 0, 1), (1, 1, 0)], 1, [1]),
    lambda *v: csp.Regular(v, [(0, 0, 1), (1, 1, 0)], 0, [1]),
    lambda *v: csp.Table(v, [(0, 1)]),
    lambda *v: csp.Table(v, [(0, csp.ANY)]),
    lambda *v: csp.NegativeTable(v, [(0, 1)]),
    lambda x, y: csp.Table([x], [(2,), (3,)], index=y),
    lambda x, y: csp.Table([x], [(3,), (2,)], index=y),
    lambda x, y: Apart(x, y, 1),
    lambda x, y: Apart(x, y, 2),
    predicate(lambda a, b: a % b == 0),
    predicate(lambda a, b: b and a % b == 0),
    *(predicate(lambda a, b, least=least: a + b > least) for least in (1, 2)),
]


@pytest.mark.parametrize("values", [range(4), WIDE])
def test_conditions_that_differ_are_told_apart(values):
    assert len({of(each, values) for each in CONDITIONS}) == len(CONDITIONS)


def test_domains_that_differ_are_told_apart():
    domains = [range(2), range(3), [0, 2], [False, True], "ab", "ba", [0, 1, 3], [0, 1, 2, 3], []]
    for one, other in combinations(domains, 2):
        assert of(csp.AllDifferent, one) != of(csp.AllDifferent, other)


def test_what_a_wide_function_reaches_is_covered():
    def with_limit(limit):
        class Limited(csp.Model):
            def add(self, variables):
                self.limit = limit + 0
                super().add(csp.Predicate(self.allows, variables))

            def allows(self, a, b):
                return a + b < self.limit

        return of(lambda *v: v, WIDE, Limited)

    def with_method(test):
        class Mode(enum.Enum):
            only = 1
            allows = test

        return of(predicate(lambda a, b: Mode.only.allows(a, b)), WIDE)

    assert with_limit(5) == with_limit(5) != with_limit(6)
    assert with_method(lambda _, a, b: a < b) != with_method(lambda _, a, b: a > b)


def test_what_a_function_reads_from_a_file_is_covered(tmp_path):
    def with_text(text):
        (path := tmp_path / "least").write_text(text)
        return of(predicate(lambda a, b: a + b > int(path.read_text())))

    assert with_text("1") != with_text("2")


SCRIPT = """
import dataclasses, enum, functools, re, sys
import cspkit as csp
from cspkit.backends.base import Query
from cspkit.model.model import freeze
from cspkit.solving.checkpoints import fingerprint

@dataclasses.dataclass(frozen=True)
class Card:
    suit: str
    def red(self):
        return self.suit in {"hearts", "diamonds"}

@functools.cache
def long(word):
    return bool(re.match(PATTERN, word))

PATTERN, Side = re.compile("....."), enum.Enum("Side", "left right")
model = csp.Model()
card, side = model.var("card", map(Card, ["hearts", "clubs"])), model.var("side", Side)
for word in {"one", "three", "seven", "eleven"}:
    model.add(csp.Predicate(lambda card, word=word: card.red() or long(word), card))
for each in (model, *map(csp.load, ["zebra", "nonogram", "job_shop", "crossword", "timetable"])):
    if sys.argv[1] == "1":
        csp.solve(each)  # which fills caches
    print(fingerprint.of(freeze(each), Query()))
"""


def test_the_fingerprint_is_the_same_in_every_run():
    def printed(seed):
        command, settings = [sys.executable, "-c", SCRIPT, seed], {"PYTHONHASHSEED": seed}
        return subprocess.check_output(command, env=os.environ | settings, text=True).split()

    first = printed("1")
    assert first == printed("2") and len(set(first)) == 6
