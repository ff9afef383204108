"""The page, played in a browser by mouse, keyboard and touch."""

import io
import json
import time
from dataclasses import replace
from itertools import permutations

import pytest
from PIL import Image, ImageChops

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.answers import marked
from tests.browsing import chromium, in_view, swipe

DESK, PHONE = (1100, 640), (390, 720)
SOLVED = "Solved. Well done!"
TWO_WAYS = "2 2\n0 0\n0 0"  # of Futoshiki


@pytest.fixture(scope="module")
def browser():
    yield from chromium()


class Player:
    """Acts on a board by row and column, as it is drawn."""

    def __init__(self, page, puzzle):
        self.page, self.puzzle, self.keys = page, puzzle, page.keyboard
        self.box = page.locator("#board > svg").bounding_box()
        self.board = puzzle.picture()

    def at(self, place):
        cell = self.box["width"] / self.board.width
        x, y = place[1] + 0.5 - self.board.left, place[0] + 0.5 - self.board.top
        return {"x": self.box["x"] + cell * x, "y": self.box["y"] + cell * y}

    def click(self, *places, button="left"):
        for place in places:
            self.page.mouse.click(**self.at(place), button=button)

    def tap(self, *places):
        for place in places:
            self.page.touchscreen.tap(**self.at(place))

    def drag(self, first, *places):
        self.page.mouse.move(**self.at(first))
        self.page.mouse.down()
        for place in places:
            self.page.mouse.move(**self.at(place))
        self.page.mouse.up()

    def press(self, keys):
        for key in keys.split():
            self.keys.press(key)

    @property
    def status(self):
        return self.page.inner_text("#status")

    @property
    def numbers(self):
        return self.page.locator("#marks text").all_text_contents()

    def count(self, selector):
        return self.page.locator(f"#board {selector}").count()

    @property
    def solution(self):
        return self.puzzle.solve().solutions[0]

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot(clip=self.box))).convert("L")

    def shows_the_solution(self):
        """Is it the same picture as `solve` draws? This spoils the page."""
        self.page.evaluate("document.getElementById('pointers').remove()")
        played = self.picture()
        swap = """text => {
            const drawn = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
            document.querySelector("#board > svg").replaceChildren(...drawn.children);
        }"""
        self.page.evaluate(swap, self.solution.svg())
        return sum(ImageChops.difference(played, self.picture()).histogram()[110:]) < 20


@pytest.fixture
def start(play):
    def open_page(puzzle, size=DESK, **keywords):
        puzzle = pencil.example(puzzle) if isinstance(puzzle, str) else puzzle
        return Player(play(puzzle.page(**keywords) if keywords else puzzle, size), puzzle)

    return open_page


def middle(ends):
    return tuple((a + b) / 2 for a, b in zip(*ends, strict=True))


def round_trip(lines):
    """The points of a loop, in order."""
    lines = list(lines)
    points = list(lines.pop())
    while lines:
        lines.remove(line := next(each for each in lines if points[-1] in each))
        points.append(line[line[0] == points[-1]])
    return points


@pytest.mark.parametrize(
    ("genre", "buttons"),
    [("battleships", {1: "left"}), ("cave", {0: "left"}), ("yin_yang", {1: "left", 0: "right"})],
)
def test_clicks_solve_a_shading(start, genre, buttons):
    player = start(genre, hints=False)
    for cell, value in player.solution.values[0].items():
        if cell not in player.puzzle.grid.clues and value in buttons:
            player.click(cell, button=buttons[value])
    assert player.status == SOLVED and player.shows_the_solution()


def test_one_drag_solves_a_slitherlink(start):
    player = start("slitherlink", hints=False)
    player.drag(*round_trip(marked(player.solution.values[0])))
    assert player.status == SOLVED
    player.press("Control+z")
    assert player.count("#marks *") == 0 and player.status == ""
    player.press("Control+y")
    player.page.reload()
    assert player.status == SOLVED and player.shows_the_solution()


