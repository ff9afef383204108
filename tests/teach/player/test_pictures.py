"""What the boards, the graph and the matrix say in the player."""

from itertools import product
from random import Random

import pytest

import cspkit as csp
from tests.classroom import australia
from tests.teach.player.driving import boxes, counters, press, texts


def rows(page, state):
    return "".join(texts(page, f".option.{state} > text.right"))


def test_a_cover_is_named_and_marked(page, show, five_items):
    show(five_items)
    for key, words in ("s", "A cover"), ("End", "The only cover"):
        assert press(page, key) == f"{words}: options A, C and F"
        assert (rows(page, "found"), rows(page, "chosen")) == ("ACF", "")
        assert len({one["left"] for one in boxes(page, ".option.found .solid.solved")}) == 5


def test_a_struck_row_stays_out_until_the_search_turns_back(page, show, five_items):
    show(five_items)
    seen = {name: [] for name in "ABCDEF"}
    while not press(page, "ArrowRight").startswith("A cover"):
        states = page.locator(".option").evaluate_all("all => all.map(row => row.classList[1])")
        for history, state in zip(seen.values(), states, strict=True):
            history += [state] * (history[-1:] != [state])
    assert seen["E"] == seen["D"] == ["live", "struck", "gone"]
    assert seen["B"] == ["offered", "gone"]
    assert seen["A"] == ["offered", "chosen"]


def test_a_large_matrix_shows_its_cover_whole(page, show):
    dominoes = [[n, n + gap] for n in range(32) for gap in (1, 2) if n + gap < 32]
    show(csp.trace(csp.ExactCover(dominoes), all_solutions=False))
    press(page, "End")
    assert len({one["left"] for one in boxes(page, ".option.found .solid.solved")}) == 32


def test_a_sudoku_that_inference_solves_says_so(page, show):
    answer = "".join(map(str, csp.solve(csp.load("sudoku"))["grid"].flat))
    show(trace := csp.trace(csp.load("sudoku", puzzle="." * 9 + answer[9:]), algorithm="propagate"))
    assert trace.status == "sat" and "solution" not in page.text_content(".counters")
    assert press(page, "End").startswith("A solution: r1c1 = 4")
    assert page.text_content(".note") == "Solved by inference alone, with no search"
    assert counters(page)[-1] == "1"
    assert "".join(texts(page, ".picture text:not(.row, .column)")) == answer


def test_a_sudoku_has_one_numbering_and_tries_no_given(page, show):
    show(trace := csp.trace(csp.load("sudoku"), inference="fc"))
    assert press(page, "ArrowRight") == "7 leaves r1c1: r1c3 = 7 rules it out"
    assert page.text_content(".note") == "Constraint: row 1: r1c1 != r1c3"
    assert texts(page, "text.row") == texts(page, "text.column") == list("123456789")
    (cell,), label = boxes(page, ".picture .box.focus"), boxes(page, "text.row")[0]
    assert cell["top"] < label["top"] < cell["bottom"]
    press(page, "End")
    assert counters(page)[0] == str(trace.stats.nodes - 29)
    assert "r1c1" in texts(page, ".history text") and "r1c3" not in texts(page, ".history text")


def test_a_crossword_shows_a_clash_and_where_its_slots_are(page, show):
    show(csp.trace(csp.load("crossword"), inference="none", max_events=20))
    assert "DOMAINS and 0,0 down = ARITY break" in press(page, *["ArrowRight"] * 11)
    assert texts(page, ".letter.leaving") == ["D/I"]
    assert texts(page, "text.row") == list("01234") and len(texts(page, "text.column")) == 7


def test_every_word_that_leaves_is_struck(page, show):
    show(csp.trace(csp.load("crossword")))
    assert press(page, *["ArrowRight"] * 3).startswith("CHECK, DEPTH, GRAPH and STACK leave")
    assert texts(page, ".struck") == ["CHECK", "DEPTH", "GRAPH", "STACK"]


