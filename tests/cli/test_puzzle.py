"""`cspkit puzzle`, with shipped genres and with a user's own."""

import json

import pytest

ADDRESS = "https://puzz.link/p?nurikabe/3/3/1l5g"
MINES = '''
from cspkit.puzzles import pencil

@pencil.genre(clues=pencil.Numbers(0, 8), answer=pencil.Shading())
def mines(model, grid, mine):
    """A number counts the mines round it."""
    model.rule("a number is safe", [mine[cell] == 0 for cell in grid.clues])
    model.clue_rule("a number counts mines", lambda cell: mine.sum(grid.touching(cell)))
'''


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, text: ((tmp_path / name).write_text(text), name)[1]


@pytest.mark.parametrize(
    ("text", "more", "status", "unique", "found", "exit"),
    [
        ("1 3\n2 - -", [], "sat", True, 1, 0),
        ("1 3\n- 2 -", [], "sat", False, 2, 0),
        ("1 3\n2 2 -", [], "unsat", False, 0, 1),
        ("1 3\n2 - -", ["--time-limit", 0], "unknown", None, 0, 3),
    ],
)
def test_solve_as_json(cli, files, text, more, status, unique, found, exit):
    done = cli("puzzle", "solve", "nurikabe", files("p.txt", text), "--json", *more)
    record = json.loads(done.stdout)
    assert (record["genre"], record["status"], record["unique"]) == ("nurikabe", status, unique)
    assert (len(record["solutions"]), done.returncode) == (found, exit)


def test_an_address_alone_or_in_a_file(cli, files):
    for words in [ADDRESS], [files("link.txt", ADDRESS + "\n")], ["nurikabe", ADDRESS]:
        done = cli("puzzle", "solve", *words, "--text")
        assert done.stdout == "3 3\n- x -\nx x -\n- - -\n"
        assert "unique" in done.stderr
    assert "not of masyu" in cli("puzzle", "solve", "masyu", ADDRESS).stderr


def test_check_reads_what_solve_writes(cli, files):
    cli("puzzle", "solve", ADDRESS, "--text", "-o", "answer.txt")
    assert cli("puzzle", "check", ADDRESS, "answer.txt").stdout == "solved\n"
    done = cli("puzzle", "check", ADDRESS, files("wrong.txt", "- x -\nx - -\n- - -"), "--json")
    assert done.returncode == 1
    assert {"rule": "the sea is connected", "cells": [[0, 1]]} in json.loads(done.stdout)["faults"]


def test_draw(cli, files, tmp_path):
    assert cli("puzzle", "draw", ADDRESS, "--text").stdout == "3 3\n1 - -\n- - -\n- 5 -\n"
    assert cli("puzzle", "draw", ADDRESS, "--url").stdout == ADDRESS + "\n"
    assert cli("puzzle", "draw", "kenken", "--url").returncode == 2
    assert cli("puzzle", "draw", ADDRESS, "-o", "p.svg").returncode == 0
    assert ">5<" in (tmp_path / "p.svg").read_text()


def test_list(cli):
    assert len(cli("puzzle", "list").stdout.splitlines()) == 26
    assert "label of each cell's room" in " ".join(cli("puzzle", "list", "lits").stdout.split())


def test_a_genre_of_ones_own(cli, files):
    genre, puzzle = files("mines.py", MINES), files("p.txt", "1 3\n1 - 1")
    assert cli("puzzle", "solve", genre, puzzle, "--text").stdout == "1 3\n- x -\n"
    done = cli("puzzle", "check", genre, puzzle, files("try.txt", "- - -"))
    assert "broken: a number counts mines: row 1, column 3" in done.stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (MINES.replace("grid.touching", "grid.round"), "mines.py, line 8: AttributeError"),
        (MINES.replace(", mine)", ")"), "mines.py, line 4: mines must take the model"),
        (MINES.replace("Shading()", "Shading"), "answer is like pencil.Shading()"),
        ("x = 1", "must have one function under @pencil.genre"),
    ],
)
def test_a_slip_in_a_genre_has_its_line(cli, files, source, message):
    done = cli("puzzle", "solve", files("mines.py", source), files("p.txt", "1 3\n1 - 1"))
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
