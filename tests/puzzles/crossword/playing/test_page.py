"""A crossword's page, played in a browser."""

import re
from dataclasses import replace

import pytest

from cspkit.puzzles.crossword import Puzzle, arrow, arrow_board, layout
from tests.browsing import in_view
from tests.puzzles.crossword.samples import ARROW, BENGALI, FREEFORM, HOSTILE, RICH

PHONE = (390, 720)


def rows(*words):
    """Across entries that do not touch, each with a clue."""
    width = max(map(len, words))
    grid = [line for word in words for line in ([*word, *"#" * (width - len(word))], "#" * width)]
    return Puzzle(grid[:-1], {(2 * at, 0, "across"): f"Clue {at}" for at in range(len(words))})


def keys(page, text):
    for part in re.split("([\t\b])", text):
        if key := {"\t": "Tab", "\b": "Backspace"}.get(part):
            page.keyboard.press(key)
        else:
            page.keyboard.type(part)


def square(page, number):
    return page.locator("input").nth(number)


def letters(page):
    return page.eval_on_selector_all("input", "all => all.map(x => x.value || '_').join('')")


def status(page):
    return page.inner_text("#status")


def compose(page, text):
    """As a phone's keyboard does, which holds a word open until it is ended."""
    keyboard = page.context.new_cdp_session(page)
    for end in range(1, len(text) + 1):
        place = {"selectionStart": end, "selectionEnd": end}
        keyboard.send("Input.imeSetComposition", {"text": text[:end], **place})


@pytest.mark.parametrize("puzzle", [FREEFORM, BENGALI, ARROW])
def test_typing_the_answers_solves_it(play, puzzle):
    page = play(puzzle)
    keys(page, "\t".join(entry.word.lower() for entry in puzzle.entries))
    assert status(page) == "Solved. Well done!"
    page.reload()
    assert status(page) == "Solved. Well done!"


def test_check_rebus_givens_and_text(play):
    page = play(RICH)
    assert page.inner_text("h1") == RICH.title and HOSTILE in page.inner_text("#lists")
    page.click("li >> nth=0")
    keys(page, "cot")
    page.click("#check")
    assert status(page) == "1 letter is wrong."
    square(page, 1).click()
    keys(page, "a")
    page.click("li >> nth=2")
    keys(page, "ab")
    square(page, 6).click()
    page.click("text=Several letters")
    keys(page, "star\n")
    page.click("li >> nth=3")
    keys(page, "top")
    assert "Solved" in status(page)


@pytest.mark.parametrize("answers", [True, False])
def test_a_word_is_typed_whole_or_into_its_gaps(play, answers):
    page = play(rows("AT", "ROCKET"), answers=answers)
    for there, typed, expected in [
        ("R_C__T", "rocket", "ROCKET"),
        ("R_C__T", "oke", "ROCKET"),
        ("R_C__T", "ocket", "ROCKET"),
        ("R_C__T", "oket", "ROCKET"),
        ("R_C__T", "okex", "ROCKET"),
        ("R_C__T", "roc", "ROC__T"),
        ("R_C__T", "rock\b\b\b", "R_C__T"),
        ("R_X__T", "rocket", "ROCKET"),
        ("_O_K_T", "rce", "ROCKET"),
        ("POCKET", "rockets", "ROCKET"),
    ]:
        page.evaluate("x => saved.letters.write(x)", [x.strip("_") for x in "__" + there])
        page.reload()
        keys(page, "\t" + typed)
        assert letters(page)[2:] == expected, (there, typed)


def test_a_double_letter_may_be_typed_into_its_gap(play):
    page = play(replace(rows("BOOK"), givens={(0, 1), (0, 3)}))
    keys(page, "bo")
    assert "Solved" in status(page)


def test_two_tabs_add_to_each_other(play):
    first = play(rows("CAT", "DOG"))
    second = first.context.new_page()
    second.goto(first.url)
    keys(first, "cat")
    second.wait_for_function("() => document.querySelectorAll('input')[2].value === 'T'")
    keys(second, "d")
    for page in (second, first):
        page.reload()
        assert letters(page) == "CATD__"


def test_keys_go_to_the_lit_word_and_marks_outlast_a_reload(play):
    page = play(rows("CAT", "DOG"))
    keys(page, "cot")
    page.reload()
    keys(page, "d")
    page.click("#check")
    keys(page, "o")
    page.click("h1")
    keys(page, "g")
    page.reload()
    assert letters(page) == "COTDOG" and status(page) == "1 letter is wrong."
    assert page.input_value(".wrong") == "O"
    page.click("#start-again")
    keys(page, "c")
    assert letters(page) == "C_____" and not page.locator(".wrong").count()


