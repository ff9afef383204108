import json
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest

import cspkit as csp


def colouring(graph):
    model = csp.Model()
    colour = {node: model.var(str(node), range(3)) for node in graph}
    model.add(colour[a] != colour[b] for a, b in graph.edges)
    return model


def test_australia():
    found = csp.structure(csp.load("australia"))
    assert found.components == [["WA", "NT", "SA", "Q", "NSW", "V"], ["T"]]
    assert (found.graph.degree["SA"], found.treewidth, found.is_forest) == (5, 2, False)


@pytest.mark.parametrize(
    ("graph", "width"),
    [
        (nx.empty_graph(0), 0),
        (nx.empty_graph(3), 0),
        (nx.balanced_tree(3, 7), 1),
        (nx.cycle_graph(3000), 2),
        (nx.wheel_graph(30), 3),
        (nx.grid_2d_graph(4, 9), 4),
        (nx.disjoint_union(nx.path_graph(9), nx.complete_graph(6)), 5),
    ],
)
def test_known_widths(graph, width):
    found = csp.structure(colouring(graph))
    assert (found.treewidth, found.is_forest) == (width, width < 2)


def test_a_wide_constraint_is_a_clique_up_to_a_limit():
    assert csp.structure(csp.load("queens")).graph.number_of_edges() == 28
    for size in (3000, 10**7):
        with pytest.raises(csp.Unsupported):
            csp.structure(csp.load("queens", n=size))


def test_names_stay_text_in_the_picture():
    names = ["<b>&", '"$x$"']
    picture = ElementTree.fromstring(csp.structure(colouring(nx.path_graph(names))).svg())
    assert [each.text for each in picture.findall("{*}text")] == names


def test_the_command(cli, tmp_path):
    assert json.loads(cli("explain", "australia", "--structure", "--json").stdout)["treewidth"] == 2
    assert cli("explain", "australia", "--structure", "-o", tmp_path / "a.svg").returncode == 0
    assert len(ElementTree.parse(tmp_path / "a.svg").findall("{*}path")) == 9


@pytest.mark.parametrize("name", ["zebra", "australia", "queens", "sudoku"])
def test_no_node_of_the_picture_hides_another(name):
    nodes = ElementTree.fromstring(csp.structure(csp.load(name)).svg()).findall("{*}rect")
    boxes = [[float(node.get(key)) for key in ("x", "y", "width", "height")] for node in nodes]
    for (x, y, wide, high), (left, top, width, height) in combinations(boxes, 2):
        assert x + wide <= left or left + width <= x or y + high <= top or top + height <= y
