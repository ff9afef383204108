"""`cspkit puzzle generate`."""

import json

import pytest

from cspkit.puzzles import pencil
from tests.cli.test_puzzle import MINES, files  # noqa: F401


@pytest.mark.parametrize(("genre", "has_url"), [("akari", True), ("futoshiki", False)])
def test_json_is_what_solve_reads_and_writes(cli, files, genre, has_url):  # noqa: F811
    done = cli("puzzle", "generate", genre, "--size", "5x5", "--seed", 3, "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, record["genre"], "url" in record) == (0, genre, has_url)
    assert record["problem"] == pencil.generate(genre, 5, seed=3).rows
    typed = files("p.txt", "\n".join(record["problem"]))
    solved = json.loads(cli("puzzle", "solve", genre, typed, "--json").stdout)
    assert (solved["unique"], solved["solutions"]) == (True, [record["solution"]])


def test_a_genre_in_a_file_and_the_seed_that_is_reported(cli, files):  # noqa: F811
    words = "puzzle", "generate", files("mines.py", MINES), "--size", "3x4", "--text"
    done = cli(*words)
    assert pencil.read(done.stdout, "mines.py").solve().unique
    assert cli(*words, "--seed", done.stderr.split()[-1]).stdout == done.stdout


@pytest.mark.parametrize(
    ("name", "count", "start"),
    [
        ("p.svg", 1, b"<svg"),
        ("p.pdf", 2, b"%PDF"),
        ("p.html", 1, b"<!"),
        ("p.txt", 1, b"5 5\n"),
        ("p.jsonl", 2, b'{"genre'),
    ],
)
def test_files(cli, tmp_path, name, count, start):
    done = cli("puzzle", "generate", "tents", "--size", 5, "--count", count, "-o", tmp_path / name)
    assert done.returncode == 0
    assert start in (tmp_path / name).read_bytes()[:99]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("masyu --size big", 2, "a size is rows and then columns"),
        ("masyu --size 2x2", 2, "cells a side, not 2×2"),
        ("masu", 2, "did you mean masyu?"),
        ("masyu --count 99999 -o nowhere/p.pdf", 2, "cannot be written"),
        ("kenken --url", 2, "puzz.link has no address for kenken"),
        ("masyu --count 2 -o p.svg", 2, "holds one puzzle"),
        ("masyu --time-limit 0 -o p.svg", 3, "made 0 puzzles"),
        ("masyu --time-limit 0 -o p.txt", 3, "made 0 puzzles"),
    ],
)
def test_a_failure_says_why_and_spoils_no_file(cli, files, tmp_path, words, status, message):  # noqa: F811
    kept = [tmp_path / files(name, "mine") for name in ("p.svg", "p.txt")]
    done = cli("puzzle", "generate", *words.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
    assert [path.read_text() for path in kept] == ["mine", "mine"]


def test_a_genre_file_without_its_ending(cli, files):  # noqa: F811
    files("mines.py", MINES)
    assert "did you mean the file mines.py?" in cli("puzzle", "generate", "mines").stderr


def test_a_booklet_without_answers(cli, tmp_path):
    done = cli("puzzle", "generate", "tents", "--no-answers", "-o", tmp_path / "p.pdf")
    assert "wrote 1 puzzle on 1 page " in done.stderr


def test_ctrl_c_says_how_to_have_the_puzzles_again(cli, files):  # noqa: F811
    impatient = f"""{MINES}

class Impatient(pencil.Setter):
    made = []

    def suits(self, draft):
        if self.made:
            raise KeyboardInterrupt
        self.made.append(draft)
        return True


object.__setattr__(mines, "setter", Impatient)
"""
    done = cli("puzzle", "generate", files("mines.py", impatient), "--count", 3, "--seed", 5)
    assert done.returncode == 130 and "--seed 5 --count 1 gives" in done.stderr


def test_the_other_commands_read_one_puzzle_from_json(cli, files):  # noqa: F811
    record = {"genre": "mines", "problem": ["1 2", "1 -"]}
    genre, one = files("mines.py", MINES), files("p.json", json.dumps(record))
    assert cli("puzzle", "solve", genre, one, "--text").stdout == "1 2\n- x\n"
    assert "the genre comes first" in cli("puzzle", "solve", one, genre).stderr
    two = files("p.jsonl", f"{json.dumps(record)}\n" * 2)
    assert "has several puzzles" in cli("puzzle", "hint", genre, two).stderr
