import json
import random
import re
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from cspkit import InputError
from cspkit.puzzles import sudoku
from cspkit.puzzles.sudoku.rules import box_shapes
from tests.sudoku_samples import CELLS, LINE, ROWS, SOLVED, pattern, random_cages

MATRIX = np.reshape(CELLS, (9, 9))
SPACED = [" ".join(row) for row in ROWS]
CSV = [",".join(row).replace(".", "") for row in ROWS]
ZEROS = [",".join(row).replace(".", "0") for row in ROWS]


def text(*lines):
    return "\n".join(lines) + "\n"


def ruled(rows, rule):
    return text(*rows[:3], rule, *rows[3:6], rule, *rows[6:])


FORMS = {
    **{f"blank {blank}": LINE.replace(".", blank) for blank in "0._·xX-"},
    **{f"rows with {blank}": text(*ROWS).replace(".", blank) for blank in "0_·xX"},
    "indented": text(*("   " + row + " " for row in ROWS)),
    "crlf": "\ufeff" + "\r\n".join(ROWS),
    "spaces": text(*SPACED),
    "rules": ruled([f"{r[:6]}| {r[6:12]}| {r[12:]}" for r in SPACED], "------+-------+------"),
    "framed": text(
        ".---.---.---.", *(f"|{r[:3]}|{r[3:6]}|{r[6:]}|" for r in ROWS), "'---'---'---'"
    ),
    "groups": ruled([f"{r[:3]} {r[3:6]} {r[6:]}" for r in ROWS], ""),
    "double spaced": "\n\n".join(ROWS),
    "titled": text("Sudoku of 3 May 2025", "", "Easy", *ROWS, "", "Good luck!"),
    "euler": text("Grid 01", *ROWS).replace(".", "0"),
    "comments": text("# one", "// two", *ROWS),
    "csv": text(*CSV),
    "csv with zeros": text(*ZEROS),
    "semicolons": text(*CSV).replace(",", ";"),
    "tabs": text(*CSV).replace(",", "\t"),
    "quoted": text(*(",".join(f'"{c}"' for c in row) for row in ROWS)).replace(".", ""),
    "csv with spare rows": text("My puzzle,,,,,,,,", ",,,,,,,,", *ZEROS, ",,,,,,,,"),
    "csv with a spare column": text(*(row + "," for row in CSV)),
    "csv with a header": text(",".join(f"col{n}" for n in range(9)), *CSV),
    "pandas": text(",0,1,2,3,4,5,6,7,8", *(f"{n},{row}" for n, row in enumerate(ZEROS))),
    "numbered": text(",1,2,3,4,5,6,7,8,9", *(f"{n},{row}" for n, row in enumerate(CSV, 1))),
    "lettered": text("  1 2 3 4 5 6 7 8 9", *map("{} {}".format, "ABCDEFGHI", SPACED)),
    "after its solution": text("solution,puzzle", f"{SOLVED},{LINE}"),
    "markdown": text(*(f"| {' | '.join(row)} |".replace(".", " ") for row in ROWS)),
    "flat with commas": ",".join(LINE).replace(".", ""),
    "flat with spaces": " ".join(LINE),
    "named numbers": "puzzle_7 " + " ".join(map(str, CELLS)),
    "rated": LINE + " 4.2 XY-Wing",
    "with its solution": text("quizzes,solutions", f"{LINE},{SOLVED}"),
    "with an id": f'17,"{LINE}",{SOLVED},27,2.2',
    "rows on a line": " ".join(ROWS),
    "rows with slashes": "/".join(ROWS),
    "python": "board = " + repr(MATRIX.tolist()),
    "python rows": text("[", *(f"    {row}," for row in MATRIX.tolist()), "]"),
    "numpy str": str(MATRIX),
    "numpy repr": repr(MATRIX),
    "numpy floats": str(MATRIX.astype(float)),
    "numpy savetxt": text(*(" ".join(f"{value:.18e}" for value in row) for row in MATRIX)),
    "wide digits": LINE.translate(str.maketrans("123456789", "１２３４５６７８９")),
    "json strings": json.dumps([list(row) for row in ROWS]),
    "json nulls": json.dumps([[value or None for value in row] for row in MATRIX.tolist()]),
    "json indented": json.dumps(MATRIX.tolist(), indent=2),
    "json record": json.dumps({"puzzle": LINE}, indent=2),
    "json list": json.dumps([{"givens": CELLS}]),
    "matrix": MATRIX.tolist(),
    "array": MATRIX,
    "floats": np.where(MATRIX, MATRIX, np.nan),
    "vector": CELLS,
    "strings": ROWS,
    "characters": list(LINE),
    "nones": [value or None for value in CELLS],
    "rows of arrays": list(MATRIX),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_puzzle(form):
    puzzle = sudoku.parse(FORMS[form])
    assert (puzzle.cells, puzzle.rules) == (CELLS, sudoku.Rules())


def read(tmp_path, content, **rules):
    (tmp_path / "puzzles").write_text(content, encoding="utf-8")
    return list(sudoku.read(tmp_path / "puzzles", **rules))


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("form", ["spaces", "rules", "csv", "euler", "framed", "tabs"])
def test_many_grids_in_a_file(tmp_path, form, gap):
    assert [p.cells for p in read(tmp_path, gap.join([FORMS[form]] * 40))] == [CELLS] * 40


def test_forms_can_be_mixed(tmp_path):
    forms = [form for form in FORMS.values() if isinstance(form, str) and "\ufeff" not in form]
    assert [p.cells for p in read(tmp_path, "\n\n".join(forms))] == [CELLS] * len(forms)


FAULTS = [
    (text(*ROWS[:4], ROWS[4][1:], *ROWS[5:]), "line 5: row 5 has 8 cells"),
    (text(ROWS[0] + ".", *ROWS[1:]), "line 1: row 1 has 10 cells"),
    (text(*SPACED[:2], SPACED[2][2:], *SPACED[3:]), "line 3: row 3 has 8 cells"),
    (text(*ROWS[:8]), "9 columns but 8 rows"),
    (text(*ROWS, ROWS[0]), "9 columns but 10 rows"),
    (text(*ROWS[:8], "", *ROWS), "line 1: this grid has 9 columns but 8 rows"),
    (text(*ROWS[:3], "?" + ROWS[3][1:], *ROWS[4:]), "line 4: row 4, column 1 holds '?'"),
    (text("12" + SPACED[0][1:], *SPACED[1:]), "row 1, column 1 holds '12'"),
    (text("-1" + SPACED[0][1:], *SPACED[1:]), "negative"),
    (text(LINE, LINE[1:], LINE), "line 2: 80 cells"),
    (text(LINE, LINE + "1"), "line 2: 82 cells"),
    (text(LINE, "abc" + LINE[3:]), "line 2: row 1, column 1 holds 'a'"),
    (text(LINE, LINE[:30], LINE), "line 2"),
    ("5" + "." * 15, "a 4×4 grid takes 1 to 4"),
    ("." * 37**2, "at most 36"),
    (LINE[:16] + " " + LINE[17:], "80 cells"),
    (text("1", "2"), "too few cells"),
    (text(*sudoku.render([0] * 256).splitlines()[:-2]), "16 columns but 15 rows"),
    (" ".join(map(str, pattern((3, 4))[:136])), "136 cells"),
    ("", "holds no Sudoku"),
    ("Nothing but words\n", "holds no Sudoku"),
    (text(",,,,,,,,", *CSV), "cannot tell which of these 10 rows"),
    (text(*CSV[:3], "#N/A".join([CSV[3][0], CSV[3][1:]]), *CSV[4:]), "line 4"),
    (text(*CSV[:8]), "9 columns but 8 rows"),
    (text(LINE, '{"puzzle": [1, 2'), "line 2: is not valid JSON"),
    ('{"name": "x"}', '"puzzle" or "givens"'),
    (json.dumps({"puzzle": LINE, "version": 2}), "version 1"),
    (json.dumps({"puzzle": LINE, "cages": [{"sum": 3, "cells": [0, 81]}]}), "from 0 to 80"),
    (json.dumps({"puzzle": LINE, "cages": 7}), "list"),
    (json.dumps({"puzzle": LINE, "regions": [0] * 81}), "region 0 has 81 cells"),
    (LINE + " rules: box=2x3", "cannot be 2x3"),
    (LINE + " rules: knight", "'knight' is not a rule"),
    (LINE + " rules: 3=r1c1+r1c10", "'r1c10' is not a cell"),
    (text(*ROWS, "rules: diagonal"), "no puzzle follows"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[m for _, m in FAULTS])
def test_a_fault_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "grid",
    [None, 5, [], CELLS[1:], MATRIX[1:], -MATRIX, MATRIX + 0.5, MATRIX * 2, [[1, 2], [1]], {1, 2}],
)
def test_bad_data_is_refused(grid):
    with pytest.raises(InputError):
        sudoku.parse(grid)


@pytest.mark.parametrize(
    "content",
    ['{"a":' * 50_000, "[" * 50_000, "1 " * 1_000_000, "1\n" * 20, "<a " * 100_000],
    ids=len,
)
def test_outsize_input_is_dealt_with_quickly(content):
    started = time.process_time()
    with pytest.raises(InputError):
        sudoku.parse(content)
    assert time.process_time() - started < 5


def test_a_puzzle_must_fit_its_rules():
    for cells in (CELLS[1:], (10, *CELLS[1:]), (-1, *CELLS[1:])):
        with pytest.raises(InputError, match="81 cells"):
            sudoku.Puzzle(cells, sudoku.Rules())


def test_one_wrong_character_is_never_misread():
    chance = random.Random(0)
    for form in ("blank .", "rows with 0", "spaces", "rules", "groups", "csv with zeros"):
        content = FORMS[form]
        places = [place for place, character in enumerate(content) if character in ".0123456789"]
        for place in chance.sample(places, 15):
            for slip in ("?", "z", "77", "é"):
                with pytest.raises(InputError):
                    sudoku.parse(content[:place] + slip + content[place + 1 :])


@pytest.mark.parametrize(
    ("box", "symbols", "blank"),
    [
        ((4, 4), "123456789ABCDEFG", "0"),
        ((4, 4), "123456789abcdefg", "x"),
        ((4, 4), "0123456789ABCDEF", "."),
        ((4, 4), "ABCDEFGHIJKLMNOP", "."),
        ((4, 4), "abcdefghijklmnop", "-"),
        ((3, 4), "123456789ABC", "_"),
        ((5, 5), "ABCDEFGHIJKLMNOPQRSTUVWXY", "."),
        ((5, 5), "123456789ABCDEFGHIJKLMNOP", "x"),
        ((3, 3), "ABCDEFGHI", "."),
    ],
)
@pytest.mark.parametrize("keep", [0.4, 0.9, 1])
def test_letters(box, symbols, blank, keep):
    cells, size = pattern(box, keep), len(symbols)
    line = "".join((blank + symbols)[value] for value in cells)
    rows = [line[start : start + size] for start in range(0, size * size, size)]
    for content in (line, text(*rows), text(*map(" ".join, rows)), text(*map(",".join, rows))):
        assert list(sudoku.parse(content).cells) == cells


def test_pencil_marks_and_saved_games_give_the_givens():
    marks = [" ".join("1269" if cell == "." else cell for cell in row) for row in ROWS]
    assert sudoku.parse(text(*marks).replace("1269", "u4", 2)).cells == CELLS
    state = [SOLVED[start : start + 9] for start in range(0, 81, 9)]
    assert sudoku.parse(text("#Dtitle", "[Puzzle]", *ROWS, "[State]", *state)).cells == CELLS


def test_the_box_comes_from_the_drawing_or_the_givens():
    assert sudoku.parse([0] * 36).rules.box == (2, 3)
    assert sudoku.parse([0] * 144).rules.box == (3, 4)
    assert sudoku.parse([0] * 49).rules.box == (1, 7)
    assert sudoku.parse(pattern((3, 2))).rules.box == (3, 2)
    assert sudoku.parse(text(*["..|..|.."] * 6)).rules.box == (3, 2)
    assert sudoku.parse(text(*["..|..|.."] * 6), box="2x3").rules.box == (2, 3)


def samples():
    for size in (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 25, 36):
        for box in {*box_shapes(size)[:2], (size, 1) if size == 4 else box_shapes(size)[0]}:
            for keep in (0, 0.5, 1) if size < 25 else (0, 0.5):
                yield sudoku.parse(np.reshape(pattern(box, keep, size), (size, size)), box=box)
    yield sudoku.parse(LINE, diagonal=True, windoku=True, extra_units=[[0, 13, 80]])
    yield sudoku.parse([0] * 81, cages=random_cages([int(c) for c in SOLVED], 1))
    yield sudoku.parse("1..............2", regions="AAAB CABB CCDB CDDD")
    yield sudoku.parse({"puzzle": LINE, "name": '<b> & "rules: x" # 12'})


@pytest.mark.parametrize("form", ["grid", "line", "json", "svg", "sheet"])
def test_what_is_written_is_read_back(tmp_path, form):
    puzzles = list(samples())
    for puzzle in puzzles:
        assert sudoku.parse(sudoku.render(puzzle, form)) == puzzle
    assert read(tmp_path, sudoku.render(puzzles, form)) == puzzles


@pytest.mark.parametrize(("box", "number"), [((2, 2), 16), ((2, 2), 200), ((2, 3), 36)])
@pytest.mark.parametrize("form", ["grid", "line"])
def test_small_puzzles_are_not_taken_for_the_rows_of_a_large_one(tmp_path, box, number, form):
    puzzles = [sudoku.parse(pattern(box, 0.3, seed), box=box) for seed in range(number)]
    assert read(tmp_path, sudoku.render(puzzles, form)) == puzzles


def test_a_name_stays_text():
    puzzle = sudoku.parse({"puzzle": LINE, "name": '"><script>\x00</script>'})
    picture = ElementTree.fromstring(sudoku.render(puzzle, "svg"))
    drawn = [element.text for element in picture.iter() if element.tag.endswith("text")]
    assert drawn == list(LINE.replace(".", ""))
    assert "<script>" not in sudoku.render(puzzle, "sheet")


def test_outside_formats(data):
    counts = {path.name: len(list(sudoku.read(path))) for path in data.glob("sudoku/formats/*")}
    assert counts.pop("sudocue_example.sdm") == 8
    assert set(counts.values()) == {1}
    for path in [*data.glob("sudoku/formats/*.s[ds]*")]:
        if path.suffix in (".sdk", ".ss"):
            rows = re.findall(r"^[1-9.X|]{9,11}$", path.read_text(), re.MULTILINE)[:9]
            expected = re.sub("[.X]", "0", "".join(rows).replace("|", ""))
            assert "".join(map(str, sudoku.parse(path).cells)) == expected
    for name in ("16x16", "25x25"):
        lines = (data / f"sudoku/{name}.txt").read_text().splitlines()
        found = [[p.name, *map(str, p.cells)] for p in sudoku.read(data / f"sudoku/{name}.txt")]
        assert found == [line.split() for line in lines]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text(*CSV[:3], ",,N/A,,2,,,,8", *CSV[4:]), "line 4: column 3 holds 'N/A'"),
        ("quizzes\n2.1E+69\n", "line 2: a spreadsheet has rounded"),
        (__file__, "is the name of a file"),
    ],
)
def test_a_slip_is_named(content, message):
    with pytest.raises(InputError, match=message):
        sudoku.parse(content)


