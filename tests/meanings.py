"""What each operator and constraint means, in plain Python that shares nothing with cspkit.

One line a construct: the sorts of its operands, how to write it, and what it means. Where the
meaning is left out, it is the same lambda applied to plain values. `harness.py` does the rest.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np

import cspkit as csp

# The sorts of operand. A list holds several of one sort, and all of a rule's lists have one
# length. A function draws a fixed parameter, given a random source and that length.
INT, BOOL, VALUE = "integer", "condition", "any value"
NODE = "an integer that is usually a place in the list"
SMALL = "an integer that is usually small and not negative"
INDEX = "an integer that is never negative or large"
WORD = "a string"
BIT = "a 0/1 variable"
ARRAY = "a slice of an array, as long as the lists"
LAZY = "an integer that the meaning works out only if it calls it"

POOL = [-2, -1, 0, 1, 2, 3, 70, "red", "green", "blue", (1, 2), None]


class Rule(NamedTuple):
    operands: tuple
    write: Callable
    meaning: Callable | None = None


class Undefined(Exception):
    """An index outside its list. Like division by zero, it makes the nearest condition false."""


def at(items, index):
    if not 0 <= index < len(items):
        raise Undefined
    return items[index]


def wiring(rng, length):
    """Different pairs of nodes, two more than the lists are long. A triangle comes first."""
    others = [("a", 7), (7, None), ((1, 2), 7), ("x", "y"), ("x", "a"), ("y", None), ("y", 7)]
    return [("a", None), (None, (1, 2)), ((1, 2), "a"), *rng.sample(others, len(others))][
        : length + 2
    ]


def some_graph(rng, length):
    return nx.gnp_random_graph(length + 2, 0.4, seed=rng.randrange(1000))


def on_edges(constraint, *more):
    return lambda a, b, xs, pairs, *rest: constraint(
        dict(zip(pairs, [a, b, *xs], strict=True)), *more, *rest
    )


def chosen(edges):
    """The true edges as a graph on all the nodes, named by their text."""
    graph = nx.Graph([(str(u), str(v)) for (u, v), true in edges.items() if true])
    graph.add_nodes_from(str(node) for edge in edges for node in edge)
    return graph


def in_one_piece(graph, nodes):
    return nx.number_connected_components(graph.subgraph(nodes)) <= 1


def is_loop(edges):
    cycles = nx.cycle_basis(graph := chosen(edges))
    return len(cycles) == 1 and len(cycles[0]) == len(graph.edges)


def is_path(edges, start, end):
    paths = nx.all_simple_paths(graph := chosen(edges), str(start), str(end))
    return any(len(path) == len(graph.edges) + 1 for path in paths)


def are_regions(edges, sizes):
    region = partial(nx.node_connected_component, chosen(edges))
    apart = all(true or str(u) not in region(str(v)) for (u, v), true in edges.items())
    return apart and all(len(region(str(node))) == size for node, size in sizes.items())


def with_sizes(constraint):
    return lambda a, b, xs, pairs, m, n: on_edges(constraint)(a, b, xs, pairs, {"a": m, None: n})


def distinct(items):
    return all(a != b for a, b in combinations(items, 2))


def matches(row, values):
    return all(entry is csp.ANY or entry == value for entry, value in zip(row, values, strict=True))


def accepts(word, moves, state=0):
    if not word:
        return state in (1, "end")
    return any(accepts(word[1:], moves, to) for s, x, to in moves if (s, x) == (state, word[0]))


def is_tour(successors, nodes):
    """Starting anywhere, as many steps as there are nodes visit them all and come back."""
    path = list(nodes[:1])
    for _ in nodes:
        if path[-1] not in nodes:
            return False
        path.append(successors[path[-1]])
    return path[:1] == path[-1:] and sorted(path[1:]) == list(nodes)


def is_partial_tour(successors):
    nodes = [node for node, after in enumerate(successors) if after != node]
    return bool(nodes) and is_tour(successors, nodes)


def are_inverse(forward, backward):
    return set(enumerate(forward)) == {(i, j) for j, i in enumerate(backward)}


def apart(starts, durations):
    tasks = [(start, start + lasts) for start, lasts in zip(starts, durations, strict=True)]
    pairs = combinations(tasks, 2)
    return min(durations, default=0) >= 0 and all(a[1] <= b[0] or b[1] <= a[0] for a, b in pairs)


def boxes_apart(xs, ys, widths, heights):
    across, up = list(zip(xs, widths, strict=True)), list(zip(ys, heights, strict=True))
    return min([*widths, *heights], default=0) >= 0 and all(
        any(apart(*zip(axis[i], axis[j], strict=True)) for axis in (across, up))
        for i, j in combinations(range(len(xs)), 2)
    )


def within_capacity(starts, durations, demands, capacity):
    tasks = list(zip(starts, durations, demands, strict=True))
    loads = (sum(need for at, lasts, need in tasks if at <= now < at + lasts) for now in starts)
    return min([*durations, *demands, capacity]) >= 0 and all(load <= capacity for load in loads)


def some_values(rng, length):
    return rng.sample(POOL, rng.randint(0, 6))


def some_range(rng, length):
    start = rng.randint(-4, 3)
    return range(start, start + rng.choice([0, 2, 5, 90]), rng.randint(1, 3))[
        :: rng.choice([1, -1])
    ]


def numbers(rng, length):
    return [rng.choice([-7, -2, -1, 0, 1, 1, 2, 3, 5, 100, 10**6]) for _ in range(length)]


def rows(rng, length, extra=()):
    pool = [*rng.choice([POOL, range(3), range(3), range(-2, 4)]), *extra]
    return [tuple(rng.choices(pool, k=length)) for _ in range(rng.choice([0, 1, 4, 12, 30]))]


def integer_rows(rng, length):
    pool = rng.choice([range(3), range(3), range(-1, 3)])
    return [tuple(rng.choices(pool, k=length)) for _ in range(rng.choice([1, 4, 12]))]


def wild_rows(rng, length):
    return rows(rng, length, [csp.ANY, csp.ANY])[:6]


def automaton(rng, length):
    states, letters = [0, 1, "end"], rng.choice([range(3), range(-1, 3), [0, 1, "red", "blue"]])
    moves = [(s, x, rng.choice(states)) for s in states for x in letters if rng.random() < 0.8]
    extra = rng.choice([0, 0, 4])  # these make it non-deterministic
    return moves + [tuple(map(rng.choice, (states, letters, states))) for _ in range(extra)]


def offsets(rng, length):
    step = rng.choice([0, 1, -1, None, None])
    return [rng.randint(-2, 2) if step is None else step * place for place in range(length)]


def prices(rng, length):
    pool = rng.choice([range(1, 9), range(-4, 9), [3 * 10**9 + n for n in range(-2, 3)] + [1]])
    return rng.choices(pool, k=length)


def little(rng, length):
    return rng.randint(0, 3)


def flag(rng, length):
    return rng.random() < 0.5


def quirk(*values):
    """A test with no structure for a backend to find."""
    return sum(len(v) if isinstance(v, str | tuple) else v or 0 for v in values) % 3 != 1


class Palindrome(csp.GlobalConstraint):
    def holds(self, values):
        return list(values) == list(values)[::-1]


class PalindromeInParts(Palindrome):
    def decompose(self):
        return [a == b for a, b in zip(self.operands, self.operands[::-1], strict=True)]


class PalindromeThatPrunes(Palindrome):
    def prune(self, domains):
        return [set(a) & set(b) for a, b in zip(domains, domains[::-1], strict=True)]


def dot(weights, terms):
    return sum(weight * term for weight, term in zip(weights, terms, strict=True))


def shifted(items, by):
    return [item + offset for item, offset in zip(items, by, strict=True)]


def halves(items):
    return [item * Fraction(1, 2) for item in items]


def numbered(constraint, *lists, **flags):
    """Plain variables that seem to be numbered from 1 are refused, and sums of them are not."""
    try:
        return constraint(*lists, **flags)
    except csp.ModelError:
        return constraint(*([x + 1 - 1 for x in items] for items in lists), **flags)


def pair(items):
    """A 2 × n matrix."""
    return [items, items[::-1]]


# fmt: off
NUMBERS = {
    "+": Rule((INT, INT), lambda a, b: a + b),
    "-": Rule((INT, INT), lambda a, b: a - b),
    "*": Rule((INT, INT), lambda a, b: a * b),
    "//": Rule((INT, INT), lambda a, b: a // b),
    "%": Rule((INT, INT), lambda a, b: a % b),
    "**": Rule((SMALL, INDEX), lambda a, b: a**b),
    "square": Rule((INT,), lambda a: a**2),
    "negation": Rule((INT,), lambda a: -a),
    "abs": Rule((INT,), abs),
    "distance": Rule((INT, INT), lambda a, b: abs(a - b)),
    "sum": Rule((numbers, [INT]), dot),
    "sum of conditions": Rule(([BOOL],), sum),
    "Minimum": Rule((INT, [INT]), csp.Minimum, lambda a, rest: min([a, *rest])),
    "Maximum": Rule((INT, [INT]), csp.Maximum, lambda a, rest: max([a, *rest])),
    "Count": Rule(([VALUE], VALUE), csp.Count, list.count),
    "Count of a number": Rule(([SMALL], little), csp.Count, list.count),
    "NValues": Rule(([VALUE],), csp.NValues, lambda xs: len(set(xs))),
    "NValues of integers": Rule(([NODE],), csp.NValues, lambda xs: len(set(xs))),
    "element of constants": Rule((numbers, NODE), csp.element, at),
    "element of variables": Rule(([INT], NODE), csp.element, at),
    "element of a matrix": Rule((INT, [INT], SMALL, NODE), lambda a, xs, i, j: csp.element(pair([a, *xs]), i, j), lambda a, xs, i, j: at(at(pair([a, *xs]), i), j)),
    "element of an array": Rule((ARRAY, NODE), csp.element, at),
    "sum of an array": Rule((ARRAY, offsets), lambda xs, by: (xs + by).sum(), lambda xs, by: sum(xs) + sum(by)),
    "cost": Rule((prices, [BIT]), dot),
    "where": Rule((BOOL, LAZY, LAZY), csp.where, lambda test, a, b: a() if test else b()),
}

CONDITIONS = {
    "==": Rule((VALUE, VALUE), lambda a, b: a == b),
    "!=": Rule((VALUE, VALUE), lambda a, b: a != b),
    "== on integers": Rule((INT, INT), lambda a, b: a == b),
    "!= on integers": Rule((INT, INT), lambda a, b: a != b),
    "<": Rule((INT, INT), lambda a, b: a < b),
    "<=": Rule((INT, INT), lambda a, b: a <= b),
    ">": Rule((INT, INT), lambda a, b: a > b),
    ">=": Rule((INT, INT), lambda a, b: a >= b),
    "< on strings": Rule((WORD, WORD), lambda a, b: a < b),
    "fractions": Rule((INT, INT), lambda a, b: a * Fraction(2, 3) + 0.5 <= b * Fraction(1, 2)),
    "equal fractions": Rule((INT, VALUE), lambda a, b: a * Fraction(1, 2) == b),
    "distance != constant": Rule((INT, INT, flag), lambda a, b, far: abs(a - b) != 1 + far),
    "difference": Rule((INT, INT, little), lambda a, b, gap: a - b >= gap - 1),
    "!= with a gap": Rule((INT, INT, little), lambda a, b, gap: a + gap != b),
    "== with a gap": Rule((INT, INT, little), lambda a, b, gap: a == b + gap),
    "precedence": Rule((INT, INT, little), lambda a, b, gap: a + gap <= b),
    "either order": Rule((INT, INT, little, little), lambda a, b, m, n: (a + m <= b) | (b + n <= a)),
    "exactly one": Rule(([BIT],), lambda xs: sum(xs) == 1),
    "at most": Rule(([BIT], little), lambda xs, n: sum(xs) <= n),
    "at least": Rule(([BIT], little), lambda xs, n: sum(xs) >= n),
    "one colour": Rule((BIT, BIT, [BIT]), lambda a, b, xs: (a | b) + sum(xs) <= 1),
    "budget": Rule((prices, [BIT]), lambda costs, xs: dot(costs, xs) <= sum(costs) // 2),
    "budget, if": Rule((BIT, prices, [BIT]), lambda a, costs, xs: a.implies(dot(costs, xs) <= sum(costs) // 2), lambda a, costs, xs: not a or dot(costs, xs) <= sum(costs) // 2),
    "&": Rule((BOOL, BOOL), lambda a, b: a & b),
    "|": Rule((BOOL, BOOL), lambda a, b: a | b),
    "^": Rule((BOOL, BOOL), lambda a, b: a ^ b),
    "~": Rule((BOOL,), lambda a: ~a, lambda a: not a),
    "implies": Rule((BOOL, BOOL), lambda a, b: a.implies(b), lambda a, b: b or not a),
    "all_of": Rule(([BOOL],), csp.all_of, all),
    "any_of": Rule(([BOOL],), csp.any_of, any),
    "isin": Rule((VALUE, some_values), lambda a, values: a.isin(values), lambda a, values: a in values),
    "isin a range": Rule((VALUE, some_range), lambda a, values: a.isin(values), lambda a, values: a in list(values)),
    "element of symbols": Rule(([VALUE], NODE, VALUE), lambda xs, i, v: csp.element(xs, i) == v, lambda xs, i, v: at(xs, i) == v),
    "Predicate": Rule(([VALUE],), lambda xs: csp.Predicate(quirk, xs), lambda xs: quirk(*xs)),
    "AllDifferent": Rule(([VALUE],), csp.AllDifferent, distinct),
    "AllDifferent, value": Rule(([NODE],), lambda xs: csp.AllDifferent(xs, strength="value"), distinct),
    "AllDifferent, bounds": Rule(([NODE], INT), lambda xs, a: csp.AllDifferent(xs, a, strength="bounds"), lambda xs, a: distinct([*xs, a])),
    "AllDifferent, matching": Rule(([NODE], INT), lambda xs, a: csp.AllDifferent(xs, a, strength="matching"), lambda xs, a: distinct([*xs, a])),
    "AllDifferent on an array": Rule((ARRAY,), csp.AllDifferent, distinct),
    "AllDifferent with offsets": Rule((ARRAY, offsets), lambda xs, by: csp.AllDifferent(xs + by), lambda xs, by: distinct(shifted(xs, by))),
    "AllDifferent on fractions": Rule(([INT], INT), lambda xs, a: csp.AllDifferent(halves(xs), a), lambda xs, a: distinct([*halves(xs), a])),
    "AllDifferentExcept": Rule(([NODE],), csp.AllDifferentExcept, lambda xs: distinct([x for x in xs if x != 0])),
    "AllDifferentExcept several": Rule(([VALUE], some_values), csp.AllDifferentExcept, lambda xs, free: distinct([x for x in xs if x not in free])),
    "AllEqual": Rule(([VALUE],), csp.AllEqual, lambda xs: all(x == xs[0] for x in xs)),
    "Cardinality": Rule(([VALUE], SMALL), lambda xs, n: csp.Cardinality(xs, {1: n, "red": range(2)}), lambda xs, n: xs.count(1) == n and xs.count("red") < 2),
    "Cardinality, closed": Rule(([NODE], SMALL, SMALL), lambda xs, a, b: csp.Cardinality(xs, {0: a, 1: b, 2: 1}, closed=True), lambda xs, a, b: a >= 0 and b >= 0 and a + b < 9 and sorted(xs) == [0] * a + [1] * b + [2]),
    "Cardinality of every value": Rule(([SMALL], SMALL, SMALL, SMALL), lambda xs, *ns: csp.Cardinality(xs, dict(enumerate(ns))), lambda xs, *ns: all(xs.count(v) == n for v, n in enumerate(ns))),
    "Ordered": Rule(([INT], flag), lambda xs, strict: csp.Ordered(xs, strict=strict), lambda xs, strict: xs == sorted(set(xs) if strict else xs)),
    "Lex": Rule(([SMALL], [SMALL], flag), lambda a, b, strict: csp.Lex(a, b, strict=strict), lambda a, b, strict: a < b or (a == b and not strict)),
    "Inverse": Rule(([NODE], [NODE]), partial(numbered, csp.Inverse), are_inverse),
    "Circuit": Rule(([NODE],), partial(numbered, csp.Circuit), lambda xs: is_tour(xs, range(len(xs)))),
    "Circuit, optional": Rule(([NODE],), partial(numbered, csp.Circuit, optional=True), is_partial_tour),
    "Connected": Rule((BOOL, BOOL, [BOOL], some_graph), lambda a, b, xs, graph: csp.Connected(dict(enumerate([a, b, *xs])), graph), lambda a, b, xs, graph: in_one_piece(graph, [v for v, x in enumerate([a, b, *xs]) if x])),
    "Connected cells": Rule((BIT, BIT, [BIT], [BOOL]), lambda a, b, xs, ys: csp.Connected([[a, *xs], [*ys, b]]), lambda a, b, xs, ys: in_one_piece(nx.grid_2d_graph(2, len(xs) + 1), [(r, c) for r, row in enumerate([[a, *xs], [*ys, b]]) for c, x in enumerate(row) if x])),
    "Loop": Rule((BIT, BOOL, [BIT], wiring), on_edges(csp.Loop), on_edges(is_loop)),
    "Path": Rule((BOOL, BIT, [BOOL], wiring), on_edges(csp.Path, "a", (1, 2)), on_edges(is_path, "a", (1, 2))),
    "SpanningTree": Rule((BOOL, BIT, [BOOL], wiring), on_edges(csp.SpanningTree), on_edges(lambda edges: nx.is_tree(chosen(edges)))),
    "Regions": Rule((BOOL, BIT, [BIT], wiring, SMALL, SMALL), with_sizes(csp.Regions), with_sizes(are_regions)),
    "Regular": Rule(([VALUE], automaton), lambda xs, moves: csp.Regular(xs, moves, 0, [1, "end"]), accepts),
    "Regular on integers": Rule(([SMALL], automaton), lambda xs, moves: csp.Regular(xs, moves, 0, [1, "end"]), accepts),
    "NoOverlap": Rule(([INT], [SMALL]), csp.NoOverlap, apart),
    "NoOverlap2D": Rule(([SMALL], [SMALL], [SMALL], [SMALL]), csp.NoOverlap2D, boxes_apart),
    "NoOverlap2D, fixed sizes": Rule(([INT], [SMALL], offsets), lambda xs, ys, ns: csp.NoOverlap2D(xs, ys, [abs(n) for n in ns], [2 - n % 2 for n in ns]), lambda xs, ys, ns: boxes_apart(xs, ys, [abs(n) for n in ns], [2 - n % 2 for n in ns])),
    "Cumulative": Rule(([SMALL], [SMALL], [SMALL], SMALL), csp.Cumulative, within_capacity),
    "Cumulative, fixed tasks": Rule(([INT], offsets, little), lambda xs, ns, more: csp.Cumulative(xs, [abs(n) + 1 for n in ns], [2 - n % 2 for n in ns], 2 + more), lambda xs, ns, more: within_capacity(xs, [abs(n) + 1 for n in ns], [2 - n % 2 for n in ns], 2 + more)),
    "Table": Rule(([VALUE], rows), csp.Table, lambda xs, rows: tuple(xs) in rows),
    "Table of integers": Rule(([SMALL], rows), csp.Table, lambda xs, rows: tuple(xs) in rows),
    "Table from NumPy": Rule(([SMALL], integer_rows), lambda xs, rows: csp.Table(xs, np.array(rows, dtype=np.int8)), lambda xs, rows: tuple(xs) in rows),
    "Table with ANY": Rule(([VALUE], wild_rows), csp.Table, lambda xs, rows: any(matches(row, xs) for row in rows)),
    "Table with index": Rule(([SMALL], wild_rows, INT), csp.Table, lambda xs, rows, i: matches(at(rows, i), xs)),
    "Table from NumPy with index": Rule(([SMALL], integer_rows, INT), lambda xs, rows, i: csp.Table(xs, np.array(rows, dtype=np.int8), i), lambda xs, rows, i: tuple(xs) == at(rows, i)),
    "Table of fractions": Rule(([INT], rows), lambda xs, rows: csp.Table(halves(xs), rows), lambda xs, rows: tuple(halves(xs)) in rows),
    "NegativeTable": Rule(([SMALL], rows), csp.NegativeTable, lambda xs, rows: tuple(xs) not in rows),
    "NegativeTable with ANY": Rule(([VALUE], wild_rows), csp.NegativeTable, lambda xs, rows: not any(matches(row, xs) for row in rows)),
    "own constraint": Rule(([VALUE],), Palindrome, lambda xs: xs == xs[::-1]),
    "own constraint, decomposed": Rule(([VALUE],), PalindromeInParts, lambda xs: xs == xs[::-1]),
    "own constraint, pruning": Rule(([VALUE],), PalindromeThatPrunes, lambda xs: xs == xs[::-1]),
}
# fmt: on
# ruff: noqa: E501
