"""Hints, autofill and patterns."""

import itertools
import random
import time

import pytest

from cspkit.puzzles import crossword
from cspkit.puzzles.crossword.editor import edits
from cspkit.puzzles.crossword.editor.draft import blank
from cspkit.puzzles.crossword.editor.patterns import pattern
from tests.puzzles.crossword.editor.tabs import Tab

FIRST = [0, 0, "across"]


def words_of(tab):
    return [entry["word"] for entry in tab.puzzle["entries"]]


def test_candidates_are_those_that_the_crossings_allow_best_first():
    tab = Tab.on().draw("C..", "##.", "##S")
    assert tab.hints(FIRST)["words"] == [["COT", 70], ["CAT", 60], ["COB", 50], ["CAB", 40]]
    assert [0, 2, ["B", "T"]] in tab.hints()["letters"]
    assert tab.hints(FIRST, search="a", limit=1)["words"] == [["CAT", 60]]
    assert tab.do("ban", word="bus").hints(FIRST)["words"] == [["COT", 70], ["CAT", 60]]
    assert tab.do("min_score", score=40).hints(FIRST)["dead"] == [[0, 2, "down"]]


def test_a_pencilled_word_has_alternatives_and_a_typed_one_has_none():
    tab = Tab.on().draw("C..", "##I", "##S")
    tab.run("fill")
    [other] = {"CAT", "COT"} - {tab.rows[0]}
    assert [word for word, _ in tab.hints(FIRST)["words"]] == [other]
    assert tab.do("keep").hints(FIRST)["words"] == []


def looked_ahead(tab, slot=None):
    while (hints := tab.hints(slot, limit=20, look_ahead=True))["pending"]:
        pass
    return hints


def test_blame_falls_on_the_word_whose_letters_start_the_trouble():
    # CAB fits 1 down, but no word starts with its B. Without COB, there would be ANT and TIS.
    words = crossword.WordList(["cab", "ant", "tis"])
    tab = Tab.on(words=words).draw("COB#OX", ".#####", "...###")
    assert looked_ahead(tab)["blamed"] == [FIRST]


def test_an_entry_of_a_length_that_no_word_has_is_itself_to_blame():
    assert looked_ahead(Tab.on().draw("C...#CAT"))["blamed"] == [FIRST]


def test_a_dead_end_has_no_fill_and_the_other_candidates_leave_no_entry_dead(english):
    tab, filler = (
        Tab.on(words=english).draw("JAZZ", "....", "....", "...."),
        crossword.Filler(english),
    )
    hints = looked_ahead(tab, [1, 0, "across"])
    assert hints["dead_ends"]
    for word, _ in hints["words"]:
        grid = f"JAZZ\n{word}\n....\n...."
        if word in hints["dead_ends"]:
            assert filler.fill(grid, salvage=False).status == "unsat"
        else:
            assert not filler.candidates(grid).stuck


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ({1: "PLANETS..", 7: "...COMETS"}, "their lengths differ: 7 and 6"),
        ({1: "PLANETS#.", 7: ".#.COMETS"}, "their lengths differ: 7 and 6"),
        ({1: "PLANET...", 7: "..COMETS."}, "they do not line up"),
        ({4: "PLANET..."}, "PLANET to be centred"),
    ],
)
def test_theme_answers_that_the_symmetry_cannot_pair_are_named(rows, reason):
    tab = Tab.on().draw(*(rows.get(row, "." * 9) for row in range(9)))
    assert "theme" not in tab.warnings
    assert reason in tab.do("symmetry", name="rotational").run("pattern")["message"]


def test_clues_come_from_the_bank(tmp_path):
    bank = crossword.WordBank(tmp_path / "bank.db")
    bank.add({"cat": "It purrs", "cob": "Male swan"})
    bank.add({"cat": "Tabby, say"})
    tab = Tab.on(words=bank.words(), banks=[bank]).draw("CAT", "O##", "B##")
    assert tab.hints(FIRST)["clues"] == ["Tabby, say", "It purrs"]
    tab.do("clue", slot=FIRST, text="Mine").do("clue_all")
    assert tab.clues == {"CAT": "Mine", "COB": "Male swan"}


def test_fills_differ_until_there_is_no_other():
    tab, seen = Tab.on().draw("C.."), []
    while not tab.run("fill", another=bool(seen))["failed"]:
        seen += tab.rows
    assert sorted(seen) == ["CAB", "CAT", "COB", "COT"]
    assert tab.state["task"]["message"] == "No fill: there is no other fill."