def test_rules_may_be_nested_in_a_record():
    assert sudoku.parse({"puzzle": LINE, "rules": {"diagonal": True}}).rules.diagonal


def test_json_of_version_1_is_still_read_and_written():
    """The sample is what users have on disk, so it must never be made again."""
    sample = Path(__file__).with_name("version-1.jsonl")
    variant = {"diagonal": True, "extra_units": [[1, 14]], "cages": [(3, [0, 1])]}
    expected = [
        sudoku.Puzzle(CELLS, sudoku.Rules(), "Café"),
        sudoku.Puzzle((1,) + (0,) * 35, sudoku.Rules(box=(3, 2))),
        sudoku.Puzzle((0,) * 16, sudoku.Rules(box=(2, 2), **variant)),
        sudoku.Puzzle((0,) * 16, sudoku.Rules(box=(2, 2), regions="AAABCABBCCDBCDDD")),
        sudoku.Puzzle((0,) * 81, sudoku.Rules(windoku=True)),
    ]
    assert list(sudoku.read(sample)) == expected
    for puzzle, line in zip(expected, sample.read_text().splitlines(), strict=True):
        assert json.loads(sudoku.render(puzzle, "json")).items() <= json.loads(line).items()


DIGITS = LINE.replace(".", "0")
ANSWER = "".join(map(str, np.ravel(SOLVED)))


