import json
import random
import re
import shutil
import subprocess
from dataclasses import replace

import puz
import pytest

import cspkit as csp
from cspkit.drawing import fonts
from cspkit.puzzles.crossword import (
    Puzzle,
    layout,
    read_puzzle,
    read_puzzles,
    save,
    to_record,
    word_search,
)
from tests.crossword_checker import FORMATS, check_arrow, check_crossword, check_file
from tests.puzzles.crossword import samples
from tests.puzzles.crossword.samples import ARROW, BENGALI, FREEFORM, RICH, SEARCH

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler-utils is absent")


def need_font(letter):
    try:
        fonts.fonts_for(letter, None)
    except csp.InputError:
        pytest.skip(f"no font has {letter}")


def pdf_pages(path):
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8")
    return text.split("\f")[:-1]


@pytest.mark.parametrize(
    "name, ending",
    [
        pytest.param(name, ending, marks=[needs_poppler] * (ending == ".pdf"))
        for name in ("RICH", "ARROW", "FREEFORM", "RUSSIAN", "BENGALI", "SEARCH")
        for ending in FORMATS
        if (name, ending) not in (("SEARCH", ".puz"), ("BENGALI", ".pdf"))
    ],
)
def test_the_checker_accepts_every_output(name, ending, tmp_path):
    puzzle, path = getattr(samples, name), tmp_path / f"out{ending}"
    if (name, ending) == ("RUSSIAN", ".pdf"):
        need_font("Ш")
    puzzle.save(path, answers=True)
    check_file(path, to_record(puzzle))


@pytest.mark.parametrize("ending", [ending for ending in FORMATS if ending != ".pdf"])
def test_the_checker_notices_a_wrong_letter(ending, tmp_path):
    replace(RICH, grid=["COT", *RICH.grid[1:]]).save(tmp_path / f"out{ending}", answers=True)
    with pytest.raises(AssertionError):
        check_file(tmp_path / f"out{ending}", to_record(RICH))


@pytest.mark.parametrize("ending", ["json", "ipuz"])
@pytest.mark.parametrize("puzzle", [RICH, ARROW, FREEFORM, BENGALI, SEARCH, Puzzle([["0", ""]])])
def test_round_trip(puzzle, ending, tmp_path):
    puzzle.save(tmp_path / f"p.{ending}")
    assert read_puzzle(tmp_path / f"p.{ending}") == puzzle
    labelled = replace(puzzle, labels={"across": "<Horizontal>"})
    labelled.save(tmp_path / f"p.{ending}")
    assert read_puzzle(tmp_path / f"p.{ending}") == labelled != puzzle


def test_puz_keeps_an_em_dash_rebus_circles_and_notes(tmp_path):
    for puzzle in (RICH, replace(BENGALI, outside=()), Puzzle(["É.", "Ñ-"]), Puzzle([["", ""]])):
        puzzle.save(tmp_path / "p.puz")
        assert read_puzzle(tmp_path / "p.puz") == puzzle


def test_what_a_format_cannot_hold_is_said(tmp_path):
    check_arrow(to_record(ARROW))
    with pytest.warns(UserWarning, match="cannot hold clue cells"):
        ARROW.save(tmp_path / "arrow.puz")
    for puzzle, what in (
        (SEARCH, "a word search"),
        (Puzzle(["ABC"], bars={(0, 1, "across")}), "bars"),
    ):
        with pytest.raises(csp.InputError, match=f"cannot hold {what}"):
            puzzle.save(tmp_path / "p.puz")
    assert not (tmp_path / "p.puz").exists()


def test_real_files_survive_conversion(data, tmp_path):
    paths = [*data.glob("crossword/puz/*.puz"), *data.glob("crossword/ipuz/*.ipuz")]
    assert len(paths) >= 14
    for path in paths:
        puzzle = read_puzzle(path)
        check_crossword(to_record(puzzle))
        unclued = sum(not entry.clue for entry in puzzle.entries)
        assert path.stem == "first" or unclued == (path.stem == "italian-15x15")
        for ending in ["json", "ipuz"] + ["puz"] * (not puzzle.bars and not puzzle.outside):
            puzzle.save(tmp_path / f"p.{ending}")
            assert read_puzzle(tmp_path / f"p.{ending}") == puzzle
    rebus = read_puzzle(data / "crossword/puz/nyt_rebus_with_notes_and_shape.puz")
    assert sum(row.count("STAR") for row in rebus.grid) == 3 and rebus.circles and rebus.notes
    barred = read_puzzle(data / "crossword/ipuz/5x5-barred.ipuz")
    assert [entry.word for entry in barred.across] == ["ORYX", "VAIN", "EGO", "TROT", "NOVA"]
    with pytest.warns(UserWarning, match="locked"):
        locked = read_puzzle(data / "crossword/puz/nyt_locked.puz")
    assert {cell for row in locked.grid for cell in row} == {"", "#"}


