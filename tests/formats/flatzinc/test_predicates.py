"""Every FlatZinc predicate against brute force, with its meaning stated in plain Python.

Arguments are drawn from a few variables and from constants, so a variable often appears twice.
"""

import math
import operator
import random
from itertools import chain, combinations, product

import pytest

import cspkit as csp
from cspkit.formats.flatzinc.predicates import PREDICATES
from cspkit.formats.flatzinc.reader import FlatModel


def dot(weights, xs):
    return sum(map(operator.mul, weights, xs))


def at(index, items, value):
    return 1 <= index <= len(items) and items[index - 1] == value


def power(x, y, z):
    return x**y == z if y >= 0 else x != 0 and math.trunc(1 / x**-y) == z


def tour(after, first, nodes):
    seen, node = set(), min(nodes, default=None)
    while node in nodes and node not in seen:
        seen.add(node)
        node = after[node - first]
    return seen == nodes and node == min(nodes, default=None)


def accepts(xs, states, symbols, moves, state, accepting):
    for x in xs:
        state = moves[(state - 1) * symbols + x - 1] if state and 1 <= x <= symbols else 0
    return state != 0 and state in accepting


def apart(a, m, b, n):
    return a + m <= b or b + n <= a


def loads(first, count, bins, weights):
    if all(first <= each < first + count for each in bins):
        return [dot(weights, [each == first + n for each in bins]) for n in range(count)]


def between(xs, cover, least, most):
    return all(a <= xs.count(v) <= b for v, a, b in zip(cover, least, most, strict=True))


def pairs(*lists):
    return combinations(zip(*lists, strict=True), 2)


RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "le", "lt", "ge", "gt")}
MEANINGS = {
    **{f"{sort}_{name}": each for sort in ("int", "bool") for name, each in RELATIONS.items()},
    **{
        f"int_lin_{name}": lambda w, xs, c, each=each: each(dot(w, xs), c)
        for name, each in RELATIONS.items()
    },
    "int_abs": lambda a, b: abs(a) == b,
    "int_plus": lambda a, b, c: a + b == c,
    "int_minus": lambda a, b, c: a - b == c,
    "int_negate": lambda a, b: -a == b,
    "int_times": lambda a, b, c: a * b == c,
    "int_div": lambda a, b, c: b != 0 and math.trunc(a / b) == c,
    "int_mod": lambda a, b, c: b != 0 and math.fmod(a, b) == c,
    "int_pow": power,
    "int_pow_fixed": power,
    "int_max": lambda a, b, c: max(a, b) == c,
    "int_min": lambda a, b, c: min(a, b) == c,
    "array_int_maximum": lambda m, xs: max(xs, default=None) == m,
    "array_int_minimum": lambda m, xs: min(xs, default=None) == m,
    **{f"array_{var}{sort}_element": at for var in ("", "var_") for sort in ("int", "bool", "set")},
    "bool2int": operator.eq,
    "bool_not": operator.ne,
    "bool_and": lambda a, b, r: (a and b) == r,
    "bool_or": lambda a, b, r: (a or b) == r,
    "bool_xor": lambda a, b, r=True: (a != b) == r,
    "bool_clause": lambda a, b: any(a) or not all(b),
    "bool_lin_eq": lambda w, xs, c: dot(w, xs) == c,
    "bool_lin_le": lambda w, xs, c: dot(w, xs) <= c,
    "array_bool_and": lambda xs, r: all(xs) == r,
    "array_bool_or": lambda xs, r: any(xs) == r,
    "array_bool_xor": lambda xs: sum(xs) % 2 == 1,
    "set_in": lambda x, s: x in s,
    "set_card": lambda s, n: len(s) == n,
    "set_eq": operator.eq,
    "set_ne": operator.ne,
    "set_subset": operator.le,
    "set_superset": operator.ge,
    "set_le": lambda a, b: sorted(a) <= sorted(b),
    "set_lt": lambda a, b: sorted(a) < sorted(b),
    "set_union": lambda a, b, c: a | b == c,
    "set_intersect": lambda a, b, c: a & b == c,
    "set_diff": lambda a, b, c: a - b == c,
    "set_symdiff": lambda a, b, c: a ^ b == c,
    "all_different_int": lambda xs: len(set(xs)) == len(xs),
    "fzn_all_different_int": lambda xs: len(set(xs)) == len(xs),
    "fzn_alldifferent_except": lambda xs, s: all(a != b or a in s for a, b in combinations(xs, 2)),
    "fzn_all_equal_int": lambda xs: len(set(xs)) <= 1,
    "fzn_count_eq": lambda xs, v, n: xs.count(v) == n,
    "fzn_nvalue": lambda n, xs: len(set(xs)) == n,
    "fzn_global_cardinality": lambda xs, cover, ns: between(xs, cover, ns, ns),
    "fzn_global_cardinality_closed": lambda xs, cover, ns: (
        between(xs, cover, ns, ns) and set(xs) <= set(cover)
    ),
    "fzn_global_cardinality_low_up": between,
    "fzn_global_cardinality_low_up_closed": lambda xs, cover, *ns: (
        between(xs, cover, *ns) and set(xs) <= set(cover)
    ),
    **{
        f"fzn_lex_{name}_{sort}": each
        for name, each in (("less", operator.lt), ("lesseq", operator.le))
        for sort in ("int", "bool")
    },
    "fzn_cumulative": lambda s, d, r, b: (
        min([*d, *r, b]) >= 0
        and all(dot(r, [a <= t < a + n for a, n in zip(s, d, strict=True)]) <= b for t in s)
    ),
    "fzn_disjunctive": lambda s, d: (
        min(d, default=0) >= 0 and all(not (a[1] and b[1]) or apart(*a, *b) for a, b in pairs(s, d))
    ),
    "fzn_disjunctive_strict": lambda s, d: (
        min(d, default=0) >= 0 and all(apart(*a, *b) for a, b in pairs(s, d))
    ),
    "fzn_diffn": lambda x, y, w, h: all(
        apart(*a[:2], *b[:2]) or apart(*a[2:], *b[2:]) for a, b in pairs(x, w, y, h)
    ),
    "cspkit_table": lambda xs, t: any(xs == t[i : i + len(xs)] for i in range(0, len(t), len(xs))),
    "cspkit_regular": accepts,
    "cspkit_circuit": lambda xs, first: (
        len(xs) != 1 and tour(xs, first, set(range(first, first + len(xs))))
    ),
    "cspkit_subcircuit": lambda xs, first: tour(
        xs, first, {n for n, x in enumerate(xs, first) if x != n}
    ),
    "cspkit_inverse": lambda f, a, g, b: (
        len(f) == len(g) and all(at(x - b + 1, g, n) for n, x in enumerate(f, a))
    ),
    "cspkit_bin_packing_load": lambda ns, first, bins, w: loads(first, len(ns), bins, w) == ns,
    "cspkit_bin_packing_capa": lambda ns, first, bins, w: (
        (found := loads(first, len(ns), bins, w)) is not None and all(map(operator.le, found, ns))
    ),
}
ANY_LENGTHS = ("bool_clause", "fzn_lex")


def written(value):
    if isinstance(value, list | frozenset):
        items = ",".join(map(written, value))
        return f"[{items}]" if isinstance(value, list) else f"{{{items}}}"
    return str(value).lower()


def subsets(values):
    return list(map(frozenset, chain(*(combinations(values, n) for n in range(len(values) + 1)))))


