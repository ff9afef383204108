"""A genre draws in a few lines, with every writer."""

import io
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from rich.console import Console

import cspkit as csp
from cspkit.drawing import Board

poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")


def slitherlink():
    board = Board(2, 3)
    for row in range(3):
        for column in range(4):
            board.dot((row - 0.5, column - 0.5))
    for cell, clue in {(0, 0): 2, (0, 1): 3, (1, 0): 3, (1, 2): 0}.items():
        board.write(cell, clue)
    board.borders([[(0, 0), (0, 1), (1, 0)]])
    board.cross((1, 1.5))
    return board


def masyu():
    board = Board(3, 4)
    board.grid()
    board.frame()
    board.line((0, 0), (0, 3), (2, 3), (2, 0), (0, 0), colour="green")
    board.circle((0, 0), "black")
    board.circle((1, 3))
    return board


def heyawake():
    board = Board(3, 3)
    board.grid()
    board.borders([[(0, 0), (0, 1), (1, 0), (1, 1)], [(0, 2), (1, 2)], [(2, 0), (2, 1), (2, 2)]])
    board.fill([(1, 1), (0, 2)])
    board.write((0, 0), 1)
    return board


def medley():
    board = Board(2, 3, holes=[(1, 2)])
    board.grid()
    board.cage([(0, 0), (0, 1), (1, 0)])
    board.note((0, 0), 12, on="white")
    board.fill([(1, 1)], "gold")
    board.wall((0, 2), (0, 3))
    board.arrow((0, 2), "↓")
    board.write((-1, 1), 4)
    return board


PRINTED = {
    slitherlink: """
┏━━━━━━━┓   ·
┃ 2   3 ┃
┃   ┏━━━┛   ·
┃ 3 ┃   × 0
┗━━━┛   ·   ·""",
    masyu: """
┏━━━━━━━━━━━━━━━┓
┃ ●━━━━━━━━━━━┓ ┃
┃─┃─┼───┼───┼─┃─┃
┃ ┃ │   │   │ ○ ┃
┃─┃─┼───┼───┼─┃─┃
┃ ┗━━━━━━━━━━━┛ ┃
┗━━━━━━━━━━━━━━━┛""",
    heyawake: """
┏━━━━━━━┳━━━┓
┃ 1 │   ┃███┃
┃───┼───┃───┃
┃   │███┃   ┃
┣━━━━━━━┻━━━┫
┃   │   │   ┃
┗━━━━━━━━━━━┛""",
    medley: """
       4
╔═12══════╗────╻
║    │    ║ ↓  ┃
║────╔════╝────╹
║    ║░░░░│
╚════╝────┘""",
}
# Places, and how light each is: from 0 for black to 255 for white.
SHADES = {
    slitherlink: {(0.5, 1): 26, (0.5, 0): 255, (1.5, 2.5): 26, (0, 2): 255},
    masyu: {(0.2, 0): 0, (1, 3): 255, (0, 1): 75, (1, 1): 255},
    heyawake: {(1, 1): 26, (1, 0): 255, (1.5, 0): 26, (0, 2): 26},
    medley: {(1, 1): 202, (0, 2.5): 26, (1, 2.5): 255, (0, 2): 26},
}


@pytest.mark.parametrize("genre", PRINTED)
def test_a_board_prints_in_characters(genre):
    assert f"\n{genre()}" == PRINTED[genre]


@pytest.mark.parametrize("ending", [".png", pytest.param(".PDF", marks=poppler)])
@pytest.mark.parametrize("genre", SHADES)
def test_a_file_has_ink_where_the_board_says(genre, ending, tmp_path):
    (board := genre()).save(path := tmp_path / f"board{ending}")
    if ending == ".PDF":
        drawn = subprocess.run(["pdftoppm", "-png", "-r", "144", path], capture_output=True)
        path = io.BytesIO(drawn.stdout)
    image = Image.open(path).convert("L")
    for (row, column), shade in SHADES[genre].items():
        point = 80 * (column + 0.5 - board.left), 80 * (row + 0.5 - board.top)
        assert image.getpixel(tuple(map(int, point))) == pytest.approx(shade, abs=12)


def test_svg_and_notebooks_keep_text_as_text(tmp_path):
    board = slitherlink()
    board.write((0, 2), "<b>&\x1b")
    board.fill([(0, 2)], '"><script>', title="</title>")
    board.save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text("utf-8") == board._repr_svg_()
    picture = ElementTree.fromstring(board.svg())
    assert [text.text for text in picture.findall("{*}text")] == [*"2330×", "<b>&"]
    assert picture.find("{*}path/{*}title").text == "</title>" and "\x1b" not in str(board)


def test_a_terminal_has_the_colours():
    console = Console(file=io.StringIO(), force_terminal=True, color_system="truecolor")
    console.print(medley())
    assert "48;2;255;215;0m " in console.file.getvalue()


def test_the_picture_grows_to_hold_what_is_outside():
    board = medley()
    assert (board.top, board.top + board.height) == pytest.approx((-1, 2.075))


def test_what_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(csp.InputError, match=r"one of \.svg, \.pdf, \.png, \.txt"):
        masyu().save(tmp_path / "a.jpg")
    with pytest.raises(csp.InputError, match=r"pixels; write \.pdf or \.svg"):
        Board(500, 500).save(tmp_path / "a.png")
    assert list(tmp_path.iterdir()) == []


def test_solving_loads_no_writer():
    program = (
        "import sys; from cspkit.puzzles import sudoku, tiling; import cspkit.cli.sudoku;"
        "print(sudoku.solve([0] * 16).puzzle, file=sys.stderr);"
        "print(*sorted(x for x in sys.modules if x.startswith(('cspkit.drawing.', 'PIL'))))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "cspkit.drawing.saving\n"


@pytest.mark.parametrize("text", ["🙂", "\U0010fffd", "שלום 12"])
def test_a_png_is_drawn_whatever_the_fonts(text, tmp_path):
    (board := heyawake()).write((1, 0), text)
    board.save(tmp_path / "a.png")
    assert Image.open(tmp_path / "a.png").size == (252, 252)
