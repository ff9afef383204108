"""Whatever has a picture is saved in each format, from Python and from the command line."""

import pytest
from PIL import Image

import cspkit as csp
from cspkit.puzzles import crossword, sudoku, tiling

SIGNATURES = {".svg": b"<svg ", ".pdf": b"%PDF-", ".png": b"\x89PNG\r"}
DRAWN = {
    "sudoku show 1.....2..3.....4": lambda: sudoku.parse("1.....2..3.....4"),
    "tile 3x3x3 --pieces soma": lambda: tiling.Puzzle("3x3x3", "soma").solve(),
    "explain australia --structure": lambda: csp.structure(csp.load("australia")),
}


@pytest.mark.parametrize("command", DRAWN)
def test_a_file_is_of_the_kind_that_its_name_promises(command, cli, tmp_path):
    thing = DRAWN[command]()
    for ending, signature in SIGNATURES.items():
        thing.save(saved := tmp_path / f"saved{ending}")
        assert cli(*command.split(), "-o", told := tmp_path / f"told{ending}").returncode == 0
        assert saved.read_bytes()[:5] == told.read_bytes()[:5] == signature
    assert saved.read_bytes() == told.read_bytes()
    thing.save(tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text("utf-8") == f"{thing}\n"
    with pytest.raises(csp.InputError, match=r"cannot write \.docx"):
        thing.save(tmp_path / "a.docx")


def test_a_crossword_as_png_has_its_letters_only_when_asked(tmp_path):
    ink = []
    for answers in None, False, True:
        crossword.Puzzle(["CAT", "A#O", "BOP"]).save(
            tmp_path / "a.png", answers=answers, fill_in=True
        )
        ink.append(Image.open(tmp_path / "a.png").convert("L").histogram()[26])
    assert ink[0] == ink[1] < ink[2]


def test_the_largest_sudoku_is_read_back_from_its_picture(tmp_path):
    full = sudoku.parse([(r % 6 * 6 + r // 6 + c) % 36 + 1 for r in range(36) for c in range(36)])
    full.save(tmp_path / "a.svg")
    assert list(sudoku.read(tmp_path / "a.svg")) == [full]
