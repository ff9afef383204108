import re

import pytest

import cspkit as csp
from cspkit.puzzles.nonogram.reader import read

PUZZLE = 'title "Gap"\nwidth 3\nheight 3\n\nrows\n1,1\n0\n3\n\ncolumns\n1,1\n1\n1,1\n'


@pytest.mark.parametrize(
    "text",
    [
        PUZZLE,
        PUZZLE.upper(),
        PUZZLE.replace("\n0\n", "\n\n"),
        PUZZLE.replace("\n", "\n\n"),
        PUZZLE.replace(",", " "),
        PUZZLE.replace(",", "; ").replace("\n", " \r\n  "),
        "My puzzle\n" + PUZZLE + '\ngoal "000000000"\n',
    ],
)
def test_ways_of_writing_one_puzzle(text, cli, tmp_path):
    (tmp_path / "gap.non").write_bytes(text.encode())
    assert cli("solve", tmp_path / "gap.non", "--all").stdout == "██ ·██\n · · ·\n██████\n"


def test_colours_and_a_last_clue_that_is_blank():
    statement = read("color a #ff0000\nwidth 2\nheight 2\nrows\n1a,1b\n\n\ncolumns\n1a\n1b", "", {})
    assert statement.show(csp.solve(statement.model)) == "aabb\n · ·"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("width 3\n", "", "a.non: needs a line such as `width 10`"),
        ("width 3", "width three", "line 2: write the width like"),
        ("width 3", "width 99999999", "line 2: the width must be from 1 to 300"),
        ("height 3", "height 2", "line 5: the height is 2, but there are 3 rows"),
        ("height 3", "height 9", "line 5: the height is 9, but there are 4 rows"),
        ("\n0\n", "\n1.5\n", "line 7: write a clue like 3,1,2"),
        ("columns", "rows", "line 10: has `rows` twice"),
        ("columns", "other", "needs a line `columns`"),
    ],
)
def test_bad_files(old, new, message):
    with pytest.raises(csp.InputError, match=re.escape(message)):
        read(PUZZLE.replace(old, new), "a.non", {})


def test_published_puzzles_have_their_goal_as_the_only_solution(data):
    paths = list((data / "nonograms").glob("*.non"))
    assert len(paths) == 8
    for path in paths:
        found = ["".join(map(str, each["grid"].flat)) for each in csp.solutions(csp.load(path))]
        assert found == re.findall(r'goal "(\d+)"', path.read_text(encoding="utf-8")), path.name
