"""The fill, arrow, match and words commands."""

import json

import pytest

from cspkit.puzzles.crossword import default_words
from tests.crossword_checker import check_arrow, check_crossword, check_file


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ring.txt").write_text("...\n.#.\n...\n")
    (tmp_path / "line.txt").write_text("#---\n")
    (tmp_path / "words.tsv").write_text("cat\tPet\ncob\t=Swan\nbus\tCoach\ntis\tIt is\n")


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_fill_as_json(cli):
    done = cli("crossword", "fill", "ring.txt", "--words", "words.tsv", "--json")
    [record] = records(done)
    assert (done.returncode, record["status"], record["complete"]) == (0, "sat", True)
    check_crossword(record, ["CAT", "COB", "BUS", "TIS"])
    assert record["grid"][1][1] == "#" and record["unplaced"] == []
    clues = {entry["word"]: entry["clue"] for entry in record["entries"]}
    assert clues == {"CAT": "Pet", "COB": "=Swan", "BUS": "Coach", "TIS": "It is"}


@pytest.mark.parametrize("backend", ["auto", "dlx"])
def test_no_fill_gives_a_partial_one_and_the_cause(cli, backend):
    command = ["crossword", "fill", "ring.txt", "--words", "words.tsv", "--backend", backend]
    done = cli(*command, "--ban", "tis")
    assert done.returncode == 1
    assert "(unfinished)" in done.stdout
    assert "no fill exists" in done.stderr and "filled 3 of 4 entries" in done.stderr


def test_a_time_limit_is_not_a_proof(cli):
    done = cli("crossword", "fill", "ring.txt", "--words", "words.tsv", "--time-limit", 0, "--json")
    assert (done.returncode, records(done)[0]["status"]) == (3, "unknown")


def test_asking_for_more_fills_than_there_are(cli):
    done = cli("crossword", "fill", "ring.txt", "--words", "words.tsv", "--number", 5, "--json")
    assert len(records(done)) == 2
    assert "made only 2 of 5 puzzles: there is no other fill" in done.stderr


def test_theme_words(cli):
    with pytest.warns(UserWarning, match="left out TOOLONG: the grid has no entry of length 7"):
        done = cli(
            "crossword", "fill", "line.txt", "--words", "words.tsv", "--theme", "zap,toolong"
        )
    assert "ZAP" in done.stdout


def test_show_as_json_has_the_fields_of_every_command(cli):
    cli("crossword", "words", "import", "bank.db", "words.tsv")
    cat, dog = records(cli("crossword", "words", "show", "bank.db", "cat", "dog", "--json"))
    assert (cat["status"], cat["clues"], dog["status"], dog["word"]) == (
        "sat",
        ["Pet"],
        "unsat",
        "DOG",
    )
    [totals] = records(cli("crossword", "words", "show", "bank.db", "--json"))
    assert totals["complete"] and totals["words"] == 4 and "seconds" in totals["stats"]


def test_a_size_is_not_a_grid(cli):
    assert "write the grid in one" in cli("crossword", "fill", "5x5").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fill", "absent.txt"], "absent.txt: cannot be read"),
        (["fill", "ring.txt", "--words", "words.tsv", "--theme", "absent.txt"], "cannot be read"),
        (["fill", "ring.txt", "--clued"], "--clued needs words that have clues"),
        (["match", "*", "--words", "words.tsv", "-o", "words.tsv"], "is the word list"),
        (["match", "*", "--words", "words.tsv", "-o", "found.pdf"], "cannot write .pdf"),
        (["words", "export", "bank.db", "-o", "words.xlsx"], "cannot write .xlsx"),
        (["arrow", "2x2", "--words", "words.tsv"], "sides must be from 4 to 25"),
        (["words", "import", "words.tsv", "words.tsv"], "is not a word bank"),
    ],
)
def test_bad_input(cli, arguments, message):
    done = cli("crossword", *arguments)
    assert done.returncode == 2 and message in done.stderr


def test_arrow_on_new_boards(cli):
    done = cli("crossword", "arrow", "6x7", "--number", 3, "--seed", 1, "--json")
    assert done.returncode == 0
    assert len({str(record["grid"]) for record in records(done)}) == 3
    for record in records(done):
        check_arrow(record, default_words().texts)


def test_a_folder_of_grids_written_to_a_file(cli, tmp_path):
    (tmp_path / "grids").mkdir()
    for name in "ring.txt", "line.txt":
        (tmp_path / name).rename(tmp_path / "grids" / name)
    command = ["crossword", "fill", "grids", "--words", "words.tsv", "--json", "--seed", 1]
    assert len(records(cli(*command, "--number", 6))) == 6  # two rings and four lines
    check_file("one.ipuz", records(cli(*command, "-o", "one.ipuz"))[0])


def test_a_board_with_too_few_clue_cells(cli):
    done = cli("crossword", "arrow", "ring.txt", "--words", "words.tsv")
    assert done.returncode == 1 and "too little room" in done.stderr


def test_match(cli):
    assert cli("crossword", "match", "c??", "--words", "words.tsv").stdout == (
        "CAT\t50\tPet\nCOB\t50\t=Swan\n"
    )
    assert cli("crossword", "match", "z*", "--words", "words.tsv").returncode == 1
    assert "CAT\t" in cli("crossword", "match", "c?t").stdout


def test_a_bank_steers_each_run_to_unused_words(cli):
    assert cli("crossword", "words", "import", "bank.db", "words.tsv").returncode == 0
    command = ["crossword", "arrow", "line.txt", "--words", "bank.db", "--json"]
    assert len({records(cli(*command))[0]["entries"][0]["word"] for _ in range(4)}) == 4
    cli(*command, "--no-record")
    assert cli("crossword", "words", "show", "bank.db", "cat").stdout == (
        "CAT: score 50, 1 use\n  Pet\n"
    )


def test_a_bank_is_exported_as_text_that_reads_back(cli, tmp_path):
    cli("crossword", "words", "import", "bank.db", "words.tsv")
    cli("crossword", "words", "export", "bank.db", "-o", "out.csv")
    assert ",=" not in (tmp_path / "out.csv").read_text()
    assert cli("crossword", "match", "cob", "--words", "out.csv").stdout == "COB\t50\t=Swan\n"


@pytest.mark.parametrize("source", ["long.tsv", "bank.db"])
def test_the_time_limit_covers_reading(cli, tmp_path, source):
    (tmp_path / "long.tsv").write_text("".join(f"w{n}x\tA clue\n" for n in range(5000)))
    cli("crossword", "words", "import", "bank.db", "long.tsv")
    done = cli("crossword", "fill", "ring.txt", "--words", source, "--time-limit", 0, "--json")
    [record] = records(done)
    assert (done.returncode, record["status"], record["complete"]) == (3, "unknown", False)
    assert "being read" in done.stderr
