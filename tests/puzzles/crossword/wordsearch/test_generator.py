import random
import unicodedata

import pytest

import cspkit as csp
from cspkit.puzzles.crossword import to_record, word_search
from cspkit.puzzles.crossword.words.english import offensive_words
from tests.crossword_checker import WAYS, check_word_search

pytestmark = pytest.mark.filterwarnings("ignore:left out")


@pytest.mark.parametrize("seed", range(60))
def test_each_word_is_found_once(seed):
    chance = random.Random(seed)
    words = {"".join(chance.choices("ABCD", k=chance.randint(2, 6))) for _ in range(8)}
    ways, overlap = chance.sample(sorted(WAYS), chance.randint(1, 8)), chance.random() < 0.7
    size = chance.choice([None, (6, 9)])
    search = word_search(
        words, size=size, directions=ways, overlap=overlap, seed=seed, time_limit=1
    )
    check_word_search(to_record(search), words, ways, overlap=overlap)
    assert size in (None, (search.height, search.width))


@pytest.mark.parametrize("seed", range(3))
def test_filler_spells_no_blocked_word(seed):
    words = ["SITS", "HATS", "THIS", "STASH", "CLASS"]  # letters that invite accidents
    search = word_search(words, size=25, directions="hard", seed=seed)
    check_word_search(to_record(search), words, blocked=offensive_words())
    search = word_search(words, size=12, banned=["ah", "tt"], seed=seed)
    check_word_search(to_record(search), words, ["E", "S", "SE", "NE"], blocked=["AH", "TT"])


@pytest.mark.parametrize(
    "words, directions, ways, left_out",
    [
        (["SUN", "SUNDAY"], "easy", "ES", []),
        (["SUN", "VENUS"], "easy", "ES", []),
        (["SUN", "VENUS"], "right, left, down", "EWS", []),
        (["STAR", "RATS", "LEVEL"], "hard", WAYS, []),
        (["SUN", "SUNDAY", "SUNSET"], "easy", "ES", ["SUN"]),
    ],
)
def test_a_word_within_another(words, directions, ways, left_out):
    record = to_record(word_search(words, directions=directions))
    check_word_search(record, words, list(ways))
    assert record["unplaced"] == left_out


@pytest.mark.parametrize(
    "words, script",
    [(["ДА"], "CYRILLIC"), (["শিক্ষা", "কলম"], "BENGALI"), (["ねこ", "さかな"], "HIRAGANA")],
)
def test_filler_is_in_the_lists_script(words, script):
    search = word_search(words)
    check_word_search(to_record(search), words)
    assert {unicodedata.name(x[0]).split()[0] for row in search.grid for x in row} == {script}


def test_words_cross_and_use_every_direction():
    words = ["RED", "ORANGE", "YELLOW", "GREEN", "BLUE", "INDIGO", "VIOLET", "BROWN", "SILVER"]
    words += ["GOLD", "PURPLE", "CREAM"]
    search = word_search(words, directions="hard")
    cells = [cell for each in search.entries for cell in each.cells]
    assert len(set(cells)) < len(cells)
    assert len({each.direction for each in search.entries}) >= 7
    assert search == word_search(words, directions="hard") != word_search(words, seed=1)


def test_what_does_not_fit_is_reported():
    with pytest.warns(UserWarning, match="left out"):
        search = word_search(["abc", "def", "ghi", "jklm"], size=(2, 3))
    assert [each.reason for each in search.unplaced] == [
        "too long for 2x3",
        "no room was found within 2x3",
    ]


def test_an_unknown_direction():
    with pytest.raises(csp.InputError, match="'sideways' is not a direction"):
        word_search(["cat"], directions="sideways")
