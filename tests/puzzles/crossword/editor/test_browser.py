"""The editor as its users meet it: the real command, in a real browser."""

import re
import signal
import subprocess
import sys

import puz
import pytest

from cspkit.puzzles import crossword
from tests.puzzles.crossword.editor.browsing import (
    PRINTER,
    downloaded,
    expect,
    open_tab,
    paste,
    press,
    rows,
    settle,
    write,
)

MARKUP = '<img src=x onerror="document.title=1"> & — </script>'

# The top half of a themed grid, key by key: a full stop is a block, and symmetry draws the rest.
THEMED = [
    "_____.____.____",
    "_____.____.____",
    "moonwalker.____",
    "____._____.____",
    "...____..______",
    "______._____...",
    "_____._____.___",
    "___.sunspot",
]


@pytest.fixture
def start(context, tmp_path):
    """Run the command in an empty folder, and open the address that it prints."""
    servers = []

    def start_editor(*arguments):
        command = [sys.executable, "-m", "cspkit", "crossword", "edit", "--no-browser", *arguments]
        servers.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
        address = servers[-1].stdout.readline()
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\w+/\n", address)
        return open_tab(context, address.strip()), servers[-1]

    yield start_editor
    for server in servers:
        server.kill()
        server.communicate()


@pytest.fixture
def few_words(tmp_path):
    (tmp_path / "words.txt").write_text("cat,It purrs\ncob,Male swan\n")
    return "--words", "words.txt"


def test_a_themed_15x15_from_an_empty_grid_to_puz(start, tmp_path):
    page, _ = start("night.ipuz")
    assert rows(page) == ["_" * 15] * 15
    write(page, "#title", "Night Shift")
    for row, keys in enumerate(THEMED):
        page.click(f"#cell-{row}-0")
        press(page, *("ArrowRight" if key == "_" else key for key in keys.rstrip("_")))
    page.click("#cell-12-5")
    page.keyboard.type("starstruck")
    assert rows(page)[12] == "____#STARSTRUCK"
    assert "78 words · 38 blocks" in page.inner_text("#statistics")
    numbers = page.evaluate("[...document.querySelectorAll('.cell')].map((c) => c.dataset.number)")

    page.click("#cell-0-0")  # a dead entry is marked, and undo revives it
    page.keyboard.type("qx")
    expect(page.locator("#entry-note")).to_have_text("No word fits")
    expect(page.locator("#cell-0-4")).to_have_class(re.compile("dead"))
    press(page, "Control+z", "Control+z")
    expect(page.locator("#entry-note")).to_contain_text("candidates")
    expect(page.locator("#grid .dead")).to_have_count(0)
    assert page.locator("#grid [class*=heat]").count()

    page.click("#fill")
    first = rows(page)
    page.click("#another")
    second = rows(page)
    assert first != second and "_" not in "".join(first + second)
    page.click("#undo")
    assert rows(page) == first

    page.click("#cell-14-0")
    settle(page)
    banned = page.inner_text("#entry-word")
    page.click("#ban-entry")
    settle(page)
    assert banned not in page.locator("#candidates .word").all_inner_texts()
    page.click("#fill")
    final = rows(page)

    page.locator("#across input").first.click()
    clues = [MARKUP] + [f"Clue {number}" for number in range(1, 78)]
    for clue in clues:
        page.keyboard.insert_text(clue)
        press(page, "Enter")
    expect(page.locator("#warnings")).to_have_text("✓ Nothing to fix")

    page.click("[data-opens=export-dialog]")
    file = puz.load(downloaded(page, "[data-export=puz]"))
    assert (file.title, file.width, file.height) == ("Night Shift", 15, 15)
    assert file.solution == "".join(final).replace("#", ".")
    numbering = file.clue_numbering()
    assert [each["clue"] for each in numbering.across + numbering.down] == clues
    starts = {each["cell"]: str(each["num"]) for each in numbering.across + numbering.down}
    assert numbers == [starts.get(cell, "") for cell in range(225)]
    lines = final + ["".join(column) for column in zip(*final, strict=True)]
    words = [word for line in lines for word in line.split("#") if word]
    theme, english = {"MOONWALKER", "SUNSPOT", "STARSTRUCK"}, crossword.default_words()
    assert len(set(words)) == 78 and theme < set(words) and banned not in words
    assert all(word in english for word in set(words) - theme)
    assert downloaded(page, "[data-export=pdf]").startswith(b"%PDF")
    assert b"Clue 77" in downloaded(page, "[data-export=html]")
    assert [path.name for path in tmp_path.iterdir()] == ["night.ipuz"]
    expect(page.locator("main img")).to_have_count(0)


