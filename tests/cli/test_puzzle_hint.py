"""`cspkit puzzle hint`."""

import json

import pytest

from tests.cli.test_puzzle import MINES, files  # noqa: F401


def test_one_hint_in_a_genre_of_your_own(cli, files):  # noqa: F811
    done = cli("puzzle", "hint", files("mines.py", MINES), files("p.txt", "1 3\n1 - -"))
    assert done.returncode == 0
    assert (
        done.stdout.startswith("A number counts mines (r1c1). So shade") and "[░ ]" in done.stdout
    )


@pytest.mark.parametrize(
    ("text", "board", "more", "status", "unique", "exit"),
    [
        ("1 3\n2 - -", "? ? ?", ["--all"], "sat", True, 0),
        ("1 3\n2 - -", "? ? ?", [], "sat", None, 0),
        ("1 3\n2 - -", "- - x", [], "sat", True, 0),
        ("1 3\n2 - -", "? x ?", [], "sat", None, 1),
        ("1 3\n- 2 -", "? ? ?", ["--all"], "sat", False, 0),
        ("1 3\n2 2 -", "? ? ?", [], "unsat", False, 1),
        ("1 3\n2 - -", "? ? ?", ["--time-limit", 0], "unknown", None, 3),
    ],
)
def test_endings(cli, files, text, board, more, status, unique, exit):  # noqa: F811
    words = "nurikabe", files("p.txt", text), files("b.txt", board)
    done = cli("puzzle", "hint", *words, "--json", *more)
    record = json.loads(done.stdout)
    assert (record["status"], record["unique"], done.returncode) == (status, unique, exit)
    assert (record["complete"], bool(record["grade"])) == (exit != 3, bool(unique))


def test_a_pdf_has_a_page_for_each_step(cli, tmp_path):
    done = cli("puzzle", "hint", "tents", "--all", "-o", tmp_path / "steps.pdf")
    steps = int(done.stderr.split("solved in ")[1].split()[0])
    assert f"/Count {steps}".encode() in (tmp_path / "steps.pdf").read_bytes()


@pytest.mark.parametrize(
    ("board", "remark"),
    [("2 - -", "write ? where you have not decided"), ("- - x", "nothing is left to decide")],
)
def test_a_board_with_nothing_undecided(cli, files, board, remark):  # noqa: F811
    done = cli("puzzle", "hint", "nurikabe", files("p.txt", "1 3\n2 - -"), files("b.txt", board))
    assert remark in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "hint nurikabe p.txt -o p.txt",
        "hint nurikabe p.txt b.txt -o ./b.txt",
        "solve nurikabe p.txt -o p.txt",
        "check nurikabe p.txt b.txt -o b.txt",
        "draw nurikabe p.txt -o p.txt",
    ],
)
def test_an_input_is_not_written_over(cli, files, tmp_path, words):  # noqa: F811
    texts = {"p.txt": "1 3\n2 - -", "b.txt": "? ? ?"}
    kept = [tmp_path / files(*each) for each in texts.items()]
    done = cli("puzzle", *words.split())
    assert done.returncode == 2 and "give -o another name" in done.stderr
    assert [path.read_text() for path in kept] == [*texts.values()]
