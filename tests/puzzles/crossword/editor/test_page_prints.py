"""In a browser: the sheets that come from a word list, and from Export."""

import shutil
import subprocess

import pytest

from cspkit.puzzles import crossword
from tests.puzzles.crossword.editor.browsing import PRINTER, downloaded, expect, paste, press, write

WORDS = ["planet", "comet", "meteor", "saturn", "orbit", "eclipse"]


def text_of(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is absent")
    done = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    return done.stdout.decode()


def lay_out(page, lines):
    page.click("[data-opens=worksheet-dialog]")
    paste(page, "#worksheet-text", "\n".join(lines))
    page.click("#lay-out")
    expect(page.locator("#worksheet-picture")).to_be_visible()


def adopted(page, path):
    page.click("#adopt")
    expect(page.locator("#saved")).to_contain_text("Saved")
    return crossword.read_puzzle(path)


def test_an_unclued_grid_without_answers_is_printed_blank(edit):
    page = edit("CAT", "O##", "B##")
    page.click("[data-opens=export-dialog]")
    page.click("#answers")
    printed = text_of(downloaded(page, "[data-export=pdf]")).split()
    assert sorted(printed) == ["1", "Crossword", "Date", "Name"]
    assert b"COB" not in downloaded(page, "[data-export=html]")


def test_fixing_a_clue_keeps_the_grid(edit):
    page = edit()
    lay_out(page, [f"{word}\tClue {number}" for number, word in enumerate(WORDS)])
    page.click("#lay-out-again")
    before = text_of(downloaded(page, "#worksheet-pdf"))
    page.click("#worksheet-text")
    press(page, "ControlOrMeta+End", "Backspace", "9")
    after = text_of(downloaded(page, "#worksheet-pdf"))
    assert after == before.replace("Clue 5", "Clue 9") != before
    page.click("#worksheet-text")
    page.keyboard.type("\nmoon, Ours")
    page.click("#lay-out")
    expect(page.locator("#worksheet-notes")).to_contain_text("this is a new grid")


@pytest.mark.parametrize(
    ("lines", "switch", "clues", "note"),
    [
        (["Hastings\t1066", "Agincourt\t1415"], 0, {"HASTINGS": "1066", "AGINCOURT": "1415"}, ""),
        (["le chat\tcat", "la vache\tcow"], 0, {"LECHAT": "cat", "LAVACHE": "cow"}, ""),
        (["le chat\tcat", "la vache\tcow"], 1, {"CAT": "le chat", "COW": "la vache"}, ""),
        (['cat\t"Miaow"', "cow\tMoo", "cow\tOx"], 0, {"CAT": '"Miaow"', "COW": "Moo"}, "'Ox'"),
    ],
    ids=["numbers", "word first", "clue first", "quotes and a repeat"],
)
def test_a_list_is_read_as_it_was_typed(edit, path, lines, switch, clues, note):
    page = edit()
    lay_out(page, lines)
    if switch:
        page.click("#clue-first")
    expect(page.locator("#worksheet-notes")).to_contain_text(note)
    assert {entry.word: entry.clue for entry in adopted(page, path).entries} == clues


def test_print_has_a_line_for_the_name_in_the_teachers_language(edit, path):
    page = edit()
    page.add_init_script(PRINTER)
    page.emulate_media(media="print")
    lay_out(page, [f"{word}\tIndice" for word in WORDS])
    page.click("#worksheet-labels summary")
    labels = {"name": "Nom", "date": "Jour", "across": "Horizontal", "down": "Vertical"}
    for name, text in labels.items():
        write(page, f"#worksheet-labels [name={name}]", text)
    page.click("#print")
    printed = page.wait_for_selector("body[data-printed]").get_attribute("data-printed").lower()
    assert all(text.lower() in printed.split() for text in labels.values())
    assert "across" not in printed and adopted(page, path).labels == labels

    page.click("[data-opens=details-dialog]")
    page.click("#labels summary")
    write(page, "#labels [name=answers]", "solutions")
    press(page, "Escape")
    page.click("[data-opens=export-dialog]")
    assert "solutions" in text_of(downloaded(page, "[data-export=pdf]"))
