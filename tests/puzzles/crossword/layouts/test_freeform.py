import random
import time
from itertools import permutations

import pytest

import cspkit as csp
from cspkit.budget import Budget
from cspkit.puzzles.crossword import layout, read_words, to_record
from cspkit.puzzles.crossword.layouts.freeform import lay_out
from cspkit.puzzles.crossword.words.lists import WordList
from tests.crossword_checker import check_layout, runs

pytestmark = pytest.mark.filterwarnings("ignore:left out")

CITIES = ["ARIZONA", "NEWYORK", "ATHENS", "PARIS", "AGRA"]


def random_words(chance, count, alphabet, longest):
    words = ("".join(chance.choices(alphabet, k=chance.randint(2, longest))) for _ in range(count))
    return sorted(set(words))


@pytest.mark.parametrize("seed", range(5))
def test_every_run_is_a_listed_word(seed):
    puzzle = layout(CITIES, seed=seed)
    check_layout(to_record(puzzle), CITIES)
    assert not puzzle.unplaced


@pytest.mark.parametrize("seed", range(60))
def test_random_lists_stay_valid_wherever_the_search_is_stopped(seed):
    chance = random.Random(seed)
    words = random_words(chance, chance.randint(1, 40), "ABCDEFGHIJ"[: chance.randint(2, 10)], 7)
    size = chance.choice([None, (7, 3), (1, 9), (8, 8), (4, 70)])
    puzzle = layout(words, max_size=size, time_limit=chance.random() / 25, seed=seed)
    check_layout(to_record(puzzle), words)
    assert size is None or (puzzle.height <= size[0] and puzzle.width <= size[1])


def most_words(words):
    """By trying every order and every crossing."""

    def valid(letters, count):
        top, left = (min(cell[axis] for cell in letters) for axis in (0, 1))
        grid = [["#"] * 14 for _ in range(14)]
        for (row, col), letter in letters.items():
            grid[row - top][col - left] = letter
        spelt = ["".join(grid[r][c] for r, c in cells) for cells in runs(grid).values()]
        return sorted(spelt) == sorted(count)

    def extend(letters, placed, rest):
        best = len(placed)
        for (row, col), letter in letters.items() if rest else ():
            for at in (at for at, own in enumerate(rest[0]) if own == letter):
                for down in (0, 1):
                    new = {
                        (row + (n - at) * down, col + (n - at) * (1 - down)): own
                        for n, own in enumerate(rest[0])
                    }
                    if letters | new == new | letters and valid(letters | new, [*placed, rest[0]]):
                        best = max(best, extend(letters | new, [*placed, rest[0]], rest[1:]))
        return best

    return max(
        extend({(0, n): letter for n, letter in enumerate(first)}, [first], rest)
        for first, *rest in permutations(words)
    )


@pytest.mark.parametrize("seed", range(25))
def test_places_as_many_as_brute_force(seed):
    words = random_words(random.Random(seed), 4, "ABCDEFGH", 4)
    puzzle, status = lay_out(WordList(words), None, 1, seed, Budget())
    assert len(puzzle.entries) == most_words(words)
    assert (status == "sat") == (len(puzzle.entries) == len(words))


def test_a_seed_gives_one_layout():
    assert layout(CITIES, seed=3, time_limit=None) == layout(CITIES, seed=3, time_limit=None)
    assert len({layout(CITIES, seed=seed) for seed in range(6)}) > 1


def test_words_that_cannot_be_placed_are_named_with_the_reason():
    with pytest.warns(UserWarning, match="left out"):
        puzzle = layout(["cat", "tar", "rat", "zoo", "oh", "my", "a", "caterpillar"], max_size=8)
    assert {each.word: each.reason for each in puzzle.unplaced} == {
        "ZOO": "shares no letter with the words in the grid",
        "OH": "shares no letter with the words in the grid",
        "MY": "shares no letter with any other word",
        "A": "an entry needs two letters or more",
        "CATERPILLAR": "too long for 8x8",
    }


def test_a_failed_search_is_not_a_proof():
    assert lay_out(WordList(["AB", "AC", "AD"]), None, 1, 0, Budget())[1] == "unknown"
    assert lay_out(WordList(["AB", "CD"]), None, 1, 0, Budget())[1] == "unsat"


def test_a_cell_holds_a_cluster():
    words = ["শিক্ষা", "পরীক্ষা", "শিক্ষক"]
    puzzle = layout(words)
    check_layout(to_record(puzzle), words)
    assert sorted(len(entry.letters) for entry in puzzle.entries) == [2, 3, 3]


def test_clues_follow_their_words():
    puzzle = layout({"ice cream": "Cold", "Mid-day": "Noon"})
    assert {e.word: e.clue for e in puzzle.entries} == {"ICECREAM": "Cold", "MIDDAY": "Noon"}


def test_aspect():
    words = ["CAT", "TOE", "EAR", "RAT", "TEA", "ATE", "ORE", "ARC", "COT", "OAR"]
    wide, tall = layout(words, aspect=3), layout(words, aspect=1 / 3)
    assert wide.width > 1.5 * wide.height and tall.height > 1.5 * tall.width


def test_the_time_limit_stops_a_long_list():
    words = random_words(random.Random(0), 2000, "ETAOINSHRDLU", 10)
    started = time.process_time()
    puzzle = layout(words, time_limit=0.3)
    assert time.process_time() - started < 5
    check_layout(to_record(puzzle), words)


@pytest.mark.parametrize(
    "words, options",
    [
        ([], {}),
        (["a"], {}),
        ("cat", {}),
        (CITIES, {"max_size": 0}),
        (CITIES, {"max_size": 2}),
        (CITIES, {"aspect": float("nan")}),
        ([f"w{n}" for n in range(2001)], {}),
    ],
)
def test_bad_input(words, options):
    with pytest.raises(csp.InputError):
        layout(words, **options)


@pytest.mark.skipif(not csp.COMPILED, reason="takes minutes interpreted")
def test_a_teachers_list_is_compact(data):
    words = read_words(data / "crossword/freeform/space20.tsv")
    puzzle = layout(words, time_limit=None)
    area, crossings = check_layout(to_record(puzzle), [word.text for word in words])
    assert not puzzle.unplaced and area <= 240 and crossings >= 22


def test_each_version_is_unlike_the_others():
    words, made = WordList(["planet", "comet", "moon", "meteor", "star"]), []
    for seed in range(5):
        made.append(lay_out(words, None, 1, seed, Budget(), made)[0])
        check_layout(to_record(made[-1]), words.texts)
    assert len({puzzle.grid for puzzle in made}) == 5 and not any(p.unplaced for p in made)


def test_a_version_that_must_repeat_says_so():
    words, made = WordList(["ab", "bc"]), []
    with pytest.warns(UserWarning, match="repeats an earlier one"):
        for seed in range(3):
            made.append(lay_out(words, None, 1, seed, Budget(), made)[0])
