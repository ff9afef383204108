"""Hints in a puzzle's own words and pictures."""

import random

import pytest

import cspkit as csp
from cspkit.drawing import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.hint import LIGHT, RED
from cspkit.puzzles.pencil.wording import cells_in_words
from cspkit.solving.deducing.finder import Finder
from tests.hint_checks import attempt, check_puzzle

NURIKABE = "3 4\n2 - - -\n- - - 3\n1 - - -"


@pytest.mark.parametrize("genre", pencil.all_genres())
def test_the_steps_are_sound_and_reach_the_solution(genre):
    assert check_puzzle(pencil.example(genre), every=20)


@pytest.mark.parametrize("genre", pencil.all_genres())
def test_just_the_wrong_entries_of_a_board_are_pointed_out(genre):
    puzzle = pencil.example(genre)
    check_puzzle(puzzle, every=100, board=attempt(puzzle, random.Random(genre), 0.7, slips=2))


@pytest.mark.parametrize(
    ("genre", "text"),
    [
        ("shikaku", "4 4\n4 - - -\n- - ? -\n- ? - -\n- - - 4"),
        ("hidato", "3 4\n- 2 - -\n- - - -\n- - 9 -"),
        ("kakuro", "3 4\n- 9, 11, -\n,14 0 0 0\n- 0 0 0"),
        ("numberlink", "4 4\n1 - - -\n- 2 - -\n- - 1 -\n- - - 2"),
    ],
)
def test_rules_that_are_put_differently_for_hints_mean_the_same(genre, text):
    puzzle = pencil.read(text, genre)

    def answers(for_hints):
        model = puzzle.genre.model(puzzle.grid, for_hints)
        on = list(model.answer[0].values())
        return {tuple(each[x] for x in on) for each in csp.solutions(model, on=on)}

    assert answers(True) == answers(False)
    assert len(answers(True)) > 1


def test_candidates_are_ruled_out_only_for_a_decision():
    """Every other run has candidates to rule out too."""
    first, second, *_ = pencil.example("kakuro").hints()
    assert str(first).endswith("So allow only 8 or 9 in r6c5 and r6c6.")
    assert str(second).endswith("So write 1 in r5c6; write 8 in r6c6.")


def test_a_rule_on_the_whole_grid_is_used_for_one_number_at_a_time():
    puzzle = pencil.generate("fillomino", 8, seed=1)
    direct = [hint for hint in puzzle.hints() if not hint.step.cases]
    assert {len(set(hint.decided[0].values())) for hint in direct} <= {0, 1} and direct[3:]


def test_pictures_number_the_rows_and_columns_as_sentences_do():
    hint = next(pencil.example("tents").hints())
    assert all(name in hint.svg() and name in str(hint.board()) for name in ("r6", "c6"))


@pytest.mark.parametrize("genre", ["slitherlink", "hashi", "kakuro", "yajilin", "shikaku"])
def test_pictures_light_the_rules_and_mark_the_conclusion(genre):
    hints = list(pencil.example(genre).hints())
    svg = next(hint for hint in hints if hint.lit).svg()
    assert LIGHT in svg and RED in svg
    assert not any("(0," in str(hint) or "[" in str(hint) for hint in hints)


@pytest.mark.parametrize(
    ("genre", "text", "sentence"),
    [
        (
            "slitherlink",
            "1 2\n4 -",
            "A number counts the lines round it (r1c1). So draw a line on every side of r1c1.",
        ),
        (
            "simple_loop",
            "2 2\n- -\n- -",
            "The loop passes through every white cell (r2c2). "
            "So draw a line up and left from r2c2.",
        ),
        (
            "hashi",
            "3 1\n2\n-\n2",
            "A number counts its island's bridges (r1c1). So build two bridges down from r1c1.",
        ),
    ],
)
def test_the_first_sentence(genre, text, sentence):
    assert str(next(pencil.read(text, genre).hints())) == sentence


def test_a_half_done_board_goes_on_from_where_it_is():
    walk = pencil.read(NURIKABE, "nurikabe").hints("- - x x\nx x x -\n- x ? ?")
    assert {cell for hint in walk for cell in hint.decided[0]} == {(2, 2), (2, 3)}


def test_a_wrong_entry_comes_first_though_it_breaks_no_rule_yet():
    puzzle, board = pencil.read(NURIKABE, "nurikabe"), "? ? ? ?\nx ? ? ?\n? ? x ?"
    assert not puzzle.check(board).faults
    first, *_, last = puzzle.hints(board)
    assert first.wrong == [{(2, 2): 1}] and "r3c3" in str(first)
    assert list(last.values) == list(puzzle.solve().solutions[0].values)