def test_a_finger_solves_a_yajilin(start):
    player = start("yajilin", PHONE, hints=False)
    lines, shaded = map(marked, player.solution.values)
    player.tap(*shaded)
    swipe(player.page, *map(player.at, round_trip(lines)))
    assert player.status == SOLVED and in_view(player.page, "#status")
    assert player.page.locator("#board > svg").bounding_box() == player.box
    assert player.shows_the_solution()


def test_the_tap_after_a_quick_stroke_is_not_lost(start):
    player = start("masyu", PHONE, hints=False)
    finger = player.page.context.new_cdp_session(player.page)
    now = time.time()
    for n, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
        points = [player.at((0, n))] * (kind != "touchEnd")
        event = {"type": kind, "touchPoints": points, "timestamp": now + n / 100}
        finger.send("Input.dispatchTouchEvent", event)
    assert player.count("#marks g") == 4
    player.page.tap("#undo")
    assert player.count("#marks g") == 0


def test_drags_and_clicks_build_bridges(start):
    player = start("hashi", hints=False)
    for ends, count in player.solution.values[0].items():
        if count:
            player.drag(*ends)
        if count == 2:
            (r, c), across = ends[0], ends[0][0] == ends[1][0]
            player.click((r + 0.6 * (not across), c + 0.6 * across))
    assert player.status == SOLVED and player.shows_the_solution()


def test_taps_put_up_walls(start):
    player = start(pencil.read("3 3\n3 - -\n- 4 -\n- - 2", "shikaku"), PHONE, hints=False)
    player.tap(*map(middle, marked(player.solution.values[0])))
    assert player.status == SOLVED and player.shows_the_solution()


def test_keys_alone_draw_a_loop(start):
    player = start(pencil.read("2 3\n- - -\n- - -", "simple_loop"), hints=False)
    player.press("Shift+ArrowRight Shift+ArrowRight ArrowDown Space ArrowDown")
    player.press("ArrowLeft ArrowLeft ArrowUp x")
    assert player.count("path.blank") == 1 and player.count("#marks g") == 3
    player.press("Delete ArrowDown ArrowRight ArrowRight Shift+ArrowLeft Shift+ArrowLeft")
    player.press("Shift+ArrowUp")
    assert player.status == SOLVED and player.shows_the_solution()


@pytest.mark.parametrize("genre", ["hidato", "fillomino"])
def test_keys_alone_type_the_numbers(start, genre):
    player = start(genre, hints=False)
    for r, row in enumerate(player.solution.rows[1:]):
        for number in row.split()[:: -1 if r % 2 else 1]:  # over the givens too
            player.keys.type(number)
            player.press("ArrowLeft" if r % 2 else "ArrowRight")
        player.press("ArrowDown")
    assert player.status == SOLVED and player.shows_the_solution()


def test_the_keypad_notes_and_two_digits(start):
    player = start("hidato", PHONE, hints=False)
    for step in ["digit2", "digit1", "digit7"]:
        player.page.tap(f"#{step}")
        assert player.numbers == [{"digit2": "2", "digit1": "21", "digit7": "7"}[step]]
    player.page.tap("#undo")
    player.page.tap("#undo")
    assert player.numbers == []
    player.tap((4, 0))
    player.page.tap("#notes")
    player.keys.type("139")
    assert player.numbers == ["9 13"]
    player.press("c")
    assert player.status == "No mistakes so far." and in_view(player.page, "#status")


