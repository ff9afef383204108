"""Booklets."""

import shutil
import subprocess
from itertools import combinations

import pytest

from cspkit.drawing import fonts
from cspkit.drawing.shapes import Inset, Text
from cspkit.errors import InputError, ModelError
from cspkit.puzzles import pencil
from tests.puzzles.crossword.files.test_saving import need_font


def words(page):
    return [shape.text for shape in page.shapes if isinstance(shape, Text)]


def boards(page):
    return [shape for shape in page.shapes if isinstance(shape, Inset)]


def corridor(rows, columns):
    """A Shikaku of any size, whose rectangles are its rows."""
    return pencil.read(f"{rows} {columns}" + f"\n{columns}{' -' * (columns - 1)}" * rows, "shikaku")


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_mixed_sizes_keep_their_order_and_stay_apart_on_the_paper(paper):
    puzzles = [pencil.example("battleships"), corridor(3, 25), *[corridor(4, 5)] * 7]
    book = pencil.booklet([*puzzles, corridor(24, 2)], paper=paper, grades=False)
    headings = [x for page in book.pages for x in words(page) if x[:1].isdigit() and ". " in x]
    assert headings == ["1. Battleships", *(f"{n}. Shikaku" for n in range(2, 11))] * 2
    assert len(book.pages) <= 8 and not book.notes
    for page in book.pages:
        boxes = [(x, y, x + s * b.width, y + s * b.height) for b, x, y, s in boards(page)]
        for left, top, right, bottom in boxes:
            assert -1 < left < right < page.width - 83 and 41 < top < bottom < page.height - 42
        for a, b in combinations(boxes, 2):
            assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]


def test_the_answers_are_only_at_the_back():
    puzzle = pencil.example("masyu")
    first, last = pencil.booklet([puzzle]).pages
    assert [each.group.svg() for each in boards(first)] == [puzzle.svg()]
    assert [each.group.svg() for each in boards(last)] == [puzzle.solve().svg()]
    assert puzzle.grade().level in words(first)
    pages = pencil.booklet([puzzle] * 3, answers=False, per_page=2, grades=False).pages
    assert [len(boards(page)) for page in pages] == [0, 2, 1]


def test_with_no_docstring_the_rules_are_their_names():
    @pencil.genre(answer=pencil.Shading())
    def all_dark(model, grid, shaded):
        model.rule("every cell is shaded", [x == 1 for x in shaded.values()])

    puzzle = pencil.read("2 2", all_dark)
    assert {"All Dark", "Every cell is shaded."} <= {*words(pencil.booklet([puzzle]).pages[0])}
    assert ">Every cell is shaded.</p>" in puzzle.page().html


def test_a_doubtful_puzzle_is_labelled():
    texts = "2 2\n0 0\n0 0", "2 2\n1 1\n0 0"
    book = pencil.booklet(pencil.read(text, "futoshiki") for text in texts)
    assert book.notes == ["puzzle 1: several solutions", "puzzle 2: no solution"]
    assert all({"several solutions", "no solution"} <= {*words(page)} for page in book.pages)
    late = pencil.booklet([pencil.example("masyu")], time_limit=0)
    assert late.notes == ["puzzle 1: not solved in time"]


@pytest.mark.parametrize("wrong", [{"per_page": 3}, {"paper": "a3"}, {"title": "x" * 201}])
def test_bad_keywords_are_refused_before_any_puzzle_is_made(wrong):
    puzzles = iter([pencil.example("masyu")])
    with pytest.raises(InputError):
        pencil.booklet(puzzles, **wrong)
    assert list(puzzles)


def test_a_title_needs_a_font_that_is_installed_or_given(tmp_path, monkeypatch):
    need_font(title := "Задачи")
    (font,) = fonts.fonts_for(title, None)
    monkeypatch.setattr(fonts, "installed", list)
    puzzles = iter([corridor(2, 2)])
    with pytest.raises(InputError, match=r"CYRILLIC.*--font"):
        pencil.booklet(puzzles, title=title)
    pencil.booklet(puzzles, title=title, font=font).save(tmp_path / "a.pdf")
    assert b"/FontFile" in (tmp_path / "a.pdf").read_bytes()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_the_command(cli, tmp_path):
    (file := tmp_path / "a.txt").write_text("\n".join(corridor(2, 3).rows))
    book, address = tmp_path / "book.pdf", pencil.example("lits").url
    puzzles = "kenken", "shikaku", file, address, file
    done = cli(
        "puzzle", "booklet", *puzzles, "--title", "<Año> {nb}", "--paper", "Letter", "-o", book
    )
    assert done.returncode == 0 and "4 puzzles" in done.stderr
    text = subprocess.run(["pdftotext", book, "-"], capture_output=True, text=True).stdout
    assert "<Año> {nb}" in text and "Cut the grid into rectangles" in text
    for heading in "1. KenKen", "2. Shikaku", "3. LITS", "4. Shikaku":
        assert text.count(heading) == 2
    assert b"612 x 792" in subprocess.run(["pdfinfo", book], capture_output=True).stdout
    assert "name the puzzle's genre" in cli("puzzle", "booklet", file, "-o", book).stderr


def test_new_puzzles_go_straight_into_a_booklet_or_a_page(cli, tmp_path):
    new = "puzzle", "generate", "slitherlink", "--size", "4x4", "--seed", 1
    lines, book, page = (tmp_path / name for name in ("new.jsonl", "new.pdf", "new.html"))
    assert "3 puzzles on 2 pages" in cli(*new, "--count", 3, "-o", book).stderr
    assert "at most 200" in cli(*new, "--count", 10**6, "--title", "x" * 201, "-o", book).stderr
    assert cli(*new, "--title", "Mine", "-o", page).returncode == 0
    assert "<title>Mine</title>" in page.read_text("utf-8")
    cli(*new, "--count", 2, "-o", lines)
    assert "3 puzzles" in cli("puzzle", "booklet", lines, "masyu", "-o", book).stderr
    for wrong, cause in (
        ("[]", "is not a line"),
        ('{"genre": "a.py", "problem": []}', "there is no"),
    ):
        lines.write_text(f"\n{wrong}")
        assert f"line 2: {cause}" in cli("puzzle", "booklet", lines, "-o", book).stderr


def test_one_puzzle_needs_no_list_and_a_bad_limit_is_refused():
    assert repr(pencil.booklet(corridor(2, 2), answers=False)) == "<Booklet: 1 puzzle on 1 page>"
    with pytest.raises(ModelError, match="time_limit"):
        pencil.booklet(corridor(2, 2), time_limit=-1)
