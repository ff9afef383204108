"""Clause learning and drawn boards, as the browser shows them on a projector."""

from itertools import combinations

import cspkit as csp
from cspkit import teach
from cspkit.puzzles import pencil
from tests.teach.player.driving import boxes, counters, press, texts, within

RIGHT = "ArrowRight"


def party(algorithm="learning"):
    return csp.trace(csp.load("party"), algorithm=algorithm, select="first")


def facts(page, style=""):
    """The first line of each fact that has this style, and where it is."""
    selector = f".fact:has(> .box{style}:first-child)"
    names = texts(page, f"{selector} > text:first-of-type")
    return dict(zip(names, boxes(page, f"{selector} > rect:first-child"), strict=True))


def arrows(page):
    """Each arrow as the facts that its two ends touch on the screen."""
    ends = page.locator(".implication").evaluate_all("""all => all.map(edge => {
        const at = (tag) => edge.querySelector(tag).points[0].matrixTransform(edge.getScreenCTM());
        const asBox = ({x, y}) => ({left: x, right: x, top: y, bottom: y});
        return [at("polyline"), at("polygon")].map(asBox);
    })""")
    places = facts(page)
    return {tuple(next(n for n in places if within(end, places[n])) for end in two) for two in ends}


def test_from_a_conflict_to_its_clause_the_jump_and_the_clause_firing(show, page):
    show(party())
    assert press(page, "l") == "A conflict at level 4: Fay = yes and Gus = yes cannot both hold"
    assert arrows(page) == {
        ("Dan = yes", "Eve = yes"),
        ("Eve = yes", "Fay = yes"),
        ("Eve = yes", "Gus = yes"),
        ("Bob = yes", "Gus = yes"),
        ("Fay = yes", "conflict"),
        ("Gus = yes", "conflict"),
    }
    assert {"Bob = yesdecision@2", "Gus = yesBob and Eve need Gus@4"} < set(texts(page, ".fact"))
    assert set(facts(page, ".focus")) == {"Fay = yes", "Gus = yes"}
    press(page, RIGHT)
    assert set(facts(page, ".focus")) == {"Bob = yes", "Eve = yes", "Fay = yes"}
    assert texts(page, ".nogood b") == ["Bob = yes", "Eve = yes", "Fay = yes"]
    assert press(page, RIGHT, RIGHT) == "Learn clause 1: Bob = no or Eve = no"
    (cut,) = boxes(page, ".line.cut")
    before = {name for name, box in facts(page).items() if box["right"] <= cut["right"]}
    assert before == {"Dan = yes", "Eve = yes", "Bob = yes"}
    assert "Eve = yesDan brings Eve@4UIP" in texts(page, ".fact")
    assert min(box["height"] for box in boxes(page, ".fact > text:first-of-type")) >= 28
    assert min(box["height"] for box in boxes(page, ".fact > text")) >= 18

    assert press(page, RIGHT) == "Jump back to level 2, which undoes Cat and Dan"
    assert page.is_hidden(".implications") and page.locator(".backjump").count() == 1
    assert texts(page, ".card:has(> .box.chosen) > text:first-of-type") == ["Ann", "Bob"]
    press(page, "l", "l", *[RIGHT] * 9)
    assert (press(page), texts(page, ".clauses .now")) == (
        "Eve = no: clause 1 fires",
        ["Bob = no or Eve = no"],
    )
    assert press(page, "Shift+L").startswith("A conflict at level 1")


def test_the_three_searches_side_by_side(show, page):
    show(party("backtracking").beside(party("backjumping"), party()))
    press(page, *["ArrowDown"] * 4)
    assert texts(page, ".note")[2] == "Learn clause 1: Bob = no or Eve = no"
    press(page, "l")
    assert boxes(page, ".analysing .implications")[0]["width"] > 900
    page.click("#end")
    assert counters(page)[::4] == ["96", "22", "19"]
    for pane, nodes in zip((1, 2, 3), (96, 22, 19), strict=True):  # each tree is whole, and in view
        (view,) = boxes(page, f".pane:nth-child({pane}) .scroller")
        drawn = boxes(page, f".pane:nth-child({pane}) .jump")
        assert sum(within(node, view) for node in drawn) == 1 + nodes
    page.click(".pane:nth-child(2) .history .mode")
    assert len({round(box["height"]) for box in boxes(page, ".picture")} - {0}) == 1
    press(page, "t")
    page.reload()
    assert page.is_hidden(".picture")


def test_backjumping_has_its_arrow_too(show, page):
    show(party("backjumping"))
    press(page, "d", *["ArrowDown"] * 11)
    while "jump back to Ann" not in press(page, RIGHT):
        assert page.locator(".backjump").count() == 0 and "solution" not in press(page)
    (arrow,), path = boxes(page, ".backjump"), boxes(page, ".jump:has(.strong)")
    ann, *_, gus = sorted(path, key=lambda node: node["top"])
    assert (
        ann["top"] < arrow["top"] < ann["bottom"] and gus["top"] < arrow["bottom"] < gus["bottom"]
    )


def test_a_long_graph_can_be_seen_whole_and_its_nogood_is_on_the_board(show, page):
    show(csp.trace(pencil.example("masyu"), algorithm="learning"))
    press(page, "l")
    (view,) = boxes(page, ".graph")
    assert not all(within(fact, view) for fact in boxes(page, ".fact"))
    press(page, "z")
    assert all(within(fact, view) for fact in boxes(page, ".fact"))
    assert len(boxes(page, ".picture .box.support")) == len(texts(page, ".nogood b")) == 4
    assert len(boxes(page, ".picture .box.broken")) == 1  # the line that has no value left


def test_in_larger_graphs_nothing_overlaps_and_words_stay_in_their_boxes(show, page):
    show(csp.trace(csp.load("queens", n=6), algorithm="learning"))
    for _ in range(3):
        press(page, "l")
        outlines = boxes(page, ".fact > rect:first-child")
        for a, b in combinations(outlines, 2):
            sides = ("left", "right"), ("top", "bottom")
            assert any(a[high] < b[low] or b[high] < a[low] for low, high in sides)
        for words in boxes(page, ".fact > text:not(.tag)"):
            assert any(within(words, outline) for outline in outlines) and words["height"] >= 13


def test_a_puzzle_fills_in_on_its_own_board_after_being_saved(show, page, tmp_path):
    csp.trace(pencil.read("1 2\n3 3", "slitherlink")).save(tmp_path / "saved.jsonl")
    show(teach.load_trace(tmp_path / "saved.jsonl"))
    pen = f".drawn path[stroke='{pencil.PEN}']"
    assert (texts(page, ".drawn text"), boxes(page, pen)) == (["3", "3", "r1", "c1", "c2"], [])
    while not press(page, RIGHT).startswith("r1c2 right = 1"):
        assert press(page) != "A solution"
    clue, (focus,) = boxes(page, ".drawn text")[1], boxes(page, ".picture .box.focus")
    (line,) = (each for each in boxes(page, pen) if within(each, focus))
    assert line["left"] > clue["right"] and line["top"] < clue["top"] < line["bottom"]


def test_pencil_marks_keep_clear_of_a_cages_clue(show, page):
    show(csp.trace(pencil.example("kenken"), max_events=1))
    clues, marks = boxes(page, ".drawn text"), boxes(page, ".pencil text")
    middles = (
        dict.fromkeys(["left", "right"], mark["x"] + mark["width"] / 2)
        | dict.fromkeys(["top", "bottom"], mark["y"] + mark["height"] / 2)
        for mark in marks
    )
    assert len(marks) == 125 and not any(within(at, clue) for at in middles for clue in clues)
