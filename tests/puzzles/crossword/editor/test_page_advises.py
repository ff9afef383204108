"""In a browser: candidates, dead corners, checks, and what fits on the screen."""

import mimetypes

import pytest

from cspkit.puzzles.crossword import WordList
from tests.puzzles.crossword.editor.browsing import expect, hatched, paste, rows, settle, write


def candidates(page):
    hatched(page)  # which waits for the look ahead
    return page.locator("#candidates .word").all_text_contents()


def test_the_page_works_whatever_types_the_system_gives_files(edit, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    page = edit("...")
    page.keyboard.type("cat")
    assert rows(page) == ["CAT"]
    expect(page.locator("#grid > div")).to_have_css("display", "flex")


def test_checks_list_empty_and_dead_entries_of_a_clued_grid(edit):
    page = edit("Q..", "###", "...", clues={"Q??": "One", "???": "Two"})
    expect(page.locator("#warnings .unfilled")).to_have_text("Not filled: 1 across, 2 across")
    expect(page.locator("#warnings .dead")).to_have_text("No word fits: 1 across")


@pytest.mark.parametrize("place", [2, 5])
def test_a_double_click_on_a_candidate_only_places_it(edit, english, place):
    page = edit("....", words=english)
    word = candidates(page)[place]
    page.locator("#candidates .word").nth(place).click()
    expect(page.locator("#ban-entry")).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert rows(page) == [word]
    expect(page.locator("#bans-count")).to_have_text("Banned words (0)")
    expect(page.locator("#keys")).to_be_focused()


def test_candidates_that_kill_the_corner_are_marked_and_sunk(edit):
    # Arc consistency keeps AB, but its crossings AX and BY would need XY, which is no word.
    page = edit("..", "..", words=WordList({"ab": 90, "ax": 1, "by": 1, "cd": 9, "ce": 9,
                                            "df": 9, "ef": 9, "xf": 1, "ey": 1}))  # fmt: skip
    words = candidates(page)
    dead_ends = page.locator("#candidates .dead-end .word").all_text_contents()
    assert words[:2] == ["CD", "CE"] and words[2:] == dead_ends and "AB" in dead_ends
    expect(page.locator("#candidates li").nth(2).locator(".verdict")).to_be_visible()


def test_the_words_that_kill_a_corner_are_marked_and_not_their_crossings(edit, english):
    page = edit("....#....", "....#....", "....#....", "....#....", words=english)
    write(page, "#cell-0-5", "mast")
    write(page, "#cell-0-0", "jazz")
    write(page, "#cell-1-0", "quiz")
    stack = {(row, col) for row in (0, 1) for col in range(4)}
    assert hatched(page) == stack
    expect(page.locator("#warnings .blamed")).to_contain_text("1 across, 9 across")
    page.click("#fill")
    expect(page.locator("#task-text")).to_contain_text("(JAZZ)")
    assert hatched(page) == stack


def test_theme_answers_before_any_block_mark_nothing_but_unequal_pairs_are_named(edit, english):
    page = edit(words=english)
    write(page, "#cell-2-0", "moonwalkers")
    write(page, "#cell-12-5", "starstruck")
    assert not hatched(page)
    expect(page.locator("#grid [class*=heat]")).to_have_count(0)
    reason = "pairs MOONWALKERS with STARSTRUCK, but their lengths differ: 11 and 10"
    expect(page.locator("#warnings .theme")).to_contain_text(reason)
    page.click("#pattern")
    expect(page.locator("#task-text")).to_contain_text(reason)
    page.click("#fill")
    expect(page.locator("#task-text")).to_contain_text(f"{reason}. No fill with so few blocks")
    assert not hatched(page)


def test_the_filter_takes_a_pattern_and_says_what_it_hides(edit):
    page = edit("....", "####", "...#", words=WordList(["moon", "main", "hymn", "omni", "cat"]))
    for pattern, words in [("M??N", ["MOON", "MAIN"]), ("*i", ["OMNI"]), ("mn", ["HYMN", "OMNI"])]:
        paste(page, "#search", pattern)
        assert candidates(page) == words
    expect(page.locator("#entry-note")).to_have_text("2 of 4 candidates")
    page.click("#cell-2-0")
    expect(page.locator("#entry-note")).to_have_text("0 of 1 candidate")


def test_a_21x21_and_the_export_dialog_fit_a_laptop(edit):
    page = edit(*["." * 21] * 21)
    page.set_viewport_size({"width": 1366, "height": 625})
    settle(page)
    expect(page.locator("#cell-20-20")).to_be_in_viewport(ratio=1)
    expect(page.locator("#cell-0-0")).to_be_in_viewport(ratio=1)
    page.click("[data-opens=export-dialog]")
    expect(page.locator("#export-dialog footer")).to_be_in_viewport(ratio=1)
    name, about = (
        page.locator(f"[data-export=html] {tag}").bounding_box() for tag in ("b", "span")
    )
    assert name["y"] + name["height"] <= about["y"]