@pytest.mark.parametrize(
    ("names", "numbers", "listed"),
    [(("4 across", "5 down"), ["4", "5"], "5 down"), (("top", "side"), ["1", "2"], "2↓ side")],
)
def test_other_slots_are_numbered_in_their_first_squares(page, show, names, numbers, listed):
    model = csp.Model()
    one, other = (model.var(name, ["CAT", "TOE", "EAR", "RUT"]) for name in names)
    model.add(csp.Predicate(lambda a, b: a[2] == b[0], one, other))
    show(csp.trace(model))
    press(page, "End")
    assert texts(page, "text.number") == numbers and listed in texts(page, ".picture text")


def regions(seed):
    """A map of 25 regions, declared in no order, with six neighbours each inland."""
    model, places = csp.Model(), list(product(range(5), repeat=2))
    Random(seed).shuffle(places)
    colours = ["red", "green", "blue", "yellow"]
    at = {p: model.var("Region"[: 1 + n % 6] + chr(97 + n), colours) for n, p in enumerate(places)}
    for (row, column), (down, across) in product(places, [(0, 1), (1, 0), (1, 1)]):
        if (neighbour := (row + down, column + across)) in at:
            model.add(at[row, column] != at[neighbour])
    return model


EDGES_UNDER_CARDS = """() => {
  const cards = [...document.querySelectorAll(".card > rect:first-child")];
  return [...document.querySelectorAll(".edge")].filter((edge) => {
    const along = (_, k) => edge.getPointAtLength((edge.getTotalLength() * k) / 60);
    const points = Array.from({ length: 61 }, along);
    return cards.filter((card) => points.some((point) => card.isPointInFill(point))).length != 2;
  }).length;
}"""


@pytest.mark.parametrize(("name", "width"), [("map", 1280), ("map", 390), ("zebra", 1280)])
def test_an_edge_touches_only_its_own_two_cards(page, show, name, width):
    show(csp.trace(regions(width) if name == "map" else csp.load(name), max_events=5), width)
    press(page, "ArrowRight")
    assert page.locator(".edge").count() >= 56 and page.evaluate(EDGES_UNDER_CARDS) == 0


def test_australia_is_the_right_way_up(page, show):
    show(csp.trace(australia()))
    at = dict(zip(texts(page, ".card > text:first-of-type"), boxes(page, ".card"), strict=True))
    assert at["NT"]["top"] < at["SA"]["top"] < at["T"]["top"] and at["Q"]["top"] < at["V"]["top"]
    assert at["WA"]["left"] < at["SA"]["left"] < at["NSW"]["left"]


def test_courses_named_like_squares_are_a_graph(page, show):
    model = csp.Model()
    for subject, count in {"C": 9, "M": 8, "P": 8}.items():
        courses = [model.var(f"{subject}{n + 1}", range(3)) for n in range(count)]
        model.add(course != courses[0] for course in courses[1:])
    show(csp.trace(model))
    press(page, "ArrowRight")
    assert texts(page, "nav button") == ["Constraint graph"] and len(boxes(page, ".card")) == 25


def test_min_conflicts_shows_the_chosen_row_and_its_conflicts(page, show):
    show(trace := csp.trace(csp.load("queens"), algorithm="min-conflicts", seed=1))
    column = {x.id: value for x, value in trace.events[0].assignment.items()}
    press(page, "ArrowRight")
    for move in trace.events[1:7]:
        press(page, "ArrowRight")
        ((x, column[x.id]),) = move.changes.items()
        others = [(row, at) for row, at in column.items() if row != x.id]
        attacks = [sum(abs(c - at) in (0, abs(x.id - row)) for row, at in others) for c in range(8)]
        assert texts(page, ".score") == list(map(str, attacks))
        (row,), queen = boxes(page, ".picture .box.focus"), boxes(page, ".queen")[x.id]
        assert row["top"] < queen["top"] < row["bottom"]


def test_the_removals_of_a_constraints_own_prune_are_drawn(page, show):
    class Palindrome(csp.GlobalConstraint):
        def holds(self, values):
            return list(values) == list(values)[::-1]

        def prune(self, domains):
            return [set(a) & set(b) for a, b in zip(domains, domains[::-1], strict=True)]

    model = csp.Model()
    model.add(Palindrome(model.array("word", 3, "abc")))
    show(csp.trace(model))
    sentence = press(page, "d", "ArrowDown", "ArrowRight")
    assert sentence == "b and c leave word[2]: Palindrome.prune rules them out"
    assert texts(page, ".card text.leaving") == ["b", "c"]
