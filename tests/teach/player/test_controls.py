"""The player, driven in a real browser: its keys, its races and its frame."""

import pytest

import cspkit as csp
from tests.classroom import australia, queens_by_pairs
from tests.teach.player.driving import boxes, counters, press, texts, within

MARKUP = "</script><img src=x onerror=window.ran=1><b>$x&amp;"


def test_stepping_shows_each_event_with_its_domains_and_queue(page, show):
    trace = csp.trace(australia(), assume={"WA": "red", "Q": "green"})
    show(trace)
    seen = []
    for event in trace.events:
        assert press(page, "ArrowRight") == str(event)
        if event.kind == "revise":
            arcs = [str(arc) for arc in (event.arc, *event.upcoming)]
            assert page.locator(".queue li").all_text_contents() == arcs
            assert page.locator(".card text.leaving").all_text_contents() == list(event.removed)
        seen.append(page.inner_html("main"))
    assert page.text_content(".note") == "Finished: there is no solution"
    for before in reversed(seen[:-1]):
        press(page, "ArrowLeft")
        assert page.inner_html("main") == before


def test_the_tree_the_scrubber_and_the_keys(page, show):
    show(csp.trace(queens_by_pairs(4), inference="fc", select="first", all_solutions=True))
    assert press(page, "s") == "A solution: q[0] = 1, q[1] = 3, q[2] = 0 and q[3] = 2"
    assert page.locator(".queen").count() == 4
    assert press(page, "u", "u") == "Try q[1] = 3"
    assert press(page, "Home", "ArrowDown") == "Try q[0] = 0"
    assert press(page, "o") == "Try q[0] = 1"
    page.click(".jump[data-at='2']")
    assert press(page) == "Try q[0] = 0" and page.locator(".queen").count() == 1
    page.fill("#scrub", page.get_attribute("#scrub", "max"))
    assert counters(page) == ["16", "76", "4", "2"]
    press(page, "Home", *"++++", "Space")
    page.wait_for_function("document.querySelector('.note').textContent.startsWith('Finished')")
    assert page.get_attribute("#play", "aria-pressed") == "false"


def test_two_settings_keep_step(page, show):
    slow, quick = (
        csp.trace(queens_by_pairs(4), inference=inference, select="first", all_solutions=True)
        for inference in ("none", "fc")
    )
    show(slow.beside(quick))
    press(page, *["ArrowRight"] * 5)
    assert counters(page)[::4] == ["5", "5"]
    press(page, "End")
    assert counters(page)[::4] == ["60", "16"]


def marked_up():
    model = csp.Model()
    a, b, c = (model.var(MARKUP + end, [MARKUP, "<i>"]) for end in "abc")
    model.add(a != b, csp.Predicate(lambda *values: True, a, b, c), name=MARKUP)
    return model


@pytest.mark.parametrize("cover", [False, True])
def test_markup_stays_text(page, show, cover):
    model = csp.ExactCover({MARKUP: [MARKUP, "<i>"]}) if cover else marked_up()
    show(csp.trace(model, title=MARKUP))
    for key in ["ArrowRight"] * 8 + ["v", "ArrowDown", "s"]:
        sentence = press(page, key)
        assert page.locator("img, b, main i").count() == 0
    assert MARKUP in sentence and page.title() == page.text_content("h1") == MARKUP
    assert page.evaluate("window.ran") is None


def test_in_a_notebook(page):
    page.set_content(csp.trace(marked_up())._repr_html_())
    player = page.frame_locator("iframe")
    player.locator("#end").click()
    assert MARKUP in player.locator(".sentence").text_content()
    assert page.locator("img, b").count() == 0


def nothing_left():
    model = csp.Model()
    model.var("x", [])
    return model


VIEWS = {
    "sudoku": lambda: csp.trace(csp.load("sudoku"), inference="fc"),
    "crossword": lambda: csp.trace(csp.load("crossword")),
    "sum": lambda: csp.trace(csp.load("send_more")),
    "links": lambda: csp.trace(csp.ExactCover(["ab", "c", "a", "bc"], secondary="z")),
    "frontier": lambda: csp.trace(queens_by_pairs(5), algorithm="breadth-first"),
    "conflicts": lambda: csp.trace(queens_by_pairs(8), algorithm="min-conflicts"),
    "swaps": lambda: csp.trace(csp.load("queens", n=20), backend="local"),
    "cutset": lambda: csp.trace(australia(), algorithm="cutset"),
    "jumps": lambda: csp.trace(queens_by_pairs(6), algorithm="backjumping", inference="none"),
    "no variables": lambda: csp.trace(csp.Model()),
    "no values": lambda: csp.trace(nothing_left()),
    "no items": lambda: csp.trace(csp.ExactCover([])),
    "no events": lambda: csp.trace(australia(), time_limit=0),
}


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_draws_from_start_to_end(page, show, name):
    show(trace := VIEWS[name]())
    press(page, *"13v57", "v", "End")
    assert page.text_content(".note") == trace.ending


def test_a_trace_at_the_cap_says_so_and_draws_little(page, show):
    show(csp.trace(queens_by_pairs(10), inference="none", select="first", all_solutions=True))
    assert page.text_content(".cut") == "Cut short: the cap of 100,000 events was reached"
    for key in ("End", "5", "1"):
        press(page, key)
        assert 0 < page.locator(".history .jump").count() < 300


