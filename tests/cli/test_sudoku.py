import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from cspkit.puzzles import sudoku
from tests.sudoku_samples import CELLS, LINE, SOLVED, pattern

CLASH, EMPTY, TWO = "11" + "." * 79, "." * 81, ".....1..1.43.31."


@pytest.fixture
def run(cli, tmp_path):
    def call(command, lines, *options):
        (tmp_path / "in.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return cli("sudoku", command, tmp_path / "in.txt", *options)

    return call


def records(done):
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert all({"seconds", "nodes"} <= record["stats"].keys() for record in found)
    return found


def test_one_puzzle_is_a_grid_and_several_are_lines(run):
    done = run("solve", [LINE])
    assert (done.returncode, done.stdout) == (0, f"{sudoku.parse(SOLVED)}\n")
    assert "is unique" in done.stderr
    done = run("solve", [LINE, CLASH, EMPTY])
    first, second, third = done.stdout.splitlines()
    assert (first, second) == (SOLVED, "# no solution: row 1 has two 1s (r1c1 and r1c2)")
    assert third.endswith(" # not unique")
    assert done.returncode == 1 and "in.txt, line 2: row 1 has two 1s" in done.stderr


@pytest.mark.parametrize(
    "options", [[], ["--seed", 1], ["--backend", "cpsat"], ["--time-each", 60]]
)
def test_json(run, options):
    done = run("solve", [LINE, CLASH, TWO], "--json", *options)
    unique, none, two = records(done)
    assert unique["puzzle"] == np.reshape(CELLS, (9, 9)).tolist()
    assert unique["solutions"] == [sudoku.parse(SOLVED).grid.tolist()]
    assert (unique["status"], unique["complete"], unique["unique"]) == ("sat", True, True)
    assert (none["status"], none["complete"], none["solutions"]) == ("unsat", True, [])
    assert (two["unique"], len(two["solutions"]), done.returncode) == (False, 1, 1)


def test_all_and_count(run):
    assert run("solve", [LINE, CLASH, TWO, "." * 16], "--count").stdout == "1\n0\n2\n288\n"
    found = records(run("solve", [LINE, CLASH, "." * 16], "--all", "--json"))
    assert [(r["count"], len(r["solutions"])) for r in found] == [(1, 1), (0, 0), (288, 288)]
    assert records(run("solve", [TWO], "--count", "--json"))[0]["count"] == 2
    assert len(set(run("solve", [TWO], "--all", "--format", "line").stdout.split())) == 2


def test_limits(run):
    done = run("solve", [EMPTY, LINE], "--count", "--time-each", 0.5)
    assert done.returncode == 3
    assert done.stdout.startswith("at least ") and done.stdout.endswith("\n1\n")
    for options in ([], ["--all"], ["--count"]):
        done = run("solve", [LINE, LINE], "--json", "--time-limit", 0, *options)
        found = [(r["status"], r["complete"], r["unique"]) for r in records(done)]
        assert (done.returncode, found) == (3, [("unknown", False, None)] * 2)


def test_a_long_file_is_left_unread_when_time_is_up(run):
    done = run("solve", [LINE] * 5000, "--time-limit", 0)
    assert done.returncode == 3 and "was not read" in done.stderr
    assert done.stdout.count("\n") == done.stdout.count("# cut short") < 5000


def test_a_bad_line_stops_the_run_and_spares_the_output_file(run, tmp_path):
    done = run("solve", [LINE] * 1500 + [LINE[1:]])
    assert (done.returncode, done.stdout) == (2, f"{SOLVED}\n" * 1500)
    assert "in.txt, line 1501" in done.stderr
    (tmp_path / "out").write_text("kept")
    assert run("solve", [LINE, LINE, LINE[1:]], "-o", tmp_path / "out").returncode == 2
    assert (tmp_path / "out").read_text() == "kept"


def test_a_guessed_box_is_mentioned_and_letters_are_kept(run):
    assert "--box 3x2" in run("solve", ["." * 36]).stderr
    assert "--box" not in run("solve", ["." * 36], "--box", "3x2").stderr
    full = "".join("0123456789ABCDEF"[value - 1] for value in pattern((4, 4)))
    assert run("solve", [".." + full[2:]], "--format", "line").stdout == full + "\n"


def test_explain(run):
    done = run("explain", [LINE])
    assert done.returncode == 0 and str(sudoku.explain(LINE)) in done.stdout
    solved, none = records(run("explain", [LINE, CLASH], "--json"))
    assert solved["grade"] == max(step["rating"] for step in solved["steps"])
    assert (none["status"], none["steps"]) == ("unsat", [])
    assert run("explain", [LINE], "--grade").stdout.startswith(f"{LINE} # Grade ")
    shared = run("explain", [LINE, CLASH, TWO], "--workers", 2)
    assert (shared.returncode, shared.stdout) == (1, run("explain", [LINE, CLASH, TWO]).stdout)
    assert run("explain", [LINE], "--time-limit", 0).returncode == 3


@pytest.mark.parametrize("name", ["out.txt", "out.jsonl", "out.svg", "out.html"])
def test_generated_files_are_read_back(cli, tmp_path, name):
    options = ["--number", 7, "--seed", 1, "--box", "3x2", "--diagonal", "-o", tmp_path / name]
    assert cli("sudoku", "generate", *options, *["--answers"] * ("html" in name)).returncode == 0
    expected = sudoku.generate(7, seed=1, box=(3, 2), diagonal=True)
    assert list(sudoku.read(tmp_path / name)) == expected
    assert cli("sudoku", "solve", tmp_path / name, "--count").stdout == "1\n" * 7


def test_shuffle_and_show(run, cli):
    lines = run("shuffle", [LINE], "--number", 3, "--seed", 1).stdout.split()
    assert len({LINE, *lines}) == 4 and all(sudoku.count(line) == 1 for line in lines)
    assert "·" in run("show", [LINE]).stdout
    assert records(run("show", [LINE], "--json"))[0]["puzzle"][1] == list(CELLS[9:18])
    assert cli("sudoku", "solve", "1... ..2. .3.. ...4", "--count").stdout == "1\n"
    assert cli("sudoku", "show", LINE, "--format", "line").stdout == LINE + "\n"


@pytest.mark.parametrize(
    "options",
    [["--box", "7"], ["--box", "2x3"], ["--box", "9x9"], ["--all", "--count"], ["-o", "x.jpg"]],
)
def test_bad_usage(run, options):
    done = run("solve", [LINE], *options)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr


def test_standard_input():
    command = [sys.executable, "-m", "cspkit", "sudoku", "solve", "-", "--format", "line"]
    done = subprocess.run(command, input=str(sudoku.parse(LINE)), capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, SOLVED + "\n")


@pytest.mark.parametrize("name", ["tdoku_tests", "serg_multi_sample"])
def test_known_counts(cli, data, name):
    lines = (data / f"sudoku/{name}.answers.txt").read_text().splitlines()
    done = cli("sudoku", "solve", data / f"sudoku/{name}.txt", "--count")
    assert done.stdout.split() == [line.split(":")[1] for line in lines]


@pytest.mark.parametrize(
    "name, options, message",
    [("x.tex", [], "end the name in one of .svg"), ("x.svg", ["--json"], "format svg, not json")],
)
def test_a_file_holds_what_its_ending_promises(run, tmp_path, name, options, message):
    done = run("show", [LINE], "-o", tmp_path / name, *options)
    assert done.returncode == 2 and message in done.stderr and not (tmp_path / name).exists()


def test_a_link_in_place_of_a_file(cli):
    done = cli("sudoku", "show", f"https://example.org/?bd={LINE}", "--format", "line")
    assert done.stdout.strip() == LINE


def test_a_sheet_as_pdf_has_its_puzzles_and_then_their_answers(cli, tmp_path):
    options = "--box", "2x2", "--number", "5", "--per-page", "4", "--answers"
    assert cli("sudoku", "generate", *options, "-o", tmp_path / "a.pdf").returncode == 0
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler")
    pages = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True).split("\f")
    assert [page.count("Answer") for page in pages[:-1]] == [0, 0, 4, 1]


def test_a_png_shows_solved_cells_in_blue(run, tmp_path):
    for command, blue in ("show", False), ("solve", True):
        assert run(command, [LINE], "-o", tmp_path / "a.png").returncode == 0
        colours = [colour for _, colour in Image.open(tmp_path / "a.png").getcolors(1 << 16)]
        assert ((0x1C, 0x5B, 0xB8) in colours) == blue
