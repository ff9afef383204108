"""Files as other programs write them."""

import json
import struct
import zipfile

import puz
import pytest

from cspkit import InputError
from cspkit.puzzles.crossword import Puzzle, fill, read_grid, read_puzzle
from tests.puzzles.crossword.samples import JPZ, RICH

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RING = {
    "kind": ["http://ipuz.org/crossword#1"],
    "dimensions": {"width": 3, "height": 3},
    "puzzle": [[1, 0, 2], [0, "#", 0], [3, 0, 0]],
    "solution": [list("CAT"), list("O#O"), list("WOE")],
}


@pytest.fixture
def read(tmp_path):
    def reader(content, ending="ipuz"):
        data = json.dumps(RING | content).encode() if isinstance(content, dict) else content
        (tmp_path / f"p.{ending}").write_bytes(data)
        return read_puzzle(tmp_path / f"p.{ending}")

    return reader


def clued(puzzle):
    return {entry.word: entry.clue for entry in puzzle.entries if entry.clue}


@pytest.mark.parametrize("sides", ["RB", "R, B", "b r", "right,bottom", ["R", "B"]])
def test_bars(read, sides):
    rows = [[{"cell": 1, "style": {"barred": sides}}, 0, 2], *RING["puzzle"][1:]]
    assert read({"puzzle": rows}).bars == {(0, 1, "across"), (1, 0, "down")}


def test_a_bar_on_no_side_is_refused(read):
    with pytest.raises(InputError, match="`barred` is 'X'"):
        read({"puzzle": [[{"style": {"barred": "X"}}, 0, 2], *RING["puzzle"][1:]]})


@pytest.mark.parametrize("block", ["#", None, 0])
@pytest.mark.parametrize("shown", [0, None, "labels"])
def test_a_diagramless_puzzles_own_labels_decide(read, block, shown):
    labels = [[3, 0, 1], [0, 0, 0], [2, 0, 0]]
    solution = [
        [block if x == "#" else {"value": x, "cell": n} for x, n in zip(*rows, strict=True)]
        for rows in zip(RING["solution"], labels, strict=True)
    ]
    fields = {
        "kind": ["http://ipuz.org/crossword/diagramless#1"],
        "puzzle": labels if shown else [[shown] * 3] * 3,
        "solution": solution,
        "clues": {"Across": [[2, "Grief"], [3, "Pet"]], "Down": [[1, "Digit"], [3, "Milker"]]},
    }
    assert clued(read(fields)) == {"CAT": "Pet", "WOE": "Grief", "TOE": "Digit", "COW": "Milker"}


def test_a_diagramless_puzzle_may_show_only_its_first_label(read):
    fields = {"puzzle": [[1, 0, 0], [0] * 3, [0] * 3], "clues": {"Across": [["03", "Grief"]]}}
    assert clued(read(fields)) == {"WOE": "Grief"}


@pytest.mark.parametrize("origin", [0, 1])
@pytest.mark.parametrize("order", [1, -1])
def test_clues_placed_by_their_cells(read, origin, order):
    def cells(*pairs):
        return [[x + origin, y + origin][::order] for x, y in pairs]

    clues = {
        "Across": [{"clue": "Pet", "cells": cells((0, 0), (1, 0), (2, 0))}],
        "Down": [{"number": 1, "clue": "Digit", "cells": cells((2, 0), (2, 1), (2, 2))}],
        "Bent": [{"clue": "Corner", "cells": cells((0, 1), (0, 2), (1, 2))}],
    }
    puzzle = read({"clues": clues})
    assert clued(puzzle) == {"CAT": "Pet", "TOE": "Digit"} and puzzle.notes == "Bent: Corner"


TOP, RIGHT = [[1, 1], [2, 1], [3, 1]], [[3, 1], [3, 2], [3, 3]]


@pytest.mark.parametrize(
    "clue",
    [
        {"number": [1, 2], "clue": "Paw part"},
        {"numbers": ["1", "2"], "clue": "Paw part"},
        [[1, 2], "Paw part"],
        ["1/2", "Paw part"],
        ["1, 2 down", "Paw part"],
        {"label": "1A/2D", "clue": "Paw part"},
        {"number": 1, "continued": [{"number": 2, "direction": "Down"}], "clue": "Paw part"},
        {"cells": TOP + RIGHT, "clue": "Paw part"},
        {"cells": TOP, "continued": [{"cells": RIGHT}], "clue": "Paw part"},
    ],
)
def test_a_linked_clue(read, clue):
    puzzle = read({"clues": {"Across": [clue]}})
    assert clued(puzzle) == {"CAT": "(With 2 down) Paw part", "TOE": "See 1 across"}


def test_a_link_goes_to_the_entry_with_no_clue_of_its_own(read):
    puzzle = read({"clues": {"Across": [[1, "Pet"], [[3, 1], "Sad milker"]]}})
    assert clued(puzzle) == {"CAT": "Pet", "WOE": "(With 1 down) Sad milker", "COW": "See 3 across"}


