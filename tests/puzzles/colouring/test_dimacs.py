import re
import subprocess
import sys
from itertools import combinations

import pytest

import cspkit as csp
from cspkit.puzzles.colouring.dimacs import read

# A triangle, and a vertex on its own.
GRAPH = "c a triangle\np edge 4 3\ne 1 2\ne 2 3\ne 3 1\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.col").write_text(GRAPH)
    return tmp_path / "a.col"


def test_minimising_deciding_and_counting(cli, path):
    assert cli("solve", path).stdout.endswith("objective = 3\n")
    assert cli("solve", path, "-p", "colors=2").returncode == 1
    assert cli("solve", path, "-p", "colors=3").stdout.count("colour ") == 3
    assert cli("solve", path, "-p", "colors=4", "--count").stdout == f"{4 * 3 * 2 * 4}\n"
    for command, question in ("solve", "--count"), ("solve", "--all"), ("compare", "--count"):
        refused = cli(command, path, question)
        assert (refused.returncode, refused.stdout) == (2, "") and "-p colors=" in refused.stderr
    assert "colors must be a whole number" in cli("solve", path, "-p", "colors=red").stderr


def test_deciding_does_not_try_every_renaming_of_the_colours(cli, path):
    """Twelve vertices joined to one another and to all of a 5-cycle need 15 colours."""
    edges = [(a, b) for a, b in combinations(range(1, 18), 2) if a <= 12 or b - a in (1, 4)]
    path.write_text(f"p edge 17 {len(edges)}\n" + "".join(f"e {a} {b}\n" for a, b in edges))
    assert cli("solve", path, "-p", "colors=14", "--time-limit", 20).returncode == 1


@pytest.mark.parametrize(
    "text",
    [
        GRAPH.upper(),
        GRAPH.replace(" ", "\t").replace("\n", "\r\n\r\n"),
        GRAPH.replace("edge", "col") + "e 2 1\ne 3 2\ne 1 3\nn 4 1",
    ],
)
def test_ways_of_writing_one_graph(text):
    assert csp.count(read(text, "a.col", {"colors": 3}).model) == 18


def test_warnings():
    with pytest.warns(UserWarning, match="ignoring the loop at vertex 4"):
        looped = read(GRAPH.replace("4 3", "4 4") + "e 4 4", "a.col", {"colors": 3})
    assert csp.count(looped.model) == 18
    with pytest.warns(UserWarning, match="promises 9 edges and lists 3"):
        read(GRAPH.replace("4 3", "4 9"), "a.col", {})
    for weighted in GRAPH + "n 4 7", GRAPH.replace("e 1 2", "e 1 2 5"):
        with pytest.warns(UserWarning, match="has weights"):
            read(weighted, "a.col", {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no line `p edge"),
        ("e 1 2", "line 1: `p edge VERTICES EDGES` must come first"),
        (GRAPH + "e 0 1", "line 6: the edge 0 1 must join vertices from 1 to 4"),
        (GRAPH + "e 1", "line 6: expected"),
        (GRAPH + GRAPH, "line 7: has a second `p` line"),
        ("p cnf 3 2", "line 1: expected"),
        ("p edge 99999999999 0", "line 1: has more than 1,000,000 vertices"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(csp.InputError, match=re.escape(message)):
        read(text, "a.col", {})


def test_networkx_is_not_imported(path):
    program = "import sys, cspkit; cspkit.load(sys.argv[1]); print('networkx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True) == "False\n"


@pytest.mark.parametrize(
    ("name", "fewest"), [("myciel4", 5), ("queen6_6", 7), ("anna", 11), ("miles250", 8)]
)
def test_published_graphs(data, name, fewest):
    path = data / "graphs" / f"{name}.col"
    result = csp.solve(csp.load(path))
    assert (result.status, result.objective) == ("optimal", fewest)
    colour = [None, *result["colour"]]
    edges = re.findall(r"^e (\d+) (\d+)", path.read_text(), re.MULTILINE)
    assert all(colour[int(a)] != colour[int(b)] for a, b in edges)
