import random
from itertools import combinations, product

import networkx as nx
import pytest

import cspkit as csp
from cspkit.puzzles.colouring import Colouring


def colourings(size, edges, colors):
    choices = product(range(colors), repeat=size)
    return sum(all(colour[a] != colour[b] for a, b in edges) for colour in choices)


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs_against_brute_force(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr("cspkit.cliques.EFFORT", chance.choice([0, 20, 10**6]))
    size, density = chance.randint(1, 6), chance.random()
    edges = [edge for edge in combinations(range(size), 2) if chance.random() < density]
    graph = {vertex: [b for a, b in edges if a == vertex] for vertex in range(size)}
    for colors in range(5):
        expected = colourings(size, edges, colors)
        assert csp.count(Colouring(graph, colors)) == expected
        assert bool(csp.solve(Colouring(graph, colors, break_symmetry=True))) == bool(expected)
    fewest = next(colors for colors in range(7) if colourings(size, edges, colors))
    assert csp.solve(Colouring(graph)).objective == fewest


@pytest.mark.parametrize("seed", range(10))
def test_breaking_symmetry_keeps_the_optimum(seed):
    graph = nx.gnp_random_graph(24, 0.4, seed=seed)
    fewest = csp.solve(Colouring(graph)).objective
    assert csp.solve(Colouring(graph, fewest))
    assert csp.solve(Colouring(graph, fewest - 1)).status == "unsat"


def test_a_networkx_graph_keeps_its_own_vertices():
    graph = nx.relabel_nodes(nx.mycielski_graph(4), {0: "hub", 1: (1, 2), 2: "3"})
    graph.add_node("alone")
    model = Colouring(graph)
    result = csp.solve(model)
    colour = result[model.colour]
    assert (result.objective, set(colour)) == (4, set(graph))
    assert all(colour[a] != colour[b] for a, b in graph.edges)


def test_other_kinds_of_graph():
    assert csp.solve(Colouring(nx.cycle_graph(5, nx.DiGraph))).objective == 3
    assert csp.count(Colouring([("a", "b"), ("b", "a")], 3)) == 6
    assert csp.solve(Colouring([])).objective == 0
    with pytest.raises(csp.ModelError, match="give a networkx graph"):
        Colouring(5)


def test_neighbours_in_one_string_are_letters_or_a_slip():
    assert csp.solve(Colouring({"A": "BC", "B": "C"})).objective == 3
    for graph in {"SA": "WA NT"}, {"SA": "WA"}, {1: 2}:
        with pytest.raises(csp.ModelError, match="as a list"):
            Colouring(graph)
