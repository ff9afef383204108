import numpy as np
import pytest

import cspkit as csp
from cspkit.puzzles import sudoku
from cspkit.puzzles.sudoku.human.board import Board
from cspkit.puzzles.sudoku.human.walkthrough import TECHNIQUES, reasoning
from tests.sudoku_samples import LINE, SOLVED, brute_force, pattern, random_cages


def test_no_technique_removes_a_true_value():
    """Every move that any technique offers is tried, and not only the easiest."""
    seen = set()
    puzzles = sudoku.generate(6, seed=1, difficulty="expert")
    puzzles += sudoku.generate(2, seed=1, diagonal=True) + sudoku.generate(2, seed=1, windoku=True)
    for seed in range(3):
        puzzles.append(sudoku.parse([0] * 81, cages=random_cages(list(map(int, SOLVED)), seed)))
    for puzzle in puzzles:
        board, solutions = Board(puzzle), np.array(sudoku.solutions(puzzle)).reshape(-1, 81)
        for number, (rating, _) in enumerate(reasoning(board)):
            for _, technique in TECHNIQUES if rating > 3 or number % 25 == 0 else ():
                for move in technique(board):
                    seen.add(move.technique)
                    assert move.placed or move.removed
                    assert all((solutions[:, c] == value).all() for c, value in move.placed)
                    assert all((solutions[:, c] != value).all() for c, value in move.removed)
    subsets = {f"{kind} {n}" for kind in ("naked", "hidden") for n in ("pair", "triple", "quad")}
    fish = {"X-wing", "swordfish", "jellyfish", "turbot fish"}
    chains = {"XY-wing", "XYZ-wing", "X-chain", "XY-chain", "alternating chain"}
    assert seen >= subsets | fish | chains | {"cage sum", "rule of 45", "needed in a cage"}


def test_steps_before_a_guess_hold_in_every_solution():
    guessed = 0
    for seed in range(20):
        puzzle = sudoku.parse(pattern((2, 3), 0.4, seed))
        solutions = np.reshape(brute_force(puzzle), (-1, 6, 6))
        explanation, grid = sudoku.explain(puzzle), puzzle.grid
        assert ("more than one" in explanation.summary) == (len(solutions) > 1)
        for step in explanation.steps:
            for row, column, value in step.placed:
                grid[row, column] = value
                if step.technique == "guess":
                    guessed += 1
                    assert "must guess" in str(step)
                    solutions = solutions[solutions[:, row, column] == value]
                assert (solutions[:, row, column] == value).all()
            assert all((solutions[:, r, c] != value).all() for r, c, value in step.removed)
        assert solutions.tolist() == [grid.tolist()]
    assert guessed


def test_words():
    explanation = sudoku.explain("." + SOLVED[1:])
    assert str(explanation).splitlines() == [
        f"  1. Last cell: r1c1 is the last empty cell of box 1. Put {SOLVED[0]} in r1c1.",
        "Grade 1.0 (easy); no guesses; the hardest step is last cell.",
    ]
    assert sudoku.explain(SOLVED).summary == "The grid is already full."
    impossible = sudoku.explain("11" + "." * 79)
    assert (impossible.steps, impossible.grade) == ((), None)
    assert "r1c1 and r1c2" in str(impossible)


def test_a_time_limit_is_not_an_explanation():
    with pytest.raises(csp.LimitReached):
        sudoku.explain(LINE, time_limit=0)


def test_grades_follow_outside_ratings(data):
    lines = (data / "sudoku/rated.txt").read_text().splitlines()[::5]
    for puzzle, rating in (line.split()[:2] for line in lines):
        grade = sudoku.explain(puzzle).grade
        assert grade == float(rating) if float(rating) <= 1.5 else grade > 1.5
