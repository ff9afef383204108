"""A word search's page, played in a browser."""

from cspkit.puzzles.crossword import Hidden, WordSearch
from tests.browsing import swipe
from tests.puzzles.crossword.samples import SEARCH

PHONE = (390, 720)


def wide(columns):
    """CAT runs into the last column, and DOG down it."""
    grid = [row.rjust(columns, "X") for row in ("CAT", "D", "O", "G")]
    return WordSearch(
        grid, [Hidden("CAT", 0, columns - 3, "E"), Hidden("DOG", 1, columns - 1, "S")]
    )


def ends(page, search, number):
    cells = search.entries[number].cells
    return [page.locator(".cell").nth(r * search.width + c) for r, c in (cells[0], cells[-1])]


def point(square, share=0.5):
    box = square.bounding_box()
    return {"x": box["x"] + share * box["width"], "y": box["y"] + share * box["height"]}


def test_a_stray_click_or_a_corner_spoils_nothing(play):
    page = play(SEARCH)
    for number in range(3):
        assert page.inner_text("#status") == f"{number} of 3 found"
        first, last = ends(page, SEARCH, number)
        row, col = SEARCH.entries[number].cells[1]
        page.locator(".cell").nth(row * SEARCH.width + col).click()
        if number == 0:
            last.click()
            first.click()
        else:
            share = 0.5 if number == 1 else 0.04
            page.mouse.move(**point(first, share))
            page.mouse.down()
            page.mouse.move(**point(last, 1 - share))
            page.mouse.up()
    assert page.inner_text("#status") == "All found. Well done!"


def test_seventeen_columns_fit_a_phone(play):
    page = play(search := wide(17), PHONE)
    for number in range(2):
        first, last = ends(page, search, number)
        assert point(last, 1)["x"] <= PHONE[0]
        swipe(page, point(first), point(last))
    assert "All found" in page.inner_text("#status")


def test_a_wider_grid_scrolls_under_a_finger(play):
    page = play(search := wide(30), PHONE)
    y = point(ends(page, search, 0)[0])["y"]
    swipe(page, {"x": 370, "y": y}, {"x": 20, "y": y})
    page.wait_for_function("() => document.getElementById('scroller').scrollLeft > 130")
    for square in ends(page, search, 1):
        square.tap()
    assert page.inner_text("#status") == "1 of 2 found"


def test_two_tabs_add_up_and_revealed_words_earn_no_praise(play):
    first = play(SEARCH)
    second = first.context.new_page()
    second.goto(first.url)
    for square in ends(first, SEARCH, 1):
        square.press("Enter")
    second.wait_for_selector("li.done")
    second.click("#reveal-word")
    second.click("#reveal-word")
    first.reload()
    assert first.inner_text("#status") == "Finished, with 2 words revealed."
    assert first.locator(".found.revealed").count() == 2
