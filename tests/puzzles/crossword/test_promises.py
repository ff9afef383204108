"""What is promised for ever: the public names, and that files of version 1 still open.

The files in `version1/` were written by the first release. Never write them again.
"""

import shutil
from pathlib import Path

import pytest

from cspkit.puzzles import crossword
from cspkit.puzzles.crossword import Hidden, Puzzle, Unplaced, Word, WordBank, WordSearch
from cspkit.puzzles.crossword.editor.autosave import Autosave
from cspkit.puzzles.crossword.editor.draft import Draft
from tests.surface import words_in_the_manual

KEPT = Path(__file__).with_name("version1")

CROSSWORD = Puzzle(
    ["CAT#", ["A", "", "STAR", "#"]],
    {(0, 0, "across"): "Pet — it purrs"},
    unplaced=[Unplaced("OX", "no room")],
    title="Pets",
    author="Year 6",
    copyright="None",
    notes="Mind the rebus",
    circles={(0, 1)},
    givens={(1, 0)},
    outside={(1, 3)},
    bars={(1, 1, "across")},
)
ARROW = Puzzle(["%XRAY"], {(0, 1, "across"): "Scan"}, {(0, 1, "across"): (0, 0)}, phrases={"X-RAY"})
SEARCH = WordSearch(["OX", "ÉN"], [Hidden("ON", 0, 0, "SE", "Not off")])
DRAFT = Draft(
    Puzzle([["C", "A", ""]]), frozenset({(0, 1)}), "mirror", frozenset({"CAB"}), 40, {"COT": "Bed"}
)


def test_puzzles_of_version_1():
    assert crossword.read_puzzles(KEPT / "puzzles.json") == [CROSSWORD, ARROW, SEARCH]
    assert crossword.read_puzzle(KEPT / "extensions.ipuz") == ARROW


def test_what_the_commands_of_version_1_wrote():
    laid_out, hidden = crossword.read_puzzles(KEPT / "commands.json")
    rows = ["I##", "C##", "E##", "C##", "R##", "E##", "ACE", "M##"]
    assert laid_out == Puzzle(
        rows,
        unplaced=[Unplaced("ZZ", "shares no letter with any other word")],
        title="T",
        outside={(row, col) for row in range(8) for col in range(3) if rows[row][col] == "#"},
        phrases={"ICE CREAM"},
    ).with_clues({"ACE": "Top card", "ICECREAM": "Cold"})
    left = [Unplaced(word, "no room was found within 1x8") for word in ("ACE", "ZZ")]
    entries = [Hidden("ICECREAM", 0, 0, "E", "Cold")]
    assert hidden == WordSearch(["ICECREAM"], entries, left, "T", "A", "", "N", {"ICE CREAM"})


@pytest.mark.filterwarnings("error")
def test_ipuz_text_of_version_1():
    text = "2026 Ann Lee <a.lee@example.com> <b>R&amp;D</b>"
    puzzle = crossword.read_puzzle(KEPT / "credits.ipuz")
    assert {puzzle.title, puzzle.author, puzzle.copyright, puzzle.notes} == {text}
    assert puzzle.across[0].clue == text


@pytest.mark.parametrize("ending", ["ipuz", "json", "puz"])
def test_the_editors_notes_of_version_1(ending):
    assert Autosave(str(KEPT / f"editor.{ending}")).load() == DRAFT


def test_a_word_bank_of_version_1(tmp_path):
    bank = WordBank(shutil.copy(KEPT / "bank.db", tmp_path))
    assert list(bank.words()) == [Word("CAT", 70, "Mouser", 1), Word("ÉTÉ")]
    bank.add({"cat": "Tom"})
    assert bank.clues("cat") == ["Tom", "Mouser", "Pet"]


def test_every_public_name_is_in_the_manual():
    named = words_in_the_manual()
    filler = crossword.Filler(["ox"])
    objects = [filler, filler.candidates(".."), filler.fill(".."), WordBank("none")]
    objects += [Word("OX"), SEARCH, *SEARCH.entries, CROSSWORD, *CROSSWORD.entries]
    public = {name for each in objects for name in dir(each) if not name.startswith("_")}
    assert public.union(crossword.__all__) - named == set()
