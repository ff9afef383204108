"""Where clues go when the grid changes, and what the user is told."""

import shutil
from pathlib import Path

import pytest

from tests.puzzles.crossword.editor.tabs import Tab

FIRST = [0, 0, "across"]


def doubts(tab):
    return {e["word"]: e["written_for"] for e in tab.puzzle["entries"] if e["written_for"]}


def notice(tab):
    return tab.state["notice"]["message"]


def test_a_clue_follows_its_word():
    tab = Tab.on().draw("CAT", "###", "...").do("clue", slot=FIRST, text="It purrs")
    assert tab.type("dog").clues == {}
    assert notice(tab) == "A clue is set aside until its word returns: CAT."
    assert tab.type("cat", 2, 0).clues == {"CAT": "It purrs"}


@pytest.mark.parametrize("blocks", [(2, 7), (7, 2)])
@pytest.mark.parametrize("direction", ["across", "down"])
def test_a_clue_stays_with_a_theme_answer_as_blocks_come_and_go(blocks, direction):
    line = "...MOON...."
    tab = Tab.on().draw(*([line] if direction == "across" else line))
    tab.do("clue", slot=[0, 0, direction], text="It waxes")
    cells = [[0, at] if direction == "across" else [at, 0] for at in blocks]
    for cell in cells:
        tab.do("block", cells=[cell])
    assert tab.clues == {"MOON": "It waxes"} and not doubts(tab) and not tab.state["notice"]
    assert tab.do("block", cells=cells).clues == {"???MOON????": "It waxes"}


def test_a_clue_written_before_its_answer_outlasts_slips_and_a_fill():
    tab = Tab.on().draw("...").do("clue", slot=FIRST, text="Any").type("xy")
    tab.do("erase", cells=[[0, 0], [0, 1]]).run("fill")
    assert list(tab.clues.values()) == ["Any"] and not doubts(tab)


def test_a_changed_letter_puts_the_clue_in_doubt_until_it_is_changed_back():
    tab = Tab.on().draw("PLANIT").do("clue", slot=FIRST, text="Mars, say").type("e", 0, 4)
    assert (tab.clues, doubts(tab)) == ({"PLANET": "Mars, say"}, {"PLANET": "PLANIT"})
    assert not doubts(tab.type("i", 0, 4)) and tab.clues == {"PLANIT": "Mars, say"}


def test_a_word_that_is_typed_again_is_offered_its_old_clue():
    tab = Tab.on().draw("PLANIT").do("clue", slot=FIRST, text="Mars, say")
    tab.do("erase", cells=[[0, col] for col in range(6)]).type("planet")
    assert tab.hints(FIRST)["clues"] == ["Mars, say"]


def test_the_machine_never_leaves_a_clue_on_another_word():
    tab = Tab.on().draw("CO.")
    tab.run("fill")
    tab.do("clue", slot=FIRST, text="Bed").run("fill", another=True)
    assert tab.clues == {} and "set aside" in notice(tab)


def test_both_clues_outlast_the_joining_of_two_entries(path):
    tab = Tab.on(path).draw("CAT#COB").do("clue", slot=FIRST, text="Pet")
    tab.do("clue", slot=[0, 4, "across"], text="Swan").do("block", cells=[[0, 3]])
    assert Tab.on(path).do("block", cells=[[0, 3]]).clues == {"CAT": "Pet", "COB": "Swan"}


def test_letters_cut_off_by_a_smaller_grid_are_named():
    tab = Tab.on().draw("CATS").do("resize", height=1, width=3)
    assert notice(tab) == "That also removed S at row 1, column 4."
    assert not tab.do("undo").do("block", cells=[[0, 3]]).state["notice"]


@pytest.mark.parametrize("ending", ["ipuz", "puz", "json"])
def test_a_draft_of_version_1_opens_whole(tmp_path, ending):
    """The first release wrote these files. Never write them again."""
    tab = Tab.on(shutil.copy(Path(__file__).with_name("version1") / f"theme.{ending}", tmp_path))
    assert tab.rows == ["...MOON", "#######", "...#BUS"] and len(tab.puzzle["pencilled"]) == 3
    settings = [tab.puzzle[name] for name in ("symmetry", "banned", "min_score", "copyright")]
    assert settings == ["none", ["COB"], 40, "Ann <ann@example.com>"]
    tab.do("block", cells=[[0, 2]]).type("cat", 2, 0)
    assert tab.clues == {"MOON": "It waxes", "CAT": "Pet"}