def test_a_region_is_filled_and_refilled_alone(english):
    tab = Tab.on(words=english).draw("#....", ".....", "..A..", ".....", "....#")
    region = [[0, col] for col in range(5)]
    assert not tab.run("fill", cells=region)["failed"]
    first = tab.rows[0]
    assert first[1:] in english and tab.rows[1:] == [".....", "..A..", ".....", "....#"]
    for _ in range(3):
        tab.run("fill", cells=region, another=True)
        assert tab.rows[0] != first and tab.rows[1] == "....."
        first = tab.rows[0]


def test_a_refill_mends_what_a_ban_or_a_key_broke_and_keeps_the_rest(english):
    tab = Tab.on(words=english).draw("....#....", ".A..#....", "....#....", "....#....")
    tab.run("fill")
    banned, east = tab.rows[0][:4], [row[5:] for row in tab.rows]
    assert tab.do("ban", word=banned).rows[0][:4] == "...."
    tab.run("fill")
    assert banned not in words_of(tab)
    tab.type("t" if tab.rows[3][3] != "T" else "d", 3, 3)
    typed = tab.rows[3][3]
    tab.run("fill")
    assert all(word in english for word in words_of(tab)) and "repeated" not in tab.warnings
    assert (tab.rows[1][1], tab.rows[3][3]) == ("A", typed)
    assert [row[5:] for row in tab.rows] == east


def test_an_impossible_fill_names_the_entry_and_changes_nothing():
    tab = Tab.on().draw("Q..", "###", "...")
    task = tab.run("fill")
    assert task["message"] == "No fill: no word fits 1 across (Q??)."
    assert task["culprits"] == [FIRST] and tab.rows == ["Q..", "###", "..."]


@pytest.mark.parametrize("action", ["cancel", "block"])
def test_a_long_fill_shows_progress_and_stops(english, action):
    tab = Tab.on(words=english).do("new", height=8, width=8).do("fill")
    while "words tried" not in tab.state["task"]["message"]:
        assert tab.state["task"]["running"]
        time.sleep(0.02)
        tab.refresh()
    assert tab.do("credit", name="title", text="Meanwhile").state["task"]["running"]
    assert not tab.do(action, cells=[[0, 0]]).state["task"]["running"]
    started = time.perf_counter()
    assert not tab.draw("CA.").run("fill")["failed"]  # so the search has let go of the filler
    assert time.perf_counter() - started < 10


def is_valid(rows):
    """The rules of a pattern, stated afresh."""
    shape = ["".join("#" if text == "#" else "." for text in row) for row in rows]
    lines = shape + ["".join(column) for column in zip(*shape, strict=True)]
    white = {(r, c) for r, row in enumerate(shape) for c, text in enumerate(row) if text == "."}
    reached = [min(white)]
    for row, col in reached:
        beside = {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)}
        reached += (beside & white) - set(reached)
    long_enough = all(len(run) >= 3 for line in lines for run in line.split("#") if run)
    return long_enough and set(reached) == white and shape == [row[::-1] for row in shape[::-1]]


@pytest.mark.parametrize("seed", range(8))
def test_patterns_are_valid_and_repeatable(seed):
    chance = random.Random(seed)
    draft = blank(chance.randint(3, 13), chance.randint(3, 13))
    tries = ((each, pattern(draft, each)) for each in itertools.count(seed))
    seed, blocks = next(found for found in tries if found[1] is not None)
    assert is_valid(draft.written(dict.fromkeys(blocks, "#")).puzzle.grid)
    assert pattern(draft, seed) == blocks


def test_a_pattern_makes_entries_of_the_theme():
    draft = blank()
    for cell, word in (((2, 0), "moonwalker"), ((7, 4), "sunspot"), ((12, 5), "starstruck")):
        draft, _, _ = edits.typed(draft, cell, "across", word)
    blocks = next(filter(None, (pattern(draft, seed) for seed in range(9))))
    puzzle = draft.written(dict.fromkeys(blocks, "#")).puzzle
    assert is_valid(puzzle.grid) and 70 <= len(puzzle.entries) <= 80
    assert [e.word for e in puzzle.entries if e.finished] == ["MOONWALKER", "SUNSPOT", "STARSTRUCK"]


def test_another_pattern_keeps_the_users_blocks(english):
    tab = Tab.on(words=english).do("new", height=9, width=9).do("block", cells=[[0, 4]])
    for _ in range(2):
        assert not tab.run("pattern")["failed"]
        assert is_valid(tab.rows) and tab.rows[0][4] == "#"
        assert [0, 4] not in tab.puzzle["pencilled"]


def test_no_pattern_is_said_so():
    tab = Tab.on().do("new", height=3, width=3).do("block", cells=[[1, 1]])
    assert "No valid pattern" in tab.run("pattern")["message"]
    assert "3 to 30 squares" in tab.do("new", height=2, width=9).run("pattern")["message"]
