"""Pencil puzzles and graph constraints, traced on their own boards."""

import re

import networkx as nx
import pytest

import cspkit as csp
from cspkit.drawing.shapes import Box, Text
from cspkit.drawing.text import estimate
from cspkit.puzzles import pencil
from cspkit.teach.playback.layers import CELL, Layers, shapes_of
from cspkit.teach.playback.step_records import script_of
from cspkit.teach.slides.state_at_step import Moment

SLOW = {"hidato", "battleships", "yin_yang", "slitherlink", "yajilin", "country_road", "cave"}


def shown(trace):
    """The script, and the shapes of each layer that shows at its last step."""
    moment = Moment(script := script_of(trace._recordings[0]))
    moment.advance(len(script["steps"]))
    layers = script["board"]["layers"]
    return script, [s for when, s in layers if all(moment.remaining(x) == [v] for x, v in when)]


@pytest.mark.parametrize("genre", pencil.all_genres())
def test_each_genre_ends_on_its_solutions_picture(genre):
    """The slower ones start from half of their answer, to keep this quick."""
    puzzle = pencil.example(genre)
    (solution,) = puzzle.solve().solutions
    given = {x.name: solution.values[0][at] for at, x in puzzle.model().answer[0].items()}
    assume = dict([*given.items()][: len(given) * 2 // 3]) if genre in SLOW else {}
    trace = csp.trace(puzzle, assume=assume)
    script, layers = shown(trace)
    assert trace.status == "sat" and len(script["steps"]) < 500
    (wanted := Layers()).add(solution.picture().shapes)
    assert (
        layers[-3][1:] == wanted.layers[0][1]
    )  # over a blank; the rows' and columns' names follow


def test_a_users_own_genre_in_its_rules_words():
    @pencil.genre(clues=pencil.Numbers(), answer=pencil.Shading(name="mine"))
    def mines(model, grid, mine):
        model.rule("a clue has no mine", [mine[cell] == 0 for cell in grid.clues])
        model.clue_rule("a number counts the mines", lambda cell: mine.sum(grid.touching(cell)))

    assert csp.trace(pencil.read("1 3\n1 - 1", mines)).text().splitlines()[1:] == [
        "mine r1c1 = 0: a clue has no mine",
        "mine r1c3 = 0: a clue has no mine",
        "mine r1c2 = 1: a number counts the mines (r1c1)",
        "A solution",
        "Stopped at the first solution (0 nodes)",
    ]


def test_a_path_is_drawn_where_its_nodes_are():
    model = csp.Model()
    used = {edge: model.bool(f"used{edge}") for edge in nx.grid_2d_graph(2, 3).edges}
    model.add(csp.Path(used, (0, 0), (1, 2)))
    trace = csp.trace(model)
    pens = (s for layer in shown(trace)[1] for s in shapes_of(layer) if s[1] == "#1558c0")
    drawn = {tuple((y // CELL, x // CELL) for x, y in shape.runs[0]) for shape in pens}
    assert drawn == {edge for edge, x in used.items() if trace.events[-1].assignment[x]} != set()
    assert "Path(…)" in trace.text()


def test_nodes_with_no_place_have_their_names_and_do_not_overlap():
    model, graph = csp.Model(), nx.relabel_nodes(nx.cycle_graph(5), dict(enumerate("ABCDE")))
    model.add(csp.Connected({node: model.bool(node) for node in graph}, graph))
    names = [s for layer in shown(csp.trace(model))[1] for s in shapes_of(layer) if type(s) is Text]
    assert [each.text for each in names] == list("ABCDE")
    assert all(abs(a.x - b.x) + abs(a.y - b.y) > CELL for a in names for b in names if a is not b)


def test_a_long_name_widens_its_node():
    model, graph = csp.Model(), nx.path_graph(["Ely", "Birmingham"])
    model.add(csp.Connected({node: model.bool(node) for node in graph}, graph))
    shapes = [s for layer in shown(csp.trace(model))[1] for s in shapes_of(layer)]
    short, long = (each for each in shapes if type(each) is Text)
    widest = max((each for each in shapes if type(each) is Box), key=lambda box: box.wide)
    assert short.size == long.size and widest.wide > long.size * estimate(long.text)
    assert widest.x + widest.wide / 2 == pytest.approx(long.x, abs=0.2)


def test_a_helper_is_pointed_out_at_the_cells_in_its_name():
    script, _ = shown(csp.trace(pencil.read("2 3\n2 - 4\n- - -", "shikaku")))
    spots = {script["variables"][x]["name"]: box for x, *box in script["board"]["spots"]}
    assert [round(each / CELL) for each in spots["rectangle r1c2–r2c3"]] == [1, 0, 2, 2]


def test_guesses_are_marks_on_the_board():
    script, _ = shown(csp.trace(pencil.read("3 3\n1 - -\n- - -\n- - 9", "hidato")))
    guessed = {each["node"][0] for each in script["records"] if "node" in each}
    assert guessed and all(re.fullmatch(r"r\dc\d", name) for name in guessed)