class Case:
    """One constraint, as text and as the set of its solutions."""

    def __init__(self, name, sorts, result, seed):
        self.chance = chance = random.Random(f"{name} {seed}")
        self.domains, self.declarations, self.length = {}, {}, chance.choice([0, 1, 2, 2, 3, 3, 3])
        self.low = chance.choice([-3, -1, 0, 0, 1])
        arguments, meaning = [self.draw(sort, name) for sort in sorts], MEANINGS[name]
        self.mend(name, arguments)
        if result is None and (ending := chance.choice(["", "", "_reif", "_imp"])):
            name, plain, result = name + ending, meaning, -1 if ending == "_reif" else None
            arguments.append(self.draw("bool"))
            compare = operator.eq if ending == "_reif" else operator.le
            meaning = lambda *xs: compare(xs[-1], bool(plain(*xs[:-1])))  # noqa: E731
        defined = arguments[result] if result is not None else None
        if name == "int_lin_eq" and arguments[1]:
            defined = chance.choice(arguments[1])
        defines = isinstance(defined, str) and chance.random() < 0.7
        self.shown = [x for x in self.domains if not (defines and x == defined and seed % 2)]
        self.text = "".join(
            f"var {kind}: {x}{' :: output_var' * (x in self.shown)};\n"
            for x, kind in self.declarations.items()
        )
        self.text += f"constraint {name}({written(arguments)[1:-1]})"
        self.text += f" :: defines_var({defined})" * defines + ";\nsolve satisfy;\n"
        self.solutions = set()
        for values in product(*self.domains.values()):
            given = dict(zip(self.domains, values, strict=True))
            if meaning(*self.filled(arguments, given)):
                self.solutions.add(tuple(given[x] for x in self.shown))

    def draw(self, sort, name=""):
        chance = self.chance
        if sort[-1] == "s":
            length = chance.randrange(4) if name.startswith(ANY_LENGTHS) else self.length
            return [self.draw(sort[:-1]) for _ in range(length)]
        kind = sort.lower().removeprefix("any")
        integers = sorted(chance.sample(range(self.low, 4), chance.choice([2, 3])))
        values = {"int": integers, "bool": [False, True], "set": subsets(integers)}[kind]
        if sort.isupper() or chance.random() < 0.25:
            return chance.choice(values)
        if len(self.domains) >= 5 or chance.random() < 0.15:
            known = [x for x in self.domains if x[0] == kind[0]]
            return chance.choice(known or values)
        domain = written(frozenset(integers))
        if kind == "int" and chance.random() < 0.6:
            values, domain = range(integers[0], integers[-1] + 1), f"{integers[0]}..{integers[-1]}"
        self.domains[x := f"{kind[0]}{len(self.domains)}"] = values
        self.declarations[x] = {"int": domain, "bool": "bool", "set": f"set of {domain}"}[kind]
        return x

    def mend(self, name, arguments):
        """Where random arguments would not fit together."""
        chance = self.chance
        if name == "cspkit_table":
            arguments[0] = arguments[0] or [self.draw("int")]
            arguments[1] = [self.draw("INT") for _ in arguments[0] * chance.randrange(12)]
        elif name == "cspkit_regular":
            moves = [chance.choice([0, 1, 1, 2, 2]) for _ in range(6)]
            arguments[1:] = 2, 3, moves, 1, chance.choice(subsets([1, 2])[1:])
        elif name.startswith("cspkit_"):
            arguments[1] = chance.choice([0, 1])
            if "packing" in name:
                arguments[3] = list(map(abs, arguments[3]))
            elif "inverse" in name:
                arguments[3] = chance.choice([0, 1])

    def filled(self, value, given):
        if isinstance(value, list):
            return [self.filled(each, given) for each in value]
        return given[value] if isinstance(value, str) else value


@pytest.mark.parametrize("key", PREDICATES, ids="{0[0]}/{0[1]}".format)
def test_against_brute_force(key):
    predicate, solvable = PREDICATES[key], 0
    for seed in range(30):
        case = Case(key[0], predicate.sorts, predicate.result, seed)
        model = FlatModel(case.text, "case")
        for backend in ["native", *(["cpsat", "textbook"] if seed % 10 == 0 else [])]:
            found = csp.solutions(model, model.on, backend=backend)
            shown = [tuple(model.values(each).values()) for each in found]
            assert (len(shown), set(shown)) == (len(case.solutions), case.solutions), case.text
        solvable += bool(case.solutions)
    assert solvable >= 2
