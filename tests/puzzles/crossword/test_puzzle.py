import pickle
import random

import pytest

import cspkit as csp
from cspkit.puzzles.crossword import Puzzle, from_record, to_record
from tests.crossword_checker import check_crossword


@pytest.mark.parametrize("seed", range(40))
def test_numbering_and_the_record(seed):
    chance = random.Random(seed)
    height, width = chance.randint(1, 7), chance.randint(1, 7)
    grid = [chance.choices(["A", "B", "", "STAR", "#", "%"], k=width) for _ in range(height)]
    bars = {(chance.randrange(height), chance.randrange(width), way) for way in ("across", "down")}
    puzzle = Puzzle(grid, bars=bars)
    check_crossword(to_record(puzzle))
    assert from_record(to_record(puzzle)) == puzzle


def test_a_puzzle_is_a_value():
    puzzle = Puzzle(["AB", "C#"]).with_clues({"AB": "First two"})
    assert {puzzle} == {pickle.loads(pickle.dumps(puzzle))}
    with pytest.raises(TypeError, match="cannot change"):
        puzzle.clues[0, 0, "down"] = "x"


@pytest.mark.parametrize(
    "grid, fields, message",
    [
        ([], {}, "no cells"),
        (["AB", "C"], {}, "row 2 has 1 cells"),
        (["A" * 256], {}, "limit of 255"),
        (["AB"], {"clues": {(0, 1, "across"): "x"}}, "no entry starts there"),
        (["A#"], {"circles": {(0, 1)}}, "row 1, column 2"),
        (["#AB#"], {"clue_cells": {(0, 1, "across"): (0, 3)}}, "not a clue cell beside"),
        (["#AB", "#C#"], {"clue_cells": {(0, 1, "across"): (0, 0)}}, "has no clue cell"),
        (
            ["#AB", "#C#"],
            {"clue_cells": {(0, 1, w): (0, 0) for w in ("across", "down")}},
            "no room",
        ),
    ],
)
def test_contradictions_are_refused(grid, fields, message):
    with pytest.raises(csp.InputError, match=message):
        Puzzle(grid, **fields)


def test_a_notebook_is_given_the_svg_that_is_saved(tmp_path):
    puzzle = Puzzle(["CAT", "A#O", "BOP"])
    puzzle.save(tmp_path / "a.svg", answers=True)
    assert puzzle._repr_svg_() == (tmp_path / "a.svg").read_text("utf-8")
