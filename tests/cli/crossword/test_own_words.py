import json

import pytest

from cspkit.puzzles.crossword import read_puzzles
from cspkit.puzzles.crossword.layouts.freeform import lay_out
from tests.crossword_checker import check_file, check_layout, check_word_search

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WORDS = ["PLANET", "COMET", "MOON"]


@pytest.fixture
def words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.csv").write_text('word,clue\nplanet,"Mars, say"\ncomet,Icy\nmoon,Satellite\n')
    return tmp_path / "w.csv"


def test_layout_prints_json_and_writes_files(cli, words):
    done = cli(
        "crossword", "layout", words, "--json", "-o", "a.ipuz", "-o", "a.HTML", "--title", "T"
    )
    record = json.loads(done.stdout)
    assert (done.returncode, record["status"], record["complete"]) == (0, "sat", True)
    assert {"seconds", "nodes"} <= set(record["stats"]) and record["title"] == "T"
    check_layout(record, WORDS)
    check_file("a.ipuz", record)
    assert cli("crossword", "convert", "a.ipuz", "b.puz").returncode == 0
    check_file("b.puz", record)
    assert "Mars, say" in cli("crossword", "convert", "b.puz").stdout


@pytest.mark.parametrize(
    "text, status, code", [("ab\ncd", "unsat", 1), ("ab\nac\nad", "unknown", 3)]
)
def test_a_word_left_out_shows_in_the_exit_status(cli, words, text, status, code):
    words.write_text(text)
    done = cli("crossword", "layout", words, "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, record["status"], len(record["unplaced"])) == (code, status, 1)


def test_several_word_searches(cli, words):
    options = ["--number", 3, "--size", "7x9", "--directions", "e,s", "--no-overlap", "--json"]
    done = cli("crossword", "wordsearch", words, *options)
    records = list(map(json.loads, done.stdout.splitlines()))
    assert len({str(record["grid"]) for record in records}) == 3
    for record in records:
        check_word_search(record, WORDS, ["E", "S"], overlap=False)
        assert (len(record["grid"]), len(record["grid"][0])) == (7, 9)


@pytest.mark.parametrize(
    "options, message",
    [
        (["-o", "a.docx"], "must end in"),
        (["-o", "none/a.pdf"], "folder does not exist"),
        (["--max-size", "big"], "ROWSxCOLUMNS"),
        (["-o", "a.pdf", "--font", "w.csv"], "not a TrueType"),
    ],
)
def test_bad_options(cli, words, options, message):
    done = cli("crossword", "layout", words, *options)
    assert done.returncode == 2 and message in done.stderr


def test_the_word_list_is_not_overwritten(cli, words):
    before = words.read_text()
    assert cli("crossword", "layout", words, "--json", "-o", "w.csv").returncode == 2
    assert words.read_text() == before


def test_one_failed_file_does_not_cost_the_others(cli, words):
    done = cli("crossword", "wordsearch", words, "--json", "-o", "a.puz", "-o", "a.html")
    assert done.returncode == 2 and "cannot hold a word search" in done.stderr
    check_file("a.html", json.loads(done.stdout))


def test_ctrl_c_keeps_the_puzzles_made_and_spares_the_file(cli, words, monkeypatch):
    def two_then_interrupted(*arguments):
        if len(arguments[-1]) == 2:
            raise KeyboardInterrupt
        return lay_out(*arguments)

    monkeypatch.setattr("cspkit.cli.crossword.own_words.lay_out", two_then_interrupted)
    (old := words.with_name("a.pdf")).write_text("last week's")
    done = cli("crossword", "layout", words, "--number", 5, "-o", "a.pdf")
    assert (done.returncode, old.read_text()) == (130, "last week's")
    assert "kept 2 puzzles in a-interrupted-1.json" in done.stderr
    assert len(read_puzzles("a-interrupted-1.json")) == 2


def test_labels_are_printed_and_stored(cli, words):
    labels = ["--label", "Across=Horizontal, down=Vertical", "--label", "name=Nom, prénom"]
    assert cli("crossword", "layout", words, *labels, "-o", "a.ipuz").returncode == 0
    cli("crossword", "convert", "a.ipuz", "a.html", "--label", "down=En bas")
    page = words.with_name("a.html").read_text("utf-8")
    assert all(f">{text}<" in page for text in ("Horizontal", "En bas", "Nom, prénom", "Date"))
    done = cli("crossword", "layout", words, "--label", "nom=Nom")
    assert done.returncode == 2 and "the labels are name, date" in done.stderr


def test_the_words_to_fit_can_replace_the_clues(cli, words):
    cli("crossword", "layout", words, "--fill-in", "-o", "a.svg")
    picture = words.with_name("a.svg").read_text("utf-8")
    assert "PLANET" in picture and "Mars" not in picture