@pytest.mark.parametrize(
    "link",
    [
        f"https://example.org/?bd={DIGITS}",
        f"<https://example.org/play/{LINE}/>",
        f"www.example.org/sudoku-{DIGITS}.html",
        f"example.org/#{LINE.replace('.', '_')}",
        f"https://example.org/?s={ANSWER}&p={DIGITS}&level=3",
        f"https://example.org/?p={'%2C'.join(DIGITS)}",
        f"Try this one: https://example.org/?bd={DIGITS}",
        f"[Monday](https://example.org/?bd={DIGITS})",
        text("https://example.org/puzzles/12", *ROWS),
    ],
)
def test_a_link_that_holds_the_cells(link):
    assert sudoku.parse(link).cells == tuple(CELLS)


def test_a_link_that_would_be_misread_is_refused():
    variant = f"https://example.org/sudokux?bd={DIGITS}"
    with pytest.raises(InputError, match="link is to a variant"):
        sudoku.parse(variant)
    assert sudoku.parse(variant + " rules: diagonal").rules.diagonal
    with pytest.raises(InputError, match="more than one grid"):
        sudoku.parse(f"https://example.org/?a={DIGITS}&b={DIGITS[::-1]}")


def saved_game(version, marks):
    cells = (f"{x}|{marks}|{int(not given)}|" for x, given in zip(ANSWER, CELLS, strict=True))
    return f"version: {version}&#10;{''.join(cells)}"