IPUZ = {
    "kind": ["http://ipuz.org/crossword#1"],
    "dimensions": {"width": 2, "height": 1},
    "puzzle": [[1, 0]],
}


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("p.ipuz", json.dumps(IPUZ | {"puzzle": [[1, 0, 0]]}), "`dimensions` says 1 rows of 2"),
        ("p.ipuz", json.dumps(IPUZ | {"kind": ["http://ipuz.org/sudoku#1"]}), "not a crossword"),
        ("p.json", '{"grid": [["A"]], "version": 2}', "upgrade"),
        ("p.json", '{"grid": [["\\ud800"]]}', "wrong kind"),
        ("p.json", '{"grid": [["A"]]}\n{"grid": []}', "line 2: the grid has no cells"),
        ("p.json", '{\n"grid": [', "line 2"),
        ("p.json", "[" * 200_000, "nested"),
        ("p.json", "", "empty"),
        ("p.puz", "hello", "not a .puz"),
        ("p.puz", "..ACROSS&DOWN", "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(csp.InputError, match=message):
        read_puzzles(tmp_path / name)


@pytest.mark.parametrize("ending", ["json", "ipuz"])
@pytest.mark.parametrize("puzzle", [RICH, ARROW, SEARCH])
def test_a_field_of_the_wrong_kind_is_an_input_error(puzzle, ending, tmp_path):
    def places(value):
        keys = value if isinstance(value, dict) else range(len(value))
        for key in keys:
            yield value, key
            yield from places(value[key]) if isinstance(value[key], dict | list) else ()

    path, chance = tmp_path / f"p.{ending}", random.Random(0)
    puzzle.save(path)
    clean, refused = path.read_text("utf-8"), 0
    for _ in range(150):
        record = json.loads(clean)
        holder, key = chance.choice(list(places(record)))
        holder[key] = chance.choice([None, -1, 1.0, 1e999, "", "x", [], [[]], {}, {"a": 1}, True])
        path.write_text(json.dumps(record))
        try:
            save([read_puzzle(path)], tmp_path / "out.html")
        except csp.InputError:
            refused += 1
    assert 0 < refused < 150


SQUARE = IPUZ | {
    "dimensions": {"width": 2, "height": 2},
    "puzzle": [[1, 2], [3, 0]],
    "solution": [["A", "T"], ["S", "O"]],
}


@pytest.fixture
def read_ipuz(tmp_path):
    def read(**fields):
        (tmp_path / "p.ipuz").write_text(f"ipuz({json.dumps(SQUARE | fields)})")
        return read_puzzle(tmp_path / "p.ipuz")

    return read


def test_ipuz_blocks_empties_and_styles(read_ipuz):
    puzzle = read_ipuz(
        block="*",
        empty="-",
        styles={"ring": {"shapebg": "circle"}},
        puzzle=[[1, "-"], ["*", None]],
        solution=[[{"value": "a", "style": "ring"}, "0"], ["*", None]],
    )
    assert puzzle == Puzzle(["A0", "##"], circles={(0, 0)}, outside={(1, 1)})


def test_ipuz_clues_in_each_form(read_ipuz):
    across = [{"numbers": [1, 3], "clue": "<i>Both</i> &amp; more"}]
    puzzle = read_ipuz(
        clues={"Across": across, "Down:Vertical": [[1, "See it", "1 1"], [1, "Twice"]]}
    )
    clues = ["(With 3 across) Both & more", "See 1 across", "See it (1,1)", ""]
    assert [entry.clue for entry in puzzle.entries] == clues and "Twice" in puzzle.notes


@pytest.mark.parametrize(
    "fields, loss",
    [
        ({"solution": [[{"Across": "A", "Down": "I"}, "T"], ["S", "O"]]}, "for each direction"),
        ({"kind": ["http://ipuz.org/crossword/diagramless#1"]}, "the kind crossword/diagramless"),
        ({"clues": {"Across": [{"number": 1, "clue": "Near", "hints": ["x"]}]}}, "`hints`"),
    ],
)
def test_what_ipuz_has_and_we_lack_is_said(read_ipuz, fields, loss):
    with pytest.warns(UserWarning, match=loss):
        assert read_ipuz(**fields).grid == (("A", "T"), ("S", "O"))


def test_an_ipuz_copyright_is_not_html(tmp_path):
    replace(RICH, copyright="A & B").save(tmp_path / "p.ipuz")
    record = json.loads((tmp_path / "p.ipuz").read_text("utf-8"))
    assert (record["copyright"], record["title"]) == ("A & B", "A &lt;title&gt; &amp; more")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ending", ["json", "ipuz", "puz"])
@pytest.mark.parametrize(
    "text", ["2026 Ann Lee <a.lee@example.com>", "<b>R&D</b> &amp; &copy;<br>", 'Two\n"lines" \\ ’']
)
def test_text_survives_in_every_field(text, ending, tmp_path):
    credits = dict.fromkeys(["title", "author", "copyright", "notes"], text)
    puzzle = Puzzle([["1/2", "R&D", "&", "<B>"]], {(0, 0, "across"): text}, **credits)
    sheets = [puzzle, replace(SEARCH, phrases={"A <B> C"}, **credits)]
    for sheet in sheets[: 1 if ending == "puz" else 2]:
        sheet.save(tmp_path / f"p.{ending}")
        assert read_puzzle(tmp_path / f"p.{ending}") == sheet


@pytest.mark.filterwarnings("error")
def test_ipuz_text_that_another_program_did_not_escape(read_ipuz):
    author = "Ann <a.lee@example.com>, <i-spy>, Q&notes, a<b and b>c"
    puzzle = read_ipuz(author=author, origin="Another program", copyright="&copy; Ann")
    assert (puzzle.author, puzzle.copyright) == (author, "© Ann")


def test_puz_as_other_programs_write_it(tmp_path):
    file = puz.Puzzle()
    file.width, file.height, file.solution, file.fill = 3, 1, "AT:", "--:"
    file.clues, file.puzzletype = ["It\x92s near \x97 by"], puz.PuzzleType.Diagramless
    file.solution_state = 8  # anything but 0 means that the letters are not the answers
    file.save(tmp_path / "p.puz")
    with pytest.warns(UserWarning) as losses:
        puzzle = read_puzzle(tmp_path / "p.puz")
    assert puzzle == Puzzle([["", "", "#"]], {(0, 0, "across"): "It’s near — by"})
    assert re.search("locked.*diagramless", " ".join(str(loss.message) for loss in losses))


@pytest.mark.parametrize("ending", ["json", "ipuz"])
def test_phrases_keep_their_gaps(ending, tmp_path):
    words = {"ice cream": "Cold", "x-ray": "Scan", "o'clock": "Hour"}
    for puzzle in layout(words), word_search(list(words)):
        puzzle.save(tmp_path / f"p.{ending}")
        assert read_puzzle(tmp_path / f"p.{ending}") == puzzle
        puzzle.save(tmp_path / "p.html")
        crossword = isinstance(puzzle, Puzzle)
        shown = ["Cold (3,5)", "Scan (1-3)", "Hour (6)"] if crossword else ["ICE CREAM", "X-RAY"]
        assert all(text in (tmp_path / "p.html").read_text("utf-8") for text in shown)


def test_whole_numbers_may_have_a_point(tmp_path):
    (tmp_path / "p.ipuz").write_text(json.dumps(IPUZ | {"clues": {"Across": [[1.0, "Clue"]]}}))
    assert read_puzzle(tmp_path / "p.ipuz").across[0].clue == "Clue"


def test_several_puzzles(tmp_path):
    assert [p.name for p in save([RICH, SEARCH], tmp_path / "p.svg")] == ["p-1.svg", "p-2.svg"]
    save([RICH, SEARCH], tmp_path / "p.json")
    assert read_puzzles(tmp_path / "p.json") == [RICH, SEARCH]


@pytest.mark.parametrize("ending", ["txt", "svg", "html"])
def test_without_answers_no_letter_is_given_away(ending, tmp_path):
    BENGALI.save(tmp_path / f"p.{ending}", answers=False)
    text = (tmp_path / f"p.{ending}").read_text("utf-8")
    assert "ক্ষা" not in text and json.dumps("ক্ষা") not in text and "বিদ্যা" in text


@needs_poppler
def test_the_keys_come_after_all_the_sheets(tmp_path):
    save([FREEFORM, FREEFORM], tmp_path / "p.pdf", paper="letter")
    assert ["PLANET" in page for page in pdf_pages(tmp_path / "p.pdf")] == [
        False,
        False,
        True,
        True,
    ]
    FREEFORM.save(tmp_path / "p.pdf", answers=False)
    assert len(pdf_pages(tmp_path / "p.pdf")) == 1


@needs_poppler
def test_long_text_runs_on_to_more_pages(tmp_path):
    long = replace(FREEFORM.with_clues({"MOON": "tick " * 3000}), notes="tock " * 2000)
    long.save(tmp_path / "p.pdf", answers=False)
    text = "".join(pdf_pages(tmp_path / "p.pdf"))
    assert (text.count("tick"), text.count("tock")) == (3000, 2000)


@pytest.mark.parametrize("cluster", ["ক্ষ", "क्ष"])
def test_a_conjunct_is_shaped_as_one_glyph(cluster):
    from cspkit.drawing.pdf import Document

    need_font(cluster)
    measure = Document().measure
    assert measure(cluster) < 0.8 * (measure(cluster[0]) + measure(cluster[2]))


def test_a_missing_font_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "installed", list)
    RICH.save(tmp_path / "english.pdf")
    with pytest.raises(csp.InputError, match=re.compile("BENGALI.*fonts-noto-core.*--font")):
        BENGALI.save(tmp_path / "p.pdf")
    assert not (tmp_path / "p.pdf").exists()
