"""Every gallery model has a known answer: a published one, or one found here by brute force."""

import math
from itertools import combinations, groupby, pairwise, permutations, product
from runpy import run_path

import pytest

import cspkit as csp
from cspkit.loading import gallery

# A name, parameters, and the number of solutions.
COUNTS = [
    ("australia", {}, 18),
    ("australia", {"colors": 2}, 0),
    ("colouring", {"colors": 3}, 120),  # the Petersen graph's chromatic polynomial at 3
    ("crossword", {"grid": "__ __", "words": "ab cd ac bd"}, 2),
    ("crossword", {"grid": "__ __", "words": "ab ba"}, 0),
    ("cryptarithm", {"text": "two + two = four"}, 7),
    ("cryptarithm", {"text": "MONEY - MORE == SEND"}, 1),
    ("cryptarithm", {"text": "ABCD * 4 = DCBA"}, 1),
    ("futoshiki", {"puzzle": ". . .;;. . .;;. . ."}, 12),  # the Latin squares of order 3
    ("kakuro", {"puzzle": "# 3/ 4/; /4 . .; /3 . ."}, 1),
    ("kenken", {"cages": "aa bb", "targets": "a=2/ b=1-"}, 2),
    ("knights_tour", {"n": 4}, 0),
    ("knights_tour", {"n": 7}, 0),
    ("langford", {}, 52),
    ("langford", {"n": 5}, 0),
    ("magic_sequence", {"n": 4}, 2),
    ("magic_square", {"n": 3}, 8),
    ("nonogram", {"rows": [[1], [1], []], "columns": [[1], [1]]}, 2),
    ("party", {}, 32),  # Cat's 2, times Hal and Ivy's 2, times 6 without Eve and 2 with her
    ("queens", {}, 92),
    ("skyscrapers", {"top": 321, "bottom": "xxx", "left": "3xx", "right": "xxx"}, 1),
]

# Puzzles with one solution, and some of what they print.
UNIQUE = {
    "crossword": "T R E E S █ W\nE █ D █ O █ O\nR E G U L A R\nM █ E █ V █ D\nS █ S T E P S",
    "cryptarithm": "96233 + 62513 = 158746",
    "futoshiki": "3 4 1 5 2\n5 2 4 1 3\n2 1 3 4 5\n4 3 5 2 1\n1 5 2 3 4",
    "kakuro": "█ 7 2 █ 5 3 8\n█ 8 6 5 7 4 9\n█ █ 9 1 8 █ █\n█ █ █ 2 1 4 █\n█ 5 3 4 9 8 1",
    "kenken": "3 5 2 6 1 4\n5 3 6 1 4 2\n4 2 1 5 3 6\n6 1 4 2 5 3\n2 4 5 3 6 1\n1 6 3 4 2 5",
    "knaves": "A is a knight\nB is a knight\nC is a knave\nD is a knave",
    "logic_grid": "1. Petrel, with the blue sail, from Cork\n2. Curlew, with the red sail, from Ob",
    "magic_sequence": "6 2 1 0 0 0 1 0 0 0",
    "nonogram": "████████ ·██████████\n · · · ·██ · · · · ·\n████████████████████",
    "send_more": "9567 + 1085 = 10652",
    "skyscrapers": "4 5 3 1 2\n3 1 4 2 5\n1 4 2 5 3\n5 2 1 3 4\n2 3 5 4 1",
    "sudoku": "4 2 7 │ 1 9 5 │ 8 6 3\n3 1 5 │ 6 8 7 │ 2 9 4\n8 6 9 │ 3 4 2 │ 5 1 7",
    "zebra": "fox           horse         snails        dog           zebra",
}

OPTIMA = {
    "colouring": 3,
    "golomb": 25,
    "job_shop": 21,
    "knapsack": 400,
    "salesman": 273,
    "timetable": 18,
}


def source(name):
    return run_path(gallery()[name])


def test_every_model_has_a_known_answer():
    assert {*UNIQUE, *OPTIMA, *(name for name, _, _ in COUNTS)} == set(gallery())


@pytest.mark.parametrize("name", gallery())
def test_each_fits_a_page_and_runs_by_name(name, cli, tmp_path, monkeypatch):
    assert len(gallery()[name].read_text(encoding="utf-8").splitlines()) <= 60
    monkeypatch.chdir(tmp_path)
    done = cli("solve", name)
    assert done.returncode == 0
    assert (
        UNIQUE.get(name, f"objective = {OPTIMA[name]}" if name in OPTIMA else "\n") in done.stdout
    )


@pytest.mark.parametrize(("name", "parameters", "count"), [*COUNTS, *((n, {}, 1) for n in UNIQUE)])
def test_counts(name, parameters, count):
    assert csp.count(csp.load(name, **parameters)) == count


@pytest.mark.parametrize("name", OPTIMA)
def test_cpsat_proves_the_same_optimum(name):
    result = csp.solve(csp.load(name), backend="cpsat")
    assert (result.status, result.objective) == ("optimal", OPTIMA[name])


def test_the_knapsack_and_the_tour_by_brute_force():
    kit = list(source("knapsack")["KIT"].values())
    packs = (pack for size in range(len(kit) + 1) for pack in combinations(kit, size))
    light = (pack for pack in packs if sum(grams for grams, _ in pack) <= 6000)
    assert max(sum(use for _, use in pack) for pack in light) == OPTIMA["knapsack"]
    home, *others = source("salesman")["TOWNS"]
    trips = (pairwise([home, *order, home]) for order in permutations(others))
    assert min(sum(round(math.dist(*leg)) for leg in trip) for trip in trips) == OPTIMA["salesman"]


def test_the_timetable_keeps_its_rules():
    classes, slot = source("timetable")["CLASSES"], csp.solve(csp.load("timetable"))
    for when in range(6):
        sitting = {choice: [slot[exam] for exam in choice].count(when) for choice in classes}
        assert max(sitting.values()) <= 1
        assert sum(classes[choice] * exams for choice, exams in sitting.items()) <= 75
    twice = [n for choice, n in classes.items() if len({slot[exam] // 2 for exam in choice}) < 3]
    assert sum(twice) == OPTIMA["timetable"]


def test_the_job_shop_chart_shows_each_step_in_order(cli):
    lines = cli("solve", "job_shop").stdout.splitlines()[:-1]
    chart = {line[:7].strip(): line[7:] for line in lines}
    for letter, job in zip("ABCDE", source("job_shop")["JOBS"], strict=True):
        hours = product(range(OPTIMA["job_shop"]), chart)
        busy = [machine for hour, machine in hours if chart[machine][hour : hour + 1] == letter]
        assert [(machine, len(list(run))) for machine, run in groupby(busy)] == job


def test_the_knight_moves_as_a_knight(cli):
    rows = cli("solve", "knights_tour", "-p", "n=6").stdout.splitlines()
    square = {int(move): (r, c) for r, row in enumerate(rows) for c, move in enumerate(row.split())}
    assert all(math.dist(square[k], square[k % 36 + 1]) == math.sqrt(5) for k in range(1, 37))


def test_show_follows_the_parameters(cli):
    assert "2178 * 4 = 8712" in cli("solve", "cryptarithm", "-p", "text=ABCD * 4 = DCBA").stdout
    assert "oven   AA\n" in cli("solve", "job_shop", "-p", "jobs=[[('oven', 2)]]").stdout


def test_a_kenken_cage_needs_a_target():
    with pytest.raises(csp.InputError, match="b needs both a cage and a target"):
        csp.load("kenken", cages="aa bb", targets="a=2/")
