import pytest

from cspkit import InputError
from cspkit.puzzles.crossword import Puzzle, read_grid
from cspkit.puzzles.crossword.filling.grid_reading import as_grid, parse_grid, read_grids

GRID = (("#", "", ""), ("", "A", ""), ("", "", "#"))


@pytest.mark.parametrize(
    "grid",
    [
        "#..\n.A.\n..#",
        "#__\r\n_a_\r\n\r\n__#\r\n",
        "  #--  \n  -A-\n  --#",
        ".--\n-A-\n--.",
        "■ . .\n. A .\n. . ■",
        "#,,\n,a,\n,,#",
        "#\t\t\n\tA\t\n\t\t#",
        ";#;.;.;\n;;;;\n;.;A;.;\n;.;.;#;",
        "```\n#??\n?A?\n??#\n```",
        ["#..", ".a.", "..#"],
        GRID,
        str(Puzzle(GRID)),
    ],
)
def test_one_grid_written_many_ways(grid):
    assert as_grid(grid).grid == GRID


def test_an_open_row_of_a_spreadsheet_is_kept():
    assert parse_grid("#\t\t\n\t\t\n\t\t#").height == 3


@pytest.mark.parametrize(
    ("text", "edge"), [("#,,\n,,\n,,#\n,,\n", "last row"), (",#,\n,,\n,,#\n", "first column")]
)
def test_what_may_be_a_margin_is_reported(text, edge):
    with pytest.warns(UserWarning, match=f"took the empty {edge} for cells to fill"):
        parse_grid(text)


@pytest.mark.parametrize("title", ["Monday puzzle\n", "Monday\n\n", "# my own grid\n"])
def test_a_title_is_reported(title):
    with pytest.warns(UserWarning, match="line 1: took this for a title"):
        assert parse_grid(title + "#..\n.A.\n..#").grid == GRID


def test_clusters_and_rebuses():
    assert parse_grid("শিক্ষা\n..").grid[0] == ("শি", "ক্ষা")
    assert parse_grid("HEART .\n. .").grid[0] == ("HEART", "")


def test_a_cell_in_no_entry_becomes_a_block():
    with pytest.warns(UserWarning, match="row 1, column 4 is in no entry"):
        assert parse_grid("..#.").grid == (("", "", "#", "#"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "has no grid"),
        ("...\n..\n...", "line 2: this row has 2 cells, but others have 3"),
        ("HELLO\n...\n...", "line 1: this row has 5 cells"),
        ("...\n.@.", "line 2: column 2 has '@'"),
        ("010\n000", "0 and 1 could each mean a block"),
        ("##\n#.", "nothing to fill"),
        ("." * 300, "over the limit of 255"),
    ],
)
def test_bad_grids(text, message):
    with pytest.raises(InputError, match=f"^mine.txt.*{message}"):
        parse_grid(text, "mine.txt")


def test_a_saved_puzzle_is_a_grid(tmp_path):
    Puzzle(GRID).save(tmp_path / "saved.json")
    assert read_grid(tmp_path / "saved.json").grid == GRID


def test_real_grids_have_their_listed_number_of_entries(data):
    folder = data / "crossword" / "grids"
    listed = [line.split("\t") for line in (folder / "INDEX.tsv").read_text().splitlines()[1:]]
    found = {name: len(grid.entries) for name, grid in read_grids(folder).items()}
    assert found == {str(folder / f"{row[0]}.txt"): int(row[2]) for row in listed}


def test_our_own_text_is_a_grid_whatever_its_labels(tmp_path):
    puzzle = Puzzle(["CAT", "A#O", "BOP"], labels={"across": "Mots horizontaux"})
    puzzle.save(tmp_path / "p.txt")
    assert read_grid(tmp_path / "p.txt").grid == puzzle.grid
