"""Puzzles as people type them, and what a bad grid is told."""

import pytest

import cspkit as csp
from cspkit.puzzles import pencil

CLEAN = "2 3\n- w -\nb - -"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff2 3\r\n- w -\r\nb - -\r\n\r\n",
        "# From Monday's paper\n\n  2x3\n  .\tW\t.\n  B\u00a0 . _",
        "2 × 3\n-w-\nb–—",
    ],
)
def test_the_same_puzzle_however_it_is_typed(text):
    assert pencil.read(text, "masyu").rows == CLEAN.splitlines()


@pytest.mark.parametrize(
    ("genre", "text", "message"),
    [
        ("masyu", "", "is empty"),
        ("masyu", "- w -|b - -", "line 1: the first line must give the numbers of rows"),
        ("masyu", "2 3|- w -|b -", "line 3: row 2 should have 3 entries, not 2"),
        ("masyu", "2 3|-,w,-|b,-,-", "put spaces between"),
        ("masyu", "2 3|- w -", "ends before row 2"),
        ("masyu", "1 3|- w -|b - -", "line 3: the masyu puzzle has ended"),
        ("masyu", "2 3|- w -|b - 7", "line 3: row 2, column 3: '7' is not a clue; write b for"),
        ("masyu", "2 3 1|- w -|b - -", "only the numbers of rows and columns"),
        ("masyu", "999999 3", "from 1 to 200 cells a side"),
        ("slitherlink", "1 1|5", "a number from 0 to 4"),
        ("tents", "1 2|1 x|1|x -", "line 2: column 2: 'x' is not a clue"),
        ("kenken", "2 3", "is square"),
        ("kenken", "2 2|3+ -|- -|a a|b b", "row 2, column 1: its cage has no target"),
        ("heyawake", "1 2|1 0|a a", "row 1, column 2: its room has a clue already"),
        ("lits", "1 2|a @", "holes is a variant"),
        ("numberlink", "1 3|1 2 1", "row 1, column 2: 2 must be in two cells"),
        ("kakuro", "1 3|,18 0 0", "row 1, column 1: the 2 cells to the right cannot add up to 18"),
        ("futoshiki", "1 1|0U", "points out of the grid"),
        ("tapa", "1 1|44", "the runs 44 do not fit"),
        ("star_battle", "1 1|a", "the stars in a row"),
        ("battleships", "1 1|1|1|-", "how many ships"),
        ("skyscrapers", "2 2 1|--|--|--|--|--|--", "variant that is not supported"),
        ("slitherlnk", "", "did you mean slitherlink"),
    ],
)
def test_a_bad_grid_is_told_the_place_and_the_cause(genre, text, message):
    with pytest.raises(csp.InputError, match=message):
        pencil.read(text.replace("|", "\n"), genre)


@pytest.mark.parametrize("name", ["Star Battle", "star-battle", "starbattle"])
def test_a_genre_by_any_of_its_names(name):
    assert pencil.genre_named(name).name == "star_battle"