def test_a_ceiling_stops_the_grading():
    puzzle = pencil.example("heyawake")
    assert puzzle.grade(ceiling="easy").steps < puzzle.grade().steps


def test_cells_in_words():
    cells = [(0, 0), (0, 1), (0, 2), (0, 5), (1, 3), (3, 3)]
    assert cells_in_words(cells) == "r1c1–r1c3, r1c6, r2c4 and r4c4"


def test_a_board_is_never_passed_over():
    puzzle = pencil.read(NURIKABE, "nurikabe")
    outcome = puzzle.solve()
    rows = outcome.solutions[0].rows
    assert list(puzzle.hints(rows)) == [] and puzzle.check(rows)
    for board in outcome, {(0, 0): 1}, pencil.example("masyu").solve().solutions[0]:
        for ask in puzzle.hints, puzzle.check:
            with pytest.raises(csp.InputError, match=r"an attempt is text|do not fit"):
                ask(board)


def test_the_region_that_grows_is_named_and_lit():
    first = next(pencil.read("2 3\n3 1 -\n- - 2", "fillomino").hints())
    assert "(the regions at r1c1 and r2c3). So write 2 in r1c3; write 3 in r2c1" in str(first)
    assert first.lit == [(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]


def test_what_only_a_search_shows_is_not_passed_off_as_an_argument(monkeypatch):
    monkeypatch.setattr(Finder, "_by_one", lambda finder: None)
    monkeypatch.setattr(Finder, "_by_cases", lambda finder: None)
    monkeypatch.setattr(Finder, "_fewest", lambda finder: 99)
    monkeypatch.setattr(Finder, "_scan", lambda finder: None)
    monkeypatch.setattr(Finder, "_split", lambda finder, wanted: None)
    first = next(pencil.read("2 3\n3 1 -\n- - 2", "fillomino").hints())
    assert str(first).startswith("No short argument was found here.")


@pencil.genre(clues=pencil.Numbers(1), answer=pencil.Digits())
def sums_to_the_right(model, grid, number):
    pencil.latin_square(model, number)
    model.clue_rule("a clue adds two cells", lambda x: number.sum([x, pencil.step(x, "e")]))


def test_a_clue_that_is_no_given_number_is_not_taken_for_one():
    puzzle = pencil.read("3 3\n3 4 -\n- 3 -\n- - -", sums_to_the_right)
    (solution,) = puzzle.solve().solutions
    *_, last = walk = puzzle.hints()
    assert (walk.status, list(last.values)) == ("unique", list(solution.values))
    board = "? ? 3\n? ? ?\n? ? ?"
    assert not puzzle.check(board).faults and not any(next(puzzle.hints(board)).wrong)


def test_given_numbers_need_not_have_a_rule_each():
    @pencil.genre(clues=pencil.Numbers(1), answer=pencil.Digits())
    def latin(model, grid, number):
        pencil.latin_square(model, number)
        model.rule("givens stay", csp.all_of(number[x] == n for x, n in grid.clues.items()))

    assert pencil.read("2 2\n1 -\n- 1", latin).check("- 2\n2 -")


def test_a_number_is_drawn_beside_a_note_that_equals_it():
    @pencil.genre(clues=pencil.Numbers(1, draw=Board.note), answer=pencil.Digits())
    def cages(model, grid, number):
        model.clue_rule("a clue adds its cage", number.__getitem__)

    puzzle = pencil.read("1 1\n1", cages)
    assert [each.svg().count(">1<") for each in (puzzle, puzzle.solve())] == [1, 2]


def test_a_cell_that_its_own_rules_decide_has_a_step():
    @pencil.genre(answer=pencil.Digits(lambda grid: 3))
    def threes(model, grid, number):
        model.rule("a number is not small", [x != n for x in number.values() for n in (1, 2)])

    *_, last = pencil.read("1 1", threes).hints()
    assert last.values == [{(0, 0): 3}]


def test_hidato_is_told_by_stretches_and_a_placed_number_is_not_struck_out_again():
    rows = "- 11 - - 16 - -|- 12 14 21 - - 42|- - - 23 20 - 43|6 7 26 - 39 - -|- 4 - 37 - 49 -"
    text = f"7 7|{rows}|1 - - 36 34 48 -|- - - - - - 47".replace("|", "\n")
    first, _, _, fourth, *rest = map(str, pencil.read(text, "hidato").hints())
    assert first.endswith("A path leads from 43 to 47. So write 45 in r5c7; write 46 in r6c7.")
    assert fourth.endswith("So allow 44 only in r4c6 and r4c7.") and len(rest) < 30
