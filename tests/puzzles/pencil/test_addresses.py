"""Addresses at puzz.link, both ways, against those that pzprjs writes and reads."""

import json
import shutil
import subprocess

import pytest

import cspkit as csp
from cspkit.puzzles import pencil

LINKED = [name for name, genre in pencil.all_genres().items() if genre.link]
NEWER_THAN_PZPR = {"battleships", "simple_loop", "tents"}  # than its last release on npm

DESCRIBE = """
const pzpr = require("pzpr");
console.log(JSON.stringify(process.argv.slice(1).map(url => {
  const puzzle = new pzpr.Puzzle().open(url), all = list => Array.from(list || []);
  return {
    url: puzzle.getURL(),
    cells: all(puzzle.board.cell).map(c => [c.qnum, c.qnum2, c.qdir, c.qnums, c.ques]),
    outside: all(puzzle.board.excell).map(c => [(c.by - 1) / 2, (c.bx - 1) / 2, c.qnum]),
    borders: all(puzzle.board.border).map(b => b.ques),
  };
})));
"""


def token(genre, number, down, direction, runs, kind):
    """A cell of pzpr's, as we would type it."""
    if genre == "kakuro":
        return (
            f"{max(down, 0) or ''},{max(number, 0) or ''}"
            if max(down, number) > 0
            else "0-"[kind > 0]
        )
    if genre == "tapa" or number == -1:
        return "".join(map(str, runs or "-"))
    if genre in ("masyu", "yin_yang"):
        return "-wb"[number]
    return "x" if number == -2 else f"{number}{' nswe'[direction].strip()}"


def test_pzpr_reads_our_addresses_and_we_read_its():
    node = shutil.which("node")
    if not node or subprocess.run([node, "-e", "require('pzpr')"], capture_output=True).returncode:
        pytest.skip("npm's pzpr is not on NODE_PATH")
    puzzles = [pencil.example(name) for name in LINKED if name not in NEWER_THAN_PZPR]
    done = subprocess.run([node, "-e", DESCRIBE, *(x.url for x in puzzles)], capture_output=True)
    for puzzle, seen in zip(puzzles, json.loads(done.stdout), strict=True):
        genre, grid = puzzle.genre, puzzle.grid
        cells = [cell for cell in grid.cells if min(cell) >= genre.link.margin]
        blank = genre.clues.blank if genre.clues else "-"
        ours = [str(grid.clues.get(cell, blank)) for cell in cells]
        assert [token(genre.name, *cell) for cell in seen["cells"]] == ours, genre.name
        if genre.rooms:
            assert seen["borders"] == [int(pair in grid.borders) for pair in grid.pairs]
        if genre.outside:
            assert {(r, c): n for r, c, n in seen["outside"] if n >= 0} == grid.outside
        assert pencil.read(seen["url"]) == puzzle


@pytest.mark.parametrize("name", LINKED)
def test_there_and_back(name):
    assert pencil.read(pencil.example(name).url).rows == pencil.example(name).rows


@pytest.mark.parametrize("name", LINKED)
def test_published_puzzles_have_the_addresses_that_pzprjs_gave_them(name, data):
    for record in map(
        json.loads, (data / "pencil" / f"{name}.jsonl").read_text().splitlines()[::3]
    ):
        puzzle = pencil.read("\n".join(record["problem"]), name)
        assert puzzle.url.rstrip("/") == record["url"].rstrip("/")
        assert pencil.read(record["url"]).url == puzzle.url


def test_addresses_found_in_the_wild(data):
    refused = []
    for record in map(json.loads, (data / "pencil" / "puzzlink.jsonl").read_text().splitlines()):
        try:
            puzzle = pencil.read(record["url"])
        except csp.InputError as error:
            refused.append(str(error).partition("not supported: ")[2])
        else:
            assert (puzzle.genre.name, pencil.read(puzzle.url)) == (record["genre"], puzzle)
    assert len(refused) == 6 and all(refused)


@pytest.mark.parametrize(
    "address",
    [
        "http://pzv.jp/p.html?mashu/3/1/f",
        "pzprxs.vercel.app/p?masyu_edit/3/1/f/",
        " <https://puzz.link/p?type=editor&pearl/3/\n1/f&fbclid=x> ",
        "https://puzz.link/p?mashu%2F3%2F1%2Ff=",
    ],
)
def test_as_people_paste_them(address):
    assert pencil.read(address).rows == ["1 3", "w b -"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("mashu/f/3/1/f", "not supported: a loop through every cell"),
        ("mashu/q/3/1/f", "not supported: masyu with the flag 'q'"),
        ("mashu/v:/3/1/f", "its setter has changed the rules"),
        ("fillomino/2/1/hg", "not supported: given borders"),
        ("battleship/1/1/hg//p", "ships that are not straight"),
        ("sudoku/4/4/v", "of sudoku, which is not supported"),
        ("mashu/3/2/f", "copy the whole of it"),
        ("mashu/3/1/f00", "goes on after the grid"),
        ("mashu/3/1/z", "not a grid of this size and genre"),
        ("mashu/99999/1/0", "from 1 to 200"),
        ("slither", "not a puzzle's address"),
    ],
)
def test_variants_and_damage_are_refused_by_name(query, message):
    with pytest.raises(csp.InputError, match=message):
        pencil.read(f"https://puzz.link/p?{query}")


def test_a_border_that_ends_inside_a_room_counts():
    plain, stubbed = (pencil.read(f"https://puzz.link/p?heyawake/3/2/{x}0g") for x in "0o")
    assert plain.check("- - -\n- - -")
    assert [x.rule for x in stubbed.check("- - -\n- - -").faults] == [
        "no unshaded run crosses two borders"
    ]