def test_three_runs_have_room_for_their_sentences(page, show):
    first, *rest = (csp.trace(queens_by_pairs(6), inference=each) for each in ("none", "fc", "ac3"))
    show(first.beside(*rest))
    press(page, "End")
    fits = "captions => captions.map(each => each.scrollHeight <= each.clientHeight)"
    assert page.locator(".caption").evaluate_all(fits) == [True] * 3


def race(n, **keywords):
    model = csp.load("queens", n=n)
    slow, quick = (csp.trace(model, inference=each, **keywords) for each in ("none", "fc"))
    return slow.beside(quick)


def test_each_node_of_a_race_shows_its_result(page, show):
    show(race(6))
    plain, checking = (page.locator(".picture").nth(run) for run in (0, 1))
    press(page, "ArrowRight")
    assert checking.locator("line.leaving").count() == 2 * 10  # a cross on each square attacked
    press(page, "ArrowRight")
    assert texts(page, ".sentence")[0] == "Try q[1] = 0 ⇒ q[0] = 0 and q[1] = 0 break “columns”"
    assert plain.locator("line.broken").count() == 1
    assert plain.locator(".queen").count() == checking.locator(".queen").count() == 2
    press(page, "ArrowRight", "ArrowRight")
    assert texts(page, ".sentence")[1] == "Try q[3] = 1 ⇒ q[5] has no values left: a dead end"
    assert checking.locator(".box.broken").count() == 1


def test_every_dead_end_is_drawn(page, show):
    show(race(4))
    drawn = 0
    while not press(page, "ArrowRight").startswith("A solution"):
        drawn += page.locator(".pane:first-child .picture line.broken").count() > 0
    assert counters(page)[2] == str(drawn) == "18"


def test_a_race_stays_at_one_node_whatever_counts_as_a_step(page, show):
    show(race(5, all_solutions=True))
    press(page, *["ArrowRight"] * 10)
    pictures = page.inner_html("main")
    for _ in range(3):
        press(page, "d")
        assert counters(page)[::4] == ["10", "10"]
    assert page.inner_html("main") == pictures
    press(page, "d")
    for key in ["ArrowRight"] * 12 + ["ArrowDown", "ArrowUp", "1", "o"]:
        press(page, key)
        assert counters(page)[0] == counters(page)[4]


def test_s_stops_at_the_solutions_of_every_run(page, show):
    show(race(4, all_solutions=True))
    found = []
    for _ in range(4):
        press(page, "s")
        found.append((*counters(page)[::4], page.locator(".caption.good").count()))
    # The quicker run ends at node 16, and then shows its last solution.
    assert found == [("8", "8", 1), ("12", "12", 1), ("26", "16", 2), ("38", "16", 2)]


def test_keys_after_a_menu_or_a_button_and_a_reload(page, show):
    show(csp.trace(queens_by_pairs(4), inference="fc", select="first"))
    page.focus("#detail")
    assert press(page, "c", "ArrowDown") == "Try q[0] = 0"  # c picks "Changes"
    assert page.input_value("#detail") == "Changes"
    page.click("#forward")
    sentence = press(page, "Space", "v")
    assert page.text_content("#position").startswith("4 /")
    assert page.get_attribute("#play", "aria-pressed") == "false"
    page.reload()
    assert press(page) == sentence and page.input_value("#detail") == "Changes"
    assert page.locator(".card").count() == 4


def test_a_queue_that_stops_says_what_was_waiting(page, show):
    show(csp.trace(australia(), algorithm="propagate", assume={"WA": "red", "Q": "green"}))
    press(page, "End")
    assert page.text_content(".queue h2") == "Stopped with 4 arcs waiting"
    assert texts(page, ".queue li") == ["WA → SA", "NT → SA", "SA → NSW", "SA → V"]


@pytest.mark.parametrize("width", [1280, 390])
def test_long_queues_and_sentences_are_not_clipped(page, show, width):
    show(csp.trace(csp.load("crossword")), width)
    for _ in range(6):
        press(page, "ArrowRight")
        (caption,), (queue,) = boxes(page, ".caption"), boxes(page, ".queue ol")
        assert all(within(line, caption) for line in boxes(page, ".caption p"))
        assert page.eval_on_selector(".note", "note => note.scrollHeight <= note.clientHeight")
        assert all(within(arc, queue) for arc in boxes(page, ".queue li"))
        *shown, more = texts(page, ".queue li:not(.now)")
        waiting = int(page.text_content(".queue h2").split()[2])
        assert more == f"and {waiting - len(shown)} more"


@pytest.mark.parametrize("name", ["australia", "queens", "sudoku", "crossword", "zebra"])
def test_a_phone_has_one_column_that_can_be_read(page, show, name):
    show(csp.trace(csp.load(name), inference="fc", max_events=500), 390, 844)
    page.click("#end")
    press(page, "ArrowUp")
    (picture,), (tree,), (footer,) = (boxes(page, s) for s in (".view", ".scroller", "footer"))
    assert picture["width"] > 360 and tree["top"] > picture["bottom"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    sizes = "all => all.map(text => text.getAttribute('font-size') * text.getScreenCTM().a)"
    assert min(page.locator(".view text").evaluate_all(sizes)) >= 8
    (node,) = boxes(page, ".history .box.focus")
    assert within(node, tree) and node["bottom"] < footer["top"] and footer["height"] < 100
    assert within(boxes(page, ".view .box.focus")[0], picture)
