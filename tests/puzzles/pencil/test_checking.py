"""`check` names the rule that an attempt breaks, and the cells."""

import pytest

import cspkit as csp
from cspkit.puzzles import pencil


def check(genre, puzzle, attempt):
    return pencil.read(puzzle.replace("|", "\n"), genre).check(attempt.replace("|", "\n"))


@pytest.mark.parametrize(
    ("genre", "puzzle", "attempt", "fault"),
    [
        ("slitherlink", "1 3|3--", "x - -", "a number counts the lines round it: row 1, column 1"),
        (
            "slitherlink",
            "1 4|----",
            "x x - x",
            "the lines make one loop: row 1, column 3; row 1, column 4",
        ),
        ("hitori", "2 2|1 2|2 1", "x -|- x", "the unshaded cells are connected: row 1, column 2"),
        (
            "hitori",
            "1 3|1 2 1",
            "- - -",
            "no unshaded number repeats in a line: row 1, column 1; row 1, column 3",
        ),
        (
            "nurikabe",
            "1 4|2---",
            "- x x x",
            "an island holds one number, which is its size: row 1, column 1",
        ),
        ("nurikabe", "1 4|1---", "- x x -", "every island holds a number: row 1, column 4"),
        (
            "nurikabe",
            "2 3|1--|---",
            "- x x|x x x",
            "the sea has no 2×2 block: rows 1 to 2, columns 2 to 3",
        ),
        ("futoshiki", "2 2|0 0|0 0", "1 2|2 7", "a number is from 1 to 2: row 2, column 2"),
        (
            "futoshiki",
            "3 3|000|000|000",
            "1 2 1|- - -|- - -",
            "no number repeats in a row: row 1, column 1; row 1, column 3",
        ),
        (
            "fillomino",
            "1 3|---",
            "1 3 3",
            "a number is the size of its region: row 1, column 2; row 1, column 3",
        ),
        (
            "masyu",
            "2 2|w-|--",
            "se sw|ne nw",
            "the loop goes straight through a white pearl: row 1, column 1",
        ),
        ("hidato", "1 3|---", "1 3 2", "1 touches 2"),
        (
            "shikaku",
            "1 4|2--2",
            "a b b b",
            "a region is a rectangle round one number, its area: row 1, column 1; row 1, column 2",
        ),
        (
            "skyscrapers",
            "2 2|2-|--|--|--|--|--",
            "2 1|1 2",
            "a number counts the towers seen: row 1, column 1; row 2, column 1",
        ),
        (
            "hashi",
            "1 7|1-1-1-1",
            "- 1 - - - 1 -",
            "the islands are connected: row 1, column 1; row 1, column 3",
        ),
    ],
)
def test_the_broken_rule_is_named(genre, puzzle, attempt, fault):
    verdict = check(genre, puzzle, attempt)
    assert not verdict
    assert list(map(str, verdict.faults)) == [fault]


@pytest.mark.parametrize("name", pencil.all_genres())
def test_any_change_to_a_unique_solution_is_a_fault(name):
    puzzle = pencil.example(name)
    (solution,) = puzzle.solve().solutions
    first, *others = solution.values
    for place in list(first)[:: len(first) // 2]:
        changed = {
            **first,
            place: 2 if first[place] == 1 and 0 not in first.values() else int(first[place] != 1),
        }
        assert puzzle.check(pencil.Marks(puzzle, [changed, *others])).faults


def test_an_unfinished_attempt_is_neither_right_nor_wrong():
    verdict = check("nurikabe", "1 4|2---", "- ? x ?")
    assert (bool(verdict), verdict.finished, verdict.faults) == (False, False, [])


@pytest.mark.parametrize(
    ("genre", "puzzle", "attempt", "message"),
    [
        ("masyu", "2 2|--|--", "se sw|ne -", "row 2, column 2: - does not fit the sw"),
        ("masyu", "2 2|--|--", "ns -|- -", "row 1, column 1: ns leads out of the grid"),
        ("hashi", "1 4|1--1", "- 1 2 -", "row 1, column 3: a bridge must run unchanged"),
        ("hitori", "1 2|1 2", "x q", "line 1: row 1, column 2: 'q' is not an answer; write x"),
        ("hitori", "1 2|1 2", "2 1|x|-", "the puzzle's size is 1 2"),
    ],
)
def test_an_attempt_that_cannot_be_read(genre, puzzle, attempt, message):
    with pytest.raises(csp.InputError, match=message):
        check(genre, puzzle, attempt)
