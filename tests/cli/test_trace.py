"""`cspkit trace`."""

import json

import pytest

from tests.classroom import FIVE_ITEMS


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.html", b"<!doctype"),
        ("a.TXT", b"queens"),
        ("a.jsonl", b'{"event"'),
        ("a.gif", b"GIF"),
        ("a.pdf", b"%PDF"),
        ("a.png", b"\x89PNG"),
    ],
)
def test_the_ending_chooses_the_format(cli, tmp_path, name, start):
    done = cli("trace", "queens", "-p", "n=4", "--inference", "fc", "-o", tmp_path / name)
    assert (done.returncode, done.stdout) == (0, "")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_exit_statuses(cli, tmp_path):
    assert cli("trace", "australia", "--assume", "WA=red", "--assume", "Q=green").returncode == 1
    cut = cli("trace", "queens", "--max-events", 10, "-o", tmp_path / "cut.html")
    assert cut.returncode == 3 and "cap of 10 events" in cut.stderr
    for bad in ["-o", tmp_path / "a.doc"], ["--versus", "colour=1"], ["--assume", "nobody=1"]:
        assert cli("trace", "queens", *bad).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["cut.html"]


def test_each_versus_is_a_run(cli):
    fixed = ["-p", "n=4", "--all", "--select", "first", "--inference", "none"]
    done = cli(
        "trace",
        "queens",
        *fixed,
        "--versus",
        "inference=fc",
        "--versus",
        "inference=ac3,select=mrv",
        "--json",
    )
    records = map(json.loads, done.stdout.splitlines())
    assert [(each["count"], each["stats"]["nodes"]) for each in records] == [
        (2, 60),
        (2, 16),
        (2, 14),
    ]


def test_forbid(cli):
    done = cli("trace", "australia", "--forbid", "WA=red", "--forbid", "WA=green")
    assert "A solution: WA = blue" in done.stdout


def test_a_second_run_drops_the_settings_that_it_cannot_use(cli):
    for first, second in [
        ("--algorithm=min-conflicts", "backend=local"),
        ("--inference=fc", "algorithm=breadth-first"),
        ("--backend=local", "algorithm=min-conflicts"),
    ]:
        assert cli("trace", "queens", "-p", "n=5", first, "--versus", second).returncode == 0
    assert cli("trace", "queens", "--backend=local", "--algorithm=tree").returncode == 2


def test_an_exact_cover_is_traced_to_the_end(cli, tmp_path):
    (tmp_path / "five.dlx").write_text(FIVE_ITEMS)
    assert "items 2 and 3 have no options left" in cli("trace", tmp_path / "five.dlx").stdout
    assert "dead end" not in cli("trace", tmp_path / "five.dlx", "--first").stdout


def test_a_warning_of_a_foreign_value_names_its_option(cli):
    done = cli("trace", "australia", "--assume", "WA=pink", "--forbid", "Q=7")
    assert done.stderr.splitlines() == [
        "warning: --assume WA=pink: 'pink' is not a value of WA, which can be red, green or blue",
        "warning: --forbid Q=7: 7 is not a value of Q, which can be red, green or blue",
    ]


def test_a_pencil_puzzle_by_its_genre_its_file_or_a_genre_of_ones_own(cli, tmp_path):
    (tmp_path / "small.txt").write_text("1 2\n3 3\n")
    (tmp_path / "mine.py").write_text(
        "from cspkit.puzzles import pencil\n"
        "@pencil.genre(answer=pencil.Shading(), example='1 1')\n"
        "def dark(model, grid, shaded):\n"
        "    model.rule('all is shaded', shaded[0, 0] == 1)\n"
    )
    assert "a number counts its island's bridges" in cli("trace", "hashi").stdout
    assert "r1c2 right = 1" in cli("trace", "slitherlink", tmp_path / "small.txt").stdout
    assert "shaded r1c1 = 1: all is" in cli("trace", tmp_path / "mine.py", "--puzzle").stdout
    assert "one file too many" in cli("trace", "queens", tmp_path / "small.txt").stderr


def test_a_saved_trace_opens_again(cli, tmp_path):
    words = "party", "--select", "first", "--versus", "algorithm=learning"
    cli("trace", *words, "-o", saved := tmp_path / "saved.jsonl")
    told = cli("trace", *words).stdout
    assert "Learn clause 1" in told
    assert cli("trace", saved).stdout == cli("trace", "party", "--replay", saved).stdout == told
    assert "--inference is for recording" in cli("trace", saved, "--inference", "fc").stderr
