"""Revising a relation that is too wide to try in full never removes a value that has support."""

from itertools import product
from random import Random

import networkx as nx
import pytest

import cspkit as csp
from cspkit.backends.textbook import supports
from tests import harness, random_models
from tests.classroom import brute_force, listed


def on_a_graph(kind, graph):
    model = csp.Model()
    if kind == "Connected":
        model.add(csp.Connected({node: model.bool(f"on{node}") for node in graph}, graph))
        return model
    edges = {edge: model.bool(f"on{edge}") for edge in graph.edges}
    nodes = next(iter(edges))
    more = {"Path": nodes, "Regions": [{node: model.var(f"n{node}", [1, 3]) for node in nodes}]}
    model.add(getattr(csp, kind)(edges, *more.get(kind, ())))
    return model


@pytest.mark.parametrize("kind", ["Connected", "Loop", "Path", "SpanningTree", "Regions"])
def test_graphs_keep_every_solution_and_prune(kind):
    removed = 0
    for seed in range(3):
        model, random = on_a_graph(kind, nx.gnm_random_graph(6, 7, seed)), Random(seed)
        xs, solutions = model.variables, brute_force(model)
        for algorithm in "backtracking", "backjumping", "learning":
            assert sorted(listed(model, algorithm=algorithm)[0]) == solutions
        for _ in range(8):
            given = {x: random.choice(x.values) for x in random.sample(xs, 3)}
            fitting = [s for s in solutions if all(s[x.id] == v for x, v in given.items())]
            left = csp.propagate(model, backend="textbook", assume=given)
            assert all(s[x.id] in left[x] for s, x in product(fitting, xs))
            removed += not left or any(len(left[x]) == 1 for x in xs if x not in given)
    assert removed >= 3


def test_a_loop_leaves_a_corner_by_its_other_edge():
    model = on_a_graph("Loop", nx.grid_2d_graph(5, 5))
    left = csp.propagate(model, backend="textbook", assume={"on((0, 0), (0, 1))": 1})
    assert left["on((0, 0), (1, 0))"] == [1]


def test_a_graph_is_not_tested_again_for_a_variables_only_value():
    model = csp.Model()
    used = {edge: model.bool(f"used{edge}") for edge in nx.cycle_graph(8).edges}
    model.add(csp.Loop(used), used[0, 1])
    inferred, searched = (csp.trace(model, algorithm=x) for x in ("propagate", "backtracking"))
    assert (searched.status, searched.stats.nodes) == ("sat", 8)
    assert searched.stats.checks == inferred.stats.checks


@pytest.mark.parametrize("seed", range(10))
def test_any_model_when_every_relation_counts_as_wide(seed, monkeypatch):
    monkeypatch.setattr(supports, "MAX_COMBINATIONS", 0)
    harness.verify(random_models.mixed(seed), backend="textbook")


def test_inverse(monkeypatch):
    monkeypatch.setattr(supports, "MAX_COMBINATIONS", 0)
    model = csp.Model()
    forward, backward = model.array("f", 4, range(1, 5)), model.array("b", 4, range(-1, 5))
    model.add(csp.Inverse([x - 1 for x in forward], backward))
    solutions, stats = listed(model)
    assert (len(set(solutions)), stats.failures) == (24, 0)
    assert not any(csp.check(model, dict(zip(model.variables, s, strict=True))) for s in solutions)
