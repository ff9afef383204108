"""Every genre's model: on its example, on published puzzles, and against brute force."""

import json
import random
from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import pytest

import cspkit as csp
from cspkit.model.model import freeze
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Puzzle
from tools import pencil_gallery

GENRES = pencil.all_genres()


def count(name, grid, lemmas=True):
    model = GENRES[name].model(grid)
    kept = [rule for rule in model.constraints if lemmas or not getattr(rule, "is_lemma", False)]
    return csp.count(replace(freeze(model), constraints=tuple(kept)), on=model.answer)


@pytest.mark.parametrize("name", GENRES)
def test_the_example_has_one_solution_on_two_backends(name):
    puzzle = pencil.example(name)
    ours, theirs = puzzle.solve(), puzzle.solve(backend="cpsat")
    assert (ours.status, ours.unique, theirs.unique) == ("sat", True, True)
    assert ours.solutions == theirs.solutions
    assert puzzle.check(ours.solutions[0])
    assert pencil.read("\n".join(puzzle.rows), name) == puzzle


@pytest.mark.parametrize("name", GENRES)
def test_published_puzzles(name, data):
    lines = (data / "pencil" / f"{name}.jsonl").read_text().splitlines()
    for record in map(json.loads, lines[0:8:3]):
        puzzle = pencil.read("\n".join(record["problem"]), name)
        assert puzzle.check("\n".join(record["solution"]))
        outcome = puzzle.solve()
        assert outcome.unique or not record["unique"]
        if outcome.unique and name not in ("akari", "shikaku"):  # their labels are free
            assert outcome.solutions[0].rows[1:] == record["solution"][1:]


@pytest.mark.parametrize(
    ("name", "grid", "solutions"),
    [
        ("slitherlink", Grid(3, 3), 213),  # OEIS A140517
        ("masyu", Grid(4, 4), 213),
        ("cave", Grid(3, 3), 213 + 1),  # a cave is the inside of a loop, or is empty
        ("simple_loop", Grid(4, 6), 37),  # A006864
        ("fillomino", Grid(2, 2), 5),  # one region, or three cells and one
        ("futoshiki", Grid(4, 4), 576),  # A002860
        ("hidato", Grid(3, 3), 784),  # A158651
        ("akari", Grid(4, 4), 24),  # as rooks
        ("akari", Grid(1, 1), 1),
        ("nurikabe", Grid(1, 1), 1),
        ("masyu", Grid(1, 1), 0),
        ("hashi", Grid(2, 2, dict.fromkeys(Grid(2, 2).cells, "?")), 2**4 + 4 * 2**3),
        ("battleships", Grid(3, 3, header=(1, 0, 1)), 4 * 3),
    ],
)
def test_known_counts(name, grid, solutions):
    assert count(name, grid) == solutions


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("cave", Grid(3, 4)),
        ("yin_yang", Grid(4, 4)),
        ("yin_yang", Grid(1, 4)),
        ("battleships", Grid(4, 4, header=(2, 1))),
        ("kakuro", Grid(2, 4, {(0, 0): ",8", (1, 0): ",23"})),
    ],
)
def test_lemmas_lose_no_solution(name, grid):
    assert count(name, grid) == count(name, grid, lemmas=False) > 0


def scattered(seed, rows, columns, clues):
    cells = random.Random(seed).sample(Grid(rows, columns).cells, len(clues))
    return Grid(rows, columns, dict(zip(cells, clues, strict=True)))


@pytest.mark.parametrize("clues", [(3, 2), (1, "?"), (5,), (3, 1)])
def test_nurikabe_by_brute_force(clues):
    graph, found = nx.grid_2d_graph(3, 3), 0
    for seed in range(4):
        grid, expected = scattered(seed, 3, 3, clues), 0
        free = set(graph) - set(grid.clues)
        for sea in (set(x) for size in range(9) for x in combinations(free, size)):
            islands = nx.connected_components(graph.subgraph(set(graph) - sea))
            expected += (
                nx.number_connected_components(graph.subgraph(sea)) <= 1
                and not any(set(block) <= sea for block in grid.blocks)
                and all(
                    [grid.clues[c] for c in x if c in grid.clues] in ([len(x)], ["?"])
                    for x in islands
                )
            )
        assert count("nurikabe", grid) == expected
        found += expected
    assert found


def test_numberlinks_shortlist_decides_as_brute_force_does():
    graph, met = nx.grid_2d_graph(3, 4), set()
    for seed in range(60):
        grid = scattered(seed, 3, 4, [1, 1, 2, 2, 3, 3][: 4 + seed % 2 * 2])
        ends = list(grid.clues)
        routes = [
            list(nx.all_simple_paths(graph.subgraph(set(graph) - set(ends) | {u, v}), u, v))
            for u, v in zip(ends[::2], ends[1::2], strict=True)
        ]
        ways = sum(len(set().union(*paths)) == sum(map(len, paths)) for paths in product(*routes))
        assert len(Puzzle(GENRES["numberlink"], grid).solve().solutions) == min(ways, 2)
        met.add(min(ways, 2))
    assert met == {0, 1, 2}


def test_tents_need_a_pairing_and_not_only_a_tree_beside_each():
    puzzle = pencil.read("1 7\n- - - - - - -\n-\n- x - - x - x", "tents")
    verdict = puzzle.check("o x o - x o x")
    assert [fault.rule for fault in verdict.faults] == [
        "tents and trees are in pairs, side by side"
    ]
    assert puzzle.check("o x - o x o x")


def test_two_solutions_and_where_they_differ():
    outcome = pencil.read("3 3\n1 2 3\n0 0 0\n0 0 0", "futoshiki").solve()
    assert (outcome.status, outcome.unique, len(outcome.solutions)) == ("sat", False, 2)
    assert outcome.differences == Grid(3, 3).cells[3:]
    assert str(outcome).count("[") == 6


def test_a_search_cut_short_decides_nothing():
    outcome = pencil.example("slitherlink").solve(time_limit=0)
    assert (outcome.status, outcome.unique, outcome.solutions) == ("unknown", None, [])


@pytest.mark.parametrize("name", GENRES)
def test_pictures(name, tmp_path):
    puzzle = pencil.example(name)
    outcome = puzzle.solve()
    assert str(outcome) != str(puzzle)
    assert len(outcome._repr_svg_()) > len(puzzle._repr_svg_())
    outcome.save(tmp_path / "solved.pdf")
    assert (tmp_path / "solved.pdf").read_bytes().startswith(b"%PDF")


def test_what_the_clues_mean_is_kept_for_setters():
    puzzle = pencil.example("slitherlink")
    model = puzzle.model()
    solution = csp.solve(model)
    assert {x: solution[model.meanings["clues"](x)] for x in puzzle.grid.clues} == puzzle.grid.clues
    assert list(puzzle.genre.clues.choices(puzzle.grid)) == [0, 1, 2, 3, 4]


def test_the_gallery_page_is_up_to_date():
    page = pencil_gallery.DOCS / "pencil-gallery.md"
    assert page.read_text(encoding="utf-8") == pencil_gallery.page()