def test_progress_is_kept_under_a_fixed_name(play):
    page = play(rows("CAT", "DOG"))
    page.evaluate("""localStorage['cspkit-1-9f3d6632169e618b'] = '["C","A","","","","G"]'""")
    page.reload()
    assert letters(page) == "CA___G"


@pytest.mark.parametrize(
    "puzzle, typed",
    [
        (rows("ELEVE", "COEUR"), "élève\tcœur"),
        (rows("CŒUR", "POÊLE", "COEXISTE"), "coeur\tpoêle\tcoexiste"),
        (rows("XRAY", "OCLOCK"), "x-ray\to'clock"),
        (rows("STRASSE", "R&D"), "straße\tr&d"),
        (replace(rows("ICECREAM"), phrases={"ICE CREAM"}), "ice cream"),
    ],
)
def test_words_are_typed_as_they_are_written(play, puzzle, typed):
    page = play(puzzle)
    keys(page, typed)
    assert "Solved" in status(page)


def test_accents_count_in_a_grid_that_has_them(play):
    page = play(rows("ÉLÈVE"))
    keys(page, "elèvé")
    page.click("#check")
    assert status(page) == "2 letters are wrong."


def test_a_composed_word_fills_its_own_entry(play):
    page = play(rows("CAT", "DOG", "HEN"), PHONE)
    square(page, 0).tap()
    compose(page, "cat")
    assert page.locator(".draft").all_inner_texts() == ["C", "A", "T"]
    square(page, 3).tap()
    compose(page, "do")
    page.tap("li >> nth=2")
    compose(page, "hem")
    page.keyboard.insert_text("hen ")
    assert letters(page) == "CATDO_HEN" and not page.locator(".draft").count()


def test_a_second_tap_turns_the_corner(play):
    page = play(RICH.with_clues({"CAT": "Pet", "CAB": "A long clue " * 20}), PHONE)
    box = square(page, 0).bounding_box()
    for name in ("1 across", "1 down", "1 across"):
        page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
        assert page.inner_text("#current").startswith(name)
        assert square(page, 0).bounding_box() == box


@pytest.fixture(scope="module")
def large_arrow():
    puzzle = arrow(arrow_board(12, 9, seed=1)).puzzle
    clues = {
        entry.slot: f"Clue {at}" + " and more" * (at % 9) for at, entry in enumerate(puzzle.entries)
    }
    return replace(puzzle, clues=clues)


@pytest.mark.parametrize("size", [PHONE, (1280, 800)])
def test_a_large_arrow_puzzle_is_legible_and_ends_in_view(play, large_arrow, size):
    page = play(large_arrow, size)
    pixels = "all => all.map(x => x.getAttribute('font-size') * x.getScreenCTM().a)"
    assert min(page.eval_on_selector_all("svg text", pixels)) >= 9.9
    keys(page, "\t".join(entry.word for entry in large_arrow.entries))
    assert "Solved" in status(page) and in_view(page, "#status") and in_view(page, ".cursor")


def test_a_click_on_an_arrow_clue_selects_its_entry(play):
    page = play(ARROW.with_clues({"TOE": "Digit"}))
    for clue, bar in [("Towards", "↓ down: Towards (2)"), ("Digit", "→ across: Digit (3)")]:
        box = page.locator("svg text", has_text=clue).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert page.inner_text("#current") == bar
    keys(page, "toe")
    assert letters(page) == "__TOE"


def test_revealed_letters_look_different_and_earn_no_praise(play):
    page = play(rows("CAT", "DOG"))
    keys(page, "cat\t")
    page.click("#reveal-word")
    page.reload()
    assert status(page) == "Finished, with 3 letters revealed."
    colours = [square(page, n).evaluate("x => getComputedStyle(x).color") for n in (0, 3)]
    assert colours[0] != colours[1]
    page.click("#start-again")
    for line in page.locator("li").all():
        line.click()
        page.click("#reveal-word")
    assert status(page) == "All the answers are revealed."


def test_typing_goes_on_after_a_revealed_letter_and_stops_at_the_end(play):
    page = play(rows("CAT"))
    page.click("#reveal-letter")
    keys(page, "at")
    page.reload()
    keys(page, "xx")
    assert letters(page) == "CAT"


def test_words_to_fit_stay_ticked(play):
    page = play(layout(["planet", "comet"]))
    page.click("text=COMET")
    page.reload()
    assert page.locator("li.done").all_inner_texts() == ["COMET"]


def test_print_has_a_name_and_date_line_in_the_puzzles_language(play):
    page = play(replace(RICH, labels={"name": "<Nom>", "down": "<Vertical>"}))
    assert "<Nom>" not in page.inner_text("body")
    page.emulate_media(media="print")
    assert page.inner_text("#blanks").split() == ["<Nom>", "Date"]
    assert page.locator("h2").all_inner_texts() == ["Across", "<Vertical>"]
