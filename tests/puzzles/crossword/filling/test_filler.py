import random
from itertools import product

import pytest

from cspkit import InputError
from cspkit.backends.registry import backend_named
from cspkit.puzzles.crossword import Filler, Puzzle, Word, fill, fills, read_grid, read_words
from cspkit.puzzles.crossword.filling import grid_solver
from cspkit.puzzles.crossword.filling.grid_reading import as_grid

SQUARE = "...\n...\n..."
MINI = "#....\n.....\n.....\n.....\n....#"
OPEN = "\n".join(["." * 9] * 9)  # far too hard to fill, or to prove impossible


@pytest.fixture(scope="module")
def english():
    return Filler()


def assert_sound(made, grid, words):
    """Typed cells are kept, and finished entries are distinct words, or were typed."""
    grid = as_grid(grid)
    for before, after in zip(grid.grid, made.puzzle.grid, strict=True):
        assert all(old in ("", new) for old, new in zip(before, after, strict=True))
    typed = [entry.word for entry in grid.entries if entry.finished]
    slots = {entry.slot for entry in grid.unfinished}
    new = [e.word for e in made.puzzle.entries if e.finished and e.slot in slots]
    assert all(word in words and word not in typed for word in new)
    assert len(set(new)) == len(new)
    assert not (made and made.puzzle.unfinished)


def every_fill(grid, entries, words):
    """By brute force over the letters A and B."""
    cells = sorted({cell for entry in entries for cell in entry.cells})
    typed = [entry.word for entry in grid.entries if entry.finished]
    for letters in product(*(grid.grid[row][col] or "AB" for row, col in cells)):
        at = dict(zip(cells, letters, strict=True))
        spelt = ["".join(at[cell] for cell in entry.cells) for entry in entries]
        if set(spelt) <= set(words) - set(typed) and len(set(spelt)) == len(spelt):
            yield at


def random_case(seed):
    source = random.Random(seed)
    grid = Puzzle([source.choices(["", "#", "A"], [10, 3, 1], k=4) for _ in range(3)])
    possible = ["".join(x) for length in (2, 3, 4) for x in product("AB", repeat=length)]
    return grid, source.sample(possible, source.randint(14, 28))


@pytest.mark.parametrize("seed", range(60))
def test_fills_agree_with_brute_force(seed):
    grid, words = random_case(seed)
    expected = list(every_fill(grid, grid.unfinished, words))
    typed = [entry.word for entry in grid.entries if entry.finished]
    made = fill(grid, words, seed=seed)
    assert_sound(made, grid, words)
    assert made.status == ("sat" if expected and len(set(typed)) == len(typed) else "unsat")
    if not expected:
        assert not list(every_fill(grid, made.culprits, words))
    if "together" in made.reason:
        for spared in made.culprits:
            rest = [entry for entry in made.culprits if entry != spared]
            assert list(every_fill(grid, rest, words)), "the culprits are not minimal"
    if made and len(expected) < 12:
        series = list(fills([grid], Filler(words), 20, seed=seed))
        assert (
            len({each.puzzle.grid for each in series if each}) == len(series) - 1 == len(expected)
        )
        assert (series[-1].status, series[-1].reason) == ("unsat", "there is no other fill")


@pytest.mark.parametrize("seed", range(30))
def test_candidates_keep_every_fill(seed):
    grid, words = random_case(seed)
    left = Filler(words).candidates(grid)
    for letters in every_fill(grid, grid.unfinished, words):
        assert not left.stuck
        assert all(letter in left.letters(cell) for cell, letter in letters.items())
        for entry in grid.unfinished:
            offered = [word.text for word in left.words(entry.slot)]
            assert "".join(map(letters.get, entry.cells)) in offered
            assert left.count(entry.slot) == len(offered)


def test_candidates_follow_crossings_and_set_dead_entries_aside():
    filler = Filler({"cat": 60, "cot": 90, "cut": 50, "ant": 50, "ode": 50})
    left = filler.candidates("C.T#Q\n#.##.\n#.##.", banned=["ant"])
    assert left.words((0, 0, "across")) == [Word("COT", 90)]
    assert left.letters((2, 1)) == ["E"]
    assert [entry.word for entry in left.stuck] == ["Q??"]


def test_no_word_runs_both_across_and_down():
    assert fill(SQUARE, ["bit", "ice", "ten"]).status == "unsat"


def test_high_scores_are_preferred_and_low_ones_can_be_barred():
    words = {"cat": 20, "dog": 90, "hen": 50}
    assert fill("...", words).puzzle.entries[0].word == "DOG"
    assert fill("C..", words).score == 20
    assert fill("C..", words, min_score=30).reason == "no word fits 1 across (C??)"


def test_a_typed_entry_need_not_be_listed_and_keeps_its_clue():
    grid = Puzzle([["Z", "Q", "T"], ["#", "#", ""]], clues={(0, 0, "across"): "Mine"})
    made = fill(grid, {"to": "Towards", "ta": ""}, clued=True)
    assert [(e.word, e.clue) for e in made.puzzle.entries] == [("ZQT", "Mine"), ("TO", "Towards")]


def test_a_typed_entry_may_not_be_repeated():
    made = fill("CAT\n###\nCAT\n###\n...", ["cat", "dog"])
    assert (made.status, len(made.culprits), made.puzzle.entries[2].word) == ("unsat", 2, "DOG")


