"""In a browser: what the user types arrives, and nothing goes without a word."""

import json
from urllib.parse import urlsplit

import pytest

from cspkit.puzzles import crossword
from tests.puzzles.crossword.editor.browsing import (
    clues,
    expect,
    open_tab,
    paste,
    press,
    rows,
    settle,
    write,
)

FIRST_CLUE = "#across li:first-child input"


def saved_clues(path):
    return {entry.word: entry.clue for entry in crossword.read_puzzle(path).entries if entry.clue}


def test_the_title_takes_keys_a_paste_and_tab(edit, path):
    page = edit("...")
    paste(page, "#title", "Night")
    page.keyboard.type(" shifts")
    press(page, "Backspace", "Tab")
    expect(page.locator("[data-opens=size-dialog]")).to_be_focused()
    press(page, "Shift+Tab", "Enter", "c")
    assert rows(page) == ["C__"] and crossword.read_puzzle(path).title == "Night shift"


def test_theme_clues_stay_with_their_words_through_a_pattern_and_a_fill(edit, english, path):
    page = edit(words=english)
    write(page, "#cell-2-0", "moonwalker\nArmstrong")
    write(page, "#cell-12-5", "starstruck\nIn awe")
    expected = {"MOONWALKER": "Armstrong", "STARSTRUCK": "In awe"}
    page.click("#pattern")
    assert clues(page) == expected
    page.click("#fill")
    expect(page.locator("#task-text")).not_to_contain_text("Drew")
    assert clues(page) == saved_clues(path) == expected
    expect(page.locator("#lists .doubted")).to_have_count(0)


def test_keys_and_clicks_that_outrun_the_editor_land_where_they_were_aimed(edit):
    page, held = edit("...", "###", "..."), []
    page.route("**/do/type", lambda route: held.append(route), times=1)
    page.keyboard.type("cat\nPet")
    write(page, "#cell-2-0", "cob\nSwan")
    held[0].continue_()
    assert clues(page) == {"CAT": "Pet", "COB": "Swan"}


def test_credits_with_angle_brackets_survive_a_restart(edit):
    text = "2026 Ann Lee <a.lee@example.com> &amp; co"
    page = edit("...")
    page.click("[data-opens=details-dialog]")
    write(page, "#copyright", text)
    settle(page)
    edit.stop()
    page = edit()
    page.keyboard.type("cat")
    assert rows(page) == ["CAT"] and page.input_value("#copyright") == text
    expect(page.locator("#banner")).to_be_hidden()


@pytest.mark.parametrize("delay", [0, 60])
@pytest.mark.parametrize("place", [FIRST_CLUE, "#cell-2-0"])
def test_the_keys_behind_a_refused_one_are_dropped(edit, path, place, delay):
    first = edit("CAT###", "######", "......")
    second = open_tab(first.context, first.url)
    second.route("**/state?*", lambda route: None)  # it has yet to hear of the first tab's work
    write(first, FIRST_CLUE, "Pet")
    settle(first)
    second.click(place)
    second.keyboard.type("planet", delay=delay)
    expect(second.locator("#toast")).to_contain_text("this change was not made")
    assert rows(second)[2] == "______" and clues(second) == saved_clues(path) == {"CAT": "Pet"}
    write(second, "#cell-2-1", "x")
    assert rows(second)[2] == "_X____"


def test_a_block_whose_twin_has_a_letter_brings_a_notice_with_undo(edit):
    page = edit(".....", ".....", "..CAT")
    write(page, "#cell-0-0", ".")
    expect(page.locator("#toast")).to_contain_text("That also removed T at row 3, column 5.")
    page.keyboard.type("x")
    expect(page.locator("#toast-undo")).to_have_text("Undo 2 changes")
    page.click("#toast-undo")
    assert rows(page) == ["_____", "_____", "__CAT"]
    expect(page.locator("#toast")).to_be_hidden()


def enter_rebus(page, cell, text):
    page.click(cell)
    page.click("#rebus")
    expect(page.locator("#rebus-text")).to_be_focused()
    page.keyboard.type(text + "\n")


def test_a_rebus_leaves_the_clues_in_place_for_review(edit):
    page = edit("CAT", "O##", "B##", clues={"CAT": "Pet", "COB": "Swan"})
    enter_rebus(page, "#cell-0-0", "thr")
    assert clues(page) == {"THRAT": "Pet", "THROB": "Swan"}
    expect(page.locator("#toast")).to_contain_text("Review the clues of 1 across, 1 down")
    page = edit()  # the marks are in the file
    expect(page.locator("#lists .doubted")).to_have_count(2)
    expect(page.locator("#doubt")).to_contain_text("written for CAT")
    page.click("#still-fits")
    expect(page.locator("#warnings .doubted")).to_contain_text("changed: 1 down")
    page.click("#warnings .doubted")
    expect(page.locator("#down input")).to_be_focused()
    press(page, "End", "s")
    expect(page.locator("#lists .doubted")).to_have_count(0)
    assert clues(page) == {"THRAT": "Pet", "THROB": "Swans"}


def test_a_rebus_is_kept_as_typed_or_refused_with_the_reason(edit, path):
    page = edit("CATS")
    for col, text in enumerate(["1/2", "r&d", "&"], 1):
        enter_rebus(page, f"#cell-0-{col}", text)
        settle(page)
    enter_rebus(page, "#cell-0-0", "a#")
    expect(page.locator("#rebus-problem")).to_contain_text('cannot hold "#"')
    assert page.input_value("#rebus-text") == "a#" and rows(page) == ["C1/2R&D&"]
    assert json.loads(path.read_text())["solution"] == [["C", "1/2", "R&D", "&"]]


def test_a_clue_typed_after_the_editor_stops_stays_to_be_copied(edit):
    page = edit("CAT", "###", "COB")
    write(page, FIRST_CLUE, "It ")
    settle(page)
    edit.stop()
    page.keyboard.type("purrs")
    page.click("#cell-2-0")
    expect(page.locator("#unsaved")).to_have_value("1 across: It purrs")
    expect(page.locator(FIRST_CLUE)).to_have_value("It purrs")

    edit(port=urlsplit(page.url).port)
    page.on("dialog", lambda leaving: leaving.accept())
    page.reload()
    expect(page.locator("h1")).to_have_text("The editor has another address")


def test_a_clue_typed_while_the_editor_is_out_of_reach_is_saved_afterwards(edit, path):
    page = edit("CAT")
    page.context.set_offline(True)
    write(page, FIRST_CLUE, "Pet")
    expect(page.locator("#unsaved")).to_have_value("1 across: Pet")
    page.context.set_offline(False)
    expect(page.locator("#banner")).to_be_hidden()
    assert clues(page) == saved_clues(path) == {"CAT": "Pet"}


@pytest.mark.parametrize("box", ["#search", "#min-score", "#ban-word"])
def test_undo_in_a_box_undoes_its_text_and_not_the_puzzle(edit, box):
    page = edit("...")
    page.keyboard.type("ca\nPet")
    settle(page)
    page.click("#bans-count")
    write(page, box, "12")
    press(page, *["ControlOrMeta+z"] * 4)
    expect(page.locator(box)).to_have_value("")
    assert clues(page) == {"CA·": "Pet"}
