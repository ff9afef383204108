"""What `solve`, `queens`, `tile` and `sudoku solve` have in common."""

import json
import os
import re

import click
import pytest

from cspkit.cli.main import commands

# For each command, a problem with 2 solutions, one with none, and one too large to count.
PROBLEMS = [
    ("solve queens -p n=4", "solve queens -p n=3", "solve queens -p n=24"),
    ("queens 4", "queens 3", "queens 24"),
    ("tile 2x2 --pieces dominoes", "tile 2x30", "tile 10x10 --copies any"),
    ("sudoku solve .....1..1.43.31.", "sudoku solve 12....3.........", "sudoku solve " + "." * 81),
]
TWO, NONE, VAST = (
    pytest.mark.parametrize("command", [each.split() for each in column], ids=column)
    for column in zip(*PROBLEMS, strict=True)
)


@TWO
def test_a_count_is_worded_alike_and_json_has_the_shared_fields(cli, command, tmp_path):
    done = cli(*command, "--count")
    assert (done.returncode, done.stdout) == (0, "2\n") and done.stderr.startswith("2 solutions")
    assert cli(*command, "--count", "-o", tmp_path / "a.json").returncode == 0
    record = json.loads((tmp_path / "a.json").read_text())
    assert [record[key] for key in ("status", "complete", "count")] == ["sat", True, 2]
    assert record["solutions"] == [] and {"seconds", "nodes"} <= record["stats"].keys()


@NONE
def test_no_solution_leaves_the_output_file_as_it_was(cli, command, tmp_path):
    (tmp_path / "out").write_text("kept")
    done = cli(*command, "-o", tmp_path / "out")
    assert done.returncode == 1 and done.stderr.startswith("no solution")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


@VAST
def test_a_count_cut_short_says_so(cli, command):
    done = cli(*command, "--count", "--time-limit", 0.05)
    assert done.returncode == 3 and done.stdout.startswith("at least ")
    assert re.match(r"cut short after [\d,]+ solutions?; there may be more", done.stderr)


@TWO
def test_a_checkpoint_is_kept_for_its_own_problem(cli, command, tmp_path):
    flags = ["--count", "--checkpoint", tmp_path / "saved"]
    assert [cli(*command, *flags).stdout for _ in range(2)] == ["2\n"] * 2
    for other in ("tile", "2x3", "--pieces", "dominoes"), ("sudoku", "solve", "." * 16):
        assert "another model" in cli(*other, *flags).stderr
    assert "add --count" in cli(*command, *flags[1:]).stderr


@TWO
def test_text_is_not_written_under_the_name_of_a_picture(cli, command, tmp_path):
    done = cli(*command, "-o", tmp_path / "a.jpg")
    assert done.returncode == 2 and "cannot write .jpg" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("ending", "start"), [("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"PNG")])
def test_a_board_that_show_returns_is_saved_as_a_picture(cli, tmp_path, ending, start):
    (model := tmp_path / "dot.py").write_text(
        "import cspkit as csp, cspkit.drawing\n"
        "def build(): return csp.load('queens')\n"
        "def show(solution):\n"
        "    board = cspkit.drawing.Board(8, 8)\n"
        "    board.circle((0, solution['q'][0]), 'black')\n"
        "    return board\n"
    )
    assert "●" in cli("solve", model).stdout
    assert cli("solve", model, "-o", picture := tmp_path / f"a.{ending}").returncode == 0
    assert start in picture.read_bytes()[:50]
    done = cli("solve", "zebra", "-o", tmp_path / f"b.{ending}")
    assert done.returncode == 2 and f"cannot write .{ending}" in done.stderr
    assert sorted(tmp_path.glob(f"*.{ending}")) == [picture]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@TWO
def test_a_full_disk(cli, command):
    done = cli(*command, "-o", "/dev/full")
    assert done.returncode == 2 and done.stderr.startswith("the output cannot be written: No space")


def test_the_time_limit_covers_reading(cli, tmp_path):
    (path := tmp_path / "long.dlx").write_text("a b\n" + "a\nb\n" * 200_000)
    done = cli("solve", path, "--count", "--json", "--time-limit", 0.01)
    assert done.returncode == 3 and "in reading" in done.stderr
    assert json.loads(done.stdout).items() >= {"status": "unknown", "count": 0}.items()


def test_an_optimum_and_its_json(cli):
    done = cli("solve", "golomb", "-p", "n=5")
    assert done.stdout.endswith("objective = 11\n") and "proved optimal" in done.stderr
    record = json.loads(cli("solve", "golomb", "-p", "n=5", "--json").stdout)
    assert (record["status"], record["objective"]) == ("optimal", 11)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("slove zebra", "Did you mean 'solve'?"),
        ("solve zebra --tune progress=3", "not a backend's own keyword"),
        ("solve zebra --tune model=3", "unknown keyword 'model'"),
        ("solve zebra --time-limit 10s", "number of seconds"),
        ("sudoku generate --per-page 4", "--per-page is for a sheet"),
    ],
)
def test_slips(cli, command, words):
    done = cli(*command.split())
    assert done.returncode == 2 and words in done.stderr


def test_commands_that_search_take_the_same_options_with_the_same_help():
    def helps(path):
        command = commands
        for name in path.split():
            command = command.get_command(click.Context(command), name)
        return {each.opts[-1]: getattr(each, "help", None) for each in command.params}

    model = helps("solve")
    shared = {"--backend", "--time-limit", "--seed", "--workers", "--scheduler", "--json"}
    for path in "queens", "tile", "sudoku solve", "sudoku explain", "sudoku generate":
        own = helps(path)
        wanted = shared | ({"--count", "--checkpoint"} if "--count" in own else set())
        assert {flag: own[flag] for flag in wanted} == {flag: model[flag] for flag in wanted}