def test_a_rebus_cell_stands_for_its_letters():
    made = fill("HEART .\n. #", ["hearth", "hearty", "ha"])
    assert {entry.word for entry in made.puzzle.entries} == {"HEARTH", "HEARTY"}


def test_other_scripts():
    made = fill("শি.\n#.", ["শিক্ষা", "ক্ষার", "জল"])
    assert made.puzzle.grid == (("শি", "ক্ষা"), ("#", "র"))
    kanji = [chr(0x4E00 + n) + chr(0x4E00 + m) for n in range(90) for m in (n + 1, n + 2)]
    made = fill("..\n..", kanji)
    assert made
    assert_sound(made, "..\n..", kanji)


def test_each_seed_gives_its_own_fill_every_time(english):
    first = [english.fill(MINI, seed=seed) for seed in range(8)]
    assert len({made.puzzle.grid for made in first}) == 8
    assert all(first)
    assert_sound(first[0], MINI, english.words)
    assert (
        Filler().fill(MINI, seed=5).puzzle == english.fill(MINI, seed=5).puzzle == first[5].puzzle
    )


def test_a_region_is_filled_so_that_its_entries_can_be_finished():
    made = Filler(["cat", "tie", "cob"]).fill("C..#Q.\n##.###\n##.###", region=[(0, 1), (0, 2)])
    assert made
    assert [entry.word for entry in made.puzzle.entries] == ["CAT", "Q?", "T??"]


def test_theme_words_are_placed_or_reported():
    words = ["cat", "cob", "bus", "tos"]
    made = fill("...\n.#.\n...", words, theme=["zzs", "caz", "lengthy"])
    assert made and {entry.word for entry in made.puzzle.entries} > {"CAZ", "ZZS"}
    assert [(u.word, u.reason) for u in made.puzzle.unplaced] == [
        ("LENGTHY", "the grid has no entry of length 7")
    ]
    made = fill("...\n.#.\n...", words, theme=["qqq", "tas"])
    assert "TAS" in {entry.word for entry in made.puzzle.entries}
    assert [left.word for left in made.puzzle.unplaced] == ["QQQ"]


def test_a_partial_fill_leaves_out_only_what_it_must(english):
    grid = "#....\n.....\nQXZ..\n.....\n....#"
    made = english.fill(grid)
    assert_sound(made, grid, english.words)
    assert (made.status, [entry.word for entry in made.culprits]) == ("unsat", ["QXZ??"])
    assert len(made.puzzle.unfinished) <= 5


def test_running_out_of_time_proves_nothing(english):
    made = english.fill(OPEN, time_limit=0.3)
    assert (made.status, made.complete, made.culprits) == ("unknown", False, ())
    assert_sound(made, OPEN, english.words)
    assert english.fill(MINI, time_limit=0).status == "unknown"


@pytest.mark.parametrize("shows", [True, False])
def test_a_partial_fill_asks_a_backend_for_inference_only_if_it_shows_any(monkeypatch, shows):
    class Mine(backend_named("native")):
        name, shows_inference = "mine", shows

    asked, propagate = [], grid_solver.GridSolver.propagate
    monkeypatch.setattr(
        grid_solver.GridSolver, "propagate", lambda *given: asked.append(1) or propagate(*given)
    )
    made = fill("...\n.#.\n...", ["cat", "cob", "bus"], backend=Mine)
    assert (made.status, len(made.puzzle.unfinished), bool(asked)) == ("unsat", 1, shows)


def test_a_huge_grid_is_refused():
    with pytest.raises(InputError, match="over the limit of 2,000"):
        fill(["..#" * 40] * 60, ["at"])


def test_progress_can_cancel_and_the_filler_still_works(english):
    def cancel(stats):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        english.fill(OPEN, progress=cancel)
    assert english.fill(MINI)


def test_a_series_prefers_fresh_words():
    def distinct(fresh_words):
        series = fills(SQUARE, Filler(), 20, fresh_words=fresh_words)
        return len({entry.word for made in series for entry in made.puzzle.entries})

    assert distinct(True) > distinct(False) + 15


def test_a_series_draws_from_every_grid(english):
    series = list(fills([SQUARE, MINI], english, 12, seed=1))
    assert {made.puzzle.height for made in series} == {3, 5}


@pytest.mark.parametrize(("structure", "words"), [("0", 0), ("1", 1), ("2", 2), ("_11x10", 2)])
def test_cs50(data, structure, words):
    grid = read_grid(data / f"crossword/cs50/structure{structure}.txt")
    words = read_words(data / f"crossword/cs50/words{words}.txt")
    made = fill(grid, words)
    assert made
    assert_sound(made, grid, words)


def test_real_grids(data):
    filler = Filler(read_words(data / "crossword/cwl50.dict"))
    for name in "themed-76-20140107", "british-guardian-prize-25220":
        grid = read_grid(data / f"crossword/grids/{name}.txt")
        made = filler.fill(grid)
        assert made and made.score > 75
        assert_sound(made, grid, filler.words)


def test_many_dead_entries_do_not_cost_a_model_each(monkeypatch):
    models, declare = [], grid_solver.FillModel
    monkeypatch.setattr(grid_solver, "FillModel", lambda *key: models.append(key) or declare(*key))
    grid = Puzzle(["XEROXING", *[[""] * 8] * 6, "BUZZSAWS"])
    left = Filler().candidates(grid)
    assert len(models) == 1 and len(left.stuck) > 4
    assert all(left.count(entry.slot) for entry in grid.entries if entry not in left.stuck)