def test_check_clear_and_two_tabs(start):
    player = start("nurikabe", hints=False)
    white = [cell for cell, x in player.solution.values[0].items() if not x]
    wrong = next(cell for cell in white if cell not in player.puzzle.grid.clues)
    other = player.page.context.new_page()
    other.goto(player.page.url)
    player.click(wrong, (0, 2))  # the second is a clue
    assert player.count("#fills path") == 1
    player.page.click("#check")
    player.page.reload()
    assert player.status == "1 mark is wrong, shown in red." and player.count(".wrong") == 1
    other.wait_for_selector(".wrong")
    other.click("#clear")
    player.page.wait_for_selector("#fills path", state="detached")
    player.page.click("#undo")
    assert player.count("#fills path") == 1
    player.press("x")  # keys go to the board after a button
    assert player.count("circle.blank") == 1
    assert start("tapa", hints=False).count("#fills path") == 0


def test_hints_show_mistakes_first_and_then_solve_it(start):
    player = start("tapa", PHONE)
    clues = player.puzzle.grid.clues
    first, *_ = steps = [x for x in player.puzzle.hints() if set(x.decided[0]) - set(clues)]
    wrong = next(x for x, v in player.solution.values[0].items() if not v and x not in clues)
    player.tap(wrong)
    player.page.tap("#hint")
    assert player.status.startswith("1 mark is wrong") and player.count(".wrong") == 1
    player.page.tap("#apply")
    player.page.tap("#hint")
    assert player.status == str(first) and player.count(".lit") == len(first.lit)
    assert player.count("#fills path") == 0 and in_view(player.page, "#status")
    row, column = (player.page.locator(f"#rulers >> text={x}").bounding_box() for x in ("r2", "c3"))
    assert 0 < player.at((1, 2))["y"] - row["y"] < row["height"]
    assert 0 < player.at((1, 2))["x"] - column["x"] < column["width"]
    player.page.tap("#apply")
    assert player.page.is_hidden("#rulers >> text=r2")
    assert player.count("#fills path") == len(marked(first.decided[0]))
    player.keys.type("ha" * len(steps))
    assert player.status.startswith("Solved, with ")


def test_a_hint_does_not_ask_for_crosses_that_are_no_longer_needed(start):
    player = start("masyu")
    last = [hint for hint in player.puzzle.hints() if marked(hint.decided[0])][-2]
    for ends in marked(last.values[0]):
        player.click(middle(ends))
    player.press("h")
    hints = list(map(str, player.puzzle.hints()))
    assert player.status == hints[hints.index(str(last)) + 1] and player.count(".assumed path")


def test_a_hint_that_rules_numbers_out_leaves_notes(start):
    player = start("kakuro")
    first = next(player.puzzle.hints())
    player.press("h a")
    assert set(" ".join(player.numbers).split()) == {
        str(n) for values in [*first.left[0].values(), first.decided[0].values()] for n in values
    }
    player.press("h")
    assert player.status not in ("", str(first))


def test_progress_stored_by_version_1_and_rubbish(start):
    player = start("futoshiki", hints=False)
    stored = [["0:(0, 0)", 5], ["0:(0, 1)", [2, 4]], ["wrong", []], ["hints", [0]]]
    rubbish = [7, ["0:(0, 2)", 99], ["0:(0, 3)", ["<b>"]], ["0:(1, 0)", 1]]
    store = "text => localStorage.setItem('cspkit-1-eb2b42e402798703', text)"
    player.page.evaluate(store, json.dumps(stored + rubbish))
    player.page.reload()
    assert player.numbers == ["5", "2 4"]


def test_a_notebook_frame_has_no_storage_and_still_plays(start):
    page = start(puzzle := pencil.example("futoshiki"), hints=False).page
    page.goto("about:blank")
    page.set_content(puzzle.page(hints=False)._repr_html_())
    frame = page.frame_locator("iframe")
    for button in ["digit1", "clear", "undo"]:
        frame.locator(f"#{button}").click()
    assert frame.locator("#marks text").all_text_contents() == ["1"]
    assert "cannot be stored" in frame.locator("#status").inner_text()


