"""Graph constraints against published counts, and what they say of slips."""

import networkx as nx
import pytest

import cspkit as csp
from cspkit.model.constraints.elimination import eliminate, regions_of


def on_grid(rule, rows, columns):
    model = csp.Model()
    edges = nx.grid_2d_graph(rows, columns).edges
    model.add(rule({edge: model.bool(f"used{edge}") for edge in edges}))
    return model


@pytest.mark.parametrize("backend", ["native", "cpsat"])
@pytest.mark.parametrize(
    ("rule", "shape", "count"),
    [
        (csp.Loop, (4, 4), 213),  # OEIS A140517
        (lambda used: csp.Path(used, (0, 0), (3, 3)), (4, 4), 184),  # A007764
        (lambda used: csp.Path(used, (0, 0), (0, 1)), (2, 3), 3),
        (lambda used: csp.Path(used, (1, 1), (1, 1)), (3, 3), 1),
        (csp.SpanningTree, (3, 3), 192),  # A007341
        (lambda inside: csp.Regions(inside, 3), (3, 4), 23),  # A233289
        (csp.Regions, (2, 3), 74),  # A110476
        (lambda used: ~csp.Loop(used), (2, 3), 2**7 - 3),
        (lambda used: csp.Loop(used) | csp.SpanningTree(used), (2, 3), 3 + 15),
    ],
)
def test_counts_on_grids(rule, shape, count, backend):
    assert csp.count(on_grid(rule, *shape), backend=backend) == count


@pytest.mark.parametrize("backend", ["native", "cpsat"])
def test_connected_sets(backend):
    model = csp.Model()
    model.add(csp.Connected(model.array("shaded", (3, 3), [0, 1])))
    assert csp.count(model, backend=backend) == 218 + 1  # A059525, and the empty set


def test_an_edge_may_be_given_both_ways_with_one_condition():
    model = on_grid(lambda used: csp.Loop(used | {(v, u): x for (u, v), x in used.items()}), 3, 3)
    assert csp.count(model) == 13


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda x, y: csp.Loop([x, y]), "takes a dict"),
        (lambda x, y: csp.Loop({"ab": x}), "a pair of nodes"),
        (lambda x, y: csp.Loop({(1, 1): x}), "has only one"),
        (lambda x, y: csp.Loop({(1, 2): x, (2, 1): y}), "no direction"),
        (lambda x, y: csp.Loop({(1, 2): x + y}), "not a condition"),
        (lambda x, y: csp.Path({(1, 2): x}, 1, 3), "nodes of its edges, not 3"),
        (lambda x, y: csp.Regions({(1, 2): x}, {"a": 2}), "nodes such as 'a'"),
        (lambda x, y: csp.Connected({"a": x, "b": y}), "which nodes are neighbours"),
        (lambda x, y: csp.Connected({0: x, 1: y}, nx.path_graph(3)), "the node 2"),
        (lambda x, y: csp.Connected(x), "expected an array"),
    ],
)
def test_slips_are_named(slip, advice):
    model = csp.Model()
    with pytest.raises(csp.ModelError, match=advice):
        slip(model.bool("x"), model.bool("y"))


def test_the_areas_in_a_decomposition_are_bounded_by_the_graph():
    model = on_grid(csp.Regions, 6, 6)
    (rule,) = model.constraints
    links = dict(zip(rule.condition.edges, rule.condition.operands, strict=True))
    _, area = regions_of(eliminate(36, links))
    model.maximize(area[0])
    assert csp.solve(model, time_limit=0).bound == 36