@pytest.mark.parametrize("gap", ["", "\r\n"])
def test_opensudoku(gap, tmp_path):
    games = DIGITS, saved_game(1, "1,2,"), saved_game(3, "17"), saved_game(4, "0|5")
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<opensudoku>", "<name>Café</name>"]
    lines += [f"<!-- <game data='{ANSWER}'/> -->", *(f"<game {gap}data='{x}'/>" for x in games)]
    path = tmp_path / "easy.opensudoku"
    path.write_bytes(gap.join([*lines, "</opensudoku>"]).encode())
    assert [puzzle.cells for puzzle in sudoku.read(path)] == [tuple(CELLS)] * 4


@pytest.mark.parametrize(
    "rest, message",
    [("<game data='123'/>", "line 2: .* has 3 cells"), ("<name>", "line 2: is not well-formed")],
)
def test_bad_opensudoku(rest, message):
    with pytest.raises(InputError, match=message):
        sudoku.parse("<opensudoku>\n" + rest)


@pytest.mark.parametrize("form", ["grid", "line", "json", "svg", "sheet"])
@pytest.mark.parametrize("name", ["2026 Ann Lee <a.lee@example.com>", '<b>R&D</b> &amp; "x", y'])
def test_a_name_survives_every_form(name, form):
    puzzle = sudoku.Puzzle(CELLS, sudoku.Rules(), name)
    assert sudoku.parse(sudoku.render(puzzle, form)).name == name