@pytest.mark.parametrize("stand_in", "?X- ")
def test_a_puz_without_its_solution_is_unfilled(read, stand_in):
    file = puz.Puzzle()
    file.width, file.height, file.solution, file.fill = 3, 3, stand_in * 9, "-" * 9
    file.clues = list("abcdef")
    puzzle = read(file.tobytes(), "puz")
    assert puzzle.grid == (("",) * 3,) * 3 and len(puzzle.clues) == 6


def test_an_ipuz_without_its_solution_is_unfilled(read):
    assert len(read({"solution": [list("???"), list("?#?"), list("???")]}).unfinished) == 4


def test_a_puz_is_read_whatever_its_checksums_unless_it_is_cut_short(read, tmp_path):
    RICH.save(tmp_path / "rich.puz")
    data = (tmp_path / "rich.puz").read_bytes()
    zeroed = bytearray(data)
    zeroed[:2], zeroed[14:24] = bytes(2), bytes(10)
    struct.pack_into("<H", zeroed, data.index(b"GEXT") + 6, 0)
    assert read(bytes(zeroed), "puz") == RICH
    for end in data.index(b"Summit"), data.index(b"STAR;") + 2, len(data) - 4:
        with pytest.raises(InputError, match="its end is missing"):
            read(data[:end], "puz")


@pytest.mark.parametrize(
    ("old", "new", "part", "changed"),
    [
        (b"Year 6", b"Year 7", "clues or credits", lambda puzzle: puzzle.author == "Year 7"),
        (b"Summit", b"Submit", "clues or credits", lambda puzzle: "Submit" in str(puzzle)),
        (b"CAT", b"COT", "answers", lambda puzzle: puzzle.across[0].word == "COT"),
        (b"STAR;", b"SCAR;", "rebus answers", lambda puzzle: "SCAR" in str(puzzle)),
    ],
)
def test_the_part_of_a_puz_that_fails_its_checksum_is_named(tmp_path, old, new, part, changed):
    RICH.save(path := tmp_path / "rich.puz")
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    with pytest.warns(UserWarning, match=f"may be damaged: the checksum fails for the {part};"):
        assert changed(read_puzzle(path))


def test_a_puz_with_only_its_overall_checksum_is_checked_by_that(tmp_path):
    Puzzle(["CAT"]).save(path := tmp_path / "p.puz")
    data = path.read_bytes()
    path.write_bytes(data[:16] + bytes(8) + data[24:].replace(b"CAT", b"COT"))
    with pytest.warns(UserWarning, match="checksum fails for the answers or clues"):
        read_puzzle(path)


@pytest.mark.parametrize("sums", ["zero", "overall", "parts", "another puzzle's", "before solving"])
def test_checksums_that_tell_of_no_damage_are_passed_over(tmp_path, recwarn, sums):
    Puzzle(["DOGS", "O###"], title="Other").save(path := tmp_path / "p.puz")
    other = path.read_bytes()
    Puzzle(["CAT"]).save(path)
    data = path.read_bytes()
    stale = {
        "zero": bytes(2) + data[2:14] + bytes(10) + data[24:],
        "overall": other[:2] + data[2:],
        "parts": data[:14] + other[14:24] + data[24:],
        "another puzzle's": other[:24] + data[24:],
        "before solving": data.replace(b"CAT---", b"CATC--"),
    }
    path.write_bytes(stale[sums])
    assert stale[sums] != data and read_puzzle(path) == Puzzle(["CAT"])
    assert not [each for each in recwarn if "checksum fails" in str(each.message)]


def zipped(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._puzzle.xml", "junk")
        archive.writestr("puzzle.xml", content)
    return path


def test_jpz_zipped_or_not(read, tmp_path):
    expected = Puzzle(
        ["CAT#", "O#O#", ["W", "O", "E", "STAR"]],
        title="Pets & co",
        author="Ann <a.lee@example.com>",
        copyright="© Ann",
        notes="Two\nlines",
        circles={(0, 1)},
        givens={(1, 0)},
        outside={(0, 3), (1, 3)},
        bars={(2, 3, "across")},
    ).with_clues(
        {"CAT": "(With 2 down) Paw part (3,3)", "TOE": "See 1 across", "WOE": "Great grief"}
    )
    assert read(JPZ.encode(), "jpz") == expected
    assert read_grid(zipped(tmp_path / "z.jpz", JPZ)) == expected


@pytest.mark.parametrize(
    "content, message",
    [
        (JPZ[:400], "not well-formed"),
        (JPZ.replace("crossword>", "acrostic>"), "holds no crossword"),
        (JPZ.replace('width="4"', 'width="400"'), "over the limit"),
        (JPZ.replace('width="4"', 'width="2"'), "outside its grid"),
        (JPZ.replace('x="1-3"', 'x="one"'), "damaged"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a/>', "declares XML entities"),
        (" " * 16_000_001, "longer than the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_jpz(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_puzzle(zipped(tmp_path / "p.jpz", content))


def test_a_fill_keeps_the_marks_in_a_rebus():
    made = fill(Puzzle([["r&d", "1/2", "&"], ["#"] * 3, ["O", "", "#"]]), ["ox"])
    assert made.puzzle.grid[0] == ("R&D", "1/2", "&") and made.puzzle.across[1].word == "OX"