def test_either_of_two_solutions_will_do(start):
    player = start(pencil.read(TWO_WAYS, "futoshiki"))
    assert "has 2 solutions" in player.status
    player.press("1 ArrowRight 1 c")
    assert player.status.startswith("No solution has all these marks")
    player.press("2 ArrowDown 1 ArrowLeft 2")
    assert player.status == SOLVED
    player.press("1 ArrowRight 2 ArrowUp 1 ArrowLeft 2")
    assert player.status == SOLVED


def test_no_solution_and_more_than_it_knows(start):
    player = start(pencil.read("2 2\n1 1\n0 0", "futoshiki"))
    player.press("c h")
    assert player.status == "This puzzle has no solution."
    player = start(pencil.read("5 5" + "\n0 0 0 0 0" * 5, "futoshiki"))
    known = {tuple(each[:5]) for each in player.page.evaluate("game.solutions")}
    first = next(x for x in permutations(range(1, 6)) if x not in known)
    player.press(" ArrowRight ".join(map(str, first)) + " c")
    assert player.status.startswith("This page cannot tell") and not player.count(".wrong")


def test_a_search_cut_short_is_not_no_solution(cli, tmp_path):
    done = cli("puzzle", "play", "masyu", "--time-limit", 0, "-o", tmp_path / "p.html")
    assert done.returncode == 3 and "in the time allowed" in done.stderr
    assert cli("puzzle", "play", "masyu", "-o", tmp_path / "p.pdf").returncode == 2
    assert cli("puzzle", "draw", "masyu", "-o", tmp_path / "p.html").returncode == 0
    assert (tmp_path / "p.html").read_text("utf-8") == pencil.example("masyu").page().html


def test_a_genre_with_two_kinds_in_a_cell_and_awkward_text(start):
    text = "</script><b>&amp;"

    @pencil.genre(
        clues=pencil.Symbols(".+", "text"), answer=[pencil.Shading(), pencil.Digits(lambda _: 2)]
    )
    def both(model, grid, shaded, number):
        model.rule(text, [number[cell] == 1 + shaded[cell] for cell in grid.cells])
        model.rule(text, csp.all_of(shaded[0, 0], ~shaded[0, 1]))

    both.rules.__doc__ = text
    puzzle = pencil.Puzzle(both, replace(pencil.Grid(1, 2), clues={(0, 0): text}))
    player = start(puzzle, title=text)
    assert player.page.inner_text("h1") == text and text in player.page.inner_text("aside")
    player.click((0, 0))
    player.page.click("text=Number")
    player.click((0, 1))
    player.press("1 ArrowLeft 2")
    assert player.status == SOLVED and player.page.locator("b").count() == 0


def test_a_wide_board_can_be_moved_on_a_phone(start):
    player = start(pencil.read("2 30" + ("\n" + "- " * 30) * 2, "simple_loop"), PHONE)
    player.page.tap("#move")
    swipe(player.page, player.at((0, 15)), player.at((0, 0)))
    player.page.wait_for_function("() => document.getElementById('scroller').scrollLeft > 200")
    assert player.count("#marks g") == 0
    player.page.tap("#hint")
    assert in_view(player.page, ".subject >> nth=0")


@pytest.mark.parametrize("genre", pencil.all_genres())
def test_every_genre_has_a_page_whose_givens_are_in_its_solution(genre):
    html = pencil.example(genre).page(hints=False).html
    game = json.loads(html.partition('id="game">')[2].partition("</script>")[0])
    places = [(kind, place) for kind in game["kinds"] for place in kind["places"]]
    (solution,) = game["solutions"]
    for (kind, place), value in zip(places, solution, strict=True):
        assert place.get("given", value) == value
        assert value == kind["blank"] or str(value) in kind["looks"][place["look"]]["values"]


def test_the_board_fits_beside_the_scroll_bar_of_a_narrow_window(browser):
    page = browser.new_page(viewport=dict(zip(("width", "height"), PHONE, strict=True)))
    page.set_content(pencil.example("akari").page(hints=False).html)
    assert page.locator("#scroller").evaluate("x => x.scrollWidth - x.clientWidth") == 0
    page.close()