def test_keys_pointer_and_panels(start, few_words):
    page, _ = start(*few_words)
    page.click("[data-opens=size-dialog]")
    page.click("#presets [value='5']")
    page.click("#new")
    page.click("#cell-0-3", button="right")
    page.click("#cell-0-1")
    settle(page)
    page.click("#candidates .choose >> text=COB")
    page.click("#suggestions >> text=Male swan")
    expect(page.locator("#across input").first).to_have_value("Male swan")

    page.click("#cell-1-0")
    page.keyboard.type("শিক্ষাжx")
    press(page, "Backspace", "ArrowDown", "ArrowDown", "a", "Insert")
    expect(page.locator("#rebus-text")).to_be_focused()
    page.keyboard.type("star")
    press(page, "Enter")
    assert rows(page) == ["COB#_", "শিক্ষাЖ__", "___A_", "___STAR_", "_#___"]

    press(page, "Space", "Tab")  # the clue's keys come while the letter is on its way
    page.keyboard.type("z\nAhead")
    expect(page.locator("#across input").last).to_have_value("Ahead")
    page.drag_and_drop("#cell-1-0", "#cell-4-4")
    expect(page.locator("#fill")).to_have_text("Fill region")
    press(page, "Delete")
    assert rows(page) == ["COB#_", "_____", "_____", "_____", "_#___"]


def test_work_survives_a_second_tab_a_closed_tab_and_a_killed_server(start, few_words):
    first, server = start("p.puz", *few_words)
    second = open_tab(first.context, first.url)
    second.route("**/state?*", lambda route: None)  # it has yet to hear of the first tab's work
    first.keyboard.type("cat")
    settle(first)
    second.keyboard.type("d")
    expect(second.locator("#toast")).to_contain_text("Another tab changed the puzzle first")
    assert rows(second)[0].startswith("CAT_")
    first.close()
    server.kill()
    write(second, "#cell-1-0", "x")
    expect(second.locator("#banner")).to_contain_text("The editor has stopped")

    again, server = start("p.puz", *few_words)
    assert rows(again)[0].startswith("CAT_")
    if sys.platform != "win32":
        server.send_signal(signal.SIGINT)
        assert server.wait(10) == 130


def test_a_teacher_pastes_words_tries_another_layout_and_prints(start, few_words, tmp_path):
    page, _ = start(*few_words)
    page.add_init_script(PRINTER)
    page.click("[data-opens=worksheet-dialog]")
    page.click("#lay-out")
    expect(page.locator("#worksheet-notes")).to_have_text("There are no words.")
    words = ["planet", "comet", "meteor", "saturn", "orbit", "eclipse"]
    paste(page, "#worksheet-text", "\n".join(f"{word}\t{MARKUP} {len(word)}" for word in words))
    pictures = []
    for number, button in enumerate(["#lay-out", "#lay-out-again"], 1):
        with page.expect_response(f"**/export.svg?worksheet={number}*") as picture:
            page.click(button)
        pictures.append(picture.value.text())
        expect(page.locator("#worksheet-summary")).to_contain_text("6 of 6 words")
    assert pictures[0] != pictures[1]
    write(page, "#worksheet-title", "Space")
    page.click("#print")
    printed = page.wait_for_selector("body[data-printed]").get_attribute("data-printed")
    assert "Space" in printed and MARKUP in printed and "COMET" not in printed
    assert downloaded(page, "#worksheet-pdf").startswith(b"%PDF")
    assert [path.name for path in tmp_path.iterdir()] == ["words.txt"]
