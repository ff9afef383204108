import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from cspkit import InputError
from cspkit.puzzles.crossword import Puzzle, Word, WordBank, WordList, read_words
from cspkit.puzzles.crossword.words import bank as banks

NOUNS = """\
  1 The licence is indented.
00000001 05 n 02 cat 0 kitty 0 000 | (zoology) small furry pet; kept indoors; "the cat sat"
00000002 05 n 01 cat 0 000 | any big cat of the wild
00000003 13 n 01 ice_cream 0 000 | frozen dessert
00000004 18 n 01 bounder 0 000 | (ethnic slur) a person
"""
INDEX = """\
  1 The licence is indented.
bounder n 1 0 1 0 00000004
cat n 2 1 @ 2 1 00000002 00000001
ice_cream n 1 0 1 0 00000003
"""


@pytest.fixture
def bank(tmp_path):
    return WordBank(tmp_path / "bank.db")


@pytest.fixture
def wordnet(tmp_path):
    (tmp_path / "data.noun").write_text(NOUNS)
    (tmp_path / "index.noun").write_text(INDEX)
    return tmp_path


def test_imports_add_up(bank):
    bank.add({"cat": 70, "dog": 40})
    bank.add({"cat": "Pet", "hen": "Layer'); DROP TABLE words; --"})
    bank.add({"cat": "Mouser"}, {"dog": 45})
    assert list(bank.words()) == [
        Word("CAT", 70, "Mouser"),
        Word("DOG", 45),
        Word("HEN", 50, "Layer'); DROP TABLE words; --"),
    ]
    assert bank.clues("Cat") == ["Mouser", "Pet"]
    assert bank.remove("cat", "yak") == 1
    assert bank.totals() == (2, 1, 1, 0)


@pytest.mark.parametrize("source", ["dict", "file", "words", "sum", "filtered"])
def test_only_a_score_that_is_given_replaces_the_banks(bank, tmp_path, source):
    bank.add({"cat": 70, "dog": 40, "hen": 90})
    (tmp_path / "new.txt").write_text("dog;45\ncat\nhen\nhen;50\nyak\nemu;60\n")
    read = read_words(tmp_path / "new.txt")
    new = {
        "dict": {"cat": "", "dog": 45, "hen": 50, "yak": "", "emu": 60},
        "file": read,
        "words": list(read),
        "sum": WordList(["cat"]) + read,
        "filtered": (read + {"ox": 1}).only(min_score=2),
    }
    bank.add(new[source])
    scores = {word.text: word.score for word in bank.words()}
    assert scores == {"CAT": 70, "DOG": 45, "HEN": 50, "YAK": 50, "EMU": 60}


@pytest.mark.parametrize(("ending", "score"), [("", 70), (";50", 50)])
def test_a_long_list_replaces_a_score_only_if_it_has_scores(bank, tmp_path, ending, score):
    bank.add({"w7x": 70})
    (tmp_path / "long.txt").write_text("".join(f"W{n}X{ending}\n" for n in range(3000)))
    bank.add(read_words(tmp_path / "long.txt"))
    assert (bank.look_up("w7x").score, bank.look_up("w8x").score) == (score, 50)


def test_wordnet_clues_never_contain_their_answer(bank, wordnet):
    bank.add(wordnet=wordnet)
    assert {word.text: word.clue for word in bank.words() if word.clue} == {
        "CAT": "Small furry pet",
        "ICECREAM": "Frozen dessert",
    }
    assert bank.words(short_clues=True)["CAT"].clue == "Kitty"
    bank.add({"cat": "A cat, or a bobcat's domesticated kin"})
    assert bank.words(short_clues=True)["CAT"].clue == "A ___, or a bobcat's domesticated kin"


def test_a_broken_wordnet_file_is_named(bank, wordnet):
    (wordnet / "data.noun").write_text(NOUNS + "oops\n")
    with pytest.raises(InputError, match=r"data.noun, line 6"):
        bank.add(wordnet=wordnet)


