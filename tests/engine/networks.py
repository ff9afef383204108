"""Seeded models of the constraints on graphs, whose operands may be shared, negated or constant."""

import itertools
import math
import random

import networkx as nx

import cspkit as csp

KINDS = ("connected", "loop", "path", "tree", "regions", "equal sizes", "some sizes", "small piece")


def graph(rng, scale):
    """About `scale` edges."""
    shape = rng.choice(["grid", "grid", "sparse", "dense"])
    if shape == "grid":
        rows = rng.randint(2, max(2, int((scale / 1.4) ** 0.5)))
        found = nx.grid_2d_graph(rows, max(2, (scale + rows) // (2 * rows - 1)))
    elif shape == "sparse":
        found = nx.gnm_random_graph(scale * 2 // 3, scale, seed=rng.randrange(10**6))
    else:
        found = nx.gnm_random_graph(int((2 * scale) ** 0.5) + 1, scale, seed=rng.randrange(10**6))
    return nx.convert_node_labels_to_integers(nx.Graph(list(found.edges)))


def network(seed, kind=None, scale=11):
    """The model and its variables."""
    rng, model = random.Random(seed), csp.Model()
    kind = kind or rng.choice(KINDS)
    on_nodes = kind in ("connected", "small piece")
    shape = graph(rng, scale * 2 if on_nodes else scale)
    places = list(shape.nodes if on_nodes else shape.edges)
    if kind == "equal sizes":
        sizes = [model.var(f"s{n}", _sizes(rng, 3)) for n in shape]
        joined = {(u, v): sizes[u] == sizes[v] for u, v in places}
        model.add(csp.Regions(joined, dict(enumerate(sizes))))
        return model, sizes
    xs = [model.var(f"x{n}", [0, 1]) for n in range(len(places))]
    chosen = dict(zip(places, xs, strict=True))
    for place in rng.sample(places, rng.choice([0, 0, 1, 3])):
        chosen[place] = rng.choice([True, False, rng.choice(xs), rng.choice(xs) == 0])
    flags = list(xs)
    if on_nodes:
        model.add(csp.Connected(chosen, shape))
        total, most = (
            sum(rng.choice([2, 2, 2, 3]) * x for x in xs),
            2 * rng.randint(3, 4 + scale // 8),
        )
        if kind == "small piece":
            model.add(rng.choice([total <= most, total == most, most == total + 2 * xs[0]]))
    elif kind == "loop":
        model.add(csp.Loop(chosen))
    elif kind == "path":
        model.add(csp.Path(chosen, *rng.choices(list(shape), k=2)))
    elif kind == "tree":
        model.add(csp.SpanningTree(chosen))
    elif kind == "regions":
        model.add(csp.Regions(chosen, rng.choice([None, None, 2, 3])))
    else:
        sizes = {n: model.var(f"s{n}", _sizes(rng, 5)) for n in rng.sample(list(shape), 2)}
        model.add(csp.Regions(chosen, sizes))
        xs += sizes.values()
    for _ in range(rng.choice([0, scale // 4, scale // 2])):
        one, other, third = (x == rng.randrange(2) for x in rng.sample(flags, 3))
        model.add(one | other | third)
    if rng.random() < 0.5:
        model.maximize(sum(rng.randint(-3, 3) * x for x in xs))
    return model, xs


def _sizes(rng, count):
    """Now and then, more than one word of values."""
    return sorted({*rng.sample(range(7), count), *[70] * (rng.random() < 0.2)})


def by_brute_force(model, xs):
    """How many solutions there are, by the definitions alone."""
    rows = itertools.product(*(x.values for x in xs))
    return sum(not csp.check(model, dict(zip(xs, row, strict=True))) for row in rows)


def half_solved(seed, kind=None, hidden=24):
    """A model too large for a walk at every change, and values that leave a patch of it open."""
    rng, model = random.Random(seed), csp.Model()
    kind, grid = kind or rng.choice(KINDS), nx.grid_2d_graph(12, 12)
    centre = rng.randrange(12), rng.randrange(12)
    if kind in ("connected", "small piece"):
        xs = {(cell,): model.var(f"x{cell}", [0, 1]) for cell in grid}
        model.add(sum(xs.values()) <= (144 if kind == "connected" else 6))
        model.add(csp.Connected({cell: x for (cell,), x in xs.items()}))
    elif kind == "equal sizes":
        xs = {(cell,): model.var(f"x{cell}", range(1, 7)) for cell in grid}
        joined = {(u, v): xs[u,] == xs[v,] for u, v in grid.edges}
        model.add(csp.Regions(joined, {cell: x for (cell,), x in xs.items()}))
    else:
        xs = {edge: model.var(f"x{edge}", [0, 1]) for edge in grid.edges}
        rules = {
            "loop": lambda: csp.Loop(xs),
            "path": lambda: csp.Path(xs, (0, 0), (11, 11)),
            "tree": lambda: csp.SpanningTree(xs),
            "regions": lambda: csp.Regions(xs, 4),
            "some sizes": lambda: csp.Regions(xs, dict.fromkeys(list(grid)[::7], 5)),
        }
        model.add(rules[kind]())
    varied = model.copy()
    for place in rng.sample(list(xs), 12 if kind in ("connected", "loop", "path") else 0):
        varied.add(xs[place] == 1)
    solution = csp.solve(varied, backend="native", seed=rng.randrange(10**6))
    ranked = sorted(xs, key=lambda place: math.dist(place[0], centre) + 2 * rng.random())
    shown = ranked[hidden // 3 if kind == "equal sizes" else hidden :]
    return model, {xs[place]: solution[xs[place]] for place in shown if solution}
