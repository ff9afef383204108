"""The propagators on graphs: counts, explanations, and what each infers without search."""

import networkx as nx
import pytest

import cspkit as csp
from cspkit.backends.native import checking
from tests.engine import networks
from tests.model.test_graphs import on_grid


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", networks.KINDS)
def test_small_graphs_against_brute_force(kind, seed, monkeypatch):
    monkeypatch.setattr(checking, "KNOWN", 10**4)  # so every explanation meets every solution
    model, xs = networks.network(f"{kind} {seed}", kind, scale=7)
    expected = networks.by_brute_force(model, xs)
    for learning in (False, "check"):
        assert csp.count(model, backend="native", learning=learning) == expected


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", networks.KINDS)
def test_explanations_on_larger_graphs(kind, seed):
    model, xs = networks.network(f"{kind} {seed}", kind, scale=24)
    plain, learning = (csp.Solver(model, backend="native", learning=x) for x in (False, "check"))
    assert learning.solve().objective == plain.solve().objective
    assert learning.count(xs[::6]) == plain.count(xs[::6])


@pytest.mark.parametrize("kind", networks.KINDS)
def test_walks_that_are_put_off_let_no_wrong_solution_through(kind):
    model, given = networks.half_solved(kind, kind, hidden=12)
    counts = {csp.count(model, assume=given, backend="native", learning=x) for x in (False, True)}
    assert len(counts) == 1
    assert min(counts) > 0


@pytest.mark.parametrize("learning", [False, True])
@pytest.mark.parametrize(
    ("rule", "shape", "count"),
    [
        (csp.Loop, (5, 5), 9349),  # OEIS A140517
        (lambda used: csp.Path(used, (0, 0), (4, 4)), (5, 5), 8512),  # A007764
        (csp.SpanningTree, (3, 4), 2415),  # A006238
        (lambda inside: csp.Regions(inside, 4), (4, 4), 117),  # A172477
    ],
)
def test_counts_on_grids(rule, shape, count, learning):
    assert csp.count(on_grid(rule, *shape), backend="native", learning=learning) == count


def inferred(rule, graph, given):
    """The edges that propagation alone decides."""
    model = csp.Model()
    used = {edge: model.var(f"used{edge}", [0, 1]) for edge in graph}
    model.add(rule(used))
    left = csp.propagate(model, assume={used[edge]: value for edge, value in given.items()}).domains
    return {e: min(left[x]) for e, x in used.items() if len(left[x]) == 1 and e not in given}


def test_an_articulation_point_joins_the_true_cells_and_the_unreachable_are_false():
    model = csp.Model()
    cell = model.array("cell", (1, 5), [0, 1])
    model.add(csp.Connected(cell))
    left = csp.propagate(model, assume={cell[0, 0]: 1, cell[0, 2]: 1, cell[0, 3]: 0}).domains
    assert (list(left[cell[0, 1]]), list(left[cell[0, 4]])) == ([1], [0])


def test_a_piece_of_few_cells_does_not_reach_far():
    """The two cells are near each other, but the ways round the wall between them are long."""
    model = csp.Model()
    cell = model.array("cell", (5, 5), [0, 1])
    model.add(csp.Connected(cell), cell.sum() <= 6)
    given = {cell[2, 1]: 1, cell[2, 3]: 1, cell[1, 2]: 0, cell[2, 2]: 0, cell[3, 2]: 0}
    result = csp.solve(model, assume=given, backend="native")
    assert (result.status, result.stats.nodes) == ("unsat", 0)


def test_a_loop_does_not_pass_an_articulation_point():
    near, far = nx.complete_graph(4).edges, nx.complete_graph(range(3, 7)).edges
    assert inferred(csp.Loop, [*near, *far], {(0, 1): 1}) == dict.fromkeys(far, 0)


def test_a_loop_that_crosses_a_cut_comes_back():
    halves = [*nx.complete_graph(4).edges, *nx.complete_graph(range(4, 8)).edges]
    assert inferred(csp.Loop, [*halves, (0, 4), (1, 5)], {(0, 4): 1}) == {(1, 5): 1}


def test_a_tree_has_every_bridge_and_no_cycle():
    edges = [*nx.complete_graph(5).edges, (4, 5)]
    assert inferred(csp.SpanningTree, edges, {(0, 1): 1, (1, 2): 1}) == {(0, 2): 0, (4, 5): 1}


def test_a_region_grows_by_its_only_way_and_stops_when_it_is_full():
    edges = nx.path_graph(6).edges
    found = inferred(lambda used: csp.Regions(used, {0: 3}), edges, {})
    assert found == {(0, 1): 1, (1, 2): 1, (2, 3): 0}