def test_a_phrase_keeps_its_gaps(bank):
    bank.add(["cat"])
    bank.add(["ice cream"], ["icecream"])
    assert bank.words()["icecream"].phrase == bank.look_up("icecream").phrase == "ICE CREAM"
    bank.remove("icecream")
    bank.add(["icecream"])
    assert bank.look_up("icecream").phrase == ""


def test_uses_are_counted(bank):
    bank.add(["at", "an", "no", "to", "ox"])
    bank.record(Puzzle(["AT", "NO"]), Puzzle(["AT"]))
    assert {word.text: word.uses for word in bank.words()} == {
        "AN": 1, "AT": 2, "NO": 1, "OX": 0, "TO": 1,
    }  # fmt: skip
    bank.reset_uses()
    assert bank.look_up("at") == Word("AT")


def test_an_interrupted_import_changes_nothing(bank, tmp_path):
    def interrupted():
        yield "yak"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bank.add(["emu"], interrupted())
    assert not list(tmp_path.iterdir())
    bank.add({"cat": 70})
    with pytest.raises(KeyboardInterrupt):
        bank.add({"cat": 10, "emu": 20}, interrupted())
    assert list(bank.words()) == [Word("CAT", 70)]


def test_other_files_are_refused_and_left_alone(bank):
    with pytest.raises(InputError, match="no such word bank"):
        bank.words()
    bank.path.write_text("cat\n")
    with pytest.raises(InputError, match="is not a word bank"):
        bank.add(["dog"])
    assert bank.path.read_text() == "cat\n"


@pytest.mark.parametrize(
    ("pragma", "message"), [("user_version", "format 7.*upgrade"), ("application_id", "another")]
)
def test_the_format_is_checked(bank, pragma, message):
    bank.add(["cat"])
    with closing(sqlite3.connect(bank.path)) as database:
        database.execute(f"PRAGMA {pragma} = 7")
    with pytest.raises(InputError, match=message):
        bank.add(["dog"])


IMPORT = """
import sys
from cspkit.puzzles.crossword.words import bank
from cspkit.puzzles.crossword import WordBank
bank.PATIENCE = float(sys.argv[2])
print(flush=True)
for path in sys.stdin:
    WordBank(path.strip()).add([sys.argv[1]])
    print("done", flush=True)
"""


def importer(word, patience=30):
    """A process that is ready to import the word into each bank that it is told of."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", IMPORT, word, str(patience)]
    process = subprocess.Popen(command, text=True, bufsize=1, **pipes)
    process.stdout.readline()
    return process


def test_two_first_imports_at_once_are_both_kept(tmp_path):
    with importer("cat") as one, importer("dog") as other:
        for number in range(20):
            bank = WordBank(tmp_path / f"{number}.db")
            for process in one, other:
                print(bank.path, file=process.stdin)
            assert one.stdout.readline() == other.stdout.readline() == "done\n"
            assert [word.text for word in bank.words()] == ["CAT", "DOG"]


def test_looking_at_a_bank_does_not_drop_the_lock_of_an_import(bank, monkeypatch):
    def meanwhile(clue, word):
        assert bank.look_up("cat") and banks.is_bank(bank.path)
        with importer("hen", patience=0) as other:
            assert "try again" in other.communicate(f"{bank.path}\n")[1]
        return clue

    bank.add(["cat"])
    monkeypatch.setattr(banks, "_without_answer", meanwhile)
    bank.add({"dog": "Barker"})
    assert bank.clues("dog") == ["Barker"]


def test_a_first_import_that_fails_leaves_no_bank(bank, monkeypatch):
    monkeypatch.setattr(banks, "_without_answer", None)
    with pytest.raises(TypeError):
        bank.add({"dog": "Barker"})
    with pytest.raises(InputError, match="no such word bank"):
        bank.words()
    bank.add(["cat"])
    assert bank.totals().words == 1


@pytest.mark.parametrize("text", ["", "a", "cat\n" * 2000])
def test_a_word_list_is_not_a_bank(bank, text):
    bank.path.write_text(text)
    assert not banks.is_bank(bank.path)
    if text:
        with pytest.raises(InputError, match="not a word bank"):
            bank.add(["dog"])
    assert bank.path.read_text() == text
